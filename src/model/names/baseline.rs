//! Keeps the names of an earlier spec: a type keeps the name that the spec has at the same property path.

use std::collections::BTreeMap;
use std::slice;

use foldhash::HashMap;

use super::outline::{NamedAlternative, Outline, TypeNames};
use super::{TypeRename, labels, tags};
use crate::ir::TypeName;
use crate::ir::view::{Route, Shape, TypeId, View};
use crate::model::pairing::{Evidence, Likeness, Matching, PairWalk, ROOT, Ties, Turn};
use crate::model::spelling::{self, GLOBAL_TAG};

/// The type names that a build must use: those of an earlier spec, from
/// [`SpecFile::baseline`](crate::SpecFile::baseline), and those given to [`rename`](Self::rename). The default has none.
#[derive(Debug, Clone, Default)]
pub struct Baseline {
    pub(crate) resources: BTreeMap<String, Outline>,
    /// The renames, by resource and then by the name that each replaces.
    pub(crate) renames: BTreeMap<TypeName, BTreeMap<String, TypeRename>>,
}

/// The naming decisions that a baseline makes in advance.
#[derive(Default)]
pub(super) struct Seeds {
    pub names: HashMap<TypeId, String>,
    /// For each record in a list, whether the baseline has a list of the global `Tag` there.
    pub global_tags: HashMap<TypeId, bool>,
    /// The earlier label of each alternative, by the ids of the union and the alternative.
    pub labels: HashMap<[TypeId; 2], String>,
}

/// Pairs the earlier names with the view's types. If two earlier types have become one definition, the definition is
/// copied so that both names stay.
pub(super) fn seed(view: &mut View<'_>, outline: &Outline) -> Seeds {
    let definitions = view.reachable().into_iter().filter_map(|id| match &view[id].shape {
        Shape::Named(named) => Some((named.target, named.name.clone())),
        _ => None,
    });
    let definitions: Vec<_> = definitions.collect();
    let by_definition = definitions.iter().map(|(id, name)| (name.clone(), *id)).collect();
    let definitions = definitions.into_iter().collect();
    let (seeds, holders, originals) = Default::default();
    let mut seeder = Seeder { view, outline, definitions, by_definition, seeds, holders, originals };
    // If one earlier type has become two, the type that the schema still calls by the earlier name keeps it.
    seeder.walk(Pass::UnchangedNames);
    seeder.walk(Pass::All);
    if !seeder.originals.is_empty() {
        seeder.view.apply_pointers();
    }
    seeder.seeds
}

#[derive(Clone, Copy, PartialEq)]
enum Pass {
    UnchangedNames,
    All,
}

struct Seeder<'a, 'r> {
    view: &'a mut View<'r>,
    outline: &'a Outline,
    definitions: HashMap<TypeId, String>,
    by_definition: HashMap<String, TypeId>,
    seeds: Seeds,
    holders: HashMap<&'a str, TypeId>,
    /// The type that each copy was made from.
    originals: HashMap<TypeId, TypeId>,
}

/// A type of the view, with the name that the baseline has in its place.
type NamedType<'a> = (&'a str, TypeId);

