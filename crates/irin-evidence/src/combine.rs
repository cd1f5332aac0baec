//! Combining one set of pieces.

use serde::Serialize;

use crate::evidence::check_length;
use crate::state::{Piece, State, Uncommitted};
use crate::{Error, Evidence, Result};

/// Plain `f64` is trusted for at most this many pieces, and only if their total mass is at least
/// [`PLAIN_TOTAL`]. A piece at most doubles a mass, so whatever underflowed is then far too small to matter.
pub(crate) const PLAIN_PIECES: usize = 256;
pub(crate) const PLAIN_TOTAL: f64 = 1e-150;

/// The result of a combination. The beliefs and the ignorance sum to 1.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Combined {
    /// The belief in each grade.
    pub beliefs: Vec<f64>,
    /// The belief assigned to no grade.
    pub ignorance: f64,
}

impl Evidence<'_> {
    /// Combines the pieces.
    ///
    /// # Errors
    /// [`Error::NoEvidence`] and [`Error::TotalConflict`].
    pub fn combine(&self) -> Result<Combined> {
        let mut beliefs = vec![0.0; self.grades()];
        let ignorance = self.combine_into(&mut beliefs)?;
        Ok(Combined { beliefs, ignorance })
    }

    /// Writes the combined beliefs into the caller's buffer and returns the ignorance. Up to 256 pieces, it
    /// allocates only for masses too small for `f64`.
    ///
    /// # Errors
    /// As [`combine`](Self::combine), and a buffer that does not have one place for each grade.
    pub fn combine_into(&self, beliefs: &mut [f64]) -> Result<f64> {
        check_length("combined beliefs", self.grades(), beliefs.len())?;
        if let Some(ignorance) = self.combine_plainly(beliefs) {
            return Ok(ignorance);
        }
        let mut state = State::new(self.grades());
        for piece in 0..self.pieces() {
            state.push(self.piece(piece));
            if state.uncommitted.residue.is_zero() && state.total().is_none() {
                return Err(Error::TotalConflict { piece });
            }
        }
        state.finish(beliefs).ok_or(Error::NoEvidence { pieces: self.pieces() })
    }

    fn combine_plainly(&self, masses: &mut [f64]) -> Option<f64> {
        if self.pieces() > PLAIN_PIECES {
            return None;
        }
        masses.fill(0.0);
        let mut joined = Uncommitted { ignorance: 0.0, residue: 1.0 };
        for index in 0..self.pieces() {
            let Piece { beliefs, ignorance, weight, reliability } = self.piece(index);
            let next = Uncommitted { ignorance: weight * ignorance, residue: 1.0 - reliability };
            for (mass, belief) in masses.iter_mut().zip(beliefs) {
                *mass = joined.join_grade(*mass, next, weight * belief);
            }
            joined = joined.join(next);
        }
        let total = masses.iter().fold(joined.ignorance, |sum, mass| sum + mass);
        (total >= PLAIN_TOTAL).then(|| {
            masses.iter_mut().for_each(|mass| *mass /= total);
            joined.ignorance / total
        })
    }
}

/// Combines pieces as they arrive, for callers that have checked their own numbers.
///
/// It neither underflows nor allocates, however many pieces there are. A piece's ignorance is stated, not
/// inferred, so it also serves for the ends of belief intervals, which need not sum to 1.
#[derive(Debug, Clone)]
pub struct Accumulator(State);

impl Accumulator {
    /// An accumulator with no pieces yet.
    pub fn new(grades: usize) -> Self {
        Self(State::new(grades))
    }

    /// Forgets every piece.
    pub fn clear(&mut self) {
        self.0.clear();
    }

    /// Adds a piece, with one belief for each grade. For the ER algorithm, pass the weight as the reliability.
    pub fn push(&mut self, beliefs: &[f64], ignorance: f64, weight: f64, reliability: f64) {
        self.0.push(Piece { beliefs, ignorance, weight, reliability });
    }

    /// Writes the combined beliefs and returns the ignorance, or `None` for no evidence or total conflict.
    pub fn finish(&self, beliefs: &mut [f64]) -> Option<f64> {
        self.0.finish(beliefs)
    }
}
