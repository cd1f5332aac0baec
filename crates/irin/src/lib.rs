//! Belief rule bases that learn from small, imprecise, incomplete data.
//!
//! A [`Table`] holds cases: numbers, intervals, categories, belief distributions and missing cells.
//! A [`Dataset`] adds what is to be predicted. A [`Learner`] turns a data set into a [`RuleBase`],
//! which answers for new tables. A rule base is a checked [`Definition`], which is plain data that a
//! person or a program can write or edit.
//!
//! ```
//! use irin::learn::Compact;
//! use irin::{Column, Dataset, Learner, RuleBase, Table, Target};
//!
//! let density = Column::numbers(vec![2.1, 2.2, f64::NAN, 2.3, 2.6, 2.7, 2.8, 2.9]);
//! let quality = Target::classes(["bad", "bad", "bad", "bad", "good", "good", "good", "good"]);
//! let data = Dataset::new(Table::new([("density", density)])?, "quality", quality)?;
//!
//! let base = Compact::default().check()?.fit(&data)?;
//! println!("{base}");
//!
//! let case = Table::new([("density", Column::intervals(vec![2.7], vec![2.9]))])?;
//! assert_eq!(base.classes[base.predict(&case)?[0]].name, "good");
//! assert_eq!(RuleBase::from_toml(&base.to_toml())?, base);
//! # Ok::<(), irin::Error>(())
//! ```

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
