//! Assessments from files: TOML, a table with a row for each piece of evidence, or a sheet with the criteria
//! down and the alternatives across.

mod cells;
mod draft;
mod header;
mod options;
mod rows;

use std::path::Path;

use irin_evidence::assessment::{Assessment, Document};

pub use self::cells::parse_judgement;
pub use self::options::{AssessmentOptions, CriterionScale};
use crate::{Error, Grid, Position, ReadOptions, Result, display_name, read_text};

/// Reads an assessment: from TOML if the name ends in `.toml`, and otherwise from a table of evidence.
/// Of the options, a table uses `layout`, `skip` and `decimal`.
///
/// # Errors
/// Any fault in the file or in the assessment, with its line.
pub fn read_assessment(path: &Path, options: &ReadOptions) -> Result<Assessment> {
    read_assessment_with(path, options, &AssessmentOptions::default())
}

/// As [`read_assessment`], with grades and scales for a table.
///
/// # Errors
/// As [`read_assessment`], and grades or scales given for a TOML file.
pub fn read_assessment_with(
    path: &Path,
    reading: &ReadOptions,
    options: &AssessmentOptions,
) -> Result<Assessment> {
    read_assessment_with_remark(path, reading, options).map(|(assessment, _)| assessment)
}

/// As [`read_assessment_with`], with a remark for a person if any rows were passed over.
///
/// # Errors
/// As [`read_assessment_with`].
pub fn read_assessment_with_remark(
    path: &Path,
    reading: &ReadOptions,
    options: &AssessmentOptions,
) -> Result<(Assessment, Option<String>)> {
    if !path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
        let grid = Grid::read(path, &reading.layout)?;
        return rows::read(&header::Sheet::new(&display_name(path), &grid, reading, options)?);
    }
    options.check_unused(path)?;
    Ok((read_assessment_document(path)?.into_assessment(), None))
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
    Ok(rows::read(&header::Sheet::new(name, grid, options, &AssessmentOptions::default())?)?.0)
}
