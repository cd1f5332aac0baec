//! Outcomes that are numbers: reading them, and a base's answers for them.

use irin::answer::{NumericAnswer, NumericQuery};
use irin::base::Attribute;
use irin::{Definition, Value};
use irin_formats::Conventions;
use numpy::{IntoPyArray, PyArray1};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::answer::{Described, described, set_cautions};
use crate::base::Base;
use crate::convert::filled;
use crate::diff::Known;
use crate::error::{Error, ModelError, Result};
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(outcome_ends, module)?)?;
    module.add_function(wrap_pyfunction!(estimates, module)?)?;
    module.add_function(wrap_pyfunction!(infer_numbers, module)?)?;
    module.add_function(wrap_pyfunction!(explain_number, module)?)?;
    module.add_function(wrap_pyfunction!(r2, module)?)
}

type Vector<'py> = Bound<'py, PyArray1<f64>>;

/// The coverage of the prediction interval, and any limit.
#[derive(FromPyObject)]
pub struct Query(f64, Option<f64>);

impl From<Query> for NumericQuery {
    fn from(Query(coverage, limit): Query) -> Self {
        Self { coverage, limit }
    }
}

/// The least and the most that each cell of a table's one column could be. Text is read as in a file.
#[pyfunction]
fn outcome_ends<'py>(py: Python<'py>, table: Cells<'py>) -> Result<(Vector<'py>, Vector<'py>)> {
    let table = table.table_to_learn(None)?;
    let (name, mut column) = (&table.names()[0], table.columns()[0].clone());
    Conventions::of(&Definition::default())
        .map_err(ModelError::new_err)?
        .apply(&Attribute::with_levels(name, [] as [(&str, f64); 0]), &mut column)
        .map_err(|(row, problem)| Error::cell(row, name, problem))?;
    let ends = |row| match column.value(row) {
        Value::Number(number) if number.is_finite() => Ok((number, number)),
        Value::Interval(lower, upper) => Ok((lower, upper)),
        Value::Number(_) => Err(Error::cell(row, name, "the target contains infinity")),
        Value::Missing => {
            Err(Error::cell(row, name, "the target contains NaN or is missing; leave such rows out"))
        }
        _ => Err(Error::cell(
            row,
            name,
            "the target is not a number or an interval; for classes, use IrinClassifier",
        )),
    };
    let (lower, upper): (Vec<f64>, Vec<f64>) = (0..column.len()).map(ends).collect::<Result<_>>()?;
    Ok((lower.into_pyarray(py), upper.into_pyarray(py)))
}

/// Each row's estimate or expected utility. A small table stays on this thread, as its probabilities would.
#[pyfunction]
fn estimates<'py>(py: Python<'py>, base: &Base, table: Cells<'py>, n_jobs: Jobs) -> Result<Vector<'py>> {
    let (base, table) = (&base.0, table.table_for(&base.0)?);
    filled(py, table.rows(), |out| {
        if base.quantity().is_some() && (table.rows() <= base.rows_per_task() || n_jobs.threads() == 1) {
            return Ok(py.detach(|| base.estimates_serially(&table, out))?);
        }
        n_jobs.run(py, || base.estimates_into(&table, out))
    })
}

/// The fields of `irin.NumericAnswer`.
#[pyfunction]
fn infer_numbers<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    query: Query,
    n_jobs: Jobs,
) -> Result<Bound<'py, PyDict>> {
    let (base, table, query) = (&base.0, table.table_for(&base.0)?, NumericQuery::from(query));
    let work = || base.numeric_answers(&table, &query);
    let answers = if table.rows() <= 1 { py.detach(work)? } else { n_jobs.run(py, work)? };
    let knows_errors = base.quantity().is_some_and(|quantity| !quantity.errors.is_empty());
    let column = |is_known: bool, pick: fn(&NumericAnswer) -> Option<f64>| {
        is_known.then(|| PyArray1::from_iter(py, answers.iter().map(|it| pick(it).unwrap_or(f64::NAN))))
    };
    let fields = PyDict::new(py);
    fields.set_item("prediction", column(true, |it| Some(it.estimate)))?;
    fields.set_item("total", column(true, |it| Some(it.total)))?;
    fields.set_item("lower", column(true, |it| Some(it.bounds.0)))?;
    fields.set_item("upper", column(true, |it| Some(it.bounds.1)))?;
    fields.set_item("interval_lower", column(knows_errors, |it| Some(it.interval?.0)))?;
    fields.set_item("interval_upper", column(knows_errors, |it| Some(it.interval?.1)))?;
    fields.set_item("chance_above", column(knows_errors && query.limit.is_some(), |it| it.chance_above))?;
    let flags: Vec<_> = answers.iter().map(|answer| answer.flags).collect();
    set_cautions(&fields, base, &flags, &base.unfamiliar_inputs(&table, &answers)?)?;
    Ok(fields)
}

#[pyfunction]
fn explain_number<'py>(
    py: Python<'py>,
    base: &Base,
    table: Cells<'py>,
    row: usize,
    query: Query,
) -> Result<Described<'py>> {
    let (base, table) = (&base.0, table.table_for(&base.0)?);
    let explanation = py.detach(|| base.explain_number(&table, row, &query.into()))?;
    described(py, &explanation, &explanation.sections())
}

/// R², where outcomes may be intervals.
#[pyfunction]
fn r2(py: Python<'_>, base: &Base, table: Cells<'_>, known: Known<'_>, n_jobs: Jobs) -> Result<Option<f64>> {
    let data = known.dataset(table.table_for(&base.0)?, "y")?;
    Ok(n_jobs.run(py, || irin::evaluate::score_numbers(&base.0, &data))?.r2)
}
