//! Finds how a source schema differs from the schema that its spec implies.

use std::collections::BTreeSet;

use serde::Serialize;

use super::difference::{self, Keys, VALUE_KEYWORDS};
use crate::base::pointer;
use crate::base::tree::{Object, Tree};

/// A [`Difference`](difference::Difference) on its way into the residue.
#[derive(Serialize)]
pub(super) struct FoundDifference<'a> {
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    add: Object<'a>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    omit: Object<'a>,
}

/// Calls `found` with the pointer to each object in which the two differ, innermost first.
pub(super) fn subtract<'a>(source: Object<'a>, implied: Object<'a>, found: &mut dyn FnMut(&str, &FoundDifference<'a>)) {
    subtract_at(&mut String::new(), Keys::Keywords, source, implied, found);
}

fn subtract_at<'a>(
    at: &mut String,
    keys: Keys,
    mut source: Object<'a>,
    mut implied: Object<'a>,
    found: &mut dyn FnMut(&str, &FoundDifference<'a>),
) {
    // `lift` takes listed values that contradict the type as a sign of an edit. So if the source itself has such
    // values, its type is stored in the difference.
    let keeps_type = keys == Keys::Keywords && has_values_of_another_type(&source, &implied);
    source.retain(|key, written| {
        let Some(stated) = implied.get_mut(key) else { return true };
        if let (true, Tree::Object(_), Tree::Array(branches)) = (keys.is_combinator(key), &stated, &mut *written) {
            let by_index = branches.drain(..).enumerate().map(|(index, branch)| (index.to_string().into(), branch));
            *written = Tree::Object(by_index.collect());
        }
        if let (Tree::Object(written), Tree::Object(stated)) = (&mut *written, &mut *stated) {
            let length = at.len();
            pointer::push(at, key);
            subtract_at(at, keys.below(key), std::mem::take(written), std::mem::take(stated), found);
            at.truncate(length);
        } else if !is_same(key, written, stated) || (keeps_type && key == "type") {
            return true;
        }
        // An implied schema never contains null, so null can mark the parts that the source has too.
        *stated = Tree::Null;
        false
    });
    implied.retain(|_, stated| !matches!(stated, Tree::Null));
    implied.sort_keys();
    if !source.is_empty() || !implied.is_empty() {
        found(at, &FoundDifference { add: source, omit: implied });
    }
}

fn has_values_of_another_type(source: &Object<'_>, implied: &Object<'_>) -> bool {
    let mut lists = source.iter().filter(|(key, _)| VALUE_KEYWORDS.contains(&&**key));
    let implied_type = || implied.iter().find(|(key, _)| key == "type")?.1.as_str();
    lists.any(|(_, values)| difference::contradicts(implied_type(), &values.clone().into()))
}

fn is_same(key: &str, written: &Tree<'_>, stated: &Tree<'_>) -> bool {
    match (written, stated) {
        (Tree::Bool(written), Tree::Bool(stated)) => written == stated,
        (Tree::String(written), Tree::String(stated)) => written == stated,
        (Tree::Array(written), Tree::Array(stated)) if written.len() == stated.len() => {
            let (written, stated) = (written.iter().map(Tree::as_str), stated.iter().map(Tree::as_str));
            // The order of `required` has no meaning, and the spec does not store it.
            written.clone().eq(stated.clone())
                || (key == "required" && written.collect::<BTreeSet<_>>() == stated.collect())
        }
        _ => false,
    }
}
