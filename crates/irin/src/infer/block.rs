//! Inference on a block of rows, one row to a vector lane: load, activate, combine.

use std::ops::Range;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use irin_evidence::Accumulator;

use super::activation::{Activations, weigh};
use super::engine::{Engine, Piece};
use super::join::{Join, Voice};
use super::matches::Matches;
use super::numbers::to_estimate;
use super::packed::Packed;
use super::points::to_probabilities;
use super::{Input, Inputs};
use crate::base::{Activation, Combination, Definition, Rule};
use crate::simd::{LANES, Lanes};

/// Which of a rule's distributions to combine.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(crate) enum Side {
    Belief,
    Lower,
    Upper,
}

impl Side {
    /// The sides that a base combines.
    pub fn all(base: &Definition) -> &'static [Self] {
        match base.combination {
            Combination::Beliefs => &[Self::Belief],
            Combination::Ends => &[Self::Lower, Self::Upper],
        }
    }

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
    /// The result: a belief for each class, then the ignorance. For a number, the first is its estimate.
    pub result: Vec<Lanes<S>>,
    activations: Activations<S>,
    /// Above 0 in the rows where any rule fires.
    active: Lanes<S>,
    packed: Packed<S>,
    join: Join<S>,
    accumulator: Accumulator,
    spare: Vec<f64>,
}

impl<'e, S: Simd> Block<'e, S> {
    pub fn new(simd: S, base: &'e Definition, engine: &'e Engine) -> Self {
        let classes = base.classes.len();
        Self {
            simd,
            base,
            engine,
            matches: Matches::new(simd, engine),
            result: vec![Lanes::splat(simd, 0.0); classes + 1],
            activations: Activations::new(simd, engine),
            active: Lanes::splat(simd, 0.0),
            packed: Packed::new(),
            join: Join::new(simd, classes),
            accumulator: Accumulator::new(classes),
            spare: vec![0.0; classes + 1],
        }
    }

    /// Infers up to a block of rows. Returns false if one holds an infinite number.
    #[must_use]
    pub fn infer(&mut self, inputs: &Inputs<'_>, rows: Range<usize>) -> bool {
        let finite = self.matches.load(self.simd, self.base, self.engine, inputs, rows);
        self.reconsider();
        finite
    }

