//! A table's data rows under their column names, in blocks that know their place in the file.

use std::collections::HashSet;
use std::path::Path;

use rayon::prelude::*;

use super::extra_rows::{self, Context};
use super::header::{self, Header};
use super::heading::{Block, Declared, Heading, LiteralNa};
use super::options::{Memory, ReadOptions};
use super::spelling::{Vocabulary, tidy};
use crate::arrow::Kind;
use crate::cell::{Decimal, quote};
use crate::grid::{Part, Source, address};
use crate::{Error, Grid, Layout, Result};

/// What a model or the options lead the reader to expect of a table.
#[derive(Debug, Clone, Default)]
pub(super) struct Expected {
    pub(super) memory: Memory,
    /// Names that the header is likely to have.
    pub(super) names: Vec<String>,
    /// Categories, levels and classes, which mark a row as data.
    pub(super) words: Vocabulary,
}

/// The rows of an open table.
pub(super) struct Rows {
    pub(super) heading: Heading,
    /// Whether a row with every cell empty is a case of which nothing is known, and not a gap.
    pub(super) keep_empty: bool,
    /// Rows that had every cell empty.
    pub(super) empty_rows: usize,
    /// Rows between the data, such as subtotals, and the line of the first.
    interruptions: (usize, usize),
    source: Source,
    /// The empty columns to the left of the table.
    margin: usize,
    /// The header as it was written, if it was a row.
    header_row: Vec<String>,
    /// `None` if every row is to be read as data.
    context: Option<Context>,
    first: Option<Vec<Part>>,
    rows_read: usize,
}

impl Rows {
    pub(super) fn open(path: &Path, options: &ReadOptions, expected: &Expected) -> Result<Self> {
        let Expected { memory, names, words } = expected;
        let layout = Layout {
            earlier: Some(Box::new(memory.layout.clone())),
            expected_words: names.iter().chain(words.names()).map(String::as_str).collect(),
            ..options.layout.clone()
        };
        let mut source = Source::open(path, &layout)?;
        let file = source.name.clone();
        let missing: Vec<String> =
            options.missing.iter().chain(&memory.missing).map(|it| it.trim().into()).collect();
        let context = Context { words: words.clone(), missing: missing.clone() };
        let context = (!options.all_rows && source.columns().is_none()).then_some(context);
        let (mut first, header) = match source.columns() {
            Some(columns) => (source.next_parts()?.unwrap_or_default(), declared_header(&file, columns)?),
            None => {
                let mut grids = first_grids(&mut source, options.skip)?;
                let header = header::take(&source, &mut grids[0], options, names, context.as_ref())?;
                (grids.into_iter().map(Part::Text).collect(), header)
            }
        };
        if first.is_empty() {
            first.push(Part::Text(Grid::default()));
        }
        let Header { names, declared, margin, row, is_given, remarks: own } = header;
        let decimal = decimal(&source, &first, &declared, options, memory);
        let sheet = source.sheet().filter(|_| options.layout.sheet.is_none());
        let remarks = [
            sheet.map(|name| format!("the sheet {name:?} is read (see --sheet)")),
            source.guessed_encoding().map(|name| format!("the text is read as {name} (see --encoding)")),
            (decimal == Decimal::Comma && options.decimal.is_none())
                .then(|| "1,234 is read with a decimal comma, and 1.234 as 1234 (see --decimal)".into()),
        ];
        let heading = Heading {
            hint: hint(&source, names.len()),
            file,
            names,
            declared,
            has_header: is_given,
            has_lines: !source.is_columnar(),
            decimal,
            missing,
            not_missing: options.not_missing.clone(),
            remarks: remarks.into_iter().flatten().chain(own).collect(),
        };
        let mut rows = Self {
            heading,
            keep_empty: false,
            empty_rows: 0,
            interruptions: (0, 0),
            source,
            margin,
            header_row: row,
            context,
            first: None,
            rows_read: 0,
        };
        rows.screen(&mut first, true)?;
        Ok(Self { first: Some(first), ..rows })
    }

    /// The first rows, until any have been given out.
    pub(super) fn first_parts(&self) -> &[Part] {
        self.first.as_deref().unwrap_or_default()
    }

    /// Whether the first rows are all that there are.
    pub(super) fn is_held_whole(&self) -> bool {
        self.first.is_some() && self.source.has_ended()
    }

    pub(super) fn is_workbook(&self) -> bool {
        self.source.is_workbook()
    }

