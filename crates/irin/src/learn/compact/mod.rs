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
mod prices;
mod proposal;
mod sample;
mod search;
mod settings;
mod strip;
mod teacher;
mod temper;
mod twins;
mod vacancy;
mod vote;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub use settings::{Compact, Detail, Trend};

use self::cases::Cases;
use self::objective::Objective;
use self::plan::Plan;
use self::prices::Prices;
use self::teacher::Teacher;
use self::temper::Temper;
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
        let plan = Plan::new(&cases);
        let usual = Objective {
            axes: &cases.axes,
            rows: cases.len() as f32,
            prices: Prices::SCEPTICAL,
            for_reading: false,
            max_rules: 40 + 5 * cases.classes,
            max_conditions: Compact::default().max_conditions,
            monotone: &trends(settings, &base, &data)?,
        };

        let teaching = if plan.taught { 0.5 } else { 0.0 };
        let teach = || Teacher::train(&cases, &plan, usual, rng, &|done| monitor.progress(teaching * done));
        let teacher = plan.taught.then(teach).transpose()?;
        let temper = teacher.as_ref().map_or(Temper::UNKNOWN, |teacher| teacher.temper(&cases));
        let sample = temper.examples(&cases, plan.batches, teacher.as_ref(), rng);

        let objective = Objective {
            prices: Prices::last(&cases, temper),
            for_reading: true,
            max_rules: settings.max_rules.unwrap_or(usual.max_rules),
            max_conditions: settings.max_conditions,
            ..usual
        };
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
