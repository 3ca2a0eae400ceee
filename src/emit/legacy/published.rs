//! The entries of a spec as a release published them, which a compatible release has to keep.
//!
//! The entries are stored apart from the model's types, because AWS's spec has aliases, timestamps and `Json` where the
//! bindings never did. Documentation links are left out, since they follow from the names.

use std::collections::{BTreeMap, BTreeSet};

use serde::{Deserialize, Serialize};

use super::global_tag;
use super::grammar::{Properties, Property, PropertyType, ResourceType, Spec, SpecType};
use super::translate::Translation;
use crate::ir::TypeName;
use crate::ir::view::Update;
use crate::model::Resource;
use crate::model::links::DocPage;
use crate::model::names::GLOBAL_TAG;
use crate::model::pairing::ROOT;

#[derive(Debug, Default)]
pub(crate) struct PublishedSpec {
    pub types: BTreeMap<TypeName, Entries>,
    /// The property types that belong to no resource. The global `Tag` is among them only if it differs from
    /// cfnforge's.
    pub shared: BTreeMap<String, PropertyType>,
}

/// The entries of one resource type.
#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Entries {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) additional_properties: bool,
    pub(super) documentation: String,
    pub(super) attributes: BTreeMap<String, SpecType>,
    /// The properties of each property type, by the type's name. The name "" is the resource itself.
    pub(super) records: BTreeMap<String, BTreeMap<String, Declared>>,
    /// The property types that stand for a list, a map or a primitive instead of a record.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) aliases: BTreeMap<String, Declared>,
}

/// What the spec says of one property.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Declared {
    #[serde(flatten)]
    pub ty: SpecType,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    pub update_type: Update,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates_allowed: Option<bool>,
}

impl PublishedSpec {
    /// The entries of a spec. A resource with an invalid type name is left out, since no schema can have that name.
    pub fn of(spec: &Spec) -> Self {
        let types = spec.resource_types.iter().filter_map(|(name, resource)| {
            Some((TypeName::try_from(name.clone()).ok()?, Entries::new(resource, spec.types_of(name).local)))
        });
        let mut shared = spec.property_types.iter().filter(|(name, _)| !name.contains("::")).collect::<Vec<_>>();
        shared.retain(|(name, entry)| {
            *name != GLOBAL_TAG || !words(&entry.properties).eq(words(&global_tag::entry().properties))
        });
        Self {
            types: types.collect(),
            shared: shared.into_iter().map(|(name, entry)| (name.clone(), entry.clone())).collect(),
        }
    }
}

/// What consumers of the global `Tag` depend on in each of its properties.
fn words(properties: &Properties) -> impl Iterator<Item = (&String, &SpecType, Option<bool>)> {
    properties.iter().map(|(key, property)| (key, &property.ty, property.required))
}

impl Entries {
    /// The entries of a translation. If the `earlier` entries have a local `Tag`, that hides the global one, so a copy
    /// of the global `Tag` is included.
    pub(super) fn of(translation: &Translation, earlier: Option<&Self>) -> Self {
        let hides_tag =
            earlier.is_some_and(|old| old.records.contains_key(GLOBAL_TAG) || old.aliases.contains_key(GLOBAL_TAG));
        let records = translation.records.iter().map(|(name, record)| (name.as_str(), record));
        Self::new(&translation.resource, records.chain(hides_tag.then(|| (GLOBAL_TAG, global_tag::entry()))))
    }

