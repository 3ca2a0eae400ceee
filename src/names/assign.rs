//! Choosing names: first what each type would like to be called, then who gets which name.

use std::collections::VecDeque;

use foldhash::{HashMap, HashSet};
use heck::ToUpperCamelCase;

use super::{GLOBAL_TAG, Name, Rename};
use crate::ir::view::{Scalar, Shape, TypeId, View};

/// Names that consumers of the spec take for something else.
const RESERVED: [&str; 4] = [GLOBAL_TAG, "List", "Map", "None"];

/// Names are built from their owners' names, which must not grow without end.
const LONGEST_NAME: usize = 120;

/// The name that a type would like.
#[derive(Clone)]
struct Wish {
    id: TypeId,
    name: String,
    /// What goes before the name if it is taken: the name that the enclosing record would like.
    owner: String,
    is_definition: bool,
    /// Whether the type is met only inside an alternative of a union, where the spec does not look.
    in_alternative: bool,
}

pub(super) fn names(view: &View<'_>) -> HashMap<TypeId, Name> {
    let mut wishes = wishes(view);
    let is_record =
        |wish: &Wish| matches!(view.shape(view.merged(wish.id)), Shape::Record(it) if !it.fields.is_empty());
    // A name that must change anyway comes last in its class, so that it displaces none that could stay.
    wishes.sort_by_cached_key(|wish| {
        (wish.in_alternative || !is_record(wish), !wish.is_definition, objection(&wish.name).is_some())
    });
    let (mut names, mut taken) = (HashMap::default(), Taken::default());
    for wish in wishes {
        let name = taken.grant(&wish, view.resource.type_name.resource());
        if view.merged(wish.id) != wish.id {
            names.insert(view.merged(wish.id), name.clone());
        }
        names.insert(wish.id, name);
    }
    names
}

pub(super) fn is_global_tag(view: &View<'_>, item: TypeId) -> bool {
    let (Shape::Named(named), Shape::Record(record)) = (&view[item].shape, view.shape(item)) else { return false };
    let is_string = |name| {
        record.field(name).is_some_and(|field| match view.shape(view.merged(field.ty)) {
            Shape::Scalar(scalar) => *scalar == Scalar::String,
            Shape::Enum(values) => values.scalar == Scalar::String,
            _ => false,
        })
    };
    named.name == GLOBAL_TAG
        && record.fields.len() == 2
        && is_string("Key")
        && is_string("Value")
        && !record.has_typed_rest()
}

/// The wishes of all types that get a name, nearest the root first.
fn wishes(view: &View<'_>) -> Vec<Wish> {
    let resource = view.resource.type_name.resource().to_owned();
    let root =
        Wish { id: View::ROOT, name: resource, owner: String::new(), is_definition: false, in_alternative: false };
    let (mut queue, mut alternatives) = (VecDeque::from([root]), VecDeque::new());
    let (mut wishes, mut seen) = (Vec::new(), HashSet::default());
    while let Some(mut wish) = queue.pop_front().or_else(|| alternatives.pop_front()) {
        if !seen.insert(view.resolve(wish.id)) {
            continue;
        }
        if let Shape::Named(named) = &view[wish.id].shape {
            wish = Wish { id: named.target, name: named.name.clone(), is_definition: true, ..wish };
        }
        let mut add_part = |id: TypeId, name: &dyn Fn() -> String, owner: &str| {
            let is_plain = matches!(view[id].shape, Shape::Any(_) | Shape::Scalar(_));
            if !is_plain && !seen.contains(&view.resolve(id)) {
                queue.push_back(Wish { id, name: name(), owner: legal(owner), is_definition: false, ..wish });
            }
        };
        let suffixed = |suffix: &str| format!("{}{suffix}", legal(&wish.name));
        match view.shape(view.merged(wish.id)) {
            Shape::Record(record) => {
                record.fields.iter().for_each(|field| add_part(field.ty, &|| field.name.to_owned(), &wish.name));
                let rest = record.rest.iter().filter_map(|rest| rest.value);
                rest.for_each(|value| add_part(value, &|| suffixed("Value"), &wish.owner));
            }
            Shape::List(list) => add_part(list.item, &|| suffixed("Items"), &wish.owner),
            Shape::Map(map) => map.value.iter().for_each(|&value| add_part(value, &|| suffixed("Value"), &wish.owner)),
            Shape::Any(_) | Shape::Scalar(_) | Shape::Enum(_) | Shape::Union(_) | Shape::Named(_) => {}
        }
        let shape = &view[wish.id].shape;
        if let Shape::Union(union) = shape {
            alternatives.extend(union.alternatives.iter().map(|&id| Wish {
                id,
                name: suffixed(&alternative_label(view, id)),
                owner: wish.owner.clone(),
                is_definition: false,
                in_alternative: true,
            }));
        }
        let needs_name = wish.is_definition || matches!(shape, Shape::Record(_) | Shape::Enum(_) | Shape::Union(_));
        if needs_name && wish.id != View::ROOT {
            wishes.push(wish);
        }
    }
    wishes
}

