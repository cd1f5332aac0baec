//! What the search minimises: the log loss summed over the training rows, plus a price on each part of a rule.

use super::axis::Axis;
use super::draft::{Draft, Ramp, Shape};

/// In nats, like the loss.
#[derive(Debug, Clone, Copy)]
pub struct Prices {
    pub condition: f32,
    pub rule: f32,
    /// On a rule's strength ln(1 + g), and on its square.
    pub strength: (f32, f32),
    /// On the inverse of a ramp's width.
    pub sharpness: f32,
}

impl Prices {
    pub fn times(self, length: f32, boldness: f32) -> Self {
        Self {
            condition: self.condition * length,
            rule: self.rule * length,
            strength: (self.strength.0 * boldness, self.strength.1 * boldness),
            sharpness: self.sharpness * boldness,
        }
    }
}

#[derive(Debug, Clone, Copy)]
pub struct Objective<'a> {
    pub axes: &'a [Axis],
    /// The number of training rows, which turns a mean loss into a sum.
    pub rows: f32,
    pub prices: Prices,
    /// A rule's rows must favour its leading class by these odds over all rows, or it would read as false.
    pub least_lift: f32,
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
        if monotone { 0.0 } else { crate::learn::support::UNSEEN_ROWS as f32 }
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
        self.prices.rule + self.prices.condition * (conditions + 0.5 * second_sides)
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
