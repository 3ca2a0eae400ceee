//! Merges today's entries into those that an earlier release published. No entry is removed, changes its type or
//! becomes required.
//!
//! As in the model, records are paired by the property paths that lead to them. A published record gets the fields of
//! each of today's records that it stands for.

use std::collections::{BTreeMap, BTreeSet};

use super::grammar::SpecType;
use super::published::{Declared, Entries};
use crate::base::budget::Budget;
use crate::base::limits;
use crate::ir::loss::LossKind;
use crate::model::history::{self, Kept, Merged, codes};
use crate::model::pairing::{Evidence, Likeness, PairWalk, PublishedNames, ROOT, Turn};

/// The names of today's records that each published record stands for.
pub(super) type Sources<'t> = BTreeMap<String, BTreeSet<&'t str>>;

/// Returns the entries to publish, their sources, and what is kept in them. Returns `None` if the work passes its
/// limit.
pub(super) fn merge<'t>(
    earlier: &Entries,
    today: &'t Entries,
    model: &Merged,
    has_handlers: bool,
) -> Option<(Entries, Sources<'t>, Vec<Kept>)> {
    let (names, sources, walk) = (PublishedNames::new(earlier.names()), Sources::new(), PairWalk::default());
    let mut merger = SpecMerger { published: earlier.clone(), today, model, sources, names, walk };
    merger.walk.visit(Turn::First, (ROOT.to_owned(), ROOT), SpecStep::Pair(ROOT.to_owned(), ROOT));
    today.attributes.iter().for_each(|(name, ty)| merger.walk.defer(SpecStep::Attribute(name, ty)));
    let budget = Budget::new(limits::HISTORY_STEPS);
    while let Some(step) = merger.walk.next() {
        let fields = if let SpecStep::Pair(_, own) = step { today.records[own].len() } else { 0 };
        budget.affords(1 + fields).then(|| merger.take(step))?;
    }
    let SpecMerger { mut published, sources, .. } = merger;
    prune(&mut published, today, &sources, model);
    let kept = refresh(&mut published, today, &sources, has_handlers);
    Some((published, sources, kept))
}

/// A pair of records to visit, or one of today's members to add. Each `String` is the name of a published record.
enum SpecStep<'t> {
    Pair(String, &'t str),
    Property(String, &'t str, &'t Declared),
    Attribute(&'t str, &'t SpecType),
}

struct SpecMerger<'a, 't> {
    published: Entries,
    today: &'t Entries,
    model: &'a Merged,
    sources: Sources<'t>,
    names: PublishedNames,
    walk: PairWalk<(String, &'t str), SpecStep<'t>>,
}

impl<'t> SpecMerger<'_, 't> {
    fn take(&mut self, step: SpecStep<'t>) {
        match step {
            SpecStep::Pair(name, own) => {
                self.names.pair(own, &name);
                for (key, word) in &self.today.records[own] {
                    match self.stated(&name, key).filter(SpecType::is_writable) {
                        Some(old) => _ = self.link(&old, &word.ty),
                        None => self.walk.defer(SpecStep::Property(name.clone(), key, word)),
                    }
                }
                self.sources.entry(name).or_default().insert(own);
            }
            SpecStep::Property(owner, key, word) => {
                let ty = self.published_type(self.stated(&owner, key), &word.ty, &owner);
                let words = self.published.records.entry(owner).or_default();
                words.entry(key.to_owned()).or_insert_with(|| Declared { required: false, ..word.clone() }).ty = ty;
            }
            SpecStep::Attribute(name, new) => {
                let ty = self.published_type(self.published.attributes.get(name).cloned(), new, ROOT);
                self.published.attributes.insert(name.to_owned(), ty);
            }
        }
    }

    fn stated(&self, owner: &str, key: &str) -> Option<SpecType> {
        Some(self.published.records.get(owner)?.get(key)?.ty.clone())
    }

    /// The type to publish for a member: the `stated` one if it can be written again, and otherwise today's.
    fn published_type(&mut self, stated: Option<SpecType>, new: &'t SpecType, owner: &str) -> SpecType {
        let ty = stated.filter(SpecType::is_writable).unwrap_or_else(|| self.adopt(new, owner));
        self.link(&ty, new);
        ty
    }

    /// Pairs the records that two types are or hold. Returns `None` if either has no record.
    fn link(&mut self, old: &SpecType, new: &'t SpecType) -> Option<()> {
        let own = new.name().filter(|&own| self.today.records.contains_key(own))?;
        // The search is bounded because aliases can be circular.
        let names = std::iter::successors(old.name(), |&name| self.published.aliases.get(name)?.ty.name());
        let name =
            names.take(limits::NESTING).find(|&name| name != ROOT && self.published.records.contains_key(name))?;
        self.walk.visit(Turn::First, (name.to_owned(), own), SpecStep::Pair(name.to_owned(), own));
        Some(())
    }

