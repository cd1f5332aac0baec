//! The model file: one TOML text that is both the saved model and what an expert edits.
//!
//! ```
//! use irin::RuleBase;
//!
//! let base = RuleBase::from_toml(
//!     r#"
//!     format = 1
//!     target = "bearing"
//!     classes = ["sound", "worn"]
//!
//!     [rules.cool]
//!     if.temperature = "Normal"
//!     then = { sound = 1 }
//!
//!     [rules.hot]
//!     if.temperature = "Hot"
//!     then = { sound = 0.1, worn = 0.8 }
//!
//!     [attributes.temperature]
//!     levels = { Normal = 60, Hot = 95 }
//!     "#,
//! )?;
//! assert_eq!(RuleBase::from_toml(&base.to_toml())?, base);
//! # Ok::<(), irin::Error>(())
//! ```

mod as_saved;
mod comments;
mod knowledge;
mod node;
mod outcome;
mod read;
mod read_condition;
mod read_points;
mod read_rule;
mod records;
mod reviews;
pub mod sheet;
mod stated;
mod syntax;
mod write;

use std::fmt;

pub(crate) use read_condition::condition_from_text;
pub(crate) use write::test_text;

use crate::base::{Activation, Attribute, Combination};
use crate::{Definition, Result, RuleBase};

/// The latest version of the file format. A base is written in the [earliest that can hold it](Definition::format).
pub const FORMAT: i64 = 2;

/// A model file that has been read.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ModelFile {
    /// The rule base that it holds.
    pub base: RuleBase,
    /// Where the base differs from what was typed, each with its line: a belief moved to meet a
    /// constraint, an interval moved to hold a belief, or beliefs turned into points.
    pub notices: Vec<Notice>,
}

/// A change that reading made to what was typed.
#[derive(Debug, Clone, PartialEq, Eq)]
pub struct Notice {
    /// The line that caused it, counted from 1.
    pub line: usize,
    /// What changed, and why.
    pub change: String,
}

impl fmt::Display for Notice {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "line {}: {}", self.line, self.change)
    }
}

impl ModelFile {
    /// Reads the text of a model file.
    ///
    /// # Errors
    /// [`Error::ModelFile`](crate::Error::ModelFile), with the line at fault and what is allowed, or
    /// [`Error::Limit`](crate::Error::Limit).
    pub fn parse(text: &str) -> Result<Self> {
        read::model_file(text)
    }

    /// Whether a text holds any comment. irin writes none of its own.
    pub fn has_comments(text: &str) -> bool {
        comments::any_in(text)
    }
}

impl RuleBase {
    /// The text of a model file, from which [`from_toml`](Self::from_toml) gives back an equal base.
    pub fn to_toml(&self) -> String {
        write::model_file(self, write::Order::RulesFirst)
    }

    /// As [`to_toml`](Self::to_toml), with the comments of `original`, the text that this base was edited
    /// or retrained from. Each comment stays with its rule or key; those of a removed rule go to the end.
    ///
    /// # Errors
    /// If `original` is not a valid model file.
    pub fn to_toml_over(&self, original: &str) -> Result<String> {
        let file = ModelFile::parse(original)?;
        let unchanged = file.base == *self && file.notices.is_empty();
        Ok(if unchanged { original.into() } else { comments::write_over(self, original) })
    }

    /// The base in the text of a model file. [`ModelFile::parse`] also gives the reader's notices.
    ///
    /// # Errors
    /// As for [`ModelFile::parse`].
    pub fn from_toml(text: &str) -> Result<Self> {
        Ok(ModelFile::parse(text)?.base)
    }
}

impl Definition {
    /// The earliest version of the file format that can hold it.
    pub fn format(&self) -> i64 {
        let later = self.gives_points()
            || self.positive.is_some()
            || !self.reviews.is_empty()
            || self.validation.is_some()
            || !self.earlier_tables.is_empty()
            || !self.error_costs.are_alike()
            || self.classes.iter().any(|class| class.share.is_some())
            || self.attributes.iter().any(Attribute::has_knowledge)
            || self.rules.iter().any(|rule| rule.found.is_some());
        if later { 2 } else { 1 }
    }
}

impl Activation {
    /// Its name in a model file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Normalised => "normalised",
            Self::Absolute => "absolute",
            Self::Points => "points",
        }
    }
}

impl Combination {
    /// Its name in a model file.
    pub fn name(self) -> &'static str {
        match self {
            Self::Beliefs => "beliefs",
            Self::Ends => "ends",
        }
    }
}
