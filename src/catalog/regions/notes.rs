//! Collects what a merge finds out: which versions have each property, and where the versions disagree.

use std::collections::{BTreeMap, BTreeSet};

use indexmap::IndexMap;
use serde_json::Value;

use super::side::{COMBINATORS, MergeSide, Variant};
use crate::base::{pointer, text};
use crate::ir::TypeAvailability;
use crate::ir::loss::LossKind;

pub(super) struct Notes<'a> {
    variants: &'a [Variant<'a>],
    properties: BTreeMap<String, BTreeSet<usize>>,
    conflicts: Vec<(String, &'static LossKind, String)>,
}

impl<'a> Notes<'a> {
    pub fn new(variants: &'a [Variant<'a>]) -> Self {
        Self { variants, properties: BTreeMap::new(), conflicts: Vec::new() }
    }

    pub fn property(&mut self, pointer: String, variants: impl Iterator<Item = usize>) {
        self.properties.entry(pointer).or_default().extend(variants);
    }

    /// Marks each property below the `anyOf` at `at` as existing in every region that has it in any branch. The merge
    /// made that `anyOf`, and its branches are versions of one type.
    pub fn pool_branches(&mut self, at: &str) {
        let below = format!("{at}/anyOf/");
        let mut pools = BTreeMap::<&str, Vec<&mut BTreeSet<usize>>>::new();
        for (pointer, variants) in
            self.properties.range_mut(below.clone()..).take_while(|(pointer, _)| pointer.starts_with(&below))
        {
            let mut rest = &pointer[at.len() + 1..];
            while let [keyword, _, further] = rest.splitn(3, '/').collect::<Vec<_>>()[..]
                && COMBINATORS.contains(&keyword)
            {
                rest = further;
            }
            pools.entry(rest).or_default().push(variants);
        }
        for pool in pools.into_values() {
            let all: BTreeSet<usize> = pool.iter().flat_map(|variants| variants.iter().copied()).collect();
            pool.into_iter().for_each(|variants| variants.clone_from(&all));
        }
    }

    /// Records a conflict. If the merged schema has nothing at `pointer`, the conflict is filed under the nearest
    /// ancestor that exists.
    pub fn conflict(&mut self, kind: &'static LossKind, pointer: String, message: String) {
        self.conflicts.push((pointer, kind, message));
    }

    /// Records a conflict over `keyword`, with each side's value and the merged value.
    pub fn keyword(
        &mut self,
        kind: &'static LossKind,
        at: &str,
        keyword: &str,
        sides: &[MergeSide],
        merged: Option<&Value>,
    ) {
        let lists: Option<Vec<_>> = sides.iter().map(|side| side.get(keyword)?.as_array()).collect();
        let message = match lists.filter(|_| matches!(keyword, "enum" | "required")) {
            Some(lists) => {
                let outcome = if keyword == "enum" { "admits them" } else { "leaves them optional" };
                format!("`{keyword}` has {}; the merged schema {outcome}", self.uncommon_items(sides, &lists))
            }
            None => {
                let stated = sides.iter().map(|side| (side.variant, side.get(keyword).map_or("absent".into(), show)));
                let outcome = merged.map_or("has none".to_owned(), |value| format!("says {}", show(value)));
                format!("`{keyword}` is {}; the merged schema {outcome}", self.by_region(stated))
            }
        };
        self.conflict(kind, pointer::join(at, keyword), message);
    }

    /// Formats what each version states, as in "32 in cn-north-1; 64 in eu-west-1 and us-east-1".
    pub fn by_region(&self, stated: impl Iterator<Item = (usize, impl Into<String>)>) -> String {
        let mut groups = IndexMap::<String, Vec<usize>>::new();
        stated.for_each(|(variant, text)| groups.entry(text.into()).or_default().push(variant));
        let parts: Vec<_> =
            groups.iter().map(|(text, variants)| format!("{text} in {}", self.regions(variants))).collect();
        parts.join("; ")
    }

    fn uncommon_items(&self, sides: &[MergeSide], lists: &[&Vec<Value>]) -> String {
        let mut holders = IndexMap::<&Value, Vec<usize>>::new();
        for (side, list) in sides.iter().zip(lists) {
            list.iter().for_each(|item| holders.entry(item).or_default().push(side.variant));
        }
        let mut groups = IndexMap::<Vec<usize>, Vec<String>>::new();
        for (item, variants) in holders.into_iter().filter(|(_, variants)| variants.len() < sides.len()) {
            groups.entry(variants).or_default().push(item.to_string());
        }
        let part = |(variants, items): (&Vec<usize>, &Vec<String>)| {
            format!("{} only in {}", text::abbreviate(&items.join(", "), 200), self.regions(variants))
        };
        groups.iter().map(part).collect::<Vec<_>>().join("; ")
    }

    fn regions(&self, variants: &[usize]) -> String {
        list(variants.iter().flat_map(|&variant| self.variants[variant].regions.iter().copied()))
    }

    pub fn record(self, merged: &Value, availability: &mut TypeAvailability) {
        for (pointer, variants) in self.properties {
            if variants.len() < self.variants.len() && merged.pointer(&pointer).is_some() {
                let regions = variants.iter().flat_map(|&variant| &self.variants[variant].regions);
                availability.properties.insert(pointer, regions.map(|&region| region.to_owned()).collect());
            }
        }
        for (pointer, kind, message) in self.conflicts {
            let mut existing = pointer.as_str();
            while merged.pointer(existing).is_none() {
                existing = existing.rsplit_once('/').map_or("", |(parent, _)| parent);
            }
            availability.add_conflict(existing, kind.explanation.code, message);
        }
    }
}

fn show(value: &Value) -> String {
    text::abbreviate(&value.to_string(), 120).into_owned()
}

/// Formats regions for a message, sorted, and abbreviated if there are many.
pub(crate) fn list<'a>(regions: impl IntoIterator<Item = &'a str>) -> String {
    let regions = BTreeSet::from_iter(regions).into_iter().map(str::to_owned);
    match &text::abridged(regions, (6, 5), |rest| format!("{rest} more"))[..] {
        [] => "no region".to_owned(),
        named => text::series(named, "and"),
    }
}
