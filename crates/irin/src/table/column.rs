//! One column of a table, and one cell of a column.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::base::SUM_TOLERANCE;
use crate::{Error, Result};

/// One cell.
#[derive(Debug, Clone, PartialEq)]
pub enum Value {
    /// Nothing is known.
    Missing,
    /// An exact number.
    Number(f64),
    /// A number known to lie between a lower and an upper end. One end may be infinite.
    Interval(f64, f64),
    /// A category, or the name of one of a numeric attribute's levels.
    Category(String),
    /// Degrees of belief in named levels or categories. What they leave of 1 is unknown.
    Belief(Vec<(String, f64)>),
}

impl Value {
    /// The simplest value for these ends: a number if they are equal, and missing if neither is known.
    /// An end that is NaN is open.
    pub fn between(lower: f64, upper: f64) -> Self {
        let lower = if lower.is_nan() { f64::NEG_INFINITY } else { lower };
        let upper = if upper.is_nan() { f64::INFINITY } else { upper };
        if lower == upper {
            Self::Number(lower)
        } else if lower == f64::NEG_INFINITY && upper == f64::INFINITY {
            Self::Missing
        } else {
            Self::Interval(lower, upper)
        }
    }

    /// Why this is not a valid cell, if it is not.
    pub(crate) fn problem(&self) -> Option<String> {
        match self {
            Self::Number(number) if !number.is_finite() => Some(format!("{number} is not a finite number")),
            Self::Interval(lower, upper) if lower.partial_cmp(upper).is_none_or(|order| order.is_gt()) => {
                Some(format!("the interval [{lower}, {upper}] must have its lower end first"))
            }
            Self::Interval(lower, upper) if lower.is_infinite() && upper.is_infinite() => {
                Some("an interval needs at least one finite end".into())
            }
            Self::Belief(degrees) => {
                let sum: f64 = degrees.iter().map(|(_, degree)| degree).sum();
                let valid = degrees.iter().all(|(_, degree)| *degree >= 0.0) && sum <= 1.0 + SUM_TOLERANCE;
                (!valid)
                    .then(|| format!("beliefs must be at least 0 and sum to at most 1; these sum to {sum}"))
            }
            _ => None,
        }
    }
}

/// Numbers, owned or borrowed from a matrix in either layout. NaN is missing.
#[derive(Debug, Clone)]
pub struct Numbers<'a> {
    data: Cow<'a, [f64]>,
    stride: usize,
}

impl<'a> Numbers<'a> {
    /// Borrows the first number of `data` and every `stride`-th after it.
    pub fn strided(data: &'a [f64], stride: usize) -> Self {
        Self { data: Cow::Borrowed(data), stride: stride.max(1) }
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        self.data.len().div_ceil(self.stride)
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.data.is_empty()
    }

    /// The number in one row.
    ///
    /// # Panics
    /// If the row is out of range.
    #[inline]
    pub fn get(&self, row: usize) -> f64 {
        self.data[row * self.stride]
    }

    /// The numbers, in order.
    pub fn iter(&self) -> impl ExactSizeIterator<Item = f64> {
        self.data.iter().step_by(self.stride).copied()
    }

    /// Fills `out` with the numbers from row `start` on.
    #[inline(always)]
    pub(crate) fn copy_to(&self, start: usize, out: &mut [f64]) {
        let data = &self.data[start * self.stride..];
        if self.stride == 1 {
            out.copy_from_slice(&data[..out.len()]);
        } else {
            for (row, number) in out.iter_mut().enumerate() {
                *number = data[row * self.stride];
            }
        }
    }

    fn take(&self, rows: &[usize]) -> Numbers<'static> {
        rows.iter().map(|&row| self.get(row)).collect::<Vec<_>>().into()
    }
}

/// Missing cells equal each other, so that a table equals its copy.
impl PartialEq for Numbers<'_> {
    fn eq(&self, other: &Self) -> bool {
        self.len() == other.len()
            && self.iter().zip(other.iter()).all(|(a, b)| a == b || (a.is_nan() && b.is_nan()))
    }
}

impl From<Vec<f64>> for Numbers<'_> {
    fn from(data: Vec<f64>) -> Self {
        Self { data: Cow::Owned(data), stride: 1 }
    }
}

impl<'a> From<&'a [f64]> for Numbers<'a> {
    fn from(data: &'a [f64]) -> Self {
        Self::strided(data, 1)
    }
}

/// Names, each stored once, and for each row the position of its name.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Categories {
    /// The distinct names.
    pub names: Vec<String>,
    /// For each row, a position in `names`, or [`Categories::MISSING`].
    pub codes: Vec<u32>,
}

