//! Stratified k-fold cross-validation, and its inverse.

use std::sync::atomic::{AtomicU64, Ordering};

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;
use rand::seq::SliceRandom;
use rayon::prelude::*;

use super::scores::Tally;
use super::{Evaluation, Fold, Scores, Spread};
use crate::{Dataset, Error, Learner, Monitor, Result, RuleBase, Silent, Target, limits};

/// The units in which one fold's progress is counted.
const TICKS: f64 = 1e6;

/// Splits rows into folds with like shares of each class, then learns without each fold and tests on it.
/// The learner sees only its training rows, so nothing that it learns comes from a test row.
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
        let tested = self.test_folds(learner, data, monitor, |base, test| Tally::of(base, test, names))?;
        let mut all = Tally::default();
        tested.iter().for_each(|fold| all.add(&fold.scores));
        let folds: Vec<Fold> = tested.into_iter().map(|fold| fold.map(|tally| tally.scores())).collect();
        let spread = Some(Scores {
            accuracy: Spread::over(&folds, |scores| scores.accuracy),
            precision: Spread::over(&folds, |scores| scores.precision),
            recall: Spread::over(&folds, |scores| scores.recall),
            f1: Spread::over(&folds, |scores| scores.f1),
            log_loss: Spread::over(&folds, |scores| scores.log_loss),
        });
        Ok(Evaluation { spread, folds, ..all.into_evaluation(names, data.rows()) })
    }

    /// Learns a base for every fold of every repeat, and gives what `test` makes of it on the test rows.
    pub(super) fn test_folds<S: Send>(
        &self,
        learner: &dyn Learner,
        data: &Dataset<'_>,
        monitor: &dyn Monitor,
        test: impl Fn(&RuleBase, &Dataset<'_>) -> Result<S> + Sync,
    ) -> Result<Vec<Fold<S>>> {
        let rounds = self.rounds(data.rows())?;
        let done = AtomicU64::new(0);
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
            let (training, tested) = self.split(data, repeat, fold);
            let base =
                learner.fit_with(&data.take(&training), report).map_err(|error| error.among(&training))?;
            let scores = test(&base, &data.take(&tested)).map_err(|error| error.among(&tested))?;
            report.check(1.0)?;
            let (rules, conditions) = (base.rules.len(), base.condition_count());
            Ok(Fold { repeat: repeat + 1, fold: fold + 1, rows: tested.len(), scores, rules, conditions })
        };
        // Gathered first, so that the error reported does not depend on which thread met one first.
        (0..rounds).into_par_iter().map(round).collect::<Vec<_>>().into_iter().collect()
    }

    fn rounds(&self, rows: usize) -> Result<usize> {
        if rows < 2 {
            return Err(Error::data(format!("cross-validation needs at least 2 rows, and there are {rows}")));
        }
        if !(2..=rows).contains(&self.folds) {
            return Err(Error::setting("folds", format!("from 2 to the number of rows, {rows}"), self.folds));
        }
        if self.repeats == 0 {
            return Err(Error::setting("repeats", "at least 1", 0));
        }
        let rounds = self.folds.saturating_mul(self.repeats);
        limits::check("folds over all repeats", rounds, limits::FOLDS).map(|()| rounds)
    }

    /// The training rows and the test rows of one fold, each in their original order.
    fn split(&self, data: &Dataset<'_>, repeat: usize, fold: usize) -> (Vec<usize>, Vec<usize>) {
        let mut random = ChaCha8Rng::seed_from_u64(self.seed);
        random.set_stream(repeat as u64);
        let mut order: Vec<usize> = (0..data.rows()).collect();
        order.shuffle(&mut random);
        if let Target::Classes(labels) = data.target() {
            order.sort_by_key(|&row| labels.codes[row]);
        }
        // Dealt like cards, so that folds differ by at most one row, in all and in each class.
        let mut in_fold = vec![false; order.len()];
        order.iter().skip(fold).step_by(self.folds).for_each(|&row| in_fold[row] = true);
        (0..order.len()).partition(|&row| in_fold[row] == self.inverse)
    }
}

impl<S> Fold<S> {
    fn map<T>(self, convert: impl FnOnce(S) -> T) -> Fold<T> {
        let Self { repeat, fold, rows, scores, rules, conditions } = self;
        Fold { repeat, fold, rows, scores: convert(scores), rules, conditions }
    }
}
