//! Evidential reasoning (ER): combination, derivatives, interval bounds and assessments.
//!
//! A piece of evidence spreads belief over some grades. What it leaves unassigned is its ignorance. It has a
//! weight and, under the ER rule, a reliability; the ER algorithm is the case reliability = weight.
//!
//! - [`Evidence`] borrows and checks a set of pieces. It combines them, differentiates the result, traces the
//!   result's ignorance to its sources, and plans which pieces to investigate.
//! - [`Batch`] combines many such sets at once.
//! - [`IntervalEvidence`] bounds the result when beliefs are known only to intervals.
//! - [`assessment`] scores alternatives on a tree of named criteria, and reads and edits its TOML files.
//!
//! ```
//! use irin_evidence::Evidence;
//!
//! // Two pieces over two grades. They agree, and each is half ignorant.
//! let evidence = Evidence::new(&[0.5, 0.0, 0.5, 0.0], &[0.5, 0.5], None)?;
//! let result = evidence.combine()?;
//! assert!((result.ignorance - 5.0 / 12.0).abs() < 1e-15);
//! # Ok::<(), irin_evidence::Error>(())
//! ```

pub mod assessment;
mod batch;
mod bounds;
pub mod budget;
mod combine;
mod error;
mod evidence;
mod gradient;
mod network;
mod others;
mod state;
mod trace;
mod wide;

pub use batch::Batch;
pub use bounds::{Bounds, IntervalEvidence, Range};
pub use combine::{Accumulator, Combined};
pub use error::{Error, Result};
pub use evidence::{BELIEF_TOLERANCE, Evidence};
pub use gradient::Gradient;
pub use trace::Trace;
