//! Keeps track of the definitions that a merge creates.
//!
//! Definitions that have the same name in several regions merge with each other. Where regions refer to different
//! names, or one has inline what another has as a definition, the targets are merged into a new *joined* definition. A
//! joined definition takes one of the old names if it can, so that the types in the outputs keep their names.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::side::{JsonMap, MergeSide, PROSE, Variant};
use super::stability::{self, Anchor};
use crate::base::pointer;

type NameSet = HashSet<String>;

#[derive(Default)]
pub(super) struct JoinedDefinitions<'a> {
    taken: NameSet,
    /// The original definitions that are no longer used, because every reference to them now leads to a joined
    /// definition.
    pub replaced: NameSet,
    pub joined: IndexMap<Vec<(usize, usize)>, Joined<'a>>,
    /// The indexes in `joined` of the definitions that the current pass of the merge refers to.
    pub used: IndexSet<usize>,
}

pub(super) struct Joined<'a> {
    pub sides: Vec<MergeSide<'a>>,
    old_names: Vec<String>,
    pub name: String,
    /// Whether another definition already has this name and the same content, so that this one is not written.
    pub is_duplicate: bool,
}

impl<'a> JoinedDefinitions<'a> {
    pub fn new(variants: &[Variant<'_>]) -> Self {
        let names =
            variants.iter().flat_map(|variant| MergeSide::new(0, &variant.schema).members("definitions").keys());
        Self { taken: names.cloned().collect(), ..Self::default() }
    }

    /// Gives joined definitions their final names. Returns true if there are any, in which case the merge must run
    /// again.
    pub fn settle_names(&mut self, merged: &JsonMap, variants: &[Variant<'_>]) -> bool {
        if self.joined.is_empty() {
            return false;
        }
        let merged = MergeSide { variant: 0, keywords: merged };
        let bodies = merged.members("definitions");
        let was_used: NameSet =
            variants.iter().flat_map(|variant| reachable(MergeSide::new(0, &variant.schema), [])).collect();
        let is_joined: NameSet = self.joined.values().map(|joined| joined.name.clone()).collect();
        // A definition that no region ever referred to is kept, because other files may refer to it.
        let spare = bodies.keys().filter(|name| !was_used.contains(*name) && !is_joined.contains(*name));
        let live = reachable(merged, spare.cloned());
        self.replaced = bodies.keys().filter(|name| !live.contains(*name)).cloned().collect();

        let mut holders = HashMap::<String, &Value>::default();
        holders.extend(live.iter().filter_map(|name| Some((name.clone(), bodies.get(name)?))));
        for joined in self.joined.values_mut().filter(|joined| live.contains(&joined.name)) {
            let body = &bodies[&joined.name];
            let fits = |name: &&String| holders.get(*name).is_none_or(|holder| is_alike(holder, body));
            if let Some(name) = joined.old_names.iter().find(fits) {
                joined.is_duplicate = holders.contains_key(name);
                holders.entry(name.clone()).or_insert(body);
                joined.name.clone_from(name);
            }
        }
        self.used.clear();
        true
    }

    /// Returns the name of the definition that joins `sides`, and creates the definition if it is new.
    pub fn join(&mut self, key: Vec<(usize, usize)>, sides: Vec<MergeSide<'a>>, references: &[Option<&str>]) -> String {
        let JoinedDefinitions { joined, taken, used, .. } = self;
        let entry = joined.entry(key);
        used.insert(entry.index());
        let ordinal = entry.index();
        let joined = entry.or_insert_with(|| {
            let last_key = |reference: &&str| pointer::segments(reference).last().map(Cow::into_owned);
            let old_names: Vec<String> = references.iter().flatten().filter_map(last_key).collect();
            let stem = old_names.first().map_or("Root", String::as_str);
            // Small numbers read best, but trying every number from 2 for each name would take quadratic time.
            let mut names = (2..10).chain(ordinal + 10..).map(|number| format!("{stem}{number}"));
            let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            Joined { sides, old_names, name, is_duplicate: false }
        });
        joined.name.clone()
    }
}

/// The names of the definitions that can be reached from a root schema, or from the definitions in `also`.
fn reachable(root: MergeSide<'_>, also: impl IntoIterator<Item = String>) -> NameSet {
    let named = |value| stability::anchors(value).into_iter().flatten().filter_map(Anchor::into_definition);
    let outside = root.keywords.iter().filter(|(keyword, _)| *keyword != "definitions");
    let mut pending: Vec<String> = outside.flat_map(|(_, value)| named(value)).chain(also).collect();
    let mut found = NameSet::default();
    while let Some(name) = pending.pop() {
        if found.insert(name.clone()) {
            pending.extend(root.members("definitions").get(&name).into_iter().flat_map(named));
        }
    }
    found
}

/// Whether two schemas differ in nothing but descriptions, titles and comments.
fn is_alike(a: &Value, b: &Value) -> bool {
    let (Value::Object(a), Value::Object(b)) = (a, b) else { return a == b };
    let matters = |(key, value): &(&String, &Value)| !(value.is_string() && PROSE.contains(&key.as_str()));
    a.iter().filter(matters).count() == b.iter().filter(matters).count()
        && a.iter().filter(matters).all(|(key, value)| b.get(key).is_some_and(|other| is_alike(value, other)))
}
