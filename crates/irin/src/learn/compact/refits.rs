//! The same search again, with each fold of the rows left out in turn.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::cases::Cases;
use super::features::{Literal, Shape};
use super::model::{Conjunction, Score};
use super::rows::folds;
use super::search::{Problem, Search};
use super::vector::Vector;
use crate::base::Found;
use crate::{Monitor, Result};

/// A longer page must lose this share less on unseen rows. If it loses this share more, none longer is tried.
const CLEARLY_BETTER: f64 = 0.01;
const CLEARLY_WORSE: f64 = 0.05;

/// What one refit found.
pub struct Refit {
    /// For each score, its terms with their coefficients.
    scores: Vec<Vec<(Conjunction, f64)>>,
    /// The summed log loss on the rows left out, where there is a choice to make by it.
    unseen_loss: f64,
}

/// Searches all the rows, and again without each fold. Of several problems, which allow ever longer pages, it takes
/// the one that does best on the rows left out.
pub fn search_and_refit<'a>(
    problems: &[Problem<'a>],
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<(Search<'a>, Vec<Refit>)> {
    let cases = problems[0].cases;
    let held_out = folds(&cases.rows, problems[0].constants.refits as usize, seed);
    // For each search, the thousandths of it that are done. The one on all the rows is first.
    let done: Vec<AtomicU32> = (0..=problems.len() * held_out.len()).map(|_| AtomicU32::new(0)).collect();
    let report = |job: usize, fraction: f64| {
        done[job].store((1000.0 * fraction) as u32, Relaxed);
        monitor.progress(
            done.iter().map(|it| f64::from(it.load(Relaxed))).sum::<f64>() / (1000 * done.len()) as f64,
        )
    };
    let search = |at: usize| Search::run(problems[at], &cases.weights, &|fraction| report(0, fraction));
    let refit = |at: usize, fold: usize| {
        let weights = |share: &dyn Fn(f64) -> f64| {
            Vector::from_fn(cases.len(), |row| (cases.rows[row].weight * share(held_out[fold][row])) as f32)
        };
        let (kept, job) = (weights(&|held| 1.0 - held), 1 + at * held_out.len() + fold);
        let (mut search, mut unseen_loss) =
            (Search::run(problems[at], &kept, &|fraction| report(job, fraction))?, 0.0);
        if problems.len() > 1 {
            search.fit_coefficients();
            unseen_loss = search.log_loss(&weights(&|held| held));
        }
        let terms = |score: Score| {
            score.terms.into_iter().map(|term| term.conjunction).zip(score.coefficients).collect()
        };
        Ok(Refit { scores: search.scores.into_iter().map(terms).collect(), unseen_loss })
    };
    let refits = |at: usize| -> Result<Vec<Refit>> {
        (0..held_out.len()).into_par_iter().with_max_len(1).map(|fold| refit(at, fold)).collect()
    };
    if problems.len() == 1 {
        let (search, refits) = rayon::join(|| search(0), || refits(0));
        return Ok((search?, refits?));
    }
    let unseen_loss = |refits: &[Refit]| refits.iter().map(|refit| refit.unseen_loss).sum::<f64>();
    let mut best = (0, refits(0)?);
    for at in 1..problems.len() {
        let next = refits(at)?;
        if unseen_loss(&next) < (1.0 - CLEARLY_BETTER) * unseen_loss(&best.1) {
            best = (at, next);
        } else if unseen_loss(&next) > (1.0 + CLEARLY_WORSE) * unseen_loss(&best.1) {
            break;
        }
    }
    Ok((search(best.0)?, best.1))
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
    let times = refits.iter().filter(|refit| refit.scores[score].iter().any(same)).count();
    (!refits.is_empty()).then_some(Found { times: times as u32, of: refits.len() as u32 })
}

/// Whether two ramps share some rows, or nearly, or two sets share at least half of their categories.
fn overlap(cases: &Cases, a: &Literal, b: &Literal) -> bool {
    /// Two steps this close, as a share of the rows, are the same step.
    const NEAR: f64 = 0.02;
    let rank = |knot: usize| cases.features[a.attribute].knots[knot].rank;
    if a.attribute != b.attribute {
        return false;
    }
    if let Some(((from, to), (other_from, other_to))) = a.shape.ends().zip(b.shape.ends()) {
        let shared = rank(to.min(other_to)) - rank(from.max(other_from));
        return shared + NEAR >= (rank(to) - rank(from)).min(rank(other_to) - rank(other_from)) / 2.0;
    }
    let (Shape::Set(own), Shape::Set(other)) = (&a.shape, &b.shape) else { return a.shape == b.shape };
    3 * own.iter().filter(|member| other.binary_search(member).is_ok()).count() >= own.len() + other.len()
}
