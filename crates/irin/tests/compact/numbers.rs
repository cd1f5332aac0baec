//! Learning a number: its estimates, intervals and chances, against the truths that made the tables.

use irin::answer::{NumericAnswer, NumericQuery};
use irin::base::{Scale, Trend};
use irin::learn::{Compact, Fact, Knowledge, Retrain};
use irin::{Column, Dataset, Learner, RuleBase, Table, Target, Value};
use rand::prelude::*;

use crate::tables::{Rng, fit, fit_with, mean, normal, uniform_rows};

struct Sample {
    rows: Vec<Vec<f64>>,
    outcomes: Vec<f64>,
    table: Table<'static>,
}

impl Sample {
    fn new(seed: u64, rows: usize, outcome: impl Fn(&[f64], &mut Rng) -> f64) -> Self {
        let rng = &mut Rng::seed_from_u64(seed);
        let (rows, table) = uniform_rows(rng, rows, 5);
        Self { outcomes: rows.iter().map(|row| outcome(row, rng)).collect(), rows, table }
    }

    fn data(&self) -> Dataset<'static> {
        Dataset::new(self.table.clone(), "y", Target::Numbers(self.outcomes.clone())).unwrap()
    }

    fn answers(&self, base: &RuleBase, query: NumericQuery) -> Vec<NumericAnswer> {
        base.numeric_answers(&self.table, &query).unwrap()
    }
}

/// The root mean squared distance of a base's estimates from a truth.
fn error(base: &RuleBase, truth: impl Fn(&[f64]) -> f64) -> f64 {
    let fresh = Sample::new(99, 2000, |x, _| truth(x));
    mean(base.estimates(&fresh.table).unwrap().iter().zip(&fresh.outcomes).map(|(a, b)| (a - b).powi(2)))
        .sqrt()
}

fn plane(x: &[f64]) -> f64 {
    50.0 + 10.0 * x[0] - 6.0 * x[1]
}

fn holds(answer: &NumericAnswer, outcome: f64) -> f64 {
    let (lower, upper) = answer.interval.unwrap();
    f64::from((lower..=upper).contains(&outcome))
}

#[test]
fn a_plane_comes_back_as_two_rules_in_the_outcomes_units() {
    let base = fit(&Sample::new(1, 500, |x, rng| plane(x) + 3.0 * normal(rng)).data());
    assert_eq!(base.quantity().unwrap().scale, Scale::Linear, "{base}");
    assert!(base.rules.len() == 3 && error(&base, plane) < 0.6, "{base}");
    assert_eq!(RuleBase::from_toml(&base.to_toml()).unwrap(), base);
    assert!(base.probabilities(&Sample::new(2, 1, |_, _| 0.0).table).is_err());
}

#[test]
fn the_units_and_the_origin_do_not_matter() {
    for (origin, unit) in [(0.0, 1e-9), (-1e9, 1.0), (0.0, 1e15), (-50.0, -1.0)] {
        let truth = |x: &[f64]| origin + unit * plane(x);
        let base = fit(&Sample::new(1, 500, |x, rng| truth(x) + 3.0 * unit * normal(rng)).data());
        assert!(base.rules.len() == 3 && error(&base, truth) < 0.6 * f64::abs(unit), "{base}");
        assert_eq!(RuleBase::from_toml(&base.to_toml()).unwrap(), base);
    }
}

#[test]
fn a_skewed_product_is_learned_by_doubling_and_aims_at_the_mean() {
    let truth = |x: &[f64]| (1.0 + 1.5 * x[0] + x[1] + 0.125).exp();
    let sample = Sample::new(1, 2000, |x, rng| (1.0 + 1.5 * x[0] + x[1] + 0.5 * normal(rng)).exp());
    let base = fit(&sample.data());
    assert_eq!(base.quantity().unwrap().scale, Scale::Doubling);
    let ratio = mean(base.estimates(&sample.table).unwrap()) / mean(sample.rows.iter().map(|x| truth(x)));
    assert!(base.rules.len() <= 4 && (ratio - 1.0).abs() < 0.04, "{ratio}\n{base}");
}

