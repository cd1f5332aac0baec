//! Gradient descent on the rules' evidence and on the ends of their ramps.

use fearless_simd::prelude::*;
use fearless_simd::{Level, dispatch, f32x16};
use fearless_simd_macros::simd;

use super::draft::{Draft, Line, NARROWEST, Ramp, STRONGEST, Shape};
use super::objective::Objective;
use super::odds::Odds;
use super::sample::{Batch, Sample};
use super::strip::{Strip, VECTORS, zero};

/// One run of descent.
#[derive(Debug, Clone, Copy)]
pub struct Run {
    pub steps: usize,
    /// The first step's size, which falls to zero by the last.
    pub rate: f32,
    /// Whether ramps move, or only evidence.
    pub move_ramps: bool,
    /// During this many first steps a rule may take up a class that it did not believe in.
    pub open_steps: usize,
}

/// Adam's running averages for one parameter.
#[derive(Debug, Clone, Copy, Default)]
struct Moments {
    mean: f32,
    square: f32,
}

const MEAN_DECAY: f32 = 0.9;
const SQUARE_DECAY: f32 = 0.999;
/// A ramp's ends move by this share of their scale for each unit that a rule's strength moves.
const RAMP_RATE: f32 = 0.2;
/// The default rule is drawn towards even beliefs, as if by this many rows of each class.
const PRIOR_ROWS: f32 = 0.3;
/// Its least belief, as a share of an even one.
const LEAST_DEFAULT: f32 = 0.01;

impl Moments {
    #[inline(always)]
    fn step(&mut self, gradient: f32, rate: f32) -> f32 {
        self.mean += (1.0 - MEAN_DECAY) * (gradient - self.mean);
        self.square += (1.0 - SQUARE_DECAY) * (gradient * gradient - self.square);
        -rate * self.mean / (self.square.sqrt() + 1e-6)
    }
}

/// Improves `rules`, whose first is the default rule. `cursor` is the next batch to learn from.
pub fn descend(
    objective: &Objective<'_>,
    sample: &Sample,
    rules: &mut [Draft],
    cursor: &mut usize,
    run: Run,
) {
    dispatch!(Level::new(), simd => descend_with(simd, objective, sample, rules, cursor, run));
}

#[simd]
fn descend_with<S: Simd>(
    simd: S,
    objective: &Objective<'_>,
    sample: &Sample,
    rules: &mut [Draft],
    cursor: &mut usize,
    run: Run,
) {
    let classes = sample.classes();
    let mut odds = Odds::new(classes);
    let mut damped = vec![Strip::ZERO; rules.len()];
    let mut pulls = vec![Strip::ZERO; classes + 1];
    let mut by_evidence = vec![0.0; classes];
    let mut moments: Vec<Vec<Moments>> =
        rules.iter().map(|rule| vec![Moments::default(); classes + 2 * rule.clauses.len()]).collect();
    let mut square_weight = 0.0;
    for step in 0..run.steps {
        let batch = &sample.batches[*cursor % sample.batches.len()];
        *cursor += 1;
        // The mean is left uncorrected for its start at zero, which makes the first steps gentle.
        square_weight += (1.0 - SQUARE_DECAY) * (1.0 - square_weight);
        let rate = run.rate * (1.0 - step as f32 / run.steps as f32) * f32::sqrt(square_weight);
        odds.combine(simd, objective, rules, batch, &mut damped);
        pull(simd, &odds, batch, objective.rows, &mut pulls);

        for (index, rule) in rules.iter_mut().enumerate() {
            let (for_evidence, for_ramps) = moments[index].split_at_mut(classes);
            let open = step < run.open_steps;
            let (by_match, coverage) =
                differentiate(simd, objective, rule, open, &damped[index], &pulls, batch, &mut by_evidence);
            if index == 0 {
                step_default(rule, &by_evidence, for_evidence, rate);
                continue;
            }
            for (class, moments) in for_evidence.iter_mut().enumerate() {
                let evidence = rule.evidence[class];
                if evidence > 0.0 || (open && objective.permits(rule, class)) {
                    let price = objective.prices.strength.0
                        + 2.0 * objective.prices.strength.1 * rough_ln(1.0 + evidence);
                    let change = moments.step(by_evidence[class] * (1.0 + evidence) + price, rate);
                    rule.evidence[class] = (evidence + (1.0 + evidence) * change).clamp(0.0, STRONGEST);
                }
            }
            if run.move_ramps {
                rule.coverage += 0.1 * (coverage - rule.coverage);
                for (clause, moments) in rule.clauses.iter_mut().zip(for_ramps.chunks_exact_mut(2)) {
                    let (Shape::Ramp(ramp), Some(scale)) =
                        (&mut clause.shape, objective.axes[clause.attribute].scale())
                    else {
                        continue;
                    };
                    let (by_foot, by_full) =
                        by_ends(simd, &ramp.line(simd, scale), &batch.values[clause.attribute], &by_match);
                    let by_width = objective.steepness(*ramp).1 * (ramp.full - ramp.foot).signum();
                    let rate = rate * RAMP_RATE * scale.end().max(3.0);
                    let foot = ramp.foot + moments[0].step(by_foot * scale.at(ramp.foot).1 - by_width, rate);
                    let full = ramp.full + moments[1].step(by_full * scale.at(ramp.full).1 + by_width, rate);
                    *ramp = within(ramp.rises(), foot, full, scale.end());
                }
                rule.order_sides();
            }
        }
    }
}

