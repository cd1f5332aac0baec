//! Moving a rule's beliefs so that it stays valid.

use crate::base::{Combination, Rule, SUM_TOLERANCE};

/// Moved beliefs are multiples of one over this, so that they stay readable.
const STEPS: f64 = 1e4;

impl Rule {
    /// The least and the most that its constraints let the belief in a class be.
    pub fn limits(&self, class: usize) -> (f64, f64) {
        let own = self.constraints.iter().filter(|limit| limit.class == class);
        own.fold((0.0, 1.0), |(least, most), limit| (limit.at_least.max(least), limit.at_most.min(most)))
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

    /// Brings each belief within its limits. The others give way in proportion, so that the rule's
    /// ignorance changes only if it must, and each interval moves with its belief.
    pub(super) fn move_within(
        &mut self,
        limits: &[(f64, f64)],
        combination: Combination,
    ) -> Result<(), String> {
        let (least, most) = limits.iter().fold((0.0, 0.0), |sum, limit| (sum.0 + limit.0, sum.1 + limit.1));
        if least > 1.0 + SUM_TOLERANCE {
            return Err(format!("the beliefs would have to sum to {}, and 1 is the most", tidy(least)));
        }
        if combination == Combination::Ends && most < 1.0 - SUM_TOLERANCE {
            return Err(format!(
                "the beliefs could sum to only {}, and in this base they sum to 1",
                tidy(most)
            ));
        }
        let moved = share_out(&self.belief, limits, combination == Combination::Ends);
        for (class, (&belief, &(least, most))) in moved.iter().zip(limits).enumerate() {
            let shift = belief - self.belief[class];
            let follow = |end: f64| if shift == 0.0 { end } else { tidy(end + shift) };
            self.lower[class] = follow(self.lower[class]).clamp(least, belief);
            self.upper[class] = follow(self.upper[class]).clamp(belief, most);
        }
        self.belief = moved;
        Ok(())
    }
}

/// Beliefs within `limits` and, as far as those allow, in the old proportions and with the old sum.
/// What is freed and has no believed class to go to becomes ignorance, unless the rule must be `complete`.
fn share_out(old: &[f64], limits: &[(f64, f64)], complete: bool) -> Vec<f64> {
    let within = |class: usize, belief: f64| belief.clamp(limits[class].0, limits[class].1);
    let classes = 0..old.len();
    let total = if complete { 1.0 } else { old.iter().sum::<f64>().min(1.0) };
    if classes.clone().all(|class| within(class, old[class]) == old[class]) {
        return old.to_vec();
    }
    let share = |class: usize| if complete { old[class].max(1e-12) } else { old[class] };
    let scaled = |scale: f64| classes.clone().map(move |class| within(class, scale * share(class)));
    // The sum never falls as the scale rises, so bisection finds the scale that gives the total.
    let (mut low, mut high) = (0.0_f64, 1e13);
    for _ in 0..120 {
        let middle = low.midpoint(high);
        *(if scaled(middle).sum::<f64>() > total { &mut high } else { &mut low }) = middle;
    }
    let exact: Vec<f64> = scaled(low).collect();
    let rounded = |class: usize| {
        let held = exact[class] == limits[class].0 || exact[class] == limits[class].1;
        if held { exact[class] } else { within(class, (exact[class] * STEPS).round() / STEPS) }
    };
    let mut beliefs: Vec<f64> = classes.clone().map(rounded).collect();
    // The classes with most room take up what rounding gained or lost.
    let mut excess = beliefs.iter().sum::<f64>() - exact.iter().sum::<f64>();
    let mut order: Vec<usize> = classes.clone().collect();
    let room = |class: usize| (exact[class] - limits[class].0).min(limits[class].1 - exact[class]);
    order.sort_by(|&a, &b| room(b).total_cmp(&room(a)));
    for class in order {
        if excess.abs() > 1e-12 {
            let mended = within(class, tidy(beliefs[class] - excess));
            excess -= beliefs[class] - mended;
            beliefs[class] = mended;
        }
    }
    beliefs
}

/// Drops the noise that binary arithmetic leaves on decimal fractions.
pub(crate) fn tidy(degree: f64) -> f64 {
    (degree * 1e12).round() / 1e12 + 0.0
}
