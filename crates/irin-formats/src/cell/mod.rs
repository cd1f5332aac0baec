//! The text of one cell as a value: a number, an interval, a belief distribution, a category or nothing.
//!
//! ```
//! use irin::Value;
//! use irin_formats::cell::{Decimal, parse};
//!
//! assert_eq!(parse("5 ± 0.2", Decimal::Point)?, Value::Interval(4.8, 5.2));
//! assert_eq!(parse("<0,05", Decimal::Comma)?, Value::Interval(f64::NEG_INFINITY, 0.05));
//! assert!(parse("[5, 1]", Decimal::Point).is_err());
//! # Ok::<(), irin_formats::cell::CellError>(())
//! ```

mod belief;
mod date;
mod interval;
mod moment;
mod number;

use irin::Value;

pub(crate) use date::{is_date, is_packed_date};
pub(crate) use moment::{DayOrder, seconds};
pub use number::Decimal;
pub(crate) use number::{plain, shifted};

/// What stands for a formula that has no result.
pub(crate) const UNCALCULATED: &str = "#UNCALCULATED!";

/// Why a cell's text is not a value.
#[derive(Debug, Clone, PartialEq, Eq, thiserror::Error)]
#[error("{} {fault}", quote(text))]
pub struct CellError {
    /// The text.
    pub text: String,
    /// What is wrong with it.
    pub fault: Fault,
}

/// What can be wrong with a cell. Each message follows the cell's text.
#[derive(Debug, Clone, Copy, PartialEq, Eq, thiserror::Error)]
#[non_exhaustive]
pub enum Fault {
    /// A number was needed.
    #[error("is not a number")]
    NotANumber,
    /// Such as `inf`.
    #[error("is not a finite number; leave the cell empty, or write a limit such as >1000")]
    Infinite,
    /// Such as `1,234`, with nothing to say what the comma means.
    #[error(
        "could have a decimal comma or mark thousands; say which with --decimal comma or --decimal point"
    )]
    Ambiguous,
    /// Such as `[5, 1]`.
    #[error("is an interval whose lower end is above its upper end")]
    Reversed,
    /// Such as `[1, 2`.
    #[error("is not an interval; write one as [1.2, 3.4] or [1,2; 3,4]")]
    BrokenInterval,
    /// Such as `{High}`.
    #[error("is not a belief distribution; write one as {{High: 0.6, Medium: 0.3}}, each name once")]
    BrokenBelief,
    /// Such as `{High: 0.8, Low: 0.8}`.
    #[error("has beliefs that are negative or sum to more than 1")]
    ImpossibleBelief,
    /// Such as `#REF!`.
    #[error(
        "is a spreadsheet's error and not data; mend its formula or, if it means missing, give it to --missing"
    )]
    SpreadsheetError,
    /// A formula that a library wrote, and no spreadsheet has opened.
    #[error(
        "stands for a formula that was never calculated; open the workbook in a spreadsheet, recalculate it, and save it"
    )]
    Uncalculated,
}

impl Fault {
    pub(crate) fn of(self, text: &str) -> CellError {
        CellError { text: text.into(), fault: self }
    }
}

/// The value that a cell spells. Text that is nothing else is a category.
///
/// # Errors
/// Text that starts out as a number, an interval or a belief distribution and is not a valid one.
pub fn parse(text: &str, decimal: Decimal) -> Result<Value, CellError> {
    let text = text.trim();
    match measurement(text, decimal) {
        Err(Fault::NotANumber) => Ok(Value::Category(text.into())),
        value => value.map_err(|fault| fault.of(text)),
    }
}

/// The finite number that a cell spells.
///
/// # Errors
/// Any other text, and an empty cell.
pub fn number(text: &str, decimal: Decimal) -> Result<f64, CellError> {
    number::spelled(text.trim(), decimal).and_then(finite).map_err(|fault| fault.of(text.trim()))
}

