//! The same search again, with each fold of the rows left out in turn.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::cases::Cases;
use super::features::{Literal, Shape};
use super::model::Conjunction;
use super::rows::folds;
use super::search::{Problem, Search};
use super::vector::Vector;
use crate::base::Found;
use crate::{Monitor, Result};

/// For each score, the terms that one refit found, with their coefficients.
pub struct Refit(Vec<Vec<(Conjunction, f64)>>);

impl From<Search<'_>> for Refit {
    fn from(search: Search<'_>) -> Self {
        let terms = search.scores.into_iter().map(|score| {
            score.terms.into_iter().map(|term| term.conjunction).zip(score.coefficients).collect()
        });
        Self(terms.collect())
    }
}

/// Searches all the rows, and meanwhile searches again without each fold.
pub fn search_and_refit<'a>(
    problem: Problem<'a>,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<(Search<'a>, Vec<Refit>)> {
    let cases = problem.cases;
    let held_out = folds(&cases.rows, problem.constants.refits as usize, seed);
    // For each search, the thousandths of it that are done.
    let done: Vec<AtomicU32> = (0..=held_out.len()).map(|_| AtomicU32::new(0)).collect();
    let report = |job: usize, fraction: f64| {
        done[job].store((1000.0 * fraction) as u32, Relaxed);
        monitor.progress(
            done.iter().map(|it| f64::from(it.load(Relaxed))).sum::<f64>() / (1000 * done.len()) as f64,
        )
    };
    let refit = |(job, held): (usize, &Vec<f64>)| {
        let weights = Vector::from_fn(cases.len(), |at| (cases.rows[at].weight * (1.0 - held[at])) as f32);
        Search::run(problem, &weights, &|fraction| report(job, fraction)).map(Refit::from)
    };
    let (search, refits) = rayon::join(
        || Search::run(problem, &cases.weights, &|fraction| report(held_out.len(), fraction)),
        || held_out.par_iter().with_max_len(1).enumerate().map(refit).collect::<Result<_>>(),
    );
    Ok((search?, refits?))
}

/// How many refits gave a score a term on the same attributes, with an effect in the same direction over some of the
/// same values.
pub fn found(
    cases: &Cases,
    refits: &[Refit],
    score: usize,
    conjunction: &[Literal],
    coefficient: f64,
) -> Option<Found> {
    let direction = |literals: &[Literal], coefficient: f64| {
        literals.iter().fold(coefficient > 0.0, |up, it| up != it.negated)
    };
    let same = |(other, other_coefficient): &(Conjunction, f64)| {
        other.len() == conjunction.len()
            && direction(other, *other_coefficient) == direction(conjunction, coefficient)
            && other.iter().zip(conjunction).all(|(a, b)| overlap(cases, a, b))
    };
    let times = refits.iter().filter(|refit| refit.0[score].iter().any(same)).count();
    (!refits.is_empty()).then_some(Found { times: times as u32, of: refits.len() as u32 })
}

/// Whether two ramps share some rows, or nearly, or two sets share at least half of their categories.
fn overlap(cases: &Cases, a: &Literal, b: &Literal) -> bool {
    /// Two steps this close, as a share of the rows, are the same step.
    const NEAR: f64 = 0.02;
    let rank = |knot: usize| cases.features[a.attribute].knots[knot].rank;
    a.attribute == b.attribute
        && match (&a.shape, &b.shape) {
            (&Shape::Ramp(from, to), &Shape::Ramp(other_from, other_to)) => {
                let (shared, narrower) = (
                    rank(to.min(other_to)) - rank(from.max(other_from)),
                    (rank(to) - rank(from)).min(rank(other_to) - rank(other_from)),
                );
                shared + NEAR >= narrower / 2.0
            }
            (Shape::Set(own), Shape::Set(other)) => {
                let shared = own.iter().filter(|member| other.binary_search(member).is_ok()).count();
                3 * shared >= own.len() + other.len()
            }
            (own, other) => own == other,
        }
}
