//! Translates Java's character classes and escapes.

use std::ops::RangeInclusive;

use super::translator::{Dialect, LAST_BACKSLASH, Mistake, PatternTranslator};

const HIGH_SURROGATES: RangeInclusive<u32> = 0xD800..=0xDBFF;
const LOW_SURROGATES: RangeInclusive<u32> = 0xDC00..=0xDFFF;

const BAD_CODE: Mistake = "a character escape such as `\\u0041` is malformed";

/// What an escape, or one member of a class, stands for.
pub(super) enum Escape {
    /// A code point, or half a surrogate pair.
    Character(u32),
    /// A set of characters, already translated into text that is valid both inside and outside a class.
    Set(String),
}

impl PatternTranslator<'_> {
    /// Translates a class whose `[` has been read.
    pub fn class(&mut self, depth: usize) -> Option<()> {
        let is_negated = self.eat("^");
        self.output.push_str(if is_negated { "[^" } else { "[" });
        // JavaScript reads `[]` and `[^]` as whole classes, where Java reads on to the next `]`.
        if self.rest.strip_prefix(']').is_some_and(|rest| !rest.contains(']')) {
            return None;
        }
        let mut is_first = true;
        while std::mem::take(&mut is_first) || !self.eat("]") {
            if self.rest.starts_with('[')
                && (self.dialect == Dialect::Portable || depth == crate::base::limits::NESTING)
            {
                return None;
            } else if self.nests_classes && self.eat("[") {
                self.class(depth + 1)?;
            } else if self.eat("&&") {
                self.only_rust()?;
                self.output.push_str("&&");
            } else {
                match self.member()? {
                    Escape::Set(set) => self.output.push_str(&set),
                    Escape::Character(first) => self.range_from(first, is_negated)?,
                }
            }
        }
        self.output.push(']');
        Some(())
    }

    fn member(&mut self) -> Option<Escape> {
        match self.next().or_else(|| self.refuse("a character class is never closed"))? {
            '\\' => self.escape(),
            character => Some(Escape::Character(character.into())),
        }
    }

    fn range_from(&mut self, first: u32, is_negated: bool) -> Option<()> {
        let mut last = first;
        if !self.rest.starts_with("-]") && !self.rest.starts_with("-[") && self.eat("-") {
            match self.member()? {
                Escape::Character(end) if end >= first => last = end,
                Escape::Character(_) => return self.refuse("a range ends before it starts"),
                Escape::Set(_) => return self.refuse("a character range ends in a class such as `\\d`"),
            }
        }
        let ends = (char::from_u32(first), char::from_u32(last));
        // An author who lists surrogate halves means to accept the characters above U+FFFF, which Java encodes with
        // them.
        if (ends.0.is_none() || ends.1.is_none()) && !is_negated {
            self.only_rust()?;
            self.output.push_str(r"\x{10000}-\x{10FFFF}");
        }
        let (first, last) = (ends.0.unwrap_or('\u{E000}'), ends.1.unwrap_or('\u{D7FF}'));
        if first <= last {
            self.output.push_str(&spell(first, true, self.dialect)?);
        }
        if first < last {
            self.output.extend(["-", &spell(last, true, self.dialect)?]);
        }
        Some(())
    }

    /// Reads an escape that stands for characters, after its backslash.
    pub fn escape(&mut self) -> Option<Escape> {
        let letter = self.next().or_else(|| self.refuse(LAST_BACKSLASH))?;
        let set = |members: &str| {
            Some(Escape::Set(format!("[{}{members}]", if letter.is_ascii_uppercase() { "^" } else { "" })))
        };
        Some(Escape::Character(match letter {
            'd' | 'D' | 'w' | 'W' | 's' | 'S' if self.dialect == Dialect::Portable => {
                return Some(Escape::Set(format!(r"\{letter}")));
            }
            'd' | 'D' => return set("0-9"),
            'w' | 'W' => return set("0-9A-Za-z_"),
            's' | 'S' => return set(r"\t-\r "),
            'h' | 'H' => return self.only_rust().and(set(r"\t\u180E\p{Zs}")),
            'v' | 'V' => return self.only_rust().and(set(r"\n-\r\u0085\u2028\u2029")),
            'p' | 'P' => {
                self.only_rust()?;
                let name =
                    if self.eat("{") { self.until('}').map(str::to_owned) } else { self.next().map(String::from) };
                let Some(name) = name.filter(|name| may_name_class(name)) else {
                    return self.refuse("a `\\p` names no class of characters");
                };
                return set(&named_class(&name)?);
            }
            't' => 0x09,
            'n' => 0x0A,
            'f' => 0x0C,
            'r' => 0x0D,
            'a' => 0x07,
            'e' => 0x1B,
            'c' => u32::from(self.next().or_else(|| self.refuse(BAD_CODE))?) ^ 0x40,
            '0' => self.digits(8, self.rest.bytes().take(3).take_while(|byte| (b'0'..=b'7').contains(byte)).count())?,
            'x' | 'u' if self.eat("{") => {
                let code = self.until('}').and_then(|digits| u32::from_str_radix(digits, 16).ok());
                code.or_else(|| self.refuse(BAD_CODE))?
            }
            'x' => self.digits(16, 2).or_else(|| self.refuse(BAD_CODE))?,
            'u' => self.utf16().or_else(|| self.refuse(BAD_CODE))?,
            // These escapes are not characters, but Java or JavaScript gives each a meaning in some position. The
            // translation stops without calling the pattern malformed.
            '1'..='9' | 'A' | 'B' | 'E' | 'G' | 'N' | 'Q' | 'R' | 'X' | 'Z' | 'b' | 'k' | 'z' => return None,
            _ if letter.is_ascii_alphabetic() => {
                return self.refuse("a backslash is followed by a letter that is not a valid escape");
            }
            _ => letter.into(),
        }))
    }

    fn digits(&mut self, base: u32, count: usize) -> Option<u32> {
        let (digits, rest) = self.rest.split_at_checked(count)?;
        self.rest = rest;
        u32::from_str_radix(digits, base).ok()
    }

    /// A `\u` escape, joined with the next if the two are a surrogate pair.
    fn utf16(&mut self) -> Option<u32> {
        let unit = self.digits(16, 4)?;
        let rest = self.rest;
        if HIGH_SURROGATES.contains(&unit)
            && self.eat(r"\u")
            && let Some(low) = self.digits(16, 4).filter(|low| LOW_SURROGATES.contains(low))
        {
            return Some(0x10000 + ((unit - HIGH_SURROGATES.start()) << 10) + (low - LOW_SURROGATES.start()));
        }
        self.rest = rest;
        Some(unit)
    }
}

