//! Kinds of problem on which one fixed setting would fail. Each is scored on fresh rows.

use irin::RuleBase;
use rand::prelude::*;

use crate::tables::{Cells, Rng, accuracy, fit, generate};

fn learn(
    rows: usize,
    width: usize,
    cells: Cells,
    label: impl Fn(&[f64], &mut Rng) -> usize,
) -> (RuleBase, f64) {
    let base = fit(&generate(1, rows, width, cells, &label));
    let accuracy = accuracy(&base, &generate(2, 4000, width, cells, &label));
    (base, accuracy)
}

/// Whether any of `terms` random conjunctions of three tests holds.
fn logic(terms: usize, width: usize, holds: impl Fn(f64, u32) -> bool) -> impl Fn(&[f64], &mut Rng) -> usize {
    let rng = &mut Rng::seed_from_u64(9);
    let columns: Vec<usize> = (0..width).collect();
    let mut term =
        || columns.sample(rng, 3).map(|&column| (column, rng.random_range(0..6))).collect::<Vec<_>>();
    let terms: Vec<_> = (0..terms).map(|_| term()).collect();
    move |x, _| {
        usize::from(terms.iter().any(|term| term.iter().all(|&(column, test)| holds(x[column], test))))
    }
}

#[test]
fn exclusive_or_among_irrelevant_columns() {
    let (base, accuracy) = learn(400, 10, Cells::Uniform, |x, _| usize::from(x[0] * x[1] > 0.0));
    assert!(accuracy > 0.95 && base.rules.len() <= 8, "{accuracy}\n{base}");
}

#[test]
fn exact_logic_on_categories() {
    let (base, accuracy) =
        learn(2000, 10, Cells::Categories(3), logic(15, 10, |x, test| x == f64::from(test % 3)));
    assert!(accuracy > 0.98, "{accuracy}\n{base}");
}

#[test]
fn exact_logic_with_sharp_thresholds() {
    let holds =
        |x: f64, test: u32| if test < 3 { x <= f64::from(test + 1) } else { x >= f64::from(test + 3) };
    let (base, accuracy) = learn(3000, 8, Cells::Counts(10), logic(25, 8, holds));
    assert!(accuracy > 0.95, "{accuracy}\n{base}");
}

#[test]
fn a_noisy_table_with_many_categories_is_not_overfitted() {
    // The best possible accuracy is 0.75.
    let (base, accuracy) =
        learn(600, 12, Cells::Categories(12), |x, rng| usize::from((x[0] < 6.0) == rng.random_bool(0.75)));
    assert!(accuracy > 0.72, "{accuracy}\n{base}");
}

#[test]
fn two_hundred_irrelevant_columns() {
    let (base, accuracy) = learn(400, 203, Cells::Uniform, |x, _| usize::from(x[0] + x[1] > x[2]));
    let relevant: f64 = base.attributes[..3].iter().filter_map(|attribute| attribute.importance).sum();
    assert!(accuracy > 0.88 && relevant > 0.8, "{accuracy}\n{base}");
}

#[test]
fn tails_that_span_twelve_powers_of_ten() {
    let (base, accuracy) = learn(500, 5, Cells::HeavyTailed, |x, _| usize::from(x[0] > x[1]));
    assert!(accuracy > 0.92, "{accuracy}\n{base}");
}

#[test]
fn a_class_of_two_per_cent_is_found() {
    let label = |x: &[f64], _: &mut Rng| usize::from(x[0] > 0.72 && x[1] > 0.72);
    let base = fit(&generate(1, 2000, 8, Cells::Uniform, label));
    let rare =
        &irin::evaluate::score(&base, &generate(2, 10_000, 8, Cells::Uniform, label)).unwrap().classes[1];
    assert!(rare.recall > 0.8 && rare.precision > 0.8, "{rare:?}\n{base}");
}

#[test]
fn pure_noise_earns_no_confidence() {
    let noise = |seed| generate(seed, 500, 8, Cells::Uniform, |_, rng| rng.random_range(0..2));
    let log_loss = irin::evaluate::score(&fit(&noise(1)), &noise(2)).unwrap().scores.log_loss;
    assert!(log_loss < 2_f64.ln() + 0.02, "{log_loss}");
}

#[test]
fn more_rows_than_the_search_reads_still_count_as_support() {
    let (base, accuracy) = learn(140_000, 2, Cells::Uniform, |x, _| usize::from(x[0] > 0.3));
    let everything = base.rules[0].support.unwrap();
    assert!(accuracy > 0.99 && everything.rows == 140_000.0, "{accuracy}\n{base}");
}

#[test]
fn one_strong_rule_for_each_of_ten_classes_is_not_drowned_in_weak_ones() {
    let (base, accuracy) = learn(300, 30, Cells::Uniform, |x, _| irin::infer::argmax(&x[..10]));
    assert!(accuracy > 0.82 && base.rules.len() < 20, "{accuracy}\n{base}");
}
