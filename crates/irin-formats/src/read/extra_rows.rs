//! Rows that are not data: units under the header, subtotals among the rows, and totals and notes below them.
//!
//! A row is judged by how its cells fit their columns. One that could be a case with a mistake in it stays, so
//! that the mistake is reported.

use std::ops::Range;

use super::column::is_declared_missing;
use super::scale::{is_missing_number, unit_of};
use super::spelling::Vocabulary;
use crate::Grid;
use crate::cell::{self, Decimal, Fault, quote};

/// The most rows of units or descriptions under a header.
const MOST_UNDER_HEADER: usize = 3;
/// The most rows of totals and notes below a table.
const MOST_BELOW: usize = 30;
/// How many rows of data a row is compared with.
const COMPARED_ROWS: usize = 200;

const TOTALS: &str =
    "total,totals,grand total,subtotal,sum,mean,average,avg,median,overall,gesamt,summe,totaal,totale,totalt";
/// These may also name a row, so they count only in a column of numbers, or below a gap or a total.
const OTHER_SUMMARIES: &str = "min,max,minimum,maximum,count,n,all,sd,std,stdev,std dev";

/// What is known of the cells of data before any is read.
pub(super) struct Context {
    pub(super) words: Vocabulary,
    pub(super) missing: Vec<String>,
}

/// How a cell compares with the others in its column.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
enum Fit {
    Empty,
    /// A reading among readings.
    Reading,
    /// A word that the column or the model also has.
    Category,
    /// A word among readings.
    Misfit,
    /// A new word among words, such as a name.
    Novel,
}

/// Rows to compare another with.
struct Body<'g> {
    grid: &'g Grid,
    rows: Range<usize>,
    context: &'g Context,
}

impl<'g> Body<'g> {
    fn is_empty(&self, text: &str) -> bool {
        cell::is_missing(text) || is_missing_number(text) || is_declared_missing(text, &self.context.missing)
    }

    fn cells(&self, column: usize) -> impl Iterator<Item = &'g str> + Clone {
        self.rows.clone().map(move |row| self.grid.cell(row, column)).filter(|text| !self.is_empty(text))
    }

    fn fit(&self, text: &str, column: usize) -> Fit {
        if self.is_empty(text) {
            return Fit::Empty;
        }
        let sample = self.cells(column).take(20);
        let is_numeric = 2 * sample.clone().filter(|it| is_reading(it) || unit_of(it).is_some()).count()
            > sample.clone().count();
        let has_their_unit =
            || unit_of(text).is_some_and(|unit| sample.clone().any(|it| unit_of(it) == Some(unit)));
        if is_numeric && (is_reading(text) || has_their_unit()) {
            Fit::Reading
        } else if self.context.words.find(text).is_some() || self.cells(column).any(|other| other == text) {
            Fit::Category
        } else if is_numeric {
            Fit::Misfit
        } else {
            Fit::Novel
        }
    }

    /// The filled cells of a row, each with its column and its fit.
    fn fits(&self, row: usize) -> Vec<(usize, &'g str, Fit)> {
        // The ends of a very wide row say as much as the whole.
        let is_compared = |column: usize| column.min(self.grid.width(row) - column) < 100;
        let cells = self.grid.row(row).enumerate().filter(|&(column, _)| is_compared(column));
        cells
            .map(|(column, text)| (column, text, self.fit(text, column)))
            .filter(|it| it.2 != Fit::Empty)
            .collect()
    }
}

fn is_reading(text: &str) -> bool {
    let is_word = |fault| matches!(fault, Fault::NotANumber | Fault::BrokenInterval | Fault::BrokenBelief);
    !cell::measurement(text, Decimal::Either).is_err_and(is_word) || cell::is_non_detect(text)
}

fn count(fits: &[(usize, &str, Fit)], fit: Fit) -> usize {
    fits.iter().filter(|it| it.2 == fit).count()
}

