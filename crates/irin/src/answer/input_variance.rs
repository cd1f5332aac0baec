//! How much a number's total varies over the values that a row's imprecise inputs stand for.
//!
//! The inputs are taken as independent, and each is varied with the others at their mean matches. That leaves out only
//! what a joint rule owes to two imprecise inputs at once.

use crate::RuleBase;
use crate::advise::{Outcome, likely};
use crate::infer::{Addends, Input, Inputs};

/// Room for the work on one row, reused from row to row.
pub(super) struct InputVariance<'b> {
    base: &'b RuleBase,
    addends: &'b Addends,
    /// Each term's match, by its slot.
    matches: Vec<f64>,
    /// How fast the total rises with each of those.
    slopes: Vec<f64>,
    outcomes: Vec<Outcome>,
}

impl<'b> InputVariance<'b> {
    pub fn new(base: &'b RuleBase, addends: &'b Addends) -> Self {
        Self { base, addends, matches: Vec::new(), slopes: Vec::new(), outcomes: Vec::new() }
    }

    /// In points squared.
    pub fn of(&mut self, inputs: &Inputs<'_>, row: usize) -> f64 {
        self.find_slopes(inputs, row);
        let mut variance = 0.0;
        for (position, (attribute, feed)) in
            self.base.attributes.iter().zip(&self.base.engine.feeds).enumerate()
        {
            let input = inputs.get(row, position);
            if feed.terms.is_empty() || !input.is_imprecise() {
                continue;
            }
            likely(attribute, feed, input, &mut self.outcomes);
            let added = |value: Input<'_>| -> f64 {
                feed.terms
                    .iter()
                    .map(|term| self.slopes[term.slot] * feed.matched(attribute, term, value))
                    .sum()
            };
            // Measured from one of the values, so that nothing cancels where all are alike.
            let origin = self.outcomes.first().map_or(0.0, |&(value, _)| added(value));
            let (mean, square) = self.outcomes.iter().fold((0.0, 0.0), |(mean, square), &(value, chance)| {
                let shift = added(value) - origin;
                (mean + chance * shift, square + chance * shift * shift)
            });
            let share = if let Input::Belief(_) = input { input.unknown_share() } else { 1.0 };
            variance += share * share * f64::max(square - mean * mean, 0.0);
        }
        variance
    }

    fn find_slopes(&mut self, inputs: &Inputs<'_>, row: usize) {
        let engine = &self.base.engine;
        self.matches.resize(engine.term_count, 0.0);
        for (position, (attribute, feed)) in self.base.attributes.iter().zip(&engine.feeds).enumerate() {
            for term in &feed.terms {
                self.matches[term.slot] = feed.matched(attribute, term, inputs.get(row, position));
            }
        }
        self.slopes.clear();
        self.slopes.resize(engine.term_count, 0.0);
        for addend in &self.addends.all {
            let slots = self.addends.slots(addend);
            let points = self.addends.points(addend).first().map_or(0.0, |(_, points)| points.value);
            for &slot in slots {
                let others = slots.iter().filter(|&&other| other != slot).map(|&other| self.matches[other]);
                self.slopes[slot] += points * others.product::<f64>();
            }
        }
    }
}
