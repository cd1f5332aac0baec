//! Arrow's columns, from any library that offers the Arrow PyCapsule interface, read as Parquet's are.

use arrow_array::ffi_stream::{FFI_ArrowArrayStream, RecordBatchStreamReader};
use arrow_array::{RecordBatch, RecordBatchReader};
use irin::table::{Categories, Numbers};
use irin::{Column, Value};
use irin_formats::arrow::{Kind, TypedColumn, kinds, widen};
use numpy::{PyArray1, PyReadonlyArray1};
use pyo3::IntoPyObjectExt;
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyCapsule};

use crate::error::{DataError, DataTypeError, Error, Result};

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(arrow_column, module)?)?;
    module.add_function(wrap_pyfunction!(arrow_index, module)?)?;
    module.add_function(wrap_pyfunction!(is_index_name, module)?)?;
    module.add_function(wrap_pyfunction!(widened, module)?)
}

fn unreadable(reason: impl std::fmt::Display) -> PyErr {
    DataError::new_err(format!("the Arrow data cannot be read: {reason}"))
}

#[allow(unsafe_code)]
fn stream(table: &Bound<'_, PyAny>) -> PyResult<RecordBatchStreamReader> {
    let capsule = table.call_method0("__arrow_c_stream__")?.cast_into::<PyCapsule>()?;
    let pointer = capsule.pointer_checked(Some(c"arrow_array_stream"))?.cast::<FFI_ArrowArrayStream>();
    // SAFETY: by the Arrow PyCapsule interface, a capsule of this name points to a valid stream, which the consumer
    // may move out. The capsule is still alive, and the released stream left in it is safe for it to drop.
    let stream = unsafe { pointer.replace(FFI_ArrowArrayStream::empty()) };
    RecordBatchStreamReader::try_new(stream).map_err(unreadable)
}

/// The names of the columns in which a table stores a data frame's index.
#[pyfunction]
fn arrow_index(table: &Bound<'_, PyAny>) -> PyResult<Vec<String>> {
    let schema = stream(table)?.schema();
    let index = schema.fields().iter().zip(kinds(&schema)).filter(|(_, kind)| *kind == Kind::Index);
    Ok(index.map(|(field, _)| field.name().clone()).collect())
}

/// Whether pandas or Dask gives this name to an index that has none.
#[pyfunction]
fn is_index_name(name: &str) -> bool {
    irin_formats::arrow::is_index_name(name)
}

/// The decimals that single-precision numbers stand for.
#[pyfunction]
fn widened<'py>(py: Python<'py>, numbers: PyReadonlyArray1<'py, f32>) -> Bound<'py, PyArray1<f64>> {
    PyArray1::from_iter(py, numbers.as_array().iter().map(|&number| widen(number)))
}

/// A table's first column in a form that [`Cells`](crate::table::Cells) takes, or `None` if it is doubles, which
/// the caller can borrow. `numeric` is what a model's attribute is, and `None` in training.
#[pyfunction]
fn arrow_column<'py>(
    table: &Bound<'py, PyAny>,
    name: &str,
    numeric: Option<bool>,
) -> Result<Option<Bound<'py, PyAny>>> {
    let batches = stream(table)?;
    let schema = batches.schema();
    let (Some(field), Some(&kind)) = (schema.fields().first(), kinds(&schema).first()) else {
        return Err(unreadable("it has no column").into());
    };
    let numeric = numeric.unwrap_or(matches!(kind, Kind::Numbers | Kind::Intervals));
    if matches!(kind, Kind::Times | Kind::Nested) {
        let held = field.extension_type_name().map_or_else(|| field.data_type().to_string(), String::from);
        let problem =
            format!("column '{name}' holds {held}; turn it into numbers or categories, or leave it out");
        return Err(DataTypeError::new_err(problem).into());
    }
    if numeric && field.data_type().is_floating() && field.data_type().primitive_width() == Some(8) {
        return Ok(None);
    }
    let batches: Vec<RecordBatch> = batches.collect::<std::result::Result<_, _>>().map_err(unreadable)?;
    let whole = arrow_select::concat::concat_batches(&schema, &batches).map_err(unreadable)?;
    let typed = TypedColumn::new(field.clone(), whole.column(0).clone());
    let column = match numeric.then(|| typed.measurements()).flatten() {
        Some(read) => read.map_err(|(row, problem)| Error::cell(row, name, problem))?,
        None => typed
            .beliefs()
            .unwrap_or_else(|| Column::categories((0..typed.rows()).map(|row| typed.name(row)))),
    };
    Ok(Some(to_python(table.py(), column)?))
}

fn to_python<'py>(py: Python<'py>, column: Column<'_>) -> PyResult<Bound<'py, PyAny>> {
    let array = |numbers: Numbers<'_>| PyArray1::from_iter(py, numbers.iter());
    match column {
        Column::Numbers(numbers) => array(numbers).into_bound_py_any(py),
        Column::Intervals { lower, upper } => (array(lower), array(upper)).into_bound_py_any(py),
        Column::Categories(Categories { names, codes }) => {
            (names, PyArray1::from_iter(py, codes.into_iter().map(u32::cast_signed))).into_bound_py_any(py)
        }
        Column::Values(values) => {
            let cell = |value| {
                if let Value::Belief(degrees) = value { degrees.into_py_dict(py).map(Some) } else { Ok(None) }
            };
            values.into_iter().map(cell).collect::<PyResult<Vec<_>>>()?.into_bound_py_any(py)
        }
    }
}
