//! Named changes to a rule base.
//!
//! ```
//! # let base = irin::RuleBase::from_toml(r#"
//! #     format = 1
//! #     classes = ["good", "fair", "bad"]
//! #     attributes.strength.range = [0, 80]
//! #     rules.R1 = { if.strength = "at least 30", then = { good = 0.5, fair = 0.3, bad = 0.2 } }
//! # "#)?;
//! let edited = base
//!     .edit()
//!     .constrain("R1", "good", 0.8, 1.0)
//!     .note("R1", "Grade C30 passes the standard.")
//!     .add("weak", [("strength", "below 30, fully at 20")], [("bad", 0.9)], 0.7)
//!     .lock("weak")
//!     .apply()?;
//! assert_eq!(edited.rules[0].belief, [0.8, 0.12, 0.08]);
//! # Ok::<(), irin::Error>(())
//! ```

mod beliefs;
mod editor;
mod effect;
mod knowledge;
mod names;
mod points;
mod rate;
mod stale;
mod threshold;
mod typed_beliefs;

pub(crate) use beliefs::tidy;
pub use editor::Editor;
pub(crate) use effect::is_effect;
pub(crate) use names::Names;
pub use points::STEP;
pub(crate) use rate::solve as solve_rates;
pub(crate) use stale::{after_hand_edits, follow_rules, follow_usual_points, is_same_training, usual_points};
pub use threshold::Threshold;
