//! The ER rule's running state, for a block of rows. It never subtracts, so small masses keep their digits.

use fearless_simd::Simd;

use crate::simd::{Lanes, Operand};

/// How one piece of evidence speaks, apart from its beliefs.
#[derive(Clone, Copy)]
pub(crate) struct Voice<S: Simd> {
    /// Times a belief, this is the mass on a class.
    pub assigned: Lanes<S>,
    /// The mass that is ignorance.
    pub unassigned: Lanes<S>,
    /// One minus its reliability, or 1 in the rows where it says nothing.
    pub residual: Lanes<S>,
}

/// The unnormalised masses of the evidence joined so far.
pub(crate) struct Join<S: Simd> {
    /// The mass on each class, then the mass that is ignorance.
    pub masses: Vec<Lanes<S>>,
    /// The product of the pieces' residuals.
    pub residual: Lanes<S>,
}

impl<S: Simd> Join<S> {
    pub fn new(simd: S, classes: usize) -> Self {
        Self { masses: vec![Lanes::splat(simd, 0.0); classes + 1], residual: Lanes::splat(simd, 1.0) }
    }

    #[inline(always)]
    pub fn clear(&mut self, simd: S) {
        self.masses.fill(Lanes::splat(simd, 0.0));
        self.residual = Lanes::splat(simd, 1.0);
    }

    /// Joins one more piece, whose beliefs may differ from row to row.
    #[inline(always)]
    pub fn add(
        &mut self,
        Voice { assigned: weight, unassigned, residual }: Voice<S>,
        beliefs: &[impl Operand<S>],
    ) {
        let Some((ignorance, classes)) = self.masses.split_last_mut() else { return };
        let uncommitted = unassigned + residual;
        let fresh = (*ignorance + self.residual) * weight;
        for (mass, &belief) in classes.iter_mut().zip(beliefs) {
            *mass = mass.mul_add(weight.mul_add(belief, uncommitted), fresh * belief);
        }
        *ignorance = ignorance.mul_add(uncommitted, self.residual * unassigned);
        self.residual *= residual;
    }

    /// The sum of the masses, which normalises them.
    #[inline(always)]
    pub fn total(&self) -> Lanes<S> {
        let mut total = self.masses[0];
        for &mass in &self.masses[1..] {
            total += mass;
        }
        total
    }
}
