//! One belief rule.

use super::{Condition, Found, Points, Stated};
use crate::infer::argmax;

/// IF all the conditions hold THEN believe the classes to these degrees.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Rule {
    /// A name that stays with the rule through edits and retraining, such as `R3`.
    pub id: String,
    /// At most one for each attribute. A rule with none always matches.
    pub conditions: Vec<Condition>,
    /// The belief in each class. What they leave of 1 is the rule's ignorance.
    ///
    /// A base that combines [`Ends`](super::Combination::Ends) does not read this, and
    /// [`RuleBase::new`](super::RuleBase::new) sets it there to a complete belief between the ends.
    pub belief: Vec<f64>,
    /// The least that each belief could be.
    pub lower: Vec<f64>,
    /// The most that each belief could be.
    pub upper: Vec<f64>,
    /// What it adds to each class's score, in a base that gives [`Points`](super::Activation::Points). There the
    /// beliefs and their intervals are empty, and in any other base this is.
    pub points: Vec<Points>,
    /// How much the rule counts.
    pub weight: f64,
    /// How far the rule is trusted, if that differs from the default of its base's
    /// [`Activation`](super::Activation).
    pub reliability: Option<f64>,
    /// What the training rows say of it. Inference ignores this.
    pub support: Option<Support>,
    /// How often the refits found it. Inference ignores this.
    pub found: Option<Found>,
    /// What an expert has said of its cases, in a base that gives points. Inference ignores this.
    pub stated: Option<Stated>,
    /// Training leaves a locked rule exactly as it is.
    pub locked: bool,
    /// Limits on its beliefs or its points, which must hold and which training keeps.
    pub constraints: Vec<Constraint>,
    /// Free text, or empty.
    pub note: String,
}

/// What the training rows say of a rule.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Support {
    /// The rows that it matches, each counted by its match.
    pub rows: f64,
    /// The share of those that are of the rule's [class](super::Definition::precision_class).
    pub precision: f64,
}

/// A limit on one belief, such as "at least 0.8 good".
///
/// In a rule that gives points it limits those, and a side with no limit is infinite.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Constraint {
    /// The class's position.
    pub class: usize,
    /// The least that the belief and its lower end may be.
    pub at_least: f64,
    /// The most that the belief and its upper end may be.
    pub at_most: f64,
}

impl Rule {
    /// A rule whose beliefs are exact, so that each interval is a point.
    pub fn new(id: impl Into<String>, conditions: Vec<Condition>, belief: Vec<f64>, weight: f64) -> Self {
        let (lower, upper) = (belief.clone(), belief.clone());
        Self { id: id.into(), conditions, belief, lower, upper, weight, ..Self::default() }
    }

    /// A rule that gives these points, one for each class.
    pub fn with_points(id: impl Into<String>, conditions: Vec<Condition>, points: Vec<Points>) -> Self {
        Self { id: id.into(), conditions, points, weight: 1.0, ..Self::default() }
    }

    /// The belief that it leaves unassigned.
    pub fn ignorance(&self) -> f64 {
        if self.belief.is_empty() { 0.0 } else { super::unassigned(&self.belief) }
    }

    /// The position of the class that it believes most or, if it gives points, that it moves most either way.
    pub fn leading_class(&self) -> usize {
        if self.belief.is_empty() {
            // An interval around 0 still says which class the rule is about.
            let size = |points: &Points| if points.is_zero() { -1.0 } else { points.value.abs() };
            return argmax(&self.points.iter().map(size).collect::<Vec<_>>());
        }
        argmax(&self.belief)
    }

    /// The position of the attribute that it mentions, if it mentions just one.
    pub fn sole_attribute(&self) -> Option<usize> {
        if let [only] = &self.conditions[..] { Some(only.attribute) } else { None }
    }

    /// Sets the belief to the complete one that lies the same fraction of the way up every interval.
    pub(crate) fn centre_belief(&mut self) {
        let (least, most): (f64, f64) = (self.lower.iter().sum(), self.upper.iter().sum());
        let fraction = if most > least { ((1.0 - least) / (most - least)).clamp(0.0, 1.0) } else { 0.0 };
        let ends = self.lower.iter().zip(&self.upper);
        self.belief = ends.map(|(lower, upper)| (lower + fraction * (upper - lower)).min(*upper)).collect();
    }
}
