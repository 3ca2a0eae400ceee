//! Compares an output with the files in its folder, for `--check`.

use std::io;
use std::path::Path;

use similar::algorithms::{Capture, Replace, lcs};

use super::{Destination, Emitted, FolderRecord};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::{limits, text};
use crate::catalog::source::file;

/// How much of a stale file's difference is shown.
const EXCERPT_LINES: usize = 12;
const LINE_WIDTH: usize = 200;

/// A file that is not as a build would leave it.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub struct StaleFile {
    /// The file, with what is wrong with it.
    pub problem: Diagnostic,
    /// The first lines that differ: `-` marks the folder's lines, and `+` the expected lines. The list is empty if the
    /// file is missing or is no longer generated.
    pub excerpt: Vec<String>,
}

/// Finds the stale files, and writes nothing.
#[derive(Default)]
pub(in crate::commands) struct StaleCheck(Vec<StaleFile>);

impl StaleFile {
    fn new(path: &Path, problem: &str) -> Self {
        Self { problem: Diagnostic::in_file(path.display(), problem), excerpt: Vec::new() }
    }
}

impl Destination for StaleCheck {
    type Writer = Vec<u8>;
    type Outcome = Vec<StaleFile>;

    fn start(&mut self, _: &Path) -> io::Result<Vec<u8>> {
        Ok(Vec::new())
    }

    fn end(&mut self, path: &Path, wanted: Vec<u8>) -> io::Result<()> {
        let wanted = String::from_utf8_lossy(&wanted);
        self.0.push(match file::read_text(path, limits::SPEC_BYTES) {
            Ok(present) if present.lines().eq(wanted.lines()) => return Ok(()),
            Ok(present) => StaleFile { excerpt: excerpt(&present, &wanted), ..StaleFile::new(path, "is out of date") },
            Err(_) if path.try_exists().is_ok_and(|exists| !exists) => StaleFile::new(path, "is missing"),
            Err(problem) => StaleFile { problem, excerpt: Vec::new() },
        });
        Ok(())
    }

    fn finish(mut self, emitted: &Emitted) -> Result<Vec<StaleFile>> {
        self.0.sort_by(|a, b| a.problem.cmp(&b.problem));
        let record = FolderRecord::of(&emitted.folder)?;
        let leftovers = emitted.leftovers(&record).into_iter().map(|name| emitted.folder.join(name));
        self.0.extend(
            leftovers.filter(|path| path.is_file()).map(|path| StaleFile::new(&path, "is no longer generated")),
        );
        Ok(self.0)
    }
}

fn excerpt(present: &str, wanted: &str) -> Vec<String> {
    const CONTEXT: usize = 2;
    // Only a window is compared, since a full diff of two 15 MB files can take minutes.
    const WINDOW: usize = 200;
    let first = present.lines().zip(wanted.lines()).take_while(|(a, b)| a == b).count();
    let start = first.saturating_sub(CONTEXT);
    let (old, new): (Vec<_>, Vec<_>) =
        (present.lines().skip(start).take(WINDOW).collect(), wanted.lines().skip(start).take(WINDOW).collect());
    // A line of an editor schema or a page can be very long, so it is shown from where it starts to differ.
    let (a, b) = (old.get(first - start).unwrap_or(&""), new.get(first - start).unwrap_or(&""));
    let same = a.chars().zip(b.chars()).take_while(|(a, b)| a == b).count();
    let hidden = if same > LINE_WIDTH / 2 { same - LINE_WIDTH / 4 } else { 0 };

    // The algorithm is called directly, since `similar`'s general entry point would compile all of its algorithms.
    let mut steps = Replace::new(Capture::new());
    let Ok(()) = lcs::diff_deadline_raw(&mut steps, &old, 0..old.len(), &new, 0..new.len(), None);
    let hunk = similar::group_diff_ops(steps.into_inner().into_ops(), CONTEXT).into_iter().next().unwrap_or_default();
    let lines = hunk.iter().flat_map(|op| op.iter_changes(&old, &new)).take(EXCERPT_LINES).map(|change| {
        let is_first = change.old_index().or(change.new_index()) == Some(first - start) && hidden > 0;
        let shown: String = if is_first {
            "…".chars().chain(change.value().chars().skip(hidden)).collect()
        } else {
            change.value().to_owned()
        };
        format!("{}{}", change.tag(), text::terminal(&text::abbreviate(&shown, LINE_WIDTH)))
    });
    [format!("@@ line {} @@", first + 1)].into_iter().chain(lines).collect()
}
