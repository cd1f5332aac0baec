//! One row of a base that predicts a number, answered again for other values of its imprecise inputs.

use super::outcomes::{add_extremes, likely, resolved};
use crate::answer::{NumericAnswer, NumericQuery};
use crate::infer::{Input, Inputs, Source};
use crate::{Result, RuleBase, Table};

/// A gain below this share of what is in doubt is rounding.
const LEAST_SHARE: f64 = 1e-9;

/// What measuring some inputs might do to a number.
#[derive(Debug, Clone, Copy)]
pub(crate) struct NumericEffect {
    /// The expected [width](NumericAnswer::width) afterwards.
    pub width: f64,
    /// With a limit, the expected information about its side, in bits. Otherwise how far the width should fall.
    pub gain: f64,
    /// The chance that the other side of the limit becomes the likelier.
    pub chance_of_change: f64,
    pub could_change: bool,
    /// The least and the most estimate.
    pub swing: (f64, f64),
}

pub(crate) struct Trials<'a> {
    pub base: &'a RuleBase,
    query: NumericQuery,
    table: &'a Table<'a>,
    inputs: Inputs<'a>,
    /// The answer as the row stands.
    now: NumericAnswer,
}

impl<'a> Trials<'a> {
    /// For a table of one row.
    pub fn new(base: &'a RuleBase, table: &'a Table<'a>, query: NumericQuery) -> Result<Self> {
        let inputs = Inputs::bind(base, table)?;
        let now = base.numeric_answers_from(&inputs, &query)?[0];
        Ok(Self { base, query, table, inputs, now })
    }

    pub fn input(&self, attribute: usize) -> Input<'_> {
        self.inputs.get(0, attribute)
    }

    /// The attributes that the base reads, and of which more could be known.
    pub fn measurable(&self) -> impl Iterator<Item = usize> {
        super::measurable(self.base, &self.inputs, 0)
    }

    /// The effect of measuring one input. Unlikely values count towards the swing and whether the side could change.
    pub fn examine(&self, position: usize) -> Result<NumericEffect> {
        let (attribute, feed) = (&self.base.attributes[position], &self.base.engine.feeds[position]);
        let mut outcomes = Vec::new();
        likely(attribute, feed, self.input(position), &mut outcomes);
        add_extremes(attribute, feed, self.input(position), &mut outcomes);
        let (values, chances): (Vec<_>, Vec<_>) = outcomes.into_iter().unzip();
        self.effect(&[(position, &values)], &chances)
    }

    /// The effect of trials with these chances, in each of which some attributes take the values given.
    pub fn effect(&self, values: &[(usize, &[Input<'static>])], chances: &[f64]) -> Result<NumericEffect> {
        let copies = self.table.take(&vec![0; chances.len()]);
        let mut inputs = Inputs::bind(self.base, &copies)?;
        for &(position, values) in values {
            inputs.sources[position] = match self.input(position) {
                Input::Belief(known) => Source::Mixed {
                    cells: vec![Input::Belief(&[]); values.len()],
                    beliefs: values.iter().flat_map(|&value| resolved(known, value)).collect(),
                    levels: known.len(),
                },
                _ => Source::Mixed { cells: values.to_vec(), beliefs: Vec::new(), levels: 0 },
            };
        }
        let answers = self.base.numeric_answers_from(&inputs, &self.query)?;
        let mean = |value: &dyn Fn(&NumericAnswer) -> f64| -> f64 {
            answers.iter().zip(chances).map(|(answer, chance)| chance * value(answer)).sum()
        };
        let above = |answer: &NumericAnswer| self.query.limit.map_or(0.0, |limit| answer.belief_above(limit));
        let changes = |answer: &NumericAnswer| (above(answer) > 0.5) != (above(&self.now) > 0.5);
        let width = mean(&NumericAnswer::width);
        let (gain, doubt) = match self.query.limit {
            Some(_) => (entropy(mean(&above)) - mean(&|answer| entropy(above(answer))), 1.0),
            None => (self.now.width() - width, self.now.width()),
        };
        let estimates = || answers.iter().map(|answer| answer.estimate);
        Ok(NumericEffect {
            width,
            gain: if gain > LEAST_SHARE * doubt { gain } else { 0.0 },
            chance_of_change: mean(&|answer| f64::from(changes(answer))).min(1.0),
            could_change: answers.iter().any(changes),
            swing: (estimates().fold(f64::MAX, f64::min), estimates().fold(f64::MIN, f64::max)),
        })
    }
}

/// Of something with this chance of being so, in bits.
fn entropy(chance: f64) -> f64 {
    [chance, 1.0 - chance].into_iter().filter(|&share| share > 0.0).map(|share| -share * share.log2()).sum()
}
