//! Choosing a set of measurements within a budget.

use fearless_simd::Simd;
use irin_evidence::budget::{self, Objective};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde::Serialize;

use super::outcomes::likely;
use super::{Probe, Trials};
use crate::infer::Input;
use crate::simd::LANES;
use crate::{Error, Result, RuleBase};

/// A set's gain is its mean over this many blocks of joint outcomes.
const BLOCKS: usize = 4;
const TRIALS: usize = BLOCKS * LANES;
/// Roughly the conditions and beliefs to evaluate for one plan, which keeps it to some milliseconds.
const WORK: usize = 1 << 18;

/// The measurements to take together.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Plan {
    /// The most that may be spent.
    pub budget: f64,
    /// The attributes to measure, in the base's order. Empty if none that is affordable would help.
    pub attributes: Vec<String>,
    /// What they cost.
    pub cost: f64,
    /// Their expected gain together, in the units of one measurement's, estimated on a sample of outcomes.
    pub gain: f64,
    /// Whether every affordable set was tried.
    pub exact: bool,
}

struct ForClasses<'a, S: Simd> {
    probes: Vec<Probe<'a, S>>,
    items: Vec<Item>,
}

struct Item {
    attribute: usize,
    /// Its value in each trial.
    values: Vec<Input<'static>>,
    chosen: bool,
}

impl<S: Simd> Objective for ForClasses<'_, S> {
    fn toggle(&mut self, item: usize) {
        let item = &mut self.items[item];
        item.chosen ^= true;
        for (probe, values) in self.probes.iter_mut().zip(item.values.as_chunks().0) {
            if item.chosen { probe.suppose(item.attribute, *values) } else { probe.forget(item.attribute) }
        }
    }

    fn loss(&mut self) -> f64 {
        let information = self.probes.iter_mut().flat_map(|probe| probe.information(probe.block.simd));
        let (information, trials) = (information.sum::<f64>(), TRIALS as f64);
        let mean =
            |class| self.probes.iter().map(|it| it.block.probability(class).sum()).sum::<f64>() / trials;
        let mean: Vec<f64> = (0..self.probes[0].base.classes.len()).map(mean).collect();
        -self.probes[0].gain(information / trials, &mean)
    }

    fn most_sets(&self) -> usize {
        (WORK / self.probes[0].base.work_per_row()).clamp(64, 1024)
    }
}

struct ForNumber<'t> {
    trials: &'t Trials<'t>,
    items: Vec<Item>,
}

impl Objective for ForNumber<'_> {
    fn toggle(&mut self, item: usize) {
        self.items[item].chosen ^= true;
    }

    fn loss(&mut self) -> f64 {
        let chosen = self.items.iter().filter(|item| item.chosen);
        let values: Vec<_> = chosen.map(|item| (item.attribute, &item.values[..])).collect();
        // The row has been answered already, and other values that it might have cannot fail.
        self.trials.effect(&values, &[1.0 / TRIALS as f64; TRIALS]).map_or(0.0, |effect| -effect.gain)
    }

    fn most_sets(&self) -> usize {
        256
    }
}

impl Item {
    fn new(base: &RuleBase, attribute: usize, input: Input<'_>) -> Self {
        let mut outcomes = Vec::new();
        likely(&base.attributes[attribute], &base.engine.feeds[attribute], input, &mut outcomes);
        // Each outcome takes its share of the trials, in an order that is unrelated to the other attributes'.
        let (mut values, mut below) = (Vec::new(), 0.0);
        for &(value, chance) in &outcomes {
            below += chance;
            values.resize((below * TRIALS as f64).round() as usize, value);
        }
        values.shuffle(&mut ChaCha8Rng::seed_from_u64(attribute as u64));
        Self { attribute, values, chosen: false }
    }
}

/// Plans for the row that `loaded` gives a probe of. There is a cost for each attribute.
pub(super) fn for_classes<'a, S: Simd>(
    loaded: impl Fn() -> Probe<'a, S>,
    costs: &[f64],
    budget: f64,
) -> Result<Plan> {
    let probes: Vec<_> = (0..BLOCKS).map(|_| loaded()).collect();
    let base = probes[0].base;
    let open: Vec<usize> = (0..costs.len()).filter(|&at| probes[0].can_measure(at)).collect();
    let items = open.iter().map(|&at| Item::new(base, at, probes[0].input(at))).collect();
    best(&mut ForClasses { probes, items }, base, &open, costs, budget)
}

/// The same for a number.
pub(super) fn for_number(trials: &Trials<'_>, costs: &[f64], budget: f64) -> Result<Plan> {
    let open: Vec<usize> = trials.measurable().collect();
    let items = open.iter().map(|&at| Item::new(trials.base, at, trials.input(at))).collect();
    best(&mut ForNumber { trials, items }, trials.base, &open, costs, budget)
}

/// `open` has the attribute of each of the objective's items.
fn best(
    objective: &mut impl Objective,
    base: &RuleBase,
    open: &[usize],
    costs: &[f64],
    budget: f64,
) -> Result<Plan> {
    let costs: Vec<f64> = open.iter().map(|&attribute| costs[attribute]).collect();
    let best = budget::plan(objective, &costs, budget).map_err(|error| Error::data(error.to_string()))?;
    Ok(Plan {
        budget,
        attributes: best.chosen.iter().map(|&item| base.attributes[open[item]].name.clone()).collect(),
        cost: best.cost,
        gain: best.before - best.after,
        exact: best.exact,
    })
}
