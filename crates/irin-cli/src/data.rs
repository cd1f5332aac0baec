//! The options and steps shared by every command that reads a table or a model.

use std::path::Path;

use irin::learn::Knowledge;
use irin::{Definition, ModelFile, RuleBase};
use irin_formats::cell::Decimal;
use irin_formats::{Cases, Grouping, Layout, Pair, Percent, ReadOptions, Sample, Training, rule_sheet};

use crate::failure::{Failure, Result};
use crate::output::note;

/// How to read a table. Each option overrides a guess.
#[derive(Debug, Clone, Default, clap::Args)]
#[command(next_help_heading = "Reading the table", about = None, long_about = None)]
pub struct DataOptions {
    /// The column of outcomes [default: the model's, or else the last]
    #[arg(long, value_name = "COL")]
    target: Option<String>,

    /// Make one attribute of two columns that hold an interval's ends
    #[arg(long, value_name = "NAME=LOWER,UPPER")]
    interval: Vec<Pair>,

    /// Another spelling of a missing cell, such as -999
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    missing: Vec<String>,

    /// A usual spelling of a missing cell that is a category here, such as NA
    #[arg(long, value_name = "TEXT")]
    not_missing: Vec<String>,

    /// How 71% is written where it has no sign: as 71, or as 0.71
    #[arg(long, value_name = "FORM")]
    percent: Option<PercentForm>,

    /// Read as data even the rows that look like units, totals or notes
    #[arg(long)]
    all_rows: bool,

    /// Leave out the rows that have no label even if most have none
    #[arg(long)]
    drop_unlabelled: bool,

    /// Keep categories that differ only in letter case apart
    #[arg(long)]
    keep_case: bool,

    /// The worksheet of a workbook, by name or from 1 [default: the first]
    #[arg(long, value_name = "NAME")]
    sheet: Option<String>,

    /// The number of lines above the table
    #[arg(long, value_name = "N")]
    skip: Option<usize>,

    /// The table's first row names its columns
    #[arg(long, conflicts_with = "no_header")]
    header: bool,

    /// The table's first row is data
    #[arg(long)]
    no_header: bool,

    /// The character between cells, "tab" or "space"
    #[arg(long, value_name = "CHAR", value_parser = delimiter)]
    delimiter: Option<u8>,

    /// The decimal mark, which settles numbers such as 1,234
    #[arg(long, value_name = "MARK")]
    decimal: Option<Mark>,

    /// The encoding of a text file, such as windows-1252
    #[arg(long, value_name = "NAME")]
    encoding: Option<String>,

    /// Set by the commands that split rows.
    #[arg(skip)]
    splitting: (Grouping, Option<String>),
}

/// What each column is, for a table that no model describes yet.
#[derive(Debug, Clone, Default, PartialEq, Eq, clap::Args)]
#[command(next_help_heading = "Reading the table", about = None, long_about = None)]
pub struct ColumnOptions {
    /// Columns not to learn from
    #[arg(long, value_name = "COL,...")]
    ignore: Vec<String>,

    /// Columns to read as categories, whatever they look like. The target then holds classes
    #[arg(long, value_name = "COL,...")]
    categorical: Vec<String>,

    /// Columns to read as numbers, whatever they look like. The target is then predicted as a number
    #[arg(long, value_name = "COL,...")]
    numeric: Vec<String>,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum Mark {
    Point,
    Comma,
}

#[derive(Debug, Clone, Copy, clap::ValueEnum)]
enum PercentForm {
    Whole,
    Fraction,
}

fn delimiter(text: &str) -> std::result::Result<u8, &'static str> {
    match text.as_bytes() {
        b"tab" | b"\\t" => Ok(b'\t'),
        b"space" => Ok(b' '),
        &[mark] if !b"\"\r\n".contains(&mark) => Ok(mark),
        _ => Err("give one ASCII character, \"tab\" or \"space\""),
    }
}

