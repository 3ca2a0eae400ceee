//! A lock on an output folder, so that only one run writes there at a time.

use std::fs::{self, File, TryLockError};
use std::io::{self, ErrorKind};
use std::path::{Path, PathBuf};

use same_file::Handle;

use super::staging::MadeFolders;
use super::unwritable;
use crate::base::diagnostic::Result;

const FILE: &str = ".cfnforge-lock";

/// The right to write to a folder. The operating system releases the lock if the process is killed.
pub(crate) struct FolderLock {
    folder: PathBuf,
    _locked: Handle,
    /// The folders that were created to hold the lock file. They are removed again if the run leaves them empty.
    _made: MadeFolders,
}

impl FolderLock {
    /// Makes the folder if it is missing, and waits for its lock. Calls `on_wait` if another run holds the lock.
    pub fn acquire(folder: &Path, on_wait: impl Fn()) -> Result<Self> {
        let (path, mut made) = (folder.join(FILE), MadeFolders::default());
        loop {
            let locked = made.make(folder).and_then(|()| lock(&path, &on_wait)).map_err(unwritable(folder))?;
            // The previous holder deletes the lock file when it ends. A lock on a deleted file excludes no other run,
            // so the loop tries again unless the locked file is still the file at `path`.
            if Handle::from_path(&path).is_ok_and(|present| present == locked) {
                return Ok(Self { folder: folder.to_owned(), _locked: locked, _made: made });
            }
        }
    }

    pub fn folder(&self) -> &Path {
        &self.folder
    }
}

fn lock(path: &Path, on_wait: impl Fn()) -> io::Result<Handle> {
    let file = File::options().read(true).write(true).create(true).truncate(false).open(path)?;
    match file.try_lock() {
        Err(TryLockError::WouldBlock) => {
            on_wait();
            file.lock()?;
        }
        Err(TryLockError::Error(error)) if error.kind() != ErrorKind::Unsupported => return Err(error),
        _ => {}
    }
    Handle::from_file(file)
}

impl Drop for FolderLock {
    fn drop(&mut self) {
        let _ = fs::remove_file(self.folder.join(FILE));
    }
}
