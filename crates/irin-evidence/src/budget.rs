//! Choosing what to investigate within a budget.
//!
//! The planner assumes nothing of the loss: items may help, overlap or harm. Where few enough sets are
//! affordable it tries them all. Otherwise it chooses greedily and then re-plans around the margin, and says
//! that the plan is not known to be the best.

use std::cmp::Ordering;
use std::collections::BinaryHeap;

use serde::Serialize;

use crate::{Error, Result};

/// Costs such as 0.1 and 0.2 must fit a budget of 0.3.
const COST_TOLERANCE: f64 = 1e-12;
/// Losses this close, in proportion, are a tie, which the cheaper plan wins.
pub(crate) const LOSS_TOLERANCE: f64 = 1e-13;

/// A loss that depends on which items are chosen. None is chosen at first.
pub trait Objective {
    /// Chooses an item that is not chosen, or gives up one that is.
    fn toggle(&mut self, item: usize);

    /// The loss with the items now chosen.
    fn loss(&mut self) -> f64;

    /// False for an item that can never change the loss. Leaving such items out keeps more plans exact.
    fn matters(&self, _item: usize) -> bool {
        true
    }

    /// The most sets worth trying. The default suits a loss that takes about a microsecond.
    fn most_sets(&self) -> usize {
        1 << 20
    }
}

/// What to investigate.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Plan {
    /// The chosen items, in ascending order.
    pub chosen: Vec<usize>,
    /// Their total cost.
    pub cost: f64,
    /// The loss with nothing chosen.
    pub before: f64,
    /// The loss with these chosen.
    pub after: f64,
    /// Whether every affordable set was tried, so that none is better.
    pub exact: bool,
}

/// Chooses the items that leave the least loss at a total cost within `budget`. There is one cost for each
/// item. The objective ends as it began, with nothing chosen.
///
/// # Errors
/// [`Error::Cost`] and [`Error::Budget`].
pub fn plan(objective: &mut impl Objective, costs: &[f64], budget: f64) -> Result<Plan> {
    if let Some(piece) = costs.iter().position(|cost| !(0.0..f64::INFINITY).contains(cost)) {
        return Err(Error::Cost { piece, value: costs[piece] });
    }
    let budget = spendable(budget)?;
    let mut items: Vec<usize> =
        (0..costs.len()).filter(|&item| costs[item] <= budget && objective.matters(item)).collect();
    items.sort_by(|&left, &right| costs[left].total_cmp(&costs[right]));

    let (before, most_sets) = (objective.loss(), objective.most_sets());
    let exact = affordable_sets(&items, costs, budget, most_sets, 0) <= most_sets;
    let best = Plan { chosen: Vec::new(), cost: 0.0, before, after: before, exact };
    let mut search = Search { objective, costs, budget, chosen: Vec::new(), best };
    if exact {
        search.try_all(&items, 0.0);
    } else {
        // Gain for cost suits many cheap items, and plain gain a few dear ones.
        let margin = (most_sets.max(1).ilog2() as usize).saturating_sub(4).max(2);
        search.try_greedy(&items, margin, |gain, cost| gain / cost.max(f64::MIN_POSITIVE));
        search.try_greedy(&items, margin, |gain, _| gain);
    }
    search.best.chosen.sort_unstable();
    Ok(search.best)
}

/// Checks a budget, and widens it for rounding.
pub(crate) fn spendable(budget: f64) -> Result<f64> {
    if budget >= 0.0 { Ok(budget * (1.0 + COST_TOLERANCE)) } else { Err(Error::Budget { value: budget }) }
}

/// Whether at most `limit` sets of items with these costs are affordable.
pub(crate) fn has_few_sets(costs: &[f64], budget: f64, limit: usize) -> bool {
    let mut items: Vec<usize> = (0..costs.len()).collect();
    items.sort_by(|&left, &right| costs[left].total_cmp(&costs[right]));
    affordable_sets(&items, costs, budget, limit, 0) <= limit
}

