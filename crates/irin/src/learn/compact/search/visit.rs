//! One visit to one score: its terms are added, removed and exchanged, and then their conditions are adjusted.

use foldhash::HashSet;

use super::conditions::{Holders, holders, replacement};
use super::curves::{neighbours, rebend, without_overlaps};
use super::expansion::Expansion;
use super::proposals::propose;
use super::stepwise::{Exchange, Stepwise};
use super::{Change, Search};
use crate::learn::compact::features::Literal;
use crate::learn::compact::loss::Loss;
use crate::learn::compact::model::{Conjunction, Score, Term};
use crate::learn::compact::newton::{Fit, Regression};

/// A change that gains less than this, in nats, is not worth a refit.
pub const LEAST_GAIN: f64 = 0.05;

/// What the search keeps of a score between visits.
#[derive(Debug, Clone, Default)]
pub struct Memory {
    /// Its class's size, as the constants define it.
    pub size: f64,
    /// The effective number of its coefficients, and their penalty over half the ridge.
    pub determined: f64,
    pub squares: f64,
    /// Changes that the expansion promised and the true objective refused.
    refused: HashSet<Exchange>,
    /// Conditions that could not be bettered, each with the first term and the number of terms that held it.
    settled: HashSet<(Literal, Conjunction, usize)>,
}

impl Memory {
    pub fn new(size: f64) -> Self {
        Self { size, ..Self::default() }
    }
}

pub struct Visit<'v, 'a> {
    search: &'v mut Search<'a>,
    at: usize,
    loss: &'v Loss<'v>,
    fit: Fit,
    /// The price of each coefficient.
    price: f64,
}

impl<'v, 'a> Visit<'v, 'a> {
    /// Brings a score's coefficients up to date with the other scores and the ridge.
    pub fn begin(search: &'v mut Search<'a>, at: usize, loss: &'v Loss<'v>) -> Self {
        let Score { mut terms, coefficients, .. } = search.scores[at].clone();
        let fit = search.fit(at, loss, &mut terms, coefficients);
        if terms.len() < search.scores[at].terms.len() {
            search.prices.replace(&search.scores[at].terms, &terms);
        }
        let curvature = loss.kernels.dot(&fit.loss.curvature, terms[0].as_ref());
        let price = search.prices.coefficient(curvature, search.memories[at].size, terms.len() - 1);
        search.scores[at] =
            Score { terms, coefficients: fit.coefficients.clone(), values: fit.scores.clone() };
        Self { search, at, loss, fit, price }
    }

