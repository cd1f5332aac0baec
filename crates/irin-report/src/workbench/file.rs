//! The one file that the workbench may write.

use std::path::{Path, PathBuf};

use super::exchange::{Outcome, Refusal};
use crate::words::file_name;

/// The file that a workbench was started on.
#[derive(Debug, Clone)]
pub struct SourceFile {
    path: PathBuf,
    /// Where the path led and what was there, when it was last read or written. `None` if it cannot be saved.
    known: Option<(PathBuf, String)>,
}

impl SourceFile {
    /// A TOML file, with the text that was read from it. Saving replaces it only while it still holds that text.
    pub fn toml(path: &Path, text: String) -> Self {
        let target = path.canonicalize().ok().filter(|target| target.is_file());
        Self { path: path.into(), known: target.map(|target| (target, text)) }
    }

    /// A file that is never written, such as a spreadsheet. Edits can still be downloaded as TOML.
    pub fn read_only(path: &Path) -> Self {
        Self { path: path.into(), known: None }
    }

    pub(super) fn name(&self) -> String {
        file_name(&self.path)
    }

    /// The name to offer for a copy.
    pub(super) fn copy_name(&self) -> String {
        format!("{}-edited.toml", file_name(self.path.with_extension("")))
    }

    pub(super) fn text(&self) -> Option<&str> {
        self.known.as_ref().map(|(_, text)| text.as_str())
    }

    pub(super) fn save(&mut self, new: String) -> Outcome<()> {
        let name = self.name();
        let Some((target, text)) = &mut self.known else {
            return Err(Refusal::new(format!("the workbench cannot write {name}; download a copy instead")));
        };
        let _lock = irin_formats::SaveLock::acquire(target)?;
        let in_place = self.path.canonicalize().is_ok_and(|now| now == *target && now.is_file());
        if !in_place || irin_formats::read_text(target).ok().as_ref() != Some(text) {
            return Err(Refusal::new(format!(
                "nothing was saved, because something else has changed {name} since it was opened. Download a copy \
                 to keep your edits"
            )));
        }
        irin_formats::write_file(target, &new)?;
        *text = new;
        Ok(())
    }
}
