//! Progress of long work, and the way to stop it.

use std::ops::ControlFlow;

use crate::{Error, Result};

/// Hears how long work is going, and may stop it.
///
/// Calls come often and from any thread, so they should be cheap.
pub trait Monitor: Sync {
    /// Reports that `fraction` of the work, from 0 to 1, is done. Breaking makes the work fail with
    /// [`Error::Interrupted`].
    fn progress(&self, fraction: f64) -> ControlFlow<()>;
}

/// A monitor that shows nothing and never interrupts.
#[derive(Debug, Clone, Copy, Default)]
pub struct Silent;

impl Monitor for Silent {
    fn progress(&self, _fraction: f64) -> ControlFlow<()> {
        ControlFlow::Continue(())
    }
}

impl<F: Fn(f64) -> ControlFlow<()> + Sync> Monitor for F {
    fn progress(&self, fraction: f64) -> ControlFlow<()> {
        self(fraction)
    }
}

impl dyn Monitor + '_ {
    /// Reports progress, and turns a request to stop into an error.
    pub(crate) fn check(&self, fraction: f64) -> Result<()> {
        self.progress(fraction).continue_value().ok_or(Error::Interrupted)
    }
}
