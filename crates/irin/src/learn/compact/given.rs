//! Fitting the points of rules whose conditions are given, from the points that they have.

use fearless_simd::Level;

use super::kernels::Kernels;
use super::loss::{Loss, Offsets};
use super::newton::Regression;
use super::ridge::Ridge;
use super::rows::{Row, distinct_rows};
use super::vector::Vector;
use super::whole::{whole_points, with_interval};
use crate::base::{Attribute, Condition, Definition, NATS_PER_POINT, Points, Rule, to_hundredths};
use crate::infer::{Input, Inputs};
use crate::{Dataset, Monitor, Result, RuleBase};

/// About the curvature that one row adds to the log loss.
const ROW_CURVATURE: f64 = 0.2;
/// The prior behind an interval counts as this many rows, about as the ridge of a fresh fit does.
const VAGUE_ROWS: f64 = 0.25;
/// Passes over the classes, whose scores are fitted in turn.
const PASSES: usize = 8;

/// One rule's points for one class.
struct Free {
    rule: usize,
    /// In nats, from where they began.
    moved: f64,
    /// They have met a constraint, and stay there.
    held: bool,
}

/// The base with its unlocked rules' points fitted to the data, which has the base's classes. Each rule's present
/// points count as `caution` rows and its `earlier` ones. A class that a rule does not name stays out of it.
pub fn refit_points(
    base: &RuleBase,
    data: &Dataset<'_>,
    (caution, earlier): (f64, &[f64]),
    monitor: &dyn Monitor,
) -> Result<Definition> {
    let (kernels, classes) = (Kernels(Level::new()), base.classes.len());
    let inputs = Inputs::bind(base, data.table())?;
    let rows = distinct_rows(data, &inputs, base.attributes.len())?;
    let weights = Vector::from_fn(rows.len(), |at| rows[at].weight as f32);
    let columns: Vec<Vector> = base.rules.iter().map(|rule| matches(base, rule, &inputs, &rows)).collect();
    let scored: Vec<usize> = base.positive.map_or_else(|| (0..classes).collect(), |class| vec![class]);

    let probabilities =
        base.probabilities(&data.table().take(&rows.iter().map(|it| it.source).collect::<Vec<_>>()))?;
    let log = |at: usize, class: usize| probabilities[at * classes + class].max(f64::MIN_POSITIVE).ln();
    let first = |class: usize| {
        Vector::from_fn(rows.len(), |at| {
            (log(at, class) - base.positive.map_or(0.0, |_| log(at, 1 - class))) as f32
        })
    };
    let mut scores: Vec<Vector> = scored.iter().map(|&class| first(class)).collect();
    let free_for = |&class: &usize| {
        let speaks =
            |rule: &Rule| scored.len() == 1 || rule.conditions.is_empty() || !rule.points[class].is_zero();
        let rules = (0..columns.len()).filter(|&at| !base.rules[at].locked && speaks(&base.rules[at]));
        let reached = rules.filter(|&at| kernels.dot(&columns[at], &weights) > 0.0);
        reached.map(|rule| Free { rule, moved: 0.0, held: false }).collect()
    };
    let mut free: Vec<Vec<Free>> = scored.iter().map(free_for).collect();

    let mut fitted = base.definition().clone();
    for pass in 1..=PASSES {
        let mut offsets = Offsets::new(kernels, &scores.iter().collect::<Vec<_>>());
        for ((&class, score), free) in scored.iter().zip(&mut scores).zip(&mut free) {
            monitor.check(pass as f64 / PASSES as f64)?;
            let mut moving: Vec<&mut Free> = free.iter_mut().filter(|it| !it.held).collect();
            let mut own_offsets = offsets.next();
            if !moving.is_empty() {
                let own: Vec<&Vector> = moving.iter().map(|it| &columns[it.rule]).collect();
                let moved: Vec<f64> = moving.iter().map(|it| it.moved).collect();
                kernels.add_scaled(score, -1.0, &kernels.combine(&own, &moved));
                kernels.add_scaled(&mut own_offsets, -1.0, score);
                let targets = Vector::from_fn(rows.len(), |at| f32::from(rows[at].label as usize == class));
                let loss = Loss { kernels, targets, weights: &weights, offsets: own_offsets };
                let ridges = |rows: f64| -> Ridge {
                    moving
                        .iter()
                        .map(|it| ROW_CURVATURE * (rows + earlier[it.rule]) + 1e-3)
                        .collect::<Vec<_>>()
                        .into()
                };
                // Caution is no evidence, and the present points may come from these same rows, so it narrows no interval.
                let (ridges, vague) = (ridges(caution), ridges(VAGUE_ROWS));
                let regression = Regression { loss: &loss, columns: &own, ridges: &ridges };
                let fit = regression.solve(moved);
                let sample = regression.sample(&fit);

                let began = |it: &Free| base.rules[it.rule].points[class].value;
                let totals = moving
                    .iter()
                    .zip(&fit.coefficients)
                    .map(|(it, moved)| began(it) * NATS_PER_POINT + moved);
                let totals: Vec<f64> = totals.collect();
                let values = match pass {
                    PASSES => whole_points(kernels, &sample.hessian, &totals),
                    _ => totals.iter().map(|it| it / NATS_PER_POINT).collect(),
                };
                let factor = Regression { ridges: &vague, ..regression }.sample(&fit).factor;
                let mut variances = factor.variances();
                if let Some(start) = moving.iter().position(|it| base.rules[it.rule].conditions.is_empty()) {
                    let typical = moving.iter().map(|it| mean_match(base, &base.rules[it.rule]));
                    variances[start] = factor.variance(typical.collect());
                }
                for ((own, value), variance) in moving.iter_mut().zip(values).zip(variances) {
                    let (least, most) = base.rules[own.rule].limits(class);
                    let points = with_interval(value.clamp(least, most), variance);
                    (own.held, own.moved) =
                        (points.value != value, (points.value - began(own)) * NATS_PER_POINT);
                    kernels.add_scaled(score, own.moved, &columns[own.rule]);
                    fitted.rules[own.rule].points[class] =
                        Points { lower: points.lower.max(least), upper: points.upper.min(most), ..points };
                }
            }
            offsets.advance(score);
        }
    }
    follow_with_not_known(base, &mut fitted);
    Ok(fitted)
}

