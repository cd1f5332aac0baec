//! Results as a Parquet file.

use std::io::{self, Write};
use std::sync::Arc;

use arrow_array::{ArrayRef, BooleanArray, Float64Array, Int64Array, RecordBatch, StringArray};
use arrow_schema::{Field, Schema};
use parquet::arrow::ArrowWriter;
use parquet::basic::Compression;
use parquet::file::properties::WriterProperties;

use super::records::{Cell, Records, Values, join};

/// A row group is written out once it holds this much.
const GROUP_BYTES: usize = 32 << 20;

pub(super) fn batch(records: &Records<'_>) -> io::Result<RecordBatch> {
    let columns = records.fields.iter().map(|field| {
        let array: ArrayRef = match &field.values {
            Values::Counting(first) => {
                Arc::new(Int64Array::from_iter_values((*first as i64..).take(records.rows)))
            }
            Values::Numbers(numbers) => Arc::new(
                numbers.iter().map(|it| Some(it).filter(|it| !it.is_nan())).collect::<Float64Array>(),
            ),
            Values::Flags(flags) => Arc::new(BooleanArray::from(flags.clone())),
            Values::Text(texts) => Arc::new(StringArray::from_iter_values(texts)),
            Values::Arrow(_, array) => array.clone(),
            Values::Cells(cells) => {
                let text = |cell: &Cell| (*cell != Cell::Empty).then(|| cell.clone().into_text());
                Arc::new(cells.iter().map(text).collect::<StringArray>())
            }
            Values::Names { names, codes } => {
                Arc::new(StringArray::from_iter_values(codes.iter().map(|&it| names[it])))
            }
            Values::Lists { lists, codes } => {
                let joined: Vec<String> = lists.iter().map(|list| join(list)).collect();
                Arc::new(StringArray::from_iter_values(codes.iter().map(|&it| &joined[it])))
            }
        };
        let described = match &field.values {
            // Its metadata may name a type of its own, such as a period.
            Values::Arrow(own, _) => own.as_ref().clone().with_name(field.heading()).with_nullable(true),
            _ => Field::new(field.heading(), array.data_type().clone(), true),
        };
        (described, array)
    });
    let (fields, arrays): (Vec<_>, _) = columns.unzip();
    RecordBatch::try_new(Schema::new(fields).into(), arrays).map_err(io::Error::other)
}

/// Encodes into a buffer, which is emptied into the file after each batch.
pub(super) struct Groups(ArrowWriter<Vec<u8>>);

impl Groups {
    pub(super) fn new(first: &RecordBatch) -> io::Result<Self> {
        let properties = WriterProperties::builder().set_compression(Compression::SNAPPY).build();
        Ok(Self(ArrowWriter::try_new(Vec::new(), first.schema(), Some(properties))?))
    }

    pub(super) fn append(&mut self, batch: &RecordBatch, out: &mut dyn Write) -> io::Result<()> {
        self.0.write(batch)?;
        if self.0.memory_size() > GROUP_BYTES {
            self.0.flush()?;
        }
        out.write_all(&std::mem::take(self.0.inner_mut()))
    }

    pub(super) fn finish(self, out: &mut dyn Write) -> io::Result<()> {
        out.write_all(&self.0.into_inner()?)
    }
}
