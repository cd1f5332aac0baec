//! The IRIN paper's method: rules made from training rows, then tuned by gradient descent.

mod levels;
mod rows;
mod rules;
mod settings;

use rand::SeedableRng;
use rand::rngs::ChaCha8Rng;

pub use settings::{Placement, Published};

use super::support::with_support;
use super::tune::{Anchor, Goal, tune};
use super::{Learner, describe};
use crate::base::Combination;
use crate::infer::Inputs;
use crate::{Dataset, Error, Monitor, Result, RuleBase};

/// The published method, with settings that [`Published::check`] has accepted.
#[derive(Debug, Clone, PartialEq)]
pub struct CheckedPublished(Published);

impl Learner for CheckedPublished {
    fn fit_with(&self, data: &Dataset<'_>, monitor: &dyn Monitor) -> Result<RuleBase> {
        let settings = &self.0;
        let data = data.counted_rows()?;
        if data.labels().is_err() {
            return Err(Error::data(format!(
                "the published method learns classes, and {:?} holds numbers; use the default method",
                data.target_name()
            )));
        }
        let mut base = describe(&data)?;
        base.combination = Combination::Ends;
        levels::place(&mut base.attributes, settings)?;

        let mut random = ChaCha8Rng::seed_from_u64(settings.seed);
        let distinct = rows::distinct(&base.attributes, &data)?;
        let widened = rows::widen(&base.attributes, &distinct, settings.width, &mut random)?;
        rules::generate(&mut base, &widened, settings.max_rules, &mut random)?;

        let inputs = Inputs::bind(&base, widened.table())?;
        let goal = Goal::new(&base, &widened)?;
        tune(&mut base, &inputs, &goal, settings.descent, &Anchor::default(), monitor)?;
        with_support(base, &data)
    }
}
