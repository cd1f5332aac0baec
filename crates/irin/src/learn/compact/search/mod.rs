//! The search for rules.
//!
//! It visits the classes' scores in turn. Each visit expands the objective to second order, proposes changes on
//! that expansion, and keeps them if the true objective then falls. Rules on one attribute come first, and joint
//! rules only once those have said all that they can.

mod admission;
mod conditions;
mod curves;
mod expansion;
mod joint;
mod profile;
mod prune;
mod stepwise;
mod trends;

use self::expansion::Expansion;
use self::stepwise::{Refused, Stepwise};
use self::trends::{Declared, Trends};
use super::cases::Cases;
use super::constants::Constants;
use super::loss::{Loss, Offsets};
use super::model::{Conjunction, Score, Term, conjunction};
use super::newton::{Fit, Regression};
use super::prices::Prices;
use super::ridge::Ridge;
use super::vector::Vector;
use crate::{Monitor, Result};

/// Proposals in each visit's pool: rules on one attribute, and extensions of parents.
const NEW_RULES: usize = 24;
const EXTENSIONS: usize = 8;
/// Attributes that rules are proposed on, besides those in use.
const MOST_ATTRIBUTES: usize = 128;

/// What every search of one table shares.
#[derive(Clone, Copy)]
pub struct Problem<'a> {
    pub cases: &'a Cases,
    pub constants: &'a Constants,
    pub declared: &'a Declared,
    /// Not counting the start.
    pub most_rules: Option<usize>,
    pub most_conditions: usize,
}

/// Terms to remove from a score, by position, and terms to add with a first guess at their coefficients.
#[derive(Debug, Clone)]
pub struct Change {
    removed: Vec<usize>,
    added: Vec<(Conjunction, f64)>,
    gain: f64,
}

/// One score's loss and present fit, during a visit.
pub struct Trial<'a> {
    at: usize,
    loss: &'a Loss<'a>,
    fit: Fit,
    coefficient_price: f64,
}

pub struct Search<'a> {
    problem: Problem<'a>,
    weights: &'a Vector,
    pub scores: Vec<Score>,
    pub prices: Prices<'a>,
    /// The attributes, most promising first.
    ranking: Vec<usize>,
    refused: Vec<Refused>,
    rounds: usize,
    /// For each score, its class's rows times the share of the other rows.
    sizes: Vec<f64>,
    /// For each score, its effective number of coefficients and their summed squares in units of the ridge.
    spreads: Vec<(f64, f64)>,
}

impl<'a> Search<'a> {
    /// Finds rules for the rows with these weights.
    pub fn run(problem: Problem<'a>, weights: &'a Vector, monitor: &dyn Monitor) -> Result<Self> {
        let cases = problem.cases;
        let count = |class| cases.kernels.dot(weights, &cases.targets(class)).max(0.01);
        let total = cases.kernels.dot(weights, &Vector::filled(cases.len(), 1.0));
        let against = |class| {
            if cases.scored.len() == 1 {
                (total - count(class)).max(0.01)
            } else {
                total / cases.scored.len() as f64
            }
        };
        let mut search = Self {
            problem,
            weights,
            scores: cases
                .scored
                .iter()
                .map(|&it| Score::constant(cases, (count(it) / against(it)).ln()))
                .collect(),
            prices: Prices::new(
                problem.constants,
                &cases.features,
                (40 + 20 * cases.scored.len()).max(120).max(problem.most_rules.unwrap_or(0)),
            ),
            ranking: Vec::new(),
            rounds: 0,
            sizes: cases.scored.iter().map(|&it| count(it) * (1.0 - count(it) / total.max(0.01))).collect(),
            refused: vec![Refused::default(); cases.scored.len()],
            spreads: vec![(0.0, 0.0); cases.scored.len()],
        };
        search.admit();
        search.converge(1, monitor)?;
        if problem.most_conditions > 1 {
            search.converge(problem.most_conditions, monitor)?;
        }
        if let Some(most) = problem.most_rules.filter(|&most| search.prices.rules() > most) {
            search.prune(most);
            search.converge(problem.most_conditions, monitor)?;
        }
        search.refit();
        search.rescale();
        monitor.check(1.0)?;
        Ok(search)
    }

