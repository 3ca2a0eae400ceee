//! Translates a view into the spec's entries. Wherever a type has to be loosened, the loss is recorded on the spot.

use std::collections::{BTreeMap, BTreeSet, VecDeque};

use foldhash::HashSet;

use super::codes;
use super::grammar::{Primitive, Properties, Property, PropertyType, ResourceType, SpecType};
use crate::base::{pointer, text};
use crate::ir::loss::{Loss, LossKind};
use crate::ir::view::{Enum, Field, Map, Record, Scalar, Shape, TypeId, Untyped, View};
use crate::ir::{CombinatorKind, Node};
use crate::model::links::DocPage;
use crate::model::names::{GLOBAL_TAG, Naming};

/// One resource in the legacy grammar.
#[derive(Default)]
pub(super) struct Translation {
    pub resource: ResourceType,
    /// The resource's property types, by their short names.
    pub records: BTreeMap<String, PropertyType>,
    /// The view's record behind each property type, nearest the root first.
    pub origins: Vec<(String, TypeId)>,
    pub losses: Vec<Loss>,
}

pub(super) fn resource(naming: &Naming<'_>) -> Translation {
    let mut translator = SpecTranslator::new(naming);
    let (view, page) = (&naming.view, DocPage::new(naming.view.resource, None));
    let inputs = view.root().fields.iter().filter(|field| !field.read_only);
    let properties = translator.properties(inputs, &page);
    let attributes = view.attributes.iter().filter(|attribute| attribute.is_listed);
    let attributes = attributes.map(|output| (output.name.clone(), translator.ty(output.field.ty))).collect();
    let additional_properties = view.root().rest.is_some();
    let resource = ResourceType { additional_properties, attributes, documentation: page.url, properties };
    Translation { resource, ..translator.finish() }
}

/// Translates types on demand, and at the end translates every record that those types refer to.
pub(super) struct SpecTranslator<'m, 'r> {
    naming: &'m Naming<'r>,
    view: &'m View<'r>,
    named: HashSet<TypeId>,
    pending: VecDeque<TypeId>,
    reported: HashSet<(TypeId, &'static str)>,
    losses: Vec<Loss>,
}

impl<'m, 'r> SpecTranslator<'m, 'r> {
    pub fn new(naming: &'m Naming<'r>) -> Self {
        let (named, pending, reported, losses) = Default::default();
        Self { naming, view: &naming.view, named, pending, reported, losses }
    }

    /// Translates the records that were referred to so far, and those that they refer to. `resource` is left empty.
    pub fn finish(mut self) -> Translation {
        let mut translation = Translation::default();
        while let Some(id) = self.pending.pop_front() {
            let (Shape::Record(record), Some(name)) = (&self.view[id].shape, self.naming.name(id)) else { continue };
            let page = DocPage::new(self.view.resource, self.naming.renamed_from(&name.text).or(Some(&name.text)));
            let properties = self.properties(record.fields.iter(), &page);
            let entry = PropertyType { documentation: page.url, properties, ..PropertyType::default() };
            translation.records.insert(name.text.clone(), entry);
            translation.origins.push((name.text.clone(), id));
        }
        Translation { losses: self.losses, ..translation }
    }

    fn properties(&mut self, fields: impl Iterator<Item = &'m Field<'r>>, page: &DocPage) -> Properties {
        fields.map(|field| (field.name.to_owned(), self.property(field, page))).collect()
    }

    pub fn property(&mut self, field: &Field<'r>, page: &DocPage) -> Property {
        let ty = self.ty(field.ty);
        if field.update_varies {
            let message = "a change replaces the resource on some paths to this field only; the spec says Conditional";
            self.lose(field.declarations[0].pointer.clone(), codes::UPDATE_VARIES, message.to_owned());
        }
        Property {
            documentation: page.property(field.name),
            duplicates_allowed: match (&ty, self.view.shape(self.view.merged(field.ty))) {
                (SpecType::List(_), Shape::List(list)) => Some(!list.unique),
                _ => None,
            },
            ty,
            required: Some(field.required),
            update_type: Some(field.update),
        }
    }

    pub fn ty(&mut self, id: TypeId) -> SpecType {
        let merged = self.view.merged(id);
        let ty = match &self.view[merged].shape {
            Shape::Any(why) => self.untyped(merged, *why),
            Shape::Scalar(scalar) | Shape::Enum(Enum { scalar, .. }) => SpecType::Primitive(primitive(*scalar)),
            Shape::List(list) if self.naming.is_global_tag(list.item) => self.tags(list.item),
            Shape::List(list) => self.collection(merged, list.item, "list", SpecType::List),
            Shape::Map(Map { value: Some(value), .. }) => self.collection(merged, *value, "map", SpecType::Map),
            Shape::Map(Map { value: None, .. }) | Shape::Named(_) => SpecType::JSON,
            Shape::Record(record) => self.record(merged, record),
            Shape::Union(union) => {
                let kinds = Vec::from_iter(BTreeSet::from_iter(union.alternatives.iter().map(|&id| self.kind(id))));
                self.json(merged, codes::MIXED_UNION, &format!("a value may be {}", text::series(&kinds, "or")))
            }
        };
        if let (Shape::Union(union), true) = (self.view.shape(id), merged != self.view.resolve(id)) {
            let message = format!("{} alternatives are merged; the spec says {ty}", union.alternatives.len());
            self.lose_type(id, codes::MERGED_UNION, message);
        }
        if let (Shape::Named(alias), SpecType::List(_) | SpecType::Map(_)) = (&self.view[id].shape, &ty) {
            let message = format!("the name {} is dropped; the spec says {ty} at each use", text::quoted(&alias.name));
            self.lose_type(id, codes::ALIAS, message);
        }
        ty
    }