/// How many rows from `first` hold units or descriptions of the `width` columns.
pub(super) fn under_header(grid: &Grid, first: usize, width: usize, context: &Context) -> usize {
    let describes = |&row: &usize| {
        let fits = Body { grid, rows: row + 1..grid.rows().min(row + COMPARED_ROWS), context }.fits(row);
        let mut misfits = fits.iter().filter(|it| it.2 == Fit::Misfit).map(|it| it.1);
        let is_lone_word =
            |text: &str| fits.len() == 1 && width > 1 && !text.contains(|it: char| it.is_ascii_digit());
        let is_unit =
            |text: &str| text.contains(['/', '%', '°', 'µ', '(', '[']) && !text.starts_with(char::is_numeric);
        count(&fits, Fit::Reading) + count(&fits, Fit::Category) == 0
            && (count(&fits, Fit::Misfit) > 1 || misfits.any(|text| is_lone_word(text) || is_unit(text)))
    };
    (first..grid.rows()).take(MOST_UNDER_HEADER).take_while(describes).count()
}

/// Whether a row is the header again, as where files were joined, or a subtotal as Excel labels one.
#[inline]
pub(super) fn interrupts(grid: &Grid, row: usize, margin: usize, header: &[String]) -> bool {
    let first = grid.cell(row, margin);
    let is_header = || header.len() > 1 && grid.row(row).skip(margin).eq(header);
    let ends_group = |group| row > 0 && grid.cell(row - 1, margin) == group;
    (header.first().is_some_and(|name| name == first) && is_header())
        || (first.ends_with("otal")
            && (first == "Subtotal" || first.strip_suffix(" Total").is_some_and(ends_group)))
}

/// Takes totals and notes off the end of a table of `width` columns, and says what they were. `earlier` is
/// all of the table's other rows, if they are at hand.
pub(super) fn take_footer(
    grid: &mut Grid,
    width: usize,
    earlier: Option<&[&mut Grid]>,
    context: &Context,
) -> Option<String> {
    let end = (0..grid.rows()).rposition(|row| grid.width(row) > 0)? + 1;
    let (mut footer, mut is_set_off) = (None, false);
    for row in end.saturating_sub(MOST_BELOW).max(1)..end {
        is_set_off |= grid.width(row - 1) == 0 || grid.follows_empty_line(row);
        if grid.width(row) > 0 {
            let last = footer.unwrap_or(row);
            let body = Body { grid, rows: last.saturating_sub(COMPARED_ROWS)..last, context };
            let fits = body.fits(row);
            is_set_off = is_summary(&fits, is_set_off)
                || is_note(&body, &fits, width, is_set_off)
                || is_uncalculated_total(&body, &fits, width)
                || earlier.is_some_and(|earlier| is_sum(earlier, grid, last, &fits));
            footer = is_set_off.then_some(last);
        }
    }
    let first = footer?;
    let remark = remark(grid, first..end, "totals or notes");
    grid.drop_rows((0..first).rposition(|row| grid.width(row) > 0).map_or(0, |row| row + 1)..grid.rows());
    Some(remark)
}

/// Whether a row is labelled as a summary of the others, as by `Total:` or `Mean (n = 30)`.
fn is_summary(fits: &[(usize, &str, Fit)], is_set_off: bool) -> bool {
    let is_label = |&(_, text, fit): &(usize, &str, Fit)| {
        let label = text.split(['(', ':']).next().unwrap_or_default().trim().replace('.', "").to_lowercase();
        let is_among = |labels: &str| labels.split(',').any(|it| it == label);
        is_among(TOTALS) || (is_among(OTHER_SUMMARIES) && (is_set_off || fit == Fit::Misfit))
    };
    fits.first().is_some_and(is_label) && count(fits, Fit::Category) == 0
}

