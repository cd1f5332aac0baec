//! The choices that override the reader's guesses, and how a model remembers them.

use std::str::FromStr;

use irin::base::Attribute;
use irin::learn::{Fact, Knowledge};

use super::scale::Scale;
use super::spelling::Vocabulary;
use super::{Grouping, Percent};
use crate::Layout;
use crate::cell::Decimal;

/// How to read a table. The default guesses everything. Column names may be in any letter case.
#[derive(Debug, Clone, Default, PartialEq)]
pub struct ReadOptions {
    /// How the file holds its cells.
    pub layout: Layout,
    /// The number of lines to pass over before the table starts.
    pub skip: Option<usize>,
    /// Whether the table's first row names its columns.
    pub header: Option<bool>,
    /// The decimal mark.
    pub decimal: Option<Decimal>,
    /// More spellings of a missing cell, such as `-999`.
    pub missing: Vec<String>,
    /// Usual spellings of a missing cell that are categories here, such as `NA`.
    pub not_missing: Vec<String>,
    /// How a percentage is written where it has no sign.
    pub percent: Option<Percent>,
    /// Reads as data even the rows that look like units, totals or notes.
    pub all_rows: bool,
    /// Leaves out the rows that have no label even if most have none.
    pub drop_unlabelled: bool,
    /// The column to predict. The default is the last, or a model's own.
    pub target: Option<String>,
    /// Columns not to learn from.
    pub ignore: Vec<String>,
    /// Columns to read as categories, whatever they look like.
    pub categorical: Vec<String>,
    /// Columns to read as numbers and intervals, whatever they look like.
    pub numeric: Vec<String>,
    /// Columns with their categories from the lowest to the highest. If one is the target, it holds grades. The order
    /// of any other is for the learner.
    pub ordered: Vec<(String, Vec<String>)>,
    /// Columns that hold the two ends of one attribute.
    pub intervals: Vec<Pair>,
    /// Keeps spellings that differ only in letter case apart.
    pub keep_case: bool,
    /// Where the rows' groups come from.
    pub groups: Grouping,
    /// The column of numbers or dates that puts the rows in order of time. It is not learned from, unless it is also
    /// called numeric or categorical.
    pub time: Option<String>,
}

impl ReadOptions {
    /// The same options, with every order that is known of a column. See [`Training::of_attributes`](super::Training::of_attributes).
    #[must_use]
    pub fn with_orders(mut self, knowledge: &Knowledge) -> Self {
        self.ordered.extend(knowledge.facts.iter().filter_map(|(column, fact)| match fact {
            Fact::Ordered(order) => Some((column.clone(), order.clone())),
            _ => None,
        }));
        self
    }
}

/// Two columns that make one attribute of intervals.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Pair {
    /// The attribute's name.
    pub name: String,
    /// The column of lower ends.
    pub lower: String,
    /// The column of upper ends.
    pub upper: String,
}

/// Reads `NAME=LOWER,UPPER`.
impl FromStr for Pair {
    type Err = &'static str;

    fn from_str(text: &str) -> Result<Self, Self::Err> {
        let parts = text.split_once('=').and_then(|(name, ends)| Some((name, ends.split_once(',')?)));
        match parts.map(|(name, (lower, upper))| [name, lower, upper].map(|it| it.trim().to_string())) {
            Some([name, lower, upper]) if !name.is_empty() && lower != upper => {
                Ok(Self { name, lower, upper })
            }
            _ => Err("write a name and two columns, as in temperature=t_min,t_max"),
        }
    }
}

/// What a model keeps of how its table was read. Its attributes already say each column's kind.
#[derive(Debug, Clone, Default)]
pub(super) struct Memory {
    pub(super) layout: Layout,
    pub(super) decimal: Option<Decimal>,
    pub(super) missing: Vec<String>,
    pub(super) intervals: Vec<Pair>,
    pub(super) keep_case: bool,
    /// Columns whose numbers were written with a unit, and the unit.
    pub(super) units: Vec<(String, String)>,
    /// Columns that had cells such as `ND`, and what those were taken to be below.
    pub(super) detection_limits: Vec<(String, f64)>,
    /// The file's columns, unless they were just the attributes and then the target.
    pub(super) columns: Vec<String>,
}

impl Memory {
    pub(super) fn of(options: &ReadOptions) -> Self {
        let ReadOptions { layout, decimal, missing, intervals, keep_case, .. } = options.clone();
        Self { layout, decimal, missing, intervals, keep_case, ..Self::default() }
    }

