//! An assessment's results, as plain values.

use serde::Serialize;

use super::{Conflict, Decision, Grade, Prospect, Sensitivity, WithoutExpert};
use crate::Bounds;

/// The results for every alternative.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// The assessment's title.
    pub title: Option<String>,
    /// The grades, in the order of every list of beliefs.
    pub grades: Vec<Grade>,
    /// Which alternative is best, whether that could change, and what to investigate.
    pub decision: Decision,
    /// The alternatives, best first.
    pub alternatives: Vec<AlternativeOutcome>,
    /// Whether it is proved that no alternative can overtake another: that is, there are no `overlaps`.
    pub settled: bool,
    /// Each alternative whose floor is below the ceiling of one behind it, with the rival of highest ceiling.
    pub overlaps: Vec<Overlap>,
    /// Where the evidence disagrees, most sharply first.
    pub conflicts: Vec<Conflict>,
    /// The winner with each expert left out, if there are two or more.
    pub experts: Vec<WithoutExpert>,
    /// How far the weights can move before the winner changes. A large assessment has only the heaviest.
    pub sensitivity: Sensitivity,
}

/// The result for one alternative. Leaves that are intervals count by their middles, except in `bounds` and
/// in the utility's range.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AlternativeOutcome {
    /// Its name.
    pub name: String,
    /// Its place by mean utility, from 1. Ties share a place.
    pub rank: usize,
    /// Whether it is the best, or could be.
    pub prospect: Prospect,
    /// Its chance of being best, under the model of [`Draws`](super::Draws). Those tied for best share it.
    pub chance: f64,
    /// The overall belief in each grade.
    pub beliefs: Vec<f64>,
    /// The overall ignorance.
    pub ignorance: f64,
    /// What it is worth.
    pub utility: Utility,
    /// Guaranteed bounds on the beliefs and the ignorance, if any leaf is an interval.
    pub bounds: Option<Bounds>,
    /// The beliefs at every criterion, with each group just before its members.
    pub criteria: Vec<CriterionOutcome>,
    /// Every leaf's effect on the overall ignorance, greatest drop first.
    pub sources: Vec<Source>,
}

/// An alternative's expected utility, and how far what is unknown could move it.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct Utility {
    /// The lower end of the ER literature's utility interval: the overall ignorance goes to the worst grade,
    /// and intervals are at their least favourable. It is no bound on how the gaps may turn out.
    pub least: f64,
    /// With the overall ignorance shared between the worst grade and the best.
    pub mean: f64,
    /// The upper end of that interval.
    pub greatest: f64,
    /// No way of resolving all the gaps and intervals together gives less.
    pub floor: f64,
    /// No way of resolving them gives more.
    pub ceiling: f64,
    /// The most that the floor or the ceiling lies beyond a utility that is known to be reached.
    pub slack: f64,
}

/// Two alternatives whose order is not proved: the `ceiling` of the one behind is above the `floor` of the one ahead.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Overlap {
    /// The position in [`Outcome::alternatives`] of the one ahead.
    pub ahead: usize,
    /// The position of the one behind.
    pub behind: usize,
}

/// One alternative's beliefs on one criterion.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct CriterionOutcome {
    /// The criterion's name.
    pub name: String,
    /// Its level in the tree, from 1 at the top.
    pub depth: usize,
    /// Whether it is judged directly.
    pub leaf: bool,
    /// Its weight as used, after any normalising.
    pub weight: f64,
    /// The belief in each grade.
    pub beliefs: Vec<f64>,
    /// The ignorance.
    pub ignorance: f64,
    /// The experts' opinions that these beliefs combine, if any.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub opinions: Vec<OpinionOutcome>,
}

/// One expert's beliefs on one criterion.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct OpinionOutcome {
    /// The expert's name.
    pub expert: String,
    /// Their reliability as used.
    pub reliability: f64,
    /// The belief in each grade.
    pub beliefs: Vec<f64>,
    /// The ignorance.
    pub ignorance: f64,
}

/// One leaf's effect on the overall ignorance. The measures are those of [`Trace`](crate::Trace), carried
/// through the tree.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Source {
    /// The leaf's name.
    pub criterion: String,
    /// The expert, if the leaf is one's opinion.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub expert: Option<String>,
    /// Its own ignorance.
    pub ignorance: f64,
    /// How far the overall ignorance falls if this leaf alone is completed in proportion to its beliefs.
    /// Completing it in another way gives another fall.
    pub drop: f64,
    /// The derivative by its ignorance, when its beliefs give way in proportion.
    pub slope: f64,
    /// The incompleteness paper's contribution.
    pub contribution: f64,
    /// The derivative by its weight as used, with the other weights held fixed.
    pub d_weight: f64,
    /// The derivative by its reliability, if it has its own.
    pub d_reliability: Option<f64>,
    /// The derivative by its ignorance, with its beliefs held fixed.
    pub d_ignorance: f64,
}
