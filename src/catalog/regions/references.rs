//! Follows and rewrites `$ref` during a merge, and merges the definitions that the references lead to.

use foldhash::HashSet;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::merger::Merger;
use super::side::{self, JsonMap, MergeSide, PROSE, common};
use crate::base::pointer;

impl<'a> Merger<'a> {
    pub fn all_definitions(&mut self, roots: &[MergeSide<'a>]) -> JsonMap {
        let mut merged = JsonMap::new();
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

    /// If the sides refer to different definitions, or only some are references, returns a `$ref` to a definition that
    /// joins their targets. Returns `None` if the sides can be merged as they are.
    pub fn joined_reference(&mut self, sides: &[MergeSide<'a>]) -> Option<Value> {
        let shared = common(sides.iter().map(|side| side.reference()));
        if shared.is_some_and(|reference| reference.is_none_or(|reference| self.stability.survives(reference))) {
            return None;
        }
        let (mut targets, references): (Vec<_>, Vec<_>) = sides.iter().map(|&side| self.resolve(side)).unzip();
        references.iter().flatten().next()?;
        let reference = match common(references.iter()) {
            Some(Some(same)) if self.stability.survives(same) => (*same).to_owned(),
            _ => {
                let identity = |side: &MergeSide| (side.variant, std::ptr::from_ref(side.keywords).addr());
                let mut seen = HashSet::default();
                targets.retain(|side| seen.insert(identity(side)));
                let mut key: Vec<_> = seen.into_iter().collect();
                key.sort_unstable();
                pointer::join("#/definitions", &self.definitions.join(key, targets, &references))
            }
        };
        self.spend(sides.len() + reference.len() / 16);
        let mut node = JsonMap::from_iter([("$ref".to_owned(), reference.into())]);
        for keyword in PROSE.into_iter().chain(["default"]) {
            let stated = || sides.iter().filter_map(|side| side.get(keyword));
            let value = if keyword == "default" { common(stated()) } else { stated().next() };
            node.extend(value.map(|value| (keyword.to_owned(), self.paid_for(value.clone()))));
        }
        Some(node.into())
    }

    /// Follows references within the same schema. Returns the final target, and the last reference that was followed.
    pub fn resolve(&mut self, mut side: MergeSide<'a>) -> (MergeSide<'a>, Option<&'a str>) {
        let (schema, mut last, mut seen) = (&self.variants[side.variant].schema, None, HashSet::default());
        while let Some(reference) = side.reference().filter(|reference| seen.insert(*reference)) {
            let Some(fragment) = reference.strip_prefix('#').filter(|_| !self.is_past_limit()) else { break };
            let decoded = || schema.pointer(&percent_decode_str(fragment).decode_utf8_lossy());
            let Some(target) = schema.pointer(fragment).or_else(decoded) else { break };
            (side, last) = (MergeSide::new(side.variant, target), Some(reference));
            self.spend(1);
        }
        (side, last)
    }
}
