//! The schema that a spec's entries imply by themselves.
//!
//! Each record is written where [`Places`] says that the source has it, so that the source and the implied schema
//! differ only in what the spec cannot state. The branches of a combinator are keyed by index here, and
//! `difference::restore` turns them into a list.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use super::grammar::{Primitive, Properties, ResourceType, SpecType};
use super::type_table::TypeTable;
use crate::base::pointer;
use crate::base::tree::{Object, Tree};
use crate::ir::Role;
use crate::ir::view::{FIELD_LEVELS, Update};
use crate::model::links::SPEC_GUIDE;

/// Where the source has the records and fields that are not in their usual place.
#[derive(Debug, Default, Serialize, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields)]
pub(super) struct Places {
    /// The pointer to each property type that is not at `/definitions/NAME`.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub records: BTreeMap<String, String>,
    /// The pointers to each field that is declared in a branch of a combinator, by property type and field. The
    /// property type "" is the resource itself.
    #[serde(skip_serializing_if = "BTreeMap::is_empty")]
    pub fields: BTreeMap<String, BTreeMap<String, Vec<String>>>,
}

impl Places {
    pub fn is_empty(&self) -> bool {
        self.records.is_empty() && self.fields.is_empty()
    }

    pub fn pointers(&self) -> impl Iterator<Item = &String> {
        self.records.values().chain(self.fields.values().flat_map(BTreeMap::values).flatten())
    }
}

pub(super) fn usual_place(name: &str) -> String {
    pointer::join("/definitions", name)
}

pub(super) struct ImpliedSchema<'a> {
    pub schema: Object<'a>,
    /// The property types that the spec refers to without defining them. Each is taken to allow any value.
    pub undefined: BTreeSet<String>,
}

/// Builds the implied schema. `format_version` is that of the residue, whose differences rely on that version's rules.
pub(super) fn schema<'a>(
    type_name: &'a str,
    resource: &'a ResourceType,
    scope: &'a TypeTable<'a>,
    places: &'a Places,
    format_version: u32,
) -> ImpliedSchema<'a> {
    let mut writer = SchemaWriter {
        scope,
        places,
        schema: Object::default(),
        homes: HashMap::default(),
        taken: places.records.values().cloned().collect(),
        pending: VecDeque::new(),
        undefined: BTreeSet::new(),
    };
    writer.schema.insert("typeName", Tree::text(type_name));
    writer.schema.insert("definitions", Tree::Object(Object::default()));
    writer.schema.insert("properties", Tree::Object(Object::default()));
    writer.record("", "", &resource.properties);
    writer.schema.insert("additionalProperties", Tree::Bool(resource.additional_properties));
    if !resource.documentation.is_empty() && !resource.documentation.starts_with(SPEC_GUIDE) {
        writer.schema.insert("documentationUrl", Tree::text(&resource.documentation));
    }
    let read_only = writer.attributes(resource, format_version);
    let writable =
        resource.attributes.keys().filter(|name| format_version > 1 && resource.properties.contains_key(*name));
    writer.property_types();

    let mut updates = Updates { scope, pointers: Vec::new(), open: Vec::new(), visits: HashMap::default() };
    updates.gather(&resource.properties, "/properties", Update::Mutable);
    let of =
        |wanted| updates.pointers.iter().filter(|(update, _)| *update == wanted).map(|(_, at)| at.clone()).collect();
    let lists = [
        (Role::ReadOnly, read_only),
        (Role::Attribute, writable.map(|name| pointer::join("/properties", name)).collect()),
        (Role::CreateOnly, of(Update::Immutable)),
        (Role::ConditionalCreateOnly, of(Update::Conditional)),
    ];
    for (role, pointers) in lists.into_iter().filter(|(_, pointers)| !pointers.is_empty()) {
        writer.schema.insert(role.keyword(), Tree::texts(pointers));
    }
    ImpliedSchema { schema: writer.schema, undefined: writer.undefined }
}

struct SchemaWriter<'a> {
    scope: &'a TypeTable<'a>,
    places: &'a Places,
    schema: Object<'a>,
    /// The pointer to each property type that has been referred to so far.
    homes: HashMap<&'a str, String>,
    taken: HashSet<String>,
    pending: VecDeque<&'a str>,
    undefined: BTreeSet<String>,
}

