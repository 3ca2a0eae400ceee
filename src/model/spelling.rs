//! Which names a type may have, and how a name that is illegal or taken is changed.

use foldhash::HashMap;
use heck::ToUpperCamelCase;

/// The name of the property type that all resources share.
pub(crate) const GLOBAL_TAG: &str = "Tag";

/// Why a type does not have the name that its schema suggests.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(crate) enum Rename {
    /// Consumers of the spec give the name a meaning of its own.
    Reserved,
    /// The name is not letters and digits, starting with a letter.
    Illegal,
    /// Another type has the name.
    Taken,
    /// The baseline has another name at the type's property path.
    Baseline,
}

impl Rename {
    /// The reason as a clause for a report entry.
    pub fn cause(self) -> &'static str {
        match self {
            Self::Reserved => "the spec reserves its name",
            Self::Illegal => "its name is not letters and digits",
            Self::Taken => "another type has its name",
            Self::Baseline => "the baseline gives it another name",
        }
    }
}

/// Names that consumers of the spec give a meaning of their own.
const RESERVED: [&str; 4] = [GLOBAL_TAG, "List", "Map", "None"];

/// Names are built from the names of enclosing types, so their length needs a limit.
const LONGEST_NAME: usize = 120;

/// The reason why no type may have this name, or `None` if the name is allowed.
pub(super) fn objection(name: &str) -> Option<Rename> {
    if RESERVED.contains(&name) {
        return Some(Rename::Reserved);
    }
    (!is_legal(name)).then_some(Rename::Illegal)
}

pub(crate) fn is_legal(name: &str) -> bool {
    name.len() <= LONGEST_NAME && is_word(name)
}

/// Whether a text is ASCII letters and digits, and starts with a letter.
pub(crate) fn is_word(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_alphabetic()) && text.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// Returns `name` if it is legal, and otherwise the closest legal name.
pub(super) fn legal(name: &str) -> String {
    if is_legal(name) {
        return name.to_owned();
    }
    let words = if name.bytes().all(|b| b.is_ascii_alphanumeric()) { name.into() } else { name.to_upper_camel_case() };
    let mut kept: String = words.chars().filter(char::is_ascii_alphanumeric).collect();
    if !kept.starts_with(|first: char| first.is_ascii_alphabetic()) {
        kept.insert_str(0, "Type");
    }
    kept.truncate(LONGEST_NAME);
    kept
}

/// The names given so far, each with the last number that was appended to it to resolve a conflict.
#[derive(Default)]
pub(crate) struct Taken(HashMap<String, usize>);

impl Taken {
    pub fn new(names: impl IntoIterator<Item = impl Into<String>>) -> Self {
        Self(names.into_iter().map(|name| (name.into(), 1)).collect())
    }

    pub fn has(&self, name: &str) -> bool {
        self.0.contains_key(name)
    }

    /// Takes `wanted` if it is free. Otherwise the name of the `owner` is put in front, or that of the `resource` for a
    /// reserved word. If that is taken too, a number is appended.
    pub fn grant(&mut self, wanted: &str, owner: &str, resource: &str) -> String {
        let mut text = legal(wanted);
        if RESERVED.contains(&&*text) {
            text = legal(&format!("{resource}{text}"));
        } else if self.has(&text) {
            text = legal(&format!("{owner}{text}"));
        }
        let stem = text.clone();
        while self.has(&text) || RESERVED.contains(&&*text) {
            let number = self.0.entry(stem.clone()).or_insert(1);
            *number += 1;
            text = format!("{}{number}", &stem[..stem.len().min(LONGEST_NAME - 8)]);
        }
        self.0.insert(text.clone(), 1);
        text
    }
}
