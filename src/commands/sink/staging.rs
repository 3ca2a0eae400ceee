//! Changes a set of files all together or not at all. New files are written to a staging folder, and moved into place
//! once all are complete.

use std::fs::{self, File};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::TempDir;

use super::unwritable;
use crate::base::diagnostic::Result;

/// The prefix of every staging folder's name.
const PREFIX: &str = ".cfnforge-staging-";

/// The longest chain of symbolic links that is followed. Linux has the same limit.
const MOST_LINKS: usize = 40;

/// The staged files of one run. Dropping this value before [`commit`](Self::commit) has succeeded undoes every move.
pub(super) struct Staging {
    /// The staging folders. The first is in the output folder. A rename cannot cross file systems, so another staging
    /// folder is added when a symbolic link leads to another file system.
    asides: Vec<Aside>,
    /// How many moves have been planned.
    count: usize,
    /// The undo log: each path that was written or removed, with the backup of its earlier file, if there was a file.
    replaced: Vec<(PathBuf, Option<PathBuf>)>,
    made: MadeFolders,
}

/// A planned change to one file.
pub(super) struct Move {
    target: PathBuf,
    /// The number that serves as the file's name in the staging folder.
    number: usize,
    is_removal: bool,
}

/// A staging folder. The lock tells other runs that the folder is in use.
struct Aside {
    folder: TempDir,
    _lock: Option<File>,
}

/// Writes one file, whole or not at all. A device or a pipe is simply written to.
pub(crate) fn replace_file(path: &Path, text: &str) -> Result<()> {
    if path.exists() && !path.is_file() {
        return Ok(fs::write(path, text).map_err(unwritable(path))?);
    }
    let folder = path.parent().filter(|folder| !folder.as_os_str().is_empty());
    let mut staging = Staging::new(folder.unwrap_or(Path::new(".")))?;
    let replacement = staging.stage_text(path, text)?;
    staging.commit(&[replacement])
}

impl Staging {
    pub fn new(folder: &Path) -> Result<Self> {
        let mut staging = Self { asides: Vec::new(), count: 0, replaced: Vec::new(), made: MadeFolders::default() };
        staging.made.make(folder).and_then(|()| staging.add_aside(folder)).map_err(unwritable(folder))?;
        Ok(staging)
    }

    /// Plans to replace the file at `path`, and opens the file that takes its new text.
    pub fn stage(&mut self, path: &Path) -> io::Result<(Move, File)> {
        let replacement = self.plan(follow_links(path)?, false);
        let file = File::create(self.waiting_file(&replacement))?;
        match fs::metadata(&replacement.target) {
            Ok(earlier) if earlier.is_file() => file.set_permissions(earlier.permissions())?,
            Ok(earlier) if earlier.is_dir() => return Err(io::Error::other("it is a folder")),
            Ok(_) => return Err(io::Error::other("it is no regular file")),
            Err(_) => {}
        }
        Ok((replacement, file))
    }

    pub fn stage_text(&mut self, path: &Path, text: &str) -> Result<Move> {
        let staged = self.stage(path).and_then(|(planned, mut file)| file.write_all(text.as_bytes()).map(|()| planned));
        Ok(staged.map_err(unwritable(path))?)
    }

    /// Plans to remove a file, and the folders that this leaves empty.
    pub fn stage_removal(&mut self, path: PathBuf) -> Move {
        self.plan(path, true)
    }

    /// The path of the staged file that holds the new text of a planned move.
    pub fn waiting_file(&self, planned: &Move) -> PathBuf {
        self.in_aside(0, planned)
    }

    /// Makes the moves in order.
    pub fn commit(mut self, moves: &[Move]) -> Result<()> {
        for planned in moves {
            self.make_move(planned).map_err(unwritable(&planned.target))?;
        }
        self.replaced.clear();
        Ok(())
    }

    fn plan(&mut self, target: PathBuf, is_removal: bool) -> Move {
        self.count += 1;
        Move { target, number: self.count, is_removal }
    }

