//! A table together with what is to be predicted from it.

use std::borrow::Cow;

use super::{Categories, Table, first_repeat};
use crate::{Error, Result, limits};

/// What is to be predicted, for every row.
#[derive(Debug, Clone, PartialEq)]
pub enum Target {
    /// A class. A learned base has every class named here, in this order, even one with no rows.
    Classes(Categories),
    /// A number. A base whose classes carry utilities predicts it as its expected utility.
    Numbers(Vec<f64>),
}

impl Target {
    /// Classes from one label a row, in sorted order so that the order of the rows does not matter.
    pub fn classes<'c>(labels: impl IntoIterator<Item = &'c str>) -> Self {
        let found = Categories::encode(labels.into_iter().map(Some));
        let mut names = found.names.clone();
        names.sort();
        let ranks: Vec<u32> =
            found.names.iter().map(|name| names.partition_point(|other| other < name) as u32).collect();
        let codes = found.codes.iter().map(|&code| ranks[code as usize]).collect();
        Self::Classes(Categories { names, codes })
    }
}

/// The middle of an interval, or its one finite end.
pub(crate) fn middle((lower, upper): (f64, f64)) -> f64 {
    match (lower.is_finite(), upper.is_finite()) {
        (true, true) => lower.midpoint(upper),
        (true, false) => lower,
        (false, _) => upper,
    }
}

/// Cases with known outcomes, to learn from or to score against.
#[derive(Debug, Clone, PartialEq)]
pub struct Dataset<'a> {
    table: Table<'a>,
    target_name: String,
    target: Target,
    weights: Option<Vec<f64>>,
    groups: Option<Vec<u32>>,
    times: Option<Vec<f64>>,
    /// Whether its classes are grades.
    ordered: bool,
    /// The least and the most that each number could be, if some are not exact.
    ends: Option<Vec<(f64, f64)>>,
}

impl<'a> Dataset<'a> {
    /// Pairs a table of attributes with a target.
    ///
    /// # Errors
    /// A target of another length than the table, or one with a missing value or too many classes.
    pub fn new(table: Table<'a>, target_name: impl Into<String>, target: Target) -> Result<Self> {
        let target_name = target_name.into();
        let (rows, unusable) = match &target {
            Target::Classes(Categories { names, codes }) => {
                limits::check("classes", names.len(), limits::CLASSES)?;
                if let Some(name) = first_repeat(names) {
                    return Err(Error::data(format!("the class {name:?} is named more than once")));
                }
                (codes.len(), codes.iter().position(|&code| code as usize >= names.len()))
            }
            Target::Numbers(numbers) => {
                (numbers.len(), numbers.iter().position(|number| !number.is_finite()))
            }
        };
        Error::check_length("the target", table.rows(), rows)?;
        match unusable {
            Some(row) => {
                Err(Error::Cell { row, column: target_name, problem: "the target is missing".into() })
            }
            None => Ok(Self {
                table,
                target_name,
                target,
                weights: None,
                groups: None,
                times: None,
                ordered: false,
                ends: None,
            }),
        }
    }

    /// Pairs a table with numbers that may be known only as intervals, such as (-∞, 0.05) for "below 0.05". Each is given
    /// as its least and its most. The [`target`](Self::target) has each one's middle, or its one finite end.
    ///
    /// # Errors
    /// As [`new`](Self::new), and for an interval that runs backwards.
    pub fn with_outcome_ends(
        table: Table<'a>,
        target_name: impl Into<String>,
        ends: Vec<(f64, f64)>,
    ) -> Result<Self> {
        let mut data =
            Self::new(table, target_name, Target::Numbers(ends.iter().copied().map(middle).collect()))?;
        if let Some(row) = ends.iter().position(|&(lower, upper)| {
            !(lower <= upper && lower < f64::INFINITY && upper > f64::NEG_INFINITY)
        }) {
            return Err(Error::Cell {
                row,
                column: data.target_name,
                problem: "the target's interval runs backwards".into(),
            });
        }
        data.ends = ends.iter().any(|(lower, upper)| lower < upper).then_some(ends);
        Ok(data)
    }

    /// Whether any outcome is a number that is known only as an interval.
    pub fn is_censored(&self) -> bool {
        self.ends.is_some()
    }

    /// The least and the most that a row's number could be. For a class, both are its position.
    pub fn outcome_ends(&self, row: usize) -> (f64, f64) {
        match (&self.ends, &self.target) {
            (Some(ends), _) => ends[row],
            (None, Target::Numbers(numbers)) => (numbers[row], numbers[row]),
            (None, Target::Classes(labels)) => (labels.codes[row].into(), labels.codes[row].into()),
        }
    }

    /// Declares that the classes are grades, named from the lowest to the highest.
    ///
    /// # Errors
    /// For a numeric target, and for more than [`limits::GRADES`].
    pub fn ordered(mut self) -> Result<Self> {
        limits::check("ordered grades", self.labels()?.names.len(), limits::GRADES)?;
        self.ordered = true;
        Ok(self)
    }

