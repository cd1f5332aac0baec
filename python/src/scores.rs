//! A base's saved score, its prediction sets, and its saved error costs.

use irin::Dataset;
use irin::answer::PredictionSets;
use numpy::{IntoPyArray, PyArray2, PyArrayMethods, PyReadonlyArray1};
use pyo3::prelude::*;

use crate::answer::Errors;
use crate::base::Base;
use crate::diff::Known;
use crate::error::{ModelError, Result};
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(validation_is_stale, module)?)?;
    module.add_function(wrap_pyfunction!(validate, module)?)?;
    module.add_function(wrap_pyfunction!(prediction_sets, module)?)?;
    module.add_function(wrap_pyfunction!(error_costs, module)?)?;
    module.add_function(wrap_pyfunction!(with_error_costs, module)?)
}

/// Each row's group, if the rows have groups.
pub type Groups<'py> = Option<PyReadonlyArray1<'py, u32>>;

pub fn grouped<'t>(data: Dataset<'t>, groups: Groups<'_>) -> Result<Dataset<'t>> {
    Ok(match groups {
        Some(groups) => data.with_groups(groups.as_array().to_vec())?,
        None => data,
    })
}

#[pyfunction]
fn validation_is_stale(base: &Base) -> bool {
    base.0.validation_is_stale()
}

#[pyfunction]
fn validate(
    py: Python<'_>,
    base: &Base,
    table: Cells<'_>,
    known: Known<'_>,
    groups: Groups<'_>,
    n_jobs: Jobs,
) -> Result<Base> {
    let data = grouped(known.dataset(table.table_for(&base.0)?, "y")?, groups)?;
    Ok(Base(n_jobs.run(py, || irin::evaluate::validate(&base.0, &data))?))
}

#[pyfunction]
fn prediction_sets<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    coverage: f64,
    by_class: bool,
    n_jobs: Jobs,
) -> Result<Bound<'py, PyArray2<bool>>> {
    let sets = match PredictionSets::new(&base.0, coverage, by_class) {
        Err(error @ irin::Error::Setting { .. }) => return Err(error.into()),
        sets => {
            sets.map_err(|error| ModelError::new_err(format!("{error}; give it one with RuleBase.validate")))?
        }
    };
    let table = table.table_for(&base.0)?;
    let members = n_jobs.run(py, || base.0.probabilities(&table).map(|all| sets.members(&all)))?;
    Ok(members.into_pyarray(py).reshape([table.rows(), base.0.classes.len()])?)
}

/// Each actual class, what it is taken for if that matters, and the cost.
#[pyfunction]
fn error_costs(base: &Base) -> Vec<(String, Option<String>, f64)> {
    let name = |class: usize| base.0.classes[class].name.clone();
    base.0
        .error_costs
        .entries()
        .into_iter()
        .map(|(actual, decided, cost)| (name(actual), decided.map(name), cost))
        .collect()
}

#[pyfunction]
fn with_error_costs(base: &Base, errors: Errors) -> Result<Base> {
    Ok(Base(base.0.clone().with_error_costs(errors.costs(&base.0)?)?))
}
