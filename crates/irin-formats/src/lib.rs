//! Tables in and out of CSV, xlsx and Parquet files.

mod assessment;
pub mod cell;
mod error;
mod file;
mod grid;
pub mod limits;
mod read;
pub mod rule_sheet;
pub mod write;

pub use assessment::{assessment_from_grid, read_assessment, read_assessment_document};
pub use error::{Error, Position, Result};
pub use file::{NewFile, read_text, write_file};
pub use grid::{Grid, Layout, display_name};
pub use read::{
    Batch, CaseReader, Cases, Origin, Pair, ReadOptions, Summary, Training, read_cases, read_labelled,
    read_training,
};
