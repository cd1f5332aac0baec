//! Reading a table's columns for a base as the command would read their file.

use std::cell::LazyCell;
use std::collections::HashSet;
use std::ffi::CString;

use irin::base::{Attribute, Domain};
use irin::{Column, RuleBase, Value};
use irin_formats::{Conventions, Unseen};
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
        conventions
            .apply(attribute, column)
            .map_err(|(row, problem)| Error::cell(row, &attribute.name, problem))?;
        if let Some(message) = unseen_warning(attribute, column).filter(|_| base.used_attributes()[position])
        {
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
            conventions
                .apply(attribute, &mut column)
                .map_err(|(row, problem)| Error::cell(row, name, problem))?;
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

/// What to say if all cells or many are categories that the attribute lacks. A few are to be expected, as in the
/// folds of a cross-validation.
fn unseen_warning(attribute: &Attribute, column: &Column<'_>) -> Option<String> {
    let Domain::Categorical { categories, .. } = &attribute.domain else { return None };
    let indexed = LazyCell::new(|| categories.iter().map(String::as_str).collect::<HashSet<_>>());
    let is_known = |name: &str| {
        if column.len() == 1 { categories.iter().any(|it| it == name) } else { indexed.contains(name) }
    };
    let Unseen { rows, example } = Unseen::find(column, is_known).filter(|_| !categories.is_empty())?;
    let (name, filled) =
        (&attribute.name, (0..column.len()).filter(|&row| column.value(row) != Value::Missing).count());
    let cells = if rows == filled {
        format!("no cell of column {name:?} is a category that the model knows, so all count as missing")
    } else if rows >= 5 && 20 * rows >= filled {
        format!(
            "{rows} cells of column {name:?} are categories that the model has not seen, so they count as missing"
        )
    } else {
        return None;
    };
    let known = &categories[..categories.len().min(5)];
    Some(format!("{cells}: it holds {example:?}, and the model has categories such as {known:?}"))
}
