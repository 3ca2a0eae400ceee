//! Decides the types, names and boxes of one resource's module, so that printing it needs no decisions.
//!
//! Names and boxes are assigned one generation of the model after another, the oldest first. Whatever an earlier
//! release published therefore stays as it was, and in a conflict the newer item is renamed.

use std::collections::BTreeMap;

use super::idents::{self, Role};
use super::items::{Collection, ItemBody, ItemMember, ModuleItem, ModuleItems, Struct, TypedProperty};
use super::package::CratePath;
use super::{boxing, codes};
use crate::base::idents::{Ident, Namespace, Wish};
use crate::ir::TypeName;
use crate::ir::loss::Loss;
use crate::languages::losses::LossLog;
use crate::model::{Alternative, Attribute, Definition, EnumValue, Kind, LaterType, Record, Resource, Shape, Type};

/// The prefix by which generated code reaches the runtime.
pub(super) const RUNTIME: &str = "cfn::";

/// The key of the resource's own struct among the items.
pub(super) const ROOT: &str = "";

pub(super) struct ModulePlan<'m> {
    pub type_name: &'m TypeName,
    pub resource: &'m Resource,
    pub place: CratePath,
    /// The named types that a template can write, the oldest generation first. Within a generation, the types nearest
    /// to the resource's own struct come first. Where boxes go depends on this order, so it must not change.
    pub items: ModuleItems<'m>,
    /// The name of the struct that has the `attr_` methods. The resource's handle dereferences to it.
    pub attributes_name: String,
    pub accessors: Vec<Accessor<'m>>,
    pub losses: Vec<Loss>,
}

/// An `attr_` method of the resource's handle.
pub(super) struct Accessor<'m> {
    pub name: String,
    pub reads: Reads<'m>,
    pub ty: &'m Type,
}

#[derive(Clone, Copy)]
pub(super) enum Reads<'m> {
    Attribute(&'m str, &'m Attribute),
    /// Any attribute whose name starts with this prefix. The method takes the rest of the name.
    Prefix(&'m str),
}

impl<'m> ModulePlan<'m> {
    pub fn new(type_name: &'m TypeName, resource: &'m Resource, place: CratePath) -> Self {
        let mut log = LossLog { type_name, wording: codes::WORDING, losses: Vec::new() };
        log.accept(place.vendor.clone(), "/typeName", "the vendor", type_name.vendor());
        log.accept(place.service.clone(), "/typeName", "the service", type_name.service());
        log.accept(place.module.clone(), "/typeName", "the module of", type_name.resource());
        log.accept(place.type_name.clone(), "/typeName", "the resource", type_name.resource());
        let mut planner = Planner { resource, due: [(0, vec![ROOT])].into(), log };
        let mut items = ModuleItems::default();
        while let Some((since, names)) = planner.due.pop_first() {
            for name in names {
                if !items.contains_key(name) {
                    items.insert(name, planner.item(name, since));
                }
            }
        }
        boxing::place_boxes(&mut items);
        let attributes_name = planner.name_items(&mut items, &place.type_name);
        let accessors = planner.accessors();
        Self { type_name, resource, place, items, attributes_name, accessors, losses: planner.log.losses }
    }

    /// The identifier of an item, given its name in the model.
    pub fn name(&self, name: &str) -> &str {
        &self.items[name].name
    }

    /// The methods that read an attribute: one for each type that it has had, the oldest first.
    pub fn accessors_of(&self, attribute: &str) -> impl Iterator<Item = &Accessor<'m>> {
        self.accessors.iter().filter(move |method| matches!(method.reads, Reads::Attribute(own, _) if own == attribute))
    }

    /// A type as generated code spells it.
    pub fn spell(&self, ty: &Type) -> String {
        spell(ty, self.name(ty.leaf().name().unwrap_or(ROOT)))
    }

    /// The type of the expression that reads an attribute. Attributes use no generated types: an enum is a `String`, and
    /// any other named type is `Json`.
    pub fn spell_result(&self, ty: &Type) -> String {
        let named = if self.resource.is_text(ty.leaf()) { "String" } else { "cfn::Json" };
        if ty.kind == Kind::Any { "cfn::Untyped".to_owned() } else { spell(ty, named) }
    }

    /// The kind of collection that a type is, directly or through an alias.
    pub fn collection(&self, ty: &Type) -> Option<Collection> {
        match &ty.kind {
            Kind::List { .. } => Some(Collection::List),
            Kind::Map { .. } => Some(Collection::Map),
            _ => matches!(self.items[ty.name()?].body, ItemBody::Alias(_)).then_some(Collection::Map),
        }
    }
}

