//! The native module `irin._native`. It converts between Python's values and the library's, and holds no
//! mathematics. The package in `python/irin` gives it a public face, and `_native.pyi` there gives its types.
//!
//! Each topic has a file with a `register` function. They share [`table`] and [`convert`] for values,
//! [`threads`] for running work, and [`error`] for exceptions.

#![cfg(feature = "extension")]

mod answer;
mod arrow;
mod assessment;
mod base;
mod chain;
mod command;
mod conform;
mod convert;
mod diff;
mod edit;
mod error;
mod evidence;
mod knowledge;
mod learn;
mod numbers;
mod options;
mod retrain;
mod scores;
mod table;
mod threads;

use pyo3::prelude::*;

// The system's allocator is slow to give aligned memory, which is much of what one row costs.
#[global_allocator]
static ALLOCATOR: mimalloc::MiMalloc = mimalloc::MiMalloc;

// The lock on the idle thread pools is safe across a fork only because the interpreter's lock covers it.
#[pymodule(gil_used = true)]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("__version__", env!("CARGO_PKG_VERSION"))?;
    module.add("MOST_GRADES", irin::limits::GRADES)?;
    arrow::register(module)?;
    assessment::register(module)?;
    answer::register(module)?;
    base::register(module)?;
    chain::register(module)?;
    command::register(module)?;
    diff::register(module)?;
    edit::register(module)?;
    evidence::register(module)?;
    learn::register(module)?;
    numbers::register(module)?;
    options::register(module)?;
    retrain::register(module)?;
    scores::register(module)?;
    Ok(())
}
