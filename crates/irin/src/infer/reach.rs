//! Which rows each rule speaks for.

use std::ops::Range;

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use super::{Block, Inputs, Origin};
use crate::RuleBase;
use crate::base::Activation;
use crate::simd::LANES;

impl RuleBase {
    /// Calls `visit` with a rule's position, one of the `rows`, and how much of the row the rule has: its match
    /// in an absolute base, and its share of the activation in a normalised one. Pairs left out have 0.
    ///
    /// Where the rules give points it is the match of what is known, so that a gap is not counted as an observation.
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
        if let Some(addends) = &base.engine.addends {
            let terms = &mut block.matches.terms;
            for feed in &base.engine.feeds {
                let Some(unknown) = feed.unknown else { continue };
                for term in &feed.terms {
                    terms[term.slot] = terms[unknown].mul_add(-term.if_missing, terms[term.slot]).max(0.0);
                }
            }
            for addend in &addends.all {
                let matched = addends.matched(simd, addend, terms);
                if let (Origin::Rule(rule), true) = (addend.origin, matched.any_above(0.0)) {
                    rows.clone().zip(matched.to_array()).for_each(|(row, share)| visit(rule, row, share));
                }
            }
            continue;
        }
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
