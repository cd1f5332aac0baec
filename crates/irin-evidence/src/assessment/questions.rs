//! The gaps and intervals that are most worth investigating, one at a time.

use rayon::prelude::*;

use super::simulation::Simulation;
use super::{Analysis, Question};
use crate::bounds::extent;
use crate::trace::descending;

/// The questions that a result lists.
const MOST_LISTED: usize = 10;
/// The questions that are tried for that list.
const MOST_TRIED: usize = 24;

/// An unknown of a contender, each by position.
#[derive(Debug, Clone, Copy)]
pub(super) struct Item {
    pub contender: usize,
    pub unknown: usize,
    pub cost: f64,
}

/// An amount for each unit of cost. What is free comes first if it gives anything.
fn per_cost(amount: f64, cost: f64) -> f64 {
    let ratio = amount / cost.max(1e-100);
    if ratio.is_nan() { 0.0 } else { ratio }
}

impl Analysis<'_> {
    /// The unknowns of some alternatives, the most promising first: those that move the utility most for their
    /// cost, where it is least clear whether the alternative wins. Each comes with its `chance` of winning.
    pub(super) fn items(&self, contenders: &[(usize, f64)]) -> Vec<Item> {
        let of_contender = |(contender, &(alternative, chance)): (usize, &(usize, f64))| {
            let doubt = chance * (1.0 - chance) + 1e-6;
            let unknowns = self.profiles[alternative].unknowns.iter().enumerate();
            unknowns.map(move |(position, unknown)| {
                let cost = self.assessment.cost_of(unknown.leaf);
                let promise = per_cost(doubt * self.mean_square(alternative, unknown), cost);
                (Item { contender, unknown: position, cost }, promise)
            })
        };
        let (items, promises): (Vec<Item>, Vec<f64>) =
            contenders.par_iter().enumerate().flat_map_iter(of_contender).unzip();
        descending(&promises).into_iter().map(|index| items[index]).collect()
    }

    pub(super) fn contenders_items(&self, simulation: &Simulation) -> Vec<Item> {
        self.items(&simulation.contenders.iter().map(|it| (it.alternative, it.chance)).collect::<Vec<_>>())
    }

    /// With several alternatives, by the cut in the expected loss. With one, by how far its utility could move.
    pub(super) fn questions(&self) -> Vec<Question> {
        let tried: Vec<Question> = match self.simulation() {
            Some(simulation) => {
                let before = simulation.present_score().loss;
                let question = |item: &Item| {
                    let contender = &simulation.contenders[item.contender];
                    let own = contender.estimates(self, &[item.unknown]);
                    let mut estimates: Vec<&[f64]> =
                        simulation.contenders.iter().map(|it| &it.present[..]).collect();
                    estimates[item.contender] = &own;
                    let gain = before - simulation.score(&estimates).loss;
                    self.question(contender.alternative, item, Some(gain))
                };
                self.contenders_items(simulation).par_iter().take(MOST_TRIED).map(question).collect()
            }
            None if self.profiles.len() == 1 => self
                .items(&[(0, 1.0)])
                .par_iter()
                .take(MOST_TRIED)
                .map(|item| self.question(0, item, None))
                .collect(),
            None => Vec::new(),
        };
        let merit = |it: &Question| per_cost(it.gain.unwrap_or(it.highest - it.lowest).max(0.0), it.cost);
        let order = descending(&tried.iter().map(merit).collect::<Vec<_>>());
        let matters = |it: &&Question| it.highest - it.lowest > self.assessment.scale.tie;
        let (first, rest): (Vec<_>, Vec<_>) = order.iter().map(|&index| &tried[index]).partition(matters);
        // An unknown can matter only together with others, as when a fully reliable gap hides it.
        let listed = if first.is_empty() && self.profiles.len() > 1 { rest } else { first };
        listed.into_iter().take(MOST_LISTED).cloned().collect()
    }

    fn question(&self, alternative: usize, item: &Item, gain: Option<f64>) -> Question {
        let (assessment, profile) = (self.assessment, &self.profiles[alternative]);
        let (unknown, mut pass) = (&profile.unknowns[item.unknown], assessment.passes[alternative].clone());
        let at_vertex = |vertex| {
            unknown.write_vertex(vertex, pass.shares_mut(unknown.leaf));
            pass.combine_above(&assessment.tree, unknown.leaf).ok().map(|()| assessment.mean_utility(&pass))
        };
        let utilities: Vec<f64> = (0..unknown.vertices()).filter_map(at_vertex).collect();
        let (lowest, highest) =
            if utilities.is_empty() { (profile.utility, profile.utility) } else { extent(&utilities) };
        let topic = assessment.topic(alternative, unknown.leaf);
        Question { topic, known: unknown.judgement.clone(), cost: item.cost, lowest, highest, gain }
    }
}
