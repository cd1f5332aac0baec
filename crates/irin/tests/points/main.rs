//! Bases that give points: inference, bounds, explanations and advice, and their page.

mod answers;
mod bounds;
mod inference;
mod page;
mod random;

use irin::answer::{Answer, ErrorCosts};
use irin::{Column, RuleBase, Table, Value};

fn diabetes() -> RuleBase {
    RuleBase::from_toml(include_str!("../model/format_2.toml")).unwrap()
}

/// A base that gives points, from the rest of its file.
fn written(text: &str) -> RuleBase {
    RuleBase::from_toml(&format!("format = 2\nactivation = 'points'\n{text}")).unwrap()
}

/// A table of rows that each have a cell for every attribute.
fn table(base: &RuleBase, rows: &[Vec<Value>]) -> Table<'static> {
    let column = |at: usize| Column::Values(rows.iter().map(|row| row[at].clone()).collect());
    Table::new(base.attributes.iter().enumerate().map(|(at, it)| (it.name.clone(), column(at)))).unwrap()
}

fn answer(base: &RuleBase, cells: &[Value]) -> Answer {
    base.answer(&table(base, &[cells.to_vec()]), 0, &ErrorCosts::default()).unwrap()
}

fn probability(total: f64) -> f64 {
    1.0 / (1.0 + (-total / 10.0).exp2())
}

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    let close = got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() <= tolerance);
    assert!(close && got.len() == expected.len(), "{got:?} is not {expected:?}");
}
