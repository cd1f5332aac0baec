//! A checked set of pieces of evidence.

use crate::state::Piece;
use crate::{Error, Result};

/// How far above 1 a piece's beliefs may sum, to allow for rounding.
pub const BELIEF_TOLERANCE: f64 = 1e-9;

/// A shortfall from 1 this small comes from adding decimals such as 0.1, and is not ignorance.
pub(crate) const ROUNDING: f64 = 4.0 * f64::EPSILON;

/// Pieces of evidence over the same grades, borrowed from the caller.
#[derive(Debug, Clone, Copy)]
pub struct Evidence<'a> {
    beliefs: &'a [f64],
    weights: &'a [f64],
    reliabilities: Option<&'a [f64]>,
    grades: usize,
}

impl<'a> Evidence<'a> {
    /// Checks a set of pieces. `beliefs` holds one row for each weight, row after row.
    ///
    /// Weights are used as given, and need not sum to 1. With reliabilities the pieces combine by the ER rule,
    /// and without them by the ER algorithm.
    ///
    /// # Errors
    /// Lengths that disagree, a number outside 0 to 1, beliefs that sum above 1, or weight 0 with reliability 1.
    #[inline]
    pub fn new(beliefs: &'a [f64], weights: &'a [f64], reliabilities: Option<&'a [f64]>) -> Result<Self> {
        let grades = count_grades(beliefs, weights, reliabilities)?;
        for (piece, (row, &weight)) in beliefs.chunks_exact(grades).zip(weights).enumerate() {
            check_beliefs(piece, row)?;
            check_weight(piece, weight, reliabilities.map_or(weight, |all| all[piece]))?;
        }
        Ok(Self { beliefs, weights, reliabilities, grades })
    }

    /// The number of pieces.
    pub fn pieces(&self) -> usize {
        self.weights.len()
    }

    /// The number of grades.
    pub fn grades(&self) -> usize {
        self.grades
    }

    pub(crate) fn has_reliabilities(&self) -> bool {
        self.reliabilities.is_some()
    }

    #[inline]
    pub(crate) fn piece(&self, index: usize) -> Piece<'a> {
        let beliefs = &self.beliefs[index * self.grades..][..self.grades];
        let weight = self.weights[index];
        let reliability = self.reliabilities.map_or(weight, |all| all[index]);
        Piece { beliefs, ignorance: ignorance_of(beliefs), weight, reliability }
    }
}

/// What some beliefs leave unassigned.
#[inline]
pub(crate) fn ignorance_of(beliefs: &[f64]) -> f64 {
    let rest = 1.0 - beliefs.iter().sum::<f64>();
    if rest > ROUNDING { rest } else { 0.0 }
}

#[inline]
pub(crate) fn count_grades(beliefs: &[f64], weights: &[f64], reliabilities: Option<&[f64]>) -> Result<usize> {
    let pieces = weights.len();
    if pieces == 0 || beliefs.is_empty() {
        return Err(Error::Empty);
    }
    if !beliefs.len().is_multiple_of(pieces) {
        return Err(Error::Ragged { beliefs: beliefs.len(), pieces });
    }
    check_length("reliabilities", pieces, reliabilities.map_or(pieces, <[f64]>::len))?;
    Ok(beliefs.len() / pieces)
}

#[inline]
pub(crate) fn check_length(what: &'static str, expected: usize, got: usize) -> Result<()> {
    if expected == got { Ok(()) } else { Err(Error::Shape { what, expected, got }) }
}

#[inline]
pub(crate) fn check_belief(piece: usize, grade: usize, value: f64) -> Result<()> {
    if (0.0..=1.0 + BELIEF_TOLERANCE).contains(&value) {
        Ok(())
    } else {
        Err(Error::Belief { piece, grade, value })
    }
}

#[inline]
pub(crate) fn check_beliefs(piece: usize, beliefs: &[f64]) -> Result<()> {
    let mut sum = 0.0;
    for (grade, &value) in beliefs.iter().enumerate() {
        check_belief(piece, grade, value)?;
        sum += value;
    }
    if sum <= 1.0 + BELIEF_TOLERANCE { Ok(()) } else { Err(Error::BeliefSum { piece, sum }) }
}

#[inline]
pub(crate) fn check_weight(piece: usize, weight: f64, reliability: f64) -> Result<()> {
    if !(0.0..=1.0).contains(&weight) {
        Err(Error::Weight { piece, value: weight })
    } else if !(0.0..=1.0).contains(&reliability) {
        Err(Error::Reliability { piece, value: reliability })
    } else if weight == 0.0 && reliability == 1.0 {
        Err(Error::UndefinedWeight { piece })
    } else {
        Ok(())
    }
}
