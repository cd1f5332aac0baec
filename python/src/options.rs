//! The learning options, from the dict that the package passes.

use std::str::FromStr;

use irin::base::Possible;
use irin::learn::{Fact, Knowledge, Options, Reason};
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
        let references = self.get("reference_values", "a list of numbers for each attribute")?;
        Ok(Options {
            method: self.named("method")?,
            seed: self.get("random_state", COUNT)?.unwrap_or_default(),
            max_rules: self.get("max_rules", COUNT)?,
            detail: self.named("detail")?,
            positive: self.get("positive", "None or a label")?,
            max_conditions: self.get("max_conditions", COUNT)?,
            monotone: Vec::new(),
            knowledge: self.knowledge()?,
            levels: self.get("levels", COUNT)?,
            placement: self.named("placement")?,
            reference_values: references.unwrap_or_default(),
            width: self.get("width", NUMBER)?,
            rate: self.get("rate", NUMBER)?,
            epochs: self.get("epochs", COUNT)?,
            error_target: self.get("error_target", NUMBER)?,
            grow: self.flag("grow")?,
            caution: self.get("caution", NUMBER)?,
            overrule: self.flag("overrule")?,
        })
    }

    pub fn knowledge(&self) -> Result<Knowledge> {
        let mut facts = Vec::new();
        for (column, order) in self.list("ordered", "a list of categories for each attribute")? {
            facts.push((column, Fact::Ordered(order)));
        }
        for (column, class, trend) in self.list::<(_, _, String)>("monotone", TRENDS)? {
            facts.push((column, Fact::Trend(class, trend.parse()?)));
        }
        for (column, name, condition) in self.list("terms", "names with conditions for each attribute")? {
            facts.push((column, Fact::Term(name, condition)));
        }
        for (column, at_least, at_most) in self.list("possible", "two ends for each attribute")? {
            facts.push((column, Fact::Possible(Possible { at_least, at_most })));
        }
        facts.extend(
            self.list("spreads", "True or a list of attributes")?.into_iter().map(|it| (it, Fact::Spread)),
        );
        Ok(Knowledge { facts, all_spreads: self.flag("all_spreads")? })
    }

    fn list<T: FromPyObjectOwned<'py>>(&self, name: &'static str, allowed: &str) -> Result<Vec<T>> {
        Ok(self.get(name, allowed)?.unwrap_or_default())
    }

    fn get<T: FromPyObjectOwned<'py>>(&self, name: &'static str, allowed: &str) -> Result<Option<T>> {
        self.0.get_item(name)?.map_or(Ok(None), |value| setting(name, allowed, &value))
    }

    /// An option that is true or false. One that is absent or `None` is false.
    fn flag(&self, name: &'static str) -> Result<bool> {
        let Some(value) = self.0.get_item(name)? else { return Ok(false) };
        match value.extract::<Option<bool>>() {
            Ok(flag) => Ok(flag.unwrap_or_default()),
            Err(_) => Err(irin::Error::setting(name, "True or False", value.repr()?).into()),
        }
    }

    /// An option that is one of a few names. Anything else is refused with those names.
    fn named<T: FromStr<Err = irin::Error>>(&self, name: &str) -> Result<Option<T>> {
        let value = self.0.get_item(name)?.filter(|value| !value.is_none());
        Ok(value.map(|value| value.to_string().parse()).transpose()?)
    }
}

/// A warning for the options that will be passed over. That is no error, so that one grid search can cover
/// both methods, but knowledge that would not be kept is.
#[pyfunction]
fn unused_options(settings: Settings<'_>, has_start: bool) -> Result<Vec<String>> {
    let unused = settings.options()?.unused(has_start);
    if let Some(it) =
        unused.iter().find(|it| ["monotone", "ordered", "terms", "possible", "spreads"].contains(&it.option))
    {
        return Err(SettingError::new_err(format!("only method='compact' can keep to {}", it.option)).into());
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
