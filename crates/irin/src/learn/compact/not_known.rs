//! The points for a value that is not known.
//!
//! A rule's mean match gives the mean score, which is not the score of the mean probability. So cells are hidden at
//! random, and each attribute gets the extra points that bring the answers closest to those on the whole rows. One
//! heavy row with every cell hidden holds a blank case to the classes' shares.

use rand::prelude::*;
use rand::rngs::ChaCha8Rng;

use super::cases::Cases;
use super::features::{Cells, Shape};
use super::loss::{Loss, Offsets};
use super::model::Score;
use super::newton::Regression;
use super::vector::Vector;
use super::whole::whole_points;
use crate::base::NATS_PER_POINT;

/// The rows with cells hidden, and the greatest chance that one of a row's cells is.
const ROWS: usize = 2047;
const MOST_HIDDEN: f64 = 0.6;
/// How many of those rows the blank one counts as.
const BLANK_WEIGHT: f32 = 20_000.0;
const RIDGE: f64 = 1.0;
const MOST_PASSES: usize = 12;

/// For each score and attribute, whole points for a value that is not known and stands for a usual one.
///
/// Where `evidence` is set, the attribute's real gaps are left to its own terms.
pub fn usual_points(cases: &Cases, scores: &[Score], evidence: &[bool]) -> Vec<Vec<f64>> {
    let (kernels, rows) = (cases.kernels, draw_rows(cases));
    let used: Vec<Vec<usize>> = scores.iter().map(Score::attributes).collect();
    let (mut cells, mut unknown) =
        (vec![Cells::default(); evidence.len()], vec![Vector::default(); evidence.len()]);
    // The pattern is the same for every fit, so that it adds nothing to what varies between them.
    let rng = &mut ChaCha8Rng::seed_from_u64(0);
    let chances: Vec<f64> = (0..ROWS).map(|_| rng.random_range(0.0..MOST_HIDDEN)).chain([1.0]).collect();
    let mut real_gaps = unknown.clone();
    for &attribute in used.iter().flatten() {
        if cells[attribute].bins.is_empty() {
            let feature = &cases.features[attribute];
            let own = &mut cells[attribute];
            *own = feature.cells.take(&rows);
            let is_gap = |own: &Cells, row: usize| own.bins[row] == feature.missing_bin();
            real_gaps[attribute] =
                Vector::from_fn(ROWS, |row| f32::from(evidence[attribute] && is_gap(own, row)));
            (0..=ROWS).filter(|&row| rng.random_bool(chances[row])).for_each(|row| own.hide(row, feature));
            unknown[attribute] =
                Vector::from_fn(ROWS + 1, |row| f32::from(is_gap(own, row)) - real_gaps[attribute][row]);
        }
    }
    let hidden_score = |score: &Score| {
        let columns = score.terms.iter().map(|term| match term.conjunction.as_slice() {
            [lone] if lone.shape == Shape::Gap => real_gaps[lone.attribute].clone(),
            literals => cases.matches_in(literals, ROWS + 1, |attribute| &cells[attribute]),
        });
        kernels.combine(&columns.collect::<Vec<_>>(), &score.coefficients)
    };
    let at_mean: Vec<Vector> = scores.iter().map(hidden_score).collect();
    let targets = probabilities(cases, scores, &rows);
    let weights = Vector::from_fn(ROWS + 1, |row| if row < ROWS { 1.0 } else { BLANK_WEIGHT });

    let mut present = at_mean.clone();
    let mut extras: Vec<Vec<f64>> = used.iter().map(|used| vec![0.0; used.len()]).collect();
    let mut points = vec![vec![0.0; evidence.len()]; scores.len()];
    let passes = if scores.len() == 1 { 1 } else { MOST_PASSES };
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

/// A systematic sample in proportion to the weights, and a last row to be made blank.
fn draw_rows(cases: &Cases) -> Vec<u32> {
    let step = cases.rows.iter().map(|row| row.weight).sum::<f64>() / ROWS as f64;
    let (mut rows, mut total) = (Vec::with_capacity(ROWS + 1), 0.0);
    for (at, row) in (0..).zip(&cases.rows) {
        total += row.weight;
        rows.resize(((total / step).round() as usize).min(ROWS), at);
    }
    rows.resize(ROWS + 1, 0);
    rows
}

/// For each score, its class's probability in these rows, and in the last its share of all the rows.
fn probabilities(cases: &Cases, scores: &[Score], rows: &[u32]) -> Vec<Vector> {
    let (kernels, ones) = (cases.kernels, Vector::filled(rows.len(), 1.0));
    let values: Vec<Vector> = scores.iter().map(|score| score.values.take(rows)).collect();
    let mut offsets = Offsets::new(kernels, &values.iter().collect::<Vec<_>>());
    let total = kernels.dot(&cases.weights, &Vector::filled(cases.len(), 1.0));
    let of_class = |(values, &class): (&Vector, &usize)| {
        // Against a target of 0, the gradient is minus the probability.
        let loss = Loss {
            kernels,
            targets: Vector::filled(rows.len(), 0.0),
            weights: &ones,
            offsets: offsets.next(),
        };
        let mut probabilities = kernels.combine(&[loss.at(values).gradient], &[-1.0]);
        probabilities[ROWS] = (kernels.dot(&cases.weights, &cases.targets(class)) / total) as f32;
        offsets.advance(values);
        probabilities
    };
    values.iter().zip(&cases.scored).map(of_class).collect()
}
