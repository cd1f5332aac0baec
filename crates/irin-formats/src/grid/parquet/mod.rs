//! A Parquet file, or a folder of them, as batches of typed columns.

mod folder;

use std::collections::VecDeque;
use std::fs::File;
use std::path::Path;
use std::sync::Arc;

use arrow_array::RecordBatch;
use arrow_schema::{Schema, SchemaRef};
use parquet::arrow::arrow_reader::{ParquetRecordBatchReader, ParquetRecordBatchReaderBuilder};
use parquet::file::reader::ChunkReader;

use self::folder::PartFile;
use super::Part;
use super::source::parts_at_once;
use crate::arrow::{Kind, TypedColumn, kinds};
use crate::{Error, Result, limits};

const CELLS_IN_A_BATCH: usize = 1 << 15;

pub(super) struct Parquet {
    schema: SchemaRef,
    /// The file being read: its name, its batches, and its place in a folder.
    current: Option<(String, ParquetRecordBatchReader, Option<PartFile>)>,
    waiting: VecDeque<PartFile>,
    rows: usize,
    rows_read: usize,
    /// Whether any batch has been given out. A table with no rows has one, for its types.
    has_begun: bool,
}

/// A file's batches, its schema and its number of rows.
fn open_file(
    name: &str,
    file: impl ChunkReader + 'static,
) -> Result<(ParquetRecordBatchReader, SchemaRef, usize)> {
    let builder = ParquetRecordBatchReaderBuilder::try_new(file).map_err(|error| unreadable(name, error))?;
    let size = |declared: i64| usize::try_from(declared).unwrap_or(usize::MAX);
    let chunks = builder.metadata().row_groups().iter().flat_map(|group| group.columns());
    let largest = chunks.map(|chunk| size(chunk.uncompressed_size())).max().unwrap_or(0);
    limits::check_bytes(name, "an unpacked column of one row group", largest, limits::UNPACKED_BYTES)?;
    let (schema, rows) = (builder.schema().clone(), size(builder.metadata().file_metadata().num_rows()));
    let mut batch_rows = (CELLS_IN_A_BATCH / schema.fields().len().max(1)).max(16);
    // A batch that spans row groups gets a new dictionary, which has lost the order of the file's.
    if schema.fields().iter().any(|field| field.dict_is_ordered() == Some(true))
        && let Some(first) = builder.metadata().row_groups().first()
    {
        batch_rows = batch_rows.min(size(first.num_rows()).max(1));
    }
    let batches = builder.with_batch_size(batch_rows).build();
    Ok((batches.map_err(|error| unreadable(name, error))?, schema, rows))
}

fn open_part(part: &PartFile) -> Result<(ParquetRecordBatchReader, SchemaRef, usize)> {
    let name = part.path.display().to_string();
    open_file(&name, File::open(&part.path).map_err(|error| Error::reading(&name, error))?)
}

impl Parquet {
    pub(super) fn open(name: &str, file: impl ChunkReader + 'static) -> Result<Self> {
        let (batches, schema, rows) = open_file(name, file)?;
        let current = Some((name.into(), batches, None));
        Ok(Self { schema, current, waiting: VecDeque::new(), rows, rows_read: 0, has_begun: false })
    }

    pub(super) fn open_folder(name: &str, path: &Path) -> Result<Self> {
        let parts = folder::list(name, path)?;
        let (mut schema, mut rows) = (Schema::empty(), 0_usize);
        for part in &parts {
            let (_, own, own_rows) = open_part(part)?;
            schema = folder::unite(schema, &own)
                .map_err(|problem| Error::content(part.path.display(), problem))?;
            rows = rows.saturating_add(own_rows);
        }
        let schema = Arc::new(folder::with_partitions(schema, &parts));
        Ok(Self { schema, current: None, waiting: parts.into(), rows, rows_read: 0, has_begun: false })
    }

    pub(super) fn columns(&self) -> Vec<(String, Kind)> {
        self.schema.fields().iter().map(|field| field.name().clone()).zip(kinds(&self.schema)).collect()
    }

    pub(super) fn next_parts(&mut self) -> Result<Vec<Part>> {
        let mut parts = Vec::new();
        while parts.len() < parts_at_once() {
            let empty = (!self.has_begun).then(|| RecordBatch::new_empty(self.schema.clone()));
            let Some(batch) = self.next_batch()?.or(empty) else { break };
            let fields = self.schema.fields().iter().cloned();
            let columns =
                fields.zip(batch.columns()).map(|(field, array)| TypedColumn::new(field, array.clone()));
            parts.push(Part::Typed(columns.collect(), self.rows_read));
            self.rows_read += batch.num_rows();
            self.has_begun = true;
        }
        Ok(parts)
    }

    fn next_batch(&mut self) -> Result<Option<RecordBatch>> {
        loop {
            if let Some((name, batches, part)) = &mut self.current
                && let Some(batch) = batches.next()
            {
                let batch = batch.and_then(|batch| match part {
                    Some(part) => part.conform(&batch, &self.schema),
                    None => Ok(batch),
                });
                return batch.map(Some).map_err(|error| unreadable(name, error));
            }
            let Some(part) = self.waiting.pop_front() else { return Ok(None) };
            self.current = Some((part.path.display().to_string(), open_part(&part)?.0, Some(part)));
        }
    }

    pub(super) fn cells(&self) -> usize {
        self.rows.saturating_mul(self.schema.fields().len())
    }

    pub(super) fn fraction_read(&self) -> f64 {
        self.rows_read as f64 / self.rows.max(1) as f64
    }
}

fn unreadable(name: &str, reason: impl std::fmt::Display) -> Error {
    Error::content(name, format!("this is not a readable Parquet file ({reason})"))
}