/// Good to 0.06, which is enough for the slope of a penalty.
#[inline(always)]
fn rough_ln(x: f32) -> f32 {
    (x.to_bits() - 1_f32.to_bits()) as f32 * (std::f32::consts::LN_2 / 8_388_608.0)
}

/// The default rule keeps its weight, and only its beliefs move.
#[inline(always)]
fn step_default(rule: &mut Draft, by_evidence: &[f32], moments: &mut [Moments], rate: f32) {
    let (total, classes) = (rule.evidence.iter().sum::<f32>(), rule.evidence.len() as f32);
    let mean = rule.evidence.iter().zip(by_evidence).map(|(evidence, by)| evidence * by).sum::<f32>() / total;
    for ((evidence, by_evidence), moments) in rule.evidence.iter_mut().zip(by_evidence).zip(moments) {
        let pull = PRIOR_ROWS * (*evidence * classes / total - 1.0);
        *evidence *= 1.0 + moments.step((by_evidence - mean) * *evidence + pull, rate);
        *evidence = evidence.max(total / classes * LEAST_DEFAULT);
    }
    rule.scale_evidence(total / rule.evidence.iter().sum::<f32>());
}

/// The nearest ramp to these ends that keeps its direction and lies on the scale.
#[inline(always)]
fn within(rises: bool, foot: f32, full: f32, end: f32) -> Ramp {
    let (low, high) = if rises { (foot, full) } else { (full, foot) };
    let middle = (0.5 * (low + high)).clamp(NARROWEST / 2.0, end - NARROWEST / 2.0);
    let (low, high) =
        (low.min(middle - NARROWEST / 2.0).max(0.0), high.max(middle + NARROWEST / 2.0).min(end));
    if rises { Ramp { foot: low, full: high } } else { Ramp { foot: high, full: low } }
}

/// The loss's derivatives by the logarithm of each class's product, and then by that of the product of doubts.
#[inline(always)]
fn pull<S: Simd>(simd: S, odds: &Odds, batch: &Batch, rows: f32, pulls: &mut [Strip]) {
    let classes = odds.products.len();
    for v in 0..VECTORS {
        let by_total = batch.weights.get(simd, v) / odds.total.get(simd, v);
        let mut by_offset = zero(simd);
        for (class, pull) in pulls[..classes].iter_mut().enumerate() {
            let by_mass = (by_total - batch.targets[class].get(simd, v) / odds.mass(simd, class, v)) * rows;
            pull.set(v, by_mass * odds.products[class].get(simd, v));
            by_offset += by_mass;
        }
        pulls[classes].set(v, by_offset * odds.certainty.get(simd, v) * (1.0 / classes as f32));
    }
}

