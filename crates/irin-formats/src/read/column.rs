//! Reading one column, once its kind is known.

use std::collections::HashMap;

use irin::table::Categories;
use irin::{Column, Value};

use super::heading::{Block, Declared, Heading, LiteralNa};
use super::percent;
use super::scale::{self, Scale, respell};
use super::spelling::Vocabulary;
use crate::arrow::Kind;
use crate::cell::{self, Decimal, Fault};
use crate::grid::{Part, Stored};
use crate::{Error, Result};

/// The cells of one column, over some blocks.
#[derive(Clone, Copy)]
pub(super) struct Cells<'t> {
    pub(super) heading: &'t Heading,
    pub(super) blocks: &'t [Block],
    pub(super) column: usize,
}

/// Whether `text` is one of the user's own words for a missing cell.
#[inline]
pub(super) fn is_declared_missing(text: &str, declared: &[String]) -> bool {
    // -999 may have been saved as -999.0.
    declared.iter().any(|word| {
        let rest = text.strip_prefix(word.as_str());
        rest.is_some_and(|rest| rest.is_empty() || matches!(rest.trim_end_matches('0'), "." | ","))
    })
}

/// Those of the user's words for a missing cell that are numbers.
pub(super) fn missing_numbers(declared: &[String], decimal: Decimal) -> Vec<f64> {
    declared.iter().filter_map(|text| cell::number(text, decimal).ok()).collect()
}

/// The most compact column that holds these cells of a numeric attribute.
pub(super) fn compact(values: impl Iterator<Item = Value>) -> Column<'static> {
    let mut read = Measurements::default();
    values.for_each(|value| read.push(value));
    read.finish()
}

/// A numeric column in the making.
#[derive(Default)]
struct Measurements {
    lower: Vec<f64>,
    /// Filled only as far as the last interval, so that plain numbers cost nothing here.
    upper: Vec<f64>,
    others: Vec<(usize, Value)>,
}

impl Measurements {
    fn push(&mut self, value: Value) {
        match value {
            Value::Number(number) => self.lower.push(number),
            Value::Interval(least, most) => {
                self.upper.extend_from_slice(&self.lower[self.upper.len()..]);
                self.lower.push(least);
                self.upper.push(most);
            }
            Value::Missing => self.lower.push(f64::NAN),
            other => {
                self.others.push((self.lower.len(), other));
                self.lower.push(f64::NAN);
            }
        }
    }

    /// The most compact form that holds them.
    fn finish(self) -> Column<'static> {
        let Self { lower, mut upper, others } = self;
        if upper.is_empty() {
            return with_values(Column::numbers(lower), others);
        }
        upper.extend_from_slice(&lower[upper.len()..]);
        with_values(Column::intervals(lower, upper), others)
    }
}

