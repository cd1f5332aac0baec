//! Assessments from files: TOML, or a table with a row for each piece of evidence.

mod header;
mod rows;

use std::path::Path;

use irin_evidence::assessment::{Assessment, Document};

use crate::{Error, Grid, Position, ReadOptions, Result, display_name, read_text};

/// Reads an assessment: from TOML if the name ends in `.toml`, and otherwise from a table of evidence.
/// Of the options, a table uses `layout`, `skip` and `decimal`.
///
/// # Errors
/// Any fault in the file or in the assessment, with its line.
pub fn read_assessment(path: &Path, options: &ReadOptions) -> Result<Assessment> {
    if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        read_assessment_document(path).map(Document::into_assessment)
    } else {
        assessment_from_grid(&display_name(path), &Grid::read(path, &options.layout)?, options)
    }
}

/// Reads an assessment's TOML, for editing.
///
/// # Errors
/// As [`read_assessment`].
pub fn read_assessment_document(path: &Path) -> Result<Document> {
    Document::parse(read_text(path)?).map_err(|error| {
        Error::at(path.display(), Position { line: error.line, ..Position::default() }, error.problem)
    })
}

/// Reads a table of evidence from the cells of the file called `name`.
///
/// # Errors
/// As [`read_assessment`].
pub fn assessment_from_grid(name: &str, grid: &Grid, options: &ReadOptions) -> Result<Assessment> {
    rows::read(&header::Sheet::new(name, grid, options)?)
}
