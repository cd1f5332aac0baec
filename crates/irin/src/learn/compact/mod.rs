//! The compact method: a page of rules that give points.
//!
//! 1. [`rows`] and [`features`] turn the table into [`cases`], and say which conditions are on offer. A [`target`] is
//!    what the scores are fitted to, and a [`start`] may supply [`given`] rules.
//! 2. A [`search`] finds the terms of each score that best repay their [`prices`] in [`loss`].
//! 3. [`refits`] repeat it without each fold of the rows. They count how often each rule is found, and what they say of
//!    the [`unseen`] rows gives the saved score and a number's [`errors`].
//! 4. [`finish`] turns the scores into [`round`] points, and adds their intervals and the points for gaps.

mod cases;
mod constants;
mod errors;
mod features;
mod finish;
mod fit;
mod given;
mod groups;
mod hidden;
mod kernels;
mod knots;
mod loss;
mod matrix;
mod merit;
mod model;
mod newton;
mod not_known;
mod prices;
mod refits;
mod retrain;
mod ridge;
mod round;
mod rows;
mod search;
mod settings;
mod start;
mod target;
#[cfg(test)]
mod tests;
mod unseen;
mod vector;
mod verdict;
mod whole;

use fearless_simd::Level;

pub use constants::Constants;
pub(crate) use errors::error_quantiles;
pub(super) use fit::set_shares;
pub(super) use retrain::refit_points;
pub use settings::{Compact, Detail};

use super::Learner;
use crate::{Dataset, Monitor, Result, RuleBase};

/// The compact method, with settings that [`Compact::check`] has accepted.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckedCompact {
    settings: Compact,
    /// For classes, and for grades or a number. Each list runs from the shortest page on.
    constants: [Vec<Constants>; 2],
}

impl Learner for CheckedCompact {
    fn fit_with(&self, data: &Dataset<'_>, monitor: &dyn Monitor) -> Result<RuleBase> {
        fit::fit(self, Level::new(), data, monitor)
    }

    fn saves_score(&self) -> bool {
        true
    }
}

impl CheckedCompact {
    /// The tuned numbers, for a benchmark to vary. They are not a stable interface.
    #[doc(hidden)]
    pub fn constants_mut(&mut self) -> impl Iterator<Item = &mut Constants> {
        self.constants.iter_mut().flatten()
    }
}
