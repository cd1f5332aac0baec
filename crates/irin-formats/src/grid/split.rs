//! A block of delimited text into cells.

use std::collections::HashMap;

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use memchr::{memchr, memchr_iter, memchr3};

use super::Grid;

/// The number of line breaks, which may be LF, CRLF or CR.
pub(super) fn line_breaks(text: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', text).count() + lone_returns.count()
}

/// Splits whole rows, of which the first is on `line`.
pub(super) fn split(text: &str, delimiter: u8, line: usize) -> Grid {
    let mut grid = Grid { semicolons: delimiter == b';', ..Grid::default() };
    if memchr3(b'"', b'[', b'{', text.as_bytes()).is_none() {
        dispatch!(Level::new(), simd => split_bare(simd, &mut grid, text, delimiter, line));
        return grid;
    }
    grid.text.reserve(text.len());
    let mut records = Records::new(text, delimiter, line);
    while let Some((line, text, ends)) = records.next() {
        let is_blank_line = ends.len() == 1 && !text.is_empty() && text.trim().is_empty();
        if !is_blank_line {
            push_rejoined(&mut grid, text, ends, delimiter);
            grid.end_row(line);
        }
    }
    grid
}

/// With no quotes or brackets every delimiter and line break ends a cell, so 64 bytes are searched at once.
#[inline(always)]
fn split_bare<S: Simd>(simd: S, grid: &mut Grid, text: &str, delimiter: u8, mut line: usize) {
    // Zeros make the length a multiple of 64, after a line break to end the last row.
    grid.text.reserve(text.len() + 65);
    grid.text.extend([text, "\n"]);
    grid.text.extend(std::iter::repeat_n('\0', 64 - grid.text.len() % 64));
    grid.ends.reserve(text.len() / 4);
    for start in (0..grid.text.len()).step_by(64) {
        let bytes = u8x64::from_slice(simd, &grid.text.as_bytes()[start..start + 64]);
        let breaks = (bytes.simd_eq(b'\n') | bytes.simd_eq(b'\r')).to_bitmask();
        let mut marks = bytes.simd_eq(delimiter).to_bitmask() | breaks;
        while marks != 0 {
            let offset = marks.trailing_zeros();
            marks &= marks - 1;
            let at = start + offset as usize;
            grid.ends.push(at);
            if breaks >> offset & 1 == 0 {
                continue;
            }
            if grid.ends.len() == grid.next_cell + 1 && grid.text_of(grid.next_cell).is_empty() {
                grid.next_cell += 1;
            } else {
                grid.end_row(line);
            }
            line += usize::from(!grid.text.as_bytes()[at..].starts_with(b"\r\n"));
        }
    }
}

/// People leave `[1.2, 3.4]` unquoted, and put a space before an opening quotation mark. A CSV parser
/// splits both at their commas, and this puts them together again.
fn push_rejoined(grid: &mut Grid, text: &str, ends: &[usize], delimiter: u8) {
    /// More pieces than a belief distribution is likely to have.
    const MOST_PIECES: usize = 64;
    let cell = |at: usize| &text[if at == 0 { 0 } else { ends[at - 1] }..ends[at]];
    let mut first = 0;
    while first < ends.len() {
        let opening = cell(first).trim_start();
        let closers: &[char] = match opening.as_bytes().first() {
            Some(b'[') => &[']', ')'],
            Some(b'{') => &['}'],
            Some(b'"') if opening.len() < cell(first).len() => &['"'],
            _ => {
                grid.push_cell(cell(first));
                first += 1;
                continue;
            }
        };
        let closes = |&at: &usize| {
            if at == first { opening[1..].contains(closers) } else { cell(at).trim_end().ends_with(closers) }
        };
        let candidates = first..ends.len().min(first + MOST_PIECES);
        let reopens = |&at: &usize| at > first && cell(at).trim_start().starts_with(['[', '{']);
        let last = candidates.take_while(|at| !reopens(at)).find(closes).unwrap_or(first);
        let start = grid.text.len();
        for at in first..=last {
            grid.text.extend((at > first).then_some(char::from(delimiter)));
            grid.text.push_str(cell(at));
        }
        if closers == ['"']
            && let Some(inside) =
                grid.text[start..].trim().strip_prefix('"').and_then(|it| it.strip_suffix('"'))
        {
            let unquoted = inside.replace("\"\"", "\"");
            grid.text.replace_range(start.., &unquoted);
        }
        grid.end_cell();
        first = last + 1;
    }
}

