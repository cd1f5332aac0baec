//! Inputs at the edge of what has an answer.

use irin::base::{Activation, Attribute, Class, Condition, Rule, Test};
use irin::{Column, Definition, Error, RuleBase, Table};

fn definition(attributes: usize, rules: Vec<Rule>) -> Definition {
    let attribute = |position| Attribute::with_levels(format!("x{position}"), [("low", 0.0), ("high", 1.0)]);
    Definition {
        classes: vec![Class::named("no"), Class::named("yes")],
        attributes: (0..attributes).map(attribute).collect(),
        rules,
        ..Definition::default()
    }
}

/// All low means no, and all high means yes.
fn corners(attributes: usize) -> RuleBase {
    let all = |level| (0..attributes).map(|position| Condition::new(position, Test::Level(level))).collect();
    let rules =
        vec![Rule::new("R1", all(0), vec![1.0, 0.0], 1.0), Rule::new("R2", all(1), vec![0.0, 1.0], 1.0)];
    RuleBase::new(definition(attributes, rules)).unwrap()
}

fn one_row(cells: &[f64]) -> Table<'_> {
    Table::from_rows(&(0..cells.len()).map(|position| format!("x{position}")).collect::<Vec<_>>(), cells)
        .unwrap()
}

#[test]
fn where_no_rule_fires_all_is_ignorance() {
    assert_eq!(corners(2).beliefs(&one_row(&[0.0, 1.0])).unwrap(), [0.0, 0.0, 1.0]);
    assert_eq!(corners(2).probabilities(&one_row(&[0.0, 1.0])).unwrap(), [0.5, 0.5]);
}

#[test]
fn thousands_of_attributes_do_not_underflow() {
    let beliefs = corners(2000).beliefs(&one_row(&[0.5; 2000])).unwrap();
    assert!((beliefs[0] - 0.5).abs() < 1e-12 && beliefs[2] == 0.0, "{beliefs:?}");
}

#[test]
fn a_missing_input_with_no_distribution_becomes_ignorance() {
    assert_eq!(corners(2).beliefs(&one_row(&[1.0, f64::NAN])).unwrap(), [0.0, 0.5, 0.5]);
}

#[test]
fn thousands_of_strong_opposed_rules_balance() {
    let rule =
        |id: usize| Rule::new(id.to_string(), vec![], vec![f64::from(id < 1024), f64::from(id >= 1024)], 0.9);
    let base =
        Definition { activation: Activation::Absolute, ..definition(1, (0..2048).map(rule).collect()) };
    let beliefs = RuleBase::new(base).unwrap().beliefs(&one_row(&[0.0])).unwrap();
    assert!((beliefs[0] - 0.5).abs() < 1e-9 && (beliefs[1] - 0.5).abs() < 1e-9, "{beliefs:?}");
}

#[test]
fn an_infinite_number_is_refused_with_its_place() {
    let error = corners(2).predict(&one_row(&[0.0, f64::INFINITY])).unwrap_err();
    assert_eq!(error.to_string(), "row 1, column \"x1\": inf is not a finite number");
}

#[test]
fn a_needed_column_is_named_with_the_nearest_header() {
    let table =
        Table::new([("x0", Column::numbers(vec![0.0])), ("x_1", Column::numbers(vec![0.0]))]).unwrap();
    let expected = Error::MissingColumn { name: "x1".into(), nearest: Some("x_1".into()) };
    assert_eq!(corners(2).predict(&table), Err(expected));
}

#[test]
fn a_buffer_of_the_wrong_length_is_an_error() {
    let result = corners(1).probabilities_into(&one_row(&[0.0]), &mut [0.0; 3]);
    assert!(matches!(result, Err(Error::Shape { expected: 2, got: 3, .. })));
}
