//! The form for one rule, and the edit that it makes. A field that was left alone changes nothing.

use askama::Template;
use irin::RuleBase;
use irin::base::{Attribute, Domain, Rule, Test};
use irin::edit::Editor;
use irin::wording::{self, exact, series, significant};

use super::exchange::{Outcome, Request};
use crate::html::Html;
use crate::model::{Cards, class_name};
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
    beliefs: Vec<BeliefFields<'r>>,
    weight: String,
    reliability: String,
    preview: Html,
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
        let weight = base.median_weight();
        return Ok((
            base.rules.len(),
            Rule::new(base.free_id(), Vec::new(), vec![0.0; base.classes.len()], weight),
        ));
    }
    request.item("rule", &base.rules).map(|(position, rule)| (position, rule.clone()))
}

pub(super) fn form(base: &RuleBase, request: &Request, cards: &Cards<'_>) -> Outcome<Html> {
    let (_, rule) = subject(base, request)?;
    let fields = base.attributes.iter().enumerate().map(|(position, attribute)| ConditionField {
        position,
        name: &attribute.name,
        text: condition_text(base, &rule, position),
        hint: hint(attribute),
    });
    let (own, others) = fields.partition(|field| !field.text.is_empty());
    let beliefs = base.classes.iter().enumerate().map(|(class, own)| BeliefFields {
        name: &own.name,
        label: class_name(base, class),
        texts: belief_texts(&rule, class),
    });
    let [weight, reliability] = standing_texts(&rule);
    let (position, preview) = (request.text("rule"), cards.one(&rule, Html::default()));
    Ok(Html::of(&Form {
        position,
        rule: &rule,
        own,
        others,
        beliefs: beliefs.collect(),
        weight,
        reliability,
        preview,
    }))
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
    let [weight, reliability] = standing_texts(&rule);
    if request.text("weight") != weight {
        editor = editor.weight(id, request.number("weight")?);
    }
    if request.text("reliability") != reliability {
        editor = editor.reliability(id, request.optional("reliability")?);
    }
    if request.text("note") != rule.note.trim() {
        editor = editor.note(id, request.text("note"));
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
    match rule.conditions.iter().find(|it| it.attribute == position).map(|it| &it.test) {
        None => String::new(),
        Some(Test::Likeness { lower, upper }) => {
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
        Some(test) => wording::test(attribute, test),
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
