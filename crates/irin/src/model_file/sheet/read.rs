//! From cells to a checked base.

use super::draft::Draft;
use super::{read_rules, read_sections};
use crate::edit::{after_hand_edits, is_same_training};
use crate::model_file::ModelFile;
use crate::model_file::write::{self, Order};
use crate::{Definition, Error, Result, Value};

/// One row of a sheet that is not empty.
#[derive(Debug, Clone)]
pub struct Row<'c> {
    /// Its number in the sheet, from 1.
    pub line: usize,
    /// Its cells, trimmed.
    pub cells: Vec<&'c str>,
}

impl Row<'_> {
    pub(super) fn cell(&self, column: usize) -> &str {
        self.cells.get(column).copied().unwrap_or_default()
    }

    pub(super) fn fault(&self, problem: impl Into<String>) -> Error {
        Error::ModelFile { line: self.line, problem: problem.into() }
    }

    pub(super) fn check_headed(&self, header: &Row<'_>) -> Result<()> {
        match self
            .cells
            .iter()
            .zip(0..)
            .find(|&(cell, column)| !cell.is_empty() && header.cell(column).is_empty())
        {
            Some((stray, _)) => Err(self.fault(format!("{stray:?} stands in a column with no heading"))),
            None => Ok(()),
        }
    }
}

/// Reads the rows of a sheet. `value` reads a cell that should hold a number or an interval.
///
/// A sheet that holds only rules takes its classes, attributes and settings from `frame`. Where rules that
/// give points were changed from those of `frame`, the figures that rest on them follow as they do in the
/// [editor](crate::edit::Editor), unless they were changed too.
///
/// # Errors
/// [`Error::ModelFile`], whose line is the row at fault, or [`Error::Limit`].
pub fn from_rows(
    rows: &[Row<'_>],
    frame: Option<&Definition>,
    value: &dyn Fn(&str) -> Result<Value, String>,
) -> Result<ModelFile> {
    let first = rows.first().cloned().unwrap_or(Row { line: 1, cells: Vec::new() });
    let (rules, sections) =
        rows.split_at(rows.iter().take_while(|row| read_sections::opened_by(row).is_none()).count());
    let Some(header) = rules.iter().position(read_rules::is_header) else {
        return Err(first.fault("this is not a sheet of rules, as no column is headed \"rule\""));
    };
    let mut draft = Draft::new(value);
    let original = frame;
    let (frame, ending) = match frame {
        _ if !sections.is_empty() => {
            read_sections::read(&mut draft, sections)?;
            (draft.frame()?, String::new())
        }
        Some(frame) => {
            let frame = Definition { rules: Vec::new(), ..frame.clone() };
            let ending = write::model_file(&frame, Order::RulesFirst);
            (frame, ending)
        }
        None => {
            return Err(first.fault(
                "there are no [classes] and [attributes] for these rules; import them from a model that has some",
            ));
        }
    };
    let original = original.filter(|original| is_same_training(original, &frame));
    let unread = read_rules::read(&mut draft, &frame, original, &rules[header], &rules[header + 1..])?;
    let mut file = draft.finish(&ending)?;
    if let Some(original) = original {
        file.base = after_hand_edits(original, file.base)?;
    }
    file.notices.splice(..0, unread);
    Ok(file)
}
