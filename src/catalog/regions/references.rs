//! Follows and rewrites `$ref` during a merge, and merges the definitions that the references lead to.

use foldhash::HashSet;
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::merger::Merger;
use super::side::{self, Object, PROSE, Side, common};
use crate::base::pointer;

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
                pointer::join("#/definitions", &self.definitions.join(key, targets, &references))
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
