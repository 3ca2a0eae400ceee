//! The names of definitions, and the table that lets equal definitions share one name.
//!
//! Resource types repeat the same tags, ARNs and lists many times over, and writing each only once makes the file a
//! third smaller. Types are defined on several threads in any order, so a definition gets its name only when it is
//! written, which happens in sorted order. The names therefore never depend on the threads.

use std::collections::HashMap;
use std::collections::hash_map::Entry;
use std::hash::{BuildHasher, Hash, Hasher};
use std::sync::{Arc, OnceLock};

/// The key of a schema in `$defs`. The default is a name that is not chosen yet. Choosing it also chooses it for all
/// its clones, and so for every reference that was made beforehand.
#[derive(Clone, Default)]
pub(super) struct DefinitionName(Arc<OnceLock<String>>);

impl DefinitionName {
    pub fn is_chosen(&self) -> bool {
        self.0.get().is_some()
    }

    /// Sets the name, unless it is already chosen.
    pub fn choose(&self, name: String) {
        self.0.get_or_init(|| name);
    }

    pub fn as_str(&self) -> &str {
        self.0.get().expect("a definition is named before any definition that refers to it is written")
    }
}

impl<T: Into<String>> From<T> for DefinitionName {
    fn from(name: T) -> Self {
        Self(Arc::new(name.into().into()))
    }
}

impl Hash for DefinitionName {
    fn hash<H: Hasher>(&self, hasher: &mut H) {
        self.as_str().hash(hasher);
    }
}

/// The shared definitions that have been written so far.
///
/// Only a keyed 64-bit hash of each is kept, so that memory does not grow with the output. For all of AWS's types, the
/// chance that two different definitions have the same hash is about one in fifty billion.
#[derive(Default)]
pub(super) struct SharedNames(HashMap<u64, usize>);

impl SharedNames {
    /// Chooses the name of a definition, and tells whether it has to be written. It does not if an equal one has been.
    pub fn assign(&mut self, name: &DefinitionName, definition: &impl Hash) -> bool {
        let (count, hash) = (self.0.len(), self.0.hasher().hash_one(definition));
        let entry = self.0.entry(hash);
        let is_new = matches!(entry, Entry::Vacant(_));
        name.choose(short_name(*entry.or_insert(count)));
        is_new
    }
}

/// A different short name for each number. It starts with a lower-case letter and has no dot, unlike any other
/// definition's name.
fn short_name(number: usize) -> String {
    const CHARACTERS: &[u8] = b"abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789";
    const LOWER_CASE: usize = 26;
    let (mut name, mut rest) = (String::from(char::from(CHARACTERS[number % LOWER_CASE])), number / LOWER_CASE);
    while rest > 0 {
        name.push(CHARACTERS[rest % CHARACTERS.len()].into());
        rest /= CHARACTERS.len();
    }
    name
}
