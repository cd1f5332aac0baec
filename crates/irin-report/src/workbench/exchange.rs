//! What the page's script sends, and what it gets back.

use std::collections::{BTreeMap, HashMap};
use std::fmt::Display;
use std::sync::Arc;

use irin_formats::cell::{self, Decimal};
use serde::{Deserialize, Serialize};

use super::text::{key, without_options};
use crate::html::Html;
use crate::words::capitalised;

/// A field gives no clue to its decimal mark, so `1,5` is read and `1,234` is refused.
pub(super) const DECIMAL: Decimal = Decimal::Unknown;

pub(super) type Outcome<T = Reply> = Result<T, Refusal>;

#[derive(Debug, Deserialize)]
pub(super) struct Request {
    /// The same only when the request is sent again, because its reply was lost.
    pub id: String,
    /// The path of the page that sent it.
    pub page: String,
    /// The document that the page shows.
    pub document: String,
    /// The version of it that the page shows.
    pub revision: u64,
    fields: HashMap<String, String>,
    /// The bytes of the file that the form holds. Its name is in the field `file`.
    #[serde(skip)]
    pub upload: Option<Arc<[u8]>>,
}

impl Request {
    /// A field's text. One that was not sent is blank.
    pub fn text(&self, field: &str) -> &str {
        self.untrimmed(field).trim()
    }

    /// A field that holds a name as the server wrote it.
    pub fn untrimmed(&self, field: &str) -> &str {
        self.fields.get(field).map_or("", String::as_str)
    }

    /// Whether the form has a field at all.
    pub fn sent(&self, field: &str) -> bool {
        self.fields.contains_key(field)
    }

    /// Whether a field is filled in, or a box is ticked.
    pub fn has(&self, field: &str) -> bool {
        !self.text(field).is_empty()
    }

    /// The number in a field, unless it is blank.
    pub fn optional(&self, field: &str) -> Outcome<Option<f64>> {
        let text = Some(self.text(field)).filter(|text| !text.is_empty());
        text.map(|text| cell::number(text, DECIMAL).map_err(|error| Refusal::of(field, error))).transpose()
    }

    pub fn number(&self, field: &str) -> Outcome<f64> {
        self.optional(field)?.ok_or_else(|| Refusal::of(field, "give a number"))
    }

    /// The item whose name's [`key`] a field holds, with its position.
    pub fn named<'i, T>(
        &self,
        field: &str,
        items: &'i [T],
        name: impl Fn(&T) -> &str,
    ) -> Outcome<(usize, &'i T)> {
        let found = items.iter().enumerate().find(|(_, item)| key(name(item)) == self.text(field));
        found.ok_or_else(|| Refusal::new(format!("there is no such {field} now")))
    }
}

#[derive(Debug, Clone, Default, Serialize)]
pub(super) struct Reply {
    /// New contents for the page's elements, by id.
    pub regions: BTreeMap<String, Html>,
    /// The document and the version that the page then shows, if it is brought up to date.
    pub version: Option<(String, u64)>,
    pub refusal: Option<Refusal>,
    /// The id of an element to bring into view and give the keyboard.
    pub focus: Option<String>,
    /// The path of a page to open.
    pub go: Option<String>,
    /// The address and the name of a file to download.
    pub download: Option<(String, String)>,
    #[serde(skip)]
    pub redraw: Redraw,
    /// What was done, in a sentence.
    #[serde(skip)]
    pub message: Option<String>,
    /// The name and the bytes of a file to hand over.
    #[serde(skip)]
    pub file: Option<(String, Vec<u8>)>,
}

/// How much of the page a reply must bring up to date, besides its own regions.
#[derive(Debug, Clone, Copy, Default, PartialEq, Eq)]
pub(super) enum Redraw {
    /// Nothing, since the document is as it was.
    #[default]
    Nothing,
    Toolbar,
    Page,
}

impl Reply {
    pub fn redrawing(redraw: Redraw) -> Self {
        Self { redraw, ..Self::default() }
    }

    pub fn going(path: &str) -> Self {
        Self { go: Some(path.into()), ..Self::default() }
    }

    pub fn handing(name: String, bytes: Vec<u8>) -> Self {
        Self { file: Some((name, bytes)), ..Self::default() }
    }

    pub fn focusing(self, id: &str) -> Self {
        Self { focus: Some(id.into()), ..self }
    }

    pub fn with(mut self, id: impl Into<String>, content: impl Into<Html>) -> Self {
        self.regions.insert(id.into(), content.into());
        self
    }

    pub fn saying(self, message: impl Into<String>) -> Self {
        Self { message: Some(message.into()), ..self }
    }

    pub fn refusing(self, refusal: Refusal) -> Self {
        Self { refusal: Some(refusal), ..self }
    }
}

/// Why an action was not done, in a sentence for the user.
#[derive(Debug, Clone, Serialize)]
pub(super) struct Refusal {
    pub problem: String,
    /// The field at fault, if there is one. The page puts its label before the problem.
    field: Option<String>,
    /// Whether the page can do nothing until it is loaded again.
    needs_reload: bool,
}

impl Refusal {
    pub fn new(problem: impl Display) -> Self {
        let problem =
            format!("{}.", capitalised(&without_options(&problem.to_string())).trim_end_matches('.'));
        Self { problem, field: None, needs_reload: false }
    }

    pub fn of(field: &str, problem: impl Display) -> Self {
        let problem = format!("{}.", without_options(&problem.to_string()).trim_end_matches('.'));
        Self { problem, field: Some(field.into()), needs_reload: false }
    }

    pub fn until_reloaded(problem: &str) -> Self {
        Self { needs_reload: true, ..Self::new(problem) }
    }

    pub fn unknown_action() -> Self {
        Self::new("there is no such action")
    }
}

impl<E: std::error::Error> From<E> for Refusal {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

impl From<Refusal> for Reply {
    fn from(refusal: Refusal) -> Self {
        Self::default().refusing(refusal)
    }
}
