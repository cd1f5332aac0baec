//! The same search again, with each fold of the rows left out in turn.

use std::sync::atomic::AtomicU32;
use std::sync::atomic::Ordering::Relaxed;

use rayon::prelude::*;

use super::cases::Cases;
use super::features::{Literal, Shape};
use super::model::{Conjunction, Score};
use super::rows::folds;
use super::search::{OUTLIER, Problem, Search};
use super::unseen::Unseen;
use super::vector::Vector;
use crate::base::Found;
use crate::infer::argmax;
use crate::{Monitor, Result};

/// A longer page must lose this share less on unseen rows. If it loses this share more, none longer is tried.
const CLEARLY_BETTER: f64 = 0.01;
const CLEARLY_WORSE: f64 = 0.05;

/// What one refit found.
pub struct Refit {
    /// For each score, its terms with their coefficients.
    scores: Vec<Vec<(Conjunction, f64)>>,
    pub unseen: Unseen,
}

/// Searches all the rows, and again without each fold.
///
/// `forms` has a list of problems for each scale or set of prices, and the one whose first problem fits best is kept.
/// Its position is returned. The
/// problems in a list allow ever longer pages, and the one that does best on the rows left out is taken.
pub fn search_and_refit<'a>(
    forms: &[Vec<Problem<'a>>],
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<(usize, Search<'a>, Vec<Refit>)> {
    let (cases, lengths) = (forms[0][0].cases, forms[0].len());
    let held_out = folds(&cases.rows, forms[0][0].constants.refits as usize, seed);
    // For each search, the thousandths of it that are done. Those on all the rows are first.
    let done: Vec<AtomicU32> =
        (0..forms.len() + lengths * held_out.len()).map(|_| AtomicU32::new(0)).collect();
    let report = |job: usize, fraction: f64| {
        done[job].store((1000.0 * fraction) as u32, Relaxed);
        monitor.progress(
            done.iter().map(|it| f64::from(it.load(Relaxed))).sum::<f64>() / (1000 * done.len()) as f64,
        )
    };
    let search = |form: usize, length: usize| {
        Search::run(forms[form][length], &cases.weights, &|fraction| report(form, fraction))
    };
    let refit = |form: usize, length: usize, fold: usize| {
        let (held, job) = (&held_out[fold], forms.len() + length * held_out.len() + fold);
        let kept = Vector::from_fn(cases.len(), |row| (cases.rows[row].weight * (1.0 - held[row])) as f32);
        let mut search = Search::run(forms[form][length], &kept, &|fraction| report(job, fraction))?;
        // The whole of the last fit is worth its time only where there is a choice to make by it.
        if lengths > 1 {
            search.fit_coefficients()
        } else {
            search.rescale()
        }
        let unseen = Unseen::new(&search, held);
        let terms = |score: Score| {
            score.terms.into_iter().map(|term| term.conjunction).zip(score.coefficients).collect()
        };
        Ok(Refit { scores: search.scores.into_iter().map(terms).collect(), unseen })
    };
    let refits = |form: usize, length: usize| -> Result<Vec<Refit>> {
        (0..held_out.len()).into_par_iter().with_max_len(1).map(|fold| refit(form, length, fold)).collect()
    };
    if forms.len() == 1 && lengths == 1 {
        let (search, refits) = rayon::join(|| search(0, 0), || refits(0, 0));
        return Ok((0, search?, refits?));
    }
    let firsts = (0..forms.len()).into_par_iter().with_max_len(1).map(|form| search(form, 0));
    let mut firsts: Vec<Search<'_>> = firsts.collect::<Result<_>>()?;
    let form = argmax(&firsts.iter_mut().map(super::merit::merit).collect::<Vec<_>>());
    let first = firsts.swap_remove(form);
    let cap = OUTLIER * first.noise();
    let loss = |refits: &[Refit]| refits.iter().map(|it| it.unseen.loss(&forms[form][0], cap)).sum::<f64>();
    let mut best = (0, refits(form, 0)?);
    for length in 1..lengths {
        let next = refits(form, length)?;
        if loss(&next) < (1.0 - CLEARLY_BETTER) * loss(&best.1) {
            best = (length, next);
        } else if loss(&next) > (1.0 + CLEARLY_WORSE) * loss(&best.1) {
            break;
        }
    }
    Ok((form, if best.0 == 0 { first } else { search(form, best.0)? }, best.1))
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
