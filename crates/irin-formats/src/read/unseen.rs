//! Categories that a model has never seen, which count as missing.

use irin::{Column, Value};

use super::spelling::counts;

/// The cells of one column that hold such categories.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Unseen {
    /// How many there are.
    pub rows: usize,
    /// The first.
    pub example: String,
}

impl Unseen {
    /// Those of a column that is in the model's spellings, if it has any.
    pub fn find(column: &Column<'_>, is_known: impl Fn(&str) -> bool) -> Option<Self> {
        let unseen: Vec<(&String, usize)> = match column {
            Column::Categories(words) if !words.names.iter().all(|name| is_known(name)) => words
                .names
                .iter()
                .zip(counts(words))
                .filter(|(name, rows)| *rows > 0 && !is_known(name))
                .collect(),
            Column::Values(values) => {
                let names = values
                    .iter()
                    .filter_map(|it| if let Value::Category(name) = it { Some(name) } else { None });
                names.filter(|name| !is_known(name)).map(|name| (name, 1)).collect()
            }
            _ => return None,
        };
        Some(Self { example: unseen.first()?.0.clone(), rows: unseen.iter().map(|it| it.1).sum() })
    }
}
