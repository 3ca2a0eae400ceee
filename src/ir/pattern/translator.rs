//! The state of one translation of a pattern, and the steps that read its text.

use foldhash::HashSet;

use super::cost::Cost;

#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// For fancy-regex.
    #[default]
    Rust,
    /// What JavaScript, with or without its Unicode flag, and Python read alike.
    Portable,
}

/// What is wrong with a pattern, as a clause such as "a group is never closed".
pub(super) type Mistake = &'static str;

pub(super) const LAST_BACKSLASH: Mistake = "it ends in a backslash";

#[derive(Default)]
pub(super) struct PatternTranslator<'p> {
    pub rest: &'p str,
    pub dialect: Dialect,
    pub nests_classes: bool,
    pub output: String,
    pub group: OpenGroup,
    pub outer: Vec<OpenGroup>,
    pub has_assertion: bool,
    /// The named groups that were opened so far.
    pub group_names: HashSet<&'p str>,
    /// Why the translation stopped, if the pattern itself is at fault.
    pub mistake: Option<Mistake>,
}

#[derive(Default, Clone, Copy)]
pub(super) struct OpenGroup {
    /// Where it starts in the output.
    pub start: usize,
    pub is_look_around: bool,
    pub is_atomic: bool,
    pub cost: Cost,
    /// Whether it holds alternatives or repeats, so that repeating it may backtrack exponentially.
    pub is_ambiguous: bool,
    pub dot_matches_all: bool,
    pub is_multiline: bool,
}

impl<'p> PatternTranslator<'p> {
    pub fn next(&mut self) -> Option<char> {
        let first = self.rest.chars().next()?;
        self.rest = &self.rest[first.len_utf8()..];
        Some(first)
    }

    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// The text up to `end`, which is consumed too.
    pub fn until(&mut self, end: char) -> Option<&'p str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    /// Fails for the portable dialect.
    pub fn only_rust(&self) -> Option<()> {
        (self.dialect == Dialect::Rust).then_some(())
    }

    /// Stops the translation because the pattern is malformed.
    pub fn refuse<T>(&mut self, mistake: Mistake) -> Option<T> {
        self.mistake = Some(mistake);
        None
    }
}
