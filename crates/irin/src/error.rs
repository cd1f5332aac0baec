//! What can go wrong, as values that callers can match on.

/// The result of any call in this crate that can fail.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a call failed.
#[derive(Debug, Clone, PartialEq, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// A setting lies outside what is allowed.
    #[error("{name} must be {allowed}, not {got}")]
    Setting {
        /// The setting's name.
        name: &'static str,
        /// What it may be.
        allowed: String,
        /// What it was.
        got: String,
    },
    /// Two things that must be of one length are not.
    #[error("{what}: expected {expected} values, got {got}")]
    Shape {
        /// What had the wrong length.
        what: String,
        /// The length needed.
        expected: usize,
        /// The length given.
        got: usize,
    },
    /// Two columns share a name.
    #[error("the column name {name:?} appears more than once")]
    DuplicateColumn {
        /// The shared name.
        name: String,
    },
    /// A table lacks a column that is needed.
    #[error("there is no column {name:?}{}", suggestion(nearest))]
    MissingColumn {
        /// The column needed.
        name: String,
        /// The table's most similar column name.
        nearest: Option<String>,
    },
    /// One cell cannot be used.
    #[error("row {}, column {column:?}: {problem}", row + 1)]
    Cell {
        /// The row, counted from 0. The message counts from 1.
        row: usize,
        /// The column's name.
        column: String,
        /// What is wrong with the cell.
        problem: String,
    },
    /// The data as a whole cannot serve the request.
    #[error("{problem}")]
    Data {
        /// What is wrong with it.
        problem: String,
    },
    /// A [`Definition`](crate::Definition) is not a valid rule base.
    #[error("{problem}")]
    Definition {
        /// The part at fault.
        place: Place,
        /// The field at fault within that part, such as `weight`.
        field: &'static str,
        /// What is wrong and what is allowed. It names the part.
        problem: String,
    },
    /// An edit names something that the base lacks, or asks for what cannot be.
    #[error("{problem}")]
    Edit {
        /// What is wrong and what is allowed.
        problem: String,
    },
    /// The text of a model file does not hold a valid rule base.
    #[error("line {line}: {problem}")]
    ModelFile {
        /// The line at fault, counted from 1.
        line: usize,
        /// What is wrong and what is allowed.
        problem: String,
    },
    /// Input is past one of the stated [`limits`](crate::limits).
    #[error("too many {what}: {got}, and the limit is {limit}")]
    Limit {
        /// What there is too much of.
        what: String,
        /// The most allowed.
        limit: usize,
        /// How many there were.
        got: usize,
    },
    /// The [`Monitor`](crate::Monitor) asked for the work to stop.
    #[error("interrupted")]
    Interrupted,
}

/// A part of a [`Definition`](crate::Definition), by position.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum Place {
    /// The base as a whole.
    Base,
    /// A class.
    Class(usize),
    /// An attribute.
    Attribute(usize),
    /// A rule.
    Rule(usize),
    /// One condition of a rule.
    Condition {
        /// The rule's position.
        rule: usize,
        /// The condition's position in the rule.
        condition: usize,
    },
}

impl Error {
    /// A refusal of the setting `name`, which was `got` and must be `allowed`.
    pub fn setting(name: &'static str, allowed: impl Into<String>, got: impl ToString) -> Self {
        Self::Setting { name, allowed: allowed.into(), got: got.to_string() }
    }

    pub(crate) fn data(problem: impl Into<String>) -> Self {
        Self::Data { problem: problem.into() }
    }

    /// Makes an error about one of `rows` name its row in the table that they were taken from.
    pub(crate) fn among(mut self, rows: &[usize]) -> Self {
        if let Self::Cell { row, .. } = &mut self {
            *row = rows.get(*row).copied().unwrap_or(*row);
        }
        self
    }

    pub(crate) fn check_length(what: &str, expected: usize, got: usize) -> Result<()> {
        if expected == got { Ok(()) } else { Err(Self::Shape { what: what.into(), expected, got }) }
    }
}

fn suggestion(nearest: &Option<String>) -> String {
    nearest.as_ref().map_or_else(String::new, |name| format!("; the nearest is {name:?}"))
}
