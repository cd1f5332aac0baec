//! The points for a value that is not known.
//!
//! A rule's mean match gives the mean score, which is not the score of the mean probability. So each attribute gets
//! the extra points that bring the answers on rows with hidden cells closest to those on the whole rows. One heavy
//! row with every cell hidden holds a blank case to the classes' shares.

use super::hidden::Hidden;
use super::loss::{Loss, Offsets, Targets};
use super::model::Score;
use super::newton::Regression;
use super::search::Search;
use super::target::Target;
use super::vector::Vector;
use super::whole::Units;

/// The blank row counts this many times as much as all the others.
const BLANK_WEIGHT: f32 = 10.0;
const RIDGE: f64 = 1.0;
/// Rows times scores to draw, and the fewest rows.
const CELLS: usize = 8191;
const FEWEST_ROWS: usize = 2047;
/// Passes over the scores, if there are several.
const PASSES: usize = 6;

/// For each score and attribute, round points for a value that is not known and stands for a usual one.
///
/// Where `evidence` is set, the attribute's real gaps are left to their own terms.
pub fn usual_points(search: &Search<'_>, evidence: &[bool], units: Units) -> Vec<Vec<f64>> {
    let (cases, scores) = (search.problem.cases, &search.scores[..]);
    let (kernels, hidden) =
        (cases.kernels, Hidden::new(cases, &cases.weights, scores, (CELLS / scores.len()).max(FEWEST_ROWS)));
    let used: Vec<Vec<usize>> = scores.iter().map(Score::attributes).collect();
    let mut unknown = vec![Vector::default(); evidence.len()];
    for &attribute in used.iter().flatten() {
        if unknown[attribute].0.is_empty() {
            unknown[attribute] = hidden.unknown(attribute);
            if evidence[attribute] {
                kernels.add_scaled(&mut unknown[attribute], -1.0, &hidden.real_gaps(attribute));
            }
        }
    }
    let at_mean_match = |(at, score): (usize, &Score)| {
        let mut coefficients = score.coefficients.clone();
        let unused_gaps =
            score.attributes().into_iter().filter(|&it| !evidence[it]).filter_map(|it| score.gap(it));
        unused_gaps.for_each(|at| coefficients[at] = 0.0);
        let mut values = kernels.combine(&hidden.columns(score), &coefficients);
        if let Some(given) = search.given.get(at) {
            let mut own = given.values.take(&hidden.rows);
            own[hidden.blank()] = (kernels.dot(&given.values, &cases.weights) / cases.total_weight()) as f32;
            kernels.add_scaled(&mut values, 1.0, &own);
        }
        values
    };
    let at_mean: Vec<Vector> = scores.iter().enumerate().map(at_mean_match).collect();
    let (targets, blank) = (answers(search, &hidden), hidden.blank());
    let mut weights = kernels.combine(&[&hidden.weights], &[blank as f64 / cases.total_weight()]);
    weights[blank] = BLANK_WEIGHT * blank as f32;

    let mut present = at_mean.clone();
    let mut extras: Vec<Vec<f64>> = used.iter().map(|used| vec![0.0; used.len()]).collect();
    let mut points = vec![vec![0.0; evidence.len()]; scores.len()];
    let passes = if scores.len() == 1 { 1 } else { PASSES };
    for pass in 1..=passes {
        let mut offsets = Offsets::new(kernels, &present.iter().collect::<Vec<_>>());
        for (at, used) in used.iter().enumerate() {
            let mut own = offsets.next();
            if !used.is_empty() {
                kernels.add_scaled(&mut own, -1.0, &at_mean[at]);
                let loss = Loss { kernels, targets: targets[at].clone(), weights: &weights, offsets: own };
                let columns: Vec<&Vector> = used.iter().map(|&attribute| &unknown[attribute]).collect();
                let regression =
                    Regression { loss: &loss, columns: &columns, ridges: &vec![RIDGE; used.len()].into() };
                let mut fit = regression.solve(extras[at].clone());
                if pass == passes {
                    let means: Vec<f64> = used.iter().map(|&it| scores[at].mean_effect(cases, it)).collect();
                    let totals: Vec<f64> =
                        means.iter().zip(&fit.coefficients).map(|(mean, extra)| mean + extra).collect();
                    let whole = units.round_all(kernels, &regression.sample(&fit).hessian, &totals);
                    used.iter().zip(&whole).for_each(|(&attribute, &whole)| points[at][attribute] = whole);
                    fit = regression.at(whole
                        .iter()
                        .zip(means)
                        .map(|(it, mean)| it * units.per_point - mean)
                        .collect());
                }
                present[at] = fit.scores;
                kernels.add_scaled(&mut present[at], 1.0, &at_mean[at]);
                extras[at] = fit.coefficients;
            }
            offsets.advance(&present[at]);
        }
    }
    points
}

/// For each score, the answers on the whole rows as targets, and in the blank row the mean answer.
fn answers(search: &Search<'_>, hidden: &Hidden<'_>) -> Vec<Targets> {
    let (cases, rows) = (search.problem.cases, hidden.rows.len());
    let (kernels, ones) = (cases.kernels, Vector::filled(rows, 1.0));
    let mean = |values: &Vector| kernels.dot(&cases.weights, values) / cases.total_weight();
    let values: Vec<Vector> =
        (0..search.scores.len()).map(|at| search.whole_score(at).take(&hidden.rows)).collect();
    if let Target::Numbers(numbers) = search.problem.target {
        let (whole, mut lower) = (search.whole_score(0), values[0].clone());
        let estimates = (0..cases.len())
            .map(|row| cases.rows[row].weight * numbers.quantity.scale.number(numbers.total(whole[row])));
        let total = numbers.quantity.scale.total(estimates.sum::<f64>() / cases.total_weight());
        lower[hidden.blank()] = ((total - numbers.centre) / numbers.unit).clamp(-1e3, 1e3) as f32;
        // This loss is nearly quadratic over the scores' spread, with the curvature of two even classes.
        return vec![Targets::Numbers { upper: lower.clone(), lower, precision: 0.5, dispersion: 2.0 }];
    }
    let mut offsets = Offsets::new(kernels, &values.iter().collect::<Vec<_>>());
    let targets = |column: Vector| match search.intercepts() {
        [] => Targets::Shares(column),
        intercepts => Targets::Grades { grades: column, intercepts: intercepts.into() },
    };
    let of_score = |(at, values): (usize, &Vector)| {
        // Against a target of 0, the gradient is minus the probability, or minus the mean grade.
        let loss = Loss {
            kernels,
            targets: targets(Vector::filled(rows, 0.0)),
            weights: &ones,
            offsets: offsets.next(),
        };
        let mut expected = kernels.combine(&[loss.at(values).gradient], &[-1.0]);
        expected[hidden.blank()] = match &search.targets {
            Some(Targets::Grades { grades, .. }) => mean(grades),
            _ => mean(&cases.targets(cases.scored[at])),
        } as f32;
        offsets.advance(values);
        targets(expected)
    };
    values.iter().enumerate().map(of_score).collect()
}
