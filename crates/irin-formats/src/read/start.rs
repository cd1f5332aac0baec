//! Finding where a table starts below any titles, and whether its first row is a header.

use std::collections::{HashMap, HashSet};

use super::spelling::fold;
use crate::Grid;
use crate::cell::{self, Decimal, Fault};

/// How far down the header may be, and how many rows are compared with it.
const SAMPLE_ROWS: usize = 200;

/// How many titles there may be that are as wide as the table.
const TITLE_ROWS: usize = 30;
/// How many columns at each end of a row are compared.
const SAMPLE_COLUMNS: usize = 100;

/// Where a table starts.
#[derive(Debug, Clone, Copy)]
pub(super) struct Start {
    pub(super) row: usize,
    pub(super) is_header: bool,
}

/// Finds the start of the table. `known` holds folded names that a header is expected to have.
pub(super) fn find(grid: &Grid, known: &HashSet<String>) -> Start {
    let sample = 0..grid.rows().min(SAMPLE_ROWS);
    if !known.is_empty() {
        let matches = |row: usize| grid.row(row).filter(|cell| known.contains(&fold(cell))).count();
        let best = sample.clone().map(|row| (matches(row), row)).rev().max_by_key(|(count, _)| *count);
        // One word in common may be chance, as with a class called "class" or a column called 1.
        if let Some((count, row)) = best.filter(|&(count, _)| count > 0)
            && (2 * count > known.len().min(grid.width(row)) || !is_data(grid, row))
        {
            return Start { row, is_header: true };
        }
    }
    let row = first_full_row(grid, sample);
    let row = header_below_wide_titles(grid, row).unwrap_or(row);
    Start { row, is_header: !is_data(grid, row) }
}

/// The first row that is about as full as the table is wide. Those above it are titles.
fn first_full_row(grid: &Grid, sample: std::ops::Range<usize>) -> usize {
    let filled = |row: usize| grid.row(row).filter(|cell| !cell.is_empty()).count();
    let mut counts: HashMap<usize, usize> = HashMap::new();
    sample
        .clone()
        .filter(|&row| filled(row) > 0)
        .for_each(|row| *counts.entry(filled(row)).or_default() += 1);
    let usual = counts.into_iter().max_by_key(|&(width, rows)| (width > 1, rows, width)).map_or(0, |it| it.0);
    // A column of row numbers often has no name.
    let is_full =
        |&row: &usize| filled(row) + usize::from(grid.cell(row, 0).is_empty() && filled(row) > 1) >= usual;
    let full = sample.clone().find(is_full).unwrap_or(0);
    if is_data(grid, full) {
        // A header with unnamed columns, or data with empty cells, may lie just above.
        let above = (0..full).rev().take_while(|&row| filled(row) > 1 || is_data(grid, row));
        let mut first = full;
        for row in above {
            match is_data(grid, row) {
                true => first = row,
                false if 2 * filled(row) >= usual => return row,
                false => break,
            }
        }
        return first;
    }
    // A comment with commas in it can be as wide as the table.
    let is_comment = |&row: &usize| grid.cell(row, 0).starts_with('#') && !is_data(grid, row + 1);
    (full..sample.end - 1).find(|row| !is_comment(row)).unwrap_or(full)
}

/// A header further down than `first`, if a gap or a line such as `Date:` sets it off from the rows above,
/// and none of those has numbers where the table does.
fn header_below_wide_titles(grid: &Grid, first: usize) -> Option<usize> {
    let pattern = |row: usize| grid.row(row).map(is_measurement);
    (first + 1..(grid.rows() - 1).min(first + TITLE_ROWS)).find(|&row| {
        let is_gap = grid.width(row - 1) == 0 || grid.line(row) > grid.line(row - 1) + 1;
        (is_gap || grid.cell(row - 1, 0).ends_with(':'))
            && grid.width(row) >= grid.width(row + 1)
            && grid.row(row).skip(1).all(|name| !cell::is_missing(name))
            && !pattern(row).any(|is_number| is_number)
            && pattern(row + 1).any(|is_number| is_number)
            && !is_data(grid, row)
            && !(first..row).any(|above| pattern(above).eq(pattern(row + 1)))
    })
}

pub(super) fn is_measurement(text: &str) -> bool {
    !cell::is_missing(text) && cell::measurement(text, Decimal::Point) != Err(Fault::NotANumber)
}

/// Whether a row looks like the rows below it, and so is not their header.
fn is_data(grid: &Grid, row: usize) -> bool {
    let below = row + 1..grid.rows().min(row + SAMPLE_ROWS);
    let mut numbers = Vec::new();
    let (mut names_numbers, mut recurring, mut strangers) = (0, 0, 0);
    let is_sampled = |column: usize| column.min(grid.width(row) - column) < SAMPLE_COLUMNS;
    for (column, own) in
        grid.row(row).enumerate().filter(|&(at, own)| is_sampled(at) && !cell::is_missing(own))
    {
        let others = || below.clone().map(|row| grid.cell(row, column)).filter(|it| !cell::is_missing(it));
        if is_measurement(own) {
            numbers.push(cell::number(own, Decimal::Point).unwrap_or(f64::NAN));
        } else if others().take(9).filter(|it| is_measurement(it)).count() * 2 > others().take(9).count() {
            names_numbers += 1;
        } else if others().any(|other| other == own) {
            recurring += 1;
        } else if others().collect::<HashSet<_>>().len() * 3 <= others().count() && others().count() > 0 {
            strangers += 1;
        }
    }
    if numbers.is_empty() {
        return names_numbers == 0 && recurring > 0 && strangers == 0;
    }
    // Columns may be named 0, 1, 2, or by year or wavelength.
    let is_ordered = numbers.is_sorted_by(|a, b| a < b) || numbers.is_sorted_by(|a, b| a > b);
    let counts_up = numbers.len() > 2
        && numbers.iter().zip(0..).take(SAMPLE_COLUMNS / 2).all(|(&it, n)| it == f64::from(n));
    let is_series = numbers.len() > 5 || (numbers.len() > 1 && numbers.iter().all(|it| it.fract() == 0.0));
    let numbered_header = recurring == 0 && (counts_up || (is_ordered && is_series && strangers > 0));
    !numbered_header && (names_numbers == 0 || (numbers.len() > names_numbers && !is_ordered))
}