    /// Gives one attribute other inputs, for [`Block::reconsider`].
    pub fn replace(&mut self, attribute: usize, cells: &[Input<'_>; LANES]) {
        self.matches.replace(self.simd, self.base, self.engine, attribute, cells);
    }

    /// Infers from the matches that are loaded.
    pub fn reconsider(&mut self) {
        if let Some(addends) = &self.engine.addends {
            let scores = &mut self.result[..self.base.classes.len()];
            addends.score(self.simd, &self.matches.terms, scores);
            return match self.base.quantity() {
                Some(quantity) => to_estimate(self.simd, quantity, &mut scores[0]),
                None => to_probabilities(self.simd, scores),
            };
        }
        self.activate(self.simd);
        self.conclude(self.simd, false);
    }

    /// A class's belief in `result`, plus an equal share of the ignorance.
    #[inline(always)]
    pub fn probability(&self, class: usize) -> Lanes<S> {
        let classes = self.base.classes.len();
        self.result[classes].mul_add(1.0 / classes as f64, self.result[class]).min(1.0)
    }

    /// As [`Block::infer`], but only `result` is left meaningful, which is quicker where few rules fire.
    #[must_use]
    pub fn predict(&mut self, inputs: &Inputs<'_>, rows: Range<usize>) -> bool {
        let (simd, engine) = (self.simd, self.engine);
        if engine.masses.is_empty() {
            return self.infer(inputs, rows);
        }
        let finite = self.matches.load(simd, self.base, engine, inputs, rows);
        self.activations.find(simd, engine, &self.matches);
        let packed = self.matches.complete && self.packed.fill(simd, engine, &self.activations);
        let weights = if packed { &mut self.packed.weights } else { &mut self.activations.weights };
        self.active = weigh(simd, weights, engine, self.base.activation);
        self.conclude(simd, packed);
        finite
    }

    /// Turns the loaded matches into activations: the IRIN paper's equation 6 in a normalised base.
    pub fn activate(&mut self, simd: S) {
        self.activations.find(simd, self.engine, &self.matches);
        self.active = weigh(simd, &mut self.activations.weights, self.engine, self.base.activation);
    }

    /// The position of each rule that matches some row, in no particular order, with its weight as evidence.
    /// In an absolute base that is divided by the rule's residual.
    #[inline(always)]
    pub fn fired(&self) -> impl Iterator<Item = (usize, Lanes<S>)> {
        self.activations.iter()
    }

    /// Combines the activated rules into `result`. Where they give no answer, all is ignorance.
    #[simd]
    fn conclude(&mut self, simd: S, packed: bool) {
        let sides = Side::all(self.base);
        let mut answers = Lanes::splat(simd, 0.0);
        self.result.fill(answers);
        for &side in sides {
            self.join.clear(simd);
            if packed {
                self.packed.add_to(&mut self.join);
            } else {
                for (position, weight) in self.activations.iter() {
                    self.join.add(self.voice(simd, position, weight), side.of(&self.base.rules[position]));
                }
            }
            let total = self.join.total();
            // Where no rule fires there is surely no answer, and nothing to redo.
            let unsure = total.if_above(SMALLEST_TOTAL, total.if_above(LARGEST_TOTAL, 1.0, 0.0), 1.0);
            let unsure = self.active.if_above(0.0, unsure, 0.0);
            let total = if unsure.any_above(0.0) { self.redo_singly(side, unsure) } else { total };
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

    /// How a rule speaks, given its weight as evidence.
    #[inline(always)]
    pub fn voice(&self, simd: S, position: usize, weight: Lanes<S>) -> Voice<S> {
        let piece = &self.engine.pieces[position];
        let (assigned, unassigned) = match self.completeness(simd, piece) {
            None => (weight, weight * piece.ignorance),
            Some(known) => (weight * known, weight * known.mul_add(piece.ignorance, 1.0 - known)),
        };
        Voice { assigned, unassigned, residual: self.residual(simd, position, weight) }
    }

    /// What a rule leaves to the others, given its weight as evidence.
    #[inline(always)]
    pub fn residual(&self, simd: S, position: usize, weight: Lanes<S>) -> Lanes<S> {
        match (self.base.activation, self.base.rules[position].reliability) {
            (Activation::Absolute | Activation::Points, _) => Lanes::splat(simd, 1.0),
            (Activation::Normalised, None) => (1.0 - weight).max(0.0),
            (Activation::Normalised, Some(reliability)) => weight.if_above(0.0, 1.0 - reliability, 1.0),
        }
    }

    /// Combines again, one by one, the rows marked in `unsure`, whose products left the range of f64 or have
    /// no answer. Returns the join's new total.
    #[cold]
    fn redo_singly(&mut self, side: Side, unsure: Lanes<S>) -> Lanes<S> {
        let classes = self.base.classes.len();
        for lane in (0..LANES).filter(|&lane| unsure.lane(lane) > 0.0) {
            self.accumulator.clear();
            for (position, weight) in self.activations.iter().filter(|(_, weight)| weight.lane(lane) > 0.0) {
                let voice = self.voice(self.simd, position, weight);
                for (mass, belief) in self.spare.iter_mut().zip(side.of(&self.base.rules[position])) {
                    *mass = belief * voice.assigned.lane(lane);
                }
                let reliability = 1.0 - voice.residual.lane(lane);
                self.accumulator.push(&self.spare[..classes], voice.unassigned.lane(lane), 1.0, reliability);
            }
            match self.accumulator.finish(&mut self.spare[..classes]) {
                Some(ignorance) => self.spare[classes] = ignorance,
                None => self.spare.fill(0.0),
            }
            for (mass, &number) in self.join.masses.iter_mut().zip(&self.spare) {
                mass.set_lane(lane, number);
            }
        }
        self.join.total()
    }
}

/// Outside these totals a join's products may have underflowed or overflowed.
const SMALLEST_TOTAL: f64 = 1e-250;
const LARGEST_TOTAL: f64 = 1e300;
