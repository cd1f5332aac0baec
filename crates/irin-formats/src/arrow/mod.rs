//! What the columns of an Arrow table mean, whether it comes from a Parquet file or from another program.
//!
//! [`kinds`] says what each column of a schema is, and a [`TypedColumn`] gives its cells.

mod kind;
mod numbers;
mod order;
mod text;

use std::sync::OnceLock;

use arrow_array::cast::AsArray;
use arrow_array::{Array, ArrayRef, LargeStringArray};
use arrow_schema::{DataType, Field, FieldRef};
use irin::{Column, Value};

pub(crate) use self::kind::PandasMetadata;
pub use self::kind::{INTERVAL_FIELDS, Kind, is_index_name, kinds};
use self::numbers::numbers;
pub use self::numbers::widen;

/// A row, from 0, and what is wrong with its cell.
pub type BadCell = (usize, &'static str);

/// One column of an Arrow table.
#[derive(Debug)]
pub struct TypedColumn {
    field: FieldRef,
    array: ArrayRef,
    /// Made only when asked for, as spelling a number costs far more than reading it.
    texts: OnceLock<LargeStringArray>,
    displayed: OnceLock<LargeStringArray>,
}

impl TypedColumn {
    /// The column that `field` describes.
    pub fn new(field: FieldRef, array: ArrayRef) -> Self {
        Self { field, array, texts: OnceLock::new(), displayed: OnceLock::new() }
    }

    /// The number of rows.
    pub fn rows(&self) -> usize {
        self.array.len()
    }

    pub(crate) fn field(&self) -> &Field {
        &self.field
    }

    pub(crate) fn array(&self) -> &ArrayRef {
        &self.array
    }

    /// The values, with a dictionary's looked up and runs filled out.
    pub(crate) fn values(&self) -> ArrayRef {
        if let DataType::RunEndEncoded(_, values) = self.array.data_type() {
            return arrow_cast::cast(&self.array, values.data_type()).unwrap_or_else(|_| self.array.clone());
        }
        let looked_up = self.array.as_any_dictionary_opt().and_then(|dictionary| {
            arrow_select::take::take(dictionary.values(), dictionary.keys(), None).ok()
        });
        looked_up.unwrap_or_else(|| self.array.clone())
    }

    /// The name that a cell has as a category, unless it is null.
    pub fn name(&self, row: usize) -> Option<&str> {
        let texts = self.texts.get_or_init(|| text::names(&self.field, &self.values()));
        texts.is_valid(row).then(|| texts.value(row))
    }

    #[inline]
    pub(crate) fn text(&self, row: usize) -> &str {
        self.name(row).unwrap_or_default()
    }

    /// A cell as its own program would show it, unless it is null.
    pub(crate) fn display(&self, row: usize) -> Option<&str> {
        let texts = self.displayed.get_or_init(|| text::displayed(&self.field, &self.values()));
        texts.is_valid(row).then(|| texts.value(row))
    }

    /// The cells for a numeric attribute, unless they are text or of a type that can mean nothing for one.
    /// Truth values are 0 and 1.
    pub fn measurements(&self) -> Option<Result<Column<'static>, BadCell>> {
        let values = self.values();
        match Kind::of(&self.field.as_ref().clone().with_data_type(values.data_type().clone())) {
            Kind::Numbers | Kind::Categories => Some(Ok(Column::numbers(numbers(&values)?))),
            Kind::Intervals => intervals(&values),
            Kind::Beliefs => self.beliefs().map(Ok),
            _ => None,
        }
    }

    /// The cells as belief distributions, if they are structures or maps of numbers. A null degree is no belief.
    pub fn beliefs(&self) -> Option<Column<'static>> {
        let belief = |row: usize, degrees: &mut dyn Iterator<Item = (&str, f64)>| {
            let known = degrees.filter(|(_, degree)| !degree.is_nan());
            let degrees: Vec<_> = known.map(|(name, degree)| (name.to_string(), degree)).collect();
            if self.array.is_null(row) || degrees.is_empty() {
                Value::Missing
            } else {
                Value::Belief(degrees)
            }
        };
        let rows = 0..self.rows();
        if let Some(map) = self.array.as_map_opt() {
            let (names, degrees) = (text::names(map.entries_fields().0, map.keys()), numbers(map.values())?);
            let entries =
                |row: usize| map.value_offsets()[row] as usize..map.value_offsets()[row + 1] as usize;
            let cell = |row| belief(row, &mut entries(row).map(|at| (names.value(at), degrees[at])));
            return Some(Column::Values(rows.map(cell).collect()));
        }
        let fields = self.array.as_struct_opt()?;
        let degrees: Vec<Vec<f64>> = fields.columns().iter().map(numbers).collect::<Option<_>>()?;
        let names = fields.column_names();
        let cell = |row| belief(row, &mut names.iter().copied().zip(degrees.iter().map(|it| it[row])));
        Some(Column::Values(rows.map(cell).collect()))
    }
}

/// Reads structures of two ends, or lists of two numbers. A null end is open.
fn intervals(array: &ArrayRef) -> Option<Result<Column<'static>, BadCell>> {
    let (mut lower, mut upper) = match array.as_struct_opt() {
        Some(fields) => INTERVAL_FIELDS.iter().find_map(|[lower, upper]| {
            Some((numbers(fields.column_by_name(lower)?)?, numbers(fields.column_by_name(upper)?)?))
        })?,
        None => {
            let lists =
                arrow_cast::cast(array, &DataType::LargeList(kind::item(array.data_type())?.clone())).ok()?;
            let lists = lists.as_list::<i64>();
            if let Some(row) =
                (0..lists.len()).find(|&row| lists.is_valid(row) && lists.value_length(row) != 2)
            {
                return Some(Err((row, "a list is read as an interval, so it must hold two numbers")));
            }
            let items = numbers(lists.values())?;
            let starts = || lists.value_offsets()[..lists.len()].iter().map(|&start| start as usize);
            let ends =
                |side| starts().map(|start| items.get(start + side).copied().unwrap_or(f64::NAN)).collect();
            (ends(0), ends(1))
        }
    };
    for row in (0..array.len()).filter(|&row| array.is_null(row)) {
        (lower[row], upper[row]) = (f64::NAN, f64::NAN);
    }
    Some(Ok(Column::intervals(lower, upper)))
}
