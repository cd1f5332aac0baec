//! What the points' intervals leave uncertain in each score.
//!
//! An error in a rule's points moves a score by that error times how far the match lies from its mean, since the start
//! was fitted to make up for the mean. The errors are taken to be independent, so they add in squares.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Ends;
use crate::infer::{Addend, Addends};
use crate::simd::{LANES, Lanes};

/// The squares of how far each class's score may lie below and above its value, at the worst of each term's matches,
/// by `some` of the addends.
#[simd]
pub(super) fn variances<S: Simd>(
    simd: S,
    addends: &Addends,
    some: &[Addend],
    terms: &[Ends<S>],
    variances: &mut [Ends<S>],
) {
    variances.fill([Lanes::splat(simd, 0.0); 2]);
    for addend in some.iter().filter(|addend| addend.has_intervals) {
        let [least, most] = addends.match_range(simd, addend, terms);
        if addend.typical == 0.0 && !most.any_above(0.0) {
            continue;
        }
        let (below, above) = ((addend.typical - least).max(0.0), (most - addend.typical).max(0.0));
        let (below, above) = (below * below, above * above);
        let either = below.max(above);
        for &(class, points) in addends.points(addend) {
            let (fewer, more) =
                ((points.value - points.lower).powi(2), (points.upper - points.value).powi(2));
            let [down, up] = variances[class];
            variances[class] = if fewer == more {
                [either.mul_add(more, down), either.mul_add(more, up)]
            } else {
                [down + (above * fewer).max(below * more), up + (above * more).max(below * fewer)]
            };
        }
    }
}

/// The same for grades. One error in a rule's step moves all the grades together, by more the further they are from the
/// prediction, so their doubt is measured from its score.
#[simd]
pub(super) fn of_grades<S: Simd>(
    simd: S,
    addends: &Addends,
    terms: &[Ends<S>],
    predictions: &[usize; LANES],
    all: &mut [Ends<S>],
) {
    let (starts, others) =
        addends.all.split_at(addends.all.partition_point(|it| addends.slots(it).is_empty()));
    variances(simd, addends, others, terms, all);
    let [down, up] = all[1];
    variances(simd, addends, starts, terms, all);
    let predicted = super::pick(simd, predictions, |grade, _| grade as f64);
    for (grade, [below, above]) in all.iter_mut().enumerate() {
        let steps = grade as f64 - predicted;
        *below = (steps * steps).mul_add(steps.if_above(0.0, down, up), *below);
        *above = (steps * steps).mul_add(steps.if_above(0.0, up, down), *above);
    }
}
