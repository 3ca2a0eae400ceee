//! Changes in what lists such as `createOnlyProperties` say about one path. A record that several paths share is judged
//! on each of them.

use std::collections::{BTreeMap, BTreeSet};

use crate::base::{limits, pointer};
use crate::diff::rules;
use crate::diff::ruling::Ruling;
use crate::diff::side::Slot;
use crate::ir::Role;
use crate::ir::view::{Field, Marks, PointerProblem, Shape, Update, View};

/// What the pointer lists of one side say about the path by which the walk arrived.
#[derive(Clone, Copy)]
pub(in crate::diff) struct Arrival<'a> {
    /// `None` if no pointer leads to this path or below it.
    marks: Option<&'a Marks<'a>>,
    update: Update,
}

impl<'a> Arrival<'a> {
    pub fn at_root(root: &Slot<'a>) -> Self {
        let view = root.side.view;
        let update = if view.resource.is_never_updated() { Update::Immutable } else { Update::Mutable };
        Self { marks: Some(&view.marks), update }
    }

    pub fn field(self, name: &str) -> Self {
        let marks = self.marks.and_then(|marks| marks.field(name));
        Self { marks, update: marks.map_or(self.update, |marks| marks.update().max(self.update)) }
    }

    /// Identifies an arrival. Paths without marks differ only in their update behaviour, so they share three keys.
    pub fn key(self) -> (usize, Update) {
        (self.marks.map_or(0, |marks| std::ptr::from_ref(marks).addr()), self.update)
    }

    pub fn is_read_only(self) -> bool {
        self.has(Role::ReadOnly)
    }

    fn has(self, role: Role) -> bool {
        self.marks.is_some_and(|marks| marks.has(role))
    }

    /// The mildest effect that any change to the value has. Listing every field of a record as create-only is the same
    /// as listing the record.
    fn mildest_update(self, value: &Slot<'a>) -> Update {
        let record = value.merged();
        let Some(object) = record.object().filter(|object| self.marks.is_some() && object.rest.is_none()) else {
            return self.update;
        };
        value.side.budget.spend(object.fields.len());
        let writable = object.fields.iter().filter(|field| !self.field(field.name).is_read_only());
        writable.map(|field| self.field(field.name).mildest_update(&record.field(field))).min().unwrap_or(self.update)
    }
}

/// A type that loses its update handler replaces the resource on any change.
pub(in crate::diff) fn update_handler<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<Ruling> {
    let (before, after) = (Arrival::at_root(old), Arrival::at_root(new));
    if before.update == after.update || before.mildest_update(old) == after.mildest_update(new) {
        return None;
    }
    Some(if after.update == Update::Immutable {
        Ruling::new(rules::REPLACEMENT_ADDED, "has no update handler, so every change now replaces the resource")
            .deployments(true)
    } else {
        Ruling::new(rules::REPLACEMENT_REMOVED, "can now be updated in place")
    })
}

/// Judges the pointers that lead into a value without fields, which the walk does not enter. Returns each ruling with
/// its path.
pub(in crate::diff) fn opaque_paths<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Vec<(String, Ruling)> {
    let listed = [old, new].map(|root| {
        let mut updates = BTreeMap::new();
        for unused in root.side.view.unused_pointers.iter().filter(|unused| unused.problem == PointerProblem::Opaque) {
            updates.entry(unused.pointer).and_modify(|own| *own = unused.update.max(*own)).or_insert(unused.update);
        }
        updates
    });
    let judge = |path: &str| {
        let before = arrival_at(old, &listed[0], path)?;
        Some((path.to_owned(), replacement(before.update, arrival_at(new, &listed[1], path)?.update)?))
    };
    let paths: BTreeSet<&str> = listed.iter().flat_map(BTreeMap::keys).copied().collect();
    paths.into_iter().filter(|path| listed[0].get(path) != listed[1].get(path)).filter_map(judge).collect()
}

