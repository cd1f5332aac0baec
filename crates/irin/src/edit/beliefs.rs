//! Moving a rule's beliefs so that it stays valid.

use crate::base::{Combination, Rule, SUM_TOLERANCE};

/// Moved beliefs are multiples of one over this, so that they stay readable.
const STEPS: f64 = 1e4;
/// A share too small to show, which counts only when there is no other.
const TRACE: f64 = 1e-12;

impl Rule {
    /// The least and the most that its constraints let the belief in a class, or its points, be.
    pub fn limits(&self, class: usize) -> (f64, f64) {
        let own = self.constraints.iter().filter(|limit| limit.class == class);
        let free = if self.points.is_empty() { (0.0, 1.0) } else { (f64::NEG_INFINITY, f64::INFINITY) };
        own.fold(free, |(least, most), limit| (limit.at_least.max(least), limit.at_most.min(most)))
    }

    /// The classes that have constraints, each once, in the order stated.
    pub(crate) fn constrained_classes(&self) -> impl Iterator<Item = usize> {
        let classes = self.constraints.iter().map(|limit| limit.class).enumerate();
        let first = |&(position, class): &_| self.constraints[..position].iter().all(|it| it.class != class);
        classes.filter(first).map(|(_, class)| class)
    }

    /// The upper end that all the classes with no belief share, if there are any and they share one.
    pub(crate) fn others_at_most(&self) -> Option<f64> {
        let mut ends = self.belief.iter().zip(&self.upper).filter(|(belief, _)| **belief == 0.0);
        let first = *ends.next()?.1;
        ends.all(|(_, &upper)| upper == first).then_some(first)
    }

    /// Moves the beliefs and intervals, if need be, to meet the constraints. Tells whether it did.
    pub(crate) fn meet_constraints(&mut self, combination: Combination) -> Result<bool, String> {
        let limits: Vec<_> = (0..self.belief.len()).map(|class| self.limits(class)).collect();
        if let Some((least, most)) = limits.iter().find(|(least, most)| least > most) {
            return Err(format!("no belief can be at least {least} and at most {most}"));
        }
        let ends = self.lower.iter().zip(&self.upper);
        if ends.zip(&limits).all(|((lower, upper), (least, most))| least <= lower && upper <= most) {
            return Ok(false);
        }
        self.move_within(&limits, combination).map(|()| true)
    }

    /// Sets the beliefs in some classes, within the constraints, and makes the rest give way.
    pub(super) fn set_beliefs(
        &mut self,
        beliefs: &[(usize, f64)],
        combination: Combination,
    ) -> Result<(), String> {
        let mut limits: Vec<_> = (0..self.belief.len()).map(|class| self.limits(class)).collect();
        beliefs.iter().for_each(|&(class, belief)| limits[class] = (belief, belief));
        let old = self.clone();
        self.move_within(&limits, combination)?;
        // Where ends are combined the interval is the belief, so it stays closed on the value given.
        for &(class, _) in beliefs.iter().filter(|_| combination == Combination::Beliefs) {
            self.follow(&old, class, self.limits(class));
        }
        Ok(())
    }

    /// Moves the interval that a belief had in `old` as far as the belief has moved, within `limits`.
    fn follow(&mut self, old: &Self, class: usize, (least, most): (f64, f64)) {
        let (belief, was) = (self.belief[class], old.belief[class]);
        let moved = |end: f64| match end {
            _ if end == was => belief,
            _ if belief == was => end,
            _ => tidy(end + belief - was),
        };
        self.lower[class] = moved(old.lower[class]).clamp(least, belief);
        self.upper[class] = moved(old.upper[class]).clamp(belief, most);
    }

    /// Brings each belief within its limits. The other beliefs and the ignorance share what is left in their
    /// old proportions, and each interval moves with its belief.
    fn move_within(&mut self, limits: &[(f64, f64)], combination: Combination) -> Result<(), String> {
        let complete = combination == Combination::Ends;
        let (least, most) = limits.iter().fold((0.0, 0.0), |sum, limit| (sum.0 + limit.0, sum.1 + limit.1));
        if least > 1.0 + SUM_TOLERANCE {
            return Err(format!("the beliefs would have to sum to {}, and 1 is the most", tidy(least)));
        }
        if complete && most < 1.0 - SUM_TOLERANCE {
            return Err(format!(
                "the beliefs could sum to only {}, and in this base they sum to 1",
                tidy(most)
            ));
        }
        let mut moved = self.belief.clone();
        if !moved.iter().zip(limits).all(|(belief, &(least, most))| (least..=most).contains(belief)) {
            // What no believed class can take becomes ignorance or, where there can be none, is spread evenly.
            moved = if complete {
                share_out(&moved.iter().map(|belief| belief.max(TRACE)).collect::<Vec<_>>(), limits)
            } else {
                moved.push(self.ignorance().max(TRACE));
                share_out(&moved, &[limits, &[(0.0, 1.0)]].concat())
            };
            moved.truncate(limits.len());
        }
        let old = self.clone();
        self.belief = moved;
        limits.iter().enumerate().for_each(|(class, &limits)| self.follow(&old, class, limits));
        Ok(())
    }
}

/// Readable parts of 1, each within its limits and otherwise in proportion to its share.
fn share_out(shares: &[f64], limits: &[(f64, f64)]) -> Vec<f64> {
    let within = |part: usize, size: f64| size.clamp(limits[part].0, limits[part].1);
    let scaled = |scale: f64| shares.iter().enumerate().map(move |(part, share)| within(part, scale * share));
    // The sum never falls as the scale rises, so bisection finds the scale at which it is 1.
    let (mut low, mut high) = (0.0_f64, 1.0 / TRACE);
    for _ in 0..120 {
        let middle = low.midpoint(high);
        *(if scaled(middle).sum::<f64>() > 1.0 { &mut high } else { &mut low }) = middle;
    }
    let exact: Vec<f64> = scaled(low).collect();
    let room = |part: usize| (exact[part] - limits[part].0).min(limits[part].1 - exact[part]);
    let rounded = |(part, &size): (usize, &f64)| {
        if room(part) == 0.0 { size } else { within(part, (size * STEPS).round() / STEPS) }
    };
    let mut parts: Vec<f64> = exact.iter().enumerate().map(rounded).collect();
    // The parts with most room take up what rounding gained or lost.
    let mut order: Vec<usize> = (0..parts.len()).collect();
    order.sort_by(|&a, &b| room(b).total_cmp(&room(a)));
    let mut excess = parts.iter().sum::<f64>() - 1.0;
    for part in order {
        if excess.abs() > TRACE {
            let mended = within(part, tidy(parts[part] - excess));
            excess -= parts[part] - mended;
            parts[part] = mended;
        }
    }
    parts
}

/// Drops the noise that binary arithmetic leaves on decimal fractions.
pub(crate) fn tidy(degree: f64) -> f64 {
    (degree * 1e12).round() / 1e12 + 0.0
}
