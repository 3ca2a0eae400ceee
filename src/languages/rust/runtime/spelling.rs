//! Writes the unedited parts of a resource the way that its author wrote them.
//!
//! A struct forgets the order of keys, whether 80 was quoted, and whether `DependsOn` was a list. Only such forms are
//! restored here: every value that is written comes from the struct.

use super::{Json, Object};

pub(super) struct Spelling {
    original: Json,
    /// What the struct wrote before any edit.
    unedited: Json,
}

impl Spelling {
    #[inline]
    pub fn new(original: Json, unedited: Json) -> Self {
        Self { original, unedited }
    }

    #[inline]
    pub fn restore(&self, written: Json) -> Json {
        restore(written, &self.unedited, &self.original)
    }
}

#[inline]
fn restore(written: Json, unedited: &Json, original: &Json) -> Json {
    match (written, unedited, original) {
        (Json::Object(written), Json::Object(unedited), Json::Object(original)) => {
            Json::Object(restore_keys(written, unedited, original))
        }
        (Json::Array(written), Json::Array(unedited), Json::Array(original)) if unedited.len() == original.len() => {
            Json::Array(restore_items(written, unedited, original))
        }
        (written, _, Json::String(_) | Json::Number(_) | Json::Bool(_)) if written == *unedited => original.clone(),
        (written, ..) => written,
    }
}

#[inline]
fn restore_keys(mut written: Object, unedited: &Object, original: &Object) -> Object {
    let is_empty =
        |json: &Json| json.as_object().is_some_and(Object::is_empty) || json.as_array().is_some_and(Vec::is_empty);
    let mut restored = Object::new();
    for (key, original) in original {
        let value = match (written.get_mut(key).map(Json::take), unedited.get(key)) {
            (Some(value), Some(unedited)) => restore(value, unedited, original),
            (Some(value), None) => value,
            // An empty value that the struct does not write, such as `"Properties": {}`, is put back.
            (None, None) if is_empty(original) => original.clone(),
            (None, _) => continue,
        };
        restored.insert(key.clone(), value);
    }
    restored.extend(written.into_iter().filter(|(key, _)| !original.contains_key(key)));
    restored
}

/// Matches each item with its original: by value if the item has moved, and by position if it was edited.
#[inline]
fn restore_items(written: Vec<Json>, unedited: &[Json], original: &[Json]) -> Vec<Json> {
    let (mut places, mut restored) = (Object::new(), Vec::new());
    for item in written {
        let mut place = restored.len();
        if unedited.get(place) != Some(&item) {
            if places.is_empty() {
                for (place, item) in unedited.iter().enumerate() {
                    places.insert(item.to_string(), place.into());
                }
            }
            place = places.get(&item.to_string()).and_then(Json::as_u64).map_or(place, |moved| moved as usize);
        }
        restored.push(match unedited.get(place) {
            Some(unedited) => restore(item, unedited, &original[place]),
            None => item,
        });
    }
    restored
}
