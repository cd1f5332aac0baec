//! The rules are those that made the table: no more and no fewer, at any size.

use irin::base::Test;
use irin::evaluate::score;
use irin::{Column, Dataset, RuleBase, Table, Target};
use rand::prelude::*;

use crate::tables::{Cells, Rng, accuracy, chance, dataset, fit, generate, iris};

fn attributes_by_rule(base: &RuleBase) -> Vec<Vec<usize>> {
    let mut rules: Vec<Vec<usize>> =
        base.rules[1..].iter().map(|rule| rule.conditions.iter().map(|it| it.attribute).collect()).collect();
    rules.sort();
    rules
}

fn ramp(x: f64, from: f64, to: f64) -> f64 {
    ((x - from) / (to - from)).clamp(0.0, 1.0)
}

#[test]
fn planted_rules_come_back_and_no_others() {
    let own: fn(&[f64]) -> f64 = |x| -1.0 + 3.0 * ramp(x[0], -0.4, 0.4) - 1.5 * f64::from(x[1] > 0.3) + x[2];
    let joint: fn(&[f64]) -> f64 =
        |x| -2.0 + 2.5 * ramp(x[0], -0.5, 0.3) + 2.5 * f64::from(x[1] > 0.1 && x[2] < -0.2);
    for (truth, planted) in [(own, vec![vec![0], vec![1], vec![2]]), (joint, vec![vec![0], vec![1, 2]])] {
        let learn = |seed| fit(&generate(seed, 3000, 10, Cells::Uniform, |x, rng| chance(truth(x), rng)));
        let found = (0..10).filter(|&seed| attributes_by_rule(&learn(seed)) == planted).count();
        assert!(found >= 9, "{planted:?} came back in {found} runs of 10");
    }
}

#[test]
fn an_interval_holds_the_true_points_and_refits_find_a_plain_rule() {
    // Log odds of 2 ln 2 are 20 points.
    let label = |x: &[f64], rng: &mut Rng| chance(-1.5 + x[0] * 2.0 * std::f64::consts::LN_2, rng);
    let rules: Vec<_> =
        (0..40).map(|seed| fit(&generate(seed, 600, 1, Cells::Counts(2), label)).rules[1].clone()).collect();
    let held =
        rules.iter().filter(|rule| (rule.points[1].lower..=rule.points[1].upper).contains(&20.0)).count();
    assert!(held >= 33, "{held} of 40");
    assert!(rules.iter().all(|rule| rule.points[1].upper - rule.points[1].lower < 12.0));
    assert!(rules.iter().all(|rule| rule.found.is_some_and(|found| found.times == found.of)));
}

#[test]
fn noise_gives_no_rule_at_any_size_and_the_page_says_so() {
    for (rows, width, classes) in
        [(60, 5, 2), (500, 8, 2), (300, 10, 4), (100, 300, 2), (7900, 20, 2), (8100, 20, 2)]
    {
        let base = fit(&generate(1, rows, width, Cells::Uniform, |_, rng| rng.random_range(0..classes)));
        assert!(base.rules.len() == 1 && base.to_string().contains("Nothing was found"), "{base}");
    }
}

#[test]
fn a_real_table_with_shuffled_labels_gives_no_rule() {
    let iris = iris();
    let with_rules = (0..20).filter(|&seed| {
        let mut labels = iris.labels().unwrap().clone();
        labels.codes.shuffle(&mut Rng::seed_from_u64(seed));
        fit(&Dataset::new(iris.table().clone(), "species", Target::Classes(labels)).unwrap()).rules.len() > 1
    });
    assert!(with_rules.count() <= 1);
}

#[test]
fn idle_categories_stay_out_at_every_size() {
    let label = |x: &[f64], rng: &mut Rng| usize::from((x[0] < 25.0) == rng.random_bool(0.7));
    let fresh = generate(2, 4000, 4, Cells::Categories(50), label);
    for rows in [3000, 7900, 8100, 20_000] {
        let base = fit(&generate(1, rows, 4, Cells::Categories(50), label));
        // The best possible is 0.611.
        let log_loss = score(&base, &fresh).unwrap().scores.log_loss;
        assert!(
            log_loss < 0.63 && base.used_attributes() == [true, false, false, false],
            "{log_loss}\n{base}"
        );
    }
}

#[test]
fn hundreds_of_idle_categories_stay_out() {
    for (rows, categories) in [(80, 60), (600, 300), (3000, 700)] {
        let rng = &mut Rng::seed_from_u64(3);
        let names: Vec<String> = (0..rows).map(|_| format!("t{}", rng.random_range(0..categories))).collect();
        let signal: Vec<f64> = (0..rows).map(|_| rng.random_range(-1.0..1.0)).collect();
        let labels: Vec<&str> = signal.iter().map(|x| ["no", "yes"][chance(3.0 * x, rng)]).collect();
        let columns =
            vec![Column::categories(names.iter().map(|it| Some(it.as_str()))), Column::numbers(signal)];
        assert_eq!(fit(&dataset(columns, labels)).used_attributes(), [false, true]);
    }
}

#[test]
fn five_hundred_categories_can_decide_the_class() {
    let label = |x: &[f64], _: &mut Rng| usize::from((x[0] as u32).count_ones() % 2 == 1);
    let base = fit(&generate(1, 6000, 2, Cells::Categories(500), label));
    assert_eq!(accuracy(&base, &generate(2, 2000, 2, Cells::Categories(500), label)), 1.0);
    assert!(
        base.rules.len() == 2 && matches!(base.rules[1].conditions[0].test, Test::Categories(_)),
        "{base}"
    );
}

fn recall(base: &RuleBase, data: &Dataset<'_>) -> f64 {
    score(base, data).unwrap().classes[1].recall
}

#[test]
fn one_sharp_rule_cuts_off_a_rare_tail() {
    let amounts = |seed| {
        let rng = &mut Rng::seed_from_u64(seed);
        let mut normal =
            || (-2.0 * rng.random::<f64>().ln()).sqrt() * (std::f64::consts::TAU * rng.random::<f64>()).cos();
        let amounts: Vec<f64> = (0..100_000).map(|_| normal().exp()).collect();
        let labels = Target::classes(amounts.iter().map(|&amount| if amount > 22.0 { "yes" } else { "no" }));
        Dataset::new(Table::new([("amount", Column::numbers(amounts))]).unwrap(), "alarm", labels).unwrap()
    };
    let base = fit(&amounts(1));
    assert!(base.rules.len() == 2 && recall(&base, &amounts(2)) > 0.95, "{base}");
}

#[test]
fn a_hundredth_of_the_rows_is_found_at_the_top_or_inside() {
    for (rows, wanted) in [(5000, 0.98..2.0), (20_000, 0.21..0.23)] {
        let table =
            |seed| generate(seed, rows, 3, Cells::Uniform, |x, _| usize::from(wanted.contains(&x[0])));
        let base = fit(&table(1));
        assert!(recall(&base, &table(2)) > 0.9 && accuracy(&base, &table(2)) > 0.998, "{base}");
    }
}

#[test]
fn a_thousand_classes_are_learned() {
    let data = generate(1, 5000, 2, Cells::Categories(32), |x, _| (32.0 * x[0] + x[1]) as usize % 1000);
    let base = fit(&data);
    assert!(base.classes.len() > 980 && accuracy(&base, &data) > 0.9);
}
