//! One row in every lane of a block, so that each lane can try another value of an input.

use fearless_simd::Simd;
use fearless_simd_macros::simd;

use super::outcomes::{Outcome, add_extremes, likely, resolved};
use crate::RuleBase;
use crate::answer::ErrorCosts;
use crate::infer::{Block, Input, Inputs};
use crate::simd::{LANES, Lanes};

/// A class that seems impossible counts as this probable, so that no surprise is infinite.
const LEAST_PROBABILITY: f64 = 1e-9;
/// A gain of fewer bits than this is rounding.
const LEAST_GAIN: f64 = 1e-12;
/// The same, for a difference of two gains.
const LEAST_NET_GAIN: f64 = 1e-10;

/// What measuring one input might do.
#[derive(Debug, Clone, Copy)]
pub(crate) struct Effect {
    /// The expected information, in bits.
    pub gain: f64,
    pub chance_of_change: f64,
    pub could_change: bool,
    /// The least and the most probability of the present decision.
    pub swing: (f64, f64),
}

fn can_measure(base: &RuleBase, inputs: &Inputs<'_>, row: usize, attribute: usize) -> bool {
    base.engine.used[attribute] && inputs.get(row, attribute).is_imprecise()
}

/// The attributes that a rule reads, and of which more could be known in this row.
pub(super) fn measurable(base: &RuleBase, inputs: &Inputs<'_>, row: usize) -> impl Iterator<Item = usize> {
    (0..base.attributes.len()).filter(move |&attribute| can_measure(base, inputs, row, attribute))
}

pub(crate) struct Probe<'a, S: Simd> {
    pub base: &'a RuleBase,
    pub block: Block<'a, S>,
    inputs: &'a Inputs<'a>,
    costs: &'a ErrorCosts,
    row: usize,
    decision: usize,
    /// The logarithms of the row's probabilities as it stands.
    logarithms: Vec<f64>,
    outcomes: Vec<Outcome>,
    /// Each lane's degrees, when the input on trial is a belief.
    degrees: Vec<f64>,
    /// Lane after lane, the probabilities that the last trial gave.
    probabilities: Vec<f64>,
    /// Their mean over the outcomes tried.
    mean: Vec<f64>,
}

impl<'a, S: Simd> Probe<'a, S> {
    pub fn new(simd: S, base: &'a RuleBase, inputs: &'a Inputs<'a>, costs: &'a ErrorCosts) -> Self {
        Self {
            base,
            block: Block::new(simd, base, &base.engine),
            inputs,
            costs,
            row: 0,
            decision: 0,
            logarithms: vec![0.0; base.classes.len()],
            outcomes: Vec::new(),
            degrees: Vec::new(),
            probabilities: vec![0.0; LANES * base.classes.len()],
            mean: vec![0.0; base.classes.len()],
        }
    }

    /// Infers a row, whose numbers must be finite.
    pub fn load(&mut self, row: usize) {
        let finite = self.block.infer(self.inputs, row..row + 1);
        debug_assert!(finite);
        self.row = row;
        self.read(self.block.simd);
        let probabilities = &self.probabilities[..self.logarithms.len()];
        self.decision = self.costs.decide(probabilities);
        for (logarithm, probability) in self.logarithms.iter_mut().zip(probabilities) {
            *logarithm = probability.max(LEAST_PROBABILITY).ln();
        }
    }

