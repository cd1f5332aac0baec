//! What the rows said of the rules that a base was grown from.

use serde::Serialize;

use super::Points;

/// The finding on one given rule, when the base was grown.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Review {
    /// The rule's id.
    pub rule: String,
    /// What the rows say of it.
    pub verdict: Verdict,
    /// The name of the class whose points these are, where several have points.
    pub class: Option<String>,
    /// Its points as they were given, or as they were read from its beliefs.
    pub stated: f64,
    /// Those points by the rows alone, with a 90% interval, if the rows say anything of them.
    pub estimate: Option<Points>,
    /// Its conclusion in words, if that had to be turned into points. Otherwise empty.
    pub given_as: String,
}

/// What the rows say of a stated effect.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Verdict {
    /// They show it, and its size fits them.
    Supported,
    /// They show a larger one.
    Stronger,
    /// They rule out one as large.
    Weaker,
    /// They show the opposite, or they do not show it and rule out even half of it.
    Contradicted,
    /// They fit it, and they fit no effect too.
    TooFewRows,
}

impl Verdict {
    /// Every verdict.
    pub const ALL: [Self; 5] =
        [Self::Supported, Self::Stronger, Self::Weaker, Self::Contradicted, Self::TooFewRows];

    /// Its name in a model file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Supported => "supported",
            Self::Stronger => "stronger",
            Self::Weaker => "weaker",
            Self::Contradicted => "contradicted",
            Self::TooFewRows => "too_few_rows",
        }
    }
}