    /// Every type name that the entries define or refer to. A reference may be to a shared type, or to an undefined
    /// one.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let words = self.records.values().flat_map(BTreeMap::values).chain(self.aliases.values());
        let mentioned = words.map(|word| &word.ty).chain(self.attributes.values()).filter_map(SpecType::name);
        self.records.keys().chain(self.aliases.keys()).map(String::as_str).chain(mentioned)
    }

    /// The names of the types that a property or an attribute of the resource leads to.
    pub(super) fn used_types(&self) -> BTreeSet<String> {
        let mut pending = Vec::from_iter(self.attributes.values().filter_map(SpecType::name).chain([ROOT]));
        let mut used = BTreeSet::new();
        while let Some(name) = pending.pop() {
            if used.insert(name.to_owned()) {
                let words = self.records.get(name).into_iter().flat_map(BTreeMap::values).chain(self.aliases.get(name));
                pending.extend(words.filter_map(|word| word.ty.name()));
            }
        }
        used
    }

    /// Adds the types, properties and attributes that only `other` has, and returns whether there were any.
    pub fn add_missing(&mut self, other: Self) -> bool {
        fn add<T>(own: &mut BTreeMap<String, T>, other: BTreeMap<String, T>) -> bool {
            let count = own.len();
            other.into_iter().for_each(|(key, value)| _ = own.entry(key).or_insert(value));
            own.len() > count
        }
        let mut has_added = add(&mut self.attributes, other.attributes);
        for (name, words) in other.records.into_iter().filter(|(name, _)| !self.aliases.contains_key(name)) {
            has_added |= add(self.records.entry(name).or_default(), words);
        }
        let aliases = other.aliases.into_iter().filter(|(name, _)| !self.records.contains_key(name));
        add(&mut self.aliases, aliases.collect()) || has_added
    }

    fn new<'a>(resource: &ResourceType, types: impl IntoIterator<Item = (&'a str, &'a PropertyType)>) -> Self {
        let word = |ty: &SpecType, required: Option<bool>, update: Option<Update>, duplicates_allowed| Declared {
            ty: ty.clone(),
            required: required.unwrap_or(false),
            update_type: update.unwrap_or(Update::Mutable),
            duplicates_allowed,
        };
        let words = |properties: &Properties| {
            let of =
                |stated: &Property| word(&stated.ty, stated.required, stated.update_type, stated.duplicates_allowed);
            properties.iter().map(|(key, stated)| (key.clone(), of(stated))).collect()
        };
        let (mut records, mut aliases) = (BTreeMap::new(), BTreeMap::new());
        for (name, entry) in types {
            match entry.alias() {
                Some(ty) => drop(aliases.insert(name.to_owned(), word(ty, entry.required, entry.update_type, None))),
                None => drop(records.insert(name.to_owned(), words(&entry.properties))),
            }
        }
        records.insert(String::new(), words(&resource.properties));
        let ResourceType { additional_properties, attributes, documentation, .. } = resource;
        let (attributes, documentation) = (attributes.clone(), documentation.clone());
        Self { additional_properties: *additional_properties, documentation, attributes, records, aliases }
    }

    /// The entries as the spec writes them, with their documentation links. `origins` is left empty. The
    /// published `model` tells which types a user has renamed.
    pub(super) fn spelled_out(&self, type_name: &TypeName, model: Option<&Resource>) -> Translation {
        let page = |name: &str| {
            let renamed_from = model.and_then(|model| model.types.get(name)?.renamed_from.as_deref());
            DocPage::of(type_name, &self.documentation, renamed_from.or(Some(name).filter(|name| !name.is_empty())))
        };
        let mut records = BTreeMap::new();
        for (name, words) in &self.records {
            let page = page(name);
            let property = |(key, word): (&String, &Declared)| {
                let property = Property {
                    documentation: page.property(key),
                    duplicates_allowed: word.duplicates_allowed,
                    ty: word.ty.as_written(),
                    required: Some(word.required),
                    update_type: Some(word.update_type),
                };
                (key.clone(), property)
            };
            let properties = words.iter().map(property).collect();
            records.insert(name.clone(), PropertyType { properties, documentation: page.url, ..Default::default() });
        }
        let PropertyType { documentation, properties, .. } = records.remove("").unwrap_or_default();
        records.extend(self.aliases.iter().map(|(name, word)| {
            let (required, update_type) = (Some(word.required), Some(word.update_type));
            let (documentation, alias) = (page(name).url, word.ty.as_written());
            (name.clone(), PropertyType { documentation, alias, required, update_type, ..Default::default() })
        }));
        let attributes = self.attributes.iter().map(|(name, ty)| (name.clone(), ty.as_written())).collect();
        let additional_properties = self.additional_properties;
        let resource = ResourceType { additional_properties, attributes, documentation, properties };
        Translation { resource, records, ..Translation::default() }
    }
}

impl SpecType {
    /// Whether cfnforge can write the type unchanged. It cannot write the CDK's unions, or a type that it did not
    /// understand.
    pub(super) fn is_writable(&self) -> bool {
        match self {
            Self::List(item) | Self::Map(item) => matches!(**item, Self::Primitive(_) | Self::Named(_)),
            other => matches!(other, Self::Primitive(_) | Self::Named(_)),
        }
    }

    /// The type as it will be written, with `Json` in place of whatever cannot be.
    pub(super) fn as_written(&self) -> Self {
        match self {
            _ if self.is_writable() => self.clone(),
            Self::List(_) => Self::List(Box::new(Self::JSON)),
            Self::Map(_) => Self::Map(Box::new(Self::JSON)),
            _ => Self::JSON,
        }
    }
}