    /// Calls `visit` for each score in turn, with its loss given the others.
    pub fn visit_losses(&mut self, wanted: &[bool], mut visit: impl FnMut(&mut Self, usize, &Loss<'_>)) {
        let (cases, weights) = (self.problem.cases, self.weights);
        let mut offsets =
            Offsets::new(cases.kernels, &self.scores.iter().map(|it| &it.values).collect::<Vec<_>>());
        for (at, &class) in cases.scored.iter().enumerate() {
            let own = offsets.next();
            if wanted[at] {
                visit(
                    self,
                    at,
                    &Loss { kernels: cases.kernels, targets: cases.targets(class), weights, offsets: own },
                );
            }
            offsets.advance(&self.scores[at].values);
        }
    }

    pub fn ridges(&self, terms: &[Term]) -> Ridge {
        self.prices.ridges(terms.iter().map(|term| &term.conjunction))
    }

    fn trends(&self, at: usize) -> Trends<'a> {
        Trends { declared: self.problem.declared, class: self.problem.cases.scored[at] }
    }

    /// Fits terms, leaving out any whose sign would break a declared trend.
    fn fit(&self, at: usize, loss: &Loss<'_>, terms: &mut Vec<Term>, mut start: Vec<f64>) -> Fit {
        loop {
            let fit = Regression { loss, columns: terms, ridges: &self.ridges(terms) }.solve(start);
            let breaks =
                |(term, &coefficient): (&Term, &f64)| !self.trends(at).allow(&term.conjunction, coefficient);
            let Some(wrong) = terms.iter().zip(&fit.coefficients).rposition(breaks) else { return fit };
            start = fit.coefficients;
            terms.remove(wrong);
            start.remove(wrong);
        }
    }

