//! From matches to the rules' weights as evidence. Only the rules that match some row are visited.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::engine::Engine;
use super::matches::Matches;
use super::tree::NodeKind;
use crate::base::Activation;
use crate::simd::{LEAST_LOG, LOG_ZERO, Lanes};

pub(super) struct Activations<S: Simd> {
    /// The positions of the rules that match some row.
    rules: Vec<usize>,
    /// One for each of those.
    weights: Vec<Lanes<S>>,
    /// Above 0 in the rows where any rule fires.
    pub total: Lanes<S>,
    /// The match of the conditions above each depth of the tree.
    path: Vec<Lanes<S>>,
}

impl<S: Simd> Activations<S> {
    pub fn new(simd: S, engine: &Engine) -> Self {
        let total = Lanes::splat(simd, 0.0);
        Self { rules: Vec::new(), weights: Vec::new(), total, path: vec![total; engine.tree.height + 1] }
    }

    #[inline(always)]
    pub fn iter(&self) -> impl Iterator<Item = (usize, Lanes<S>)> {
        self.rules.iter().copied().zip(self.weights.iter().copied())
    }

    #[simd]
    pub fn find(&mut self, simd: S, engine: &Engine, matches: &Matches<S>, activation: Activation) {
        let normalised = activation == Activation::Normalised;
        let mut total = Lanes::splat(simd, 0.0);
        if engine.logarithmic {
            self.walk::<true>(simd, engine, matches);
            let shift = if normalised { self.greatest_logarithm(simd) } else { total };
            for weight in &mut self.weights {
                *weight = (*weight - shift).exp();
                total += *weight;
            }
        } else {
            self.walk::<false>(simd, engine, matches);
            for &weight in &self.weights {
                total += weight;
            }
        }
        if normalised {
            let inverse = total.if_above(f64::MIN_POSITIVE, 1.0 / total, 0.0);
            for weight in &mut self.weights {
                *weight *= inverse;
            }
        }
        self.total = total;
    }

    /// Lists each rule that matches some row, with its scaled match or the logarithm of that.
    #[inline(always)]
    fn walk<const LOGARITHMIC: bool>(&mut self, simd: S, engine: &Engine, matches: &Matches<S>) {
        let (full, none) = if LOGARITHMIC { (0.0, LEAST_LOG) } else { (1.0, 0.0) };
        self.rules.clear();
        self.weights.clear();
        self.path[0] = Lanes::splat(simd, full);
        let mut next = 0;
        while let Some(node) = engine.tree.nodes.get(next) {
            next += 1;
            let (above, steps) = (self.path[node.depth], &engine.tree.steps[node.steps.clone()]);
            let matched = if LOGARITHMIC {
                matches.add_logarithms(simd, engine, steps, above)
            } else {
                matches.multiply(engine, steps, above)
            };
            match (node.kind, matched.any_above(none)) {
                (NodeKind::Branch { .. }, true) => self.path[node.depth + 1] = matched,
                (NodeKind::Branch { end }, false) => next = end,
                (NodeKind::Rule(rule), true) => {
                    let piece = &engine.pieces[rule];
                    self.rules.push(rule);
                    self.weights.push(if LOGARITHMIC {
                        matched + piece.log_scale
                    } else {
                        matched * piece.scale
                    });
                }
                (NodeKind::Rule(_), false) => {}
            }
        }
    }

    /// What to subtract from the logarithms so that their exponentials cannot all underflow.
    #[inline(always)]
    fn greatest_logarithm(&self, simd: S) -> Lanes<S> {
        let mut greatest = Lanes::splat(simd, LOG_ZERO);
        for &weight in &self.weights {
            greatest = greatest.max(weight);
        }
        // Where even the greatest is the logarithm of 0, no rule fires and nothing may be rescaled.
        greatest.if_above(LEAST_LOG, greatest, 0.0)
    }
}
