//! The search for rules.
//!
//! It visits the classes' scores in turn. Each [visit](visit) expands the objective to second order, proposes
//! changes on that expansion, and keeps them if the true objective then falls. Rules on one attribute come first, and
//! joint rules only once those have said all that they can.

mod admission;
mod coefficients;
mod conditions;
mod curves;
mod expansion;
mod given;
mod intercepts;
mod joint;
mod precision;
mod profile;
mod proposals;
mod prune;
mod steps;
mod stepwise;
mod terms;
#[cfg(test)]
mod tests;
mod trends;
mod visit;

pub use self::intercepts::{Intercepts, grade_probabilities};
pub use self::precision::{OUTLIER, first_targets as number_targets, fit_precision};
use self::trends::{Declared, Trends};
use self::visit::{Memory, Visit};
use super::cases::Cases;
use super::constants::Constants;
use super::given::{GivenScore, GivenTerm};
use super::loss::{Loss, Offsets, Targets};
use super::model::{Conjunction, Score};
use super::prices::Prices;
use super::target::Target;
use super::vector::Vector;
use crate::{Monitor, Result};

/// Passes over the scores while rules of one length are sought.
const MOST_ROUNDS: usize = 40;

/// What every search of one table shares.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub cases: &'a Cases,
    pub target: &'a Target,
    /// For each score, the terms of the rules to start from. Empty if there are none.
    pub given: &'a [Vec<GivenTerm>],
    pub constants: &'a Constants,
    pub declared: &'a Declared,
    /// Not counting the start.
    pub most_rules: Option<usize>,
    pub most_conditions: usize,
}

impl<'a> Problem<'a> {
    fn trends(&self, score: usize) -> Trends<'a> {
        Trends { declared: self.declared, class: self.cases.scored[score] }
    }
}

/// Terms to remove from a score, by position, and terms to add with a first guess at their coefficients.
#[derive(Debug, Clone)]
pub struct Change {
    removed: Vec<usize>,
    added: Vec<(Conjunction, f64)>,
    gain: f64,
}

pub struct Search<'a> {
    pub problem: Problem<'a>,
    pub weights: &'a Vector,
    /// For grades or a number, the targets with the parameters that are fitted beside the score.
    pub targets: Option<Targets>,
    pub scores: Vec<Score>,
    /// What the given rules add to each score, if there are any.
    pub given: Vec<GivenScore>,
    /// The positions of the given rules that are held at their weakest.
    weakened: Vec<usize>,
    pub prices: Prices<'a>,
    /// The attributes, most promising first.
    ranking: Vec<usize>,
    /// One for each score.
    memories: Vec<Memory>,
    rounds: usize,
}

impl<'a> Search<'a> {
    /// A start and no rules, for the rows with these weights.
    fn new(problem: Problem<'a>, weights: &'a Vector) -> Self {
        let (cases, scores) = (problem.cases, problem.cases.scored.len());
        let total = cases.kernels.dot(weights, &Vector::filled(cases.len(), 1.0));
        let start = |&class: &usize| {
            if !matches!(problem.target, Target::Classes) {
                return (Score::constant(cases, 0.0), Memory::new(total * problem.constants.row_size));
            }
            let own = cases.kernels.dot(weights, &cases.targets(class));
            let (own, others) = (own.max(0.01), (total - own).max(0.01));
            let against = if scores == 1 { others } else { (own + others) / scores as f64 };
            (
                Score::constant(cases, (own / against).ln()),
                Memory::new((own * others / (2 * scores.max(2)) as f64).sqrt()),
            )
        };
        let most_rules = (problem.constants.rules_for_each_class as usize * scores.max(2))
            .max(problem.most_rules.unwrap_or(0));
        let (scores, memories) = cases.scored.iter().map(start).unzip();
        let prices = Prices::new(problem.constants, &cases.features, most_rules);
        let targets = match problem.target {
            Target::Classes => None,
            &Target::Grades(count) => Some(intercepts::first_targets(cases, weights, count)),
            Target::Numbers(numbers) => Some(precision::first_targets(numbers)),
        };
        let stated = |terms: &Vec<GivenTerm>| {
            GivenScore::new(cases, terms, terms.iter().map(|it| it.stated).collect())
        };
        let given = problem.given.iter().map(stated).collect();
        let mut search = Self {
            problem,
            weights,
            targets,
            scores,
            given,
            weakened: Vec::new(),
            prices,
            ranking: Vec::new(),
            memories,
            rounds: 0,
        };
        // Only a start for classes alone is right from the first.
        if problem.target.numbers().is_some() || !problem.given.is_empty() {
            for _ in 0..3 {
                search.for_each_score(|search, at, loss| drop(Visit::begin(search, at, loss)));
                search.update_others(&mut vec![false; cases.scored.len()]);
            }
        }
        search
    }

