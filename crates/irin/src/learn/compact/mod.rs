//! The compact method: a page of rules that give points.
//!
//! 1. [`rows`] and [`features`] turn the table into [`cases`], and say which conditions are on offer.
//! 2. A [`search`] finds the terms of each class's score that best repay their [`prices`] in [`loss`].
//! 3. [`refits`] repeat it without each fold of the rows, to count how often each rule is found.
//! 4. [`finish`] rounds the scores to whole points, and adds their intervals and the points for gaps.

mod cases;
mod constants;
mod features;
mod finish;
mod given;
mod hidden;
mod kernels;
mod knots;
mod loss;
mod matrix;
mod model;
mod newton;
mod not_known;
mod prices;
mod refits;
mod ridge;
mod rows;
mod search;
mod settings;
#[cfg(test)]
mod tests;
mod vector;
mod whole;

use fearless_simd::Level;

pub use constants::Constants;
pub(super) use given::refit_points;
pub use settings::{Compact, Detail};

use self::cases::Cases;
use self::kernels::Kernels;
use self::search::Problem;
use super::rounding::to_power;
use super::support::with_support;
use super::{Learner, describe};
use crate::base::{Activation, Definition};
use crate::infer::{Input, Inputs};
use crate::{Dataset, Monitor, Result, RuleBase};

/// The compact method, with settings that [`Compact::check`] has accepted.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckedCompact {
    settings: Compact,
    /// From the shortest page on.
    constants: Vec<Constants>,
}

impl Learner for CheckedCompact {
    fn fit_with(&self, data: &Dataset<'_>, monitor: &dyn Monitor) -> Result<RuleBase> {
        self.fit_on(Level::new(), data, monitor)
    }
}

impl CheckedCompact {
    /// The tuned numbers, for a benchmark to vary. They are not a stable interface.
    #[doc(hidden)]
    pub fn constants_mut(&mut self) -> &mut [Constants] {
        &mut self.constants
    }

    fn fit_on(&self, level: Level, data: &Dataset<'_>, monitor: &dyn Monitor) -> Result<RuleBase> {
        let (settings, data) = (&self.settings, data.counted_rows()?);
        let mut base = Definition { activation: Activation::Points, ..describe(&data)? };
        set_shares(&mut base, &data)?;
        base.positive = settings.positive_in(&base)?;
        settings.knowledge.declare_for(&mut base, &data)?;
        let cases = Cases::new(Kernels(level), &base, &data)?;
        let declared = &settings::trends_in(&base);
        let (most_rules, most_conditions) =
            (settings.most_rules(cases.scored.len()), settings.max_conditions);
        let problem = |constants| Problem { cases: &cases, constants, declared, most_rules, most_conditions };
        let problems: Vec<Problem<'_>> = self.constants.iter().map(problem).collect();
        let (mut search, refits) = refits::search_and_refit(&problems, settings.seed, monitor)?;
        finish::finish(&mut base, &cases, &mut search, &refits);
        measure(base, &data)
    }
}

/// Gives each class its share of the rows' weight.
pub(super) fn set_shares(base: &mut Definition, data: &Dataset<'_>) -> Result<()> {
    let mut weights = vec![0.0; base.classes.len()];
    for (row, &code) in data.labels()?.codes.iter().enumerate() {
        weights[code as usize] += data.weight(row);
    }
    let total: f64 = weights.iter().sum();
    for (class, weight) in base.classes.iter_mut().zip(weights) {
        class.share = Some(to_power(weight / total, -6));
    }
    Ok(())
}

/// Adds what is counted on all the rows: each rule's support, and each attribute's gaps and importance.
fn measure(base: Definition, data: &Dataset<'_>) -> Result<RuleBase> {
    let base = with_support(base, data)?;
    let (importances, inputs) = (base.importances(data.table())?, Inputs::bind(&base, data.table())?);
    let mut base = base.into_definition();
    for (position, (attribute, importance)) in base.attributes.iter_mut().zip(importances).enumerate() {
        attribute.importance = Some(to_power(importance, -3));
        if let Some(gaps) = attribute.not_known.as_mut().and_then(|it| it.gaps.as_mut()) {
            gaps.rows =
                (0..data.rows()).filter(|&row| inputs.get(row, position) == Input::Missing).count() as f64;
        }
    }
    RuleBase::new(base)
}
