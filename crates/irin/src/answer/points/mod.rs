//! Full answers from a base that gives points.
//!
//! Two things widen a score into a range. [`ranges`] covers every exact value of the imprecise inputs, and is
//! guaranteed. [`doubt`] adds what the points' intervals leave uncertain, as independent errors. [`bounds`] then
//! turns the ranges of the scores into those of the probabilities.

mod bounds;
mod conflict;
mod doubt;
mod number;
mod own;
mod ranges;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::pass::Part;
use super::screen::screen;
use super::{ErrorCosts, Flag};
use crate::RuleBase;
use crate::base::NATS_PER_POINT;
use crate::infer::{Addends, Inputs, Matches, to_probabilities};
use crate::simd::{LANES, Lanes};
use bounds::Bounds;
pub(super) use number::{Total, visit_totals};
use ranges::Ranges;

/// A class this few points behind may have been put there by rounding.
const TIE: f64 = 1e-9;

/// The least and the most of something, for each row of a block.
type Ends<S> = [Lanes<S>; 2];

/// Returns false if a number is infinite.
#[simd]
pub(super) fn fill<S: Simd>(
    simd: S,
    part: &mut Part<'_>,
    base: &RuleBase,
    addends: &Addends,
    inputs: &Inputs<'_>,
    costs: &ErrorCosts,
) -> bool {
    let (classes, zero) = (base.classes.len(), Lanes::splat(simd, 0.0));
    let (mut matches, mut ranges) = (Matches::new(simd, &base.engine), Ranges::new(simd, base));
    let (mut scores, mut spare) = (vec![zero; classes], vec![zero; classes]);
    let (mut variances, mut bounds) = (vec![[zero; 2]; classes], Bounds::new(simd, classes));
    let mut possible = vec![0; classes];
    // Matching no rule is ordinary where ramps are measured from their foot, and no reason to be careful.
    let only_starts = if base.engine.used.contains(&true) { 0 } else { u32::MAX };
    for start in (0..part.prediction.len()).step_by(LANES) {
        let count = LANES.min(part.prediction.len() - start);
        let rows = part.first + start..part.first + start + count;
        if !matches.load(simd, base, &base.engine, inputs, rows.clone()) {
            return false;
        }
        let (mut flags, to_cover) = screen(simd, base, inputs, rows.clone());
        addends.score(simd, &matches.terms, &mut scores);
        flags.raise(Flag::NoRuleFired, only_starts);
        flags.raise(Flag::Conflict, conflict::rows(simd, addends, &matches.terms, &scores, &mut spare));

        let (probabilities, cells) = (&mut spare, start * classes..(start + count) * classes);
        probabilities.copy_from_slice(&scores);
        to_probabilities(simd, probabilities);
        for (class, probability) in probabilities.iter().enumerate() {
            probability.min(1.0).scatter(&mut part.probability[cells.clone()], classes, class);
        }
        part.belief[cells.clone()].copy_from_slice(&part.probability[cells.clone()]);
        let mut predictions = [0; LANES];
        for (prediction, row) in
            predictions.iter_mut().zip(part.probability[cells.clone()].chunks_exact(classes))
        {
            *prediction = costs.decide(row);
        }
        part.prediction[start..][..count].copy_from_slice(&predictions[..count]);

        ranges.start(simd, &matches.terms, &scores, &predictions);
        if to_cover != 0 {
            ranges.cover(simd, addends, inputs, rows, &matches.terms, &predictions);
        }
        if base.has_grades() {
            doubt::of_grades(simd, addends, &ranges.terms, &predictions, &mut variances);
        } else {
            doubt::variances(simd, addends, &addends.all, &ranges.terms, &mut variances);
        }
        bounds.find(simd, &ranges.scores, &variances);
        if to_cover != 0 && classes > 2 {
            bounds.tighten(simd, &ranges.leads, &variances);
        }
        for (class, ([lower, upper], probability)) in bounds.ends.iter().zip(&*probabilities).enumerate() {
            let probability = probability.min(1.0);
            lower.min(probability).scatter(&mut part.lower[cells.clone()], classes, class);
            upper.max(probability).scatter(&mut part.upper[cells.clone()], classes, class);
        }

        add_doubt(simd, &mut ranges.leads, &variances, &predictions);
        find_possible(simd, &mut ranges.leads, &predictions, costs, &mut possible);
        let (mut once, mut twice) = (0, 0);
        for &rows in &possible {
            (once, twice) = (once | rows, twice | (once & rows));
        }
        let unsettled = twice | flags.unfamiliar();
        for (lane, row) in part.possible[cells].chunks_exact_mut(classes).enumerate() {
            row.iter_mut().zip(&possible).for_each(|(possible, rows)| *possible = rows >> lane & 1 == 1);
            part.settled[start + lane] = unsettled >> lane & 1 == 0;
            part.flags[start + lane] = flags.of_row(lane);
        }
    }
    true
}

/// Each row's number from the class that it has in `classes`.
#[inline(always)]
fn pick<S: Simd>(simd: S, classes: &[usize; LANES], number: impl Fn(usize, usize) -> f64) -> Lanes<S> {
    Lanes::load(simd, &std::array::from_fn(|lane| number(classes[lane], lane)))
}

/// Widens each class's lead over the prediction by the doubt in both their scores.
#[simd]
fn add_doubt<S: Simd>(simd: S, leads: &mut [Ends<S>], variances: &[Ends<S>], predictions: &[usize; LANES]) {
    let falls = pick(simd, predictions, |class, lane| variances[class][0].lane(lane));
    let rises = pick(simd, predictions, |class, lane| variances[class][1].lane(lane));
    for ([least, most], [down, up]) in leads.iter_mut().zip(variances) {
        (*least, *most) = (*least - (*down + rises).sqrt() - TIE, *most + (*up + falls).sqrt() + TIE);
    }
    close_own_lead(leads, predictions);
}

/// A prediction's lead over itself is 0, whatever its score.
#[inline(always)]
fn close_own_lead<S: Simd>(leads: &mut [Ends<S>], predictions: &[usize; LANES]) {
    for (lane, &prediction) in predictions.iter().enumerate() {
        leads[prediction].iter_mut().for_each(|end| end.set_lane(lane, 0.0));
    }
}

/// For each class, a bit for each row in which it might be as good a decision as the prediction. Where errors have
/// costs, the leads are left as odds.
#[simd]
fn find_possible<S: Simd>(
    simd: S,
    leads: &mut [Ends<S>],
    predictions: &[usize; LANES],
    costs: &ErrorCosts,
    possible: &mut [u32],
) {
    if costs.are_alike() {
        for (rows, [_, most]) in possible.iter_mut().zip(leads) {
            *rows = most.bits_above(-f64::MIN_POSITIVE);
        }
        return;
    }
    for [least, most] in leads.iter_mut() {
        let nats = *most * NATS_PER_POINT;
        *most = nats.if_above(bounds::LARGEST_EXPONENT, f64::INFINITY, nats.exp());
        *least = (*least * NATS_PER_POINT).min(bounds::LARGEST_EXPONENT).exp();
    }
    possible.fill(0);
    for (lane, &prediction) in predictions.iter().enumerate() {
        let odds = |class: usize| (leads[class][0].lane(lane), leads[class][1].lane(lane));
        for (rival, rows) in possible.iter_mut().enumerate() {
            *rows |= u32::from(costs.might_tie(rival, prediction, odds)) << lane;
        }
    }
}
