//! Text files: decoded, cut into blocks of whole rows, and split into cells on every thread.

use std::fs::File;
use std::io::{Cursor, Read, Seek};
use std::ops::Range;

use encoding_rs::{Encoding, UTF_8};
use encoding_rs_io::DecodeReaderBytesBuilder;
use memchr::{memchr, memchr2, memrchr, memrchr2};
use rayon::prelude::*;

use super::source::parts_at_once;
use super::split::{line_breaks, lines};
use super::syntax::Syntax;
use super::{Grid, Layout, arff, encoding};
use crate::{Error, Result, limits};

/// Small enough that a block and what is made from it stay in a core's cache.
const BLOCK_BYTES: usize = 1 << 17;
/// The first block holds the header and the rows that guesses rest on, even if they are long.
const FIRST_BLOCK_BYTES: usize = 1 << 20;
/// The last block holds any notes below the table, and rows to compare them with.
const LAST_BLOCK_BYTES: usize = 1 << 14;

pub(super) const UNCLOSED: &str = "a quotation mark opens a cell here and is not closed at the cell's end";

pub(super) struct Delimited {
    /// UTF-8, unless the file broke the promise of its first part.
    input: Box<dyn Read + Send>,
    /// Shares its position with `input`.
    file: Option<File>,
    /// Text that has been read and is not yet in a block.
    pending: Vec<u8>,
    /// The line on which `pending` starts.
    line: usize,
    pub(super) has_ended: bool,
    pub(super) syntax: Syntax,
    pub(super) guessed_encoding: Option<&'static str>,
}

impl Delimited {
    /// Reads `start` and then `rest`.
    pub(super) fn open(
        name: &str,
        start: Vec<u8>,
        rest: Box<dyn Read + Send>,
        file: Option<File>,
        layout: &Layout,
    ) -> Result<Self> {
        let earlier = layout.earlier.as_deref();
        let guess = encoding::guess(&start, &layout.expected_words);
        let earlier_label = earlier.and_then(|it| it.encoding.as_deref()).filter(|_| guess != UTF_8);
        let encoding = (layout.encoding.as_deref().or(earlier_label).map_or(Ok(guess), encoding::named))
            .map_err(|problem| Error::content(name, problem))?;
        let is_guess = layout.encoding.is_none() && encoding != UTF_8 && Encoding::for_bom(&start).is_none();
        // UTF-8 passes through untouched, so that a bad byte is reported and never replaced.
        let input = DecodeReaderBytesBuilder::new()
            .encoding(Some(encoding).filter(|&encoding| encoding != UTF_8))
            .bom_override(true)
            .utf8_passthru(true)
            .strip_bom(true)
            .build(Cursor::new(start).chain(rest));
        let mut reader = Self {
            input: Box::new(input),
            file,
            pending: Vec::new(),
            line: 1,
            has_ended: false,
            syntax: Syntax::Delimited(b','),
            guessed_encoding: is_guess.then(|| encoding.name()),
        };
        reader.fill(name, FIRST_BLOCK_BYTES)?;
        reader.syntax = if arff::is_arff(&reader.pending) {
            Syntax::Arff(reader.take_declarations(name)?)
        } else {
            let declared = reader.take_separator_line();
            reader.take_comments();
            Syntax::guess(&reader.pending, layout.delimiter.or(declared), earlier.and_then(|it| it.delimiter))
        };
        Ok(reader)
    }

    fn pass_over(&mut self, bytes: usize) {
        self.line += line_breaks(&self.pending[..bytes]);
        self.pending.drain(..bytes);
    }

    fn take_declarations(&mut self, name: &str) -> Result<arff::Attributes> {
        loop {
            let ended = self.fill(name, self.pending.len())?;
            let length = arff::declarations_length(&self.pending);
            let known = length.unwrap_or(self.pending.len());
            limits::check_bytes(name, "the part before @data", known, limits::DECLARATION_BYTES)?;
            match length {
                Some(length) if ended || length < self.pending.len() => {
                    let attributes = arff::Attributes::parse(as_text(name, &self.pending[..length], 1)?)
                        .map_err(|(line, problem)| Error::on_line(name, line, problem))?;
                    self.pass_over(length);
                    return Ok(attributes);
                }
                _ if ended => return Err(Error::content(name, "this ARFF file has no @data line")),
                _ => {}
            }
        }
    }

    /// Passes over the comments above a table. The last one stays, as it may be the header.
    fn take_comments(&mut self) {
        let is_comment = |line: &&[u8]| match line {
            [mark @ (b'#' | b'%'), next, ..] => next == mark || next.is_ascii_whitespace(),
            _ => line.trim_ascii().is_empty(),
        };
        let comments: Vec<&[u8]> = lines(&self.pending).take_while(is_comment).collect();
        let last = comments.iter().rposition(|line| !line.trim_ascii().is_empty()).unwrap_or(0);
        if lines(&self.pending).nth(comments.len() + 1).is_some() {
            self.pass_over(comments[..last].iter().map(|line| line.len()).sum());
        }
    }

    /// Excel's `sep=;` line names the delimiter. Its line break stays, so that lines keep their numbers.
    fn take_separator_line(&mut self) -> Option<u8> {
        let line = &self.pending[..memchr2(b'\n', b'\r', &self.pending)?];
        let (word, rest) = line.strip_prefix(b"\"").unwrap_or(line).split_at_checked(4)?;
        let delimiter = *rest.first().filter(|it| it.is_ascii() && word.eq_ignore_ascii_case(b"sep="))?;
        self.pending.drain(..line.len());
        Some(delimiter)
    }

