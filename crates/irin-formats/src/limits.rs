//! The largest files accepted. [`irin::limits`] bounds what they hold.

const MEGABYTE: usize = 1 << 20;

/// Bytes in a model or an assessment file.
pub const DOCUMENT_BYTES: usize = 128 * MEGABYTE;
/// Bytes in one row of a text table.
pub const ROW_BYTES: usize = 16 * MEGABYTE;
/// Bytes that a workbook, or one row group of a Parquet file, may unpack to.
pub const UNPACKED_BYTES: usize = 512 * MEGABYTE;

pub(crate) fn too_large(what: &str, limit: usize) -> String {
    format!("{what} is larger than the limit of {} MB", limit / MEGABYTE)
}
