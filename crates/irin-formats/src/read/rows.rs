//! A table's data rows under their column names, in blocks that know their place in the file.

use std::collections::{HashMap, HashSet};
use std::fmt::Display;
use std::path::Path;

use super::header::{self, Start, positional_name};
use super::options::{Memory, ReadOptions};
use super::spelling::{fold, tidy};
use crate::cell::Decimal;
use crate::grid::Source;
use crate::{Error, Grid, Layout, Position, Result};

/// Consecutive rows of data.
#[derive(Debug)]
pub(super) struct Block {
    pub(super) grid: Grid,
    /// How many rows of data come before these.
    pub(super) first_row: usize,
}

/// What is known of a table before its rows are read.
#[derive(Debug, Clone)]
pub(super) struct Heading {
    pub(super) file: String,
    pub(super) names: Vec<String>,
    /// For each column, whether the header left it unnamed.
    pub(super) unnamed: Vec<bool>,
    pub(super) has_header: bool,
    pub(super) has_lines: bool,
    pub(super) decimal: Decimal,
    pub(super) missing: Vec<String>,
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
        let line = self.has_lines.then(|| block.grid.line(row));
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
            (0..block.grid.rows()).map(|row| (block.first_row + row, block.grid.line(row)))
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

/// The rows of an open table.
pub(super) struct Rows {
    pub(super) heading: Heading,
    /// Whether a row with every cell empty is a case of which nothing is known, and not a gap.
    pub(super) keep_empty: bool,
    /// Rows that had every cell empty.
    pub(super) empty_rows: usize,
    source: Source,
    first: Option<Vec<Grid>>,
    rows_read: usize,
}

impl Rows {
    /// Opens a table, and looks for a header with the `known` names in it.
    pub(super) fn open(path: &Path, options: &ReadOptions, memory: &Memory, known: &[&str]) -> Result<Self> {
        let layout = Layout { earlier: Some(Box::new(memory.layout.clone())), ..options.layout.clone() };
        let mut source = Source::open(path, &layout)?;
        let file = source.name.clone();
        let mut first = Vec::new();
        while first.is_empty() {
            first = source.next_grids()?.ok_or_else(|| {
                Error::content(&file, format!("there is no table in it{}", hint(&source, 0)))
            })?;
            for grid in first.iter_mut().filter(|_| options.skip.is_some()) {
                grid.keep_rows(|grid, row| Some(grid.line(row)) > options.skip);
            }
            let is_empty = |grid: &&Grid| (0..grid.rows()).all(|row| grid.width(row) == 0);
            first.drain(..first.iter().take_while(is_empty).count());
        }
        let grid = &mut first[0];
        grid.drop_first_rows((0..grid.rows()).take_while(|&row| grid.width(row) == 0).count());
        let widest = (0..grid.rows()).map(|row| grid.width(row)).max().unwrap_or(0);
        irin::limits::check("columns", widest, irin::limits::COLUMNS)
            .map_err(|it| Error::content(&file, it))?;

        let known: HashSet<String> = known.iter().map(|name| fold(name)).collect();
        let mut start = match source.is_columnar() {
            true => Start { row: 0, is_header: true },
            false => header::find(grid, &known),
        };
        start.row = if options.skip.is_some() { 0 } else { start.row };
        start.is_header = options.header.filter(|_| !source.is_columnar()).unwrap_or(start.is_header);
        let mut remarks = remarks(&source, grid, start, options);
        let given: Vec<String> = match start.is_header {
            true => grid.row(start.row).map(tidy).collect(),
            false => vec![String::new(); usual_width(grid, start.row)],
        };
        let unnamed: Vec<bool> = given.iter().map(String::is_empty).collect();
        let name =
            |(column, name): (usize, String)| if name.is_empty() { positional_name(column) } else { name };
        let names: Vec<String> = given.into_iter().enumerate().map(name).collect();
        let mut seen = HashSet::new();
        if let Some(name) = names.iter().find(|name| !seen.insert(*name)) {
            let problem = irin::Error::DuplicateColumn { name: name.clone() };
            let hint = "rename one or, if this is not the header, give --skip or --no-header";
            return Err(Error::on_line(file, grid.line(start.row), format!("{problem}; {hint}")));
        }
        grid.drop_first_rows(start.row + usize::from(start.is_header));

        let decimal = decimal(&source, &first, options, memory);
        if decimal == Decimal::Comma && options.decimal.is_none() {
            remarks.push("1,234 is read with a decimal comma, and 1.234 as 1234 (see --decimal)".into());
        }
        let missing = options.missing.iter().chain(&memory.missing).map(|word| word.trim().into()).collect();
        let (has_header, has_lines) = (start.is_header, !source.is_columnar());
        let hint = hint(&source, names.len());
        let heading =
            Heading { hint, file, names, unnamed, has_header, has_lines, decimal, missing, remarks };
        Ok(Self { heading, keep_empty: false, empty_rows: 0, source, first: Some(first), rows_read: 0 })
    }

