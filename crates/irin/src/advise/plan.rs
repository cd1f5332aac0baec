//! Choosing a set of measurements within a budget.

use fearless_simd::Simd;
use irin_evidence::budget::{self, Objective};
use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use serde::Serialize;

use super::Probe;
use super::outcomes::likely;
use crate::infer::Input;
use crate::simd::LANES;
use crate::{Error, Result};

/// A set's gain is its mean over this many blocks of joint outcomes.
const BLOCKS: usize = 4;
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
    /// The information that they are expected to give together, in bits, estimated on a sample of outcomes.
    pub gain: f64,
    /// Whether every affordable set was tried.
    pub exact: bool,
}

struct Trials<'a, S: Simd> {
    probes: Vec<Probe<'a, S>>,
    items: Vec<Item>,
}

struct Item {
    attribute: usize,
    /// Its value in each trial.
    values: Vec<Input<'static>>,
    chosen: bool,
}

impl<S: Simd> Objective for Trials<'_, S> {
    fn toggle(&mut self, item: usize) {
        let item = &mut self.items[item];
        item.chosen ^= true;
        for (probe, values) in self.probes.iter_mut().zip(item.values.as_chunks().0) {
            if item.chosen { probe.suppose(item.attribute, *values) } else { probe.forget(item.attribute) }
        }
    }

    fn loss(&mut self) -> f64 {
        let information = self.probes.iter_mut().flat_map(|probe| probe.information(probe.block.simd));
        let (information, trials) = (information.sum::<f64>(), (BLOCKS * LANES) as f64);
        let mean =
            |class| self.probes.iter().map(|it| it.block.probability(class).sum()).sum::<f64>() / trials;
        let mean: Vec<f64> = (0..self.probes[0].base.classes.len()).map(mean).collect();
        -self.probes[0].gain(information / trials, &mean)
    }

    fn most_sets(&self) -> usize {
        (WORK / self.probes[0].base.work_per_row()).clamp(64, 1024)
    }
}

/// Plans for the row that `loaded` gives a probe of. There is a cost for each attribute.
pub(super) fn plan<'a, S: Simd>(
    loaded: impl Fn() -> Probe<'a, S>,
    costs: &[f64],
    budget: f64,
) -> Result<Plan> {
    let probes: Vec<_> = (0..BLOCKS).map(|_| loaded()).collect();
    let (base, mut outcomes) = (probes[0].base, Vec::new());
    let item = |attribute: usize| {
        likely(
            &base.attributes[attribute],
            &base.engine.feeds[attribute],
            probes[0].input(attribute),
            &mut outcomes,
        );
        // Each outcome takes its share of the trials, in an order that is unrelated to the other attributes'.
        let (mut values, mut below) = (Vec::new(), 0.0);
        for &(value, chance) in &outcomes {
            below += chance;
            values.resize((below * (BLOCKS * LANES) as f64).round() as usize, value);
        }
        values.shuffle(&mut ChaCha8Rng::seed_from_u64(attribute as u64));
        Item { attribute, values, chosen: false }
    };
    let items: Vec<Item> = (0..costs.len()).filter(|&at| probes[0].can_measure(at)).map(item).collect();
    let costs: Vec<f64> = items.iter().map(|item| costs[item.attribute]).collect();
    let mut trials = Trials { probes, items };
    let best = budget::plan(&mut trials, &costs, budget).map_err(|error| Error::data(error.to_string()))?;
    let name = |&item: &usize| base.attributes[trials.items[item].attribute].name.clone();
    Ok(Plan {
        budget,
        attributes: best.chosen.iter().map(name).collect(),
        cost: best.cost,
        gain: best.before - best.after,
        exact: best.exact,
    })
}