    /// Returns one of today's types under its published name. That is its name in the model, unless another type of the
    /// earlier spec has that name.
    fn adopt(&mut self, new: &'t SpecType, owner: &str) -> SpecType {
        let (own, fields) = match new {
            SpecType::List(item) => return SpecType::List(Box::new(self.adopt(item, owner))),
            SpecType::Map(value) => return SpecType::Map(Box::new(self.adopt(value, owner))),
            SpecType::Named(own) if let Some(fields) = self.today.records.get(own) => (own, fields),
            other => return other.clone(),
        };
        let wish = self.model.names.get(own).unwrap_or(own);
        let likeness = |old: &BTreeMap<_, _>| {
            Likeness::of(fields.keys().map(String::as_str), old.len(), |key| old.contains_key(key))
        };
        let has_moved = || self.published.records.get(wish).is_some_and(|old| likeness(old).shows(Evidence::OneMember));
        let (name, is_new) = self.names.adopt(own, wish, owner, has_moved);
        if is_new {
            // No code uses a new record yet, so it may require its fields. The walk fills their types in later.
            let untyped =
                |(key, word): (&String, &Declared)| (key.clone(), Declared { ty: SpecType::Unstated, ..word.clone() });
            self.published.records.insert(name.clone(), fields.iter().map(untyped).collect());
        }
        SpecType::Named(name)
    }
}

/// Drops the entries that today's schema lacks and that `--drop-deprecated-before` has dropped from the model, and
/// then the property types that only those entries led to.
fn prune(published: &mut Entries, today: &Entries, sources: &Sources<'_>, model: &Merged) {
    if model.pruned.members.is_empty() {
        return;
    }
    let was_used = published.used_types();
    for (name, record) in &mut published.records {
        let (own_names, in_model) = (sources.get(name), model.resource.record(name));
        let is_in_schema = |key: &str| own_names.into_iter().flatten().any(|&own| today.records[own].contains_key(key));
        let is_in_model =
            |key: &str| in_model.and_then(|record| record.fields.get(key)).is_some_and(|field| !field.read_only);
        // A record that neither today's schema nor the model has under this name is left as it is.
        if own_names.is_some() || in_model.is_some() {
            record.retain(|key, _| !model.pruned.keys.contains(key) || is_in_schema(key) || is_in_model(key));
        }
    }
    published
        .attributes
        .retain(|name, _| today.attributes.contains_key(name) || !model.pruned.attributes.contains(name));
    let is_used = published.used_types();
    let stays = |name: &String| is_used.contains(name) || !was_used.contains(name) || sources.contains_key(name);
    published.records.retain(|name, _| stays(name));
    published.aliases.retain(|name, _| stays(name));
}

/// Updates each published entry from today's, as far as that breaks no consumer of the earlier spec. Returns what is
/// kept.
fn refresh(published: &mut Entries, today: &Entries, sources: &Sources<'_>, has_handlers: bool) -> Vec<Kept> {
    let mut kept = Vec::new();
    let mut keep =
        |kind: &'static LossKind, subject: String, what: &str| kept.push(Kept::new(kind, &subject, "", what));
    let retyped = |old: &SpecType, new: &SpecType| {
        let is_paired =
            old.name().zip(new.name()).is_some_and(|(old, new)| sources.get(old).is_some_and(|own| own.contains(new)));
        let is_same = old == new || (is_paired && std::mem::discriminant(old) == std::mem::discriminant(new));
        (!is_same).then(|| format!("stays {old} in the spec, where today's schema gives {new}"))
    };
    for (name, own_names) in sources {
        for (key, word) in published.records.get_mut(name).into_iter().flatten() {
            let uses: Vec<&Declared> = own_names.iter().filter_map(|&own| today.records[own].get(key)).collect();
            let is_demanded = uses.len() == own_names.len() && uses.iter().all(|new| new.required);
            word.required &= is_demanded;
            let Some(first) = uses.first() else {
                keep(codes::PROPERTY, history::subject(name, key), codes::IS_REMOVED);
                continue;
            };
            if is_demanded && !word.required {
                keep(codes::OPTIONAL, history::subject(name, key), codes::IS_REQUIRED);
            }
            if let Some(what) = uses.iter().find_map(|new| retyped(&word.ty, &new.ty)) {
                keep(codes::SPEC_TYPE, history::subject(name, key), &what);
            }
            let update = history::agreed_update(uses.iter().map(|new| new.update_type), word.update_type, has_handlers);
            word.update_type = update;
            if matches!((&word.ty, &first.ty), (SpecType::List(_), SpecType::List(_))) {
                word.duplicates_allowed = Some(uses.iter().any(|new| new.duplicates_allowed != Some(false)));
            }
        }
    }
    for (name, ty) in &published.attributes {
        match today.attributes.get(name).map(|new| retyped(ty, new)) {
            None => keep(codes::ATTRIBUTE, name.clone(), codes::IS_REMOVED),
            Some(Some(what)) => keep(codes::SPEC_TYPE, name.clone(), &what),
            Some(None) => {}
        }
    }
    published.additional_properties |= today.additional_properties;
    published.documentation.clone_from(&today.documentation);
    kept
}
