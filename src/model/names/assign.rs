//! Chooses the names of types: first the name that each type would like, then which type gets a contested name.

use std::collections::{BTreeSet, VecDeque};

use foldhash::{HashMap, HashSet};

use super::labels;
use crate::ir::view::{Shape, TypeId, View};
use crate::model::spelling::{Rename, Taken, legal, objection};

#[derive(Debug, Clone)]
pub(crate) struct GivenName {
    pub text: String,
    /// The name that the schema suggests and the reason why the type did not get it, if it did not.
    pub instead_of: Option<(String, Rename)>,
    /// Whether the name comes from the baseline.
    pub is_kept: bool,
}

/// The name that a type would like. It refers to other types by id, so when a baseline keeps a record's name, the names
/// that derive from that record are kept too.
#[derive(Clone)]
struct NameWish {
    id: TypeId,
    name: String,
    /// The union whose name goes before `name`.
    stem: Option<TypeId>,
    /// The enclosing record, whose name is put in front if the wished name is taken.
    owner: TypeId,
    is_definition: bool,
    /// Whether the type is reached only through an alternative of a union. The spec has no entry for such a type.
    in_alternative: bool,
}

/// Names every type that needs a name. `seeds` are the names that a baseline gives, and no type gets a `reserved` name.
pub(super) fn names(
    view: &View<'_>,
    seeds: &HashMap<TypeId, String>,
    reserved: &BTreeSet<String>,
) -> HashMap<TypeId, GivenName> {
    let mut wishes = wishes(view);
    let is_record = |wish: &NameWish| matches!(view.shape(view.merged(wish.id)), Shape::Record(record) if !record.fields.is_empty());
    // Seeded types choose first, then the spec's records, then all others. Within each group, a name that has to change
    // anyway comes last, so that it cannot displace a name that could stay.
    wishes.sort_by_cached_key(|wish| match seeds.get(&wish.id) {
        Some(seed) => (0, false, objection(seed).is_some()),
        None if wish.in_alternative || !is_record(wish) => {
            (2, !wish.is_definition, wish.is_definition && objection(&wish.name).is_some())
        }
        None => (1, !wish.is_definition, objection(&wish.name).is_some()),
    });
    let resource = view.resource.type_name.resource();
    let mut taken = Taken::new(reserved);
    let mut names = HashMap::<TypeId, GivenName>::default();
    let own = |wish: &NameWish, names: &HashMap<TypeId, GivenName>| {
        [wish.stem.map_or("", |id| names.get(&id).map_or(resource, |name| &name.text)), &wish.name].concat()
    };
    for wish in &wishes {
        let (seed, owner) = (seeds.get(&wish.id), names.get(&wish.owner).map_or(resource, |name| &name.text));
        let text = taken.grant(seed.unwrap_or(&own(wish, &names)), owner, resource);
        let name = GivenName { text, instead_of: None, is_kept: seed.is_some() };
        if view.merged(wish.id) != wish.id {
            names.insert(view.merged(wish.id), name.clone());
        }
        names.insert(wish.id, name);
    }
    // The reasons for renames are worked out once all names are given. The baseline is the last reason considered, so
    // that a build with its own spec as the baseline reports the same reasons as the first build.
    for wish in &wishes {
        let own = own(wish, &names);
        for id in [wish.id, view.merged(wish.id)] {
            let Some(name) = names.get_mut(&id).filter(|name| name.text != own) else { continue };
            let why = objection(&own).or(taken.has(&own).then_some(Rename::Taken));
            name.instead_of = Some((own.clone(), why.unwrap_or(Rename::Baseline)));
        }
    }
    names
}

/// The wishes of all types that get a name, nearest the root first.
fn wishes(view: &View<'_>) -> Vec<NameWish> {
    let name = view.resource.type_name.resource().to_owned();
    let root =
        NameWish { id: View::ROOT, name, stem: None, owner: View::ROOT, is_definition: false, in_alternative: false };
    let (mut queue, mut in_unions) = (VecDeque::from([root]), VecDeque::new());
    let (mut wishes, mut seen) = (Vec::new(), HashSet::default());
    while let Some(mut wish) = queue.pop_front().or_else(|| in_unions.pop_front()) {
        if !seen.insert(view.resolve(wish.id)) {
            continue;
        }
        if let Shape::Named(named) = &view[wish.id].shape {
            wish = NameWish { id: named.target, name: named.name.clone(), stem: None, is_definition: true, ..wish };
        }
        let is_new = |id: &TypeId| {
            !matches!(view[*id].shape, Shape::Any(_) | Shape::Scalar(_)) && !seen.contains(&view.resolve(*id))
        };
        let part = |id, suffix: &str| NameWish { id, name: legal(&wish.name) + suffix, is_definition: false, ..wish };
        match view.shape(view.merged(wish.id)) {
            Shape::Record(record) => {
                queue.extend(record.fields.iter().filter(|field| is_new(&field.ty)).map(|field| NameWish {
                    id: field.ty,
                    // A type that a `$ref` borrows from another property is named after that property.
                    name: view[field.ty].at.property_name().map_or_else(|| field.name.to_owned(), String::from),
                    stem: None,
                    owner: wish.id,
                    is_definition: false,
                    in_alternative: wish.in_alternative,
                }));
                queue.extend(
                    record.rest.as_ref().and_then(|rest| rest.value).filter(is_new).map(|id| part(id, "Value")),
                );
            }
            Shape::List(list) => queue.extend(Some(list.item).filter(is_new).map(|id| part(id, "Items"))),
            Shape::Map(map) => queue.extend(map.value.filter(is_new).map(|id| part(id, "Value"))),
            Shape::Any(_) | Shape::Scalar(_) | Shape::Enum(_) | Shape::Union(_) | Shape::Named(_) => {}
        }
        let shape = &view[wish.id].shape;
        if let Shape::Union(union) = shape {
            in_unions.extend(union.alternatives.iter().map(|&id| NameWish {
                id,
                name: labels::label(view, id),
                stem: Some(wish.id),
                owner: wish.owner,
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
