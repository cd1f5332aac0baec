//! A good choice of beliefs, found by improving one piece at a time. Its value is an inner bound.

use super::Row;
use crate::others::{Rates, leave_each_out};
use crate::state::State;

const MOST_SWEEPS: usize = 20;
/// Starts beyond the central one. Each favours one share, since a grade that leads tends to keep its lead.
const MOST_RESTARTS: usize = 12;

/// The greatest mean of `values` that was found, and each row's shares there.
pub(super) fn ascend(fixed: &State, rows: &[Row], values: &[f64]) -> (f64, Vec<Vec<f64>>) {
    let grades = values.len() - 1;
    let mut order: Vec<usize> = (0..=grades).collect();
    let mut rates = Rates::new(grades);
    let mut points: Vec<(&Row, Vec<f64>)> = rows.iter().map(|row| (row, row.centre())).collect();
    let shares_of = |points: &[(&Row, Vec<f64>)]| points.iter().map(|(_, shares)| shares.clone()).collect();
    let mut best = (0.0, shares_of(&points));

    let favourites = (0..=grades).filter(|&share| rows.iter().any(|row| row.upper[share] > row.lower[share]));
    for favourite in [None].into_iter().chain(favourites.take(MOST_RESTARTS).map(Some)) {
        if favourite.is_some() {
            let scores: Vec<f64> = (0..=grades).map(|share| f64::from(Some(share) == favourite)).collect();
            points.iter_mut().for_each(|(row, shares)| row.best_vertex(&scores, &mut order, shares));
        }
        let mut reached = f64::NEG_INFINITY;
        for _ in 0..MOST_SWEEPS {
            let before = reached;
            leave_each_out(
                fixed,
                &mut points,
                |(row, shares)| row.piece(shares),
                |(row, shares), others, whole| {
                    let mean = whole.mean(values).unwrap_or_default();
                    reached = reached.max(mean);
                    rates.measure(others, &values[..grades], values[grades], mean);
                    row.best_vertex(&rates.by_masses, &mut order, shares);
                },
            );
            if reached <= before + 1e-12 {
                break;
            }
        }
        if reached > best.0 {
            best = (reached, shares_of(&points));
        }
    }
    best
}
