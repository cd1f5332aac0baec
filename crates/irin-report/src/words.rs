//! Numbers and lists, as the pages write them.

use std::path::Path;

use irin::base::Scale;
use irin::wording::{count, exact, number, series, significant};
use irin::{Definition, Value};

/// So many decimals, with a true minus sign and none on zero.
pub(crate) fn fixed(value: f64, decimals: usize) -> String {
    if value.abs() >= 1e9 {
        return significant(value, 4);
    }
    let digits = format!("{:.decimals$}", value.abs());
    if value < 0.0 && digits.contains(|digit| ('1'..='9').contains(&digit)) {
        format!("−{digits}")
    } else {
        digits
    }
}

/// As [`fixed`], with a plus sign on a rise.
pub(crate) fn signed(value: f64, decimals: usize) -> String {
    let digits = fixed(value, decimals);
    if value > 0.0 && digits != fixed(0.0, decimals) { format!("+{digits}") } else { digits }
}

/// Points with their sign.
pub(crate) fn points(value: f64) -> String {
    with_minus(&irin::wording::signed(value))
}

/// What a base's points mean, as a sentence.
pub(crate) fn meaning_of_points(base: &Definition) -> String {
    let target = &base.classes[0].name;
    match (base.quantity().map(|quantity| quantity.scale), base.positive) {
        (Some(Scale::Linear), _) => format!("The points are in the units of {target}."),
        (Some(Scale::Doubling), _) => format!("10 points double the estimate of {target}."),
        _ if base.has_grades() => "10 points double the odds of each grade against the one below.".into(),
        (_, Some(class)) => format!("10 points double the odds of {}.", irin::wording::outcome(base, class)),
        _ => "10 points double a class's odds against any other.".into(),
    }
}

/// The classes whose points are shown: the one that holds each rule's one figure, or else all.
pub(crate) fn shown_classes(base: &Definition) -> std::ops::Range<usize> {
    base.scored_class().map_or(0..base.classes.len(), |class| class..class + 1)
}

/// Figures, with a true minus sign for each hyphen.
pub(crate) fn with_minus(figures: &str) -> String {
    figures.replace('-', "−")
}

/// At most so many decimals, with no trailing zeros.
pub(crate) fn rounded(value: f64, decimals: i32) -> String {
    let scale = 10_f64.powi(decimals);
    number(if value.abs() < 1e9 { (value * scale).round() / scale } else { value })
}

/// Two ends, or one if they read the same.
pub(crate) fn span(lower: String, upper: String) -> String {
    if lower == upper { lower } else { format!("{lower} to {upper}") }
}

/// A few names as in "a, b and c", or else their number.
pub(crate) fn names_or_count<'n>(names: impl IntoIterator<Item = &'n String>, noun: &str) -> String {
    let names: Vec<_> = names.into_iter().collect();
    if (1..=6).contains(&names.len()) { series(&names, "and") } else { count(names.len(), noun) }
}

/// Names as in "a, b and c", of which a long list gives only the first and the number of the rest.
pub(crate) fn some_names(names: &[&String]) -> String {
    const MOST: usize = 20;
    let (shown, rest) = names.split_at(if names.len() > MOST { MOST / 2 } else { names.len() });
    let rest = (!rest.is_empty()).then(|| format!("{} more", rest.len()));
    series(&shown.iter().copied().chain(&rest).collect::<Vec<_>>(), "and")
}

/// A file's own name. Its folders mean nothing to a report's reader, and may be private.
pub(crate) fn file_name(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    path.file_name().unwrap_or(path.as_os_str()).to_string_lossy().into()
}

pub(crate) fn capitalised(text: &str) -> String {
    let mut letters = text.chars();
    letters.next().into_iter().flat_map(char::to_uppercase).chain(letters).collect()
}

/// A value as it would be typed into a cell.
pub(crate) fn typed(value: &Value) -> String {
    match *value {
        Value::Missing => String::new(),
        Value::Number(number) => exact(number),
        Value::Interval(f64::NEG_INFINITY, upper) => format!("<{}", exact(upper)),
        Value::Interval(lower, f64::INFINITY) => format!(">{}", exact(lower)),
        Value::Interval(lower, upper) => span(exact(lower), exact(upper)),
        Value::Category(ref name) => name.clone(),
        Value::Belief(ref degrees) => {
            let terms: Vec<_> = degrees.iter().map(|(name, it)| format!("{name}: {}", exact(*it))).collect();
            format!("{{{}}}", terms.join(", "))
        }
    }
}
