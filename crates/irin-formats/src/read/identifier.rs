//! Columns that say which row this is, and so must never become rules.

use irin::table::{Categories, Numbers};

use super::column::Cells;
use super::spelling::counts;
use crate::cell;

/// Fewer rows than this can all differ by chance.
const ENOUGH_ROWS: usize = 20;

/// The last words of names that may number things or count them, as in `sample_no` and `platelet_no`.
const NUMBER: [&str; 4] = ["no", "nr", "num", "number"];

/// What a table's rows are, and so what is numbered and not counted.
const NUMBERED: [&str; 24] = [
    "row",
    "line",
    "case",
    "sample",
    "specimen",
    "record",
    "obs",
    "observation",
    "subject",
    "patient",
    "participant",
    "serial",
    "seq",
    "sequence",
    "run",
    "trial",
    "order",
    "invoice",
    "account",
    "customer",
    "ticket",
    "lab",
    "accession",
    "phone",
];

/// Quantities that a study steps through one by one, which no value tells from row numbers. Times are absent,
/// as they often stand for row order.
const MEASURED: [&str; 16] = [
    "age",
    "dose",
    "dosage",
    "temperature",
    "temp",
    "weight",
    "mass",
    "height",
    "length",
    "depth",
    "distance",
    "pressure",
    "concentration",
    "speed",
    "price",
    "income",
];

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
    let if_distinct = ends_with(&NUMBER)
        || ends_with(&["name", "code", "key", "serial"])
        || is_only(&["index", "idx", "row", "rownames", "case", "sample", "record", "obs"])
        || name == "#";
    (surely && (distinct > ENOUGH_ROWS || 2 * distinct > filled))
        || (if_distinct && 10 * distinct >= 9 * filled)
}

/// Whether a name is that of who or what is measured: surely, as `patient_id` is, or perhaps, as `subject` is.
pub(super) fn names_a_subject(name: &str) -> Option<bool> {
    const SUBJECTS: [&str; 12] = [
        "subject",
        "subj",
        "patient",
        "participant",
        "person",
        "individual",
        "respondent",
        "volunteer",
        "donor",
        "student",
        "child",
        "animal",
    ];
    let is_label =
        |word: &str| NUMBER.contains(&word) || ["id", "identifier", "code", "name"].contains(&word);
    match &words(name)[..] {
        [who, label] if SUBJECTS.contains(&who.as_str()) && is_label(label) => Some(true),
        [only] if only == "mrn" || only.strip_suffix("id").is_some_and(|who| SUBJECTS.contains(&who)) => {
            Some(true)
        }
        // Alone, the others often count or describe something, as `child` may.
        [only] => ["id", "subject", "patient", "participant"].contains(&only.as_str()).then_some(false),
        _ => None,
    }
}

/// Whether rows that share a value in a column that is not learned from would be of one person or thing.
pub(super) fn may_repeat(name: &str, is_identifier: bool) -> bool {
    let has = |wanted: &[&str]| words(name).iter().any(|word| wanted.contains(&word.as_str()));
    let is_named = || names_a_subject(name).is_some() || has(&["id", "uuid", "guid", "identifier"]);
    !has(&["date", "timestamp", "time", "unnamed"]) && (is_identifier || is_named())
}

/// Whether a name says that its numbers stand for categories, as `site_id` and `zip` do.
pub(super) fn is_named_as_code(name: &str) -> bool {
    words(name)
        .last()
        .is_some_and(|word| ["id", "code", "zip", "zipcode", "postcode"].contains(&word.as_str()))
}

/// Whether a name ends as `cell_number` does, and nothing else in it says that it numbers the rows.
fn may_count(name: &str) -> bool {
    words(name).split_last().is_some_and(|(last, rest)| {
        let numbers_rows = |word: &String| NUMBERED.contains(&word.as_str()) || is_named_as_one(word, 1, 1);
        NUMBER.contains(&last.as_str()) && !rest.is_empty() && !rest.iter().any(numbers_rows)
    })
}

