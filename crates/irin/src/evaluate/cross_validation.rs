//! Stratified k-fold cross-validation, its inverse, and validation in order of time.

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rayon::prelude::*;
use serde::Serialize;

use super::predictions::Predictions;
use super::splits::{Periods, Split, stratified};
use super::units::Units;
use super::{Evaluation, Fold, Scores, Spread};
use crate::{Dataset, Error, Learner, Monitor, Result, RuleBase, Silent, limits};

/// The units in which one fold's progress is counted.
const TICKS: f64 = 1e6;

/// Splits rows into folds with like shares of each class, then learns without each fold and tests on it.
/// The learner sees only its training rows, so nothing that it learns comes from a test row.
///
/// The rows of one [group](Dataset::with_groups) stay in one fold, and so do identical rows, unless chance explains
/// them. There are then never more folds than groups. Rows with [times](Dataset::with_times) are cut into one more
/// period than there are folds, and each period but the first is tested by a fit to all before it.
///
/// | Setting | Default | Range |
/// |---|---|---|
/// | [`folds`](Self::folds) | 5 | 2 to the number of rows |
/// | [`repeats`](Self::repeats) | 1 | at least 1 |
/// | [`inverse`](Self::inverse) | false | |
/// | [`seed`](Self::seed) | 0 | |
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct CrossValidation {
    folds: usize,
    repeats: usize,
    inverse: bool,
    seed: u64,
}

/// How a cross-validation splits some rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Splitting {
    /// The folds in each repeat.
    pub folds: usize,
    /// Whether each fold is tested by a fit to earlier rows alone.
    pub in_time_order: bool,
    /// The rows that are tested. In order of time, the earliest are not, nor those of a group already seen.
    pub tested_rows: usize,
    /// The groups that are kept whole, if the rows have groups.
    pub groups: Option<usize>,
    /// The rows that are kept with an identical one, not counting the first of each.
    pub copies: usize,
}

/// The splits of every fold of every repeat.
pub(super) struct Rounds<'d> {
    pub units: Units,
    pub folds: usize,
    /// How many are to be run.
    pub count: usize,
    kind: Kind<'d>,
}

enum Kind<'d> {
    /// For each repeat, each row's fold.
    Stratified {
        fold_of: Vec<Vec<u32>>,
        inverse: bool,
    },
    InTimeOrder(Periods<'d>),
}

impl Rounds<'_> {
    fn split(&self, round: usize) -> Split {
        match &self.kind {
            Kind::InTimeOrder(periods) => periods.split(round),
            Kind::Stratified { fold_of, inverse } => {
                let (fold_of, fold) = (&fold_of[round / self.folds], (round % self.folds) as u32);
                (0..fold_of.len()).partition(|&row| (fold_of[row] == fold) == *inverse)
            }
        }
    }

    /// Learns a base for every round, and gives what `test` makes of it on the test rows and their positions.
    pub fn run<S: Send>(
        &self,
        learner: &dyn Learner,
        data: &Dataset<'_>,
        monitor: &dyn Monitor,
        test: impl Fn(&RuleBase, &Dataset<'_>, &[usize]) -> Result<S> + Sync,
    ) -> Result<Vec<Fold<S>>> {
        let (rounds, done) = (self.count, AtomicU64::new(0));
        let round = |round: usize| {
            let (repeat, fold) = (round / self.folds, round % self.folds);
            let own = AtomicU64::new(0);
            let report = |fraction: f64| {
                let ticks = (fraction.clamp(0.0, 1.0) * TICKS) as u64;
                let gain = ticks.saturating_sub(own.fetch_max(ticks, Ordering::Relaxed));
                monitor
                    .progress((done.fetch_add(gain, Ordering::Relaxed) + gain) as f64 / TICKS / rounds as f64)
            };
            let report: &dyn Monitor = &report;
            report.check(0.0)?;
            let (training, tested) = self.split(round);
            let base =
                learner.fit_with(&data.take(&training), report).map_err(|error| error.among(&training))?;
            let scores = test(&base, &data.take(&tested), &tested).map_err(|error| error.among(&tested))?;
            report.check(1.0)?;
            let (rules, conditions) = (base.rules.len(), base.condition_count());
            Ok(Fold { repeat: repeat + 1, fold: fold + 1, rows: tested.len(), scores, rules, conditions })
        };
        // Gathered first, so that the error reported does not depend on which thread met one first.
        (0..rounds).into_par_iter().map(round).collect::<Vec<_>>().into_iter().collect()
    }
}

impl Default for CrossValidation {
    fn default() -> Self {
        Self { folds: 5, repeats: 1, inverse: false, seed: 0 }
    }
}

impl CrossValidation {
    /// Sets the number of folds.
    #[must_use]
    pub fn folds(self, folds: usize) -> Self {
        Self { folds, ..self }
    }

