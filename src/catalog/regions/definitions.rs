//! Definitions and references in a merge.
//!
//! Definitions of one name merge with each other. Where versions refer to different names, or one has inline what
//! another names, their targets are joined into a further definition. That takes one of the old names if it can, so
//! that the types in the outputs keep theirs.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use serde_json::Value;

use super::side::{Object, PROSE, Side, Variant};
use super::stability::{self, Anchor};
use crate::base::pointer;

type Names = HashSet<String>;

#[derive(Default)]
pub(super) struct Definitions<'a> {
    taken: Names,
    /// Those whose every use is now a joined definition's.
    pub replaced: Names,
    pub joined: IndexMap<Vec<(usize, usize)>, Joined<'a>>,
    /// The joined definitions that this pass has met, by index.
    pub used: IndexSet<usize>,
}

pub(super) struct Joined<'a> {
    pub sides: Vec<Side<'a>>,
    old_names: Vec<String>,
    pub name: String,
    /// Whether another definition of this name says the same.
    pub is_duplicate: bool,
}

impl<'a> Definitions<'a> {
    pub fn new(variants: &[Variant<'_>]) -> Self {
        let names = variants.iter().flat_map(|variant| Side::new(0, &variant.schema).members("definitions").keys());
        Self { taken: names.cloned().collect(), ..Self::default() }
    }

    /// Gives joined definitions their final names, and tells whether the merge must run again for them.
    pub fn settle_names(&mut self, merged: &Object, variants: &[Variant<'_>]) -> bool {
        if self.joined.is_empty() {
            return false;
        }
        let merged = Side { variant: 0, keywords: merged };
        let bodies = merged.members("definitions");
        let was_used: Names = variants.iter().flat_map(|it| reachable(Side::new(0, &it.schema), [])).collect();
        let is_joined: Names = self.joined.values().map(|joined| joined.name.clone()).collect();
        // A definition that nothing ever used may be there for other files.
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

    /// The name of the definition that joins `sides`.
    pub fn join(&mut self, key: Vec<(usize, usize)>, sides: Vec<Side<'a>>, references: &[Option<&str>]) -> String {
        let Definitions { joined, taken, used, .. } = self;
        let entry = joined.entry(key);
        used.insert(entry.index());
        let ordinal = entry.index();
        let joined = entry.or_insert_with(|| {
            let last_key = |reference: &&str| pointer::segments(reference).last().map(Cow::into_owned);
            let old_names: Vec<String> = references.iter().flatten().filter_map(last_key).collect();
            let stem = old_names.first().map_or("Root", String::as_str);
            // Counting from 2 each time would be quadratic.
            let mut names = (2..10).chain(ordinal + 10..).map(|number| format!("{stem}{number}"));
            let name = names.find(|name| taken.insert(name.clone())).unwrap_or_default();
            Joined { sides, old_names, name, is_duplicate: false }
        });
        joined.name.clone()
    }
}

/// The definitions that a root uses, with `also` and those that they use.
fn reachable(root: Side<'_>, also: impl IntoIterator<Item = String>) -> Names {
    let named = |value| stability::anchors(value).into_iter().flatten().filter_map(Anchor::into_definition);
    let outside = root.keywords.iter().filter(|(keyword, _)| *keyword != "definitions");
    let mut pending: Vec<String> = outside.flat_map(|(_, value)| named(value)).chain(also).collect();
    let mut found = Names::default();
    while let Some(name) = pending.pop() {
        if found.insert(name.clone()) {
            pending.extend(root.members("definitions").get(&name).into_iter().flat_map(named));
        }
    }
    found
}

/// Whether two schemas differ in nothing but their prose.
fn is_alike(a: &Value, b: &Value) -> bool {
    let (Value::Object(a), Value::Object(b)) = (a, b) else { return a == b };
    let matters = |(key, value): &(&String, &Value)| !(value.is_string() && PROSE.contains(&key.as_str()));
    a.iter().filter(matters).count() == b.iter().filter(matters).count()
        && a.iter().filter(matters).all(|(key, value)| b.get(key).is_some_and(|other| is_alike(value, other)))
}
