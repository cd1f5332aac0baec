//! Points: what a rule adds to the classes' scores. [`DOUBLING`] points double a class's odds.

use serde::Serialize;

use super::{Constraint, Definition, Rule};
use crate::edit::tidy;

/// The points that double the odds.
pub const DOUBLING: f64 = 10.0;
/// One point, as a natural logarithm of odds.
pub const NATS_PER_POINT: f64 = std::f64::consts::LN_2 / DOUBLING;

/// What a rule adds to one class's score at a full match.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
pub struct Points {
    /// The points.
    pub value: f64,
    /// The least that they could be. A learned rule has the ends of a 90% interval.
    pub lower: f64,
    /// The most that they could be.
    pub upper: f64,
}

impl Points {
    /// Points that are known exactly.
    pub fn exactly(value: f64) -> Self {
        Self { value, lower: value, upper: value }
    }

    /// Whether there are no points, and no doubt of that.
    pub fn is_zero(self) -> bool {
        self == Self::default()
    }

    /// Other points, with the interval moved as far.
    #[must_use]
    pub fn moved_to(self, value: f64) -> Self {
        let moved = |end: f64| if end == self.value { value } else { tidy(end + value - self.value) };
        Self { value, lower: moved(self.lower).min(value), upper: moved(self.upper).max(value) }
    }

    /// The same points, taken away.
    #[must_use]
    pub fn negated(self) -> Self {
        Self { value: 0.0 - self.value, lower: 0.0 - self.upper, upper: 0.0 - self.lower }
    }

    /// The points and their interval, times a match.
    #[must_use]
    pub fn times(self, matched: f64) -> Self {
        let [value, lower, upper] = [self.value, self.lower, self.upper].map(|it| it * matched + 0.0);
        Self { value, lower, upper }
    }
}

/// How often the learner finds something again when it leaves out a part of the rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
pub struct Found {
    /// The refits that found it.
    pub times: u32,
    /// All the refits.
    pub of: u32,
}

/// What an attribute adds to the scores when its value is not known.
///
/// These points take the place of every rule that mentions this attribute alone. In a rule that mentions others
/// too, its condition counts by its mean match.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct NotKnown {
    /// One for each class.
    pub points: Vec<Points>,
    /// Set where the gaps in training were themselves evidence, so that the points say what rows with a gap were
    /// like. Otherwise the points stand for a usual value.
    pub gaps: Option<Gaps>,
}

/// The training rows in which an attribute was not known.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Gaps {
    /// How many there were.
    pub rows: f64,
    /// How often the refits found them to be evidence.
    pub found: Option<Found>,
}

/// Rounds to two decimals.
pub(crate) fn to_hundredths(number: f64) -> f64 {
    (number * 100.0).round() / 100.0 + 0.0
}

/// Takes the points of the other of two classes from those of `class`, which leaves the odds as they were.
fn restate(points: &mut [Points], class: usize) {
    if points.len() == 2 && !points[1 - class].is_zero() {
        let (own, other) = (points[class], std::mem::take(&mut points[1 - class]).negated());
        let sum = |end: fn(Points) -> f64| tidy(end(own) + end(other));
        points[class] =
            Points { value: sum(|it| it.value), lower: sum(|it| it.lower), upper: sum(|it| it.upper) };
    }
}

impl Rule {
    /// With two classes, makes its points and constraints speak of this one alone. Its effect does not change.
    pub fn restate_for(&mut self, class: usize) {
        if self.points.len() == 2 && class < 2 {
            restate(&mut self.points, class);
            for limit in self.constraints.iter_mut().filter(|limit| limit.class == 1 - class) {
                *limit = Constraint { class, at_least: 0.0 - limit.at_most, at_most: 0.0 - limit.at_least };
            }
        }
    }

    /// Moves its points, if need be, to meet its constraints. Each interval moves with its points, and is cut to
    /// the limits. Tells whether anything changed.
    ///
    /// # Errors
    /// What is wrong, if the limits leave no points.
    pub fn meet_point_limits(&mut self) -> Result<bool, String> {
        let limited = self.constraints.first().filter(|_| self.points.iter().all(|points| points.is_zero()));
        self.restate_for(limited.map_or_else(|| self.leading_class(), |limit| limit.class));
        let mut moved = false;
        for class in 0..self.points.len() {
            let ((least, most), old) = (self.limits(class), self.points[class]);
            if least.partial_cmp(&most).is_none_or(std::cmp::Ordering::is_gt) {
                return Err(format!("no points can be at least {least} and at most {most}"));
            }
            let value = old.value.clamp(least, most);
            let Points { lower, upper, .. } = if value == old.value { old } else { old.moved_to(value) };
            self.points[class] = Points { value, lower: lower.max(least), upper: upper.min(most) };
            moved |= self.points[class] != old;
        }
        Ok(moved)
    }
}

impl Definition {
    /// Whether its rules give points, and not beliefs.
    pub fn gives_points(&self) -> bool {
        self.activation == super::Activation::Points
    }

    /// The class that a rule's [precision](super::Support::precision) is the share of: the positive class of a base
    /// that gives points, and otherwise the rule's leading class.
    pub fn precision_class(&self, rule: &Rule) -> usize {
        self.positive.filter(|_| self.gives_points()).unwrap_or_else(|| rule.leading_class())
    }

    /// What the rules that mention only this attribute add to each class's score for a value that is not known,
    /// where the attribute has no [`NotKnown`] to take their place.
    pub fn usual_points(&self, attribute: usize) -> Vec<f64> {
        let mut sums = vec![0.0; self.classes.len()];
        for rule in self.rules.iter().filter(|rule| rule.sole_attribute() == Some(attribute)) {
            let matched = self.attributes[attribute].unknown_match(&rule.conditions[0].test);
            sums.iter_mut()
                .zip(&rule.points)
                .for_each(|(sum, points)| *sum = tidy(*sum + matched * points.value));
        }
        sums
    }

    /// Whether it knows how the attributes that it uses fell in training. The interval of a rule with no conditions
    /// is then the doubt in the score of a typical case, one that has each rule's mean match.
    pub fn has_typical_case(&self) -> bool {
        self.mentioned().any(|(_, attribute)| attribute.has_distribution())
    }

    /// With two classes, makes all the points speak of the positive one. If none is named, it is the one that the
    /// first points speak of.
    pub(super) fn restate_for_positive(&mut self) {
        let first = self.rules.iter().find(|rule| rule.points.iter().any(|points| !points.is_zero()));
        let class = *self.positive.get_or_insert(first.map_or(1, Rule::leading_class));
        self.rules.iter_mut().for_each(|rule| rule.restate_for(class));
        for not_known in
            self.attributes.iter_mut().filter_map(|it| it.not_known.as_mut()).filter(|_| class < 2)
        {
            restate(&mut not_known.points, class);
        }
    }
}
