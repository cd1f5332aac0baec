//! Belief rule bases that learn from small, imprecise, incomplete data.
//!
//! A [`Table`] holds cases: numbers, intervals, categories, belief distributions and missing cells.
//! A [`Dataset`] adds what is to be predicted. A [`Learner`] turns a data set into a [`RuleBase`],
//! which answers for new tables. A rule base is a checked [`Definition`], which is plain data that a
//! person or a program can write or edit.

pub mod advise;
pub mod answer;
pub mod base;
mod chain;
pub mod diff;
pub mod edit;
mod error;
pub mod evaluate;
pub mod explain;
mod importance;
pub mod infer;
pub mod learn;
pub mod limits;
pub mod model_file;
mod progress;
mod simd;
pub mod table;
mod utility;
pub mod wording;

pub use base::{Definition, RuleBase};
pub use chain::Chain;
pub use error::{Error, Place, Result};
pub use learn::Learner;
pub use model_file::ModelFile;
pub use progress::{Monitor, Silent};
pub use table::{Column, Dataset, Table, Target, Value};
pub use utility::Utility;
