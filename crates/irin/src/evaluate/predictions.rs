//! What a base said of rows whose classes are known.

use super::sample::Sample;
use super::scores::{Counts, Scores, log_loss};
use super::units::Units;
use crate::answer::ErrorCosts;
use crate::{Dataset, Definition, Error, Result, RuleBase};

/// Predictions, with classes by their position among all that are scored. A row may be predicted more than once.
#[derive(Default)]
pub(super) struct Predictions {
    pub classes: usize,
    /// The position of each prediction's row in the data.
    pub rows: Vec<usize>,
    pub actual: Vec<usize>,
    pub decided: Vec<usize>,
    /// Empty unless full answers were asked for.
    pub settled: Vec<bool>,
    /// Prediction after prediction, each class's probability.
    probabilities: Vec<f64>,
    /// The base's error costs, among all the classes.
    pub costs: ErrorCosts,
    /// The positive class, if every base that predicted has the same one.
    pub positive: Option<usize>,
}

impl Predictions {
    /// A base's full answers. `names` holds every class that has rows or that the base knows.
    pub fn of(base: &RuleBase, data: &Dataset<'_>, names: &[String]) -> Result<Self> {
        let answers = base.answers(data.table(), &ErrorCosts::default())?;
        Ok(Self { settled: answers.settled, ..Self::new(base, data, names, &answers.probability)? })
    }

    /// As [`of`](Self::of), without finding what is settled, which is quicker.
    pub fn plain(base: &RuleBase, data: &Dataset<'_>, names: &[String]) -> Result<Self> {
        Self::new(base, data, names, &base.probabilities(data.table())?)
    }

    fn new(base: &Definition, data: &Dataset<'_>, names: &[String], given: &[f64]) -> Result<Self> {
        let (labels, classes) = (data.labels()?, names.len());
        let position = |name: &String| names.iter().position(|other| other == name);
        let own: Option<Vec<usize>> = base.classes.iter().map(|class| position(&class.name)).collect();
        let own = own.ok_or_else(|| Error::data("the rule base has a class that the data does not name"))?;
        let places: Vec<usize> = labels.names.iter().map(|name| position(name).unwrap_or_default()).collect();
        let mut probabilities = vec![0.0; data.rows() * classes];
        for (all, given) in probabilities.chunks_exact_mut(classes).zip(given.chunks_exact(own.len())) {
            own.iter().zip(given).for_each(|(&class, &probability)| all[class] = probability);
        }
        Ok(Self {
            classes,
            rows: (0..data.rows()).collect(),
            actual: labels.codes.iter().map(|&code| places[code as usize]).collect(),
            decided: given.chunks_exact(own.len()).map(|row| own[base.error_costs.decide(row)]).collect(),
            settled: Vec::new(),
            probabilities,
            costs: base.error_costs.among(classes, &own),
            positive: base.positive.map(|class| own[class]),
        })
    }

    /// The same, of rows that have these positions in larger data.
    pub fn at(self, rows: &[usize]) -> Self {
        Self { rows: rows.into(), ..self }
    }

    pub fn append(&mut self, mut other: Self) {
        if self.rows.is_empty() {
            *self = other;
            return;
        }
        self.rows.append(&mut other.rows);
        self.actual.append(&mut other.actual);
        self.decided.append(&mut other.decided);
        self.settled.append(&mut other.settled);
        self.probabilities.append(&mut other.probabilities);
        self.positive.take_if(|positive| Some(*positive) != other.positive);
    }

    /// Each class's probability in one prediction.
    pub fn probabilities(&self, at: usize) -> &[f64] {
        &self.probabilities[at * self.classes..][..self.classes]
    }

    pub fn into_probabilities(self) -> Vec<f64> {
        self.probabilities
    }

    pub fn is_right(&self, at: usize) -> bool {
        self.actual[at] == self.decided[at]
    }

    pub fn log_loss(&self, at: usize) -> f64 {
        log_loss(self.probabilities(at)[self.actual[at]])
    }

    /// The squared errors of the probabilities, summed. With two classes it is halved, as in scikit-learn.
    pub fn brier(&self, at: usize) -> f64 {
        let errors = self.probabilities(at).iter().enumerate();
        let sum: f64 =
            errors.map(|(class, given)| (given - f64::from(class == self.actual[at])).powi(2)).sum();
        if self.classes == 2 { sum / 2.0 } else { sum }
    }

    pub fn counts(&self) -> Vec<Counts> {
        Counts::of(self.classes, self.actual.iter().copied().zip(self.decided.iter().copied()))
    }

    pub fn scores(&self) -> Scores {
        Scores::new(&self.counts(), (0..self.rows.len()).map(|at| self.log_loss(at)).sum())
    }

    /// The predictions as a sample in which each row counts once in all, and each unit is a cluster.
    pub fn sample(&self, units: &Units) -> Sample {
        units.sample(&self.rows)
    }
}
