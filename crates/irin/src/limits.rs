//! The largest inputs accepted. They lie well above real use, and turn a runaway job into a quick refusal.

use crate::{Error, Result};

/// Columns in a table, and attributes in a rule base.
pub const COLUMNS: usize = 20_000;
/// Classes in a target or a rule base.
pub const CLASSES: usize = 1_000;
/// Categories of one attribute.
pub const CATEGORIES: usize = 10_000;
/// Named levels of one numeric attribute.
pub const LEVELS: usize = 100;
/// Named conditions of one attribute.
pub const TERMS: usize = 1_000;
/// Rules in a base.
pub const RULES: usize = 100_000;
/// The size of a rule's points. No sum of them can overflow, and far fewer already make a class certain.
pub const POINTS: f64 = 1e9;
/// The size of a numeric outcome is at most a millionth of this, which is the most for its points.
pub const UNITS: f64 = 1e100;
/// Ordered grades to learn.
pub const GRADES: usize = 50;
/// Noise factors of a numeric outcome.
pub const NOISE_FACTORS: usize = 20;
/// Folds of a cross-validation, over all its repeats.
pub const FOLDS: usize = 100_000;
/// Intervals in a base that is generated or read: one for each class of a rule, and each level of a likeness.
pub const INTERVALS: usize = 20_000_000;

/// Refuses `got` things of the kind `what` when that is more than `limit`.
pub fn check(what: &str, got: usize, limit: usize) -> Result<()> {
    if got <= limit { Ok(()) } else { Err(Error::Limit { what: what.into(), limit, got }) }
}
