//! The place of one rule among the others: what any rule with its beliefs would do to the loss.
//!
//! With the others fixed, a rule whose damped match is x changes a row's loss by
//! w ln(1 + B x) - sum over classes of T_c ln(1 + A_c x). Finding A and B once makes each trial cheap.

use fearless_simd::f32x16;
use fearless_simd::prelude::*;
use fearless_simd_macros::simd;

use super::draft::{Clause, Draft};
use super::objective::Objective;
use super::odds::Odds;
use super::proposal::{Stake, Stakes};
use super::sample::Batch;
use super::strip::{Strip, VECTORS, ln, zero};

/// The verdict of the rules in place, on a window of batches, and room to try another beside them.
pub struct Vacancy<'a, S: Simd> {
    pub simd: S,
    pub objective: &'a Objective<'a>,
    pub batches: Vec<&'a Batch>,
    pub odds: Vec<Odds>,
    /// Each class's share of the window.
    shares: Vec<f32>,
    /// The classes that the rules on trial believe in.
    classes: Vec<usize>,
    /// The sum of the evidence that `responses` was found for.
    evidence: f32,
    /// For each batch, B and then each A.
    responses: Vec<Strip>,
    /// The match of the rule last tried, for each batch.
    pub matched: Vec<Strip>,
}

impl<'a, S: Simd> Vacancy<'a, S> {
    #[simd]
    pub fn new(simd: S, objective: &'a Objective<'a>, batches: Vec<&'a Batch>, rules: &[Draft]) -> Self {
        let mut odds = vec![Odds::new(rules[0].evidence.len()); batches.len()];
        let mut damped = vec![Strip::ZERO; rules.len()];
        for (odds, batch) in odds.iter_mut().zip(&batches) {
            odds.combine(simd, objective, rules, batch, &mut damped);
        }
        let matched = vec![Strip::ZERO; batches.len()];
        let mut shares = vec![0.0; rules[0].evidence.len()];
        for batch in &batches {
            for (share, targets) in shares.iter_mut().zip(&batch.targets) {
                *share += targets.dot(simd, &Strip::ONE) / batches.len() as f32;
            }
        }
        Self {
            simd,
            objective,
            batches,
            odds,
            shares,
            classes: Vec::new(),
            evidence: 1.0,
            responses: Vec::new(),
            matched,
        }
    }

    /// What turns a sum over the window into a sum over the training rows.
    fn per_batch(&self) -> f32 {
        self.objective.rows / self.batches.len() as f32
    }

    /// How far the loss would rise without one of the rules in place.
    pub fn worth(&mut self, rule: &Draft) -> f32 {
        self.shift(self.simd, rule, false);
        self.open_for(self.simd, rule);
        let change = self.try_rule(&mut rule.clone(), 0);
        self.shift(self.simd, rule, true);
        self.objective.boldness(rule) - change
    }

    /// Finds the clauses' joint match, and returns its coverage.
    #[simd]
    pub fn set_match(&mut self, simd: S, clauses: &[Clause]) -> f32 {
        let mut coverage = 0.0;
        for (matched, batch) in self.matched.iter_mut().zip(&self.batches) {
            *matched = Strip::ONE;
            for clause in clauses {
                clause.apply(simd, self.objective.axes, batch, matched);
            }
            coverage += matched.dot(simd, &batch.weights);
        }
        coverage / self.batches.len() as f32
    }

    /// The odds of a class among the rows of the last match, over its odds among all rows.
    #[simd]
    pub fn lift(&self, simd: S, class: usize, coverage: f32) -> f32 {
        let mut matched = 0.0;
        for (own, batch) in self.matched.iter().zip(&self.batches) {
            matched += own.dot(simd, &batch.targets[class]) / self.batches.len() as f32;
        }
        matched * (1.0 - self.shares[class]) / ((coverage - matched) * self.shares[class]).max(1e-12)
    }

    /// Puts a rule in place, or takes one out. The ignorance stays as it was, which is close enough.
    #[simd]
    pub fn shift(&mut self, simd: S, rule: &Draft, inward: bool) {
        self.set_match(simd, &rule.clauses);
        let doubt = self.objective.doubt(rule);
        for (odds, matched) in self.odds.iter_mut().zip(&self.matched) {
            for (class, evidence) in rule.believed() {
                let product = &mut odds.products[class];
                for v in 0..VECTORS {
                    let factor = damp(matched.get(simd, v), doubt).mul_add(evidence, 1.0);
                    let before = product.get(simd, v);
                    product.set(v, if inward { before * factor } else { (before / factor).max(1.0) });
                }
            }
            odds.sum(simd);
        }
    }

