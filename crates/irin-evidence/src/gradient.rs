//! Derivatives of a combination by every input, in time linear in the number of pieces.

use serde::Serialize;

use crate::evidence::check_length;
use crate::state::{Piece, State, Uncommitted};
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

/// All the pieces but one, joined, and divided by the total mass of all of them.
pub(crate) struct Others<'a> {
    pub grades: &'a [f64],
    pub uncommitted: Uncommitted<f64>,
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
        // The result is divided by its total, so only differences from the mean derivative count.
        let mean = dot(by_beliefs, &result.beliefs) + by_ignorance * result.ignorance;
        let centred: Vec<f64> = by_beliefs.iter().map(|by_belief| by_belief - mean).collect();
        let centred_ignorance = by_ignorance - mean;

        let mut gradient =
            Gradient { d_reliability: self.has_reliabilities().then(Vec::new), ..Gradient::default() };
        gradient.d_beliefs.reserve(self.pieces() * self.grades());
        self.leave_each_out(|piece, others| {
            let free = others.uncommitted.total();
            let through_grades = dot(&centred, others.grades);
            let by_unknown = through_grades + centred_ignorance * free;
            let by_residue = through_grades + centred_ignorance * others.uncommitted.ignorance;
            let mut by_weight = piece.ignorance * by_unknown;
            for ((centred, other), belief) in centred.iter().zip(others.grades).zip(piece.beliefs) {
                let by_mass = centred * (other + free);
                by_weight += belief * by_mass;
                gradient.d_beliefs.push(piece.weight * by_mass);
            }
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
        });
        gradient
    }

    /// Joins the pieces before each one to those after it. Dividing it out instead would fail at weight 1.
    fn leave_each_out(&self, mut visit: impl FnMut(Piece, &Others)) {
        let grades = self.grades();
        let mut state = State::new(grades);
        let mut later_grades = Vec::with_capacity(self.pieces() * grades);
        let mut later_uncommitted = Vec::with_capacity(self.pieces());
        for index in (0..self.pieces()).rev() {
            later_grades.extend_from_slice(&state.grades);
            later_uncommitted.push(state.uncommitted);
            state.push(self.piece(index));
        }

        let (mut earlier, mut whole) = (State::new(grades), State::new(grades));
        let mut scaled = vec![0.0; grades];
        let later = later_grades.chunks_exact(grades).zip(later_uncommitted).rev();
        for (index, (later_grades, later_uncommitted)) in later.enumerate() {
            let piece = self.piece(index);
            state.set(&earlier);
            state.join(later_grades.iter().copied(), later_uncommitted);
            // A total from this same state cancels its rounding errors.
            whole.set(&state);
            whole.push(piece);
            let total = whole.total().expect("the pieces have combined, and wide numbers do not underflow");
            for (scaled, mass) in scaled.iter_mut().zip(&state.grades) {
                *scaled = mass.over(total);
            }
            let Uncommitted { ignorance, residue } = state.uncommitted;
            let uncommitted = Uncommitted { ignorance: ignorance.over(total), residue: residue.over(total) };
            visit(piece, &Others { grades: &scaled, uncommitted });
            earlier.push(piece);
        }
    }
}

pub(crate) fn dot(left: &[f64], right: &[f64]) -> f64 {
    left.iter().zip(right).map(|(left, right)| left * right).sum()
}
