//! The spec that is to be corrected, and where its file has each type.

use serde_json::Value;

use super::super::grammar::Spec;
use super::kinds::{Correction, CorrectionKind, KindsAndPins};
use crate::model::pairing::ROOT;

/// A property or an attribute of one type in the spec.
#[derive(Clone, Copy)]
pub(super) struct EntryId<'a> {
    /// The short name of the property type, or [`ROOT`] for the resource.
    pub owner: &'a str,
    pub name: &'a str,
    pub is_attribute: bool,
}

/// The spec to correct, and the options that say how.
pub(super) struct Given<'a> {
    pub spec: &'a Spec,
    /// The JSON that `spec` was read from.
    pub json: &'a Value,
    pub selection: KindsAndPins<'a>,
}

impl Given<'_> {
    /// Describes a correction to a member, or to the whole resource type, with the outcome that the options choose.
    pub fn correction(
        &self,
        resource: &str,
        at: Option<EntryId<'_>>,
        kind: CorrectionKind,
        reason: &str,
    ) -> Correction {
        let type_name = key(resource, at.map_or(ROOT, |at| at.owner));
        let (member, is_attribute) = (at.map(|at| at.name.to_owned()), at.is_some_and(|at| at.is_attribute));
        let outcome = self.selection.outcome(kind, &super::kinds::path(&type_name, member.as_deref()));
        Correction { type_name, member, is_attribute, kind, outcome, reason: reason.to_owned() }
    }

    /// The section of the file that holds the type with this key.
    pub fn section(&self, key: &str) -> &'static str {
        match (key.contains('.'), self.json.get("ResourceTypes")) {
            (true, _) => "PropertyTypes",
            (false, Some(_)) => "ResourceTypes",
            (false, None) => "ResourceType",
        }
    }

    /// The JSON of the type with this key, or null if the file has no such type.
    pub fn written(&self, key: &str) -> &Value {
        &self.json[self.section(key)][key]
    }
}

/// The key in the spec of a resource or one of its property types.
pub(super) fn key(resource: &str, owner: &str) -> String {
    if owner == ROOT { resource.to_owned() } else { format!("{resource}.{owner}") }
}
