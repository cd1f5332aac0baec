//! The range of a number's total, for a block of rows at a time.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::doubt;
use super::ranges::Ranges;
use crate::RuleBase;
use crate::answer::screen::screen;
use crate::answer::{Flag, Flags};
use crate::infer::{Addends, Inputs, Matches};
use crate::simd::{LANES, Lanes};

/// One row's total, in points.
#[derive(Debug, Clone, Copy)]
pub(in crate::answer) struct Total {
    pub value: f64,
    /// Over every exact value of the imprecise inputs.
    pub range: (f64, f64),
    /// How far the points' intervals may move it down and up.
    pub doubt: (f64, f64),
    pub flags: Flags,
}

/// Calls `visit` with each of the rows and its total. Returns false if a number is infinite.
#[simd]
pub(in crate::answer) fn visit_totals<S: Simd>(
    simd: S,
    base: &RuleBase,
    addends: &Addends,
    inputs: &Inputs<'_>,
    rows: Range<usize>,
    visit: &mut dyn FnMut(usize, Total),
) -> bool {
    let zero = Lanes::splat(simd, 0.0);
    let (mut matches, mut ranges) = (Matches::new(simd, &base.engine), Ranges::new(simd, base));
    let (mut scores, mut variances) = ([zero], [[zero; 2]]);
    let only_starts = if base.engine.used.contains(&true) { 0 } else { u32::MAX };
    for start in rows.clone().step_by(LANES) {
        let rows = start..rows.end.min(start + LANES);
        if !matches.load(simd, base, &base.engine, inputs, rows.clone()) {
            return false;
        }
        let (mut flags, to_cover) = screen(simd, base, inputs, rows.clone());
        flags.raise(Flag::NoRuleFired, only_starts);
        addends.score(simd, &matches.terms, &mut scores);
        ranges.start(simd, &matches.terms, &scores, &[0; LANES]);
        if to_cover != 0 {
            ranges.cover(simd, addends, inputs, rows.clone(), &matches.terms, &[0; LANES]);
        }
        doubt::variances(simd, addends, &addends.all, &ranges.terms, &mut variances);
        let [values, least, most, down, up] = [
            scores[0].to_array(),
            ranges.scores[0][0].to_array(),
            ranges.scores[0][1].to_array(),
            variances[0][0].sqrt().to_array(),
            variances[0][1].sqrt().to_array(),
        ];
        for (lane, row) in rows.enumerate() {
            let (range, doubt) = ((least[lane], most[lane]), (down[lane], up[lane]));
            visit(row, Total { value: values[lane], range, doubt, flags: flags.of_row(lane) });
        }
    }
    true
}
