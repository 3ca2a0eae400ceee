//! Everything about one resource's module that must be decided before it is printed.
//!
//! Names and boxes are given one generation of the model after another. What an earlier release had is therefore
//! decided exactly as it was then, and a newcomer gives way.

use std::collections::BTreeMap;

use super::idents::{self, Ident, Namespace, Role, Wish};
use super::items::{Body, Item, Items, Member, Property, Struct};
use super::types::{Layer, Leaf, RustType};
use super::{boxing, codes};
use crate::base::text;
use crate::ir::TypeName;
use crate::ir::loss::{Loss, LossKind};
use crate::model::{self, Attribute, Definition, EnumValue, Gap, LaterType, Resource, Shape, Type};

/// The key of the resource's own struct among the items.
pub(crate) const ROOT: &str = "";

pub(crate) struct Plan<'m> {
    pub type_name: &'m TypeName,
    pub resource: &'m Resource,
    /// The named types that a template can write: the oldest first, and of those the nearest the root.
    pub items: Items<'m>,
    /// The struct that the resource's handle dereferences to.
    pub attributes_name: String,
    pub accessors: Vec<Accessor<'m>>,
    pub losses: Vec<Loss>,
}

/// A method of the resource's handle.
pub(crate) struct Accessor<'m> {
    pub name: String,
    pub reads: Reads<'m>,
    /// None if it could be anything.
    pub result: Option<RustType<'m>>,
}

#[derive(Clone, Copy)]
pub(crate) enum Reads<'m> {
    Attribute(&'m str, &'m Attribute),
    /// Any attribute whose name starts with this.
    Prefix(&'m str),
}

impl<'m> Plan<'m> {
    pub fn new(type_name: &'m TypeName, resource: &'m Resource, root_name: &Ident) -> Self {
        let mut planner = Planner { type_name, resource, due: [(0, vec![ROOT])].into(), losses: Vec::new() };
        let mut items = Items::default();
        while let Some((since, names)) = planner.due.pop_first() {
            for name in names {
                if !items.contains_key(name) {
                    items.insert(name, planner.item(name, since));
                }
            }
        }
        boxing::place_boxes(&mut items);
        let attributes_name = planner.name_items(&mut items, root_name);
        let accessors = planner.accessors();
        Self { type_name, resource, items, attributes_name, accessors, losses: planner.losses }
    }

    /// The identifier of an item, given its name in the model.
    pub fn name(&self, name: &str) -> &str {
        &self.items[name].name
    }
}

struct Planner<'m> {
    type_name: &'m TypeName,
    resource: &'m Resource,
    /// The items that members name, by generation. An item may stand here several times.
    due: BTreeMap<u32, Vec<&'m str>>,
    losses: Vec<Loss>,
}

