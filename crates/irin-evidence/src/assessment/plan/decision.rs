//! The plan that leaves the least expected loss from choosing wrongly.
//!
//! Findings that are each too small to change the choice can change it together, so a greedy choice fails.
//! Where few sets are affordable all are tried. Otherwise the budget is filled with the most promising
//! unknowns, and the plan is improved by exchanges. Every plan is scored on the same draws.

use std::collections::HashMap;
use std::sync::{Arc, Mutex};

use rayon::prelude::*;

use super::{Goal, Investigation};
use crate::assessment::Analysis;
use crate::assessment::questions::Item;
use crate::assessment::simulation::{Score, Simulation};
use crate::budget::{self, LOSS_TOLERANCE, Objective};

/// The work that trying every set may take, in draws times the rows of draws that one score handles.
const EXHAUSTIVE_WORK: usize = 1_000_000_000;
/// The same for the exchanges.
const EXCHANGE_WORK: usize = 400_000_000;
/// The exchanges that are scored together, on all threads. It is fixed, so that threads change no result.
const BATCH: usize = 16;
/// The most items outside the plan, and inside it, that are tried in exchanges.
const MOST_EXCHANGED: usize = 48;
/// The most estimates, times draws, that are kept for use again.
const MOST_KEPT: usize = 8_000_000;

/// A contender, and the positions of its investigated unknowns in ascending order.
type Key = (usize, Vec<usize>);

struct Planner<'a> {
    analysis: &'a Analysis<'a>,
    simulation: &'a Simulation,
    /// The affordable unknowns, the most promising first. A plan lists positions here.
    items: Vec<Item>,
    budget: f64,
    estimates: Mutex<HashMap<Key, Arc<[f64]>>>,
}

impl Analysis<'_> {
    pub(super) fn plan_for_decision(&self, budget: f64) -> crate::Result<Investigation> {
        let spendable = budget::spendable(budget)?;
        let settled = Investigation {
            goal: Goal::Decision,
            budget,
            steps: Vec::new(),
            cost: 0.0,
            before: 0.0,
            after: 0.0,
            chance_right: Some([1.0; 2]),
            draws: None,
            exact: true,
        };
        let Some(simulation) = self.simulation() else { return Ok(settled) };
        let items: Vec<Item> =
            self.contenders_items(simulation).into_iter().filter(|it| it.cost <= spendable).collect();
        let costs: Vec<f64> = items.iter().map(|item| item.cost).collect();
        let planner =
            Planner { analysis: self, simulation, items, budget: spendable, estimates: Mutex::default() };

        let filled = planner.fill(Vec::new(), None);
        let work = planner.work_of(&filled);
        let most_sets = (EXHAUSTIVE_WORK / work).max(1);
        let exhaustive = budget::has_few_sets(&costs, spendable, most_sets);
        let chosen = if exhaustive {
            budget::plan(&mut Toggled { planner: &planner, chosen: Vec::new(), most_sets }, &costs, budget)?
                .chosen
        } else {
            planner.exchange(filled, EXCHANGE_WORK / work)
        };

        let (before, after) = (simulation.present_score(), planner.score(&chosen));
        let step = |&item: &usize| {
            let Item { contender, unknown, .. } = planner.items[item];
            let alternative = simulation.contenders[contender].alternative;
            self.step(alternative, self.profiles[alternative].unknowns[unknown].leaf)
        };
        Ok(Investigation {
            steps: chosen.iter().map(step).collect(),
            cost: planner.cost(&chosen),
            before: before.loss,
            after: after.loss,
            chance_right: Some([before.right, after.right]),
            draws: Some(simulation.draws),
            exact: exhaustive && simulation.is_whole,
            ..settled
        })
    }
}

