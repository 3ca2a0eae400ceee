//! Turns a schema's names into legal Rust identifiers.

use std::fmt::Write;

use heck::{ToSnakeCase, ToUpperCamelCase};

use crate::base::idents::{Ident, Rules};

#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "Self", "abstract", "as", "async", "await", "become", "box", "break", "const", "continue", "crate", "do", "dyn",
    "else", "enum", "extern", "false", "final", "fn", "for", "gen", "if", "impl", "in", "let", "loop", "macro", "match",
    "mod", "move", "mut", "override", "priv", "pub", "ref", "return", "self", "static", "struct", "super", "trait",
    "true", "try", "type", "typeof", "unsafe", "unsized", "use", "virtual", "where", "while", "yield",
];

#[rustfmt::skip]
const PRELUDE: &[&str] = &[
    "AsMut", "AsRef", "AsyncFn", "AsyncFnMut", "AsyncFnOnce", "Box", "Clone", "Copy", "Default", "DoubleEndedIterator",
    "Drop", "Eq", "Err", "ExactSizeIterator", "Extend", "Fn", "FnMut", "FnOnce", "From", "FromIterator", "Future",
    "Into", "IntoFuture", "IntoIterator", "Iterator", "None", "Ok", "Option", "Ord", "PartialEq", "PartialOrd",
    "Result", "Send", "Sized", "Some", "String", "Sync", "ToOwned", "ToString", "TryFrom", "TryInto", "Unpin", "Vec",
];

/// The names that a vendor's module cannot have: the crate root's own modules, the crates and tools that it refers to,
/// and the names that cargo looks for in `src`.
#[rustfmt::skip]
const ROOT_NAMES: &[&str] = &[
    "bin", "clippy", "core", "diagnostic", "fns", "indexmap", "lib", "main", "miri", "prelude", "pseudo", "runtime",
    "rustdoc", "rustfmt", "serde", "serde_json", "std",
];

/// The variant for a value that its enum does not list. The runtime's `string_enum!` uses the same name.
pub(super) const UNLISTED: &str = "Unlisted";
/// The field that holds the keys that the schema allows but does not name, and the builder's method that adds such a
/// key.
pub(super) const REST_FIELD: &str = "other_properties";
pub(super) const REST_SETTER: &str = "other_property";
/// The private field for read-only properties and macro keys.
pub(super) const KEPT_FIELD: &str = "passed_through";

/// The kind of thing that an identifier names, which decides the words that it must avoid.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    Vendor,
    Module,
    Type,
    Field,
    Method,
    EnumValue,
    Alternative,
}

impl Role {
    fn reserves(self, name: &str) -> bool {
        let own: &[&str] = match self {
            Self::Vendor => ROOT_NAMES,
            Self::Type => PRELUDE,
            Self::Field => &["build", REST_FIELD, REST_SETTER, KEPT_FIELD],
            Self::EnumValue => &[UNLISTED, "as_str", "from"],
            Self::Module | Self::Method | Self::Alternative => &[],
        };
        is_keyword(name) || own.contains(&name)
    }
}

impl Rules for Role {
    fn legal(self, mut ident: Ident) -> Ident {
        if starts_with_digit(&ident.text) {
            ident.text.insert(0, '_');
            ident.renamed = Some("it starts with a digit");
        } else if self.reserves(&ident.text) {
            ident.text.push('_');
            ident.renamed = Some("its name is reserved");
        }
        ident
    }

    fn second_choice(self, name: &str) -> Option<String> {
        let ident = match self {
            Self::EnumValue if !name.is_empty() => {
                Ident::plain(name.replace(|sign: char| !sign.is_ascii_alphanumeric(), "_"))
            }
            // The fallback splits at every capital, so `TargetGroupARNs` can stand beside `TargetGroupArns`.
            Self::Field => Ident::snake(name),
            Self::Method => accessor(name),
            _ => return None,
        };
        Some(self.legal(ident).text).filter(|text| text.contains(char::is_alphanumeric))
    }
}

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

/// Conversions to Rust's snake case and Pascal case.
impl Ident {
    pub fn snake(name: &str) -> Self {
        Self::cased(name, str::to_snake_case)
    }

    pub fn pascal(name: &str) -> Self {
        Self::cased(name, |words| {
            let mut text = String::new();
            for word in words.split(|sign: char| !sign.is_ascii_alphanumeric()) {
                // Without a separator, `python3.11` and `python31.1` would get the same identifier.
                if text.ends_with(|sign: char| sign.is_ascii_digit()) && starts_with_digit(word) {
                    text.push('_');
                }
                text.push_str(&word.to_upper_camel_case());
            }
            text
        })
    }

    fn cased(name: &str, case: impl Fn(&str) -> String) -> Self {
        let is_negative = name.strip_prefix('-').is_some_and(starts_with_digit);
        let has_words = name.contains(char::is_alphanumeric);
        if has_words && name.is_ascii() && !is_negative {
            return Self::plain(case(name));
        }
        let mut words = String::from(if name.is_empty() { "empty" } else { "" });
        for (index, character) in name.chars().enumerate() {
            let is_spelled = !has_words || !character.is_ascii() || (is_negative && index == 0);
            let _ = match symbol_name(character) {
                _ if !is_spelled => write!(words, "{character}"),
                Some(word) => write!(words, " {word} "),
                None => write!(words, " u{:04x} ", u32::from(character)),
            };
        }
        Self { text: case(&words), renamed: Some("its symbols are spelled out") }
    }
}

