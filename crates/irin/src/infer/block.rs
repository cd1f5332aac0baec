//! Inference on a block of rows, one row to a vector lane: load, activate, combine.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::Inputs;
use super::engine::{Engine, Factor, FactorKind, Piece};
use super::join::Join;
use super::matches::Matches;
use crate::base::{Activation, Combination, Definition, Rule};
use crate::simd::{LOG_ZERO, Lanes};

/// Which of a rule's distributions to combine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Belief,
    Lower,
    Upper,
}

impl Side {
    pub fn of(self, rule: &Rule) -> &[f64] {
        match self {
            Self::Belief => &rule.belief,
            Self::Lower => &rule.lower,
            Self::Upper => &rule.upper,
        }
    }
}

/// Room for the work on one block, reused from block to block.
pub(crate) struct Block<'e, S: Simd> {
    pub simd: S,
    pub base: &'e Definition,
    pub engine: &'e Engine,
    pub matches: Matches<S>,
    /// Each rule's weight as evidence. In an absolute base it is divided by the rule's residual.
    pub activation: Vec<Lanes<S>>,
    /// The result: a belief for each class, then the ignorance.
    pub result: Vec<Lanes<S>>,
    join: Join<S>,
}

impl<'e, S: Simd> Block<'e, S> {
    pub fn new(simd: S, base: &'e Definition, engine: &'e Engine) -> Self {
        let zeros = |count| vec![Lanes::splat(simd, 0.0); count];
        Self {
            simd,
            base,
            engine,
            matches: Matches::new(simd, engine),
            activation: zeros(base.rules.len()),
            result: zeros(base.classes.len() + 1),
            join: Join::new(simd, base.classes.len()),
        }
    }

    /// Infers up to a block of rows. Returns false if one holds an infinite number.
    #[must_use]
    pub fn infer(&mut self, inputs: &Inputs<'_>, rows: Range<usize>) -> bool {
        let finite = self.matches.load(self.simd, self.base, self.engine, inputs, rows);
        self.activate(self.simd);
        self.conclude(self.simd);
        finite
    }

    /// Turns the loaded matches into activations: the IRIN paper's equation 6 in a normalised base.
    #[simd]
    pub fn activate(&mut self, simd: S) {
        let engine = self.engine;
        let normalised = self.base.activation == Activation::Normalised;
        if engine.logarithmic {
            let mut greatest = Lanes::splat(simd, if normalised { LOG_ZERO } else { 0.0 });
            for (piece, activation) in engine.pieces.iter().zip(&mut self.activation) {
                let mut sum = Lanes::splat(simd, piece.log_scale);
                for factor in &engine.factors[piece.factors.clone()] {
                    sum = self.matches.of(simd, engine, factor).mul_add(factor.exponent, sum);
                }
                *activation = sum;
                if normalised {
                    greatest = greatest.max(sum);
                }
            }
            // Where even the greatest is the logarithm of 0, no rule fires and nothing may be rescaled.
            let shift = greatest.if_above(LOG_ZERO * 1e-100, greatest, 0.0);
            for activation in &mut self.activation {
                *activation = (*activation - shift).exp();
            }
        } else {
            for (piece, activation) in engine.pieces.iter().zip(&mut self.activation) {
                let mut product = Lanes::splat(simd, piece.scale);
                for factor in &engine.factors[piece.factors.clone()] {
                    if let Factor { kind: FactorKind::Term(slot), .. } = *factor {
                        product *= self.matches.terms[slot];
                    }
                }
                *activation = product;
            }
        }
        if normalised {
            let mut total = Lanes::splat(simd, 0.0);
            for &activation in &self.activation {
                total += activation;
            }
            let inverse = total.if_above(f64::MIN_POSITIVE, 1.0 / total, 0.0);
            for activation in &mut self.activation {
                *activation *= inverse;
            }
        }
    }