impl Planner<'_> {
    fn cost(&self, plan: &[usize]) -> f64 {
        plan.iter().fold(0.0, |sum, &item| sum + self.items[item].cost)
    }

    /// Roughly the work of scoring a plan that differs from this one in one contender.
    fn work_of(&self, plan: &[usize]) -> usize {
        let (assessment, contenders) = (self.analysis.assessment, &self.simulation.contenders);
        let mut counts = vec![0; contenders.len()];
        plan.iter().for_each(|&item| counts[self.items[item].contender] += 1);
        let (members, grades) = (counts.into_iter().max().unwrap_or(0) + 1, assessment.scale.grades());
        self.simulation.draws.count * (contenders.len() + members * grades) + assessment.tree.nodes() * grades
    }

    fn score(&self, plan: &[usize]) -> Score {
        let contenders = &self.simulation.contenders;
        let mut investigated = vec![Vec::new(); contenders.len()];
        plan.iter()
            .map(|&item| self.items[item])
            .for_each(|item| investigated[item.contender].push(item.unknown));
        let changed: Vec<_> = investigated.into_iter().enumerate().map(|key| self.estimates(key)).collect();
        let rows =
            changed.iter().zip(contenders).map(|(changed, own)| changed.as_deref().unwrap_or(&own.present));
        self.simulation.score(&rows.collect::<Vec<_>>())
    }

    fn estimates(&self, mut key: Key) -> Option<Arc<[f64]>> {
        if key.1.is_empty() {
            return None;
        }
        key.1.sort_unstable();
        let kept = || self.estimates.lock().expect("no thread panics while it holds the estimates");
        if let Some(estimates) = kept().get(&key) {
            return Some(estimates.clone());
        }
        let estimates: Arc<[f64]> = self.simulation.contenders[key.0].estimates(self.analysis, &key.1).into();
        let mut kept = kept();
        if kept.len() * estimates.len() >= MOST_KEPT {
            kept.clear();
        }
        kept.insert(key, estimates.clone());
        Some(estimates)
    }

    /// Spends what a plan leaves of the budget on the most promising items, but for one that is `barred`.
    fn fill(&self, mut plan: Vec<usize>, barred: Option<usize>) -> Vec<usize> {
        let (mut spent, mut taken) = (self.cost(&plan), vec![false; self.items.len()]);
        plan.iter().chain(&barred).for_each(|&item| taken[item] = true);
        for (position, item) in self.items.iter().enumerate() {
            if !taken[position] && spent + item.cost <= self.budget {
                spent += item.cost;
                plan.push(position);
            }
        }
        plan.sort_unstable();
        plan
    }

    /// The plan with one item `added` and one `removed`, and with the least promising given up to afford it.
    fn exchanged(&self, plan: &[usize], added: Option<usize>, removed: Option<usize>) -> Vec<usize> {
        let mut kept: Vec<usize> = plan.iter().copied().filter(|&item| Some(item) != removed).collect();
        let mut spent = self.cost(&kept) + self.cost(added.as_slice());
        while spent > self.budget
            && let Some(item) = kept.pop()
        {
            spent -= self.items[item].cost;
        }
        kept.extend(added);
        self.fill(kept, removed)
    }

    /// Improves a plan until no exchange clearly helps or the `allowed` number have been scored.
    fn exchange(&self, mut plan: Vec<usize>, mut allowed: usize) -> Vec<usize> {
        let mut score = self.score(&plan);
        'improved: while allowed > 0 {
            let outside = (0..self.items.len()).filter(|item| plan.binary_search(item).is_err());
            let inside: Vec<_> =
                plan.iter().rev().take(MOST_EXCHANGED).copied().map(Some).chain([None]).collect();
            let added = [None].into_iter().chain(outside.take(MOST_EXCHANGED).map(Some));
            let moves: Vec<_> =
                added.flat_map(|added| inside.iter().map(move |&removed| (added, removed))).collect();
            for batch in moves.chunks(BATCH).take(allowed.div_ceil(BATCH)) {
                allowed = allowed.saturating_sub(batch.len());
                let better = batch.par_iter().filter_map(|&(added, removed)| {
                    let next = self.exchanged(&plan, added, removed);
                    let own = self.score(&next);
                    own.is_clearly_below(&score, self.simulation.draws).then_some((own, next))
                });
                let better: Vec<_> = better.collect();
                if let Some(best) =
                    better.into_iter().min_by(|left, right| left.0.loss.total_cmp(&right.0.loss))
                {
                    (score, plan) = best;
                    continue 'improved;
                }
            }
            break;
        }
        self.trim(plan, score.loss)
    }

    /// Gives up the items that do not help, the least promising first.
    fn trim(&self, mut plan: Vec<usize>, mut loss: f64) -> Vec<usize> {
        // Runs are tried before single items, so that a long plan needs few scores.
        let (mut length, mut end, mut allowed) = (plan.len(), plan.len(), 2 * MOST_EXCHANGED);
        while end > 0 && allowed > 0 {
            length = length.min(end);
            let shorter = [&plan[..end - length], &plan[end..]].concat();
            let shorter_loss = self.score(&shorter).loss;
            if shorter_loss <= loss * (1.0 + LOSS_TOLERANCE) {
                (plan, loss, end) = (shorter, shorter_loss, end - length);
            } else if length > 1 {
                length /= 2;
            } else {
                end -= 1;
            }
            allowed -= 1;
        }
        plan
    }
}

/// The planner as an objective for the search of every set.
struct Toggled<'p> {
    planner: &'p Planner<'p>,
    chosen: Vec<usize>,
    most_sets: usize,
}

impl Objective for Toggled<'_> {
    fn toggle(&mut self, item: usize) {
        match self.chosen.iter().position(|&chosen| chosen == item) {
            Some(place) => drop(self.chosen.remove(place)),
            None => self.chosen.push(item),
        }
    }

    fn loss(&mut self) -> f64 {
        self.planner.score(&self.chosen).loss
    }

    fn most_sets(&self) -> usize {
        self.most_sets
    }
}
