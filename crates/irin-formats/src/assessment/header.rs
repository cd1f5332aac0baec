//! The columns of a table of evidence, and its cells by their meaning.

use std::fmt::Display;

use irin::Value;

use crate::cell::{self, Decimal, is_missing};
use crate::{Error, Grid, Position, ReadOptions, Result};

/// A column that is not a grade.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Field {
    Criterion,
    Alternative,
    Parent,
    Weight,
    Reliability,
    Cost,
    Measurement,
    Ignorance,
    Note,
}

impl Field {
    fn named(name: &str) -> Option<Self> {
        Some(match name.to_lowercase().as_str() {
            "criterion" | "criteria" | "piece" | "evidence" | "source" | "name" => Self::Criterion,
            "alternative" | "alternatives" => Self::Alternative,
            "parent" | "group" => Self::Parent,
            "weight" | "weights" => Self::Weight,
            "reliability" | "reliabilities" => Self::Reliability,
            "cost" | "costs" => Self::Cost,
            "measurement" => Self::Measurement,
            "ignorance" | "unknown" => Self::Ignorance,
            "note" | "notes" | "comment" | "comments" | "remark" | "remarks" | "description" => Self::Note,
            _ => return None,
        })
    }
}

/// A table whose header has been understood.
pub(super) struct Sheet<'a> {
    pub name: &'a str,
    pub grid: &'a Grid,
    /// The header's row.
    pub header: usize,
    /// The grades' columns.
    pub grades: Vec<usize>,
    fields: Vec<(Field, usize)>,
    /// Columns with no name, which must stay empty.
    unnamed: Vec<usize>,
    decimal: Decimal,
}

impl<'a> Sheet<'a> {
    /// The header is the first row of three or more cells that names a known column. Titles may come before it.
    pub fn new(name: &'a str, grid: &'a Grid, options: &ReadOptions) -> Result<Self> {
        let is_header =
            |&row: &usize| grid.width(row) >= 3 && grid.row(row).any(|name| Field::named(name).is_some());
        let header = (0..grid.rows()).filter(|&row| grid.line(row) > options.skip.unwrap_or(0)).find(is_header).ok_or_else(|| {
            let problem = "a table of evidence needs a header with a \"criterion\" column and one for each grade, \
                           and the name of a TOML assessment must end in .toml";
            Error::content(name, problem)
        })?;
        let (grades, fields, unnamed) = Default::default();
        let mut sheet = Self {
            name,
            grid,
            header,
            grades,
            fields,
            unnamed,
            decimal: options.decimal.unwrap_or_else(|| grid.decimal()),
        };
        for (column, text) in grid.row(header).enumerate() {
            match Field::named(text) {
                Some(field) if field != Field::Note && sheet.column(field).is_some() => {
                    return Err(sheet.fault(header, Some(column), "an earlier column has the same meaning"));
                }
                Some(field) => sheet.fields.push((field, column)),
                None if text.is_empty() => sheet.unnamed.push(column),
                None => sheet.grades.push(column),
            }
        }
        if sheet.column(Field::Criterion).is_none() {
            return Err(sheet.fault(
                header,
                None,
                "there is no \"criterion\" column to name each piece of evidence",
            ));
        }
        Ok(sheet)
    }

    pub fn column(&self, field: Field) -> Option<usize> {
        self.fields.iter().find(|(known, _)| *known == field).map(|&(_, column)| column)
    }

    pub fn fault(&self, row: usize, column: Option<usize>, problem: impl Display) -> Error {
        let column = column.map(|column| self.grid.cell(self.header, column).to_owned());
        Error::at(self.name, Position { line: Some(self.grid.line(row)), row: None, column }, problem)
    }

    /// Refuses a row with a cell under no heading.
    pub fn check_width(&self, row: usize) -> Result<()> {
        let stray = self.unnamed.iter().any(|&column| !self.grid.cell(row, column).is_empty());
        if stray || self.grid.width(row) > self.grid.width(self.header) {
            return Err(self.fault(row, None, "this row has a cell in a column with no name"));
        }
        Ok(())
    }

    pub fn text(&self, row: usize, field: Field) -> Option<&'a str> {
        self.column(field).map(|column| self.grid.cell(row, column)).filter(|text| !text.is_empty())
    }

    pub fn number(&self, row: usize, column: Option<usize>) -> Result<Option<f64>> {
        let text = column.map(|column| self.grid.cell(row, column)).filter(|text| !is_missing(text));
        text.map(|text| cell::number(text, self.decimal).map_err(|error| self.fault(row, column, error)))
            .transpose()
    }

    /// The ends of a cell that holds a number or an interval.
    pub fn ends(&self, row: usize, column: Option<usize>) -> Result<Option<[f64; 2]>> {
        let text = column.map_or("", |column| self.grid.cell(row, column));
        match cell::parse(text, self.decimal).map_err(|error| self.fault(row, column, error))? {
            Value::Missing => Ok(None),
            Value::Number(number) => Ok(Some([number; 2])),
            Value::Interval(lower, upper) => Ok(Some([lower, upper])),
            _ => {
                let grade = column.is_some_and(|column| self.grades.contains(&column));
                let hint =
                    if grade { " (this column is read as a grade; call it \"note\" to skip it)" } else { "" };
                Err(self.fault(
                    row,
                    column,
                    format!("{} is not a number or an interval{hint}", cell::quote(text)),
                ))
            }
        }
    }
}
