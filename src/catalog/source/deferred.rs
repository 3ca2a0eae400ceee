//! A file of the enhanced bundle, which is read only when it is first needed.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::document::{self, FileKind};
use super::listing::{self, ListedFile};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::ir::TypeName;

/// Counts the bytes unpacked so far from one bundle. The sizes that a zip declares cannot be trusted.
pub(super) type UnpackedBytes = Arc<AtomicU64>;

pub(super) struct Deferred {
    pub entry: Arc<ListedFile>,
    /// The type that an index lists this file for. `None` if the file is itself an index.
    listed_as: Option<TypeName>,
    unpacked: UnpackedBytes,
    text: OnceLock<Result<Arc<str>, Diagnostic>>,
}

impl Deferred {
    pub fn new(entry: Arc<ListedFile>, listed_as: Option<TypeName>, unpacked: &UnpackedBytes) -> Self {
        Self { entry, listed_as, unpacked: unpacked.clone(), text: OnceLock::new() }
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        self.text.get_or_init(|| self.read()).as_deref().map_err(Clone::clone)
    }

    /// Reads the text without caching it.
    pub fn read(&self) -> Result<Arc<str>, Diagnostic> {
        let origin = &self.entry.origin;
        if self.unpacked.load(Ordering::Relaxed) > limits::UNPACKED_BYTES {
            return Err(listing::past_unpacked_limit(origin));
        }
        let text = self.entry.text()?;
        self.unpacked.fetch_add(text.len() as u64, Ordering::Relaxed);
        let Some(listed_as) = &self.listed_as else { return Ok(text) };
        let content = document::classify(origin, &text)?;
        if matches!(&content.kind, FileKind::Schema(own) if own == listed_as) {
            return Ok(content.text);
        }
        Err(Diagnostic::in_file(origin, format!("is not a schema of {listed_as}, but the bundle lists it as one")))
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Deferred").field(&self.entry.origin).finish()
    }
}
