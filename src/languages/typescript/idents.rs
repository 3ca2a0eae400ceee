//! What TypeScript demands of the names of props and members.

use crate::base::idents::{Ident, Rules};
pub(super) use crate::languages::cdk::names::is_object_member;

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

/// The kind of thing that an identifier names. A prop or a member may be any text, since it can stand in quotes.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::languages) enum Role {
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

/// Whether a name needs no quotes as a key.
pub(super) fn is_identifier(name: &str) -> bool {
    name.starts_with(|first: char| !first.is_ascii_digit())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
}
