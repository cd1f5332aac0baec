//! The fields for points, in the form for a rule and in the one for a value that is not known.

use askama::Template;
use irin::RuleBase;
use irin::base::{Points, Rule};
use irin::edit::{Editor, STEP};
use irin::wording::exact;

use super::stated_form;
use crate::html::Html;
use crate::model::class_name;
use crate::words::meaning_of_points;
use crate::workbench::exchange::{Outcome, Refusal, Request};
use crate::workbench::text::{fingerprint, key};

#[derive(Template)]
#[template(path = "workbench/points_fields.html")]
struct Fields<'b> {
    /// Each class's position, name and label, with its points and the ends of their interval.
    classes: Vec<(usize, &'b str, Html, [String; 3])>,
    has_intervals: bool,
    meaning: String,
}

#[derive(Template)]
#[template(path = "workbench/not_known_form.html")]
struct NotKnownForm<'b> {
    key: String,
    seen: String,
    name: &'b str,
    fields: Html,
    preview: Html,
}

/// The fields for a rule's points.
pub(super) fn rule_fields(base: &RuleBase, rule: &Rule, is_new: bool) -> Html {
    let is_start = rule.conditions.is_empty() && !is_new;
    fields(base, &rule.points, has_intervals(base, rule, is_new))
        + (!is_start).then(|| stated_form::fields(base))
}

/// The start's interval is that of a typical case's total, and would mislead beside the start's own points.
fn has_intervals(base: &RuleBase, rule: &Rule, is_new: bool) -> bool {
    is_new || !(rule.conditions.is_empty() && base.has_typical_case())
}

fn fields(base: &RuleBase, points: &[Points], has_intervals: bool) -> Html {
    let figure = |(name, class): (_, usize)| {
        let label =
            if base.has_grades() && name == STEP { "Each step up".into() } else { class_name(base, class) };
        (class, name, label, texts(points[class]))
    };
    let classes = base.figures(points).into_iter().map(figure).collect();
    Html::of(&Fields { classes, has_intervals, meaning: meaning_of_points(base) })
}

/// The points and the ends of their interval. Each is blank where it says nothing.
fn texts(points: Points) -> [String; 3] {
    let end = |end| if points.lower < points.upper { exact(end) } else { String::new() };
    [if points.is_zero() { String::new() } else { exact(points.value) }, end(points.lower), end(points.upper)]
}

/// The classes whose points were changed in the form, with the new ones.
fn typed_points<'b>(base: &'b RuleBase, old: &[Points], request: &Request) -> Outcome<Vec<(&'b str, f64)>> {
    let mut typed = Vec::new();
    for (name, class) in base.figures(old) {
        let field = format!("points-{class}");
        if request.text(&field) != texts(old[class])[0] {
            typed.push((name, request.optional(&field)?.unwrap_or(0.0)));
        }
    }
    Ok(typed)
}

/// Adds the form's changes to a rule's points and intervals. A blank end is the points themselves.
pub(super) fn with_points(
    editor: Editor,
    base: &RuleBase,
    rule: &Rule,
    is_new: bool,
    request: &Request,
) -> Outcome<Editor> {
    let mut editor = editor.some_points(&rule.id, typed_points(base, &rule.points, request)?);
    if let Err(error @ irin::Error::Edit { .. }) = editor.clone().apply() {
        let limited = rule.constraints.first().map_or(base.scored_class().unwrap_or(0), |limit| limit.class);
        return Err(Refusal::of(&format!("points-{limited}"), super::rule_form::in_form_terms(&error)));
    }
    for (name, class) in base.figures(&rule.points).into_iter().filter(|_| has_intervals(base, rule, is_new))
    {
        let [points, lower, upper] = ["points", "lower", "upper"].map(|part| format!("{part}-{class}"));
        if texts(rule.points[class])[1..] != [request.text(&lower), request.text(&upper)] {
            let points = request.optional(&points)?.unwrap_or(0.0);
            let (lower, upper) =
                (request.optional(&lower)?.unwrap_or(points), request.optional(&upper)?.unwrap_or(points));
            editor = editor.points_interval(&rule.id, name, lower, upper);
        }
    }
    stated_form::with_stated(editor, base, &rule.id, request)
}

/// The form for the points of the attribute at this position when its value is not known.
pub(super) fn not_known_form(base: &RuleBase, position: usize, preview: Html) -> Html {
    let fields = fields(base, &base.not_known_points(position), false);
    let name = &base.attributes[position].name;
    Html::of(&NotKnownForm { key: key(name), seen: seen(base, position), name, fields, preview })
}

/// What that form shows, so that a change to it meanwhile can be told.
fn seen(base: &RuleBase, position: usize) -> String {
    fingerprint((base.not_known_points(position), &base.classes))
}

/// The base with that form's edits.
pub(super) fn apply_not_known(base: &RuleBase, position: usize, request: &Request) -> Outcome<RuleBase> {
    if request.text("seen") != seen(base, position) {
        return Err(super::rule_form::changed_meanwhile(&base.attributes[position].name));
    }
    match typed_points(base, &base.not_known_points(position), request)? {
        typed if typed.is_empty() => Ok(base.clone()),
        typed => Ok(base.edit().not_known(&base.attributes[position].name, typed).apply()?),
    }
}
