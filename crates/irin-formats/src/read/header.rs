//! The names of a table's columns, and what the rows around its header say of them.

use std::collections::{HashMap, HashSet};

use super::extra_rows::{self, Context};
use super::heading::{Declared, LiteralNa};
use super::spelling::{fold, tidy};
use super::start::{self, Start};
use super::{ReadOptions, orange};
use crate::arrow::{Kind, is_index_name};
use crate::cell;
use crate::grid::{Source, Stored};
use crate::{Error, Grid, Result};

pub(super) struct Header {
    pub(super) names: Vec<String>,
    pub(super) declared: Vec<Declared>,
    /// The empty columns to the left of the table.
    pub(super) margin: usize,
    /// The row of names as it was written, if there was one.
    pub(super) row: Vec<String>,
    /// Whether the file names its columns.
    pub(super) is_given: bool,
    pub(super) remarks: Vec<String>,
}

impl Header {
    /// Names by its position each column that is not `given` a name.
    pub(super) fn new(mut given: Vec<String>, mut declared: Vec<Declared>) -> Self {
        for (column, (name, declared)) in given.iter_mut().zip(&mut declared).enumerate() {
            if name.is_empty() {
                (*name, declared.is_unnamed) = (positional_name(column), true);
            } else if is_index_name(name) {
                declared.kind = Kind::Index;
            }
        }
        Self { names: given, declared, margin: 0, row: Vec::new(), is_given: true, remarks: Vec::new() }
    }
}

/// The name of a column that has none.
pub(super) fn positional_name(column: usize) -> String {
    format!("column_{}", column + 1)
}

/// Takes everything above the data out of a table's first grid. The header is likely to have `known` names.
pub(super) fn take(
    source: &Source,
    grid: &mut Grid,
    options: &ReadOptions,
    known: &[String],
    context: Option<&Context>,
) -> Result<Header> {
    let is_orange =
        source.delimiter() == Some(b'\t') && options.header != Some(false) && orange::has_types(grid);
    let mut start = match is_orange {
        true => Start { row: 0, is_header: true },
        false => start::find(grid, &known.iter().map(|name| fold(name)).collect()),
    };
    start.row = if options.skip.is_some() { 0 } else { start.row };
    start.is_header = options.header.unwrap_or(start.is_header);
    let (line, mut remarks) = (grid.line(start.row), remarks(grid, start, options));
    let margin = margin(grid, start, source.is_workbook());
    let row: Vec<String> =
        grid.row(start.row).skip(margin).filter(|_| start.is_header).map(Into::into).collect();
    let mut given: Vec<String> = match start.is_header {
        true => row.iter().map(|name| tidy(name)).collect(),
        false => vec![String::new(); usual_width(grid, start.row) - margin],
    };
    let mut data = start.row + usize::from(start.is_header);
    if start.is_header && margin == 0 && lacks_name_for_row_names(source, grid, start.row) {
        given.insert(0, String::new());
        remarks.push(
            "the header is one name short, so the first column names the rows, as R writes them".into(),
        );
    }
    let mut declared = vec![Declared::default(); given.len()];
    if is_orange {
        data = orange::read_types(grid, &mut declared);
    } else if start.is_header {
        orange::read_prefixes(&mut given, &mut declared);
        let below = context.map_or(0, |context| extra_rows::under_header(grid, data, given.len(), context));
        let neighbours =
            [(below > 0).then_some((start.row, data)), start.row.checked_sub(1).map(|it| (it, start.row))];
        let mut joined =
            neighbours.into_iter().flatten().map(|rows| joined_names(grid, rows, margin, given.len()));
        match first_repeat(&given).and_then(|_| joined.find(|names| first_repeat(names).is_none())) {
            Some(names) => {
                given = names;
                remarks.push("the header has two rows, whose names are joined".into());
            }
            None => remarks
                .extend((below > 0).then(|| extra_rows::remark(grid, data..data + below, "units or notes"))),
        }
        data += below;
    }
    let mut header = Header::new(given, declared);
    if let Some(name) = first_repeat(&header.names) {
        let problem = irin::Error::DuplicateColumn { name: name.clone() };
        let hint = "rename one or, if this is not the header, give --skip or --no-header";
        return Err(Error::on_line(&source.name, line, format!("{problem}; {hint}")));
    }
    grid.drop_rows(0..data);
    if grid.has_stored() {
        mark_literal_na(grid, margin, &mut header.declared);
    }
    Ok(Header { margin, row, is_given: start.is_header, remarks, ..header })
}

fn first_repeat(names: &[String]) -> Option<&String> {
    let mut seen = HashSet::new();
    names.iter().find(|name| !name.is_empty() && !seen.insert(*name))
}