impl<'a> SchemaWriter<'a> {
    fn property_types(&mut self) {
        // A property type that nothing refers to is still written, as a definition. If the source had it inline,
        // though, its place no longer exists, and it is left out.
        let is_top_level = |at: &String| at.matches('/').count() == 2 && at.starts_with("/definitions/");
        let is_definition = |name: &&&str| self.places.records.get(**name).is_none_or(is_top_level);
        let mut unnamed: Vec<&str> = self.scope.local.keys().filter(is_definition).copied().rev().collect();
        loop {
            let Some(name) = self.pending.pop_front() else {
                let Some(name) = unnamed.pop() else { return };
                self.home(name);
                continue;
            };
            let (Some(entry), home) = (self.scope.get(name), self.homes[name].clone()) else { continue };
            if let Some(alias) = entry.alias() {
                let keywords = self.keywords(alias, &home);
                node_at(&mut self.schema, &home).merge(keywords);
            } else {
                let node = self.record(name, &home, &entry.properties);
                node.insert("type", Tree::text("object"));
                node.insert("additionalProperties", Tree::Bool(false));
            }
        }
    }

    fn record(&mut self, name: &str, home: &str, properties: &'a Properties) -> &mut Object<'a> {
        let placed = self.places.fields.get(name);
        let (container, mut fields) = (pointer::join(home, "properties"), Object::default());
        for (field, property) in properties {
            let mut keywords_at = |at: &str| {
                let mut keywords = self.keywords(&property.ty, at);
                if property.duplicates_allowed == Some(false) && matches!(property.ty, SpecType::List(_)) {
                    keywords.insert("uniqueItems", Tree::Bool(true));
                }
                keywords
            };
            let Some(pointers) = placed.and_then(|placed| placed.get(field)) else {
                fields.insert(field, Tree::Object(keywords_at(&pointer::join(&container, field))));
                continue;
            };
            for (at, keywords) in pointers.iter().map(|at| (at, keywords_at(at))).collect::<Vec<_>>() {
                node_at(&mut self.schema, at).merge(keywords);
            }
        }
        let required = properties.iter().filter(|(_, property)| property.required == Some(true));
        let required = Vec::from_iter(required.map(|(name, _)| name.as_str()));
        let node = node_at(&mut self.schema, home);
        if !fields.is_empty() {
            node.object("properties").merge(fields);
        }
        if !required.is_empty() {
            node.insert("required", Tree::texts(required));
        }
        node
    }

    /// Writes a property for each attribute that has none, and returns the pointers for `readOnlyProperties`.
    fn attributes(&mut self, resource: &'a ResourceType, format_version: u32) -> Vec<String> {
        let mut read_only = Vec::new();
        for (name, ty) in resource.attributes.iter().filter(|(name, _)| !resource.properties.contains_key(*name)) {
            let (top, below) = name.split_once('.').unwrap_or((name, ""));
            let is_field_of = |owner: Option<&SpecType>| !below.is_empty() && self.leads_to_field(owner, below);
            // The fields of a record attribute become attributes automatically, down to some depth, so they need no
            // pointer.
            let is_derived = match format_version {
                1 => !resource.properties.contains_key(top),
                _ => name.matches('.').count() <= FIELD_LEVELS,
            };
            if is_derived && is_field_of(resource.attributes.get(top)) {
                continue;
            }
            if is_field_of(resource.properties.get(top).map(|property| &property.ty).or(resource.attributes.get(top))) {
                read_only.push(name.split('.').fold("/properties".to_owned(), |at, step| pointer::join(&at, step)));
                continue;
            }
            // The registry spells the attribute `A.B` as the pointer `/properties/A.B` to a property `AB`.
            let joined = name.replace('.', "");
            let is_free = !resource.properties.contains_key(&joined) && !resource.attributes.contains_key(&joined);
            let at = pointer::join("/properties", if is_free { &joined } else { name });
            let keywords = self.keywords(ty, &at);
            node_at(&mut self.schema, &at).merge(keywords);
            read_only.push(pointer::join("/properties", name));
        }
        read_only
    }

    fn leads_to_field(&self, owner: Option<&'a SpecType>, dotted: &str) -> bool {
        let step = |ty: &'a SpecType, field| match ty {
            SpecType::Named(name) => Some(&self.scope.get(name)?.properties.get(field)?.ty),
            _ => None,
        };
        owner.and_then(|owner| dotted.split('.').try_fold(owner, step)).is_some()
    }

