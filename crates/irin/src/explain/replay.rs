//! Building one row's answer again, a rule at a time.

use irin_evidence::Accumulator;

use super::Heard;
use crate::RuleBase;
use crate::infer::Side;

pub(super) struct Replay<'b> {
    base: &'b RuleBase,
    sides: Vec<(Side, Accumulator)>,
    probability: Vec<f64>,
}

impl<'b> Replay<'b> {
    pub fn new(base: &'b RuleBase) -> Self {
        let classes = base.classes.len();
        let sides = Side::all(base).iter().map(|&side| (side, Accumulator::new(classes))).collect();
        Self { base, sides, probability: vec![1.0 / classes as f64; classes] }
    }

    /// Joins one more rule. Returns how far that moves the probabilities, and where they now stand.
    pub fn join(&mut self, heard: &Heard) -> (Vec<f64>, Vec<f64>) {
        let (rule, classes) = (&self.base.rules[heard.position], self.probability.len());
        let own = self.base.engine.pieces[heard.position].ignorance;
        let ignorance = heard.completeness.mul_add(own, 1.0 - heard.completeness);
        let (mut sum, mut answers) = (vec![0.0; classes], 0.0);
        for (side, joined) in &mut self.sides {
            let mut beliefs: Vec<f64> =
                side.of(rule).iter().map(|belief| belief * heard.completeness).collect();
            joined.push(&beliefs, ignorance, heard.weight, heard.reliability);
            if let Some(ignorance) = joined.finish(&mut beliefs) {
                sum.iter_mut()
                    .zip(beliefs)
                    .for_each(|(sum, belief)| *sum += belief + ignorance / classes as f64);
                answers += 1.0;
            }
        }
        let now: Vec<f64> =
            sum.iter().map(|sum| if answers > 0.0 { sum / answers } else { 1.0 / classes as f64 }).collect();
        let shift = now.iter().zip(&self.probability).map(|(now, before)| now - before).collect();
        self.probability.clone_from(&now);
        (shift, now)
    }
}
