//! What to measure next: for one row, and for a whole table.
//!
//! A measurement's gain is the information that it is expected to give about the class, in bits: the mean,
//! over the values that it might show, of the Kullback-Leibler divergence of the new probabilities from the
//! present ones. Those values are the ones that inference takes the input to stand for.
//!
//! Where a gap is itself evidence, filling it moves the answer whatever it shows, and that is no information. So in a
//! base that gives points the divergence is from the mean of the new probabilities.
//!
//! For a base that predicts a number, see [`NumericMeasurement::gain`].

mod numeric;
mod outcomes;
mod plan;
mod probe;
mod survey;
mod trials;

use fearless_simd::{Level, Simd};
use rayon::prelude::*;
use serde::Serialize;

pub use numeric::{NumericAdvice, NumericMeasurement, NumericSurvey};
pub(crate) use outcomes::{Outcome, likely};
pub use plan::Plan;
pub(crate) use probe::Probe;
use probe::{Effect, measurable};
pub use survey::{AttributeDoubt, RuleDoubt, Survey};
pub(crate) use trials::Trials;

use crate::answer::{Answer, ErrorCosts, NumericQuery, alone};
use crate::infer::Inputs;
use crate::simd::{LANES, dispatch};
use crate::wording::nearest;
use crate::{Error, Result, RuleBase, Table, wording};

/// Gives advice from one rule base.
///
/// | Setting | Default | Range |
/// |---|---|---|
/// | [`cost`](Self::cost) | the attribute's own, or else 1 | above 0 |
/// | [`budget`](Self::budget) | none, and so no plan | at least 0 |
/// | [`error_costs`](Self::error_costs) | the base's own | |
/// | [`query`](Self::query) | 90% intervals, and no limit | |
#[derive(Debug, Clone)]
pub struct Advisor<'b> {
    base: &'b RuleBase,
    costs: Vec<(String, f64)>,
    budget: Option<f64>,
    error_costs: ErrorCosts,
    query: NumericQuery,
}

/// What to measure for one row. [`sections`](Self::sections) lays it out for reading.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Advice {
    /// The answer as the row stands.
    #[serde(flatten)]
    pub answer: Answer,
    /// The advice in sentences.
    pub summary: Vec<String>,
    /// Each missing or imprecise input that a rule reads, from the greatest gain for its cost down.
    pub measurements: Vec<Measurement>,
    /// The best set within the budget, if there is a budget.
    pub plan: Option<Plan>,
}

/// What to expect of measuring one input exactly, and no other.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Measurement {
    /// The attribute's name.
    pub attribute: String,
    /// What is known of it now, in words.
    pub value: String,
    /// What it costs to measure.
    pub cost: f64,
    /// The expected information, in bits.
    pub gain: f64,
    /// The gain over the cost.
    pub gain_per_cost: f64,
    /// Whether some value was found that changes the decision. The search takes in the likely values and every
    /// threshold of the rules.
    pub could_change: bool,
    /// The chance that it changes the decision.
    pub chance_of_change: f64,
    /// The least and the most probability of the present decision among those values.
    pub swing: (f64, f64),
}

impl<'b> Advisor<'b> {
    /// An advisor with the default settings.
    pub fn new(base: &'b RuleBase) -> Self {
        Self {
            base,
            costs: Vec::new(),
            budget: None,
            error_costs: base.error_costs.clone(),
            query: NumericQuery::default(),
        }
    }

    /// Sets what one attribute costs to measure.
    #[must_use]
    pub fn cost(mut self, attribute: impl Into<String>, cost: f64) -> Self {
        self.costs.push((attribute.into(), cost));
        self
    }

    /// Sets the most to spend on one row.
    #[must_use]
    pub fn budget(self, budget: impl Into<Option<f64>>) -> Self {
        Self { budget: budget.into(), ..self }
    }

    /// Sets the costs by which decisions are made.
    #[must_use]
    pub fn error_costs(self, error_costs: ErrorCosts) -> Self {
        Self { error_costs: error_costs.or_saved(self.base).clone(), ..self }
    }

    /// For a base that predicts a number, sets the interval to be narrowed and any limit to be decided.
    #[must_use]
    pub fn query(self, query: NumericQuery) -> Self {
        Self { query, ..self }
    }

    /// Advises on one row, counted from 0.
    ///
    /// # Errors
    /// As [`check`](Self::check) and [`RuleBase::answer`].
    pub fn advise(&self, table: &Table<'_>, row: usize) -> Result<Advice> {
        let costs = self.check()?;
        alone(table, row, |table| {
            let answer = self.base.answers(table, &self.error_costs)?.row(self.base, 0);
            let inputs = Inputs::bind(self.base, table)?;
            let (measurements, plan) = dispatch!(Level::new(), simd => self.consider(simd, &inputs, &costs))?;
            let mut advice = Advice { answer, summary: Vec::new(), measurements, plan };
            advice.summary = wording::advice_summary(&advice);
            Ok(advice)
        })
    }