    /// The keywords that state a type at the pointer `at`.
    fn keywords(&mut self, ty: &'a SpecType, at: &str) -> Object<'a> {
        let mut keywords = Object::default();
        let mut put = |keyword: &'static str, value| keywords.insert(keyword, value);
        match ty {
            SpecType::Unstated | SpecType::Primitive(Primitive::Json) => put("type", any_type()),
            SpecType::Primitive(Primitive::String) => put("type", Tree::text("string")),
            SpecType::Primitive(Primitive::Boolean) => put("type", Tree::text("boolean")),
            SpecType::Primitive(Primitive::Integer) => put("type", Tree::text("integer")),
            SpecType::Primitive(Primitive::Double) => put("type", Tree::text("number")),
            SpecType::Primitive(Primitive::Long) => {
                put("type", Tree::text("integer"));
                put("format", Tree::text("int64"));
            }
            SpecType::Primitive(Primitive::Timestamp) => {
                put("type", Tree::text("string"));
                put("format", Tree::text("date-time"));
            }
            SpecType::Named(name) if self.scope.get(name).is_none() => {
                self.undefined.insert(name.clone());
                put("type", any_type());
            }
            SpecType::Named(name) => {
                let home = self.home(name);
                if home != at {
                    put("$ref", Tree::text(["#", home].concat()));
                }
            }
            SpecType::List(item) => {
                put("type", Tree::text("array"));
                put("items", Tree::Object(self.keywords(item, &pointer::join(at, "items"))));
            }
            SpecType::Map(value) => {
                put("type", Tree::text("object"));
                let mut patterns = Object::default();
                patterns.insert(".*", Tree::Object(self.keywords(value, &format!("{at}/patternProperties/.*"))));
                put("patternProperties", Tree::Object(patterns));
                put("additionalProperties", Tree::Bool(false));
            }
            SpecType::Union(alternatives) => {
                put("anyOf", Tree::Array(alternatives.iter().map(|ty| Tree::Object(self.keywords(ty, ""))).collect()));
            }
        }
        keywords
    }

    fn home(&mut self, name: &'a str) -> &str {
        self.homes.entry(name).or_insert_with(|| {
            self.pending.push_back(name);
            self.places.records.get(name).cloned().unwrap_or_else(|| {
                let mut home = usual_place(name);
                while !self.taken.insert(home.clone()) {
                    home.push('_');
                }
                home
            })
        })
    }
}

fn any_type<'a>() -> Tree<'a> {
    Tree::texts(["object", "array", "string", "number", "boolean"])
}

fn node_at<'n, 'a>(root: &'n mut Object<'a>, at: &str) -> &'n mut Object<'a> {
    pointer::segments(at).fold(root, |node, key| node.object(&key))
}

/// Finds the paths at which an `UpdateType` is stricter than its parent's.
struct Updates<'a> {
    scope: &'a TypeTable<'a>,
    pointers: Vec<(Update, String)>,
    /// The records on the current path.
    open: Vec<&'a str>,
    visits: HashMap<&'a str, usize>,
}

impl<'a> Updates<'a> {
    /// Records that use each other twice have exponentially many paths, so only this many paths to a record get
    /// pointers.
    const PATHS_PER_RECORD: usize = 8;
    const DEEPEST: usize = 32;

    fn gather(&mut self, properties: &'a Properties, at: &str, inherited: Update) {
        for (field, property) in properties {
            let update = property.update_type.unwrap_or(Update::Mutable).max(inherited);
            if update > inherited {
                self.pointers.push((update, pointer::join(at, field)));
            }
            let Some(name) = property.ty.name().filter(|_| update != Update::Immutable) else { continue };
            let visits = self.visits.entry(name).or_default();
            *visits += 1;
            if *visits > Self::PATHS_PER_RECORD || self.open.len() == Self::DEEPEST || self.open.contains(&name) {
                continue;
            }
            let Some(record) = self.scope.get(name) else { continue };
            let mut below = pointer::join(at, field);
            if !matches!(property.ty, SpecType::Named(_)) {
                below.push_str("/*");
            }
            self.open.push(name);
            self.gather(&record.properties, &below, update);
            self.open.pop();
        }
    }
}