    /// Combines the activated rules into `result`. Where they give no answer, all is ignorance.
    #[simd]
    fn conclude(&mut self, simd: S) {
        let sides: &[Side] = match self.base.combination {
            Combination::Beliefs => &[Side::Belief],
            Combination::Ends => &[Side::Lower, Side::Upper],
        };
        let mut answers = Lanes::splat(simd, 0.0);
        self.result.fill(answers);
        for &side in sides {
            self.join.clear(simd);
            for (position, rule) in self.base.rules.iter().enumerate() {
                let (piece, weight) = (&self.engine.pieces[position], self.activation[position]);
                if weight.any_above(0.0) {
                    let (assigned, unassigned) = self.split_weight(simd, piece, weight);
                    self.join.add(assigned, side.of(rule), unassigned, self.residual(rule, weight));
                }
            }
            let total = self.join.total();
            let unsure = total.if_above(SMALLEST_TOTAL, total.if_above(LARGEST_TOTAL, 1.0, 0.0), 1.0);
            let total = if unsure.any_above(0.0) { self.redo_in_logarithms(side, unsure) } else { total };
            let inverse = total.if_above(0.0, 1.0 / total, 0.0);
            for (result, &mass) in self.result.iter_mut().zip(&self.join.masses) {
                *result = mass.mul_add(inverse, *result);
            }
            answers += total.if_above(0.0, 1.0, 0.0);
        }
        if sides.len() > 1 {
            let share = answers.if_above(1.0, 0.5, 1.0);
            for result in &mut self.result {
                *result *= share;
            }
        }
        let ignorance = &mut self.result[self.base.classes.len()];
        *ignorance = answers.if_above(0.0, *ignorance, 1.0);
    }

    /// The mean completeness of a rule's inputs, which scales its beliefs. `None` stands for all 1.
    #[inline(always)]
    pub fn completeness(&self, simd: S, piece: &Piece) -> Option<Lanes<S>> {
        if self.matches.complete || piece.factors.is_empty() || self.base.combination == Combination::Ends {
            return None;
        }
        let mut sum = Lanes::splat(simd, 0.0);
        for factor in &self.engine.factors[piece.factors.clone()] {
            sum += self.matches.completeness[factor.attribute];
        }
        Some(sum / piece.factors.len() as f64)
    }

    /// Splits a rule's weight into the part that multiplies its beliefs and the mass that is ignorance.
    #[inline(always)]
    pub fn split_weight(&self, simd: S, piece: &Piece, weight: Lanes<S>) -> (Lanes<S>, Lanes<S>) {
        match self.completeness(simd, piece) {
            None => (weight, weight * piece.ignorance),
            Some(known) => (weight * known, weight * known.mul_add(piece.ignorance, 1.0 - known)),
        }
    }

    /// One minus a rule's reliability, or 1 in the rows where the rule does not fire.
    #[inline(always)]
    pub fn residual(&self, rule: &Rule, weight: Lanes<S>) -> Lanes<S> {
        match (self.base.activation, rule.reliability) {
            (Activation::Absolute, _) => Lanes::splat(self.simd, 1.0),
            (Activation::Normalised, None) => (1.0 - weight).max(0.0),
            (Activation::Normalised, Some(reliability)) => weight.if_above(0.0, 1.0 - reliability, 1.0),
        }
    }

    /// Combines again, one by one, the rows marked in `unsure`, whose products left the range of f64 or have
    /// no answer. Returns the join's new total.
    #[cold]
    fn redo_in_logarithms(&mut self, side: Side, unsure: Lanes<S>) -> Lanes<S> {
        for lane in (0..crate::simd::LANES).filter(|&lane| unsure.lane(lane) > 0.0) {
            let (mut beliefs, mut weights, mut reliabilities) = (Vec::new(), Vec::new(), Vec::new());
            for (position, rule) in self.base.rules.iter().enumerate() {
                let weight = self.activation[position];
                if weight.lane(lane) > 0.0 {
                    let (assigned, unassigned) =
                        self.split_weight(self.simd, &self.engine.pieces[position], weight);
                    let masses = side.of(rule).iter().map(|belief| belief * assigned.lane(lane));
                    let total = masses.clone().sum::<f64>() + unassigned.lane(lane);
                    if total > 0.0 {
                        // Scaling a piece's masses and its residual together does not change the result.
                        let whole = total + self.residual(rule, weight).lane(lane);
                        beliefs.extend(masses.map(|mass| mass / total));
                        weights.push(total / whole);
                        reliabilities.push(total / whole);
                    }
                }
            }
            let masses: Vec<f64> = Vec::new();
            for (position, mass) in self.join.masses.iter_mut().enumerate() {
                mass.set_lane(lane, masses.get(position).copied().unwrap_or(0.0));
            }
        }
        self.join.total()
    }
}

/// Outside these totals a join's products may have underflowed or overflowed.
const SMALLEST_TOTAL: f64 = 1e-250;
const LARGEST_TOTAL: f64 = 1e300;
