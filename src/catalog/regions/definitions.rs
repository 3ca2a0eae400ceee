//! Definitions and references in a merge.
//!
//! Definitions of one name merge with each other. Where versions refer to different names, or one has inline what
//! another names, their targets are joined into a further definition. That takes one of the old names if it can, so
//! that the types in the outputs keep theirs.

use std::borrow::Cow;

use foldhash::{HashMap, HashSet};
use indexmap::{IndexMap, IndexSet};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::Variant;
use super::merger::Merger;
use super::side::{self, Object, PROSE, Side, common};
use super::stability::{self, Anchor};
use crate::base::pointer;

const PREFIX: &str = "#/definitions";

type Names = HashSet<String>;

#[derive(Default)]
pub(super) struct Definitions<'a> {
    taken: Names,
    /// Those whose every use is now a joined definition's.
    replaced: Names,
    joined: IndexMap<Vec<(usize, usize)>, Joined<'a>>,
    /// The joined definitions that this pass has met, by index.
    used: IndexSet<usize>,
}

struct Joined<'a> {
    sides: Vec<Side<'a>>,
    old_names: Vec<String>,
    name: String,
    /// Whether another definition of this name says the same.
    is_duplicate: bool,
}

impl Definitions<'_> {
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
}

impl<'a> Merger<'a> {
    pub fn all_definitions(&mut self, roots: &[Side<'a>]) -> Object {
        let mut merged = Object::new();
        for (name, parts) in side::by_name("definitions", roots) {
            if !self.definitions.replaced.contains(name) {
                merged.insert(name.to_owned(), self.node(&parts, &pointer::join("/definitions", name)));
            }
        }
        // Merging one joined definition can add others.
        let mut done = 0;
        while let Some(&index) = self.definitions.used.get_index(done).filter(|_| !self.is_past_limit()) {
            let joined = &self.definitions.joined[index];
            let (name, sides, is_duplicate) = (joined.name.clone(), joined.sides.clone(), joined.is_duplicate);
            let body = self.by_form(&sides, &pointer::join("/definitions", &name));
            if !is_duplicate {
                merged.insert(name, body);
            }
            done += 1;
        }
        merged
    }

    /// A reference to the join of what these sides are or refer to; none if they can be merged as they stand.
    pub fn joined_reference(&mut self, sides: &[Side<'a>]) -> Option<Value> {
        let shared = common(sides.iter().map(|side| side.reference()));
        if shared.is_some_and(|reference| reference.is_none_or(|reference| self.stability.survives(reference))) {
            return None;
        }
        let (mut targets, references): (Vec<_>, Vec<_>) = sides.iter().map(|&side| self.resolve(side)).unzip();
        references.iter().flatten().next()?;
        let reference = match common(references.iter()) {
            Some(Some(same)) if self.stability.survives(same) => (*same).to_owned(),
            _ => {
                let identity = |side: &Side| (side.variant, std::ptr::from_ref(side.keywords).addr());
                let mut seen = HashSet::default();
                targets.retain(|side| seen.insert(identity(side)));
                let mut key: Vec<_> = seen.into_iter().collect();
                key.sort_unstable();
                pointer::join(PREFIX, &self.join(key, targets, &references))
            }
        };
        self.spend(sides.len() + reference.len() / 16);
        let mut node = Object::from_iter([("$ref".to_owned(), reference.into())]);
        for keyword in PROSE.into_iter().chain(["default"]) {
            let stated = || sides.iter().filter_map(|side| side.get(keyword));
            let value = if keyword == "default" { common(stated()) } else { stated().next() };
            node.extend(value.map(|value| (keyword.to_owned(), self.paid_for(value.clone()))));
        }
        Some(node.into())
    }

    /// The name of the definition that joins `sides`.
    fn join(&mut self, key: Vec<(usize, usize)>, sides: Vec<Side<'a>>, references: &[Option<&str>]) -> String {
        let Definitions { joined, taken, used, .. } = &mut self.definitions;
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

    /// The end of a chain of local references, and the last reference on the way.
    pub fn resolve(&mut self, mut side: Side<'a>) -> (Side<'a>, Option<&'a str>) {
        let (schema, mut last, mut seen) = (&self.variants[side.variant].schema, None, HashSet::default());
        while let Some(reference) = side.reference().filter(|reference| seen.insert(*reference)) {
            let Some(fragment) = reference.strip_prefix('#').filter(|_| !self.is_past_limit()) else { break };
            let decoded = || schema.pointer(&percent_decode_str(fragment).decode_utf8_lossy());
            let Some(target) = schema.pointer(fragment).or_else(decoded) else { break };
            (side, last) = (Side::new(side.variant, target), Some(reference));
            self.spend(1);
        }
        (side, last)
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
