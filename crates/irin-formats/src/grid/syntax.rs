//! How a text file separates its cells.

use std::borrow::Cow;
use std::collections::HashMap;

use super::split::split;
use super::{Grid, arff, spaced};
use crate::cell::{self, Decimal};

/// A line, and what is wrong on it.
pub(super) type LineError = (usize, String);

pub(super) enum Syntax {
    /// One character ends each cell, as in RFC 4180.
    Delimited(u8),
    /// Any run of blanks ends a cell.
    Spaced,
    Arff(arff::Attributes),
}

impl Syntax {
    /// Splits whole rows, of which the first is on `line`.
    pub(super) fn split(&self, text: &str, line: usize) -> Result<Grid, LineError> {
        match self {
            Self::Delimited(delimiter) => Ok(split(&with_doubled_quotes(text, *delimiter), *delimiter, line)),
            Self::Spaced => spaced::split(text, line),
            Self::Arff(attributes) => attributes.split(text, line),
        }
    }

    /// The syntax of a file that starts so. The `earlier` delimiter is tried beside the usual ones.
    pub(super) fn guess(start: &[u8], given: Option<u8>, earlier: Option<u8>) -> Self {
        let end = memchr::memchr2_iter(b'\n', b'\r', start).nth(400).unwrap_or(start.len());
        let sample = String::from_utf8_lossy(&start[..end]);
        let delimiter = given.unwrap_or_else(|| delimiter(&sample, earlier.filter(|&it| it != b' ')));
        if delimiter != b' ' && (given.is_some() || !has_spaces_between_cells(&sample, delimiter)) {
            return Self::Delimited(delimiter);
        }
        // Two spaces in a row are an empty cell only if the rows then agree better than otherwise.
        let single = Agreement::of(&split(&sample, b' ', 1)).rows;
        let by_runs = spaced::split(&sample, 1).map_or(0, |grid| Agreement::of(&grid).rows);
        if single > by_runs { Self::Delimited(b' ') } else { Self::Spaced }
    }
}

/// R's `write.table` writes a quotation mark inside a cell as `\"`. In RFC 4180 those two could only be followed
/// by another mark, or by the cell's end.
fn with_doubled_quotes(text: &str, delimiter: u8) -> Cow<'_, str> {
    let is_escape = |at: usize| match text.as_bytes()[at + 1..] {
        [b'"', next, ..] => ![b'"', delimiter, b'\n', b'\r'].contains(&next),
        _ => false,
    };
    if memchr::memchr_iter(b'\\', text.as_bytes()).any(is_escape) {
        text.replace("\\\"", "\"\"").into()
    } else {
        text.into()
    }
}

/// How well some rows agree on their number of cells.
struct Agreement {
    /// The rows that have several cells.
    split: usize,
    /// The most rows that have one same number of them.
    rows: usize,
}

impl Agreement {
    fn of(grid: &Grid) -> Self {
        let mut counts: HashMap<usize, usize> = HashMap::new();
        let widths = (0..grid.rows()).map(|row| grid.width(row));
        widths.filter(|&width| width > 1).for_each(|width| *counts.entry(width).or_default() += 1);
        Self { split: counts.values().sum(), rows: counts.into_values().max().unwrap_or(0) }
    }
}

fn beside_quotes(sample: &str, delimiter: u8) -> usize {
    let is_beside = |pair: &&[u8]| *pair == [b'"', delimiter] || *pair == [delimiter, b'"'];
    sample.as_bytes().windows(2).filter(is_beside).count()
}

/// The delimiter that splits most rows into the same number of cells. A tie goes to the one that stands
/// beside quotation marks, and then against the comma, which may be a decimal mark.
fn delimiter(sample: &str, earlier: Option<u8>) -> u8 {
    let scored = [b',', b'|', b';', b'\t'].into_iter().chain(earlier).filter_map(|delimiter| {
        let Agreement { split, rows } = Agreement::of(&split(sample, delimiter, 1));
        // Empty cells at their ends shorten rows, so a row that splits at all counts for something.
        (split > 0).then_some((split + rows, delimiter))
    });
    scored.max_by_key(|&(score, delimiter)| (score, beside_quotes(sample, delimiter))).map_or(b',', |it| it.1)
}

/// Whether spaces separate the cells, and not the words in the cells that `delimiter` makes.
fn has_spaces_between_cells(sample: &str, delimiter: u8) -> bool {
    let delimited = split(sample, delimiter, 1);
    let quotes_show_it = sample.contains("\" \"") && beside_quotes(sample, delimiter) == 0;
    if !quotes_show_it && 2 * Agreement::of(&delimited).split >= delimited.rows() {
        return false;
    }
    let Ok(spaced) = spaced::split(sample, 1) else { return false };
    let is_one_value = |&row: &usize| cell::measurement(delimited.cell(row, 0), Decimal::Either).is_ok();
    // One word above rows such as `5.1 cm`, or anything above rows such as `5 ± 0.2`, names one column.
    spaced.rows() > 0
        && spaced.width(0) > 1
        && 2 * Agreement::of(&spaced).rows >= spaced.rows()
        && 2 * (0..delimited.rows()).filter(is_one_value).count() < delimited.rows()
}