impl<'m> Planner<'m> {
    fn item(&mut self, name: &str, since: u32) -> Item<'m> {
        let definition = self.resource.types.get(name);
        let body = match definition.map(|it| (&it.shape, &it.pointer)) {
            None => Body::Struct(self.record(&self.resource.properties, since)),
            Some((Shape::Record(record), _)) => Body::Struct(self.record(record, since)),
            Some((Shape::Enum(values), pointer)) => Body::Enum(self.variants(&values.values, pointer)),
            Some((Shape::Union(union), _)) => Body::Union(self.alternatives(&union.alternatives, since)),
            Some((Shape::Alias(alias), _)) if alias.is_recursive => Body::Newtype(self.type_of(&alias.ty, since)),
            Some((Shape::Alias(alias), _)) => Body::Alias(self.type_of(&alias.ty, since)),
        };
        Item { name: String::new(), definition, body, since }
    }

    /// Queues the item that a type names, or reports what the type does not state.
    fn type_of(&mut self, ty: &'m Type, since: u32) -> RustType<'m> {
        if let Some(name) = ty.leaf().name() {
            self.due.entry(since).or_default().push(name);
        }
        if let Some(looseness) = &ty.leaf().looseness {
            let (kind, message) = match looseness.gap {
                Gap::PlainEnum => (codes::PLAIN_ENUM, "its values are only documented in Rust".into()),
                Gap::FreeForm => (codes::FREE_FORM, "an object without described keys is `Map<Json>` in Rust".into()),
                Gap::Untyped(why) => (codes::UNTYPED, format!("it is `Json` in Rust: {}", why.cause())),
                Gap::TooDeep => (codes::UNTYPED, "it is `Json` in Rust: unnamed collections nest too deeply".into()),
            };
            self.report(&looseness.pointer, kind, message);
        }
        RustType::of(ty)
    }

    fn member(&mut self, name: String, ty: &'m Type, since: u32) -> Member<'m> {
        Member { name, ty: self.type_of(ty, since), is_boxed: false, since }
    }

    fn record(&mut self, record: &'m model::Record, since: u32) -> Struct<'m> {
        let mut inputs = Vec::with_capacity(record.fields.len());
        for (key, field) in record.inputs() {
            let wishes = versions(key, Ident::snake, field.since, &field.later_types);
            inputs.extend(wishes.map(|(wish, later)| (Property { key, field, later }, wish)));
        }
        inputs.sort_by_key(|(property, _)| !property.is_bare());
        let (properties, wishes): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
        let fields = properties.into_iter().zip(Namespace::new(Role::Field).grant(wishes)).map(|(it, ident)| {
            let name = self.accept(ident, &it.field.pointer, "the property", it.key);
            (it, self.member(name, it.ty(), it.later.map_or(it.field.since, |later| later.since).max(since)))
        });
        Struct {
            builder: String::new(),
            fields: fields.collect(),
            read_only: record.fields.iter().filter(|(_, field)| field.read_only).map(|(key, _)| &**key).collect(),
            rest: record.other_keys.as_ref().map(|ty| self.type_of(ty, since)),
        }
    }

    fn variants(&mut self, values: &'m [EnumValue], pointer: &str) -> Vec<(String, &'m EnumValue)> {
        let wishes = values.iter().map(|it| Wish::new(&it.value, Ident::pascal(&it.value), it.since));
        let idents = Namespace::new(Role::EnumValue).grant(wishes).into_iter();
        idents.zip(values).map(|(ident, it)| (self.accept(ident, pointer, "the value", &it.value), it)).collect()
    }

    fn alternatives(&mut self, all: &'m [model::Alternative], since: u32) -> Vec<(&'m model::Alternative, Member<'m>)> {
        let wishes = all.iter().map(|it| Wish::new(&it.label, Ident::capitalized(&it.label), it.since));
        let members = Namespace::new(Role::Alternative).grant(wishes).into_iter().zip(all).map(|(ident, it)| {
            let name = self.accept(ident, &it.pointer, "the alternative", &it.label);
            (it, self.member(name, &it.ty, it.since.max(since)))
        });
        members.collect()
    }

    /// Names the schema's types first, so that a builder is the one renamed in a clash within a generation. Returns
    /// the name of the struct for the attributes.
    fn name_items(&mut self, items: &mut Items<'m>, root_name: &Ident) -> String {
        let (mut namespace, mut attributes_name) = (Namespace::new(Role::Type), String::new());
        items[ROOT].name = namespace.grant_one(root_name.clone()).text;
        for generation in Vec::from_iter(items.iter_mut()).chunk_by_mut(|a, b| a.1.since == b.1.since) {
            let has_root = *generation[0].0 == ROOT;
            let types = &mut generation[usize::from(has_root)..];
            let wishes = types.iter().map(|&(&name, _)| Wish::new(name, Ident::capitalized(name), 0));
            for (mut ident, (name, item)) in namespace.grant(wishes).into_iter().zip(types) {
                let mut wished = **name;
                if let Some((suggested, why)) = item.definition.and_then(|it| it.instead_of.as_ref()) {
                    (wished, ident.renamed) = (suggested, Some(why.cause()));
                }
                item.name = self.accept(ident, item.definition.map_or("", |it| &it.pointer), "the type", wished);
            }
            let mut derived = |definition: Option<&Definition>, text: String| {
                let ident = namespace.grant_one(Ident::plain(text.clone()));
                self.accept(ident, definition.map_or("", |it| &it.pointer), "the type", &text)
            };
            for (_, item) in generation {
                if let Body::Struct(record) = &mut item.body {
                    record.builder = derived(item.definition, format!("{}Builder", item.name.trim_end_matches('_')));
                }
            }
            if has_root {
                attributes_name = derived(None, format!("{}Attributes", root_name.text));
            }
        }
        attributes_name
    }

    fn accessors(&mut self) -> Vec<Accessor<'m>> {
        let mut all = Vec::new();
        for (name, attribute) in &self.resource.attributes {
            all.extend(versions(name, idents::accessor, attribute.since, &attribute.later_types).map(
                |(wish, later)| ((Reads::Attribute(name, attribute), later.map_or(&attribute.ty, |it| &it.ty)), wish),
            ));
        }
        for it in &self.resource.attribute_prefixes {
            all.push(((Reads::Prefix(&it.prefix), &it.ty), Wish::new(&it.prefix, idents::accessor(&it.prefix), 0)));
        }
        let (all, wishes): (Vec<_>, Vec<_>) = all.into_iter().unzip();
        let accessors = all.into_iter().zip(Namespace::new(Role::Method).grant(wishes)).map(|((reads, ty), ident)| {
            let (name, pointer) = match reads {
                Reads::Attribute(name, attribute) => (name, attribute.pointer.as_str()),
                Reads::Prefix(prefix) => (prefix, ""),
            };
            let result = RustType::of_attribute(self.resource, ty);
            if result.as_ref().is_none_or(|ty| ty.leaf == Leaf::Json && ty.layers.last() != Some(&Layer::Map)) {
                let message = format!("what `{}` reads has no Rust type of its own", ident.text);
                self.report(pointer, codes::UNTYPED, message);
            }
            Accessor { name: self.accept(ident, pointer, "the attribute", name), reads, result }
        });
        accessors.collect()
    }

    fn accept(&mut self, ident: Ident, pointer: &str, what: &str, name: &str) -> String {
        self.losses.extend(renamed(self.type_name, &ident, pointer, what, name));
        ident.text
    }

    fn report(&mut self, pointer: &str, kind: &LossKind, message: String) {
        self.losses.push(Loss::of_type(self.type_name, pointer.to_owned(), kind, message));
    }
}

/// A wish for each type that a property or attribute has had: `size`, `size_v2`, `size_v3`.
fn versions<'m>(
    name: &'m str,
    spell: fn(&str) -> Ident,
    since: u32,
    later_types: &'m [LaterType],
) -> impl Iterator<Item = (Wish<'m>, Option<&'m LaterType>)> {
    let whole_words = idents::with_whole_words(name);
    let ident = spell(whole_words.as_deref().unwrap_or(name));
    // Within one generation, `TargetGroupArns` has the better claim to `target_group_arns` than `TargetGroupARNs` has.
    let rank = |since: u32| since.saturating_mul(2) | u32::from(whole_words.is_some());
    let later = later_types.iter().zip(2..).map(|(later, number)| {
        (Wish::new(name, Ident::plain(format!("{}_v{number}", ident.text)), rank(later.since)), Some(later))
    });
    let later = Vec::from_iter(later);
    [(Wish::new(name, ident, rank(since)), None)].into_iter().chain(later)
}

/// The report's entry for an identifier that took more than a change of case.
pub(super) fn renamed(type_name: &TypeName, ident: &Ident, pointer: &str, what: &str, name: &str) -> Option<Loss> {
    let why = ident.renamed?;
    let message = format!("{what} {} is `{}` in Rust: {why}", text::quoted(name), ident.text);
    Some(Loss::of_type(type_name, pointer.to_owned(), codes::RENAMED, message))
}
