//! Growing a base from an expert's rules.

use irin::base::{NATS_PER_POINT, Verdict};
use irin::learn::Compact;
use irin::{Dataset, RuleBase, Target};
use rand::prelude::*;

use crate::tables::{Cells, Rng, chance, fit, fit_with, generate, mean, normal, uniform_rows};

/// The true points of each of the first six attributes, rising over its whole range.
const TRUTH: [f64; 6] = [35.0, -30.0, 25.0, 30.0, -25.0, 20.0];

fn log_odds(x: &[f64]) -> f64 {
    x.iter().zip(TRUTH).map(|(x, points)| x / 2.0 * points * NATS_PER_POINT).sum()
}

fn table(seed: u64, rows: usize) -> Dataset<'static> {
    generate(seed, rows, 8, Cells::Uniform, |x, rng| chance(log_odds(x), rng))
}

/// Rules `G0`, `G1`, ..., each on one attribute, with their points and any further keys.
fn expert(rules: &[(usize, f64, &str)]) -> RuleBase {
    let rule = |(at, (x, points, more)): (usize, &(usize, f64, &str))| {
        format!(
            "rules.G{at} = {{ if.x{x} = 'rising from -1 to 1', then.c1 = {points}{more} }}\nattributes.x{x} = {{}}\n"
        )
    };
    let rules: String = rules.iter().enumerate().map(rule).collect();
    RuleBase::from_toml(&format!("format = 2\nactivation = 'points'\nclasses = ['c0', 'c1']\n{rules}"))
        .unwrap()
}

fn grow(start: &RuleBase, data: &Dataset<'_>) -> RuleBase {
    let base = fit_with(Compact::default().grow(start), data);
    assert_eq!(RuleBase::from_toml(&base.to_toml()).unwrap(), base);
    base
}

fn verdicts(base: &RuleBase) -> Vec<Verdict> {
    base.reviews.iter().map(|review| review.verdict).collect()
}

#[test]
fn half_of_the_true_rules_close_a_third_of_the_gap_on_sixty_rows() {
    let (rows, fresh) = uniform_rows(&mut Rng::seed_from_u64(99), 3000, 8);
    let truths: Vec<f64> = rows.iter().map(|x| 1.0 / (1.0 + (-log_odds(x)).exp())).collect();
    let excess = |base: RuleBase| {
        let got = base.probabilities(&fresh).unwrap();
        mean(
            truths
                .iter()
                .zip(got.chunks(2))
                .map(|(p, q)| p * (p / q[1]).ln() + (1.0 - p) * ((1.0 - p) / q[0]).ln()),
        )
    };
    let start = expert(&[(0, TRUTH[0], ""), (2, TRUTH[2], ""), (4, TRUTH[4], "")]);
    let alone = mean((0..30).map(|seed| excess(fit(&table(seed, 60)))));
    let grown = mean((0..30).map(|seed| excess(grow(&start, &table(seed, 60)))));
    assert!(grown < alone * 2.0 / 3.0, "{grown} against {alone}");
}

#[test]
fn each_verdict_is_given_where_it_is_due() {
    let start = expert(&[(0, 35.0, ""), (1, 20.0, ""), (2, 6.0, ""), (3, 80.0, ""), (6, 30.0, "")]);
    let wanted = [
        Verdict::Supported,
        Verdict::Contradicted,
        Verdict::Stronger,
        Verdict::Weaker,
        Verdict::Contradicted,
    ];
    let runs: Vec<RuleBase> = (0..10).map(|seed| grow(&start, &table(seed, 500))).collect();
    for (at, wanted) in wanted.into_iter().enumerate() {
        let right = runs.iter().filter(|base| verdicts(base)[at] == wanted).count();
        assert!(right >= 8, "{wanted:?} in {right} runs of 10\n{}", runs[0]);
    }
    // A contradicted rule keeps its direction, and no more.
    assert!(runs.iter().all(|base| base.rules[2].id == "G1" && base.rules[2].points[1].value == 1.0));
    assert_eq!(verdicts(&grow(&expert(&[(5, 10.0, "")]), &table(1, 20))), [Verdict::TooFewRows]);
}

#[test]
fn locks_and_constraints_come_through_and_other_columns_are_learned() {
    let start =
        expert(&[(0, 7.5, ", locked = true, note = 'mine'"), (2, 5.0, ", constraints.c1.at_most = 9")]);
    let base = grow(&start, &table(1, 2000));
    assert_eq!(base.rules[1], start.rules[0]);
    assert!(base.rules[2].points[1].upper <= 9.0 && base.rules[2].constraints == start.rules[1].constraints);
    assert_eq!(base.used_attributes(), [true, true, true, true, true, true, false, false], "{base}");
    let loss = |base: &RuleBase| irin::evaluate::score(base, &table(2, 5000)).unwrap().scores.log_loss;
    assert!(loss(&base) < loss(&fit(&table(1, 2000))) + 0.005, "{base}");
}

#[test]
fn a_normalised_base_grows_into_classes_grades_and_numbers() {
    let start = RuleBase::from_toml(
        "format = 1\nclasses = { low = 20, middle = 50, high = 80 }
         attributes.x0.levels = { Small = -1, Usual = 0, Large = 1 }
         rules.small = { if.x0 = 'Small', then = { low = 0.8, middle = 0.2 } }
         rules.large = { if.x0 = 'Large', then = { middle = 0.3, high = 0.7 }, locked = true }",
    )
    .unwrap();
    let rng = &mut Rng::seed_from_u64(1);
    let (rows, table) = uniform_rows(rng, 800, 4);
    let numbers: Vec<f64> =
        rows.iter().map(|x| 50.0 + 22.0 * x[0] + 12.0 * x[1] + 8.0 * normal(rng)).collect();
    let names = ["low", "middle", "high"].map(String::from).into();
    let codes = numbers.iter().map(|&y| u32::from(y > 40.0) + u32::from(y > 60.0)).collect();
    let classes =
        Dataset::new(table.clone(), "y", Target::Classes(irin::table::Categories { names, codes })).unwrap();
    let numbers = Dataset::new(table, "y", Target::Numbers(numbers)).unwrap();
    for data in [classes.clone(), classes.ordered().unwrap(), numbers] {
        let base = grow(&start, &data);
        let ids: Vec<&str> = base.rules.iter().map(|rule| rule.id.as_str()).take(3).collect();
        assert!(
            ids == ["start", "small", "large"] && base.rules[2].locked && base.used_attributes()[1],
            "{base}"
        );
        assert!(!verdicts(&base).contains(&Verdict::Contradicted) && base.validation.is_some(), "{base}");
        assert!(base.to_string().contains("given as \"low 0.8, middle 0.2\""), "{base}");
    }
}

#[test]
fn a_learned_base_grows_on_and_claims_no_score_for_rows_that_it_may_have_seen() {
    let (first, second) = (table(1, 80), table(2, 1500));
    let start = fit(&first);
    let base = grow(&start, &second);
    assert!(
        start
            .rules
            .iter()
            .all(|old| base.rules.iter().any(|new| (&new.id, &new.conditions) == (&old.id, &old.conditions)))
    );
    assert!(base.used_attributes()[..6] == [true; 6] && base.validation.is_none(), "{base}");
    assert!(base.has_learned_from(first.identity()) && base.has_learned_from(second.identity()));
}

#[test]
fn a_rule_on_a_column_that_the_table_lacks_is_an_error() {
    let learner = Compact::default().grow(&expert(&[(80, 10.0, "")])).check().unwrap();
    assert!(irin::Learner::fit(&learner, &table(1, 50)).unwrap_err().to_string().contains("x80"));
}
