//! Turns a schema's names into the identifiers that aws-cdk-lib uses for them.

use crate::base::idents::{Ident, Rules};

/// The members that every JavaScript object has.
#[rustfmt::skip]
const OBJECT_MEMBERS: &[&str] =
    &["constructor", "hasOwnProperty", "isPrototypeOf", "propertyIsEnumerable", "toLocaleString", "toString", "valueOf"];

/// The members of `CfnResource`, private ones included, and of the runtime's base class.
#[rustfmt::skip]
const BASE_MEMBERS: &[&str] = &[
    "addDeletionOverride", "addDependency", "addDependsOn", "addMetadata", "addOverride",
    "addPropertyDeletionOverride", "addPropertyOverride", "addResourceDependency", "applyCrossStackReferenceStrength",
    "applyRemovalPolicy", "cdkTagManager", "cfnOptions", "cfnProperties", "cfnPropertyName", "cfnPropertyNames",
    "cfnResourceType", "creationStack", "dependsOn", "env", "getAtt", "getMetadata", "inspect", "logicalId", "node",
    "obtainDependencies", "obtainResourceDependencies", "overrideLogicalId", "rawOverrides", "ref", "removeDependency",
    "removeResourceDependency", "renderProperties", "replaceDependency", "shouldSynthesize", "stack",
    "synthesizeLogicalId", "updatedProperites", "updatedProperties", "validateProperties", "with",
];

/// The names and the endings that the CDK spells differently from its usual camel case.
const WHOLE_NAMES: [(&str, &str); 3] = [("Equals", "equalTo"), ("GetObject", "objectAccess"), ("VPCs", "vpcs")];
const ENDINGS: [(&str, &str); 3] = [("ARNs", "Arns"), ("AZs", "AZs"), ("MBs", "MBs")];

/// The kind of thing that an identifier names. A prop or a member may be any text, since it can stand in quotes.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Role {
    /// A class or a type.
    Type,
    Prop,
    /// A member of a class.
    Member,
}

impl Rules for Role {
    fn legal(self, mut ident: Ident) -> Ident {
        let is_inherited = |name| is_object_member(name) || BASE_MEMBERS.contains(&name);
        if self == Self::Member && is_inherited(&ident.text) {
            ident.text.push_str("Property");
            ident.renamed = Some("the base class has a member of that name");
        }
        ident
    }

    /// In a conflict, a prop falls back to its key as the template spells it. `Ref` cannot, since an object with only
    /// that key is an intrinsic function.
    fn second_choice(self, name: &str) -> Option<String> {
        let is_word = name.starts_with(|first: char| first.is_ascii_alphabetic()) && is_identifier(name);
        (self == Self::Prop && is_word && name != "Ref").then(|| name.to_owned())
    }
}

pub(super) fn is_object_member(name: &str) -> bool {
    OBJECT_MEMBERS.contains(&name)
}

/// Whether a name needs no quotes as a key.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}

/// The CDK's spelling of a property: `sseAlgorithm` for `SSEAlgorithm`.
pub(super) fn camel(key: &str) -> String {
    if let Some((_, spelling)) = WHOLE_NAMES.iter().find(|(whole, _)| *whole == key) {
        return (*spelling).to_owned();
    }
    let mut name = String::new();
    let (mut characters, mut previous) = (key.chars().peekable(), '_');
    let is_separator = |sign: char| matches!(sign, '_' | '.' | '-') || sign.is_whitespace();
    while let Some(character) = characters.next() {
        let starts_word = is_separator(previous)
            || (previous.is_ascii_digit() && character.is_ascii_alphabetic())
            || (character.is_ascii_uppercase()
                && (previous.is_ascii_lowercase()
                    || previous.is_ascii_uppercase() && characters.peek().is_some_and(char::is_ascii_lowercase)));
        match character {
            _ if is_separator(character) => {}
            _ if starts_word && !name.is_empty() => name.extend(character.to_uppercase()),
            _ => name.extend(character.to_lowercase()),
        }
        previous = character;
    }
    if let Some((ending, spelling)) = ENDINGS.iter().find(|(ending, _)| key.ends_with(ending)) {
        name.replace_range(name.len() - ending.len().., spelling);
    }
    if name.is_empty() { key.to_owned() } else { name }
}

/// The getter of an attribute: `attrEndpointPort` for `Endpoint.Port`.
pub(super) fn getter(attribute: &str) -> String {
    let letters: String = Ident::capitalized(attribute).text.chars().filter(char::is_ascii_alphanumeric).collect();
    camel(&format!("attr{letters}"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn keys_are_spelt_as_in_the_cdk() {
        for (key, name) in [
            ("SSEAlgorithm", "sseAlgorithm"),
            ("CallbackURLs", "callbackUrLs"),
            ("S3bucket", "s3Bucket"),
            ("max_size.in-GB", "maxSizeInGb"),
            ("TargetGroupARNs", "targetGroupArns"),
            ("SizeInMBs", "sizeInMBs"),
            ("Equals", "equalTo"),
            ("__proto__", "proto"),
            ("Größe", "größe"),
            ("-", "-"),
        ] {
            assert_eq!(camel(key), name);
        }
        assert_eq!(
            [getter("Endpoint.Port"), getter("DBName"), getter("id")],
            ["attrEndpointPort", "attrDbName", "attrId"]
        );
    }
}
