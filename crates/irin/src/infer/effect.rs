//! An attribute's *own effect* in a base that gives points: what the rules that mention it alone add to the scores.
//!
//! It is linear between the corners of their conditions, so its extremes over any range are among a few values.

use super::Input;
use super::engine::Feed;
use crate::RuleBase;
use crate::base::{Domain, Trapezoid};

impl Input<'_> {
    /// The least and the greatest number that the unknown part of an imprecise input could be.
    pub(crate) fn ends(self) -> (f64, f64) {
        match self {
            Self::Interval(lower, upper) => (lower, upper),
            _ => (f64::NEG_INFINITY, f64::INFINITY),
        }
    }
}

impl Feed {
    fn sides(&self) -> impl Iterator<Item = (f64, f64)> {
        self.terms
            .iter()
            .filter_map(|term| term.shape)
            .flat_map(|Trapezoid { rise, fall }| [rise, fall])
            .flatten()
    }

    /// Lists, in rising order, the finite ends of a range and the corners of the conditions between them.
    pub fn corners_within(&self, (lower, upper): (f64, f64), corners: &mut Vec<f64>) {
        corners.clear();
        corners.extend(self.sides().flat_map(|(first, second)| [first, second]).chain([lower, upper]));
        corners.retain(|corner| corner.is_finite() && (lower..=upper).contains(corner));
        corners.sort_unstable_by(f64::total_cmp);
        corners.dedup();
    }

    /// As [`corners_within`](Self::corners_within), followed by the numbers just beside each sharp threshold,
    /// which have another match.
    pub fn breakpoints_within(&self, (lower, upper): (f64, f64), numbers: &mut Vec<f64>) {
        self.corners_within((lower, upper), numbers);
        let sharp = self.sides().filter(|(first, second)| first == second);
        let beside = sharp.flat_map(|(threshold, _)| [threshold.next_down(), threshold.next_up()]);
        numbers.extend(beside.filter(|number| number.is_finite() && (lower..=upper).contains(number)));
    }
}

impl RuleBase {
    /// What one input adds to each class's score, through its attribute's `not_known` and the rules that mention
    /// only that attribute. All are 0 in a base that gives no points.
    ///
    /// # Panics
    /// If there is no such attribute, or the input names a level that it lacks.
    pub fn own_effect(&self, attribute: usize, input: Input<'_>) -> Vec<f64> {
        let mut scores = vec![0.0; self.classes.len()];
        self.write_own_effect(attribute, input, &mut scores);
        scores
    }

    /// [`own_effect`](Self::own_effect), into a buffer.
    pub(crate) fn write_own_effect(&self, attribute: usize, input: Input<'_>, scores: &mut [f64]) {
        scores.fill(0.0);
        let Some(addends) = &self.engine.addends else { return };
        let feed = &self.engine.feeds[attribute];
        for addend in addends.own(attribute) {
            let matched = match feed.terms.binary_search_by_key(&addends.slots(addend)[0], |term| term.slot) {
                Ok(term) => feed.matched(&self.attributes[attribute], &feed.terms[term], input),
                Err(_) => input.unknown_share(),
            };
            for (class, points) in addends.points(addend) {
                scores[*class] += matched * points.value;
            }
        }
    }

    /// Calls `visit` with exact values within these ends, among which are those where the own effect is extreme.
    /// `numbers` is room to work in.
    pub(crate) fn visit_extremes(
        &self,
        attribute: usize,
        ends: (f64, f64),
        numbers: &mut Vec<f64>,
        mut visit: impl FnMut(Input<'static>),
    ) {
        if let Domain::Categorical { categories, .. } = &self.attributes[attribute].domain {
            return (0..categories.len()).map(Input::Level).for_each(visit);
        }
        self.engine.feeds[attribute].breakpoints_within(ends, numbers);
        // With no condition on the attribute, any number will do.
        numbers.extend(numbers.is_empty().then_some(0.0));
        numbers.iter().for_each(|&number| visit(Input::Number(number)));
    }

    /// The least and the most that a class's score can be. Joint rules are taken to match or not each on its own,
    /// so with those the ends may be out of reach.
    pub(crate) fn score_range(&self, class: usize) -> (f64, f64) {
        let (mut least, mut most) = (0.0, 0.0);
        for (position, _) in self.mentioned() {
            let unknown = self.own_effect(position, Input::Missing)[class];
            let mut range = (unknown, unknown);
            self.visit_extremes(position, Input::Missing.ends(), &mut Vec::new(), |value| {
                let score = self.own_effect(position, value)[class];
                range = (range.0.min(score), range.1.max(score));
            });
            (least, most) = (least + range.0, most + range.1);
        }
        for rule in self.rules.iter().filter(|rule| rule.sole_attribute().is_none()) {
            let value = rule.points[class].value;
            let other = if rule.conditions.is_empty() { value } else { 0.0 };
            (least, most) = (least + value.min(other), most + value.max(other));
        }
        (least, most)
    }
}
