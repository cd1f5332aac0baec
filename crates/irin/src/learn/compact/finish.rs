//! From scores to a page: whole points with their intervals, rules in order, and points for gaps.

use std::collections::BTreeMap;

use super::cases::Cases;
use super::errors::with_errors;
use super::features::Literal;
use super::matrix::dot;
use super::model::{Conjunction, Score};
use super::not_known::usual_points;
use super::refits::{Refit, found};
use super::round::{Rounded, round};
use super::search::Search;
use super::unseen::all_rows;
use super::vector::Vector;
use super::whole::Units;
use crate::base::{Condition, Definition, Gaps, NATS_PER_POINT, NotKnown, Outcome, Points, Quantity, Rule};

/// Gives a definition the rules that a search has found, and the `given` rules their fitted points.
pub fn finish(
    base: &mut Definition,
    search: &mut Search<'_>,
    units: Units,
    refits: &[Refit],
    given: &mut [Rule],
) {
    let (cases, classes) = (search.problem.cases, base.classes.len());
    let rounded = round(search, units, refits);
    base.rules = rules(classes, cases, &search.scores, (&rounded, units), refits);
    let not_known = not_known(classes, search, (&rounded, units), refits);
    base.attributes.iter_mut().zip(not_known).for_each(|(attribute, own)| attribute.not_known = own);
    for ((terms, own), &class) in search.problem.given.iter().zip(&rounded).zip(&cases.scored) {
        for (term, points) in terms.iter().zip(&own.given).filter(|(term, _)| !term.is_fixed()) {
            let (least, most) = given[term.rule].limits(class);
            let [value, lower, upper] =
                [points.value, points.lower, points.upper].map(|it| it.clamp(least, most));
            given[term.rule].points[class] = Points { value, lower, upper };
        }
    }
    if rounded.iter().any(|own| own.interval_factor < 1.0) {
        base.interval_factors =
            (0..classes).map(|class| rounded[class.min(rounded.len() - 1)].interval_factor).collect();
    }
    if let Some(numbers) = search.problem.target.numbers() {
        let scored: Vec<_> = all_rows(refits).collect();
        let (quantity, scores) =
            (with_errors(cases, numbers, &scored, search.noise(), units), search.whole_score(0));
        let totals = (0..cases.len()).map(|row| numbers.total(scores[row]));
        let (least, most) =
            totals.fold((f64::MAX, f64::MIN), |(least, most), it| (least.min(it), most.max(it)));
        base.outcome =
            Outcome::Number(Quantity { totals: Some((units.round(least), units.round(most))), ..quantity });
    }
    if base.has_grades() {
        search.update_intercepts(None);
        spread_over_grades(base, given);
        base.rules[0].points = grades_start(search, units, rounded[0].variances[0]);
    }
}

/// Turns each step, which is held as the second grade's points, into the points of every grade.
pub fn spread_over_grades(base: &mut Definition, given: &mut [Rule]) {
    let frame =
        Definition { classes: base.classes.clone(), outcome: Outcome::Grades, ..Definition::default() };
    let rules = base.rules.iter_mut().chain(given).filter(|rule| !rule.conditions.is_empty());
    let not_known = base.attributes.iter_mut().filter_map(|it| Some(&mut it.not_known.as_mut()?.points));
    rules
        .map(|rule| &mut rule.points)
        .chain(not_known)
        .for_each(|points| *points = frame.points_for(points[1]));
}

/// Each grade's points in a case that matches no rule. Their intervals hold the doubt in the grades' shares, and
/// between two neighbours that in a typical case's step.
fn grades_start(search: &Search<'_>, units: Units, step_variance: f64) -> Vec<Points> {
    let (cases, intercepts) = (search.problem.cases, search.intercepts());
    let start = |(grade, intercept): (usize, &f64)| {
        let points =
            (intercept - intercepts[0] + grade as f64 * search.scores[0].coefficients[0]) / NATS_PER_POINT;
        let rows = cases.kernels.dot(&cases.weights, &cases.targets(grade));
        units.with_interval(units.round(points), 2.0 / rows.max(0.5) + step_variance / 2.0)
    };
    intercepts.iter().enumerate().map(start).collect()
}

/// The start, then each attribute's own rules, then the joint ones. Within those the larger effects come first, and
/// an attribute's rules go up its range.
fn rules(
    classes: usize,
    cases: &Cases,
    scores: &[Score],
    (rounded, units): (&[Rounded], Units),
    refits: &[Refit],
) -> Vec<Rule> {
    // For each conjunction, its rule, and the summed variance of what it adds to the scores.
    let mut all = BTreeMap::<&Conjunction, (Rule, f64)>::new();
    for (at, (score, own)) in scores.iter().zip(rounded).enumerate() {
        for ((term, &value), &variance) in score.terms.iter().zip(&own.points).zip(&own.variances) {
            let literals = &term.conjunction;
            let Some(conditions) = conditions(cases, literals) else {
                continue;
            };
            let (rule, size) = (all.entry(literals)).or_insert_with(|| {
                (Rule::with_points("start", conditions, vec![Points::default(); classes]), 0.0)
            });
            rule.points[cases.scored[at]] = units.with_interval(value, variance);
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
    search: &Search<'_>,
    (rounded, units): (&[Rounded], Units),
    refits: &[Refit],
) -> Vec<Option<NotKnown>> {
    let cases = search.problem.cases;
    let (scores, attributes) = (&search.scores, 0..cases.features.len());
    // The points that the real gaps were fitted with, and their variance.
    let fitted = |at: usize, attribute: usize| {
        let mut weights = scores[at].own_means(cases, attribute);
        scores[at].gap(attribute).into_iter().for_each(|gap| weights[gap] = 1.0);
        (dot(&weights, &rounded[at].points), rounded[at].variance(weights))
    };
    let gap_terms = |attribute| {
        scores.iter().enumerate().filter_map(move |(at, score)| Some((at, score.gap(attribute)?)))
    };
    let mut evidence: Vec<bool> = attributes.clone().map(|it| gap_terms(it).next().is_some()).collect();
    let mut usual = usual_points(search, &evidence, units);
    // A term for gaps may only make up the difference between the mean match and a usual value. It is evidence if
    // the rows with gaps would lose clearly by having the usual points.
    let tells = |attribute: usize| {
        gap_terms(attribute).any(|(at, gap)| {
            let difference = (fitted(at, attribute).0 - usual[at][attribute]) * units.per_point;
            difference * difference * rounded[at].curvatures[gap] / 2.0 > search.prices.constants.gap_evidence
        })
    };
    let telling: Vec<bool> = attributes.clone().map(tells).collect();
    if telling != evidence {
        evidence = telling;
        usual = usual_points(search, &evidence, units);
    }

    let mut all = vec![None; cases.features.len()];
    for (at, score) in scores.iter().enumerate() {
        for attribute in score.attributes() {
            let own = all[attribute]
                .get_or_insert_with(|| NotKnown { points: vec![Points::default(); classes], gaps: None });
            let (points, variance) = fitted(at, attribute);
            let value = if evidence[attribute] { units.round(points) } else { usual[at][attribute] };
            own.points[cases.scored[at]] = units.with_interval(value, variance);
            if let Some(gap) = score.gap(attribute).filter(|_| evidence[attribute] && own.gaps.is_none()) {
                let found = found(cases, refits, at, &score.terms[gap].conjunction, score.coefficients[gap]);
                own.gaps = Some(Gaps { rows: 0.0, found });
            }
        }
    }
    all
}
