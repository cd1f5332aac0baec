//! How the cells of a numeric column may be written.

use irin::Value;

use super::spelling::Vocabulary;
use crate::cell::{self, Decimal, Fault};

/// What a column of numbers may hold besides numbers, intervals and beliefs.
#[derive(Debug, Clone, Default)]
pub(super) struct Scale {
    /// Written before or after a number, such as `%`.
    pub(super) unit: Option<String>,
    /// The names of its levels.
    pub(super) levels: Vocabulary,
    /// What a cell such as `ND` is below.
    pub(super) detection_limit: Option<f64>,
    /// How many places the decimal point moves to the right in a number with the unit.
    pub(super) shift_with_unit: i32,
    /// The same for a number without it.
    pub(super) shift_without_unit: i32,
}

impl Scale {
    /// The text without the unit, if it has it.
    pub(super) fn without_unit<'t>(&self, text: &'t str) -> Option<&'t str> {
        let unit = self.unit.as_ref()?;
        text.strip_suffix(unit).or(text.strip_prefix(unit)).map(str::trim)
    }

    /// What one cell means.
    pub(super) fn measurement(&self, text: &str, decimal: Decimal) -> Result<Value, Fault> {
        if let Some(interval) = cell::named_ends(text).filter(|_| !self.names_ends_as_levels()) {
            return interval.map(|value| shift(value, self.shift_without_unit));
        }
        let (figure, places) =
            self.without_unit(text).map_or((text, self.shift_without_unit), |it| (it, self.shift_with_unit));
        match cell::measurement(figure, decimal) {
            Ok(Value::Belief(degrees)) => Ok(respell(degrees, &self.levels)),
            Ok(value) => Ok(shift(value, places)),
            Err(fault) => match (self.levels.find(text), self.detection_limit) {
                (Some(level), _) => Ok(Value::Category(level.into())),
                _ if is_missing_number(text) => Ok(Value::Missing),
                (_, Some(limit)) if cell::is_non_detect(text) => {
                    Ok(Value::Interval(f64::NEG_INFINITY, limit))
                }
                _ => Err(fault),
            },
        }
    }

    fn names_ends_as_levels(&self) -> bool {
        crate::arrow::INTERVAL_FIELDS
            .iter()
            .any(|ends| ends.iter().all(|end| self.levels.find(end).is_some()))
    }
}

/// The value with its decimal point moved to the right.
pub(super) fn shift(value: Value, places: i32) -> Value {
    match value {
        _ if places == 0 => value,
        Value::Number(number) => Value::Number(cell::shifted(number, places)),
        Value::Interval(lower, upper) => {
            Value::between(cell::shifted(lower, places), cell::shifted(upper, places))
        }
        _ => value,
    }
}

/// The finite numbers that a value names.
pub(super) fn ends(value: &Value) -> impl Iterator<Item = f64> + use<> {
    let ends = match *value {
        Value::Number(number) => [number, f64::NAN],
        Value::Interval(lower, upper) => [lower, upper],
        _ => [f64::NAN; 2],
    };
    ends.into_iter().filter(|end| end.is_finite())
}

pub(super) fn respell(degrees: Vec<(String, f64)>, known: &Vocabulary) -> Value {
    Value::Belief(degrees.into_iter().map(|(name, degree)| (known.spell(&name), degree)).collect())
}

/// Whether text that could be a category among words means "missing" among numbers.
pub(super) fn is_missing_number(text: &str) -> bool {
    matches!(text, "-" | "--" | "–" | "—" | ".")
        || ["none", "na", "nan", "n.a.", "missing", "unknown"].iter().any(|it| text.eq_ignore_ascii_case(it))
}

/// Says what a cell such as `ND` is taken for.
pub(super) fn non_detect_remark(column: &str, text: &str, limit: f64) -> String {
    let text = cell::quote(text);
    format!(
        "in {column}, {text} is read as below {limit}, the least reading; if it means missing, give --missing {text}"
    )
}

/// The unit in text such as `5.1 cm`, `12%` or `$3`.
pub(super) fn unit_of(text: &str) -> Option<&str> {
    let (figure, unit) = match text.chars().next().filter(|&first| cell::is_currency(first)) {
        Some(sign) => (&text[sign.len_utf8()..], &text[..sign.len_utf8()]),
        None => {
            let starts_unit =
                |letter: char| letter.is_alphabetic() || cell::is_currency(letter) || "%°‰".contains(letter);
            text.split_at(text.find(starts_unit)?)
        }
    };
    let is_figure = !figure.trim().is_empty() && cell::measurement(figure.trim(), Decimal::Either).is_ok();
    (is_figure && unit.len() <= 12 && !unit.contains(' ') && !cell::is_date(text)).then_some(unit)
}
