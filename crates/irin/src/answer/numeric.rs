//! The full answer of a base that predicts a number.

use fearless_simd::Level;
use rayon::prelude::*;
use serde::{Serialize, Serializer};

use super::input_variance::InputVariance;
use super::points::{Total, visit_totals};
use super::{Flags, WORK, alone, screen};
use crate::base::{Condition, Quantity};
use crate::infer::{Addends, Input, Inputs, task_rows};
use crate::simd::dispatch;
use crate::{Error, Result, RuleBase, Table};

/// The central 90% of a normal distribution spans this many standard deviations.
const DEVIATIONS_IN_90: f64 = 3.29;

/// What to ask of a base that predicts a number, besides its estimate.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
pub struct NumericQuery {
    /// The share of outcomes that a prediction interval should hold, between 0 and 1. The default is 0.9.
    pub coverage: f64,
    /// A value of the outcome, for the chance of being above it.
    pub limit: Option<f64>,
}

impl Default for NumericQuery {
    fn default() -> Self {
        Self { coverage: 0.9, limit: None }
    }
}

/// One row's answer, in the outcome's own units.
#[derive(Debug, Clone, Copy, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericAnswer {
    /// The mean outcome of such cases.
    #[serde(rename = "prediction")]
    pub estimate: f64,
    /// The total of the points, from which the estimate follows.
    pub total: f64,
    /// Bounds on the estimate: a 90% interval for what the training rows leave uncertain, widened to cover every
    /// exact value of the imprecise or missing inputs. Only the second part is guaranteed.
    pub bounds: (f64, f64),
    /// The prediction interval, which holds the outcome itself in about the share of cases that was asked for. There
    /// is none if the base does not know its errors.
    pub interval: Option<(f64, f64)>,
    /// The chance that the outcome is above the limit, if one was given and the base knows its errors.
    pub chance_above: Option<f64>,
    /// Why to be careful.
    #[serde(serialize_with = "flag_names")]
    pub flags: Flags,
}

fn flag_names<S: Serializer>(flags: &Flags, serializer: S) -> Result<S::Ok, S::Error> {
    serializer.collect_seq(flags.iter())
}

impl NumericAnswer {
    /// The width of the prediction interval or, if there is none, of the bounds.
    pub fn width(&self) -> f64 {
        let (lower, upper) = self.interval.unwrap_or(self.bounds);
        upper - lower
    }

    /// The chance of being above the limit that was asked about. Where the errors are not known, it goes by the estimate.
    pub(crate) fn belief_above(&self, limit: f64) -> f64 {
        self.chance_above.unwrap_or(f64::from(self.estimate > limit))
    }
}

/// One row's [`NumericAnswer`], to which it dereferences, with what is needed to put it in words.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericCase {
    /// The outcome's name.
    pub target: String,
    /// The answer.
    #[serde(flatten)]
    pub answer: NumericAnswer,
    /// What was asked.
    #[serde(flatten)]
    pub query: NumericQuery,
    /// The attributes whose values are out of range, or of an unseen category.
    pub unfamiliar: Vec<String>,
}

impl std::ops::Deref for NumericCase {
    type Target = NumericAnswer;

    fn deref(&self) -> &NumericAnswer {
        &self.answer
    }
}

impl NumericQuery {
    /// Checks that it is in range.
    ///
    /// # Errors
    /// [`Error::Setting`], with what is allowed.
    pub fn check(&self) -> Result<()> {
        if !(self.coverage > 0.0 && self.coverage < 1.0) {
            return Err(Error::setting("coverage", "above 0 and below 1, such as 0.9", self.coverage));
        }
        match self.limit {
            Some(limit) if !limit.is_finite() => Err(Error::setting("limit", "a finite number", limit)),
            _ => Ok(()),
        }
    }
}

/// What all the rows' answers share.
struct Errors<'a> {
    quantity: &'a Quantity,
    limit: Option<f64>,
    /// The errors at the ends of the prediction interval.
    ends: Option<(f64, f64)>,
    /// About their standard deviation.
    deviation: f64,
}

impl<'a> Errors<'a> {
    fn new(quantity: &'a Quantity, query: &NumericQuery) -> Self {
        let central =
            |share: f64| quantity.error_at(0.5 - share / 2.0).zip(quantity.error_at(0.5 + share / 2.0));
        let deviation = central(0.9).map_or(0.0, |(low, high)| (high - low) / DEVIATIONS_IN_90);
        Self { quantity, limit: query.limit, ends: central(query.coverage), deviation }
    }

