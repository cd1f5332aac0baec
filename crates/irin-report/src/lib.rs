//! Figures, reports and the workbench, for irin.
//!
//! A [`Report`] writes a model or an assessment up as HTML. A [`Workbench`] serves the same drawings to a
//! browser, with forms that change them. A [`Figure`] is a picture for a file of its own.
//!
//! ```
//! let base = irin::RuleBase::from_toml(
//!     r#"
//!     format = 1
//!     classes = ["good", "bad"]
//!     attributes.strength.range = [0, 80]
//!     rules.R1 = { if.strength = "at least 30", then = { good = 0.9 } }
//!     "#,
//! )?;
//! let page = irin_report::Report::model(&base).page();
//! assert!(page.contains("<b>strength</b> is at least 30"));
//! # Ok::<(), irin::Error>(())
//! ```

mod assessment;
mod draw;
mod figure;
mod html;
mod model;
mod report;
mod table;
mod words;
mod workbench;

pub use assessment::wording as assessment_wording;
pub use figure::{DrawError, Figure};
pub use report::Report;
pub use workbench::{Predict, Server, SourceFile, TableFile, Workbench};
