//! The numbers that training changes, apart from the base that they belong to.

use std::ops::Range;

use crate::base::Definition;
use crate::infer::Side;

/// One number for each belief, rule and attribute: its value, or a slope with respect to it.
#[derive(Debug, Clone, PartialEq)]
pub(super) struct Parameters {
    /// Rule after rule: its beliefs, or its lower ends and then its upper ends.
    pub beliefs: Vec<f64>,
    pub weights: Vec<f64>,
    pub exponents: Vec<f64>,
    /// The length of one rule's run in `beliefs`.
    per_rule: usize,
}

impl Parameters {
    pub fn zeros(base: &Definition) -> Self {
        let per_rule = Side::all(base).len() * base.classes.len();
        Self {
            beliefs: vec![0.0; base.rules.len() * per_rule],
            weights: vec![0.0; base.rules.len()],
            exponents: vec![0.0; base.attributes.len()],
            per_rule,
        }
    }

    /// One rule's places in `beliefs`.
    #[inline(always)]
    pub fn run(&self, rule: usize) -> Range<usize> {
        rule * self.per_rule..(rule + 1) * self.per_rule
    }

    #[inline(always)]
    pub fn beliefs_of(&mut self, rule: usize) -> &mut [f64] {
        let run = self.run(rule);
        &mut self.beliefs[run]
    }

    pub fn iter(&self) -> impl Iterator<Item = f64> {
        self.beliefs.iter().chain(&self.weights).chain(&self.exponents).copied()
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = &mut f64> {
        self.beliefs.iter_mut().chain(&mut self.weights).chain(&mut self.exponents)
    }
}
