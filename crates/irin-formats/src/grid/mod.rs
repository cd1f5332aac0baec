//! A file as rows of text cells, whatever its format.

mod arff;
mod delimited;
mod encoding;
mod parquet;
mod source;
mod spaced;
mod split;
mod syntax;
mod workbook;

use std::ops::Range;
use std::path::Path;

pub use source::{Layout, display_name};
pub(crate) use source::{Part, Source};
pub(crate) use workbook::address;

use crate::Result;
use crate::cell::{self, Decimal};

/// Rows of text cells, held in one buffer. Cells are trimmed, and a row ends at its last filled cell.
#[derive(Debug, Clone, Default)]
pub struct Grid {
    text: String,
    /// Where each cell ends in `text`. One byte separates it from the next.
    ends: Vec<usize>,
    /// How each cell was stored, as far as the last that is not [`Stored::Bare`].
    stored: Vec<Stored>,
    /// The first cell that is not yet in a row.
    next_cell: usize,
    rows: Vec<Row>,
    semicolons: bool,
}

/// What a file says of a cell besides its text.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(crate) enum Stored {
    /// Nothing.
    #[default]
    Bare,
    /// It was in quotation marks.
    Quoted,
    Number,
    Flag,
    /// A date, a time of day or both, in ISO 8601.
    Moment,
}

#[derive(Debug, Clone, Copy)]
struct Row {
    /// The position of its first cell in `ends`.
    start: usize,
    width: u32,
    /// Whether empty cells followed its last filled one.
    is_padded: bool,
    line: usize,
}

impl Row {
    fn cells(self) -> Range<usize> {
        self.start..self.start + self.width as usize
    }
}

impl Grid {
    /// Reads every row that is not empty from a sheet of rules or evidence, in any format. `-` is standard
    /// input. A workbook's percentage is a belief or a weight there, so 60% is 0.6.
    pub fn read(path: &Path, layout: &Layout) -> Result<Self> {
        Self::gather(Source::open(path, layout)?)
    }

    /// As [`read`](Self::read), for the contents of a file called `name`.
    pub fn from_bytes(name: &str, bytes: Vec<u8>, layout: &Layout) -> Result<Self> {
        Self::gather(Source::from_bytes(name, bytes, layout)?)
    }

    fn gather(mut source: Source) -> Result<Self> {
        let mut whole = Self { semicolons: source.semicolons(), ..Self::default() };
        if let Some(columns) = source.columns() {
            columns.iter().for_each(|(name, _)| whole.push_cell(name));
            whole.end_row(1);
        }
        while let Some(parts) = source.next_parts()? {
            for part in &parts {
                for row in 0..part.rows() {
                    for column in 0..part.width(row) {
                        let text = part.cell(row, column);
                        let percent =
                            text.strip_suffix('%').filter(|_| part.stored(row, column) == Stored::Number);
                        match percent.and_then(|figure| figure.parse().ok()) {
                            Some(percent) => whole.push_cell(&cell::shifted(percent, -2).to_string()),
                            None => whole.push_cell(text),
                        }
                    }
                    whole.end_row(part.line(row));
                }
            }
            source.check_held(whole.ends.len())?;
        }
        whole.drop_empty_rows();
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
        self.rows[row].width as usize
    }

    /// The line of the text file, or the row of the worksheet, on which a row starts. The first is 1.
    pub fn line(&self, row: usize) -> usize {
        self.rows[row].line
    }

    /// One cell, which is empty if the row ends before it.
    #[inline(always)]
    pub fn cell(&self, row: usize, column: usize) -> &str {
        let cells = self.rows[row].cells();
        if column < cells.len() { self.text_of(cells.start + column) } else { "" }
    }

    /// The cells of one row.
    pub fn row(&self, row: usize) -> impl ExactSizeIterator<Item = &str> + Clone {
        self.rows[row].cells().map(|cell| self.text_of(cell))
    }

    /// The decimal mark that the first cells show.
    pub fn decimal(&self) -> Decimal {
        Decimal::shown_by((0..self.rows()).flat_map(|row| self.row(row)).take(50_000), self.semicolons)
    }

