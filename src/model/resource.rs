//! One resource type in the model.

use std::collections::{BTreeMap, BTreeSet};

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::defaults::is_default;
use super::types::versions;
use super::{Definition, Deprecation, Field, Kind, LaterType, Record, Ref, Shape, Tags, Type};
use crate::base::version::Version;
use crate::ir::{self, IdentifierKinds};

/// The name under which a resource's top-level properties are filed among its named types.
pub(crate) const ROOT: &str = "";

/// A resource type: the properties that a template gives it, and the attributes that a template can read.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Resource {
    /// The description in the schema.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// The `http` or `https` address of the type's documentation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub documentation_url: Option<String>,
    /// The regions that have the type, if some region of the sources lacks it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub regions: Option<BTreeSet<String>>,
    /// Whether every change replaces the resource.
    #[serde(default, skip_serializing_if = "is_default")]
    pub is_never_updated: bool,
    /// Whether the schema has handlers but none for create, so that no template can use the type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub cannot_be_created: bool,
    /// Prefixes of other type names that use this schema too, such as `Custom::`.
    #[serde(default, skip_serializing_if = "is_default")]
    pub type_prefixes: Vec<String>,
    /// The top-level properties. For a module, these are its parameters.
    pub properties: Record,
    /// The attributes, by the name that `Fn::GetAtt` takes.
    pub attributes: BTreeMap<String, Attribute>,
    /// Attributes that the schema cannot list.
    #[serde(default, skip_serializing_if = "is_default")]
    pub attribute_prefixes: Vec<AttributePrefix>,
    /// What the resource provider can do, by action, such as `create` or `list`. A type that is older than the
    /// CloudFormation Registry has no handlers, and neither has one from cfn-lint's schemas.
    #[serde(default, skip_serializing_if = "is_default")]
    pub handlers: BTreeMap<String, Handler>,
    /// The properties that together identify a resource, in the schema's order. A nested property has dots between its
    /// levels.
    #[serde(default, skip_serializing_if = "is_default")]
    pub primary_identifier: Vec<String>,
    /// What `Ref` returns.
    #[serde(rename = "ref")]
    pub ref_value: Ref,
    /// The other properties that `Ref` returns according to earlier releases.
    #[serde(default, skip_serializing_if = "is_default")]
    pub earlier_refs: Vec<String>,
    /// The kinds of identifier that `Ref` gives, where the schema says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub ref_identifier: Option<IdentifierKinds>,
    /// Where the resource's tags are written, if it takes any.
    #[serde(default, skip_serializing_if = "is_default")]
    pub tags: Option<Tags>,
    /// The named types, under the names that the spec has for them.
    pub types: BTreeMap<String, Definition>,
    /// Why new code should not use the resource type.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
    /// The version of the first release that had the deprecation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated_since: Option<Version>,
    /// The release that first published the type, counted from 0. If two types want the same name in a language, the
    /// older one gets it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: u32,
}

/// A value that `Fn::GetAtt` reads.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Attribute {
    /// The attribute's type, which is never an alias. Alternatives are merged, to `any` if they have nothing in common.
    #[serde(rename = "type")]
    pub ty: Type,
    /// The description in the schema.
    #[serde(default, skip_serializing_if = "is_default")]
    pub description: Option<String>,
    /// The kinds of identifier that the attribute gives, where the schema says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub identifier: Option<IdentifierKinds>,
    /// The regions that have the attribute, if some region of its resource type lacks it.
    #[serde(default, skip_serializing_if = "is_default")]
    pub regions: Option<BTreeSet<String>>,
    /// Why new code should not use the attribute.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated: Option<Deprecation>,
    /// The version of the first release that had the deprecation.
    #[serde(default, skip_serializing_if = "is_default")]
    pub deprecated_since: Option<Version>,
    /// The generation that added the attribute; see [`Field::since`].
    #[serde(default, skip_serializing_if = "is_default")]
    pub since: u32,
    /// The other types that the attribute has had since it was first published.
    #[serde(default, skip_serializing_if = "is_default")]
    pub later_types: Vec<LaterType>,
    /// Where the schema declares the attribute. It is empty in a model that was read from a file.
    #[serde(skip)]
    pub(crate) pointer: String,
}

/// What the resource provider needs for one action.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Handler {
    /// The IAM actions that the handler calls, sorted.
    #[serde(default, skip_serializing_if = "is_default")]
    pub permissions: BTreeSet<String>,
    /// How long the action may take, if the schema says.
    #[serde(default, skip_serializing_if = "is_default")]
    pub timeout_in_minutes: Option<u64>,
}

