//! Finds the *stable* parts of a schema: those that the merge leaves unchanged. Only stable parts may stay under `not`,
//! `if` or `oneOf`, because loosening a part there can make the whole schema stricter.

use foldhash::{HashMap, HashSet};
use percent_encoding::percent_decode_str;
use serde_json::Value;

use super::side::{self, MergeSide, common};
use crate::base::pointer;

const SECTIONS: [&str; 2] = ["definitions", "properties"];

/// The definition or top-level property that holds the target of a reference.
#[derive(Clone, PartialEq, Eq, Hash)]
pub(super) struct Anchor {
    section: &'static str,
    name: String,
}

impl Anchor {
    fn of(fragment: &str) -> Option<Self> {
        let mut keys = pointer::segments(fragment);
        let section = keys.next().and_then(|key| SECTIONS.into_iter().find(|section| *section == key))?;
        Some(Self { section, name: percent_decode_str(&keys.next()?).decode_utf8_lossy().into_owned() })
    }

    pub fn into_definition(self) -> Option<String> {
        (self.section == "definitions").then_some(self.name)
    }
}

/// The set of unstable anchors: those that differ between versions, or refer to something that may differ.
pub(super) struct Stability(HashSet<Anchor>);

impl Stability {
    pub fn new(roots: &[MergeSide<'_>]) -> Self {
        let (mut users, mut pending) = (HashMap::<Anchor, Vec<Anchor>>::default(), Vec::new());
        for section in SECTIONS {
            for (name, parts) in side::by_name(section, roots) {
                let anchor = Anchor { section, name: name.to_owned() };
                let same = common(parts.iter().map(|(_, schema)| *schema));
                let targets = same.and_then(|schema| anchors(schema).into_iter().collect::<Option<Vec<_>>>());
                pending.extend(targets.is_none().then(|| anchor.clone()));
                targets.into_iter().flatten().for_each(|target| users.entry(target).or_default().push(anchor.clone()));
            }
        }
        let mut unstable = HashSet::default();
        while let Some(anchor) = pending.pop() {
            pending.extend(users.remove(&anchor).unwrap_or_default());
            unstable.insert(anchor);
        }
        Self(unstable)
    }

    /// Whether the merge leaves unchanged everything that a value refers to.
    pub fn is_stable(&self, value: &Value) -> bool {
        anchors(value).iter().all(|anchor| anchor.as_ref().is_some_and(|anchor| !self.0.contains(anchor)))
    }

    /// Whether a reference can be kept as it is, because in the merged schema it leads to the merge of its old targets.
    pub fn survives(&self, reference: &str) -> bool {
        reference.strip_prefix('#').is_none_or(|fragment| {
            pointer::segments(fragment).count() <= 2
                || Anchor::of(fragment).is_some_and(|anchor| !self.0.contains(&anchor))
        })
    }
}

/// The anchor of each local reference in a value. An item is `None` if its reference has no anchor, as one to the root
/// has not.
pub(super) fn anchors(value: &Value) -> Vec<Option<Anchor>> {
    let (mut anchors, mut pending) = (Vec::new(), vec![value]);
    while let Some(value) = pending.pop() {
        anchors.extend(pointer::local_reference(value).map(Anchor::of));
        pending.extend(value.as_object().into_iter().flat_map(|members| members.values()));
        pending.extend(value.as_array().into_iter().flatten());
    }
    anchors
}
