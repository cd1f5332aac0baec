//! Reading a base's rules, and changing them.

use std::path::PathBuf;

use irin::base::{Points, Rule};
use irin::diff::impacts;
use irin::{RuleBase, wording};
use irin_formats::{Layout, rule_sheet};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyTuple};

use crate::base::Base;
use crate::error::{Error, ModelError, Result};
use crate::options::Settings;
use crate::table::Cells;
use crate::threads::Jobs;

pub fn register(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add_function(wrap_pyfunction!(edit, module)?)?;
    module.add_function(wrap_pyfunction!(new_rule_defaults, module)?)?;
    module.add_function(wrap_pyfunction!(not_known, module)?)?;
    module.add_function(wrap_pyfunction!(read_rules, module)?)?;
    module.add_function(wrap_pyfunction!(rules, module)?)
}

/// The base after the operation of this name in [`irin::edit::Editor`], with these arguments, its notices, and
/// what it does to the matching cases. A rate is solved against `table`.
#[pyfunction]
#[pyo3(signature = (base, operation, table, *given))]
fn edit(
    py: Python<'_>,
    base: &Base,
    operation: &str,
    table: Option<Cells<'_>>,
    given: Bound<'_, PyTuple>,
) -> Result<(Base, Vec<String>, String)> {
    let text = |at| given.get_item(at)?.extract::<String>();
    let number = |at| given.get_item(at)?.extract::<f64>();
    let beliefs = |at| given.get_item(at)?.extract::<Vec<(String, f64)>>();
    // Points that name no class are for the positive one.
    let class = |name: Option<String>| name.map_or_else(|| base.0.class_for_points().map(String::from), Ok);
    let class_at = |at| -> Result<String> { Ok(class(given.get_item(at)?.extract()?)?) };
    let points = |at| -> Result<Vec<(String, f64)>> {
        let points: Vec<(Option<String>, f64)> = given.get_item(at)?.extract()?;
        points.into_iter().map(|(name, points)| Ok((class(name)?, points))).collect()
    };
    let conditions = |at| given.get_item(at)?.extract::<Vec<(String, String)>>();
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
        "add" => editor.add(name, words(&conditions(1)?), borrowed(&beliefs(2)?), number(3)?),
        "add_points" => editor.add_points(name, words(&conditions(1)?), borrowed(&points(2)?)),
        "declare" => editor.declare(&given.get_item(1)?.extract::<Settings<'_>>()?.knowledge()?),
        "forget" => editor.forget(name, &text(1)?),
        "effect" | "rate" => {
            let new: Option<Vec<(String, String)>> = given.get_item(1)?.extract()?;
            let mut editor = new.iter().fold(editor, |editor, own| editor.add_points(name, words(own), []));
            for (label, said) in given.get_item(2)?.extract::<Vec<(Option<String>, String)>>()? {
                editor = match operation {
                    "effect" => editor.effect(name, &class(label)?, &said),
                    _ => editor.rate(
                        name,
                        &class(label)?,
                        base.0.rate_in_words(&said).map_err(ModelError::new_err)?,
                    ),
                };
            }
            editor
        }
        "some_points" => editor.some_points(name, borrowed(&points(1)?)),
        "points_interval" => editor.points_interval(name, &class_at(1)?, number(2)?, number(3)?),
        "constrain_points" => editor.constrain_points(name, &class_at(1)?, number(2)?, number(3)?),
        "not_known" => editor.not_known(name, borrowed(&points(1)?)),
        other => return Err(irin::Error::setting("operation", "the name of an edit", other).into()),
    };
    let table = table.as_ref().map(|cells| cells.table_for(&base.0)).transpose()?;
    let (edited, notices, said) = py.detach(|| -> irin::Result<_> {
        let (edited, notices) = editor.apply_against(table.as_ref())?;
        let impacts = impacts(&base.0, &edited, table.as_ref(), None)?;
        Ok((edited, notices, impacts.iter().map(|impact| format!("{impact}.")).collect::<Vec<_>>()))
    })?;
    Ok((Base(edited), notices, said.join("\n")))
}

fn words(conditions: &[(String, String)]) -> impl Iterator<Item = (&str, &str)> {
    conditions.iter().map(|(attribute, words)| (attribute.as_str(), words.as_str()))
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
        let conditions = rule
            .conditions
            .iter()
            .map(|own| (&base.attributes[own.attribute].name, wording::phrase(base, own)));
        let free = base.blank_rule("").limits(0);
        let limits = classes().map(|(at, name)| (name, rule.limits(at))).filter(|it| it.1 != free);
        let fields = PyDict::new(py);
        fields.set_item("id", &rule.id)?;
        fields.set_item("conditions", conditions.into_py_dict(py)?)?;
        let beliefs = classes().zip(&rule.belief).map(|((_, name), belief)| (name, belief));
        fields.set_item("beliefs", beliefs.into_py_dict(py)?)?;
        let points = || by_class(base, &rule.points);
        fields.set_item("points", points().map(|(name, it)| (name, it.value)).into_py_dict(py)?)?;
        let intervals = classes()
            .zip(rule.lower.iter().zip(&rule.upper))
            .map(|((_, name), (&lower, &upper))| (name, (lower, upper)));
        let intervals = intervals.chain(points().map(|(name, it)| (name, (it.lower, it.upper))));
        fields.set_item("intervals", intervals.into_py_dict(py)?)?;
        fields.set_item("constraints", limits.into_py_dict(py)?)?;
        fields.set_item("weight", Some(rule.weight).filter(|_| !base.gives_points()))?;
        fields.set_item("reliability", rule.reliability)?;
        fields.set_item("support", rule.support.map(|support| support.rows))?;
        fields.set_item("precision", rule.support.map(|support| support.precision))?;
        fields.set_item("found", rule.found.map(|found| (found.times, found.of)))?;
        fields.set_item("rate", rule.rate().map(|it| (&base.classes[it.class].name, it.value)))?;
        fields.set_item("locked", rule.locked)?;
        fields.set_item("note", &rule.note)?;
        fields.set_item("text", wording::rule(base, rule))?;
        Ok(fields)
    };
    base.rules.iter().map(fields).collect()
}

/// For each attribute on the page of a base that gives points, what it adds when its value is not known.
#[pyfunction]
fn not_known<'py>(py: Python<'py>, base: &Base) -> PyResult<Bound<'py, PyDict>> {
    let (base, attributes) = (&base.0, PyDict::new(py));
    for group in base.scorecard().map(|page| page.attributes).unwrap_or_default() {
        let points = base.not_known_points(group.position);
        let points = by_class(base, &points).map(|(name, it)| (name, it.value));
        attributes.set_item(&base.attributes[group.position].name, points.into_py_dict(py)?)?;
    }
    Ok(attributes)
}

/// The classes that points speak of, or the step of grades, each with its own. Nothing for a rule of beliefs.
fn by_class<'b>(base: &'b RuleBase, points: &'b [Points]) -> impl Iterator<Item = (&'b str, Points)> {
    base.figures(points).into_iter().map(|(name, class)| (name, points[class]))
}
