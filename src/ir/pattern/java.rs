//! Rewrites a pattern from Java's dialect, in which schemas are written, for another engine.

use super::class::{self, Escape};
use super::cost::Cost;
use super::translator::{Dialect, LAST_BACKSLASH, Mistake, OpenGroup, PatternTranslator};

const LINE_BREAKS: &str = r"\n\r\u0085\u2028\u2029";

/// The automaton compiles `x{n}` as n copies of `x`. Above this many copies, the backtracking engine's counter is
/// cheaper.
const MOST_COPIES: u32 = 16;

pub(super) struct TranslatedPattern {
    pub text: String,
    pub cost: Cost,
    /// Whether it has an anchor, a word boundary or a look-around.
    pub has_assertion: bool,
}

/// Translates a pattern. The error says what is wrong with the pattern. It is `None` if the pattern may be valid and
/// the dialect cannot state it.
pub(super) fn translate(pattern: &str, dialect: Dialect) -> Result<TranslatedPattern, Option<Mistake>> {
    let read = |nests_classes| {
        let mut translator =
            PatternTranslator { rest: pattern, dialect, nests_classes, ..PatternTranslator::default() };
        translator.whole().ok_or(translator.mistake)?;
        let PatternTranslator { output, group, has_assertion, .. } = translator;
        Ok(TranslatedPattern { text: output, cost: group.cost, has_assertion })
    };
    // If Java's reading fails, the pattern may be written for a dialect in which `[` is a literal inside a class, so
    // that reading is tried too.
    read(true).or_else(|in_java: Option<Mistake>| read(false).map_err(|elsewhere| elsewhere.and(in_java)))
}

const UNCLOSED_GROUP: Mistake = "a group is never closed";

/// What a quantifier applies to.
#[derive(Clone, Copy, PartialEq)]
enum Atom {
    Character,
    Group { is_ambiguous: bool },
    Assertion,
}

struct Quantifier<'p> {
    text: &'p str,
    least: u32,
    most: Option<u32>,
}

impl<'p> PatternTranslator<'p> {
    fn whole(&mut self) -> Option<()> {
        while let Some(character) = self.next() {
            self.term(character)?;
        }
        if self.outer.is_empty() { Some(()) } else { self.refuse(UNCLOSED_GROUP) }
    }

    /// Whether the text after a `{` looks like a count but is malformed. That includes `{,3}`, on which dialects
    /// disagree.
    fn has_broken_count(&self) -> bool {
        let is_digit = |character: char| character.is_ascii_digit();
        let after_counts = self.rest.trim_start_matches(|character| is_digit(character) || character == ',');
        self.rest.strip_prefix(',').is_some_and(|rest| rest.starts_with(is_digit))
            || (self.rest.starts_with(is_digit) && !after_counts.starts_with('}'))
    }

