//! Columns that mean nothing to a model, on their way to the output with the types that they came in with.

use std::sync::Arc;

use arrow_array::{ArrayRef, StringArray};
use arrow_schema::{DataType, Field, TimeUnit};

use crate::arrow::TypedColumn;
use crate::cell::{self, Decimal};
use crate::grid::{Part, Stored};
use crate::write::{Cell, TableFormat, Values};

/// What the cells of a column of text have in common, so far.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum CommonType {
    #[default]
    Empty,
    Whole,
    /// Numbers, with their count of decimals if all have the same, and whether any has needless zeros.
    Number {
        decimals: Option<usize>,
        is_padded: bool,
    },
    Flag,
    Date,
    DateTime,
    Text,
}

impl CommonType {
    /// The type that also holds this column of a part.
    pub(super) fn with(self, part: &Part, column: usize, decimal: Decimal) -> Self {
        let cell = |row| Self::of(&with_point(part.cell(row, column), decimal), part.stored(row, column));
        (0..part.rows())
            .fold(self, |so_far, row| if so_far == Self::Text { so_far } else { so_far.join(cell(row)) })
    }

    fn of(text: &str, stored: Stored) -> Self {
        let digits = text.strip_prefix('-').unwrap_or(text);
        let (whole, fraction) = digits.split_once('.').unwrap_or((digits, ""));
        let is_figure = whole.bytes().chain(fraction.bytes()).all(|byte| byte.is_ascii_digit())
            && (whole == "0" || whole.starts_with(|it| it != '0'));
        match stored {
            Stored::Flag => Self::Flag,
            Stored::Moment if text.len() == 10 && text.contains('-') => Self::Date,
            Stored::Moment if text.contains(' ') => Self::DateTime,
            _ if cell::is_missing(text) => Self::Empty,
            _ if !is_figure => Self::Text,
            _ if text.parse::<i64>().is_ok() => Self::Whole,
            _ if fraction.is_empty() || whole.len() > 15 => Self::Text,
            _ => Self::Number {
                decimals: Some(fraction.len()),
                is_padded: fraction.len() > 1 && text.ends_with('0'),
            },
        }
    }

    fn join(self, other: Self) -> Self {
        let as_number = |kind| match kind {
            Self::Whole => Some((Some(0), false)),
            Self::Number { decimals, is_padded } => Some((decimals, is_padded)),
            _ => None,
        };
        match (self, other) {
            _ if self == other => self,
            (Self::Empty, kept) | (kept, Self::Empty) => kept,
            (Self::Date, Self::DateTime) | (Self::DateTime, Self::Date) => Self::DateTime,
            _ => match (as_number(self), as_number(other)) {
                (Some(a), Some(b)) if a.0 == b.0 => Self::Number { decimals: a.0, is_padded: a.1 || b.1 },
                // As numbers, the clauses 1.1 and 1.10 would be one.
                (Some((_, false)), Some((_, false))) => Self::Number { decimals: None, is_padded: false },
                _ => Self::Text,
            },
        }
    }

    fn data_type(self) -> DataType {
        match self {
            Self::Whole => DataType::Int64,
            Self::Number { .. } => DataType::Float64,
            Self::Flag => DataType::Boolean,
            Self::Date => DataType::Date32,
            Self::DateTime => DataType::Timestamp(TimeUnit::Millisecond, None),
            Self::Empty | Self::Text => DataType::Utf8,
        }
    }
}

fn with_point(text: &str, decimal: Decimal) -> std::borrow::Cow<'_, str> {
    // Swapping the marks leaves a point for thousands as a comma, which no figure has.
    let swap = |letter| match letter {
        ',' => '.',
        '.' => ',',
        other => other,
    };
    if decimal == Decimal::Comma { text.chars().map(swap).collect::<String>().into() } else { text.into() }
}

/// One carried column of one part.
pub(super) struct Carried<'r> {
    pub(super) part: &'r Part,
    pub(super) column: usize,
    /// Of the whole column, if it is not typed.
    pub(super) common: CommonType,
    pub(super) decimal: Decimal,
    pub(super) is_workbook: bool,
}

impl<'r> Carried<'r> {
    pub(super) fn values(&self, format: TableFormat) -> Values<'r> {
        let (part, column, rows) = (self.part, self.column, 0..self.part.rows());
        match (format, part.typed(column)) {
            (TableFormat::Parquet, Some(typed)) => {
                Values::Arrow(typed.field().clone().into(), typed.array().clone())
            }
            (TableFormat::Parquet, None) => {
                let array = self.array();
                Values::Arrow(Field::new("", array.data_type().clone(), true).into(), array)
            }
            (TableFormat::Xlsx | TableFormat::Json, Some(typed)) => Values::Cells(typed_cells(typed)),
            (TableFormat::Xlsx, None) => Values::Cells(rows.map(|row| self.cell(row)).collect()),
            (TableFormat::Json, None) if self.is_workbook => {
                Values::Cells(rows.map(|row| self.cell(row)).collect())
            }
            (_, Some(typed)) => {
                Values::Text(rows.map(|row| typed.display(row).unwrap_or_default()).collect())
            }
            (_, None) => Values::Text(rows.map(|row| part.cell(row, column)).collect()),
        }
    }

    fn array(&self) -> ArrayRef {
        let data_type = self.common.data_type();
        let text = |row| match self.part.cell(row, self.column) {
            "" => None,
            text if data_type.is_numeric() => Some(with_point(text, self.decimal)),
            text => Some(text.into()),
        };
        let texts: ArrayRef = Arc::new((0..self.part.rows()).map(text).collect::<StringArray>());
        arrow_cast::cast(&texts, &data_type).unwrap_or(texts)
    }

    fn cell(&self, row: usize) -> Cell {
        let text = self.part.cell(row, self.column);
        let is_numeric = !self.is_workbook && self.common.data_type().is_numeric();
        match self.part.stored(row, self.column) {
            _ if text.is_empty() => Cell::Empty,
            Stored::Number => Cell::Figure(text.into()),
            Stored::Flag => Cell::Flag(text == "TRUE"),
            Stored::Moment => Cell::Moment(text.into()),
            _ if is_numeric && !cell::is_missing(text) => Cell::Figure(with_point(text, self.decimal).into()),
            _ => Cell::Text(text.into()),
        }
    }
}

fn typed_cells(typed: &TypedColumn) -> Vec<Cell> {
    let values = typed.values();
    let cell = |text: &str| match values.data_type() {
        _ if typed.field().extension_type_name().is_some() => Cell::Text(text.into()),
        DataType::Boolean => Cell::Flag(text == "true"),
        numbers if numbers.is_numeric() && text == "NaN" => Cell::Empty,
        numbers if numbers.is_numeric() => Cell::Figure(text.into()),
        // A worksheet has no time zones, so a time with one stays text.
        DataType::Date32
        | DataType::Date64
        | DataType::Timestamp(_, None)
        | DataType::Time32(_)
        | DataType::Time64(_) => Cell::Moment(text.into()),
        _ => Cell::Text(text.into()),
    };
    (0..typed.rows()).map(|row| typed.display(row).map_or(Cell::Empty, cell)).collect()
}
