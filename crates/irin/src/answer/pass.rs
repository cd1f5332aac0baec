//! Answering a run of rows, block by block.

use fearless_simd::{Level, Simd};
use fearless_simd_macros::simd;

use super::duel::{Duel, Speaker};
use super::flags::BlockFlags;
use super::masses::{Leeway, Masses, Volume};
use super::screen::screen;
use super::spread::{Reach, Spread};
use super::{ErrorCosts, Flag, Flags, points};
use crate::RuleBase;
use crate::base::Combination;
use crate::infer::{Block, Inputs};
use crate::simd::{LANES, Lanes, dispatch};

/// Rules are in conflict only if they raise the odds of two classes each by this factor.
const LEAST_VOICE: f64 = 1.25;

/// A run of rows of [`Answers`](super::Answers).
pub(super) struct Part<'a> {
    /// Its first row in the table.
    pub first: usize,
    pub prediction: &'a mut [usize],
    pub probability: &'a mut [f64],
    pub belief: &'a mut [f64],
    pub ignorance: &'a mut [f64],
    pub lower: &'a mut [f64],
    pub upper: &'a mut [f64],
    pub settled: &'a mut [bool],
    pub possible: &'a mut [bool],
    pub flags: &'a mut [Flags],
}

impl Part<'_> {
    /// Returns false if a number is infinite.
    pub fn fill(&mut self, base: &RuleBase, inputs: &Inputs<'_>, costs: &ErrorCosts) -> bool {
        match &base.engine.addends {
            Some(addends) => {
                dispatch!(Level::new(), simd => points::fill(simd, self, base, addends, inputs, costs))
            }
            None => dispatch!(Level::new(), simd => fill(simd, self, base, inputs, costs)),
        }
    }
}

#[simd]
fn fill<S: Simd>(
    simd: S,
    part: &mut Part<'_>,
    base: &RuleBase,
    inputs: &Inputs<'_>,
    costs: &ErrorCosts,
) -> bool {
    let classes = base.classes.len();
    let (mut block, mut hearing) = (Block::new(simd, base, &base.engine), Hearing::new(simd, base));
    let mut spread = None;
    for start in (0..part.prediction.len()).step_by(LANES) {
        let count = LANES.min(part.prediction.len() - start);
        let rows = part.first + start..part.first + start + count;
        if !block.infer(inputs, rows.clone()) {
            return false;
        }
        let (mut flags, to_cover) = screen(simd, base, inputs, rows.clone());
        hearing.hear(simd, base, &block, &mut flags);
        let unfamiliar = flags.unfamiliar();

        part.ignorance[start..][..count].copy_from_slice(&block.result[classes].min(1.0).to_array()[..count]);
        let cells = start * classes..(start + count) * classes;
        for class in 0..classes {
            block.probability(class).scatter(&mut part.probability[cells.clone()], classes, class);
            block.result[class].min(1.0).scatter(&mut part.belief[cells.clone()], classes, class);
        }
        let predictions = &mut part.prediction[start..][..count];
        for (prediction, row) in
            predictions.iter_mut().zip(part.probability[cells.clone()].chunks_exact(classes))
        {
            *prediction = costs.decide(row);
        }
        hearing.tighten(simd, base, predictions);
        for (class, [lower, upper]) in hearing.bounds.iter().enumerate() {
            let probability = block.probability(class);
            lower.min(probability).scatter(&mut part.lower[cells.clone()], classes, class);
            upper.max(probability).scatter(&mut part.upper[cells.clone()], classes, class);
        }

        for (lane, row) in (start..start + count).enumerate() {
            let cells = row * classes..(row + 1) * classes;
            let (prediction, flags) = (part.prediction[row], flags.of_row(lane));
            let (possible, ranges) = (&mut part.possible[cells.clone()], &hearing.masses.ranges);
            let range = |class: usize| (ranges[class][0].lane(lane), ranges[class][1].lane(lane));
            for (rival, possible) in possible.iter_mut().enumerate() {
                *possible = flags.contains(Flag::NotBounded) | costs.might_tie(rival, prediction, range);
            }
            if to_cover >> lane & 1 == 1 {
                let spread = spread.get_or_insert_with(|| Spread::new(simd, base));
                spread.load(simd, base, &block, inputs, rows.start + lane, lane);
                let (lower, upper) = (&mut part.lower[cells.clone()], &mut part.upper[cells]);
                spread.widen(simd, base, costs, Reach { prediction, lower, upper, possible });
            }
            let contenders = possible.iter().filter(|&&possible| possible).count();
            part.settled[row] = (contenders == 1) & (unfamiliar >> lane & 1 == 0);
            part.flags[row] = flags;
        }
    }
    true
}