    /// `variance` is what the row's imprecise inputs leave open of its total.
    fn answer(&self, total: Total, noise: f64, variance: f64) -> NumericAnswer {
        let (quantity, (least, most)) = (self.quantity, total.range);
        let open = variance.sqrt() / self.deviation.max(f64::MIN_POSITIVE);
        let stretch = if open > 0.0 { noise.hypot(open).min(f64::MAX) } else { noise };
        let (low, high) = self.ends.map_or((0.0, 0.0), |(low, high)| (low * stretch, high * stretch));
        let (low, high) =
            if self.deviation > 0.0 { (low, high) } else { (least - total.value, most - total.value) };
        let above = |limit: f64| match quantity.never_below {
            Some(floor) if limit < floor && self.ends.is_some() => Some(1.0),
            _ => quantity.share_above((quantity.scale.total(limit) - total.value) / stretch),
        };
        let estimate = quantity.estimate(total.value);
        NumericAnswer {
            estimate,
            total: total.value,
            bounds: (
                quantity.estimate(least - total.doubt.0).min(estimate),
                quantity.estimate(most + total.doubt.1).max(estimate),
            ),
            interval: self
                .ends
                .map(|_| (quantity.estimate(total.value + low), quantity.estimate(total.value + high))),
            chance_above: self.limit.and_then(above),
            flags: total.flags,
        }
    }
}

impl RuleBase {
    /// The full answer for each row, from a base that predicts a number. [`estimates`](Self::estimates) is quicker
    /// where nothing else is wanted.
    ///
    /// # Errors
    /// For a base of classes or grades, a query out of range, and as [`predict`](Self::predict).
    pub fn numeric_answers(&self, table: &Table<'_>, query: &NumericQuery) -> Result<Vec<NumericAnswer>> {
        self.number_parts()?;
        self.numeric_answers_from(&Inputs::bind_used(&self.attributes, &self.engine.used, table)?, query)
    }

    /// The full answer for one row, counted from 0.
    ///
    /// # Errors
    /// As [`numeric_answers`](Self::numeric_answers), and for a row that the table does not have.
    pub fn numeric_case(&self, table: &Table<'_>, row: usize, query: &NumericQuery) -> Result<NumericCase> {
        alone(table, row, |table| {
            let answers = self.numeric_answers(table, query)?;
            let unfamiliar = self.unfamiliar_inputs(table, &answers)?;
            Ok(NumericCase {
                target: self.classes[0].name.clone(),
                answer: answers[0],
                query: *query,
                unfamiliar: unfamiliar.iter().map(|&(_, at)| self.attributes[at].name.clone()).collect(),
            })
        })
    }

    /// The row and the attribute's position for each [unfamiliar](super::Flag::is_unfamiliar) input, in order, given
    /// the table's answers.
    ///
    /// # Errors
    /// As [`predict`](Self::predict).
    pub fn unfamiliar_inputs(
        &self,
        table: &Table<'_>,
        answers: &[NumericAnswer],
    ) -> Result<Vec<(usize, usize)>> {
        if !answers.iter().any(|answer| answer.flags.has_unfamiliar()) {
            return Ok(Vec::new());
        }
        Error::check_length("the answers", table.rows(), answers.len())?;
        let flags: Vec<Flags> = answers.iter().map(|answer| answer.flags).collect();
        Ok(screen::unfamiliar(self, &Inputs::bind(self, table)?, &flags))
    }

    /// Refuses a base of classes or grades.
    pub(crate) fn number_parts(&self) -> Result<(&Quantity, &Addends)> {
        let parts = self.quantity().zip(self.engine.addends.as_ref());
        parts.ok_or_else(|| Error::data("the model predicts classes, so it has no prediction interval"))
    }

    pub(crate) fn numeric_answers_from(
        &self,
        inputs: &Inputs<'_>,
        query: &NumericQuery,
    ) -> Result<Vec<NumericAnswer>> {
        let (quantity, addends) = self.number_parts()?;
        query.check()?;
        let (errors, rows) =
            (Errors::new(quantity, query), task_rows(inputs.rows(), self.rows_per_task() / WORK));
        let fill = |(index, answers): (usize, &mut [NumericAnswer])| {
            let (first, count) = (index * rows, answers.len());
            let mut variance = InputVariance::new(self, addends);
            let mut visit = |row: usize, total: Total| {
                let noise = quantity.noise_at(total.value, |it| self.noise_match(it, inputs, row));
                let variance = if total.range.0 < total.range.1 { variance.of(inputs, row) } else { 0.0 };
                answers[row - first] = errors.answer(total, noise, variance);
            };
            dispatch!(Level::new(), simd => visit_totals(simd, self, addends, inputs, first..first + count, &mut visit))
        };
        let mut answers = vec![NumericAnswer::default(); inputs.rows()];
        let finite = match inputs.rows() <= rows {
            true => fill((0, &mut answers)),
            false => answers.par_chunks_mut(rows).enumerate().all(fill),
        };
        if !finite {
            inputs.check_finite(&self.attributes)?;
        }
        Ok(answers)
    }

    pub(crate) fn noise_match(&self, condition: &Condition, inputs: &Inputs<'_>, row: usize) -> f64 {
        let attribute = &self.attributes[condition.attribute];
        match inputs.get(row, condition.attribute) {
            Input::Missing | Input::Unseen => attribute.unknown_match(&condition.test),
            input => attribute.mean_match(&condition.test, input).unwrap_or_default(),
        }
    }
}
