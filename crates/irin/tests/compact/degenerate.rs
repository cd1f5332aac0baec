//! Small and odd tables.

use irin::base::Test;
use irin::{Column, Table, Value};
use rand::prelude::*;

use crate::tables::{Rng, accuracy, dataset, fit};

fn halves(rows: usize) -> impl Iterator<Item = &'static str> {
    (0..rows).map(move |row| if row < rows / 2 { "low" } else { "high" })
}

fn ramp(rows: usize, scale: f64, offset: f64) -> Vec<f64> {
    (0..rows).map(|row| offset + scale * row as f64).collect()
}

#[test]
fn a_dozen_rows_of_one_attribute_are_learned_at_any_scale() {
    for (scale, offset) in [(1.0, 0.0), (1e-200, 0.0), (1e300, -5e300), (1.0, 1.7e12)] {
        let data = dataset(vec![Column::numbers(ramp(12, scale, offset))], halves(12));
        assert_eq!(accuracy(&fit(&data), &data), 1.0, "{scale} {offset}");
    }
}

#[test]
fn one_row_or_one_class_gives_only_a_start() {
    for rows in [1, 20] {
        let base = fit(&dataset(vec![Column::numbers(ramp(rows, 1.0, 0.0))], (0..rows).map(|_| "only")));
        assert_eq!((base.rules.len(), base.classes.len()), (1, 1));
    }
}

#[test]
fn a_class_with_one_row_is_kept() {
    let data = dataset(vec![Column::numbers(ramp(31, 1.0, 0.0))], halves(30).chain(["rare"]));
    let base = fit(&data);
    assert!(base.classes.len() == 3 && accuracy(&base, &data) > 0.9, "{base}");
}

#[test]
fn constant_and_empty_columns_are_left_out_of_the_rules() {
    let useless = [
        Column::numbers(vec![9.0; 20]),
        Column::numbers(vec![f64::NAN; 20]),
        Column::categories([Some("same"); 20]),
        Column::categories([None; 20]),
    ];
    let base = fit(&dataset([&useless[..], &[Column::numbers(ramp(20, 1.0, 0.0))]].concat(), halves(20)));
    assert_eq!(base.used_attributes(), [false, false, false, false, true]);
    assert_eq!(fit(&dataset(useless.to_vec(), halves(20))).rules.len(), 1);
}

#[test]
fn intervals_and_detection_limits_are_learned_from() {
    let mut cells: Vec<Value> = ramp(40, 1.0, 0.0).iter().map(|&x| Value::Interval(x, x + 2.0)).collect();
    (cells[0], cells[39]) = (Value::Interval(f64::NEG_INFINITY, 1.0), Value::Interval(40.0, f64::INFINITY));
    let data = dataset(vec![Column::Values(cells)], halves(40));
    assert!(accuracy(&fit(&data), &data) >= 0.95);
}

#[test]
fn gaps_that_go_with_a_class_do_not_become_ranges() {
    // Every measured row is low, so no measured value may look high.
    let cells: Vec<f64> =
        (0..200).map(|row| if row < 100 { f64::from(row % 50) } else { f64::NAN }).collect();
    let base = fit(&dataset(vec![Column::numbers(cells)], halves(200)));
    let measured = ramp(50, 1.0, 0.0);
    let probabilities = base.probabilities(&Table::from_rows(&["x0"], &measured).unwrap()).unwrap();
    assert!(probabilities.chunks(2).all(|row| row[0] < 0.05) && base.rules.len() == 1, "{base}");
    assert!(base.attributes[0].not_known.as_ref().unwrap().gaps.is_some(), "{base}");
}

#[test]
fn hundreds_of_categories_give_plain_sets() {
    let names: Vec<String> =
        (0..3000).map(|row| format!("n{}", if row < 1500 { row % 5 } else { 5 + row % 400 })).collect();
    let data = dataset(vec![Column::categories(names.iter().map(|name| Some(name.as_str())))], halves(3000));
    let base = fit(&data);
    assert!(accuracy(&base, &data) == 1.0 && matches!(base.rules[1].conditions[0].test, Test::Categories(_)));
}

#[test]
fn random_untidy_tables_always_give_finite_probabilities() {
    let rng = &mut Rng::seed_from_u64(4);
    let numbers = [0.0, 0.0, 1.0, -1.0, 1.0 + 1e-15, 1e-300, 1e300, -f64::MAX, f64::MAX, f64::NAN];
    for _ in 0..60 {
        let (rows, kinds) = (rng.random_range(2..25), rng.random_range(2..=numbers.len()));
        let mut column =
            || Column::numbers((0..rows).map(|_| *numbers[..kinds].choose(rng).unwrap()).collect::<Vec<_>>());
        let columns = vec![column(), column()];
        let data = dataset(columns, (0..rows).map(|_| *["a", "b", "c"].choose(rng).unwrap()));
        let data =
            data.with_weights((0..rows).map(|_| 10_f64.powi(rng.random_range(-6..6))).collect()).unwrap();
        assert!(fit(&data).probabilities(data.table()).unwrap().iter().all(|it| (0.0..=1.0).contains(it)));
    }
}
