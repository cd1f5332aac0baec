//! Tables in and out of CSV, xlsx and Parquet files.

mod error;
mod file;
pub mod limits;
pub mod write;

pub use error::{Error, Position, Result};
pub use file::{NewFile, read_text, write_file};
