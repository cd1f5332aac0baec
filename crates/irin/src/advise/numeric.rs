//! What to measure next where the outcome is a number.
//!
//! A measurement's gain is how far it is expected to narrow the prediction interval, in the outcome's units. If a
//! limit is named, it is instead the information that it is expected to give about which side the outcome is on.

use rayon::prelude::*;
use serde::Serialize;

use super::survey::{rule_doubts, tasks};
use super::trials::{NumericEffect, Trials};
use super::{Advisor, AttributeDoubt, Plan, RuleDoubt, measurable, plan};
use crate::answer::{NumericCase, alone};
use crate::{Error, Result, Table, wording};

/// What to measure for one row. [`sections`](Self::sections) lays it out for reading.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericAdvice {
    /// The answer as the row stands.
    #[serde(flatten)]
    pub answer: NumericCase,
    /// The advice in sentences.
    pub summary: Vec<String>,
    /// Each missing or imprecise input that the base reads, from the greatest gain for its cost down.
    pub measurements: Vec<NumericMeasurement>,
    /// The best set within the budget, if there is a budget.
    pub plan: Option<Plan>,
}

/// What to expect of measuring one input exactly, and no other.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericMeasurement {
    /// The attribute's name.
    pub attribute: String,
    /// What is known of it now, in words.
    pub value: String,
    /// What it costs to measure.
    pub cost: f64,
    /// How far the width should fall or, with a limit, the expected information about its side, in bits.
    pub gain: f64,
    /// The gain over the cost.
    pub gain_per_cost: f64,
    /// The expected [width](crate::answer::NumericAnswer::width) of the answer afterwards.
    pub width: f64,
    /// The least and the most estimate among the likely values and every threshold of the rules.
    pub swing: (f64, f64),
    /// Whether one of those values makes the other side of the limit the likelier. False with no limit.
    pub could_change: bool,
    /// The chance of that.
    pub chance_of_change: f64,
}

/// Where more data is worth collecting. [`sections`](Self::sections) lays it out for reading.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct NumericSurvey {
    /// The rows in the table.
    pub rows: usize,
    /// The positions of those that have an input to measure.
    #[serde(skip)]
    pub imprecise: Vec<usize>,
    /// The mean [width](crate::answer::NumericAnswer::width) of the answers.
    pub width: f64,
    /// The coverage of the prediction intervals, if the base gives any.
    pub coverage: Option<f64>,
    /// The limit that was named.
    pub limit: Option<f64>,
    /// The findings in sentences.
    pub summary: Vec<String>,
    /// Each attribute that the base reads and that is missing or imprecise in some row, from the greatest gain for
    /// its cost down.
    pub attributes: Vec<AttributeDoubt>,
    /// Each rule that leaves any doubt, from the most down.
    pub rules: Vec<RuleDoubt>,
}

impl Advisor<'_> {
    /// Advises on one row, counted from 0, for a base that predicts a number.
    ///
    /// # Errors
    /// As [`check`](Self::check) and [`RuleBase::numeric_case`](crate::RuleBase::numeric_case).
    pub fn advise_number(&self, table: &Table<'_>, row: usize) -> Result<NumericAdvice> {
        let costs = self.check()?;
        alone(table, row, |table| {
            let answer = self.base.numeric_case(table, 0, &self.query)?;
            let trials = Trials::new(self.base, table, self.query)?;
            let measurement = |position: usize| {
                let (attribute, cost) = (&self.base.attributes[position], costs[position]);
                let NumericEffect { width, gain, chance_of_change, could_change, swing } =
                    trials.examine(position)?;
                Ok(NumericMeasurement {
                    attribute: attribute.name.clone(),
                    value: wording::input(attribute, trials.input(position)),
                    cost,
                    gain,
                    gain_per_cost: gain / cost,
                    width,
                    swing,
                    could_change,
                    chance_of_change,
                })
            };
            let mut measurements = trials.measurable().map(measurement).collect::<Result<Vec<_>>>()?;
            measurements.sort_by(|a, b| b.gain_per_cost.total_cmp(&a.gain_per_cost));
            let plan = self.budget.map(|budget| plan::for_number(&trials, &costs, budget)).transpose()?;
            let mut advice = NumericAdvice { answer, summary: Vec::new(), measurements, plan };
            advice.summary = wording::numeric_advice_summary(&advice);
            Ok(advice)
        })
    }

    /// Advises on each of these rows, on every thread.
    ///
    /// # Errors
    /// As [`advise_number`](Self::advise_number).
    pub fn advise_numbers(&self, table: &Table<'_>, rows: &[usize]) -> Result<Vec<(usize, NumericAdvice)>> {
        super::for_each(rows, |row| self.advise_number(table, row))
    }

    /// Finds the attributes and the rules that leave a table's numbers most in doubt.
    ///
    /// # Errors
    /// A table of no rows, and as [`advise_number`](Self::advise_number).
    pub fn survey_numbers(&self, table: &Table<'_>) -> Result<NumericSurvey> {
        let (costs, inputs, rows) = (self.check()?, self.bind(table)?, table.rows());
        let answers = self.base.numeric_answers(table, &self.query)?;
        let first = answers.first().ok_or_else(|| Error::data("there are no rows to advise on"))?;
        let (mut sums, mut imprecise) = (vec![[0.0; 3]; costs.len()], Vec::new());
        for (row, position, effect) in self.numeric_effects(table)? {
            let [rows, gain, changes] = sums[position];
            sums[position] = [rows + 1.0, gain + effect.gain, changes + effect.chance_of_change];
            imprecise.push(row);
        }
        imprecise.dedup();
        let mut survey = NumericSurvey {
            rows,
            imprecise,
            width: answers.iter().map(|answer| answer.width() / rows as f64).sum(),
            coverage: first.interval.map(|_| self.query.coverage),
            limit: self.query.limit,
            summary: Vec::new(),
            attributes: AttributeDoubt::ranked(self.base, &costs, sums),
            rules: rule_doubts(self.base, &inputs, &tasks(rows)),
        };
        survey.summary = wording::numeric_survey_summary(&survey);
        Ok(survey)
    }

    /// The row, the attribute and the effect of each measurement that could be taken, in order.
    pub(super) fn numeric_effects(&self, table: &Table<'_>) -> Result<Vec<(usize, usize, NumericEffect)>> {
        let inputs = self.bind(table)?;
        let is_open = |&row: &usize| measurable(self.base, &inputs, row).next().is_some();
        let of_row = |row: usize| {
            alone(table, row, |table| {
                let trials = Trials::new(self.base, table, self.query)?;
                trials.measurable().map(|at| Ok((row, at, trials.examine(at)?))).collect::<Result<Vec<_>>>()
            })
        };
        let open: Vec<usize> = (0..table.rows()).into_par_iter().filter(is_open).collect();
        Ok(super::for_each(&open, of_row)?.into_iter().flat_map(|(_, effects)| effects).collect())
    }
}
