//! Learning a rule base.

use irin::learn::{Compact, Placement, Published, Trend};
use irin::table::Categories;
use irin::{Dataset, Definition, Learner, RuleBase, Target};
use numpy::PyReadonlyArray1;
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::base::Base;
use crate::convert::{row_major, setting};
use crate::error::Result;
use crate::table::Cells;
use crate::threads::Jobs;

pub const COUNT: &str = "None or a whole number from 0 up";
pub const NUMBER: &str = "None or a number";

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(fit, module)?)
}

/// What is to be predicted: its name, the classes' names, each row's class, and each row's weight.
#[derive(FromPyObject)]
pub struct Outcomes<'py>(String, Vec<String>, PyReadonlyArray1<'py, u32>, Option<PyReadonlyArray1<'py, f64>>);

impl Outcomes<'_> {
    /// Pairs them with a table.
    pub fn dataset<'t>(self, table: irin::Table<'t>) -> Result<Dataset<'t>> {
        let Self(target, names, codes, weights) = self;
        let classes = Target::Classes(Categories { names, codes: codes.as_array().to_vec() });
        let data = Dataset::new(table, target, classes)?;
        Ok(match weights {
            Some(weights) => data.with_weights(row_major(&weights).into_owned())?,
            None => data,
        })
    }
}

/// Learns a base by the method and options in `settings`. `reading` is kept in its model file.
#[pyfunction]
fn fit(
    py: Python<'_>,
    table: Cells<'_>,
    outcomes: Outcomes<'_>,
    settings: Bound<'_, PyDict>,
    reading: Vec<(String, Vec<String>)>,
    n_jobs: Jobs,
) -> Result<Base> {
    let learner = Settings(settings).learner()?;
    let data = outcomes.dataset(table.table()?)?;
    let base = n_jobs.run_with(py, |monitor| {
        let base = learner.fit_with(&data, monitor)?;
        if reading.is_empty() {
            Ok(base)
        } else {
            RuleBase::new(Definition { reading, ..base.into_definition() })
        }
    })?;
    Ok(Base(base))
}

/// The options that the user gave, by name.
pub struct Settings<'py>(pub Bound<'py, PyDict>);

impl<'py> Settings<'py> {
    fn get<T: FromPyObjectOwned<'py>>(&self, name: &'static str, allowed: &str) -> Result<Option<T>> {
        self.0.get_item(name)?.map_or(Ok(None), |value| setting(name, allowed, &value))
    }

    /// Applies a setter if its option was given.
    pub fn set<S, T: FromPyObjectOwned<'py>>(
        &self,
        learner: S,
        name: &'static str,
        allowed: &str,
        setter: impl Fn(S, T) -> S,
    ) -> Result<S> {
        Ok(self.get(name, allowed)?.into_iter().fold(learner, setter))
    }

    fn learner(&self) -> Result<Box<dyn Learner>> {
        const METHODS: &str = "'compact' or 'published'";
        match self.get::<String>("method", METHODS)?.as_deref() {
            Some("compact") => Ok(Box::new(self.compact()?.check()?)),
            Some("published") => Ok(Box::new(self.published()?.check()?)),
            other => Err(irin::Error::setting("method", METHODS, other.unwrap_or("None")).into()),
        }
    }

    fn compact(&self) -> Result<Compact> {
        let mut learner = self.set(Compact::default(), "random_state", COUNT, Compact::seed)?;
        learner = self.set(learner, "max_rules", COUNT, Compact::max_rules)?;
        learner = self.set(learner, "max_conditions", COUNT, Compact::max_conditions)?;
        const TRENDS: &str = "'rising' or 'falling' for each attribute and class";
        let trends: Option<Vec<(String, String, String)>> = self.get("monotone", TRENDS)?;
        for (attribute, class, trend) in trends.unwrap_or_default() {
            let trend = match trend.as_str() {
                "rising" => Trend::Rising,
                "falling" => Trend::Falling,
                _ => return Err(irin::Error::setting("monotone", TRENDS, trend).into()),
            };
            learner = learner.monotone(attribute, class, trend);
        }
        Ok(learner)
    }

    fn published(&self) -> Result<Published> {
        const PLACEMENTS: &str = "'central', 'even' or 'quantiles'";
        let placement = match self.get::<String>("placement", PLACEMENTS)?.as_deref() {
            None => Placement::default(),
            Some("central") => Placement::Central,
            Some("even") => Placement::Even,
            Some("quantiles") => Placement::Quantiles,
            Some(other) => return Err(irin::Error::setting("placement", PLACEMENTS, other).into()),
        };
        let mut learner = Published::default().placement(placement);
        learner = self.set(learner, "random_state", COUNT, Published::seed)?;
        learner = self.set(learner, "max_rules", COUNT, Published::max_rules)?;
        learner = self.set(learner, "levels", COUNT, Published::levels)?;
        learner = self.set(learner, "width", NUMBER, Published::width)?;
        learner = self.set(learner, "rate", NUMBER, Published::rate)?;
        learner = self.set(learner, "epochs", COUNT, Published::epochs)?;
        learner = self.set(learner, "error_target", NUMBER, Published::error_target)?;
        let references: Option<Vec<(String, Vec<f64>)>> =
            self.get("reference_values", "a list of numbers for each attribute")?;
        let references = references.into_iter().flatten();
        Ok(references.fold(learner, |learner, (column, values)| learner.reference_values(column, values)))
    }
}