#[test]
fn gross_outliers_do_not_spoil_the_rules() {
    for wild in [9999.0, -1e30] {
        let outcome = |x: &[f64], rng: &mut Rng| {
            if rng.random_bool(0.03) { wild } else { plane(x) + 3.0 * normal(rng) }
        };
        let base = fit(&Sample::new(1, 600, outcome).data());
        assert!(
            base.used_attributes()[..2] == [true; 2] && base.rules.len() <= 4 && error(&base, plane) < 0.8,
            "{base}"
        );
    }
}

#[test]
fn an_outcome_that_is_never_negative_is_never_predicted_so() {
    let sample = Sample::new(1, 400, |x, rng| (4.0 * x[0] + 4.0 * x[1] + normal(rng)).max(0.0));
    let (base, fresh) = (fit(&sample.data()), Sample::new(2, 2000, |_, _| 0.0));
    for answer in fresh.answers(&base, NumericQuery { coverage: 0.999, limit: Some(-0.1) }) {
        assert!(
            answer.bounds.0 >= 0.0 && answer.interval.unwrap().0 >= 0.0 && answer.chance_above == Some(1.0)
        );
    }
    assert!(error(&base, |x| (4.0 * x[0] + 4.0 * x[1]).max(0.0)) < 0.7, "{base}");
}

#[test]
fn intervals_cover_as_stated_and_widen_where_the_noise_is_greater() {
    // The noise follows an attribute that has no effect on the mean.
    let outcome = |x: &[f64], rng: &mut Rng| plane(x) + (1.0 + x[2]).exp() * normal(rng);
    let (base, fresh) = (fit(&Sample::new(1, 1500, outcome).data()), Sample::new(2, 6000, outcome));
    for coverage in [0.5, 0.9, 0.98] {
        let answers = fresh.answers(&base, NumericQuery { coverage, limit: None });
        for is_noisy in [false, true] {
            let rows = (0..answers.len()).filter(|&row| (fresh.rows[row][2] > 0.0) == is_noisy);
            let held = mean(rows.map(|row| holds(&answers[row], fresh.outcomes[row])));
            assert!((held - coverage).abs() < 0.04, "{held} for {coverage}\n{base}");
        }
    }
}

#[test]
fn the_chance_of_passing_a_limit_is_that_of_the_true_noise() {
    let base = fit(&Sample::new(1, 3000, |x, rng| plane(x) + 4.0 * normal(rng)).data());
    let case = |x0: f64| {
        let cell = |at: usize| (format!("x{at}"), Column::numbers(vec![if at == 0 { x0 } else { 0.0 }]));
        Table::new((0..5).map(cell)).unwrap()
    };
    // The limit is 1.645, 0 and -1 standard deviations above these cases' means.
    for (x0, wanted) in [(-0.658, 0.05), (0.0, 0.5), (0.4, 0.841)] {
        let answers =
            base.numeric_answers(&case(x0), &NumericQuery { coverage: 0.9, limit: Some(50.0) }).unwrap();
        assert!((answers[0].chance_above.unwrap() - wanted).abs() < 0.03, "{answers:?}");
    }
}

#[test]
fn a_gap_widens_the_answer_and_no_value_escapes_its_bounds() {
    let outcome =
        |x: &[f64], rng: &mut Rng| plane(x) + 12.0 * x[0].max(0.0) * x[2].max(0.0) + 2.0 * normal(rng);
    let (base, fresh) = (fit(&Sample::new(1, 1500, outcome).data()), Sample::new(2, 2000, outcome));
    let exact = fresh.answers(&base, NumericQuery::default());
    for hide in [|_: f64| Value::Missing, |x: f64| Value::Interval(x - 0.3, x + 0.1)] {
        let first = ("x0".to_owned(), Column::Values(fresh.rows.iter().map(|x| hide(x[0])).collect()));
        let others = fresh.table.names().iter().cloned().zip(fresh.table.columns().iter().cloned()).skip(1);
        let table = Table::new([first].into_iter().chain(others)).unwrap();
        let vague = base.numeric_answers(&table, &NumericQuery::default()).unwrap();
        for (vague, exact) in vague.iter().zip(&exact) {
            assert!(
                vague.bounds.0 <= exact.estimate && exact.estimate <= vague.bounds.1,
                "{vague:?} {exact:?}"
            );
        }
        let held = mean(vague.iter().zip(&fresh.outcomes).map(|(answer, &outcome)| holds(answer, outcome)));
        assert!((0.85..0.97).contains(&held), "{held}");
    }
}

