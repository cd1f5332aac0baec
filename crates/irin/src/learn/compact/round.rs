//! The scores in round points, with their variances.

use super::given::{GivenScore, GivenTerm};
use super::loss::Loss;
use super::matrix::{Cholesky, Matrix, dot};
use super::model::Term;
use super::newton::Regression;
use super::refits::Refit;
use super::search::{Intercepts, Search};
use super::unseen::jackknife_variance;
use super::vector::Vector;
use super::whole::Units;
use crate::base::Points;
use crate::learn::rounding::to_two_digits;

/// The start keeps one more digit if it would be off by more than this share of a step, which for classes is 1.7% of
/// the odds, and the curvature shows rows enough for that to be noticed.
const START_ERROR: (f64, f64) = (0.25, 50.0);

/// The doubt in the choice of rules adds at most this to the variance of a score.
const MOST_ADDED_VARIANCE: f64 = 1.0;

/// The bounds may add up to this many times a score's true mean variance before the intervals are scaled down, since
/// rows of little curvature have more than that mean.
const SPARE: f64 = 1.4;

/// A score in points.
pub struct Rounded {
    /// For each term.
    pub points: Vec<f64>,
    /// Their variances, as scores. The start's is that of a typical case, as one that matches nothing may be far from
    /// any real one.
    pub variances: Vec<f64>,
    /// See [`Definition::interval_factors`](crate::Definition::interval_factors).
    pub interval_factor: f64,
    /// The Hessian's diagonal.
    pub curvatures: Vec<f64>,
    /// For each given term.
    pub given: Vec<Points>,
    /// Of the Hessian of the terms and then the given ones that may move, with the other classes' scores held still.
    factor: Cholesky,
}

impl Rounded {
    /// The variance of a weighted sum of the terms' coefficients.
    pub fn variance(&self, mut weights: Vec<f64>) -> f64 {
        weights.resize(self.curvatures.len(), 0.0);
        self.factor.variance(weights)
    }
}

/// The units that suit a search's scores.
pub fn units(search: &mut Search<'_>) -> Units {
    let (cases, mut curvature) = (search.problem.cases, 0.0);
    if search.targets.is_some() {
        search.for_each_score(|search, at, loss| {
            let score = &search.scores[at];
            curvature = cases.kernels.dot(&loss.at(&score.values).curvature, score.terms[0].as_ref());
        });
    }
    Units::new(search.problem.target, cases.total_weight(), curvature)
}

/// Rounds the scores in place, each with the others as they then are.
pub fn round(search: &mut Search<'_>, units: Units, refits: &[Refit]) -> Vec<Rounded> {
    let given: Vec<Vec<f64>> = (0..search.given.len()).map(|at| round_given(search, at, units)).collect();
    let mut rounded = Vec::new();
    search.for_each_score(|search, at, loss| {
        let points = round_learned(search, at, loss, units);
        rounded.push(with_variances(
            search,
            (at, loss),
            points,
            (given.get(at).map_or(&[], |it| it), units),
            refits,
        ));
    });
    rounded
}

fn round_given(search: &mut Search<'_>, at: usize, units: Units) -> Vec<f64> {
    let (cases, terms) = (search.problem.cases, &search.problem.given[at]);
    let each = terms.iter().zip(&search.given[at].coefficients).map(|(term, coefficient)| {
        let points = coefficient / units.per_point;
        // A rule that rounded to nothing would lose its direction.
        let rounded = units.round(points.abs().max(units.step())).copysign(term.stated);
        if term.is_fixed() { points } else { rounded }
    });
    let points: Vec<f64> = each.collect();
    let new = GivenScore::new(cases, terms, points.iter().map(|it| it * units.per_point).collect());
    let lost = cases.kernels.combine(&[&search.given[at].values, &new.values], &[1.0, -1.0]);
    let score = &mut search.scores[at];
    score.coefficients[0] += cases.kernels.dot(&lost, &cases.weights) / cases.total_weight();
    score.values = cases.kernels.combine(&score.terms, &score.coefficients);
    search.given[at] = new;
    points
}

fn round_learned(search: &mut Search<'_>, at: usize, loss: &Loss<'_>, units: Units) -> Vec<f64> {
    let (score, origin) = (&mut search.scores[at], units.origin * units.per_point);
    // A term is dropped if it rounds to nothing, or to the other sign, which could break a declared trend.
    let (ridges, before, curvature, mut points) = loop {
        let ridges = search.prices.ridges_on(&score.terms);
        let regression = Regression { loss, columns: &score.terms, ridges: &ridges };
        let fit = regression.at(score.coefficients.clone());
        let (sample, mut coefficients) = (regression.sample(&fit), score.coefficients.clone());
        coefficients[0] += origin;
        let points = units.round_all(loss.kernels, &sample.hessian, &coefficients);
        match (1..points.len()).find(|&term| points[term] * score.coefficients[term] <= 0.0) {
            Some(term) => score.remove(search.problem.cases, term, loss.weights),
            None => {
                let before = regression.gradient(&fit)[0];
                break (ridges, before, sample.hessian[0][0], points);
            }
        }
    };
    let regression = Regression { loss, columns: &score.terms, ridges: &ridges };
    let fit_at = |points: &[f64]| {
        let mut coefficients: Vec<f64> = points.iter().map(|it| it * units.per_point).collect();
        coefficients[0] -= origin;
        regression.at(coefficients)
    };
    // A number's start was moved off the loss's least on purpose, to aim at the mean.
    let aim = if search.problem.target.numbers().is_some() { before } else { 0.0 };
    let error = (regression.gradient(&fit_at(&points))[0] - aim) / curvature / units.per_point / units.step();
    if error.abs() > START_ERROR.0 && curvature > START_ERROR.1 {
        points[0] = Units { power: units.power - 1, ..units }
            .round(points[0] + error.clamp(-2.0, 2.0) * units.step());
    }
    let fit = fit_at(&points);
    (score.coefficients, score.values) = (fit.coefficients, fit.scores);
    points
}

