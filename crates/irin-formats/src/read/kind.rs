//! Deciding whether a column holds numbers, categories, or nothing to learn from.

use std::collections::HashMap;

use irin::table::Categories;
use irin::{Column, Value};

use super::column::Cells;
use super::header::is_like_na;
use super::percent::{self, Figures};
use super::scale::{self, Scale, unit_of};
use super::spelling::{self, Vocabulary};
use super::{ReadOptions, codes, identifier};
use crate::arrow::Kind;
use crate::cell::{self, Fault, quote};
use crate::{Error, Result};

/// A column with no more distinct numbers than this may be a set of codes, such as 1, 2 and `3+`.
const FEW: usize = 12;

/// What a column turned out to hold.
pub(super) enum Found {
    Attribute { column: Column<'static>, scale: Box<Scale>, remarks: Vec<String> },
    LeftOut(&'static str),
}

impl Found {
    pub(super) fn plain(column: Column<'static>) -> Self {
        Self::Attribute { column, scale: Box::default(), remarks: Vec::new() }
    }

    fn remarking(mut self, remark: impl IntoIterator<Item = String>) -> Self {
        if let Self::Attribute { remarks, .. } = &mut self {
            remarks.extend(remark);
        }
        self
    }
}

/// Reads a column of which the options say nothing. `is_alone` is true if it is the only candidate.
pub(super) fn guess(cells: Cells<'_>, options: &ReadOptions, is_alone: bool) -> Result<Found> {
    let or_ignore =
        |error: Error| error.advising(format!("To leave the column out, give --ignore {:?}", cells.name()));
    match cells.declared().kind {
        Kind::Index => return Ok(Found::LeftOut("the data frame's index")),
        Kind::Times => return Ok(Found::LeftOut("dates or times")),
        Kind::Excluded => return Ok(Found::LeftOut("not an attribute in the file")),
        Kind::Nested => return Ok(Found::LeftOut("nested values")),
        Kind::Beliefs | Kind::Intervals => {
            return cells.numbers(&Scale::default()).map(Found::plain).map_err(or_ignore);
        }
        Kind::Categories => return categories_or_names(cells, cells.words(&Vocabulary::default()), options),
        Kind::Text | Kind::Numbers => {}
    }
    match cells.numbers(&Scale::default()) {
        Ok(Column::Values(_)) => among_words(cells, options, false),
        // Only among numbers does "None" mean missing.
        Ok(column) if is_empty(&column) => {
            categories_or_names(cells, cells.words(&Vocabulary::default()), options)
        }
        Ok(column) => among_numbers(cells, column, options, is_alone),
        Err(_) if cells.declared().kind == Kind::Numbers => numeric(cells, options),
        Err(_) => among_words(cells, options, true),
    }
}

/// Reads a column whose cells all read as numbers or intervals.
fn among_numbers(
    cells: Cells<'_>,
    column: Column<'static>,
    options: &ReadOptions,
    is_alone: bool,
) -> Result<Found> {
    let Column::Numbers(numbers) = &column else { return Ok(Found::plain(column)) };
    let name = cells.name();
    if let Some(reason) = identifier::among_numbers(cells, numbers, is_alone) {
        return Ok(Found::LeftOut(reason));
    }
    // A text file that declares a column numeric had the choice of declaring its categories.
    let may_be_codes = cells.declared().kind == Kind::Text || cells.is_typed_as_numbers();
    if let Some(sign) = may_be_codes.then(|| codes::among_numbers(cells, numbers)).flatten() {
        let remark = format!("{name} {sign}, so it is read as categories (see --numeric)");
        return Ok(
            categories_or_names(cells, cells.words(&Vocabulary::default()), options)?.remarking([remark])
        );
    }
    let remark = (!is_alone && identifier::is_strictly_sorted(numbers))
        .then(|| format!("the rows are sorted by {name}; if it only numbers them, give --ignore {name:?}"));
    Ok(Found::plain(column).remarking(remark))
}

/// Reads a column with beliefs or, if it `has_faults`, with cells that are not numbers.
fn among_words(cells: Cells<'_>, options: &ReadOptions, has_faults: bool) -> Result<Found> {
    let words = cells.words(&Vocabulary::default());
    if identifier::by_name(cells.name(), &words) {
        return Ok(Found::LeftOut(identifier::among_words(cells.name(), &words).unwrap_or("identifiers")));
    }
    let census = Census::of(cells, &words);
    // Categories are no remedy for a spreadsheet's error, or for one slip among many different numbers.
    let may_be_categories = words.names.iter().all(|name| cell::spreadsheet_error(name).is_none())
        && (words.names.len() <= FEW
            || (2 * census.distinct_words > census.distinct_numbers && census.units.is_empty()));
    let advise = |error| if may_be_categories { or_categories(error, cells) } else { error };
    if let Some(unit) = census.unit() {
        let is_percent = unit == "%";
        return with_unit(cells, &words, Some(unit), options)
            .map_err(|it| if is_percent { it } else { advise(it) });
    }
    let are_codes = census.numbers > 0 && codes::are_mixed(&words);
    if are_codes
        && census.distinct_numbers + census.distinct_words > FEW.max((census.numbers + census.words) / 2)
    {
        return Ok(Found::LeftOut("identifiers"));
    }
    if has_faults && census.is_numeric() && !are_codes {
        return with_unit(cells, &words, None, options).map_err(advise);
    }
    let remark = census.first_word.filter(|_| census.numbers > 0).map(|word| {
        format!("{} mixes numbers with words such as {}, so all are categories", cells.name(), quote(&word))
    });
    Ok(categories_or_names(cells, words, options)?.remarking(remark))
}

/// Reads a column that the user or the file has called numeric.
pub(super) fn numeric(cells: Cells<'_>, options: &ReadOptions) -> Result<Found> {
    cells.numbers(&Scale::default()).map(Found::plain).or_else(|_| {
        let words = cells.words(&Vocabulary::default());
        let units = Census::of(cells, &words).units;
        with_unit(cells, &words, units.keys().next().filter(|_| units.len() == 1).cloned(), options)
    })
}

fn with_unit(
    cells: Cells<'_>,
    words: &Categories,
    unit: Option<String>,
    options: &ReadOptions,
) -> Result<Found> {
    let (name, mut scale) = (cells.name(), Scale { unit, ..Scale::default() });
    let mut remarks: Vec<String> =
        scale.unit.iter().map(|unit| format!("{name} is read as numbers in {unit}")).collect();
    if scale.unit.as_deref() == Some("%") {
        (Figures::of(cells.texts(), cells.heading.decimal)
            .settle_among_themselves(&mut scale, options.percent))
        .map_err(|(row, doubt)| cells.fault(row, format!("{doubt}; {}", percent::REMEDY)))?;
    }
    if let Some(text) = words.names.iter().find(|text| cell::is_non_detect(text)) {
        scale.detection_limit = least_reading(cells, words, &scale);
        remarks.extend(scale.detection_limit.map(|limit| scale::non_detect_remark(name, text, limit)));
    }
    Ok(Found::Attribute { column: cells.numbers(&scale)?, scale: scale.into(), remarks })
}

/// The least number above zero, unless one is negative, as no amount of a substance is.
fn least_reading(cells: Cells<'_>, words: &Categories, scale: &Scale) -> Option<f64> {
    let values = words.names.iter().filter_map(|text| cells.measurement(text, scale).ok());
    let least = values.flat_map(|value| scale::ends(&value)).filter(|&end| end != 0.0).min_by(f64::total_cmp);
    least.filter(|&least| least > 0.0)
}

fn categories_or_names(cells: Cells<'_>, words: Categories, options: &ReadOptions) -> Result<Found> {
    match identifier::among_words(cells.name(), &words) {
        _ if words.names.is_empty() => Ok(Found::LeftOut("empty")),
        Some(reason) => Ok(Found::LeftOut(reason)),
        None => categories(cells, words, options),
    }
}

/// Makes categories of a column's words.
pub(super) fn categories(cells: Cells<'_>, mut words: Categories, options: &ReadOptions) -> Result<Found> {
    if let Some(beliefs) = cells.typed_beliefs(&Vocabulary::default()) {
        return Ok(Found::plain(beliefs));
    }
    let (name, mut merged) = (cells.name(), spelling::merge(&mut words, options.keep_case));
    merged.retain(|spellings| !spellings[0].starts_with('{'));
    let plain = || words.names.iter().map(String::as_str).filter(|name| !name.starts_with('{'));
    irin::limits::check(&format!("categories in {name:?}"), plain().count(), irin::limits::CATEGORIES)
        .map_err(|error| {
            Error::content(&cells.heading.file, format!("{error}; leave it out with --ignore"))
        })?;
    let known = Vocabulary::new(plain(), options.keep_case);
    let may_be_lost = !known.has("NA") && plain().all(is_like_na) && cells.texts().any(|text| text == "NA");
    let na = may_be_lost
        .then(|| format!("in {name}, NA is read as missing; if it is a category, give --not-missing NA"));
    Ok(Found::plain(cells.categories(words, &known)?)
        .remarking(merge_remark(name, &merged).into_iter().chain(na)))
}

/// Says which spellings were merged, if any were.
pub(super) fn merge_remark(column: &str, merged: &[Vec<String>]) -> Option<String> {
    let (kept, others) = merged.first()?.split_first()?;
    let others: Vec<String> = others.iter().take(3).map(|other| quote(other)).collect();
    let more =
        if merged.len() > 1 { format!(", and {} more likewise", merged.len() - 1) } else { String::new() };
    Some(format!(
        "in {column}, merged the spelling {} into {}{more} (see --keep-case)",
        others.join(" and "),
        quote(kept)
    ))
}

fn is_empty(column: &Column<'_>) -> bool {
    matches!(column, Column::Numbers(numbers) if numbers.iter().all(f64::is_nan))
}

fn or_categories(error: Error, cells: Cells<'_>) -> Error {
    error.advising(format!("If the column holds categories, give --categorical {:?}", cells.name()))
}

/// How many of a column's cells are of each sort.
#[derive(Default)]
struct Census {
    numbers: usize,
    distinct_numbers: usize,
    /// Cells that start out as a number or an interval and go wrong.
    faulty: usize,
    words: usize,
    distinct_words: usize,
    first_word: Option<String>,
    /// For each unit, the cells and the distinct cells that are a number in it.
    units: HashMap<String, (usize, usize)>,
}

impl Census {
    fn of(cells: Cells<'_>, words: &Categories) -> Self {
        let (mut census, scale) = (Self::default(), Scale::default());
        let (mut non_detects, mut has_fractions) = (Vec::new(), false);
        for (text, count) in words.names.iter().zip(spelling::counts(words)) {
            match cells.measurement(text, &scale) {
                Ok(Value::Missing | Value::Belief(_)) => {}
                Ok(value) => {
                    census.numbers += count;
                    census.distinct_numbers += 1;
                    has_fractions |= scale::ends(&value).any(|end| end.fract() != 0.0);
                }
                Err(Fault::NotANumber) if cell::is_non_detect(text) => non_detects.push((text, count)),
                Err(Fault::NotANumber) => census.count_word(text, count),
                Err(Fault::SpreadsheetError | Fault::Uncalculated) => {}
                Err(_) => census.faulty += count,
            }
        }
        // Beside words or a few whole numbers, ND is more likely North Dakota or a grade that was not determined.
        let are_readings = has_fractions || census.distinct_numbers > FEW / 2 || !census.units.is_empty();
        for (text, count) in non_detects {
            if !are_readings && (census.numbers == 0 || text.starts_with(['N', 'n'])) {
                census.count_word(text, count);
            }
        }
        census
    }

    fn count_word(&mut self, text: &str, count: usize) {
        self.words += count;
        self.distinct_words += 1;
        self.first_word.get_or_insert_with(|| text.into());
        if let Some(unit) = unit_of(text) {
            let tally = self.units.entry(unit.into()).or_default();
            *tally = (tally.0 + count, tally.1 + 1);
        }
    }

    /// The unit of most cells, unless they are so few that they may be codes, such as `2D` and `3D`.
    fn unit(&self) -> Option<String> {
        let (unit, &(cells, distinct)) = self.units.iter().max_by_key(|&(unit, tally)| (tally, unit))?;
        let is_sign = !unit.contains(char::is_alphabetic);
        let is_most = 2 * cells > self.numbers + self.words + self.faulty;
        let all_in_units = self.units.values().map(|tally| tally.1).sum::<usize>();
        let is_varied = distinct > FEW || (all_in_units > FEW && 2 * all_in_units > self.distinct_words);
        ((is_sign && (is_most || (unit == "%" && cells == self.words))) || is_varied).then(|| unit.clone())
    }

    /// Whether the cells that are not numbers are mistakes, and not categories.
    fn is_numeric(&self) -> bool {
        let measured = self.numbers + self.faulty;
        let varied_numbers = self.distinct_numbers > FEW && self.distinct_numbers > 2 * self.distinct_words;
        // A slip of the hand is rare, and is not made the same way again and again.
        let words_recur = self.words >= 3 * self.distinct_words.max(1) && 20 * self.words >= measured;
        varied_numbers || (measured >= self.words && measured > 0 && !words_recur)
    }
}
