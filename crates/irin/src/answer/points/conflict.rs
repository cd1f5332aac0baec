//! Which rows have strong evidence on both sides.
//!
//! The sides are the two classes with the greatest scores. Evidence is measured from a typical case, and each
//! attribute's own effect counts as one piece, so that the ramps of one curve cannot disagree with each other. Only
//! each side's strongest piece counts, since with many attributes weak ones add up on both sides of any case.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use crate::base::DOUBLING;
use crate::infer::Addends;
use crate::simd::Lanes;

/// Each side must raise its odds at least fourfold.
const STRONG: f64 = 2.0 * DOUBLING;
/// The weaker side must have at least this share of the stronger's points.
const CLOSE: f64 = 2.0 / 3.0;

/// A bit for each row in conflict. `sides` is room for a number for each class.
#[simd]
pub(super) fn rows<S: Simd>(
    simd: S,
    addends: &Addends,
    terms: &[Lanes<S>],
    scores: &[Lanes<S>],
    sides: &mut [Lanes<S>],
) -> u32 {
    mark_sides(simd, scores, sides);
    let zero = Lanes::splat(simd, 0.0);
    let (mut first, mut second) = (zero, zero);
    for piece in addends.pieces() {
        let mut evidence = zero;
        for addend in piece {
            let departure = addends.matched(simd, addend, terms) - addend.typical;
            if addend.typical > 0.0 || departure.any_above(0.0) {
                let mut margin = zero;
                for &(class, points) in addends.points(addend) {
                    margin = sides[class].mul_add(points.value, margin);
                }
                evidence = departure.mul_add(margin, evidence);
            }
        }
        (first, second) = (first.max(evidence), second.max(0.0 - evidence));
    }
    let weaker = first.min(second);
    weaker.if_above(first.max(second) * CLOSE, weaker, 0.0).bits_above(STRONG.next_down())
}

/// Writes 1 for each row's greatest score, -1 for the next, and 0 for the rest.
#[inline(always)]
fn mark_sides<S: Simd>(simd: S, scores: &[Lanes<S>], sides: &mut [Lanes<S>]) {
    let (none, lowest) = (Lanes::splat(simd, -1.0), Lanes::splat(simd, f64::MIN));
    let (mut leader, mut rival, mut first, mut second) = (none, none, lowest, lowest);
    for (class, &score) in scores.iter().enumerate() {
        rival = score.if_above(first, leader, score.if_above(second, class as f64, rival));
        leader = score.if_above(first, class as f64, leader);
        (first, second) = (first.max(score), second.max(first.min(score)));
    }
    for (class, side) in sides.iter_mut().enumerate() {
        let (from_leader, from_rival) = (leader - class as f64, rival - class as f64);
        *side = (from_leader * from_leader).if_above(
            0.0,
            (from_rival * from_rival).if_above(0.0, 0.0, -1.0),
            1.0,
        );
    }
}
