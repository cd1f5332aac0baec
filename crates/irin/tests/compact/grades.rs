//! Learning ordered grades, from tables that the adjacent-category model made.

use irin::base::{NATS_PER_POINT, Test, Trapezoid};
use irin::learn::Retrain;
use irin::{Column, Dataset, Learner, RuleBase, Table, Target};
use rand::prelude::*;

use crate::tables::{Rng, draw, fit, mean, uniform_rows};

const NAMES: [&str; 4] = ["a poor", "b fair", "c good", "d fine"];

fn truth(x: &[f64], shift: f64) -> Vec<f64> {
    let step = shift + 2.0 * x[0] - 1.2 * f64::from(x[1] > 0.2);
    let weights =
        [0.0, 1.2, 1.4, 0.2].iter().zip(0..).map(|(start, grade)| (start + f64::from(grade) * step).exp());
    weights.clone().map(|weight| weight / weights.clone().sum::<f64>()).collect()
}

fn sample(seed: u64, rows: usize, shift: f64) -> (Vec<f64>, Dataset<'static>) {
    let rng = &mut Rng::seed_from_u64(seed);
    let (rows, table) = uniform_rows(rng, rows, 5);
    let labels = rows.iter().map(|x| NAMES[draw(&truth(x, shift), rng)]);
    let data = Dataset::new(table, "grade", Target::classes(labels)).unwrap();
    (rows.iter().flat_map(|x| truth(x, shift)).collect(), data)
}

fn error(base: &RuleBase, shift: f64) -> f64 {
    let (wanted, fresh) = sample(99, 2000, shift);
    mean(
        base.probabilities(fresh.table())
            .unwrap()
            .iter()
            .zip(wanted)
            .map(|(got, wanted)| (got - wanted).abs()),
    )
}

#[test]
fn order_gives_a_shorter_and_truer_page() {
    let tables = || (0..10).map(|seed| sample(seed, 600, 0.0).1);
    let ordered: Vec<RuleBase> = tables().map(|data| fit(&data.ordered().unwrap())).collect();
    let plain: Vec<RuleBase> = tables().map(|data| fit(&data)).collect();
    let [errors, sizes] = [|base| error(base, 0.0), |base: &RuleBase| base.condition_count() as f64]
        .map(|measure: fn(_) -> f64| (mean(ordered.iter().map(measure)), mean(plain.iter().map(measure))));
    assert!(
        errors.0 < 0.025 && errors.0 < errors.1 && sizes.0 < sizes.1 && sizes.0 < 3.0,
        "{errors:?} {sizes:?}"
    );
    let text = ordered[0].to_toml();
    assert!(text.contains("then = { step = ") && RuleBase::from_toml(&text).unwrap() == ordered[0], "{text}");
}

#[test]
fn an_interval_holds_the_true_step() {
    let held = (0..30).filter(|&seed| {
        let base = fit(&sample(seed, 600, 0.0).1.ordered().unwrap());
        let Test::Trapezoid(Trapezoid { rise: Some((from, to)), .. }) = base.rules[1].conditions[0].test
        else {
            panic!()
        };
        let step = base.rules[1].points[1];
        (step.lower..=step.upper).contains(&(2.0 * (to - from) / NATS_PER_POINT))
    });
    let held = held.count();
    assert!(held >= 23, "{held} of 30");
}

#[test]
fn bounds_hold_the_true_probabilities_and_are_not_idle() {
    let (wanted, fresh) = sample(99, 500, 0.0);
    let (held, widths): (Vec<f64>, Vec<f64>) = (0..10)
        .map(|seed| {
            let answers = fit(&sample(seed, 400, 0.0).1.ordered().unwrap())
                .answers(fresh.table(), &Default::default())
                .unwrap();
            let ends = || answers.lower.iter().zip(&answers.upper);
            let held = ends()
                .zip(&wanted)
                .map(|((lower, upper), wanted)| f64::from(lower <= wanted && wanted <= upper));
            (mean(held), mean(ends().map(|(lower, upper)| upper - lower)))
        })
        .unzip();
    let (held, width) = (mean(held), mean(widths));
    assert!(held > 0.85 && width < 0.2, "{held} {width}");
}

#[test]
fn a_blank_case_gets_the_mean_grade() {
    let data = sample(1, 1000, 0.0).1.ordered().unwrap();
    let blank = Table::new((0..5).map(|at| (format!("x{at}"), Column::numbers(vec![f64::NAN])))).unwrap();
    let got: f64 = fit(&data)
        .probabilities(&blank)
        .unwrap()
        .iter()
        .zip(0..)
        .map(|(it, grade)| it * f64::from(grade))
        .sum();
    assert!((got - mean(data.labels().unwrap().codes.iter().map(|&it| it.into()))).abs() < 0.06, "{got}");
}

#[test]
fn two_grades_are_two_classes_whose_points_speak_of_the_higher() {
    let (rows, table) = uniform_rows(&mut Rng::seed_from_u64(1), 200, 2);
    let labels = Target::classes(rows.iter().map(|x| NAMES[usize::from(x[0] > -0.5)]));
    let base = fit(&Dataset::new(table, "grade", labels).unwrap().ordered().unwrap());
    assert!(!base.has_grades() && base.positive == Some(1));
}

#[test]
fn retraining_keeps_one_figure_for_each_rule() {
    let start = fit(&sample(1, 400, 0.0).1.ordered().unwrap());
    let base = Retrain::from(&start).check().unwrap().fit(&sample(2, 2000, 0.8).1).unwrap();
    assert!(base.has_grades() && error(&start, 0.8) > 0.07 && error(&base, 0.8) < 0.025, "{base}");
}

#[test]
fn a_rule_with_a_figure_for_each_grade_is_refused() {
    let text = "format = 2\nactivation = 'points'\nclasses = ['a', 'b', 'c']\noutcome.kind = 'grades'\nattributes.x = {}
                rules.R1 = { if.x = 'at least 1', then = { b = 5, c = 3 } }";
    assert!(RuleBase::from_toml(text).unwrap_err().to_string().contains("one figure"));
    let base = RuleBase::from_toml(&text.replace("b = 5, c = 3", "step = 10")).unwrap();
    let got = base.probabilities(&Table::new([("x", Column::numbers(vec![2.0]))]).unwrap()).unwrap();
    assert!(got.iter().zip([1.0, 2.0, 4.0]).all(|(got, weight)| (got - weight / 7.0).abs() < 1e-12));
}
