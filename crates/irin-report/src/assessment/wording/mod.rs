//! An assessment's results in words, for the terminal, the pages and Python alike.
//!
//! Users' names come through as they are, so whoever shows the text escapes it.

mod listings;
mod summary;
mod values;

use irin_evidence::assessment::{Investigation, Outcome};
use serde::Serialize;

pub use self::listings::{Listing, conflicts, experts, plan, questions, weights, witness};
pub use self::summary::{notes, plan_summary, summary};
pub(crate) use self::values::{Figures, judgement};
pub use self::values::{chance, outward};

/// A result with its summary before its own fields, as it is given to programs.
#[derive(Debug, Serialize)]
pub struct Summarised<'r, S, R> {
    summary: S,
    #[serde(flatten)]
    result: &'r R,
}

impl<'r> From<&'r Outcome> for Summarised<'r, [String; 3], Outcome> {
    fn from(outcome: &'r Outcome) -> Self {
        Self { summary: summary(outcome), result: outcome }
    }
}

impl<'r> From<&'r Investigation> for Summarised<'r, String, Investigation> {
    fn from(plan: &'r Investigation) -> Self {
        Self { summary: plan_summary(plan), result: plan }
    }
}
