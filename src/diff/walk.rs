//! Pairs the types of two versions of a resource, and hands each pair to the rules.
//!
//! The walk visits a pair once for each way in which lists such as `createOnlyProperties` treat the paths to it. A
//! change inside a shared type is reported once, at the shortest path. Read-only properties are not followed, because
//! templates do not write them.

use foldhash::{HashMap, HashSet};

use super::DiffAudience;
use super::admitted::is_json;
use super::judge::{self, Arrival};
use super::ledger::{Ledger, PairId};
use super::path::{PathId, Paths};
use super::ruling::Ruling;
use super::side::{ObjectShape, Side, Slot, SlotKey};
use super::union_pairs;
use crate::base::budget::Budget;
use crate::ir::view::{Shape, Update, View};
use crate::model::pairing::{PairWalk, Turn};

/// The walk gives up after `STEPS` steps, plus `STEPS_PER_TYPE` for each type. No real schema comes near that, but two
/// cycles of different lengths would pair every type with every other.
const STEPS: usize = 1_000_000;
const STEPS_PER_TYPE: usize = 200;
const STEPS_PER_VISIT: usize = 16;

pub(super) fn budget(old: &View<'_>, new: &View<'_>) -> Budget {
    Budget::new(STEPS + STEPS_PER_TYPE * (old.types().count() + new.types().count()))
}

pub(super) fn changes<'a>(old: &'a Side<'a>, new: &'a Side<'a>) -> Ledger<'a> {
    let (old_root, new_root) = (old.root(), new.root());
    let mut walk = Walker::default();
    walk.ledger.add_all(judge::provider(old.view.resource, new.view.resource));
    walk.ledger.add_all(judge::identifier(old.view, new.view));
    walk.ledger.add_all(judge::update_handler(&old_root, &new_root));
    for (path, ruling) in judge::opaque_paths(&old_root, &new_root) {
        walk.ledger.add(path, ruling);
    }
    for (path, ruling) in judge::attributes(old, new) {
        let index = walk.ledger.add(path.clone(), ruling);
        walk.ledger.at_attribute.entry(path).or_default().push(index);
    }

    let arrivals = [Arrival::at_root(&old_root), Arrival::at_root(&new_root)];
    walk.enqueue(None, PendingPair { old: old_root, new: new_root, arrivals, path: Paths::ROOT });
    while let Some((pair, visit)) = walk.pending.next() {
        if old.budget.is_spent() {
            walk.ledger.give_up(DiffAudience::Templates);
            break;
        }
        walk.visit(pair, &visit);
    }
    let mut ledger = walk.finish();
    if let Some(ruling) = judge::handlers(old.view.resource, new.view.resource) {
        ledger.entries.iter_mut().for_each(|entry| judge::soften(&mut entry.ruling));
        ledger.add(String::new(), ruling);
    }
    ledger
}

#[derive(Clone)]
struct PendingPair<'a> {
    old: Slot<'a>,
    new: Slot<'a>,
    arrivals: [Arrival<'a>; 2],
    path: PathId,
}

/// A pair of types, and what the path to it implies on each side.
type VisitKey = (PairId, [(usize, Update); 2]);

