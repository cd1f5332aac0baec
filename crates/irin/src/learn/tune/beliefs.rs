//! The beliefs that one rule may hold, and the way back to them after a step.

use super::round;
use crate::base::{Activation, Combination, Definition, Rule};

/// A sum that misses its range by less than this misses it only by rounding.
const SLACK: f64 = 1e-14;

/// Limits on one rule's run of [`Parameters::beliefs`](super::parameters::Parameters::beliefs).
pub(super) struct BeliefLimits {
    /// For each class, the least and the most that its constraints allow.
    ranges: Vec<(f64, f64)>,
    /// The least and most that the beliefs may sum to, unless the base combines ends.
    total: Option<(f64, f64)>,
}

impl BeliefLimits {
    pub fn new(base: &Definition, rule: &Rule) -> Self {
        let ranges = (0..base.classes.len()).map(|class| rule.limits(class)).collect();
        let sum: f64 = rule.belief.iter().sum();
        let total = match (base.combination, base.activation) {
            (Combination::Ends, _) => None,
            // Data may fill in what an expert left open, but ignorance never grows.
            (_, Activation::Normalised) => Some((sum, sum.max(1.0))),
            // Here ignorance caps a rule's strength, and it follows from the rule's support.
            (_, Activation::Absolute | Activation::Points) => Some((sum, sum)),
        };
        Self { ranges, total }
    }

    /// Moves the values to valid ones nearby.
    pub fn project(&self, values: &mut [f64]) {
        if let Some(total) = self.total {
            return shift_into(values, &self.ranges, total);
        }
        let (lower, upper) = values.split_at_mut(self.ranges.len());
        for (lower, upper) in lower.iter_mut().zip(upper.iter_mut()).filter(|(lower, upper)| lower > upper) {
            *lower = lower.midpoint(*upper);
            *upper = *lower;
        }
        // The first can only lower its ends and the second only raise them, so their order survives.
        shift_into(lower, &self.ranges, (0.0, 1.0));
        shift_into(upper, &self.ranges, (1.0, f64::INFINITY));
    }

    /// Rounds valid values, and keeps them valid.
    pub fn round(&self, values: &mut [f64]) {
        if let Some(total) = self.total {
            return round_into(values, &self.ranges, total);
        }
        let (lower, upper) = values.split_at_mut(self.ranges.len());
        round_into(lower, &self.ranges, (0.0, 1.0));
        round_into(upper, &self.ranges, (1.0, f64::INFINITY));
    }

    /// Gives `rule` these values. Where they are beliefs, the intervals of `original` move with them.
    pub fn write(&self, values: &[f64], original: &Rule, rule: &mut Rule) {
        if self.total.is_none() {
            let (lower, upper) = values.split_at(self.ranges.len());
            rule.lower.copy_from_slice(lower);
            return rule.upper.copy_from_slice(upper);
        }
        rule.belief.copy_from_slice(values);
        for (class, (&belief, &(least, most))) in values.iter().zip(&self.ranges).enumerate() {
            let before = original.belief[class];
            let moved = |end: f64| if end == before { belief } else { round(end + belief - before) };
            rule.lower[class] = moved(original.lower[class]).clamp(least, belief);
            rule.upper[class] = moved(original.upper[class]).clamp(belief, most);
        }
    }
}

/// How far `sum` must move to lie in its range.
fn shortfall(sum: f64, (least, most): (f64, f64)) -> f64 {
    let gap = sum.clamp(least, most) - sum;
    if gap.abs() > SLACK { gap } else { 0.0 }
}

/// The nearest point within the ranges and the total: all values shifted alike, and each then clamped.
fn shift_into(values: &mut [f64], ranges: &[(f64, f64)], total: (f64, f64)) {
    let shifted = |shift: f64| {
        values.iter().zip(ranges).map(move |(value, &(least, most))| (value + shift).clamp(least, most))
    };
    let sum: f64 = shifted(0.0).sum();
    let (gap, mut shift) = (shortfall(sum, total), 0.0);
    if gap != 0.0 {
        // The sum is piecewise linear in the shift. Narrow down the two bends that the answer lies between.
        let (mut near, mut far) = ((0.0, 0.0), (f64::INFINITY, f64::INFINITY));
        let bends =
            values.iter().zip(ranges).flat_map(|(value, (least, most))| [least - value, most - value]);
        for distance in bends.map(|bend| bend * gap.signum()) {
            if near.0 < distance && distance < far.0 {
                let gained = (shifted(distance * gap.signum()).sum::<f64>() - sum).abs();
                *(if gained < gap.abs() { &mut near } else { &mut far }) = (distance, gained);
            }
        }
        let further =
            if far.0.is_finite() { (far.0 - near.0) * (gap.abs() - near.1) / (far.1 - near.1) } else { 0.0 };
        shift = (near.0 + further) * gap.signum();
    }
    for (value, &(least, most)) in values.iter_mut().zip(ranges) {
        *value = (*value + shift).clamp(least, most);
    }
}

/// Rounds each value, and lets the largest that have room make up the total.
fn round_into(values: &mut [f64], ranges: &[(f64, f64)], total: (f64, f64)) {
    for (value, &(least, most)) in values.iter_mut().zip(ranges) {
        *value = round(*value).clamp(least, most);
    }
    let mut order: Vec<usize> = (0..values.len()).collect();
    order.sort_by(|&a, &b| values[b].total_cmp(&values[a]));
    for class in order {
        let mended = values[class] + shortfall(values.iter().sum(), total);
        let short = if (round(mended) - mended).abs() < SLACK { round(mended) } else { mended };
        values[class] = short.clamp(ranges[class].0, ranges[class].1);
    }
}