/// Names from two rows, of which the upper names groups of columns at each group's first.
fn joined_names(grid: &Grid, (upper, lower): (usize, usize), margin: usize, width: usize) -> Vec<String> {
    let mut uses: HashMap<&str, usize> = HashMap::new();
    grid.row(lower).for_each(|name| *uses.entry(name).or_default() += 1);
    let mut group = "";
    let name = |column| {
        group = Some(grid.cell(upper, column)).filter(|it| !it.is_empty()).unwrap_or(group);
        match grid.cell(lower, column) {
            "" => tidy(grid.cell(upper, column)),
            own if own == group || (grid.cell(upper, column).is_empty() && uses[own] == 1) => tidy(own),
            own => tidy(&format!("{group} {own}")),
        }
    };
    (margin..margin + width).map(name).collect()
}

/// The empty columns to the left of the table. In text with no header, from its first line, they may be
/// attributes of which nothing is known.
fn margin(grid: &Grid, start: Start, is_workbook: bool) -> usize {
    let indents = (start.row..grid.rows()).filter_map(|row| grid.row(row).position(|cell| !cell.is_empty()));
    let may_have_one = start.is_header || is_workbook || grid.line(start.row) > 1;
    let is_indented = may_have_one && grid.cell(start.row, 0).is_empty();
    is_indented.then(|| indents.min()).flatten().unwrap_or(0)
}

/// The width of a table with no header: the greatest that more than a stray row has.
fn usual_width(grid: &Grid, first: usize) -> usize {
    let mut widths: Vec<usize> =
        (first..grid.rows()).map(|row| grid.width(row)).filter(|&it| it > 0).collect();
    widths.sort_unstable();
    widths.get(widths.len() * 9 / 10).map_or(0, |&usual| usual.max(grid.width(first)))
}

/// R's `write.table` starts each row with its name, and gives those names no heading, not even an empty one.
fn lacks_name_for_row_names(source: &Source, grid: &Grid, header: usize) -> bool {
    let (rows, mut seen) = (header + 1..grid.rows(), HashSet::new());
    let is_longer =
        |row| grid.width(row) == grid.width(header) + 1 || (grid.is_padded(row) && grid.width(row) > 0);
    // In a file with commas between its cells, one cell too many is more often a comma inside a cell.
    let is_name = |row| source.delimiter() != Some(b',') || grid.stored(row, 0) == Stored::Quoted;
    !source.is_workbook()
        && !grid.is_padded(header)
        && rows.clone().any(|row| grid.width(row) > grid.width(header))
        && rows.clone().all(|row| is_longer(row) && is_name(row) && seen.insert(grid.cell(row, 0)))
}

/// Finds the columns whose quotation marks tell the word `NA` from a missing cell.
fn mark_literal_na(grid: &Grid, margin: usize, declared: &mut [Declared]) {
    let (mut has_bare_cells, mut quoted) = (false, Vec::new());
    for column in margin..margin + declared.len() {
        let is_quoted = |&row: &usize| grid.stored(row, column) == Stored::Quoted;
        let filled = || (0..grid.rows().min(1000)).filter(|&row| !grid.cell(row, column).is_empty());
        let others = || filled().filter(|&row| !cell::is_missing(grid.cell(row, column))).take(100);
        let are_numbers = others().any(|row| start::is_measurement(grid.cell(row, column)));
        if are_numbers && filled().any(|row| is_quoted(&row) && grid.cell(row, column) == "NA") {
            return;
        }
        has_bare_cells |= filled().any(|row| !is_quoted(&row));
        if !are_numbers && others().next().is_some() && others().all(|row| is_quoted(&row)) {
            quoted.push((column, others().all(|row| is_like_na(grid.cell(row, column)))));
        }
    }
    // Where every cell is quoted, the marks say nothing, and only the other words can.
    for (column, _) in quoted.into_iter().filter(|&(_, are_like_it)| has_bare_cells || are_like_it) {
        declared[column - margin].literal_na = LiteralNa::WhereQuoted;
    }
}

/// Whether a word is a short code in capitals, such as `EU`, beside which `NA` may be another.
pub(super) fn is_like_na(word: &str) -> bool {
    (2..=5).contains(&word.len())
        && word.bytes().all(|byte| byte.is_ascii_uppercase())
        && !["TRUE", "FALSE", "YES", "MALE", "LOW", "HIGH", "POS", "NEG"].contains(&word)
}

fn remarks(grid: &Grid, start: Start, options: &ReadOptions) -> Vec<String> {
    let (line, is_guess) = (grid.line(start.row), options.header.is_none());
    let numbers = grid.row(start.row).filter(|cell| start::is_measurement(cell)).count();
    let remarks = [
        (start.row > 0).then(|| format!("the table starts on line {line} (see --skip)")),
        (start.is_header && is_guess && 2 * numbers > grid.width(start.row))
            .then(|| format!("the numbers on line {line} are read as names (see --no-header)")),
        (!start.is_header && is_guess)
            .then(|| "there is no header, so columns go by position (see --header)".into()),
    ];
    remarks.into_iter().flatten().collect()
}
