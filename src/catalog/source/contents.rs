//! Reading each distinct file once. Regions repeat most schemas, byte for byte.

use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use bytes::Bytes;
use foldhash::HashMap;

use super::document::{self, Content, Kind};
use super::file;
use super::listing::Entry;
use super::strays::Resemblance;
use crate::base::diagnostic::Diagnostic;
use crate::base::limits;
use crate::base::parallel::lock;

type SharedRead = Arc<OnceLock<Result<Content, Diagnostic>>>;

#[derive(Default)]
pub(crate) struct Contents {
    by_stored_bytes: Mutex<HashMap<Bytes, SharedRead>>,
    /// One text can be packed and encoded in many ways.
    texts: Mutex<HashMap<Arc<str>, Arc<str>>>,
    bytes_taken_in: AtomicU64,
}

impl Contents {
    /// What the file holds; nothing once the files so far are past their limit.
    pub(super) fn of(&self, entry: &Entry) -> Option<Result<Content, Diagnostic>> {
        (!self.is_past_limit()).then(|| self.read(entry))
    }

    pub(super) fn is_past_limit(&self) -> bool {
        self.bytes_taken_in.load(Ordering::Relaxed) > limits::UNPACKED_BYTES
    }

    fn read(&self, entry: &Entry) -> Result<Content, Diagnostic> {
        let stored = Bytes::from(entry.stored_bytes()?);
        let slot = lock(&self.by_stored_bytes).entry(stored.clone()).or_default().clone();
        let content = slot.get_or_init(|| {
            let count = |bytes: usize| _ = self.bytes_taken_in.fetch_add(bytes as u64, Ordering::Relaxed);
            // They are held twice: as the key here, and as text.
            count(2 * stored.len());
            let bytes = entry.unpacked(&stored, &count)?;
            let faulty = |fault, text: &Arc<str>| {
                let resemblance = Resemblance::of(if text.is_empty() { &bytes } else { text.as_bytes() });
                Content::new(Kind::Faulty(fault, resemblance), text)
            };
            let content = match file::decode_counted(&entry.origin, &bytes, limits::DOCUMENT_BYTES, &count) {
                Ok(text) => document::classify(&entry.origin, &text).unwrap_or_else(|fault| faulty(fault, &text)),
                Err(fault) => faulty(fault, &Arc::default()),
            };
            let text = lock(&self.texts).entry(content.text.clone()).or_insert(content.text).clone();
            Ok(Content { text, ..content })
        });
        content.clone().map_err(|error| Diagnostic { file: Some(entry.origin.clone()), ..error })
    }
}