impl<'t> Cells<'t> {
    pub(super) fn name(self) -> &'t str {
        &self.heading.names[self.column]
    }

    pub(super) fn declared(self) -> Declared {
        self.heading.declared[self.column]
    }

    /// Whether the cells are stored as numbers, and so have no spelling of their own.
    pub(super) fn is_typed_as_numbers(self) -> bool {
        self.declared().kind == Kind::Numbers && !self.heading.has_lines
    }

    pub(super) fn rows(self) -> usize {
        self.blocks.iter().map(|block| block.part.rows()).sum()
    }

    #[inline(always)]
    fn text(self, block: &'t Block, row: usize) -> &'t str {
        let text = block.part.cell(row, self.column);
        if is_declared_missing(text, &self.heading.missing) { "" } else { text }
    }

    /// Each cell's text, which is empty if the user has called it missing.
    pub(super) fn texts(self) -> impl Iterator<Item = &'t str> {
        self.blocks.iter().flat_map(move |block| (0..block.part.rows()).map(move |row| self.text(block, row)))
    }

    /// An error in the cell with this position among these.
    pub(super) fn fault(self, mut row: usize, problem: impl std::fmt::Display) -> Error {
        for block in self.blocks {
            match row.checked_sub(block.part.rows()) {
                Some(later) => row = later,
                None => return self.heading.fault(block, row, self.column, problem),
            }
        }
        Error::content(&self.heading.file, problem)
    }

    /// What one cell of a numeric column means.
    pub(super) fn measurement(self, text: &str, scale: &Scale) -> Result<Value, Fault> {
        scale.measurement(text, self.heading.decimal)
    }

    /// Reads numbers and intervals, in the most compact form that holds them.
    pub(super) fn numbers(self, scale: &Scale) -> Result<Column<'static>> {
        let mut read = Measurements::default();
        let is_quick = scale.shift_without_unit == 0;
        let missing = missing_numbers(&self.heading.missing, Decimal::Either);
        let (decimal, column, rows) = (self.heading.decimal, self.column, self.rows());
        for block in self.blocks {
            let first = read.lower.len();
            let slowly = |read: &mut Measurements, row: usize| {
                let text = self.text(block, row);
                let refuse = |fault| self.fault(first + row, explain(fault, text, scale));
                self.measurement(text, scale).map(|value| read.push(value)).map_err(refuse)
            };
            read.lower.reserve(rows - first);
            match &block.part {
                Part::Text(grid) => {
                    for (row, text) in grid.raw_column(column).enumerate() {
                        match cell::plain(text, decimal) {
                            Some(number) if is_quick && missing.iter().all(|it| *it != number) => {
                                read.lower.push(number)
                            }
                            _ => slowly(&mut read, row)?,
                        }
                    }
                }
                Part::Typed(columns, _) => match columns[column].measurements() {
                    Some(typed) => {
                        let typed = typed.map_err(|(row, problem)| self.fault(first + row, problem))?;
                        self.push_typed(&mut read, typed, scale, &missing)?;
                    }
                    None => (0..block.part.rows()).try_for_each(|row| slowly(&mut read, row))?,
                },
            }
        }
        Ok(read.finish())
    }

    fn push_typed(
        self,
        read: &mut Measurements,
        typed: Column<'static>,
        scale: &Scale,
        missing: &[f64],
    ) -> Result<()> {
        if let Column::Numbers(numbers) = &typed
            && missing.is_empty()
            && scale.shift_without_unit == 0
            && !numbers.iter().any(f64::is_infinite)
        {
            read.lower.extend(numbers.iter());
            return Ok(());
        }
        let known = |end: f64| if missing.contains(&end) { f64::NAN } else { end };
        for row in 0..typed.len() {
            let value = match typed.value(row) {
                Value::Number(number) if number.is_infinite() => {
                    return Err(self.fault(read.lower.len(), Fault::Infinite.of(&number.to_string())));
                }
                Value::Interval(lower, upper) if known(lower) > known(upper) => {
                    return Err(
                        self.fault(read.lower.len(), Fault::Reversed.of(&format!("[{lower}, {upper}]")))
                    );
                }
                Value::Number(number) => Value::between(known(number), known(number)),
                Value::Interval(lower, upper) => Value::between(known(lower), known(upper)),
                Value::Belief(degrees) => respell(degrees, &scale.levels),
                value => value,
            };
            read.push(scale::shift(value, scale.shift_without_unit));
        }
        Ok(())
    }

    /// Reads this column and `upper` as the ends of intervals. An empty end is open.
    pub(super) fn paired_with(self, upper: Self, scale: &Scale) -> Result<Column<'static>> {
        let ends = |cells: Self, is_upper: bool| {
            let column = cells.numbers(scale)?;
            let end = |row| match column.value(row) {
                Value::Missing => Ok(f64::NAN),
                Value::Number(number) => Ok(number),
                Value::Interval(least, most) => Ok(if is_upper { most } else { least }),
                _ => Err(cells.fault(row, "the end of an interval must be a number")),
            };
            (0..column.len()).map(end).collect::<Result<Vec<f64>>>()
        };
        let (least, most) = (ends(self, false)?, ends(upper, true)?);
        match least.iter().zip(&most).position(|(least, most)| least > most) {
            Some(row) => {
                let (name, least, most) = (upper.name(), least[row], most[row]);
                Err(self
                    .fault(row, format!("the lower end {least} is above the upper end {most} in {name:?}")))
            }
            None => Ok(Column::intervals(least, most)),
        }
    }

    /// Each distinct text once. A word that `known` has is taken for missing only where quotation marks say so.
    pub(super) fn words(self, known: &Vocabulary) -> Categories {
        let literal_na = self.declared().literal_na;
        let is_word = |text: &str| {
            !cell::is_missing(text)
                || (text == "NA" && literal_na != LiteralNa::Nowhere)
                || known.has(text)
                || self.heading.not_missing.iter().any(|word| word == text && !text.is_empty())
        };
        let mut names = Vec::new();
        let mut codes: HashMap<&str, u32, foldhash::fast::RandomState> = HashMap::default();
        let mut rows = Vec::with_capacity(self.rows());
        for block in self.blocks {
            rows.extend((0..block.part.rows()).map(|row| {
                let text = self.text(block, row);
                let is_bare_na = literal_na == LiteralNa::WhereQuoted
                    && text == "NA"
                    && block.part.stored(row, self.column) == Stored::Bare;
                *codes.entry(if is_bare_na { "" } else { text }).or_insert_with_key(|text| {
                    if !is_word(text) {
                        return Categories::MISSING;
                    }
                    names.push(text.to_string());
                    names.len() as u32 - 1
                })
            }));
        }
        Categories { names, codes: rows }
    }

    /// Refuses the first of these words that is a spreadsheet's error.
    pub(super) fn check_words(self, words: &Categories) -> Result<()> {
        let error = words
            .names
            .iter()
            .zip(0..)
            .find_map(|(name, code)| Some((cell::spreadsheet_error(name)?.of(name), code)));
        error.map_or(Ok(()), |(error, code)| {
            Err(self.fault(words.codes.iter().position(|&it| it == code).unwrap_or(0), error))
        })
    }

    /// The cells as belief distributions, if they are stored as structures of numbers.
    pub(super) fn typed_beliefs(self, known: &Vocabulary) -> Option<Column<'static>> {
        let mut values = Vec::new();
        for block in self.blocks {
            let beliefs = block.part.typed(self.column)?.beliefs()?;
            values.extend((0..beliefs.len()).map(|row| match beliefs.value(row) {
                Value::Belief(degrees) => respell(degrees, known),
                value => value,
            }));
        }
        Some(Column::Values(values))
    }

    /// Makes a column of these words, of which any in braces are belief distributions.
    pub(super) fn categories(self, words: Categories, known: &Vocabulary) -> Result<Column<'static>> {
        self.check_words(&words)?;
        let mut beliefs = Vec::new();
        if words.names.iter().any(|name| is_belief(name)) {
            for row in 0..words.codes.len() {
                let Some(text) = words.get(row).filter(|text| is_belief(text)) else { continue };
                beliefs.push(
                    match cell::parse(text, self.heading.decimal).map_err(|it| self.fault(row, it))? {
                        Value::Belief(degrees) => (row, respell(degrees, known)),
                        value => (row, value),
                    },
                );
            }
        }
        Ok(with_values(Column::Categories(words), beliefs))
    }
}