fn with_variances(
    search: &Search<'_>,
    (at, loss): (usize, &Loss<'_>),
    points: Vec<f64>,
    (given_points, units): (&[f64], Units),
    refits: &[Refit],
) -> Rounded {
    let (cases, score) = (search.problem.cases, &search.scores[at]);
    let given = search.problem.given.get(at).map_or(&[][..], |terms| terms);
    let free = || given.iter().filter(|term| !term.is_fixed());
    let columns: Vec<_> =
        score.terms.iter().map(Term::as_ref).chain(free().map(|term| &term.matches)).collect();
    let mut ridges = search.prices.ridges_on(&score.terms);
    let moved = given.iter().zip(given_points).filter(|(term, _)| !term.is_fixed());
    ridges.diagonal.extend(moved.map(|(term, points)| term.ridge(points * units.per_point)));
    let regression = Regression { loss, columns: &columns, ridges: &ridges };
    let fit = regression.at(score.coefficients.iter().copied().chain(free().map(|_| 0.0)).collect());
    let sample = regression.sample(&fit);

    let mut variances = sample.factor.variances();
    let determined: f64 = ridges
        .diagonal
        .iter()
        .zip(&variances)
        .map(|(ridge, variance)| (1.0 - ridge * variance).max(0.0))
        .sum();
    let mean =
        |term: &Term| term.conjunction.iter().map(|it| cases.features[it.attribute].mean_match(it)).product();
    let given_means =
        free().map(|term| cases.kernels.dot(&term.matches, &cases.weights) / cases.total_weight());
    let means: Vec<f64> = score.terms.iter().map(mean).chain(given_means).collect();
    let (typical, curvature) = (sample.factor.variance(means.clone()), sample.hessian[0][0]);
    // A score's variance, as a mean over the rows by their curvature: as it is, and as the bounds would add it up.
    let exact = determined / curvature;
    let of_scale = scale_variance(search, at, loss, &sample.hessian);
    variances.iter_mut().zip(&score.coefficients).for_each(|(variance, it)| *variance += of_scale * it * it);
    let spread = |at: usize| {
        let own = sample.hessian[at][at] - ridges.diagonal[at] - 2.0 * means[at] * sample.hessian[0][at];
        variances[at] * (own / curvature + means[at] * means[at]).max(0.0)
    };
    let added_up = typical + (1..columns.len()).map(spread).sum::<f64>();
    let overlap = (SPARE * exact / added_up).clamp(1e-4, 1.0);
    variances[0] =
        overlap * typical + choice_variance(search, at, &fit.loss.curvature, (exact, curvature), refits);

    let mut of_given = variances.split_off(score.terms.len()).into_iter();
    let with_interval = |(term, &points): (&GivenTerm, &f64)| match term.is_fixed() {
        true => Points::exactly(points),
        false => units.with_interval(points, of_given.next().unwrap_or(0.0)),
    };
    Rounded {
        points,
        variances,
        interval_factor: to_two_digits(overlap.sqrt()),
        curvatures: (0..columns.len()).map(|at| sample.hessian[at][at]).collect(),
        given: given.iter().zip(given_points).map(with_interval).collect(),
        factor: sample.factor,
    }
}

/// What the choice of rules adds to a score's variance, beyond the `exact` one that takes them as given. The rows'
/// curvatures have the sum `total`.
fn choice_variance(
    search: &Search<'_>,
    at: usize,
    curvatures: &Vector,
    (exact, total): (f64, f64),
    refits: &[Refit],
) -> f64 {
    let (size, constants) = (search.size(), search.problem.constants);
    let jackknife = jackknife_variance(refits, at, &search.whole_score(at), curvatures, search.weights);
    // Where the classes are far apart there is little curvature, but no reason to think that much was missed.
    let omitted = constants.omitted_doubt / (1.0 + size / constants.omitted_halving) / total.max(size);
    (constants.choice_doubt * (jackknife - exact).max(0.0) + omitted).min(MOST_ADDED_VARIANCE)
}

/// With grades, what the doubt in their intercepts adds to the variance of the score's overall scale.
fn scale_variance(search: &Search<'_>, at: usize, loss: &Loss<'_>, hessian: &Matrix) -> f64 {
    let (score, intercepts) = (&search.scores[at], search.intercepts());
    if intercepts.is_empty() {
        return 0.0;
    }
    let own = &score.coefficients[..];
    let ridge = Some(dot(&search.prices.ridges_on(&score.terms).times(own), own));
    let free = Intercepts { loss: loss.clone(), scores: &score.values, ridge, prior: (intercepts, 1e-3) }
        .factor_variance();
    let moved: Vec<f64> = (0..own.len()).map(|term| dot(&hessian[term][..own.len()], own)).collect();
    let held = dot(&moved, own) - moved[0] * moved[0] / hessian[0][0];
    (free - 1.0 / held.max(1e-9)).clamp(0.0, 1.0)
}
