//! Finds the published type that continues each of today's types, and adds the types and members that are new.

use std::collections::BTreeMap;
use std::mem::discriminant;

use super::forms::{self, Form};
use crate::base::budget::Budget;
use crate::model::pairing::{
    Evidence, Likeness, PairWalk, PublishedNames, ROOT, Turn, fits, is_same, members, reads_alike,
};
use crate::model::{Alternative, Attribute, EnumValue, Field, Kind, LaterType, Record, Resource, Shape, Type};

/// What one round has paired.
#[derive(Default)]
pub(super) struct Pairs<'t> {
    /// Today's types that each published type stands for. There are several if upstream has split the type.
    pub sources: BTreeMap<String, Vec<&'t Type>>,
    /// Today's forms that each published alternative stands for, by the union's name and the alternative's index.
    pub forms: BTreeMap<(String, usize), Vec<Form<'t>>>,
    pub names: PublishedNames,
    pub has_added: bool,
}

/// Returns `None` if the budget runs out, as it does on two cycles of different lengths, which pair every type with
/// every other.
pub(super) fn grow<'t>(
    published: &mut Resource,
    today: &'t Resource,
    generation: u32,
    budget: &Budget,
) -> Option<Pairs<'t>> {
    let pairs = Pairs { names: PublishedNames::new(published.types.keys()), ..Pairs::default() };
    let mut grower = Grower { published, today, generation, budget, pairs, walk: PairWalk::default() };
    grower.record(ROOT, &today.properties);
    for (name, attribute) in &today.attributes {
        grower.member(Task::Attribute(name, attribute));
    }
    while let Some(step) = grower.walk.next().filter(|_| !budget.is_spent()) {
        grower.take(step);
    }
    (!budget.is_spent()).then_some(grower.pairs)
}

