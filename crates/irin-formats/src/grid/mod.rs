//! A file as rows of text cells, whatever its format.

mod delimited;
mod parquet;
mod source;
mod split;
mod xlsx;

use std::ops::Range;
use std::path::Path;

pub(crate) use source::Source;
pub use source::{Layout, display_name};

use crate::Result;
use crate::cell::Decimal;

/// Rows of text cells, held in one buffer. Cells are trimmed, and a row ends at its last filled cell.
#[derive(Debug, Clone, Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends in `text`. One byte separates it from the next.
    ends: Vec<usize>,
    /// The first cell that is not yet in a row.
    next_cell: usize,
    rows: Vec<Row>,
    semicolons: bool,
}

#[derive(Debug, Clone)]
struct Row {
    /// Positions in `ends`.
    cells: Range<usize>,
    line: usize,
}

impl Grid {
    /// Reads every row that is not empty from a CSV, TSV, xlsx or Parquet file. `-` is standard input.
    pub fn read(path: &Path, layout: &Layout) -> Result<Self> {
        Self::gather(Source::open(path, layout)?)
    }

    /// As [`read`](Self::read), for the contents of a file called `name`.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, layout: &Layout) -> Result<Self> {
        Self::gather(Source::from_bytes(name, bytes, layout)?)
    }

    fn gather(mut source: Source) -> Result<Self> {
        let mut whole = Self { semicolons: source.semicolons(), ..Self::default() };
        while let Some(parts) = source.next_grids()? {
            for part in &parts {
                for row in (0..part.rows()).filter(|&row| part.width(row) > 0) {
                    part.row(row).for_each(|cell| whole.push_cell(cell));
                    whole.end_row(part.line(row));
                }
            }
            source.check_held(whole.ends.len())?;
        }
        Ok(whole)
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows.len()
    }

    /// The number of cells in a row, up to its last filled one.
    ///
    /// # Panics
    /// If the row is out of range, as do the other methods that take one.
    pub fn width(&self, row: usize) -> usize {
        self.rows[row].cells.len()
    }

    /// The line of the text file, or the row of the worksheet, on which a row starts. The first is 1.
    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// One cell, which is empty if the row ends before it.
    #[inline(always)]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let cells = &self.rows[row].cells;
        if column < cells.len() { self.text_of(cells.start + column) } else { "" }
    }

    /// The cells of one row.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.rows[row].cells.clone().map(|cell| self.text_of(cell))
    }

    /// The decimal mark that the first cells show.
    pub fn decimal(&self) -> Decimal {
        Decimal::shown_by((0..self.rows()).flat_map(|row| self.row(row)).take(50_000), self.semicolons)
    }

    #[inline(always)]
    fn text_of(&self, cell: usize) -> &str {
        let start = if cell == 0 { 0 } else { self.ends[cell - 1] + 1 };
        let text = &self.text[start..self.ends[cell]];
        let is_tight = |end: Option<&u8>| end.is_none_or(u8::is_ascii_graphic);
        if is_tight(text.as_bytes().first()) && is_tight(text.as_bytes().last()) { text } else { trim(text) }
    }

    fn push_cell(&mut self, text: &str) {
        self.text.push_str(text);
        self.end_cell();
    }

    fn end_cell(&mut self) {
        self.ends.push(self.text.len());
        self.text.push(',');
    }

    /// Makes a row of the cells ended since the last one.
    #[inline(always)]
    fn end_row(&mut self, line: usize) {
        let mut cells = std::mem::replace(&mut self.next_cell, self.ends.len())..self.ends.len();
        while !cells.is_empty() && self.text_of(cells.end - 1).is_empty() {
            cells.end -= 1;
        }
        self.rows.push(Row { cells, line });
    }

    /// The memory that it holds.
    fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..]) + size_of_val(&self.rows[..])
    }

    pub(crate) fn drop_first_rows(&mut self, count: usize) {
        self.rows.drain(..count);
    }

    pub(crate) fn drop_empty_rows(&mut self) {
        self.rows.retain(|row| !row.cells.is_empty());
    }

    /// Keeps the rows for which `keep` is true.
    pub(crate) fn keep_rows(&mut self, keep: impl Fn(&Self, usize) -> bool) {
        self.rows =
            (0..self.rows()).filter(|&row| keep(self, row)).map(|row| self.rows[row].clone()).collect();
    }
}

/// Takes off spaces, and the invisible marks that copying and joining files leave behind.
#[cold]
fn trim(text: &str) -> &str {
    text.trim_matches(|letter: char| {
        letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}' | '\u{1a}')
    })
}
