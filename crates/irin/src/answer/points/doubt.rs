//! What the points' intervals leave uncertain in each score.
//!
//! An error in a rule's points moves a score by that error times how far the match lies from its mean, since the start
//! was fitted to make up for the mean. The errors are taken to be independent, so they add in squares.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Ends;
use crate::infer::Addends;
use crate::simd::Lanes;

/// The squares of how far each class's score may lie below and above its value, at the worst of each term's matches.
#[simd]
pub(super) fn variances<S: Simd>(simd: S, addends: &Addends, terms: &[Ends<S>], variances: &mut [Ends<S>]) {
    variances.fill([Lanes::splat(simd, 0.0); 2]);
    for addend in addends.all.iter().filter(|addend| addend.has_intervals) {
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
