//! Going on learning from an existing rule base.

mod doubt;
mod limits;
mod outcomes;
mod settings;

pub(super) use outcomes::in_classes_of;
pub use settings::Retrain;

use super::compact::{refit_points, set_shares};
use super::describe::domain;
use super::knowledge::check_cells;
use super::support::{matched_rows, with_support};
use super::tune::{Anchor, Goal, tune};
use super::{Learner, stated};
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
        let Retrain { base: original, caution, descent, overrule, .. } = &self.0;
        let data = data.counted_rows()?;
        let inputs = Inputs::bind(original, data.table())?;
        inputs.check_finite(&original.attributes)?;
        check_cells(original, &data)?;
        let labelled = in_classes_of(original, &data)?;

        let solved = stated::solve_before(original, &labelled)?;
        let mut base = solved.definition().clone();
        if !overrule {
            limits::keep_to_words(&mut base);
        }
        let start = RuleBase::new(base.clone())?;
        let anchor = Anchor { caution: *caution, earlier: earlier_rows(original, data.rows()) };
        if !base.gives_points() {
            let goal = Goal::new(original, if data.labels().is_ok() { &labelled } else { &data })?;
            let doubts = Doubts::new(&start, &matched_rows(original, &labelled)?, &anchor);
            doubts.apply(&mut base);
            tune(&mut base, &inputs, &goal, *descent, &anchor, monitor)?;
            doubts.finish(&mut base);
        } else if descent.epochs > 0
            && (base.quantity().is_some()
                || usual_scores(original, &labelled)?.log_loss >= descent.error_target)
        {
            let refit = |base: &RuleBase| refit_points(base, &labelled, (*caution, &anchor.earlier), monitor);
            base = limits::fit_within_trends(&start, refit)?;
        } else {
            base = solved.into_definition();
        }
        limits::restore(&mut base, original);
        let mut base = stated::keep_after(base, &data)?;
        if base.classes.iter().any(|class| class.share.is_some()) {
            set_shares(&mut base, &labelled);
        }

        widen_ranges(&mut base, &data, &inputs);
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
fn widen_ranges(base: &mut Definition, data: &Dataset<'_>, inputs: &Inputs<'_>) {
    for position in 0..base.attributes.len() {
        let part = base.part_of(position).map(|_| inputs.exact_numbers(position));
        let attribute = &mut base.attributes[position];
        if let Domain::Numeric { range: Some((least, most)), .. } = &mut attribute.domain
            && let Ok(column) =
                data.table().column(&attribute.name).or_else(|error| part.as_ref().ok_or(error))
            && let Ok(Domain::Numeric { range: Some(seen), .. }) = domain(data, &attribute.name, column)
        {
            (*least, *most) = (least.min(seen.0), most.max(seen.1));
        }
    }
}