fn starts_with_digit(text: &str) -> bool {
    text.starts_with(|first: char| first.is_ascii_digit())
}

fn symbol_name(symbol: char) -> Option<&'static str> {
    #[rustfmt::skip]
    const NAMES: &[(char, &str)] = &[
        ('+', "plus"), ('-', "minus"), ('*', "star"), ('/', "slash"), ('<', "less"), ('>', "greater"), ('=', "equal"),
        ('!', "not"), ('.', "dot"), (',', "comma"), (':', "colon"), (';', "semicolon"), ('|', "pipe"), ('&', "and"),
        ('_', "underscore"), (' ', "space"), ('\t', "tab"), ('%', "percent"), ('#', "hash"), ('~', "tilde"),
    ];
    NAMES.iter().find(|(known, _)| *known == symbol).map(|(_, name)| *name)
}

/// The name of the method that reads an attribute. A dot becomes two underscores, so `Dock.Gate` and `DockGate` never
/// conflict.
pub(super) fn accessor(attribute: &str) -> Ident {
    let mut name = Ident::plain("attr".to_owned());
    for (index, level) in attribute.split('.').filter(|level| !level.is_empty()).map(Ident::snake).enumerate() {
        name.text.extend([if index == 0 { "_" } else { "__" }, &level.text]);
        name.renamed = name.renamed.or(level.renamed);
    }
    name
}

/// Words whose capitals do not start new words.
#[rustfmt::skip]
const MIXED_CASE_WORDS: &[&str] = &[
    "DDoS", "ETag", "FSx", "GiB", "IdC", "IdP", "IoT", "KiB", "LoRaWAN", "MiB", "OAuth", "QnA", "SaaS", "TiB", "VCpu",
    "XRay",
];

/// Lowers the capitals that would split an acronym or a unit: `TargetGroupARNs` becomes `TargetGroupArns`,
/// `IPv6Address` becomes `Ipv6Address`, and `MemoryMiB` becomes `MemoryMib`. None if the name has no such word.
pub(super) fn with_whole_words(name: &str) -> Option<String> {
    let (bytes, mut mended, mut start) = (name.as_bytes(), None::<String>, 0);
    let ends_word = |rest: &[u8]| !rest.first().is_some_and(u8::is_ascii_lowercase);
    while start < bytes.len() {
        let rest = &bytes[start..];
        let capitals = rest.iter().take_while(|byte| byte.is_ascii_uppercase()).count();
        let is_here = |word: &&&str| {
            let after = rest.strip_prefix(word.as_bytes());
            after
                .is_some_and(|after| ends_word(after.strip_prefix(b"ps").or(after.strip_prefix(b"s")).unwrap_or(after)))
        };
        let length = match (capitals, &rest[capitals..]) {
            (0, _) => 0,
            _ if let Some(word) = MIXED_CASE_WORDS.iter().find(is_here) => word.len(),
            (2.., [b's', after @ ..]) if ends_word(after) => capitals,
            (2.., [b'v', b'0'..=b'9', ..]) => capitals,
            _ => 0,
        };
        if length > 0 {
            mended.get_or_insert_with(|| name.to_owned())[start + 1..start + length].make_ascii_lowercase();
        }
        start += if length > 0 { length } else { capitals.max(1) };
    }
    mended
}

#[cfg(test)]
mod tests {
    use foldhash::HashSet;

    use super::*;
    use crate::base::idents::{Namespace, Wish};

    fn variants(values: &[&str]) -> Vec<String> {
        let wishes = values.iter().map(|value| Wish::new(value, Ident::pascal(value), 0));
        Namespace::new(Role::EnumValue).grant(wishes).into_iter().map(|ident| ident.text).collect()
    }

    #[test]
    fn odd_values_get_legal_names() {
        assert_eq!(
            variants(&["", "<=", "±", "1st", "-1", "python3.11", "self", "unlisted", "café"]),
            ["Empty", "LessEqual", "U00b1", "_1st", "Minus1", "Python3_11", "Self_", "Unlisted_", "CafU00e9"]
        );
    }

    #[test]
    fn acronyms_and_units_stay_whole() {
        let natural = |name| with_whole_words(name).map(|whole| Ident::snake(&whole).text);
        for (name, expected) in [
            ("CNAMEs", "cnames"),
            ("TargetGroupARNs", "target_group_arns"),
            ("SizeInTBsLowest", "size_in_tbs_lowest"),
            ("PrivateIPv4Address", "private_ipv4_address"),
            ("MemoryGiBPerVCpu", "memory_gib_per_vcpu"),
            ("TargetMiBps", "target_mibps"),
            ("OAuth2Credentials", "oauth2_credentials"),
            ("AntiDDoSRuleSet", "anti_ddos_rule_set"),
        ] {
            assert_eq!(natural(name).as_deref(), Some(expected));
        }
        for name in ["VPCId", "SSOAuth", "DBSubnets", "GiBuild", "IdCount", "XAxis", "Größe", ""] {
            assert_eq!(natural(name), None, "{name}");
        }
    }

    #[test]
    fn rivals_get_the_same_names_in_any_order() {
        let mut values = ["GLACIER", "Glacier", "lowest-price", "lowestPrice", "a-1", "a_1", "A1"];
        let mut names = variants(&values);
        assert_eq!(names[..5], ["GLACIER", "Glacier", "lowest_price", "LowestPrice", "a_1"]);
        assert_eq!(names.iter().collect::<HashSet<_>>().len(), values.len());
        values.reverse();
        names.reverse();
        assert_eq!(variants(&values), names);
    }
}
