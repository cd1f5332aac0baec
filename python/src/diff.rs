//! Comparing two bases.

use irin::diff::{Effect, Report};
use irin::table::Categories;
use irin::{Dataset, Table, Target};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;

use crate::base::Base;
use crate::convert::plain;
use crate::error::Result;
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(overruled, module)?)?;
    module.add_function(wrap_pyfunction!(diff, module)?)
}

/// Where retraining has made a rule say something new.
#[pyfunction]
fn overruled(old: &Base, new: &Base) -> Vec<String> {
    irin::diff::overruled(&old.0, &new.0)
}

/// Each row's outcome.
#[derive(FromPyObject)]
pub enum Known<'py> {
    Numbers(PyReadonlyArray1<'py, f64>),
    /// The least and the most that each number could be.
    Ends(PyReadonlyArray1<'py, f64>, PyReadonlyArray1<'py, f64>),
    /// The classes' names, each row's position among them, and whether they are grades.
    Coded(Vec<String>, PyReadonlyArray1<'py, u32>, bool),
    Classes(Vec<String>),
}

impl Known<'_> {
    /// Pairs the outcomes with a table.
    pub fn dataset<'t>(self, table: Table<'t>, name: &str) -> irin::Result<Dataset<'t>> {
        match self {
            Self::Numbers(numbers) => Dataset::new(table, name, Target::Numbers(numbers.as_array().to_vec())),
            Self::Ends(lower, upper) => {
                let (lower, upper) = (lower.as_array(), upper.as_array());
                Dataset::with_outcome_ends(
                    table,
                    name,
                    lower.iter().copied().zip(upper.iter().copied()).collect(),
                )
            }
            Self::Coded(names, codes, are_grades) => {
                let classes = Target::Classes(Categories { names, codes: codes.as_array().to_vec() });
                Dataset::new(table, name, classes)
                    .and_then(|data| if are_grades { data.ordered() } else { Ok(data) })
            }
            Self::Classes(names) => {
                Dataset::new(table, name, Target::classes(names.iter().map(String::as_str)))
            }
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
    let mut effect = match (table, known) {
        (Some(table), Some(known)) => {
            let data = known.dataset(table, "y")?;
            Some(n_jobs.run(py, || Effect::on_data(old, new, &data))?)
        }
        (Some(table), None) => Some(n_jobs.run(py, || Effect::on_table(old, new, &table))?),
        (None, _) => None,
    };
    effect.iter_mut().flat_map(|effect| &mut effect.flips).for_each(|flip| flip.row -= 1);
    let report = Report::with_effect(old, new, effect);
    Ok((plain(py, &report)?, irin_formats::write::diff_text(&report)))
}
