//! A rule base as the cells of a spreadsheet, and back.
//!
//! The rules come first, one to a row. After them are the sections `[classes]`, `[attributes]`, `[levels]`,
//! `[categories]`, `[terms]`, `[knowledge]`, `[not known]`, `[gaps]`, `[shares]` and `[settings]`, so that the sheet holds all that
//! a model file does, except comments.
//! Reading and writing the file itself is left to `irin-formats`.

mod draft;
mod read;
mod read_rules;
mod read_sections;
mod write;

pub use read::{Row, from_rows};
pub use write::{declaration_rows, rule_rows};

use super::syntax::string;
use crate::wording::is_unprintable;

/// One cell to be written.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// Text, which must never be run as a formula.
    Text(String),
    /// The title of a section or a column.
    Heading(String),
    /// A number.
    Number(f64),
}

/// The title and the headings of each section that follows the rules.
const SECTIONS: [(&str, &[&str]); 10] = [
    ("[classes]", &["class", "utility"]),
    ("[attributes]", &["attribute", "weight", "cost", "importance", "range", "quantiles"]),
    ("[levels]", &["attribute", "level", "value"]),
    ("[categories]", &["attribute", "category", "share"]),
    ("[terms]", &["attribute", "term", "condition"]),
    ("[knowledge]", &["attribute", "trend", "class", "ordered", "possible", "spread"]),
    ("[not known]", &["attribute", "class", "points", "interval"]),
    ("[gaps]", &["attribute", "rows", "found"]),
    ("[shares]", &["class", "share"]),
    ("[settings]", &["setting", "value"]),
];

/// The heading that a base that gives points leaves out.
const WEIGHT: &str = "weight";

/// Users' text as it stands in a cell: as it is, or in quotes if a trip through a file could change it.
fn encode(text: &str) -> String {
    let is_edge = |letter: char| letter.is_whitespace() || matches!(letter, '\u{feff}' | '\u{200b}');
    let plain = !text.is_empty()
        && !text.starts_with(['"', '\'', '[', '{'])
        && text.trim_matches(is_edge) == text
        && !text.contains(is_unprintable);
    if plain { text.into() } else { string(text) }
}

/// The text that a cell stands for. A leading apostrophe is how a CSV file keeps `=` from starting a formula.
fn decode(cell: &str) -> String {
    let quoted = cell.starts_with('"').then(|| cell.parse::<toml_edit::Value>().ok()).flatten();
    match quoted.as_ref().and_then(toml_edit::Value::as_str) {
        Some(text) => text.into(),
        None => cell
            .strip_prefix('\'')
            .filter(|rest| rest.starts_with(['=', '+', '-', '@']))
            .unwrap_or(cell)
            .into(),
    }
}
