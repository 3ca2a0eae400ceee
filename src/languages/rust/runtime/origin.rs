//! Tracks which template each handle came from, so that `Template::check` can find a handle from another template. The
//! JSON of a handle has room only for its logical id.
//!
//! Writing a handle as JSON adds it to a thread-local log, and a [`Trace`] collects the entries that are added while it
//! lives. `json!` runs outside any trace, so its handles stay in the log until the next entry is added to a template.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

thread_local! {
    static LOG: RefCell<Vec<Mention>> = const { RefCell::new(Vec::new()) };
}

/// A number that a template shares with its clones and with no other template.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Serial(usize);

impl Serial {
    #[inline]
    pub fn next() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// One use of a handle: the template, the section and the id of the entry that it stands for.
#[derive(Clone, PartialEq)]
pub(super) struct Mention {
    pub template: Serial,
    pub section: &'static str,
    pub id: String,
}

/// The handles that a value was made from, without duplicates. They do not affect the value's meaning, so any two lists
/// compare equal.
#[derive(Clone, Default)]
pub(super) struct Mentions(pub Vec<Mention>);

impl Mentions {
    #[inline]
    pub fn of(template: Serial, section: &'static str, id: &str) -> Self {
        Self(vec![Mention { template, section, id: id.to_owned() }])
    }

    /// Takes from the log all handles that were written outside any trace, such as by `json!`.
    #[inline]
    pub fn take_loose() -> Self {
        Trace(0).finish()
    }

    #[inline]
    pub fn note(&self) {
        if !self.0.is_empty() {
            with_log(&mut |log| log.extend_from_slice(&self.0));
        }
    }
}

impl PartialEq for Mentions {
    #[inline]
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

impl Eq for Mentions {}

impl std::fmt::Debug for Mentions {
    #[inline]
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str("..")
    }
}

/// A guard that finds out which handles a piece of code uses. Each handle logs itself when it is written as JSON. The
/// guard holds the length of that log at its start, and removes the later entries when it is dropped.
pub(super) struct Trace(usize);

impl Trace {
    #[inline]
    pub fn start() -> Self {
        let mut start = 0;
        with_log(&mut |log| start = log.len());
        Self(start)
    }

    #[inline]
    pub fn finish(self) -> Mentions {
        let mut distinct = Vec::new();
        with_log(&mut |log| {
            for mention in log.get(self.0..).unwrap_or_default() {
                if !distinct.contains(mention) {
                    distinct.push(mention.clone());
                }
            }
        });
        Mentions(distinct)
    }
}

impl Drop for Trace {
    #[inline]
    fn drop(&mut self) {
        with_log(&mut |log| log.truncate(self.0));
    }
}

#[inline]
fn with_log(change: &mut dyn FnMut(&mut Vec<Mention>)) {
    // Access to the log fails only while the thread is ending.
    let _ = LOG.try_with(|log| change(&mut log.borrow_mut()));
}
