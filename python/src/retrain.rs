//! Going on learning from a rule base.

use irin::learn::Retrain;
use irin::{Dataset, Learner};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::base::Base;
use crate::diff::Known;
use crate::error::Result;
use crate::learn::{COUNT, NUMBER, Settings};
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
    weights: Option<PyReadonlyArray1<'_, f64>>,
    settings: Bound<'_, PyDict>,
    n_jobs: Jobs,
) -> Result<Base> {
    let (base, settings) = (&base.0, Settings(settings));
    let mut learner = settings.set(Retrain::from(base), "caution", NUMBER, Retrain::caution)?;
    learner = settings.set(learner, "rate", NUMBER, Retrain::rate)?;
    learner = settings.set(learner, "epochs", COUNT, Retrain::epochs)?;
    let learner = settings.set(learner, "error_target", NUMBER, Retrain::error_target)?.check()?;

    let mut data = Dataset::new(table.table_for(base)?, "y", known.target())?;
    if let Some(weights) = weights {
        data = data.with_weights(weights.as_array().to_vec())?;
    }
    Ok(Base(n_jobs.run_with(py, |monitor| learner.fit_with(&data, monitor))?))
}