/// The arrival at a path that may lead into a value without fields. Returns `None` if no template can write the path.
fn arrival_at<'a>(root: &Slot<'a>, opaque: &BTreeMap<&str, Update>, path: &str) -> Option<Arrival<'a>> {
    let (view, mut arrival, mut ty) = (root.side.view, Arrival::at_root(root), Some(View::ROOT));
    for name in pointer::segments(path).skip(1).filter(|name| name != "*").take(limits::NESTING) {
        arrival = Some(arrival.field(&name)).filter(|arrival| !arrival.is_read_only())?;
        let fields = ty.map(|ty| view.fields_in(ty)).unwrap_or_default();
        let is_opaque = fields.is_empty() && ty.is_none_or(|ty| !matches!(view.shape(ty), Shape::Record(_)));
        ty = if is_opaque { None } else { Some(fields.iter().find(|field| field.name == name)?.ty) };
    }
    let ends = path.match_indices('/').map(|(end, _)| end).take(limits::NESTING).chain([path.len()]);
    let update = ends.filter_map(|end| opaque.get(&path[..end]).copied()).fold(arrival.update, Update::max);
    Some(Arrival { update, ..arrival })
}

/// Judges the path to a field that both records have. `owners` are the arrivals at the records.
pub(in crate::diff) fn field_path<'a>(
    owners: [Arrival<'a>; 2],
    (was, old): (&Field<'a>, &Slot<'a>),
    (is, new): (&Field<'a>, &Slot<'a>),
) -> Vec<Ruling> {
    let [before, after] = owners.map(|owner| owner.field(was.name));
    match (before.is_read_only(), after.is_read_only()) {
        (true, true) => Vec::new(),
        (false, true) => vec![Ruling::new(rules::READ_ONLY_ADDED, "is now read-only").templates(true)],
        (true, false) => {
            let message = if is.required { "is now writable, and required" } else { "is now writable" };
            vec![Ruling::new(rules::READ_ONLY_REMOVED, message).templates(is.required)]
        }
        (false, false) => {
            // A change of update behaviour that the field only inherits is reported at the property where it starts.
            let is_inherited = after.update == owners[1].update
                && owners[0].update.cmp(&owners[1].update) == before.update.cmp(&after.update);
            let is_effective = || !is_inherited && before.mildest_update(old) != after.mildest_update(new);
            let changed = |role| (before.has(role) != after.has(role)).then(|| after.has(role));
            let write_only = changed(Role::WriteOnly).map(|is_set| {
                Ruling::new(
                    rules::WRITE_ONLY_CHANGED,
                    if is_set { "is now write-only" } else { "is no longer write-only" },
                )
            });
            let found = replacement(before.update, after.update).filter(|_| is_effective()).into_iter();
            found.chain(changed(Role::Deprecated).map(deprecation)).chain(write_only).collect()
        }
    }
}

/// The ruling on a property that the schema starts or stops marking as deprecated.
pub(in crate::diff) fn deprecation(is_deprecated: bool) -> Ruling {
    Ruling::new(rules::DEPRECATION_CHANGED, if is_deprecated { NOW_DEPRECATED } else { "is no longer deprecated" })
}

pub(in crate::diff) const NOW_DEPRECATED: &str = "is now deprecated";

pub(in crate::diff) fn replacement(before: Update, after: Update) -> Option<Ruling> {
    let message = match (before, after) {
        (was, is) if was == is => return None,
        (_, Update::Mutable) => "a change no longer replaces the resource",
        (Update::Immutable, _) => "only some changes still replace the resource",
        (_, Update::Conditional) => "some changes now replace the resource",
        (Update::Conditional, _) => "a change now always replaces the resource",
        (Update::Mutable, _) => "a change now replaces the resource",
    };
    let is_stricter = after > before;
    let rule = if is_stricter { rules::REPLACEMENT_ADDED } else { rules::REPLACEMENT_REMOVED };
    Some(Ruling::new(rule, message).deployments(is_stricter))
}
