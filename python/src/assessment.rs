//! Assessments of alternatives on a tree of criteria, and sweeps of them.

use std::path::PathBuf;

use irin_evidence::assessment::{self, Document, Edit, Surface, Sweep};
use irin_formats::ReadOptions;
use irin_report::{Figure, Report};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping, PyString};
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml_edit::{DocumentMut, InlineTable, Item, Value};

use crate::convert::plain;
use crate::error::{Error, EvidenceError, Result};
use crate::threads::Jobs;

/// No part of an assessment nests this deep, so anything that does holds itself.
const DEEPEST: usize = 8;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Assessment>()?;
    module.add_class::<Surfaces>()
}

/// What `irin.evidence.Assessment` wraps.
#[pyclass(frozen, module = "irin._native")]
pub struct Assessment(pub Document);

#[pymethods]
impl Assessment {
    #[staticmethod]
    fn parse(py: Python<'_>, text: String) -> Result<Self> {
        Jobs::default().run(py, || Document::parse(text)).map(Self)
    }

    /// Reads a dict that is laid out as the file is.
    #[staticmethod]
    fn from_dict(py: Python<'_>, fields: &Bound<'_, PyMapping>) -> Result<Self> {
        let mut table = toml_table(fields, 0)?.into_table();
        for (_, item) in table.iter_mut().filter(|(_, item)| item.is_inline_table()) {
            *item = std::mem::take(item).into_table().map_or_else(|item| item, Item::Table);
        }
        let text = DocumentMut::from(table).to_string();
        // The line would be one of a text that the caller never sees.
        let parse = || Document::parse(text).map_err(|error| assessment::Error { line: None, ..error });
        Jobs::default().run(py, parse).map(Self)
    }

    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> Result<Self> {
        let fault = |error| Error::in_file(error, EvidenceError::new_err);
        let document = Jobs::default().run(py, || {
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
                return irin_formats::read_assessment_document(&path).map_err(fault);
            }
            let assessment = irin_formats::read_assessment(&path, &ReadOptions::default()).map_err(fault)?;
            Ok(Document::parse(assessment.to_toml())?)
        });
        document.map(Self)
    }

    fn html(&self, py: Python<'_>) -> Result<String> {
        Jobs::default().run(py, || Ok::<_, Error>(Report::assessment(self.0.assessment()).fragment()))
    }

    #[getter]
    fn text(&self) -> &str {
        self.0.text()
    }

    #[getter]
    fn alternatives(&self) -> Vec<&str> {
        self.0.assessment().definition().alternatives.iter().map(|it| it.name.as_str()).collect()
    }

    fn write(&self, py: Python<'_>, path: PathBuf) -> Result<()> {
        Ok(py.detach(|| irin_formats::write_file(&path, self.0.text()))?)
    }

    fn edited(&self, py: Python<'_>, edit: &Bound<'_, PyAny>) -> Result<Self> {
        let (edit, mut document): (Edit, _) = (deserialised(edit)?, self.0.clone());
        Jobs::default().run(py, || document.edit(&edit))?;
        Ok(Self(document))
    }

    fn only(&self, py: Python<'_>, alternative: &str) -> Result<Self> {
        Jobs::default()
            .run(py, || Document::parse(self.0.assessment().only(alternative)?.to_toml()))
            .map(Self)
    }

    fn evaluate<'py>(&self, py: Python<'py>, n_jobs: Jobs) -> Result<Bound<'py, PyAny>> {
        Ok(plain(py, &n_jobs.run(py, || Result::Ok(self.0.assessment().evaluate()))?)?)
    }

    fn plan<'py>(&self, py: Python<'py>, budget: f64, n_jobs: Jobs) -> Result<Bound<'py, PyAny>> {
        Ok(plain(py, &n_jobs.run(py, || self.0.assessment().plan(budget))?)?)
    }

    /// Runs these sweeps, or else the saved ones.
    fn sweep(&self, py: Python<'_>, sweeps: Option<&Bound<'_, PyAny>>, n_jobs: Jobs) -> Result<Surfaces> {
        let (assessment, given): (_, Option<Vec<Sweep>>) =
            (self.0.assessment(), sweeps.map(deserialised).transpose()?);
        let sweeps = given.as_ref().unwrap_or(&assessment.definition().sweeps);
        if sweeps.is_empty() {
            return Err(EvidenceError::new_err("the assessment has no saved sweeps; give x and y").into());
        }
        n_jobs.run(py, || assessment.sweep(sweeps)).map(Surfaces)
    }
}

/// What `irin.evidence.Sweep` wraps.
#[pyclass(frozen, module = "irin._native")]
pub struct Surfaces(Vec<Surface>);

#[pymethods]
impl Surfaces {
    fn plain<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0)
    }

    fn svg(&self, py: Python<'_>) -> Result<String> {
        Jobs::default().run(py, || Result::Ok(Figure::heat_maps(&self.0).svg()))
    }

    fn write(&self, py: Python<'_>, path: PathBuf, as_png: bool) -> Result<()> {
        Jobs::default().run(py, || {
            let figure = Figure::heat_maps(&self.0);
            let bytes = if as_png { figure.png() } else { Ok(figure.svg().into_bytes()) };
            let bytes = bytes.map_err(|error| PyRuntimeError::new_err(error.to_string()))?;
            Result::Ok(irin_formats::write_file(&path, bytes)?)
        })
    }
}

fn deserialised<T: DeserializeOwned>(value: &Bound<'_, PyAny>) -> PyResult<T> {
    let result = T::deserialize(toml_value(value, 0)?.into_deserializer());
    result.map_err(|error| EvidenceError::new_err(error.to_string().trim().replace('\n', " ")))
}

/// Python's values as TOML's, so that the file's reader is the only one.
fn toml_value(value: &Bound<'_, PyAny>, depth: usize) -> PyResult<Value> {
    if value.is_instance_of::<PyString>() {
        return Ok(value.extract::<String>()?.into());
    }
    if let Ok(truth) = value.cast::<PyBool>() {
        return Ok(truth.is_true().into());
    }
    if depth < DEEPEST {
        if let Ok(fields) = value.cast::<PyMapping>() {
            return toml_table(fields, depth).map(Into::into);
        }
        if let Ok(items) = value.try_iter() {
            return items.map(|item| toml_value(&item?, depth + 1)).collect();
        }
    }
    let number = value.extract::<i64>().map(Value::from).or_else(|_| value.extract::<f64>().map(Value::from));
    number.or_else(|_| {
        let problem =
            format!("an assessment holds names, numbers, lists and dicts, not {:.80}", value.repr()?);
        Err(EvidenceError::new_err(problem))
    })
}

/// An entry that is `None` is left out.
fn toml_table(fields: &Bound<'_, PyMapping>, depth: usize) -> PyResult<InlineTable> {
    let mut table = InlineTable::new();
    for entry in fields.items()? {
        let (key, value): (Bound<'_, PyAny>, Bound<'_, PyAny>) = entry.extract()?;
        if !value.is_none() {
            table.insert(key.str()?.to_str()?, toml_value(&value, depth + 1)?);
        }
    }
    Ok(table)
}
