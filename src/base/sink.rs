//! Where the text of output files goes, as it is made.

use crate::base::diagnostic::Result;

/// A path below the output folder, with its content.
pub(crate) type File = (String, String);

/// Takes UTF-8 text by path. Paths lie below the output folder, and have `/` between their parts.
pub(crate) trait Sink: Send {
    /// Takes a whole file.
    fn add(&mut self, path: &str, text: &str) -> Result<()>;

    /// Takes the next piece of a file, which stays open until the run ends.
    fn append(&mut self, path: &str, text: &[u8]) -> Result<()>;

    /// Declares that the files which an earlier run wrote at or under `path` are to go, unless this run emits them too.
    fn own(&mut self, path: &str);
}
