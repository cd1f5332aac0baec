//! The points for a value that is not known.
//!
//! A rule's mean match gives the mean score, which is not the score of the mean probability. So each attribute gets
//! the extra points that bring the answers on rows with hidden cells closest to those on the whole rows. One heavy
//! row with every cell hidden holds a blank case to the classes' shares.

use super::cases::Cases;
use super::hidden::Hidden;
use super::loss::{Loss, Offsets};
use super::model::Score;
use super::newton::Regression;
use super::vector::Vector;
use super::whole::whole_points;
use crate::base::NATS_PER_POINT;

/// The blank row counts this many times as much as all the others.
const BLANK_WEIGHT: f32 = 10.0;
const RIDGE: f64 = 1.0;
/// Rows times scores to draw, and the fewest rows.
const CELLS: usize = 8191;
const FEWEST_ROWS: usize = 2047;
/// Passes over the scores, if there are several.
const PASSES: usize = 6;

/// For each score and attribute, whole points for a value that is not known and stands for a usual one.
///
/// Where `evidence` is set, the attribute's real gaps are left to their own terms.
pub fn usual_points(cases: &Cases, scores: &[Score], evidence: &[bool]) -> Vec<Vec<f64>> {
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
    let at_mean_match = |score: &Score| {
        let mut coefficients = score.coefficients.clone();
        let unused_gaps =
            score.attributes().into_iter().filter(|&it| !evidence[it]).filter_map(|it| score.gap(it));
        unused_gaps.for_each(|at| coefficients[at] = 0.0);
        kernels.combine(&hidden.columns(score), &coefficients)
    };
    let at_mean: Vec<Vector> = scores.iter().map(at_mean_match).collect();
    let (targets, blank) = (probabilities(cases, scores, &hidden), hidden.blank());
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
                    let whole = whole_points(kernels, &regression.sample(&fit).hessian, &totals);
                    used.iter().zip(&whole).for_each(|(&attribute, &whole)| points[at][attribute] = whole);
                    fit = regression.at(whole
                        .iter()
                        .zip(means)
                        .map(|(it, mean)| it * NATS_PER_POINT - mean)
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

/// For each score, its class's probability in the whole rows, and in the blank one its share of all the rows.
fn probabilities(cases: &Cases, scores: &[Score], hidden: &Hidden<'_>) -> Vec<Vector> {
    let (kernels, rows) = (cases.kernels, hidden.rows.len());
    let values: Vec<Vector> = scores.iter().map(|score| score.values.take(&hidden.rows)).collect();
    let (mut offsets, ones) =
        (Offsets::new(kernels, &values.iter().collect::<Vec<_>>()), Vector::filled(rows, 1.0));
    let total = cases.total_weight();
    let of_class = |(values, &class): (&Vector, &usize)| {
        // Against a target of 0, the gradient is minus the probability.
        let loss =
            Loss { kernels, targets: Vector::filled(rows, 0.0), weights: &ones, offsets: offsets.next() };
        let mut probabilities = kernels.combine(&[loss.at(values).gradient], &[-1.0]);
        probabilities[hidden.blank()] = (kernels.dot(&cases.weights, &cases.targets(class)) / total) as f32;
        offsets.advance(values);
        probabilities
    };
    values.iter().zip(&cases.scored).map(of_class).collect()
}
