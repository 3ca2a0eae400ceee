//! Merges the combinators `allOf`, `anyOf` and `oneOf` across regions.

use std::collections::BTreeSet;

use foldhash::HashMap;
use indexmap::IndexMap;
use serde_json::{Value, json};

use super::merger::Merger;
use super::side::{JsonMap, MergePart, MergeSide, common};
use super::{codes, values};
use crate::base::pointer;

impl<'a> Merger<'a> {
    /// Adds the merged combinators to `merged`. A combinator that only some sides have is dropped. With
    /// `keep_declarations`, it is made optional instead if its branches declare types.
    pub fn combinators(&mut self, sides: &[MergeSide<'a>], at: &str, keep_declarations: bool, merged: &mut JsonMap) {
        let has = |side: &MergeSide, keyword| side.get(keyword).is_some_and(Value::is_array);
        let mut all_of = self.all_of(sides, at, keep_declarations);
        let slots: &[&[&str]] = match sides.iter().any(|side| has(side, "anyOf") && has(side, "oneOf")) {
            true => &[&["anyOf"], &["oneOf"]],
            false => &[&["anyOf", "oneOf"]],
        };
        for slot in slots {
            let stated = |side: &MergeSide| slot.iter().copied().find(|keyword| has(side, keyword));
            let Some(first) = sides.iter().find_map(stated) else { continue };
            let is_same =
                values::agree(first, sides) && common(sides.iter().map(|side| side.list(first).len())).is_some();
            let is_everywhere = sides.iter().all(|side| stated(side).is_some());
            let declares = sides.iter().any(|side| slot.iter().any(|keyword| side.has_typed_branch(keyword)));
            if !(is_everywhere || (declares && keep_declarations)) {
                self.notes.keyword(codes::CONSTRAINT, at, first, sides, None);
                continue;
            }
            // Merged branches are looser and may overlap. `oneOf` refuses a value that matches two branches, so it
            // stays only if no branch changes.
            let is_exact = is_same && sides[0].list(first).iter().all(|branch| self.stability.is_stable(branch));
            let keyword = if is_exact { first } else { "anyOf" };
            let is_nested = merged.contains_key(keyword);
            let place = match is_nested {
                true => format!("{at}/allOf/{}/{keyword}", all_of.len()),
                false => pointer::join(at, keyword),
            };
            let lists = sides.iter().filter_map(|side| {
                Some((side.variant, if is_exact { sides[0].list(first) } else { side.list(stated(side)?) }))
            });
            let mut branches = self.branches(paired(lists), &place);
            branches.extend((!is_everywhere).then(|| json!({})));
            if !is_exact && (!is_same || first == "oneOf") {
                let message =
                    format!("the branches of `{first}` differ between regions; the merged schema accepts any of them");
                self.notes.conflict(codes::CONSTRAINT, place, message);
            }
            if is_nested {
                all_of.push(json!({ keyword: branches }));
            } else {
                merged.insert(keyword.to_owned(), branches.into());
            }
        }
        if !all_of.is_empty() {
            merged.insert("allOf".to_owned(), all_of.into());
        }
    }

    fn all_of(&mut self, sides: &[MergeSide<'a>], at: &str, keep_declarations: bool) -> Vec<Value> {
        if sides.iter().all(|side| side.list("allOf").is_empty()) {
            return Vec::new();
        }
        let lists = || sides.iter().map(|side| (side.variant, side.list("allOf")));
        let mut groups = paired(lists());
        // If the parts do not pair up by identity, pair them by position. Any pairing is correct if each group has a
        // part from every side.
        if groups.iter().any(|parts| parts.len() < sides.len())
            && let Some(length) = common(lists().map(|(_, parts)| parts.len()))
        {
            groups =
                (0..length).map(|index| lists().map(|(variant, parts)| (variant, &parts[index])).collect()).collect();
        }
        let (shared, partial): (Vec<_>, Vec<_>) = groups.into_iter().partition(|parts| parts.len() == sides.len());
        let place = pointer::join(at, "allOf");
        let mut merged = self.branches(shared, &place);
        if !partial.is_empty() {
            let message = "some parts of `allOf` apply in only some regions; the merged schema does not require them";
            self.notes.conflict(codes::CONSTRAINT, place.clone(), message.to_owned());
        }
        for parts in partial {
            if keep_declarations && parts.iter().any(|&(variant, part)| MergeSide::new(variant, part).gives_type()) {
                let part = self.node(&parts, &format!("{place}/{}/anyOf/0", merged.len()));
                merged.push(json!({ "anyOf": [part, {}] }));
            }
        }
        merged
    }

    fn branches(&mut self, groups: Vec<Vec<MergePart<'a>>>, at: &str) -> Vec<Value> {
        groups.iter().enumerate().map(|(index, parts)| self.node(parts, &format!("{at}/{index}"))).collect()
    }
}

/// Groups the branches that are versions of each other, in whatever order each side lists them.
fn paired<'a>(lists: impl Iterator<Item = (usize, &'a [Value])>) -> Vec<Vec<MergePart<'a>>> {
    let mut groups = IndexMap::<_, Vec<MergePart>>::new();
    for (variant, branches) in lists {
        let mut seen = HashMap::<_, usize>::default();
        for branch in branches {
            let identity = Identity::of(MergeSide::new(variant, branch));
            let occurrence = seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
            groups.entry((identity, *occurrence)).or_default().push((variant, branch));
        }
    }
    groups.into_values().collect()
}

/// What identifies a branch across regions: its `$ref` or title, or else its keys, or else its type.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Identity<'a> {
    Named(&'a Value),
    Keys(BTreeSet<&'a str>),
    Other(Option<&'a Value>),
}

impl<'a> Identity<'a> {
    fn of(branch: MergeSide<'a>) -> Self {
        let mut keys: BTreeSet<&str> = branch.list("required").iter().filter_map(Value::as_str).collect();
        if keys.is_empty() {
            keys.extend(branch.members("properties").keys().map(String::as_str));
        }
        match branch.get("$ref").or(branch.get("title")) {
            Some(name) => Self::Named(name),
            None if keys.is_empty() => Self::Other(branch.get("type")),
            None => Self::Keys(keys),
        }
    }
}
