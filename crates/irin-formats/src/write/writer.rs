//! Writing batches of records, which any thread may encode, to one file in order.

use std::io::{self, Write};
use std::path::{Path, PathBuf};

use super::lines::Syntax;
use super::records::{Cell, Records};
use super::text::Alignment;
use super::{parquet, xlsx};
use crate::{Error, NewFile, Result};

/// A format for rows of results.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub enum TableFormat {
    /// Aligned columns of rounded numbers, for a terminal.
    Aligned,
    /// Comma-separated values.
    Csv,
    /// Tab-separated values.
    Tsv,
    /// A list with one object for each row.
    Json,
    /// An Excel workbook.
    Xlsx,
    /// Apache Parquet.
    Parquet,
}

impl TableFormat {
    /// The format that a file's extension names.
    pub fn of(path: &Path) -> Option<Self> {
        match path.extension()?.to_str()?.to_lowercase().as_str() {
            "csv" => Some(Self::Csv),
            "tsv" => Some(Self::Tsv),
            "json" => Some(Self::Json),
            "xlsx" => Some(Self::Xlsx),
            "parquet" => Some(Self::Parquet),
            _ => None,
        }
    }

    /// Does as much of the writing of these records as needs no other.
    pub fn encode(self, records: &Records<'_>) -> Encoded {
        let cells = |row| records.fields.iter().map(move |field| field.values.cell(row));
        let lines = |syntax: Syntax| Body::Lines(syntax, syntax.rows(records));
        let body = match self {
            Self::Aligned => {
                Body::Aligned((0..records.rows).map(|row| cells(row).map(shown).collect()).collect())
            }
            Self::Csv => lines(Syntax::Delimited(b',')),
            Self::Tsv => lines(Syntax::Delimited(b'\t')),
            Self::Json => lines(Syntax::Json),
            Self::Xlsx => Body::Cells((0..records.rows).map(|row| cells(row).collect()).collect()),
            Self::Parquet => Body::Batch(parquet::batch(records)),
        };
        let headings = records.headings();
        let needs_mark = matches!(&body, Body::Lines(Syntax::Delimited(_), bytes)
            if !bytes.is_ascii() || !headings.iter().all(|name| name.is_ascii()));
        Encoded { headings, rows: records.rows, needs_mark, body }
    }
}

fn shown(cell: Cell) -> String {
    match cell {
        Cell::Number(number) => format!("{number:.3}"),
        Cell::Flag(flag) => if flag { "yes" } else { "no" }.into(),
        other => other.into_text(),
    }
}

/// Records that are ready for a [`TableWriter`].
#[derive(Debug)]
pub struct Encoded {
    headings: Vec<String>,
    rows: usize,
    /// Whether Excel would misread it without a byte order mark, as text in the system's own code page.
    needs_mark: bool,
    body: Body,
}

#[derive(Debug)]
enum Body {
    Aligned(Vec<Vec<String>>),
    Lines(Syntax, Vec<u8>),
    Cells(Vec<Vec<Cell>>),
    Batch(io::Result<arrow_array::RecordBatch>),
}

/// What a format keeps from one batch to the next.
enum State {
    Aligned(Alignment),
    Lines(Syntax),
    Xlsx(Box<xlsx::Sheet>),
    Parquet(Box<parquet::Groups>),
}

/// Writes batches of one format and one set of columns. A file appears only on [`finish`](Self::finish).
pub struct TableWriter {
    name: PathBuf,
    /// `None` is standard output.
    file: Option<NewFile>,
    state: Option<State>,
    rows: usize,
    is_marked: bool,
}

impl TableWriter {
    /// Starts the file at `path`, or writes to standard output if there is none.
    pub fn create(path: Option<&Path>) -> Result<Self> {
        let name = path.unwrap_or(Path::new("standard output")).into();
        Ok(Self {
            name,
            file: path.map(NewFile::create).transpose()?,
            state: None,
            rows: 0,
            is_marked: false,
        })
    }

    /// Writes the next batch.
    pub fn write(&mut self, batch: Encoded) -> Result<()> {
        let (rows, is_first) = (batch.rows, self.rows == 0);
        if let Some(file) = self.file.as_mut().filter(|_| batch.needs_mark && !self.is_marked) {
            file.prepend("\u{feff}".as_bytes())?;
            self.is_marked = true;
        }
        let written = match &mut self.file {
            Some(file) => append(&mut self.state, batch, is_first, file),
            None => append(&mut self.state, batch, is_first, &mut io::stdout().lock()),
        };
        self.rows += rows;
        written.map_err(|error| Error::writing(&self.name, error))
    }

    /// Completes the file, and returns the number of rows in it.
    pub fn finish(mut self) -> Result<usize> {
        let ended = match &mut self.file {
            Some(file) => end(self.state, file),
            None => end(self.state, &mut io::stdout().lock()),
        };
        ended.map_err(|error| Error::writing(&self.name, error))?;
        self.file.map_or(Ok(()), NewFile::commit).map(|()| self.rows)
    }
}

fn start(first: &Encoded, out: &mut dyn Write) -> io::Result<State> {
    Ok(match &first.body {
        Body::Aligned(rows) => {
            let (alignment, mut header) = (Alignment::fit(&first.headings, rows), String::new());
            alignment.push_header(&mut header, &first.headings);
            out.write_all(header.as_bytes())?;
            State::Aligned(alignment)
        }
        Body::Lines(syntax, _) => {
            out.write_all(&syntax.header(&first.headings))?;
            State::Lines(*syntax)
        }
        Body::Cells(_) => State::Xlsx(xlsx::Sheet::new(&first.headings)?.into()),
        Body::Batch(Ok(batch)) => State::Parquet(parquet::Groups::new(batch)?.into()),
        Body::Batch(Err(error)) => return Err(io::Error::other(error.to_string())),
    })
}

fn append(state: &mut Option<State>, batch: Encoded, is_first: bool, out: &mut dyn Write) -> io::Result<()> {
    let state = match state {
        Some(state) => state,
        None => state.insert(start(&batch, out)?),
    };
    match (state, batch.body) {
        (State::Aligned(alignment), Body::Aligned(rows)) => {
            let mut text = String::new();
            rows.iter().for_each(|row| alignment.push_row(&mut text, row));
            out.write_all(text.as_bytes())
        }
        (State::Lines(Syntax::Json), Body::Lines(_, bytes)) if is_first => {
            out.write_all(bytes.get(1..).unwrap_or_default())
        }
        (State::Lines(_), Body::Lines(_, bytes)) => out.write_all(&bytes),
        (State::Xlsx(sheet), Body::Cells(rows)) => sheet.append(rows),
        (State::Parquet(groups), Body::Batch(batch)) => groups.append(&batch?, out),
        _ => Err(io::Error::other("the batches are in different formats")),
    }
}

fn end(state: Option<State>, out: &mut dyn Write) -> io::Result<()> {
    match state {
        Some(State::Lines(Syntax::Json)) => out.write_all(b"\n]\n")?,
        Some(State::Xlsx(sheet)) => sheet.save(out)?,
        Some(State::Parquet(groups)) => groups.finish(out)?,
        _ => {}
    }
    out.flush()
}