    pub(super) fn guessed_encoding(&self) -> Option<&'static str> {
        self.source.guessed_encoding()
    }

    /// Whether a column is empty in all of the first rows.
    pub(super) fn starts_empty(&self, column: usize) -> bool {
        let is_empty = |part: &Part| (0..part.rows()).all(|row| part.cell(row, column).is_empty());
        self.first_parts().iter().take(1).all(is_empty)
    }

    /// The next rows, in as many blocks as suit the threads.
    pub(super) fn next_blocks(&mut self) -> Result<Option<Vec<Block>>> {
        let parts = match self.first.take() {
            Some(first) => first,
            None => {
                let Some(mut parts) = self.source.next_parts()? else { return Ok(None) };
                self.screen(&mut parts, false)?;
                parts
            }
        };
        parts.into_iter().map(|part| self.number(part)).collect::<Result<_>>().map(Some)
    }

    /// All the rows that are left.
    pub(super) fn all_blocks(&mut self) -> Result<Vec<Block>> {
        let mut all = Vec::new();
        while let Some(blocks) = self.next_blocks()? {
            all.extend(blocks);
            self.source.check_held(self.rows_read.saturating_mul(self.heading.names.len()))?;
        }
        if self.rows_read == 0 {
            return Err(Error::content(&self.heading.file, "there are no rows under the header"));
        }
        Ok(all)
    }

    pub(super) fn fraction_read(&self) -> Option<f64> {
        self.source.fraction_read()
    }

    /// The guesses so far that a person should know of.
    pub(super) fn remarks(&self) -> Vec<String> {
        let (rows, line) = self.interruptions;
        let interruptions = (rows > 0).then(|| {
            let rows = irin::wording::count(rows, "row");
            format!("subtotals and repeats of the header are passed over: {rows}, from line {line} (see --all-rows)")
        });
        self.heading.remarks.iter().cloned().chain(interruptions).collect()
    }

    /// Takes out the rows that are not data, and refuses those that do not fit the columns.
    fn screen(&mut self, parts: &mut [Part], is_first: bool) -> Result<()> {
        let mut grids: Vec<&mut Grid> = parts.iter_mut().filter_map(Part::grid_mut).collect();
        if let (Some(context), Some((last, earlier)), true) =
            (&self.context, grids.split_last_mut(), self.source.has_ended())
        {
            let (width, earlier) = (self.heading.names.len(), is_first.then_some(&*earlier));
            self.heading.remarks.extend(extra_rows::take_footer(last, width, earlier, context));
        }
        let screen = Screen {
            heading: &self.heading,
            margin: self.margin,
            header_row: self.context.as_ref().map(|_| &self.header_row[..]),
            delimiter: self.source.delimiter(),
            is_spaced: self.source.is_spaced(),
            is_workbook: self.source.is_workbook(),
        };
        for lines in grids.into_par_iter().map(|grid| screen.apply(grid)).collect::<Vec<_>>() {
            let (lines, (rows, first)) = (lines?, self.interruptions);
            self.interruptions =
                (rows + lines.len(), lines.first().copied().filter(|_| rows == 0).unwrap_or(first));
        }
        Ok(())
    }

    fn number(&mut self, mut part: Part) -> Result<Block> {
        if let Some(grid) = part.grid_mut() {
            let widths = (0..grid.rows()).map(|row| grid.width(row));
            let (cells, empty) =
                widths.fold((0, 0), |(cells, empty), own| (cells + own, empty + usize::from(own == 0)));
            self.empty_rows += empty;
            if empty > 0 && !self.keep_empty {
                grid.drop_empty_rows();
            }
            // Filling out very short rows would take memory out of all proportion to the file.
            let width = self.heading.names.len();
            if grid.rows() * width > (1 << 23).max(16 * cells) {
                let problem = format!("the rows from here on have far fewer cells than the {width} columns");
                return Err(Error::on_line(&self.heading.file, grid.line(0), problem));
            }
        }
        let first_row = self.rows_read;
        self.rows_read += part.rows();
        Ok(Block { part, first_row })
    }
}

/// What each row of text is checked against.
struct Screen<'r> {
    heading: &'r Heading,
    margin: usize,
    /// `None` if every row is to be read as data.
    header_row: Option<&'r [String]>,
    delimiter: Option<u8>,
    is_spaced: bool,
    is_workbook: bool,
}

