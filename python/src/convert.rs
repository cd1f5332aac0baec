//! Settings and arrays in, arrays and plain data out.

use std::borrow::Cow;

use numpy::ndarray::{Dimension, IntoDimension};
use numpy::{PyArray, PyArrayMethods, PyReadonlyArray, PyUntypedArrayMethods};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyBool;
use serde::Serialize;

use crate::error::Result;

/// Converts the setting `name`, or refuses it with what is `allowed`. `None` is no setting.
pub fn setting<'py, T: FromPyObjectOwned<'py>>(
    name: &'static str,
    allowed: &str,
    value: &Bound<'py, PyAny>,
) -> Result<Option<T>> {
    match value.extract() {
        Ok(setting) if !value.is_instance_of::<PyBool>() => Ok(setting),
        _ => Err(irin::Error::setting(name, allowed, value.repr()?).into()),
    }
}

/// An array's numbers with the last axis varying fastest, borrowed if that is how they lie.
pub fn row_major<'a, D: Dimension>(array: &'a PyReadonlyArray<'_, f64, D>) -> Cow<'a, [f64]> {
    match array.as_slice() {
        // `as_slice` also accepts Fortran order, and gives it as it lies.
        Ok(numbers) if array.is_c_contiguous() => Cow::Borrowed(numbers),
        _ => Cow::Owned(array.as_array().iter().copied().collect()),
    }
}

/// A new array of this shape, which `fill` writes with the last axis varying fastest.
pub fn filled<'py, S: IntoDimension>(
    py: Python<'py>,
    shape: S,
    fill: impl FnOnce(&mut [f64]) -> Result<()>,
) -> Result<Bound<'py, PyArray<f64, S::Dim>>> {
    let array = PyArray::zeros(py, shape, false);
    fill(array.readwrite().as_slice_mut().map_err(PyErr::from)?)?;
    Ok(array)
}

/// A result as dicts and lists, with the fields of the command's JSON. The dicts' keys are also attributes.
pub fn plain<'py>(py: Python<'py>, value: &impl Serialize) -> PyResult<Bound<'py, PyAny>> {
    let json = serde_json::to_string(value).map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
    py.import("irin._records")?.call_method1("from_json", (json,))
}
