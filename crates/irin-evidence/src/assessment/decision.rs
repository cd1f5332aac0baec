//! The answer to the decision, as plain values.

use serde::Serialize;

use super::Judgement;

/// Which alternative is best, whether that could change, and what to investigate.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Decision {
    /// The alternative with the greatest utility, or those that tie for it.
    pub best: Vec<String>,
    /// Whether it is proved that no way of resolving the gaps and intervals changes the winner.
    pub settled: bool,
    /// The likeliest of the alternatives that could win instead, each with values that would do it.
    pub challengers: Vec<Challenger>,
    /// The unknowns that are most worth investigating for their cost, the first one first. There are none
    /// where the choice between several alternatives is settled.
    pub questions: Vec<Question>,
    /// The number of gaps and intervals, in all the alternatives.
    pub unknowns: usize,
    /// The utility that is lost on average by choosing now, against choosing with everything known.
    pub expected_loss: f64,
    /// Where the chances and the expected loss come from. A settled decision needs no draws.
    pub draws: Option<Draws>,
}

/// Whether an alternative is the best, or could be.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
pub enum Prospect {
    /// It has the greatest utility now, perhaps in a tie.
    Best,
    /// Values were found, within the evidence, with which it wins.
    Could,
    /// No such values were found, but the bounds do not rule them out.
    Undecided,
    /// It is proved that there are no such values.
    Cannot,
}

/// How the unknowns were drawn.
///
/// They are independent. A gap turns out to be one grade, and so does a range of grades, each grade being as
/// likely. A measurement is uniform over its interval, where an open end stops at the outermost reference.
/// Interval beliefs are uniform too, moved towards their lower ends if they sum above 1, and what they leave
/// is a gap. Draws that end in total conflict are replaced by others.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Draws {
    /// Their number.
    pub count: usize,
    /// The seed of the random numbers.
    pub seed: u64,
    /// Whether they are every possible case, once each, so that there is no sampling error.
    pub exhaustive: bool,
}

/// One leaf of one alternative.
#[derive(Debug, Clone, PartialEq, Eq, Serialize)]
pub struct Topic {
    /// The alternative's name.
    pub alternative: String,
    /// The criterion's name.
    pub criterion: String,
    /// The expert, if the leaf is one's opinion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expert: Option<String>,
}

/// An alternative that could win, and a witness to that.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Challenger {
    /// Its name.
    pub alternative: String,
    /// Values within the evidence. With these entered, and all else as it stands, it ranks first.
    pub witness: Vec<Finding>,
    /// Its utility then.
    pub utility: f64,
    /// The alternative that is best now, or the highest of them then.
    pub overtaken: String,
    /// That one's utility then.
    pub overtaken_utility: f64,
}

/// How one gap or interval could turn out.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Finding {
    /// The leaf.
    #[serde(flatten)]
    pub topic: Topic,
    /// Its complete beliefs, or its measurement.
    pub value: Judgement,
}

/// A gap or an interval that could be investigated.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Question {
    /// The leaf.
    #[serde(flatten)]
    pub topic: Topic,
    /// What is known of it now.
    pub known: Judgement,
    /// What it costs to investigate.
    pub cost: f64,
    /// The least that the alternative's utility could become if this alone were resolved.
    pub lowest: f64,
    /// The most that it could become.
    pub highest: f64,
    /// How far investigating this alone cuts the expected loss. One alternative has no such loss.
    pub gain: Option<f64>,
}