    /// Advises on each of these rows, on every thread.
    ///
    /// # Errors
    /// As [`advise`](Self::advise).
    pub fn advise_each(&self, table: &Table<'_>, rows: &[usize]) -> Result<Vec<(usize, Advice)>> {
        for_each(rows, |row| self.advise(table, row))
    }

    /// Row after row, each attribute's expected gain for its cost. It is 0 where the value is exact.
    ///
    /// # Errors
    /// As [`advise`](Self::advise).
    pub fn gains(&self, table: &Table<'_>) -> Result<Vec<f64>> {
        let (costs, inputs) = (self.check()?, self.bind(table)?);
        let (rows, width) = (self.rows_per_task(), costs.len());
        let mut gains = vec![0.0; table.rows() * width];
        if self.base.quantity().is_some() {
            for (row, attribute, effect) in self.numeric_effects(table)? {
                gains[row * width + attribute] = effect.gain / costs[attribute];
            }
            return Ok(gains);
        }
        gains.par_chunks_mut(rows * width.max(1)).enumerate().for_each(|(task, gains)| {
            let first = task * rows;
            self.estimate(&inputs, first..first + gains.len() / width, |row, attribute, effect| {
                gains[(row - first) * width + attribute] = effect.gain / costs[attribute];
            });
        });
        Ok(gains)
    }

    /// Checks the settings, and returns each attribute's cost.
    ///
    /// # Errors
    /// A setting out of range, or a cost for an unknown attribute.
    pub fn check(&self) -> Result<Vec<f64>> {
        self.error_costs.check(self.base)?;
        self.query.check()?;
        if let Some(budget) = self.budget.filter(|budget| !(0.0..f64::INFINITY).contains(budget)) {
            return Err(Error::setting("budget", "a finite number of at least 0", budget));
        }
        let attributes = &self.base.attributes;
        let mut costs: Vec<f64> = attributes.iter().map(|attribute| attribute.cost.unwrap_or(1.0)).collect();
        for (name, cost) in &self.costs {
            let Some(position) = attributes.iter().position(|attribute| attribute.name == *name) else {
                let nearest =
                    nearest(name, attributes.iter().map(|attribute| &attribute.name)).unwrap_or_default();
                return Err(Error::data(format!(
                    "the model has no attribute {name:?}; the nearest is {nearest:?}"
                )));
            };
            if !(cost.is_finite() && *cost > 0.0) {
                return Err(Error::setting("a measurement's cost", "a finite number above 0", cost));
            }
            costs[position] = *cost;
        }
        Ok(costs)
    }

    fn bind<'t>(&self, table: &'t Table<'t>) -> Result<Inputs<'t>> {
        let inputs = Inputs::bind(self.base, table)?;
        inputs.check_finite(&self.base.attributes).map(|()| inputs)
    }

    /// One row takes a block for each attribute.
    fn rows_per_task(&self) -> usize {
        (self.base.rows_per_task() / LANES / self.base.attributes.len().max(1)).max(1)
    }

    /// Gives `note` the effect of each measurement that could be taken in these rows, with its row and attribute.
    fn estimate(
        &self,
        inputs: &Inputs<'_>,
        rows: std::ops::Range<usize>,
        mut note: impl FnMut(usize, usize, Effect),
    ) {
        dispatch!(Level::new(), simd => {
            let mut probe = Probe::new(simd, self.base, inputs, &self.error_costs);
            for row in rows {
                let mut open = measurable(self.base, inputs, row).peekable();
                if open.peek().is_some() {
                    probe.load(row);
                }
                open.for_each(|attribute| note(row, attribute, probe.estimate(attribute)));
            }
        });
    }

    fn consider<S: Simd>(
        &self,
        simd: S,
        inputs: &Inputs<'_>,
        costs: &[f64],
    ) -> Result<(Vec<Measurement>, Option<Plan>)> {
        let loaded = || {
            let mut probe = Probe::new(simd, self.base, inputs, &self.error_costs);
            probe.load(0);
            probe
        };
        let (mut probe, mut measurements) = (loaded(), Vec::new());
        for (position, (attribute, &cost)) in self.base.attributes.iter().zip(costs).enumerate() {
            if probe.can_measure(position) {
                let Effect { gain, chance_of_change, could_change, swing } = probe.examine(position);
                measurements.push(Measurement {
                    attribute: attribute.name.clone(),
                    value: wording::input(attribute, probe.input(position)),
                    cost,
                    gain,
                    gain_per_cost: gain / cost,
                    could_change,
                    chance_of_change,
                    swing,
                });
            }
        }
        measurements.sort_by(|a, b| b.gain_per_cost.total_cmp(&a.gain_per_cost));
        Ok((measurements, self.budget.map(|budget| plan::for_classes(loaded, costs, budget)).transpose()?))
    }
}

/// Does `work` for each row, on every thread.
fn for_each<T: Send>(rows: &[usize], work: impl Fn(usize) -> Result<T> + Sync) -> Result<Vec<(usize, T)>> {
    // Gathered first, so that the error reported does not depend on which thread met one first.
    let results: Vec<_> = rows.par_iter().map(|&row| Ok((row, work(row)?))).collect();
    results.into_iter().collect()
}
