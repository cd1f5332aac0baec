//! The form for one rule, and the edit that it makes. A field that was left alone changes nothing.

use askama::Template;
use irin::base::{Domain, Rule};
use irin::edit::Editor;
use irin::wording::printable;
use irin::{Error, Place, RuleBase};

use super::condition_field::{condition_text, hint, in_model_words};
use super::{Model, belief_form, points_form};
use crate::html::Html;
use crate::workbench::exchange::{Outcome, Refusal, Request};
use crate::workbench::text::{fingerprint, key};

#[derive(Template)]
#[template(path = "workbench/rule_form.html")]
struct Form<'r> {
    /// Blank for a new rule.
    key: String,
    seen: String,
    rule: &'r Rule,
    own: Vec<ConditionField<'r>>,
    others: Vec<ConditionField<'r>>,
    gives_points: bool,
    conclusion: Html,
    preview: Html,
}

struct ConditionField<'r> {
    key: String,
    name: &'r str,
    text: String,
    hint: String,
}

/// The position of the rule that a request names, unless it asks for a new one.
pub(super) fn position(base: &RuleBase, request: &Request) -> Outcome<Option<usize>> {
    let named = || request.named("rule", &base.rules, |it| &it.id).map(|(position, _)| position);
    request.has("rule").then(named).transpose()
}

/// The rule at a position, or else a new one that says nothing yet.
pub(super) fn subject(base: &RuleBase, position: Option<usize>, new_id: &str) -> Rule {
    let new = || Rule { weight: base.median_weight(), ..base.blank_rule(new_id) };
    position.map_or_else(new, |position| base.rules[position].clone())
}

/// What a form shows of its rule, so that a change to that meanwhile can be told from any other.
fn seen(base: &RuleBase, position: Option<usize>) -> String {
    let shown = |rule: &Rule| Rule { locked: false, support: None, found: None, ..rule.clone() };
    let classes: Vec<_> = base.classes.iter().map(|class| &class.name).collect();
    fingerprint((position.map(|position| shown(&base.rules[position])), classes))
}

pub(super) fn changed_meanwhile(name: &str) -> Refusal {
    Refusal::new(format!(
        "the form no longer fits, because {name} was changed after it was opened. Cancel, and open it again"
    ))
}

pub(super) fn form(base: &RuleBase, (position, rule): (Option<usize>, &Rule), preview: Html) -> Html {
    let attributes = base.attributes.iter().enumerate().filter(|(_, attribute)| !attribute.spread);
    let fields = attributes.map(|(at, attribute)| ConditionField {
        key: key(&attribute.name),
        name: &attribute.name,
        text: condition_text(base, rule, at),
        hint: hint(attribute),
    });
    let (own, others) = fields.partition(|field| !field.text.is_empty());
    let conclusion = match base.gives_points() {
        true => points_form::rule_fields(base, rule, position.is_none()),
        false => belief_form::fields(base, rule),
    };
    let (key, seen) = (position.map(|_| key(&rule.id)).unwrap_or_default(), seen(base, position));
    Html::of(&Form { key, seen, rule, own, others, gives_points: base.gives_points(), conclusion, preview })
}

