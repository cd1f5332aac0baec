//! Where a result's ignorance comes from.

use serde::Serialize;

use crate::budget::{self, Plan};
use crate::network::Network;
use crate::state::Piece;
use crate::{Combined, Evidence, Result};

/// Each piece's effect on the combined ignorance. Every list has one number for each piece.
///
/// To complete a piece is to share its ignorance among the grades in proportion to its beliefs, or evenly if
/// it has none.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Trace {
    /// The result that is traced.
    pub combined: Combined,
    /// The derivative by the piece's weight.
    pub d_weight: Vec<f64>,
    /// The derivative by its reliability. The ER algorithm has none.
    pub d_reliability: Option<Vec<f64>>,
    /// The derivative by its ignorance, with its beliefs held fixed, as in the incompleteness paper.
    pub d_ignorance: Vec<f64>,
    /// The paper's contribution (equations 28 and 33): 1 less the product of 1 less each derivative above.
    pub contribution: Vec<f64>,
    /// The derivative by its ignorance when its beliefs give way in proportion, so that they stay valid.
    pub slope: Vec<f64>,
    /// How far the combined ignorance falls if this piece alone is completed. Sharing out its ignorance in
    /// another way gives another fall.
    pub drop: Vec<f64>,
}

impl Trace {
    /// The pieces, from the greatest drop to the least.
    pub fn ranking(&self) -> Vec<usize> {
        descending(&self.drop)
    }
}

impl Evidence<'_> {
    /// Traces the combined ignorance to the pieces, in time proportional to pieces times grades.
    ///
    /// # Errors
    /// As [`combine`](Self::combine).
    pub fn trace(&self) -> Result<Trace> {
        let combined = self.combine()?;
        // The total mass with each piece completed, as a multiple of the present total.
        let mut drop = Vec::with_capacity(self.pieces());
        let gradient = self.differentiate(&combined, &vec![0.0; self.grades()], 1.0, |piece, others| {
            let (free, residue) = (others.uncommitted.total(), 1.0 - piece.reliability);
            let grades = piece.completed().zip(others.grades);
            let committed: f64 =
                grades.map(|(belief, other)| piece.weight * belief * (other + free) + residue * other).sum();
            drop.push(committed + residue * others.uncommitted.ignorance);
        });

        let mut contributions = Vec::with_capacity(self.pieces());
        let mut slopes = Vec::with_capacity(self.pieces());
        for (index, d_beliefs) in gradient.d_beliefs.chunks_exact(self.grades()).enumerate() {
            let (piece, d_ignorance) = (self.piece(index), gradient.d_ignorance[index]);
            let d_reliability = gradient.d_reliability.as_ref().map(|all| all[index]);
            contributions.push(contribution(gradient.d_weight[index], d_reliability, d_ignorance));
            let slope = feasible_slope(piece, d_beliefs, d_ignorance);
            slopes.push(slope);
            // On the way to completion the ignorance is a ratio of two linear functions, which makes this exact.
            // A difference of two results would lose the small drops among many pieces.
            let total = drop[index];
            drop[index] = if total > 0.0 { piece.ignorance * slope / total } else { 0.0 };
        }
        Ok(Trace {
            combined,
            d_weight: gradient.d_weight,
            d_reliability: gradient.d_reliability,
            d_ignorance: gradient.d_ignorance,
            contribution: contributions,
            slope: slopes,
            drop,
        })
    }

    /// Chooses the pieces to complete that leave the least ignorance, at a total cost within `budget`.
    ///
    /// # Errors
    /// As [`combine`](Self::combine) and [`budget::plan`], and `costs` without one number for each piece.
    pub fn plan(&self, costs: &[f64], budget: f64) -> Result<Plan> {
        crate::evidence::check_length("costs", self.pieces(), costs.len())?;
        self.combine()?;
        let mut network = Network::new(self.grades());
        let pieces = (0..self.pieces()).map(|index| network.leaf(self.piece(index))).collect();
        network.root(pieces);
        budget::plan(&mut network, costs, budget)
    }
}

/// The addition law of probability, applied to the derivatives as the paper does.
pub(crate) fn contribution(d_weight: f64, d_reliability: Option<f64>, d_ignorance: f64) -> f64 {
    d_reliability.into_iter().chain([d_ignorance]).fold(d_weight, |sum, next| sum + next - sum * next)
}

pub(crate) fn feasible_slope(piece: Piece, d_beliefs: &[f64], d_ignorance: f64) -> f64 {
    d_ignorance - piece.completed().zip(d_beliefs).map(|(share, d_belief)| share * d_belief).sum::<f64>()
}

/// Positions from the greatest value to the least. Ties keep their order.
pub(crate) fn descending(values: &[f64]) -> Vec<usize> {
    let mut order: Vec<usize> = (0..values.len()).collect();
    // Adding 0 makes -0 tie with 0.
    order.sort_by(|&left, &right| (values[right] + 0.0).total_cmp(&(values[left] + 0.0)));
    order
}
