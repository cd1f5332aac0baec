//! The compact method's options.

use super::CheckedCompact;
use crate::{Error, Result, limits};

/// The way in which a class's probability may move as an attribute grows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Trend {
    /// It never falls.
    Rising,
    /// It never rises.
    Falling,
}

/// How far to trade a short page for accuracy.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Detail {
    /// A score of about six rules, to work by hand.
    Short,
    /// The rules that clearly pay for their place.
    #[default]
    Standard,
    /// The most accurate rules.
    Full,
}

#[derive(Debug, Clone, PartialEq)]
pub(super) struct Monotone {
    pub attribute: String,
    pub class: String,
    pub trend: Trend,
}

/// Settings for the default method, which learns a few short rules in the data's own units.
///
/// It minimises log loss plus a price on each rule and condition, so the data decide how many there are.
/// Nothing needs tuning; the limits trade accuracy for brevity.
///
/// | Setting | Default | Allowed |
/// |---|---|---|
/// | [`detail`](Self::detail) | standard | |
/// | [`positive`](Self::positive) | the rarer class | either of two classes |
/// | [`max_rules`](Self::max_rules) | 40, and 5 more for each class | 2 to 100,000 |
/// | [`max_conditions`](Self::max_conditions) | 4 | 1 to 16 |
/// | [`monotone`](Self::monotone) | none | numeric attributes |
/// | [`seed`](Self::seed) | 0 | |
///
/// ```
/// use irin::learn::Compact;
/// use irin::{Column, Dataset, Learner, Table, Target};
///
/// let table = Table::new([("density", Column::numbers(vec![2.1, 2.2, 2.3, 2.6, 2.7, 2.8]))])?;
/// let target = Target::classes(["bad", "bad", "bad", "good", "good", "good"]);
/// let data = Dataset::new(table, "quality", target)?;
///
/// let base = Compact::default().max_rules(5).check()?.fit(&data)?;
/// assert_eq!(base.predict(data.table())?, [0, 0, 0, 1, 1, 1]);
/// # Ok::<(), irin::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Compact {
    pub(super) detail: Detail,
    pub(super) positive: Option<String>,
    pub(super) max_rules: Option<usize>,
    pub(super) max_conditions: usize,
    pub(super) monotone: Vec<Monotone>,
    pub(super) seed: u64,
}

impl Default for Compact {
    fn default() -> Self {
        Self {
            detail: Detail::default(),
            positive: None,
            max_rules: None,
            max_conditions: 4,
            monotone: Vec::new(),
            seed: 0,
        }
    }
}

impl Compact {
    /// How far to trade a short page for accuracy.
    #[must_use]
    pub fn detail(self, detail: Detail) -> Self {
        Self { detail, ..self }
    }

    /// With two classes, the one that the rules' points speak of.
    #[must_use]
    pub fn positive(self, class: impl Into<String>) -> Self {
        Self { positive: Some(class.into()), ..self }
    }

    /// The most rules, counting the default rule.
    #[must_use]
    pub fn max_rules(self, rules: usize) -> Self {
        Self { max_rules: Some(rules), ..self }
    }

    /// The most attributes that one rule may mention.
    #[must_use]
    pub fn max_conditions(self, max_conditions: usize) -> Self {
        Self { max_conditions, ..self }
    }

    /// Declares that as a numeric attribute grows, with all else equal, the probability of `class` only rises
    /// or only falls. The rules that mention it then carry no ignorance, which would bend that trend.
    #[must_use]
    pub fn monotone(mut self, attribute: impl Into<String>, class: impl Into<String>, trend: Trend) -> Self {
        self.monotone.push(Monotone { attribute: attribute.into(), class: class.into(), trend });
        self
    }

    /// The seed for all random choices.
    #[must_use]
    pub fn seed(self, seed: u64) -> Self {
        Self { seed, ..self }
    }

    /// Checks the settings.
    ///
    /// # Errors
    /// [`Error::Setting`], with what is allowed.
    pub fn check(self) -> Result<CheckedCompact> {
        if let Some(rules) = self.max_rules.filter(|rules| !(2..=limits::RULES).contains(rules)) {
            return Err(Error::setting("max_rules", format!("from 2 to {}", limits::RULES), rules));
        }
        if !(1..=16).contains(&self.max_conditions) {
            return Err(Error::setting("max_conditions", "from 1 to 16", self.max_conditions));
        }
        Ok(CheckedCompact(self))
    }
}
