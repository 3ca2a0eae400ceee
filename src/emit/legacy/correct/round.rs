//! One look at every entry that a resource leads to.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::super::grammar::{Properties, Property, ResourceType, Scope, Type};
use super::super::links::Page;
use super::super::translate::{Translation, Translator};
use super::given::{self, Given, ROOT};
use super::judge::{Fit, Judge};
use super::kinds::{Correction, CorrectionKind as Kind, CorrectionOutcome as Outcome};
use crate::ir::view::{Field, Shape, TypeId, View};
use crate::model::names::{GLOBAL_TAG, Naming};

pub(super) struct Findings {
    pub corrections: Vec<Correction>,
    /// Each entry that changes, after the short name of its type and its own name.
    pub edits: Vec<(String, String, Entry)>,
    /// The records that the new entries may name.
    pub offered: Translation,
}

pub(super) enum Entry {
    Property(Property),
    Attribute(Type),
}

/// Where an entry stands.
#[derive(Clone, Copy)]
struct Member<'a> {
    owner: &'a str,
    name: &'a str,
    is_attribute: bool,
}

struct Round<'a, 'r> {
    given: &'a Given<'a>,
    judge: Judge<'a, 'r>,
    translator: Translator<'a, 'r>,
    corrections: Vec<Correction>,
    edits: Vec<(String, String, Entry)>,
}

pub(super) fn run(given: &Given<'_>, naming: &Naming<'_>, scope: &Scope<'_>, resource: &ResourceType) -> Findings {
    let (judge, translator) = (Judge { naming, scope }, Translator::new(naming));
    let mut round = Round { given, judge, translator, corrections: Vec::new(), edits: Vec::new() };
    for (owner, records) in round.pairs(resource) {
        round.mend_properties(owner, round.properties(resource, owner), &records);
    }
    round.mend_attributes(resource);
    Findings { corrections: round.corrections, edits: round.edits, offered: round.translator.finish() }
}

impl<'a, 'r> Round<'a, 'r> {
    /// `records` are those of the schema that the type stands for.
    fn mend_properties(&mut self, owner: &str, stated: &'a Properties, records: &BTreeSet<TypeId>) {
        let view = &self.judge.naming.view;
        let page = Page::new(view.resource, (owner != ROOT).then_some(owner));
        let mut uses = BTreeMap::<&str, Vec<&Field>>::new();
        for field in records.iter().flat_map(|&id| fields(view, id)) {
            uses.entry(field.name).or_default().push(field);
        }
        // A property type may describe an attribute, and then keeps its read-only fields as they are.
        let is_input = |name: &str| uses.get(name).is_some_and(|uses| owner != ROOT || !uses[0].read_only);
        for (name, stated) in stated.iter().filter(|(name, it)| it.required == Some(true) && !is_input(name)) {
            let member = Member { owner, name, is_attribute: false };
            let reason = "is optional, as the schema has no such input";
            if self.judge.has_handlers() && self.propose(member, Kind::Optional, reason) {
                self.edit(member, Entry::Property(Property { required: Some(false), ..stated.clone() }));
            }
        }
        for (name, uses) in uses {
            let member = Member { owner, name, is_attribute: false };
            if uses.iter().all(|field| field.read_only) {
                if let Some(stated) = stated.get(name).filter(|stated| stated.ty.is_incomplete())
                    && let Some(ty) = self.retyped(member, &stated.ty, &uses)
                {
                    self.edit(member, Entry::Property(Property { ty, ..stated.clone() }));
                }
                continue;
            }
            let is_required = uses.len() == records.len() && uses.iter().all(|field| field.required);
            let property = match stated.get(name) {
                Some(stated) => Some(self.mended(member, stated, &uses, is_required)).filter(|it| it != stated),
                None if owner == ROOT && view.errata.is_api_only(&view.resource.type_name, name) => None,
                None => self.missing(member, &uses, is_required, &page),
            };
            property.into_iter().for_each(|property| self.edit(member, Entry::Property(property)));
        }
    }

    fn mend_attributes(&mut self, resource: &'a ResourceType) {
        let view = &self.judge.naming.view;
        for attribute in view.attributes.iter().filter(|attribute| attribute.is_listed) {
            let member = Member { owner: ROOT, name: &attribute.name, is_attribute: true };
            let is_writable = view.root().field(member.name).is_some_and(|field| !field.read_only);
            let ty = match resource.attributes.get(member.name) {
                // What Fn::GetAtt makes of a writable property, only the spec knows.
                Some(stated) if is_writable && !stated.is_incomplete() => None,
                Some(stated) => self.retyped(member, stated, &[&attribute.field]),
                None => (self.propose(member, Kind::MissingAttribute, "is missing"))
                    .then(|| self.translator.ty(attribute.field.ty)),
            };
            ty.into_iter().for_each(|ty| self.edit(member, Entry::Attribute(ty)));
        }
    }

