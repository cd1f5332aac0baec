//! From scores to a page: whole points with their intervals, rules in order, and points for gaps.

use std::collections::BTreeMap;

use super::cases::Cases;
use super::features::Literal;
use super::matrix::{Cholesky, dot};
use super::model::{Conjunction, Score};
use super::newton::Regression;
use super::not_known::usual_points;
use super::refits::{Refit, found};
use super::search::Search;
use super::vector::Vector;
use super::whole::{whole_points, with_interval};
use crate::base::{Condition, Definition, Gaps, NATS_PER_POINT, NotKnown, Points, Rule};

/// The start keeps a decimal if a whole number would be off by more than this many points, which is 1.7% of the
/// odds, and the curvature shows rows enough for that to be noticed.
const START_ERROR: (f64, f64) = (0.25, 50.0);

/// A score in points.
struct Rounded {
    points: Vec<f64>,
    /// Of the Hessian, with the other classes' scores held still.
    factor: Cholesky,
    /// Its diagonal.
    curvatures: Vec<f64>,
}

/// Gives a definition the rules that a search has found.
pub fn finish(base: &mut Definition, cases: &Cases, search: &mut Search<'_>, refits: &[Refit]) {
    search.fit_coefficients();
    let rounded = round(cases, search);
    base.rules = rules(base.classes.len(), cases, &search.scores, &rounded, refits);
    let not_known = not_known(base.classes.len(), cases, search, &rounded, refits);
    base.attributes.iter_mut().zip(not_known).for_each(|(attribute, own)| attribute.not_known = own);
}

/// Rounds the scores in place, each with the others as they then are.
fn round(cases: &Cases, search: &mut Search<'_>) -> Vec<Rounded> {
    let mut rounded = Vec::new();
    search.for_each_score(|search, at, loss| {
        let score = &mut search.scores[at];
        // A term is dropped if it rounds to nothing, or to the other sign, which could break a declared trend.
        let (ridges, sample, mut points) = loop {
            let ridges = search.prices.ridges_on(&score.terms);
            let regression = Regression { loss, columns: &score.terms, ridges: &ridges };
            let sample = regression.sample(&regression.at(score.coefficients.clone()));
            let points = whole_points(loss.kernels, &sample.hessian, &score.coefficients);
            match (1..points.len()).find(|&term| points[term] * score.coefficients[term] <= 0.0) {
                Some(term) => score.remove(cases, term, loss.weights),
                None => break (ridges, sample, points),
            }
        };
        let regression = Regression { loss, columns: &score.terms, ridges: &ridges };
        let in_nats = |points: &[f64]| points.iter().map(|it| it * NATS_PER_POINT).collect();
        let fit = regression.at(in_nats(&points));
        let error = (regression.gradient(&fit)[0] / sample.hessian[0][0] / NATS_PER_POINT).clamp(-2.0, 2.0);
        if error.abs() > START_ERROR.0 && sample.hessian[0][0] > START_ERROR.1 {
            points[0] = ((points[0] + error) * 10.0).round() / 10.0 + 0.0;
        }
        let fit = regression.at(in_nats(&points));
        (score.coefficients, score.values) = (fit.coefficients, fit.scores);
        let curvatures = (0..points.len()).map(|at| sample.hessian[at][at]).collect();
        rounded.push(Rounded { points, factor: sample.factor, curvatures });
    });
    rounded
}