impl<'a> Seeder<'a, '_> {
    fn walk(&mut self, pass: Pass) {
        let mut walk = PairWalk::default();
        // A definition that has moved away from its path has the last claim to its name, so it waits here.
        let mut moved = vec![(ROOT, View::ROOT)];
        while !moved.is_empty() {
            for pair in moved.drain(..) {
                self.claim(pair.0, pair.1, pass);
                walk.visit(Turn::First, pair, (pair, Turn::First));
            }
            while let Some((pair, turn)) = walk.next() {
                // The spec does not look into alternatives, so the types that it does name have the first claim.
                if turn == Turn::First && self.outline.unions.contains_key(pair.0) {
                    walk.defer((pair, Turn::Later));
                }
                let found = if turn == Turn::First {
                    self.fields(pair, pass, &mut moved)
                } else {
                    self.alternatives(pair, pass)
                };
                found.into_iter().for_each(|pair| walk.visit(Turn::First, pair, (pair, Turn::First)));
            }
        }
    }

    /// Claims the names of the types of a record's fields, and returns those types.
    fn fields(&mut self, (owner, id): NamedType<'a>, pass: Pass, moved: &mut Vec<NamedType<'a>>) -> Vec<NamedType<'a>> {
        let (record, mut found) = (self.view.merged(id), Vec::new());
        let Some(by_field) = self.outline.records.get(owner) else { return found };
        let fields = self.view.record_fields(record).iter().enumerate();
        let paired = fields.filter_map(|(index, field)| Some((index, field.ty, by_field.get(field.name)?)));
        for (index, ty, earlier) in paired.collect::<Vec<_>>() {
            let route = self.view.route(ty);
            if let Some((name, collection)) = earlier.collection.as_deref().zip(route.collection) {
                self.claim(name, collection, pass);
                found.push((name, collection));
            }
            let (Some(name), Some(mut leaf)) = (self.leaf_name(earlier, route), route.leaf) else { continue };
            if self.is_another_type(name, earlier, route, leaf) {
                moved.extend(self.namesake(name).filter(|_| pass == Pass::All).map(|id| (name, id)));
                continue;
            }
            self.claim(name, leaf, pass);
            // A record can be reached under several earlier names. Only the name that it keeps may reroute its fields.
            if pass == Pass::All && (id == View::ROOT || self.holders.get(owner) == Some(&id)) {
                leaf = self.separate(name, leaf, record, index);
            }
            if pass == Pass::All && route.through_list {
                self.seeds.global_tags.entry(leaf).or_insert(earlier.is_global_tag);
            }
            found.push((name, leaf));
        }
        found
    }

    /// Claims the names of the types of a union's alternatives, and returns those types.
    fn alternatives(&mut self, (name, id): NamedType<'a>, pass: Pass) -> Vec<NamedType<'a>> {
        type Signs = fn(&NamedAlternative) -> Vec<(&str, &[String])>;
        /// What identifies an alternative, surest first: all of its fields, its label, or any one of its fields.
        const SIGNS: [Signs; 3] = [
            |form| vec![(&form.kind, &form.fields)],
            |form| vec![(&form.kind, slice::from_ref(&form.label))],
            |form| form.fields.chunks(1).map(|field| (&*form.kind, field)).collect(),
        ];
        let (view, earlier, mut found) = (&*self.view, &self.outline.unions[name], Vec::new());
        let Shape::Union(union) = &view[id].shape else { return found };
        let describe = |&id| NamedAlternative::new(view, id, labels::label(view, id), TypeNames::default());
        let today: Vec<_> = union.alternatives.iter().map(describe).collect();
        let mut matching = Matching::new(earlier.len(), today.len());
        for signs in SIGNS {
            matching.by_key(Ties::Unpaired, |old| signs(&earlier[old]), |new| signs(&today[new]), |_, _| true);
        }
        for (earlier, alternative) in matching.pairs.iter().map(|&(old, new)| (&earlier[old], union.alternatives[new]))
        {
            self.seeds.labels.entry([id, alternative]).or_insert_with(|| spelling::legal(&earlier.label));
            let route = view.route(alternative);
            found.extend(earlier.names.collection.as_deref().zip(route.collection));
            found.extend(earlier.names.leaf.as_deref().zip(route.leaf));
        }
        found.iter().for_each(|&(name, id)| self.claim(name, id, pass));
        found
    }

    fn leaf_name(&self, earlier: &'a TypeNames, route: Route) -> Option<&'a str> {
        match &earlier.leaf {
            // AWS's spec wrongly writes some maps as an empty property type. That name never stood for the map's
            // values.
            Some(name) if route.through_map && self.outline.records.get(name).is_some_and(BTreeMap::is_empty) => None,
            Some(name) => Some(name),
            None => (earlier.is_global_tag && tags::is_key_value(self.view, route.leaf?)).then_some(GLOBAL_TAG),
        }
    }

    /// Whether the type at the end of a path is a different type from the one that was called `name` there. Two of
    /// three signs must hold: it does not resemble the earlier type, a list or map around it was added or removed, and
    /// the earlier type is found elsewhere in the schema.
    fn is_another_type(&self, name: &str, earlier: &TypeNames, route: Route, leaf: TypeId) -> bool {
        let is_reshaped = earlier.is_collection.is_some_and(|was| was != (route.through_list || route.through_map));
        let signs = || [!self.resembles(name, leaf), is_reshaped, self.namesake(name).is_some()];
        let has_name = self.definitions.get(&leaf).is_some_and(|own| own == name) || name == GLOBAL_TAG;
        !has_name && signs().into_iter().filter(|&sign| sign).count() >= 2
    }

    /// The definition that the schema calls `name`, if it resembles the earlier type of that name.
    fn namesake(&self, name: &str) -> Option<TypeId> {
        self.by_definition.get(name).copied().filter(|&id| self.resembles(name, id))
    }

    /// Whether a type shares a field with the earlier record called `name`, or neither of the two is a record.
    fn resembles(&self, name: &str, id: TypeId) -> bool {
        match (self.outline.records.get(name), self.view.shape(self.view.merged(id))) {
            (Some(earlier), Shape::Record(new)) => Likeness::of_fields(&new.fields, earlier).shows(Evidence::OneMember),
            (None, Shape::Enum(_) | Shape::Union(_)) => true,
            _ => false,
        }
    }

    fn claim(&mut self, name: &'a str, id: TypeId, pass: Pass) {
        let is_due = pass == Pass::All || self.definitions.get(&id).is_some_and(|own| own == name);
        if is_due && id != View::ROOT && !self.holders.contains_key(name) && !self.seeds.names.contains_key(&id) {
            self.holders.insert(name, id);
            self.seeds.names.insert(id, name.to_owned());
        }
    }

    /// If a field's type has already been given another name, gives the field a copy of the type that is called `name`.
    fn separate(&mut self, name: &'a str, leaf: TypeId, record: TypeId, field: usize) -> TypeId {
        let original = |id| self.originals.get(&id).copied().unwrap_or(id);
        let copy = match self.holders.get(name) {
            Some(&holder) if holder == leaf || original(holder) != original(leaf) => return leaf,
            Some(&holder) => holder,
            None => {
                let (original, copy) = (original(leaf), self.view.duplicate(leaf));
                self.originals.insert(copy, original);
                self.claim(name, copy, Pass::All);
                copy
            }
        };
        self.view.reroute(record, field, copy);
        copy
    }
}
