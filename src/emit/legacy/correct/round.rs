//! One round of `correct`, which checks every entry that a resource leads to.

use std::collections::{BTreeMap, BTreeSet};

use serde::Deserialize;
use serde_json::Value;

use super::super::grammar::{Properties, Property, ResourceType, SpecType};
use super::super::translate::{SpecTranslator, Translation};
use super::super::type_table::TypeTable;
use super::given::{self, EntryId, Given};
use super::judge::{Fit, SpecJudge};
use super::kinds::{Correction, CorrectionKind as Kind, CorrectionOutcome as Outcome};
use crate::ir::view::{Field, Shape, TypeId, View};
use crate::model::links::DocPage;
use crate::model::names::{GLOBAL_TAG, Naming};
use crate::model::pairing::{PairWalk, ROOT, Turn};

#[derive(Default)]
pub(super) struct Findings {
    pub corrections: Vec<Correction>,
    /// The changed properties, by the short name of their type.
    pub properties: BTreeMap<String, Properties>,
    pub attributes: BTreeMap<String, SpecType>,
    /// The property types that the changed entries may refer to.
    pub offered: Translation,
}

struct Round<'a, 'r> {
    given: &'a Given<'a>,
    judge: SpecJudge<'a, 'r>,
    translator: SpecTranslator<'a, 'r>,
    found: Findings,
}

pub(super) fn run(given: &Given<'_>, naming: &Naming<'_>, scope: &TypeTable<'_>, resource: &ResourceType) -> Findings {
    let (judge, translator) = (SpecJudge { naming, scope }, SpecTranslator::new(naming));
    let mut round = Round { given, judge, translator, found: Findings::default() };
    for (owner, records) in round.pairs(resource) {
        round.mend_properties(owner, round.properties(resource, owner), &records);
    }
    round.mend_attributes(resource);
    Findings { offered: round.translator.finish(), ..round.found }
}

impl<'a, 'r> Round<'a, 'r> {
    /// Corrects the properties of one type. `records` are the schema's records that the type stands for.
    fn mend_properties(&mut self, owner: &str, stated: &'a Properties, records: &BTreeSet<TypeId>) {
        let view = &self.judge.naming.view;

        let mut uses = BTreeMap::<&str, Vec<&Field>>::new();
        for field in records.iter().flat_map(|&id| view.record_fields(id)) {
            uses.entry(field.name).or_default().push(field);
        }
        // A property type may also describe an attribute, so its read-only fields are left as they are.
        let is_input = |name: &str| uses.get(name).is_some_and(|uses| owner != ROOT || !uses[0].read_only);
        for (name, stated) in stated.iter().filter(|(name, entry)| entry.required == Some(true) && !is_input(name)) {
            let member = EntryId { owner, name, is_attribute: false };
            let reason = "is optional, as the schema has no such input";
            if self.judge.has_handlers() && self.propose(member, Kind::Optional, reason) {
                self.edit(member, Property { required: Some(false), ..stated.clone() });
            }
        }
        for (name, uses) in uses {
            let member = EntryId { owner, name, is_attribute: false };
            if uses.iter().all(|field| field.read_only) {
                if let Some(stated) = stated.get(name).filter(|stated| stated.ty.is_incomplete())
                    && let Some(ty) = self.retyped(member, &stated.ty, &uses)
                {
                    self.edit(member, Property { ty, ..stated.clone() });
                }
                continue;
            }
            let is_required = uses.len() == records.len() && uses.iter().all(|field| field.required);
            let property = match stated.get(name) {
                Some(stated) => Some(self.mended(member, stated, &uses, is_required)).filter(|new| new != stated),
                None if owner == ROOT && view.errata.is_api_only(&view.resource.type_name, name) => None,
                None => self.missing(member, &uses, is_required),
            };
            property.into_iter().for_each(|property| self.edit(member, property));
        }
    }

    fn mend_attributes(&mut self, resource: &'a ResourceType) {
        let view = &self.judge.naming.view;
        for attribute in view.attributes.iter().filter(|attribute| attribute.is_listed) {
            let member = EntryId { owner: ROOT, name: &attribute.name, is_attribute: true };
            let is_writable = view.root().field(member.name).is_some_and(|field| !field.read_only);
            let ty = match resource.attributes.get(member.name) {
                // Only the spec knows which type `Fn::GetAtt` gives for a writable property.
                Some(stated) if is_writable && !stated.is_incomplete() => None,
                Some(stated) => self.retyped(member, stated, &[&attribute.field]),
                None => (self.propose(member, Kind::MissingAttribute, "is missing"))
                    .then(|| self.translator.ty(attribute.field.ty)),
            };
            self.found.attributes.extend(ty.map(|ty| (attribute.name.clone(), ty)));
        }
    }

