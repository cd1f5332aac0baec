//! Giving columns that another program has read the meaning that their file would have had for a model.

use std::collections::HashMap;

use irin::base::{Attribute, Domain};
use irin::table::{Categories, Numbers};
use irin::{Column, Definition, Value};

use super::Pair;
use super::column::{is_declared_missing, respell};
use super::options::Memory;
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
        let number = |text: &String| cell::number(text, memory.decimal.unwrap_or(Decimal::Either)).ok();
        Ok(Self { missing_numbers: memory.missing.iter().filter_map(number).collect(), memory })
    }

    /// The attributes that were made of two columns.
    pub fn pairs(&self) -> &[Pair] {
        &self.memory.intervals
    }

    /// Puts an attribute's column in the model's terms. Cells that cannot be understood stay as they are.
    pub fn apply(&self, attribute: &Attribute, column: &mut Column<'_>) {
        match (&attribute.domain, &*column) {
            (Domain::Numeric { .. }, _) => self.to_measurements(attribute, column),
            (_, Column::Numbers(numbers)) => {
                *column = Column::Categories(codes(numbers));
                self.to_categories(attribute, column);
            }
            _ => self.to_categories(attribute, column),
        }
    }

    fn to_measurements(&self, attribute: &Attribute, column: &mut Column<'_>) {
        let is_missing = |number: f64| self.missing_numbers.contains(&number);
        let blank = |numbers: &mut Numbers<'_>| {
            if !self.missing_numbers.is_empty() && numbers.iter().any(is_missing) {
                let kept = numbers.iter().map(|it| if is_missing(it) { f64::NAN } else { it });
                *numbers = kept.collect::<Vec<_>>().into();
            }
        };
        match column {
            Column::Numbers(numbers) => blank(numbers),
            Column::Intervals { lower, upper } => [lower, upper].into_iter().for_each(blank),
            _ => {
                let Memory { missing, decimal, .. } = &self.memory;
                let scale = self.memory.scale(attribute);
                // Numbers arrive as text when the file had marks that only the model knows.
                let expects_text = !missing.is_empty() || decimal.is_some() || scale.unit.is_some();
                let meaning = |row| match column.value(row) {
                    Value::Number(number) if is_missing(number) => Value::Missing,
                    Value::Category(text) if is_declared_missing(text.trim(), missing) => Value::Missing,
                    Value::Category(text) if expects_text => {
                        let read = scale.measurement(text.trim(), decimal.unwrap_or_default());
                        read.unwrap_or(Value::Category(text))
                    }
                    Value::Category(text) => Value::Category(scale.levels.spell(&text)),
                    Value::Belief(degrees) => respell(degrees, &scale.levels),
                    value => value,
                };
                *column = Column::Values((0..column.len()).map(meaning).collect());
            }
        }
    }

    fn to_categories(&self, attribute: &Attribute, column: &mut Column<'_>) {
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
        match column {
            Column::Categories(words) => {
                let meanings: Vec<_> = words.names.iter().map(|name| meaning(name)).collect();
                let distinct = Categories::encode(meanings.iter().map(Option::as_deref));
                spelling::apply(&mut words.codes, &distinct.codes);
                words.names = distinct.names;
            }
            Column::Values(values) => {
                let category = |text: &str| meaning(text).map_or(Value::Missing, Value::Category);
                for value in values {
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
