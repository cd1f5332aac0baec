//! Each row's own firing rules, packed side by side.
//!
//! In a large grid a rule fires in only one or two rows of a block, so joining rule by rule leaves most lanes
//! idle. Here each step joins a different rule in each lane, with the same result to the last bit.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::activation::Activations;
use super::engine::Engine;
use super::join::{Join, Voice};
use crate::base::{Activation, Combination, Definition};
use crate::simd::{LANES, LOG_ZERO, Lanes};

/// Packing pays where the rules fire in fewer rows of a block than this, on average.
const CROWDED: usize = 4;
/// Bounds the memory that one row which fires many rules can take, in steps times classes.
const MOST_MASSES: usize = 1 << 15;

/// Whether a base is a classic one, in which a rule's voice follows from its activation and beliefs alone.
pub(super) fn suits(base: &Definition) -> bool {
    (base.activation, base.combination) == (Activation::Normalised, Combination::Beliefs)
        && base.rules.iter().all(|rule| rule.reliability.is_none())
}

pub(super) struct Packed<S: Simd> {
    /// One for each step.
    pub weights: Vec<Lanes<S>>,
    /// Step after step, the beliefs and then the ignorance. Lanes of weight 0 hold leftovers.
    masses: Vec<Lanes<S>>,
}

impl<S: Simd> Packed<S> {
    pub fn new() -> Self {
        Self { weights: Vec::new(), masses: Vec::new() }
    }

    /// Packs the rules, unless that would not pay. Their inputs must be complete.
    #[simd]
    pub fn fill(&mut self, simd: S, engine: &Engine, activations: &Activations<S>) -> bool {
        let width = engine.masses.len() / engine.pieces.len();
        let firings: usize = activations.rules.iter().map(|(_, rows)| rows.count_ones() as usize).sum();
        if width == 0 || firings >= CROWDED * activations.rules.len() {
            return false;
        }
        let mut steps = [0; LANES];
        self.weights.clear();
        for (&(rule, mut rows), weight) in activations.rules.iter().zip(&activations.weights) {
            let masses = &engine.masses[rule as usize * width..][..width];
            while rows != 0 {
                let lane = rows.trailing_zeros() as usize % LANES;
                let step = steps[lane];
                if step == self.weights.len() && !self.add_step(simd, engine, width) {
                    return false;
                }
                self.weights[step].set_lane(lane, weight.lane(lane));
                for (lanes, &mass) in self.masses[step * width..][..width].iter_mut().zip(masses) {
                    lanes.set_lane(lane, mass);
                }
                steps[lane] += 1;
                rows &= rows - 1;
            }
        }
        true
    }

    /// Returns false if there is no room.
    #[inline(always)]
    fn add_step(&mut self, simd: S, engine: &Engine, width: usize) -> bool {
        self.weights.push(Lanes::splat(simd, if engine.logarithmic { LOG_ZERO } else { 0.0 }));
        let needed = self.weights.len() * width;
        if self.masses.len() < needed {
            self.masses.resize(needed, Lanes::splat(simd, 0.0));
        }
        needed <= MOST_MASSES
    }

    #[inline(always)]
    pub fn add_to(&self, join: &mut Join<S>) {
        let classes = join.masses.len() - 1;
        for (&weight, masses) in self.weights.iter().zip(self.masses.chunks_exact(classes + 1)) {
            let (unassigned, residual) = (weight * masses[classes], (1.0 - weight).max(0.0));
            join.add(Voice { assigned: weight, unassigned, residual }, &masses[..classes]);
        }
    }
}
