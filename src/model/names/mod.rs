//! The name of every type, for the spec, the bindings and `diff` alike.
//!
//! Names follow AWS's spec, which consumers depend on: a definition keeps its name, and an inline type takes its
//! property's. They are letters and digits, start with a letter, differ within a resource, and do not depend on the
//! order of keys. Records choose first, so that no enum or alias ever displaces a name in the spec.

mod assign;
mod baseline;
mod labels;
mod outline;
mod renames;
mod tags;

use std::collections::BTreeSet;

use assign::GivenName;
pub use baseline::Baseline;
use foldhash::HashMap;
pub(crate) use outline::{NamedAlternative, NamesByField, Outline, TypeNames, Unions};
use renames::Precedence;
pub(crate) use renames::{Outcome, TypeRename};

pub(crate) use super::spelling::GLOBAL_TAG;
use crate::base::diagnostic::Diagnostic;
use crate::ir::errata::Errata;
use crate::ir::view::{List, Map, Shape, TypeId, View};
use crate::ir::{Resource, TypeName};

/// A resource's view, with its types named.
#[derive(Debug)]
pub(crate) struct Naming<'r> {
    pub view: View<'r>,
    names: HashMap<TypeId, GivenName>,
    /// For each record in a list, whether the baseline has a list of the global `Tag` there.
    global_tags: HashMap<TypeId, bool>,
    /// The baseline's label of each alternative, by the ids of the union and the alternative.
    labels: HashMap<[TypeId; 2], String>,
    /// The user's renames of this resource's types, each with what has become of it.
    pub renames: Vec<(TypeRename, Outcome)>,
}

impl<'r> Naming<'r> {
    pub fn new(resource: &'r Resource, errata: &'static Errata, baseline: &Baseline) -> Self {
        let (outline, renames) =
            (baseline.resources.get(&*resource.type_name), baseline.renames_of(&resource.type_name));
        Self::of(View::new(resource, errata), outline, renames, Precedence::Renames)
    }

    /// The names for adding to a published spec. Its `outline` keeps every name, so only other types are renamed.
    pub fn keeping<'a>(
        resource: &'r Resource,
        errata: &'static Errata,
        outline: &Outline,
        renames: impl Iterator<Item = &'a TypeRename>,
    ) -> Self {
        Self::of(View::new(resource, errata), Some(outline), renames, Precedence::Baseline)
    }

    fn of<'a>(
        mut view: View<'r>,
        outline: Option<&Outline>,
        renames: impl Iterator<Item = &'a TypeRename>,
        first: Precedence,
    ) -> Self {
        let seeds = outline.map(|outline| baseline::seed(&mut view, outline)).unwrap_or_default();
        let no_names = BTreeSet::new();
        let reserved = outline.map_or(&no_names, |outline| &outline.reserved);
        let names = assign::names(&view, &seeds.names, reserved);
        let mut naming =
            Self { view, names, global_tags: seeds.global_tags, labels: seeds.labels, renames: Vec::new() };
        renames::apply(&mut naming, &Vec::from_iter(renames), reserved, first);
        naming
    }

    pub fn renames(&self) -> impl Iterator<Item = &TypeRename> {
        self.renames.iter().map(|(rename, _)| rename)
    }

    /// The error for each rename that would give two types one name.
    pub fn clashes(&self) -> impl Iterator<Item = Diagnostic> {
        self.renames.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Clashes)).map(|(rename, _)| rename.clash())
    }

    /// The name that a user's rename has replaced with `name`. The vendor's page for the type still has that name.
    pub fn renamed_from(&self, name: &str) -> Option<&str> {
        let applied = self.renames.iter().filter(|(_, outcome)| matches!(outcome, Outcome::Applied { .. }));
        applied.map(|(rename, _)| rename).find(|rename| rename.to == name).map(|rename| rename.from.as_str())
    }

    pub fn type_name(&self) -> &'r TypeName {
        &self.view.resource.type_name
    }

    /// The name of a type, or of the type behind a `Named`. Every reachable record but the root, every enum and
    /// union, and every definition has one. A union shares its name with its merged type.
    pub fn name(&self, id: TypeId) -> Option<&GivenName> {
        self.names.get(&self.view.resolve(id))
    }

    /// The names of the collection and of the innermost type of a field or an alternative.
    pub fn type_names(&self, ty: TypeId) -> TypeNames {
        let (route, name) = (self.view.route(ty), |id| Some(self.name(id)?.text.clone()));
        let (collection, leaf) = (route.collection.and_then(name), route.leaf.and_then(name));
        TypeNames { collection, leaf, ..TypeNames::default() }
    }

    /// The word that an alternative's variant is named after. Two alternatives of one union may have the same label.
    pub fn label(&self, union: TypeId, alternative: TypeId) -> String {
        self.labels.get(&[union, alternative]).cloned().unwrap_or_else(|| labels::label(&self.view, alternative))
    }

    /// The variant names for these alternatives of a union. Each is the label, made longer where two labels are the
    /// same.
    pub fn variants(&self, union: TypeId, alternatives: &[TypeId]) -> Vec<String> {
        let mut labels: Vec<String> = alternatives.iter().map(|&id| self.label(union, id)).collect();
        let mut uses = HashMap::<String, usize>::default();
        labels.iter().for_each(|label| *uses.entry(label.clone()).or_default() += 1);
        for (label, &id) in labels.iter_mut().zip(alternatives).filter(|(label, _)| uses[*label] > 1) {
            match (self.name(id), self.view.shape(id)) {
                (Some(name), _) => label.clone_from(&name.text),
                (None, &(Shape::List(List { item, .. }) | Shape::Map(Map { value: Some(item), .. }))) => {
                    let own = self.name(item).filter(|_| matches!(self.view[item].shape, Shape::Named(_)));
                    label.insert_str(0, &own.map_or_else(|| labels::label(&self.view, item), |name| name.text.clone()));
                }
                (None, _) => {}
            }
        }
        labels
    }

    /// Whether a list with this item type is a list of the spec's global `Tag`. The item still has a local name, for
    /// the bindings and for its uses outside lists.
    pub fn is_global_tag(&self, item: TypeId) -> bool {
        let in_baseline = self.global_tags.get(&self.view.resolve(item)).copied();
        in_baseline.unwrap_or_else(|| tags::is_called_tag(&self.view, item)) && tags::is_key_value(&self.view, item)
    }
}