    /// Whether the classes are grades.
    pub fn is_ordered(&self) -> bool {
        self.ordered
    }

    /// The same rows with other classes, which are not taken to be ordered.
    pub(crate) fn relabelled(&self, labels: Categories) -> Self {
        Self { target: Target::Classes(labels), ordered: false, ends: None, ..self.clone() }
    }

    /// Makes each row count in proportion to its weight. A row of weight 0 changes nothing that is learned.
    ///
    /// # Errors
    /// Weights of the wrong length, a weight that is negative or not finite, or all weights zero.
    pub fn with_weights(mut self, weights: Vec<f64>) -> Result<Self> {
        Error::check_length("the row weights", self.rows(), weights.len())?;
        if let Some(weight) = weights.iter().find(|weight| !(0.0..f64::INFINITY).contains(*weight)) {
            return Err(Error::setting("a row's weight", "a finite number of at least 0", weight));
        }
        if weights.iter().all(|&weight| weight == 0.0) {
            return Err(Error::data("every row's weight is zero; at least one must be non-zero"));
        }
        self.weights = Some(weights);
        Ok(self)
    }

    /// Gives each row a group, such as its patient. Rows with the same number stay on one side of every split.
    ///
    /// # Errors
    /// Groups of the wrong length.
    pub fn with_groups(mut self, groups: Vec<u32>) -> Result<Self> {
        Error::check_length("the groups", self.rows(), groups.len())?;
        self.groups = Some(groups);
        Ok(self)
    }

    /// Each row's group, if the rows have groups. The numbers need not be consecutive.
    pub fn groups(&self) -> Option<&[u32]> {
        self.groups.as_deref()
    }

    /// Gives each row a time, on any scale. Cross-validation then tests only on rows later than all that it has
    /// learned from. Learners take no account of it.
    ///
    /// # Errors
    /// Times of the wrong length, or one that is not finite.
    pub fn with_times(mut self, times: Vec<f64>) -> Result<Self> {
        Error::check_length("the times", self.rows(), times.len())?;
        if let Some(time) = times.iter().find(|time| !time.is_finite()) {
            return Err(Error::setting("a row's time", "a finite number", time));
        }
        self.times = Some(times);
        Ok(self)
    }

    /// Each row's time, if the rows have times.
    pub fn times(&self) -> Option<&[f64]> {
        self.times.as_deref()
    }

    /// The attributes.
    pub fn table(&self) -> &Table<'a> {
        &self.table
    }

    /// The name of what is predicted.
    pub fn target_name(&self) -> &str {
        &self.target_name
    }

    /// What is predicted.
    pub fn target(&self) -> &Target {
        &self.target
    }

    /// The target's classes.
    ///
    /// # Errors
    /// If the target is numeric.
    pub fn labels(&self) -> Result<&Categories> {
        match &self.target {
            Target::Classes(labels) => Ok(labels),
            Target::Numbers(_) => {
                Err(Error::data(format!("the target {:?} holds numbers, not classes", self.target_name)))
            }
        }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.table.rows()
    }

    /// How many rows one row counts as.
    pub fn weight(&self, row: usize) -> f64 {
        self.weights.as_ref().map_or(1.0, |weights| weights[row])
    }

    /// A copy of the given rows, in the order given. It keeps every class.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn take(&self, rows: &[usize]) -> Dataset<'static> {
        fn pick<T: Copy>(all: &[T], rows: &[usize]) -> Vec<T> {
            rows.iter().map(|&row| all[row]).collect()
        }
        Dataset {
            table: self.table.take(rows),
            target_name: self.target_name.clone(),
            target: match &self.target {
                Target::Classes(Categories { names, codes }) => {
                    Target::Classes(Categories { names: names.clone(), codes: pick(codes, rows) })
                }
                Target::Numbers(numbers) => Target::Numbers(pick(numbers, rows)),
            },
            weights: self.weights.as_ref().map(|weights| pick(weights, rows)),
            groups: self.groups.as_ref().map(|groups| pick(groups, rows)),
            times: self.times.as_ref().map(|times| pick(times, rows)),
            ordered: self.ordered,
            ends: self.ends.as_ref().map(|ends| pick(ends, rows)),
        }
    }

    /// The rows whose weight is above zero. Every learner starts here.
    ///
    /// # Errors
    /// If there are none.
    pub(crate) fn counted_rows(&self) -> Result<Cow<'_, Dataset<'a>>> {
        let counted = || (0..self.rows()).filter(|&row| self.weight(row) > 0.0);
        match counted().count() {
            0 => Err(Error::data("there are no rows to learn from")),
            count if count == self.rows() => Ok(Cow::Borrowed(self)),
            _ => Ok(Cow::Owned(self.take(&counted().collect::<Vec<_>>()))),
        }
    }
}
