//! Comparing two bases.

use irin::diff::{Effect, Report};
use irin::{Dataset, Target};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::base::Base;
use crate::convert::plain;
use crate::error::Result;
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(diff, module)?)
}

/// Each row's number or the name of its class.
#[derive(FromPyObject)]
pub enum Known<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    Classes(Vec<String>),
}

impl Known<'_> {
    pub fn target(self) -> Target {
        match self {
            Self::Numbers(numbers) => Target::Numbers(numbers.as_array().to_vec()),
            Self::Classes(names) => Target::classes(names.iter().map(String::as_str)),
        }
    }
}

/// The comparison as plain data, and in words. Rows count from 0.
#[pyfunction]
fn diff<'py>(
    py: Python<'py>,
    old: &Base,
    new: &Base,
    table: Option<Cells<'py>>,
    known: Option<Known<'py>>,
    n_jobs: Jobs,
) -> Result<(Bound<'py, PyAny>, String)> {
    let (old, new) = (&old.0, &new.0);
    let table = table.as_ref().map(|cells| cells.table_for(new)).transpose()?;
    let target = known.map(Known::target);
    let mut effect = n_jobs.run(py, || match (table, target) {
        (Some(table), Some(target)) => {
            Effect::on_data(old, new, &Dataset::new(table, "y", target)?).map(Some)
        }
        (Some(table), None) => Effect::on_table(old, new, &table).map(Some),
        (None, _) => Ok(None),
    })?;
    effect.iter_mut().flat_map(|effect| &mut effect.flips).for_each(|flip| flip.row -= 1);
    let report = Report::with_effect(old, new, effect);
    Ok((plain(py, &report)?, irin_formats::write::diff_text(&report)))
}
