//! A file of a bundle, which is read when it is first needed, if ever.

use std::fmt;
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, OnceLock};

use super::document::{self, Kind};
use super::listing::{self, Entry};
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::ir::TypeName;

/// The bytes that the files of one bundle have unpacked to so far. A zip's own figures may be false.
pub(super) type UnpackedBytes = Arc<AtomicU64>;

pub(super) struct Deferred {
    pub entry: Arc<Entry>,
    /// The type that an index says it describes.
    listed_as: Option<TypeName>,
    unpacked: UnpackedBytes,
    text: OnceLock<Result<Arc<str>, Diagnostic>>,
}

impl Deferred {
    pub fn new(entry: Arc<Entry>, listed_as: Option<TypeName>, unpacked: &UnpackedBytes) -> Self {
        Self { entry, listed_as, unpacked: unpacked.clone(), text: OnceLock::new() }
    }

    pub fn text(&self) -> Result<&str, Diagnostic> {
        self.text.get_or_init(|| self.read()).as_deref().map_err(Clone::clone)
    }

    /// The text, which is not kept.
    pub fn read(&self) -> Result<Arc<str>, Diagnostic> {
        let origin = &self.entry.origin;
        if self.unpacked.load(Ordering::Relaxed) > limits::UNPACKED_BYTES {
            return Err(listing::past_unpacked_limit(origin));
        }
        let text = self.entry.text()?;
        self.unpacked.fetch_add(text.len() as u64, Ordering::Relaxed);
        let Some(listed_as) = &self.listed_as else { return Ok(text) };
        let content = document::classify(origin, &text)?;
        match content.kind {
            Kind::Schema(own) if own == *listed_as => Ok(content.text),
            _ => Err(Diagnostic::in_file(origin, format!("is no schema of {listed_as}, which the bundle lists it as"))),
        }
    }
}

impl fmt::Debug for Deferred {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Deferred").field(&self.entry.origin).finish()
    }
}
