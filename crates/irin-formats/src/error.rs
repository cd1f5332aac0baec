//! What can go wrong with a file, and where.

use std::fmt;
use std::path::Path;

/// The result of reading or writing a file.
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// Why a file could not be read or written.
#[derive(Debug, thiserror::Error)]
#[non_exhaustive]
pub enum Error {
    /// The operating system refused.
    #[error("cannot {action} {file}: {source}")]
    Io {
        /// `read` or `write`.
        action: &'static str,
        /// The file's name.
        file: String,
        /// The system's reason.
        source: std::io::Error,
    },
    /// The file's content cannot be used.
    #[error("{file}{position}: {problem}")]
    Content {
        /// The file's name.
        file: String,
        /// Where in the file, as far as is known.
        position: Position,
        /// What is wrong and, where there is one, the remedy.
        problem: String,
    },
}

/// A place in a table's file.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Position {
    /// The line of a text file or the row of a worksheet, from 1.
    pub line: Option<usize>,
    /// The row of data, from 1. Titles, the header and empty rows do not count.
    pub row: Option<usize>,
    /// The column's name.
    pub column: Option<String>,
}

impl fmt::Display for Position {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        match (self.line, self.row) {
            (Some(line), Some(row)) => write!(out, ", line {line} (row {row})")?,
            (Some(line), None) => write!(out, ", line {line}")?,
            (None, Some(row)) => write!(out, ", row {row}")?,
            (None, None) => {}
        }
        self.column.as_ref().map_or(Ok(()), |column| write!(out, ", column {column:?}"))
    }
}

impl Error {
    /// A problem with a file as a whole.
    pub fn content(file: impl fmt::Display, problem: impl fmt::Display) -> Self {
        Self::at(file, Position::default(), problem)
    }

    /// A problem on one line of a file.
    pub fn on_line(file: impl fmt::Display, line: usize, problem: impl fmt::Display) -> Self {
        Self::at(file, Position { line: Some(line), ..Position::default() }, problem)
    }

    /// A problem at one place in a file.
    pub fn at(file: impl fmt::Display, position: Position, problem: impl fmt::Display) -> Self {
        Self::Content { file: file.to_string(), position, problem: problem.to_string() }
    }

    /// Adds a sentence of advice.
    pub(crate) fn advising(mut self, advice: impl fmt::Display) -> Self {
        if let Self::Content { problem, .. } = &mut self {
            *problem += &format!(". {advice}");
        }
        self
    }

    /// The system's refusal to read a file.
    pub fn reading(file: impl fmt::Display, source: std::io::Error) -> Self {
        Self::Io { action: "read", file: file.to_string(), source }
    }

    /// The system's refusal to write a file.
    pub fn writing(path: &Path, source: std::io::Error) -> Self {
        Self::Io { action: "write", file: path.display().to_string(), source }
    }
}
