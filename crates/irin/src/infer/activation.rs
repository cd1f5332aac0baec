//! From matches to the rules' weights as evidence. Only the rules that match some row are visited.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::engine::Engine;
use super::matches::Matches;
use super::tree::Node;
use crate::base::Activation;
use crate::simd::{LEAST_LOG, LOG_ZERO, Lanes};

/// The rules that match some row of a block.
pub(super) struct Activations<S: Simd> {
    /// Each one's position, and a bit for each row that it matches.
    pub rules: Vec<(u32, u32)>,
    /// Each one's scaled match, or the logarithm of that, until [`weigh`] makes it a weight.
    pub weights: Vec<Lanes<S>>,
    /// For each of the tree's gates, the rows that it matches.
    gates: Vec<u32>,
    /// For each depth of the tree, the match of the conditions above, and the rows that they match.
    path: Vec<(Lanes<S>, u32)>,
}

impl<S: Simd> Activations<S> {
    pub fn new(simd: S, engine: &Engine) -> Self {
        let full = Lanes::splat(simd, if engine.logarithmic { 0.0 } else { 1.0 });
        // Enough for a compact base never to grow, which one row would notice.
        let room = engine.pieces.len().min(128);
        Self {
            rules: Vec::with_capacity(room),
            weights: Vec::with_capacity(room),
            gates: vec![0; engine.tree.gates.len()],
            path: vec![(full, u32::MAX); engine.tree.height + 1],
        }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Lanes<S>)> {
        self.rules.iter().map(|&(rule, _)| rule as usize).zip(self.weights.iter().copied())
    }

    #[simd]
    pub fn find(&mut self, simd: S, engine: &Engine, matches: &Matches<S>) {
        self.rules.clear();
        self.weights.clear();
        if engine.logarithmic {
            self.walk::<true>(simd, engine, matches);
        } else {
            self.walk::<false>(simd, engine, matches);
        }
    }

    #[inline(always)]
    fn walk<const LOGARITHMIC: bool>(&mut self, simd: S, engine: &Engine, matches: &Matches<S>) {
        let none = if LOGARITHMIC { LEAST_LOG } else { 0.0 };
        for (gate, &slot) in self.gates.iter_mut().zip(&engine.tree.gates) {
            *gate = matches.terms[slot].bits_above(none);
        }
        let mut next = 0;
        while let Some(node) = engine.tree.nodes.get(next) {
            let (above, rows) = &self.path[node.depth as usize];
            let mut rows = rows & self.gates.get(node.gate as usize).unwrap_or(&u32::MAX);
            if rows != 0 {
                let steps = &engine.tree.steps[node.steps()];
                let matched = if LOGARITHMIC {
                    matches.add_logarithms(simd, engine, steps, *above)
                } else {
                    matches.multiply(engine, steps, *above)
                };
                if steps.len() > 1 || node.gate == Node::NONE {
                    rows = matched.bits_above(none);
                }
                if node.rule == Node::NONE {
                    self.path[node.depth as usize + 1] = (matched, rows);
                } else if rows != 0 {
                    let piece = &engine.pieces[node.rule as usize];
                    self.rules.push((node.rule, rows));
                    self.weights.push(if LOGARITHMIC {
                        matched + piece.log_scale
                    } else {
                        matched * piece.scale
                    });
                }
            }
            next = if rows == 0 { node.end as usize } else { next + 1 };
        }
    }
}

/// Turns scaled matches into weights as evidence. Returns a number above 0 in the rows where any rule fires.
#[simd]
pub(super) fn weigh<S: Simd>(
    simd: S,
    weights: &mut [Lanes<S>],
    engine: &Engine,
    activation: Activation,
) -> Lanes<S> {
    let normalised = activation == Activation::Normalised;
    let mut total = Lanes::splat(simd, 0.0);
    if engine.logarithmic {
        let shift = if normalised { greatest_logarithm(simd, weights) } else { total };
        for weight in weights.iter_mut() {
            *weight = (*weight - shift).exp();
            total += *weight;
        }
    } else {
        for &weight in weights.iter() {
            total += weight;
        }
    }
    if !normalised {
        return total;
    }
    let inverse = total.if_above(f64::MIN_POSITIVE, 1.0 / total, 0.0);
    for weight in weights {
        *weight *= inverse;
    }
    inverse
}

/// What to subtract from the logarithms so that their exponentials cannot all underflow.
#[inline(always)]
fn greatest_logarithm<S: Simd>(simd: S, logarithms: &[Lanes<S>]) -> Lanes<S> {
    let mut greatest = Lanes::splat(simd, LOG_ZERO);
    for &logarithm in logarithms {
        greatest = greatest.max(logarithm);
    }
    // Where even the greatest is the logarithm of 0, no rule fires and nothing may be rescaled.
    greatest.if_above(LEAST_LOG, greatest, 0.0)
}
