//! A table stored as a folder of Parquet parts, as Dask, Spark, pyarrow, polars and DuckDB write one.
//!
//! A folder called `name=value` on the way to a part gives that part's rows their value of a column.

use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use arrow_array::{ArrayRef, RecordBatch, StringArray, new_null_array};
use arrow_cast::{CastOptions, cast_with_options};
use arrow_schema::{ArrowError, DataType, Field, Schema, SchemaRef};

use crate::arrow::PandasMetadata;
use crate::{Error, Result, limits};

pub(super) struct PartFile {
    pub(super) path: PathBuf,
    /// The columns that its folders name, and their values.
    partitions: Vec<(String, Option<String>)>,
}

/// The parts, in the order of their names with numbers compared as numbers.
pub(super) fn list(name: &str, root: &Path) -> Result<Vec<PartFile>> {
    if root.join("_delta_log").exists() {
        let problem = "this is a Delta table, whose parts include deleted rows; export it as Parquet";
        return Err(Error::content(name, problem));
    }
    let (mut files, mut folders, mut seen) = (Vec::new(), vec![root.to_path_buf()], 0);
    while let Some(folder) = folders.pop() {
        let refused = |error| Error::reading(folder.display(), error);
        for entry in folder.read_dir().map_err(refused)? {
            let path = entry.map_err(refused)?.path();
            seen += 1;
            irin::limits::check("files in the folder", seen, limits::PARTS)
                .map_err(|it| Error::content(name, it))?;
            // Writers keep their checksums and markers under such names.
            let own = path.file_name().unwrap_or_default().to_string_lossy();
            if !own.starts_with(['.', '_']) || own.contains('=') {
                if path.is_dir() { folders.push(path) } else { files.push(path) }
            }
        }
    }
    let is_other = |path: &&PathBuf| {
        let is_parquet = |it: &str| ["parquet", "parq", "pq"].contains(&it.to_lowercase().as_str());
        !path.is_file() || path.extension().is_some_and(|it| !is_parquet(&it.to_string_lossy()))
    };
    let other = files.iter().filter(is_other).min().map(|path| format!("holds {}", path.display()));
    if let Some(fact) = other.or_else(|| files.is_empty().then(|| "has none".into())) {
        let problem = format!("a folder is read as the Parquet parts of one table, and this one {fact}");
        return Err(Error::content(name, problem));
    }
    files.sort_by_cached_key(|path| natural_key(path));
    let part =
        |path: PathBuf| PartFile { partitions: partitions(path.strip_prefix(root).unwrap_or(&path)), path };
    Ok(files.into_iter().map(part).collect())
}

/// Runs of digits compare by their length first, so that `part.2` comes before `part.10`.
fn natural_key(path: &Path) -> Vec<(usize, Vec<u8>)> {
    let runs = path.as_os_str().as_encoded_bytes().chunk_by(|a, b| a.is_ascii_digit() == b.is_ascii_digit());
    runs.map(|run| (if run[0].is_ascii_digit() { run.len() } else { 0 }, run.to_vec())).collect()
}

fn partitions(relative: &Path) -> Vec<(String, Option<String>)> {
    let decoded = |text: &str| percent_encoding::percent_decode_str(text).decode_utf8_lossy().into_owned();
    let folders = relative.parent().into_iter().flatten().filter_map(|it| it.to_str()?.split_once('='));
    // DuckDB writes NULL, and the others Hive's word for it.
    let value = |text: &str| (!matches!(text, "__HIVE_DEFAULT_PARTITION__" | "NULL")).then(|| decoded(text));
    folders.map(|(name, text)| (decoded(name), value(text))).collect()
}

/// The columns of `schema` and then any others of `part`, each of a type that holds both's values.
pub(super) fn unite(schema: Schema, part: &Schema) -> Result<Schema, String> {
    if schema.fields().is_empty() {
        let fields: Vec<_> = part.fields().iter().map(|it| it.as_ref().clone().with_nullable(true)).collect();
        return Ok(Schema::new_with_metadata(fields, part.metadata().clone()));
    }
    let mut fields: Vec<Field> = schema.fields().iter().map(|field| field.as_ref().clone()).collect();
    let positions: HashMap<&String, usize> = schema.fields().iter().map(|it| it.name()).zip(0..).collect();
    for own in part.fields() {
        let Some(field) = positions.get(own.name()).map(|&position| &mut fields[position]) else {
            fields.push(own.as_ref().clone().with_nullable(true));
            continue;
        };
        let (name, earlier, later) = (own.name(), field.data_type(), own.data_type());
        let differs = || format!("the column {name:?} holds {later} here, and {earlier} in an earlier part");
        field.set_data_type(common_type(earlier, later).ok_or_else(differs)?);
    }
    irin::limits::check("columns", fields.len(), irin::limits::COLUMNS).map_err(|it| it.to_string())?;
    Ok(Schema::new_with_metadata(fields, schema.metadata().clone()))
}

/// pandas writes a column with no values as null, and one of whole numbers with a gap as floats.
fn common_type(a: &DataType, b: &DataType) -> Option<DataType> {
    Some(match (a, b) {
        (kept, DataType::Null) | (DataType::Null, kept) => kept.clone(),
        _ if a.equals_datatype(b) || (a.is_string() && b.is_string()) => a.clone(),
        _ if a.is_integer() && b.is_integer() => DataType::Int64,
        _ if a.is_numeric() && b.is_numeric() => DataType::Float64,
        (DataType::Dictionary(_, a), DataType::Dictionary(_, b)) => {
            DataType::Dictionary(DataType::Int32.into(), common_type(a, b)?.into())
        }
        _ => return None,
    })
}

/// Adds the columns that folders name: where the data frame had them if that is known, and otherwise last.
pub(super) fn with_partitions(schema: Schema, parts: &[PartFile]) -> Schema {
    let mut fields = schema.fields().to_vec();
    let all = || parts.iter().flat_map(|part| &part.partitions);
    for (name, _) in all() {
        if fields.iter().all(|field| field.name() != name) {
            let is_whole = |text: &String| text.parse::<i64>().is_ok_and(|it| it.to_string() == *text);
            let are_whole = all().filter(|it| it.0 == *name).flat_map(|it| &it.1).all(is_whole);
            fields.push(
                Field::new(name, if are_whole { DataType::Int64 } else { DataType::Utf8 }, true).into(),
            );
        }
    }
    let pandas = PandasMetadata::of(&schema);
    fields.sort_by_cached_key(|field| pandas.position(field.name()).unwrap_or(usize::MAX));
    Schema::new_with_metadata(fields, schema.metadata().clone())
}

impl PartFile {
    /// One of this part's batches, with the columns of the whole table.
    pub(super) fn conform(&self, batch: &RecordBatch, schema: &SchemaRef) -> Result<RecordBatch, ArrowError> {
        let (rows, exactly) = (batch.num_rows(), CastOptions { safe: false, ..CastOptions::default() });
        let own: HashMap<&String, &ArrayRef> =
            batch.schema_ref().fields().iter().map(|field| field.name()).zip(batch.columns()).collect();
        let columns = schema.fields().iter().map(|field| {
            let partition = self.partitions.iter().find(|(name, _)| name == field.name());
            let array = match (own.get(field.name()), partition) {
                (Some(&array), _) => array.clone(),
                (None, Some((_, Some(value)))) => Arc::new(StringArray::new_repeated(value, rows)),
                _ => new_null_array(field.data_type(), rows),
            };
            cast_with_options(&array, field.data_type(), &exactly)
        });
        RecordBatch::try_new(schema.clone(), columns.collect::<Result<_, _>>()?)
    }
}
