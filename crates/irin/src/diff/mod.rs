//! What differs between two rule bases, and what data says of the difference.
//!
//! [`changes`] compares the bases themselves, [`flips`] their decisions on a table, and [`Effect`] gathers
//! all that a table or a data set can say, including the [`doubts`] that it casts on single rules.

mod cases;
mod changes;
mod doubts;
mod impact;
mod misleading;
mod overruled;
mod suspect_points;

use serde::Serialize;

pub(crate) use cases::{example_case, matching_rows};
pub use changes::{Change, changes};
pub use doubts::{Doubt, doubts, unreached};
pub use impact::{Impact, impacts};
pub use misleading::{Misleading, misleading};
pub use overruled::overruled;

use crate::evaluate::{NumericScores, Scores, score_numbers, usual_scores};
use crate::{Dataset, Result, RuleBase, Table, Target};

/// A whole comparison.
#[derive(Debug, Clone, PartialEq, Serialize)]
pub struct Report {
    /// What differs between the bases.
    pub changes: Vec<Change>,
    /// What becomes of the cases that each changed rule matches.
    pub impacts: Vec<Impact>,
    /// The new base's rules that move their cases against their own words.
    pub misleading: Vec<Misleading>,
    /// What data says of it, if there was any.
    #[serde(flatten)]
    pub effect: Option<Effect>,
}

impl Report {
    /// The comparison of two bases without data.
    pub fn new(old: &RuleBase, new: &RuleBase) -> Self {
        Self::with_effect(old, new, None)
    }

    /// The comparison of two bases, with what data says of it if there is any.
    pub fn with_effect(old: &RuleBase, new: &RuleBase, effect: Option<Effect>) -> Self {
        let (impacts, misleading) = match &effect {
            Some(effect) => (effect.impacts.clone(), effect.misleading.clone()),
            // A made-up case that a base cannot read says nothing of it.
            None => (
                impacts(old, new, None, None).unwrap_or_default(),
                misleading(old, new, None).unwrap_or_default(),
            ),
        };
        Self { changes: changes(old, new), impacts, misleading, effect }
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

/// The rows whose decision differs, by name, between two bases. A number has no decisions.
///
/// # Errors
/// As for [`RuleBase::predict`].
pub fn flips(old: &RuleBase, new: &RuleBase, table: &Table<'_>) -> Result<Vec<Flip>> {
    fn decisions<'b>(base: &'b RuleBase, all: &[f64]) -> impl Iterator<Item = (&'b String, f64)> {
        let decided = all.chunks(base.classes.len()).map(|row| (base.error_costs.decide(row), row));
        decided.map(|(class, row)| (&base.classes[class].name, row[class]))
    }
    if old.quantity().is_some() && new.quantity().is_some() {
        return Ok(Vec::new());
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

/// How far a table's estimates differ between two bases.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Moved {
    /// The rows whose estimate changed.
    pub rows: usize,
    /// The mean size of their changes.
    pub mean: f64,
    /// The size of the largest.
    pub largest: f64,
}

impl Moved {
    fn between(old: &RuleBase, new: &RuleBase, table: &Table<'_>) -> Result<Option<Self>> {
        if old.quantity().is_none() || new.quantity().is_none() {
            return Ok(None);
        }
        let pairs = old.estimates(table)?.into_iter().zip(new.estimates(table)?);
        let differ = pairs.filter(|(old, new)| (new - old).abs() > 1e-12 * old.abs());
        let sizes: Vec<f64> = differ.map(|(old, new)| (new - old).abs()).collect();
        let mean = sizes.iter().sum::<f64>() / sizes.len().max(1) as f64;
        Ok(Some(Self { rows: sizes.len(), mean, largest: sizes.into_iter().fold(0.0, f64::max) }))
    }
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
    /// How far the estimates changed, if both bases predict a number.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub estimates: Option<Moved>,
    /// The new base's rules that the data contradicts, worst first. Empty unless the outcomes are known.
    pub contradicted: Vec<Doubt>,
    /// The ids of the new base's rules that match no row.
    pub unreached: Vec<String>,
    /// What becomes of the rows that each changed rule matches. A [`Report`] gives these itself.
    #[serde(skip)]
    pub impacts: Vec<Impact>,
    /// The new base's rules that move these rows against their own words. A [`Report`] gives these itself.
    #[serde(skip)]
    pub misleading: Vec<Misleading>,
}

impl Effect {
    /// The effect on cases whose outcomes are not known.
    ///
    /// # Errors
    /// As for [`RuleBase::predict`].
    pub fn on_table(old: &RuleBase, new: &RuleBase, table: &Table<'_>) -> Result<Self> {
        Self::on_rows(old, new, table, None)
    }

    fn on_rows(old: &RuleBase, new: &RuleBase, table: &Table<'_>, target: Option<&Target>) -> Result<Self> {
        let (impacts, misleading) =
            (impacts(old, new, Some(table), target)?, misleading(old, new, Some(table))?);
        let (flips, unreached) = (flips(old, new, table)?, unreached(new, table)?);
        Ok(Self {
            rows: table.rows(),
            scores: None,
            flips,
            estimates: Moved::between(old, new, table)?,
            contradicted: Vec::new(),
            unreached,
            impacts,
            misleading,
        })
    }

    /// The effect on cases with known outcomes.
    ///
    /// # Errors
    /// As for [`score`] or, with a numeric target, [`score_numbers`].
    pub fn on_data(old: &RuleBase, new: &RuleBase, data: &Dataset<'_>) -> Result<Self> {
        let mut effect = Self::on_rows(old, new, data.table(), Some(data.target()))?;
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