/// Whether a name is that of a measured quantity, as `age` and `dose_mg` are, and `age_rank` is not.
fn is_named_as_measured(name: &str) -> bool {
    let words = words(name);
    let has = |wanted: &[&str]| words.iter().any(|word| wanted.contains(&word.as_str()));
    has(&MEASURED) && !has(&NUMBERED) && !has(&NUMBER) && !has(&["rank", "index", "idx"])
}

/// Whether text is a dilution such as `1:40`, which alone could be a time. `1:05` could only be a time.
fn is_titre(text: &str) -> bool {
    text.strip_prefix("1:").is_some_and(|rest| !rest.starts_with('0') && rest.parse::<u32>().is_ok())
}

/// Whether many whole numbers rise, or fall, with every row.
pub(super) fn is_strictly_sorted(numbers: &Numbers<'_>) -> bool {
    numbers.len() >= ENOUGH_ROWS
        && numbers.iter().all(|number| number.fract() == 0.0)
        && (numbers.iter().is_sorted_by(|a, b| a < b) || numbers.iter().is_sorted_by(|a, b| a > b))
}

/// Whether sorted whole numbers that all differ were handed out, and not measured.
fn are_handed_out(sorted: &[f64]) -> bool {
    let (rows, most) = (sorted.len() as f64, sorted[sorted.len() - 1]);
    let span = most - sorted[0] + 1.0;
    let step = sorted.windows(2).map(|pair| pair[1] - pair[0]).fold(f64::INFINITY, f64::min);
    let is_stepped = step > 1.0 && sorted.iter().all(|number| number % step == 0.0);
    // This many pairs of independent measurements would be equal.
    let expected_ties = rows * rows / (2.0 * span);
    let is_dense = (expected_ties >= 3.0 && span <= 10.0 * rows) || expected_ties >= 20.0;
    // Serial numbers and times start far from zero, and differ only in their last digits.
    !is_stepped && (is_dense || (sorted[0] >= 1e4 && span < sorted[0] / 4.0))
}

/// Why a column of numbers is not an attribute, if it is not. `is_alone` is true when there is nothing else to
/// learn from.
pub(super) fn among_numbers(cells: Cells<'_>, numbers: &Numbers<'_>, is_alone: bool) -> Option<&'static str> {
    let (name, is_first) = (Some(cells.name()).filter(|_| !cells.declared().is_unnamed), cells.column == 0);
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
    if sorted.iter().copied().all(cell::is_packed_date) {
        return Some("dates");
    }
    // Counts are scattered. Numbers that were handed out are in order, close together, or long and of one length.
    let is_long = least >= 1e6 && least.log10().floor() == most.log10().floor();
    let is_scattered = !in_order && span > 2.0 * rows as f64 && !is_long;
    // pandas and R write a frame's index first, under no name.
    let is_index = is_first && cells.heading.has_header;
    let is_named = name.map_or(is_index || (distinct && in_order && unbroken), |name| {
        is_named_as_one(name, sorted.len(), rows) && !(is_scattered && may_count(name))
    });
    // No value tells ages of 20 to 60 from rows that are numbered so.
    if !is_named && name.is_some_and(is_named_as_measured) {
        return None;
    }
    // Whole measurements this close together would repeat. Rows deleted from a file leave gaps.
    let too_tidy = (unbroken && rows >= 5 && (in_order || least <= 1.0))
        || (distinct
            && rows >= ENOUGH_ROWS
            && (span <= 2.0 * rows as f64 || (in_order && (is_long || are_handed_out(&sorted)))));
    // Numbering that starts again, as for each class or each file that was joined on.
    let steps = numbers.iter().zip(numbers.iter().skip(1)).filter(|(before, after)| after - before == 1.0);
    let restarts = sorted.len() >= ENOUGH_ROWS && is_first && 20 * steps.count() >= 19 * rows;
    let reason =
        if unbroken || restarts || (is_index && name.is_none()) { "row numbers" } else { "identifiers" };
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
    } else if 2 * share(cell::is_date) > filled && share(|text| cell::is_date(text) && !is_titre(text)) > 0 {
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
