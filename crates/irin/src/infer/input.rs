//! A table's cells, resolved against a rule base's attributes.

use foldhash::HashMap;

use crate::base::{Attribute, Definition, Domain, Part, unassigned};
use crate::table::{Categories, Numbers};
use crate::{Column, Error, Result, Table, Value};

/// One cell, in its attribute's terms.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Input<'a> {
    /// Nothing is known.
    Missing,
    /// A category that the attribute does not have. It counts as missing.
    Unseen,
    /// An exact number.
    Number(f64),
    /// A number between two ends, of which one may be infinite.
    Interval(f64, f64),
    /// The category, or the named level, with this position.
    Level(usize),
    /// A degree of belief in each level or category.
    Belief(&'a [f64]),
}

impl Input<'_> {
    /// How much of it is not known at all: the whole of a missing value, and what a belief leaves unassigned.
    pub fn unknown_share(self) -> f64 {
        match self {
            Self::Missing | Self::Unseen => 1.0,
            Self::Belief(degrees) => unassigned(degrees),
            Self::Number(_) | Self::Interval(..) | Self::Level(_) => 0.0,
        }
    }

    /// The ends of a number or an interval.
    fn numbers(self) -> Option<(f64, f64)> {
        match self {
            Self::Number(number) => Some((number, number)),
            Self::Interval(lower, upper) => Some((lower, upper)),
            _ => None,
        }
    }

    fn between(lower: f64, upper: f64) -> Self {
        match Value::between(lower, upper) {
            Value::Number(number) => Self::Number(number),
            Value::Interval(lower, upper) => Self::Interval(lower, upper),
            _ => Self::Missing,
        }
    }
}

/// Where one attribute's inputs come from.
#[derive(Debug)]
pub(crate) enum Source<'t> {
    /// The table has no column for it, which is allowed where no rule needs one.
    Absent,
    Numbers(&'t Numbers<'t>),
    Intervals(&'t Numbers<'t>, &'t Numbers<'t>),
    /// For each row, a position in `meanings`; any other code is missing.
    Coded {
        codes: &'t [u32],
        meanings: Vec<Input<'static>>,
    },
    /// A belief's degrees lie in `beliefs`, one run for each row, and its cell holds an empty slice.
    Mixed {
        cells: Vec<Input<'static>>,
        beliefs: Vec<f64>,
        levels: usize,
    },
}

impl<'t> Source<'t> {
    fn new(attribute: &Attribute, column: &'t Column<'t>) -> Result<Self> {
        let source = Self::resolve(attribute, column)?;
        let Some(possible) = attribute.possible else { return Ok(source) };
        for row in 0..column.len() {
            let Some((lower, upper)) = source.get(row).numbers() else { continue };
            if let Some(stray) = [lower, upper].into_iter().find(|&end| !possible.allows(end)) {
                let problem =
                    format!("{stray} is not possible, as its values can only be {}", possible.words());
                return Err(Error::Cell { row, column: attribute.name.clone(), problem });
            }
        }
        Ok(source)
    }

    /// One part of a spread. A table may give it in a column of its own, and any gaps there are filled from the spread's.
    fn part(attribute: &Attribute, spread: &Attribute, part: Part, table: &'t Table<'t>) -> Result<Self> {
        let own = match table.names().contains(&attribute.name) {
            true if !table.names().contains(&spread.name) => {
                return Self::new(attribute, table.column(&attribute.name)?);
            }
            true => Self::new(attribute, table.column(&attribute.name)?)?,
            false => Self::Absent,
        };
        let whole = Self::new(spread, table.column(&spread.name)?)?;
        let cell = |row| {
            let taken =
                || whole.get(row).numbers().map(|(lower, upper)| part.of(lower, upper)).map(|it| (it, it));
            own.get(row)
                .numbers()
                .or_else(taken)
                .map_or(Input::Missing, |(lower, upper)| Input::between(lower, upper))
        };
        Ok(Self::Mixed { cells: (0..table.rows()).map(cell).collect(), beliefs: Vec::new(), levels: 0 })
    }

    fn resolve(attribute: &Attribute, column: &'t Column<'t>) -> Result<Self> {
        let numeric = matches!(attribute.domain, Domain::Numeric { .. });
        match column {
            Column::Numbers(numbers) if numeric => return Ok(Self::Numbers(numbers)),
            Column::Intervals { lower, upper } if numeric => return Ok(Self::Intervals(lower, upper)),
            _ => {}
        }
        let resolver = Resolver::new(attribute);
        let at = |row, problem| Error::Cell { row, column: attribute.name.clone(), problem };
        if let Column::Categories(Categories { names, codes }) = column {
            let meanings: Vec<_> = names.iter().map(|name| resolver.name(name)).collect();
            let is_text = |&code: &u32| meanings.get(code as usize) == Some(&Input::Unseen);
            return match numeric.then(|| codes.iter().position(is_text)).flatten() {
                Some(row) => Err(at(row, resolver.not_a_number(&names[codes[row] as usize]))),
                None => Ok(Self::Coded { codes, meanings }),
            };
        }
        let levels = attribute.level_count();
        let (mut cells, mut beliefs) = (Vec::with_capacity(column.len()), Vec::new());
        for row in 0..column.len() {
            let value = column.value(row);
            if let Value::Belief(degrees) = &value {
                beliefs.resize((row + 1) * levels, 0.0);
                resolver.spread(degrees, &mut beliefs[row * levels..]).map_err(|problem| at(row, problem))?;
            }
            cells.push(resolver.value(&value).map_err(|problem| at(row, problem))?);
        }
        Ok(Self::Mixed { cells, beliefs, levels })
    }

