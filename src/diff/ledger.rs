//! Collects the changes of one resource type, and finds the change that caused each break of an output.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};

use super::change::{DiffAudience, DiffChange, DiffUse};
use super::path::{PathId, Paths};
use super::published::{Break, Breaks, Causes};
use super::rules;
use super::ruling::{Answer, Ruling};
use super::side::Slot;

/// The index of a pair of an old and a new type, in the order in which the walk found the pairs.
pub(super) type PairId = usize;

pub(super) const ROOT_PAIR: PairId = 0;

#[derive(Default)]
pub(super) struct Ledger<'a> {
    pub entries: Vec<LedgerEntry>,
    /// The indexes of the entries about a pair, or about one of its fields.
    pub at_pair: HashMap<(PairId, Option<&'a str>), Vec<usize>>,
    /// The pairs that a key leads to from a pair. `*` leads to items and values, and `None` to alternatives.
    pub next: HashMap<(PairId, Option<&'a str>), Vec<PairId>>,
    /// For each pair, whether several paths lead to it.
    pub is_shared: Vec<bool>,
    /// The indexes of the entries about attributes, by path.
    pub at_attribute: HashMap<String, Vec<usize>>,
    /// For each pair, its new type.
    pub new_slots: Vec<Slot<'a>>,
    /// The places in users' templates that an entry touches, by the entry's index.
    pub uses: HashMap<usize, BTreeSet<DiffUse>>,
}

pub(super) struct LedgerEntry {
    pub path: String,
    pub is_shared: bool,
    pub ruling: Ruling,
}

impl Ledger<'_> {
    /// Adds a change that holds at this one path, and returns its index.
    pub fn add(&mut self, path: String, ruling: Ruling) -> usize {
        self.entries.push(LedgerEntry { path, is_shared: false, ruling });
        self.entries.len() - 1
    }

    /// Adds changes to the resource type as a whole.
    pub fn add_all(&mut self, rulings: impl IntoIterator<Item = Ruling>) {
        rulings.into_iter().for_each(|ruling| _ = self.add(String::new(), ruling));
    }

    pub fn give_up(&mut self, audience: DiffAudience) {
        let message = "the two versions are too complex to compare in full, so changes may be missing";
        self.add(String::new(), Ruling::new(rules::TYPE_UNCOMPARED, message).verdict(audience, Answer::Maybe));
    }

    /// Records that the whole resource type was removed from an output.
    pub fn charge_removal(&mut self, audience: DiffAudience, output: &str) {
        let listed = self.entries.iter().position(|entry| entry.ruling.is(rules::RESOURCE_REMOVED));
        let ruling = Ruling::new(rules::RESOURCE_REMOVED, format!("the resource type was removed from {output}"));
        let index = listed.unwrap_or_else(|| self.add(String::new(), ruling));
        self.entries[index].ruling.set(audience, Answer::Yes);
    }

    /// Marks each change that caused one of the breaks as breaking `audience`. A break without such a cause is added as
    /// a change of its own.
    pub fn charge(&mut self, audience: DiffAudience, Breaks { paths, found, is_complete }: Breaks<'_>) {
        if !is_complete {
            self.give_up(audience);
        }
        // If the comparison was cut short, breaks without a known cause are left out, as they would only bury that
        // fact.
        let is_cut_short =
            self.entries.iter().any(|entry| entry.path.is_empty() && entry.ruling.is(rules::TYPE_UNCOMPARED));
        // If another output has already listed the same edit, its entry is extended instead of repeated.
        let earlier = self.entries.iter().enumerate().filter(|(_, entry)| !entry.ruling.breaks(audience));
        let mut listed: HashMap<_, _> =
            earlier.map(|(index, entry)| ((entry.path.clone(), entry.ruling.code), index)).collect();
        let (mut reached, mut settled) =
            (HashMap::from_iter([(Paths::ROOT, self.closure(vec![ROOT_PAIR]))]), HashSet::default());
        for Break { path, is_output, causes, ruling } in found {
            if settled.contains(&(path, is_output, causes.as_ptr())) {
                continue;
            }
            self.reach(&paths, path, &mut reached);
            let of_field = paths.last(path).map(|(owner, key)| (&reached[&owner][..], key));
            let mut entries = match is_output {
                true => self.causes_in_attribute(&paths.pointer(path), causes),
                false => self.causes_in_property(of_field, &reached[&path], causes),
            };
            if !entries.is_empty() {
                settled.insert((path, is_output, causes.as_ptr()));
            } else if !is_cut_short {
                let is_shared = reached[&path].first().is_some_and(|&pair| self.is_shared.get(pair) == Some(&true));
                let path = paths.pointer(path);
                let index = listed.remove(&(path.clone(), ruling.code)).unwrap_or(self.entries.len());
                match self.entries.get_mut(index) {
                    Some(entry) if entry.ruling.message == ruling.message => {}
                    Some(entry) => entry.ruling.message.extend(["; ", &ruling.message]),
                    None => self.entries.push(LedgerEntry { path, is_shared, ruling }),
                }
                entries.push(index);
            }
            entries.into_iter().for_each(|index| self.entries[index].ruling.set(audience, Answer::Yes));
        }
    }

    /// Fills `reached` with the pairs that the walk found at a path and at each of the path's ancestors.
    fn reach(&self, paths: &Paths<'_>, path: PathId, reached: &mut HashMap<PathId, Vec<PairId>>) {
        let upwards = std::iter::successors(Some(path), |&path| Some(paths.last(path)?.0));
        for path in Vec::from_iter(upwards.take_while(|path| !reached.contains_key(path))).into_iter().rev() {
            let pairs = paths.last(path).map(|(owner, key)| self.step(&reached[&owner], key));
            reached.insert(path, pairs.unwrap_or_default());
        }
    }

    pub fn step(&self, pairs: &[PairId], key: &str) -> Vec<PairId> {
        self.closure(pairs.iter().filter_map(|&pair| self.next.get(&(pair, Some(key)))).flatten().copied().collect())
    }

    /// The given pairs and the pairs of their alternatives, without repeats.
    pub fn closure(&self, mut pairs: Vec<PairId>) -> Vec<PairId> {
        let (mut seen, mut done) = (HashSet::default(), 0);
        pairs.retain(|&pair| seen.insert(pair));
        while let Some(&pair) = pairs.get(done) {
            pairs.extend(self.next.get(&(pair, None)).into_iter().flatten().filter(|&&pair| seen.insert(pair)));
            done += 1;
        }
        pairs
    }

    /// The entries that explain a break at a property. `of_field` is the pairs of the property's record and its key.
    fn causes_in_property(&self, of_field: Option<(&[PairId], &str)>, pairs: &[PairId], causes: Causes) -> Vec<usize> {
        const DEEPEST_COLLECTION: usize = 64;
        let about = |pairs: &[PairId], key| -> Vec<usize> {
            pairs.iter().filter_map(|&pair| self.at_pair.get(&(pair, key))).flatten().copied().collect()
        };
        // The values of a record's other keys are judged with the record.
        let of_field = of_field.map(|(owners, key)| about(owners, Some(key).filter(|&key| key != "*")));
        let held = |level: &Vec<PairId>| Some(self.step(level, "*")).filter(|below| !below.is_empty());
        let inwards = std::iter::successors(Some(pairs.to_vec()), held);
        let mut levels = inwards.take(DEEPEST_COLLECTION).map(|pairs| about(&pairs, None)).chain(of_field);
        levels.find_map(|entries| self.likeliest(&entries, causes)).unwrap_or_default()
    }

    /// The entries that explain a break at an attribute. The cause may be at an ancestor of the path, because the
    /// fields of an attribute are added and removed together with it.
    fn causes_in_attribute(&self, path: &str, causes: Causes) -> Vec<usize> {
        let upwards = std::iter::successors(Some(path), |path| Some(path.rsplit_once('/')?.0));
        let mut levels = upwards.filter_map(|path| self.at_attribute.get(path));
        levels.find_map(|entries| self.likeliest(entries, causes)).unwrap_or_default()
    }

    fn likeliest(&self, entries: &[usize], causes: Causes) -> Option<Vec<usize>> {
        causes.iter().find_map(|rules| {
            let fits = |&index: &usize| rules.iter().any(|rule| self.entries[index].ruling.is(rule));
            Some(Vec::from_iter(entries.iter().copied().filter(fits))).filter(|fitting| !fitting.is_empty())
        })
    }

    /// The changes, sorted. Two entries that describe the same edit are joined into one change.
    pub fn into_changes(mut self, type_name: &str) -> Vec<DiffChange> {
        let change = |(index, LedgerEntry { path, is_shared, ruling })| DiffChange {
            templates: self.uses.remove(&index).unwrap_or_default(),
            ..ruling.into_change(type_name, path, is_shared)
        };
        let mut changes: Vec<_> = self.entries.into_iter().enumerate().map(change).collect();
        changes.sort();
        changes.dedup();
        changes.chunk_by(|one, next| one.path == next.path).flat_map(|at_path| joined(at_path.to_vec())).collect()
    }
}

fn joined(mut at_path: Vec<DiffChange>) -> Vec<DiffChange> {
    use rules::*;
    let edits = [
        [READ_ONLY_ADDED, ATTRIBUTE_ADDED],
        [ATTRIBUTE_REMOVED, READ_ONLY_REMOVED],
        [TYPE_NARROWED, KEYS_NARROWED],
        [TYPE_WIDENED, KEYS_WIDENED],
    ];
    for edit in edits {
        if let [Some(main), Some(lesser)] = edit.map(|rule| at_path.iter().position(|found| found.code == rule.code)) {
            let (DiffChange { message, breaks, review, templates, .. }, main) =
                (at_path[lesser].clone(), &mut at_path[main]);
            main.message = format!("{}; {message}", main.message);
            main.breaks = BTreeSet::from_iter(main.breaks.iter().copied().chain(breaks)).into_iter().collect();
            main.review |= review;
            main.templates.extend(templates);
            at_path.remove(lesser);
        }
    }
    at_path
}