/// A pair of types to visit, or one of today's members to add. Each `String` is the name of a published type.
enum Task<'t> {
    Pair(String, &'t Type),
    Field(String, &'t str, &'t Field),
    Attribute(&'t str, &'t Attribute),
    Alternative(String, Form<'t>),
}

struct Grower<'p, 't> {
    published: &'p mut Resource,
    today: &'t Resource,
    generation: u32,
    budget: &'p Budget,
    pairs: Pairs<'t>,
    /// In a pair, today's type is identified by its name, or by its address if it has no name.
    walk: PairWalk<(String, Result<&'t str, *const Type>), Task<'t>>,
}

impl<'t> Grower<'_, 't> {
    /// Pairs the named type inside `old` with what `new` has in its place.
    fn link(&mut self, mut old: &Type, mut new: &'t Type) {
        while let Some(inner) = old.inner() {
            let Some(held) = self.today.unaliased(new).inner() else { return };
            (old, new) = (inner, held);
        }
        let Some(name) = old.name() else { return };
        let pair = (name.to_owned(), new.name().ok_or(std::ptr::from_ref(new)));
        self.walk.visit(Turn::First, pair, Task::Pair(name.to_owned(), new));
    }

    fn definition(&mut self, name: String, source: &'t Type) {
        self.budget.spend(1);
        let Some(published) = self.published.types.get_mut(&name) else { return };
        let today = self.today.shape(source);
        let has_same_shape = today.is_some_and(|shape| discriminant(shape) == discriminant(&published.shape));
        match (&mut published.shape, today) {
            (Shape::Record(_), Some(Shape::Record(record))) => self.record(&name, record),
            (Shape::Enum(old), Some(Shape::Enum(new))) => {
                let added: Vec<_> = new.values.iter().filter(|value| !old.lists(&value.value)).cloned().collect();
                self.pairs.has_added |= !added.is_empty();
                old.values.extend(added.into_iter().map(|value| EnumValue { since: self.generation, ..value }));
                old.values.sort_by(|a, b| a.value.cmp(&b.value));
                self.budget.spend(old.values.len());
            }
            (Shape::Union(union), _) => {
                let (earlier, forms) = (union.alternatives.clone(), forms::forms(self.today, source));
                let matching = forms::pair((self.published, &earlier), (self.today, &forms), self.budget);
                for (form, old) in forms.into_iter().zip(matching.old_of) {
                    match old {
                        Some(index) => self.keep_form(&name, index, &earlier[index].ty, form),
                        None => self.walk.defer(Task::Alternative(name.clone(), form)),
                    }
                }
            }
            (Shape::Alias(alias), _) => {
                let ty = alias.ty.clone();
                self.link(&ty, source);
            }
            (Shape::Record(_) | Shape::Enum(_), _) => return,
        }
        if let Some(own) = source.name().filter(|_| has_same_shape) {
            self.pairs.names.pair(own, &name);
        }
        self.pairs.sources.entry(name).or_default().push(source);
    }

    fn record(&mut self, name: &str, today: &'t Record) {
        for (key, field) in &today.fields {
            self.member(Task::Field(name.to_owned(), key, field));
        }
        let (Some(record), Some(new)) = (self.published.record_mut(name), &today.other_keys) else { return };
        self.budget.spend(record.fields.len());
        // A record that becomes open takes any value under its other keys. They have no generation, so they must not
        // introduce a named type.
        self.pairs.has_added |= record.other_keys.is_none();
        let old = record.other_keys.get_or_insert(Kind::Any.into()).clone();
        if fits(self.published, &old, self.today, new) {
            self.link(&old, new);
        }
    }

    fn keep_form(&mut self, union: &str, index: usize, ty: &Type, form: Form<'t>) {
        self.link(ty, form.ty);
        self.pairs.forms.entry((union.to_owned(), index)).or_default().push(form);
    }

    fn member(&mut self, member: Task<'t>) {
        self.budget.spend(1);
        if self.follow(&member).is_none() {
            self.walk.defer(member);
        }
    }

    /// Links the first published type of a field or attribute that can hold today's type. Returns `None` if none can.
    fn follow(&mut self, member: &Task<'t>) -> Option<()> {
        let (published, today) = (&*self.published, self.today);
        let (old, new) = match *member {
            Task::Field(ref owner, key, new) => {
                // A read-only field has no place in code, so one that becomes writable is added like a new property.
                let old = published.record(owner)?.fields.get(key).filter(|old| !old.read_only || new.read_only)?;
                (old.types().find(|old| fits(published, old, today, &new.ty))?.clone(), &new.ty)
            }
            Task::Attribute(name, new) => {
                let old = published.attributes.get(name)?;
                (old.types().find(|old| reads_alike(published, old, today, &new.ty))?.clone(), &new.ty)
            }
            Task::Pair(..) | Task::Alternative(..) => return None,
        };
        self.link(&old, new);
        Some(())
    }

    fn take(&mut self, step: Task<'t>) -> Option<()> {
        let since = self.generation;
        let later = |ty| LaterType { ty, since, is_current: true };
        match step {
            // Another of today's types may have added the same member while this step waited.
            _ if self.follow(&step).is_some() => {}
            Task::Pair(name, source) => self.definition(name, source),
            Task::Field(owner, key, field) => {
                let ty = self.adopt(&field.ty, &owner);
                let fields = &mut self.published.record_mut(&owner)?.fields;
                match fields.get_mut(key).filter(|old| !old.read_only || field.read_only) {
                    Some(old) => old.later_types.push(later(ty)),
                    None => _ = fields.insert(key.to_owned(), Field { ty, since, required: false, ..field.clone() }),
                }
                self.pairs.has_added = true;
            }
            Task::Attribute(name, attribute) => {
                let (ty, attributes) = (self.adopt(&attribute.ty, ROOT), &mut self.published.attributes);
                match attributes.get_mut(name) {
                    Some(old) => old.later_types.push(later(ty)),
                    None => _ = attributes.insert(name.to_owned(), Attribute { ty, since, ..attribute.clone() }),
                }
                self.pairs.has_added = true;
            }
            Task::Alternative(name, form) => {
                let ty = self.adopt(form.ty, &name);
                let earlier = self.published.types.get(&name)?.parts();
                self.budget.spend(earlier.len());
                let index = earlier.iter().position(|old| is_same(self.published, old, &ty)).unwrap_or(earlier.len());
                let Shape::Union(union) = &mut self.published.types.get_mut(&name)?.shape else { return None };
                if index == union.alternatives.len() {
                    union.alternatives.push(Alternative { since, ..Alternative::new(form.label.to_owned(), ty) });
                    self.pairs.has_added = true;
                }
                let ty = union.alternatives[index].ty.clone();
                self.keep_form(&name, index, &ty, form);
            }
        }
        Some(())
    }

    /// Returns one of today's types under published names, and publishes a copy of each definition that it still lacks.
    fn adopt(&mut self, new: &'t Type, owner: &str) -> Type {
        let (mut ty, mut unpublished, mut copies) = (new.clone(), Vec::new(), Vec::new());
        self.rename(&mut ty, owner, &mut unpublished);
        while let Some((own, name)) = unpublished.pop() {
            let mut copy = self.today.types[&own].clone();
            copy.parts_mut().into_iter().for_each(|part| self.rename(part, &name, &mut unpublished));
            copies.push((name, copy));
        }
        self.published.types.extend(copies);
        self.link(&ty, new);
        ty
    }

    fn rename(&mut self, ty: &mut Type, owner: &str, unpublished: &mut Vec<(String, String)>) {
        self.budget.spend(1);
        let named = ty.leaf();
        let (Some(own), Some(new)) = (named.name(), self.today.shape(named)) else { return };
        let has_moved = || {
            let [was, is] = [&*self.published, self.today].map(|resource| members(resource, named, true));
            self.published.shape(named).is_some_and(|old| discriminant(old) == discriminant(new))
                && !self.pairs.sources.contains_key(own)
                && fits(self.published, named, self.today, named)
                && Likeness::of_sets(&was, &is).shows(Evidence::HalfOfSmaller)
        };
        let (name, is_new) = self.pairs.names.adopt(own, own, owner, has_moved);
        unpublished.extend(is_new.then(|| (own.to_owned(), name.clone())));
        ty.leaf_mut().kind = Kind::Named { name };
    }
}
