//! The rule base: a [`Definition`] is plain data, and a [`RuleBase`] is a checked one that can answer.

mod attribute;
mod check;
mod check_knowledge;
mod check_outcome;
mod check_points;
mod condition;
mod conversion;
mod fingerprint;
mod knowledge;
mod outcome;
mod points;
mod review;
mod rule;
mod stated;
mod trends;
mod validation;

use std::ops::Deref;

pub use attribute::{Attribute, Domain, Level, NamedCondition};
pub use condition::{Condition, Test, Trapezoid};
pub use conversion::is_belief;
pub use knowledge::{Monotone, Part, Possible, Trend};
pub use outcome::{ERROR_LEVELS, NoiseFactor, NoiseSource, Outcome, Quantity, Scale};
pub(crate) use points::to_hundredths;
pub use points::{DOUBLING, Found, Gaps, NATS_PER_POINT, NotKnown, Points};
pub use review::{Review, Verdict};
pub use rule::{Constraint, Rule, Support};
pub use stated::{Stated, StatedKind};
pub use validation::{
    CalibrationPoint, ClassValidation, NumberValidation, SetThresholds, Validation, ValidationScores,
};

use crate::answer::ErrorCosts;
use crate::infer::Engine;
use crate::{Column, Result, Table};

/// How far above 1 beliefs may sum, to allow for rounding.
pub const SUM_TOLERANCE: f64 = 1e-9;

/// What degrees of belief leave of 1.
pub(crate) fn unassigned(degrees: &[f64]) -> f64 {
    let rest = 1.0 - degrees.iter().sum::<f64>();
    // Decimal beliefs that sum to 1 can miss it in binary, and that is not ignorance.
    if rest > 4.0 * f64::EPSILON { rest } else { 0.0 }
}

/// One possible outcome.
#[derive(Debug, Clone, PartialEq)]
pub struct Class {
    /// Its name.
    pub name: String,
    /// What it is worth. Either every class has a utility or none has.
    pub utility: Option<f64>,
    /// Its share of the training rows, from 0 to 1. Inference ignores it.
    pub share: Option<f64>,
}

impl Class {
    /// A class with no utility.
    pub fn named(name: impl Into<String>) -> Self {
        Self { name: name.into(), utility: None, share: None }
    }
}

/// How a rule's weight and match become its weight as evidence.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Activation {
    /// Weight times match, divided by the sum over all rules (the IRIN paper's equation 6). A rule's
    /// reliability defaults to that activation, which gives the ER algorithm.
    #[default]
    Normalised,
    /// Weight times match, so that a rule that does not match says nothing. A rule's reliability
    /// defaults to its weight, and both must be below 1.
    Absolute,
    /// Each rule adds its [`Points`], times its match, to the classes' scores, and a class's probability is
    /// proportional to 2^(score / 10). As evidence, each rule is complete and fully reliable, so the ER rule
    /// reduces to Bayes' rule. Beliefs, weights and reliabilities play no part.
    Points,
}

/// What the ER rule combines.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub enum Combination {
    /// The rules' beliefs. What they leave unassigned becomes ignorance.
    #[default]
    Beliefs,
    /// The lower and the upper ends of the rules' intervals, separately. The two results are averaged
    /// (the IRIN paper's equations 25 to 29), and ignorance is 0.
    Ends,
}

/// Everything that makes up a rule base, as plain data. [`RuleBase::new`] checks it.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct Definition {
    /// The name of what is predicted.
    pub target: String,
    /// The kind of thing that it is.
    pub outcome: Outcome,
    /// The possible outcomes.
    pub classes: Vec<Class>,
    /// With two classes, the position of the one that the rules' points and a printed risk speak of. In a base
    /// that gives points, [`RuleBase::new`] names one if need be, and restates the other class's points as its.
    pub positive: Option<usize>,
    /// The inputs.
    pub attributes: Vec<Attribute>,
    /// The rules.
    pub rules: Vec<Rule>,
    /// How matches become weights of evidence.
    pub activation: Activation,
    /// What is combined.
    pub combination: Combination,
    /// How a table was read for training, as option names with their values, so that later tables can be
    /// read the same way. Inference ignores it.
    pub reading: Vec<(String, Vec<String>)>,
    /// The rows that it was learned from, if it was learned.
    pub trained_on: Option<TrainedOn>,
    /// The other tables that it has learned from, before it was last retrained.
    pub earlier_tables: Vec<TrainedOn>,
    /// Its score on rows that its learner had not seen. An edit makes it [stale](Self::validation_is_stale).
    pub validation: Option<Validation>,
    /// What its errors cost. Every decision follows these, unless others are given.
    pub error_costs: ErrorCosts,
    /// Empty, or for each class a factor above 0 and at most 1. The bounds add up the rules' intervals as independent
    /// errors, which overstates the doubt where rules overlap and their errors cancel. So the intervals of all but the
    /// start are first multiplied by this.
    pub interval_factors: Vec<f64>,
    /// If it was grown from given rules, what the rows then said of each.
    pub reviews: Vec<Review>,
}