/// A word for one alternative of a union: its definition, its only field, its title or its kind.
pub(crate) fn alternative_label(view: &View<'_>, id: TypeId) -> String {
    let word = match &view[id].shape {
        Shape::Named(named) => &named.name,
        Shape::Record(record) => {
            let mut required = record.fields.iter().filter(|field| field.required || record.fields.len() == 1);
            match (required.next(), required.next(), view[id].at.title()) {
                (Some(only), None, _) => only.name,
                (_, _, Some(title)) => title,
                (Some(first), Some(_), None) => first.name,
                (None, _, None) => record.fields.first().map_or("Empty", |first| first.name),
            }
        }
        Shape::Scalar(scalar) => scalar.json_type().name(),
        Shape::Enum(values) => values.scalar.json_type().name(),
        Shape::List(_) => "List",
        Shape::Map(_) => "Map",
        Shape::Any(_) | Shape::Union(_) => "Other",
    };
    if word.starts_with(|first: char| first.is_ascii_uppercase()) {
        legal(word)
    } else {
        legal(&word.to_upper_camel_case())
    }
}

fn objection(name: &str) -> Option<Rename> {
    if RESERVED.contains(&name) {
        return Some(Rename::Reserved);
    }
    (!is_legal(name)).then_some(Rename::Illegal)
}

fn is_legal(name: &str) -> bool {
    name.len() <= LONGEST_NAME
        && name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
}

/// The name itself if it is legal, otherwise the nearest that is.
fn legal(name: &str) -> String {
    if is_legal(name) {
        return name.to_owned();
    }
    let words = if name.bytes().all(|b| b.is_ascii_alphanumeric()) { name.into() } else { name.to_upper_camel_case() };
    let mut kept: String = words.chars().filter(char::is_ascii_alphanumeric).collect();
    if !kept.starts_with(|first: char| first.is_ascii_alphabetic()) {
        kept.insert_str(0, "Type");
    }
    kept.truncate(LONGEST_NAME);
    kept
}

/// The names given so far, each with the last number tried after it.
#[derive(Default)]
struct Taken(HashMap<String, usize>);

impl Taken {
    fn grant(&mut self, wish: &Wish, resource: &str) -> Name {
        let objection = objection(&wish.name);
        let mut text = legal(&wish.name);
        if RESERVED.contains(&&*text) {
            text = legal(&format!("{resource}{text}"));
        } else if self.0.contains_key(&text) {
            text = legal(&format!("{}{text}", wish.owner));
        }
        let stem = text.clone();
        while self.0.contains_key(&text) || RESERVED.contains(&&*text) {
            let number = self.0.entry(stem.clone()).or_insert(1);
            *number += 1;
            text = format!("{stem}{number}");
        }
        self.0.insert(text.clone(), 1);
        let instead_of = (text != wish.name).then(|| (wish.name.clone(), objection.unwrap_or(Rename::Taken)));
        Name { text, instead_of }
    }
}
