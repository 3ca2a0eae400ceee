//! Merges SAM's `Globals` into the resources that inherit them, so that each resource is checked as it will be
//! deployed.

use foldhash::HashMap;

use super::size::SizeCounter;
use super::value::{Entry, Kind, Value};
use crate::template::expansions::{self, Globals};
use crate::template::finding::Fault;

/// An inherited value keeps its place in `Globals`, so findings point there. Keys that SAM does not allow in `Globals`
/// are not inherited; a separate check reports them.
pub(super) fn merge(root: &mut Value) -> Result<(), Fault> {
    let Some(sections) = root.get("Globals").cloned() else { return Ok(()) };
    let mut size = SizeCounter::default();
    for Globals { key, type_name, expansion } in expansions::globals() {
        let is_allowed = |entry: &&Entry| expansion.globals.iter().any(|name| *name == *entry.key);
        let shared: Vec<&Entry> = sections.section(key).iter().filter(is_allowed).collect();
        let resources = entry_mut(root, "Resources").filter(|_| !shared.is_empty());
        let Some(Value { kind: Kind::Object(resources), .. }) = resources else { continue };
        for Entry { value: resource, key_span, .. } in resources {
            if resource.type_name() != Some(type_name) {
                continue;
            }
            let ignored = resource.get("IgnoreGlobals").map(Value::one_or_many).unwrap_or_default();
            let is_ignored = |key: &str| ignored.iter().filter_map(Value::text).any(|name| name == "*" || name == key);
            let inherited = shared.iter().filter(|entry| !is_ignored(&entry.key));
            let inherited = Value { place: resource.place, kind: Kind::Object(inherited.copied().cloned().collect()) };
            size.add_copy(&inherited, 0, *key_span)?;
            if let Some(properties) = entry_mut(resource, "Properties") {
                inherit(properties, inherited, "", &expansion.replaced);
            } else if let Kind::Object(attributes) = &mut resource.kind {
                attributes.push(Entry { key: "Properties".into(), key_span: *key_span, value: inherited });
            }
        }
    }
    Ok(())
}

fn entry_mut<'v>(object: &'v mut Value, key: &str) -> Option<&'v mut Value> {
    let Kind::Object(entries) = &mut object.kind else { return None };
    entries.iter_mut().find(|entry| &*entry.key == key).map(|entry| &mut entry.value)
}

/// Merges objects and concatenates lists, except at the `replaced` paths. In every other case, or if either side is a
/// function call, the resource's own value wins.
fn inherit(own: &mut Value, shared: Value, path: &str, replaced: &[String]) {
    if own.call().is_some() || shared.call().is_some() || replaced.iter().any(|listed| Some(&**listed) == path.get(1..))
    {
        return;
    }
    match (&mut own.kind, shared.kind) {
        (Kind::List(own), Kind::List(shared)) => drop(own.splice(..0, shared)),
        (Kind::Object(own), Kind::Object(shared)) => {
            let indexes: HashMap<_, usize> = own.iter().map(|entry| entry.key.clone()).zip(0..).collect();
            for entry in shared {
                match indexes.get(&entry.key) {
                    Some(&index) => {
                        inherit(&mut own[index].value, entry.value, &format!("{path}/{:.99}", entry.key), replaced)
                    }
                    None => own.push(entry),
                }
            }
        }
        _ => {}
    }
}