/// The start, then each attribute's own rules, then the joint ones. Within those the larger effects come first, and
/// an attribute's rules go up its range.
fn rules(
    classes: usize,
    cases: &Cases,
    scores: &[Score],
    rounded: &[Rounded],
    refits: &[Refit],
) -> Vec<Rule> {
    // For each conjunction, its rule, and the summed variance of what it adds to the scores.
    let mut all = BTreeMap::<&Conjunction, (Rule, f64)>::new();
    for (at, (score, own)) in scores.iter().zip(rounded).enumerate() {
        let mean = |literals: &Conjunction| {
            literals.iter().map(|it| cases.features[it.attribute].mean_match(it)).product()
        };
        let mut variances = own.factor.variances();
        // The start alone is the score of a case that matches nothing, which may be far from any real one.
        variances[0] = own.factor.variance(score.terms.iter().map(|term| mean(&term.conjunction)).collect());
        for ((term, &value), variance) in score.terms.iter().zip(&own.points).zip(variances) {
            let literals = &term.conjunction;
            let Some(conditions) = conditions(cases, literals) else {
                continue;
            };
            let (rule, size) = (all.entry(literals)).or_insert_with(|| {
                (Rule::with_points("start", conditions, vec![Points::default(); classes]), 0.0)
            });
            rule.points[cases.scored[at]] = with_interval(value, variance);
            if !literals.is_empty() && rule.leading_class() == cases.scored[at] {
                rule.found = found(cases, refits, at, literals, value);
            }
            *size += value * value * spread(cases, term.as_ref());
        }
    }
    let mut by_attribute = vec![0.0; cases.features.len()];
    for (literals, (_, size)) in all.iter().filter(|(literals, _)| literals.len() == 1) {
        by_attribute[literals[0].attribute] += size;
    }
    let mut all: Vec<_> = all.into_iter().collect();
    let place = |(literals, (_, size)): &(&Conjunction, (Rule, f64))| match literals.as_slice() {
        [lone] => (1, -by_attribute[lone.attribute]),
        _ => (literals.len().min(2), -size),
    };
    all.sort_by_key(|(literals, _)| literals.first().map(|it| (it.attribute, it.shape.ends())));
    all.sort_by(|a, b| place(a).0.cmp(&place(b).0).then(place(a).1.total_cmp(&place(b).1)));
    let named = |(number, (_, (rule, _))): (usize, (_, (Rule, _)))| match number {
        0 => rule,
        _ => Rule { id: format!("R{number}"), ..rule },
    };
    all.into_iter().enumerate().map(named).collect()
}

/// The variance of a column over the rows.
fn spread(cases: &Cases, column: &Vector) -> f64 {
    let (kernels, total) = (cases.kernels, cases.total_weight());
    let weighted = kernels.multiply(column.clone(), &cases.weights);
    kernels.dot(&weighted, column) / total - (kernels.dot(column, &cases.weights) / total).powi(2)
}

/// A conjunction in a rule's terms, unless it asks for a gap.
fn conditions(cases: &Cases, literals: &[Literal]) -> Option<Vec<Condition>> {
    literals
        .iter()
        .map(|it| Some(Condition::new(it.attribute, cases.features[it.attribute].test(it)?)))
        .collect()
}

fn not_known(
    classes: usize,
    cases: &Cases,
    search: &Search<'_>,
    rounded: &[Rounded],
    refits: &[Refit],
) -> Vec<Option<NotKnown>> {
    let (scores, attributes) = (&search.scores, 0..cases.features.len());
    // The points that the real gaps were fitted with, and their variance.
    let fitted = |at: usize, attribute: usize| {
        let mut weights = scores[at].own_means(cases, attribute);
        scores[at].gap(attribute).into_iter().for_each(|gap| weights[gap] = 1.0);
        (dot(&weights, &rounded[at].points), rounded[at].factor.variance(weights))
    };
    let gap_terms = |attribute| {
        scores.iter().enumerate().filter_map(move |(at, score)| Some((at, score.gap(attribute)?)))
    };
    let mut evidence: Vec<bool> = attributes.clone().map(|it| gap_terms(it).next().is_some()).collect();
    let mut usual = usual_points(cases, scores, &evidence);
    // A term for gaps may only make up the difference between the mean match and a usual value. It is evidence if
    // the rows with gaps would lose clearly by having the usual points.
    let tells = |attribute: usize| {
        gap_terms(attribute).any(|(at, gap)| {
            let difference = (fitted(at, attribute).0 - usual[at][attribute]) * NATS_PER_POINT;
            difference * difference * rounded[at].curvatures[gap] / 2.0 > search.prices.constants.gap_evidence
        })
    };
    let telling: Vec<bool> = attributes.clone().map(tells).collect();
    if telling != evidence {
        evidence = telling;
        usual = usual_points(cases, scores, &evidence);
    }

    let mut all = vec![None; cases.features.len()];
    for (at, score) in scores.iter().enumerate() {
        for attribute in score.attributes() {
            let own = all[attribute]
                .get_or_insert_with(|| NotKnown { points: vec![Points::default(); classes], gaps: None });
            let (points, variance) = fitted(at, attribute);
            let value = if evidence[attribute] { points.round() + 0.0 } else { usual[at][attribute] };
            own.points[cases.scored[at]] = with_interval(value, variance);
            if let Some(gap) = score.gap(attribute).filter(|_| evidence[attribute] && own.gaps.is_none()) {
                let found = found(cases, refits, at, &score.terms[gap].conjunction, score.coefficients[gap]);
                own.gaps = Some(Gaps { rows: 0.0, found });
            }
        }
    }
    all
}
