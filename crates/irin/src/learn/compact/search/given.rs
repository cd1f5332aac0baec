//! The given rules' coefficients, which are fitted together with the learned ones between visits.

use std::borrow::Cow;

use super::Search;
use crate::learn::compact::given::{GivenScore, GivenTerm};
use crate::learn::compact::loss::Loss;
use crate::learn::compact::model::Term;
use crate::learn::compact::newton::{Fit, Regression, Sample};
use crate::learn::compact::vector::Vector;
use crate::{Monitor, Result};

/// A score is worth another visit if its given terms moved it this far in some row.
const WORTH_A_VISIT: f64 = 0.1;

impl Search<'_> {
    /// A score with what the given rules add.
    pub fn whole_score(&self, at: usize) -> Cow<'_, Vector> {
        let own = &self.scores[at].values;
        let with =
            |given: &GivenScore| self.problem.cases.kernels.combine(&[own, &given.values], &[1.0, 1.0]);
        self.given.get(at).map_or(Cow::Borrowed(own), |given| Cow::Owned(with(given)))
    }

    /// Fits some learned terms of a score together with its given ones, which start at `base`. Those that are `free`
    /// move from there, and their moves are the last coefficients.
    pub fn fit_with_given(
        &self,
        (at, loss): (usize, &Loss<'_>),
        (terms, start): (&[Term], &[f64]),
        (base, free): (&[f64], &[usize]),
    ) -> (Fit, Sample) {
        let (cases, given) = (self.problem.cases, &self.problem.given[at]);
        let mut loss = loss.clone();
        cases.kernels.add_scaled(&mut loss.offsets, 1.0, &self.given[at].values);
        cases.kernels.add_scaled(&mut loss.offsets, -1.0, &GivenScore::new(cases, given, base.into()).values);
        let mut ridges = self.prices.ridges_on(terms);
        ridges.diagonal.extend(free.iter().map(|&it| given[it].ridge(self.given[at].coefficients[it])));
        let columns: Vec<&Vector> =
            terms.iter().map(Term::as_ref).chain(free.iter().map(|&it| &given[it].matches)).collect();
        let moves = free.iter().map(|&it| self.given[at].coefficients[it] - base[it]);
        let regression = Regression { loss: &loss, columns: &columns, ridges: &ridges };
        let fit = regression.solve(start.iter().copied().chain(moves).collect());
        let sample = regression.sample(&fit);
        (fit, sample)
    }

    /// Makes some given rules as weak as their limits allow, and searches on. A rule that the rows contradict could
    /// otherwise stay as stated, beside a learned one that cancels it.
    pub fn weaken(&mut self, rules: Vec<usize>, monitor: &dyn Monitor) -> Result<()> {
        if rules.is_empty() {
            return Ok(());
        }
        self.weakened = rules;
        self.update_given(&mut vec![false; self.scores.len()]);
        self.converge(self.problem.most_conditions, &|_| monitor.progress(1.0))
    }

    /// Marks as `active` each score that moved much.
    pub(super) fn update_given(&mut self, active: &mut [bool]) {
        if self.given.is_empty() {
            return;
        }
        self.for_each_score(|search, at, loss| {
            let (cases, given): (_, &[GivenTerm]) = (search.problem.cases, &search.problem.given[at]);
            let is_weakened = |term: &GivenTerm| search.weakened.contains(&term.rule);
            let first = |term: &GivenTerm| {
                if is_weakened(term) { 0_f64.clamp(term.limits.0, term.limits.1) } else { term.stated }
            };
            let mut coefficients: Vec<f64> = given.iter().map(first).collect();
            let mut free: Vec<usize> =
                (0..given.len()).filter(|&it| !given[it].is_fixed() && !is_weakened(&given[it])).collect();
            let score = &search.scores[at];
            // A coefficient that passes a limit is held there, and the others are fitted again.
            let learned = loop {
                let learned = (&score.terms[..], &score.coefficients[..]);
                let mut fitted =
                    search.fit_with_given((at, loss), learned, (&coefficients, &free)).0.coefficients;
                let moved = fitted.split_off(score.terms.len());
                let wanted: Vec<(usize, f64)> =
                    free.iter().zip(moved).map(|(&it, by)| (it, given[it].stated + by)).collect();
                let within =
                    |&(it, value): &(usize, f64)| value.clamp(given[it].limits.0, given[it].limits.1);
                let beyond: Vec<_> = wanted.iter().filter(|&it| within(it) != it.1).collect();
                if beyond.is_empty() {
                    wanted.iter().for_each(|&(it, value)| coefficients[it] = value);
                    break fitted;
                }
                beyond.iter().for_each(|&it| coefficients[it.0] = within(it));
                free.retain(|it| beyond.iter().all(|held| held.0 != *it));
            };
            let moves = coefficients.iter().zip(&search.given[at].coefficients);
            active[at] |= moves.into_iter().any(|(new, old)| (new - old).abs() > WORTH_A_VISIT);
            search.given[at] = GivenScore::new(cases, given, coefficients);
            // Where a learned term would turn against a declared trend, the next visit sets it right.
            let (trends, score) = (search.problem.trends(at), &mut search.scores[at]);
            if score.terms.iter().zip(&learned).all(|(term, &it)| trends.allow(&term.conjunction, it)) {
                (score.values, score.coefficients) = (cases.kernels.combine(&score.terms, &learned), learned);
            } else {
                active[at] = true;
            }
        });
    }
}
