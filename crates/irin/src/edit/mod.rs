//! Named changes to a rule base.

mod beliefs;
mod names;

pub(crate) use beliefs::tidy;
pub(crate) use names::Names;
