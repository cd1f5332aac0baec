//! Reading a table's columns for a base as the command would read their file.

use std::collections::HashSet;
use std::ffi::CString;

use irin::base::{Attribute, Domain};
use irin::{Column, RuleBase, Value};
use irin_formats::Conventions;
use pyo3::exceptions::PyUserWarning;
use pyo3::prelude::*;

use crate::error::{Error, ModelError, Result};

pub fn conventions(base: &RuleBase) -> Result<Conventions> {
    Ok(Conventions::of(base).map_err(ModelError::new_err)?)
}

/// Puts columns in the base's terms. Each comes with its attribute's position, if it has one.
pub fn conform<'c, 't: 'c>(
    py: Python<'_>,
    base: &RuleBase,
    conventions: &Conventions,
    columns: impl Iterator<Item = (Option<usize>, &'c mut Column<'t>)>,
) -> Result<()> {
    for (position, column) in columns {
        let Some(position) = position else { continue };
        let attribute = &base.attributes[position];
        conventions.apply(attribute, column);
        if let Some(cell) = only_unseen(attribute, column).filter(|_| base.used_attributes()[position]) {
            let (name, known) = (&attribute.name, attribute.level_names());
            let message = format!(
                "no cell of column {name:?} is a category that the model knows, so all count as missing: \
                 it holds {cell:?}, and the model has categories such as {:?}",
                &known[..known.len().min(5)]
            );
            let message = CString::new(message).map_err(PyErr::from)?;
            PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 2)?;
        }
    }
    Ok(())
}

/// As [`conform`] for named columns, after making one column of each pair of ends.
pub fn conform_by_name(
    py: Python<'_>,
    base: &RuleBase,
    columns: &mut Vec<(String, Column<'_>)>,
) -> Result<()> {
    let conventions = conventions(base)?;
    for pair in conventions.pairs() {
        let Some(attribute) = base.attributes.iter().find(|it| it.name == pair.name) else { continue };
        let find = |name: &str| columns.iter().find(|it| it.0 == name);
        let (Some(lower), Some(upper)) = (find(&pair.lower), find(&pair.upper)) else { continue };
        let ends = |(name, column): &(String, Column<'_>), is_upper: bool| {
            let mut column = column.clone();
            conventions.apply(attribute, &mut column);
            let end = |row| match column.value(row) {
                Value::Missing => Ok(f64::NAN),
                Value::Number(number) => Ok(number),
                Value::Interval(least, most) => Ok(if is_upper { most } else { least }),
                _ => Err(Error::cell(row, name, "the end of an interval must be a number")),
            };
            (0..column.len()).map(end).collect::<Result<Vec<f64>>>()
        };
        let paired = Column::intervals(ends(lower, false)?, ends(upper, true)?);
        columns.retain(|it| it.0 != pair.name);
        columns.push((pair.name.clone(), paired));
    }
    // Columns usually come in the attributes' order, and then there is nothing to search.
    let position = |usual: usize, name: &str| match base.attributes.get(usual) {
        Some(attribute) if attribute.name == name => Some(usual),
        _ => base.attributes.iter().position(|attribute| attribute.name == name),
    };
    let placed = columns.iter_mut().enumerate().map(|(at, (name, column))| (position(at, name), column));
    conform(py, base, &conventions, placed)
}

/// The first cell that is not missing, if no cell is one of the attribute's categories.
fn only_unseen(attribute: &Attribute, column: &Column<'_>) -> Option<String> {
    if matches!(attribute.domain, Domain::Numeric { .. }) {
        return None;
    }
    let mut cells = (0..column.len()).map(|row| column.value(row)).filter(|it| *it != Value::Missing);
    let names = attribute.level_names();
    let Value::Category(first) = cells.next()? else { return None };
    if names.is_empty() || names.contains(&first.as_str()) {
        return None;
    }
    let known: HashSet<&str> = names.into_iter().collect();
    cells.all(|cell| matches!(cell, Value::Category(name) if !known.contains(name.as_str()))).then_some(first)
}
