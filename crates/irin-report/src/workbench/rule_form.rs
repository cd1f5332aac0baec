//! The form for one rule, and the edit that it makes. A field that was left alone changes nothing.

use askama::Template;
use irin::RuleBase;
use irin::base::{Attribute, Domain, Rule, Test};
use irin::edit::Editor;
use irin::wording::{self, exact, series, significant};

use super::exchange::{Outcome, Request};
use super::points_form;
use crate::html::Html;
use crate::model::class_name;
use crate::words::rounded;

/// An example names no more levels than this.
const MOST_NAMED: usize = 8;

#[derive(Template)]
#[template(path = "workbench/rule_form.html")]
struct Form<'r> {
    /// The rule's position, or blank for a new one.
    position: &'r str,
    rule: &'r Rule,
    own: Vec<ConditionField<'r>>,
    others: Vec<ConditionField<'r>>,
    gives_points: bool,
    conclusion: Html,
    preview: Html,
}

#[derive(Template)]
#[template(path = "workbench/belief_fields.html")]
struct Beliefs<'r> {
    classes: Vec<BeliefFields<'r>>,
    weight: String,
    reliability: String,
}

struct ConditionField<'r> {
    position: usize,
    name: &'r str,
    text: String,
    hint: String,
}

struct BeliefFields<'r> {
    name: &'r str,
    label: Html,
    texts: [String; 3],
}

/// The rule that a request names, or else a new one that says nothing yet.
fn subject(base: &RuleBase, request: &Request) -> Outcome<(usize, Rule)> {
    if request.text("rule").is_empty() {
        return Ok((
            base.rules.len(),
            Rule { weight: base.median_weight(), ..base.blank_rule(&base.free_id()) },
        ));
    }
    request.item("rule", &base.rules).map(|(position, rule)| (position, rule.clone()))
}

/// `draw` shows the rule at a position, or a new one at the position after the last.
pub(super) fn form(base: &RuleBase, request: &Request, draw: impl Fn(usize, &Rule) -> Html) -> Outcome<Html> {
    let (position, rule) = subject(base, request)?;
    let fields = base.attributes.iter().enumerate().map(|(position, attribute)| ConditionField {
        position,
        name: &attribute.name,
        text: condition_text(base, &rule, position),
        hint: hint(attribute),
    });
    let (own, others) = fields.partition(|field| !field.text.is_empty());
    let conclusion = match base.gives_points() {
        true => points_form::rule_fields(base, &rule, position == base.rules.len()),
        false => belief_fields(base, &rule),
    };
    Ok(Html::of(&Form {
        position: request.text("rule"),
        rule: &rule,
        own,
        others,
        gives_points: base.gives_points(),
        conclusion,
        preview: draw(position, &rule),
    }))
}

fn belief_fields(base: &RuleBase, rule: &Rule) -> Html {
    let classes = base.classes.iter().enumerate().map(|(class, own)| BeliefFields {
        name: &own.name,
        label: class_name(base, class),
        texts: belief_texts(rule, class),
    });
    let [weight, reliability] = standing_texts(rule);
    Html::of(&Beliefs { classes: classes.collect(), weight, reliability })
}

/// The base with the form's edits, and the position of the rule in it.
pub(super) fn apply(base: &RuleBase, request: &Request) -> Outcome<(RuleBase, usize)> {
    let (position, rule) = subject(base, request)?;
    let (id, mut editor) = (rule.id.as_str(), base.edit());
    if position == base.rules.len() {
        editor = editor.add(id, [], [], rule.weight);
    }
    for (at, attribute) in base.attributes.iter().enumerate() {
        editor = match request.text(&format!("condition-{at}")) {
            text if text == condition_text(base, &rule, at).trim() => editor,
            "" => editor.remove_condition(id, &attribute.name),
            text => editor.condition(id, &attribute.name, text),
        };
    }
    if request.text("note") != rule.note.trim() {
        editor = editor.note(id, request.text("note"));
    }
    if base.gives_points() {
        let editor = points_form::with_points(editor, base, &rule, position == base.rules.len(), request)?;
        return Ok((editor.apply()?, position));
    }
    let [weight, reliability] = standing_texts(&rule);
    if request.text("weight") != weight {
        editor = editor.weight(id, request.number("weight")?);
    }
    if request.text("reliability") != reliability {
        editor = editor.reliability(id, request.optional("reliability")?);
    }
    Ok((with_beliefs(editor, base, (position, &rule), request)?, position))
}