fn mean_match(base: &Definition, rule: &Rule) -> f64 {
    rule.conditions.iter().map(|it| base.attributes[it.attribute].unknown_match(&it.test)).product()
}

fn gaps_are_evidence(attribute: &Attribute) -> bool {
    attribute.not_known.as_ref().is_some_and(|it| it.gaps.is_some())
}

/// How far each row's score moves with a rule's points, given that the points for a usual value move with them.
fn matches(base: &Definition, rule: &Rule, inputs: &Inputs<'_>, rows: &[Row]) -> Vector {
    let of = |condition: &Condition, row: usize| {
        let attribute = &base.attributes[condition.attribute];
        match inputs.get(row, condition.attribute) {
            Input::Missing | Input::Unseen if rule.conditions.len() == 1 && gaps_are_evidence(attribute) => {
                0.0
            }
            Input::Missing | Input::Unseen => attribute.unknown_match(&condition.test),
            input => attribute.mean_match(&condition.test, input).unwrap_or_default(),
        }
    };
    Vector::from_fn(rows.len(), |at| {
        rule.conditions.iter().map(|it| of(it, rows[at].source)).product::<f64>() as f32
    })
}

fn follow_with_not_known(old: &Definition, new: &mut Definition) {
    for attribute in (0..old.attributes.len()).filter(|&at| !gaps_are_evidence(&old.attributes[at])) {
        let (before, after) = (old.usual_points(attribute), new.usual_points(attribute));
        let points = new.attributes[attribute].not_known.iter_mut().flat_map(|it| &mut it.points);
        for (points, (before, after)) in points.zip(before.iter().zip(after)) {
            *points = points.moved_to(to_hundredths(points.value + (after - before).round()));
        }
    }
}