    fn properties(&self, resource: &'a ResourceType, owner: &str) -> &'a Properties {
        let record = self.judge.scope.local.get(owner).filter(|_| owner != ROOT);
        record.map_or(&resource.properties, |record| &record.properties)
    }

    /// The schema's records that each property type stands for: more than one if upstream has split a type.
    fn pairs(&self, resource: &'a ResourceType) -> BTreeMap<&'a str, BTreeSet<TypeId>> {
        let view = &self.judge.naming.view;
        let mut pairs = BTreeMap::<_, BTreeSet<_>>::new();
        let mut pending = vec![(ROOT, View::ROOT)];
        for attribute in &view.attributes {
            if let Some(stated) = resource.attributes.get(&attribute.name) {
                self.judge.fit(stated, attribute.field.ty, &mut |name, id| pending.push((name, id)));
            }
        }
        while let Some((owner, id)) = pending.pop() {
            if pairs.entry(owner).or_default().insert(id) {
                let properties = self.properties(resource, owner);
                for (stated, field) in fields(view, id).iter().filter_map(|it| Some((properties.get(it.name)?, it))) {
                    self.judge.fit(&stated.ty, field.ty, &mut |name, id| pending.push((name, id)));
                }
            }
        }
        pairs
    }

    fn missing(&mut self, member: Member<'_>, uses: &[&Field<'r>], is_required: bool, page: &Page) -> Option<Property> {
        let (kind, reason) = match uses.iter().all(|field| field.deprecated) {
            true => (Kind::DeprecatedProperty, "is missing, and is deprecated"),
            false => (Kind::MissingProperty, "is missing"),
        };
        // Whoever lets no property become required does not want a new one to be.
        let required = Some(is_required && self.given.selection.has(Kind::Required));
        self.propose(member, kind, reason).then(|| Property { required, ..self.translator.property(uses[0], page) })
    }

    /// The property as it should be.
    fn mended(&mut self, member: Member<'_>, stated: &'a Property, uses: &[&Field<'r>], is_required: bool) -> Property {
        let mut property = stated.clone();
        if let Some(ty) = self.retyped(member, &stated.ty, uses) {
            property.duplicates_allowed.take_if(|_| !matches!(ty, Type::List(_)));
            property.ty = ty;
        }
        let (kind, reason) =
            if is_required { (Kind::Required, "is required") } else { (Kind::Optional, "is optional") };
        let differs = stated.required.unwrap_or(false) != is_required;
        if differs && self.judge.has_handlers() && self.propose(member, kind, reason) {
            property.required = Some(is_required);
        }
        if let Some(update) = unanimous(uses, |field| self.judge.update_type(&property, field, member.owner == ROOT))
            && self.propose(member, Kind::UpdateType, &format!("is {update:?}"))
        {
            property.update_type = Some(update);
        }
        if let Some(allowed) = unanimous(uses, |field| self.judge.duplicates_allowed(&property, field))
            && self.propose(member, Kind::Duplicates, if allowed { "allows duplicates" } else { "refuses duplicates" })
        {
            property.duplicates_allowed = Some(allowed);
        }
        property
    }

    /// The type that suits every use, if `stated` does not and is to be replaced.
    fn retyped(&mut self, member: Member<'_>, stated: &'a Type, uses: &[&Field<'r>]) -> Option<Type> {
        let judge = self.judge;
        let fits = |ty: &Type| -> Vec<Fit> { uses.iter().map(|it| judge.fit(ty, it.ty, &mut |_, _| {})).collect() };
        let owner = self.given.written(&given::key(judge.naming.type_name(), member.owner));
        let written = &owner[if member.is_attribute { "Attributes" } else { "Properties" }][member.name];
        // Once a reading is chosen, `stated` is that, and is judged like any other type.
        if has_rival_keys(written) && Type::deserialize(written).is_ok_and(|ty| ty == *stated) {
            let chosen = readings(stated).into_iter().min_by_key(|ty| fits(ty).into_iter().max())?;
            let is_made = self.propose(member, Kind::TypeKeys, &format!("has rival type keys, and is {chosen}"));
            if chosen != *stated {
                return is_made.then_some(chosen);
            }
        }
        let fits = fits(stated);
        if stated.is_incomplete() {
            let ty = self.completed(stated, uses, fits.contains(&Fit::Wrong));
            return self.propose(member, Kind::MissingType, &lacked_type(&ty)).then_some(ty);
        }
        let (best, worst) = (*fits.iter().min()?, *fits.iter().max().filter(|&&worst| worst != Fit::Right)?);
        let mut wanted: Vec<Type> = uses.iter().map(|field| self.translator.ty(field.ty)).collect();
        // Records that differ can share one property type, which the next round fills with the fields of all.
        wanted.dedup_by(|a, b| is_alike(a, b));
        let ty = match (wanted.pop()?, wanted.is_empty(), worst) {
            (only, true, _) => only,
            (_, false, Fit::Vague) => return None,
            (_, false, _) => Type::JSON,
        };
        if worst == Fit::Partial || (best <= Fit::Partial && ty == Type::JSON && ty != *stated) {
            let reason = format!("stays {stated}, although the schema admits other values too");
            self.corrections.push(self.correction(member, Kind::WrongType, Outcome::LeftAlone, &reason));
            return None;
        }
        let kind = if worst == Fit::Vague { Kind::VagueType } else { Kind::WrongType };
        (ty != *stated && self.propose(member, kind, &format!("is {ty}, not {stated}"))).then_some(ty)
    }

    /// The type for an entry that states none. A list or map stays one, unless the schema refuses it.
    fn completed(&mut self, stated: &Type, uses: &[&Field<'r>], is_refused: bool) -> Type {
        let view = &self.judge.naming.view;
        let is_stated_kind = |&id: &TypeId| {
            matches!((stated, view.shape(id)), (Type::List(_), Shape::List(_)) | (Type::Map(_), Shape::Map(_)))
        };
        let mut wanted = Vec::new();
        for field in uses {
            let count = wanted.len();
            if let Shape::Union(union) = view.shape(view.merged(field.ty)) {
                wanted.extend(union.alternatives.iter().copied().filter(is_stated_kind));
            }
            wanted.extend((wanted.len() == count).then_some(field.ty));
        }
        let mut wanted: Vec<Type> = wanted.into_iter().map(|id| self.translator.ty(id)).collect();
        wanted.dedup_by(|one, other| is_alike(one, other));
        match wanted.pop() {
            Some(only) if wanted.is_empty() && only != Type::JSON => only,
            _ if is_refused => Type::JSON,
            _ => stated.as_written(),
        }
    }

    /// Records a correction, and tells whether it is to be made.
    fn propose(&mut self, member: Member<'_>, kind: Kind, reason: &str) -> bool {
        let correction = self.correction(member, kind, Outcome::Made, reason);
        let outcome = self.given.selection.outcome(&correction);
        self.corrections.push(Correction { outcome, ..correction });
        outcome == Outcome::Made
    }

    fn correction(&self, member: Member<'_>, kind: Kind, outcome: Outcome, reason: &str) -> Correction {
        let Member { owner, name, is_attribute } = member;
        let type_name = given::key(self.judge.naming.type_name(), owner);
        Correction { type_name, member: Some(name.to_owned()), is_attribute, kind, outcome, reason: reason.to_owned() }
    }

    fn edit(&mut self, member: Member<'_>, entry: Entry) {
        self.edits.push((member.owner.to_owned(), member.name.to_owned(), entry));
    }
}

/// The reason for a correction of the kind `missing-type`.
pub(super) fn lacked_type(ty: &Type) -> String {
    format!("lacks a type, and is {ty}")
}

/// Whether an entry's keys state two types, or items of what is no collection. The CDK's unions have other keys.
fn has_rival_keys(entry: &Value) -> bool {
    let has = |key| entry.get(key).is_some();
    let is_collection = entry["Type"] == "List" || entry["Type"] == "Map";
    let items = usize::from(has("ItemType")) + usize::from(has("PrimitiveItemType"));
    (has("Type") && has("PrimitiveType")) || ((has("Type") || has("PrimitiveType")) && items > is_collection.into())
}

/// The types that an entry with rival keys may mean, a named type or collection before a primitive.
fn readings(ty: &Type) -> Vec<Type> {
    match ty {
        Type::Union(types) => types.iter().rev().flat_map(readings).collect(),
        Type::List(item) => readings(item).into_iter().map(|item| Type::List(item.into())).collect(),
        Type::Map(item) => readings(item).into_iter().map(|item| Type::Map(item.into())).collect(),
        Type::Unstated | Type::Primitive(_) | Type::Named(_) => vec![ty.clone()],
    }
}

fn is_alike(a: &Type, b: &Type) -> bool {
    match (a, b) {
        (Type::Named(a), Type::Named(b)) => (a == GLOBAL_TAG) == (b == GLOBAL_TAG),
        (Type::List(a), Type::List(b)) | (Type::Map(a), Type::Map(b)) => is_alike(a, b),
        _ => a == b,
    }
}

pub(super) fn fields<'v, 'r>(view: &'v View<'r>, id: TypeId) -> &'v [Field<'r>] {
    if let Shape::Record(record) = view.shape(id) { &record.fields } else { &[] }
}

/// The correction that every use calls for, if they agree.
fn unanimous<'r, T: PartialEq>(uses: &[&Field<'r>], correction: impl Fn(&Field<'r>) -> Option<T>) -> Option<T> {
    let first = correction(uses.first()?)?;
    uses.iter().all(|field| correction(field).as_ref() == Some(&first)).then_some(first)
}
