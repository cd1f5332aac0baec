//! A saved score for a base whose learner gives it none, or that has been changed since.

use super::cross_validation::Rounds;
use super::estimates::Estimates;
use super::predictions::Predictions;
use super::units::Units;
use super::{CrossValidation, OutOfFold, OutOfFoldEstimates, class_names};
use crate::answer::NumericQuery;
use crate::base::{Outcome, Quantity, Validation};
use crate::infer::Inputs;
use crate::learn::error_quantiles;
use crate::{Dataset, Definition, Error, Learner, Monitor, Result, RuleBase};

const FOLDS: usize = 5;
/// Folds are run until this many rows have been scored, which fixes an accuracy to within a point.
const ENOUGH_ROWS: usize = 10_000;
/// Fewer rows than this give no score worth saving.
const LEAST_ROWS: usize = 2 * FOLDS;
/// With fewer rows than this, not one is expected outside each end of a 90% interval.
const LEAST_ERRORS: usize = 20;

/// Learns a base with a score on unseen rows. If the learner saves none, five-fold cross-validation finds one.
///
/// `start` is the base that the learner goes on from, if any. One that has itself been learned may have seen some of
/// these rows, so no score is measured, and any that it had becomes stale. Nor is one measured for rows too few or too
/// alike to split.
///
/// # Errors
/// Any error of learning.
pub fn fit_validated(
    learner: &dyn Learner,
    start: Option<&Definition>,
    data: &Dataset<'_>,
    seed: u64,
    monitor: &dyn Monitor,
) -> Result<RuleBase> {
    if learner.saves_score() || start.is_some_and(|start| start.trained_on.is_some()) {
        return learner.fit_with(data, monitor);
    }
    let counted = data.counted_rows()?;
    let rounds = CrossValidation::default().folds(FOLDS).seed(seed).rounds(&counted);
    let Some(mut rounds) = rounds.ok().filter(|_| counted.rows() >= LEAST_ROWS) else {
        return learner.fit_with(data, monitor);
    };
    rounds.count = rounds.count.min((ENOUGH_ROWS * rounds.folds).div_ceil(counted.rows()));
    let first = 1.0 / (1 + rounds.count) as f64;
    let base = learner.fit_with(data, &|done: f64| monitor.progress(first * done))?;
    if base.validation.is_some() && !base.validation_is_stale() {
        return Ok(base);
    }
    let monitor = |done: f64| monitor.progress(first + (1.0 - first) * done);
    match cross_validated(&base, learner, &counted, &rounds, &monitor) {
        Ok(Some(validated)) => Ok(validated),
        Err(Error::Interrupted) => Err(Error::Interrupted),
        // What can be learned from all the rows may not be from some, and that is no reason to lose it.
        _ => Ok(base),
    }
}

/// The base with the score of its learner in these rounds, unless the data have a class that it lacks.
fn cross_validated(
    base: &RuleBase,
    learner: &dyn Learner,
    data: &Dataset<'_>,
    rounds: &Rounds<'_>,
    monitor: &dyn Monitor,
) -> Result<Option<RuleBase>> {
    if data.labels().is_err() {
        let estimate =
            |own: &RuleBase, test: &Dataset<'_>, rows: &[usize]| Ok(Estimates::plain(own, test)?.at(rows));
        let mut all = Estimates::default();
        rounds.run(learner, data, monitor, estimate)?.into_iter().for_each(|fold| all.append(fold.scores));
        return Ok(Some(with_numeric_score(base.clone(), &all, data, &rounds.units, rounds.folds)));
    }
    let names = class_names(base, data)?;
    if names.len() > base.classes.len() {
        return Ok(None);
    }
    let predict = |own: &RuleBase, test: &Dataset<'_>, rows: &[usize]| {
        Ok(Predictions::plain(own, test, &names)?.at(rows))
    };
    let mut all = Predictions::default();
    rounds.run(learner, data, monitor, predict)?.into_iter().for_each(|fold| all.append(fold.scores));
    Ok(Some(with_score(base.clone(), all, data, &rounds.units, rounds.folds)))
}

