//! The mean loss over the training rows, and its true gradient.

use std::mem::swap;
use std::ops::Range;
use std::sync::Mutex;

use fearless_simd::Simd;
use fearless_simd_macros::simd;
use rayon::prelude::*;

use super::goal::Goal;
use super::parameters::Parameters;
use super::tape::Tape;
use crate::base::{Activation, Definition};
use crate::infer::{Block, Engine, Inputs, Side};
use crate::simd::{LANES, LEAST_LOG, Lanes};

/// Roughly the conditions and beliefs to evaluate in one chunk of rows: enough to repay waking a thread.
const WORK_PER_CHUNK: usize = 1 << 17;
/// Each chunk keeps a gradient of its own until all are summed.
const MOST_CHUNKS: usize = 64;
/// Likenesses are needed forwards and backwards. Up to this many are stored; more would outgrow the cache.
const MOST_KEPT: usize = 1 << 14;

/// Takes gradients, in memory that it keeps from one to the next.
pub(super) struct Gradient<'t, S: Simd> {
    simd: S,
    inputs: &'t Inputs<'t>,
    goal: &'t Goal,
    idle: Mutex<Vec<Memory<S>>>,
}

impl<'t, S: Simd> Gradient<'t, S> {
    pub fn new(simd: S, inputs: &'t Inputs<'t>, goal: &'t Goal) -> Self {
        Self { simd, inputs, goal, idle: Mutex::default() }
    }

    /// The mean loss, and its slopes with respect to the beliefs, the logarithms of the rules' scales and the
    /// attributes' exponents. The last are 0 unless the engine is logarithmic.
    ///
    /// The chunks depend only on the input and are summed in order, so the thread count changes nothing.
    pub fn at(&self, base: &Definition, engine: &Engine) -> (f64, Parameters) {
        let rows = self.inputs.rows();
        let work = engine.factors.len() + base.rules.len() * base.classes.len();
        let size = (WORK_PER_CHUNK / work).max(rows.div_ceil(MOST_CHUNKS)).max(1).next_multiple_of(LANES);
        let chunk = |index: usize| self.chunk(base, engine, index * size..rows.min((index + 1) * size));
        if rows <= size {
            return chunk(0);
        }
        let chunks: Vec<_> = (0..rows.div_ceil(size)).into_par_iter().map(chunk).collect();
        let (mut loss, mut slopes) = (0.0, Parameters::zeros(base));
        for (own_loss, own_slopes) in chunks {
            loss += own_loss;
            slopes.iter_mut().zip(own_slopes.iter()).for_each(|(slope, own)| *slope += own);
        }
        (loss, slopes)
    }

    fn chunk(&self, base: &Definition, engine: &Engine, rows: Range<usize>) -> (f64, Parameters) {
        let idle = self.idle.lock().ok().and_then(|mut idle| idle.pop());
        let mut memory = idle.unwrap_or_else(|| Memory::new(self.simd, base));
        let mut pass = Pass::new(self.simd, base, engine, &mut memory.tape, &mut memory.fired);
        swap(&mut pass.block.matches.kept, &mut memory.kept);
        let loss = pass.run(self.simd, self.inputs, self.goal, rows);
        swap(&mut pass.block.matches.kept, &mut memory.kept);
        let slopes = pass.slopes;
        if let Ok(mut idle) = self.idle.lock() {
            idle.push(memory);
        }
        (loss, slopes)
    }
}

/// One thread's large buffers. Asking the system for them anew in each epoch would double the time.
struct Memory<S: Simd> {
    tape: Tape<S>,
    fired: Vec<Fired<S>>,
    kept: Vec<Lanes<S>>,
}

impl<S: Simd> Memory<S> {
    fn new(simd: S, base: &Definition) -> Self {
        let rescale = base.activation == Activation::Absolute
            || base.rules.iter().any(|rule| rule.reliability.is_some());
        Self { tape: Tape::new(simd, base.classes.len(), rescale), fired: Vec::new(), kept: Vec::new() }
    }
}

/// A rule that fires in the current block.
struct Fired<S: Simd> {
    rule: usize,
    weight: Lanes<S>,
    /// The slope of the loss with respect to the logarithm of that weight.
    lever: Lanes<S>,
}

/// One pass over a chunk of rows, forwards and backwards block by block.
struct Pass<'e, S: Simd> {
    block: Block<'e, S>,
    tape: &'e mut Tape<S>,
    fired: &'e mut Vec<Fired<S>>,
    result_slopes: Vec<Lanes<S>>,
    exponent_slopes: Vec<Lanes<S>>,
    slopes: Parameters,
}