#[test]
fn a_detection_limit_is_learned_as_one() {
    let sample = Sample::new(1, 800, |x, rng| plane(x) + 3.0 * normal(rng));
    let mut sorted = sample.outcomes.clone();
    sorted.sort_by(f64::total_cmp);
    for (least, most) in [(sorted[320], f64::INFINITY), (f64::NEG_INFINITY, sorted[480])] {
        let ends = |&y: &f64| match y {
            _ if y < least => (f64::NEG_INFINITY, least),
            _ if y > most => (most, f64::INFINITY),
            _ => (y, y),
        };
        let censored =
            Dataset::with_outcome_ends(sample.table.clone(), "y", sample.outcomes.iter().map(ends).collect());
        let censored = censored.unwrap();
        let substituted = Dataset::new(sample.table.clone(), "y", censored.target().clone()).unwrap();
        let base = fit(&censored);
        assert!(error(&base, plane) < error(&fit(&substituted), plane) / 3.0, "{base}");
        let fresh = Sample::new(2, 4000, |x, rng| plane(x) + 3.0 * normal(rng));
        let answers = fresh.answers(&base, NumericQuery::default());
        let held = mean(answers.iter().zip(&fresh.outcomes).map(|(answer, &outcome)| holds(answer, outcome)));
        assert!((0.85..0.94).contains(&held), "{held}");
    }
}

#[test]
fn outcomes_known_only_to_the_nearest_ten_are_enough() {
    let sample = Sample::new(1, 800, |x, rng| plane(x) + 3.0 * normal(rng));
    let bands = sample.outcomes.iter().map(|y| (10.0 * (y / 10.0).floor(), 10.0 * (y / 10.0).floor() + 10.0));
    let base = fit(&Dataset::with_outcome_ends(sample.table.clone(), "y", bands.collect()).unwrap());
    let (lower, upper) = sample.answers(&base, NumericQuery::default())[0].interval.unwrap();
    assert!(error(&base, plane) < 0.7 && (8.5..11.5).contains(&(upper - lower)), "{base}");
}

#[test]
fn noise_gives_no_rule_and_an_exact_truth_gives_few() {
    for rows in [30, 300, 5000] {
        let base = fit(&Sample::new(1, rows, |_, rng| normal(rng).exp()).data());
        assert!(base.rules.len() == 1 && base.to_string().contains("Nothing was found"), "{base}");
    }
    let base = fit(&Sample::new(1, 1000, |x, _| plane(x)).data());
    assert!(base.rules.len() <= 7 && error(&base, plane) < 0.1, "{base}");
}

#[test]
fn degenerate_outcomes_get_their_mean() {
    for outcomes in [vec![7.5], vec![0.0; 20], vec![-3.0; 20], vec![1.0, 2.0]] {
        let sample = Sample { outcomes: outcomes.clone(), ..Sample::new(1, outcomes.len(), |_, _| 0.0) };
        let (base, wanted) = (fit(&sample.data()), mean(outcomes));
        let estimates = base.estimates(&sample.table).unwrap();
        assert!((mean(estimates) - wanted).abs() <= 0.05 * wanted.abs(), "{wanted}\n{base}");
    }
}

