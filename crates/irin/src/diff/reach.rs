//! Which rows each rule speaks for.

use fearless_simd::{Level, Simd, dispatch};
use fearless_simd_macros::simd;

use crate::base::Activation;
use crate::infer::{Block, Inputs};
use crate::simd::LANES;
use crate::{Result, RuleBase, Table};

/// Calls `visit` with a rule's position, a row, and how much of the row the rule has, wherever that is above
/// 0: its match in an absolute base, and its share of the activation in a normalised one.
pub(super) fn visit(
    base: &RuleBase,
    table: &Table<'_>,
    mut visit: impl FnMut(usize, usize, f64),
) -> Result<()> {
    let inputs = Inputs::bind(base, table)?;
    let finite = dispatch!(Level::new(), simd => visit_blocks(simd, base, &inputs, &mut visit));
    if finite { Ok(()) } else { inputs.check_finite(&base.attributes) }
}

#[simd]
fn visit_blocks<S: Simd>(
    simd: S,
    base: &RuleBase,
    inputs: &Inputs<'_>,
    visit: &mut dyn FnMut(usize, usize, f64),
) -> bool {
    let mut block = Block::new(simd, base, &base.engine);
    for start in (0..inputs.rows()).step_by(LANES) {
        let rows = start..inputs.rows().min(start + LANES);
        if !block.infer(inputs, rows.clone()) {
            return false;
        }
        for (rule, weights) in block.fired() {
            let scale =
                if base.activation == Activation::Absolute { base.engine.pieces[rule].scale } else { 1.0 };
            for (row, weight) in rows.clone().zip(weights.to_array()).filter(|(_, weight)| *weight > 0.0) {
                visit(rule, row, weight / scale);
            }
        }
    }
    true
}