    /// Finds rules for the rows with these weights.
    pub fn run(problem: Problem<'a>, weights: &'a Vector, monitor: &dyn Monitor) -> Result<Self> {
        let mut search = Self::new(problem, weights);
        search.admit();
        search.converge(1, monitor)?;
        // A number has many slight interactions, which on a page that is already full would displace main effects.
        let is_full = problem.most_rules.is_some_and(|most| search.prices.rules() >= most);
        let most_conditions = if is_full && search.targets.is_some() { 1 } else { problem.most_conditions };
        if most_conditions > 1 {
            search.converge(most_conditions, monitor)?;
        }
        if let Some(most) = problem.most_rules.filter(|&most| search.prices.rules() > most) {
            search.prune(most);
            search.converge(most_conditions, monitor)?;
        }
        // A search that goes on later must keep within the limit too.
        search.prices.most_rules = problem.most_rules.unwrap_or(search.prices.most_rules);
        monitor.check(1.0)?;
        Ok(search)
    }

    /// Calls `work` for each score in turn, with its position and its loss given the others.
    pub fn for_each_score(&mut self, mut work: impl FnMut(&mut Self, usize, &Loss<'_>)) {
        let (cases, weights) = (self.problem.cases, self.weights);
        let wholes: Vec<_> = (0..self.scores.len()).map(|at| self.whole_score(at)).collect();
        let mut offsets = Offsets::new(cases.kernels, &wholes.iter().map(|it| &**it).collect::<Vec<_>>());
        for at in 0..cases.scored.len() {
            let (targets, mut own) = (self.targets_of(at), offsets.next());
            self.given
                .get(at)
                .into_iter()
                .for_each(|it| cases.kernels.add_scaled(&mut own, -1.0, &it.values));
            work(self, at, &Loss { kernels: cases.kernels, targets, weights, offsets: own });
            offsets.advance(&self.whole_score(at));
        }
    }

    fn targets_of(&self, score: usize) -> Targets {
        let cases = self.problem.cases;
        self.targets.clone().unwrap_or_else(|| Targets::Shares(cases.targets(cases.scored[score])))
    }

    /// The effective number of the scores' coefficients.
    pub fn determined(&self) -> f64 {
        self.memories.iter().map(|it| it.determined).sum()
    }

    /// Visits the scores until none changes.
    fn converge(&mut self, most_conditions: usize, monitor: &dyn Monitor) -> Result<()> {
        let mut active = vec![true; self.scores.len()];
        // A thorough round visits every score and tries everything. One more follows the first, if need be.
        let (mut thorough, mut repeated) = (true, false);
        for _ in 0..MOST_ROUNDS {
            let (mut outcome, done) = (Ok(()), self.rounds as f64 / (self.rounds + 10) as f64);
            self.for_each_score(|search, at, loss| {
                if active[at] && outcome.is_ok() {
                    active[at] = Visit::begin(search, at, loss).improve(most_conditions, thorough);
                    outcome = monitor.check(done);
                }
            });
            outcome?;
            self.rounds += 1;
            self.update_others(&mut active);
            let (ridge_moved, at_rest) = (self.update_ridge(), !active.contains(&true));
            if at_rest && ((thorough && !ridge_moved) || repeated) {
                break;
            }
            thorough = at_rest;
            if thorough {
                repeated = true;
                active.fill(true);
            }
        }
        Ok(())
    }

    /// Fits what the visits hold still, and marks as `active` each score that this has moved much.
    fn update_others(&mut self, active: &mut [bool]) {
        active[0] |= match self.problem.target {
            Target::Classes => false,
            Target::Grades(_) => self.update_intercepts(Some(1.0)),
            Target::Numbers(_) => self.update_precision(),
        };
        self.update_given(active);
    }

    /// The mean size of the scores' classes.
    pub fn size(&self) -> f64 {
        self.memories.iter().map(|it| it.size).sum::<f64>() / self.memories.len() as f64
    }

    /// How many times stronger the ridge is than the evidence would have it. A stronger one shares an effect among
    /// correlated attributes, which matters only where the rows are too few to choose between them.
    fn stiffening(&self) -> f64 {
        let constants = self.problem.constants;
        1.0 + (constants.stiffening - 1.0) / (1.0 + (self.size() / constants.large_size).powi(2) / 2.0)
    }

    /// MacKay's update towards the ridge that makes the present coefficients most likely. Tells whether it moved
    /// by over a tenth.
    fn update_ridge(&mut self) -> bool {
        let Constants { ridge, ridge_weight, .. } = *self.problem.constants;
        let squares: f64 = self.memories.iter().map(|it| it.squares).sum();
        let new = (self.stiffening() * self.determined() + ridge_weight) / (squares + ridge_weight / ridge);
        (std::mem::replace(&mut self.prices.ridge, new) / new).ln().abs() > 0.1
    }
}
