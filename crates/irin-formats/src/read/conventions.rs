//! Giving columns that another program has read the meaning that their file would have had for a model.

use std::collections::HashMap;

use irin::base::{Attribute, Domain};
use irin::table::{Categories, Numbers};
use irin::{Column, Definition, Value};

use super::Pair;
use super::column::{compact, is_belief, is_declared_missing, missing_numbers};
use super::options::Memory;
use super::percent::Figures;
use super::scale::{self, respell};
use super::spelling;
use crate::cell::{self, Decimal};

/// A model's [`reading`](Definition::reading) and its spellings, to apply to columns in memory.
#[derive(Debug)]
pub struct Conventions {
    memory: Memory,
    missing_numbers: Vec<f64>,
}

impl Conventions {
    /// Those of this model.
    ///
    /// # Errors
    /// A message, if its `[reading]` has an entry that is not understood.
    pub fn of(model: &Definition) -> Result<Self, String> {
        let memory = Memory::from_entries(&model.reading)?;
        let missing_numbers = missing_numbers(&memory.missing, memory.decimal.unwrap_or(Decimal::Either));
        Ok(Self { missing_numbers, memory })
    }

    /// Makes blank text missing, as an empty cell of a file is. A column to learn from has no other conventions.
    pub fn clear_blanks(column: &mut Column<'_>) {
        let is_blank = |text: &str| text.trim().is_empty();
        match column {
            Column::Categories(words) if words.names.iter().any(|name| is_blank(name)) => {
                let kept =
                    Categories::encode(words.names.iter().map(|name| (!is_blank(name)).then_some(&**name)));
                spelling::apply(&mut words.codes, &kept.codes);
                words.names = kept.names;
            }
            Column::Values(values) => {
                let blanks =
                    values.iter_mut().filter(|it| matches!(it, Value::Category(text) if is_blank(text)));
                blanks.for_each(|value| *value = Value::Missing);
            }
            _ => {}
        }
    }

    /// The attributes that were made of two columns.
    pub fn pairs(&self) -> &[Pair] {
        &self.memory.intervals
    }

    /// The numbers that stand for a value that is not known.
    pub(crate) fn missing_numbers(&self) -> &[f64] {
        &self.missing_numbers
    }

    /// Puts an attribute's column in the model's terms. Cells that cannot be understood stay as they are.
    ///
    /// # Errors
    /// A row and a message, if its cell is a broken belief distribution or could be read two ways.
    pub fn apply(&self, attribute: &Attribute, column: &mut Column<'_>) -> Result<(), (usize, String)> {
        if matches!(attribute.domain, Domain::Numeric { .. }) {
            return self.to_measurements(attribute, column);
        }
        if let Column::Numbers(numbers) = column {
            *column = Column::Categories(codes(numbers));
        }
        self.to_categories(attribute, column)
    }

