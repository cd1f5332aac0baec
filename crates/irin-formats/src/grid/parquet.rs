//! Parquet files, spelled out as text so that their cells mean what a CSV file's do.

use std::fmt::Write;

use arrow_array::cast::AsArray;
use arrow_array::{Array, RecordBatch};
use arrow_cast::display::{ArrayFormatter, FormatOptions};
use arrow_schema::{ArrowError, DataType, Schema};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::ChunkReader;
use rayon::prelude::*;

use super::Grid;
use super::source::parts_at_once;
use crate::{Error, Result, limits};

const CELLS_IN_A_BATCH: usize = 1 << 15;

pub(super) struct Parquet {
    batches: ParquetRecordBatchReader,
    /// The column names, until they have been given out as the first row.
    header: Option<Grid>,
    /// The positions of the columns, in the order in which they are given out.
    order: Vec<usize>,
    rows: usize,
    rows_read: usize,
}

impl Parquet {
    pub(super) fn open(name: &str, file: impl ChunkReader + 'static) -> Result<Self> {
        let builder =
            ParquetRecordBatchReaderBuilder::try_new(file).map_err(|error| unreadable(name, error))?;
        let size = |declared: i64| usize::try_from(declared).unwrap_or(usize::MAX);
        let chunks = builder.metadata().row_groups().iter().flat_map(|group| group.columns());
        let largest = chunks.map(|chunk| size(chunk.uncompressed_size())).max().unwrap_or(0);
        limits::check_bytes(name, "an unpacked column of one row group", largest, limits::UNPACKED_BYTES)?;
        let mut header = Grid::default();
        let order = index_first(builder.schema());
        order.iter().for_each(|&column| header.push_cell(builder.schema().field(column).name()));
        header.end_row(1);
        let rows = size(builder.metadata().file_metadata().num_rows());
        let batches = builder.with_batch_size((CELLS_IN_A_BATCH / order.len().max(1)).max(16)).build();
        let batches = batches.map_err(|error| unreadable(name, error))?;
        Ok(Self { batches, header: Some(header), order, rows, rows_read: 0 })
    }

    pub(super) fn next_grids(&mut self, name: &str) -> Result<Vec<Grid>> {
        let mut batches = Vec::new();
        for batch in self.batches.by_ref().take(parts_at_once()) {
            let batch = batch
                .and_then(|batch| batch.project(&self.order))
                .map_err(|error| unreadable(name, error))?;
            let first_line = self.rows_read + 2;
            self.rows_read += batch.num_rows();
            batches.push((batch, first_line));
        }
        let grids =
            batches.par_iter().map(|(batch, line)| spell(batch, *line).map_err(|it| unreadable(name, it)));
        let grids: Vec<Result<Grid>> = grids.collect();
        self.header.take().map(Ok).into_iter().chain(grids).collect()
    }

    pub(super) fn cells(&self) -> usize {
        self.rows.saturating_mul(self.order.len())
    }

    pub(super) fn fraction_read(&self) -> f64 {
        self.rows_read as f64 / self.rows.max(1) as f64
    }
}

/// pandas stores a frame's index after its columns, where it would be taken for the target.
fn index_first(schema: &Schema) -> Vec<usize> {
    let pandas = schema.metadata().get("pandas").and_then(|json| json.parse::<serde_json::Value>().ok());
    let index = pandas.as_ref().and_then(|pandas| pandas["index_columns"].as_array());
    let is_index = |name: &String| index.is_some_and(|index| index.iter().any(|own| own == name));
    let mut order: Vec<usize> = (0..schema.fields().len()).collect();
    order.sort_by_key(|&column| !is_index(schema.field(column).name()));
    order
}

fn unreadable(name: &str, reason: impl std::fmt::Display) -> Error {
    Error::content(name, format!("this is not a readable Parquet file ({reason})"))
}

/// How one column's cells are spelled.
enum Speller<'b> {
    Plain(ArrayFormatter<'b>),
    /// pandas stores an interval as a structure of its two ends.
    Ends(&'b dyn Array, [ArrayFormatter<'b>; 2]),
}

fn spell(batch: &RecordBatch, first_line: usize) -> Result<Grid, ArrowError> {
    let options = FormatOptions::new().with_display_error(false);
    let columns = batch.columns().iter().map(|column| match column.data_type() {
        // Named zones need a database of them, and the moment in UTC identifies a row as well.
        DataType::Timestamp(unit, Some(_)) => {
            arrow_cast::cast(&arrow_cast::cast(column, &DataType::Int64)?, &DataType::Timestamp(*unit, None))
        }
        _ => Ok(column.clone()),
    });
    let columns = columns.collect::<Result<Vec<_>, _>>()?;
    let spellers = columns.iter().map(|column| match column.as_struct_opt() {
        Some(ends) if ends.column_names() == ["left", "right"] => {
            let end = |side| ArrayFormatter::try_new(ends.column(side), &options);
            Ok(Speller::Ends(ends, [end(0)?, end(1)?]))
        }
        _ => ArrayFormatter::try_new(column, &options).map(Speller::Plain),
    });
    let spellers = spellers.collect::<Result<Vec<_>, _>>()?;
    let mut grid = Grid::default();
    for row in 0..batch.num_rows() {
        for speller in &spellers {
            match speller {
                Speller::Plain(cells) => cells.value(row).write(&mut grid.text)?,
                Speller::Ends(cells, _) if cells.is_null(row) => {}
                Speller::Ends(_, [lower, upper]) => {
                    write!(grid.text, "[{}, {}]", lower.value(row), upper.value(row))
                        .map_err(|error| ArrowError::ExternalError(error.into()))?;
                }
            }
            grid.end_cell();
        }
        grid.end_row(first_line + row);
    }
    Ok(grid)
}
