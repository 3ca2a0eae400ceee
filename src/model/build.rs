//! Builds the model of a resource from its view and the names of its types.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use super::names::Naming;
use super::resolve::Resolver;
use super::types::DEEPEST;
use super::{Alias, Alternative, Attribute, AttributePrefix, Constraint, Definition, Deprecation, Enum, EnumValue};
use super::{
    Field, Gap, Handler, Kind, Looseness, Record, Resource, Shape, Type, Union, constraint, links, tag_search,
};
use crate::base::budget::Budget;
use crate::base::diagnostic::Diagnostic;
use crate::base::{json_text, limits};
use crate::ir::view::{self, Scalar, TypeId, View};
use crate::ir::{Availability, IdentifierKinds, Node};

/// Roughly how many bytes the outputs need for one member, beyond the member's own text.
const BYTES_PER_MEMBER: usize = 256;

/// How often a language may repeat one name. For example, a Rust builder names each required field in every setter.
const SPELLINGS: usize = 16;

impl Resource {
    /// Fails if the model would be larger than [`limits::MODEL_BYTES`].
    pub(crate) fn new(naming: &Naming<'_>, availability: &Availability) -> Result<Self, Diagnostic> {
        let (view, type_name) = (&naming.view, naming.type_name());
        let (resolver, pending, seen) = (Resolver::new(naming), Vec::new(), HashSet::default());
        let mut builder = ModelBuilder {
            naming,
            view,
            availability,
            resolver,
            pending,
            seen,
            budget: Budget::new(limits::MODEL_BYTES),
        };
        let prefix = |prefix: &str| AttributePrefix {
            prefix: prefix.to_owned(),
            ty: if prefix.is_empty() { Kind::Any } else { Kind::String }.into(),
        };
        let mut resource = Self {
            description: view.resource.root.description.clone(),
            documentation_url: links::of_resource(view.resource),
            regions: availability.of_type(type_name).cloned(),
            is_never_updated: view.resource.is_never_updated(),
            cannot_be_created: view.resource.cannot_be_created(),
            type_prefixes: view.errata.prefixes_served_by(type_name).map(str::to_owned).collect(),
            properties: builder.record(View::ROOT, view.root()),
            attributes: builder.attributes(),
            attribute_prefixes: view.errata.attribute_prefixes(type_name).map(prefix).collect(),
            handlers: view.resource.handlers.iter().flatten().map(Handler::of).collect(),
            primary_identifier: view.primary_identifier(),
            ref_value: view.ref_value(),
            earlier_refs: Vec::new(),
            ref_identifier: IdentifierKinds::given_by_ref(view),
            tags: None,
            types: builder.definitions(),
            deprecated: None,
            deprecated_since: None,
            since: 0,
        };
        if builder.budget.is_spent() {
            let limit = limits::mebibytes(limits::MODEL_BYTES as u64);
            let message = format!("{type_name}: its types and their docs are past the limit of {limit} for the model");
            return Err(Diagnostic::new(message).hint("`--emit spec,report,ir` needs no model".to_owned()));
        }
        resource.tags = tag_search::find(view.resource, &resource, view.errata);
        Ok(resource)
    }
}

struct ModelBuilder<'n, 'r> {
    naming: &'n Naming<'r>,
    view: &'n View<'r>,
    availability: &'n Availability,
    resolver: Resolver<'n, 'r>,
    /// The named types that are used but whose definitions are not built yet.
    pending: Vec<(&'n str, TypeId)>,
    seen: HashSet<&'n str>,
    /// Counts bytes. Every use of a definition repeats its description and constraints, so a small schema can give a
    /// huge model.
    budget: Budget,
}

impl<'n, 'r> ModelBuilder<'n, 'r> {
    fn text(&mut self, text: &str) -> String {
        self.budget.spend(text.len());
        text.to_owned()
    }

    fn rules(&mut self, rules: Vec<Constraint>) -> Vec<Constraint> {
        let size = |rule: &Constraint| match rule {
            Constraint::Bound { .. } | Constraint::UniqueItems => size_of::<Constraint>(),
            Constraint::Pattern(text) => text.len(),
            other => json_text::compact(other).len(),
        };
        self.budget.spend(rules.iter().map(size).sum::<usize>());
        rules
    }

