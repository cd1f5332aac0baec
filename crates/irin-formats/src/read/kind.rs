//! Deciding whether a column holds numbers, categories, or nothing to learn from.

use std::collections::HashMap;

use irin::table::Categories;
use irin::{Column, Value};

use super::column::{Cells, Scale};
use super::spelling::{self, Vocabulary};
use super::{ReadOptions, identifier};
use crate::cell::{self, Fault, quote};
use crate::{Error, Result};

/// A column with no more distinct numbers than this may be a set of codes, such as 1, 2 and `3+`.
const FEW: usize = 12;

/// What a column turned out to hold.
pub(super) enum Found {
    Attribute { column: Column<'static>, unit: Option<String>, remarks: Vec<String> },
    LeftOut(&'static str),
}

impl Found {
    pub(super) fn plain(column: Column<'static>) -> Self {
        Self::Attribute { column, unit: None, remarks: Vec::new() }
    }
}

/// Reads a column of which nothing is known. `is_alone` is true if it is the only candidate.
pub(super) fn guess(cells: Cells<'_>, options: &ReadOptions, is_alone: bool) -> Result<Found> {
    let name = Some(cells.name()).filter(|_| !cells.heading.unnamed[cells.column]);
    let refusal = match cells.numbers(&Scale::default()) {
        Ok(Column::Values(_)) => None,
        Ok(column) if is_empty(&column) => {
            // Only among numbers does "None" mean missing.
            let words = cells.words(&Vocabulary::default());
            return if words.names.is_empty() {
                Ok(Found::LeftOut("empty"))
            } else {
                categories(cells, words, options)
            };
        }
        Ok(column) => {
            let reason = identifier::among_numbers(name, &column, cells.column == 0, is_alone);
            return Ok(reason.map_or_else(|| Found::plain(column), Found::LeftOut));
        }
        Err(error) => Some(error),
    };
    let words = cells.words(&Vocabulary::default());
    if identifier::by_name(cells.name(), &words) {
        return Ok(Found::LeftOut(identifier::among_words(cells.name(), &words).unwrap_or("identifiers")));
    }
    let census = Census::of(cells, &words);
    if let Some(unit) = census.unit() {
        return with_unit(cells, Some(unit)).map_err(|error| or_categories(error, cells));
    }
    if let Some(error) = refusal.filter(|_| census.is_numeric()) {
        return Err(or_categories(error, cells));
    }
    if let Some(reason) = identifier::among_words(cells.name(), &words) {
        return Ok(Found::LeftOut(reason));
    }
    let mut found = categories(cells, words, options)?;
    if let (Found::Attribute { remarks, .. }, Some(word), 1..) =
        (&mut found, &census.first_word, census.numbers)
    {
        remarks.push(format!(
            "{} mixes numbers with words such as {}, so all are categories",
            cells.name(),
            quote(word)
        ));
    }
    Ok(found)
}

/// Reads a column that the user has called numeric.
pub(super) fn numeric(cells: Cells<'_>) -> Result<Found> {
    with_unit(cells, None).or_else(|error| {
        match Census::of(cells, &cells.words(&Vocabulary::default())).units {
            units if units.len() == 1 => with_unit(cells, units.into_keys().next()),
            _ => Err(error),
        }
    })
}

fn with_unit(cells: Cells<'_>, unit: Option<String>) -> Result<Found> {
    let scale = Scale { unit, ..Scale::default() };
    let column = cells.numbers(&scale)?;
    let remarks = scale.unit.iter().map(|unit| format!("{} is read as numbers in {unit}", cells.name()));
    Ok(Found::Attribute { column, remarks: remarks.collect(), unit: scale.unit })
}

/// Makes categories of a column's words.
pub(super) fn categories(cells: Cells<'_>, mut words: Categories, options: &ReadOptions) -> Result<Found> {
    let mut merged = spelling::merge(&mut words, options.keep_case);
    merged.retain(|spellings| !spellings[0].starts_with('{'));
    let plain = || words.names.iter().map(String::as_str).filter(|name| !name.starts_with('{'));
    let what = format!("categories in {:?}", cells.name());
    irin::limits::check(&what, plain().count(), irin::limits::CATEGORIES).map_err(|error| {
        Error::content(&cells.heading.file, format!("{error}; leave it out with --ignore"))
    })?;
    let known = Vocabulary::new(plain(), options.keep_case);
    let column = cells.categories(words, &known)?;
    Ok(Found::Attribute {
        column,
        unit: None,
        remarks: merge_remark(cells.name(), &merged).into_iter().collect(),
    })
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
        for (text, count) in words.names.iter().zip(spelling::counts(words)) {
            match cells.measurement(text, &scale) {
                Ok(Value::Missing | Value::Belief(_)) => {}
                Ok(_) => {
                    census.numbers += count;
                    census.distinct_numbers += 1;
                }
                Err(Fault::NotANumber) => {
                    census.words += count;
                    census.distinct_words += 1;
                    census.first_word.get_or_insert_with(|| text.clone());
                    if let Some(unit) = unit_of(text) {
                        let tally = census.units.entry(unit.into()).or_default();
                        *tally = (tally.0 + count, tally.1 + 1);
                    }
                }
                Err(_) => census.faulty += count,
            }
        }
        census
    }

    /// The unit of most cells, unless they are so few that they may be codes, such as `2D` and `3D`.
    fn unit(&self) -> Option<String> {
        let (unit, &(cells, distinct)) = self.units.iter().max_by_key(|&(unit, tally)| (tally, unit))?;
        let is_sign = !unit.contains(char::is_alphabetic);
        let is_most = 2 * cells > self.numbers + self.words + self.faulty;
        let all_in_units = self.units.values().map(|tally| tally.1).sum::<usize>();
        let is_varied = distinct > FEW || (all_in_units > FEW && 2 * all_in_units > self.distinct_words);
        ((is_most && is_sign) || is_varied).then(|| unit.clone())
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

/// The unit in text such as `5.1 cm`, `12%` or `$3`.
fn unit_of(text: &str) -> Option<&str> {
    let is_currency = |letter| matches!(letter, '$' | '€' | '£' | '¥' | '₹');
    let (figure, unit) = match text.chars().next().filter(|&first| is_currency(first)) {
        Some(sign) => (&text[sign.len_utf8()..], &text[..sign.len_utf8()]),
        None => {
            let starts_unit =
                |letter: char| letter.is_alphabetic() || is_currency(letter) || "%°‰".contains(letter);
            text.split_at(text.find(starts_unit)?)
        }
    };
    let is_figure =
        !figure.trim().is_empty() && cell::measurement(figure.trim(), cell::Decimal::Either).is_ok();
    (is_figure && unit.len() <= 12 && !unit.contains(' ') && !cell::is_date(text)).then_some(unit)
}
