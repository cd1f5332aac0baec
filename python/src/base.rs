//! A rule base: its files, its description and its plain predictions.

use std::path::PathBuf;

use irin::base::{Domain, Outcome};
use irin::{ModelFile, RuleBase, Table};
use irin_formats::{Layout, SaveLock, export, onnx, overwrite, rule_sheet};
use numpy::{PyArray1, PyArray2};
use pyo3::prelude::*;

use crate::conform::conventions;
use crate::convert::{filled, plain};
use crate::error::{Error, ModelError, Result};
use crate::knowledge::{by_column, columns};
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_class::<Base>()
}

/// What `irin.RuleBase` wraps. Other files take a `&Base` in functions of their own.
#[pyclass(frozen, eq, module = "irin._native")]
#[derive(PartialEq)]
pub struct Base(pub RuleBase);

/// A base, and the notices from reading it.
type Noticed = (Base, Vec<String>);

pub fn with_notices(file: ModelFile) -> Noticed {
    (Base(file.base), file.notices.iter().map(ToString::to_string).collect())
}

#[pymethods]
impl Base {
    /// The base in a model file's text, and the reader's notices.
    #[staticmethod]
    fn parse(py: Python<'_>, text: &str) -> Result<Noticed> {
        Ok(with_notices(py.detach(|| ModelFile::parse(text))?))
    }

    /// The base in a model file or a spreadsheet of rules, the reader's notices, and a model file's text.
    #[staticmethod]
    fn read(py: Python<'_>, path: PathBuf) -> Result<(Noticed, Option<String>)> {
        let fault = |error| Error::in_file(error, ModelError::new_err);
        if rule_sheet::is_sheet(&path) {
            let read = || rule_sheet::read(&path, &Layout::default(), None).map_err(fault);
            return Ok((with_notices(Jobs::default().run(py, read)?), None));
        }
        let text = py.detach(|| irin_formats::read_text(&path)).map_err(fault)?;
        let file = py.detach(|| ModelFile::parse(&text));
        let file = file.map_err(|error| ModelError::new_err(format!("{}: {error}", path.display())))?;
        Ok((with_notices(file), Some(text)))
    }

    /// The text of its model file, with the comments of the text that it came from.
    fn to_toml(&self, original: Option<&str>) -> Result<String> {
        Ok(original.map_or_else(|| Ok(self.0.to_toml()), |original| self.0.to_toml_over(original))?)
    }

    fn to_onnx(&self, py: Python<'_>) -> PyResult<Vec<u8>> {
        py.detach(|| onnx::encode(&self.0)).map_err(|refusal| ModelError::new_err(refusal.to_string()))
    }

    fn to_sql(&self, py: Python<'_>) -> PyResult<String> {
        py.detach(|| export::sql(&self.0)).map_err(|refusal| ModelError::new_err(refusal.to_string()))
    }

    /// Writes the form that the name asks for, or returns what that would destroy. The `guard` is the texts of
    /// model files whose work is accounted for, and the text last seen at `path`. Without one, it replaces anything.
    fn write(
        &self,
        py: Python<'_>,
        path: PathBuf,
        text: &str,
        guard: Option<(Vec<String>, Option<String>)>,
    ) -> Result<Option<String>> {
        if onnx::is_onnx(&path) {
            let written = py.detach(|| onnx::write(&self.0, &path));
            return written.map(|()| None).map_err(|error| Error::in_file(error, ModelError::new_err));
        }
        py.detach(|| {
            let _lock = SaveLock::acquire(&path)?;
            let loss = guard.and_then(|(carried, seen)| {
                // What was last seen is a model file's text, which says nothing of an export.
                let seen = seen.filter(|_| export::Format::of(&path).is_none());
                overwrite::loss(&path, &carried).or_else(|| overwrite::change(&path, Some(&seen?), text))
            });
            match loss {
                None if rule_sheet::is_sheet(&path) || export::Format::of(&path).is_some() => {
                    export::write(&self.0, &path)?
                }
                None => irin_formats::write_file(&path, text)?,
                Some(_) => {}
            }
            Ok(loss.map(|loss| loss.to_string()))
        })
    }

    fn html(&self, py: Python<'_>) -> String {
        py.detach(|| irin_report::Report::model(&self.0).fragment())
    }

