//! Going on learning from a rule base.

use irin::evaluate::fit_validated;
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::base::Base;
use crate::diff::Known;
use crate::error::Result;
use crate::options::Settings;
use crate::scores::{Groups, grouped};
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(retrain, module)?)
}

#[pyfunction]
fn retrain(
    py: Python<'_>,
    base: &Base,
    table: Cells<'_>,
    known: Known<'_>,
    weights_and_groups: (Option<PyReadonlyArray1<'_, f64>>, Groups<'_>),
    settings: Settings<'_>,
    n_jobs: Jobs,
) -> Result<Base> {
    let (base, (weights, groups)) = (&base.0, weights_and_groups);
    let learner = settings.options()?.learner(Some(base))?;
    let mut data = grouped(known.dataset(table.table_for(base)?, "y")?, groups)?;
    if let Some(weights) = weights {
        data = data.with_weights(weights.as_array().to_vec())?;
    }
    Ok(Base(n_jobs.run_with(py, |monitor| fit_validated(&*learner, Some(base), &data, 0, monitor))?))
}
