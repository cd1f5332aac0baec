//! The full answer for each row: what is believed, how far that could move, and why to be careful.
//!
//! ```
//! use irin::answer::{ErrorCosts, Flag};
//! use irin::base::{Attribute, Class, Condition, Rule, Test};
//! use irin::{Column, Definition, RuleBase, Table};
//!
//! let at = |level| vec![Condition::new(0, Test::Level(level))];
//! let base = RuleBase::new(Definition {
//!     classes: vec![Class::named("sound"), Class::named("worn")],
//!     attributes: vec![Attribute::with_levels("vibration", [("low", 0.0), ("high", 10.0)])],
//!     rules: vec![Rule::new("R1", at(0), vec![0.9, 0.0], 1.0), Rule::new("R2", at(1), vec![0.0, 0.9], 1.0)],
//!     ..Definition::default()
//! })?;
//! let table = Table::new([("vibration", Column::intervals(vec![1.0, 3.0, 1e6], vec![3.0, 6.0, 1e6]))])?;
//! let answers = base.answers(&table, &ErrorCosts::default())?;
//! assert_eq!(answers.settled, [true, false, false]);
//! assert_eq!(answers.row(&base, 1).possible, ["sound", "worn"]);
//! assert!(answers.flags[2].contains(Flag::OutOfRange));
//! # Ok::<(), irin::Error>(())
//! ```

mod costs;
mod duel;
mod flags;
mod input_variance;
mod masses;
mod numeric;
mod pass;
mod pieces;
mod points;
mod row;
mod screen;
mod sets;
mod spread;

use rayon::prelude::*;

pub use costs::ErrorCosts;
pub use flags::{Flag, Flags};
pub(crate) use masses::Leeway;
pub use numeric::{NumericAnswer, NumericCase, NumericQuery};
use pass::Part;
pub(crate) use row::alone;
pub use row::{Answer, PerClass};
pub use sets::PredictionSets;

use crate::infer::{Inputs, task_rows};
use crate::{Result, RuleBase, Table};

/// A full answer takes about this many times the work of a plain one.
const WORK: usize = 8;

/// The full answers to a table, as columns. What has a value for each class lies row after row.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct Answers {
    /// The position of the class to decide on: the most probable, or the one of least expected cost.
    pub prediction: Vec<usize>,
    /// Each class's belief, plus an equal share of the ignorance.
    pub probability: Vec<f64>,
    /// The combined belief in each class.
    pub belief: Vec<f64>,
    /// The belief that is assigned to no class.
    pub ignorance: Vec<f64>,
    /// No beliefs inside the rules' intervals, and no exact values of the row's imprecise or missing inputs,
    /// give a class less probability than this. See [`Flag::NotBounded`] for the one exception.
    ///
    /// Where the rules give points, that guarantee is for the inputs. The points' intervals widen the bounds further
    /// as independent errors, and not as if all were at their worst at once.
    pub lower: Vec<f64>,
    /// None give it more than this.
    pub upper: Vec<f64>,
    /// Whether the prediction is the only class still possible, and no input is unfamiliar.
    pub settled: Vec<bool>,
    /// For each class, whether it is the prediction or some such beliefs and values might put it ahead.
    pub possible: Vec<bool>,
    /// Why to be careful.
    pub flags: Vec<Flags>,
    /// The row and the attribute's position for each [unfamiliar](Flag::is_unfamiliar) input, in order.
    pub unfamiliar: Vec<(usize, usize)>,
}

impl Answers {
    fn blank(rows: usize, classes: usize) -> Self {
        let by_class = || vec![0.0; rows * classes];
        Self {
            prediction: vec![0; rows],
            probability: by_class(),
            belief: by_class(),
            ignorance: vec![0.0; rows],
            lower: by_class(),
            upper: by_class(),
            settled: vec![false; rows],
            possible: vec![false; rows * classes],
            flags: vec![Flags::default(); rows],
            unfamiliar: Vec::new(),
        }
    }

    /// The positions of the attributes whose inputs are unfamiliar in one row.
    pub fn unfamiliar_in(&self, row: usize) -> impl Iterator<Item = usize> {
        let from = self.unfamiliar.partition_point(|&(own, _)| own < row);
        self.unfamiliar[from..]
            .iter()
            .take_while(move |&&(own, _)| own == row)
            .map(|&(_, attribute)| attribute)
    }

    /// Runs of so many rows, which threads can fill apart.
    fn parts(&mut self, rows: usize, classes: usize) -> Vec<Part<'_>> {
        let [mut probability, mut belief, mut lower, mut upper] =
            [&mut self.probability, &mut self.belief, &mut self.lower, &mut self.upper]
                .map(|column| column.chunks_mut(rows * classes));
        let mut possible = self.possible.chunks_mut(rows * classes);
        let (mut ignorance, mut settled) = (self.ignorance.chunks_mut(rows), self.settled.chunks_mut(rows));
        let mut flags = self.flags.chunks_mut(rows);
        let parts = self.prediction.chunks_mut(rows).enumerate().map_while(|(index, prediction)| {
            Some(Part {
                first: index * rows,
                prediction,
                probability: probability.next()?,
                belief: belief.next()?,
                ignorance: ignorance.next()?,
                lower: lower.next()?,
                upper: upper.next()?,
                settled: settled.next()?,
                possible: possible.next()?,
                flags: flags.next()?,
            })
        });
        parts.collect()
    }
}

impl RuleBase {
    /// The full answer for each row. Its probabilities are those of [`probabilities`](Self::probabilities),
    /// which is quicker where nothing else is wanted.
    ///
    /// # Errors
    /// As [`predict`](Self::predict), and for costs of another number of classes.
    pub fn answers(&self, table: &Table<'_>, costs: &ErrorCosts) -> Result<Answers> {
        self.check_has_classes()?;
        let costs = costs.or_saved(self);
        costs.check(self)?;
        let inputs = Inputs::bind_used(&self.attributes, &self.engine.used, table)?;
        let mut answers = Answers::blank(table.rows(), self.classes.len());
        let rows = task_rows(table.rows(), self.rows_per_task() / WORK);
        let mut parts = answers.parts(rows, self.classes.len());
        let finite = match &mut parts[..] {
            [only] => only.fill(self, &inputs, costs),
            parts => parts.par_iter_mut().all(|part| part.fill(self, &inputs, costs)),
        };
        if !finite {
            inputs.check_finite(&self.attributes)?;
        }
        answers.unfamiliar = screen::unfamiliar(self, &inputs, &answers.flags);
        Ok(answers)
    }

    /// The full answer for one row, counted from 0.
    ///
    /// # Errors
    /// As [`answers`](Self::answers), and for a row that the table does not have.
    pub fn answer(&self, table: &Table<'_>, row: usize, costs: &ErrorCosts) -> Result<Answer> {
        alone(table, row, |table| Ok(self.answers(table, costs)?.row(self, 0)))
    }

    /// For each row, the position of the class of least expected cost.
    ///
    /// # Errors
    /// As [`answers`](Self::answers).
    pub fn decide(&self, table: &Table<'_>, costs: &ErrorCosts) -> Result<Vec<usize>> {
        let costs = costs.or_saved(self);
        costs.check(self)?;
        Ok(self.probabilities(table)?.chunks_exact(self.classes.len()).map(|row| costs.decide(row)).collect())
    }
}
