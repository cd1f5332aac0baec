//! Names, lists and messages as the workbench's pages need them.

use std::hash::{DefaultHasher, Hash, Hasher};

use askama::Template;

use crate::html::Html;
use crate::words::span;

/// The command's options for reading a table, each with the label of its control on the page for data.
const CONTROLS: [(&str, &str); 22] = [
    ("--target", "Outcome"),
    ("--ignore", "Leave out"),
    ("--categorical", "Categories"),
    ("--numeric", "Numbers"),
    ("--ordered", "Ordered categories"),
    ("--interval", "Lower end"),
    ("--groups", "Rows of one subject"),
    ("--no-groups", "Rows of one subject"),
    ("--encoding", "Encoding"),
    ("--spread", "Spreads"),
    ("--missing", "Words for not known"),
    ("--not-missing", "Words that are categories"),
    ("--percent", "Percentages"),
    ("--all-rows", "Read every row as data"),
    ("--drop-unlabelled", "Use the rows with an outcome, however few"),
    ("--keep-case", "Keep letter case apart"),
    ("--sheet", "Worksheet"),
    ("--skip", "Lines above the table"),
    ("--header", "First row"),
    ("--no-header", "First row"),
    ("--delimiter", "Between cells"),
    ("--decimal", "Decimal mark"),
];

/// A name in the letters that survive as a field's name or value, or as an element's id.
pub(super) fn key(name: &str) -> String {
    let spell = |byte: u8| match byte.is_ascii_alphanumeric() || byte == b'_' {
        true => char::from(byte).to_string(),
        false => format!("-{byte:02x}"),
    };
    name.bytes().map(spell).collect()
}

/// A short text that differs, within one run, when the value does.
pub(super) fn fingerprint(value: impl std::fmt::Debug) -> String {
    let mut hasher = DefaultHasher::new();
    format!("{value:?}").hash(&mut hasher);
    format!("{:x}", hasher.finish())
}

/// A message without the clauses that advise an option of the command.
pub(super) fn without_options(message: &str) -> String {
    let names_option =
        |clause: &str| CONTROLS.iter().any(|(option, _)| clause.contains(&format!(" {option}")));
    let mut message = message.to_string();
    for (option, _) in CONTROLS {
        message = message.replace(&format!(" (see {option})"), "");
    }
    let sentence = |sentence: &str| {
        let clauses = sentence.split("; ").filter(|clause| !names_option(clause));
        Some(clauses.collect::<Vec<_>>().join("; ")).filter(|kept| !kept.is_empty())
    };
    let kept = message.split(". ").filter_map(sentence).collect::<Vec<_>>().join(". ");
    match kept.replace("could have a decimal comma or mark thousands", AMBIGUOUS) {
        kept if kept.is_empty() => message,
        kept => kept,
    }
}

const AMBIGUOUS: &str = "could have a decimal comma or mark thousands; use a decimal point, or no mark";

/// A message about a table, with each option of the command named by its control.
pub(super) fn with_controls(message: &str) -> String {
    let relabel = |message: String, (option, label): (&str, &str)| {
        let labelled = format!(" “{label}”");
        let message = message.replace(&format!("give {option} "), &format!("use{labelled} for "));
        message
            .replace(&format!("give {option}"), &format!("use{labelled}"))
            .replace(&format!(" {option}"), &labelled)
    };
    CONTROLS.into_iter().fold(message.to_string(), relabel)
}

/// Bounds on a probability as whole percentages, rounded outward so that they still hold.
pub(super) fn percent_bounds(lower: f64, upper: f64) -> String {
    let (lower, upper) = ((100.0 * lower + 1e-9).floor(), (100.0 * upper - 1e-9).ceil());
    span(format!("{}%", lower + 0.0), format!("{}%", upper.max(lower) + 0.0))
}

#[derive(Template)]
#[template(
    source = r#"<details id="{{ id }}"><summary>{{ summary }}</summary>{{ content }}</details>"#,
    ext = "html"
)]
struct Folded<'f> {
    id: &'f str,
    summary: &'f str,
    content: Html,
}

/// Content that is shown when its summary is pressed. It stays open when it is drawn again.
pub(super) fn folded(id: &str, summary: &str, content: Html) -> Html {
    Html::of(&Folded { id, summary, content })
}

/// The first few items, and the rest folded below them.
pub(super) fn first_and_rest<T>(id: &str, items: &[T], first: usize, draw: impl Fn(&[T]) -> Html) -> Html {
    let (first, rest) = items.split_at(items.len().min(first));
    draw(first) + (!rest.is_empty()).then(|| folded(id, &format!("{} more", rest.len()), draw(rest)))
}
