//! What the page's script sends, and what it gets back.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;

use irin_formats::cell::{self, Decimal};
use serde::{Deserialize, Serialize};

use crate::html::Html;
use crate::words::capitalised;

/// A field gives no clue to its decimal mark, so `1,5` is read and `1,234` is refused.
pub(super) const DECIMAL: Decimal = Decimal::Unknown;

pub(super) type Outcome<T = Reply> = Result<T, Refusal>;

#[derive(Debug, Deserialize)]
pub(super) struct Request {
    /// The path of the page that sent it.
    pub page: String,
    /// The version of the document that the page shows.
    pub revision: u64,
    fields: HashMap<String, String>,
}

impl Request {
    /// A field's text. One that was not sent is blank.
    pub fn text(&self, field: &str) -> &str {
        self.fields.get(field).map_or("", |text| text.trim())
    }

    /// The number in a field, unless it is blank.
    pub fn optional(&self, field: &str) -> Outcome<Option<f64>> {
        let text = Some(self.text(field)).filter(|text| !text.is_empty());
        text.map(|text| cell::number(text, DECIMAL).map_err(|error| Refusal::of(field, error))).transpose()
    }

    pub fn number(&self, field: &str) -> Outcome<f64> {
        self.optional(field)?.ok_or_else(|| Refusal::of(field, format!("give a number for the {field}")))
    }

    /// The item whose position a field holds.
    pub fn item<'i, T>(&self, field: &str, items: &'i [T]) -> Outcome<(usize, &'i T)> {
        let found = self.text(field).parse().ok().and_then(|at: usize| Some((at, items.get(at)?)));
        found.ok_or_else(|| Refusal::new(format!("there is no such {field}")))
    }
}

#[derive(Debug, Default, Serialize)]
pub(super) struct Reply {
    /// New contents for the page's elements, by id.
    pub regions: BTreeMap<String, Html>,
    /// The version that the page then shows, if that has changed.
    pub revision: Option<u64>,
    refusal: Option<Refusal>,
}

impl Reply {
    pub fn with(mut self, id: impl Into<String>, content: impl Into<Html>) -> Self {
        self.regions.insert(id.into(), content.into());
        self
    }
}

/// Why an action was not done, in a sentence for the user.
#[derive(Debug, Serialize)]
pub(super) struct Refusal {
    pub problem: String,
    /// The field at fault, if there is one.
    field: Option<String>,
}

impl Refusal {
    pub fn new(problem: impl Display) -> Self {
        Self { problem: format!("{}.", capitalised(&problem.to_string()).trim_end_matches('.')), field: None }
    }

    pub fn of(field: &str, problem: impl Display) -> Self {
        Self { field: Some(field.into()), ..Self::new(problem) }
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..Self::default() }
    }
}
