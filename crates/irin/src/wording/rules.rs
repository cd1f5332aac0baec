//! One rule, and its parts.

use super::conditions::{distribution, four_places};
use super::points;
use super::text::wrap;
use super::{WIDTH, condition, count, number, percent, printable};
use crate::Definition;
use crate::base::{Combination, Condition, Outcome, Rule};
use crate::edit::tidy;

/// A whole rule, over several lines, with no line break at its end.
///
/// ```text
/// R2  IF   glucose is high (from 90, fully at 185)
///     THEN diabetic 0.96 [0.93, 1], unknown 0.04
///     weight 0.82; 212 rows, precision 78%
/// ```
pub fn rule(base: &Definition, rule: &Rule) -> String {
    rule_with_margin(base, rule, 0)
}

/// As [`rule`], with the id padded to `margin` characters.
pub(super) fn rule_with_margin(base: &Definition, rule: &Rule, margin: usize) -> String {
    let mut lines = Vec::new();
    let mut clause = |word: &str, text: &str| {
        // Beliefs and categories are listed with commas, which are the places to break a long line.
        let parts: Vec<&str> = split_outside_brackets(text);
        for (position, line) in wrap(parts, WIDTH - 10).into_iter().enumerate() {
            lines.push(format!("{:4} {line}", if position == 0 { word } else { "" }));
        }
    };
    for (position, own) in rule.conditions.iter().enumerate() {
        clause(if position == 0 { "IF" } else { "AND" }, &condition(base, own));
    }
    if rule.conditions.is_empty() {
        clause("IN", "every case");
    }
    if base.combination == Combination::Ends {
        clause("THEN", &format!("{} is {}", target(base), conclusion(base, rule)));
        lines.push(format!("with rule {}", standing(base, rule)));
        let weight =
            |own: &Condition| four_places(own.weight.unwrap_or(base.attributes[own.attribute].weight));
        let weights: Vec<_> = rule.conditions.iter().map(weight).collect();
        if !weights.is_empty() {
            lines.extend(wrap(
                format!("and attribute weights {{{}}}", weights.join(", ")).split(' '),
                WIDTH - 5,
            ));
        }
    } else {
        clause("THEN", &conclusion(base, rule));
        lines.extend(Some(standing(base, rule)).filter(|standing| !standing.is_empty()));
    }
    lines.extend(rule.note.lines().map(|line| format!("note: {}", printable(line))));
    let id = format!("{:margin$}  ", printable(&rule.id));
    let indent = format!("\n{}", " ".repeat(id.chars().count()));
    id + &lines.join(&indent)
}

/// Splits after each comma that is followed by a space and lies outside round and square brackets.
pub(super) fn split_outside_brackets(text: &str) -> Vec<&str> {
    let (mut depth, mut previous) = (0_usize, ' ');
    let parts = text.split(|character| {
        match character {
            '(' | '[' => depth += 1,
            ')' | ']' => depth = depth.saturating_sub(1),
            _ => {}
        }
        std::mem::replace(&mut previous, character) == ',' && character == ' ' && depth == 0
    });
    parts.collect()
}

pub(super) fn target(base: &Definition) -> String {
    if base.target.is_empty() { "the class".into() } else { printable(&base.target).into() }
}

/// A rule's conditions on one line, as in "age is at least 60 and smoker is yes", or "always".
pub fn premise(base: &Definition, rule: &Rule) -> String {
    let conditions: Vec<_> = rule.conditions.iter().map(|own| condition(base, own)).collect();
    if conditions.is_empty() { "always".into() } else { conditions.join(" and ") }
}

/// A rule's beliefs on one line, strongest first, as in "diabetic 0.96 [0.93, 1], unknown 0.04", or its points, as in
/// "diabetic +55 points (46 to 64)".
pub fn conclusion(base: &Definition, rule: &Rule) -> String {
    if !rule.points.is_empty() {
        return points::conclusion(base, rule);
    }
    let names = base.classes.iter().map(|class| class.name.as_str());
    if base.combination == Combination::Ends {
        return distribution(names.collect(), &rule.lower, &rule.upper);
    }
    let mut believed: Vec<_> = names.enumerate().filter(|&(class, _)| rule.belief[class] > 0.0).collect();
    believed.sort_by(|a, b| rule.belief[b.0].total_cmp(&rule.belief[a.0]));
    let term = |(class, name)| {
        let [belief, lower, upper] = [&rule.belief, &rule.lower, &rule.upper].map(|all| number(all[class]));
        let interval = if lower == upper { String::new() } else { format!(" [{lower}, {upper}]") };
        format!("{} {belief}{interval}", printable(name))
    };
    let mut terms: Vec<_> = believed.into_iter().map(term).collect();
    let unknown = tidy(rule.ignorance());
    terms.extend((unknown > 0.0).then(|| format!("unknown {}", number(unknown))));
    terms.join(", ")
}

/// How much a rule counts and what stands behind it, as in "weight 0.82; 212 rows, precision 78%; locked".
/// A rule that gives points has no weight, so this may be empty.
pub fn standing(base: &Definition, rule: &Rule) -> String {
    let shown = if base.combination == Combination::Ends { four_places } else { number };
    let reliability = rule.reliability.map(|reliability| format!(", reliability {}", shown(reliability)));
    let mut parts = vec![format!("weight {}{}", shown(rule.weight), reliability.unwrap_or_default())];
    parts.retain(|_| !base.gives_points());
    parts.extend(rule.found.map(|found| format!("found in {} refits", points::refits(found))));
    let precision = |share: f64| {
        let class = || printable(&base.classes[base.precision_class(rule)].name);
        if base.gives_points() {
            format!("{} {}", percent(share), class())
        } else {
            format!("precision {}", percent(share))
        }
    };
    parts.extend(rule.support.map(|support| match support.rows.round() as usize {
        0 if support.rows == 0.0 => "no rows".into(),
        0 if base.outcome != Outcome::Classes => "under 1 row".into(),
        0 => format!("under 1 row, {}", precision(support.precision)),
        // A rule that matches every row singles none out, so its precision would say nothing of it.
        rows if rule.conditions.is_empty() || base.outcome != Outcome::Classes => count(rows, "row"),
        rows => format!("{}, {}", count(rows, "row"), precision(support.precision)),
    }));
    parts.extend(restrictions(base, rule));
    parts.join("; ")
}

/// What the expert has laid down: a stated figure, its constraints, and then its lock.
pub(super) fn restrictions(base: &Definition, rule: &Rule) -> impl Iterator<Item = String> {
    let limits = rule.constrained_classes().map(|class| constraint(base, rule, class));
    super::stated(base, rule).into_iter().chain(limits).chain(rule.locked.then(|| "locked".into()))
}

/// A rule's limits on one class, as in "good must be at least 0.8".
pub(crate) fn constraint(base: &Definition, rule: &Rule, class: usize) -> String {
    let limits = match rule.limits(class) {
        limits if !rule.points.is_empty() => points::limits(limits),
        (least, 1.0) => format!("at least {}", number(least)),
        (0.0, most) => format!("at most {}", number(most)),
        (least, most) => format!("from {} to {}", number(least), number(most)),
    };
    let is_step = base.has_grades() && !rule.conditions.is_empty();
    format!("{} must be {limits}", printable(if is_step { "the step" } else { &base.classes[class].name }))
}
