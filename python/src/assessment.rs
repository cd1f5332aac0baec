//! Assessments of alternatives on a tree of criteria, and sweeps of them.

use std::path::PathBuf;

use irin_evidence::assessment::{self, Document, Edit, Goal, Sensitivity, Surface, Sweep};
use irin_formats::{AssessmentOptions, CriterionScale, ReadOptions};
use irin_report::assessment_wording::Summarised;
use irin_report::{Figure, Report};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyBool, PyMapping, PyString};
use serde::de::{DeserializeOwned, IntoDeserializer};
use toml_edit::{DocumentMut, InlineTable, Item, Value};

use crate::convert::{plain, setting};
use crate::error::{Error, EvidenceError, Result};
use crate::threads::Jobs;

/// No part of an assessment nests this deep, so anything that does holds itself.
const DEEPEST: usize = 8;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Assessment>()?;
    module.add_class::<Drawing>()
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
    fn read(
        py: Python<'_>,
        path: PathBuf,
        grades: Vec<String>,
        scales: Vec<(String, Vec<f64>)>,
    ) -> Result<Self> {
        let fault = |error| Error::in_file(error, EvidenceError::new_err);
        let scales =
            scales.into_iter().map(|(criterion, values)| CriterionScale { criterion, values }).collect();
        let options = AssessmentOptions { grades, scales, as_keywords: true };
        let document = Jobs::default().run(py, || {
            if path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("toml")) {
                options.check_unused(&path).map_err(fault)?;
                return irin_formats::read_assessment_document(&path).map_err(fault);
            }
            let assessment = irin_formats::read_assessment_with(&path, &ReadOptions::default(), &options);
            Ok(Document::parse(assessment.map_err(fault)?.to_toml())?)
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

    fn evaluate<'py>(&self, seed: &Bound<'py, PyAny>, n_jobs: Jobs) -> Result<Bound<'py, PyAny>> {
        let (py, seed) = (seed.py(), checked_seed(seed)?);
        let outcome = n_jobs.run(py, || Result::Ok(self.0.assessment().analyse(seed).outcome()))?;
        Ok(plain(py, &Summarised::from(&outcome))?)
    }

    fn plan<'py>(
        &self,
        budget: f64,
        goal: &Bound<'py, PyAny>,
        seed: &Bound<'py, PyAny>,
        n_jobs: Jobs,
    ) -> Result<Bound<'py, PyAny>> {
        const GOALS: &str = "\"decision\" or \"ignorance\"";
        let (py, seed) = (seed.py(), checked_seed(seed)?);
        let goal = match setting::<String>("goal", GOALS, goal)?.as_deref() {
            None => None,
            Some("decision") => Some(Goal::Decision),
            Some("ignorance") => Some(Goal::Ignorance),
            Some(_) => return Err(irin::Error::setting("goal", GOALS, goal.repr()?).into()),
        };
        let plan = n_jobs.run(py, || self.0.assessment().analyse(seed).plan(budget, goal))?;
        Ok(plain(py, &Summarised::from(&plan))?)
    }

    fn sensitivity(&self, py: Python<'_>, n_jobs: Jobs) -> Result<Drawing> {
        n_jobs.run(py, || Result::Ok(Drawing(Drawn::Weights(self.0.assessment().sensitivity()))))
    }

    /// Runs these sweeps, or else the saved ones.
    fn sweep(&self, py: Python<'_>, sweeps: Option<&Bound<'_, PyAny>>, n_jobs: Jobs) -> Result<Drawing> {
        let (assessment, given): (_, Option<Vec<Sweep>>) =
            (self.0.assessment(), sweeps.map(deserialised).transpose()?);
        let sweeps = given.as_ref().unwrap_or(&assessment.definition().sweeps);
        if sweeps.is_empty() {
            return Err(EvidenceError::new_err("the assessment has no saved sweeps; give x").into());
        }
        n_jobs.run(py, || assessment.sweep(sweeps)).map(|surfaces| Drawing(Drawn::Sweeps(surfaces)))
    }
}

fn checked_seed(seed: &Bound<'_, PyAny>) -> Result<u64> {
    Ok(setting("seed", "a whole number from 0 up", seed)?.unwrap_or(0))
}

/// What `irin.evidence.Sweep` and `irin.evidence.Sensitivity` wrap.
#[pyclass(frozen, module = "irin._native")]
pub struct Drawing(Drawn);

#[derive(serde::Serialize)]
#[serde(untagged)]
enum Drawn {
    Sweeps(Vec<Surface>),
    Weights(Sensitivity),
}

impl Drawn {
    fn figure(&self) -> Figure {
        match self {
            Self::Sweeps(surfaces) => Figure::sweeps(surfaces),
            Self::Weights(sensitivity) => Figure::weights(sensitivity),
        }
    }
}

#[pymethods]
impl Drawing {
    fn plain<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0)
    }

    fn svg(&self, py: Python<'_>) -> Result<String> {
        Jobs::default().run(py, || Result::Ok(self.0.figure().svg()))
    }

    fn write(&self, py: Python<'_>, path: PathBuf, as_png: bool) -> Result<()> {
        Jobs::default().run(py, || {
            let figure = self.0.figure();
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