    fn definitions(&mut self) -> BTreeMap<String, Definition> {
        let mut definitions = BTreeMap::new();
        while let Some((name, id)) = self.pending.pop().filter(|_| !self.budget.is_spent()) {
            self.budget.spend(2 * BYTES_PER_MEMBER);
            let ty = &self.view[id];
            let shape = match &ty.shape {
                view::Shape::Record(record) => Shape::Record(self.record(id, record)),
                view::Shape::Enum(values) => Shape::Enum(self.string_enum(id, values)),
                view::Shape::Union(union) => Shape::Union(self.union(id, union)),
                _ => Shape::Alias(Alias {
                    ty: self.unnamed(id, 0, Self::type_at),
                    is_recursive: self.resolver.is_recursive(id),
                }),
            };
            let description = ty.nodes.iter().find_map(|node| node.description.as_deref()).map(|text| self.text(text));
            let instead_of = self.naming.name(id).and_then(|name| name.instead_of.clone());
            let pointer = self.text(&ty.at.pointer);
            let renamed_from = self.naming.renamed_from(name).map(str::to_owned);
            definitions.insert(name.to_owned(), Definition { shape, description, renamed_from, pointer, instead_of });
        }
        definitions
    }

    fn record(&mut self, id: TypeId, record: &view::Record<'r>) -> Record {
        let entry = |field: &view::Field<'r>| (!self.budget.is_spent()).then(|| (field.name.into(), self.field(field)));
        let fields = record.fields.iter().map_while(entry).collect();
        let other_keys = record.rest.as_ref().map(|rest| rest.value.map_or(Kind::Any.into(), |id| self.type_at(id, 0)));
        Record { fields, other_keys, constraints: self.constraints(id), was_looser: false }
    }

    fn field(&mut self, field: &view::Field<'r>) -> Field {
        let view = self.view;
        let mut nodes = field.declarations.iter().chain(view[view.resolve(field.ty)].nodes.iter());
        let default = nodes.find_map(|node| node.default_value());
        self.budget.spend(BYTES_PER_MEMBER + SPELLINGS * field.name.len());
        self.budget.spend(default.map_or(0, |value| json_text::compact(value).len()));
        Field {
            ty: self.type_at(field.ty, 0),
            required: field.required,
            read_only: field.read_only,
            write_only: field.write_only,
            update: field.update,
            description: view.description(field).map(|text| self.text(text)),
            documentation_url: None,
            default: default.cloned(),
            constraints: self.rules(constraint::of_nodes(&view.beside_reference(field))),
            identifier: (!field.read_only).then(|| IdentifierKinds::taken_by(view, field)).flatten(),
            regions: self.regions(field),
            deprecated: field.deprecated.then_some(Deprecation::Marked),
            deprecated_since: None,
            since: 0,
            was_required: false,
            now_required: false,
            later_types: Vec::new(),
            pointer: self.text(&field.declarations[0].pointer),
        }
    }

    fn regions(&self, field: &view::Field<'_>) -> Option<BTreeSet<String>> {
        let of = |node: &&Node| self.availability.of_property(self.naming.type_name(), &node.pointer);
        let each: Option<Vec<_>> = field.declarations.iter().map(of).collect();
        Some(each?.into_iter().flatten().cloned().collect())
    }

    fn string_enum(&mut self, id: TypeId, values: &view::Enum<'_>) -> Enum {
        let texts = values.values.iter().map(|value| value.as_str().map_or_else(|| value.to_string(), str::to_owned));
        let values = BTreeSet::from_iter(texts).into_iter().map(|value| {
            self.budget.spend(BYTES_PER_MEMBER / 4 + value.len());
            EnumValue { value, deprecated: None, deprecated_since: None, since: 0 }
        });
        Enum { values: values.collect(), constraints: self.constraints(id) }
    }

    fn union(&mut self, id: TypeId, union: &view::Union) -> Union {
        let distinct = self.resolver.alternatives(id).to_vec();
        let alternatives = self.naming.variants(id, &distinct).into_iter().zip(&distinct).map(|(label, &source)| {
            self.budget.spend(BYTES_PER_MEMBER);
            let mut ty = self.type_at(source, 0);
            // If alternatives that differ only in constraints were merged, no constraint is known to hold for all
            // values of the merged one.
            let mut level = (distinct.len() < union.alternatives.len()).then_some(&mut ty);
            while let Some(ty) = level {
                ty.constraints.clear();
                level = ty.inner_mut();
            }
            let description =
                self.view[self.view.resolve(source)].at.description.as_deref().map(|text| self.text(text));
            let pointer = self.text(&self.view[source].at.pointer);
            Alternative { description, pointer, ..Alternative::new(label, ty) }
        });
        Union { alternatives: alternatives.collect(), constraints: self.constraints(id) }
    }

