//! Codes that only look like numbers, and whose order means nothing.

use irin::table::{Categories, Numbers};

use super::column::Cells;
use super::identifier;
use super::spelling::counts;

/// Why a column that reads as these numbers holds codes, if it does.
pub(super) fn among_numbers(cells: Cells<'_>, numbers: &Numbers<'_>) -> Option<&'static str> {
    let filled = || numbers.iter().filter(|number| !number.is_nan());
    if filled().any(|number| number < 0.0) {
        return None;
    }
    let texts = || cells.texts().filter(|text| text.starts_with(|it: char| it.is_ascii_digit()));
    let are_whole = filled().all(|number| number.fract() == 0.0);
    if !cells.is_typed_as_numbers() && texts().any(|text| matches!(text.as_bytes(), [b'0', b'0'..=b'9', ..]))
    {
        Some("has leading zeros")
    } else if !are_whole && !cells.is_typed_as_numbers() && is_outline(texts) {
        Some("is numbered like 1.1 and 1.10")
    } else if identifier::is_named_as_code(cells.name()) {
        Some("is named as a code")
    } else {
        (are_whole && are_long_and_recur(filled().collect())).then_some("repeats a few long numbers")
    }
}

/// Whether numbers count within groups, as clauses and versions do, so that 1.10 follows 1.9 and is not 1.1.
fn is_outline<'t, Texts: Iterator<Item = &'t str>>(texts: impl Fn() -> Texts) -> bool {
    let counts_from_one = |text: &str| {
        text.split_once('.').is_some_and(|(_, it)| it.len() < 3 && (it.len() < 2 || !it.starts_with('0')))
    };
    let is_past_thirty = |text: &str| text.split_once('.').is_some_and(|(_, it)| it.len() == 2 && it > "30");
    texts().all(|text| counts_from_one(text) && !is_past_thirty(text))
        && texts()
            .find(|text| text.ends_with(".10"))
            .is_some_and(|tenth| texts().any(|it| it == &tenth[..tenth.len() - 1]))
}

/// Measurements to five figures or more would seldom repeat, unless they were round.
fn are_long_and_recur(mut numbers: Vec<f64>) -> bool {
    let digits = |number: &f64| number.log10().floor();
    if !numbers.iter().all(|number| *number >= 1e4 && digits(number) == digits(&numbers[0])) {
        return false;
    }
    let rows = numbers.len();
    numbers.sort_unstable_by(f64::total_cmp);
    numbers.dedup();
    let round = numbers.iter().filter(|number| *number % 50.0 == 0.0).count();
    (3..=50).contains(&numbers.len()) && 4 * numbers.len() <= rows && 2 * round < numbers.len()
}

/// Whether whole numbers stand among many different codes with capitals and digits, as `1063` does beside
/// `AB 402`. Slips of the hand would be few.
pub(super) fn are_mixed(words: &Categories) -> bool {
    let is_code =
        |text: &str| text.contains(char::is_uppercase) && text.contains(|it: char| it.is_ascii_digit());
    let counts = counts(words);
    let codes = || words.names.iter().zip(&counts).filter(|(name, _)| is_code(name));
    let is_measured =
        |text: &String| text.parse::<f64>().is_ok_and(|number| number.fract() != 0.0 || number < 0.0);
    codes().count() >= 5
        && 10 * codes().map(|(_, rows)| rows).sum::<usize>() >= counts.iter().sum()
        && !words.names.iter().any(is_measured)
}
