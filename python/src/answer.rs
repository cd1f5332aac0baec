//! Full answers, explanations and advice.

use std::collections::BTreeMap;

use irin::advise::Advisor;
use irin::answer::{ErrorCosts, Flag, Flags};
use irin::wording::Section;
use irin::{RuleBase, Utility};
use irin_formats::write::sections_text;
use numpy::{Element, IntoPyArray, PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict};
use serde::Serialize;

use crate::base::Base;
use crate::convert::plain;
use crate::error::Result;
use crate::knowledge::{by_column, columns};
use crate::numbers::Query;
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(infer, module)?)?;
    module.add_function(wrap_pyfunction!(decide, module)?)?;
    module.add_function(wrap_pyfunction!(explain, module)?)?;
    module.add_function(wrap_pyfunction!(gains, module)?)?;
    module.add_function(wrap_pyfunction!(advise, module)?)?;
    module.add_function(wrap_pyfunction!(survey, module)?)
}

/// The costs of errors: entries by name, of which there may be none, or a flat matrix.
#[derive(FromPyObject)]
pub enum Errors {
    Named(Vec<(String, Option<String>, f64)>),
    Matrix(Vec<f64>),
}

impl Errors {
    pub fn costs(self, base: &RuleBase) -> irin::Result<ErrorCosts> {
        match self {
            Self::Named(entries) => ErrorCosts::from_names(
                base,
                entries.iter().map(|(actual, decided, cost)| (&**actual, decided.as_deref(), *cost)),
            ),
            Self::Matrix(matrix) => ErrorCosts::from_matrix(base, matrix),
        }
    }
}

/// The costs of measurements, the budget, the costs of errors, and what is asked of a number.
#[derive(FromPyObject)]
struct Terms(Vec<(String, f64)>, Option<f64>, Errors, Option<Query>);

impl Terms {
    fn advisor(self, base: &RuleBase) -> irin::Result<Advisor<'_>> {
        let advisor = Advisor::new(base).budget(self.1).error_costs(self.2.costs(base)?);
        let advisor = advisor.query(self.3.map(Into::into).unwrap_or_default());
        Ok(self.0.into_iter().fold(advisor, |advisor, (name, cost)| advisor.cost(name, cost)))
    }
}

/// A result's fields as plain data, and its text.
pub type Described<'py> = (Bound<'py, PyAny>, String);

pub fn described<'py>(
    py: Python<'py>,
    value: &impl Serialize,
    sections: &[Section],
) -> Result<Described<'py>> {
    Ok((plain(py, value)?, sections_text(sections)))
}

fn matrix<T: Element>(
    py: Python<'_>,
    cells: Vec<T>,
    rows: usize,
    width: usize,
) -> PyResult<Bound<'_, PyArray2<T>>> {
    cells.into_pyarray(py).reshape([rows, width])
}

