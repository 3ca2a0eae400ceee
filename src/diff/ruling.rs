//! A ruling is what a rule says about one pair, before the walk gives it a path. The shared wording is here too.

use std::collections::BTreeSet;
use std::fmt::Display;

use super::{DiffAudience, DiffChange};
use crate::base::codes::Explanation;
use crate::base::text;

/// The answer to a question that the schemas may leave open.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(super) enum Answer {
    No,
    Maybe,
    Yes,
}

impl From<bool> for Answer {
    fn from(yes: bool) -> Self {
        if yes { Self::Yes } else { Self::No }
    }
}

#[derive(Debug, Clone, PartialEq, Eq, Hash)]
pub(super) struct Ruling {
    pub code: &'static str,
    pub message: String,
    /// The enum values that the change adds or removes.
    pub values: Vec<String>,
    /// Whether the change breaks each audience, in the order of [`DiffAudience::ALL`].
    verdicts: [Answer; DiffAudience::ALL.len()],
}

impl Ruling {
    /// A ruling that breaks nobody until a verdict is set.
    pub fn new(rule: &Explanation, message: impl Into<String>) -> Self {
        Self { code: rule.code, message: message.into(), values: Vec::new(), verdicts: [Answer::No; _] }
    }

    pub fn about_values(self, values: &[&str]) -> Self {
        Self { values: values.iter().map(|&value| value.to_owned()).collect(), ..self }
    }

    pub fn templates(self, breaks: impl Into<Answer>) -> Self {
        self.verdict(DiffAudience::Templates, breaks.into())
    }

    pub fn deployments(self, breaks: impl Into<Answer>) -> Self {
        self.verdict(DiffAudience::Deployments, breaks.into())
    }

    pub fn verdict(mut self, audience: DiffAudience, breaks: Answer) -> Self {
        self.set(audience, breaks);
        self
    }

    pub fn set(&mut self, audience: DiffAudience, breaks: Answer) {
        self.verdicts[audience as usize] = breaks;
    }

    pub fn is(&self, rule: &Explanation) -> bool {
        self.code == rule.code
    }

    pub fn breaks(&self, audience: DiffAudience) -> bool {
        self.verdicts[audience as usize] == Answer::Yes
    }

    pub fn into_change(self, resource: &str, path: String, shared: bool) -> DiffChange {
        DiffChange {
            resource: resource.to_owned(),
            path,
            code: self.code,
            breaks: DiffAudience::ALL.into_iter().filter(|&audience| self.breaks(audience)).collect(),
            review: self.verdicts.contains(&Answer::Maybe),
            shared,
            kept: false,
            restored: false,
            templates: BTreeSet::new(),
            message: self.message,
            values: self.values,
        }
    }
}

pub(super) fn quote(value: impl Display) -> String {
    let shown = value.to_string();
    text::quoted(if shown.is_empty() { "\"\"" } else { &shown })
}

/// Quotes an old and a new text. If two long texts would look the same when abbreviated, both are shown from shortly
/// before their first difference.
pub(super) fn quote_apart(texts: [Option<impl AsRef<str>>; 2]) -> [Option<String>; 2] {
    const LEAD: usize = 40;
    match texts.each_ref().map(|text| text.as_ref().map(AsRef::as_ref)) {
        [Some(old), Some(new)] if quote(old) == quote(new) => {
            let common = old.bytes().zip(new.bytes()).take_while(|(old, new)| old == new).count();
            let start = old.floor_char_boundary(common.saturating_sub(LEAD));
            [old, new].map(|text| Some(quote(format!("…{}", &text[start..]))))
        }
        texts => texts.map(|text| text.map(quote)),
    }
}

/// Quotes values as in "`a`, `b` and `c`". A count replaces the end of a long list.
pub(super) fn quote_all(values: impl IntoIterator<Item = impl Display>) -> String {
    enumerate(values.into_iter().map(quote), "and")
}

/// Like [`quote_all`], but returns `None` if there are no values.
pub(super) fn quote_any(values: impl IntoIterator<Item = impl Display>) -> Option<String> {
    Some(quote_all(values)).filter(|quoted| !quoted.is_empty())
}

/// Joins phrases as in "a, b or c". A count replaces the end of a long list.
pub(super) fn enumerate(phrases: impl IntoIterator<Item = String>, conjunction: &str) -> String {
    text::series(&text::abridged(phrases, (8, 8), |rest| format!("{} more", text::thousands(rest))), conjunction)
}

/// Describes an edit as in "`maxLength` is now `5`, was `9`". Either value may be absent.
pub(super) fn edit(what: &str, old: Option<String>, new: Option<String>) -> String {
    match (old, new) {
        (Some(old), Some(new)) if old == new => format!("{what} has changed in the part that follows {new}"),
        (Some(old), Some(new)) => format!("{what} is now {new}, was {old}"),
        (None, Some(new)) => format!("{what} is now {new}, was not set"),
        (Some(old), None) => format!("{what} is no longer set, was {old}"),
        (None, None) => format!("{what} changed"),
    }
}
