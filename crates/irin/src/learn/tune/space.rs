//! Which of a base's numbers may move and how far, in units where a step of one size suits them all.

use super::beliefs::BeliefLimits;
use super::parameters::Parameters;
use super::round;
use crate::base::{Activation, Definition, Rule};
use crate::infer::{Side, argmax};

/// A weight stops short of 0, where a rule that fires alone would fall silent and an attribute's failed
/// match would count as a full one.
const LEAST_WEIGHT: f64 = 0.001;
/// A normalised weight counts by its logarithm, and a step of 1 in its value moves that by this much.
pub(super) const WEIGHT_STRIDE: f64 = 4.0;

pub(super) struct Space {
    original: Definition,
    pub start: Parameters,
    beliefs: Vec<BeliefLimits>,
    /// The least and the most that training takes a rule's weight to.
    weight_range: (f64, f64),
    attribute_unit: f64,
    /// Absolute bases keep their attribute weights, which would bend their ramps. So do bases whose rules
    /// override them.
    pub moves_exponents: bool,
}

impl Space {
    pub fn new(base: &Definition) -> Self {
        let mut conditions = base.rules.iter().flat_map(|rule| &rule.conditions);
        let heaviest = base.rules.iter().map(|rule| rule.weight).fold(0.0, f64::max);
        let mut space = Self {
            original: base.clone(),
            start: Parameters::zeros(base),
            beliefs: base.rules.iter().map(|rule| BeliefLimits::new(base, rule)).collect(),
            weight_range: match base.activation {
                Activation::Normalised => (LEAST_WEIGHT * heaviest, heaviest.max(1.0)),
                Activation::Absolute | Activation::Points => (LEAST_WEIGHT, 1.0 - LEAST_WEIGHT),
            },
            attribute_unit: base.attributes.iter().map(|attribute| attribute.weight).fold(0.0, f64::max),
            moves_exponents: base.activation == Activation::Normalised
                && base.attributes.len() > 1
                && conditions.all(|condition| condition.weight.is_none()),
        };
        let beliefs = |rule| Side::all(base).iter().flat_map(move |side| side.of(rule));
        space.start.beliefs = base.rules.iter().flat_map(beliefs).copied().collect();
        space.start.weights = base.rules.iter().map(|rule| space.value_of(rule.weight)).collect();
        space.start.exponents = base.attributes.iter().map(|it| it.weight / space.attribute_unit).collect();
        space
    }

    /// An absolute weight counts by the logarithm of the odds that it can multiply a class by.
    fn value_of(&self, weight: f64) -> f64 {
        match self.original.activation {
            Activation::Normalised => weight.max(f64::MIN_POSITIVE).ln() / WEIGHT_STRIDE,
            Activation::Absolute | Activation::Points => -(-weight).ln_1p(),
        }
    }

    fn weight_of(&self, value: f64) -> f64 {
        match self.original.activation {
            Activation::Normalised => (value * WEIGHT_STRIDE).exp(),
            Activation::Absolute | Activation::Points => -(-value).exp_m1(),
        }
    }

    /// Turns the slopes that [`Gradient::at`](super::Gradient::at) gives into slopes for these values.
    pub fn convert(&self, values: &Parameters, slopes: &mut Parameters) {
        for (position, rule) in self.original.rules.iter().enumerate() {
            let weight = self.weight_of(values.weights[position]);
            slopes.weights[position] *= match (self.original.activation, rule.reliability) {
                (Activation::Normalised, _) => WEIGHT_STRIDE,
                (Activation::Absolute | Activation::Points, None) => 1.0 / weight,
                (Activation::Absolute | Activation::Points, Some(_)) => (1.0 - weight) / weight,
            };
        }
    }

    /// Sets the slopes to 0 for whatever may not move.
    pub fn hold(&self, slopes: &mut Parameters) {
        for (position, _) in self.original.rules.iter().enumerate().filter(|(_, rule)| is_fixed(rule)) {
            slopes.beliefs_of(position).fill(0.0);
            slopes.weights[position] = 0.0;
        }
        for (slope, &start) in slopes.exponents.iter_mut().zip(&self.start.exponents) {
            if !self.moves_exponents || start == 0.0 {
                *slope = 0.0;
            }
        }
    }

    /// Moves the values to valid ones nearby.
    pub fn project(&self, values: &mut Parameters) {
        let (least, most) = (self.value_of(self.weight_range.0), self.value_of(self.weight_range.1));
        for (position, &start) in self.start.weights.iter().enumerate() {
            self.beliefs[position].project(values.beliefs_of(position));
            let weight = &mut values.weights[position];
            *weight = weight.clamp(least.min(start), most.max(start));
        }
        // Exponents are weights over the largest weight, so one of them is always 1.
        let largest = argmax(&values.exponents);
        for (position, (exponent, &start)) in
            values.exponents.iter_mut().zip(&self.start.exponents).enumerate()
        {
            *exponent = if position == largest { 1.0 } else { exponent.clamp(LEAST_WEIGHT.min(start), 1.0) };
        }
    }

    /// Gives `base` these values.
    pub fn write(&self, values: &Parameters, base: &mut Definition) {
        for (position, rule) in base.rules.iter_mut().enumerate() {
            if !is_fixed(&self.original.rules[position]) {
                self.beliefs[position].write(
                    &values.beliefs[values.run(position)],
                    &self.original.rules[position],
                    rule,
                );
                rule.weight = self.weight_of(values.weights[position]);
            }
        }
        if self.moves_exponents {
            for (attribute, exponent) in base.attributes.iter_mut().zip(&values.exponents) {
                attribute.weight = exponent * self.attribute_unit;
            }
        }
    }

    /// The original base with these values, rounded for reading. What has barely moved is left exactly as
    /// it was.
    pub fn finish(&self, mut values: Parameters) -> Definition {
        let mut base = self.original.clone();
        let moved = |(value, start): (&f64, &f64)| round(value - start) != 0.0;
        for (position, rule) in base.rules.iter_mut().enumerate().filter(|(_, rule)| !is_fixed(rule)) {
            let start = &self.start.beliefs[values.run(position)];
            let beliefs = values.beliefs_of(position);
            if beliefs.iter().zip(start).any(moved) {
                self.beliefs[position].round(beliefs);
                self.beliefs[position].write(beliefs, &self.original.rules[position], rule);
            }
            if moved((&values.weights[position], &self.start.weights[position])) {
                let weight = four_digits(self.weight_of(values.weights[position]));
                let allowed = self.original.activation == Activation::Normalised || weight < 1.0;
                rule.weight = if allowed { weight } else { rule.weight };
            }
        }
        for (attribute, pair) in
            base.attributes.iter_mut().zip(values.exponents.iter().zip(&self.start.exponents))
        {
            if moved(pair) {
                attribute.weight = four_digits(pair.0 * self.attribute_unit);
            }
        }
        base
    }
}

/// A weight of 0 switches a rule off, and training respects that as it does a lock.
pub(crate) fn is_fixed(rule: &Rule) -> bool {
    rule.locked || rule.weight == 0.0
}

fn four_digits(weight: f64) -> f64 {
    format!("{weight:.3e}").parse().unwrap_or(weight)
}
