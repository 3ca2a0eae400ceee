//! The state of one translation of a pattern, and the steps that read its text.

use foldhash::HashSet;

use super::cost::Cost;

/// The dialect that a pattern is translated into.
#[derive(Debug, Default, Clone, Copy, PartialEq)]
pub(super) enum Dialect {
    /// The dialect of fancy-regex, which matches patterns in this program.
    #[default]
    Rust,
    /// The subset that Python and JavaScript, with or without its Unicode flag, all read the same way.
    Portable,
}

/// What is wrong with a pattern, as a clause such as "a group is never closed".
pub(super) type Mistake = &'static str;

pub(super) const LAST_BACKSLASH: Mistake = "it ends in a backslash";

#[derive(Default)]
pub(super) struct PatternTranslator<'p> {
    /// The part of the pattern that has not been read yet.
    pub rest: &'p str,
    pub dialect: Dialect,
    /// Whether `[` inside a class opens a nested class, as in Java, or is a literal.
    pub nests_classes: bool,
    pub output: String,
    /// The innermost open group. Outside all parentheses, this stands for the whole pattern.
    pub group: OpenGroup,
    /// The groups that enclose `group`, outermost first.
    pub outer: Vec<OpenGroup>,
    pub has_assertion: bool,
    /// The named groups that were opened so far.
    pub group_names: HashSet<&'p str>,
    /// Why the translation stopped, if the pattern itself is at fault.
    pub mistake: Option<Mistake>,
}

#[derive(Default, Clone, Copy)]
pub(super) struct OpenGroup {
    /// The group's offset in the output.
    pub start: usize,
    pub is_look_around: bool,
    pub is_atomic: bool,
    pub cost: Cost,
    /// Whether the group has alternatives or repetitions, so that repeating the group may backtrack exponentially.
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

    /// Consumes `prefix` if the unread text starts with it, and tells whether it did.
    pub fn eat(&mut self, prefix: &str) -> bool {
        self.rest.strip_prefix(prefix).map(|rest| self.rest = rest).is_some()
    }

    /// Consumes the text up to and including `end`, and returns the part before `end`.
    pub fn until(&mut self, end: char) -> Option<&'p str> {
        let (before, after) = self.rest.split_once(end)?;
        self.rest = after;
        Some(before)
    }

    /// Stops a translation into the portable dialect, which lacks the feature that is being read.
    pub fn only_rust(&self) -> Option<()> {
        (self.dialect == Dialect::Rust).then_some(())
    }

    /// Stops the translation because the pattern is malformed.
    pub fn refuse<T>(&mut self, mistake: Mistake) -> Option<T> {
        self.mistake = Some(mistake);
        None
    }
}