fn with_beliefs(
    editor: Editor,
    base: &RuleBase,
    (position, rule): (usize, &Rule),
    request: &Request,
) -> Outcome<RuleBase> {
    let mut changes = Vec::new();
    for (class, own) in base.classes.iter().enumerate() {
        let mut typed = [None; 3];
        for ((part, old), typed) in
            ["belief", "lower", "upper"].iter().zip(belief_texts(rule, class)).zip(&mut typed)
        {
            let field = format!("{part}-{class}");
            if request.text(&field) != old {
                *typed = Some(request.optional(&field)?.unwrap_or(0.0));
            }
        }
        changes.push((own.name.as_str(), typed));
    }
    let beliefs: Vec<_> = changes.iter().filter_map(|&(name, [belief, ..])| Some((name, belief?))).collect();
    let moved = match (beliefs.is_empty(), position == base.rules.len()) {
        (true, _) => editor,
        (false, true) => editor.beliefs(&rule.id, beliefs),
        (false, false) => editor.some_beliefs(&rule.id, beliefs),
    };
    // An interval moves with its belief, and an end that was not typed stays where that put it.
    let moved = moved.apply()?;
    let (now, mut editor) = (&moved.rules[position], moved.edit());
    for (class, (name, [_, lower, upper])) in changes.into_iter().enumerate() {
        if lower.or(upper).is_some() {
            editor = editor.interval(
                &rule.id,
                name,
                lower.unwrap_or(now.lower[class]),
                upper.unwrap_or(now.upper[class]),
            );
        }
    }
    Ok(editor.apply()?)
}

/// A rule's condition on an attribute as it can be typed, or blank if it has none.
fn condition_text(base: &RuleBase, rule: &Rule, position: usize) -> String {
    let attribute = &base.attributes[position];
    let Some(condition) = rule.conditions.iter().find(|it| it.attribute == position) else {
        return String::new();
    };
    match &condition.test {
        Test::Likeness { lower, upper } => {
            let term = |(at, name): (usize, &str)| {
                format!(
                    "{} = [{}, {}]",
                    toml_edit::Key::new(name),
                    rounded(lower[at], 4),
                    rounded(upper[at], 4)
                )
            };
            let levels = attribute.level_names().into_iter().enumerate().filter(|&(at, _)| upper[at] > 0.0);
            let terms: Vec<_> = levels.map(term).collect();
            format!("{{ like = {{ {} }} }}", terms.join(", "))
        }
        _ => wording::phrase(base, condition),
    }
}

/// A belief and the ends of its interval. They are blank where the rule gives the class nothing.
fn belief_texts(rule: &Rule, class: usize) -> [String; 3] {
    let values = [rule.belief[class], rule.lower[class], rule.upper[class]];
    values.map(|value| if values == [0.0; 3] { String::new() } else { rounded(value, 4) })
}

fn standing_texts(rule: &Rule) -> [String; 2] {
    [significant(rule.weight, 6), rule.reliability.map(exact).unwrap_or_default()]
}

/// The values that an attribute takes, in a few words.
pub(super) fn hint(attribute: &Attribute) -> String {
    let names = attribute.level_names();
    let named = match names.len() {
        1..=MOST_NAMED => Some(series(&names, "or")),
        0 => None,
        _ => Some(format!("{}, …", names[..MOST_NAMED].join(", "))),
    };
    let span = attribute
        .span()
        .map(|(least, most)| format!("{} to {}", significant(least, 4), significant(most, 4)));
    match (&attribute.domain, span, named) {
        (Domain::Numeric { range: None, .. }, Some(span), Some(named)) => format!("{span}; {named}"),
        (_, span, named) => span.or(named).unwrap_or_default(),
    }
}
