//! A table that can be read again: a file that the command named, or an upload that is held in memory.

use std::path::PathBuf;

use irin_formats::ReadOptions;

use super::exchange::{Outcome, Refusal, Request};
use crate::words::file_name;

/// The largest file that a page may send.
pub(super) const UPLOAD_BYTES: usize = 100 << 20;

pub(super) fn too_large() -> String {
    format!("the file is larger than the limit of {} MB", UPLOAD_BYTES >> 20)
}

/// A table's file, and how to read it.
#[derive(Debug, Clone, PartialEq)]
pub struct TableFile {
    /// Where it is. For an upload this is only a name.
    pub path: PathBuf,
    /// How to read it. These hold an upload's bytes.
    pub options: ReadOptions,
}

impl TableFile {
    /// The file that came with a request.
    pub(super) fn uploaded(request: &Request) -> Outcome<Self> {
        let mut options = ReadOptions::default();
        options.layout.contents =
            Some(request.upload.clone().ok_or_else(|| Refusal::new("choose a file first"))?);
        Ok(Self { path: file_name(request.text("file")).into(), options })
    }

    pub(super) fn name(&self) -> String {
        file_name(&self.path)
    }

    /// Its name without the extension.
    pub(super) fn stem(&self) -> String {
        file_name(self.path.with_extension(""))
    }
}
