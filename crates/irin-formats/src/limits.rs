//! The largest files accepted. [`irin::limits`] bounds what they hold.

use crate::{Error, Result};

const MEGABYTE: usize = 1 << 20;

/// Bytes in a model or an assessment file.
pub const DOCUMENT_BYTES: usize = 128 * MEGABYTE;
/// Bytes in one row of a table.
pub const ROW_BYTES: usize = 16 * MEGABYTE;
/// Bytes that a workbook, or one column of a Parquet row group, may unpack to.
pub const UNPACKED_BYTES: usize = 512 * MEGABYTE;
/// Bytes in a workbook or Parquet file that comes through a pipe, and so must be held whole.
pub const PIPED_BYTES: usize = 256 * MEGABYTE;
/// Bytes in the declarations of an ARFF file, with the comments before them.
pub const DECLARATION_BYTES: usize = 16 * MEGABYTE;
/// Bytes that about a megabyte of sparse ARFF rows may fill out to.
pub const FILLED_BYTES: usize = 256 * MEGABYTE;
/// Cells in an `.ods` workbook, counting the empty ones within each sheet's table. A few bytes can repeat one.
pub const ODS_CELLS: usize = 10_000_000;
/// Files and folders in a folder of Parquet parts.
pub const PARTS: usize = 100_000;
/// Cells in a table that is held whole, as for training. Prediction streams, and has no such limit.
pub const CELLS: usize = 500_000_000;

pub(crate) fn too_large(what: &str, limit: usize) -> String {
    format!("{what} is larger than the limit of {} MB", limit / MEGABYTE)
}

pub(crate) fn check_bytes(file: &str, what: &str, bytes: usize, limit: usize) -> Result<()> {
    if bytes <= limit { Ok(()) } else { Err(Error::content(file, too_large(what, limit))) }
}
