//! What one input means to one attribute's conditions.

use super::Input;
use crate::base::{Attribute, Domain, Test, Trapezoid, to_hundredths, unassigned};

impl Attribute {
    /// How well an input meets a test, on average over the values that the input could be.
    ///
    /// An interval counts evenly, and a missing value as the training distribution. A likeness has no mean
    /// match, as it takes an imprecise input whole, and gives `None`.
    pub fn mean_match(&self, test: &Test, input: Input<'_>) -> Option<f64> {
        Some(match (input, test) {
            (_, Test::Likeness { .. }) => return None,
            (Input::Missing | Input::Unseen, _) => self.missing_match(test),
            (Input::Number(number), _) => self.shape(test)?.at(number),
            (Input::Interval(lower, upper), _) => {
                let (lower, upper) = self.close_interval(lower, upper);
                self.shape(test)?.mean(lower, upper)
            }
            (Input::Level(level), _) => self.level_match(test, level),
            (Input::Belief(degrees), _) => {
                // Without a distribution the unknown part matches nothing, and becomes ignorance instead.
                self.belief_match(
                    test,
                    degrees,
                    if self.has_distribution() { self.missing_match(test) } else { 0.0 },
                )
            }
        })
    }

    /// What a value that is not known counts as in a base that gives points: its mean match, to the two decimals
    /// that the page prints.
    pub fn unknown_match(&self, test: &Test) -> f64 {
        to_hundredths(self.missing_match(test))
    }

    /// The mean match of a belief, whose unassigned part has the match `unknown`.
    pub(super) fn belief_match(&self, test: &Test, degrees: &[f64], unknown: f64) -> f64 {
        let known = degrees.iter().enumerate().map(|(level, degree)| degree * self.level_match(test, level));
        (known.sum::<f64>() + unassigned(degrees) * unknown).min(1.0)
    }

    /// The share of an input that is known or that the training distribution can fill in. The rest becomes
    /// ignorance in the rules that mention this attribute.
    pub fn completeness(&self, input: Input<'_>) -> f64 {
        if self.has_distribution() { 1.0 } else { 1.0 - input.unknown_share() }
    }

    /// The least and greatest degree to which an input belongs to one level: the IRIN paper's equations 3
    /// and 4.
    pub fn membership(&self, level: usize, input: Input<'_>) -> (f64, f64) {
        let over =
            |lower, upper| self.level_shape(level).map_or((0.0, 1.0), |shape| shape.extremes(lower, upper));
        match input {
            Input::Missing | Input::Unseen => (0.0, 1.0),
            Input::Number(number) => over(number, number),
            Input::Interval(lower, upper) => over(lower, upper),
            Input::Level(own) => (f64::from(own == level), f64::from(own == level)),
            Input::Belief(degrees) => (degrees[level], (degrees[level] + unassigned(degrees)).min(1.0)),
        }
    }

    /// The membership function of a test on a number.
    pub fn shape(&self, test: &Test) -> Option<Trapezoid> {
        match *test {
            Test::Trapezoid(shape) => Some(shape),
            Test::Level(level) => self.level_shape(level),
            Test::Categories(_) | Test::Likeness { .. } => None,
        }
    }

    /// Closes an interval's open end at the edge of the values to be expected, or at its other end if that
    /// lies beyond them.
    pub fn close_interval(&self, lower: f64, upper: f64) -> (f64, f64) {
        let (least, most) = self.span().unwrap_or((upper, lower));
        (
            if lower.is_finite() { lower } else { least.min(upper) },
            if upper.is_finite() { upper } else { most.max(lower) },
        )
    }

    fn level_match(&self, test: &Test, level: usize) -> f64 {
        match (test, &self.domain) {
            (Test::Level(own), _) => f64::from(*own == level),
            (Test::Categories(members), _) => f64::from(members.contains(&level)),
            (Test::Trapezoid(shape), Domain::Numeric { levels, .. }) => shape.at(levels[level].value),
            _ => 0.0,
        }
    }

    fn missing_match(&self, test: &Test) -> f64 {
        let mean = |total: f64, count: usize| total / count as f64;
        let levels = 0..self.level_count();
        match (&self.domain, self.shape(test)) {
            (Domain::Numeric { quantiles, .. }, Some(shape)) if !quantiles.is_empty() => {
                mean(quantiles.iter().map(|&value| shape.at(value)).sum(), quantiles.len())
            }
            (Domain::Categorical { shares, .. }, _) if !shares.is_empty() => {
                let matched: f64 = levels.map(|level| shares[level] * self.level_match(test, level)).sum();
                matched / shares.iter().sum::<f64>()
            }
            (_, Some(shape)) if matches!(test, Test::Trapezoid(_)) => {
                self.span().map_or(0.5, |(least, most)| shape.mean(least, most))
            }
            _ => mean(levels.map(|level| self.level_match(test, level)).sum(), self.level_count()),
        }
    }
}
