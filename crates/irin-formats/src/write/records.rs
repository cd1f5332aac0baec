//! Results as typed columns, ready for any format.

use std::borrow::Cow;
use std::collections::HashSet;

use arrow_array::ArrayRef;
use arrow_schema::FieldRef;
use irin::table::Numbers;

/// The cells of one column of results.
#[derive(Debug, Clone)]
pub enum Values<'a> {
    /// Whole numbers that count up from this one.
    Counting(usize),
    /// Numbers, of which NaN is empty.
    Numbers(Numbers<'a>),
    /// True or false.
    Flags(Vec<bool>),
    /// Text.
    Text(Vec<&'a str>),
    /// Cells that each have a type of their own.
    Cells(Vec<Cell>),
    /// An Arrow array and its description, which Parquet takes as they are.
    Arrow(FieldRef, ArrayRef),
    /// Text that recurs: for each row, a position in `names`.
    Names {
        /// The distinct texts.
        names: Vec<&'a str>,
        /// One for each row.
        codes: Vec<usize>,
    },
    /// Lists of names: an array in JSON, and elsewhere joined by semicolons.
    Lists {
        /// The distinct lists.
        lists: Vec<Vec<&'a str>>,
        /// For each row, a position in `lists`.
        codes: Vec<usize>,
    },
}

#[derive(Debug, Clone)]
pub(super) struct Field<'a> {
    /// The JSON object that it belongs in, if any.
    pub(super) group: Option<&'a str>,
    pub(super) name: Cow<'a, str>,
    pub(super) values: Values<'a>,
}

impl Field<'_> {
    /// Its name in a format that has no nesting.
    pub(super) fn heading(&self) -> String {
        self.group.map_or_else(|| self.name.to_string(), |group| format!("{group}_{}", self.name))
    }
}

/// Some rows of results. Every column must have a cell for each row.
#[derive(Debug, Clone)]
pub struct Records<'a> {
    pub(super) rows: usize,
    pub(super) fields: Vec<Field<'a>>,
}

impl<'a> Records<'a> {
    /// This many rows, with no columns yet.
    pub fn new(rows: usize) -> Self {
        Self { rows, fields: Vec::new() }
    }

    /// Adds a column.
    pub fn push(&mut self, name: &'a str, values: Values<'a>) {
        self.fields.push(Field { group: None, name: name.into(), values });
    }

    /// Adds a matrix stored row after row, with a column for each name. In JSON they make one object
    /// called `group`, and elsewhere each is called `group_name`.
    pub fn push_group(&mut self, group: &'a str, names: &[&'a str], matrix: &'a [f64]) {
        for (position, name) in names.iter().enumerate() {
            let numbers = Numbers::strided(matrix.get(position..).unwrap_or_default(), names.len());
            self.fields.push(Field {
                group: Some(group),
                name: (*name).into(),
                values: Values::Numbers(numbers),
            });
        }
    }

    /// Puts columns from the input in front. One whose name is taken gets `input_` before it.
    pub fn carry(&mut self, columns: impl IntoIterator<Item = (&'a str, Values<'a>)>) {
        let groups = self.fields.iter().filter_map(|field| field.group.map(String::from));
        let mut taken: HashSet<String> = self.fields.iter().map(Field::heading).chain(groups).collect();
        let carried = columns.into_iter().map(|(name, values)| {
            let mut name = name.to_string();
            while !taken.insert(name.clone()) {
                name.insert_str(0, "input_");
            }
            Field { group: None, name: name.into(), values }
        });
        self.fields.splice(..0, carried);
    }

    pub(super) fn headings(&self) -> Vec<String> {
        self.fields.iter().map(Field::heading).collect()
    }
}

/// One cell, for the formats that take them one at a time.
#[derive(Debug, Clone, PartialEq)]
pub enum Cell {
    /// Nothing.
    Empty,
    /// A count.
    Whole(usize),
    /// A result, which a terminal shows rounded.
    Number(f64),
    /// A number as it was written, with any leading or trailing zeros and any percent sign.
    Figure(String),
    /// A date, a time of day or both, in ISO 8601 with no zone.
    Moment(String),
    /// True or false.
    Flag(bool),
    /// Text.
    Text(String),
}

impl Cell {
    /// The cell as text.
    pub(super) fn into_text(self) -> String {
        match self {
            Self::Empty => String::new(),
            Self::Whole(number) => number.to_string(),
            Self::Number(number) => number.to_string(),
            Self::Flag(flag) => flag.to_string(),
            Self::Figure(text) | Self::Moment(text) | Self::Text(text) => text,
        }
    }
}

pub(super) fn join(list: &[&str]) -> String {
    list.join("; ")
}

impl Values<'_> {
    pub(super) fn cell(&self, row: usize) -> Cell {
        match self {
            Self::Counting(first) => Cell::Whole(first + row),
            Self::Numbers(numbers) if !numbers.get(row).is_finite() => Cell::Empty,
            Self::Numbers(numbers) => Cell::Number(numbers.get(row)),
            Self::Flags(flags) => Cell::Flag(flags[row]),
            Self::Text(texts) => Cell::Text(texts[row].into()),
            Self::Cells(cells) => cells[row].clone(),
            Self::Arrow(_, array) if array.is_null(row) => Cell::Empty,
            Self::Arrow(_, array) => {
                arrow_cast::display::array_value_to_string(array, row).map_or(Cell::Empty, Cell::Text)
            }
            Self::Names { names, codes } => Cell::Text(names[codes[row]].into()),
            Self::Lists { lists, codes } => Cell::Text(join(&lists[codes[row]])),
        }
    }
}