/// Fills in the loss's derivatives by one rule's evidence. Returns those by the logarithm of its match in
/// each row, and the rule's coverage of the batch.
#[inline(always)]
#[expect(clippy::too_many_arguments)]
fn differentiate<S: Simd>(
    simd: S,
    objective: &Objective<'_>,
    rule: &Draft,
    open: bool,
    damped: &Strip,
    pulls: &[Strip],
    batch: &Batch,
    by_evidence: &mut [f32],
) -> (Strip, f32) {
    let mut by_match = Strip::ZERO;
    for (class, by_evidence) in by_evidence.iter_mut().enumerate() {
        let evidence = rule.evidence[class];
        if evidence > 0.0 {
            let mut sum = zero(simd);
            for v in 0..VECTORS {
                let damped = damped.get(simd, v);
                let own =
                    pulls[class].get(simd, v) * damped * damped.mul_add(evidence, 1.0).approximate_recip();
                by_match.set(v, own.mul_add(evidence, by_match.get(simd, v)));
                sum += own;
            }
            *by_evidence = sum.reduce_sum();
        } else if open {
            *by_evidence = damped.dot(simd, &pulls[class]);
        }
    }
    let (doubt, by_doubts) = (objective.doubt(rule), &pulls[by_evidence.len()]);
    let (mut by_doubt, mut coverage, mut covered) = (zero(simd), zero(simd), Strip::ZERO);
    for v in 0..VECTORS {
        let (damped, by_damped, by_doubts) =
            (damped.get(simd, v), by_match.get(simd, v), by_doubts.get(simd, v));
        let kept = damped.mul_add(-doubt, 1.0).max(1e-6);
        by_doubt = damped.mul_add(by_doubts - by_damped, by_doubt);
        covered.set(v, damped * kept.approximate_recip() * batch.weights.get(simd, v));
        coverage += covered.get(simd, v);
        by_match.set(v, by_damped.mul_add(kept, by_doubts * damped * doubt));
    }
    let by_doubt = by_doubt.reduce_sum();
    let by_coverage = -by_doubt * doubt / rule.coverage.max(1e-6);
    for v in 0..VECTORS {
        by_match.set(v, covered.get(simd, v).mul_add(by_coverage, by_match.get(simd, v)));
    }
    let through_doubt = by_doubt * objective.doubt_rate(rule);
    for by_evidence in by_evidence {
        *by_evidence += through_doubt;
    }
    (by_match, coverage.reduce_sum())
}

/// The loss's derivatives by the values of a ramp's foot and full end.
#[inline(always)]
fn by_ends<S: Simd>(simd: S, line: &Line, values: &Strip, by_match: &Strip) -> (f32, f32) {
    let (mut sloping, mut over_height, mut missing) = (zero(simd), zero(simd), zero(simd));
    for v in 0..VECTORS {
        let (values, by_match) = (values.get(simd, v), by_match.get(simd, v));
        let height: f32x16<S> = line.height(values);
        let on_slope = height.simd_gt(1e-6) & height.simd_lt(1.0);
        sloping = on_slope.select(sloping + by_match, sloping);
        over_height = on_slope.select(by_match.mul_add(height.approximate_recip(), over_height), over_height);
        missing = values.is_nan().select(missing + by_match, missing);
    }
    let by_mean = missing.reduce_sum() / line.if_missing.max(1e-6);
    let by_full = -(sloping.reduce_sum() + by_mean * line.sloping.1);
    let by_foot = -by_full - (over_height.reduce_sum() + by_mean * line.sloping.0);
    (by_foot * line.slope, by_full * line.slope)
}

#[cfg(test)]
mod tests;
