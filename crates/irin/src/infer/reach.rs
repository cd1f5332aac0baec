//! Which rows each rule speaks for.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Block, Inputs};
use crate::RuleBase;
use crate::base::Activation;
use crate::simd::LANES;

impl RuleBase {
    /// Calls `visit` with a rule's position, one of the `rows`, and how much of the row the rule has: its match
    /// in an absolute base, and its share of the activation in a normalised one. Pairs left out have 0.
    pub(crate) fn visit_matches(
        &self,
        inputs: &Inputs<'_>,
        rows: Range<usize>,
        visit: impl FnMut(usize, usize, f64),
    ) {
        dispatch!(Level::new(), simd => visit_blocks(simd, self, inputs, rows, visit));
    }
}

#[simd]
fn visit_blocks<S: Simd>(
    simd: S,
    base: &RuleBase,
    inputs: &Inputs<'_>,
    rows: Range<usize>,
    mut visit: impl FnMut(usize, usize, f64),
) {
    let mut block = Block::new(simd, base, &base.engine);
    for start in rows.clone().step_by(LANES) {
        let rows = start..rows.end.min(start + LANES);
        block.matches.load(simd, base, &base.engine, inputs, rows.clone());
        block.activate(simd);
        for (rule, weights) in block.fired() {
            let scale =
                if base.activation == Activation::Absolute { base.engine.pieces[rule].scale } else { 1.0 };
            for (row, share) in rows.clone().zip((weights / scale.max(f64::MIN_POSITIVE)).to_array()) {
                visit(rule, row, share);
            }
        }
    }
}
