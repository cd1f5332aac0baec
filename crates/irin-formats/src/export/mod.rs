//! A rule base in the forms that other programs read or run.
//!
//! [`sql()`] and the calculator sheet of a workbook are two spellings of one list of formulas.

mod calculator;
mod formula;
mod sql;

use std::path::Path;

pub(crate) use calculator::add_calculator;
use irin::RuleBase;
pub(crate) use sql::SQL_OPENING;
pub use sql::sql;

use crate::{Error, Result, onnx, rule_sheet, write_file};

/// A form that a rule base can be exported in.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[non_exhaustive]
pub enum Format {
    /// One query that answers for a table called `cases`.
    Sql,
    /// A workbook with the rules, and a calculator of live formulas.
    Xlsx,
    /// The rules as a table.
    Csv,
    /// An ONNX model.
    Onnx,
}

/// Why a rule base cannot be exported in some form.
#[derive(Debug, thiserror::Error)]
#[error("{0}")]
pub struct Refusal(pub(crate) String);

impl Format {
    /// All of them.
    pub const ALL: [Self; 4] = [Self::Sql, Self::Xlsx, Self::Csv, Self::Onnx];

    /// The extension of its files.
    pub fn extension(self) -> &'static str {
        match self {
            Self::Sql => "sql",
            Self::Xlsx => "xlsx",
            Self::Csv => "csv",
            Self::Onnx => "onnx",
        }
    }

    /// The one that a file's name asks for.
    pub fn of(path: &Path) -> Option<Self> {
        let extension = path.extension()?;
        Self::ALL.into_iter().find(|format| extension.eq_ignore_ascii_case(format.extension()))
    }

    /// Whether people edit its files, so that one which exists may hold work.
    pub fn is_sheet(self) -> bool {
        matches!(self, Self::Xlsx | Self::Csv)
    }
}

/// The bytes of a base's file in one form.
///
/// # Errors
/// A base that the form cannot hold.
pub fn encode(base: &RuleBase, format: Format) -> Result<Vec<u8>, Refusal> {
    match format {
        Format::Sql => sql(base).map(String::into_bytes),
        Format::Xlsx => rule_sheet::workbook(base),
        Format::Csv => Ok(rule_sheet::csv(base).into_bytes()),
        Format::Onnx => onnx::encode(base).map_err(|refusal| Refusal(refusal.to_string())),
    }
}

/// Writes a base in the form that the file's name asks for.
///
/// # Errors
/// A name that asks for none, as [`encode`], and a file that cannot be written.
pub fn write(base: &RuleBase, path: &Path) -> Result<()> {
    let unknown = || Refusal("the name of an export must end in .sql, .xlsx, .csv or .onnx".into());
    let bytes = Format::of(path).ok_or_else(unknown).and_then(|format| encode(base, format));
    write_file(path, bytes.map_err(|refusal| Error::content(path.display(), refusal))?)
}

/// For each decision, its cost under each actual class. `None` if all errors cost alike.
pub(crate) fn costs_by_decision(base: &RuleBase) -> Option<Vec<Vec<f64>>> {
    let classes = 0..base.classes.len();
    let certain: Vec<Vec<f64>> = classes
        .clone()
        .map(|actual| classes.clone().map(|class| f64::from(class == actual)).collect())
        .collect();
    let costs = |decided| certain.iter().map(|actual| base.error_costs.expected(actual, decided)).collect();
    (!base.error_costs.are_alike()).then(|| classes.map(costs).collect())
}
