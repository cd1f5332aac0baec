//! The order of an ordered categorical column.

use arrow_array::cast::AsArray;

use super::TypedColumn;

/// Where polars lists an enum's categories, each as its length in bytes, a semicolon and its name.
const POLARS_KEYS: [&str; 2] = ["_PL_ENUM_VALUES2", "_PL_ENUM_VALUES"];

impl TypedColumn {
    /// Its categories from the lowest to the highest, if its type gives them an order.
    pub(crate) fn order(&self) -> Option<Vec<String>> {
        if let Some(listed) = POLARS_KEYS.iter().find_map(|&key| self.field.metadata().get(key)) {
            return polars_categories(listed);
        }
        self.field.dict_is_ordered().filter(|&ordered| ordered)?;
        let values = self.array.as_any_dictionary_opt()?.values();
        let field = self.field.as_ref().clone().with_data_type(values.data_type().clone());
        let values = Self::new(field.into(), values.clone());
        let mut names: Vec<String> =
            (0..values.rows()).filter_map(|at| values.name(at).map(String::from)).collect();
        // Parquet keeps the order only of a dictionary of text.
        if values.array.data_type().is_numeric() {
            let number = |name: &str| name.parse().unwrap_or(f64::NAN);
            names.sort_by(|a, b| number(a).total_cmp(&number(b)));
        }
        Some(names)
    }
}

fn polars_categories(mut listed: &str) -> Option<Vec<String>> {
    let mut names = Vec::new();
    while !listed.is_empty() {
        let (length, rest) = listed.split_once(';')?;
        let (name, rest) = rest.split_at_checked(length.parse().ok()?)?;
        names.push(name.into());
        listed = rest;
    }
    Some(names)
}
