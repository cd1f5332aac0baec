//! The one mapping from declared types to what a column is.

use std::collections::{HashMap, HashSet};

use arrow_schema::{DataType, Field, FieldRef, Schema};

/// The names of an interval's ends: our own, and those of pandas.
pub const INTERVAL_FIELDS: [[&str; 2]; 2] = [["lower", "upper"], ["left", "right"]];

/// What a file or a data frame says that a column holds.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
#[non_exhaustive]
pub enum Kind {
    /// Text, which may spell anything.
    #[default]
    Text,
    /// Numbers.
    Numbers,
    /// Structures of two ends, or lists of numbers.
    Intervals,
    /// Other structures of numbers, or maps to numbers.
    Beliefs,
    /// Categories or truth values, whatever they look like.
    Categories,
    /// Dates, times, periods or durations.
    Times,
    /// A data frame's index, which names its rows.
    Index,
    /// Something that its file marks as not to be learned from.
    Excluded,
    /// Any other list or structure.
    Nested,
}

impl Kind {
    /// What a field's own type says.
    pub(super) fn of(field: &Field) -> Self {
        let are_numbers = |field: &FieldRef| field.data_type().is_numeric() || field.data_type().is_null();
        match field.data_type() {
            _ if period_frequency(field).is_some() => Self::Times,
            numbers if numbers.is_numeric() => Self::Numbers,
            times if times.is_temporal() => Self::Times,
            DataType::RunEndEncoded(_, values) => Self::of(values),
            DataType::Boolean | DataType::Dictionary(..) => Self::Categories,
            DataType::Struct(fields) if fields.iter().all(are_numbers) => {
                let are_ends = |ends: &[&str; 2]| ends.iter().all(|end| fields.find(end).is_some());
                let is_interval = fields.len() == 2 && INTERVAL_FIELDS.iter().any(are_ends);
                if is_interval { Self::Intervals } else { Self::Beliefs }
            }
            DataType::Map(entries, _) => match entries.data_type() {
                DataType::Struct(pair) if pair.last().is_some_and(are_numbers) => Self::Beliefs,
                _ => Self::Nested,
            },
            DataType::FixedSizeList(_, length) if *length != 2 => Self::Nested,
            list if item(list).is_some_and(are_numbers) => Self::Intervals,
            nested if nested.is_nested() => Self::Nested,
            _ => Self::Text,
        }
    }
}

/// What a list of any layout holds.
pub(super) fn item(list: &DataType) -> Option<&FieldRef> {
    use DataType::{FixedSizeList, LargeList, LargeListView, List, ListView};
    match list {
        List(item) | LargeList(item) | ListView(item) | LargeListView(item) | FixedSizeList(item, _) => {
            Some(item)
        }
        _ => None,
    }
}

/// The frequency of a pandas period, such as `M` or `Q-DEC`.
pub(super) fn period_frequency(field: &Field) -> Option<String> {
    field.extension_type_name().filter(|&name| name == "pandas.period")?;
    let metadata: serde_json::Value = field.extension_type_metadata()?.parse().ok()?;
    metadata["freq"].as_str().map(String::from)
}

/// Whether pandas or Dask gives this name to an index that has none. It outlasts the metadata that said so.
pub fn is_index_name(name: &str) -> bool {
    name == "__null_dask_index__" || (name.starts_with("__index_level_") && name.ends_with("__"))
}

/// What each column of a table is.
pub fn kinds(schema: &Schema) -> Vec<Kind> {
    let pandas = PandasMetadata::of(schema);
    let kind = |field: &FieldRef| match Kind::of(field) {
        _ if is_index_name(field.name()) || pandas.index.contains(field.name()) => Kind::Index,
        // Parquet has no dictionaries of its own, so some readers give back only the values.
        Kind::Numbers | Kind::Text if pandas.columns.get(field.name()).is_some_and(|it| it.1) => {
            Kind::Categories
        }
        kind => kind,
    };
    schema.fields().iter().map(kind).collect()
}

/// What pandas and Dask record of the data frame that they wrote.
pub(crate) struct PandasMetadata {
    index: HashSet<String>,
    /// Each column's position, and whether it is categorical.
    columns: HashMap<String, (usize, bool)>,
}

impl PandasMetadata {
    pub(crate) fn of(schema: &Schema) -> Self {
        let json: serde_json::Value =
            schema.metadata().get("pandas").and_then(|it| it.parse().ok()).unwrap_or_default();
        let list = |key: &str| json[key].as_array().into_iter().flatten();
        let columns = list("columns").enumerate().filter_map(|(position, column)| {
            let name = column["field_name"].as_str().or(column["name"].as_str())?;
            Some((name.to_string(), (position, column["pandas_type"] == "categorical")))
        });
        let index = list("index_columns").filter_map(|name| name.as_str().map(String::from));
        Self { index: index.collect(), columns: columns.collect() }
    }

    pub(crate) fn position(&self, name: &str) -> Option<usize> {
        self.columns.get(name).map(|(position, _)| *position)
    }
}
