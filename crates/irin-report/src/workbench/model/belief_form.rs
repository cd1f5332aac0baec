//! The fields for a rule's beliefs, its weight and its reliability.

use askama::Template;
use irin::RuleBase;
use irin::base::{Combination, Rule};
use irin::edit::Editor;
use irin::wording::{exact, significant};

use super::rule_form::refusal;
use crate::html::Html;
use crate::model::class_name;
use crate::words::rounded;
use crate::workbench::exchange::{Outcome, Request};

#[derive(Template)]
#[template(path = "workbench/belief_fields.html")]
struct Fields<'r> {
    classes: Vec<ClassFields<'r>>,
    weight: String,
    reliability: String,
}

struct ClassFields<'r> {
    name: &'r str,
    label: Html,
    texts: [String; 3],
}

/// A class's name, with its belief and the ends of its interval where those were changed.
type Typed<'b> = (&'b str, [Option<f64>; 3]);

pub(super) fn fields(base: &RuleBase, rule: &Rule) -> Html {
    let classes = base.classes.iter().enumerate().map(|(class, own)| ClassFields {
        name: &own.name,
        label: class_name(base, class),
        texts: belief_texts(rule, class),
    });
    let [weight, reliability] = standing_texts(rule);
    Html::of(&Fields { classes: classes.collect(), weight, reliability })
}

/// A belief and the ends of its interval. They are blank where the rule gives the class nothing.
fn belief_texts(rule: &Rule, class: usize) -> [String; 3] {
    let values = [rule.belief[class], rule.lower[class], rule.upper[class]];
    values.map(|value| if values == [0.0; 3] { String::new() } else { rounded(value, 4) })
}

fn standing_texts(rule: &Rule) -> [String; 2] {
    [significant(rule.weight, 6), rule.reliability.map(exact).unwrap_or_default()]
}

/// Adds the form's changes to the rule at a position, or to a new one.
pub(super) fn with_beliefs(
    mut editor: Editor,
    base: &RuleBase,
    (position, rule): (Option<usize>, &Rule),
    request: &Request,
) -> Outcome<Editor> {
    let [weight, reliability] = standing_texts(rule);
    if request.text("weight") != weight {
        editor = editor.weight(&rule.id, request.number("weight")?);
    }
    if request.text("reliability") != reliability {
        editor = editor.reliability(&rule.id, request.optional("reliability")?);
    }
    let mut changes: Vec<Typed<'_>> = Vec::new();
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
    match position {
        Some(position) => moved(editor, (position, &rule.id), &changes),
        None => Ok(stated(editor, &rule.id, &changes, base.combination)),
    }
}

fn beliefs<'b>(changes: &[Typed<'b>]) -> Vec<(&'b str, f64)> {
    changes.iter().filter_map(|&(name, [belief, ..])| Some((name, belief?))).collect()
}

/// An interval moves with its belief, and an end that was not typed stays where that put it.
fn moved(editor: Editor, (position, id): (usize, &str), changes: &[Typed<'_>]) -> Outcome<Editor> {
    let beliefs = beliefs(changes);
    let moved = if beliefs.is_empty() { editor } else { editor.some_beliefs(id, beliefs) }
        .apply()
        .map_err(refusal)?;
    let (now, mut editor) = (&moved.rules[position], moved.edit());
    for (class, &(name, [_, lower, upper])) in changes.iter().enumerate() {
        if lower.or(upper).is_some() {
            editor = editor.interval(
                id,
                name,
                lower.unwrap_or(now.lower[class]),
                upper.unwrap_or(now.upper[class]),
            );
        }
    }
    Ok(editor)
}

/// A new rule's blank end is its belief. Where ends are combined there can be no ignorance, so what the upper ends
/// leave of 1 may lie with any class that is left blank or, if none is, with any at all.
fn stated(editor: Editor, id: &str, changes: &[Typed<'_>], combination: Combination) -> Editor {
    let ends = |[belief, lower, upper]: [Option<f64>; 3]| {
        (lower.or(belief).unwrap_or(0.0), upper.or(belief).or(lower).unwrap_or(0.0))
    };
    let stated: f64 = changes.iter().map(|it| ends(it.1).1).sum();
    let rest =
        if combination == Combination::Ends { ((1.0 - stated).max(0.0) * 1e12).round() / 1e12 } else { 0.0 };
    let all_typed = changes.iter().all(|it| it.1 != [None; 3]);
    changes.iter().fold(editor.beliefs(id, beliefs(changes)), |editor, &(name, typed)| {
        let (lower, upper) = ends(typed);
        let is_open = typed == [None; 3] || (all_typed && typed[2].is_none());
        editor.interval(id, name, lower, if is_open { upper + rest } else { upper })
    })
}