impl Categories {
    /// The code of a missing cell.
    pub const MISSING: u32 = u32::MAX;

    /// Encodes cells, with the names in order of first appearance.
    pub fn encode<'c>(cells: impl IntoIterator<Item = Option<&'c str>>) -> Self {
        let mut names = Vec::new();
        let mut known = HashMap::default();
        let mut code = |name| {
            *known.entry(name).or_insert_with(|| {
                names.push(String::from(name));
                names.len() as u32 - 1
            })
        };
        let codes = cells.into_iter().map(|cell| cell.map_or(Self::MISSING, &mut code)).collect();
        Self { names, codes }
    }

    /// The name in one row, unless it is missing.
    ///
    /// # Panics
    /// If the row is out of range.
    pub fn get(&self, row: usize) -> Option<&str> {
        self.names.get(self.codes[row] as usize).map(String::as_str)
    }
}

/// The cells of one attribute, in the most compact form that holds them.
#[derive(Debug, Clone, PartialEq)]
pub enum Column<'a> {
    /// Exact numbers.
    Numbers(Numbers<'a>),
    /// Intervals, read as by [`Value::between`].
    Intervals {
        /// The lower ends.
        lower: Numbers<'a>,
        /// The upper ends.
        upper: Numbers<'a>,
    },
    /// Categories.
    Categories(Categories),
    /// Any mixture of values. This is the only form that holds belief distributions.
    Values(Vec<Value>),
}

impl<'a> Column<'a> {
    /// A column of numbers, in which NaN is missing.
    pub fn numbers(numbers: impl Into<Numbers<'a>>) -> Self {
        Self::Numbers(numbers.into())
    }

    /// A column of intervals, from their lower and upper ends.
    pub fn intervals(lower: impl Into<Numbers<'a>>, upper: impl Into<Numbers<'a>>) -> Self {
        Self::Intervals { lower: lower.into(), upper: upper.into() }
    }

    /// A column of categories, in which `None` is missing.
    pub fn categories<'c>(cells: impl IntoIterator<Item = Option<&'c str>>) -> Self {
        Self::Categories(Categories::encode(cells))
    }

    /// The number of rows.
    pub fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) | Self::Intervals { lower: numbers, .. } => numbers.len(),
            Self::Categories(categories) => categories.codes.len(),
            Self::Values(values) => values.len(),
        }
    }

    /// Whether there are no rows.
    pub fn is_empty(&self) -> bool {
        self.len() == 0
    }

    /// The cell in one row.
    ///
    /// # Panics
    /// If the row is out of range.
    pub fn value(&self, row: usize) -> Value {
        match self {
            Self::Numbers(numbers) => Value::between(numbers.get(row), numbers.get(row)),
            Self::Intervals { lower, upper } => Value::between(lower.get(row), upper.get(row)),
            Self::Categories(categories) => {
                categories.get(row).map_or(Value::Missing, |name| Value::Category(name.into()))
            }
            Self::Values(values) => values[row].clone(),
        }
    }

    pub(crate) fn take(&self, rows: &[usize]) -> Column<'static> {
        match self {
            Self::Numbers(numbers) => Column::Numbers(numbers.take(rows)),
            Self::Intervals { lower, upper } => Column::intervals(lower.take(rows), upper.take(rows)),
            Self::Categories(Categories { names, codes }) => Column::Categories(Categories {
                names: names.clone(),
                codes: rows.iter().map(|&row| codes[row]).collect(),
            }),
            Self::Values(values) => Column::Values(rows.iter().map(|&row| values[row].clone()).collect()),
        }
    }

    pub(super) fn check(&self, name: &str, rows: usize) -> Result<()> {
        let wrong_length = |got| Error::Shape { what: format!("column {name:?}"), expected: rows, got };
        let fault = match self {
            _ if self.len() != rows => return Err(wrong_length(self.len())),
            Self::Intervals { upper, .. } if upper.len() != rows => return Err(wrong_length(upper.len())),
            Self::Numbers(_) => None,
            Self::Intervals { .. } => (0..rows).find_map(|row| Some((row, self.value(row).problem()?))),
            Self::Values(values) => (0..rows).find_map(|row| Some((row, values[row].problem()?))),
            Self::Categories(Categories { names, codes }) => codes
                .iter()
                .position(|&code| code != Categories::MISSING && code as usize >= names.len())
                .map(|row| (row, format!("the code {} names no category", codes[row]))),
        };
        fault.map_or(Ok(()), |(row, problem)| Err(Error::Cell { row, column: name.into(), problem }))
    }
}
