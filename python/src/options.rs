//! The learning options, from the dict that the package passes.

use std::str::FromStr;

use irin::learn::{Options, Reason};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::convert::setting;
use crate::error::{Result, SettingError};

const COUNT: &str = "None or a whole number from 0 up";
const NUMBER: &str = "None or a number";
const TRENDS: &str = "'rising' or 'falling' for each attribute and class";

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(unused_options, module)?)
}

/// The options that the user gave, by name.
#[derive(FromPyObject)]
pub struct Settings<'py>(Bound<'py, PyDict>);

impl<'py> Settings<'py> {
    pub fn options(&self) -> Result<Options> {
        let trends: Option<Vec<(String, String, String)>> = self.get("monotone", TRENDS)?;
        let trend = |(attribute, class, trend): (_, _, String)| Ok((attribute, class, trend.parse()?));
        let references = self.get("reference_values", "a list of numbers for each attribute")?;
        Ok(Options {
            method: self.named("method")?,
            seed: self.get("random_state", COUNT)?.unwrap_or_default(),
            max_rules: self.get("max_rules", COUNT)?,
            detail: self.named("detail")?,
            positive: self.get("positive", "None or a label")?,
            max_conditions: self.get("max_conditions", COUNT)?,
            monotone: trends.into_iter().flatten().map(trend).collect::<Result<_>>()?,
            knowledge: Default::default(),
            levels: self.get("levels", COUNT)?,
            placement: self.named("placement")?,
            reference_values: references.unwrap_or_default(),
            width: self.get("width", NUMBER)?,
            rate: self.get("rate", NUMBER)?,
            epochs: self.get("epochs", COUNT)?,
            error_target: self.get("error_target", NUMBER)?,
            grow: self.get("grow", "True or False")?.unwrap_or_default(),
            caution: self.get("caution", NUMBER)?,
            overrule: self.get("overrule", "True or False")?.unwrap_or_default(),
        })
    }

    fn get<T: FromPyObjectOwned<'py>>(&self, name: &'static str, allowed: &str) -> Result<Option<T>> {
        self.0.get_item(name)?.map_or(Ok(None), |value| setting(name, allowed, &value))
    }

    /// An option that is one of a few names. Anything else is refused with those names.
    fn named<T: FromStr<Err = irin::Error>>(&self, name: &str) -> Result<Option<T>> {
        let value = self.0.get_item(name)?.filter(|value| !value.is_none());
        Ok(value.map(|value| value.to_string().parse()).transpose()?)
    }
}

/// A warning for the options that will be passed over. That is no error, so that one grid search can cover
/// both methods, but a trend that would not be kept is.
#[pyfunction]
fn unused_options(settings: Settings<'_>, has_start: bool) -> Result<Vec<String>> {
    let unused = settings.options()?.unused(has_start);
    if unused.iter().any(|it| it.option == "monotone") {
        let problem = match has_start {
            true => "learning from `start` cannot keep to a monotone trend",
            false => "only method='compact' can keep to a monotone trend",
        };
        return Err(SettingError::new_err(problem).into());
    }
    let warnings = unused.chunk_by(|a, b| a.reason == b.reason).map(|group| {
        let options: Vec<_> = group.iter().map(|it| it.option).collect();
        let when = match group[0].reason {
            Reason::NeedsMethod(method) => format!("unless method='{}'", method.name()),
            Reason::NeedsStart => "unless `start` is given".into(),
            Reason::HasStart => "when learning from `start`".into(),
            Reason::Grows => "when growing from `start`".into(),
        };
        format!("{}: ignored {when}", options.join(", "))
    });
    Ok(warnings.collect())
}
