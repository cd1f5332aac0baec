//! An assessment's results, as plain values.

use serde::Serialize;

use super::Grade;
use crate::Bounds;

/// The results for every alternative.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Outcome {
    /// The assessment's title.
    pub title: Option<String>,
    /// The grades, in the order of every list of beliefs.
    pub grades: Vec<Grade>,
    /// The alternatives, best first.
    pub alternatives: Vec<AlternativeOutcome>,
    /// Whether no alternative could overtake another: that is, there are no `overlaps`.
    pub settled: bool,
    /// Each alternative that could be overtaken, with the rival that could get highest.
    pub overlaps: Vec<Overlap>,
}

/// The result for one alternative. Leaves that are intervals count by their middles, except in `bounds` and
/// in the utility's range.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct AlternativeOutcome {
    /// Its name.
    pub name: String,
    /// Its place by mean utility, from 1. Ties share a place.
    pub rank: usize,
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
    /// With the overall ignorance given to the worst grade, and intervals at their least favourable.
    pub least: f64,
    /// With the overall ignorance shared between the worst grade and the best.
    pub mean: f64,
    /// With the overall ignorance given to the best grade, and intervals at their most favourable.
    pub greatest: f64,
    /// `least` or, if lower, the utility when every leaf's own ignorance turns out to be the worst grade.
    /// Combination plays down ignorance where other evidence is firm, so that can be lower.
    pub floor: f64,
    /// `greatest` or, if higher, the utility when every leaf's own ignorance turns out to be the best grade.
    pub ceiling: f64,
}

/// Two alternatives whose order is open: the `ceiling` of the one behind is above the `floor` of the one ahead.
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
}

/// One leaf's effect on the overall ignorance. The measures are those of [`Trace`](crate::Trace), carried
/// through the tree.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Source {
    /// The leaf's name.
    pub criterion: String,
    /// Its own ignorance.
    pub ignorance: f64,
    /// Exactly how far the overall ignorance falls if this leaf alone is completed.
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

/// What to investigate within a budget that all the alternatives share.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Investigation {
    /// The budget.
    pub budget: f64,
    /// The leaves to investigate.
    pub steps: Vec<Step>,
    /// Their total cost.
    pub cost: f64,
    /// The overall ignorance now, averaged over the alternatives.
    pub before: f64,
    /// The same once those leaves are completed.
    pub after: f64,
    /// Whether every affordable plan was tried, so that none is better.
    pub exact: bool,
}

/// One leaf of one alternative to investigate.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Step {
    /// The alternative's name.
    pub alternative: String,
    /// The leaf's name.
    pub criterion: String,
    /// What it costs.
    pub cost: f64,
}