    /// Sets how many times the rows are split afresh.
    #[must_use]
    pub fn repeats(self, repeats: usize) -> Self {
        Self { repeats, ..self }
    }

    /// Learns from one fold and tests on all the others, which shows how a method does on little data.
    #[must_use]
    pub fn inverse(self, inverse: bool) -> Self {
        Self { inverse, ..self }
    }

    /// Sets the seed of the splits.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Scores a learner. The folds run in parallel, and the result is the same at any thread count.
    ///
    /// # Errors
    /// A setting out of range, a numeric target, and any error of learning or prediction.
    pub fn run(&self, learner: &dyn Learner, data: &Dataset<'_>) -> Result<Evaluation> {
        self.run_with(learner, data, &Silent)
    }

    /// As [`run`](Self::run), and tells `monitor` how far it has got.
    pub fn run_with(
        &self,
        learner: &dyn Learner,
        data: &Dataset<'_>,
        monitor: &dyn Monitor,
    ) -> Result<Evaluation> {
        let names = &data.labels()?.names;
        let rounds = self.rounds(data)?;
        let predict = |base: &RuleBase, test: &Dataset<'_>, rows: &[usize]| {
            Predictions::of(base, test, names).map(|own| own.at(rows))
        };
        let (mut all, mut folds) = (Predictions::default(), Vec::new());
        for fold in rounds.run(learner, data, monitor, predict)? {
            folds.push(fold.map(|own| {
                let scores = own.scores();
                all.append(own);
                scores
            }));
        }
        let spread = (folds.len() > 1).then(|| Scores {
            accuracy: Spread::over(&folds, |scores| scores.accuracy),
            precision: Spread::over(&folds, |scores| scores.precision),
            recall: Spread::over(&folds, |scores| scores.recall),
            f1: Spread::over(&folds, |scores| scores.f1),
            log_loss: Spread::over(&folds, |scores| scores.log_loss),
        });
        let are_grades = data.is_ordered() && names.len() > 2;
        Ok(Evaluation { spread, folds, ..Evaluation::new(&all, names, &rounds.units, are_grades) })
    }

    /// How it would split these rows.
    ///
    /// # Errors
    /// A setting out of range, or rows that cannot be split.
    pub fn splitting(&self, data: &Dataset<'_>) -> Result<Splitting> {
        let Rounds { units, folds, kind, .. } = self.rounds(data)?;
        let tested_rows = match &kind {
            Kind::InTimeOrder(periods) => (0..folds).map(|period| periods.split(period).1.len()).sum(),
            Kind::Stratified { .. } => data.rows(),
        };
        let groups = data.groups().map(|groups| super::sample::renumbered(groups).1);
        Ok(Splitting {
            folds,
            in_time_order: data.times().is_some(),
            tested_rows,
            groups,
            copies: units.copies,
        })
    }

    pub(super) fn rounds<'d>(&self, data: &'d Dataset<'_>) -> Result<Rounds<'d>> {
        self.check(data.rows())?;
        let units = Units::of(data);
        if units.count < 2 {
            let what = if data.groups().is_some() { "in one group" } else { "the same" };
            return Err(Error::data(format!("the rows are all {what}, so none can be left out to test on")));
        }
        if let Some(times) = data.times() {
            if self.inverse || self.repeats > 1 {
                return Err(Error::data(
                    "rows in order of time have one split, which cannot be repeated or inverted",
                ));
            }
            let periods = Periods::new(times, &units, self.folds)?;
            let folds = periods.count();
            return Ok(Rounds { units, folds, count: folds, kind: Kind::InTimeOrder(periods) });
        }
        let folds = self.folds.min(units.count);
        let deal = |repeat: usize| {
            let mut random = ChaCha8Rng::seed_from_u64(self.seed);
            random.set_stream(repeat as u64);
            stratified(data, &units, folds, &mut random)
        };
        let kind = Kind::Stratified { fold_of: (0..self.repeats).map(deal).collect(), inverse: self.inverse };
        Ok(Rounds { units, folds, count: folds * self.repeats, kind })
    }

    fn check(&self, rows: usize) -> Result<()> {
        if rows < 2 {
            return Err(Error::data(format!("cross-validation needs at least 2 rows, and there are {rows}")));
        }
        if !(2..=rows).contains(&self.folds) {
            return Err(Error::setting("folds", format!("from 2 to the number of rows, {rows}"), self.folds));
        }
        if self.repeats == 0 {
            return Err(Error::setting("repeats", "at least 1", 0));
        }
        limits::check("folds over all repeats", self.folds.saturating_mul(self.repeats), limits::FOLDS)
    }
}

impl<S> Fold<S> {
    pub(super) fn map<T>(self, convert: impl FnOnce(S) -> T) -> Fold<T> {
        let Self { repeat, fold, rows, scores, rules, conditions } = self;
        Fold { repeat, fold, rows, scores: convert(scores), rules, conditions }
    }
}