    /// Its page as plain data, or `None` if its rules give no points.
    fn scorecard<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        plain(py, &self.0.scorecard())
    }

    /// The review of each given rule that it still has, as plain data and in words.
    fn reviews<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        let present =
            self.0.reviews.iter().filter(|review| self.0.rules.iter().any(|rule| rule.id == review.rule));
        plain(py, &present.map(|review| (review, irin::wording::review(review))).collect::<Vec<_>>())
    }

    #[getter]
    fn outcome(&self) -> &'static str {
        match self.0.outcome {
            Outcome::Classes => "classes",
            Outcome::Grades => "grades",
            Outcome::Number(_) => "number",
        }
    }

    fn __str__(&self) -> String {
        self.0.to_string()
    }

    #[getter]
    fn target(&self) -> &str {
        &self.0.target
    }

    #[getter]
    fn classes(&self) -> Vec<&str> {
        self.0.classes.iter().map(|class| class.name.as_str()).collect()
    }

    #[getter]
    fn positive(&self) -> Option<&str> {
        self.0.positive.map(|class| self.0.classes[class].name.as_str())
    }

    /// Each attribute's name and, unless it is numeric, its categories.
    #[getter]
    fn attributes(&self) -> Vec<(&str, Option<Vec<&str>>)> {
        columns(&self.0)
            .map(|(_, it)| {
                (&*it.name, matches!(it.domain, Domain::Categorical { .. }).then(|| it.level_names()))
            })
            .collect()
    }

    /// For each attribute, whether the base uses it.
    #[getter]
    fn used(&self) -> Vec<bool> {
        by_column(&self.0, &self.0.used_attributes(), |spread, part| spread || part)
    }

    /// For each attribute, the importance that training recorded.
    #[getter]
    fn importances(&self) -> Vec<Option<f64>> {
        let shares: Vec<_> = self.0.attributes.iter().map(|attribute| attribute.importance).collect();
        by_column(&self.0, &shares, |spread, part| spread.into_iter().chain(part).reduce(|a, b| a + b))
    }

    /// Each attribute that was made of two columns, with the names of the lower and the upper.
    #[getter]
    fn pairs(&self) -> Result<Vec<(String, String, String)>> {
        let pairs = conventions(&self.0)?.pairs().to_vec();
        Ok(pairs.into_iter().map(|pair| (pair.name, pair.lower, pair.upper)).collect())
    }

    #[getter]
    fn reading(&self) -> Vec<(String, Vec<String>)> {
        self.0.reading.clone()
    }

    #[getter]
    fn n_rules(&self) -> usize {
        self.0.rules.len()
    }

    #[getter]
    fn n_conditions(&self) -> usize {
        self.0.condition_count()
    }

    fn probabilities<'py>(
        &self,
        py: Python<'py>,
        table: Cells<'py>,
        n_jobs: Jobs,
    ) -> Result<Bound<'py, PyArray2<f64>>> {
        let table = table.table_for(&self.0)?;
        filled(py, [table.rows(), self.0.classes.len()], |out| self.fill(py, &table, n_jobs, out))
    }

    /// For each row, the position of the class to decide on.
    fn predict<'py>(
        &self,
        py: Python<'py>,
        table: Cells<'py>,
        n_jobs: Jobs,
    ) -> Result<Bound<'py, PyArray1<isize>>> {
        let table = table.table_for(&self.0)?;
        let classes = self.0.classes.len();
        let mut probabilities = vec![0.0; table.rows() * classes];
        self.fill(py, &table, n_jobs, &mut probabilities)?;
        Ok(PyArray1::from_iter(
            py,
            probabilities.chunks_exact(classes).map(|row| self.0.error_costs.decide(row).cast_signed()),
        ))
    }
}

impl Base {
    /// Writes the probabilities. Waking another thread takes as long as thousands of rows do, so a small table
    /// stays on this one, and so does any table that is to have only one.
    fn fill(&self, py: Python<'_>, table: &Table<'_>, n_jobs: Jobs, out: &mut [f64]) -> Result<()> {
        if table.rows() <= self.0.rows_per_task() || n_jobs.threads() == 1 {
            return Ok(py.detach(|| self.0.probabilities_serially(table, out))?);
        }
        n_jobs.run(py, || self.0.probabilities_into(table, out))
    }
}
