//! The inputs of a rule base.

use super::{Monotone, NotKnown, Possible, Test, Trapezoid};

/// One input.
#[derive(Debug, Clone, PartialEq)]
pub struct Attribute {
    /// The name of its column.
    pub name: String,
    /// The values that it takes.
    pub domain: Domain,
    /// Divided by the largest weight, this is the exponent on its conditions' matches.
    pub weight: f64,
    /// What it costs to measure.
    pub cost: Option<f64>,
    /// Its share of the base's effect on the training rows, from 0 to 1. Inference ignores it.
    pub importance: Option<f64>,
    /// In a base that gives points, what it adds when its value is not known. Without this, every condition on
    /// it counts by its mean match.
    pub not_known: Option<NotKnown>,
    /// Conditions with names, for rules to share. Every condition that equals one of them is shown and saved by
    /// its name.
    pub terms: Vec<NamedCondition>,
    /// The way in which the outcome may move as it grows. The rules must keep to it.
    pub trend: Option<Monotone>,
    /// Its categories are listed from the lowest to the highest, and no condition may skip one.
    pub ordered: bool,
    /// The values that it can take. A cell with any other is an error.
    pub possible: Option<Possible>,
    /// Its intervals are real spreads, such as a day's least and greatest, and not doubt about one value. Rules
    /// mention its [parts](super::Part) instead of it.
    pub spread: bool,
}

/// A condition that an attribute names, such as `raised` for a ramp from 100 to 126.
#[derive(Debug, Clone, PartialEq)]
pub struct NamedCondition {
    /// Its name.
    pub name: String,
    /// What it asks of the attribute.
    pub test: Test,
}

/// The values that an attribute takes, with a summary of how they fell in training.
#[derive(Debug, Clone, PartialEq)]
pub enum Domain {
    /// Numbers and intervals.
    Numeric {
        /// The least and greatest value seen in training.
        range: Option<(f64, f64)>,
        /// Named reference values, in rising order. May be empty.
        levels: Vec<Level>,
        /// Rising values that each stand for an equal share of the training rows. Empty if unknown.
        quantiles: Vec<f64>,
    },
    /// Categories.
    Categorical {
        /// Their names.
        categories: Vec<String>,
        /// Each one's share of the training rows, in any unit. Empty if unknown.
        shares: Vec<f64>,
    },
}

/// A named reference value, such as High at 180.
#[derive(Debug, Clone, PartialEq)]
pub struct Level {
    /// Its name.
    pub name: String,
    /// The value that matches it fully.
    pub value: f64,
}

impl Attribute {
    /// An attribute of weight 1 and no stated cost.
    pub fn new(name: impl Into<String>, domain: Domain) -> Self {
        Self {
            name: name.into(),
            domain,
            weight: 1.0,
            cost: None,
            importance: None,
            not_known: None,
            terms: Vec::new(),
            trend: None,
            ordered: false,
            possible: None,
            spread: false,
        }
    }

    /// A numeric attribute with named levels, and nothing known of its distribution.
    pub fn with_levels<'n>(
        name: impl Into<String>,
        levels: impl IntoIterator<Item = (&'n str, f64)>,
    ) -> Self {
        let levels = levels.into_iter().map(|(name, value)| Level { name: name.into(), value }).collect();
        Self::new(name, Domain::Numeric { range: None, levels, quantiles: Vec::new() })
    }

    /// A categorical attribute, with nothing known of its distribution.
    pub fn with_categories<'n>(
        name: impl Into<String>,
        categories: impl IntoIterator<Item = &'n str>,
    ) -> Self {
        let categories = categories.into_iter().map(Into::into).collect();
        Self::new(name, Domain::Categorical { categories, shares: Vec::new() })
    }

    /// The names of its levels. The categories of a categorical attribute count as its levels.
    pub fn level_names(&self) -> Vec<&str> {
        match &self.domain {
            Domain::Numeric { levels, .. } => levels.iter().map(|level| level.name.as_str()).collect(),
            Domain::Categorical { categories, .. } => categories.iter().map(String::as_str).collect(),
        }
    }

    /// The positions of its levels or categories that are not among these.
    pub(crate) fn other_levels(&self, levels: &[usize]) -> Vec<usize> {
        let mut other = vec![true; self.level_count()];
        levels.iter().for_each(|&level| other[level] = false);
        (0..other.len()).filter(|&level| other[level]).collect()
    }

    /// The name of the term that means this test, if it has one.
    pub fn term_for(&self, test: &Test) -> Option<&str> {
        self.terms.iter().find(|term| term.test == *test).map(|term| term.name.as_str())
    }

    /// The number of its levels or categories.
    pub fn level_count(&self) -> usize {
        match &self.domain {
            Domain::Numeric { levels, .. } => levels.len(),
            Domain::Categorical { categories, .. } => categories.len(),
        }
    }

    /// Whether its training distribution is known. If not, a missing value becomes ignorance.
    pub fn has_distribution(&self) -> bool {
        match &self.domain {
            Domain::Numeric { quantiles: summary, .. } | Domain::Categorical { shares: summary, .. } => {
                !summary.is_empty()
            }
        }
    }

    /// The span of values to be expected: the range seen in training, or else that of the levels.
    pub fn span(&self) -> Option<(f64, f64)> {
        let Domain::Numeric { range, levels, .. } = &self.domain else { return None };
        range.or_else(|| Some((levels.first()?.value, levels.last()?.value)))
    }

    /// The membership function of a numeric attribute's level: the triangle on its reference value,
    /// with a shoulder on the outermost two.
    pub fn level_shape(&self, level: usize) -> Option<Trapezoid> {
        let Domain::Numeric { levels, .. } = &self.domain else { return None };
        let peak = levels.get(level)?.value;
        Some(Trapezoid {
            rise: level.checked_sub(1).map(|below| (levels[below].value, peak)),
            fall: levels.get(level + 1).map(|above| (peak, above.value)),
        })
    }
}
