//! Long work on threads of its own, so that the page can show its progress and cancel it.

use std::ops::ControlFlow;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, AtomicU32, Ordering};
use std::thread::JoinHandle;

use askama::Template;
use irin::Monitor;

use super::exchange::{Outcome, Refusal};
use crate::html::Html;

/// Work that is under way. Dropping it stops the work at its next report.
pub(super) struct Job<T> {
    /// What is being done, such as "Training".
    pub title: &'static str,
    progress: Arc<Progress>,
    thread: Option<JoinHandle<Outcome<T>>>,
}

#[derive(Default)]
struct Progress {
    percent: AtomicU32,
    is_cancelled: AtomicBool,
}

impl Monitor for Progress {
    fn progress(&self, fraction: f64) -> ControlFlow<()> {
        self.percent.fetch_max((100.0 * fraction) as u32, Ordering::Relaxed);
        if self.is_cancelled.load(Ordering::Relaxed) {
            ControlFlow::Break(())
        } else {
            ControlFlow::Continue(())
        }
    }
}

#[derive(Template)]
#[template(path = "workbench/job.html", blocks = ["bar"])]
struct Dialog {
    title: &'static str,
    percent: u32,
}

impl<T: Send + 'static> Job<T> {
    /// The work gets a pool of its own, since the server may be using the only thread of the caller's.
    pub fn start(
        title: &'static str,
        work: impl FnOnce(&dyn Monitor) -> Outcome<T> + Send + 'static,
    ) -> Outcome<Self> {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(rayon::current_num_threads()).build()?;
        let progress = Arc::new(Progress::default());
        let monitor = Arc::clone(&progress);
        let thread = std::thread::Builder::new().spawn(move || pool.install(|| work(&*monitor)))?;
        Ok(Self { title, progress, thread: Some(thread) })
    }

    /// The result, once, when the work has ended.
    pub fn result(&mut self) -> Option<Outcome<T>> {
        let ended = self.thread.take_if(|thread| thread.is_finished())?.join();
        Some(ended.unwrap_or_else(|_| Err(Refusal::new("the work stopped at a fault in irin itself"))))
    }

    fn view(&self) -> Dialog {
        Dialog { title: self.title, percent: self.progress.percent.load(Ordering::Relaxed) }
    }

    pub fn dialog(&self) -> Html {
        Html::of(&self.view())
    }

    pub fn bar(&self) -> Html {
        Html::of(&self.view().as_bar())
    }
}

impl<T> Drop for Job<T> {
    fn drop(&mut self) {
        self.progress.is_cancelled.store(true, Ordering::Relaxed);
    }
}
