//! What the search minimises: the log loss summed over the training rows, plus a price on each part of a rule.

use std::f32::consts::LN_2;

use super::axis::Axis;
use super::draft::{Draft, Ramp, Shape};
use super::prices::Prices;
use crate::learn::support::UNSEEN_ROWS;

#[derive(Debug, Clone, Copy)]
pub struct Objective<'a> {
    pub axes: &'a [Axis],
    /// The number of training rows, which turns a mean loss into a sum.
    pub rows: f32,
    pub prices: Prices,
    /// Whether a person will read the rules, so that each must be true of the rows that it matches.
    pub for_reading: bool,
    pub max_rules: usize,
    pub max_conditions: usize,
    /// For each attribute, a class and whether its probability may only rise with the attribute, or only fall.
    pub monotone: &'a [Option<(usize, bool)>],
}

impl Objective<'_> {
    /// A rule's ignorance is that of having seen this many rows of unknown class beside its own.
    pub fn unseen(&self, rule: &Draft) -> f32 {
        // Ignorance is shared among all classes, so any at all would bend a monotone attribute's trend.
        let monotone = rule.clauses.iter().any(|clause| self.monotone[clause.attribute].is_some());
        if monotone { 0.0 } else { UNSEEN_ROWS as f32 }
    }

    /// A rule's doubt for each unit of its evidence.
    pub fn doubt_rate(&self, rule: &Draft) -> f32 {
        self.unseen(rule) / (rule.coverage * self.rows).max(0.1)
    }

    pub fn doubt(&self, rule: &Draft) -> f32 {
        self.doubt_rate(rule) * rule.evidence.iter().sum::<f32>()
    }

    /// Whether a rule with this ramp may believe in a class.
    pub fn permits_ramp(&self, attribute: usize, rises: bool, class: usize) -> bool {
        self.monotone[attribute].is_none_or(|(favoured, rising)| (class == favoured) == (rises == rising))
    }

    /// Whether a rule may gain this ramp.
    pub fn admits_ramp(&self, rule: &Draft, attribute: usize, rises: bool) -> bool {
        let taken = rule
            .clauses
            .iter()
            .any(|clause| clause.attribute == attribute && clause.shape.rises() == Some(rises));
        !taken
            && (self.monotone[attribute].is_none()
                || rule.believed().all(|(class, _)| self.permits_ramp(attribute, rises, class)))
    }

    pub fn permits(&self, rule: &Draft, class: usize) -> bool {
        let mut ramps =
            rule.clauses.iter().filter_map(|clause| Some((clause.attribute, clause.shape.rises()?)));
        ramps.all(|(attribute, rises)| self.permits_ramp(attribute, rises, class))
    }

    /// The price of a ramp's steepness, and its derivative by the ramp's width.
    pub fn steepness(&self, ramp: Ramp) -> (f32, f32) {
        let inverse = 1.0 / ((ramp.full - ramp.foot).abs() + 1.0);
        (self.prices.sharpness * inverse, -self.prices.sharpness * inverse * inverse)
    }

    /// The price of a rule's length.
    pub fn length(&self, rule: &Draft) -> f32 {
        let conditions = rule.conditions() as f32;
        let second_sides = rule.clauses.len() as f32 - conditions;
        let choices: f32 = rule.clauses.iter().map(|clause| self.choices(clause.attribute)).sum();
        self.prices.rule
            + self.prices.condition * (conditions + second_sides / 2.0)
            + self.prices.choice * choices
    }

    /// The logarithm of the number of clauses that could have been chosen in place of one on this attribute.
    /// The more there are, the likelier it is that the best fits by chance.
    pub fn choices(&self, attribute: usize) -> f32 {
        let axis = &self.axes[attribute];
        let within =
            if axis.scale().is_some() { 0.0 } else { LN_2 * (axis.shares.len() as f32 - 3.0).max(0.0) };
        within + (self.axes.len() as f32 / 8.0).ln().max(0.0)
    }

    /// The price of a rule's strength and steepness.
    pub fn boldness(&self, rule: &Draft) -> f32 {
        let strengths = rule.believed().map(|(_, evidence)| evidence.ln_1p());
        let ramps = rule.clauses.iter().map(|clause| match clause.shape {
            Shape::Ramp(ramp) => self.steepness(ramp).0,
            Shape::Set(_) => 0.0,
        });
        strengths
            .map(|strength| strength * (self.prices.strength.0 + self.prices.strength.1 * strength))
            .chain(ramps)
            .sum()
    }
}
