//! The compact method: a few short rules in the user's own units.
//!
//! 1. A [`teacher`], a committee of rule bases, trees and kernel machines, learns the training rows.
//! 2. It labels a larger [`sample`] of rows that mix the training rows' cells.
//! 3. A [`search`] finds the rules that best imitate it for their length.
//! 4. [`finish`] rounds those rules, and gives them their support, ignorance and intervals.

mod axis;
mod cases;
mod descent;
mod draft;
mod editor;
mod finish;
mod forest;
mod kernel;
mod objective;
mod odds;
mod plan;
mod proposal;
mod sample;
mod search;
mod settings;
mod strip;
mod teacher;
mod vacancy;
mod vote;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub use settings::{Compact, Trend};

use self::cases::Cases;
use self::objective::Objective;
use self::plan::Plan;
use self::sample::Sample;
use self::teacher::Teacher;
use super::{Learner, describe};
use crate::base::{Definition, Domain};
use crate::{Dataset, Error, Monitor, Result, RuleBase};

/// The compact method, with settings that [`Compact::check`] has accepted.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckedCompact(Compact);

impl Learner for CheckedCompact {
    fn fit_with(&self, data: &Dataset<'_>, monitor: &dyn Monitor) -> Result<RuleBase> {
        let (settings, data) = (&self.0, data.counted_rows()?);
        let base = describe(&data)?;
        let rng = &mut ChaCha8Rng::seed_from_u64(settings.seed);
        let cases = Cases::new(&base, &data, rng)?;
        let mut plan = Plan::new(&cases);
        let usual_rules = 40 + 5 * cases.classes;
        let objective = Objective {
            axes: &cases.axes,
            rows: cases.len() as f32,
            prices: plan.member_prices,
            least_lift: 1.5,
            max_rules: settings.max_rules.unwrap_or(usual_rules),
            max_conditions: settings.max_conditions,
            monotone: &trends(settings, &base, &data)?,
        };

        let teaching = if plan.taught { 0.5 } else { 0.0 };
        let teacher = plan.taught.then(|| {
            let max_conditions = 4;
            let objective =
                Objective { least_lift: 0.0, max_rules: usual_rules, max_conditions, ..objective };
            Teacher::train(&cases, &plan, objective, rng, &|done| monitor.progress(teaching * done))
        });
        let teacher = teacher.transpose()?;
        if let Some(teacher) = &teacher {
            plan.heed(&cases, teacher.vote.loss);
        }
        let objective = Objective { prices: plan.prices, ..objective };
        let rows: Vec<usize> = (0..cases.len()).collect();
        let sample = Sample::new(&cases, &rows, plan.batches, rng, |batch, rng| {
            if let Some(teacher) = &teacher {
                let real = (plan.real * strip::BATCH as f32) as usize;
                batch.mix(&cases, real, plan.swap, rng);
                batch.assign_bins(&cases.axes);
                batch.relabel(real, &teacher.predict(batch));
            } else {
                batch.assign_bins(&cases.axes);
            }
            batch.hide(&cases.axes, plan.hide, rng);
        });
        let searching = |done| monitor.progress(teaching + (1.0 - teaching) * done);
        let drafts = search::search(&objective, &sample, plan.effort, rng, &searching)?;
        finish::finish(base, &data, &objective, &sample, drafts)
    }
}

/// For each attribute, the class whose trend is declared, and whether it rises.
fn trends(settings: &Compact, base: &Definition, data: &Dataset<'_>) -> Result<Vec<Option<(usize, bool)>>> {
    let mut trends = vec![None; base.attributes.len()];
    for declared in &settings.monotone {
        data.table().column(&declared.attribute)?;
        let attribute = (base.attributes.iter())
            .position(|it| it.name == declared.attribute && matches!(it.domain, Domain::Numeric { .. }))
            .filter(|&attribute| trends[attribute].is_none());
        let attribute = attribute.ok_or_else(|| {
            Error::setting(
                "a monotone attribute",
                "numeric and declared once",
                format!("{:?}", declared.attribute),
            )
        })?;
        let classes = &data.labels()?.names;
        let class = classes.iter().position(|class| *class == declared.class).ok_or_else(|| {
            Error::setting(
                "the class of a monotone attribute",
                format!("one of {classes:?}"),
                format!("{:?}", declared.class),
            )
        })?;
        trends[attribute] = Some((class, declared.trend == Trend::Rising));
    }
    Ok(trends)
}