    /// Gives up a type for `Json`, and records the loss with its cause.
    fn json(&mut self, id: TypeId, kind: &'static LossKind, cause: &str) -> SpecType {
        self.lose_type(id, kind, format!("{cause}; the spec says Json"));
        SpecType::JSON
    }

    fn untyped(&mut self, id: TypeId, why: Untyped) -> SpecType {
        let (kind, cause) = match why {
            Untyped::TooComplex => (codes::TOO_COMPLEX, "the type has too many combinations to merge"),
            // `faults` reports a cycle of bare references, at each of them.
            Untyped::Circular if self.view[id].at.reference.is_some() => return SpecType::JSON,
            Untyped::Circular => (codes::CIRCULAR_REFERENCE, "the type consists only of itself"),
            Untyped::Undescribed => (codes::EMPTY_OBJECT, "an empty object stands for a type that is not described"),
            Untyped::Never => (codes::NO_VALUE, "no value is allowed"),
            Untyped::Unstated | Untyped::Null | Untyped::Dangling => return SpecType::JSON,
        };
        self.json(id, kind, cause)
    }

    fn collection(&mut self, id: TypeId, item: TypeId, kind: &str, of: fn(Box<SpecType>) -> SpecType) -> SpecType {
        if let Shape::List(_) | Shape::Map(Map { value: Some(_), .. }) = self.view.shape(self.view.merged(item)) {
            let cause = format!("a {kind} in which each value is {}", self.kind(self.view.merged(item)));
            return self.json(id, codes::NESTED_COLLECTION, &cause);
        }
        let mut item = self.ty(item);
        if item == SpecType::Primitive(Primitive::Boolean) {
            self.lose_type(id, codes::BOOLEAN_ITEMS, format!("a {kind} of booleans; the spec's items are String"));
            item = SpecType::Primitive(Primitive::String);
        }
        of(Box::new(item))
    }

    fn tags(&mut self, tag: TypeId) -> SpecType {
        let optional = self.view.record_fields(tag).iter().filter(|field| !field.required).map(|field| field.name);
        if let optional @ [_, ..] = &Vec::from_iter(optional)[..] {
            let message = format!("a tag may omit {}; the global Tag requires both", optional.join(" and "));
            self.lose_type(tag, codes::TAG_REQUIRED, message);
        }
        SpecType::List(Box::new(SpecType::Named(GLOBAL_TAG.to_owned())))
    }

    fn record(&mut self, id: TypeId, record: &Record<'r>) -> SpecType {
        if record.fields.is_empty() {
            return self.json(id, codes::EMPTY_OBJECT, "the object must be empty");
        }
        if record.has_typed_rest() {
            return self.json(id, codes::FIELDS_AND_PATTERNS, "the object has both fields and free keys");
        }
        let Some(name) = self.naming.name(id) else { return SpecType::JSON };
        if self.named.insert(id) {
            self.pending.push_back(id);
            if record.rest.is_some() {
                let message = format!("other keys are allowed too; {} has only the listed fields", name.text);
                self.lose_type(id, codes::OPEN_RECORD, message);
            }
            if let Some((wanted, why)) = &name.instead_of {
                let message =
                    format!("{} is renamed, as {}; the spec says {}", text::quoted(wanted), why.cause(), name.text);
                self.lose_type(id, codes::RENAMED, message);
            }
        }
        SpecType::Named(name.text.clone())
    }

    fn kind(&self, id: TypeId) -> &'static str {
        match self.view.shape(id) {
            Shape::Scalar(scalar) | Shape::Enum(Enum { scalar, .. }) => match scalar {
                Scalar::String => "a string",
                Scalar::Boolean => "a boolean",
                Scalar::Integer | Scalar::Long => "an integer",
                Scalar::Number => "a number",
            },
            Shape::List(_) => "a list",
            Shape::Map(Map { value: Some(_), .. }) => "a map",
            Shape::Record(_) => "a record",
            Shape::Map(_) | Shape::Any(_) | Shape::Union(_) | Shape::Named(_) => "an object",
        }
    }

    /// Records a loss of a whole type, once however often the type is used.
    fn lose_type(&mut self, id: TypeId, kind: &'static LossKind, message: String) {
        let id = self.view.resolve(id);
        if self.reported.insert((id, kind.explanation.code)) {
            let ty = &self.view[id];
            let is_union = kind == codes::MIXED_UNION || kind == codes::MERGED_UNION;
            let keyword = if is_union { ty.nodes.iter().find_map(|node| union_keyword(node)) } else { None };
            self.lose(keyword.unwrap_or_else(|| ty.at.pointer.clone()), kind, message);
        }
    }

    fn lose(&mut self, pointer: String, kind: &LossKind, message: String) {
        self.losses.push(Loss::new(self.view.resource, pointer, kind, message));
    }
}

fn primitive(scalar: Scalar) -> Primitive {
    match scalar {
        Scalar::String => Primitive::String,
        Scalar::Boolean => Primitive::Boolean,
        Scalar::Integer => Primitive::Integer,
        Scalar::Long => Primitive::Long,
        Scalar::Number => Primitive::Double,
    }
}

/// The pointer to the keyword that makes a node a union.
fn union_keyword(node: &Node) -> Option<String> {
    let choice =
        node.combinators.iter().find(|group| group.kind != CombinatorKind::AllOf).map(|group| group.kind.keyword());
    choice.or((node.types().len() > 1).then_some("type")).map(|keyword| pointer::join(&node.pointer, keyword))
}
