//! Opening a table, and choosing its reader by its first bytes.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::delimited::Delimited;
use super::parquet::Parquet;
use super::syntax::Syntax;
use super::{Grid, Stored, trim, workbook};
use crate::arrow::{Kind, TypedColumn};
use crate::{Error, Result, limits};

/// The first part of a file, from which its layout is guessed.
const SAMPLE_BYTES: u64 = 1 << 20;

/// How a file holds its cells. What is `None` is guessed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Layout {
    /// The ASCII character between the cells of a text file. A space may stand for any run of blanks.
    pub delimiter: Option<u8>,
    /// The encoding of a text file, by a label such as `windows-1252`. A byte order mark overrides it.
    pub encoding: Option<String>,
    /// A worksheet's name, or its position from 1. The default is the first that is not hidden.
    pub sheet: Option<String>,
    /// Choices made for an earlier file, which stand in for guesses wherever they fit this one.
    pub earlier: Option<Box<Layout>>,
    /// Words that the file is likely to hold, whose alphabet is a hint to its encoding.
    pub expected_words: String,
    /// The file's bytes, if they are already in memory. Its path is then only its name, and is never opened.
    pub contents: Option<std::sync::Arc<[u8]>>,
}

/// Consecutive rows of a file.
#[derive(Debug)]
pub(crate) enum Part {
    Text(Grid),
    /// Columns of one length, and how many rows come before them.
    Typed(Vec<TypedColumn>, usize),
}

impl Part {
    pub(crate) fn rows(&self) -> usize {
        match self {
            Self::Text(grid) => grid.rows(),
            Self::Typed(columns, _) => columns.first().map_or(0, TypedColumn::rows),
        }
    }

    pub(super) fn width(&self, row: usize) -> usize {
        match self {
            Self::Text(grid) => grid.width(row),
            Self::Typed(columns, _) => columns.len(),
        }
    }

    /// Typed rows have the lines that they would have under a header.
    pub(crate) fn line(&self, row: usize) -> usize {
        match self {
            Self::Text(grid) => grid.line(row),
            Self::Typed(_, before) => before + row + 2,
        }
    }

    #[inline(always)]
    pub(crate) fn cell(&self, row: usize, column: usize) -> &str {
        match self {
            Self::Text(grid) => grid.cell(row, column),
            Self::Typed(columns, _) => trim(columns[column].text(row)),
        }
    }

    pub(crate) fn stored(&self, row: usize, column: usize) -> Stored {
        if let Self::Text(grid) = self { grid.stored(row, column) } else { Stored::Bare }
    }

    pub(crate) fn typed(&self, column: usize) -> Option<&TypedColumn> {
        if let Self::Typed(columns, _) = self { Some(&columns[column]) } else { None }
    }

    pub(crate) fn grid_mut(&mut self) -> Option<&mut Grid> {
        if let Self::Text(grid) = self { Some(grid) } else { None }
    }
}

/// A file being read, a few parts at a time.
pub(crate) struct Source {
    pub(crate) name: String,
    reader: Reader,
}

enum Reader {
    Delimited(Delimited),
    Workbook(workbook::Sheet),
    Parquet(Parquet),
}

/// What to call the table at `path` in a message.
pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

impl Source {
    pub(crate) fn open(path: &Path, layout: &Layout) -> Result<Self> {
        let name = display_name(path);
        if let Some(contents) = &layout.contents {
            return Self::new(name, Box::new(Cursor::new(contents.clone())), None, layout);
        }
        if path == Path::new("-") {
            return Self::new(name, Box::new(io::stdin()), None, layout);
        }
        if path.is_dir() {
            return Ok(Self { reader: Reader::Parquet(Parquet::open_folder(&name, path)?), name });
        }
        let file = File::open(path).map_err(|error| Error::reading(&name, error))?;
        let seekable = file.try_clone().ok().filter(|_| path.is_file());
        Self::new(name, Box::new(file), seekable, layout)
    }

    pub(crate) fn from_bytes(name: &str, bytes: Vec<u8>, layout: &Layout) -> Result<Self> {
        Self::new(name.into(), Box::new(Cursor::new(bytes)), None, layout)
    }

