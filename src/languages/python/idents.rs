//! Turns the CDK's TypeScript names into those of its Python package, and makes each one an identifier.

use crate::base::idents::{Ident, Rules};

/// The keywords that a name in lower case can be.
#[rustfmt::skip]
const KEYWORDS: &[&str] = &[
    "and", "as", "assert", "async", "await", "break", "class", "continue", "def", "del", "elif", "else", "except",
    "finally", "for", "from", "global", "if", "import", "in", "is", "lambda", "nonlocal", "not", "or", "pass", "raise",
    "return", "try", "while", "with", "yield",
];

/// The keyword that takes a record's other keys. It is reserved in every record, since a later release may open it.
pub(super) const OTHER_KEYS: &str = "other_keys";

/// The parameters that a constructor has before its keywords. The last is only for a class of several types.
pub(super) const PARAMETERS: [&str; 4] = ["self", "scope", "id", "cfn_resource_type"];

/// The public members of `CfnResource`, and those that a counterpart or the runtime adds to every class.
#[rustfmt::skip]
const BASE_MEMBERS: &[&str] = &[
    "add_deletion_override", "add_dependency", "add_depends_on", "add_metadata", "add_override",
    "add_property_deletion_override", "add_property_override", "add_resource_dependency",
    "apply_cross_stack_reference_strength", "apply_removal_policy", "cdk_tag_manager", "cfn_options",
    "cfn_property_name", "cfn_resource_type", "creation_stack", "env", "get_att", "get_metadata", "inspect",
    "is_cfn_element", "is_cfn_resource", "is_construct", "logical_id", "node", "obtain_dependencies",
    "obtain_resource_dependencies", "override_logical_id", "ref", "remove_dependency", "remove_resource_dependency",
    "replace_dependency", "stack", "to_string", "with_",
];

/// The kind of thing that an identifier names.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::languages) enum Role {
    /// A keyword of a constructor, which is also a field if the class is a record.
    Prop,
    /// A member of a construct.
    Member,
}

impl Rules for Role {
    fn legal(self, mut ident: Ident) -> Ident {
        match (self, &*ident.text) {
            // Every class has the method `mro`.
            (Self::Prop, OTHER_KEYS | "mro") => return reserved(ident),
            (Self::Member, name) if BASE_MEMBERS.contains(&name) => {
                ident.text = format!("{}_property", name.trim_end_matches('_'));
                ident.renamed = Some("the base class has a member of that name");
            }
            _ => {}
        }
        ident
    }

    /// A key as the template spells it is no fallback, since it could hide the name of a type.
    fn second_choice(self, _: &str) -> Option<String> {
        None
    }
}

/// Moves an identifier out of the way of a name that generated code uses.
pub(super) fn reserved(ident: Ident) -> Ident {
    Ident { text: ident.text + "_", renamed: Some("that name is reserved") }
}

pub(super) fn is_keyword(name: &str) -> bool {
    KEYWORDS.contains(&name)
}

/// The module of a service, such as `aws_s3` for the subpath `aws-s3`.
pub(super) fn module(subpath: &str) -> String {
    let prefix = if subpath.starts_with(|first: char| first.is_ascii_digit()) { "_" } else { "" };
    format!("{prefix}{}", subpath.replace('-', "_"))
}

/// jsii's spelling of a TypeScript name: `callback_ur_ls` for `callbackUrLs`. A character that no identifier can have
/// separates words.
pub(super) fn snake(name: &str) -> Ident {
    let characters = Vec::from_iter(name.chars());
    let at = |index: Option<usize>| index.and_then(|index| characters.get(index)).copied().unwrap_or(' ');
    let mut ident = Ident::default();
    for (index, &character) in characters.iter().enumerate() {
        let (before, next) = (|steps| at(index.checked_sub(steps)), at(Some(index + 1)));
        let ends_unit = (before(1), character) == ('i', 'B')
            && matches!(before(2), 'K' | 'M' | 'G')
            && !before(3).is_ascii_uppercase()
            && !next.is_ascii_lowercase();
        let follows_word = before(1).is_ascii_lowercase()
            || before(1).is_ascii_digit()
            || before(1).is_ascii_uppercase() && next.is_ascii_lowercase();
        if character.is_ascii_uppercase() && follows_word && !ends_unit {
            ident.text.push('_');
        }
        for lower in character.to_lowercase() {
            if is_stable(lower) {
                ident.text.push(lower);
                continue;
            }
            ident.renamed = Some("it has a character that an identifier cannot have");
            if !ident.text.is_empty() && !ident.text.ends_with('_') {
                ident.text.push('_');
            }
        }
    }
    ident.text.truncate(ident.text.trim_end_matches('_').len());
    if ident.text.is_empty() {
        return Ident { text: "key".to_owned(), renamed: Some("it has no letters") };
    } else if ident.text.starts_with(|first: char| first.is_ascii_digit()) {
        return Ident { text: format!("_{}", ident.text), renamed: Some("it starts with a digit") };
    } else if is_keyword(&ident.text) {
        ident.text.push('_');
    }
    ident
}

/// Whether every version of Python takes a character in an identifier, and keeps it. Python normalises identifiers, so
/// a ligature or a full-width letter would silently become another name.
fn is_stable(character: char) -> bool {
    let is_ligature = matches!(character, 'ĳ' | 'ŀ' | 'ŉ');
    !is_ligature
        && matches!(character,
            'a'..='z' | '0'..='9' | 'ß'..='ö' | 'ø'..='ž' | 'ά'..='ώ' | 'а'..='џ' | 'ぁ'..='ゖ' | 'ァ'..='ヺ' | 'ー'
            | '\u{4E00}'..='\u{9FA5}' | '가'..='힣')
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn names_are_spelt_as_in_the_cdk() {
        for (name, expected) in [
            ("callbackUrLs", "callback_ur_ls"),
            ("sizeInMBs", "size_in_m_bs"),
            ("s3Key", "s3_key"),
            ("memoryMiB", "memory_mib"),
            ("memoryGiBPerVCpu", "memory_gib_per_v_cpu"),
            ("miBox", "mi_box"),
            ("lambda", "lambda_"),
            ("größe", "größe"),
        ] {
            let ident = snake(name);
            assert_eq!((&*ident.text, ident.renamed), (expected, None));
        }
    }

    #[test]
    fn any_text_gives_an_identifier() {
        for (name, expected) in [
            ("aws:source/ip", "aws_source_ip"),
            ("$ref", "ref"),
            ("3D", "_3_d"),
            ("-", "key"),
            ("\u{FB01}n@", "n"),
            ("@if", "if_"),
        ] {
            let ident = snake(name);
            assert_eq!((&*ident.text, ident.renamed.is_some()), (expected, true));
        }
    }
}
