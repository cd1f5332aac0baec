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

mod node;
mod read;
mod read_rule;
mod syntax;
mod write;

use crate::{Result, RuleBase};

/// The version of the file format that this release writes, and the latest that it reads.
pub const FORMAT: i64 = 1;

/// A model file that has been read.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct ModelFile {
    /// The rule base that it holds.
    pub base: RuleBase,
    /// Where the base differs from what was typed, each with its line: a belief moved to meet a
    /// constraint, or an interval stretched to hold a belief. A file that irin wrote has none.
    pub notices: Vec<String>,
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
}

impl RuleBase {
    /// The text of a model file, from which [`from_toml`](Self::from_toml) gives back an equal base.
    pub fn to_toml(&self) -> String {
        write::model_file(self)
    }

    /// The base in the text of a model file. [`ModelFile::parse`] also gives the reader's notices.
    ///
    /// # Errors
    /// As for [`ModelFile::parse`].
    pub fn from_toml(text: &str) -> Result<Self> {
        Ok(ModelFile::parse(text)?.base)
    }
}
