//! Going on learning from an existing rule base.

mod doubt;
mod outcomes;
mod settings;

pub(super) use outcomes::in_classes_of;
pub use settings::Retrain;

use super::Learner;
use super::compact::{refit_points, set_shares};
use super::describe::domain;
use super::support::{matched_rows, with_support};
use super::tune::{Anchor, Goal, tune};
use crate::base::{Definition, Domain};
use crate::evaluate::usual_scores;
use crate::infer::Inputs;
use crate::{Dataset, Monitor, Result, RuleBase};
use doubt::Doubts;

/// Retraining, with settings that [`Retrain::check`] has accepted. Each fit starts from the same base.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckedRetrain(Retrain);

impl Learner for CheckedRetrain {
    fn fit_with(&self, data: &Dataset<'_>, monitor: &dyn Monitor) -> Result<RuleBase> {
        let Retrain { base: original, caution, descent, .. } = &self.0;
        let data = data.counted_rows()?;
        let inputs = Inputs::bind(original, data.table())?;
        inputs.check_finite(&original.attributes)?;
        let labelled = in_classes_of(original, &data)?;

        let mut base = original.definition().clone();
        let anchor = Anchor { caution: *caution, earlier: earlier_rows(original, data.rows()) };
        if !base.gives_points() {
            let goal = Goal::new(original, if data.labels().is_ok() { &labelled } else { &data })?;
            let doubts = Doubts::new(original, &matched_rows(original, &labelled)?, &anchor);
            doubts.apply(&mut base);
            tune(&mut base, &inputs, &goal, *descent, &anchor, monitor)?;
            doubts.finish(&mut base);
        } else if descent.epochs > 0
            && (base.quantity().is_some()
                || usual_scores(original, &labelled)?.log_loss >= descent.error_target)
        {
            base = refit_points(original, &labelled, (*caution, &anchor.earlier), monitor)?;
        }
        if base.classes.iter().any(|class| class.share.is_some()) {
            set_shares(&mut base, &labelled);
        }

        widen_ranges(&mut base, &data);
        base.remember_table(data.identity());
        with_support(base, &labelled)
    }
}

/// For each rule, the part of its support that a new table of this many rows is too small to hold. That part
/// still counts. The rest may be in the table again, and must not count twice.
fn earlier_rows(base: &Definition, rows: usize) -> Vec<f64> {
    let absent = base.trained_on.map_or(0.0, |earlier| (1.0 - rows as f64 / earlier.rows as f64).max(0.0));
    base.rules.iter().map(|rule| rule.support.map_or(0.0, |support| absent * support.rows)).collect()
}

/// Values that the base has now learned from are no longer unfamiliar.
fn widen_ranges(base: &mut Definition, data: &Dataset<'_>) {
    for attribute in &mut base.attributes {
        if let Domain::Numeric { range: Some((least, most)), .. } = &mut attribute.domain
            && let Ok(column) = data.table().column(&attribute.name)
            && let Ok(Domain::Numeric { range: Some(seen), .. }) = domain(data, &attribute.name, column)
        {
            (*least, *most) = (least.min(seen.0), most.max(seen.1));
        }
    }
}