/// The base with the form's edits, and the position of the rule in it. A rate is solved against the table.
pub(super) fn apply(
    model: &Model,
    table: Option<&irin::Table<'_>>,
    request: &Request,
) -> Outcome<(RuleBase, usize)> {
    let (base, position) = (&model.base, position(&model.base, request)?);
    let rule = subject(base, position, request.text("id"));
    if request.text("seen") != seen(base, position) {
        return Err(changed_meanwhile(&rule.id));
    }
    let (id, mut editor) = (rule.id.as_str(), base.edit());
    if position.is_none() {
        check_new_id(model, id)?;
        editor = if base.gives_points() {
            editor.add_points(id, [], [])
        } else {
            editor.add(id, [], [], rule.weight)
        };
    }
    editor = with_conditions(editor, base, &rule, request)?;
    if request.text("note") != rule.note.trim() {
        editor = editor.note(id, request.text("note"));
    }
    for limit in rule.constraints.iter().filter(|_| !request.has("limits")) {
        let figure = base.figures(&rule.points).into_iter().find(|figure| figure.1 == limit.class);
        let class = figure.map_or(&*base.classes[limit.class].name, |figure| figure.0);
        editor = match base.gives_points() {
            true => editor.constrain_points(id, class, f64::NEG_INFINITY, f64::INFINITY),
            false => editor.constrain(id, class, 0.0, 1.0),
        };
    }
    let editor = match base.gives_points() {
        true => points_form::with_points(editor, base, &rule, position.is_none(), request)?,
        false => belief_form::with_beliefs(editor, base, (position, &rule), request)?,
    };
    Ok((editor.apply_against(table).map_err(refusal)?.0, position.unwrap_or(base.rules.len())))
}

/// Whether the form gives any class a belief, points or an interval.
pub(super) fn concludes(base: &RuleBase, request: &Request) -> bool {
    let is_given = |field: String| request.optional(&field).is_ok_and(|it| it.is_some_and(|it| it != 0.0));
    let parts = ["points", "belief", "lower", "upper"];
    request.has("effect")
        || request.has("rate")
        || (0..base.classes.len()).any(|class| parts.iter().any(|part| is_given(format!("{part}-{class}"))))
}

fn check_new_id(model: &Model, id: &str) -> Outcome<()> {
    let has_it = |base: &RuleBase| base.rules.iter().any(|rule| rule.id == id);
    // Only a text that holds the id is worth reading.
    let in_origin =
        || model.origin.as_ref().filter(|text| text.contains(id)).and_then(|it| RuleBase::from_toml(it).ok());
    let problem = match id {
        "" => "give the rule a name".into(),
        _ if has_it(&model.base) => format!("there is already a rule {id}"),
        _ if in_origin().as_ref().is_some_and(has_it) => {
            format!("a rule that was deleted was called {id}, and this one would take its comments")
        }
        _ => return Ok(()),
    };
    Err(Refusal::of("id", problem))
}

fn with_conditions(mut editor: Editor, base: &RuleBase, rule: &Rule, request: &Request) -> Outcome<Editor> {
    for (at, attribute) in base.attributes.iter().enumerate() {
        let field = format!("condition-{}", key(&attribute.name));
        let text = request.text(&field);
        editor = match text {
            _ if text == condition_text(base, rule, at).trim() => continue,
            "" => editor.remove_condition(&rule.id, &attribute.name),
            _ => editor.condition(&rule.id, &attribute.name, &in_model_words(attribute, text)),
        };
        let is_plain = matches!(&attribute.domain, Domain::Numeric { levels, .. } if levels.is_empty());
        let problem = match editor.clone().apply() {
            Err(Error::Edit { .. }) if is_plain && attribute.terms.is_empty() => {
                format!("“{}” is not a range; write one such as “above 45” or “40 to 45”", printable(text))
            }
            Err(error @ (Error::Edit { .. } | Error::Definition { place: Place::Condition { .. }, .. })) => {
                in_form_terms(&error)
            }
            // The rule is not whole yet.
            _ => continue,
        };
        return Err(Refusal::of(&field, problem));
    }
    Ok(editor)
}

/// An editor's error without the rule's id, which the form's title gives, and with a remedy that the form has.
pub(super) fn in_form_terms(error: &Error) -> String {
    let said =
        error.to_string().replace("change that constraint first", "to go beyond, untick “Keep its limits”");
    said.strip_prefix("rule \"")
        .and_then(|rest| rest.split_once("\": "))
        .map_or(&*said, |(_, rest)| rest)
        .into()
}

pub(super) fn refusal(error: Error) -> Refusal {
    match error {
        Error::Definition { place: Place::Rule(_), field: field @ ("weight" | "reliability"), .. } => {
            Refusal::of(field, in_form_terms(&error))
        }
        _ => Refusal::new(in_form_terms(&error)),
    }
}
