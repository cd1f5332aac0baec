//! Whole files in and out. A file that is being replaced stays whole until its successor is complete.

use std::fs::{self, File};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use atomic_write_file::AtomicWriteFile;
use same_file::Handle;

use crate::{Error, Result, limits};

/// As many symbolic links as Linux follows.
const MOST_LINKS: usize = 40;

/// The regular file that writing to `path` would replace or make, at the end of any symbolic links. There is
/// none for a device, a pipe, or an open descriptor such as `/dev/stdout`.
pub(crate) fn replaced_file(path: &Path) -> io::Result<Option<PathBuf>> {
    let mut path = std::path::absolute(path)?;
    for _ in 0..MOST_LINKS {
        let (Some(folder), Some(name)) = (path.parent(), path.file_name()) else { return Ok(None) };
        let folder = folder.canonicalize()?;
        if folder == Path::new("/dev/fd") || (folder.starts_with("/proc") && folder.ends_with("fd")) {
            return Ok(None);
        }
        match fs::read_link(&path) {
            Ok(target) => path = folder.join(target),
            Err(_) if path.exists() && !path.is_file() => return Ok(None),
            Err(_) => return Ok(Some(folder.join(name))),
        }
    }
    Err(io::Error::other("too many levels of symbolic links"))
}

/// Opens what must not be replaced. Standard output is shared and not opened again, so that what is printed
/// later follows what is written here.
fn open_stream(path: &Path) -> io::Result<File> {
    let opened = Handle::from_file(File::options().append(true).open(path)?)?;
    Handle::stdout().ok().filter(|stdout| *stdout == opened).unwrap_or(opened).as_file().try_clone()
}

/// A file that takes the place of any old one only on [`commit`](Self::commit). Dropping it changes nothing.
#[derive(Debug)]
pub struct NewFile {
    path: PathBuf,
    sink: Sink,
}

#[derive(Debug)]
enum Sink {
    Atomic(AtomicWriteFile),
    /// A device, a pipe or an open descriptor, which must be written to and never replaced.
    Direct(File),
}

impl NewFile {
    /// Starts the file at `path`. A symbolic link is followed, and an old file's permissions are kept.
    pub fn create(path: &Path) -> Result<Self> {
        let sink = replaced_file(path).and_then(|file| match file {
            None => open_stream(path).map(Sink::Direct),
            Some(file) if file.metadata().is_ok_and(|old| old.permissions().readonly()) => {
                Err(io::Error::other("the file is read-only"))
            }
            Some(file) => AtomicWriteFile::options().read(true).open(file).map(Sink::Atomic),
        });
        Ok(Self { path: path.into(), sink: sink.map_err(|error| Error::writing(path, error))? })
    }

    /// Puts `bytes` before all that has been written. What has gone to a device or a pipe stays as it is.
    pub(crate) fn prepend(&mut self, bytes: &[u8]) -> Result<()> {
        let Sink::Atomic(written) = &mut self.sink else { return Ok(()) };
        let mut new = Self::create(&self.path)?;
        (written.rewind().and_then(|()| io::copy(&mut bytes.chain(written), &mut new)))
            .map_err(|error| Error::writing(&self.path, error))?;
        *self = new;
        Ok(())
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