    pub fn expand(&self) -> Expansion<'a> {
        let score = self.search.scores[self.at].clone();
        let ridges = self.search.prices.ridges_on(&score.terms);
        let sample = Regression { loss: self.loss, columns: &score.terms, ridges: &ridges }.sample(&self.fit);
        Expansion::new(self.search.problem.cases, score, sample, &ridges)
    }

    /// Tells whether a further visit might do more.
    pub fn improve(mut self, most_conditions: usize, thorough: bool) -> bool {
        let mut expansion = self.expand();
        self.measure(&expansion);
        if thorough {
            self.search.memories[self.at].settled.clear();
        }
        let (tried, changed) = self.select(&expansion, most_conditions, thorough);
        if changed {
            expansion = self.expand();
        }
        self.adjust(&expansion) || tried
    }

    /// Records what the update of the ridge needs.
    fn measure(&mut self, expansion: &Expansion<'_>) {
        let (score, prices) = (&expansion.score, &self.search.prices);
        let (ridges, variances) = (prices.ridges_on(&score.terms), expansion.sample.factor.variances());
        let each = ridges.diagonal.iter().zip(variances).zip(&score.coefficients).skip(1);
        let memory = &mut self.search.memories[self.at];
        (memory.determined, memory.squares) =
            each.fold((0.0, 0.0), |sums, ((ridge, variance), coefficient)| {
                (
                    sums.0 + (1.0 - ridge * variance).max(0.0),
                    sums.1 + ridge / prices.ridge * coefficient * coefficient,
                )
            });
    }

    /// Adds, removes and exchanges terms. Tells whether anything was tried, and whether it was kept.
    fn select(&mut self, expansion: &Expansion<'_>, most_conditions: usize, thorough: bool) -> (bool, bool) {
        let search = &mut *self.search;
        let trends = search.problem.trends(self.at);
        let proposals =
            propose(expansion, &search.prices, trends, &search.ranking, most_conditions, thorough);
        let stepwise = Stepwise::new(
            expansion,
            &search.prices,
            proposals,
            self.price,
            trends,
            &search.memories[self.at].refused,
        );
        let mut path = stepwise.run(&mut search.prices, self.fit.loss.value / 2.0);
        let kept = self.attempt_first(path.len(), |steps| path[steps - 1].1.clone());
        let tried = !path.is_empty();
        if tried && !kept {
            self.search.memories[self.at].refused.insert(path.swap_remove(0).0);
        }
        (tried, kept)
    }

    /// Moves thresholds, regroups categories and straightens curves. Tells whether any changed.
    fn adjust(&mut self, expansion: &Expansion<'_>) -> bool {
        let (terms, prices, memory) =
            (&expansion.score.terms, &mut self.search.prices, &mut self.search.memories[self.at]);
        let key = |it: &Holders| (it.literal.clone(), terms[it.terms[0]].conjunction.clone(), it.terms.len());
        let mut holders = holders(expansion);
        holders.retain(|it| !memory.settled.contains(&key(it)));
        let mut pairs = neighbours(expansion);
        pairs.retain(|pair| holders.iter().any(|it| pair.iter().any(|(_, at)| it.terms == [*at])));
        let replacements = expansion.map(&holders, |it| replacement(expansion, prices, it));
        let bends = expansion.map(&pairs, |&pair| rebend(expansion, prices, pair));

        let exchange =
            |it: &Change| (Some(terms[it.removed[0]].conjunction.clone()), Some(it.added[0].0.clone()));
        let mut priced = |mut change: Change| {
            let old: Vec<_> = change.removed.iter().map(|&at| &terms[at].conjunction).collect();
            change.gain += (old.len() - change.added.len()) as f64 * self.price;
            change.gain -= prices.quote(&old, &change.added.iter().map(|it| &it.0).collect::<Vec<_>>());
            (change.gain > LEAST_GAIN && !memory.refused.contains(&exchange(&change))).then_some(change)
        };
        let mut changes: Vec<Change> = bends.into_iter().flatten().filter_map(&mut priced).collect();
        for (holders, change) in holders.iter().zip(replacements) {
            match change.and_then(&mut priced) {
                Some(change) => changes.push(change),
                None => drop(memory.settled.insert(key(holders))),
            }
        }
        changes.sort_by(|a, b| b.gain.total_cmp(&a.gain));
        // Each change was worked out with the other terms as they are, so no two may share one.
        let mut taken = vec![false; terms.len()];
        changes.retain(|change| {
            let free = change.removed.iter().all(|&at| !taken[at]);
            change.removed.iter().for_each(|&at| taken[at] |= free);
            free
        });
        let kept = self.attempt_first(changes.len(), |count| Change {
            removed: changes[..count].iter().flat_map(|it| it.removed.clone()).collect(),
            added: changes[..count].iter().flat_map(|it| it.added.clone()).collect(),
            gain: changes[..count].iter().map(|it| it.gain).sum(),
        });
        if !kept {
            self.search.memories[self.at].refused.extend(changes.first().map(exchange));
        }
        kept
    }

    /// Attempts the first so many of some changes, then the first half as many, and so on, until one is kept.
    fn attempt_first(&mut self, count: usize, first: impl Fn(usize) -> Change) -> bool {
        let mut counts =
            std::iter::successors(Some(count), |count| Some(count / 2)).take_while(|&count| count > 0);
        counts.any(|count| self.attempt(&first(count)))
    }

    /// Makes a change if the true objective falls by it.
    fn attempt(&mut self, change: &Change) -> bool {
        let (cases, old) = (self.search.problem.cases, &self.search.scores[self.at]);
        let before = |it: &Conjunction| old.position(it).map_or(0.0, |at| old.coefficients[at]);
        // Where a class is rare or nearly separated, the expansion overshoots by far.
        let reach = 4.0 + old.coefficients[1..].iter().fold(0.0, |most: f64, it| most.max(it.abs()));
        let share = change.added.iter().map(|(it, new)| reach / (new - before(it)).abs()).fold(1.0, f64::min);
        let added =
            change.added.iter().map(|(it, new)| (it.clone(), before(it) + share * (new - before(it))));
        let kept = (0..old.terms.len()).filter(|at| !change.removed.contains(at));
        let wanted =
            kept.map(|at| (old.terms[at].conjunction.clone(), old.coefficients[at])).chain(added).collect();
        let term = |it: Conjunction| {
            old.position(&it).map_or_else(|| Term::new(cases, it), |at| old.terms[at].clone())
        };
        let (mut terms, start): (Vec<Term>, Vec<f64>) = without_overlaps(&cases.features, wanted)
            .into_iter()
            .map(|(it, value)| (term(it), value))
            .unzip();

        let fit = self.search.fit(self.at, self.loss, &mut terms, start);
        let more = terms.len() as f64 - old.terms.len() as f64;
        let price = self.search.prices.replace(&old.terms, &terms) + more * self.price;
        let better = fit.objective + price < self.fit.objective - LEAST_GAIN / 5.0;
        if better {
            self.search.scores[self.at] =
                Score { terms, coefficients: fit.coefficients.clone(), values: fit.scores.clone() };
            self.fit = fit;
        } else {
            self.search.prices.replace(&terms, &old.terms);
        }
        better
    }
}

impl Search<'_> {
    /// Fits terms for a score, leaving out any whose sign would break a declared trend.
    fn fit(&self, at: usize, loss: &Loss<'_>, terms: &mut Vec<Term>, mut start: Vec<f64>) -> Fit {
        let trends = self.problem.trends(at);
        loop {
            let fit = Regression { loss, columns: terms, ridges: &self.prices.ridges_on(terms) }.solve(start);
            let breaks = |(term, &coefficient): (&Term, &f64)| !trends.allow(&term.conjunction, coefficient);
            let Some(wrong) = terms.iter().zip(&fit.coefficients).rposition(breaks) else { return fit };
            start = fit.coefficients;
            terms.remove(wrong);
            start.remove(wrong);
        }
    }
}
