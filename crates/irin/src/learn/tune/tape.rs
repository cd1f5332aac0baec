//! The ER join with each of its states kept, so that it can be run backwards for its gradient.
//!
//! Dividing a piece back out of the final state would need no memory, but fails for a weight of 1.

use fearless_simd::Simd;

use crate::infer::{Join, Voice};
use crate::simd::Lanes;

pub(super) struct Tape<S: Simd> {
    /// Going forwards, the state. Going backwards, the slope of the loss with respect to the state.
    join: Join<S>,
    /// Before each piece: the masses, the residual, and what the state was then multiplied by.
    history: Vec<Lanes<S>>,
    /// Whether the state must be rescaled to stay in range, as it need not be for weights that sum to 1.
    rescale: bool,
}

/// The slopes of the loss with respect to one piece.
pub(super) struct PieceSlopes<S: Simd> {
    /// For the logarithm of a factor on all its masses, ignorance included.
    pub scale: Lanes<S>,
    pub unassigned: Lanes<S>,
    pub residual: Lanes<S>,
}

impl<S: Simd> Tape<S> {
    pub fn new(simd: S, classes: usize, rescale: bool) -> Self {
        Self { join: Join::new(simd, classes), history: Vec::new(), rescale }
    }

    #[inline(always)]
    pub fn clear(&mut self, simd: S) {
        self.join.clear(simd);
        self.history.clear();
    }

    #[inline(always)]
    pub fn add(&mut self, voice: Voice<S>, beliefs: &[f64]) {
        for &mass in &self.join.masses {
            self.history.push(mass);
        }
        self.history.push(self.join.residual);
        self.join.add(voice, beliefs);
        if self.rescale {
            let factor = reciprocal(self.join.total() + self.join.residual);
            self.multiply(factor);
            self.history.push(factor);
        }
    }

    /// Writes the beliefs and then the ignorance. Where there is no answer, all is ignorance.
    #[inline(always)]
    pub fn finish(&self, result: &mut [Lanes<S>]) {
        let inverse = reciprocal(self.join.total());
        for (result, &mass) in result.iter_mut().zip(&self.join.masses) {
            *result = mass * inverse;
        }
        let ignorance = &mut result[self.join.masses.len() - 1];
        *ignorance = inverse.if_above(0.0, *ignorance, 1.0);
    }

    /// Turns round, given the slopes of the loss with respect to the finished `result`.
    #[inline(always)]
    pub fn turn(&mut self, simd: S, result: &[Lanes<S>], slopes: &[Lanes<S>]) {
        let inverse = reciprocal(self.join.total());
        let mut mean = Lanes::splat(simd, 0.0);
        for (&belief, &slope) in result.iter().zip(slopes) {
            mean = belief.mul_add(slope, mean);
        }
        for (mass, &slope) in self.join.masses.iter_mut().zip(slopes) {
            *mass = (slope - mean) * inverse;
        }
        self.join.residual = Lanes::splat(simd, 0.0);
    }

    /// Takes back the last piece. Adds the slope for each of its beliefs, summed over the rows and with its
    /// ignorance held fixed, to `belief_slopes`.
    #[inline(always)]
    pub fn undo(
        &mut self,
        simd: S,
        voice: Voice<S>,
        beliefs: &[f64],
        belief_slopes: &mut [f64],
    ) -> PieceSlopes<S> {
        if self.rescale
            && let Some(factor) = self.history.pop()
        {
            self.multiply(factor);
        }
        let classes = beliefs.len();
        let start = self.history.len() - (classes + 2);
        let before = &self.history[start..];
        let (ignorance, residual) = (before[classes], before[classes + 1]);
        let (open, uncommitted) = (ignorance + residual, voice.unassigned + voice.residual);

        let zero = Lanes::splat(simd, 0.0);
        let (mut by_scale, mut by_uncommitted, mut by_open) = (zero, zero, zero);
        for (class, (slope, &belief)) in self.join.masses.iter_mut().zip(beliefs).enumerate() {
            let weighted = *slope * voice.assigned;
            let by_belief = weighted * (before[class] + open);
            belief_slopes[class] += by_belief.sum();
            by_scale = by_belief.mul_add(belief, by_scale);
            by_uncommitted = slope.mul_add(before[class], by_uncommitted);
            by_open = weighted.mul_add(belief, by_open);
            *slope = weighted.mul_add(belief, *slope * uncommitted);
        }
        let (by_ignorance, by_residual) = (self.join.masses[classes], self.join.residual);
        by_uncommitted = by_ignorance.mul_add(ignorance, by_uncommitted);
        self.join.masses[classes] = by_ignorance.mul_add(uncommitted, by_open);
        self.join.residual =
            by_residual.mul_add(voice.residual, by_ignorance.mul_add(voice.unassigned, by_open));
        self.history.truncate(start);

        let unassigned = by_ignorance.mul_add(residual, by_uncommitted);
        PieceSlopes {
            scale: unassigned.mul_add(voice.unassigned, by_scale),
            unassigned,
            residual: by_residual.mul_add(residual, by_uncommitted),
        }
    }

    #[inline(always)]
    fn multiply(&mut self, factor: Lanes<S>) {
        for mass in &mut self.join.masses {
            *mass *= factor;
        }
        self.join.residual *= factor;
    }
}

/// 1 / `total`, or 0 where that is so small that the slopes could overflow.
#[inline(always)]
fn reciprocal<S: Simd>(total: Lanes<S>) -> Lanes<S> {
    total.if_above(1e-200, 1.0 / total, 0.0)
}