    pub fn input(&self, attribute: usize) -> Input<'a> {
        self.inputs.get(self.row, attribute)
    }

    /// Whether a rule reads this input, and more could be known of it.
    pub fn can_measure(&self, attribute: usize) -> bool {
        can_measure(self.base, self.inputs, self.row, attribute)
    }

    /// The effect of measuring an input, over its likely values.
    pub fn estimate(&mut self, attribute: usize) -> Effect {
        self.try_outcomes(attribute, false)
    }

    /// As [`Probe::estimate`], but unlikely values too may show that the decision could change.
    pub fn examine(&mut self, attribute: usize) -> Effect {
        self.try_outcomes(attribute, true)
    }

    fn try_outcomes(&mut self, position: usize, extremes: bool) -> Effect {
        let (attribute, feed) = (&self.base.attributes[position], &self.base.engine.feeds[position]);
        let mut outcomes = std::mem::take(&mut self.outcomes);
        likely(attribute, feed, self.input(position), &mut outcomes);
        if extremes {
            add_extremes(attribute, feed, self.input(position), &mut outcomes);
        }
        let mut effect = Effect { gain: 0.0, chance_of_change: 0.0, could_change: false, swing: (1.0, 0.0) };
        self.mean.fill(0.0);
        for outcomes in outcomes.chunks(LANES) {
            self.suppose(position, std::array::from_fn(|lane| outcomes.get(lane).unwrap_or(&outcomes[0]).0));
            let information = self.information(self.block.simd);
            self.read(self.block.simd);
            let lanes = self.probabilities.chunks_exact(self.logarithms.len()).zip(information);
            for (&(_, chance), (probabilities, information)) in outcomes.iter().zip(lanes) {
                let (changed, kept) =
                    (self.costs.decide(probabilities) != self.decision, probabilities[self.decision]);
                effect.gain += chance * information;
                self.mean.iter_mut().zip(probabilities).for_each(|(mean, own)| *mean += chance * own);
                effect.chance_of_change += chance * f64::from(changed);
                effect.could_change |= changed;
                effect.swing = (effect.swing.0.min(kept), effect.swing.1.max(kept));
            }
        }
        self.forget(position);
        self.outcomes = outcomes;
        let gain = self.gain(effect.gain, &self.mean);
        Effect { gain, chance_of_change: effect.chance_of_change.min(1.0), ..effect }
    }

    /// The gain of some outcomes, from the means of their [`information`](Self::information) and probabilities.
    pub fn gain(&self, information: f64, mean: &[f64]) -> f64 {
        if !self.base.gives_points() {
            return information;
        }
        let moves = mean
            .iter()
            .zip(&self.logarithms)
            .map(|(now, before)| now * (now.max(LEAST_PROBABILITY).ln() - before));
        let gain = information - moves.sum::<f64>() * std::f64::consts::LOG2_E;
        if gain > LEAST_NET_GAIN { gain } else { 0.0 }
    }

    /// Gives an input an exact value in each lane. Of a belief, only the unassigned part takes that value.
    pub fn suppose(&mut self, attribute: usize, values: [Input<'static>; LANES]) {
        let mut cells: [Input<'_>; LANES] = values;
        if let Input::Belief(known) = self.input(attribute) {
            self.degrees.clear();
            self.degrees.extend(values.into_iter().flat_map(|value| resolved(known, value)));
            cells =
                std::array::from_fn(|lane| Input::Belief(&self.degrees[lane * known.len()..][..known.len()]));
        }
        self.block.replace(attribute, &cells);
    }

    /// Gives an input its own value again.
    pub fn forget(&mut self, attribute: usize) {
        self.block.replace(attribute, &[self.input(attribute); LANES]);
    }

    /// Infers every lane. Returns how far each one's probabilities lie from the row's own: their
    /// Kullback-Leibler divergence, in bits.
    #[simd]
    pub fn information(&mut self, simd: S) -> [f64; LANES] {
        self.block.reconsider();
        let mut sum = Lanes::splat(simd, 0.0);
        for (class, &before) in self.logarithms.iter().enumerate() {
            let now = self.block.probability(class);
            sum += now * (now.max(LEAST_PROBABILITY).ln() - before);
        }
        sum.if_above(LEAST_GAIN, sum * std::f64::consts::LOG2_E, 0.0).to_array()
    }

    #[simd]
    fn read(&mut self, simd: S) {
        let classes = self.logarithms.len();
        for class in 0..classes {
            self.block.probability(class).scatter(&mut self.probabilities, classes, class);
        }
    }
}
