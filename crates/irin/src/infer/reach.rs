//! Which rows each rule speaks for.

use std::ops::Range;

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;

use super::{Block, Inputs, Origin};
use crate::RuleBase;
use crate::base::Activation;
use crate::simd::{LANES, dispatch};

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

#[cfg(test)]
mod tests {
    use super::*;
    use crate::{Column, Table};

    #[test]
    fn rules_that_give_points_reach_only_what_is_known() {
        let base = RuleBase::from_toml(
            "format = 2\nactivation = 'points'\nclasses = ['a', 'b']
             attributes = { x.quantiles = [0, 4], y.quantiles = [0, 4] }
             rules.start.then.b = 1
             rules.R1 = { if.x = 'rising from 0 to 4', then.b = 5 }
             rules.R2 = { if = { x = 'at least 1', y = 'rising from 0 to 4' }, then.b = 0 }",
        )
        .unwrap();
        let (x, y) = (vec![1.0, f64::NAN, 4.0], vec![2.0, 4.0, f64::NAN]);
        let table = Table::new([("x", Column::numbers(x)), ("y", Column::numbers(y))]).unwrap();
        let mut shares = [[0.0; 3]; 3];
        base.visit_matches(&Inputs::bind(&base, &table).unwrap(), 0..3, |rule, row, share| {
            shares[rule][row] = share
        });
        assert_eq!(shares, [[1.0; 3], [0.25, 0.0, 1.0], [0.5, 0.0, 0.0]]);
    }
}