/// Identifies training rows, so that a score on them is not mistaken for a score on new rows.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub struct TrainedOn {
    /// How many rows there were.
    pub rows: usize,
    /// A hash of their cells, whatever the order of the rows and columns.
    pub fingerprint: u64,
}

impl Definition {
    /// The number of conditions, counting once each attribute that a rule mentions.
    pub fn condition_count(&self) -> usize {
        self.rules.iter().map(|rule| rule.conditions.len()).sum()
    }

    /// For each attribute, whether any rule or noise factor mentions it, or it has points for not being known.
    pub fn used_attributes(&self) -> Vec<bool> {
        let mut used: Vec<bool> = self.attributes.iter().map(|it| it.not_known.is_some()).collect();
        let noise = self.quantity().into_iter().flat_map(Quantity::conditions);
        for condition in self.rules.iter().flat_map(|rule| &rule.conditions).chain(noise) {
            if let Some(flag) = used.get_mut(condition.attribute) {
                *flag = true;
            }
        }
        used
    }

    /// The attributes that are [used](Self::used_attributes), with their positions.
    pub fn mentioned(&self) -> impl Iterator<Item = (usize, &Attribute)> {
        let used = self.used_attributes();
        self.attributes.iter().enumerate().filter(move |&(position, _)| used[position])
    }

    /// Whether it has ever learned from the table with this [identity](crate::Dataset::identity).
    pub fn has_learned_from(&self, table: TrainedOn) -> bool {
        self.trained_on == Some(table) || self.earlier_tables.contains(&table)
    }

    /// The classes' utilities, if they have them.
    pub fn utilities(&self) -> Option<Vec<f64>> {
        self.classes.iter().map(|class| class.utility).collect()
    }
}

/// A checked [`Definition`], ready to answer. It dereferences to its definition.
///
/// It never changes: to edit one, change a copy of its definition and check that.
#[derive(Debug, Clone)]
pub struct RuleBase {
    definition: Definition,
    attribute_names: Vec<String>,
    pub(crate) engine: Engine,
}

impl RuleBase {
    /// Checks a definition and prepares it for inference.
    ///
    /// # Errors
    /// [`Error::Definition`](crate::Error::Definition), which names the part at fault and what is allowed,
    /// or [`Error::Limit`](crate::Error::Limit).
    pub fn new(mut definition: Definition) -> Result<Self> {
        if definition.combination == Combination::Ends {
            definition.rules.iter_mut().for_each(Rule::centre_belief);
        }
        if definition.gives_points() && definition.classes.len() == 2 {
            definition.restate_for_positive();
        }
        definition.complete_spreads();
        check::definition(&definition)?;
        definition.error_costs.check(&definition)?;
        definition.error_costs = std::mem::take(&mut definition.error_costs).simplified();
        let attribute_names = definition.attributes.iter().map(|attribute| attribute.name.clone()).collect();
        Ok(Self { engine: Engine::new(&definition), attribute_names, definition })
    }

    /// A table with one column for each attribute, in their order. It borrows their names, which for a single
    /// row makes it much quicker than [`Table::new`].
    ///
    /// # Errors
    /// Another number of columns, and those of [`Table::new`].
    pub fn table<'a>(&'a self, columns: Vec<Column<'a>>) -> Result<Table<'a>> {
        Table::with_distinct_names(self.attribute_names.as_slice().into(), columns)
    }

    /// The definition.
    pub fn definition(&self) -> &Definition {
        &self.definition
    }

    /// What multiplies the match of the rule at this position. In a normalised base that is its weight over the
    /// largest weight, and in an absolute one weight / (1 - reliability).
    ///
    /// # Panics
    /// If there is no such rule.
    pub fn scale(&self, rule: usize) -> f64 {
        self.engine.pieces[rule].scale
    }

    /// The exponent on each match of the rule at this position: the IRIN paper's equation 7.
    ///
    /// # Panics
    /// If there is no such rule.
    pub fn exponents(&self, rule: usize) -> impl Iterator<Item = f64> {
        self.engine.factors[self.engine.pieces[rule].factors.clone()].iter().map(|factor| factor.exponent)
    }

    /// Gives up the definition, for editing.
    pub fn into_definition(self) -> Definition {
        self.definition
    }
}

impl Deref for RuleBase {
    type Target = Definition;

    fn deref(&self) -> &Definition {
        &self.definition
    }
}

impl PartialEq for RuleBase {
    fn eq(&self, other: &Self) -> bool {
        self.definition == other.definition
    }
}
