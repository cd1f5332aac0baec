//! One rule, and its parts.

use super::text::wrap;
use super::{WIDTH, count, number, percent, printable, series, significant};
use crate::Definition;
use crate::base::{Attribute, Combination, Condition, Rule, Test, Trapezoid};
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
        lines.push(standing(base, rule));
    }
    lines.extend(rule.note.lines().map(|line| format!("note: {}", printable(line))));
    let id = format!("{:margin$}  ", printable(&rule.id));
    let indent = format!("\n{}", " ".repeat(id.chars().count()));
    id + &lines.join(&indent)
}

/// Splits after each comma that is followed by a space and lies outside round and square brackets.
fn split_outside_brackets(text: &str) -> Vec<&str> {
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

/// One condition, as in "glucose is high (from 90, fully at 185)".
pub fn condition(base: &Definition, condition: &Condition) -> String {
    let attribute = &base.attributes[condition.attribute];
    let weight = condition.weight.map(|weight| format!(" (attribute weight {})", number(weight)));
    format!(
        "{} is {}{}",
        printable(&attribute.name),
        test(attribute, &condition.test),
        weight.unwrap_or_default()
    )
}

/// What a condition asks of its attribute, as in "high (from 90, fully at 185)".
pub fn test(attribute: &Attribute, test: &Test) -> String {
    let names = attribute.level_names();
    match test {
        Test::Trapezoid(shape) => trapezoid(shape),
        Test::Level(level) => printable(names[*level]).into(),
        Test::Categories(members) => {
            series(&members.iter().map(|&member| printable(names[member])).collect::<Vec<_>>(), "or")
        }
        Test::Likeness { lower, upper } => distribution(names, lower, upper),
    }
}

fn trapezoid(shape: &Trapezoid) -> String {
    let words = |side: Option<(f64, f64)>| side.map(|(first, second)| (number(first), number(second)));
    match (words(shape.rise), words(shape.fall)) {
        (None, None) => "anything".into(),
        (Some((from, full)), None) if from == full => format!("at least {from}"),
        (Some((from, full)), None) => format!("high (from {from}, fully at {full})"),
        (None, Some((full, to))) if full == to => format!("at most {to}"),
        (None, Some((full, to))) => format!("low (below {to}, fully at {full})"),
        (Some((from, _)), Some((_, to))) if from == to => from,
        (Some((from, start)), Some((end, to))) if from == start && end == to => {
            format!("from {from} to {to}")
        }
        (Some((from, start)), Some((end, to))) if start == end => {
            format!("about {start} (from {from} to {to})")
        }
        (Some((from, start)), Some((end, to))) => {
            format!("between {from} and {to} (fully from {start} to {end})")
        }
    }
}

/// An interval belief distribution in the notation of the IRIN paper's equation 67.
fn distribution(names: Vec<&str>, lower: &[f64], upper: &[f64]) -> String {
    let term = |(name, (&lower, &upper)): (&str, (&f64, &f64))| match [lower, upper].map(four_places) {
        [lower, upper] if lower == upper => format!("({}, {lower})", printable(name)),
        [lower, upper] => format!("({}, [{lower}, {upper}])", printable(name)),
    };
    let terms: Vec<_> = names.into_iter().zip(lower.iter().zip(upper)).map(term).collect();
    format!("{{{}}}", terms.join(", "))
}

fn four_places(number: f64) -> String {
    let fixed = format!("{number:.4}");
    // A small weight keeps its four digits, which four places would lose.
    if number == 0.0 || (number < 0.1 && fixed.parse() != Ok(number)) {
        significant(number, 4)
    } else {
        fixed
    }
}

/// A rule's beliefs on one line, strongest first, as in "diabetic 0.96 [0.93, 1], unknown 0.04".
pub fn conclusion(base: &Definition, rule: &Rule) -> String {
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
pub fn standing(base: &Definition, rule: &Rule) -> String {
    let shown = if base.combination == Combination::Ends { four_places } else { number };
    let reliability = rule.reliability.map(|reliability| format!(", reliability {}", shown(reliability)));
    let mut parts = vec![format!("weight {}{}", shown(rule.weight), reliability.unwrap_or_default())];
    parts.extend(rule.support.map(|support| match support.rows.round() as usize {
        0 if support.rows == 0.0 => "no rows".into(),
        0 => format!("under 1 row, precision {}", percent(support.precision)),
        // A rule that matches every row singles none out, so its precision would say nothing of it.
        rows if rule.conditions.is_empty() => count(rows, "row"),
        rows => format!("{}, precision {}", count(rows, "row"), percent(support.precision)),
    }));
    parts.extend(rule.constrained_classes().map(|class| constraint(base, rule, class)));
    parts.extend(rule.locked.then(|| "locked".into()));
    parts.join("; ")
}

/// A rule's limits on one class, as in "good must be at least 0.8".
pub(crate) fn constraint(base: &Definition, rule: &Rule, class: usize) -> String {
    let limits = match rule.limits(class) {
        (least, 1.0) => format!("at least {}", number(least)),
        (0.0, most) => format!("at most {}", number(most)),
        (least, most) => format!("from {} to {}", number(least), number(most)),
    };
    format!("{} must be {limits}", printable(&base.classes[class].name))
}