impl DataOptions {
    /// The options in the reader's terms.
    pub fn resolve(&self) -> ReadOptions {
        let Self { target, interval, missing, keep_case, sheet, skip, delimiter, encoding, .. } =
            self.clone();
        ReadOptions {
            layout: Layout { delimiter, encoding, sheet, ..Layout::default() },
            skip,
            header: (self.header || self.no_header).then_some(self.header),
            decimal: self.decimal.map(|mark| match mark {
                Mark::Point => Decimal::Point,
                Mark::Comma => Decimal::Comma,
            }),
            missing,
            not_missing: self.not_missing.clone(),
            percent: self.percent.map(|form| match form {
                PercentForm::Whole => Percent::Whole,
                PercentForm::Fraction => Percent::Fraction,
            }),
            all_rows: self.all_rows,
            drop_unlabelled: self.drop_unlabelled,
            target,
            intervals: interval,
            keep_case,
            groups: self.splitting.0.clone(),
            time: self.splitting.1.clone(),
            ..ReadOptions::default()
        }
    }

    /// The same options, with where the rows' groups and times come from.
    pub(crate) fn split_by(&self, groups: Grouping, time: Option<String>) -> Self {
        Self { splitting: (groups, time), ..self.clone() }
    }

    /// Reads every column of a table to learn from, or to grow a model from, and says what was understood.
    pub fn training(
        &self,
        path: &Path,
        columns: &ColumnOptions,
        knowledge: &Knowledge,
        start: Option<&Definition>,
    ) -> Result<Training> {
        let ColumnOptions { ignore, categorical, numeric } = columns.clone();
        let options = ReadOptions { ignore, categorical, numeric, ..self.resolve() }.with_orders(knowledge);
        let read = match start {
            Some(start) => irin_formats::read_for_growing(path, &options, start),
            None => irin_formats::read_training(path, &options),
        };
        Ok(read.inspect(|read| note(&read.summary))?)
    }

    /// Reads a table with its outcomes for a model, and says what was understood.
    pub fn labelled(&self, path: &Path, model: &Definition) -> Result<Training> {
        Ok(irin_formats::read_labelled(path, &self.resolve(), model).inspect(|read| note(&read.summary))?)
    }

    /// Reads a table with any outcomes that it has, and says what was understood.
    pub fn sample(&self, path: &Path, model: &Definition) -> Result<Sample> {
        Ok(Sample::read(path, &self.resolve(), model).inspect(|read| read.notes.iter().for_each(note))?)
    }

    /// Reads a whole table of cases for a model, and mentions any guesses.
    pub fn cases(&self, path: &Path, model: &Definition) -> Result<Cases> {
        let cases = irin_formats::read_cases(path, &self.resolve(), model)?;
        note_remarks(path, &cases.remarks);
        Ok(cases)
    }
}

/// Mentions the guesses made in reading a table.
pub fn note_remarks(path: &Path, remarks: &[impl std::fmt::Display]) {
    remarks.iter().for_each(|remark| note(format!("note: {}: {remark}", irin_formats::display_name(path))));
}

/// Reads a model file or a spreadsheet of rules, and mentions whatever it adjusted.
pub fn load_model(path: &Path) -> Result<RuleBase> {
    if rule_sheet::is_sheet(path) {
        Ok(with_notices(path, rule_sheet::read(path, &Layout::default(), None)?))
    } else {
        parse_model(path, &irin_formats::read_text(path)?)
    }
}

/// As [`load_model`], from the text of the model file at `path`.
pub fn parse_model(path: &Path, text: &str) -> Result<RuleBase> {
    Ok(with_notices(path, ModelFile::parse(text).map_err(|it| Failure::in_file(path, it))?))
}

fn with_notices(path: &Path, file: ModelFile) -> RuleBase {
    note_remarks(path, &file.notices);
    file.base
}

/// The position of the row that `--row` names. A table of one row needs no such option.
pub fn choose_row(row: Option<usize>, rows: usize) -> Result<usize> {
    match row.or((rows == 1).then_some(1)) {
        _ if rows == 0 => Err(Failure::new("the table has no rows")),
        Some(row) if (1..=rows).contains(&row) => Ok(row - 1),
        Some(row) => Err(Failure::usage(format!("--row must be from 1 to {rows}, not {row}"))),
        None => Err(Failure::usage(format!("choose a row with --row, from 1 to {rows}"))),
    }
}

/// Turns an error from using a table into a failure that names the file and any cell at fault.
pub fn locate(origin: &irin_formats::Origin, error: irin::Error) -> Failure {
    match error {
        irin::Error::Setting { .. } | irin::Error::Interrupted => error.into(),
        _ => origin.locate(error).into(),
    }
}