/// Whether trimmed text is one of the usual ways to say that nothing is known.
pub fn is_missing(text: &str) -> bool {
    // "Na" and "Nan" are an element and a name, so letter case matters for these.
    matches!(text, "" | "?" | "NA" | "na" | "NaN" | "nan" | "NAN" | "<NA>" | "NaT")
        || ["n/a", "#n/a", "null"].iter().any(|word| text.eq_ignore_ascii_case(word))
}

/// Whether a letter is the sign of a currency.
pub(crate) fn is_currency(letter: char) -> bool {
    matches!(letter, '$' | '¢'..='¥' | '฿' | '₠'..='⃀')
}

/// Whether trimmed text says that a substance was not detected, without saying at what limit.
pub(crate) fn is_non_detect(text: &str) -> bool {
    let letters = || text.bytes().filter(|byte| !b" .-".contains(byte)).map(|byte| byte.to_ascii_lowercase());
    let words = [
        "nd",
        "bdl",
        "bld",
        "blq",
        "bql",
        "<dl",
        "<lod",
        "<loq",
        "<lloq",
        "<mdl",
        "<rl",
        "notdetected",
        "nondetect",
    ];
    text.len() < 16 && words.iter().any(|word| letters().eq(word.bytes()))
}

/// The fault of text that a spreadsheet shows in place of a value, in any language: `#REF!`, `#NOM?`, `Err:502`
/// or `####`.
pub(crate) fn spreadsheet_error(text: &str) -> Option<Fault> {
    let is_error = match text.strip_prefix('#') {
        Some(name) if name.ends_with(['!', '?']) => {
            name.len() > 3 && !name.contains(|it: char| it.is_lowercase() || it == ' ')
        }
        Some(rest) => rest.len() > 1 && rest.bytes().all(|byte| byte == b'#'),
        None => text.strip_prefix("Err:").is_some_and(|code| code.parse::<u16>().is_ok()),
    };
    is_error.then_some(if text == UNCALCULATED { Fault::Uncalculated } else { Fault::SpreadsheetError })
}

/// The interval in text such as `{'lower': 1.2, 'upper': 3.4}`, which is how programs write a structure.
pub(crate) fn named_ends(text: &str) -> Option<Result<Value, Fault>> {
    let (first, second) = text.strip_prefix('{')?.strip_suffix('}')?.split_once(',')?;
    let [(lower_name, lower), (upper_name, upper)] = [first.split_once(':')?, second.split_once(':')?];
    let names = [lower_name, upper_name].map(|name| name.trim().trim_matches(['"', '\'']));
    crate::arrow::INTERVAL_FIELDS
        .contains(&names)
        .then(|| measurement(&format!("[{lower}, {upper}]"), Decimal::Point))
}

/// As [`parse`] for trimmed text, but a category is [`Fault::NotANumber`]. Only a belief allocates.
pub(crate) fn measurement(text: &str, decimal: Decimal) -> Result<Value, Fault> {
    match number::spelled(text, decimal) {
        Err(Fault::NotANumber) => {}
        number => return number.and_then(finite).map(Value::Number),
    }
    if is_missing(text) {
        Ok(Value::Missing)
    } else if let Some(fault) = spreadsheet_error(text) {
        Err(fault)
    } else if text.starts_with('{') {
        let degrees = belief::degrees(text)?;
        Ok(if degrees.is_empty() { Value::Missing } else { Value::Belief(degrees) })
    } else if !text.starts_with('[') && is_date(text) {
        Err(Fault::NotANumber)
    } else {
        interval::ends(text, decimal).map(|(lower, upper)| Value::between(lower, upper))
    }
}

fn finite(number: f64) -> Result<f64, Fault> {
    if number.is_finite() { Ok(number) } else { Err(Fault::Infinite) }
}

/// Whether part of an interval or of a belief distribution says nothing, as Python's `None` does.
fn is_absent(text: &str) -> bool {
    text == "None" || is_missing(number::without_numpy_type(text))
}

/// Text in quotes for a message, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
