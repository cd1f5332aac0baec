//! A saved score for a base whose learner gives it none, or that has been changed since.

use super::predictions::Predictions;
use super::units::Units;
use super::{CrossValidation, OutOfFold, class_names};
use crate::base::Validation;
use crate::{Dataset, Definition, Error, Learner, Monitor, Result, RuleBase};

const FOLDS: usize = 5;
/// Folds are run until this many rows have been scored, which fixes an accuracy to within a point.
const ENOUGH_ROWS: usize = 10_000;
/// Fewer rows than this give no score worth saving.
const LEAST_ROWS: usize = 2 * FOLDS;

/// Learns a base with a score on unseen rows. If the learner saves none, five-fold cross-validation finds one.
///
/// `start` is the base that the learner goes on from, if any. One that has itself been learned may have seen some of
/// these rows, so no score is measured, and any that it had becomes stale. Nor is one measured for a numeric target,
/// or for rows too few or too alike to split.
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
    if learner.saves_score()
        || start.is_some_and(|start| start.trained_on.is_some())
        || data.labels().is_err()
    {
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
    let names = class_names(&base, &counted)?;
    let predict = |own: &RuleBase, test: &Dataset<'_>, rows: &[usize]| {
        Predictions::plain(own, test, &names).map(|predictions| predictions.at(rows))
    };
    let folds = match rounds.run(
        learner,
        &counted,
        &|done: f64| monitor.progress(first + (1.0 - first) * done),
        predict,
    ) {
        Ok(folds) if names.len() == base.classes.len() => folds,
        Err(Error::Interrupted) => return Err(Error::Interrupted),
        // What can be learned from all the rows may not be from some, and that is no reason to lose it.
        _ => return Ok(base),
    };
    let mut all = Predictions::default();
    folds.into_iter().for_each(|fold| all.append(fold.scores));
    Ok(with_score(base, all, &counted, &rounds.units, rounds.folds))
}

/// The same base with its score on these rows saved in it, in place of any that it had. That gives a score and
/// prediction sets to a base that was written or edited by hand, or that is to be used somewhere new.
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
    let names = class_names(base, &data)?;
    if let Some(name) = names.get(base.classes.len()) {
        return Err(Error::data(format!(
            "the model has no class {name:?}, so these rows cannot give it a score"
        )));
    }
    let all = Predictions::plain(base, &data, &names)?;
    Ok(with_score(base.clone(), all, &data, &Units::of(&data), 0))
}

fn with_score(base: RuleBase, all: Predictions, data: &Dataset<'_>, units: &Units, folds: usize) -> RuleBase {
    let heaviest = all.rows.iter().map(|&row| data.weight(row)).fold(0.0, f64::max);
    let weights = || all.rows.iter().map(|&row| data.weight(row) / heaviest);
    // This gives weighted rows Kish's effective number.
    let scale = weights().sum::<f64>() / weights().map(|weight| weight * weight).sum::<f64>();
    let base = base.validated_by(&OutOfFold {
        folds,
        labels: all.actual.iter().map(|&class| class as u32).collect(),
        weights: weights().map(|weight| scale * weight).collect(),
        groups: units.are_clustered().then(|| all.rows.iter().map(|&row| units.of_row[row]).collect()),
        probabilities: all.into_probabilities(),
    });
    match base.validation.clone().filter(|_| data.groups().is_none()) {
        // Each cluster is then one case with its copies.
        Some(own @ Validation { groups: Some(clusters), .. }) => {
            base.with_validation(Validation { cases: own.cases.min(clusters), groups: None, ..own })
        }
        _ => base,
    }
}
