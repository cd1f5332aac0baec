//! The least and the most mass that each class can get, over all beliefs inside the rules' intervals.
//!
//! With residual a, weight w, belief b and ignorance d in each rule, write P for the product of a + w (d + b),
//! Q for that of a + w d, and R for that of a. Among N classes, one's probability is then in proportion to its
//! mass, P - Q + (Q - R) / N. That mass rises with each w / a, and as a rule moves belief from the other classes
//! to ignorance, or from there to this class. So its extremes lie at corners that are known beforehand.

use fearless_simd::Simd;

use crate::RuleBase;
use crate::base::{Combination, Rule, unassigned};
use crate::simd::{Lanes, Operand};

/// A rule's belief in one class, and its ignorance.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Corner {
    pub belief: f64,
    pub ignorance: f64,
}

impl Corner {
    /// All that does not speak against the class.
    #[inline(always)]
    pub fn plausibility(self) -> f64 {
        self.belief + self.ignorance
    }
}

/// How far one rule's beliefs can move, given that they sum to at most 1.
pub(crate) struct Leeway<'r> {
    rule: &'r Rule,
    /// What the lower ends leave of 1.
    spare: f64,
    /// How far the upper ends sum above 1.
    excess: f64,
    kind: Kind,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Kind {
    /// What is not believed is ignorance.
    Incomplete,
    /// The beliefs sum to 1.
    Complete,
    /// The intervals' ends are combined as they stand, and the bounds must hold for the result at other inputs.
    Ends,
}

impl<'r> Leeway<'r> {
    #[inline(always)]
    pub fn new(base: &'r RuleBase, position: usize) -> Self {
        let rule = &base.rules[position];
        let kind = match base.combination {
            Combination::Beliefs => Kind::Incomplete,
            Combination::Ends if base.engine.term_count == 0 => Kind::Complete,
            Combination::Ends => Kind::Ends,
        };
        let short = unassigned(&rule.upper);
        let excess = if short > 0.0 { -short } else { (rule.upper.iter().sum::<f64>() - 1.0).max(0.0) };
        Self { rule, spare: unassigned(&rule.lower), excess, kind }
    }

    /// The corners that are worst and best for a class.
    #[inline(always)]
    pub fn corners(&self, class: usize) -> [Corner; 2] {
        let (lower, upper) = (self.rule.lower[class], self.rule.upper[class]);
        // The belief can rise only by what is spare, and what the others cannot take of its fall is left over.
        let (rise, left) = ((upper - lower).min(self.spare), (upper - lower - self.excess).max(0.0));
        let corner = |belief, ignorance| Corner { belief, ignorance };
        match self.kind {
            Kind::Incomplete => [corner(lower, left), corner(lower + rise, self.spare - rise)],
            Kind::Complete => [corner(lower + left, 0.0), corner(lower + rise, 0.0)],
            Kind::Ends => [corner(lower, 0.0), corner(upper, 0.0)],
        }
    }

    /// The least and the most ignorance that the rule can have.
    #[inline(always)]
    pub fn ignorance(&self) -> [f64; 2] {
        if self.kind == Kind::Incomplete { [(-self.excess).max(0.0), self.spare] } else { [0.0; 2] }
    }
}

/// How loudly a rule speaks.
#[derive(Clone, Copy)]
pub(super) struct Volume<S: Simd> {
    /// Times a belief, this is the mass on a class.
    pub weight: Lanes<S>,
    pub residual: Lanes<S>,
    /// The residual, plus any weight that incomplete inputs turn to ignorance.
    pub free: Lanes<S>,
}

impl<S: Simd> Volume<S> {
    /// The rule's factor in P at this plausibility, or in Q at this ignorance.
    #[inline(always)]
    pub fn factor(&self, share: impl Operand<S>) -> Lanes<S> {
        self.weight.mul_add(share, self.free)
    }
}

/// Beyond these sizes a product may have overflowed, or lost its digits.
pub(super) const LARGEST: f64 = 1e300;
pub(super) const SMALLEST: f64 = 1e-290;

/// The range of each class's mass, in each lane.
pub(super) struct Masses<S: Simd> {
    /// For each class, the least and the most, once [`Masses::finish`] has run. Until then, P at each corner.
    pub ranges: Vec<[Lanes<S>; 2]>,
    /// For each class, Q at each corner.
    uncommitted: Vec<[Lanes<S>; 2]>,
    residual: Lanes<S>,
    rules: usize,
}

impl<S: Simd> Masses<S> {
    pub fn new(simd: S, classes: usize) -> Self {
        let one = Lanes::splat(simd, 1.0);
        Self {
            ranges: vec![[one; 2]; classes],
            uncommitted: vec![[one; 2]; classes],
            residual: one,
            rules: 0,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, simd: S) {
        (self.residual, self.rules) = (Lanes::splat(simd, 1.0), 0);
        self.ranges.fill([self.residual; 2]);
        self.uncommitted.fill([self.residual; 2]);
    }

    /// Joins a rule at its quietest and its loudest, which must have the same residual.
    #[inline(always)]
    pub fn add(&mut self, leeway: &Leeway<'_>, volumes: [&Volume<S>; 2]) {
        for (class, (plausible, uncommitted)) in self.ranges.iter_mut().zip(&mut self.uncommitted).enumerate()
        {
            for (end, corner) in leeway.corners(class).into_iter().enumerate() {
                plausible[end] *= volumes[end].factor(corner.plausibility());
                uncommitted[end] *= volumes[end].factor(corner.ignorance);
            }
        }
        self.residual *= volumes[1].residual;
        self.rules += 1;
    }

    /// Turns the products into masses, widened by more than rounding can have moved them.
    #[inline(always)]
    pub fn finish(&mut self) {
        let (share, error) = (1.0 / self.ranges.len() as f64, rounding(self.rules));
        let shared = self.residual * share;
        for ([least, most], uncommitted) in self.ranges.iter_mut().zip(&self.uncommitted) {
            let lower = *least * (1.0 - error) - uncommitted[0].mul_add(1.0 - share, shared) - SMALLEST;
            let upper = *most * (1.0 + error) - uncommitted[1].mul_add(1.0 - share, shared) + SMALLEST;
            // After an overflow only this much is sure.
            let room = LARGEST - *most;
            (*least, *most) =
                (room.if_above(0.0, lower.max(0.0), 0.0), room.if_above(0.0, upper, f64::INFINITY));
        }
    }

    /// Writes the least and the most probability of each class.
    #[inline(always)]
    pub fn bound(&self, simd: S, bounds: &mut [[Lanes<S>; 2]]) {
        // The rivals before and after a class are summed apart, since a total less its own mass would cancel.
        let mut rivals = [Lanes::splat(simd, 0.0); 2];
        for (bound, [least, most]) in bounds.iter_mut().zip(&self.ranges) {
            *bound = rivals;
            rivals = [rivals[0] + *most, rivals[1] + *least];
        }
        rivals = [Lanes::splat(simd, 0.0); 2];
        for (bound, &[least, most]) in bounds.iter_mut().zip(&self.ranges).rev() {
            let lower = least / (least + bound[0] + rivals[0]);
            let upper = most / (most + bound[1] + rivals[1]);
            *bound = [lower.if_nan(0.0, lower), upper.if_nan(1.0, upper)];
            rivals = [rivals[0] + most, rivals[1] + least];
        }
    }
}

/// A relative error that a product over so many rules does not reach.
#[inline(always)]
pub(super) fn rounding(rules: usize) -> f64 {
    8.0 * f64::EPSILON * (rules + 2) as f64
}
