//! The interface through which emitters write their output files, piece by piece.

use crate::base::diagnostic::Result;

/// A path below the output folder, with its content.
pub(crate) type File = (String, String);

/// Receives the UTF-8 text of output files. Paths are relative to the output folder, and have `/` between their parts.
pub(crate) trait Sink: Send {
    /// Writes a whole file.
    fn add(&mut self, path: &str, text: &str) -> Result<()>;

    /// Appends a piece to a file, which stays open until the run ends.
    fn append(&mut self, path: &str, text: &[u8]) -> Result<()>;

    /// Claims a file or folder for this run. Files that an earlier run wrote there are removed, unless this run writes
    /// them too.
    fn own(&mut self, path: &str);
}
