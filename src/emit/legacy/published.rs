//! The entries of a spec as a release published them, which a compatible release has to keep.
//!
//! They are kept apart from the model's types because they say other things: AWS's spec has aliases, timestamps and
//! Json where no bindings ever did. Links are left out, since they follow from the names.

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::grammar::{Properties, Property, PropertyType, ResourceType, Spec, Type};
use super::links::{self, Page};
use super::translate::Translation;
use crate::ir::TypeName;
use crate::ir::view::Update;
use crate::model::names::GLOBAL_TAG;

#[derive(Debug, Default)]
pub(crate) struct PublishedSpec {
    pub types: BTreeMap<TypeName, Entries>,
    /// The property types that belong to no resource, and the global `Tag` if it is not as ours.
    pub shared: BTreeMap<String, PropertyType>,
}

/// One resource's.
#[derive(Debug, Clone, Default, Serialize, Deserialize)]
#[serde(default, rename_all = "PascalCase")]
pub(crate) struct Entries {
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub(super) additional_properties: bool,
    pub(super) documentation: String,
    pub(super) attributes: BTreeMap<String, Type>,
    /// By the name of the property type, with "" for the resource itself.
    pub(super) records: BTreeMap<String, BTreeMap<String, Word>>,
    /// The property types that are no records.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub(super) aliases: BTreeMap<String, Word>,
}

/// What the spec says of one property.
#[derive(Debug, Clone, Serialize, Deserialize)]
#[serde(rename_all = "PascalCase")]
pub(super) struct Word {
    #[serde(flatten)]
    pub ty: Type,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub required: bool,
    pub update_type: Update,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub duplicates_allowed: Option<bool>,
}

impl PublishedSpec {
    /// Leaves out what has no valid type name, which no schema can have either.
    pub fn of(spec: &Spec) -> Self {
        let types = spec.resource_types.iter().filter_map(|(name, resource)| {
            Some((TypeName::try_from(name.clone()).ok()?, Entries::new(resource, spec.types_of(name).local)))
        });
        let shared = spec
            .property_types
            .iter()
            .filter(|(name, it)| !name.contains("::") && (*name != GLOBAL_TAG || !is_our_tag(it)));
        Self { types: types.collect(), shared: shared.map(|(name, it)| (name.clone(), it.clone())).collect() }
    }
}

fn is_our_tag(tag: &PropertyType) -> bool {
    let words = |it: &PropertyType| {
        Vec::from_iter(it.properties.iter().map(|(key, it)| (key.clone(), it.ty.clone(), it.required)))
    };
    words(tag) == words(links::global_tag())
}

impl Entries {
    /// Where the `earlier` entries have a `Tag` of their own, that hides the global one, which then needs a copy.
    pub(super) fn of(translation: &Translation, earlier: Option<&Self>) -> Self {
        let hides_tag =
            earlier.is_some_and(|it| it.records.contains_key(GLOBAL_TAG) || it.aliases.contains_key(GLOBAL_TAG));
        let records = translation.records.iter().map(|(name, it)| (name.as_str(), it));
        Self::new(&translation.resource, records.chain(hides_tag.then(|| (GLOBAL_TAG, links::global_tag()))))
    }

    /// Every name that its types have or mention. A mention may be of a shared type, or of one that is not defined.
    pub(super) fn names(&self) -> impl Iterator<Item = &str> {
        let words = self.records.values().flat_map(BTreeMap::values).chain(self.aliases.values());
        let mentioned = words.map(|it| &it.ty).chain(self.attributes.values()).filter_map(Type::name);
        self.records.keys().chain(self.aliases.keys()).map(String::as_str).chain(mentioned)
    }

    /// Adds the types, properties and attributes that only `other` has. Tells whether there were any.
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

    pub(in crate::emit::legacy) fn new<'a>(
        resource: &ResourceType,
        types: impl IntoIterator<Item = (&'a str, &'a PropertyType)>,
    ) -> Self {
        let word = |ty: &Type, required: Option<bool>, update: Option<Update>, duplicates_allowed| Word {
            ty: ty.clone(),
            required: required.unwrap_or(false),
            update_type: update.unwrap_or(Update::Mutable),
            duplicates_allowed,
        };
        let words = |properties: &Properties| {
            let of = |it: &Property| word(&it.ty, it.required, it.update_type, it.duplicates_allowed);
            properties.iter().map(|(key, it)| (key.clone(), of(it))).collect()
        };
        let (mut records, mut aliases) = (BTreeMap::new(), BTreeMap::new());
        for (name, it) in types {
            match it.alias() {
                Some(ty) => drop(aliases.insert(name.to_owned(), word(ty, it.required, it.update_type, None))),
                None => drop(records.insert(name.to_owned(), words(&it.properties))),
            }
        }
        records.insert(String::new(), words(&resource.properties));
        let ResourceType { additional_properties, attributes, documentation, .. } = resource;
        let (attributes, documentation) = (attributes.clone(), documentation.clone());
        Self { additional_properties: *additional_properties, documentation, attributes, records, aliases }
    }

    /// The entries in full, without their origins.
    pub(super) fn spelled_out(&self, type_name: &TypeName) -> Translation {
        let page = |name: &str| Page::of(type_name, &self.documentation, Some(name).filter(|name| !name.is_empty()));
        let mut records = BTreeMap::new();
        for (name, words) in &self.records {
            let page = page(name);
            let property = |(key, word): (&String, &Word)| {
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

impl Type {
    /// Whether we can write it as it is. We cannot write the CDK's unions, or a word that was not understood.
    pub(super) fn is_writable(&self) -> bool {
        match self {
            Self::List(item) | Self::Map(item) => matches!(**item, Self::Primitive(_) | Self::Named(_)),
            other => matches!(other, Self::Primitive(_) | Self::Named(_)),
        }
    }

    /// The type that a reader finds once this one is written.
    pub(super) fn as_written(&self) -> Self {
        match self {
            _ if self.is_writable() => self.clone(),
            Self::List(_) => Self::List(Box::new(Self::JSON)),
            Self::Map(_) => Self::Map(Box::new(Self::JSON)),
            _ => Self::JSON,
        }
    }
}
