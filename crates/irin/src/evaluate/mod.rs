//! How well a learner or a rule base predicts.
//!
//! [`CrossValidation`] scores a method on rows that it has not seen, and [`score`] scores a finished
//! base. For a numeric target there are [`CrossValidation::run_numbers`] and [`score_numbers`].
//! Row weights affect only what is learned: in the scores, each row counts once.

mod auc;
mod cross_validation;
mod numeric;
mod sample;
mod scores;
mod trust;
mod validation;

use serde::Serialize;

pub use cross_validation::CrossValidation;
pub use numeric::{NumericEvaluation, NumericScores, score_numbers};
pub use sample::Estimate;
use scores::Tally;
pub use scores::{ClassScores, Scores, Spread};
pub use trust::{Bin, Calibration, Settled};
pub use validation::OutOfFold;

use crate::wording::nearest;
use crate::{Dataset, Error, Result, RuleBase};

/// The result of scoring predictions against known classes.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Evaluation {
    /// The scores of all the predictions together.
    #[serde(flatten)]
    pub scores: Scores,
    /// The rows in the data.
    pub rows: usize,
    /// Every class that was trained, in the trained order, and then any others in the data.
    pub classes: Vec<ClassScores>,
    /// For each actual class, how often each class was predicted, over all folds and repeats.
    pub confusion: Vec<Vec<usize>>,
    /// How well the predictions' probabilities match how often they are right.
    pub calibration: Calibration,
    /// How many predictions are settled, and how they fare against the rest.
    pub settled: Settled,
    /// How the scores vary from fold to fold, if there were folds.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub spread: Option<Scores<Spread>>,
    /// Each fold of each repeat. Empty when a finished base was scored.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub folds: Vec<Fold>,
}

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
    Ok(Tally::of(base, data, &names)?.into_evaluation(&names, data.rows()))
}
