//! The model file, the wording of rules, editing, comparison, chains and evaluation.

mod classic;
mod comments;
mod diff;
mod edit;
mod edit_points;
mod evaluate;
mod file;
mod points;
mod random;
mod sheet;
mod validation;
mod wording;

use irin::RuleBase;

/// A model file of format 1 that uses every key. Every later version must open it, so never change it.
const FORMAT_1: &str = include_str!("format_1.toml");

fn clinic() -> RuleBase {
    RuleBase::from_toml(FORMAT_1).unwrap()
}

#[track_caller]
fn assert_close(got: &[f64], expected: &[f64], tolerance: f64) {
    let close = got.iter().zip(expected).all(|(got, expected)| (got - expected).abs() <= tolerance);
    assert!(close && got.len() == expected.len(), "{got:?} is not {expected:?}");
}

fn example(name: &str) -> RuleBase {
    let path = format!("{}/../../examples/{name}.toml", env!("CARGO_MANIFEST_DIR"));
    RuleBase::from_toml(&std::fs::read_to_string(path).unwrap()).unwrap()
}
