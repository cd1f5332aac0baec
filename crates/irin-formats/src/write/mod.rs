//! Results out: as a table for a terminal, CSV, JSON, xlsx or Parquet.

mod text;

pub use text::{aligned_text, csv_text, json_safe, one_line, terminal_safe};