    fn add_aside(&mut self, parent: &Path) -> io::Result<()> {
        let lock = |folder: &Path| File::open(folder).ok().filter(|handle| handle.try_lock().is_ok());
        // A staging folder that is not locked was left by a run that was killed.
        for entry in fs::read_dir(parent).into_iter().flatten().flatten() {
            if entry.file_name().to_string_lossy().starts_with(PREFIX) && lock(&entry.path()).is_some() {
                let _ = fs::remove_dir_all(entry.path());
            }
        }
        let folder = tempfile::Builder::new().prefix(PREFIX).tempdir_in(parent)?;
        self.asides.push(Aside { _lock: lock(folder.path()), folder });
        Ok(())
    }

    fn in_aside(&self, aside: usize, planned: &Move) -> PathBuf {
        self.asides[aside].folder.path().join(planned.number.to_string())
    }

    fn make_move(&mut self, planned: &Move) -> io::Result<()> {
        let parent = planned.target.parent().unwrap_or(&planned.target);
        if !planned.is_removal {
            self.made.make(parent)?;
        }
        // The newest staging folder is tried first, since files below the same symbolic link are moved consecutively.
        for aside in (0..self.asides.len()).rev() {
            match self.move_from(aside, planned) {
                Err(error) if error.kind() == ErrorKind::CrossesDevices => {}
                outcome => return outcome,
            }
        }
        self.add_aside(parent)?;
        self.move_from(self.asides.len() - 1, planned)
    }

    fn move_from(&mut self, aside: usize, planned: &Move) -> io::Result<()> {
        let (target, new) = (&planned.target, self.in_aside(aside, planned));
        let earlier = target.exists().then(|| new.with_extension("earlier"));
        if planned.is_removal {
            if let Some(earlier) = earlier {
                fs::rename(target, &earlier)?;
                self.replaced.push((target.clone(), Some(earlier)));
            }
            // Removal stops at the first folder that is not empty. The output folder is never removed, because it holds
            // the staging folder.
            let _ = target.ancestors().skip(1).filter(|folder| folder.exists()).try_for_each(fs::remove_dir);
            return Ok(());
        }
        if aside > 0 {
            fs::copy(self.waiting_file(planned), &new)?;
        }
        // The backup is a link or a copy, so the old file stays in place until the rename. The file is thus never
        // missing, even if the run is killed.
        if let Some(earlier) = &earlier {
            fs::hard_link(target, earlier).or_else(|_| fs::copy(target, earlier).map(drop))?;
        }
        fs::rename(new, target)?;
        self.replaced.push((target.clone(), earlier));
        Ok(())
    }
}

impl Drop for Staging {
    fn drop(&mut self) {
        for (target, earlier) in self.replaced.iter().rev() {
            let _ = match earlier {
                // A removal may have taken the file's folder with it.
                Some(earlier) => target.parent().map_or(Ok(()), fs::create_dir_all).and(fs::rename(earlier, target)),
                None => fs::remove_file(target),
            };
        }
    }
}

/// The folders that a run has created. Dropping this value removes the folders that are still empty.
#[derive(Default)]
pub(super) struct MadeFolders(Vec<PathBuf>);

impl MadeFolders {
    pub fn make(&mut self, folder: &Path) -> io::Result<()> {
        let missing = folder.ancestors().take_while(|folder| !folder.as_os_str().is_empty() && !folder.is_dir());
        for folder in Vec::from_iter(missing).into_iter().rev() {
            let folder = follow_links(folder)?;
            fs::create_dir_all(&folder)?;
            self.0.push(folder);
        }
        Ok(())
    }
}

impl Drop for MadeFolders {
    fn drop(&mut self) {
        self.0.iter().rev().for_each(|folder| _ = fs::remove_dir(folder));
    }
}

/// Resolves a symbolic link to its target, which need not exist yet. Writing to the target leaves the link intact.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let mut path = path.to_owned();
    for _ in 0..MOST_LINKS {
        let Some((folder, target)) = path.parent().zip(fs::read_link(&path).ok()) else { return Ok(path) };
        path = folder.join(target);
    }
    Err(io::Error::other("its symbolic links form a circle"))
}
