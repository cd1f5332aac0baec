//! Ways to fill a rule base from data.

mod compact;
mod describe;
mod knowledge;
mod options;
mod published;
mod retrain;
mod rounding;
mod stated;
mod support;
mod tune;

pub(crate) use compact::error_quantiles;
pub use compact::{CheckedCompact, Compact, Constants, Detail};
pub(crate) use describe::describe;
pub use knowledge::{Fact, Knowledge};
pub use options::{Method, Options, Reason, Unused};
pub use published::{CheckedPublished, Placement, Published};
pub use retrain::{CheckedRetrain, Retrain};

pub use crate::base::Trend;
use crate::{Dataset, Monitor, Result, RuleBase, Silent};

/// A method of learning, with checked settings. The same rows and settings give the same base at any
/// thread count.
pub trait Learner: Send + Sync {
    /// Learns a rule base, and tells `monitor` how far it has got.
    fn fit_with(&self, data: &Dataset<'_>, monitor: &dyn Monitor) -> Result<RuleBase>;

    /// Whether it scores its bases on unseen rows as it learns them. If not,
    /// [`fit_validated`](crate::evaluate::fit_validated) does so by cross-validation.
    fn saves_score(&self) -> bool {
        false
    }

    /// Learns a rule base.
    fn fit(&self, data: &Dataset<'_>) -> Result<RuleBase> {
        self.fit_with(data, &Silent)
    }
}