/// Spells a type, with `named` in place of the named type in it, if it has one.
fn spell(ty: &Type, named: &str) -> String {
    match &ty.kind {
        Kind::List { items } => format!("{RUNTIME}List<{}>", spell(items, named)),
        Kind::Map { values } => format!("{RUNTIME}Map<{}>", spell(values, named)),
        Kind::Any => format!("{RUNTIME}Json"),
        Kind::String => "String".to_owned(),
        Kind::Boolean => "bool".to_owned(),
        Kind::Integer | Kind::Long => "i64".to_owned(),
        Kind::Number => "f64".to_owned(),
        Kind::Named { .. } => named.to_owned(),
    }
}

struct Planner<'m> {
    resource: &'m Resource,
    /// The names of the items that are still to be planned, by generation. An item that is listed several times is
    /// planned once, with its lowest generation.
    due: BTreeMap<u32, Vec<&'m str>>,
    log: LossLog<'m>,
}

impl<'m> Planner<'m> {
    fn item(&mut self, name: &str, since: u32) -> ModuleItem<'m> {
        let definition = self.resource.types.get(name);
        let body = match definition.map(|named| (&named.shape, &named.pointer)) {
            None => ItemBody::Struct(self.record(&self.resource.properties, since)),
            Some((Shape::Record(record), _)) => ItemBody::Struct(self.record(record, since)),
            Some((Shape::Enum(values), pointer)) => ItemBody::Enum(self.variants(&values.values, pointer)),
            Some((Shape::Union(union), _)) => ItemBody::Union(self.alternatives(&union.alternatives, since)),
            Some((Shape::Alias(alias), _)) if alias.is_recursive => ItemBody::Newtype(self.type_of(&alias.ty, since)),
            Some((Shape::Alias(alias), _)) => ItemBody::Alias(self.type_of(&alias.ty, since)),
        };
        ModuleItem { name: String::new(), definition, body, since }
    }

    /// Queues the named type inside `ty` for planning, and records a loss if `ty` is looser than its schema.
    fn type_of(&mut self, ty: &'m Type, since: u32) -> &'m Type {
        if let Some(name) = ty.leaf().name() {
            self.due.entry(since).or_default().push(name);
        }
        self.log.add_if_loose(ty);
        ty
    }

    fn member(&mut self, name: String, ty: &'m Type, since: u32) -> ItemMember<'m> {
        ItemMember { name, ty: self.type_of(ty, since), is_boxed: false, since }
    }

    fn record(&mut self, record: &'m Record, since: u32) -> Struct<'m> {
        let mut inputs = Vec::new();
        for (key, field) in record.inputs() {
            let wishes = versions(key, Ident::snake, field.since, &field.later_types);
            inputs.extend(wishes.into_iter().map(|(wish, later)| (TypedProperty { key, field, later }, wish)));
        }
        inputs.sort_by_key(|(property, _)| !property.is_bare());
        let (properties, wishes): (Vec<_>, Vec<_>) = inputs.into_iter().unzip();
        let idents = Namespace::new(Role::Field).grant(wishes);
        let fields = properties.into_iter().zip(idents).map(|(property, ident)| {
            let name = self.log.accept(ident, &property.field.pointer, "the property", property.key);
            let joined = property.later.map_or(property.field.since, |later| later.since);
            (property, self.member(name, property.ty(), joined.max(since)))
        });
        Struct {
            builder: String::new(),
            fields: fields.collect(),
            read_only: record.fields.iter().filter(|(_, field)| field.read_only).map(|(key, _)| &**key).collect(),
            rest: record.other_keys.as_ref().map(|ty| self.type_of(ty, since)),
        }
    }

    fn variants(&mut self, values: &'m [EnumValue], pointer: &str) -> Vec<(String, &'m EnumValue)> {
        let wishes = values.iter().map(|listed| Wish::new(&listed.value, Ident::pascal(&listed.value), listed.since));
        let granted = Namespace::new(Role::EnumValue).grant(wishes).into_iter().zip(values);
        granted.map(|(ident, listed)| (self.log.accept(ident, pointer, "the value", &listed.value), listed)).collect()
    }

    fn alternatives(&mut self, all: &'m [Alternative], since: u32) -> Vec<(&'m Alternative, ItemMember<'m>)> {
        let wishes = all.iter().map(|form| Wish::new(&form.label, Ident::capitalized(&form.label), form.since));
        let members = Namespace::new(Role::Alternative).grant(wishes).into_iter().zip(all).map(|(ident, form)| {
            let name = self.log.accept(ident, &form.pointer, "the alternative", &form.label);
            (form, self.member(name, &form.ty, form.since.max(since)))
        });
        members.collect()
    }

    /// Gives every item and builder its identifier, and returns that of the attributes' struct. Within a generation the
    /// schema's types are named first, so in a conflict a builder is renamed and not a type.
    fn name_items(&mut self, items: &mut ModuleItems<'m>, root_name: &Ident) -> String {
        let (mut namespace, mut attributes_name) = (Namespace::new(Role::Type), String::new());
        items[ROOT].name = namespace.grant_one(root_name.clone()).text;
        for generation in Vec::from_iter(items.iter_mut()).chunk_by_mut(|a, b| a.1.since == b.1.since) {
            let has_root = *generation[0].0 == ROOT;
            let types = &mut generation[usize::from(has_root)..];
            let wishes = types.iter().map(|&(&name, _)| Wish::new(name, Ident::capitalized(name), 0));
            for (mut ident, (name, item)) in namespace.grant(wishes).into_iter().zip(types) {
                let mut wished = **name;
                if let Some((suggested, why)) = item.definition.and_then(|named| named.instead_of.as_ref()) {
                    (wished, ident.renamed) = (suggested, Some(why.cause()));
                }
                item.name =
                    self.log.accept(ident, item.definition.map_or("", |named| &named.pointer), "the type", wished);
            }
            let mut derived = |definition: Option<&Definition>, text: String| {
                let ident = namespace.grant_one(Ident::plain(text.clone()));
                self.log.accept(ident, definition.map_or("", |named| &named.pointer), "the type", &text)
            };
            for (_, item) in generation {
                if let ItemBody::Struct(record) = &mut item.body {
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
        let (mut all, mut wishes) = (Vec::new(), Vec::new());
        for (name, attribute) in &self.resource.attributes {
            for (wish, later) in versions(name, idents::accessor, attribute.since, &attribute.later_types) {
                all.push((Reads::Attribute(name, attribute), later.map_or(&attribute.ty, |later| &later.ty)));
                wishes.push(wish);
            }
        }
        for open in &self.resource.attribute_prefixes {
            all.push((Reads::Prefix(&open.prefix), &open.ty));
            wishes.push(Wish::new(&open.prefix, idents::accessor(&open.prefix), 0));
        }
        let accessors = all.into_iter().zip(Namespace::new(Role::Method).grant(wishes)).map(|((reads, ty), ident)| {
            let (name, pointer) = match reads {
                Reads::Attribute(name, attribute) => (name, attribute.pointer.as_str()),
                Reads::Prefix(prefix) => (prefix, ""),
            };
            let leaf = ty.leaf();
            let is_json = leaf.kind == Kind::Any || (leaf.name().is_some() && !self.resource.is_text(leaf));
            let mut levels = std::iter::successors(Some(ty), |outer| outer.inner());
            let is_in_map = levels.any(|level| matches!(&level.kind, Kind::Map { values } if values.inner().is_none()));
            if is_json && !is_in_map {
                let message = format!("what `{}` reads has no Rust type of its own", ident.text);
                self.log.add(pointer, codes::UNTYPED, message);
            }
            Accessor { name: self.log.accept(ident, pointer, "the attribute", name), reads, ty }
        });
        accessors.collect()
    }
}

/// The preferred identifier for each type that a property or attribute has had: `size`, `size_v2`, `size_v3`.
fn versions<'m>(
    name: &'m str,
    spell: fn(&str) -> Ident,
    since: u32,
    later_types: &'m [LaterType],
) -> Vec<(Wish<'m>, Option<&'m LaterType>)> {
    let whole_words = idents::with_whole_words(name);
    let ident = spell(whole_words.as_deref().unwrap_or(name));
    // Within one generation, `TargetGroupArns` gets `target_group_arns` before `TargetGroupARNs` does.
    let rank = |since: u32| since.saturating_mul(2) | u32::from(whole_words.is_some());
    let mut wishes = vec![(Wish::new(name, ident.clone(), rank(since)), None)];
    for (later, number) in later_types.iter().zip(2..) {
        let numbered = Ident::plain(format!("{}_v{number}", ident.text));
        wishes.push((Wish::new(name, numbered, rank(later.since)), Some(later)));
    }
    wishes
}
