//! Learning a rule base.

use irin::evaluate::fit_validated;
use irin::table::Categories;
use irin::{Dataset, Definition, RuleBase, Target};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::base::Base;
use crate::convert::row_major;
use crate::error::Result;
use crate::options::Settings;
use crate::scores::{Groups, grouped};
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fit, module)?)
}

/// What is to be predicted: its name, the classes' names, each row's class, and each row's weight.
#[derive(FromPyObject)]
pub struct Outcomes<'py>(String, Vec<String>, PyReadonlyArray1<'py, u32>, Option<PyReadonlyArray1<'py, f64>>);

impl Outcomes<'_> {
    /// Pairs them with a table.
    pub fn dataset<'t>(self, table: irin::Table<'t>) -> Result<Dataset<'t>> {
        let Self(target, names, codes, weights) = self;
        let classes = Target::Classes(Categories { names, codes: codes.as_array().to_vec() });
        let data = Dataset::new(table, target, classes)?;
        Ok(match weights {
            Some(weights) => data.with_weights(row_major(&weights).into_owned())?,
            None => data,
        })
    }
}

/// Learns a base by the method and options in `settings`. `reading` is kept in its model file.
#[pyfunction]
fn fit(
    py: Python<'_>,
    table: Cells<'_>,
    outcomes: Outcomes<'_>,
    settings: Settings<'_>,
    reading: Vec<(String, Vec<String>)>,
    groups: Groups<'_>,
    n_jobs: Jobs,
) -> Result<Base> {
    let options = settings.options()?;
    let learner = options.learner(None)?;
    let data = grouped(outcomes.dataset(table.table()?)?, groups)?;
    let base = n_jobs.run_with(py, |monitor| {
        let base = fit_validated(&*learner, None, &data, options.seed, monitor)?;
        if reading.is_empty() {
            Ok(base)
        } else {
            RuleBase::new(Definition { reading, ..base.into_definition() })
        }
    })?;
    Ok(Base(base))
}
