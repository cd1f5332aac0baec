//! Expected utilities, and chains of bases.

use irin::RuleBase;
use numpy::{PyArray1, PyArray2, PyArrayMethods};
use pyo3::prelude::*;

use crate::base::Base;
use crate::error::Result;
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Chain>()?;
    module.add_function(wrap_pyfunction!(utilities, module)?)?;
    module.add_function(wrap_pyfunction!(has_utilities, module)?)
}

type Matrix<'py> = Bound<'py, PyArray2<f64>>;

fn matrix(py: Python<'_>, cells: Vec<f64>, width: usize) -> PyResult<Matrix<'_>> {
    let rows = cells.len() / width;
    PyArray1::from_vec(py, cells).reshape([rows, width])
}

/// Rows of expected utility, lower end and upper end.
fn utility_matrix(
    py: Python<'_>,
    utilities: impl IntoIterator<Item = irin::Utility>,
) -> PyResult<Matrix<'_>> {
    matrix(py, utilities.into_iter().flat_map(|it| [it.expected, it.lower, it.upper]).collect(), 3)
}

#[pyfunction]
fn has_utilities(base: &Base) -> bool {
    base.0.utilities().is_some()
}

#[pyfunction]
fn utilities<'py>(py: Python<'py>, base: &Base, table: Cells<'py>, n_jobs: Jobs) -> Result<Matrix<'py>> {
    let table = table.table_for(&base.0)?;
    Ok(utility_matrix(py, n_jobs.run(py, || base.0.expected_utilities(&table))?)?)
}

/// What `irin.Chain` wraps.
#[pyclass(frozen, module = "irin._native")]
struct Chain(irin::Chain);

#[pymethods]
impl Chain {
    #[new]
    fn new(bases: Vec<PyRef<'_, Base>>) -> Result<Self> {
        Ok(Self(irin::Chain::new(bases.iter().map(|base| base.0.clone()))?))
    }

    /// The bases' targets, each after all that feed it.
    #[getter]
    fn targets(&self) -> Vec<&str> {
        self.0.bases().iter().map(|base| base.target.as_str()).collect()
    }

    #[getter]
    fn inputs(&self) -> Vec<&str> {
        self.0.inputs().into_iter().map(|attribute| attribute.name.as_str()).collect()
    }

    /// For each base, rows of beliefs with the ignorance last, and its utilities or its number if it has either.
    fn infer<'py>(
        &self,
        py: Python<'py>,
        table: Cells<'py>,
        n_jobs: Jobs,
    ) -> Result<Vec<(Matrix<'py>, Option<Matrix<'py>>)>> {
        let table = table.table_for_all(self.0.bases())?;
        let stage = |(base, beliefs): (&RuleBase, Vec<f64>)| {
            let utilities =
                irin::Chain::amounts(base, &beliefs).map(|it| utility_matrix(py, it)).transpose()?;
            if base.quantity().is_some() {
                return Ok((matrix(py, vec![0.0; table.rows()], 1)?, utilities));
            }
            Ok((matrix(py, beliefs, base.classes.len() + 1)?, utilities))
        };
        self.0.bases().iter().zip(n_jobs.run(py, || self.0.beliefs(&table))?).map(stage).collect()
    }
}
