//! Corrects the entries of one resource, in rounds until nothing changes.

use std::collections::{BTreeMap, BTreeSet};

use super::super::grammar::{Properties, PropertyType, ResourceType, SpecType};
use super::super::translate::{self, Translation};
use super::super::type_table::TypeTable;
use super::given::{EntryId, Given};
use super::kinds::{Correction, CorrectionKind, CorrectionOutcome};
use super::round::{self, Findings};
use crate::ir::view::{TypeId, View};
use crate::model::names::Naming;
use crate::model::pairing::ROOT;

/// A corrected entry can refer to a property type that was unused before, which then needs a round of its own.
const MOST_ROUNDS: usize = 16;

/// A resource's entries as they should be.
pub(super) struct Mended {
    pub type_name: String,
    pub resource: ResourceType,
    pub records: BTreeMap<String, PropertyType>,
    pub corrections: BTreeSet<Correction>,
}

pub(super) fn resource(given: &Given<'_>, naming: &Naming<'_>) -> Mended {
    let (spec, mut mended) = (given.spec, Mended::unchanged(given, naming.type_name()));
    if !spec.resource_types.contains_key(&mended.type_name) && !mended.add_resource(given, naming) {
        return mended;
    }
    for _ in 0..MOST_ROUNDS {
        let local = mended.records.iter().map(|(name, record)| (name.as_str(), record)).collect();
        let scope = TypeTable { local, global: &spec.property_types };
        let Findings { corrections, mut properties, attributes, offered } =
            round::run(given, naming, &scope, &mended.resource);
        mended.corrections.extend(corrections);
        if properties.is_empty() && attributes.is_empty() {
            break;
        }
        mended.resource.attributes.extend(attributes);
        mended.resource.properties.extend(properties.remove(ROOT).unwrap_or_default());
        properties
            .into_iter()
            .for_each(|(owner, edited)| mended.records.entry(owner).or_default().properties.extend(edited));
        mended.add_records(&naming.view, offered);
    }
    mended.complete_types(given);
    mended
}

impl Mended {
    fn unchanged(given: &Given<'_>, type_name: &str) -> Self {
        let records = given.spec.types_of(type_name).local;
        Self {
            type_name: type_name.to_owned(),
            resource: given.spec.resource_types.get(type_name).cloned().unwrap_or_default(),
            records: records.into_iter().map(|(name, record)| (name.to_owned(), record.clone())).collect(),
            corrections: BTreeSet::new(),
        }
    }

    /// Writes `Json` where an entry lacks a type and the schema has no such member to take one from.
    fn complete_types(&mut self, given: &Given<'_>) {
        let judged = self.corrections.iter().filter(|correction| correction.kind == CorrectionKind::MissingType);
        let judged: BTreeSet<_> = judged.map(|correction| (correction.path(), correction.is_attribute)).collect();
        let records = self.records.iter_mut().map(|(name, record)| (name.as_str(), &mut record.properties));
        let properties = records.chain([(ROOT, &mut self.resource.properties)]).flat_map(|(owner, properties)| {
            properties.iter_mut().map(move |(name, property)| (owner, name, false, &mut property.ty))
        });
        let attributes = self.resource.attributes.iter_mut().map(|(name, ty)| (ROOT, name, true, ty));
        for (owner, name, is_attribute, ty) in properties.chain(attributes).filter(|(.., ty)| ty.is_incomplete()) {
            let (member, reason) = (EntryId { owner, name, is_attribute }, round::lacked_type(&ty.as_written()));
            let correction = given.correction(&self.type_name, Some(member), CorrectionKind::MissingType, &reason);
            if judged.contains(&(correction.path(), is_attribute)) {
                continue;
            }
            if correction.outcome == CorrectionOutcome::Made {
                *ty = ty.as_written();
            }
            self.corrections.insert(correction);
        }
    }

    /// Adds the whole resource type if the options allow that, and returns whether they do.
    fn add_resource(&mut self, given: &Given<'_>, naming: &Naming<'_>) -> bool {
        let correction = given.correction(&self.type_name, None, CorrectionKind::MissingResource, "is missing");
        let is_made = correction.outcome == CorrectionOutcome::Made;
        self.corrections.insert(correction);
        if is_made {
            let (view, mut translation) = (&naming.view, translate::resource(naming));
            self.resource = std::mem::take(&mut translation.resource);
            self.resource.properties.retain(|name, _| !view.errata.is_api_only(&self.type_name, name));
            hold_back_deprecated(view, View::ROOT, &mut self.resource.properties);
            self.add_records(view, translation);
        }
        is_made
    }

    /// Adds the records of `offered` that an entry names and the spec lacks.
    fn add_records(&mut self, view: &View<'_>, mut offered: Translation) {
        let named = |properties: &Properties| -> Vec<String> {
            properties.values().filter_map(|property| property.ty.name()).map(str::to_owned).collect()
        };
        let mut pending = named(&self.resource.properties);
        pending.extend(self.resource.attributes.values().filter_map(SpecType::name).map(str::to_owned));
        pending.extend(self.records.values().flat_map(|record| named(&record.properties)));
        offered.records.retain(|name, _| !self.records.contains_key(name));
        let origins = BTreeMap::from_iter(offered.origins);
        while let Some(name) = pending.pop() {
            if let Some(mut record) = offered.records.remove(&name) {
                hold_back_deprecated(view, origins[&name], &mut record.properties);
                pending.extend(named(&record.properties));
                self.records.insert(name, record);
            }
        }
    }
}

/// Removes the deprecated properties from a new type, so that the next round adds them as corrections of their own
/// kind. A property type that has no other properties keeps them, since consumers mishandle an empty type.
fn hold_back_deprecated(view: &View<'_>, id: TypeId, properties: &mut Properties) {
    let fields = view.record_fields(id);
    if id == View::ROOT || fields.iter().any(|field| !field.deprecated) {
        let deprecated = fields.iter().filter(|field| field.deprecated && !field.read_only);
        deprecated.for_each(|field| drop(properties.remove(field.name)));
    }
}