    fn attributes(&mut self) -> BTreeMap<String, Attribute> {
        let listed = self.view.attributes.iter().filter(|attribute| attribute.is_listed);
        let attributes = listed.map_while(|view::Attribute { name, field, .. }| {
            self.budget.spend(BYTES_PER_MEMBER + SPELLINGS * name.len());
            let attribute = Attribute {
                ty: self.attribute_type(field.ty, 0),
                description: self.view.description(field).map(|text| self.text(text)),
                identifier: IdentifierKinds::given_by(self.view, field),
                regions: self.regions(field),
                deprecated: None,
                deprecated_since: None,
                since: 0,
                later_types: Vec::new(),
                pointer: self.text(&field.declarations[0].pointer),
            };
            (!self.budget.is_spent()).then(|| (name.clone(), attribute))
        });
        attributes.collect()
    }

    /// The type to write where `id` is used, inside `depth` lists and maps.
    fn type_at(&mut self, id: TypeId, depth: usize) -> Type {
        let id = self.resolver.canonical(id);
        let Some(name) = self.resolver.name(id) else { return self.unnamed(id, depth, Self::type_at) };
        if !matches!(self.view[id].shape, view::Shape::Record(_)) {
            // The docs repeat the type's constraints at each use, so each use pays for them from the budget.
            self.constraints(id);
        }
        if self.seen.insert(name) {
            self.pending.push((name, id));
        }
        Kind::Named { name: self.text(name) }.into()
    }

    /// The type of an attribute. Alternatives are merged, because code cannot match on the result of `Fn::GetAtt`.
    fn attribute_type(&mut self, id: TypeId, depth: usize) -> Type {
        let merged = self.view.merged(id);
        match self.view[merged].shape {
            view::Shape::Record(_) | view::Shape::Enum(_) => self.type_at(id, depth),
            _ => self.unnamed(merged, depth, Self::attribute_type),
        }
    }

    /// A type that is written out instead of named. `inner` gives the type of the items of a list or the values of a
    /// map.
    fn unnamed(&mut self, id: TypeId, depth: usize, inner: fn(&mut Self, TypeId, usize) -> Type) -> Type {
        let (kind, gap) = match &self.view[id].shape {
            view::Shape::List(_) | view::Shape::Map(_) if depth == DEEPEST => (Kind::Any, Some(Gap::TooDeep)),
            view::Shape::List(list) => (Kind::List { items: inner(self, list.item, depth + 1).into() }, None),
            view::Shape::Map(map) => {
                let values = match map.value {
                    Some(value) => inner(self, value, depth + 1),
                    None => Type { looseness: self.looseness(id, Gap::FreeForm), ..Kind::Any.into() },
                };
                (Kind::Map { values: values.into() }, None)
            }
            view::Shape::Scalar(own) => (scalar(*own), None),
            view::Shape::Enum(values) => (scalar(values.scalar), Some(Gap::PlainEnum)),
            view::Shape::Any(why) => (Kind::Any, Some(Gap::Untyped(*why))),
            view::Shape::Record(_) | view::Shape::Union(_) | view::Shape::Named(_) => (Kind::Any, None),
        };
        self.budget.spend(size_of::<Type>());
        let (constraints, looseness) = (self.constraints(id), gap.and_then(|gap| self.looseness(id, gap)));
        let mut ty = Type { constraints, looseness, ..kind.into() };
        if let view::Shape::List(list) = &self.view[id].shape {
            ty.insertion_order = self.view[id].nodes.iter().all(|node| node.keeps_order());
            ty.global_tag = self.naming.is_global_tag(list.item);
        }
        ty
    }

    fn looseness(&mut self, id: TypeId, gap: Gap) -> Option<Box<Looseness>> {
        Some(Box::new(Looseness { pointer: self.text(&self.view[id].at.pointer), gap }))
    }

    fn constraints(&mut self, id: TypeId) -> Vec<Constraint> {
        let ty = &self.view[id];
        let mut rules = constraint::of_nodes(&ty.nodes);
        match &ty.shape {
            view::Shape::Map(map) | view::Shape::Record(view::Record { rest: Some(map), .. })
                if !map.key_patterns.is_empty() =>
            {
                rules.push(Constraint::KeyPatterns(map.key_patterns.iter().map(ToString::to_string).collect()));
            }
            view::Shape::Enum(values) if values.scalar != Scalar::String => {
                rules.push(Constraint::Enum(values.values.iter().map(|&value| value.clone()).collect()));
            }
            _ => {}
        }
        self.rules(rules)
    }
}

fn scalar(scalar: Scalar) -> Kind {
    match scalar {
        Scalar::String => Kind::String,
        Scalar::Boolean => Kind::Boolean,
        Scalar::Integer => Kind::Integer,
        Scalar::Long => Kind::Long,
        Scalar::Number => Kind::Number,
    }
}
