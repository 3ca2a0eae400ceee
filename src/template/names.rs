//! A table of the names in one section of a template. It also knows which names a transform, module or loop may add.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::template::document::{Entry, UNKNOWN_TEXT, Value};

/// The number of hexadecimal digits in the hash that SAM appends to some logical ids.
const HASH_LENGTH: usize = 10;

pub(super) struct NameTable<'t, T> {
    declared: HashMap<Cow<'t, str>, T>,
    /// The names that a transform, a module or a loop may add at deployment.
    patterns: Vec<NamePattern>,
}

/// A set of names of which only a part is known before deployment.
#[derive(Clone, PartialEq)]
pub(super) enum NamePattern {
    /// A known prefix and a known suffix, with any text between them.
    Between(String, String),
    /// A known prefix, followed by a hash of [`HASH_LENGTH`] digits.
    Hashed(String),
}

impl NamePattern {
    pub const ANY: Self = Self::Between(String::new(), String::new());

    /// The pattern for a name that contains [`UNKNOWN_TEXT`], or `None` if the name is fully known.
    pub fn of(name: &str) -> Option<Self> {
        let (start, rest) = name.split_once(UNKNOWN_TEXT)?;
        Some(Self::Between(start.to_owned(), rest.rsplit(UNKNOWN_TEXT).next().unwrap_or_default().to_owned()))
    }

    pub fn matches(&self, name: &str) -> bool {
        match self {
            Self::Between(start, end) => name.strip_prefix(start).is_some_and(|rest| rest.ends_with(end)),
            Self::Hashed(start) => (name.strip_prefix(start))
                .is_some_and(|hash| hash.len() == HASH_LENGTH && hash.bytes().all(|digit| digit.is_ascii_hexdigit())),
        }
    }
}

impl<'t, T> NameTable<'t, T> {
    pub fn new(entries: &'t [Entry], mut describe: impl FnMut(&'t Value) -> T) -> Self {
        let mut names = Self { declared: HashMap::default(), patterns: Vec::new() };
        for Entry { key, value, .. } in entries {
            match NamePattern::of(key) {
                _ if &**key == "Fn::Transform" => names.allow(NamePattern::ANY),
                Some(pattern) => names.allow(pattern),
                None => drop(names.declare(&**key, describe(value))),
            }
        }
        names
    }

    /// Adds a name, and returns whether it is new. An existing name keeps its first meaning.
    pub fn declare(&mut self, name: impl Into<Cow<'t, str>>, meaning: T) -> bool {
        let count = self.declared.len();
        self.declared.entry(name.into()).or_insert(meaning);
        self.declared.len() > count
    }

    pub fn allow(&mut self, pattern: NamePattern) {
        // Every lookup scans all patterns, so past this number any name is accepted. Only a template far beyond
        // CloudFormation's quotas has that many.
        const MOST: usize = 2000;
        if self.patterns.len() < MOST { self.patterns.push(pattern) } else { self.patterns[0] = NamePattern::ANY }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.declared.get(name)
    }

    /// Like [`get`](Self::get), but also returns the table's own copy of the name.
    pub fn entry(&self, name: &str) -> Option<(&str, &T)> {
        self.declared.get_key_value(name).map(|(name, meaning)| (&**name, meaning))
    }

    /// Whether the name is declared, or may be added by a transform, a module or a loop.
    pub fn may_have(&self, name: &str) -> bool {
        let may_be_added = || self.patterns.iter().any(|pattern| pattern.matches(name));
        self.declared.contains_key(name) || name.contains(UNKNOWN_TEXT) || may_be_added()
    }

    /// Whether nothing can add names at deployment.
    pub fn is_complete(&self) -> bool {
        self.patterns.is_empty()
    }

    pub fn iter(&self) -> impl ExactSizeIterator<Item = (&str, &T)> {
        self.declared.iter().map(|(name, meaning)| (&**name, meaning))
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.iter().map(|(name, _)| name)
    }
}
