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
mod number;

use irin::Value;

pub(crate) use date::{is_date, is_packed_date};
pub use number::Decimal;
pub(crate) use number::plain;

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

/// As [`parse`] for trimmed text, but a category is [`Fault::NotANumber`]. Only a belief allocates.
pub(crate) fn measurement(text: &str, decimal: Decimal) -> Result<Value, Fault> {
    match number::spelled(text, decimal) {
        Err(Fault::NotANumber) => {}
        number => return number.and_then(finite).map(Value::Number),
    }
    if is_missing(text) {
        Ok(Value::Missing)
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

/// Text in quotes for a message, cut short if it is long.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
