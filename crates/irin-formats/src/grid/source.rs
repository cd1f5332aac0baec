//! Opening a table, and choosing its reader by its first bytes.

use std::fs::File;
use std::io::{self, Cursor, Read};
use std::path::Path;

use super::delimited::Delimited;
use super::parquet::Parquet;
use super::{Grid, xlsx};
use crate::{Error, Result, limits};

/// The first part of a file, from which its layout is guessed.
const SAMPLE_BYTES: u64 = 1 << 20;

/// How a file holds its cells. What is `None` is guessed.
#[derive(Debug, Clone, Default, PartialEq, Eq)]
pub struct Layout {
    /// The ASCII character between the cells of a text file.
    pub delimiter: Option<u8>,
    /// The encoding of a text file, by a label such as `windows-1252`. A byte order mark overrides it.
    pub encoding: Option<String>,
    /// A worksheet's name, or its position from 1. The default is the first that is not hidden.
    pub sheet: Option<String>,
    /// Choices made for an earlier file, which stand in for guesses wherever they fit this one.
    pub earlier: Option<Box<Layout>>,
}

/// A file being read, a few grids at a time.
pub(crate) struct Source {
    pub(crate) name: String,
    reader: Reader,
}

enum Reader {
    Delimited(Delimited),
    Xlsx(xlsx::Sheet),
    Parquet(Parquet),
}

/// What to call the table at `path` in a message.
pub fn display_name(path: &Path) -> String {
    if path == Path::new("-") { "standard input".into() } else { path.display().to_string() }
}

impl Source {
    pub(crate) fn open(path: &Path, layout: &Layout) -> Result<Self> {
        let name = display_name(path);
        if path == Path::new("-") {
            return Self::new(name, Box::new(io::stdin()), None, layout);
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
            [b'P', b'K', 3, 4, ..] => Reader::Xlsx(match file {
                Some(file) => xlsx::read(&name, io::BufReader::new(file), layout)?,
                None => xlsx::read(&name, Cursor::new(whole(start)?), layout)?,
            }),
            [b'P', b'A', b'R', b'1', next, ..] if next.is_ascii_control() && !b"\t\r\n".contains(next) => {
                Reader::Parquet(match file {
                    Some(file) => Parquet::open(&name, file)?,
                    None => Parquet::open(&name, whole(start)?)?,
                })
            }
            [0xd0, 0xcf, 0x11, 0xe0, ..] => {
                return refuse(
                    "this is an old .xls workbook, or one with a password; save it as .xlsx or CSV",
                );
            }
            [0x1f, 0x8b, ..] => {
                return refuse("this file is compressed with gzip; unpack it, or pipe it from zcat");
            }
            _ => Reader::Delimited(Delimited::open(&name, start, input, file, layout)?),
        };
        Ok(Self { name, reader })
    }

    /// The next rows, in as many parts as suit the threads. `None` is the end.
    pub(crate) fn next_grids(&mut self) -> Result<Option<Vec<Grid>>> {
        let grids = match &mut self.reader {
            Reader::Delimited(reader) => reader.next_grids(&self.name)?,
            Reader::Xlsx(xlsx::Sheet { grids, .. }) => {
                grids.drain(..grids.len().min(parts_at_once())).collect()
            }
            Reader::Parquet(reader) => reader.next_grids(&self.name)?,
        };
        Ok(Some(grids).filter(|grids| !grids.is_empty()))
    }

    /// The share of the file that has been read, if its size is known.
    pub(crate) fn fraction_read(&self) -> Option<f64> {
        match &self.reader {
            Reader::Delimited(reader) => reader.fraction_read(),
            Reader::Xlsx(_) => None,
            Reader::Parquet(reader) => Some(reader.fraction_read()),
        }
    }

    pub(crate) fn delimiter(&self) -> Option<u8> {
        if let Reader::Delimited(reader) = &self.reader { Some(reader.delimiter) } else { None }
    }

    /// The worksheet being read, if the workbook has others.
    pub(crate) fn sheet(&self) -> Option<&str> {
        if let Reader::Xlsx(sheet) = &self.reader { sheet.name.as_deref() } else { None }
    }

    /// Whether some cells are stored as numbers, and so have a decimal point whatever the text cells use.
    pub(crate) fn has_own_points(&self) -> bool {
        match &self.reader {
            Reader::Delimited(_) => false,
            Reader::Xlsx(sheet) => sheet.has_fractions,
            Reader::Parquet(_) => true,
        }
    }

    pub(crate) fn semicolons(&self) -> bool {
        self.delimiter() == Some(b';')
    }

    /// The encoding of a text file, if it was guessed and is not Unicode.
    pub(crate) fn guessed_encoding(&self) -> Option<&'static str> {
        if let Reader::Delimited(reader) = &self.reader { reader.guessed_encoding } else { None }
    }

    /// Whether the format has no lines, and its first row is sure to be the header.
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