impl Screen<'_> {
    /// Returns the lines that were taken out.
    fn apply(&self, grid: &mut Grid) -> Result<Vec<usize>> {
        let (width, end) = (self.heading.names.len(), self.margin + self.heading.names.len());
        let mut lines = Vec::new();
        // Nearly every row shows by its width and by the last byte of its first cell that it is ordinary.
        let last_of_name = self.header_row.and_then(|header| header.first()?.bytes().last());
        let is_ordinary = |row: usize, first: &[u8]| {
            (grid.width(row) == end || (grid.width(row) < end && !self.is_spaced))
                && first
                    .last()
                    .is_none_or(|&last| last.is_ascii_graphic() && last != b'l' && Some(last) != last_of_name)
        };
        for (row, first) in grid.raw_column(0).enumerate() {
            if self.margin == 0 && is_ordinary(row, first) {
                continue;
            }
            let own = grid.width(row);
            if self.header_row.is_some_and(|header| extra_rows::interrupts(grid, row, self.margin, header)) {
                lines.push(grid.line(row));
            } else if let Some(column) =
                (0..self.margin).chain(end..own).find(|&it| !grid.cell(row, it).is_empty())
            {
                return Err(self.refuse(grid, row, self.stray(grid, row, column)));
            } else if self.is_spaced && own < width {
                let remedy = "with spaces between the cells, an empty one must be written NA";
                let problem =
                    format!("this row has {own} cells, but the table has {width} columns; {remedy}");
                return Err(self.refuse(grid, row, problem));
            }
        }
        if !lines.is_empty() {
            grid.keep_rows(|grid, row| lines.binary_search(&grid.line(row)).is_err());
        }
        if self.margin > 0 {
            grid.drop_first_columns(self.margin);
        }
        Ok(lines)
    }

    fn refuse(&self, grid: &Grid, row: usize, problem: String) -> Error {
        Error::on_line(&self.heading.file, grid.line(row), problem)
    }

    fn stray(&self, grid: &Grid, row: usize, column: usize) -> String {
        let (text, width) = (quote(grid.cell(row, column)), self.heading.names.len());
        let remedy = "clear it, or give its column a name";
        if self.is_workbook {
            return format!(
                "the cell {} holds {text}, outside the table; {remedy}",
                address(grid.line(row), column)
            );
        }
        if column < self.margin {
            return format!("this row has {text} to the left of the table; {remedy}");
        }
        let remedy = match self.delimiter {
            Some(b',') => "a cell with a comma in it needs quotation marks",
            Some(b' ') => "a cell with a space in it needs quotation marks",
            _ => remedy,
        };
        let own = grid.width(row) - self.margin;
        format!(
            "this row has {own} cells, but the table has {width} columns, so {text} is left over; {remedy}"
        )
    }
}

/// The first grids from the first row that is not empty, below any lines to `skip`.
fn first_grids(source: &mut Source, skip: Option<usize>) -> Result<Vec<Grid>> {
    let mut grids: Vec<Grid> = Vec::new();
    while grids.is_empty() {
        let none = |source: &Source| {
            Error::content(&source.name, format!("there is no table in it{}", hint(source, 0)))
        };
        let mut parts = source.next_parts()?.ok_or_else(|| none(source))?;
        grids = parts.iter_mut().filter_map(Part::grid_mut).map(std::mem::take).collect();
        for grid in grids.iter_mut().filter(|_| skip.is_some()) {
            grid.keep_rows(|grid, row| Some(grid.line(row)) > skip);
        }
        let is_empty = |grid: &&Grid| (0..grid.rows()).all(|row| grid.width(row) == 0);
        grids.drain(..grids.iter().take_while(is_empty).count());
    }
    let grid = &mut grids[0];
    grid.drop_rows(0..(0..grid.rows()).take_while(|&row| grid.width(row) == 0).count());
    check_columns(&source.name, (0..grid.rows()).map(|row| grid.width(row)).max().unwrap_or(0))?;
    Ok(grids)
}

fn check_columns(file: &str, columns: usize) -> Result<()> {
    irin::limits::check("columns", columns, irin::limits::COLUMNS).map_err(|it| Error::content(file, it))
}

/// The header of a format that declares its columns.
fn declared_header(file: &str, columns: Vec<(String, Kind)>) -> Result<Header> {
    check_columns(file, columns.len())?;
    let declared = columns.iter().map(|&(_, kind)| Declared {
        kind,
        literal_na: LiteralNa::Everywhere,
        ..Declared::default()
    });
    let header = Header::new(columns.iter().map(|(name, _)| tidy(name)).collect(), declared.collect());
    let mut seen = HashSet::new();
    match header.names.iter().find(|name| !seen.insert(*name)) {
        Some(name) => Err(Error::content(file, irin::Error::DuplicateColumn { name: name.clone() })),
        None if columns.is_empty() => Err(Error::content(file, "there is no table in it")),
        None => Ok(header),
    }
}

fn hint(source: &Source, columns: usize) -> String {
    match (source.sheet(), source.delimiter()) {
        (Some(sheet), _) => format!("; the sheet {sheet:?} was read, and --sheet chooses another"),
        (_, Some(_)) if columns == 1 => "; if that is several columns, give --delimiter".into(),
        (_, Some(b' ')) => "; spaces were taken to separate the columns (see --delimiter)".into(),
        _ => String::new(),
    }
}

fn decimal(
    source: &Source,
    first: &[Part],
    declared: &[Declared],
    options: &ReadOptions,
    memory: &Memory,
) -> Decimal {
    let shown = match first.iter().find(|part| part.rows() > 0) {
        Some(Part::Text(grid)) => grid.decimal(),
        Some(part) => {
            let texts = (0..declared.len()).filter(|&column| declared[column].kind == Kind::Text);
            let cells = texts.flat_map(|column| (0..part.rows()).map(move |row| part.cell(row, column)));
            Decimal::shown_by(cells, false)
        }
        None => Decimal::Unknown,
    };
    match options.decimal.or(Some(shown).filter(|&it| it != Decimal::Unknown)).or(memory.decimal) {
        Some(Decimal::Comma) if source.has_own_points() => Decimal::Either,
        decimal => decimal.unwrap_or_default(),
    }
}