    /// Translates the atom that starts with `character`, and the quantifier after it.
    fn term(&mut self, character: char) -> Option<()> {
        let (mut start, mut cost) = (self.output.len(), Cost::default());
        let atom = match character {
            '(' => return self.open_group(),
            '|' => {
                self.group.is_ambiguous = true;
                self.output.push('|');
                return Some(());
            }
            ')' => {
                let outer = self.outer.pop().or_else(|| self.refuse("a `)` closes no group"))?;
                let closed = std::mem::replace(&mut self.group, outer);
                self.group.is_ambiguous |= closed.is_ambiguous;
                self.output.push(')');
                start = closed.start;
                cost = if closed.is_look_around || closed.is_atomic { closed.cost.atomic() } else { closed.cost };
                if closed.is_look_around { Atom::Assertion } else { Atom::Group { is_ambiguous: closed.is_ambiguous } }
            }
            '*' | '+' | '?' => return self.refuse("a quantifier has nothing to repeat"),
            '{' if self.has_broken_count() => {
                return self.refuse("a count in braces must have the form `{n}`, `{n,}` or `{n,m}`");
            }
            '^' => self.write("^", Atom::Assertion),
            '$' if self.group.is_multiline => self.write("$", Atom::Assertion),
            '$' => self.end_of_text(),
            '.' if self.group.dot_matches_all || self.dialect == Dialect::Portable => self.write(".", Atom::Character),
            '.' => self.write(&format!("[^{LINE_BREAKS}]"), Atom::Character),
            '[' => self.class(0).map(|()| Atom::Character)?,
            '\\' => self.escape_outside_class()?,
            literal => self.literal(literal.into()).map(|()| Atom::Character)?,
        };
        let written = &self.output[start..];
        if character != ')' && written.starts_with("(?=") || written == r"(?:\R)" {
            cost = cost.and(Cost::BACKTRACKER);
        } else if character == '\\' && (written.starts_with(r"(?:\") || written.starts_with(r"\k")) {
            cost = Cost::BACK_REFERENCE;
        }
        self.has_assertion |= atom == Atom::Assertion;
        self.repeat(start, atom, cost)
    }

    fn write(&mut self, text: &str, atom: Atom) -> Atom {
        self.output.push_str(text);
        atom
    }

    /// Translates `$`. In Java it also matches before a final line break, such as the one that ends a YAML block
    /// scalar.
    fn end_of_text(&mut self) -> Atom {
        let end = match self.dialect {
            Dialect::Rust => format!(r"(?:\r\n|[{LINE_BREAKS}])?\z"),
            Dialect::Portable => r"\n?$".to_owned(),
        };
        let is_last = self.rest.is_empty() || (self.outer.is_empty() && self.rest.starts_with('|'));
        self.write(&if is_last { end } else { format!("(?={end})") }, Atom::Assertion)
    }

    fn escape_outside_class(&mut self) -> Option<Atom> {
        if self.eat("Q") {
            let (quoted, rest) = self.rest.split_once(r"\E").unwrap_or((self.rest, ""));
            self.rest = rest;
            quoted.chars().try_for_each(|character| self.literal(character.into()))?;
            return Some(Atom::Group { is_ambiguous: false });
        }
        let unescaped = self.rest;
        let letter = self.next().or_else(|| self.refuse(LAST_BACKSLASH))?;
        Some(match (letter, self.dialect) {
            ('Z', _) => self.end_of_text(),
            ('A', Dialect::Portable) => self.write("^", Atom::Assertion),
            ('z', Dialect::Portable) => self.write("$", Atom::Assertion),
            (letter @ ('A' | 'z' | 'b' | 'B'), _) => self.write(&format!(r"\{letter}"), Atom::Assertion),
            (letter @ ('1'..='9' | 'R'), Dialect::Rust) => {
                self.write(&format!(r"(?:\{letter})"), Atom::Group { is_ambiguous: false })
            }
            ('k', Dialect::Rust) => {
                let name = self.until('>').filter(|name| self.group_names.contains(name.trim_start_matches('<')));
                let name = name.or_else(|| self.refuse("a `\\k` names no group"))?;
                self.write(&format!(r"\k{name}>"), Atom::Group { is_ambiguous: false })
            }
            _ => {
                self.rest = unescaped;
                match self.escape()? {
                    Escape::Character(code) => self.literal(code)?,
                    Escape::Set(set) => self.output.push_str(&set),
                }
                Atom::Character
            }
        })
    }

    fn literal(&mut self, code: u32) -> Option<()> {
        self.output.push_str(&class::spell(char::from_u32(code)?, false, self.dialect)?);
        Some(())
    }

    fn open_group(&mut self) -> Option<()> {
        let OpenGroup { dot_matches_all, is_multiline, .. } = self.group;
        let mut group = OpenGroup { start: self.output.len(), dot_matches_all, is_multiline, ..OpenGroup::default() };
        let source = self.rest;
        if self.eat("?=") || self.eat("?!") {
            group.is_look_around = true;
        } else if self.eat("?<=") || self.eat("?<!") {
            self.only_rust()?;
            group.is_look_around = true;
        } else if self.eat("?<") {
            self.only_rust()?;
            let name = self.until('>').or_else(|| self.refuse("a group's name is never closed"))?;
            self.group_names.insert(name);
        } else if self.eat("?>") {
            self.only_rust()?;
            group.is_atomic = true;
        } else if !self.eat("?:") && self.eat("?") {
            self.only_rust()?;
            let mut is_on = true;
            loop {
                match self.next().or_else(|| self.refuse(UNCLOSED_GROUP))? {
                    '-' => is_on = false,
                    's' => group.dot_matches_all = is_on,
                    'm' => group.is_multiline = is_on,
                    'i' | 'u' => {}
                    ':' => break,
                    ')' => {
                        (self.group.dot_matches_all, self.group.is_multiline) =
                            (group.dot_matches_all, group.is_multiline);
                        self.output.extend(["(", &source[..source.len() - self.rest.len()]]);
                        return Some(());
                    }
                    'c' | 'd' | 'x' | 'U' => return None,
                    _ => return self.refuse("`(?` is followed by a flag or group kind that Java does not have"),
                }
            }
        }
        self.output.extend(["(", &source[..source.len() - self.rest.len()]]);
        self.outer.push(std::mem::replace(&mut self.group, group));
        (self.outer.len() <= crate::base::limits::NESTING).then_some(())
    }

    /// Applies the quantifier that follows, if any, to the output from `start` on.
    fn repeat(&mut self, start: usize, atom: Atom, mut cost: Cost) -> Option<()> {
        self.group.cost = self.group.cost.and(cost);
        let Some(Quantifier { text, least, most }) = self.quantifier() else { return Some(()) };
        let mode = ["?", "+"].into_iter().find(|mode| self.eat(mode)).unwrap_or_default();
        // Java ignores a count that follows another quantifier, as in `a+{1,9}`.
        while self.rest.starts_with('{') && self.quantifier().is_some() {
            _ = self.eat("?") || self.eat("+");
        }
        if most.is_some_and(|most| most < least) {
            return self.refuse("a count's minimum is above its maximum");
        }
        if atom == Atom::Assertion {
            self.output.truncate(if least == 0 { start } else { self.output.len() });
            return Some(());
        }
        let copies = most.unwrap_or(least);
        match self.dialect {
            Dialect::Portable if mode == "+" => return None,
            Dialect::Portable if atom == (Atom::Group { is_ambiguous: true }) && most.is_none_or(|most| most > 4) => {
                return None;
            }
            Dialect::Rust if copies > MOST_COPIES => {
                // The wrapper keeps the repetition away from the automaton without changing its meaning. A single
                // character can go in an atomic group. Anything else gets a look-ahead that always succeeds.
                let (before, after) = if atom == Atom::Character { ("(?>", ")") } else { ("(?:(?!(?!))", ")") };
                self.output.insert_str(start, before);
                self.output.push_str(after);
                cost = cost.and(Cost::BACKTRACKER);
            }
            Dialect::Portable | Dialect::Rust => {}
        }
        if most.is_none_or(|most| most > MOST_COPIES) {
            cost = cost.repeated();
        }
        self.group.cost = self.group.cost.and(if mode == "+" { cost.atomic() } else { cost });
        self.group.is_ambiguous |= most != Some(least);
        self.output.extend([text, mode]);
        Some(())
    }

    fn quantifier(&mut self) -> Option<Quantifier<'p>> {
        let (length, least, most) = match self.rest.chars().next()? {
            '*' => (1, 0, None),
            '+' => (1, 1, None),
            '?' => (1, 0, Some(1)),
            '{' => {
                let counts = self.rest[1..].split(|c: char| !c.is_ascii_digit() && c != ',').next()?;
                self.rest[1 + counts.len()..].strip_prefix('}')?;
                let (least, most) = counts.split_once(',').unwrap_or((counts, counts));
                (counts.len() + 2, least.parse().ok()?, if most.is_empty() { None } else { Some(most.parse().ok()?) })
            }
            _ => return None,
        };
        let (text, rest) = self.rest.split_at(length);
        self.rest = rest;
        Some(Quantifier { text, least, most })
    }
}
