//! The versions of a document that is being edited.

use std::collections::VecDeque;

/// Older versions than this many are forgotten.
const MOST_STEPS: usize = 200;

#[derive(Debug)]
pub(super) struct History<T> {
    current: T,
    saved: T,
    past: VecDeque<T>,
    /// What the last step changed, if further changes to it should join that step.
    open_step: Option<String>,
    revision: u64,
}

impl<T: Clone> History<T> {
    pub fn new(saved: T) -> Self {
        Self { current: saved.clone(), saved, past: VecDeque::new(), open_step: None, revision: 0 }
    }

    pub fn current(&self) -> &T {
        &self.current
    }

    /// The version in the file.
    pub fn saved(&self) -> &T {
        &self.saved
    }

    /// A number that changes whenever the current version does.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Makes a new version current. Changes in a row to the same `subject`, such as the keystrokes of one
    /// number, are undone together.
    pub fn push(&mut self, next: T, subject: Option<String>) {
        let previous = std::mem::replace(&mut self.current, next);
        if subject.is_none() || subject != self.open_step {
            self.past.push_back(previous);
        }
        if self.past.len() > MOST_STEPS {
            self.past.pop_front();
        }
        self.open_step = subject;
        self.revision += 1;
    }

    /// The version to which a change to `subject` applies: the one before its step, if that step is still open.
    pub fn before(&self, subject: &str) -> &T {
        self.past.back().filter(|_| self.is_open(subject)).unwrap_or(&self.current)
    }

    /// Takes back the last step, if it is still open for `subject`.
    pub fn abandon(&mut self, subject: &str) {
        if self.is_open(subject) {
            self.undo();
        }
    }

    fn is_open(&self, subject: &str) -> bool {
        self.open_step.as_deref() == Some(subject)
    }

    pub fn can_undo(&self) -> bool {
        !self.past.is_empty()
    }

    pub fn undo(&mut self) {
        if let Some(previous) = self.past.pop_back() {
            (self.current, self.open_step) = (previous, None);
            self.revision += 1;
        }
    }

    pub fn mark_saved(&mut self) {
        (self.saved, self.open_step) = (self.current.clone(), None);
    }
}
