//! Reading one column, once its kind is known.

use std::collections::HashMap;

use irin::table::Categories;
use irin::{Column, Value};

use super::rows::{Block, Heading};
use super::spelling::Vocabulary;
use crate::cell::{self, Decimal, Fault};
use crate::{Error, Result};

/// The cells of one column, over some blocks.
#[derive(Clone, Copy)]
pub(super) struct Cells<'t> {
    pub(super) heading: &'t Heading,
    pub(super) blocks: &'t [Block],
    pub(super) column: usize,
}

/// What a column of numbers may hold besides numbers, intervals and beliefs.
#[derive(Debug, Clone, Default)]
pub(super) struct Scale {
    /// Written before or after a number, such as `%`.
    pub(super) unit: Option<String>,
    /// The names of its levels.
    pub(super) levels: Vocabulary,
}

impl Scale {
    /// What one cell means.
    pub(super) fn measurement(&self, text: &str, decimal: Decimal) -> Result<Value, Fault> {
        let bare = self.unit.as_ref().and_then(|unit| text.strip_suffix(unit).or(text.strip_prefix(unit)));
        match cell::measurement(bare.map_or(text, str::trim), decimal) {
            Ok(Value::Belief(degrees)) => Ok(respell(degrees, &self.levels)),
            Err(fault) => match self.levels.find(text) {
                Some(level) => Ok(Value::Category(level.into())),
                None if is_missing_number(text) => Ok(Value::Missing),
                None => Err(fault),
            },
            value => value,
        }
    }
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

/// Whether text that could be a category among words means "missing" among numbers.
pub(super) fn is_missing_number(text: &str) -> bool {
    matches!(text, "-" | "--" | "–" | "—" | ".")
        || ["none", "na", "nan", "n.a.", "missing", "unknown"].iter().any(|it| text.eq_ignore_ascii_case(it))
}

impl<'t> Cells<'t> {
    pub(super) fn name(self) -> &'t str {
        &self.heading.names[self.column]
    }

    pub(super) fn rows(self) -> usize {
        self.blocks.iter().map(|block| block.grid.rows()).sum()
    }

    /// Each cell's text, which is empty if the user has called it missing.
    pub(super) fn texts(self) -> impl Iterator<Item = &'t str> {
        let texts = self
            .blocks
            .iter()
            .flat_map(move |block| (0..block.grid.rows()).map(move |row| block.grid.cell(row, self.column)));
        texts.map(move |text| if is_declared_missing(text, &self.heading.missing) { "" } else { text })
    }

    /// An error in the cell with this position among these.
    pub(super) fn fault(self, mut row: usize, problem: impl std::fmt::Display) -> Error {
        for block in self.blocks {
            match row.checked_sub(block.grid.rows()) {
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
        let mut lower = Vec::with_capacity(self.rows());
        // Filled only as far as the last interval, so that plain numbers cost nothing here.
        let mut upper: Vec<f64> = Vec::new();
        let mut others = Vec::new();
        self.texts().try_for_each(|text| {
            if let Some(number) = cell::plain(text, self.heading.decimal) {
                lower.push(number);
                return Ok(());
            }
            let row = lower.len();
            match self.measurement(text, scale).map_err(|it| self.fault(row, explain(it, text, scale)))? {
                Value::Number(number) => lower.push(number),
                Value::Interval(least, most) => {
                    upper.extend_from_slice(&lower[upper.len()..]);
                    lower.push(least);
                    upper.push(most);
                }
                Value::Missing => lower.push(f64::NAN),
                other => {
                    lower.push(f64::NAN);
                    others.push((row, other));
                }
            }
            Ok::<(), Error>(())
        })?;
        let column = if upper.is_empty() {
            Column::numbers(lower)
        } else {
            upper.extend_from_slice(&lower[upper.len()..]);
            Column::intervals(lower, upper)
        };
        Ok(with_values(column, others))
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

    /// Each distinct text once. A word that `known` has is never taken for missing.
    pub(super) fn words(self, known: &Vocabulary) -> Categories {
        let mut names = Vec::new();
        let mut codes: HashMap<&str, u32, foldhash::fast::RandomState> = HashMap::default();
        let mut rows = Vec::with_capacity(self.rows());
        self.texts().for_each(|text| {
            rows.push(*codes.entry(text).or_insert_with(|| {
                if cell::is_missing(text) && !known.names().iter().any(|name| name == text) {
                    return Categories::MISSING;
                }
                names.push(text.to_string());
                names.len() as u32 - 1
            }));
        });
        Categories { names, codes: rows }
    }

    /// Makes a column of these words, of which any in braces are belief distributions.
    pub(super) fn categories(self, words: Categories, known: &Vocabulary) -> Result<Column<'static>> {
        let is_belief = |name: &str| name.starts_with('{') && name.contains([':', '=']);
        let mut beliefs = Vec::new();
        if words.names.iter().any(|name| is_belief(name)) {
            for row in 0..words.codes.len() {
                let Some(text) = words.get(row).filter(|text| is_belief(text)) else { continue };
                if let Value::Belief(degrees) =
                    cell::parse(text, self.heading.decimal).map_err(|it| self.fault(row, it))?
                {
                    beliefs.push((row, respell(degrees, known)));
                }
            }
        }
        Ok(with_values(Column::Categories(words), beliefs))
    }
}

pub(super) fn respell(degrees: Vec<(String, f64)>, known: &Vocabulary) -> Value {
    Value::Belief(degrees.into_iter().map(|(name, degree)| (known.spell(&name), degree)).collect())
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
        (Fault::NotANumber, []) => {
            format!("{error}; correct it or, if it means missing, give it to --missing")
        }
        (Fault::NotANumber, levels) => format!("{error} or one of the levels {levels:?}"),
        _ => error.to_string(),
    }
}
