//! What differs between two rule bases, and what data says of the difference.
//!
//! [`changes`] compares the bases themselves, [`flips`] their decisions on a table, and [`Effect`] gathers
//! all that a table or a data set can say, including the [`doubts`] that it casts on single rules.

mod changes;
mod doubts;
mod suspect_points;

use serde::Serialize;

pub use changes::{Change, changes};
pub use doubts::{Doubt, doubts, unreached};

use crate::evaluate::{NumericScores, Scores, score_numbers, usual_scores};
use crate::{Dataset, Result, RuleBase, Table, Target};

/// A whole comparison.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// What differs between the bases.
    pub changes: Vec<Change>,
    /// What data says of it, if there was any.
    #[serde(flatten)]
    pub effect: Option<Effect>,
}

impl Report {
    /// The comparison of two bases without data.
    pub fn new(old: &RuleBase, new: &RuleBase) -> Self {
        Self { changes: changes(old, new), effect: None }
    }
}

/// A row on which two bases decide differently.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Flip {
    /// The row, counted from 1.
    pub row: usize,
    /// The old base's decision.
    pub old: String,
    /// The probability that the old base gave it.
    pub old_probability: f64,
    /// The new base's decision.
    pub new: String,
    /// The probability that the new base gives it.
    pub new_probability: f64,
    /// The row's own class, if it is known.
    pub actual: Option<String>,
}

/// The rows whose decision differs, by name, between two bases.
///
/// # Errors
/// As for [`RuleBase::predict`].
pub fn flips(old: &RuleBase, new: &RuleBase, table: &Table<'_>) -> Result<Vec<Flip>> {
    fn decisions<'b>(base: &'b RuleBase, all: &[f64]) -> impl Iterator<Item = (&'b String, f64)> {
        let decided = all.chunks(base.classes.len()).map(|row| (base.error_costs.decide(row), row));
        decided.map(|(class, row)| (&base.classes[class].name, row[class]))
    }
    let (before, after) = (old.probabilities(table)?, new.probabilities(table)?);
    let pairs = decisions(old, &before).zip(decisions(new, &after)).zip(1..);
    let flip =
        |(((old, old_probability), (new, new_probability)), row): (((&String, _), (&String, _)), _)| {
            (old != new).then(|| Flip {
                row,
                old: old.clone(),
                old_probability,
                new: new.clone(),
                new_probability,
                actual: None,
            })
        };
    Ok(pairs.filter_map(flip).collect())
}

/// The scores of two bases on the same rows.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[serde(untagged)]
pub enum Compared {
    /// For a target of classes.
    Classes {
        /// The old base's.
        old: Scores,
        /// The new base's.
        new: Scores,
    },
    /// For a numeric target.
    Numbers {
        /// The old base's.
        old: NumericScores,
        /// The new base's.
        new: NumericScores,
    },
}

impl Compared {
    /// Each score's name in words, with its old and its new value.
    pub fn named(&self) -> Vec<(&'static str, f64, f64)> {
        let (old, new) = match self {
            Self::Classes { old, new } => (old.named().to_vec(), new.named().to_vec()),
            Self::Numbers { old, new } => (old.named().to_vec(), new.named().to_vec()),
        };
        old.into_iter().zip(new).map(|((name, old), (_, new))| (name, old, new)).collect()
    }
}

/// What rows of data say of a change from one base to another.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Effect {
    /// The rows in the data.
    pub rows: usize,
    /// Both bases' scores, if the outcomes are known.
    pub scores: Option<Compared>,
    /// The rows whose decision changed.
    pub flips: Vec<Flip>,
    /// The new base's rules that the data contradicts, worst first. Empty unless the outcomes are known.
    pub contradicted: Vec<Doubt>,
    /// The ids of the new base's rules that match no row.
    pub unreached: Vec<String>,
}

impl Effect {
    /// The effect on cases whose outcomes are not known.
    ///
    /// # Errors
    /// As for [`RuleBase::predict`].
    pub fn on_table(old: &RuleBase, new: &RuleBase, table: &Table<'_>) -> Result<Self> {
        let (flips, unreached) = (flips(old, new, table)?, unreached(new, table)?);
        Ok(Self { rows: table.rows(), scores: None, flips, contradicted: Vec::new(), unreached })
    }

    /// The effect on cases with known outcomes.
    ///
    /// # Errors
    /// As for [`score`] or, with a numeric target, [`score_numbers`].
    pub fn on_data(old: &RuleBase, new: &RuleBase, data: &Dataset<'_>) -> Result<Self> {
        let mut effect = Self::on_table(old, new, data.table())?;
        effect.scores = Some(match data.target() {
            Target::Classes(labels) => {
                effect
                    .flips
                    .iter_mut()
                    .for_each(|flip| flip.actual = labels.get(flip.row - 1).map(Into::into));
                Compared::Classes { old: usual_scores(old, data)?, new: usual_scores(new, data)? }
            }
            Target::Numbers(_) => Compared::Numbers {
                old: score_numbers(old, data)?.scores,
                new: score_numbers(new, data)?.scores,
            },
        });
        effect.contradicted = doubts(new, data)?;
        Ok(effect)
    }

    /// How many flipped rows became right, and how many became wrong. Both are 0 unless their classes are known.
    pub fn right_and_wrong(&self) -> (usize, usize) {
        let right = |decision: fn(&Flip) -> &String| {
            self.flips.iter().filter(|it| it.actual.as_ref() == Some(decision(it))).count()
        };
        (right(|it| &it.new), right(|it| &it.old))
    }
}
