//! Cases as named columns of numbers, intervals, categories, belief distributions and missing cells.

mod column;
mod dataset;
mod identity;

use std::borrow::Cow;
use std::collections::HashSet;

pub use column::{Categories, Column, Numbers, Value};
pub(crate) use dataset::middle;
pub use dataset::{Dataset, Target};
pub(crate) use identity::{hash_text, hash_value, mix};

use crate::wording::nearest;
use crate::{Error, Result, limits};

/// Named columns of one length. Numbers may be borrowed from the caller.
///
/// ```
/// use irin::{Column, Table, Value};
///
/// let table = Table::new([
///     ("glucose", Column::numbers(vec![148.0, f64::NAN])),
///     ("smoker", Column::categories([Some("yes"), Some("no")])),
/// ])?;
/// assert_eq!(table.columns()[0].value(1), Value::Missing);
/// # Ok::<(), irin::Error>(())
/// ```
#[derive(Debug, Clone, PartialEq)]
pub struct Table<'a> {
    names: Cow<'a, [String]>,
    columns: Vec<Column<'a>>,
    rows: usize,
}

impl<'a> Table<'a> {
    /// Builds a table from named columns.
    ///
    /// # Errors
    /// Columns that differ in length or share a name, and cells that are not valid values. Infinite
    /// numbers are refused where they are used, which spares a pass over large inputs.
    pub fn new<N: Into<String>>(columns: impl IntoIterator<Item = (N, Column<'a>)>) -> Result<Self> {
        let (names, columns): (Vec<String>, Vec<Column<'a>>) =
            columns.into_iter().map(|(name, column)| (name.into(), column)).unzip();
        limits::check("columns", names.len(), limits::COLUMNS)?;
        if let Some(name) = first_repeat(&names) {
            return Err(Error::DuplicateColumn { name: name.into() });
        }
        Self::with_distinct_names(names.into(), columns)
    }

    pub(crate) fn with_distinct_names(names: Cow<'a, [String]>, columns: Vec<Column<'a>>) -> Result<Self> {
        Error::check_length("the columns", names.len(), columns.len())?;
        let rows = columns.first().map_or(0, Column::len);
        for (name, column) in names.iter().zip(&columns) {
            column.check(name, rows)?;
        }
        Ok(Self { names, columns, rows })
    }

    /// A table of `rows` rows and no columns, which is all that a base with no conditions needs.
    pub fn without_columns(rows: usize) -> Self {
        Self { names: Cow::default(), columns: Vec::new(), rows }
    }

    /// Borrows a matrix stored row after row, with one name for each column. NaN is missing.
    pub fn from_rows<N: AsRef<str>>(names: &[N], cells: &'a [f64]) -> Result<Self> {
        let width = names.len();
        let rows = cells.len().checked_div(width).unwrap_or(0);
        Error::check_length("the matrix", rows * width, cells.len())?;
        Self::new(names.iter().enumerate().map(|(position, name)| {
            let numbers = Numbers::strided(cells.get(position..).unwrap_or_default(), width);
            (name.as_ref(), Column::Numbers(numbers))
        }))
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// The columns' names, in order.
    pub fn names(&self) -> &[String] {
        &self.names
    }

    /// The columns, in order.
    pub fn columns(&self) -> &[Column<'a>] {
        &self.columns
    }

    /// The column with exactly this name.
    ///
    /// # Errors
    /// [`Error::MissingColumn`], with the nearest name.
    pub fn column(&self, name: &str) -> Result<&Column<'a>> {
        match self.names.iter().position(|own| own == name) {
            Some(position) => Ok(&self.columns[position]),
            None => Err(Error::MissingColumn {
                name: name.into(),
                nearest: nearest(name, self.names()).map(Into::into),
            }),
        }
    }

    /// A copy of the given rows, in the order given.
    ///
    /// # Panics
    /// If a row is out of range.
    pub fn take(&self, rows: &[usize]) -> Table<'static> {
        Table {
            names: self.names.to_vec().into(),
            columns: self.columns.iter().map(|column| column.take(rows)).collect(),
            rows: rows.len(),
        }
    }
}

pub(crate) fn first_repeat<'n>(names: impl IntoIterator<Item = &'n String>) -> Option<&'n str> {
    let mut seen = HashSet::new();
    names.into_iter().map(String::as_str).find(|name| !seen.insert(*name))
}