/// The same base with its score on these rows saved in it, in place of any that it had. That gives a score and
/// prediction sets to a base that was written or edited by hand, or that is to be used somewhere new. A number's
/// prediction intervals then rest on these rows too, if there are enough and all their outcomes are exact.
///
/// # Errors
/// Rows that the base [has learned from](Definition::rows_learned_from), a class that it does not know, and those of
/// [`score`](super::score).
pub fn validate(base: &RuleBase, data: &Dataset<'_>) -> Result<RuleBase> {
    let seen = base.rows_learned_from(data.table());
    if seen > 0 {
        return Err(Error::data(format!(
            "the model was trained on {seen} of these rows, so its score on them is not one on unseen rows"
        )));
    }
    let data = data.counted_rows()?;
    if data.labels().is_err() {
        let (base, all) = (with_errors_on(base, &data)?, Estimates::plain(base, &data)?);
        return Ok(with_numeric_score(base, &all, &data, &Units::of(&data), 0));
    }
    let names = class_names(base, &data)?;
    if let Some(name) = names.get(base.classes.len()) {
        return Err(Error::data(format!(
            "the model has no class {name:?}, so these rows cannot give it a score"
        )));
    }
    let all = Predictions::plain(base, &data, &names)?;
    Ok(with_score(base.clone(), all, &data, &Units::of(&data), 0))
}

/// The base with the errors that it makes on these rows, if it predicts a number and they can tell them.
fn with_errors_on(base: &RuleBase, data: &Dataset<'_>) -> Result<RuleBase> {
    let Some(quantity) = base.quantity().filter(|_| data.rows() >= LEAST_ERRORS && !data.is_censored())
    else {
        return Ok(base.clone());
    };
    let (inputs, rows) = (Inputs::bind(base, data.table())?, Vec::from_iter(0..data.rows()));
    let answers = base.numeric_answers(data.table(), &NumericQuery::default())?;
    let outcomes = || rows.iter().map(|&row| data.outcome_ends(row).0);
    // On the doubling scale a zero is an amount too small to have been recorded.
    let unrecorded = outcomes().filter(|&outcome| outcome > 0.0).fold(f64::MAX, f64::min) / 2.0;
    let error = |(row, outcome): (usize, f64)| {
        let actual = Some(quantity.scale.total(outcome)).filter(|it| it.is_finite());
        let total = answers[row].total;
        (actual.unwrap_or(quantity.scale.total(unrecorded)) - total)
            / quantity.noise_at(total, |it| base.noise_match(it, &inputs, row))
    };
    let errors = error_quantiles(outcomes().enumerate().map(error).collect(), weights(&rows, data));
    let outcome = Outcome::Number(Quantity { errors, ..quantity.clone() });
    RuleBase::new(Definition { outcome, ..base.definition().clone() })
}

/// The weights of these rows, which add up to Kish's effective number.
fn weights(rows: &[usize], data: &Dataset<'_>) -> Vec<f64> {
    let heaviest = rows.iter().map(|&row| data.weight(row)).fold(0.0, f64::max);
    let weights = || rows.iter().map(|&row| data.weight(row) / heaviest);
    let scale = weights().sum::<f64>() / weights().map(|weight| weight * weight).sum::<f64>();
    weights().map(|weight| scale * weight).collect()
}

fn clusters(rows: &[usize], units: &Units) -> Option<Vec<u32>> {
    units.are_clustered().then(|| rows.iter().map(|&row| units.of_row[row]).collect())
}

fn with_score(base: RuleBase, all: Predictions, data: &Dataset<'_>, units: &Units, folds: usize) -> RuleBase {
    let unseen = OutOfFold {
        folds,
        labels: all.actual.iter().map(|&class| class as u32).collect(),
        weights: weights(&all.rows, data),
        groups: clusters(&all.rows, units),
        probabilities: all.into_probabilities(),
    };
    counting_copies_once(base.validated_by(&unseen), data)
}

fn with_numeric_score(
    base: RuleBase,
    all: &Estimates,
    data: &Dataset<'_>,
    units: &Units,
    folds: usize,
) -> RuleBase {
    let unseen = OutOfFoldEstimates {
        folds,
        outcomes: all.each.iter().map(|it| it.outcome).collect(),
        weights: weights(&all.rows, data),
        groups: clusters(&all.rows, units),
        estimates: all.each.iter().map(|it| it.estimate).collect(),
    };
    counting_copies_once(base.validated_by_estimates(&unseen), data)
}

/// Where the rows have no groups, each cluster of a score is one case with its copies.
fn counting_copies_once(base: RuleBase, data: &Dataset<'_>) -> RuleBase {
    match base.validation.clone().filter(|_| data.groups().is_none()) {
        Some(own @ Validation { groups: Some(clusters), .. }) => {
            base.with_validation(Validation { cases: own.cases.min(clusters), groups: None, ..own })
        }
        _ => base,
    }
}