fn is_note(body: &Body<'_>, fits: &[(usize, &str, Fit)], width: usize, is_set_off: bool) -> bool {
    let Some(&(column, text, fit @ (Fit::Misfit | Fit::Novel))) = fits.first() else { return false };
    let is_marked = |text: &str| {
        text.contains(": ")
            || text.ends_with(':')
            || (text.starts_with(['#', '*', '†', '(']) && text.contains(' '))
    };
    let fitting = count(fits, Fit::Reading) + count(fits, Fit::Category);
    if is_marked(text) && !body.cells(column).any(is_marked) {
        let is_complete = fits.len() == width && fitting + 1 == width && fitting > 0 && fit == Fit::Novel;
        return !is_complete;
    }
    let is_long = || body.cells(column).all(|other| text.len() > other.len() * 3 / 2);
    let is_sentence =
        text.contains(' ') && !text.starts_with(char::is_numeric) && (fit == Fit::Misfit || is_long());
    let is_rule = text.len() > 2 && !text.contains(char::is_alphanumeric);
    width > 1 && fitting == 0 && (is_sentence || is_rule || (is_set_off && fits.len() < width))
}

/// Whether a row is only formulas with no result under columns of values, as polars writes a row of totals.
fn is_uncalculated_total(body: &Body<'_>, fits: &[(usize, &str, Fit)], width: usize) -> bool {
    let is_formula = |text: &str| text == cell::UNCALCULATED;
    (1..width).contains(&fits.len())
        && fits.iter().all(|&(column, text, _)| is_formula(text) && !body.cells(column).any(is_formula))
}

/// Whether a row's numbers are the sums of those above it, or some of them their means, whatever its label.
fn is_sum(earlier: &[&mut Grid], grid: &Grid, rows: usize, fits: &[(usize, &str, Fit)]) -> bool {
    let number = |text: &str| cell::number(text, Decimal::Either).ok();
    // How many numbers the row's sums add up, in all.
    let mut summed = 0.0;
    let mut summarises = |column: usize, text: &str| {
        let Some(own) = number(text) else { return false };
        let grids = earlier.iter().map(|it| (&**it, it.rows())).chain([(grid, rows)]);
        let above =
            grids.flat_map(|(grid, rows)| (0..rows).filter_map(move |row| number(grid.cell(row, column))));
        let (sum, largest, count) = above.fold((0.0, 0.0, 0.0), |(sum, largest, count), it: f64| {
            (sum + it, it.abs().max(largest), count + 1.0)
        });
        let decimals = text.rfind(['.', ',']).map_or(0, |mark| text.len() - mark - 1);
        let shows =
            |value: f64| (own - value).abs() <= 0.5 * 0.1_f64.powi(decimals as i32) + 1e-9 * value.abs();
        // A number that is far above many others is their sum by design, and not by chance.
        summed += if shows(sum) && sum.abs() > 2.0 * largest { count } else { 0.0 };
        shows(sum) || shows(sum / count)
    };
    let stands_out = |&(column, text, fit): &(usize, &str, Fit)| {
        let nearby =
            (rows.saturating_sub(COMPARED_ROWS)..rows).filter_map(|row| number(grid.cell(row, column)));
        fit == Fit::Reading && number(text).is_some_and(|own| nearby.map(f64::abs).all(|it| own.abs() > it))
    };
    // The quick tests come first, as nearly every row fails them.
    count(fits, Fit::Category) == 0
        && fits.iter().any(stands_out)
        && fits.iter().all(|&(column, text, fit)| fit != Fit::Reading || summarises(column, text))
        && summed >= 6.0
}

/// Says that these rows are passed over, and what they are taken for.
pub(super) fn remark(grid: &Grid, rows: Range<usize>, what: &str) -> String {
    let (first, last) = (grid.line(rows.start), grid.line(rows.end - 1));
    let lines =
        if first == last { format!("line {first} is") } else { format!("lines {first} to {last} are") };
    let text = grid.row(rows.start).find(|cell| !cell.is_empty()).unwrap_or_default();
    format!("{lines} passed over as {what}: {} (see --all-rows)", quote(text))
}
