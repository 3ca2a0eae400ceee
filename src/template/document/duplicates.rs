//! Removing duplicate keys. `validate` keeps the first value of a key, and `convert` keeps the last.

use foldhash::HashMap;

use super::value::{Entry, Kind, UNKNOWN_TEXT, Value};
use crate::template::finding::{Fault, quote};
use crate::template::{codes, limits};

/// Keeps each key at its first position but with its last value, and adds the replaced entries to `dropped`.
pub(crate) fn keep_last_values(value: &mut Value, dropped: &mut Vec<Entry>) {
    match &mut value.kind {
        Kind::Null | Kind::Scalar(_) => {}
        Kind::List(items) => items.iter_mut().for_each(|item| keep_last_values(item, dropped)),
        Kind::Object(entries) => {
            let mut kept = indexmap::IndexMap::<_, _, foldhash::fast::RandomState>::default();
            dropped.extend(entries.drain(..).filter_map(|entry| kept.insert(entry.key.clone(), entry)));
            entries.extend(kept.into_values());
            entries.iter_mut().for_each(|entry| keep_last_values(&mut entry.value, dropped));
        }
    }
}

/// Keeps the first entry of each key, and reports the later ones.
pub(super) fn drop_duplicates(entries: &mut Vec<Entry>, faults: &mut Vec<Fault>) {
    let mut lines = HashMap::default();
    entries.retain(|entry| {
        let Some(line) = lines.get(&entry.key) else {
            return lines.insert(entry.key.clone(), entry.key_span.line).is_none();
        };
        if !entry.key.contains(UNKNOWN_TEXT) && faults.len() <= limits::FINDINGS {
            let message = format!("duplicate key {}; it first appears on line {line}", quote(&entry.key));
            faults.push(Fault::error(codes::DUPLICATE_KEY, entry.key_place(), message));
        }
        false
    });
}