    /// The rise in price from one score's terms to others.
    fn exchange(&mut self, old: &[Term], new: &[Term]) -> f64 {
        let only_in = |terms: &'_ [Term], others: &[Term]| -> Vec<Conjunction> {
            let own = terms.iter().filter(|term| others.iter().all(|it| it.conjunction != term.conjunction));
            own.map(|term| term.conjunction.clone()).collect()
        };
        let (leaving, entering) = (only_in(old, new), only_in(new, old));
        self.prices.exchange(&leaving.iter().collect::<Vec<_>>(), &entering.iter().collect::<Vec<_>>())
    }

    /// Brings a score's coefficients up to date with the other scores and the ridge.
    fn begin<'l>(&mut self, at: usize, loss: &'l Loss<'l>) -> Trial<'l> {
        let mut terms = self.scores[at].terms.clone();
        let fit = self.fit(at, loss, &mut terms, self.scores[at].coefficients.clone());
        if terms.len() < self.scores[at].terms.len() {
            self.exchange(&self.scores[at].terms.clone(), &terms);
        }
        self.scores[at] = Score { terms, coefficients: fit.coefficients.clone(), values: fit.scores.clone() };
        let curvature = loss.kernels.dot(&fit.loss.curvature, self.scores[at].terms[0].as_ref());
        let coefficient_price =
            self.prices.coefficient(curvature, self.sizes[at], self.scores[at].terms.len() - 1);
        Trial { at, loss, fit, coefficient_price }
    }

    fn expand<'s>(&self, score: &'s Score, trial: &Trial<'_>) -> Expansion<'s>
    where
        'a: 's,
    {
        let ridges = self.ridges(&score.terms);
        let sample =
            Regression { loss: trial.loss, columns: &score.terms, ridges: &ridges }.sample(&trial.fit);
        Expansion::new(self.problem.cases, score, sample, &ridges)
    }

    /// Makes a change if the true objective falls by it.
    fn attempt(&mut self, trial: &mut Trial<'_>, change: &Change) -> bool {
        let old = self.scores[trial.at].clone();
        let (cases, known) = (self.problem.cases, |it: &Conjunction| {
            old.terms.iter().position(|term| term.conjunction == *it)
        });
        let kept = (0..old.terms.len()).filter(|at| !change.removed.contains(at));
        let mut wanted: Vec<_> =
            kept.map(|at| (old.terms[at].conjunction.clone(), old.coefficients[at])).collect();
        // Where a class is rare or nearly separated, the expansion overshoots by far.
        let before = |it: &Conjunction| known(it).map_or(0.0, |at| old.coefficients[at]);
        let reach = 4.0 + old.coefficients[1..].iter().fold(0.0, |most: f64, it| most.max(it.abs()));
        let share = change
            .added
            .iter()
            .fold(1.0, |share: f64, (it, new)| share.min(reach / (new - before(it)).abs()));
        wanted.extend(
            change.added.iter().map(|(it, new)| (it.clone(), before(it) + share * (new - before(it)))),
        );
        let term =
            |it: Conjunction| known(&it).map_or_else(|| Term::new(cases, it), |at| old.terms[at].clone());
        let wanted = curves::without_overlaps(&cases.features, wanted);
        let (mut terms, start): (Vec<Term>, Vec<f64>) =
            wanted.into_iter().map(|(it, coefficient)| (term(it), coefficient)).unzip();

        let fit = self.fit(trial.at, trial.loss, &mut terms, start);
        let more = terms.len() as f64 - old.terms.len() as f64;
        let price = self.exchange(&old.terms, &terms) + more * trial.coefficient_price;
        let better = fit.objective + price < trial.fit.objective - 0.01;
        if better {
            self.scores[trial.at] =
                Score { terms, coefficients: fit.coefficients.clone(), values: fit.scores.clone() };
            trial.fit = fit;
        } else {
            self.exchange(&terms, &old.terms);
        }
        better
    }

    /// Visits the scores until none changes.
    fn converge(&mut self, most_conditions: usize, monitor: &dyn Monitor) -> Result<()> {
        let mut active = vec![true; self.scores.len()];
        let (mut thorough, mut checks) = (true, 0);
        for _ in 0..self.problem.constants.rounds as usize {
            let mut stopped = Ok(());
            self.visit_losses(&active.clone(), |search, at, loss| {
                stopped = stopped
                    .clone()
                    .and_then(|()| monitor.check(search.rounds as f64 / (search.rounds + 10) as f64));
                if stopped.is_ok() {
                    let trial = &mut search.begin(at, loss);
                    let grown = search.grow(trial, most_conditions, thorough);
                    active[at] = search.refine(trial) | grown;
                }
            });
            stopped?;
            self.rounds += 1;
            let ridge = self.prices.ridge;
            self.update_ridge();
            let moved = (self.prices.ridge / ridge).ln().abs() > 0.1;
            if !active.contains(&true) && !moved && (thorough || checks == 2) {
                break;
            }
            // Scores that had come to rest are looked at again, since the others and the ridge have moved.
            thorough = !active.contains(&true);
            if thorough {
                checks += 1;
                active.fill(true);
            }
        }
        Ok(())
    }

    /// MacKay's update towards the ridge that makes the present coefficients most likely.
    fn update_ridge(&mut self) {
        let Constants { ridge, ridge_rows, ridge_factor, .. } = *self.problem.constants;
        let (count, squares) = self.spreads.iter().fold((0.0, 0.0), |sum, it| (sum.0 + it.0, sum.1 + it.1));
        let size =
            self.sizes.iter().sum::<f64>() / self.sizes.len() as f64 / self.problem.constants.size_unit;
        let ridge_factor = 1.0 + (ridge_factor - 1.0) / (1.0 + self.problem.constants.fade * size * size);
        self.prices.ridge = (ridge_factor * count + ridge_rows) / (squares + ridge_rows / ridge);
    }

    /// Adds, removes and exchanges terms. Returns whether anything was tried.
    fn grow(&mut self, trial: &mut Trial<'_>, most_conditions: usize, thorough: bool) -> bool {
        let (score, trends) = (self.scores[trial.at].clone(), self.trends(trial.at));
        let expansion = self.expand(&score, trial);
        let (ridges, variances) = (self.ridges(&score.terms), expansion.sample.factor.variances());
        let penalties = ridges.times(&score.coefficients);
        self.spreads[trial.at] = (1..penalties.len()).fold((0.0, 0.0), |(count, squares), at| {
            let determined = (1.0 - ridges.diagonal[at] * variances[at]).max(0.0);
            (count + determined, squares + penalties[at] * score.coefficients[at] / self.prices.ridge)
        });
        let proposals = self.propose(&expansion, trends, most_conditions, thorough);
        let stepwise = Stepwise::new(&expansion, &self.prices, proposals);
        let path = stepwise.run(&mut self.prices, trial, trends, &self.refused[trial.at]);
        let mut steps = path.len();
        while steps > 0 && !self.attempt(trial, &path[steps - 1].0) {
            steps /= 2;
        }
        if let (0, Some((_, step))) = (steps, path.first()) {
            self.refused[trial.at].insert(step.clone());
        }
        !path.is_empty()
    }

    fn propose(
        &self,
        expansion: &Expansion<'_>,
        trends: Trends<'_>,
        most_conditions: usize,
        thorough: bool,
    ) -> Vec<Conjunction> {
        let (prices, features) = (&self.prices, &self.problem.cases.features);
        let offered =
            |&(rank, &attribute): &(usize, &usize)| rank < MOST_ATTRIBUTES || prices.is_used(attribute);
        let attributes: Vec<usize> =
            self.ranking.iter().enumerate().filter(offered).map(|it| *it.1).collect();
        let choices = expansion.map(&attributes, |&it| conditions::new_rule(expansion, prices, trends, it));
        let mut choices: Vec<_> = choices.into_iter().flatten().collect();
        choices.sort_by(|a, b| b.0.total_cmp(&a.0));
        let mut proposals: Vec<Conjunction> =
            choices.into_iter().take(NEW_RULES).map(|it| conjunction([it.1])).collect();
        if most_conditions > 1 {
            let mut parents = joint::parents(expansion);
            if thorough {
                // A present rule may do as well with a condition fewer.
                proposals.extend(parents.iter().filter(|it| it.len() > 1 || !it[0].negated).cloned());
                let unused = attributes.iter().filter(|&&it| {
                    expansion
                        .score
                        .terms
                        .iter()
                        .all(|term| term.conjunction.len() != 1 || term.conjunction[0].attribute != it)
                });
                parents.extend(unused.flat_map(|&it| joint::splits(it, &features[it])));
            }
            parents.retain(|parent| parent.len() < most_conditions);
            let most = EXTENSIONS + expansion.score.terms.len() / 4;
            proposals.extend(joint::extensions(expansion, prices, &parents, &attributes, most));
        }
        proposals
    }

    /// Moves thresholds and regroups categories. Returns whether any changed.
    fn refine(&mut self, trial: &mut Trial<'_>) -> bool {
        let score = self.scores[trial.at].clone();
        let expansion = self.expand(&score, trial);
        let holders = conditions::holders(&expansion);
        let changes = expansion.map(&holders, |it| conditions::replacement(&expansion, &self.prices, it));
        let mut changes: Vec<Change> = changes.into_iter().flatten().collect();
        changes.extend(
            expansion
                .map(&curves::neighbours(&expansion), |&it| curves::rebend(&expansion, &self.prices, it))
                .concat(),
        );
        for change in &mut changes {
            change.gain += (change.removed.len() - change.added.len()) as f64 * trial.coefficient_price;
            let old: Vec<_> = change.removed.iter().map(|&at| &score.terms[at].conjunction).collect();
            change.gain -= self.prices.quote(&old, &change.added.iter().map(|it| &it.0).collect::<Vec<_>>());
        }
        let step = |change: &Change| {
            (Some(score.terms[change.removed[0]].conjunction.clone()), Some(change.added[0].0.clone()))
        };
        changes.retain(|it| it.gain > 0.05 && !self.refused[trial.at].contains(&step(it)));
        changes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        // Each change was worked out with the other terms as they are, so no two may share one.
        let mut taken = vec![false; score.terms.len()];
        changes.retain(|change| {
            let free = change.removed.iter().all(|&at| !taken[at]);
            change.removed.iter().for_each(|&at| taken[at] |= free);
            free
        });
        let mut count = changes.len();
        while count > 0 {
            let removed = changes[..count].iter().flat_map(|it| it.removed.clone()).collect();
            let added = changes[..count].iter().flat_map(|it| it.added.clone()).collect();
            if self.attempt(trial, &Change { removed, added, gain: 0.0 }) {
                return true;
            }
            count /= 2;
        }
        self.refused[trial.at].extend(changes.first().map(step));
        false
    }

    /// Scales each score as a whole, under a weaker ridge than the one that shared it among its terms.
    fn rescale(&mut self) {
        let share = self.problem.constants.x4;
        if share == 0.0 {
            return;
        }
        for _ in 0..if self.scores.len() > 1 { 4 } else { 1 } {
            self.visit_losses(&vec![true; self.scores.len()], |search, at, loss| {
                let mut ridges = search.ridges(&search.scores[at].terms);
                let score = &mut search.scores[at];
                if score.terms.len() == 1 {
                    return;
                }
                let constant = std::mem::take(&mut score.coefficients[0]);
                let penalty = super::matrix::dot(&ridges.times(&score.coefficients), &score.coefficients);
                ridges = vec![ridges.diagonal[0], share * penalty + 1e-9].into();
                let columns =
                    [score.terms[0].as_ref(), &loss.kernels.combine(&score.terms, &score.coefficients)];
                let fit = Regression { loss, columns: &columns, ridges: &ridges }.solve(vec![constant, 1.0]);
                score.coefficients.iter_mut().for_each(|it| *it *= fit.coefficients[1]);
                (score.coefficients[0], score.values) = (fit.coefficients[0], fit.scores);
            });
        }
    }

    /// Settles the coefficients of all the scores together.
    fn refit(&mut self) {
        for _ in 0..if self.scores.len() > 1 { 4 } else { 1 } {
            self.visit_losses(&vec![true; self.scores.len()], |search, at, loss| {
                drop(search.begin(at, loss))
            });
        }
    }
}
