//! Finds the places in users' templates that each change touches.
//!
//! A template's properties are followed through the pairs that the walk found, so a change in a shared type is found on
//! every path to that type, and not only on the one at which it is reported.

use foldhash::{HashMap, HashSet};

use super::change::DiffUse;
use super::ledger::{Ledger, PairId, ROOT_PAIR};
use super::rules;
use super::ruling::Ruling;
use super::side::Slot;
use crate::base::budget::Budget;
use crate::base::codes::Explanation;
use crate::base::pointer;
use crate::ir::Constraint;
use crate::ir::value_rules::ValueRule;
use crate::template::uses::UsedResource;
use crate::template::{Span, Value, paths};

/// The changes that touch a template which leaves the property out.
const ON_ABSENCE: [&Explanation; 3] =
    [rules::REQUIRED_PROPERTY_ADDED, rules::REQUIREMENT_ADDED, rules::DEFAULT_CHANGED];

/// The changes that do not touch a literal which the new schema still takes.
const ON_REFUSAL: [&Explanation; 5] =
    [rules::ENUM_ADDED, rules::VALUE_REMOVED, rules::LIMIT_NARROWED, rules::PATTERN_ADDED, rules::PATTERN_CHANGED];

/// The index of an entry in the ledger, and a place that it touches.
type Touch = (usize, Span);

/// Records in the ledger which of these resources each of its entries touches.
pub(super) fn record(ledger: &mut Ledger<'_>, resources: &[UsedResource<'_>]) {
    if resources.is_empty() || ledger.entries.is_empty() {
        return;
    }
    let finder = Finder::new(ledger);
    let found = resources.iter().flat_map(|resource| {
        finder.touches(resource).into_iter().map(|(index, Span { line, column, .. })| {
            let (file, logical_id) = (resource.file.to_owned(), resource.entry.key.to_string());
            (index, DiffUse { file, line: line as usize, column: column as usize, logical_id })
        })
    });
    for (index, place) in Vec::from_iter(found) {
        ledger.uses.entry(index).or_default().insert(place);
    }
}

struct Finder<'l, 'a> {
    ledger: &'l Ledger<'a>,
    /// The entries that touch whatever is set at a path.
    at_path: HashMap<&'l str, Vec<usize>>,
    /// For each pair of records, the entries that touch an object without a key.
    on_absence: HashMap<PairId, Vec<(&'a str, usize)>>,
}

/// A value in a template's properties, and how it was reached.
struct Visit<'t> {
    /// `None` stands for the `Properties` of a resource that has none.
    value: Option<&'t Value>,
    place: Span,
    path: String,
    pairs: Vec<PairId>,
    /// The entries about the field that holds the value.
    of_field: Vec<usize>,
}

impl<'l, 'a> Finder<'l, 'a> {
    fn new(ledger: &'l Ledger<'a>) -> Self {
        let (mut at_path, mut on_absence) = (HashMap::<_, Vec<_>>::default(), HashMap::<_, Vec<_>>::default());
        let of_attributes = HashSet::from_iter(ledger.at_attribute.values().flatten().copied());
        for (index, entry) in ledger.entries.iter().enumerate().filter(|(index, _)| !of_attributes.contains(index)) {
            at_path.entry(entry.path.as_str()).or_default().push(index);
        }
        for (&(pair, key), indexes) in &ledger.at_pair {
            let indexes = indexes.iter().filter(|&&index| is_any(&ledger.entries[index].ruling, &ON_ABSENCE));
            on_absence.entry(pair).or_default().extend(indexes.filter_map(|&index| Some((key?, index))));
        }
        Self { ledger, at_path, on_absence }
    }

    fn touches(&self, resource: &UsedResource<'_>) -> Vec<Touch> {
        let (ledger, place) = (self.ledger, resource.entry.key_span);
        let mut found = Vec::from_iter(self.at_path.get("").into_iter().flatten().map(|&index| (index, place)));
        for (name, place) in &resource.attributes {
            // The fields of an attribute are added and removed together with it.
            let mut path = "/properties".to_owned();
            for key in name.split('.') {
                pointer::push(&mut path, key);
                found.extend(ledger.at_attribute.get(&path).into_iter().flatten().map(|&index| (index, *place)));
            }
        }
        let (value, pairs) = (resource.entry.value.get("Properties"), ledger.closure(vec![ROOT_PAIR]));
        let mut pending = vec![Visit { value, place, path: "/properties".to_owned(), pairs, of_field: Vec::new() }];
        while let Some(visit) = pending.pop() {
            match visit.value {
                None => found.extend(self.absences(&visit, None)),
                Some(value) => paths::branches(value).into_iter().for_each(|branch| {
                    found.extend(self.on_value(&visit, branch));
                    found.extend(branch.is_object().then(|| self.absences(&visit, Some(branch))).into_iter().flatten());
                    pending.extend(self.members(&visit, branch));
                }),
            }
        }
        found
    }

