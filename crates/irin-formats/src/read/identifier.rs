//! Columns that say which row this is, and so must never become rules.

use irin::Column;
use irin::table::Categories;

use super::spelling::counts;
use crate::cell;

/// Fewer rows than this can all differ by chance.
const ENOUGH_ROWS: usize = 20;

/// The words of a name in any of the usual styles, such as `patient_id` or `PatientID`.
fn words(name: &str) -> Vec<String> {
    let mut spaced = String::new();
    for (before, letter) in std::iter::once(' ').chain(name.chars()).zip(name.chars()) {
        if before.is_lowercase() && letter.is_uppercase() {
            spaced.push(' ');
        }
        spaced.push(if letter.is_alphanumeric() { letter } else { ' ' });
    }
    spaced.split_whitespace().map(str::to_lowercase).collect()
}

/// Whether a name says that its column identifies rows, as far as its cells bear that out.
fn is_named_as_one(name: &str, distinct: usize, filled: usize) -> bool {
    let words = words(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    let ends_with = |wanted: &[&str]| words.last().is_some_and(|word| wanted.contains(&word.as_str()));
    let is_only = |wanted: &[&str]| words.len() == 1 && has(wanted);
    let surely = has(&["id", "uuid", "guid", "identifier", "unnamed", "date", "timestamp"])
        || is_only(&["subject", "patient", "participant"]);
    let if_distinct = ends_with(&["no", "nr", "num", "number", "name", "code", "key", "serial"])
        || is_only(&["index", "idx", "row", "rownames", "case", "sample", "record", "obs"])
        || name == "#"
        || name.starts_with("__index_level_");
    (surely && (distinct > ENOUGH_ROWS || 2 * distinct > filled))
        || (if_distinct && 10 * distinct >= 9 * filled)
}

/// Why a column of numbers is not an attribute, if it is not. `is_first` is true of a file's first column,
/// and `is_alone` when there is nothing else to learn from.
pub(super) fn among_numbers(
    name: Option<&str>,
    column: &Column<'_>,
    is_first: bool,
    is_alone: bool,
) -> Option<&'static str> {
    let Column::Numbers(numbers) = column else { return None };
    let filled = || numbers.iter().filter(|number| !number.is_nan());
    if filled().any(|number| number.fract() != 0.0 || number < 0.0) {
        return None;
    }
    let mut sorted: Vec<f64> = filled().collect();
    let (rows, in_order) = (sorted.len(), sorted.is_sorted() || sorted.iter().rev().is_sorted());
    sorted.sort_unstable_by(f64::total_cmp);
    sorted.dedup();
    let (least, most) = (*sorted.first()?, *sorted.last()?);
    let (distinct, span) = (sorted.len() == rows, most - least + 1.0);
    let unbroken = distinct && span == rows as f64;
    let is_named =
        name.map_or(distinct && in_order && unbroken, |name| is_named_as_one(name, sorted.len(), rows));
    // Whole measurements this close together would repeat. Rows deleted from a file leave gaps.
    let too_tidy = (unbroken && rows >= 5 && (in_order || least <= 1.0))
        || (distinct && rows >= ENOUGH_ROWS && (span <= 2.0 * rows as f64 || in_order));
    // Numbering that starts again, as for each class or each file that was joined on.
    let steps = numbers.iter().zip(numbers.iter().skip(1)).filter(|(before, after)| after - before == 1.0);
    let restarts = sorted.len() >= ENOUGH_ROWS && is_first && 20 * steps.count() >= 19 * rows;
    let reason = if unbroken || restarts { "row numbers" } else { "identifiers" };
    (is_named || ((too_tidy || restarts) && !is_alone)).then_some(reason)
}

/// Why a column of words is not an attribute, if it is not.
pub(super) fn among_words(name: &str, words: &Categories) -> Option<&'static str> {
    let counts = counts(words);
    let (distinct, filled) = (counts.len(), counts.iter().sum::<usize>());
    let share = |test: fn(&str) -> bool| {
        words.names.iter().zip(&counts).filter(|(name, _)| test(name)).map(|(_, count)| count).sum::<usize>()
    };
    if share(|text| text.starts_with('{')) > 0 {
        None
    } else if 2 * share(cell::is_date) > filled {
        Some("dates or times")
    } else {
        let mostly_unique =
            (filled >= 5 && distinct == filled) || (filled >= ENOUGH_ROWS && 10 * distinct > 7 * filled);
        (mostly_unique || is_named_as_one(name, distinct, filled)).then_some("names or identifiers")
    }
}

/// Whether a column is an identifier on the strength of its name, whatever its cells look like.
pub(super) fn by_name(name: &str, words: &Categories) -> bool {
    let filled = words.codes.iter().filter(|&&code| code != Categories::MISSING).count();
    is_named_as_one(name, words.names.len(), filled)
}
