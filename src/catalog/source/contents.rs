//! Reads files, and unpacks and classifies identical files only once. Most schemas are the same in every region, byte
//! for byte.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;
use foldhash::HashMap;

use super::document::{self, FileContent, FileKind};
use super::file;
use super::listing::ListedFile;
use super::strays::Resemblance;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::parallel::lock;

type SharedRead = Arc<OnceLock<Result<FileContent, Diagnostic>>>;

#[derive(Default)]
pub(crate) struct ContentCache {
    by_stored_bytes: Mutex<HashMap<Bytes, SharedRead>>,
    /// One shared copy of each distinct text. Files whose stored bytes differ can still have the same text, if they are
    /// packed or encoded differently.
    texts: Mutex<HashMap<Arc<str>, Arc<str>>>,
    bytes_taken_in: AtomicU64,
}

impl ContentCache {
    /// Reads and classifies a file. Returns `None` once the files read so far exceed the limit on unpacked bytes.
    pub(super) fn of(&self, entry: &ListedFile) -> Option<Result<FileContent, Diagnostic>> {
        (!self.is_past_limit()).then(|| self.read(entry))
    }

    pub(super) fn is_past_limit(&self) -> bool {
        self.bytes_taken_in.load(Ordering::Relaxed) > limits::UNPACKED_BYTES
    }

    fn read(&self, entry: &ListedFile) -> Result<FileContent, Diagnostic> {
        let stored = Bytes::from(entry.stored_bytes()?);
        let slot = lock(&self.by_stored_bytes).entry(stored.clone()).or_default().clone();
        let content = slot.get_or_init(|| {
            let count = |bytes: usize| _ = self.bytes_taken_in.fetch_add(bytes as u64, Ordering::Relaxed);
            // The bytes count twice, because they are held both as the map's key and as text.
            count(2 * stored.len());
            let bytes = entry.unpacked(&stored, &count)?;
            let faulty = |fault, text: &Arc<str>| {
                let resemblance = Resemblance::of(if text.is_empty() { &bytes } else { text.as_bytes() });
                FileContent::new(FileKind::Faulty(fault, resemblance), text)
            };
            let content = match file::decode_counted(&entry.origin, &bytes, limits::DOCUMENT_BYTES, &count) {
                Ok(text) => document::classify(&entry.origin, &text).unwrap_or_else(|fault| faulty(fault, &text)),
                Err(fault) => faulty(fault, &Arc::default()),
            };
            let text = lock(&self.texts).entry(content.text.clone()).or_insert(content.text).clone();
            Ok(FileContent { text, ..content })
        });
        content.clone().map_err(|error| Diagnostic { file: Some(entry.origin.clone()), ..error })
    }
}
