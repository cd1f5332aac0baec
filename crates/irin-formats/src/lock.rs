//! Taking turns to read, change and save one file.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};

use same_file::Handle;

use crate::file::replaced_file;
use crate::{Error, Result};

/// The sole right to save a file, among all processes and threads that ask for it. It ends when dropped.
///
/// A save replaces the file, which may not exist yet, so the system's lock is held on a hidden file beside
/// it. One that a killed process leaves behind holds no lock, and the next save removes it.
#[derive(Debug)]
pub struct SaveLock(Option<(PathBuf, Handle)>);

impl SaveLock {
    /// Waits until no one else is saving the file at `path`, under any of its symbolic links.
    pub fn acquire(path: &Path) -> Result<Self> {
        let held = replaced_file(path).and_then(|file| file.map_or(Ok(None), |file| lock_beside(&file)));
        held.map(Self).map_err(|error| Error::writing(path, error))
    }
}

fn lock_beside(file: &Path) -> io::Result<Option<(PathBuf, Handle)>> {
    let name = file.file_name().unwrap_or_default().to_string_lossy();
    let path = file.with_file_name(format!(".{name}.lock"));
    loop {
        // Another user's lock file may be open to reading only, which is enough to lock it.
        let opened = (File::options().write(true).create(true).truncate(false).open(&path))
            .or_else(|refusal| File::open(&path).map_err(|_| refusal))?;
        match opened.lock() {
            // A file system without locks must not make saving impossible.
            Err(error) if error.kind() == io::ErrorKind::Unsupported => {}
            Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
            locked => locked?,
        }
        // The last holder removed the file that it held, so a lock counts only on the file that is there now.
        let held = Handle::from_file(opened)?;
        if Handle::from_path(&path).is_ok_and(|now| now == held) {
            return Ok(Some((path, held)));
        }
    }
}

impl Drop for SaveLock {
    fn drop(&mut self) {
        if let Some((path, held)) = &self.0 {
            let _ = fs::remove_file(path);
            // Closing alone would leave it locked in any child that was forked meanwhile.
            let _ = held.as_file().unlock();
        }
    }
}
