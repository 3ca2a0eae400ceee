//! Which template a handle came from. JSON has room only for its logical id, so the rest travels beside it.
//!
//! Whatever writes a handle as JSON notes it in a log of the thread. A [`Trace`] collects what is noted while it lives.
//! `json!` writes outside any trace, so its notes stay in the log until the next entry is added to a template.

use std::cell::RefCell;
use std::sync::atomic::{AtomicUsize, Ordering};

thread_local! {
    static LOG: RefCell<Vec<Mention>> = const { RefCell::new(Vec::new()) };
}

/// Tells a template and its clones from every other.
#[derive(Clone, Copy, PartialEq)]
pub(super) struct Serial(usize);

impl Serial {
    #[inline]
    pub fn next() -> Self {
        static NEXT: AtomicUsize = AtomicUsize::new(0);
        Self(NEXT.fetch_add(1, Ordering::Relaxed))
    }
}

/// The entry that a handle stands for.
#[derive(Clone, PartialEq)]
pub(super) struct Mention {
    pub template: Serial,
    pub section: &'static str,
    pub id: String,
}

/// The handles that a value was made from, each once. They are no part of its meaning, so all are equal.
#[derive(Clone, Default)]
pub(super) struct Mentions(pub Vec<Mention>);

impl Mentions {
    #[inline]
    pub fn of(template: Serial, section: &'static str, id: &str) -> Self {
        Self(vec![Mention { template, section, id: id.to_owned() }])
    }

    /// Everything that was noted outside a trace.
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

/// The length of the log when it started. Dropping it forgets what was noted since.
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
    // The log is gone only while the thread ends.
    let _ = LOG.try_with(|log| change(&mut log.borrow_mut()));
}
