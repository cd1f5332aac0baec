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
    is_new: bool,
}

impl SourceFile {
    /// A TOML file, with the text that was read from it. Saving replaces it only while it still holds that text.
    pub fn toml(path: &Path, text: String) -> Self {
        let target = path.canonicalize().ok().filter(|target| target.is_file());
        Self { path: path.into(), known: target.map(|target| (target, text)), is_new: false }
    }

    /// A file that is never written, such as a spreadsheet. Edits can still be downloaded as TOML.
    pub fn read_only(path: &Path) -> Self {
        Self { path: path.into(), known: None, is_new: false }
    }

    /// The name for a model that was trained here.
    pub(super) fn new(name: String) -> Self {
        Self { path: name.into(), known: None, is_new: true }
    }

    pub(super) fn name(&self) -> String {
        file_name(&self.path)
    }

    /// The name to offer for a copy.
    pub(super) fn copy_name(&self) -> String {
        format!("{}{}.toml", self.stem(), if self.is_new { "" } else { "-edited" })
    }

    /// Its name without the extension.
    pub(super) fn stem(&self) -> String {
        file_name(self.path.with_extension(""))
    }

    /// Whether the document has never been in a file.
    pub(super) fn is_new(&self) -> bool {
        self.is_new
    }

    pub(super) fn text(&self) -> Option<&str> {
        self.known.as_ref().map(|(_, text)| text.as_str())
    }

    /// The file as it now is, if something else has changed it and it can still be read.
    pub(super) fn newer(&self) -> Option<Self> {
        let (known, now) =
            (self.known.as_ref()?, Self::toml(&self.path, irin_formats::read_text(&self.path).ok()?));
        (now.known.as_ref()? != known).then_some(now)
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
                "nothing was saved, because something else has changed {name} since it was opened. Your edits are still \
                 here, and you can download a copy of them"
            )));
        }
        irin_formats::write_file(target, &new)?;
        *text = new;
        Ok(())
    }
}