    #[inline]
    pub fn get(&self, row: usize) -> Input<'_> {
        match self {
            Self::Absent => Input::Missing,
            Self::Numbers(numbers) => Input::between(numbers.get(row), numbers.get(row)),
            Self::Intervals(lower, upper) => Input::between(lower.get(row), upper.get(row)),
            Self::Coded { codes, meanings } => {
                meanings.get(codes[row] as usize).copied().unwrap_or(Input::Missing)
            }
            Self::Mixed { cells, beliefs, levels } => match cells[row] {
                Input::Belief(_) => Input::Belief(&beliefs[row * levels..][..*levels]),
                cell => cell,
            },
        }
    }
}

/// Looks up the names in cells among one attribute's levels.
struct Resolver<'a> {
    attribute: &'a Attribute,
    positions: HashMap<&'a str, usize>,
}

impl<'a> Resolver<'a> {
    fn new(attribute: &'a Attribute) -> Self {
        Self { attribute, positions: attribute.level_names().into_iter().zip(0..).collect() }
    }

    fn name(&self, name: &str) -> Input<'static> {
        self.positions.get(name).map_or(Input::Unseen, |&position| Input::Level(position))
    }

    fn value(&self, value: &Value) -> Result<Input<'static>, String> {
        let numeric = matches!(self.attribute.domain, Domain::Numeric { .. });
        Ok(match *value {
            Value::Missing => Input::Missing,
            Value::Belief(ref degrees) if degrees.iter().all(|(_, degree)| *degree == 0.0) => Input::Missing,
            Value::Belief(_) => Input::Belief(&[]),
            Value::Number(number) if numeric => Input::Number(number),
            Value::Number(number) => self.name(&number.to_string()),
            Value::Interval(lower, upper) if numeric => Input::between(lower, upper),
            Value::Interval(..) => return Err("an interval cannot stand for a category".into()),
            Value::Category(ref name) => match self.name(name) {
                Input::Unseen if numeric => return Err(self.not_a_number(name)),
                input => input,
            },
        })
    }

    fn spread(&self, degrees: &[(String, f64)], out: &mut [f64]) -> Result<(), String> {
        for (name, degree) in degrees {
            let Input::Level(level) = self.name(name) else {
                let known = self.attribute.level_names();
                return Err(format!("the belief names {name:?}, but the levels are {known:?}"));
            };
            out[level] += degree;
        }
        Ok(())
    }

    fn not_a_number(&self, text: &str) -> String {
        match self.attribute.level_names().as_slice() {
            [] => format!("{text:?} is not a number or an interval"),
            levels => format!("{text:?} is not a number, an interval or one of the levels {levels:?}"),
        }
    }
}

/// A table, bound by column name to a definition's attributes.
#[derive(Debug)]
pub struct Inputs<'t> {
    pub(crate) sources: Vec<Source<'t>>,
    rows: usize,
}

impl<'t> Inputs<'t> {
    /// Finds each attribute's column. One that no rule mentions may be absent, and reads as missing.
    ///
    /// # Errors
    /// A column that is needed and absent, or a cell that its attribute cannot take.
    pub fn bind(base: &Definition, table: &'t Table<'t>) -> Result<Self> {
        Self::bind_used(&base.attributes, &base.used_attributes(), table)
    }

    /// Binds the attributes, of which those marked in `used` must be present and valid.
    pub(crate) fn bind_used(attributes: &[Attribute], used: &[bool], table: &'t Table<'t>) -> Result<Self> {
        let mut sources = Vec::with_capacity(attributes.len());
        for (position, (attribute, &used)) in attributes.iter().zip(used).enumerate() {
            if let Some((spread, part)) = Part::named(&attribute.name, attributes) {
                let source = Source::part(attribute, &attributes[spread], part, table);
                sources.push(if used { source? } else { source.unwrap_or(Source::Absent) });
                continue;
            }
            // Columns usually come in the attributes' order, and then there is nothing to search.
            let column = match table.names().get(position) {
                Some(name) if *name == attribute.name => Ok(&table.columns()[position]),
                _ if used || table.names().contains(&attribute.name) => table.column(&attribute.name),
                _ => {
                    sources.push(Source::Absent);
                    continue;
                }
            };
            let source = Source::new(attribute, column?);
            sources.push(if used { source? } else { source.unwrap_or(Source::Absent) });
        }
        Ok(Self { sources, rows: table.rows() })
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.rows
    }

    /// One attribute's input in one row.
    ///
    /// # Panics
    /// If either is out of range.
    pub fn get(&self, row: usize, attribute: usize) -> Input<'_> {
        self.sources[attribute].get(row)
    }

    /// An attribute's exact numbers, with a gap for any other input.
    pub(crate) fn exact_numbers(&self, attribute: usize) -> Column<'static> {
        let number = |row| if let Input::Number(it) = self.get(row, attribute) { it } else { f64::NAN };
        Column::numbers((0..self.rows).map(number).collect::<Vec<_>>())
    }

    /// Fails on the first infinite number, by column and then by row.
    pub(crate) fn check_finite(&self, attributes: &[Attribute]) -> Result<()> {
        for (source, attribute) in self.sources.iter().zip(attributes) {
            let Source::Numbers(numbers) = source else { continue };
            if let Some(row) = numbers.iter().position(f64::is_infinite) {
                let problem = Value::Number(numbers.get(row)).problem().unwrap_or_default();
                return Err(Error::Cell { row, column: attribute.name.clone(), problem });
            }
        }
        Ok(())
    }
}