    /// The entries about a pair, or about one of its fields, that hold on every path to it.
    fn shared(&self, pairs: &[PairId], key: Option<&str>) -> Vec<usize> {
        let indexes = pairs.iter().filter_map(|&pair| self.ledger.at_pair.get(&(pair, key))).flatten();
        indexes.copied().filter(|&index| self.ledger.entries[index].is_shared).collect()
    }

    fn on_value(&self, visit: &Visit<'_>, value: &Value) -> Vec<Touch> {
        let at_path = self.at_path.get(&*visit.path).into_iter().flatten().copied();
        let indexes = at_path.chain(visit.of_field.iter().copied()).chain(self.shared(&visit.pairs, None));
        let is_accepted = || {
            let mut slots = visit.pairs.iter().filter_map(|&pair| self.ledger.new_slots.get(pair));
            slots.any(|slot| accepts(slot, value))
        };
        let is_touched = |&index: &usize| {
            let ruling = &self.ledger.entries[index].ruling;
            !(is_any(ruling, &ON_ABSENCE) || (is_any(ruling, &ON_REFUSAL) && is_accepted()))
        };
        indexes.filter(is_touched).map(|index| (index, visit.place)).collect()
    }

    fn absences(&self, visit: &Visit<'_>, object: Option<&Value>) -> Vec<Touch> {
        let is_always_set = |key: &str| {
            let is_supplied =
                |object: &Value| object.call().is_some() || object.entries().iter().any(|entry| entry.is_placeholder());
            object.is_some_and(|object| {
                is_supplied(object) || object.get(key).is_some_and(|value| !may_be_left_out(value))
            })
        };
        let candidates = visit.pairs.iter().filter_map(|pair| self.on_absence.get(pair)).flatten();
        candidates.filter(|(key, _)| !is_always_set(key)).map(|&(_, index)| (index, visit.place)).collect()
    }

    fn members<'t>(&self, visit: &Visit<'_>, value: &'t Value) -> Vec<Visit<'t>> {
        let below = |key: &str, value, place| Visit {
            value: Some(value),
            place,
            path: pointer::join(&visit.path, key),
            pairs: self.ledger.step(&visit.pairs, key),
            of_field: self.shared(&visit.pairs, Some(key)),
        };
        let is_map_key = |key: &str| {
            let is_field = |&pair: &PairId| {
                self.ledger.next.contains_key(&(pair, Some(key)))
                    || self.ledger.at_pair.contains_key(&(pair, Some(key)))
            };
            !visit.pairs.iter().any(is_field) && !self.ledger.step(&visit.pairs, "*").is_empty()
        };
        let entries = if value.call().is_some() { &[] } else { value.entries() };
        let of_entries = entries
            .iter()
            .map(|entry| below(if is_map_key(&entry.key) { "*" } else { &entry.key }, &entry.value, entry.key_span));
        of_entries
            .chain(value.list().unwrap_or_default().iter().map(|item| below("*", item, item.place.span)))
            .collect()
    }
}

fn is_any(ruling: &Ruling, rules: &[&Explanation]) -> bool {
    rules.iter().any(|rule| ruling.is(rule))
}

/// Whether a value is `AWS::NoValue`, or is that in a branch of `Fn::If`.
fn may_be_left_out(value: &Value) -> bool {
    value.is_no_value() || value.choice().is_some_and(|[_, yes, no]| may_be_left_out(yes) || may_be_left_out(no))
}

/// Whether a value is a literal that is sure to keep the enums, limits and patterns of a scalar slot.
fn accepts(slot: &Slot<'_>, value: &Value) -> bool {
    let Some(scalar) = value.scalar().filter(|scalar| !scalar.is_deferred() && slot.scalar().is_some()) else {
        return false;
    };
    slot.constraints().all(|constraint| match constraint {
        Constraint::Pattern(pattern) => slot.side.patterns.search(pattern, &scalar.text, &Budget::new(0)) == Ok(true),
        other => ValueRule::of(other).is_none_or(|rule| scalar.literal().keeps(rule)),
    })
}
