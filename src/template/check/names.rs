//! The names in one section of a template: those that it declares, and those that something may add.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::template::document::{Entry, UNKNOWN_TEXT, Value};

/// How many hexadecimal digits SAM puts after a name.
const HASH_LENGTH: usize = 10;

pub(super) struct NameTable<'t, T> {
    declared: HashMap<Cow<'t, str>, T>,
    /// What a transform, a module or a loop may add.
    patterns: Vec<NamePattern>,
}

/// Names of which only a part is known before deployment.
#[derive(Clone, PartialEq)]
pub(super) enum NamePattern {
    /// Any text between a beginning and an end.
    Between(String, String),
    /// A hash after a beginning.
    Hashed(String),
}

impl NamePattern {
    pub const ANY: Self = Self::Between(String::new(), String::new());

    /// The names that text with [`UNKNOWN_TEXT`] in it stands for.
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

    /// Adds a name, and says whether it is new. One that is taken keeps its meaning.
    pub fn declare(&mut self, name: impl Into<Cow<'t, str>>, meaning: T) -> bool {
        let count = self.declared.len();
        self.declared.entry(name.into()).or_insert(meaning);
        self.declared.len() > count
    }

    pub fn allow(&mut self, pattern: NamePattern) {
        // Each lookup reads them all. There are more only in a template far past CloudFormation's quotas.
        const MOST: usize = 2000;
        if self.patterns.len() < MOST { self.patterns.push(pattern) } else { self.patterns[0] = NamePattern::ANY }
    }

    pub fn get(&self, name: &str) -> Option<&T> {
        self.declared.get(name)
    }

    /// As [`get`](Self::get), with the name as it is kept here.
    pub fn entry(&self, name: &str) -> Option<(&str, &T)> {
        self.declared.get_key_value(name).map(|(name, meaning)| (&**name, meaning))
    }

    /// Whether the name is declared, or may be by the time it is looked up.
    pub fn may_have(&self, name: &str) -> bool {
        let may_be_added = || self.patterns.iter().any(|pattern| pattern.matches(name));
        self.declared.contains_key(name) || name.contains(UNKNOWN_TEXT) || may_be_added()
    }

    /// Whether every name is known.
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
