//! Removes from a template what the CDK adds for its own use and, on request, the hashes of its assets.

use std::sync::Arc;

use foldhash::HashMap;

use super::facts;
use crate::template::{Entry, Kind, Value};

/// The number of hexadecimal digits in an asset's hash.
pub(super) const ASSET_HASH_LENGTH: usize = 64;

/// The number of hexadecimal digits that the CDK appends to the logical id of a function's version.
const ID_HASH_LENGTH: usize = 32;

pub(super) fn remove(root: &mut Value, ignores_assets: bool) {
    for Entry { key: section, value, .. } in entries_mut(root) {
        let names = facts::under(|facts| &facts.noise.sections, section).map(Vec::as_slice).unwrap_or_default();
        retain(value, |entry| !names.iter().any(|name| **name == *entry.key));
        if &**section != "Resources" {
            continue;
        }
        retain(value, |resource| {
            !resource.value.type_name().is_some_and(|name| facts::lists(|facts| &facts.noise.types, name))
        });
        let attributes = entries_mut(value).iter_mut().flat_map(|resource| entries_mut(&mut resource.value));
        for metadata in attributes.filter(|attribute| &*attribute.key == "Metadata") {
            let is_of_asset =
                |key: &str| facts::listed(|facts| &facts.assets.metadata).any(|prefix| key.starts_with(prefix));
            let is_noise =
                |key: &str| facts::lists(|facts| &facts.noise.metadata, key) || (ignores_assets && is_of_asset(key));
            retain(&mut metadata.value, |entry| !is_noise(&entry.key));
        }
    }
    if ignores_assets {
        mask_assets(root, &unhashed_ids(root), None);
    }
}

fn entries_mut(object: &mut Value) -> &mut [Entry] {
    if let Kind::Object(entries) = &mut object.kind { entries } else { &mut [] }
}

fn retain(object: &mut Value, keeps: impl Fn(&Entry) -> bool) {
    if let Kind::Object(entries) = &mut object.kind {
        entries.retain(keeps);
    }
}

/// Each logical id that ends in a hash, with the id that stands for it. Ids that differ only in their hashes are left
/// out.
fn unhashed_ids(root: &Value) -> HashMap<Arc<str>, Arc<str>> {
    let mut by_stem = HashMap::<&str, Vec<&Arc<str>>>::default();
    for Entry { key, value, .. } in root.section("Resources") {
        let is_hashed = value.type_name().is_some_and(|name| facts::lists(|facts| &facts.assets.hashed_ids, name));
        if let Some((stem, hash)) = key.split_at_checked(key.len().saturating_sub(ID_HASH_LENGTH))
            && is_hashed
            && hash.len() == ID_HASH_LENGTH
            && hash.chars().all(is_hash_digit)
        {
            by_stem.entry(stem).or_default().push(key);
        }
    }
    by_stem
        .into_iter()
        .filter(|(_, ids)| ids.len() == 1)
        .map(|(stem, ids)| (ids[0].clone(), format!("{stem}<hash>").into()))
        .collect()
}

/// Masks the hashes in a value, except under its key `kept`.
fn mask_assets(value: &mut Value, ids: &HashMap<Arc<str>, Arc<str>>, kept: Option<&str>) {
    // The hash of a nested stack's template stays. If that template is not at hand, nothing else shows that it changed.
    let location = value.type_name().and_then(|name| facts::under(|facts| &facts.nested, name)).map(String::as_str);
    let mask = |text: &mut Arc<str>| {
        if let Some(masked) = ids.get(text).cloned().or_else(|| without_asset_hashes(text)) {
            *text = masked;
        }
    };
    match &mut value.kind {
        Kind::Null => {}
        Kind::Scalar(scalar) => mask(&mut scalar.text),
        Kind::List(items) => items.iter_mut().for_each(|item| mask_assets(item, ids, None)),
        Kind::Object(entries) => {
            for entry in entries.iter_mut().filter(|entry| Some(&*entry.key) != kept) {
                entry.key = ids.get(&entry.key).unwrap_or(&entry.key).clone();
                mask_assets(&mut entry.value, ids, location.filter(|_| &*entry.key == "Properties"));
            }
        }
    }
}

pub(super) fn is_hash_digit(character: char) -> bool {
    matches!(character, '0'..='9' | 'a'..='f')
}

/// The text with a placeholder for each asset's hash, if it has any. Such a hash is the name of a file or the tag of an
/// image. A digest that pins an image, and a hash that stands alone, are real values.
fn without_asset_hashes(text: &str) -> Option<Arc<str>> {
    let (mut masked, mut copied, mut end) = (String::new(), 0, 0);
    for run in text.as_bytes().chunk_by(|one, next| is_hash_digit(char::from(*one)) == is_hash_digit(char::from(*next)))
    {
        let start = end;
        end += run.len();
        if run.len() != ASSET_HASH_LENGTH || !is_hash_digit(char::from(run[0])) {
            continue;
        }
        let (before, after) = (&text[..start], &text[end..]);
        if after.starts_with('.')
            || before.ends_with("asset.")
            || (before.ends_with(':') && !before.ends_with("sha256:"))
        {
            masked.extend([&text[copied..start], "<asset>"]);
            copied = end;
        }
    }
    (copied > 0).then(|| (masked + &text[copied..]).into())
}
