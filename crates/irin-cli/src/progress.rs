//! A progress bar on standard error, for work that turns out to be long.

use std::io::{self, IsTerminal};
use std::ops::ControlFlow;
use std::sync::atomic::{AtomicU64, Ordering};
use std::time::{Duration, Instant};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};

use crate::output::note;

const STEPS: u64 = 1_000;
/// Quicker work shows nothing.
const QUIET_START: Duration = Duration::from_millis(500);
/// A log cannot redraw a bar, so it gets a line this often.
const SECONDS_BETWEEN_LOG_LINES: u64 = 10;

/// Shows how far one piece of work has got. The bar goes when this is dropped.
#[derive(Debug)]
pub struct Progress {
    doing: &'static str,
    started: Instant,
    bar: Option<ProgressBar>,
    lines_logged: AtomicU64,
}

impl Progress {
    /// Starts on work described as `doing`, such as "Training".
    pub fn new(doing: &'static str) -> Self {
        let bar = io::stderr().is_terminal().then(|| {
            let style = ProgressStyle::with_template("{msg} {bar:30} {percent}% {elapsed}")
                .unwrap_or_else(|_| ProgressStyle::default_bar());
            ProgressBar::new(STEPS)
                .with_style(style)
                .with_message(doing)
                .with_finish(ProgressFinish::AndClear)
        });
        Self { doing, started: Instant::now(), bar, lines_logged: AtomicU64::new(0) }
    }

    /// Shows that `fraction` of the work is done.
    pub fn show(&self, fraction: f64) {
        let elapsed = self.started.elapsed();
        let lines_due = elapsed.as_secs() / SECONDS_BETWEEN_LOG_LINES;
        match &self.bar {
            Some(bar) if elapsed > QUIET_START => bar.set_position((fraction * STEPS as f64) as u64),
            None if self.lines_logged.fetch_max(lines_due, Ordering::Relaxed) < lines_due => {
                note(format!("{}: {:.0}%", self.doing, 100.0 * fraction));
            }
            _ => {}
        }
    }
}

impl irin::Monitor for Progress {
    fn progress(&self, fraction: f64) -> ControlFlow<()> {
        self.show(fraction);
        ControlFlow::Continue(())
    }
}
