//! Reading a table for a model: whole, or as a stream of batches.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use irin::wording::count;
use irin::{Definition, Table};
use rayon::prelude::*;

use super::carried::{Carried, CommonType};
use super::column::Cells;
use super::heading::{Block, Heading};
use super::matching::Matching;
use super::rows::Rows;
use super::splitting::Labelled;
use super::{Origin, ReadOptions, Summary, Training, Unseen, target};
use crate::cell::quote;
use crate::grid::Part;
use crate::write::{TableFormat, Values};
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
            .flat_map(|it| (0..it.part.rows()).map(move |row| it.part.cell(row, column).into()))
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
    let mut blocks = rows.all_blocks()?;
    let heading = &rows.heading;
    let options = &ReadOptions { keep_case: matching.expected.memory.keep_case, ..options.clone() };
    let known = target::classes_of(model, options.keep_case);
    let (labelled, origin) = target::labelled_rows(heading, &mut blocks, column, &known, options, false)?;
    let (outcomes, guesses) =
        target::for_model(Cells { heading, blocks: &blocks, column }, &labelled, model, options)?;
    let table = matching.table(heading, &blocks)?;
    let unlabelled = table.rows() - labelled.len();
    let table = if unlabelled > 0 { table.take(&labelled) } else { table };
    let remarks = rows
        .remarks()
        .into_iter()
        .chain(guesses)
        .chain(matching.unseen(&table).iter().map(|it| unseen_remark(&it.0, &it.1)))
        .collect();
    let data = outcomes.dataset(table, &model.target).map_err(|error| origin.locate(error))?;
    let left_out: Vec<_> =
        matching.carried.iter().map(|&it| (heading.names[it].clone(), "not in the model")).collect();
    let mut summary = Summary::new(&heading.file, &data, false, unlabelled, &left_out, remarks);
    let unused: Vec<_> = matching.carried.iter().map(|&column| (column, "")).collect();
    let splitting =
        Labelled { heading, blocks: &blocks, rows: &labelled }.splitting(options, column, &unused)?;
    let data = splitting.apply(data, &mut summary).map_err(|error| origin.locate(error))?;
    Ok(Training { data, summary, origin, reading: matching.expected.memory.with(options).entries() })
}

fn remarks(rows: &Rows) -> Vec<String> {
    let fate = if rows.keep_empty { "read as cases of which nothing is known" } else { "passed over" };
    let empty = (rows.empty_rows > 0)
        .then(|| format!("rows with every cell empty are {fate} ({})", count(rows.empty_rows, "row")));
    rows.remarks().into_iter().chain(empty).collect()
}

fn unseen_remark(column: &str, Unseen { rows, example }: &Unseen) -> String {
    let (example, rows) = (quote(example), count(*rows, "row"));
    format!(
        "in {column}, a category that the model has not seen, such as {example}, counts as missing ({rows})"
    )
}

/// Consecutive cases from a [`CaseReader`].
#[derive(Debug)]
pub struct Batch<'r> {
    /// The attributes that the model's rules use.
    pub table: Table<'static>,
    block: &'r Block,
    heading: &'r Heading,
    carried: &'r [(usize, CommonType)],
    is_workbook: bool,
}

impl<'r> Batch<'r> {
    /// How many rows come before these.
    pub fn first_row(&self) -> usize {
        self.block.first_row
    }

    /// The columns that mean nothing to the model, such as identifiers: each one's name, and its cells with as
    /// much of their type as `format` can hold. See [`CaseReader::find_carried_types`].
    pub fn carried(&self, format: TableFormat) -> impl Iterator<Item = (&'r str, Values<'r>)> {
        let Self { block: Block { part, .. }, heading, is_workbook, .. } = *self;
        self.carried.iter().map(move |&(column, common)| {
            let carried = Carried { part, column, common, decimal: heading.decimal, is_workbook };
            (heading.names[column].as_str(), carried.values(format))
        })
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
    /// What it was opened with.
    source: (PathBuf, ReadOptions),
    carried: Vec<(usize, CommonType)>,
    unseen: BTreeMap<String, Unseen>,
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
        let carried = matching.carried.iter().map(|&column| (column, CommonType::Text)).collect();
        Ok(Self { matching, rows, source: (path.into(), options.clone()), carried, unseen: BTreeMap::new() })
    }

    /// Finds which carried columns of text hold only numbers, if `format` would store them as such. That takes
    /// a pass of its own over a long file, and a long table from a pipe carries them as text.
    pub fn find_carried_types(&mut self, format: TableFormat) -> Result<()> {
        let (heading, (path, options)) = (&self.rows.heading, &self.source);
        let can_see_all = self.rows.is_held_whole() || (path.is_file() && path != Path::new("-"));
        if !matches!(format, TableFormat::Xlsx | TableFormat::Parquet) || !heading.has_lines || !can_see_all {
            return Ok(());
        }
        let carried = &mut self.carried;
        carried.iter_mut().for_each(|(_, common)| *common = CommonType::Empty);
        // Returns whether any column may yet hold something other than text.
        let mut include = |parts: &[&Part]| {
            carried.par_iter_mut().for_each(|(column, common)| {
                *common =
                    parts.iter().fold(*common, |common, part| common.with(part, *column, heading.decimal));
            });
            carried.iter().any(|(_, common)| *common != CommonType::Text)
        };
        if include(&self.rows.first_parts().iter().collect::<Vec<_>>()) && !self.rows.is_held_whole() {
            let mut again = Rows::open(path, options, &self.matching.expected)?;
            while again
                .next_blocks()?
                .is_some_and(|it| include(&it.iter().map(|it| &it.part).collect::<Vec<_>>()))
            {}
        }
        Ok(())
    }

    /// Reads the next few batches and runs `work` on them, on every thread. The results are in the file's
    /// order, and `None` is its end.
    pub fn map_next<T: Send>(
        &mut self,
        work: impl Fn(Batch<'_>) -> Result<T> + Sync,
    ) -> Result<Option<Vec<T>>> {
        let Some(blocks) = self.rows.next_blocks()? else { return Ok(None) };
        let (heading, matching, carried) = (&self.rows.heading, &self.matching, &self.carried);
        let is_workbook = self.rows.is_workbook();
        let results = blocks.into_par_iter().map(|block| {
            let table = matching.table(heading, std::slice::from_ref(&block))?;
            Ok((
                matching.unseen(&table),
                work(Batch { table, block: &block, heading, carried, is_workbook })?,
            ))
        });
        // Collected first, so that the error reported is the earliest whatever the threads do.
        let (unseen, results): (Vec<_>, _) =
            results.collect::<Vec<_>>().into_iter().collect::<Result<_>>()?;
        for (name, Unseen { rows, example }) in unseen.into_iter().flatten() {
            self.unseen.entry(name).or_insert(Unseen { rows: 0, example }).rows += rows;
        }
        Ok(Some(results))
    }

    /// The share of the file that has been read, if its size is known.
    pub fn fraction_read(&self) -> Option<f64> {
        self.rows.fraction_read()
    }

    /// The guesses so far that a person should know of.
    pub fn remarks(&self) -> Vec<String> {
        let unseen = self.unseen.iter().map(|(name, unseen)| unseen_remark(name, unseen));
        remarks(&self.rows).into_iter().chain(unseen).collect()
    }
}