    /// How an attribute's cells may be written.
    pub(super) fn scale(&self, attribute: &Attribute) -> Scale {
        let unit = self.units.iter().find(|(column, _)| *column == attribute.name).map(|it| it.1.clone());
        let limit = self.detection_limits.iter().find(|(column, _)| *column == attribute.name).map(|it| it.1);
        let least_reading = || attribute.span().map(|(least, _)| least).filter(|&least| least >= 0.0);
        let levels = Vocabulary::new(attribute.level_names(), self.keep_case);
        Scale { unit, levels, detection_limit: limit.or_else(least_reading), ..Scale::default() }
    }

    /// Adds the options given for a later table.
    pub(super) fn with(mut self, options: &ReadOptions) -> Self {
        self.decimal = options.decimal.or(self.decimal);
        let new: Vec<String> =
            options.missing.iter().filter(|it| !self.missing.contains(it)).cloned().collect();
        self.missing.extend(new);
        self.intervals.dedup();
        self
    }

    /// The form of [`Definition::reading`](irin::Definition::reading).
    pub(super) fn entries(self) -> Vec<(String, Vec<String>)> {
        let decimal = self.decimal.map(|mark| if mark == Decimal::Comma { "comma" } else { "point" });
        let entries = [
            ("delimiter", self.layout.delimiter.map(|it| char::from(it).to_string()).into_iter().collect()),
            ("encoding", self.layout.encoding.into_iter().collect()),
            ("sheet", self.layout.sheet.into_iter().collect()),
            ("decimal", decimal.map(String::from).into_iter().collect()),
            ("missing", self.missing),
            ("case", self.keep_case.then(|| "keep".into()).into_iter().collect()),
            ("intervals", self.intervals.into_iter().flat_map(|it| [it.name, it.lower, it.upper]).collect()),
            ("units", self.units.into_iter().flat_map(<[String; 2]>::from).collect()),
            (
                "detection_limits",
                self.detection_limits.into_iter().flat_map(|it| [it.0, it.1.to_string()]).collect(),
            ),
            ("columns", self.columns),
        ];
        entries.into_iter().filter(|it| !it.1.is_empty()).map(|(key, values)| (key.into(), values)).collect()
    }

    /// The inverse of [`entries`](Self::entries), or what is wrong with an entry that someone has edited.
    /// The lists of several models' entries add up.
    pub(super) fn from_entries(entries: &[(String, Vec<String>)]) -> Result<Self, String> {
        let mut memory = Self::default();
        for (key, values) in entries {
            match (key.as_str(), &values[..]) {
                ("delimiter", [mark]) if mark.len() == 1 => memory.layout.delimiter = mark.bytes().next(),
                ("encoding", [label]) => memory.layout.encoding = Some(label.clone()),
                ("sheet", [name]) => memory.layout.sheet = Some(name.clone()),
                ("decimal", [mark]) if mark == "comma" => memory.decimal = Some(Decimal::Comma),
                ("decimal", [mark]) if mark == "point" => memory.decimal = Some(Decimal::Point),
                ("missing", _) => memory.missing.extend_from_slice(values),
                ("case", [choice]) if choice == "keep" => memory.keep_case = true,
                ("intervals", _) if values.len() % 3 == 0 => {
                    let pair = |[name, lower, upper]: [String; 3]| Pair { name, lower, upper };
                    memory.intervals.extend(values.as_chunks().0.iter().cloned().map(pair));
                }
                ("units", _) if values.len() % 2 == 0 => {
                    memory
                        .units
                        .extend(values.as_chunks::<2>().0.iter().cloned().map(<(String, String)>::from));
                }
                ("detection_limits", _) if let Some(limits) = named_numbers(values) => {
                    memory.detection_limits.extend(limits)
                }
                ("columns", _) => memory.columns.clone_from(values),
                // The type of the labels matters only to Python.
                ("labels", [_]) => {}
                _ => {
                    return Err(format!(
                        "the model's [reading] has {key} = {values:?}, which is not understood"
                    ));
                }
            }
        }
        Ok(memory)
    }
}

/// Reads names and finite numbers in turn.
fn named_numbers(values: &[String]) -> Option<Vec<(String, f64)>> {
    let number = |pair: &[String]| crate::cell::number(pair.get(1)?, Decimal::Point).ok();
    values.chunks(2).map(|pair| Some((pair[0].clone(), number(pair)?))).collect()
}
