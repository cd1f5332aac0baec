//! Derivatives of a combination by every input, in time linear in the number of pieces.

use serde::Serialize;

use crate::evidence::check_length;
use crate::others::{Others, Rates, dot, leave_each_out};
use crate::state::{Piece, State};
use crate::{Combined, Evidence, Result};

/// The derivatives of one function of a combination's result. Each holds every other input fixed.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
pub struct Gradient {
    /// By each belief, row after row, with the piece's ignorance held fixed. To let the ignorance make up the
    /// difference, subtract the piece's `d_ignorance`.
    pub d_beliefs: Vec<f64>,
    /// By each piece's ignorance, with its beliefs held fixed.
    pub d_ignorance: Vec<f64>,
    /// By each weight. Under the ER algorithm the reliability moves with it.
    pub d_weight: Vec<f64>,
    /// By each reliability. The ER algorithm has none.
    pub d_reliability: Option<Vec<f64>>,
}

impl Evidence<'_> {
    /// The gradient of any function of the result, given its derivatives by the combined beliefs and by the
    /// combined ignorance.
    ///
    /// # Errors
    /// As [`combine`](Self::combine), and `by_beliefs` without one number for each grade.
    pub fn gradient(&self, by_beliefs: &[f64], by_ignorance: f64) -> Result<Gradient> {
        check_length("derivatives by the combined beliefs", self.grades(), by_beliefs.len())?;
        Ok(self.differentiate(&self.combine()?, by_beliefs, by_ignorance, |_, _| {}))
    }

    /// The gradient at `result`, which is these pieces' combination. It shows `visit` each piece on the way.
    pub(crate) fn differentiate(
        &self,
        result: &Combined,
        by_beliefs: &[f64],
        by_ignorance: f64,
        mut visit: impl FnMut(Piece, &Others),
    ) -> Gradient {
        let mut rates = Rates::new(self.grades());
        let mut pieces: Vec<Piece> = (0..self.pieces()).map(|index| self.piece(index)).collect();
        let mean = dot(by_beliefs, &result.beliefs) + by_ignorance * result.ignorance;
        let mut gradient =
            Gradient { d_reliability: self.has_reliabilities().then(Vec::new), ..Gradient::default() };
        gradient.d_beliefs.reserve(self.pieces() * self.grades());
        leave_each_out(
            &State::new(self.grades()),
            &mut pieces,
            |piece| Piece { ..*piece },
            |&mut piece, others, _| {
                rates.measure(others, by_beliefs, by_ignorance, mean);
                let (by_grades, by_unknown, by_residue) =
                    (rates.by_grades(), rates.by_ignorance(), rates.by_residue);
                gradient.d_beliefs.extend(by_grades.iter().map(|by_mass| piece.weight * by_mass));
                let mut by_weight = dot(piece.beliefs, by_grades) + piece.ignorance * by_unknown;
                // Scaling all of a piece's masses changes nothing, which gives a form free of the sum's cancellation.
                let residue = 1.0 - piece.reliability;
                if residue < piece.weight {
                    by_weight = -residue * by_residue / piece.weight;
                }
                match &mut gradient.d_reliability {
                    Some(d_reliability) => d_reliability.push(-by_residue),
                    None => by_weight -= by_residue,
                }
                gradient.d_weight.push(by_weight);
                gradient.d_ignorance.push(piece.weight * by_unknown);
                visit(piece, others);
            },
        );
        gradient
    }
}