/// Counts the affordable sets of `items`, cheapest first, but stops once past `limit`.
fn affordable_sets(items: &[usize], costs: &[f64], budget: f64, limit: usize, size: u32) -> usize {
    // Every subset of an affordable set is affordable.
    if size > limit.max(1).ilog2() {
        return limit.saturating_add(1);
    }
    let mut count = 1_usize;
    for (position, &item) in items.iter().enumerate() {
        if costs[item] > budget || count > limit {
            break;
        }
        let larger = affordable_sets(&items[position + 1..], costs, budget - costs[item], limit, size + 1);
        count = count.saturating_add(larger);
    }
    count
}

struct Search<'a, O> {
    objective: &'a mut O,
    costs: &'a [f64],
    budget: f64,
    chosen: Vec<usize>,
    best: Plan,
}

impl<O: Objective> Search<'_, O> {
    fn choose(&mut self, item: usize) {
        self.objective.toggle(item);
        self.chosen.push(item);
    }

    fn give_up_last(&mut self) -> Option<usize> {
        self.chosen.pop().inspect(|&item| self.objective.toggle(item))
    }

    /// Tries the present choice, which cost `spent`, with every affordable set of `items`, cheapest first.
    fn try_all(&mut self, items: &[usize], spent: f64) {
        let (loss, best) = (self.objective.loss(), &mut self.best);
        let tie = LOSS_TOLERANCE * best.after.abs();
        if loss < best.after - tie || (loss <= best.after + tie && spent < best.cost) {
            best.chosen.clone_from(&self.chosen);
            (best.cost, best.after) = (spent, loss);
        }
        for (position, &item) in items.iter().enumerate() {
            if spent + self.costs[item] > self.budget {
                break;
            }
            self.choose(item);
            self.try_all(&items[position + 1..], spent + self.costs[item]);
            self.give_up_last();
        }
    }

    /// Chooses by `merit` of gain and cost, then tries every set of the last chosen and the first passed over.
    fn try_greedy(&mut self, items: &[usize], margin: usize, merit: fn(f64, f64) -> f64) {
        let mut queue: BinaryHeap<Ranked<(usize, usize)>> =
            items.iter().map(|&item| Ranked(f64::INFINITY, (item, usize::MAX))).collect();
        let (mut loss, mut spent) = (self.best.before, 0.0);
        let mut marginal = Vec::new();
        // Measuring every gain after every choice would be quadratic, so a gain is measured again only when it
        // comes to the top, and on a long list only once.
        let mut spare_measurements = self.objective.most_sets() / 8 + items.len();
        while let Some(Ranked(_, (item, measured_at))) = queue.pop() {
            let stale = measured_at != self.chosen.len() && spare_measurements > 0;
            if !stale && spent + self.costs[item] > self.budget {
                marginal.push(item);
                continue;
            }
            self.choose(item);
            let gain = loss - self.objective.loss();
            if stale {
                self.give_up_last();
                spare_measurements -= 1;
                queue.push(Ranked(merit(gain, self.costs[item]).min(f64::MAX), (item, self.chosen.len())));
            } else if gain > 0.0 {
                (loss, spent) = (loss - gain, spent + self.costs[item]);
            } else {
                self.give_up_last();
                marginal.push(item);
            }
        }

        marginal.truncate(margin - self.chosen.len().min(margin / 2));
        while marginal.len() < margin
            && let Some(item) = self.give_up_last()
        {
            marginal.push(item);
        }
        marginal.sort_by(|&left, &right| self.costs[left].total_cmp(&self.costs[right]));
        self.try_all(&marginal, self.chosen.iter().fold(0.0, |sum, &item| sum + self.costs[item]));
        while self.give_up_last().is_some() {}
    }
}

/// A value that a heap orders by the number before it.
pub(crate) struct Ranked<T>(pub f64, pub T);

impl<T> Ord for Ranked<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.0.total_cmp(&other.0)
    }
}

impl<T> PartialOrd for Ranked<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> PartialEq for Ranked<T> {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl<T> Eq for Ranked<T> {}