    /// Prepares to try rules whose evidence is in proportion to this one's.
    #[simd]
    pub fn open_for(&mut self, simd: S, rule: &Draft) {
        self.classes = rule.believed().map(|(class, _)| class).collect();
        self.evidence = rule.evidence.iter().sum();
        self.responses.resize(self.batches.len() * (1 + self.classes.len()), Strip::ZERO);
        for (odds, responses) in self.odds.iter().zip(self.responses.chunks_exact_mut(1 + self.classes.len()))
        {
            for v in 0..VECTORS {
                let mut sum = zero(simd);
                for (&class, response) in self.classes.iter().zip(&mut responses[1..]) {
                    let added = odds.products[class].get(simd, v) * rule.evidence[class];
                    response.set(v, added / odds.mass(simd, class, v));
                    sum += added;
                }
                responses[0].set(v, sum / odds.total.get(simd, v));
            }
        }
    }

    /// For one vector of rows, the rule's change in loss, and that change's first two derivatives by the
    /// logarithm of its strength.
    #[inline(always)]
    fn effect(&self, simd: S, batch: usize, v: usize, strength: f32, doubt: f32) -> [f32x16<S>; 3] {
        let responses = &self.responses[batch * (1 + self.classes.len())..];
        let matched = self.matched[batch].get(simd, v);
        let kept = matched.mul_add(doubt, 1.0).approximate_recip();
        let damped = matched * kept * strength;
        let [mut change, mut slope, mut bend] =
            term(self.batches[batch].weights.get(simd, v), responses[0].get(simd, v) * damped);
        for (&class, response) in self.classes.iter().zip(&responses[1..]) {
            let own = term(self.batches[batch].targets[class].get(simd, v), response.get(simd, v) * damped);
            (change, slope, bend) = (change - own[0], slope - own[1], bend - own[2]);
        }
        [change, slope * kept, bend * kept * kept]
    }

    fn strength_and_doubt(&self, rule: &Draft) -> (f32, f32) {
        (rule.evidence.iter().sum::<f32>() / self.evidence, self.objective.doubt(rule))
    }

    #[simd]
    fn total_effect(&self, simd: S, rule: &Draft) -> [f32; 3] {
        let (strength, doubt) = self.strength_and_doubt(rule);
        let (mut change, mut slope, mut bend) = (zero(simd), zero(simd), zero(simd));
        for batch in 0..self.batches.len() {
            for v in 0..VECTORS {
                let own = self.effect(simd, batch, v, strength, doubt);
                (change, slope, bend) = (change + own[0], slope + own[1], bend + own[2]);
            }
        }
        let scale = self.per_batch();
        [
            change.reduce_sum() * scale + self.objective.boldness(rule),
            slope.reduce_sum() * scale,
            bend.reduce_sum() * scale,
        ]
    }

    /// Tries a rule, adjusting its strength up to `refits` times. Returns its change in the loss, plus the
    /// price of its boldness.
    pub fn try_rule(&mut self, rule: &mut Draft, refits: usize) -> f32 {
        rule.coverage = self.set_match(self.simd, &rule.clauses);
        let [mut change, mut slope, mut bend] = self.total_effect(self.simd, rule);
        for _ in 0..refits {
            let mut other = rule.clone();
            other.scale_evidence(1.01);
            slope += (self.objective.boldness(&other) - self.objective.boldness(rule)) * 100.0;
            let step = (-slope / bend.max(slope.abs() / 1.5).max(1e-6)).exp();
            other.scale_evidence(step / 1.01);
            let effect = self.total_effect(self.simd, &other);
            if effect[0] >= change {
                break;
            }
            ([change, slope, bend], *rule) = (effect, other);
        }
        change
    }

    /// Each row's stake in the rule last tried, exact where its match is kept whole or lost whole.
    #[simd]
    pub fn stakes(&self, simd: S, rule: &Draft, stakes: &mut Vec<Stakes>) {
        let (strength, doubt) = self.strength_and_doubt(rule);
        let (mut gains, mut curvatures) = (Strip::ZERO, Strip::ZERO);
        stakes.resize_with(self.batches.len(), Stakes::new);
        for (batch, stakes) in stakes.iter_mut().enumerate() {
            for v in 0..VECTORS {
                let [change, slope, _] = self.effect(simd, batch, v, strength, doubt);
                let curvature = (slope - change).max(0.0) * self.per_batch();
                gains.set(v, curvature - change * self.per_batch());
                curvatures.set(v, curvature * 2.0);
            }
            stakes.resize(gains.0.len(), Default::default());
            let mut count = 0;
            for (row, matched) in self.matched[batch].0.iter().enumerate() {
                stakes[count] = (row as u8, Stake { gain: gains.0[row], curvature: curvatures.0[row] });
                count += usize::from(*matched > 0.0);
            }
            stakes.truncate(count);
        }
    }
}

#[inline(always)]
fn damp<S: Simd>(matched: f32x16<S>, doubt: f32) -> f32x16<S> {
    matched / matched.mul_add(doubt, 1.0)
}

/// `weight` ln(1 + x), and its first two derivatives by ln x.
#[inline(always)]
fn term<S: Simd>(weight: f32x16<S>, x: f32x16<S>) -> [f32x16<S>; 3] {
    let rest = (x + 1.0).approximate_recip();
    let slope = weight * x * rest;
    [weight * ln(x + 1.0), slope, slope * rest]
}
