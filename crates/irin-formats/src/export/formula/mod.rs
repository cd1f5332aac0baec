//! A rule base's answer as named steps of plain arithmetic.
//!
//! Steps come in *stages*. A step reads the inputs, and the steps of earlier stages.

mod beliefs;
mod expression;
mod matches;
mod points;

use std::ops::Range;

pub use expression::{Check, Dialect, Expression};
use irin::RuleBase;
use irin::base::{Attribute, Class};

use super::{Refusal, costs_by_decision};
use crate::Conventions;

pub struct Formulas<'b> {
    /// The attributes that the rules use, each with its position in the base.
    pub inputs: Vec<(usize, &'b Attribute)>,
    /// The numbers that stand for a value that is not known.
    pub missing_numbers: Vec<f64>,
    pub steps: Vec<Step>,
    pub stages: Vec<Stage>,
    /// The numbers that are given out.
    pub outputs: Vec<Output>,
    /// One step for each class, and the sign that holds between that of the prediction and any other. Where the
    /// outcome is a number there is none, and the prediction is the one output.
    pub decision: Option<(Range<usize>, &'static str)>,
}

pub struct Step {
    /// What it is, for a reader.
    pub label: String,
    pub value: Expression,
}

pub struct Stage {
    pub title: &'static str,
    /// What its steps are called in SQL.
    pub noun: &'static str,
    pub steps: Range<usize>,
}

pub struct Output {
    /// The name of its column, as `irin predict` writes it.
    pub column: String,
    pub step: usize,
    pub is_probability: bool,
}

impl<'b> Formulas<'b> {
    pub fn new(base: &'b RuleBase) -> Result<Self, Refusal> {
        // An attribute may be used only to widen a prediction interval, which is not given here.
        let mut in_a_rule = vec![false; base.attributes.len()];
        base.rules.iter().flat_map(|rule| &rule.conditions).for_each(|it| in_a_rule[it.attribute] = true);
        let mut this = Self {
            inputs: base
                .mentioned()
                .filter(|&(position, it)| it.not_known.is_some() || in_a_rule[position])
                .collect(),
            missing_numbers: Conventions::of(base).map_err(Refusal)?.missing_numbers().into(),
            steps: Vec::new(),
            stages: Vec::new(),
            outputs: Vec::new(),
            decision: None,
        };
        if let Some(quantity) = base.quantity() {
            let estimate = points::estimate(&mut this, base, quantity);
            this.single("Prediction", "estimate", estimate);
            this.outputs.push(Output {
                column: "prediction".into(),
                step: this.latest().start,
                is_probability: false,
            });
            return Ok(this);
        }
        let (probabilities, ignorance) = match base.gives_points() {
            true => (points::probabilities(&mut this, base), 0.0.into()),
            false => beliefs::probabilities(&mut this, base),
        };
        let labelled = base.classes.iter().map(|class| format!("Probability of {}", class.name));
        let probabilities = this.stage("Probabilities", "probability", labelled.zip(probabilities));
        this.decision = Some((this.latest(), ">="));
        this.outputs.extend(base.classes.iter().zip(this.latest()).map(|(class, step)| Output {
            column: format!("probability_{}", class.name),
            step,
            is_probability: true,
        }));
        if let Some(costs) = costs_by_decision(base) {
            let expected =
                |(class, costs): (&Class, Vec<f64>)| (class.name.clone(), weighted(costs, &probabilities));
            this.stage(
                "The expected cost of each decision",
                "cost",
                base.classes.iter().zip(costs).map(expected),
            );
            this.decision = Some((this.latest(), "<="));
        }
        if let Some(utilities) = base.utilities() {
            this.utility(&utilities, &probabilities, ignorance);
        }
        Ok(this)
    }

    /// Adds a stage of labelled values, and returns what stands for each in later stages.
    fn stage<L: Into<String>>(
        &mut self,
        title: &'static str,
        noun: &'static str,
        steps: impl IntoIterator<Item = (L, Expression)>,
    ) -> Vec<Expression> {
        let first = self.steps.len();
        self.steps.extend(steps.into_iter().map(|(label, value)| Step { label: label.into(), value }));
        let steps = first..self.steps.len();
        self.stages.extend((!steps.is_empty()).then(|| Stage { title, noun, steps: steps.clone() }));
        steps.map(Expression::Step).collect()
    }

    /// Adds a stage of one value, whose title is its label.
    fn single(&mut self, title: &'static str, noun: &'static str, value: Expression) -> Expression {
        self.stage(title, noun, [(title, value)]).remove(0)
    }

    /// The steps of the last stage.
    fn latest(&self) -> Range<usize> {
        self.stages.last().map_or(0..0, |stage| stage.steps.clone())
    }

    /// The place among the inputs of the attribute at this position.
    fn input(&self, attribute: usize) -> usize {
        self.inputs.partition_point(|&(position, _)| position < attribute)
    }

    /// A probability shares the ignorance evenly, where a utility puts it midway between the least and the greatest.
    fn utility(&mut self, utilities: &[f64], probabilities: &[Expression], ignorance: Expression) {
        let [least, most] =
            [f64::min, f64::max].map(|pick| utilities.iter().copied().fold(utilities[0], pick));
        let mean = utilities.iter().sum::<f64>() / utilities.len() as f64;
        let value =
            weighted(utilities.iter().copied(), probabilities) + ignorance * (least.midpoint(most) - mean);
        self.single("Expected utility", "utility", value);
        self.outputs.push(Output {
            column: "utility".into(),
            step: self.latest().start,
            is_probability: false,
        });
    }
}

/// The signs and numbers that an attribute's possible values keep to.
pub fn limits(attribute: &Attribute) -> impl Iterator<Item = (&'static str, f64)> {
    let ends = attribute.possible.into_iter().flat_map(|it| [(">=", it.at_least), ("<=", it.at_most)]);
    ends.filter(|(_, end)| end.is_finite())
}

/// The sum of some values, each times its weight.
fn weighted(weights: impl IntoIterator<Item = f64>, values: &[Expression]) -> Expression {
    Expression::sum(
        weights.into_iter().zip(values).map(|(weight, value)| Expression::from(weight) * value.clone()),
    )
}
