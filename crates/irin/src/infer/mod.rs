//! Inference: from a table's cells to beliefs in the classes.
//!
//! [`Inputs`] resolves cells against attributes. Rows then go through in blocks, one row to a vector lane:
//! conditions give matches, matches give activations, and the ER rule combines the activated rules. Where the
//! rules give points, the matches give scores instead, and the scores give the probabilities.

mod activation;
mod block;
mod effect;
mod engine;
mod input;
mod join;
mod matches;
mod matching;
mod numbers;
mod packed;
mod points;
mod predict;
mod reach;
mod trapezoid;
mod tree;

pub(crate) use block::{Block, Side};
pub(crate) use engine::{Engine, FactorKind, Feed, Term};
pub(crate) use input::Source;
pub use input::{Input, Inputs};
pub(crate) use join::{Join, Voice};
pub(crate) use matches::{Matches, gather};
pub(crate) use points::{Addend, Addends, Origin, to_probabilities};
pub(crate) use predict::task_rows;
pub(crate) use trapezoid::trapezoid_extremes;

/// The position of the largest number, or of the first among equals.
pub fn argmax(numbers: &[f64]) -> usize {
    (1..numbers.len()).fold(0, |best, next| if numbers[next] > numbers[best] { next } else { best })
}
