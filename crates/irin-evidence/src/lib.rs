//! Evidential reasoning (ER): combination, derivatives, interval bounds and assessments.
//!
//! A piece of evidence spreads belief over some grades. What it leaves unassigned is its ignorance. It has a
//! weight and, under the ER rule, a reliability; the ER algorithm is the case reliability = weight.
//!
//! [`Evidence`] borrows and checks a set of pieces, and then combines and differentiates them.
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

mod combine;
mod error;
mod evidence;
mod gradient;
mod state;
mod wide;

pub use combine::{Accumulator, Combined};
pub use error::{Error, Result};
pub use evidence::{BELIEF_TOLERANCE, Evidence};
pub use gradient::Gradient;