fn positions(py: Python<'_>, classes: Vec<usize>) -> Bound<'_, PyArray1<isize>> {
    classes.into_iter().map(usize::cast_signed).collect::<Vec<_>>().into_pyarray(py)
}

/// Sets the fields `flags` and `unfamiliar`, from each row's flags and each unfamiliar input's row and attribute.
pub fn set_cautions(
    fields: &Bound<'_, PyDict>,
    base: &RuleBase,
    flags: &[Flags],
    unfamiliar: &[(usize, usize)],
) -> PyResult<()> {
    let py = fields.py();
    let rows_with =
        |flag: Flag| (flag.name(), PyArray1::from_iter(py, flags.iter().map(|own| own.contains(flag))));
    fields.set_item("flags", Flag::ALL.map(rows_with).into_py_dict(py)?)?;
    let mut by_attribute = BTreeMap::<usize, Vec<bool>>::new();
    for &(row, attribute) in unfamiliar {
        by_attribute.entry(attribute).or_insert_with(|| vec![false; flags.len()])[row] = true;
    }
    let named = by_attribute.into_iter().map(|(at, rows)| (&base.attributes[at].name, rows.into_pyarray(py)));
    fields.set_item("unfamiliar", named.into_py_dict(py)?)
}

#[pyfunction]
fn infer<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    errors: Errors,
    n_jobs: Jobs,
) -> Result<Bound<'py, PyDict>> {
    let (base, table, costs) = (&base.0, table.table_for(&base.0)?, errors.costs(&base.0)?);
    let (rows, classes) = (table.rows(), base.classes.len());
    let work = || base.answers(&table, &costs);
    let answers = if rows <= 1 { py.detach(work)? } else { n_jobs.run(py, work)? };

    let fields = PyDict::new(py);
    if let Some(utilities) = answers.utilities(base) {
        let column = |pick: fn(&Utility) -> f64| PyArray1::from_iter(py, utilities.iter().map(pick));
        fields.set_item("utility", column(|it| it.expected))?;
        fields.set_item("utility_lower", column(|it| it.lower))?;
        fields.set_item("utility_upper", column(|it| it.upper))?;
    }
    set_cautions(&fields, base, &answers.flags, &answers.unfamiliar)?;
    fields.set_item("prediction", positions(py, answers.prediction))?;
    fields.set_item("probability", matrix(py, answers.probability, rows, classes)?)?;
    fields.set_item("belief", matrix(py, answers.belief, rows, classes)?)?;
    fields.set_item("ignorance", answers.ignorance.into_pyarray(py))?;
    fields.set_item("lower", matrix(py, answers.lower, rows, classes)?)?;
    fields.set_item("upper", matrix(py, answers.upper, rows, classes)?)?;
    fields.set_item("settled", answers.settled.into_pyarray(py))?;
    fields.set_item("possible", matrix(py, answers.possible, rows, classes)?)?;
    Ok(fields)
}

#[pyfunction]
fn decide<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    errors: Errors,
    n_jobs: Jobs,
) -> Result<Bound<'py, PyArray1<isize>>> {
    let (base, table, costs) = (&base.0, table.table_for(&base.0)?, errors.costs(&base.0)?);
    Ok(positions(py, n_jobs.run(py, || base.decide(&table, &costs))?))
}

#[pyfunction]
fn explain<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    row: usize,
    errors: Errors,
) -> Result<Described<'py>> {
    let (base, table, costs) = (&base.0, table.table_for(&base.0)?, errors.costs(&base.0)?);
    let explanation = py.detach(|| base.explain(&table, row, &costs))?;
    described(py, &explanation, &explanation.sections())
}

#[pyfunction]
fn gains<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    terms: Terms,
    n_jobs: Jobs,
) -> Result<Bound<'py, PyArray2<f64>>> {
    let (table, advisor) = (table.table_for(&base.0)?, terms.advisor(&base.0)?);
    let (mut gains, width) = (n_jobs.run(py, || advisor.gains(&table))?, columns(&base.0).count());
    if width < base.0.attributes.len() {
        // Measuring a spread gives all its parts, and so at least as much as the best of them.
        gains =
            gains.chunks(base.0.attributes.len()).flat_map(|row| by_column(&base.0, row, f64::max)).collect();
    }
    Ok(matrix(py, gains, table.rows(), width)?)
}

#[pyfunction]
fn advise<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    row: usize,
    terms: Terms,
) -> Result<Described<'py>> {
    let (table, advisor) = (table.table_for(&base.0)?, terms.advisor(&base.0)?);
    if base.0.quantity().is_some() {
        let advice = py.detach(|| advisor.advise_number(&table, row))?;
        return described(py, &advice, &advice.sections());
    }
    let advice = py.detach(|| advisor.advise(&table, row))?;
    described(py, &advice, &advice.sections())
}

#[pyfunction]
fn survey<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    terms: Terms,
    n_jobs: Jobs,
) -> Result<Described<'py>> {
    let (table, advisor) = (table.table_for(&base.0)?, terms.advisor(&base.0)?);
    if base.0.quantity().is_some() {
        let survey = n_jobs.run(py, || advisor.survey_numbers(&table))?;
        return described(py, &survey, &survey.sections());
    }
    let survey = n_jobs.run(py, || advisor.survey(&table))?;
    described(py, &survey, &survey.sections())
}