/// The rows of some text, each as its line, its cells' text end to end, and where each cell ends.
struct Records<'t> {
    rest: &'t [u8],
    line: usize,
    has_quotes: bool,
    parser: Reader,
    text: Vec<u8>,
    ends: Vec<usize>,
}

impl<'t> Records<'t> {
    fn new(text: &'t str, delimiter: u8, line: usize) -> Self {
        let rest = text.as_bytes();
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        let has_quotes = memchr(b'"', rest).is_some();
        Self { rest, line, has_quotes, parser, text: vec![0; rest.len() + 1], ends: vec![0; 64] }
    }

    fn next(&mut self) -> Option<(usize, &str, &[usize])> {
        while let [first @ (b'\n' | b'\r'), rest @ ..] = self.rest {
            self.line += usize::from(*first == b'\n' || rest.first() != Some(&b'\n'));
            self.rest = rest;
        }
        let (mut read, mut written, mut cells) = (0, 0, 0);
        loop {
            let (result, more_read, more_written, more_cells) = self.parser.read_record(
                &self.rest[read..],
                &mut self.text[written..],
                &mut self.ends[cells..],
            );
            (read, written, cells) = (read + more_read, written + more_written, cells + more_cells);
            match result {
                ReadRecordResult::Record => break,
                ReadRecordResult::End | ReadRecordResult::OutputFull => return None,
                ReadRecordResult::OutputEndsFull => self.ends.resize(2 * cells, 0),
                ReadRecordResult::InputEmpty => {}
            }
        }
        // The line break that ended the row is left to be counted with those after it.
        let length = read - usize::from(matches!(self.rest[..read], [.., b'\n' | b'\r']));
        let (row, rest) = self.rest.split_at(length);
        let line = self.line;
        self.line += if self.has_quotes { line_breaks(row) } else { 0 };
        self.rest = rest;
        Some((line, str::from_utf8(&self.text[..written]).ok()?, &self.ends[..cells]))
    }
}

/// The delimiter that splits most of the first rows into the same number of cells. A tie goes to the one
/// that stands beside quotation marks, and then against the comma, which may be a decimal mark.
pub(super) fn guess_delimiter(start: &[u8], earlier: Option<u8>) -> u8 {
    let end = memchr::memchr2_iter(b'\n', b'\r', start).nth(400).unwrap_or(start.len());
    let sample = String::from_utf8_lossy(&start[..end]);
    let agreement = |delimiter: u8| {
        let grid = split(&sample, delimiter, 1);
        let widths = || (0..grid.rows()).map(|row| grid.width(row));
        let mut counts: HashMap<usize, usize> = HashMap::new();
        widths().filter(|&width| width > 1).for_each(|width| *counts.entry(width).or_default() += 1);
        // Empty cells at their ends shorten rows, so a row that splits at all counts for something.
        counts.values().sum::<usize>() + counts.values().max().unwrap_or(&0)
    };
    let beside_quotes = |delimiter: u8| {
        start[..end].windows(2).filter(|&pair| pair == [b'"', delimiter] || pair == [delimiter, b'"']).count()
    };
    let candidates = [b',', b'|', b';', b'\t'].into_iter().chain(earlier);
    let scored =
        candidates.map(|delimiter| (agreement(delimiter), delimiter)).filter(|(score, _)| *score > 0);
    scored.max_by_key(|&(score, delimiter)| (score, beside_quotes(delimiter))).map_or(b',', |best| best.1)
}