#[derive(Default)]
struct Walker<'a> {
    pending: PairWalk<VisitKey, (PairId, PendingPair<'a>)>,
    paths: Paths<'a>,
    /// For each pair, the pair that first led to it and the path that this took.
    origins: Vec<(Option<PairId>, PathId)>,
    pair_ids: HashMap<[SlotKey; 2], PairId>,
    ledger: Ledger<'a>,
    /// The ledger entries that hold on every path to their pair.
    general: Vec<(usize, PairId)>,
    reported: HashSet<(PairId, Option<&'a str>, Ruling)>,
}

impl<'a> Walker<'a> {
    /// Schedules a visit. `from` is the parent pair and the key that leads from there to this pair.
    fn enqueue(&mut self, from: Option<(PairId, Option<&'a str>)>, visit: PendingPair<'a>) {
        visit.old.side.budget.spend(STEPS_PER_VISIT);
        let id = *self.pair_ids.entry([visit.old.key(), visit.new.key()]).or_insert_with(|| {
            self.origins.push((from.map(|(pair, _)| pair), visit.path));
            self.ledger.is_shared.push(false);
            self.ledger.new_slots.push(visit.new.clone());
            self.origins.len() - 1
        });
        self.ledger.is_shared[id] |= self.origins[id].1 != visit.path;
        if let Some(from) = from {
            self.ledger.next.entry(from).or_default().push(id);
        }
        self.pending.visit(Turn::First, (id, visit.arrivals.map(Arrival::key)), (id, visit));
    }

    /// Records rulings about a pair or one of its fields, unless they were already recorded on another path to the
    /// pair.
    fn report(&mut self, pair: PairId, visit: &PendingPair<'a>, field: Option<(&'a str, PathId)>, found: Vec<Ruling>) {
        let (name, path) = field.map_or((None, visit.path), |(name, path)| (Some(name), path));
        for ruling in found {
            if self.reported.insert((pair, name, ruling.clone())) {
                let index = self.record(pair, name, path, ruling);
                self.general.push((index, pair));
            }
        }
    }

    fn record(&mut self, pair: PairId, field: Option<&'a str>, path: PathId, ruling: Ruling) -> usize {
        let index = self.ledger.add(self.paths.pointer(path), ruling);
        self.ledger.at_pair.entry((pair, field)).or_default().push(index);
        index
    }

    fn visit(&mut self, pair: PairId, visit: &PendingPair<'a>) {
        let PendingPair { old, new, .. } = visit;
        [old, new].into_iter().for_each(|slot| slot.side.budget.spend(slot.nodes().count()));
        let mut found = Vec::new();
        if (old.is_union() || new.is_union()) && !old.is_untyped() && !new.is_untyped() && is_json(old) == is_json(new)
        {
            self.alternatives(pair, visit, &mut found);
        } else if judge::kind(old, new, &mut found) {
            judge::constraints(old, new, &mut found);
            for (old, new) in [old.item().zip(new.item()), old.rest().zip(new.rest())].into_iter().flatten() {
                let path = self.paths.join(visit.path, "*");
                self.enqueue(Some((pair, Some("*"))), PendingPair { old, new, path, ..*visit });
            }
            match (old.object(), new.object()) {
                (Some(before), _) if matches!(new.shape(), Shape::Map(_)) => self.fields_into_map(pair, visit, before),
                (Some(before), Some(after)) => self.fields(pair, visit, before, after),
                _ => {}
            }
        }
        self.report(pair, visit, None, found);
    }

    fn alternatives(&mut self, pair: PairId, visit: &PendingPair<'a>, found: &mut Vec<Ruling>) {
        if let Some((old, new)) = union_pairs::as_records(&visit.old, &visit.new) {
            found.push(judge::regrouped(&visit.old, &visit.new));
            return self.enqueue(Some((pair, None)), PendingPair { old, new, ..*visit });
        }
        let pairs = union_pairs::pair(&visit.old, &visit.new);
        judge::union(&visit.old, &visit.new, &pairs, found);
        for (old, index) in pairs.old.iter().zip(&pairs.successors).filter_map(|(old, index)| Some((old, (*index)?))) {
            self.enqueue(Some((pair, None)), PendingPair { old: old.clone(), new: pairs.new[index].clone(), ..*visit });
        }
    }

    /// Pairs each field of a record that became a map with the map's values.
    fn fields_into_map(&mut self, pair: PairId, visit: &PendingPair<'a>, record: ObjectShape<'a>) {
        let Some(value) = visit.new.rest() else { return };
        for field in record.fields {
            let arrivals = visit.arrivals.map(|arrival| arrival.field(field.name));
            if !arrivals[0].is_read_only() {
                let (old, path) = (visit.old.field(field), self.paths.join(visit.path, field.name));
                self.enqueue(Some((pair, Some(field.name))), PendingPair { old, new: value.clone(), arrivals, path });
            }
        }
    }

    fn fields(&mut self, pair: PairId, visit: &PendingPair<'a>, before: ObjectShape<'a>, after: ObjectShape<'a>) {
        let added = after.fields.iter().filter(|field| before.field(field.name).is_none());
        visit.old.side.budget.spend(before.fields.len() + after.fields.len());
        for name in before.fields.iter().chain(added).map(|field| field.name) {
            let path = self.paths.join(visit.path, name);
            let arrivals = visit.arrivals.map(|arrival| arrival.field(name));
            let [was_input, is_input] = arrivals.map(|arrival| !arrival.is_read_only());
            let mut found = Vec::new();
            match (before.field(name), after.field(name)) {
                (Some(was), None) if was_input => found.push(judge::field_removed(&visit.new, was)),
                (None, Some(is)) if is_input => found.push(judge::field_added(&visit.old, &visit.new, is)),
                (Some(was), Some(is)) => {
                    let (old, new) = (visit.old.field(was), visit.new.field(is));
                    for ruling in judge::field_path(visit.arrivals, (was, &old), (is, &new)) {
                        self.record(pair, Some(name), path, ruling);
                    }
                    if was_input && is_input {
                        found = judge::field_kept([&visit.old, &visit.new], (was, &old), (is, &new));
                        self.enqueue(Some((pair, Some(name))), PendingPair { old, new, arrivals, path });
                    }
                }
                _ => {}
            }
            self.report(pair, visit, Some((name, path)), found);
        }
    }

    fn finish(self) -> Ledger<'a> {
        let mut ledger = self.ledger;
        // A pair is shared if its parent is. Parents always come before their children in this order.
        for (pair, (parent, _)) in self.origins.into_iter().enumerate() {
            ledger.is_shared[pair] |= parent.is_some_and(|parent| ledger.is_shared[parent]);
        }
        self.general.into_iter().for_each(|(index, pair)| ledger.entries[index].is_shared = ledger.is_shared[pair]);
        ledger
    }
}
