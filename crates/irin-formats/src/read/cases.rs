//! Reading a table for a model: whole, or as a stream of batches.

use std::path::Path;

use irin::wording::count;
use irin::{Dataset, Definition, Table};
use rayon::prelude::*;

use super::column::Cells;
use super::matching::Matching;
use super::rows::{Block, Heading, Rows};
use super::spelling::Vocabulary;
use super::{Origin, ReadOptions, Summary, Training, target};
use crate::{Error, Result};

/// A whole table of cases for a model.
#[derive(Debug, Clone)]
pub struct Cases {
    /// The model's attributes that the file has, under the model's names and in its spellings.
    pub table: Table<'static>,
    /// The columns that mean nothing to the model, such as identifiers: each one's name and cells.
    pub carried: Vec<(String, Vec<String>)>,
    /// The target's cells as written, if the file has that column.
    pub labels: Option<Vec<String>>,
    /// The guesses that a person should know of.
    pub remarks: Vec<String>,
    /// Where the rows came from.
    pub origin: Origin,
}

/// Reads every row of a table for a model. Columns are matched by name in any letter case, and those that
/// no rule uses may be absent. `-` is standard input.
pub fn read_cases(path: &Path, options: &ReadOptions, model: &Definition) -> Result<Cases> {
    let (matching, mut rows) = Matching::open(path, options, model)?;
    let blocks = rows.all_blocks()?;
    let heading = &rows.heading;
    let texts = |column: usize| -> Vec<String> {
        blocks
            .iter()
            .flat_map(|it| (0..it.grid.rows()).map(move |row| it.grid.cell(row, column).into()))
            .collect()
    };
    Ok(Cases {
        table: matching.table(heading, &blocks)?,
        carried: matching
            .carried
            .iter()
            .map(|&column| (heading.names[column].clone(), texts(column)))
            .collect(),
        labels: matching.target.map(texts),
        remarks: remarks(&rows),
        origin: Origin::of_blocks(heading, &blocks),
    })
}

/// As [`read_cases`], with the outcomes, to score the model or to go on training it. Rows with no label
/// are left out. The model's classes come first, in its order.
pub fn read_labelled(path: &Path, options: &ReadOptions, model: &Definition) -> Result<Training> {
    let (matching, mut rows) = Matching::open(path, options, model)?;
    let Some(column) = matching.target else {
        return Err(rows
            .heading
            .no_column(&model.target)
            .advising("Name the outcomes' column with --target"));
    };
    let blocks = rows.all_blocks()?;
    let heading = &rows.heading;
    let keep_case = matching.memory.keep_case;
    let known = Vocabulary::new(model.classes.iter().map(|class| class.name.as_str()), keep_case);
    let (labelled, origin) = target::labelled_rows(heading, &blocks, column, &known)?;
    let target =
        target::for_model(Cells { heading, blocks: &blocks, column }, &labelled, model, known, keep_case)?;
    let table = matching.table(heading, &blocks)?;
    let unlabelled = table.rows() - labelled.len();
    let table = if unlabelled > 0 { table.take(&labelled) } else { table };
    let data = Dataset::new(table, &model.target, target).map_err(|error| origin.locate(error))?;
    let left_out: Vec<_> =
        matching.carried.iter().map(|&it| (heading.names[it].clone(), "not in the model")).collect();
    let summary = Summary::new(&heading.file, &data, false, unlabelled, &left_out, heading.remarks.clone());
    Ok(Training { data, summary, origin, reading: matching.memory.with(options).entries() })
}

fn remarks(rows: &Rows) -> Vec<String> {
    let fate = if rows.keep_empty { "read as cases of which nothing is known" } else { "passed over" };
    let empty = (rows.empty_rows > 0)
        .then(|| format!("rows with every cell empty are {fate} ({})", count(rows.empty_rows, "row")));
    rows.heading.remarks.iter().cloned().chain(empty).collect()
}

/// Consecutive cases from a [`CaseReader`].
#[derive(Debug)]
pub struct Batch<'r> {
    /// The attributes that the model's rules use.
    pub table: Table<'static>,
    block: &'r Block,
    heading: &'r Heading,
    carried: &'r [usize],
}

impl<'r> Batch<'r> {
    /// How many rows come before these.
    pub fn first_row(&self) -> usize {
        self.block.first_row
    }

    /// The columns that mean nothing to the model, such as identifiers: each one's name and cells.
    pub fn carried(&self) -> impl Iterator<Item = (&'r str, Vec<&'r str>)> {
        let (grid, names) = (&self.block.grid, &self.heading.names);
        let cells = move |column| (0..grid.rows()).map(|row| grid.cell(row, column)).collect();
        self.carried.iter().map(move |&column| (names[column].as_str(), cells(column)))
    }

    /// Gives an error from the table's use its place in the file.
    pub fn locate(&self, error: irin::Error) -> Error {
        Origin::of_blocks(self.heading, std::slice::from_ref(self.block)).locate(error)
    }
}

/// Reads a table of any length for a model, in bounded memory.
pub struct CaseReader {
    matching: Matching,
    rows: Rows,
}

impl CaseReader {
    /// Opens a table, as [`read_cases`] does, to read only the attributes that some rule uses.
    pub fn open(path: &Path, options: &ReadOptions, model: &Definition) -> Result<Self> {
        let mut reader = Self::open_whole(path, options, model)?;
        reader.matching.skip_unused();
        Ok(reader)
    }

    /// Opens a table to read all of the model's attributes that it has.
    pub fn open_whole(path: &Path, options: &ReadOptions, model: &Definition) -> Result<Self> {
        let (matching, rows) = Matching::open(path, options, model)?;
        Ok(Self { matching, rows })
    }

    /// Reads the next few batches and runs `work` on them, on every thread. The results are in the file's
    /// order, and `None` is its end.
    pub fn map_next<T: Send>(
        &mut self,
        work: impl Fn(Batch<'_>) -> Result<T> + Sync,
    ) -> Result<Option<Vec<T>>> {
        let Some(blocks) = self.rows.next_blocks()? else { return Ok(None) };
        let (heading, matching) = (&self.rows.heading, &self.matching);
        let results = blocks.into_par_iter().map(|block| {
            let table = matching.table(heading, std::slice::from_ref(&block))?;
            work(Batch { table, block: &block, heading, carried: &matching.carried })
        });
        // Collected first, so that the error reported is the earliest whatever the threads do.
        results.collect::<Vec<_>>().into_iter().collect::<Result<_>>().map(Some)
    }

    /// The share of the file that has been read, if its size is known.
    pub fn fraction_read(&self) -> Option<f64> {
        self.rows.fraction_read()
    }

    /// The guesses so far that a person should know of.
    pub fn remarks(&self) -> Vec<String> {
        remarks(&self.rows)
    }
}
