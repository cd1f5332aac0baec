//! Results out: as a table for a terminal, CSV, JSON, xlsx or Parquet.
//!
//! Fill [`Records`] with typed columns, [`encode`](TableFormat::encode) them on any thread, and hand the
//! batches in order to a [`TableWriter`].

mod diff;
mod lines;
mod parquet;
mod records;
mod text;
mod writer;
mod xlsx;

pub use diff::diff_text;
pub use records::{Cell, Records, Values};
pub use text::{aligned_text, csv_text, json_safe, sections_text, terminal_safe};
pub use writer::{Encoded, TableFormat, TableWriter};