    fn properties(&self, resource: &'a ResourceType, owner: &str) -> &'a Properties {
        let record = self.judge.scope.local.get(owner).filter(|_| owner != ROOT);
        record.map_or(&resource.properties, |record| &record.properties)
    }

    /// The schema's records that each property type stands for. There are several if upstream has split a type.
    fn pairs(&self, resource: &'a ResourceType) -> BTreeMap<&'a str, BTreeSet<TypeId>> {
        let view = &self.judge.naming.view;
        let (mut pairs, mut walk) = (BTreeMap::<_, BTreeSet<_>>::new(), PairWalk::default());
        walk.visit(Turn::First, (ROOT, View::ROOT), (ROOT, View::ROOT));
        while let Some((owner, id)) = walk.next() {
            pairs.entry(owner).or_default().insert(id);
            let (properties, attributes) =
                (self.properties(resource, owner), view.attributes.iter().filter(|_| owner == ROOT));
            let fields =
                view.record_fields(id).iter().filter_map(|field| Some((&properties.get(field.name)?.ty, field)));
            let outputs = attributes.filter_map(|output| Some((resource.attributes.get(&output.name)?, &output.field)));
            for (stated, field) in fields.chain(outputs) {
                self.judge.fit(stated, field.ty, &mut |name, id| walk.visit(Turn::First, (name, id), (name, id)));
            }
        }
        pairs
    }

    fn missing(&mut self, member: EntryId<'_>, uses: &[&Field<'r>], is_required: bool) -> Option<Property> {
        let (kind, reason) = match uses.iter().all(|field| field.deprecated) {
            true => (Kind::DeprecatedProperty, "is missing, and is deprecated"),
            false => (Kind::MissingProperty, "is missing"),
        };
        // If the options let no property become required, a new property is added as optional too.
        let required = Some(is_required && self.given.selection.has(Kind::Required));
        let page = DocPage::new(self.judge.naming.view.resource, Some(member.owner).filter(|&owner| owner != ROOT));
        self.propose(member, kind, reason).then(|| Property { required, ..self.translator.property(uses[0], &page) })
    }

    /// The property with all corrections applied that the options allow.
    fn mended(&mut self, member: EntryId<'_>, stated: &'a Property, uses: &[&Field<'r>], required: bool) -> Property {
        let mut property = stated.clone();
        if let Some(ty) = self.retyped(member, &stated.ty, uses) {
            property.duplicates_allowed.take_if(|_| !matches!(ty, SpecType::List(_)));
            property.ty = ty;
        }
        let (kind, reason) = if required { (Kind::Required, "is required") } else { (Kind::Optional, "is optional") };
        let differs = stated.required.unwrap_or(false) != required;
        if differs && self.judge.has_handlers() && self.propose(member, kind, reason) {
            property.required = Some(required);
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

    /// The type that suits every use, if the `stated` type does not and the options allow replacing it.
    fn retyped(&mut self, member: EntryId<'_>, stated: &'a SpecType, uses: &[&Field<'r>]) -> Option<SpecType> {
        let judge = self.judge;
        let fits =
            |ty: &SpecType| -> Vec<Fit> { uses.iter().map(|field| judge.fit(ty, field.ty, &mut |_, _| {})).collect() };
        let owner = self.given.written(&given::key(judge.naming.type_name(), member.owner));
        let written = &owner[if member.is_attribute { "Attributes" } else { "Properties" }][member.name];
        // An entry with conflicting keys is settled first. In the next round `stated` is the chosen type, and is judged
        // like any other.
        if has_conflicting_keys(written) && SpecType::deserialize(written).is_ok_and(|ty| ty == *stated) {
            let chosen = readings(stated).into_iter().min_by_key(|ty| fits(ty).into_iter().max())?;
            let is_made = self.propose(member, Kind::TypeKeys, &format!("has conflicting type keys, and is {chosen}"));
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
        let mut wanted: Vec<SpecType> = uses.iter().map(|field| self.translator.ty(field.ty)).collect();
        // Different records can share one property type, because the next round gives it the fields of all of them.
        wanted.dedup_by(|a, b| is_alike(a, b));
        let ty = match (wanted.pop()?, wanted.is_empty(), worst) {
            (only, true, _) => only,
            (_, false, Fit::Vague) => return None,
            (_, false, _) => SpecType::JSON,
        };
        if worst == Fit::Partial || (best <= Fit::Partial && ty == SpecType::JSON && ty != *stated) {
            let reason = format!("stays {stated}, although the schema admits other values too");
            let correction = self.given.correction(judge.naming.type_name(), Some(member), Kind::WrongType, &reason);
            self.found.corrections.push(Correction { outcome: Outcome::LeftAlone, ..correction });
            return None;
        }
        let kind = if worst == Fit::Vague { Kind::VagueType } else { Kind::WrongType };
        (ty != *stated && self.propose(member, kind, &format!("is {ty}, not {stated}"))).then_some(ty)
    }

    /// The type for an entry that states none. A list or map stays one, unless the schema refuses it.
    fn completed(&mut self, stated: &SpecType, uses: &[&Field<'r>], is_refused: bool) -> SpecType {
        let view = &self.judge.naming.view;
        let is_stated_kind = |&id: &TypeId| {
            matches!((stated, view.shape(id)), (SpecType::List(_), Shape::List(_)) | (SpecType::Map(_), Shape::Map(_)))
        };
        let mut wanted = Vec::new();
        for field in uses {
            let count = wanted.len();
            if let Shape::Union(union) = view.shape(view.merged(field.ty)) {
                wanted.extend(union.alternatives.iter().copied().filter(is_stated_kind));
            }
            wanted.extend((wanted.len() == count).then_some(field.ty));
        }
        let mut wanted: Vec<SpecType> = wanted.into_iter().map(|id| self.translator.ty(id)).collect();
        wanted.dedup_by(|one, other| is_alike(one, other));
        match wanted.pop() {
            Some(only) if wanted.is_empty() && only != SpecType::JSON => only,
            _ if is_refused => SpecType::JSON,
            _ => stated.as_written(),
        }
    }

    /// Records a correction, and returns whether the options allow making it.
    fn propose(&mut self, member: EntryId<'_>, kind: Kind, reason: &str) -> bool {
        let correction = self.given.correction(self.judge.naming.type_name(), Some(member), kind, reason);
        self.found.corrections.push_mut(correction).outcome == Outcome::Made
    }

    fn edit(&mut self, member: EntryId<'_>, property: Property) {
        self.found.properties.entry(member.owner.to_owned()).or_default().insert(member.name.to_owned(), property);
    }
}

/// The reason for a correction of the kind `missing-type`.
pub(super) fn lacked_type(ty: &SpecType) -> String {
    format!("lacks a type, and is {ty}")
}

/// Whether an entry's keys state two types, or an item type without a collection. The CDK's unions use other keys.
fn has_conflicting_keys(entry: &Value) -> bool {
    let has = |key| entry.get(key).is_some();
    let is_collection = entry["Type"] == "List" || entry["Type"] == "Map";
    let items = usize::from(has("ItemType")) + usize::from(has("PrimitiveItemType"));
    (has("Type") && has("PrimitiveType")) || ((has("Type") || has("PrimitiveType")) && items > is_collection.into())
}

/// The types that an entry with conflicting keys may mean. A named type or a collection comes before a primitive.
fn readings(ty: &SpecType) -> Vec<SpecType> {
    match ty {
        SpecType::Union(types) => types.iter().rev().flat_map(readings).collect(),
        SpecType::List(item) => readings(item).into_iter().map(|item| SpecType::List(item.into())).collect(),
        SpecType::Map(item) => readings(item).into_iter().map(|item| SpecType::Map(item.into())).collect(),
        SpecType::Unstated | SpecType::Primitive(_) | SpecType::Named(_) => vec![ty.clone()],
    }
}

fn is_alike(a: &SpecType, b: &SpecType) -> bool {
    match (a, b) {
        (SpecType::Named(a), SpecType::Named(b)) => (a == GLOBAL_TAG) == (b == GLOBAL_TAG),
        (SpecType::List(a), SpecType::List(b)) | (SpecType::Map(a), SpecType::Map(b)) => is_alike(a, b),
        _ => a == b,
    }
}

/// The correction that every use calls for, if they all agree.
fn unanimous<'r, T: PartialEq>(uses: &[&Field<'r>], correction: impl Fn(&Field<'r>) -> Option<T>) -> Option<T> {
    let first = correction(uses.first()?)?;
    uses.iter().all(|field| correction(field).as_ref() == Some(&first)).then_some(first)
}