    /// Whether a column is empty in all of the first rows.
    pub(super) fn starts_empty(&self, column: usize) -> bool {
        let is_empty = |grid: &Grid| (0..grid.rows()).all(|row| grid.cell(row, column).is_empty());
        self.first.iter().flatten().take(1).all(is_empty)
    }

    /// The next rows, in as many blocks as suit the threads.
    pub(super) fn next_blocks(&mut self) -> Result<Option<Vec<Block>>> {
        let grids =
            if let Some(first) = self.first.take() { Some(first) } else { self.source.next_grids()? };
        grids.map(|grids| grids.into_iter().map(|grid| self.number(grid)).collect()).transpose()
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

    fn number(&mut self, mut grid: Grid) -> Result<Block> {
        let (width, file) = (self.heading.names.len(), &self.heading.file);
        let (mut cells, mut empty) = (0, 0);
        for row in 0..grid.rows() {
            let own = grid.width(row);
            if own > width {
                let hint = match self.source.delimiter() {
                    Some(b',') => "; a cell with a comma in it needs quotation marks",
                    _ => "",
                };
                let problem = format!("this row has {own} cells, but the table has {width} columns{hint}");
                return Err(Error::on_line(file, grid.line(row), problem));
            }
            cells += own;
            empty += usize::from(own == 0);
        }
        self.empty_rows += empty;
        if empty > 0 && !self.keep_empty {
            grid.drop_empty_rows();
        }
        // Filling out very short rows would take memory out of all proportion to the file.
        if grid.rows() * width > (1 << 23).max(16 * cells) {
            let problem = format!("the rows from here on have far fewer cells than the {width} columns");
            return Err(Error::on_line(file, grid.line(0), problem));
        }
        let first_row = self.rows_read;
        self.rows_read += grid.rows();
        Ok(Block { grid, first_row })
    }
}

/// The width of a table with no header: the greatest that more than a stray row has.
fn usual_width(grid: &Grid, first: usize) -> usize {
    let mut widths: Vec<usize> = (first..grid.rows()).map(|row| grid.width(row)).collect();
    widths.sort_unstable();
    widths[widths.len() * 9 / 10].max(grid.width(first))
}

fn hint(source: &Source, columns: usize) -> String {
    match (source.sheet(), source.delimiter()) {
        (Some(sheet), _) => format!("; the sheet {sheet:?} was read, and --sheet chooses another"),
        (_, Some(_)) if columns == 1 => "; if that is several columns, give --delimiter".into(),
        _ => String::new(),
    }
}

fn decimal(source: &Source, first: &[Grid], options: &ReadOptions, memory: &Memory) -> Decimal {
    let shown = first.iter().find(|grid| grid.rows() > 0).map_or(Decimal::Unknown, Grid::decimal);
    match options.decimal.or(Some(shown).filter(|&it| it != Decimal::Unknown)).or(memory.decimal) {
        Some(Decimal::Comma) if source.has_own_points() => Decimal::Either,
        decimal => decimal.unwrap_or_default(),
    }
}

fn remarks(source: &Source, grid: &Grid, start: Start, options: &ReadOptions) -> Vec<String> {
    let sheet = source.sheet().filter(|_| options.layout.sheet.is_none());
    let numbers = grid.row(start.row).filter(|cell| header::is_measurement(cell)).count();
    let remarks = [
        sheet.map(|name| format!("the sheet {name:?} is read (see --sheet)")),
        source.guessed_encoding().map(|name| format!("the text is read as {name} (see --encoding)")),
        (start.row > 0).then(|| format!("the table starts on line {} (see --skip)", grid.line(start.row))),
        (start.is_header && options.header.is_none() && 2 * numbers > grid.width(start.row)).then(|| {
            format!("the numbers on line {} are read as names (see --no-header)", grid.line(start.row))
        }),
        (!start.is_header && options.header.is_none())
            .then(|| "there is no header, so columns go by position (see --header)".into()),
    ];
    remarks.into_iter().flatten().collect()
}