    #[inline(always)]
    fn text_of(&self, cell: usize) -> &str {
        trim(self.untrimmed(cell))
    }

    #[inline(always)]
    fn untrimmed(&self, cell: usize) -> &str {
        let start = if cell == 0 { 0 } else { self.ends[cell - 1] + 1 };
        &self.text[start..self.ends[cell]]
    }

    /// One column's cells as they were written, with any spaces around them. This is the hot path.
    #[inline]
    pub(crate) fn raw_column(&self, column: usize) -> impl Iterator<Item = &[u8]> {
        let (text, ends) = (self.text.as_bytes(), &self.ends[..]);
        self.rows.iter().map(move |row| match row.start + column {
            _ if column >= row.width as usize => &[],
            0 => &text[..ends[0]],
            cell => &text[ends[cell - 1] + 1..ends[cell]],
        })
    }

    /// Whether any cell was quoted or has a type.
    pub(crate) fn has_stored(&self) -> bool {
        !self.stored.is_empty()
    }

    pub(crate) fn stored(&self, row: usize, column: usize) -> Stored {
        let stored = self.rows[row].cells().nth(column).and_then(|cell| self.stored.get(cell));
        stored.copied().unwrap_or_default()
    }

    /// Whether a row was written with empty cells after its last filled one.
    pub(crate) fn is_padded(&self, row: usize) -> bool {
        self.rows[row].is_padded
    }

    /// Whether the file has an empty line between this row and the one before, whose cells may span lines.
    pub(crate) fn follows_empty_line(&self, row: usize) -> bool {
        let cells = self.rows[row - 1].cells();
        let breaks = cells.map(|cell| split::line_breaks(self.untrimmed(cell).as_bytes())).sum::<usize>();
        self.line(row) > self.line(row - 1) + 1 + breaks
    }

    fn push_stored(&mut self, text: &str, stored: Stored) {
        if stored != Stored::Bare {
            self.stored.resize(self.ends.len(), Stored::Bare);
            self.stored.push(stored);
        }
        self.push_cell(text);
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
        let is_padded = cells.end < self.ends.len();
        self.rows.push(Row { start: cells.start, width: cells.len() as u32, is_padded, line });
    }

    /// The memory that it holds.
    fn bytes(&self) -> usize {
        self.text.len() + size_of_val(&self.ends[..]) + self.stored.len() + size_of_val(&self.rows[..])
    }

    pub(crate) fn drop_rows(&mut self, rows: Range<usize>) {
        self.rows.drain(rows);
    }

    pub(crate) fn drop_empty_rows(&mut self) {
        self.rows.retain(|row| row.width > 0);
    }

    /// Keeps the rows for which `keep` is true.
    pub(crate) fn keep_rows(&mut self, keep: impl Fn(&Self, usize) -> bool) {
        self.rows = (0..self.rows()).filter(|&row| keep(self, row)).map(|row| self.rows[row]).collect();
    }

    pub(crate) fn drop_first_columns(&mut self, count: usize) {
        for row in &mut self.rows {
            let dropped = count.min(row.width as usize);
            (row.start, row.width) = (row.start + dropped, row.width - dropped as u32);
        }
    }

    /// Makes every cell of a row empty.
    pub(crate) fn clear_row(&mut self, row: usize) {
        self.rows[row].width = 0;
    }
}

/// Takes off spaces, and the invisible marks that copying and joining files leave behind.
#[inline(always)]
fn trim(text: &str) -> &str {
    #[cold]
    fn slowly(text: &str) -> &str {
        text.trim_matches(|it: char| it.is_whitespace() || matches!(it, '\u{feff}' | '\u{200b}' | '\u{1a}'))
    }
    let is_tight = |end: Option<&u8>| end.is_none_or(u8::is_ascii_graphic);
    if is_tight(text.as_bytes().first()) && is_tight(text.as_bytes().last()) { text } else { slowly(text) }
}
