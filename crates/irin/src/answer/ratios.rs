//! How many times one class's mass can be another's, when the rules' weights vary too.
//!
//! [`Masses`] lets a rule be loud for one class while it is quiet for another. Here each pair of classes hears
//! it at one volume. In the terms used there, class n's mass over class j's is 1 + (P_n / P_j - 1) / (1 - y),
//! where y = ((N - 1) Q + R) / (N P_j), and each of those quotients is bounded rule by rule.

use fearless_simd::Simd;

use super::masses::{Leeway, Masses, Volume, rounding};
use crate::simd::Lanes;

/// Pairs cost the square of the classes. With more than this, the masses alone give the bounds.
const MOST_CLASSES: usize = 64;
/// Keeps quotients and their products above 0, so that an infinite factor is never cancelled.
const TINY: f64 = 1e-150;

pub(super) struct Ratios<S: Simd> {
    masses: Masses<S>,
    /// For each class n, and in that each class j, the most of P_n / P_j.
    pairs: Vec<Lanes<S>>,
    /// For each class, Q / P and R / P at their most and at their least.
    idle: Vec<[[Lanes<S>; 2]; 2]>,
    /// For each class, one over the least factor of P that the rule in hand gives at each volume.
    inverses: Vec<[Lanes<S>; 2]>,
    rules: usize,
}

impl<S: Simd> Ratios<S> {
    pub fn new(simd: S, classes: usize) -> Self {
        let (one, paired) = (Lanes::splat(simd, 1.0), if classes <= MOST_CLASSES { classes } else { 0 });
        Self {
            masses: Masses::new(simd, classes),
            pairs: vec![one; paired * paired],
            idle: vec![[[one; 2]; 2]; paired],
            inverses: vec![[one; 2]; paired],
            rules: 0,
        }
    }

    #[inline(always)]
    pub fn clear(&mut self, simd: S) {
        let one = Lanes::splat(simd, 1.0);
        self.masses.clear(simd);
        self.pairs.fill(one);
        self.idle.fill([[one; 2]; 2]);
        self.rules = 0;
    }

    /// Joins a rule whose inputs are complete, at its quietest and its loudest.
    #[inline(always)]
    pub fn add(&mut self, leeway: &Leeway<'_>, [quiet, loud]: [Volume<S>; 2]) {
        let scale = quiet.residual.if_above(loud.residual, loud.residual / quiet.residual, 1.0);
        self.masses.add(leeway, [&Volume { weight: quiet.weight * scale, ..loud }, &loud]);
        self.rules += 1;

        let [least_ignorance, most_ignorance] = leeway.ignorance();
        for (class, (inverses, [most, least])) in self.inverses.iter_mut().zip(&mut self.idle).enumerate() {
            let [worst, best] = leeway.corners(class);
            *inverses =
                [1.0 / factor(&quiet, worst.plausibility()), 1.0 / factor(&loud, worst.plausibility())];
            most[0] *= quotient(&quiet, most_ignorance, most_ignorance + worst.belief, 1.0);
            most[1] *= quotient(&quiet, 0.0, worst.plausibility(), 1.0);
            least[0] *= quotient(&loud, least_ignorance, least_ignorance + best.belief, 0.0);
            least[1] *= quotient(&loud, 0.0, best.plausibility(), 0.0);
        }
        for (class, row) in self.pairs.chunks_exact_mut(self.inverses.len().max(1)).enumerate() {
            let plausibility = leeway.corners(class)[1].plausibility();
            let (quiet, loud) = (factor(&quiet, plausibility) + TINY, factor(&loud, plausibility) + TINY);
            for (pair, inverses) in row.iter_mut().zip(&self.inverses) {
                *pair = (*pair * (quiet * inverses[0]).max(loud * inverses[1])).max(TINY);
            }
        }
    }

    #[inline(always)]
    pub fn finish(&mut self) {
        self.masses.finish();
    }

    /// The most that the mass of class `over` can be, as a multiple of that of `under`.
    #[inline(always)]
    pub fn most(&self, over: usize, under: usize) -> Lanes<S> {
        let apart = self.masses.ranges[over][1] / self.masses.ranges[under][0];
        let Some([most, least]) = self.idle.get(under) else { return apart };
        let (share, error) = (1.0 / self.idle.len() as f64, rounding(self.rules));
        let lead = self.pairs[over * self.idle.len() + under] * (1.0 + error) - 1.0;
        let most = most[0].mul_add(1.0 - share, most[1] * share) + error;
        let least = least[0].mul_add(1.0 - share, least[1] * share) - error;
        let together = 1.0 + lead / (1.0 - lead.if_above(0.0, most, least)).max(0.0);
        apart.min(together.if_nan(f64::INFINITY, together).max(0.0) + error)
    }
}

#[inline(always)]
fn factor<S: Simd>(volume: &Volume<S>, share: f64) -> Lanes<S> {
    volume.weight.mul_add(share, volume.residual)
}

/// The factor at one share over that at a greater one, or `otherwise` if both are 0.
#[inline(always)]
fn quotient<S: Simd>(volume: &Volume<S>, over: f64, under: f64, otherwise: f64) -> Lanes<S> {
    let under = factor(volume, under);
    under.if_above(0.0, factor(volume, over) / under, otherwise)
}