const POSIX: [&str; 13] = [
    "Lower", "Upper", "ASCII", "Alpha", "Digit", "Alnum", "Punct", "Graph", "Print", "Blank", "Cntrl", "XDigit",
    "Space",
];

/// Whether `\p{name}` is known to Java or to Unicode. Names with one of Java's prefixes are taken on trust.
fn may_name_class(name: &str) -> bool {
    // These names pass without a look-up: the parser lacks some of them, and is slow to build the classes of the
    // others.
    const KNOWN: [&str; 11] = ["L", "M", "N", "P", "S", "Z", "C", "Cs", "LD", "L1", "all"];
    KNOWN.contains(&name)
        || POSIX.contains(&name)
        || name.contains('=')
        || ["In", "Is", "java"].iter().any(|prefix| name.starts_with(prefix))
        || regex_syntax::parse(&format!(r"\p{{{name}}}")).is_ok()
}

/// The members of `\p{name}`. Java's POSIX classes hold only ASCII.
fn named_class(name: &str) -> Option<String> {
    if POSIX.contains(&name) {
        return Some(format!("[:{}:]", name.to_lowercase()));
    }
    let is_name = name.chars().all(|character| character.is_ascii_alphanumeric() || matches!(character, '_' | '='));
    is_name.then(|| format!(r"\p{{{}}}", name.strip_prefix("Is").unwrap_or(name)))
}

/// Spells a character so that it matches only itself. Returns `None` if the dialect has no safe spelling for it.
pub(super) fn spell(character: char, is_in_class: bool, dialect: Dialect) -> Option<String> {
    Some(match character {
        '^' | '$' | '\\' | '.' | '*' | '+' | '?' | '(' | ')' | '[' | ']' | '{' | '}' | '|' => format!(r"\{character}"),
        '-' if is_in_class => r"\-".to_owned(),
        '&' | '~' if is_in_class => format!(r"\x{:02X}", u32::from(character)),
        ' '..='~' => character.to_string(),
        '\0'..='\u{FFFF}' => format!(r"\u{:04X}", u32::from(character)),
        _ if dialect == Dialect::Rust => character.to_string(),
        _ => return None,
    })
}