/// What the fired rules of a block say, beyond their combined belief.
struct Hearing<S: Simd> {
    masses: Masses<S>,
    /// With two classes, or with no ignorance, the masses alone lose nothing and there is none.
    duel: Option<(Duel<S>, Vec<Speaker<S>>)>,
    /// Each class's least and greatest probability, with the inputs at their mean matches.
    bounds: Vec<[Lanes<S>; 2]>,
    /// For each class, about how many times the rules that it leads raise its odds.
    voices: Vec<Lanes<S>>,
}

impl<S: Simd> Hearing<S> {
    fn new(simd: S, base: &RuleBase) -> Self {
        let (one, classes) = (Lanes::splat(simd, 1.0), base.classes.len());
        let duels = classes > 2 && base.combination == Combination::Beliefs;
        Self {
            duel: duels.then(|| (Duel::new(simd, classes), Vec::new())),
            masses: Masses::new(simd, classes),
            bounds: vec![[one; 2]; classes],
            voices: vec![one; classes],
        }
    }

    #[simd]
    fn hear(&mut self, simd: S, base: &RuleBase, block: &Block<'_, S>, flags: &mut BlockFlags) {
        let (one, mut fired) = (Lanes::splat(simd, 1.0), 0);
        self.masses.clear(simd);
        self.voices.fill(one);
        for (position, weight) in block.fired() {
            let (rule, voice) = (&base.rules[position], block.voice(simd, position, weight));
            let free = voice.residual + (weight - voice.assigned);
            let volume = Volume { weight: voice.assigned, residual: voice.residual, free };
            self.masses.add(&Leeway::new(base, position), [&volume; 2]);
            if let Some((_, speakers)) = &mut self.duel {
                speakers.push((position, [volume; 2]));
            }
            if !rule.conditions.is_empty() {
                let (leader, margin) = lead(&rule.belief);
                self.voices[leader] *= voice.assigned.mul_add(margin, 1.0);
                fired |= weight.bits_above(0.0);
            }
        }
        self.masses.finish();
        self.masses.bound(simd, &mut self.bounds);

        let (mut first, mut second) = (one, one);
        for &voice in &self.voices {
            (first, second) = (first.max(voice), second.max(first.min(voice)));
        }
        // In log odds, the second voice is at least two thirds of the first.
        let close = (second * second * second).if_above(first * first, second, 0.0);
        flags.raise(Flag::Conflict, close.bits_above(LEAST_VOICE));
        flags.raise(Flag::NoRuleFired, !fired);
    }

    /// Tightens the bounds by setting each row's prediction against its rivals. The masses' ranges are then
    /// multiples of the prediction's.
    #[simd]
    fn tighten(&mut self, simd: S, base: &RuleBase, predictions: &[usize]) {
        let Some((duel, speakers)) = &mut self.duel else { return };
        duel.champion.fill(Lanes::splat(simd, 0.0));
        for (lane, &prediction) in predictions.iter().enumerate() {
            duel.champion[prediction].set_lane(lane, 1.0);
        }
        duel.fight(simd, base, speakers, &self.masses.ranges);
        speakers.clear();
        let mut total = Lanes::splat(simd, 0.0);
        for &[_, most] in &duel.ratios {
            total += most;
        }
        let least = 1.0 / total;
        for (([lower, upper], &[_, most]), champion) in
            self.bounds.iter_mut().zip(&duel.ratios).zip(&duel.champion)
        {
            *lower = champion.if_above(0.0, lower.max(least), *lower);
            *upper = champion.if_above(0.0, *upper, upper.min(1.0 / (1.0 + 1.0 / most)));
        }
        self.masses.ranges.copy_from_slice(&duel.ratios);
    }
}

/// The class that is believed most, and its margin over the next.
#[inline(always)]
fn lead(beliefs: &[f64]) -> (usize, f64) {
    let (mut leader, mut first, mut second) = (0, 0.0, 0.0_f64);
    for (class, &belief) in beliefs.iter().enumerate() {
        if belief > first {
            (leader, first, second) = (class, belief, first);
        } else if belief > second {
            second = belief;
        }
    }
    (leader, first - second)
}