    fn to_measurements(&self, attribute: &Attribute, column: &mut Column<'_>) -> Result<(), (usize, String)> {
        let is_missing = |number: f64| self.missing_numbers.contains(&number);
        let blank = |numbers: &mut Numbers<'_>| {
            if !self.missing_numbers.is_empty() && numbers.iter().any(is_missing) {
                let kept = numbers.iter().map(|it| if is_missing(it) { f64::NAN } else { it });
                *numbers = kept.collect::<Vec<_>>().into();
            }
        };
        let has_text = matches!(column, Column::Categories(_) | Column::Values(_));
        match column {
            Column::Numbers(numbers) => blank(numbers),
            Column::Intervals { lower, upper } => [lower, upper].into_iter().for_each(blank),
            _ => {}
        }
        if !has_text && !self.memory.units.iter().any(|(name, unit)| *name == attribute.name && unit == "%") {
            return Ok(());
        }
        let (missing, decimal) = (&self.memory.missing, self.memory.decimal.unwrap_or_default());
        let text = |row| match column.value(row) {
            Value::Number(number) if !is_missing(number) => number.to_string(),
            Value::Category(text) if !is_declared_missing(text.trim(), missing) => text.trim().into(),
            value => scale::ends(&value)
                .filter(|&it| !is_missing(it))
                .last()
                .map(|it| it.to_string())
                .unwrap_or_default(),
        };
        let sample: Vec<String> = (0..column.len().min(Figures::SAMPLE_ROWS)).map(text).collect();
        let mut scale = self.memory.scale(attribute);
        let remedy = if scale.unit.is_some() {
            "multiply fractions by 100, or write each cell with its percent sign"
        } else {
            "give it as a number on the model's scale"
        };
        (Figures::of(sample.iter().map(String::as_str), decimal).settle(&mut scale, None, attribute))
            .map_err(|(row, doubt)| (row, format!("{doubt}; {remedy}")))?;
        if has_text {
            let meaning = |row| match column.value(row) {
                Value::Number(number) if is_missing(number) => Value::Missing,
                Value::Category(text) if is_declared_missing(text.trim(), missing) => Value::Missing,
                Value::Category(text) if !scale.levels.has(&text) => {
                    scale.measurement(text.trim(), decimal).unwrap_or(Value::Category(text))
                }
                Value::Belief(degrees) => respell(degrees, &scale.levels),
                value => value,
            };
            *column = compact((0..column.len()).map(meaning));
        }
        Ok(())
    }

    fn to_categories(&self, attribute: &Attribute, column: &mut Column<'_>) -> Result<(), (usize, String)> {
        let levels = std::cell::LazyCell::new(|| self.memory.scale(attribute).levels);
        let names = attribute.level_names();
        let meaning = |text: &str| {
            if is_declared_missing(text.trim(), &self.memory.missing) {
                None
            } else if names.len() <= FEW && names.contains(&text) {
                Some(text.to_string())
            } else {
                let known = levels.find(text);
                known.or_else(|| (!cell::is_missing(text.trim())).then_some(text)).map(String::from)
            }
        };
        // Dask turns every cell of a column of mixed objects into text, beliefs included.
        let is_spelled_belief = |text: &str| is_belief(text) && !levels.has(text);
        if matches!(column, Column::Categories(words) if words.names.iter().any(|it| is_spelled_belief(it))) {
            *column = Column::Values((0..column.len()).map(|row| column.value(row)).collect());
        }
        match column {
            Column::Categories(words) => {
                let meanings: Vec<_> = words.names.iter().map(|name| meaning(name)).collect();
                let distinct = Categories::encode(meanings.iter().map(Option::as_deref));
                spelling::apply(&mut words.codes, &distinct.codes);
                words.names = distinct.names;
            }
            Column::Values(values) => {
                let category = |text: &str| meaning(text).map_or(Value::Missing, Value::Category);
                for (row, value) in values.iter_mut().enumerate() {
                    if let Value::Category(text) = value
                        && is_spelled_belief(text)
                    {
                        *value =
                            cell::parse(text, Decimal::Point).map_err(|error| (row, error.to_string()))?;
                    }
                    match value {
                        Value::Category(text) => *value = category(text),
                        Value::Number(number) => *value = category(&number.to_string()),
                        Value::Belief(degrees) => *value = respell(std::mem::take(degrees), &levels),
                        _ => {}
                    }
                }
            }
            _ => {}
        }
        Ok(())
    }
}

/// Searching this many names is quicker than indexing them, which would be most of the cost of one row.
const FEW: usize = 32;

/// Numbers as the categories that they spell.
fn codes(numbers: &Numbers<'_>) -> Categories {
    let mut names = Vec::new();
    let mut known: HashMap<u64, u32, foldhash::fast::RandomState> = HashMap::default();
    let code = |number: f64| {
        if number.is_nan() {
            return Categories::MISSING;
        }
        *known.entry(number.to_bits()).or_insert_with(|| {
            names.push(number.to_string());
            names.len() as u32 - 1
        })
    };
    let codes = numbers.iter().map(code).collect();
    Categories { names, codes }
}
