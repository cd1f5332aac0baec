//! An upper bound on the mean of some values, when some unknowns are fixed and the rest are free.
//!
//! Intervals for every group's beliefs go up the tree. Then a linear function comes down: a group's mean is
//! above a level only if its masses times (value - level) sum to more than 0. Each exponential and logarithm
//! in that sum is replaced by its chord or its tangent, whichever errs upwards. The sum is then linear in each
//! member's beliefs, so each member can be maximised by itself, in the same way.

use super::logs::{Logs, log_slope, rise};
use crate::others::dot;
use crate::trace::descending;

/// A total mass below this, where the greatest is 1, may have lost its digits to underflow.
const LEAST_TOTAL: f64 = 1e-200;
/// The allowance for rounding, as a share of the terms that were added.
const ROUNDING: f64 = 8.0 * f64::EPSILON;

/// How a member that is a group is maximised.
#[derive(Clone, Copy, PartialEq)]
enum Depth {
    /// Over the intervals of its beliefs.
    Intervals,
    /// Also over its own members, down to the leaves.
    Leaves,
}

impl Logs<'_> {
    /// Bounds the root's mean. Tangents are taken at the point, and the bound is tightest near `level`.
    pub fn bound(&mut self, values: &[f64], level: f64) -> f64 {
        if !self.enclose() {
            return f64::NEG_INFINITY;
        }
        let root = self.tree.root();
        let bound = self.within_intervals(root, values).min(self.relaxed(root, values, level));
        if bound <= level + super::TOLERANCE {
            return bound;
        }
        bound.min(self.relaxed(root, values, level.midpoint(bound)))
    }

    /// Sets the intervals of the present branch. Returns false if all of it is total conflict.
    fn enclose(&mut self) -> bool {
        for (end, free) in self.ends.iter_mut().zip(&self.free) {
            for leaf in &self.leaves {
                let logs = if leaf.fixed { &self.point.logs } else { free };
                end.logs[leaf.node].copy_from_slice(&logs[leaf.node]);
            }
        }
        for &group in self.tree.groups.iter().rev() {
            self.ends.iter_mut().for_each(|end| end.add_up(self.tree, group));
            if self.ends[1].sums[group].iter().all(|&sum| sum == f64::NEG_INFINITY) {
                return false;
            }
            self.enclose_beliefs(group);
            if group != self.tree.root() {
                self.ends.iter_mut().for_each(|end| end.take_logs(group, self.odds[group]));
            }
        }
        true
    }

    fn enclose_beliefs(&mut self, group: usize) {
        let masses = self.masses(group, &self.ends[1]);
        let [least, most] = [0, 1]
            .map(|end| self.ends[end].sums[group].iter().map(|&sum| masses.at(sum)).collect::<Vec<_>>());
        let mut totals = [least.iter().sum::<f64>(), most.iter().sum()];
        // A leaf cannot give its gap to every grade at once, nor to none.
        if least != most {
            let total =
                |sign: f64| sign * self.greatest_sum(group, &vec![sign; least.len()], Depth::Intervals);
            totals = [totals[0].max(total(-1.0)), totals[1].min(total(1.0))];
        }
        self.totals[group] = totals;
        let (others_least, others_most) = (sums_of_others(&least), sums_of_others(&most));
        for grade in 0..least.len() {
            let share = |mass: f64, total: f64| (total >= LEAST_TOTAL).then(|| (mass / total).min(1.0));
            let lower = share(least[grade], (least[grade] + others_most[grade]).min(totals[1]));
            let upper = share(most[grade], (most[grade] + others_least[grade]).max(totals[0]));
            let ruled_out = self.ends[1].sums[group][grade] == f64::NEG_INFINITY;
            let upper = upper.unwrap_or(f64::from(!ruled_out));
            self.ends[0].beliefs[group][grade] = lower.unwrap_or(0.0).min(upper);
            self.ends[1].beliefs[group][grade] = upper;
        }
    }

    /// The greatest mean over beliefs that lie within a group's intervals and sum to 1.
    fn within_intervals(&self, group: usize, values: &[f64]) -> f64 {
        let [lower, upper] = [0, 1].map(|end| &self.ends[end].beliefs[group]);
        let (mut mean, mut spare) = (dot(values, lower), (1.0 - lower.iter().sum::<f64>()).max(0.0));
        for grade in descending(values) {
            let added = spare.min(upper[grade] - lower[grade]);
            (mean, spare) = (mean + values[grade] * added, spare - added);
        }
        mean
    }

    /// A bound on a group's mean, from how far its masses can take it above `level`.
    fn relaxed(&self, group: usize, values: &[f64], level: f64) -> f64 {
        let gains: Vec<f64> = values.iter().map(|value| value - level).collect();
        let excess = self.greatest_sum(group, &gains, Depth::Leaves);
        let bound = level + excess / self.totals[group][usize::from(excess <= 0.0)];
        if bound.is_nan() { f64::INFINITY } else { bound }
    }

    /// A bound on the sum of a group's masses times `gains`. It is infinite where a log has no lower end.
    fn greatest_sum(&self, group: usize, gains: &[f64], depth: Depth) -> f64 {
        let masses = self.masses(group, &self.ends[1]);
        let (mut sum, mut size) = (0.0, 0.0);
        let mut rates = Vec::with_capacity(gains.len());
        for (grade, &gain) in gains.iter().enumerate() {
            let [least, most] = [0, 1].map(|end| self.ends[end].sums[group][grade]);
            let (width, point) = (rise(least, most), self.point.sums[group][grade]);
            let (start, slope) = if width == 0.0 {
                (masses.at(least), 0.0)
            } else if gain > 0.0 {
                (masses.at(least), (masses.at(most) - masses.at(least)) / width)
            } else {
                (masses.at(point) - masses.slope(point) * (point - least), masses.slope(point))
            };
            sum += gain * start;
            size += gain.abs() * (start.abs() + slope * width);
            rates.push(gain * slope);
        }
        if !size.is_finite() {
            return f64::INFINITY;
        }
        for &member in &self.tree.children[group] {
            if !self.tree.is_leaf(member) {
                sum += self.greatest_logs(member, &rates, depth);
            } else if let Some(leaf) =
                self.positions[member].map(|it| &self.leaves[it]).filter(|it| !it.fixed)
            {
                let (_, score) = self.best_vertex(leaf, &rates);
                // A fully reliable leaf's logs can rise without limit on a grade that another rules out.
                let unbounded =
                    self.odds[member].is_infinite() && self.free[0][member].iter().any(|it| it.is_infinite());
                sum += if unbounded { f64::INFINITY } else { score };
            }
        }
        if sum.is_nan() { f64::INFINITY } else { sum + ROUNDING * size }
    }

    /// A bound on the sum of `rates` times how far a group's logs, as a member, lie above their least.
    fn greatest_logs(&self, member: usize, rates: &[f64], depth: Depth) -> f64 {
        let [lower, upper] = [0, 1].map(|end| &self.ends[end].beliefs[member]);
        if lower == upper {
            return 0.0;
        }
        let point = &self.point.beliefs[member];
        let (mut constant, mut values) = (0.0, Vec::with_capacity(rates.len()));
        for (grade, &rate) in rates.iter().enumerate() {
            let [least, most] = [0, 1].map(|end| self.ends[end].logs[member][grade]);
            let (height, at, slope) = if rate == 0.0 || lower[grade] == upper[grade] {
                (0.0, 0.0, 0.0)
            } else if rate > 0.0 {
                (
                    self.point.logs[member][grade] - least,
                    point[grade],
                    log_slope(self.odds[member], point[grade]),
                )
            } else {
                (0.0, lower[grade], (most - least) / (upper[grade] - lower[grade]))
            };
            constant += rate * (height - slope * at);
            values.push(rate * slope);
        }
        if !values.iter().chain([&constant]).all(|value| value.is_finite()) {
            return f64::INFINITY;
        }
        let mut mean = self.within_intervals(member, &values);
        if depth == Depth::Leaves {
            mean = mean.min(self.relaxed(member, &values, dot(&values, point)));
        }
        constant + mean + ROUNDING * constant.abs()
    }
}

/// For each mass, the sum of the rest. Subtracting it from the total could lose every digit.
fn sums_of_others(masses: &[f64]) -> Vec<f64> {
    let mut sums = vec![0.0; masses.len()];
    let (mut before, mut after) = (0.0, 0.0);
    for (first, last) in (0..masses.len()).zip((0..masses.len()).rev()) {
        sums[first] += before;
        sums[last] += after;
        (before, after) = (before + masses[first], after + masses[last]);
    }
    sums
}