    fn new(
        name: String,
        mut input: Box<dyn Read + Send>,
        file: Option<File>,
        layout: &Layout,
    ) -> Result<Self> {
        let mut start = Vec::new();
        let mut read_on = |start: &mut Vec<u8>, most: u64| {
            input.by_ref().take(most).read_to_end(start).map_err(|error| Error::reading(&name, error))
        };
        read_on(&mut start, SAMPLE_BYTES)?;
        let mut whole = |mut bytes: Vec<u8>| {
            read_on(&mut bytes, limits::PIPED_BYTES as u64)?;
            limits::check_bytes(&name, "a packed table from a pipe", bytes.len(), limits::PIPED_BYTES)?;
            Ok::<_, Error>(bytes::Bytes::from(bytes))
        };
        let refuse = |problem| Err(Error::content(&name, problem));
        let reader = match &start[..] {
            [b'P', b'K', 3, 4, ..] | [0xd0, 0xcf, 0x11, 0xe0, ..] => Reader::Workbook(match file {
                Some(file) => workbook::read(&name, io::BufReader::new(file), layout)?,
                None => workbook::read(&name, Cursor::new(whole(start)?), layout)?,
            }),
            [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() && !b"\t\r\n".contains(next) => {
                Reader::Parquet(match file {
                    Some(file) => Parquet::open(&name, file)?,
                    None => Parquet::open(&name, whole(start)?)?,
                })
            }
            [b'A', b'R', b'R', b'O', b'W', b'1', 0, ..] => {
                return refuse("this is an Arrow or Feather file; save it as Parquet");
            }
            [0x1f, 0x8b, ..] => {
                return refuse("this file is compressed with gzip; unpack it, or pipe it from zcat");
            }
            _ => Reader::Delimited(Delimited::open(&name, start, input, file, layout)?),
        };
        Ok(Self { name, reader })
    }

    /// The next rows, in as many parts as suit the threads, or all of a workbook's. `None` is the end.
    pub(crate) fn next_parts(&mut self) -> Result<Option<Vec<Part>>> {
        let text = |grids: Vec<Grid>| grids.into_iter().map(Part::Text).collect();
        let parts: Vec<Part> = match &mut self.reader {
            Reader::Delimited(reader) => text(reader.next_grids(&self.name)?),
            Reader::Workbook(sheet) => text(std::mem::take(&mut sheet.grids)),
            Reader::Parquet(reader) => reader.next_parts()?,
        };
        Ok(Some(parts).filter(|parts| !parts.is_empty()))
    }

    /// Whether the last part of text has been given out. It has enough rows to tell data from notes.
    pub(crate) fn has_ended(&self) -> bool {
        match &self.reader {
            Reader::Delimited(reader) => reader.has_ended,
            Reader::Workbook(sheet) => sheet.grids.is_empty(),
            Reader::Parquet(_) => false,
        }
    }

    /// The columns' names and kinds, if the format declares them. Every row is then a row of data.
    pub(crate) fn columns(&self) -> Option<Vec<(String, Kind)>> {
        match (&self.reader, self.syntax()) {
            (Reader::Parquet(reader), _) => Some(reader.columns()),
            (_, Some(Syntax::Arff(attributes))) => Some(attributes.columns()),
            _ => None,
        }
    }

    /// The share of the file that has been read, if its size is known.
    pub(crate) fn fraction_read(&self) -> Option<f64> {
        match &self.reader {
            Reader::Delimited(reader) => reader.fraction_read(),
            Reader::Workbook(_) => None,
            Reader::Parquet(reader) => Some(reader.fraction_read()),
        }
    }

    fn syntax(&self) -> Option<&Syntax> {
        if let Reader::Delimited(reader) = &self.reader { Some(&reader.syntax) } else { None }
    }

    pub(crate) fn delimiter(&self) -> Option<u8> {
        match self.syntax()? {
            Syntax::Delimited(delimiter) => Some(*delimiter),
            Syntax::Spaced => Some(b' '),
            Syntax::Arff(_) => None,
        }
    }

    /// Whether any run of blanks separates cells, so that an empty cell leaves no trace.
    pub(crate) fn is_spaced(&self) -> bool {
        matches!(self.syntax(), Some(Syntax::Spaced))
    }

    pub(crate) fn is_workbook(&self) -> bool {
        matches!(self.reader, Reader::Workbook(_))
    }

    /// The worksheet being read, if the workbook has others.
    pub(crate) fn sheet(&self) -> Option<&str> {
        if let Reader::Workbook(sheet) = &self.reader { sheet.name.as_deref() } else { None }
    }

    /// Whether some cells are stored as numbers, and so have a decimal point whatever the text cells use.
    pub(crate) fn has_own_points(&self) -> bool {
        match &self.reader {
            Reader::Delimited(_) => false,
            Reader::Workbook(sheet) => sheet.has_fractions,
            Reader::Parquet(_) => true,
        }
    }

    pub(crate) fn semicolons(&self) -> bool {
        self.delimiter() == Some(b';')
    }

    /// The encoding of a text file, if it is not Unicode and no option named it.
    pub(crate) fn guessed_encoding(&self) -> Option<&'static str> {
        if let Reader::Delimited(reader) = &self.reader { reader.guessed_encoding } else { None }
    }

    /// Whether the format has typed columns, and no lines.
    pub(crate) fn is_columnar(&self) -> bool {
        matches!(self.reader, Reader::Parquet(_))
    }

    /// Refuses to hold the whole table once `cells` have been read, if it is known to be too large.
    pub(crate) fn check_held(&self, cells: usize) -> Result<()> {
        let declared = if let Reader::Parquet(reader) = &self.reader { reader.cells() } else { 0 };
        irin::limits::check("cells to hold in memory", cells.max(declared), limits::CELLS)
            .map_err(|error| Error::content(&self.name, error))
    }
}

/// Enough parts to keep every thread busy, and few enough to bound the memory.
pub(super) fn parts_at_once() -> usize {
    (4 * rayon::current_num_threads()).min(32)
}
