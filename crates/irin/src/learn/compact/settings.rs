//! The compact method's options.

use super::CheckedCompact;
use super::constants::Constants;
use crate::base::{Definition, Monotone, Trend};
use crate::learn::{Fact, Knowledge};
use crate::{Error, Result, RuleBase, limits};

/// The rules of a short page, besides its start, unless it has more classes than this.
const SHORT_RULES: usize = 6;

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

/// Settings for the default method, which learns a few short rules in the data's own units.
///
/// It minimises log loss plus a price on each rule and condition, so the data decide how many there are.
/// Nothing needs tuning; the limits trade accuracy for brevity.
///
/// | Setting | Default | Allowed |
/// |---|---|---|
/// | [`detail`](Self::detail) | standard | |
/// | [`positive`](Self::positive) | the rarer class | either of two classes |
/// | [`max_rules`](Self::max_rules) | set by the detail | 2 to 100,000 |
/// | [`max_conditions`](Self::max_conditions) | 4 | 1 to 16 |
/// | [`monotone`](Self::monotone) | none | numbers and ordered categories |
/// | [`knowledge`](Self::knowledge) | none | |
/// | [`grow`](Self::grow) | no rules | any base |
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
    pub(super) knowledge: Knowledge,
    pub(super) start: Option<Box<RuleBase>>,
    pub(super) seed: u64,
}

impl Default for Compact {
    fn default() -> Self {
        Self {
            detail: Detail::default(),
            positive: None,
            max_rules: None,
            max_conditions: 4,
            knowledge: Knowledge::default(),
            start: None,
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

    /// The most rules, counting the start.
    #[must_use]
    pub fn max_rules(self, rules: usize) -> Self {
        Self { max_rules: Some(rules), ..self }
    }

    /// The most attributes that one rule may mention.
    #[must_use]
    pub fn max_conditions(self, max_conditions: usize) -> Self {
        Self { max_conditions, ..self }
    }

    /// Declares that as an attribute grows, with all else equal, the probability of `class` only rises
    /// or only falls.
    #[must_use]
    pub fn monotone(self, attribute: impl Into<String>, class: impl Into<String>, trend: Trend) -> Self {
        self.knowledge(Knowledge::default().with(attribute, Fact::Trend(Some(class.into()), trend)))
    }

    /// Adds what is known of the columns. The rules keep to it, and it is saved in the model.
    #[must_use]
    pub fn knowledge(self, knowledge: Knowledge) -> Self {
        Self { knowledge: self.knowledge.and(knowledge), ..self }
    }

    /// Keeps a base's rules, and learns more around them from every column. Locked rules stay as they are, and the others
    /// keep their conditions and their direction. Conclusions that are beliefs are turned into points. The result's
    /// [`reviews`](Definition::reviews) say how, and what the rows say of each rule.
    #[must_use]
    pub fn grow(self, start: &RuleBase) -> Self {
        Self { start: Some(Box::new(start.clone())), ..self }
    }

    /// The seed that deals the rows among the refits. Only at full detail can it change the rules.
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
        let grows = self.start.as_ref().is_some_and(|start| start.condition_count() > 0);
        let constants = [false, true].map(|is_ordered| {
            let all = Constants::of(self.detail, is_ordered).into_iter();
            all.map(|constants| if grows { constants.for_growing() } else { constants }).collect()
        });
        Ok(CheckedCompact { constants, settings: self })
    }

    /// The most rules besides the start, for so many scores, if the user or the detail sets a limit.
    pub(super) fn most_rules(&self, scores: usize) -> Option<usize> {
        let short = (self.detail == Detail::Short).then_some(scores.max(SHORT_RULES));
        self.max_rules.map(|rules| rules - 1).or(short)
    }

    /// With two classes, the position of the one that the points speak of.
    pub(super) fn positive_in(&self, base: &Definition, is_ordered: bool) -> Result<Option<usize>> {
        let given = self.start.as_ref().and_then(|start| Some(&start.classes[start.positive?].name));
        match (&base.classes[..], self.positive.as_ref().or(given.filter(|_| base.classes.len() == 2))) {
            ([_, _], None) if is_ordered => Ok(Some(1)),
            ([first, second], None) => Ok(Some(usize::from(second.share <= first.share))),
            ([_, _], Some(name)) => class_named(base, "positive", name).map(Some),
            (_, None) => Ok(None),
            (_, Some(name)) if base.quantity().is_some() => {
                Err(Error::setting("positive", "left out for a number", format!("{name:?}")))
            }
            (classes, Some(name)) => Err(Error::setting(
                "positive",
                format!("left out with {} classes", classes.len()),
                format!("{name:?}"),
            )),
        }
    }
}

/// For each attribute, the class whose trend is declared, and whether it rises.
pub(super) fn trends_in(base: &Definition) -> Vec<Option<(usize, bool)>> {
    let declared = |own: Monotone| Some((own.class.or(base.scored_class())?, own.trend == Trend::Rising));
    base.attributes.iter().map(|attribute| attribute.trend.and_then(declared)).collect()
}

fn class_named(base: &Definition, setting: &'static str, name: &str) -> Result<usize> {
    let names: Vec<&str> = base.classes.iter().map(|class| class.name.as_str()).collect();
    let position = names.iter().position(|&own| own == name);
    position.ok_or_else(|| Error::setting(setting, format!("one of {names:?}"), format!("{name:?}")))
}
