//! The join: the one operation behind every combination.
//!
//! Any set of pieces reduces to a mass on each grade, a mass of ignorance, and a residue that the weights left
//! unassigned. Joining two such states is associative and never subtracts, so it loses no digits.

use std::ops::{Add, Mul};

use crate::wide::Wide;

/// What a join needs of its numbers. Plain, wide and vector numbers all qualify.
pub(crate) trait Number: Copy + Add<Output = Self> + Mul<Output = Self> {}
impl<T: Copy + Add<Output = T> + Mul<Output = T>> Number for T {}

/// The mass that is committed to no grade.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Uncommitted<T> {
    pub ignorance: T,
    pub residue: T,
}

impl<T: Number> Uncommitted<T> {
    #[inline(always)]
    pub fn total(self) -> T {
        self.ignorance + self.residue
    }

    #[inline(always)]
    pub fn join(self, other: Self) -> Self {
        Self {
            ignorance: self.ignorance * other.total() + self.residue * other.ignorance,
            residue: self.residue * other.residue,
        }
    }

    /// One grade's mass after the join, from its mass on this side and on the other.
    #[inline(always)]
    pub fn join_grade(self, mass: T, other: Self, other_mass: T) -> T {
        mass * (other_mass + other.total()) + self.total() * other_mass
    }
}

/// One piece of evidence.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Piece<'a> {
    pub beliefs: &'a [f64],
    pub ignorance: f64,
    pub weight: f64,
    pub reliability: f64,
}

impl<'a> Piece<'a> {
    /// A piece from its `shares`: the beliefs, then the ignorance.
    #[inline]
    pub fn from_shares(shares: &'a [f64], weight: f64, reliability: f64) -> Self {
        let grades = shares.len() - 1;
        Self { beliefs: &shares[..grades], ignorance: shares[grades], weight, reliability }
    }

    /// The beliefs once completed: the ignorance is shared out in proportion to them, or evenly if all are 0.
    pub fn completed(self) -> impl Iterator<Item = f64> + 'a {
        let sum: f64 = self.beliefs.iter().sum();
        let even = 1.0 / self.beliefs.len() as f64;
        self.beliefs.iter().map(move |belief| if sum > 0.0 { belief / sum } else { even })
    }
}

/// Some pieces, joined.
#[derive(Debug, Clone)]
pub(crate) struct State {
    pub grades: Vec<Wide>,
    pub uncommitted: Uncommitted<Wide>,
}

impl State {
    const NOTHING: Uncommitted<Wide> = Uncommitted { ignorance: Wide::ZERO, residue: Wide::ONE };

    /// The state of no pieces.
    pub fn new(grades: usize) -> Self {
        Self { grades: vec![Wide::ZERO; grades], uncommitted: Self::NOTHING }
    }

    pub fn clear(&mut self) {
        self.grades.fill(Wide::ZERO);
        self.uncommitted = Self::NOTHING;
    }

    /// Becomes a copy of `other`, without allocating.
    #[inline]
    pub fn set(&mut self, other: &Self) {
        self.grades.copy_from_slice(&other.grades);
        self.uncommitted = other.uncommitted;
    }

    #[inline]
    pub fn join(&mut self, grades: impl IntoIterator<Item = Wide>, uncommitted: Uncommitted<Wide>) {
        for (mass, other) in self.grades.iter_mut().zip(grades) {
            *mass = self.uncommitted.join_grade(*mass, uncommitted, other);
        }
        self.uncommitted = self.uncommitted.join(uncommitted);
    }

    #[inline]
    pub fn join_state(&mut self, other: &Self) {
        self.join(other.grades.iter().copied(), other.uncommitted);
    }

    #[inline]
    pub fn push(&mut self, piece: Piece) {
        let weight = Wide::from(piece.weight);
        let ignorance = weight * piece.ignorance.into();
        let uncommitted = Uncommitted { ignorance, residue: (1.0 - piece.reliability).into() };
        self.join(piece.beliefs.iter().map(|&belief| weight * belief.into()), uncommitted);
    }

    /// The mass that the result is divided by, or `None` if there is no evidence or total conflict.
    #[inline]
    pub fn total(&self) -> Option<Wide> {
        let total = self.grades.iter().copied().sum::<Wide>() + self.uncommitted.ignorance;
        (!total.is_zero()).then_some(total)
    }

    /// The mass on each grade, then that of ignorance.
    #[inline]
    pub fn masses(&self) -> impl Iterator<Item = Wide> {
        self.grades.iter().copied().chain([self.uncommitted.ignorance])
    }

    /// The result's mean, given a value for each grade and then one for ignorance.
    #[inline]
    pub fn mean(&self, values: &[f64]) -> Option<f64> {
        let total = self.total()?;
        Some(self.masses().zip(values).map(|(mass, value)| value * mass.over(total)).sum())
    }

    /// Writes the combined beliefs and returns the combined ignorance.
    #[inline]
    pub fn finish(&self, beliefs: &mut [f64]) -> Option<f64> {
        let total = self.total()?;
        for (belief, mass) in beliefs.iter_mut().zip(&self.grades) {
            *belief = mass.over(total);
        }
        Some(self.uncommitted.ignorance.over(total))
    }
}
