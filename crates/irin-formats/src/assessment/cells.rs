//! The text of one cell as a figure with a unit, or as a judgement.

use std::borrow::Cow;

use irin::Value;
use irin::wording::series;
use irin_evidence::assessment::{Grade, Judgement};

use crate::cell::{self, Decimal, is_currency, quote};

/// The sign that a figure is written with.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
pub(super) enum Unit {
    None,
    Percent,
    Currency(char),
}

impl Unit {
    /// A number in this unit, as a plain one.
    pub fn applied(self, number: f64) -> f64 {
        if self == Self::Percent { cell::shifted(number, -2) } else { number }
    }
}

/// A cell without its currency or percent signs. A range may have one at each end.
pub(super) fn figure(text: &str) -> (Cow<'_, str>, Unit) {
    // A percentage after ± is a tolerance, and those in braces are beliefs.
    let is_percentage = text.ends_with('%') && !["±", "+/-", "+-"].iter().any(|sign| text.contains(sign));
    match text.chars().find(|&letter| is_currency(letter)) {
        _ if !text.contains(|letter: char| letter.is_ascii_digit()) || text.starts_with('{') => {
            (text.into(), Unit::None)
        }
        Some(sign) => (text.replace(sign, "").into(), Unit::Currency(sign)),
        None if is_percentage => (text.replace('%', "").into(), Unit::Percent),
        None => (text.into(), Unit::None),
    }
}

/// The value of a cell that may have a unit. A dash by itself is a blank.
pub(super) fn value(text: &str, decimal: Decimal) -> Result<Value, cell::CellError> {
    if matches!(text, "-" | "–" | "—") {
        return Ok(Value::Missing);
    }
    let (figure, unit) = figure(text);
    Ok(match cell::parse(&figure, decimal)? {
        Value::Number(number) => Value::Number(unit.applied(number)),
        Value::Interval(lower, upper) => Value::Interval(unit.applied(lower), unit.applied(upper)),
        Value::Category(_) => Value::Category(text.into()),
        other => other,
    })
}

/// A grade, or a run of them such as "Fair to Good".
fn named_grades(text: &str, grades: &[Grade]) -> Option<Judgement> {
    let find = |name: &str| {
        let folded = name.trim().to_lowercase();
        // Checking first saves working out a hint for each word that is no grade.
        let is_grade = grades.iter().any(|grade| grade.name.to_lowercase() == folded);
        is_grade.then(|| Grade::find(grades, name.trim()).ok()).flatten()
    };
    if let Some(grade) = find(text) {
        return Some(Judgement::grade(grade, grades.len()));
    }
    let joins = [" to ", " To ", " TO ", " or ", "..", "-", "–", "—", "/"];
    let mut splits = joins.iter().flat_map(|join| text.match_indices(join).take(3));
    splits.find_map(|(at, join)| {
        let (first, last) = (find(&text[..at])?, find(&text[at + join.len()..])?);
        // "Poor or Good" leaves out what lies between, which a run cannot.
        let is_run = first.abs_diff(last) <= 1 || !matches!(join, " or " | "/");
        is_run.then(|| Judgement::Grades { lower: first.min(last), upper: first.max(last) })
    })
}

/// The judgement that one cell spells: a grade, a range of grades, beliefs in braces, a number, an interval
/// or nothing. Where grades are named by numbers, a number is a grade unless the criterion is `measured`.
///
/// # Errors
/// What is wrong with the text, in words.
pub fn parse_judgement(
    text: &str,
    grades: &[Grade],
    measured: bool,
    decimal: Decimal,
) -> Result<Judgement, String> {
    let value = value(text, decimal);
    let is_measurement = measured && matches!(value, Ok(Value::Number(_) | Value::Interval(..)));
    if !is_measurement && let Some(judgement) = named_grades(text, grades) {
        return Ok(judgement);
    }
    match value.map_err(|error| error.to_string())? {
        Value::Missing => Ok(Judgement::Unknown),
        Value::Category(word) if word.eq_ignore_ascii_case("unknown") => Ok(Judgement::Unknown),
        Value::Number(number) => Ok(Judgement::Measurement { lower: number, upper: number }),
        Value::Interval(lower, upper) => Ok(Judgement::Measurement { lower, upper }),
        Value::Belief(degrees) => {
            let mut beliefs = vec![0.0; grades.len()];
            for (name, degree) in degrees {
                beliefs[Grade::find(grades, &name).map_err(|error| error.problem)?] += degree;
            }
            Ok(Judgement::beliefs(beliefs))
        }
        Value::Category(_) => {
            let names: Vec<String> = grades.iter().map(|grade| quote(&grade.name)).collect();
            Err(format!(
                "{} is not a number, a range or one of the grades {}",
                quote(text),
                series(&names, "and")
            ))
        }
    }
}
