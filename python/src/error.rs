//! The library's errors, as the exceptions in `irin/errors.py`.

use std::fmt::Display;

use irin_evidence::assessment;
use pyo3::exceptions::{PyKeyboardInterrupt, PyOSError};
use pyo3::import_exception;
use pyo3::prelude::*;

import_exception!(irin.errors, CellError);
import_exception!(irin.errors, DataError);
import_exception!(irin.errors, DataTypeError);
import_exception!(irin.errors, EvidenceError);
import_exception!(irin.errors, LimitError);
import_exception!(irin.errors, ModelError);
import_exception!(irin.errors, SettingError);

/// The result of a native function. `?` takes Python's errors and the library's alike.
pub type Result<T> = std::result::Result<T, Error>;

/// An exception that is about to be raised.
#[derive(Debug)]
pub struct Error(PyErr);

impl Error {
    /// The refusal of one cell. Rows count from 0, as everything does in Python.
    pub fn cell(row: usize, column: &str, problem: impl Display) -> Self {
        Self(CellError::new_err((problem.to_string(), row, column.to_owned())))
    }

    /// A fault in a file's content, as the exception that `raise` makes, or the system's refusal to read it.
    pub fn in_file(error: irin_formats::Error, raise: fn(String) -> PyErr) -> Self {
        match error {
            irin_formats::Error::Io { .. } => error.into(),
            _ => Self(raise(error.to_string())),
        }
    }
}

impl From<Error> for PyErr {
    fn from(error: Error) -> Self {
        error.0
    }
}

impl From<PyErr> for Error {
    fn from(error: PyErr) -> Self {
        Self(error)
    }
}

impl From<irin::Error> for Error {
    fn from(error: irin::Error) -> Self {
        let message = error.to_string();
        Self(match error {
            irin::Error::Cell { row, column, problem } => return Self::cell(row, &column, problem),
            irin::Error::Setting { .. } => SettingError::new_err(message),
            irin::Error::Definition { .. } | irin::Error::Edit { .. } | irin::Error::ModelFile { .. } => {
                ModelError::new_err(message)
            }
            irin::Error::Limit { .. } => LimitError::new_err(message),
            irin::Error::Interrupted => PyKeyboardInterrupt::new_err(()),
            _ => DataError::new_err(message),
        })
    }
}

impl From<irin_evidence::Error> for Error {
    fn from(error: irin_evidence::Error) -> Self {
        Self(EvidenceError::new_err(error.to_string()))
    }
}

impl From<assessment::Error> for Error {
    fn from(error: assessment::Error) -> Self {
        Self(match error.fault {
            assessment::Fault::Limit => LimitError::new_err(error.to_string()),
            _ => EvidenceError::new_err(error.to_string()),
        })
    }
}

impl From<irin_formats::Error> for Error {
    fn from(error: irin_formats::Error) -> Self {
        let message = error.to_string();
        Self(match error {
            // Given the system's code, `OSError` becomes the fitting subclass, such as `FileNotFoundError`.
            irin_formats::Error::Io { source, .. } => match source.raw_os_error() {
                Some(code) if cfg!(unix) => PyOSError::new_err((code, message)),
                _ => std::io::Error::new(source.kind(), message).into(),
            },
            _ => DataError::new_err(message),
        })
    }
}
