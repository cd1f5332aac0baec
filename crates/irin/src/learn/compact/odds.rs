//! The rules' combined verdict on one batch, in single precision.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use super::draft::Draft;
use super::objective::Objective;
use super::sample::Batch;
use super::strip::{Strip, VECTORS};

/// Odds are held below this, which no probability notices, so that their sum stays finite.
const GREATEST_ODDS: f32 = 1e30;

#[derive(Debug, Clone)]
pub struct Odds {
    /// For each class, the product of the rules' factors.
    pub products: Vec<Strip>,
    /// The product of the rules' 1 + z h, and after [`Odds::finish`] its inverse.
    pub certainty: Strip,
    /// What turns a product into an unnormalised probability: the class's share of the ignorance, less 1.
    pub offset: Strip,
    /// The sum of the unnormalised probabilities.
    pub total: Strip,
}

impl Odds {
    pub fn new(classes: usize) -> Self {
        Self {
            products: vec![Strip::ONE; classes],
            certainty: Strip::ONE,
            offset: Strip::ZERO,
            total: Strip::ZERO,
        }
    }

    /// Combines the rules, and leaves each one's damped match z / (1 + z h) in `damped`.
    #[inline(always)]
    pub fn combine<S: Simd>(
        &mut self,
        simd: S,
        objective: &Objective<'_>,
        rules: &[Draft],
        batch: &Batch,
        damped: &mut [Strip],
    ) {
        self.products.fill(Strip::ONE);
        self.certainty = Strip::ONE;
        for (rule, damped) in rules.iter().zip(damped) {
            *damped = Strip::ONE;
            for clause in &rule.clauses {
                clause.apply(simd, objective.axes, batch, damped);
            }
            let doubt = objective.doubt(rule);
            for v in 0..VECTORS {
                let factor = damped.get(simd, v).mul_add(doubt, 1.0);
                damped.set(v, damped.get(simd, v) / factor);
                self.certainty.set(v, self.certainty.get(simd, v) * factor);
            }
            for (class, evidence) in rule.believed() {
                let product = &mut self.products[class];
                for v in 0..VECTORS {
                    product.set(v, product.get(simd, v) * damped.get(simd, v).mul_add(evidence, 1.0));
                }
            }
        }
        self.finish(simd);
    }

    #[inline(always)]
    fn finish<S: Simd>(&mut self, simd: S) {
        let share = 1.0 / self.products.len() as f32;
        for v in 0..VECTORS {
            let certainty = self.certainty.get(simd, v).recip();
            self.certainty.set(v, certainty);
            self.offset.set(v, certainty.mul_add(-share, share - 1.0));
        }
        self.sum(simd);
    }

    /// Brings `total` up to date with the products.
    #[inline(always)]
    pub fn sum<S: Simd>(&mut self, simd: S) {
        self.total = Strip::ZERO;
        for class in 0..self.products.len() {
            for v in 0..VECTORS {
                let product = self.products[class].get(simd, v).min(GREATEST_ODDS);
                self.products[class].set(v, product);
                self.total.set(v, self.total.get(simd, v) + self.mass(simd, class, v));
            }
        }
    }

    #[inline(always)]
    pub fn into_probabilities<S: Simd>(mut self, simd: S) -> Vec<Strip> {
        for class in 0..self.products.len() {
            for v in 0..VECTORS {
                let probability = self.mass(simd, class, v) / self.total.get(simd, v);
                self.products[class].set(v, probability);
            }
        }
        self.products
    }

    /// A class's unnormalised probability.
    #[inline(always)]
    pub fn mass<S: Simd>(&self, simd: S, class: usize, vector: usize) -> f32x16<S> {
        (self.products[class].get(simd, vector) + self.offset.get(simd, vector)).max(1e-6)
    }
}
