//! Reading a base's rules, and changing them.

use std::path::PathBuf;

use irin::base::Rule;
use irin::wording;
use irin_formats::{Layout, rule_sheet};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::base::Base;
use crate::error::{Error, ModelError, Result};
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(edit, module)?)?;
    module.add_function(wrap_pyfunction!(new_rule_defaults, module)?)?;
    module.add_function(wrap_pyfunction!(read_rules, module)?)?;
    module.add_function(wrap_pyfunction!(rules, module)?)
}

/// The base after the operation of this name in [`irin::edit::Editor`], with these arguments.
#[pyfunction]
#[pyo3(signature = (base, operation, *given))]
fn edit(py: Python<'_>, base: &Base, operation: &str, given: Bound<'_, PyTuple>) -> Result<Base> {
    let text = |at| given.get_item(at)?.extract::<String>();
    let number = |at| given.get_item(at)?.extract::<f64>();
    let beliefs = |at| given.get_item(at)?.extract::<Vec<(String, f64)>>();
    let (editor, name) = (base.0.edit(), &text(0)?);
    let editor = match operation {
        "belief" => editor.belief(name, &text(1)?, number(2)?),
        "beliefs" => editor.beliefs(name, borrowed(&beliefs(1)?)),
        "interval" => editor.interval(name, &text(1)?, number(2)?, number(3)?),
        "constrain" => editor.constrain(name, &text(1)?, number(2)?, number(3)?),
        "weight" => editor.weight(name, number(1)?),
        "reliability" => editor.reliability(name, given.get_item(1)?.extract::<Option<f64>>()?),
        "threshold" => editor.threshold(name, &text(1)?, text(2)?.parse()?, number(3)?),
        "condition" => editor.condition(name, &text(1)?, &text(2)?),
        "remove_condition" => editor.remove_condition(name, &text(1)?),
        "attribute_weight" => editor.attribute_weight(name, number(1)?),
        "note" => editor.note(name, &text(1)?),
        "lock" => editor.lock(name),
        "unlock" => editor.unlock(name),
        "remove" => editor.remove(name),
        "add" => {
            let conditions: Vec<(String, String)> = given.get_item(1)?.extract()?;
            let conditions = conditions.iter().map(|(attribute, words)| (&**attribute, &**words));
            editor.add(name, conditions, borrowed(&beliefs(2)?), number(3)?)
        }
        other => return Err(irin::Error::setting("operation", "the name of an edit", other).into()),
    };
    Ok(Base(py.detach(|| editor.apply())?))
}

fn borrowed(beliefs: &[(String, f64)]) -> impl Iterator<Item = (&str, f64)> {
    beliefs.iter().map(|(class, belief)| (class.as_str(), *belief))
}

/// The id and the weight that a new rule gets unless it is given others.
#[pyfunction]
fn new_rule_defaults(base: &Base) -> (String, f64) {
    (base.0.free_id(), base.0.median_weight())
}

/// The base in a spreadsheet, which may leave its classes and attributes to `frame`, and the notices.
#[pyfunction]
fn read_rules(
    py: Python<'_>,
    frame: &Base,
    path: PathBuf,
    sheet: Option<String>,
) -> Result<(Base, Vec<String>)> {
    let layout = Layout { sheet, ..Layout::default() };
    let read = || {
        rule_sheet::read(&path, &layout, Some(&frame.0))
            .map_err(|error| Error::in_file(error, ModelError::new_err))
    };
    Ok(crate::base::with_notices(Jobs::default().run(py, read)?))
}

/// The fields of `irin.Rule`, for each rule.
#[pyfunction]
fn rules<'py>(py: Python<'py>, base: &Base) -> PyResult<Vec<Bound<'py, PyDict>>> {
    let base = &base.0;
    let classes = || base.classes.iter().map(|class| class.name.as_str()).enumerate();
    let fields = |rule: &Rule| {
        let conditions = rule.conditions.iter().map(|own| (&base.attributes[own.attribute], &own.test));
        let conditions =
            conditions.map(|(attribute, test)| (&attribute.name, wording::test(attribute, test)));
        let limits = classes().map(|(at, name)| (name, rule.limits(at))).filter(|it| it.1 != (0.0, 1.0));
        let fields = PyDict::new(py);
        fields.set_item("id", &rule.id)?;
        fields.set_item("conditions", conditions.into_py_dict(py)?)?;
        fields.set_item("beliefs", classes().map(|(at, name)| (name, rule.belief[at])).into_py_dict(py)?)?;
        let intervals = classes().map(|(at, name)| (name, (rule.lower[at], rule.upper[at])));
        fields.set_item("intervals", intervals.into_py_dict(py)?)?;
        fields.set_item("constraints", limits.into_py_dict(py)?)?;
        fields.set_item("weight", rule.weight)?;
        fields.set_item("reliability", rule.reliability)?;
        fields.set_item("support", rule.support.map(|support| support.rows))?;
        fields.set_item("precision", rule.support.map(|support| support.precision))?;
        fields.set_item("locked", rule.locked)?;
        fields.set_item("note", &rule.note)?;
        fields.set_item("text", wording::rule(base, rule))?;
        Ok(fields)
    };
    base.rules.iter().map(fields).collect()
}