#[test]
fn mostly_zeros_keep_their_mean() {
    let outcome = |x: &[f64], rng: &mut Rng| {
        f64::from(rng.random_bool(0.2 + 0.15 * x[0])) * (3.0 + 0.5 * normal(rng)).exp()
    };
    let sample = Sample::new(1, 3000, outcome);
    let base = fit(&sample.data());
    assert!(error(&base, |x| (0.2 + 0.15 * x[0]) * 3.125_f64.exp()) < 1.0, "{base}");
}

#[test]
fn a_declared_trend_holds() {
    let sample = Sample::new(1, 600, |x, rng| 5.0 * (3.0 * x[0]).sin() + normal(rng));
    let knowledge = Knowledge::default().with("x0", Fact::Trend(None, Trend::Rising));
    let base = fit_with(Compact::default().knowledge(knowledge), &sample.data());
    let column = |at: usize| {
        Column::numbers((-50..=50).map(|x| f64::from(x * i32::from(at == 0)) / 50.0).collect::<Vec<_>>())
    };
    let estimates =
        base.estimates(&Table::new((0..5).map(|at| (format!("x{at}"), column(at)))).unwrap()).unwrap();
    assert!(estimates.is_sorted() && estimates[100] - estimates[0] > 5.0, "{base}");
}

#[test]
fn retraining_follows_a_changed_process_and_keeps_a_lock() {
    let mut start = fit(&Sample::new(1, 300, |x, rng| plane(x) + 3.0 * normal(rng)).data()).into_definition();
    start.rules[2].locked = true;
    let (start, changed) = (RuleBase::new(start).unwrap(), |x: &[f64]| plane(x) + 8.0 + 5.0 * x[0]);
    let later = Sample::new(2, 1500, |x, rng| changed(x) + 6.0 * normal(rng));
    let base = Retrain::from(&start).check().unwrap().fit(&later.data()).unwrap();
    assert!(base.rules[2] == start.rules[2] && error(&base, changed) < 0.9, "{base}");
    let answers = later.answers(&base, NumericQuery::default());
    let held = mean(answers.iter().zip(&later.outcomes).map(|(answer, &outcome)| holds(answer, outcome)));
    assert!((held - 0.9).abs() < 0.02, "{held}");
}

#[test]
fn a_file_written_by_hand_gives_the_sums_worked_by_hand() {
    let text = |scale: &str| {
        format!(
            "format = 2\ntarget = 'y'\nactivation = 'points'
             outcome = {{ kind = 'number', scale = '{scale}', never_below = 1 }}
             attributes.x = {{ }}
             rules.start.then.y = 20
             rules.R1 = {{ if.x = 'rising from 0 to 4', then.y = -40 }}"
        )
    };
    let table = Table::new([("x", Column::numbers(vec![-1.0, 1.0, 9.0]))]).unwrap();
    for (scale, wanted) in [("linear", [20.0, 10.0, 1.0]), ("doubling", [4.0, 2.0, 1.0])] {
        let base = RuleBase::from_toml(&text(scale)).unwrap();
        let answers = base.numeric_answers(&table, &NumericQuery::default()).unwrap();
        for ((estimate, answer), wanted) in base.estimates(&table).unwrap().iter().zip(answers).zip(wanted) {
            assert!(
                (estimate - wanted).abs() < 1e-12
                    && (answer.estimate - wanted).abs() < 1e-12
                    && answer.interval.is_none()
            );
        }
    }
}

#[test]
fn a_short_page_keeps_to_the_main_effects_where_they_fill_it() {
    let outcome = |x: &[f64], rng: &mut Rng| {
        x.iter().map(|x| 5.0 * (2.5 * x).sin()).sum::<f64>() + 2.0 * x[0] * x[1] + 0.3 * normal(rng)
    };
    let base = fit_with(
        Compact::default().detail(irin::learn::Detail::Short),
        &Sample::new(1, 1500, outcome).data(),
    );
    assert!(
        base.rules.len() == 7 && base.condition_count() == 6 && base.used_attributes() == [true; 5],
        "{base}"
    );
}
