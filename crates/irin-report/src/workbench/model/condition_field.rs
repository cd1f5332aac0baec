//! A condition as the text of a field, both ways.

use irin::base::{Attribute, Domain, Rule, Test};
use irin::wording::{self, exact, number, series, significant};
use irin::{RuleBase, Value};
use irin_formats::cell;

use crate::words::rounded;
use crate::workbench::exchange::DECIMAL;

/// An example names no more levels than this.
const MOST_NAMED: usize = 8;
/// The words that leave their threshold out, each with the side that it keeps.
const STRICT: [(&str, f64); 9] = [
    (">", 1.0),
    ("above", 1.0),
    ("over", 1.0),
    ("more than", 1.0),
    ("greater than", 1.0),
    ("<", -1.0),
    ("below", -1.0),
    ("under", -1.0),
    ("less than", -1.0),
];

/// Typed text in the words of the model file, where it is an everyday way to write a range.
///
/// A rule's sharp threshold itself matches, so "above 45" becomes "at least 45.001", which the preview shows.
pub(super) fn in_model_words(attribute: &Attribute, text: &str) -> String {
    let is_name = attribute.level_names().contains(&text) || attribute.terms.iter().any(|it| it.name == text);
    if is_name || matches!(attribute.domain, Domain::Categorical { .. }) {
        return text.into();
    }
    let lower_case = text.to_lowercase();
    let strict = |&(word, side): &(&str, f64)| {
        Some((cell::number(lower_case.strip_prefix(word)?, DECIMAL).ok()?, side))
    };
    if let Some((threshold, side)) = STRICT.iter().find_map(strict) {
        let size = if threshold == 0.0 {
            attribute.span().map_or(1.0, |(least, most)| most - least)
        } else {
            threshold
        };
        let hair = 10_f64.powf(size.abs().max(f64::MIN_POSITIVE).log10().floor() - 4.0);
        return format!(
            "at {} {}",
            if side > 0.0 { "least" } else { "most" },
            number(threshold + side * hair)
        );
    }
    match cell::parse(text, DECIMAL) {
        Ok(Value::Interval(lower, upper)) if lower.is_finite() && upper.is_finite() => {
            format!("between {} and {}", exact(lower), exact(upper))
        }
        _ => text.into(),
    }
}

/// A rule's condition on an attribute as it can be typed, or blank if it has none.
pub(super) fn condition_text(base: &RuleBase, rule: &Rule, position: usize) -> String {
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
