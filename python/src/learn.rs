//! Learning a rule base.

use irin::evaluate::fit_validated;
use irin::{Dataset, Definition, RuleBase};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::base::Base;
use crate::convert::row_major;
use crate::diff::Known;
use crate::error::Result;
use crate::options::Settings;
use crate::scores::{Groups, grouped};
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fit, module)?)
}

/// What a model file keeps of how its training data were read.
type Reading = Vec<(String, Vec<String>)>;

/// What is to be predicted: its name, each row's outcome, and each row's weight.
#[derive(FromPyObject)]
pub struct Outcomes<'py>(String, Known<'py>, Option<PyReadonlyArray1<'py, f64>>);

impl Outcomes<'_> {
    /// Pairs them with a table.
    pub fn dataset<'t>(self, table: irin::Table<'t>) -> Result<Dataset<'t>> {
        let Self(target, known, weights) = self;
        let data = known.dataset(table, &target)?;
        Ok(match weights {
            Some(weights) => data.with_weights(row_major(&weights).into_owned())?,
            None => data,
        })
    }
}

/// Learns a base by the method and options in `settings`, or grows the start. The reading is kept in its model file.
#[pyfunction]
fn fit(
    py: Python<'_>,
    table: Cells<'_>,
    outcomes: Outcomes<'_>,
    settings: Settings<'_>,
    start_and_reading: (Option<PyRef<'_, Base>>, Reading),
    groups: Groups<'_>,
    n_jobs: Jobs,
) -> Result<Base> {
    let options = settings.options()?;
    let (start, reading) = start_and_reading;
    let start = start.as_ref().map(|start| &start.0);
    let learner = options.learner(start)?;
    let data = grouped(outcomes.dataset(table.table_to_learn(start)?)?, groups)?;
    let base = n_jobs.run_with(py, |monitor| {
        let base = fit_validated(&*learner, start.map(|start| &**start), &data, options.seed, monitor)?;
        if reading.is_empty() {
            Ok(base)
        } else {
            RuleBase::new(Definition { reading, ..base.into_definition() })
        }
    })?;
    Ok(Base(base))
}
