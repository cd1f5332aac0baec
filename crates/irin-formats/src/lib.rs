//! Tables in and out of text files, workbooks and Parquet files, and rule bases out to an [`export`].
//!
//! Text and workbooks are read as a [`Grid`], and Parquet as [`arrow`] columns. Text in any of them is a [`cell`].
//! [`read_training`] works out what a table's columns are. [`read_cases`] and [`read_labelled`] read a table
//! in a model's terms, and a [`CaseReader`] streams one. Results go out through [`mod@write`].
//!
//! ```
//! use irin_formats::{ReadOptions, read_training};
//!
//! let read = read_training("../../examples/iris.csv".as_ref(), &ReadOptions::default())?;
//! assert_eq!((read.data.rows(), read.data.target_name()), (150, "species"));
//! # Ok::<(), irin_formats::Error>(())
//! ```

pub mod arrow;
mod assessment;
pub mod cell;
mod error;
pub mod export;
mod file;
mod grid;
pub mod limits;
mod lock;
pub mod onnx;
pub mod overwrite;
mod read;
pub mod rule_sheet;
pub mod write;

pub use assessment::{
    AssessmentOptions, CriterionScale, assessment_from_grid, parse_judgement, read_assessment,
    read_assessment_document, read_assessment_with, read_assessment_with_remark,
};
pub use error::{Error, Position, Result};
pub use file::{NewFile, read_text, write_file};
pub use grid::{Grid, Layout, display_name};
pub use lock::SaveLock;
pub use read::{
    Batch, CaseReader, Cases, Conventions, Grouping, Origin, Pair, Percent, Preview, ReadOptions, Sample,
    Summary, Training, Unseen, read_cases, read_for_growing, read_labelled, read_training,
};
