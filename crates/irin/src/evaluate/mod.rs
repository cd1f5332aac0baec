//! How well a learner or a rule base predicts.
//!
//! [`CrossValidation`] scores a method on rows that it has not seen, and [`score`] scores a finished
//! base. For a numeric target there are [`CrossValidation::run_numbers`] and [`score_numbers`].
//! Row weights affect only what is learned: in the scores, each row counts once.
//!
//! [`fit_validated`] and [`validate`] give a base the score that is saved with it.

mod auc;
mod classes;
mod cross_validation;
mod estimates;
mod evaluation;
mod numeric;
mod numeric_validation;
mod predictions;
mod risk;
mod sample;
mod saving;
mod scores;
mod splits;
mod steps;
mod trust;
mod units;
mod validation;

use serde::Serialize;

pub use classes::ClassScores;
pub use cross_validation::{CrossValidation, Splitting};
pub use evaluation::{Averages, Cost, Evaluation, Intervals};
pub use numeric::{
    Censored, Coverage, NumericEvaluation, NumericIntervals, NumericScores, score_numbers,
    usual_numeric_scores,
};
pub use numeric_validation::OutOfFoldEstimates;
use predictions::Predictions;
pub use risk::{NetBenefit, Risk, RiskBin};
pub use sample::Estimate;
pub use saving::{fit_validated, validate};
pub use scores::{Scores, Spread};
pub use steps::Steps;
pub use trust::{Bin, Calibration, Settled};
use units::Units;
pub(crate) use units::times_listed;
pub use validation::OutOfFold;

use crate::wording::nearest;
use crate::{Dataset, Definition, Error, Result, RuleBase};

/// One round of training and testing.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Fold<S = Scores> {
    /// The repeat, counted from 1.
    pub repeat: usize,
    /// The fold within the repeat, counted from 1.
    pub fold: usize,
    /// The rows tested.
    pub rows: usize,
    /// The scores on those rows.
    #[serde(flatten)]
    pub scores: S,
    /// The rules learned.
    pub rules: usize,
    /// The conditions in those rules.
    pub conditions: usize,
}

/// Scores a base on rows with known classes, which are matched to its own by name. A row of a class that
/// the base does not know counts as wrong.
///
/// # Errors
/// Data with no rows, with a numeric target, or with none of the base's classes; and any error of
/// prediction.
pub fn score(base: &RuleBase, data: &Dataset<'_>) -> Result<Evaluation> {
    let names = class_names(base, data)?;
    let are_grades = base.has_grades() && names.len() == base.classes.len();
    Ok(Evaluation::new(&Predictions::of(base, data, &names)?, &names, &Units::of(data), are_grades))
}

/// The usual scores alone, which is much quicker than [`score`].
///
/// # Errors
/// As [`score`].
pub fn usual_scores(base: &RuleBase, data: &Dataset<'_>) -> Result<Scores> {
    Ok(Predictions::plain(base, data, &class_names(base, data)?)?.scores())
}

/// A base's classes, and then any others that have rows.
fn class_names(base: &Definition, data: &Dataset<'_>) -> Result<Vec<String>> {
    let labels = data.labels()?;
    let mut names: Vec<String> = base.classes.iter().map(|class| class.name.clone()).collect();
    let mut present = vec![false; labels.names.len()];
    labels.codes.iter().for_each(|&code| present[code as usize] = true);
    let found = labels.names.iter().zip(present).filter_map(|(name, present)| present.then_some(name));
    let (known, unknown): (Vec<_>, Vec<_>) = found.partition(|name| names.contains(name));
    if known.is_empty() {
        return Err(Error::data(match unknown.first() {
            None => "there are no rows to score".into(),
            Some(name) => format!(
                "the column {:?} holds none of the model's classes: it has {name:?}, and the model has {:?}",
                data.target_name(),
                nearest(name, &names).unwrap_or_default()
            ),
        }));
    }
    names.extend(unknown.into_iter().cloned());
    Ok(names)
}