impl Handler {
    pub(super) fn of((action, handler): (&String, &ir::Handler)) -> (String, Self) {
        let permissions = handler.permissions.iter().flatten().cloned().collect();
        let timeout_in_minutes = handler.other.get("timeoutInMinutes").and_then(|minutes| minutes.as_u64());
        (action.clone(), Self { permissions, timeout_in_minutes })
    }
}

/// A family of attributes: every name with this prefix is an attribute.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct AttributePrefix {
    /// The prefix, which may be empty.
    pub prefix: String,
    /// The type of each of these attributes.
    #[serde(rename = "type")]
    pub ty: Type,
}

impl Attribute {
    /// The attribute's first type, and then its later ones.
    pub(crate) fn types(&self) -> impl Iterator<Item = &Type> {
        self.versions().map(|(_, ty)| ty)
    }

    pub(super) fn versions(&self) -> impl Iterator<Item = (u32, &Type)> {
        versions(self.since, &self.ty, &self.later_types)
    }
}

impl Resource {
    /// The definition that `ty` names. A list or map of a named type has none.
    pub(crate) fn definition(&self, ty: &Type) -> Option<&Definition> {
        self.types.get(ty.name()?)
    }

    /// The shape of the definition that a type names.
    pub(crate) fn shape(&self, ty: &Type) -> Option<&Shape> {
        self.definition(ty).map(|definition| &definition.shape)
    }

    /// The list or map behind `ty` if that names an alias, and otherwise `ty` itself.
    pub(crate) fn unaliased<'a>(&'a self, ty: &'a Type) -> &'a Type {
        if let Some(Shape::Alias(alias)) = self.shape(ty) { &alias.ty } else { ty }
    }

    /// The record with this name, or the top-level properties for [`ROOT`].
    pub(crate) fn record(&self, name: &str) -> Option<&Record> {
        match self.types.get(name) {
            Some(Definition { shape: Shape::Record(record), .. }) => Some(record),
            _ => (name == ROOT).then_some(&self.properties),
        }
    }

    pub(super) fn record_mut(&mut self, name: &str) -> Option<&mut Record> {
        match self.types.get_mut(name) {
            Some(Definition { shape: Shape::Record(record), .. }) => Some(record),
            _ => (name == ROOT).then_some(&mut self.properties),
        }
    }

    /// The field at a path of keys, and the name of its record, which is empty for the top-level properties. Lists,
    /// maps and unions add no step to a path.
    pub(crate) fn field_at(&self, path: &[&str]) -> Option<(&str, &Field)> {
        let (top, below) = path.split_first()?;
        below.iter().try_fold(("", self.properties.fields.get(*top)?), |(_, holder), key| {
            let (mut pending, mut seen) = (vec![&holder.ty], BTreeSet::new());
            while let Some(ty) = pending.pop() {
                let Some(name) = ty.leaf().name().filter(|&name| seen.insert(name)) else { continue };
                match self.record(name).map(|record| record.fields.get(*key)) {
                    Some(Some(field)) => return Some((name, field)),
                    Some(None) => {}
                    None => pending.extend(self.types.get(name)?.parts().into_iter().rev()),
                }
            }
            None
        })
    }

    /// The named types that a template can write, each with the first generation in which a property led to it.
    pub(crate) fn input_types(&self) -> BTreeMap<&str, u32> {
        fn of_record(record: &Record) -> Vec<(u32, &Type)> {
            let versions = record.inputs().flat_map(|(_, field)| field.versions());
            versions.chain(record.other_keys.iter().map(|ty| (0, ty))).collect()
        }
        let (mut found, mut due) = (BTreeMap::new(), BTreeSet::new());
        let (mut generation, mut uses) = (0, of_record(&self.properties));
        loop {
            let named = uses.drain(..).filter_map(|(since, ty)| Some((since.max(generation), ty.leaf().name()?)));
            due.extend(named.filter(|(_, name)| !found.contains_key(name)));
            let Some((since, name)) = due.pop_first() else { return found };
            let Some(definition) = self.types.get(name).filter(|_| !found.contains_key(name)) else { continue };
            generation = *found.entry(name).or_insert(since);
            uses = match &definition.shape {
                Shape::Record(record) => of_record(record),
                Shape::Union(union) => union.alternatives.iter().map(|form| (form.since, &form.ty)).collect(),
                Shape::Enum(_) | Shape::Alias(_) => definition.parts().into_iter().map(|ty| (0, ty)).collect(),
            };
        }
    }

    /// Whether a type is `string` or names an enum.
    pub(crate) fn is_text(&self, ty: &Type) -> bool {
        ty.kind == Kind::String || matches!(self.shape(ty), Some(Shape::Enum(_)))
    }
}
