//! What is known of a table before its rows are read, and where its rows came from.

use std::collections::HashMap;
use std::fmt::Display;

use super::spelling::fold;
use crate::arrow::Kind;
use crate::cell::Decimal;
use crate::grid::Part;
use crate::{Error, Position};

/// Consecutive rows of data.
#[derive(Debug)]
pub(super) struct Block {
    pub(super) part: Part,
    /// How many rows of data come before these.
    pub(super) first_row: usize,
}

/// Where `NA` among words is a word, such as North America, and not a missing cell.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum LiteralNa {
    #[default]
    Nowhere,
    /// The column's text is quoted, and its missing cells are not.
    WhereQuoted,
    /// The format has its own mark for a missing cell.
    Everywhere,
}

/// What a file says of a column besides its name.
#[derive(Debug, Clone, Copy, Default)]
pub(super) struct Declared {
    pub(super) kind: Kind,
    pub(super) is_unnamed: bool,
    pub(super) is_target: bool,
    pub(super) literal_na: LiteralNa,
}

#[derive(Debug, Clone)]
pub(super) struct Heading {
    pub(super) file: String,
    pub(super) names: Vec<String>,
    pub(super) declared: Vec<Declared>,
    pub(super) has_header: bool,
    pub(super) has_lines: bool,
    pub(super) decimal: Decimal,
    /// The user's own spellings of a missing cell.
    pub(super) missing: Vec<String>,
    /// Usual spellings of a missing cell that the user has called categories.
    pub(super) not_missing: Vec<String>,
    /// What to try if the columns are not those expected. It ends a message.
    pub(super) hint: String,
    /// The guesses that a person should know of.
    pub(super) remarks: Vec<String>,
}

impl Heading {
    pub(super) fn no_column(&self, name: &str) -> Error {
        let nearest = irin::wording::nearest(name, &self.names).map(Into::into);
        let hint = &self.hint;
        Error::content(
            &self.file,
            format!("{}{hint}", irin::Error::MissingColumn { name: name.into(), nearest }),
        )
    }

    /// An error in one cell.
    pub(super) fn fault(&self, block: &Block, row: usize, column: usize, problem: impl Display) -> Error {
        let line = self.has_lines.then(|| block.part.line(row));
        let position =
            Position { line, row: Some(block.first_row + row + 1), column: Some(self.names[column].clone()) };
        Error::at(&self.file, position, problem)
    }
}

/// Finds names exactly or, where only one is alike, in another letter case or spacing.
pub(super) struct NameIndex<'n> {
    exact: HashMap<&'n str, usize>,
    alike: HashMap<String, Option<usize>>,
}

impl<'n> NameIndex<'n> {
    pub(super) fn new(names: &'n [String]) -> Self {
        let mut alike = HashMap::new();
        for (position, name) in names.iter().enumerate() {
            alike.entry(Self::key(name)).and_modify(|only| *only = None).or_insert(Some(position));
        }
        Self { exact: names.iter().map(String::as_str).zip(0..).collect(), alike }
    }

    fn key(name: &str) -> String {
        fold(&name.replace('_', " "))
    }

    pub(super) fn find(&self, name: &str) -> Option<usize> {
        self.exact.get(name).copied().or_else(|| *self.alike.get(&Self::key(name))?)
    }
}

/// Where a table's rows came from, so that an error about one can name its place in the file.
#[derive(Debug, Clone)]
pub struct Origin {
    file: String,
    /// For each row of the table, its row in the file, from 0, and its line.
    places: Vec<(usize, usize)>,
    has_lines: bool,
}

impl Origin {
    pub(super) fn new(heading: &Heading, places: Vec<(usize, usize)>) -> Self {
        Self { file: heading.file.clone(), places, has_lines: heading.has_lines }
    }

    pub(super) fn of_blocks(heading: &Heading, blocks: &[Block]) -> Self {
        let places = blocks.iter().flat_map(|block| {
            (0..block.part.rows()).map(|row| (block.first_row + row, block.part.line(row)))
        });
        Self::new(heading, places.collect())
    }

    /// The file's name.
    pub fn file(&self) -> &str {
        &self.file
    }

    /// The file's row of data, counted from 1, that became the table's row `row`, counted from 0.
    ///
    /// # Panics
    /// If the row is out of range.
    pub fn row(&self, row: usize) -> usize {
        self.places[row].0 + 1
    }

    /// Gives an error from the table's use the file's name and, if it concerns a cell, the cell's place.
    pub fn locate(&self, error: irin::Error) -> Error {
        match error {
            irin::Error::Cell { row, column, problem } if row < self.places.len() => {
                let (row, line) = self.places[row];
                let line = self.has_lines.then_some(line);
                Error::at(&self.file, Position { line, row: Some(row + 1), column: Some(column) }, problem)
            }
            _ => Error::content(&self.file, error),
        }
    }
}