/// Whether text among words is meant as a belief distribution.
pub(super) fn is_belief(text: &str) -> bool {
    text.starts_with('{') && text.contains([':', '='])
}

/// The column with these rows replaced.
fn with_values(column: Column<'static>, replacements: Vec<(usize, Value)>) -> Column<'static> {
    if replacements.is_empty() {
        return column;
    }
    let mut values: Vec<Value> = (0..column.len()).map(|row| column.value(row)).collect();
    replacements.into_iter().for_each(|(row, value)| values[row] = value);
    Column::Values(values)
}

fn explain(fault: Fault, text: &str, scale: &Scale) -> String {
    let error = fault.of(text);
    match (fault, scale.levels.names()) {
        (Fault::NotANumber, _) if scale.unit.is_none() && scale::unit_of(text) == Some("%") => {
            format!(
                "{} has a percent sign, unlike the rows before it; {}",
                cell::quote(text),
                percent::REMEDY
            )
        }
        (Fault::NotANumber, []) if let Some(unit) = scale::unit_of(text) => match &scale.unit {
            Some(own) => format!("{error} in {own}, as the others are; convert it from {unit}"),
            None => format!("{error}; correct it or, if {unit} is the column's own unit, take that off"),
        },
        (Fault::NotANumber, []) => {
            format!("{error}; correct it or, if it means missing, give it to --missing")
        }
        (Fault::NotANumber, levels) => format!("{error} or one of the levels {levels:?}"),
        _ => error.to_string(),
    }
}
