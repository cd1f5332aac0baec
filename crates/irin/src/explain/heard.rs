//! The rules that fire in one row, as pieces of evidence.

use fearless_simd::Simd;
use irin_evidence::{Evidence, Trace};

use crate::Definition;
use crate::base::{Activation, Combination};
use crate::infer::Block;

/// One rule that fires.
pub(crate) struct Heard {
    pub position: usize,
    pub weight: f64,
    pub reliability: f64,
    /// The mean completeness of its inputs, which scales its beliefs.
    pub completeness: f64,
}

impl Heard {
    /// The rules that fire in one lane of an activated block, in the base's order.
    pub fn all<S: Simd>(block: &Block<'_, S>, lane: usize) -> Vec<Self> {
        let fired = block.fired().filter(|(_, activation)| activation.lane(lane) > 0.0);
        let heard = fired.map(|(position, activation)| {
            let (rule, activation) = (&block.base.rules[position], activation.lane(lane));
            let (weight, reliability) = match block.base.activation {
                Activation::Normalised => (activation, rule.reliability.unwrap_or(activation)),
                Activation::Absolute | Activation::Points => {
                    let reliability = rule.reliability.unwrap_or(rule.weight);
                    (activation * (1.0 - reliability), reliability)
                }
            };
            let completeness = block.completeness(block.simd, &block.engine.pieces[position]);
            let completeness = completeness.map_or(1.0, |known| known.lane(lane));
            Self { position, weight: weight.min(1.0), reliability: reliability.min(1.0), completeness }
        });
        let mut heard: Vec<Self> = heard.collect();
        heard.sort_by_key(|rule| rule.position);
        heard
    }

    /// The weight that would give it the same effect under the ER algorithm.
    pub fn strength(&self) -> f64 {
        self.weight / (self.weight + (1.0 - self.reliability))
    }

    pub fn beliefs(&self, base: &Definition) -> impl Iterator<Item = f64> {
        base.rules[self.position].belief.iter().map(|belief| belief * self.completeness)
    }

    /// Where the ignorance of these rules' combination comes from, if they have one and it can hold any.
    pub fn trace(base: &Definition, heard: &[Self]) -> Option<Trace> {
        if base.combination == Combination::Ends {
            return None;
        }
        let beliefs: Vec<f64> = heard.iter().flat_map(|rule| rule.beliefs(base)).collect();
        let (weights, reliabilities): (Vec<f64>, Vec<f64>) =
            heard.iter().map(|rule| (rule.weight, rule.reliability)).unzip();
        // The paper analyses the ER algorithm apart, as there a weight cannot move without its reliability.
        let stated = base.activation == Activation::Absolute
            || heard.iter().any(|rule| base.rules[rule.position].reliability.is_some());
        Evidence::new(&beliefs, &weights, stated.then_some(&reliabilities)).and_then(|it| it.trace()).ok()
    }
}