impl<'e, S: Simd> Pass<'e, S> {
    fn new(
        simd: S,
        base: &'e Definition,
        engine: &'e Engine,
        tape: &'e mut Tape<S>,
        fired: &'e mut Vec<Fired<S>>,
    ) -> Self {
        let zero = Lanes::splat(simd, 0.0);
        Self {
            block: Block::new(simd, base, engine),
            tape,
            fired,
            result_slopes: vec![zero; base.classes.len() + 1],
            exponent_slopes: vec![zero; base.attributes.len()],
            slopes: Parameters::zeros(base),
        }
    }

    #[simd]
    fn run(&mut self, simd: S, inputs: &Inputs<'_>, goal: &Goal, rows: Range<usize>) -> f64 {
        let (base, engine) = (self.block.base, self.block.engine);
        let sides = Side::all(base);
        let mut loss = 0.0;
        for start in rows.clone().step_by(LANES) {
            let rows = start..rows.end.min(start + LANES);
            self.block.matches.load(simd, base, engine, inputs, rows.clone());
            if engine.membership_count > 0 && engine.factors.len() <= MOST_KEPT {
                self.block.matches.keep(simd, engine);
            }
            self.block.activate(simd);
            self.fired.clear();
            for (rule, weight) in self.block.fired() {
                self.fired.push(Fired { rule, weight, lever: Lanes::splat(simd, 0.0) });
            }
            for (index, &side) in sides.iter().enumerate() {
                self.combine(simd, side);
                loss += goal.score(simd, rows.clone(), &self.block.result, &mut self.result_slopes);
                self.reverse_combination(simd, index, side);
            }
            self.reverse_activation(simd);
        }
        for (slope, lanes) in self.slopes.exponents.iter_mut().zip(&self.exponent_slopes) {
            *slope = lanes.sum();
        }
        let share = 1.0 / sides.len() as f64;
        self.slopes.iter_mut().for_each(|slope| *slope *= share);
        loss * share
    }

    #[simd]
    fn combine(&mut self, simd: S, side: Side) {
        self.tape.clear(simd);
        for fired in self.fired.iter() {
            let voice = self.block.voice(simd, fired.rule, fired.weight);
            self.tape.add(voice, side.of(&self.block.base.rules[fired.rule]));
        }
        self.tape.finish(&mut self.block.result);
    }

    #[simd]
    fn reverse_combination(&mut self, simd: S, index: usize, side: Side) {
        let base = self.block.base;
        let classes = base.classes.len();
        self.tape.turn(simd, &self.block.result, &self.result_slopes);
        for fired in self.fired.iter_mut().rev() {
            let (rule, voice) = (&base.rules[fired.rule], self.block.voice(simd, fired.rule, fired.weight));
            let belief_slopes = &mut self.slopes.beliefs_of(fired.rule)[index * classes..][..classes];
            let slopes = self.tape.undo(simd, voice, side.of(rule), belief_slopes);
            if side == Side::Belief {
                // What a belief gains, the rule's ignorance loses.
                let by_ignorance = (slopes.unassigned * voice.assigned).sum();
                belief_slopes.iter_mut().for_each(|slope| *slope -= by_ignorance);
            }
            fired.lever += slopes.scale;
            if base.activation == Activation::Normalised && rule.reliability.is_none() {
                fired.lever = fired.lever - slopes.residual * fired.weight;
            }
        }
    }

    #[simd]
    fn reverse_activation(&mut self, simd: S) {
        let engine = self.block.engine;
        // In a normalised base, what one rule's activation gains the others lose.
        let mut shared = Lanes::splat(simd, 0.0);
        if self.block.base.activation == Activation::Normalised {
            for fired in self.fired.iter() {
                shared += fired.lever;
            }
        }
        for fired in self.fired.iter() {
            let slope = fired.lever - shared * fired.weight;
            self.slopes.weights[fired.rule] += slope.sum();
            if engine.logarithmic {
                for position in engine.pieces[fired.rule].factors.clone() {
                    let (factor, matches) = (&engine.factors[position], &self.block.matches);
                    let logarithm = match matches.kept.get(position) {
                        Some(&kept) => kept,
                        None => matches.of(simd, engine, factor),
                    };
                    self.exponent_slopes[factor.attribute] +=
                        slope * logarithm.if_above(LEAST_LOG, logarithm, 0.0);
                }
            }
        }
    }
}