    /// Reads up to `bytes` more, and says whether the file has ended.
    fn fill(&mut self, name: &str, bytes: usize) -> Result<bool> {
        self.pending.reserve(bytes);
        let read = self.input.by_ref().take(bytes as u64).read_to_end(&mut self.pending);
        Ok(read.map_err(|error| Error::reading(name, error))? < bytes)
    }

    pub(super) fn next_grids(&mut self, name: &str) -> Result<Vec<Grid>> {
        let mut blocks = Vec::new();
        while blocks.len() < parts_at_once() {
            let line = self.line;
            let Some(block) = self.next_block(name)? else { break };
            blocks.push((block, line));
        }
        let syntax = &self.syntax;
        let grids = blocks.into_par_iter().map(|(block, line)| {
            let grid = syntax.split(as_text(name, &block, line)?, line);
            grid.map_err(|(line, problem)| Error::on_line(name, line, problem))
        });
        grids.collect::<Vec<_>>().into_iter().collect()
    }

    fn next_block(&mut self, name: &str) -> Result<Option<Vec<u8>>> {
        let mut wanted = BLOCK_BYTES;
        while !self.has_ended {
            let ended = self.fill(name, wanted)?;
            let text = &self.pending[..self.pending.len() - if ended { 0 } else { LAST_BLOCK_BYTES }];
            let fail = |at: usize, problem: &str| {
                as_text(name, &text[..memrchr(b'\n', text).unwrap_or(0)], self.line)?;
                Err(Error::on_line(name, self.line + line_breaks(&text[..at]), problem))
            };
            let scan = match self.syntax {
                Syntax::Delimited(delimiter) => whole_rows(text, delimiter),
                _ => last_row_end(text, Vec::new(), None),
            };
            let cut = match scan {
                Scan::Stray(quote) => return fail(quote, UNCLOSED),
                Scan::Rows { open_quote: Some(quote), .. } if ended => return fail(quote, UNCLOSED),
                _ if ended => text.len(),
                Scan::Rows { length: 0, open_quote } if text.len() > limits::ROW_BYTES => {
                    let too_long = limits::too_large("this row", limits::ROW_BYTES);
                    return open_quote.map_or_else(|| fail(0, &too_long), |quote| fail(quote, UNCLOSED));
                }
                Scan::Rows { length: 0, .. } => {
                    wanted = text.len().min(limits::ROW_BYTES + 1 - text.len());
                    continue;
                }
                Scan::Rows { length, .. } => length,
            };
            let rest = self.pending.split_off(cut);
            let block = std::mem::replace(&mut self.pending, rest);
            self.line += line_breaks(&block);
            self.has_ended = ended;
            return Ok(Some(block).filter(|block| !block.is_empty()));
        }
        Ok(None)
    }

    pub(super) fn fraction_read(&self) -> Option<f64> {
        let mut file = self.file.as_ref()?;
        Some(file.stream_position().ok()? as f64 / file.metadata().ok()?.len().max(1) as f64)
    }
}

fn as_text<'b>(name: &str, block: &'b [u8], line: usize) -> Result<&'b str> {
    let fail = |at: usize, problem| Error::on_line(name, line + line_breaks(&block[..at]), problem);
    if let Some(at) = memchr(0, block) {
        return Err(fail(
            at,
            "this is not a table of text; if it is UTF-16, say so with --encoding utf-16le",
        ));
    }
    str::from_utf8(block).map_err(|error| {
        fail(error.valid_up_to(), "this is not UTF-8; name the encoding, as with --encoding windows-1252")
    })
}

enum Scan {
    /// The first `length` bytes are whole rows, and a quoted cell may be open at the very end.
    Rows { length: usize, open_quote: Option<usize> },
    /// The quotation mark here would swallow the lines after it.
    Stray(usize),
}

/// Finds the last line break that is not inside a quoted cell, looking only at the quotation marks.
fn whole_rows(text: &[u8], delimiter: u8) -> Scan {
    let is_boundary = |byte: u8| byte == delimiter || byte == b'\n' || byte == b'\r';
    let mut quoted_lines = Vec::new();
    let mut open_quote = None;
    let mut quotes = memchr::memchr_iter(b'"', text).peekable();
    while let Some(at) = quotes.next() {
        match open_quote {
            None if at == 0 || is_boundary(text[at - 1]) => open_quote = Some(at),
            None => {}
            Some(_) if quotes.next_if_eq(&(at + 1)).is_some() => {}
            Some(start) => {
                if memchr2(b'\n', b'\r', &text[start..at]).is_some() {
                    if text.get(at + 1).is_some_and(|&next| !is_boundary(next) && next != b' ') {
                        return Scan::Stray(start);
                    }
                    quoted_lines.push(start..at);
                }
                open_quote = None;
            }
        }
    }
    last_row_end(text, quoted_lines, open_quote)
}

/// Finds the last line break that is before any `open_quote`, and outside the cells with `quoted_lines`.
fn last_row_end(text: &[u8], mut quoted_lines: Vec<Range<usize>>, open_quote: Option<usize>) -> Scan {
    // A return at the very end may be half of a CRLF.
    let mut end = open_quote.unwrap_or(text.len() - usize::from(text.ends_with(b"\r")));
    while let Some(at) = memrchr2(b'\n', b'\r', &text[..end]) {
        match quoted_lines.pop_if(|cell| cell.contains(&at)) {
            Some(cell) => end = cell.start,
            None => return Scan::Rows { length: at + 1, open_quote },
        }
    }
    Scan::Rows { length: 0, open_quote }
}
