//! Widening one row's bounds to every value that its imprecise inputs could take.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::ErrorCosts;
use super::duel::{Duel, Speaker};
use super::masses::{Leeway, Masses, Volume};
use super::pieces::Splitter;
use crate::RuleBase;
use crate::base::Activation;
use crate::infer::{Block, FactorKind, Inputs};
use crate::simd::{LANES, LEAST_LOG, LOG_ZERO, Lanes};

/// One row's bounds and possible classes, to be widened.
pub(super) struct Reach<'a> {
    pub prediction: usize,
    pub lower: &'a mut [f64],
    pub upper: &'a mut [f64],
    pub possible: &'a mut [bool],
}

/// Room for the work on one row. Each lane holds one box of the values that its inputs could take.
pub(super) struct Spread<S: Simd> {
    splitter: Splitter,
    /// Each term's least and greatest match.
    matches: Vec<[Lanes<S>; 2]>,
    /// Each rule that can fire, with its least and greatest weight as evidence.
    weights: Vec<(usize, [Lanes<S>; 2])>,
    speakers: Vec<Speaker<S>>,
    masses: Masses<S>,
    duel: Duel<S>,
    /// For each class, the least and the most of all the masses together, as a multiple of its own.
    totals: Vec<[Lanes<S>; 2]>,
    /// The range of each class's mass, as a multiple of the prediction's.
    relative: Vec<[Lanes<S>; 2]>,
}

impl<S: Simd> Spread<S> {
    pub fn new(simd: S, base: &RuleBase) -> Self {
        Self {
            splitter: Splitter::default(),
            matches: Vec::new(),
            weights: Vec::new(),
            speakers: Vec::new(),
            masses: Masses::new(simd, base.classes.len()),
            duel: Duel::new(simd, base.classes.len()),
            totals: Vec::new(),
            relative: Vec::new(),
        }
    }

    /// Bounds the classes' masses for a row, which is in this lane of the block.
    #[simd]
    pub fn load(
        &mut self,
        simd: S,
        base: &RuleBase,
        block: &Block<'_, S>,
        inputs: &Inputs<'_>,
        row: usize,
        lane: usize,
    ) {
        self.matches.clear();
        for term in &block.matches.terms {
            self.matches.push([Lanes::splat(simd, term.lane(lane)); 2]);
        }
        self.splitter.split(simd, base, inputs, row, &mut self.matches);
        self.match_rules(simd, block, lane);
        let normalised = base.activation == Activation::Normalised;
        if base.engine.logarithmic {
            self.leave_logarithms(simd, normalised);
        }
        if normalised {
            self.normalise(simd);
        }
        self.masses.clear(simd);
        self.speakers.clear();
        for &(position, [least, most]) in &self.weights {
            let (quiet, loud) = (block.residual(simd, position, least), block.residual(simd, position, most));
            // Masses compare only at one residual, and just the ratio of weight to residual matters.
            let scaled = least * quiet.if_above(loud, loud / quiet, 1.0);
            let (quiet, loud) = (
                Volume { weight: least, residual: quiet, free: quiet },
                Volume { weight: most, residual: loud, free: loud },
            );
            self.masses.add(&Leeway::new(base, position), [&Volume { weight: scaled, ..loud }, &loud]);
            self.speakers.push((position, [quiet, loud]));
        }
        self.masses.finish();
    }

    /// Widens `reach` to hold every box of the loaded row.
    #[simd]
    pub fn widen(&mut self, simd: S, base: &RuleBase, costs: &ErrorCosts, reach: Reach<'_>) {
        let (classes, zero) = (reach.lower.len(), Lanes::splat(simd, 0.0));
        self.totals.clear();
        self.totals.resize(classes, [zero; 2]);
        self.relative.resize(classes, [zero; 2]);
        for class in 0..classes {
            self.duel.champion.fill(zero);
            self.duel.champion[class] += 1.0;
            self.duel.fight(simd, base, &self.speakers, &self.masses.ranges);
            for (rival, &[_, most]) in self.duel.ratios.iter().enumerate() {
                self.totals[class][1] += most;
                self.totals[rival][0] += 1.0 / most;
                if class == reach.prediction {
                    self.relative[rival][1] = most;
                }
            }
            self.relative[class][0] = 1.0 / self.duel.ratios[reach.prediction][1];
        }
        for ((lower, upper), &[least, most]) in reach.lower.iter_mut().zip(reach.upper).zip(&self.totals) {
            *lower = (1.0 / most).to_array().into_iter().fold(*lower, f64::min);
            *upper = (1.0 / least).to_array().into_iter().fold(*upper, f64::max);
        }
        for (rival, possible) in reach.possible.iter_mut().enumerate() {
            *possible = *possible
                || (0..LANES).any(|lane| {
                    let range = |class: usize| {
                        (self.relative[class][0].lane(lane), self.relative[class][1].lane(lane))
                    };
                    costs.might_tie(rival, reach.prediction, range)
                });
        }
    }

    /// Lists the rules that can fire, with their scaled matches or the logarithms of those.
    #[inline(always)]
    fn match_rules(&mut self, simd: S, block: &Block<'_, S>, lane: usize) {
        let engine = block.engine;
        self.weights.clear();
        for (position, piece) in engine.pieces.iter().enumerate() {
            let (start, none) =
                if engine.logarithmic { (piece.log_scale, LEAST_LOG) } else { (piece.scale, 0.0) };
            let [mut least, mut most] = [Lanes::splat(simd, start); 2];
            for factor in &engine.factors[piece.factors.clone()] {
                let own = match factor.kind {
                    FactorKind::Term(slot) => self.matches[slot],
                    FactorKind::Likeness { .. } => {
                        [Lanes::splat(simd, block.matches.of(simd, engine, factor).lane(lane)); 2]
                    }
                };
                (least, most) = if engine.logarithmic {
                    (own[0].mul_add(factor.exponent, least), own[1].mul_add(factor.exponent, most))
                } else {
                    (least * own[0], most * own[1])
                };
            }
            if most.any_above(none) {
                self.weights.push((position, [least, most]));
            }
        }
    }

    #[inline(always)]
    fn leave_logarithms(&mut self, simd: S, normalised: bool) {
        let mut greatest = Lanes::splat(simd, LOG_ZERO);
        if normalised {
            for (_, [_, most]) in &self.weights {
                greatest = greatest.max(*most);
            }
        }
        let shift = greatest.if_above(LEAST_LOG, greatest, 0.0);
        for (_, [least, most]) in &mut self.weights {
            // However faint a rule is, it may be the only one that fires.
            *most = most.if_above(LEAST_LOG, (*most - shift).exp().max(f64::MIN_POSITIVE), 0.0);
            *least = (*least - shift).exp();
        }
    }

    /// A rule's greatest activation pairs its own greatest match with the others' least, and the reverse.
    #[inline(always)]
    fn normalise(&mut self, simd: S) {
        let mut total = [Lanes::splat(simd, 0.0); 2];
        for (_, [least, most]) in &self.weights {
            total = [total[0] + *least, total[1] + *most];
        }
        for (_, [least, most]) in &mut self.weights {
            (*least, *most) = (
                least.if_above(0.0, *least / (*least + (total[1] - *most)), 0.0),
                most.if_above(0.0, *most / (*most + (total[0] - *least)), 0.0),
            );
        }
    }
}
