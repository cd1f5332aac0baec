//! Whole files in and out. A file that is being replaced stays whole until its successor is complete.

use std::fs::{self, File};
use std::io::{self, Read, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;

use crate::{Error, Result, limits};

/// A file that takes the place of any old one only on [`commit`](Self::commit). Dropping it changes nothing.
#[derive(Debug)]
pub struct NewFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Atomic(AtomicWriteFile),
    /// A device or a pipe, which must be written to and never replaced.
    Direct(File),
}

impl NewFile {
    /// Starts the file at `path`. A symbolic link is followed, and an old file's permissions are kept.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = match fs::metadata(path) {
            Ok(old) if !old.is_file() => File::create(path).map(Sink::Direct),
            Ok(old) if old.permissions().readonly() => Err(io::Error::other("the file is read-only")),
            Ok(_) => fs::canonicalize(path).and_then(AtomicWriteFile::open).map(Sink::Atomic),
            Err(_) => AtomicWriteFile::open(path).map(Sink::Atomic),
        };
        Ok(Self { path: path.into(), sink: sink.map_err(|error| Error::writing(path, error))? })
    }

    /// Puts the finished file in place.
    pub fn commit(self) -> Result<()> {
        match self.sink {
            Sink::Atomic(file) => file.commit().map_err(|error| Error::writing(&self.path, error)),
            Sink::Direct(_) => Ok(()),
        }
    }
}

impl Write for NewFile {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match &mut self.sink {
            Sink::Atomic(file) => file.write(bytes),
            Sink::Direct(file) => file.write(bytes),
        }
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}

/// Writes a whole file, or leaves the old one as it was.
pub fn write_file(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let mut file = NewFile::create(path)?;
    file.write_all(contents.as_ref()).map_err(|error| Error::writing(path, error))?;
    file.commit()
}

/// Reads a TOML document, such as a model or an assessment: UTF-8, or UTF-16 with a byte order mark.
pub fn read_text(path: &Path) -> Result<String> {
    let name = path.display().to_string();
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(limits::DOCUMENT_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|error| Error::reading(&name, error))?;
    limits::check_bytes(&name, "the file", bytes.len(), limits::DOCUMENT_BYTES)?;
    match encoding_rs::UTF_8.decode(&bytes) {
        (text, _, false) => Ok(text.into_owned()),
        _ => Err(Error::content(name, "this is not a text file in UTF-8")),
    }
}
