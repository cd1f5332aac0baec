//! The options for going on learning from a rule base.

use super::CheckedRetrain;
use crate::learn::Knowledge;
use crate::learn::tune::Descent;
use crate::{Error, Result, RuleBase};

/// Settings for going on learning from any rule base: written by hand, published or compact.
///
/// Beliefs and weights move to fit the data, at a price of `caution` for each unit of squared distance from
/// where they began. Conditions, reliabilities, ids, notes and locked rules stay as they are, and constraints
/// and declared trends hold exactly. A stated rate is solved against the rows, and holds if its rule is locked.
/// The target may be numeric if the classes carry utilities. Nothing is random.
///
/// | Setting | Default | Allowed |
/// |---|---|---|
/// | [`caution`](Self::caution) | 3 | 0 to a billion |
/// | [`overrule`](Self::overrule) | no | |
/// | [`rate`](Self::rate) | 0.03 | above 0, up to 1 |
/// | [`epochs`](Self::epochs) | 200 | 0 to 1,000,000 |
/// | [`error_target`](Self::error_target) | 0 | at least 0 |
///
/// ```
/// use irin::learn::Retrain;
/// use irin::{Column, Dataset, Learner, RuleBase, Table, Target};
///
/// let expert = RuleBase::from_toml(
///     r#"
///     format = 1
///     target = "quality"
///     classes = ["bad", "good"]
///     attributes.density.levels = { Low = 2.0, High = 3.0 }
///     rules.R1 = { if.density = "Low", then = { bad = 0.5, good = 0.5 } }
///     rules.R2 = { if.density = "High", then = { good = 1 }, locked = true }
///     "#,
/// )?;
/// let table = Table::new([("density", Column::numbers(vec![2.0, 2.0, 2.1, 2.9]))])?;
/// let data = Dataset::new(table, "quality", Target::classes(["bad", "bad", "bad", "good"]))?;
///
/// let base = Retrain::from(&expert).check()?.fit(&data)?;
/// assert!(base.rules[0].belief[0] > 0.7);
/// assert_eq!(base.rules[1], expert.rules[1]);
/// # Ok::<(), irin::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Retrain {
    pub(super) base: RuleBase,
    pub(super) caution: f64,
    pub(super) descent: Descent,
    pub(super) knowledge: Knowledge,
    pub(super) overrule: bool,
}

impl From<RuleBase> for Retrain {
    fn from(base: RuleBase) -> Self {
        Self {
            base,
            caution: 3.0,
            descent: Descent::default(),
            knowledge: Knowledge::default(),
            overrule: false,
        }
    }
}

impl From<&RuleBase> for Retrain {
    fn from(base: &RuleBase) -> Self {
        base.clone().into()
    }
}

impl Retrain {
    /// How many rows each rule's present values count as. A rule that alone decides this many rows moves half
    /// of the way to what they say.
    #[must_use]
    pub fn caution(self, caution: f64) -> Self {
        Self { caution, ..self }
    }

    /// Lets the data change what a rule says: give it belief in a class that it does not name, or reverse points that
    /// were set by hand. By default it does neither, except in a full grid of rules or in rules that were learned.
    /// [`overruled`](crate::diff::overruled) says where it did.
    #[must_use]
    pub fn overrule(self, overrule: bool) -> Self {
        Self { overrule, ..self }
    }

    /// Adds to what the base declares of its columns. Its rules must already keep to that.
    #[must_use]
    pub fn knowledge(self, knowledge: Knowledge) -> Self {
        Self { knowledge: self.knowledge.and(knowledge), ..self }
    }

    /// The size of the first steps of gradient descent.
    #[must_use]
    pub fn rate(self, rate: f64) -> Self {
        Self { descent: Descent { rate, ..self.descent }, ..self }
    }

    /// The most passes over the rows.
    #[must_use]
    pub fn epochs(self, epochs: usize) -> Self {
        Self { descent: Descent { epochs, ..self.descent }, ..self }
    }

    /// Training stops once the mean loss is below this. The loss is the squared error of a numeric
    /// target. For classes it is the log loss of an absolute base, and otherwise the IRIN paper's equation 38.
    #[must_use]
    pub fn error_target(self, error_target: f64) -> Self {
        Self { descent: Descent { error_target, ..self.descent }, ..self }
    }

    /// Gives a [`Learner`](crate::Learner) with these settings.
    ///
    /// # Errors
    /// [`Error::Setting`], for the first setting outside what is allowed, and those of [`RuleBase::new`] if the
    /// rules go against the knowledge.
    pub fn check(mut self) -> Result<CheckedRetrain> {
        if !(0.0..=1e9).contains(&self.caution) {
            return Err(Error::setting("caution", "from 0 to a billion rows", self.caution));
        }
        self.descent.check()?;
        let mut base = self.base.into_definition();
        self.knowledge.declare(&mut base)?;
        self.base = RuleBase::new(base)?;
        Ok(CheckedRetrain(self))
    }
}
