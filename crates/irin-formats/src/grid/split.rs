//! A block of delimited text into cells.

use csv_core::{ReadRecordResult, Reader, ReaderBuilder};
use fearless_simd::{Level, dispatch, prelude::*, u8x64};
use memchr::{memchr, memchr_iter, memchr2, memchr3};

use super::{Grid, Stored};

/// The number of line breaks, which may be LF, CRLF or CR.
pub(super) fn line_breaks(text: &[u8]) -> usize {
    let lone_returns = memchr_iter(b'\r', text).filter(|&at| text.get(at + 1) != Some(&b'\n'));
    memchr_iter(b'\n', text).count() + lone_returns.count()
}

/// The lines, each with its line break.
pub(super) fn lines(mut text: &[u8]) -> impl Iterator<Item = &[u8]> {
    std::iter::from_fn(move || {
        let length = memchr2(b'\n', b'\r', text)
            .map_or(text.len(), |at| at + if text[at..].starts_with(b"\r\n") { 2 } else { 1 });
        text.split_off(..length).filter(|line| !line.is_empty())
    })
}

/// The lines without their breaks, each with its number, of which the first is `first`.
pub(super) fn numbered_lines(mut text: &str, first: usize) -> impl Iterator<Item = (usize, &str)> {
    (first..).zip(lines(text.as_bytes()).map(move |bytes| {
        let (line, rest) = text.split_at(bytes.len());
        text = rest;
        line.trim_end_matches(['\n', '\r'])
    }))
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
    while let Some((line, fields)) = records.next() {
        let is_blank_line =
            fields.ends.len() == 1 && !fields.text.is_empty() && fields.text.trim().is_empty();
        if !is_blank_line {
            fields.push_rejoined(&mut grid, delimiter);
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

/// One row, as its delimiters cut it.
#[derive(Clone, Copy)]
pub(super) struct Fields<'r> {
    /// The fields' text, end to end.
    pub(super) text: &'r str,
    pub(super) ends: &'r [usize],
    /// Whether each was in quotation marks. It is empty if none was.
    pub(super) quoted: &'r [bool],
}

impl<'r> Fields<'r> {
    #[inline]
    fn get(self, at: usize) -> &'r str {
        &self.text[if at == 0 { 0 } else { self.ends[at - 1] }..self.ends[at]]
    }

    #[inline]
    fn is_quoted(self, at: usize) -> bool {
        self.quoted.get(at) == Some(&true)
    }

    /// People leave `[1.2, 3.4]` unquoted, and put a space before an opening quotation mark. A CSV parser
    /// splits both at their commas, and this puts them together again.
    pub(super) fn push_rejoined(self, grid: &mut Grid, delimiter: u8) {
        let mut first = 0;
        while first < self.ends.len() {
            let (text, is_quoted) = (self.get(first), self.is_quoted(first));
            let may_open = !is_quoted && matches!(text.as_bytes().first(), Some(b'[' | b'{' | b' ' | b'\t'));
            let Some(last) = may_open.then(|| self.closing(first)).flatten() else {
                grid.push_stored(text, if is_quoted { Stored::Quoted } else { Stored::Bare });
                first += 1;
                continue;
            };
            let start = grid.text.len();
            for at in first..=last {
                grid.text.extend((at > first).then_some(char::from(delimiter)));
                grid.text.push_str(self.get(at));
            }
            match grid.text[start..].trim().strip_prefix('"').and_then(|it| it.strip_suffix('"')) {
                Some(inside) => {
                    let unquoted = inside.replace("\"\"", "\"");
                    grid.text.truncate(start);
                    grid.push_stored(&unquoted, Stored::Quoted);
                }
                None => grid.end_cell(),
            }
            first = last + 1;
        }
    }

    /// The field that closes the bracket or quotation mark with which field `first` starts.
    fn closing(self, first: usize) -> Option<usize> {
        /// More pieces than a belief distribution is likely to have.
        const MOST_PIECES: usize = 64;
        let opening = self.get(first).trim_start();
        let (closers, openers): (&[char], &[char]) = match opening.as_bytes().first()? {
            b'[' => (&[']', ')'], &['[', '(', '{']),
            b'{' => (&['}'], &['{']),
            b'"' => (&['"'], &[]),
            _ => return None,
        };
        if opening[1..].contains(closers) {
            return Some(first);
        }
        // Only the names in a belief distribution may be quoted.
        let continues =
            |&at: &usize| !self.get(at).contains(openers) && (closers == ['}'] || !self.is_quoted(at));
        let later = first + 1..self.ends.len().min(first + MOST_PIECES);
        later.take_while(continues).find(|&at| self.get(at).trim_end().ends_with(closers))
    }
}

/// The rows of some text, each with its line.
struct Records<'t> {
    rest: &'t [u8],
    line: usize,
    has_quotes: bool,
    parser: Reader,
    text: Vec<u8>,
    ends: Vec<usize>,
    quoted: Vec<bool>,
}

impl<'t> Records<'t> {
    fn new(text: &'t str, delimiter: u8, line: usize) -> Self {
        let rest = text.as_bytes();
        let parser = ReaderBuilder::new().delimiter(delimiter).build();
        let has_quotes = memchr(b'"', rest).is_some();
        let (text, ends) = (vec![0; rest.len() + 1], vec![0; 64]);
        Self { rest, line, has_quotes, parser, text, ends, quoted: Vec::new() }
    }

    fn next(&mut self) -> Option<(usize, Fields<'_>)> {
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
        let (text, ends) = (&self.text[..written], &self.ends[..cells]);
        self.quoted.clear();
        // The parser does not say which fields were quoted, but their lengths say where each began.
        let (mut at, mut start) = (0, 0);
        for &end in ends.iter().filter(|_| length >= written + cells) {
            let is_quoted = row.get(at) == Some(&b'"');
            let marks =
                if is_quoted { 2 + text[start..end].iter().filter(|&&it| it == b'"').count() } else { 0 };
            (at, start) = (at + end - start + marks + 1, end);
            self.quoted.push(is_quoted);
        }
        Some((line, Fields { text: str::from_utf8(text).ok()?, ends, quoted: &self.quoted }))
    }
}
