//! Adds tags to a resource, in whatever shape its type has for them. This works on the JSON while it is written, so it
//! needs no code for each type and reaches the branches of `Fn::If`.

use super::facts::{Facts, TagPlace, TagShape};
use super::read::{branches, is_call, is_no_value};
use super::{IntoText, IntoValue, Json, Object, Template};

impl Template {
    /// Tags every resource that takes tags, also those that are added later. A resource's own tag with that key wins.
    ///
    /// The tag is added when the template is written, so the structs do not show it. [`untagged`](Self::untagged)
    /// lists the resources that cannot get it.
    pub fn tag_all(&mut self, key: impl IntoText, value: impl IntoValue<String>) -> &mut Self {
        self.tags.set(key.into_text(), value.into_value());
        self
    }

    /// The logical ids of the resources that [`tag_all`](Self::tag_all) cannot reach: their type takes no tags, its
    /// feature is off, or a function other than `Fn::If` supplies their tags.
    #[inline]
    pub fn untagged(&self) -> Vec<&str> {
        let (_quiet, mut ids) = (super::origin::Trace::start(), Vec::new());
        for (id, entry) in &self.resources {
            if add(&mut entry.write(&Object::new(), &mut Vec::new()), &entry.type_name, &Object::new()).is_err() {
                ids.push(id.as_str());
            }
        }
        ids
    }
}

/// Why a resource did not get its tags.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Missed {
    UnknownType,
    NoPlace,
    Computed,
}

impl Missed {
    #[inline]
    pub fn cause(self) -> &'static str {
        match self {
            Self::UnknownType => "the feature of its type is off",
            Self::NoPlace => "it has no place for tags",
            Self::Computed => "a function supplies its tags",
        }
    }
}

/// Adds each of `tags` to the resource, unless the resource has a tag with that key.
#[inline]
pub(super) fn add(resource: &mut Json, type_name: &str, tags: &Object) -> Result<(), Missed> {
    let TagPlace(path, shape) =
        Facts::of(type_name).ok_or(Missed::UnknownType)?.tags.as_ref().ok_or(Missed::NoPlace)?;
    add_below(resource, &[&["Properties"], *path].concat(), *shape, tags)
}

#[inline]
fn add_below(json: &mut Json, path: &[&str], shape: TagShape, tags: &Object) -> Result<(), Missed> {
    if branches(json).is_some() {
        let then = add_below(&mut json["Fn::If"][1], path, shape, tags);
        return then.and(add_below(&mut json["Fn::If"][2], path, shape, tags));
    }
    if json.is_null() || is_no_value(json) {
        *json = match (path, shape) {
            _ if path.contains(&"*") => return Err(Missed::NoPlace),
            ([], TagShape::List(..) | TagShape::Text(_)) => Json::Array(Vec::new()),
            _ => Json::Object(Object::new()),
        };
    }
    match (json, path) {
        (Json::Object(object), _) if is_call(object) => Err(Missed::Computed),
        (Json::Array(items), ["*", rest @ ..]) => {
            let mut outcome = Ok(());
            for item in items {
                outcome = outcome.and(add_to_item(item, rest, shape, tags));
            }
            outcome
        }
        (Json::Object(object), [key, rest @ ..]) if object.contains_key(*key) || !path.contains(&"*") => {
            add_below(object.entry(*key).or_insert(Json::Null), rest, shape, tags)
        }
        (Json::Object(present), []) => {
            for (key, value) in tags {
                present.entry(key).or_insert(value.clone());
            }
            Ok(())
        }
        (Json::Array(present), []) => {
            add_to_list(present, shape, tags);
            Ok(())
        }
        _ => Err(Missed::NoPlace),
    }
}

/// Adds tags below one item of a list. An item that is `AWS::NoValue` is left alone.
#[inline]
fn add_to_item(item: &mut Json, path: &[&str], shape: TagShape, tags: &Object) -> Result<(), Missed> {
    if branches(item).is_some() {
        let then = add_to_item(&mut item["Fn::If"][1], path, shape, tags);
        return then.and(add_to_item(&mut item["Fn::If"][2], path, shape, tags));
    }
    if is_no_value(item) { Ok(()) } else { add_below(item, path, shape, tags) }
}

#[inline]
fn add_to_list(present: &mut Vec<Json>, shape: TagShape, tags: &Object) {
    // Where the schema allows any JSON, the author may have chosen a list.
    let (key_field, value_field, flags, constants) = match shape {
        TagShape::List(key, value, flags, constants) => (key, value, flags, constants),
        TagShape::Map => ("Key", "Value", &[][..], &[][..]),
        TagShape::Text(separator) => return add_as_text(present, separator, tags),
    };
    for (key, value) in tags {
        if !has_key(present, key_field, key) {
            let mut tag = Json::Null;
            (tag[key_field], tag[value_field]) = (key.as_str().into(), value.clone());
            for flag in flags {
                tag[*flag] = true.into();
            }
            for &(field, text) in constants {
                tag[field] = text.into();
            }
            present.push(tag);
        }
    }
}

#[inline]
fn add_as_text(present: &mut Vec<Json>, separator: &str, tags: &Object) {
    for (key, value) in tags {
        let start = format!("{key}{separator}");
        if !present.iter().any(|tag| tag.as_str().is_some_and(|tag| tag == key || tag.starts_with(&start))) {
            present.push(match value {
                Json::String(text) => (start + text).into(),
                expression => super::json!({ "Fn::Join": ["", [start, expression]] }),
            });
        }
    }
}

/// Whether a list has a tag with this key. One branch of an `Fn::If` is enough, since a duplicate key fails the
/// deployment.
#[inline]
fn has_key(tags: &[Json], field: &str, key: &str) -> bool {
    tags.iter()
        .any(|tag| tag[field] == key || tag["Fn::If"].as_array().is_some_and(|branches| has_key(branches, field, key)))
}
