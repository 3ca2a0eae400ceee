//! Saying of each published member what today's schema says, as far as old code can bear it.
//!
//! A type that none of today's is paired with stays exactly as it was.

use super::alternatives::Form;
use super::likeness::{fits, reads_alike};
use super::pairing::Pairs;
use super::{Kept, ROOT, agreed_update, codes, subject};
use crate::base::text::quoted;
use crate::ir::loss::LossKind;
use crate::model::{
    Constraint, Definition, Deprecation, Field, Kind, LaterType, Record, Resource, Shape, Type, choices,
};

/// Gives what is kept, and whether anything has gone or come back.
pub(super) fn refresh(
    published: &mut Resource,
    today: &Resource,
    pairs: &Pairs<'_>,
    generation: u32,
    has_handlers: bool,
) -> (Vec<Kept>, bool) {
    let mut refresher = Refresher { today, generation, has_handlers, kept: Vec::new(), has_changed: false };
    refresher.record(published, ROOT, &[&today.properties], "");
    refresher.attributes(published);
    for (name, sources) in &pairs.sources {
        refresher.definition(published, name, sources, pairs);
    }
    refresher.resource(published);
    (refresher.kept, refresher.has_changed)
}

struct Refresher<'t> {
    today: &'t Resource,
    /// That of the members which this release adds.
    generation: u32,
    has_handlers: bool,
    kept: Vec<Kept>,
    has_changed: bool,
}

impl Refresher<'_> {
    fn keep(&mut self, kind: &'static LossKind, subject: &str, pointer: &str, what: &str) {
        let message = format!("{} {what}", quoted(subject));
        self.kept.push(Kept { kind, subject: subject.to_owned(), pointer: pointer.to_owned(), message });
    }

    fn deprecate(&mut self, member: &mut Option<Deprecation>, why: Option<Deprecation>) {
        self.has_changed |= std::mem::replace(member, why) != why;
    }

    fn resource(&mut self, published: &mut Resource) {
        let today = self.today;
        published.description.clone_from(&today.description);
        published.documentation_url.clone_from(&today.documentation_url);
        published.regions.clone_from(&today.regions);
        published.earlier_refs.extend(published.ref_value.property().map(str::to_owned));
        published.earlier_refs.retain(|earlier| today.ref_value.property() != Some(earlier));
        published.ref_value.clone_from(&today.ref_value);
        published.ref_identifier.clone_from(&today.ref_identifier);
        published.deprecated = None;
        published.is_never_updated = today.is_never_updated || (!self.has_handlers && published.is_never_updated);
        match (&mut published.tags, &today.tags) {
            (Some(tags), None) => tags.deprecated = Some(Deprecation::Removed),
            (tags, _) => tags.clone_from(&today.tags),
        }
        for prefix in &today.type_prefixes {
            published.type_prefixes.extend((!published.type_prefixes.contains(prefix)).then(|| prefix.clone()));
        }
        for it in &today.attribute_prefixes {
            let is_new = published.attribute_prefixes.iter().all(|known| known.prefix != it.prefix);
            published.attribute_prefixes.extend(is_new.then(|| it.clone()));
        }
    }

    fn definition(&mut self, published: &mut Resource, name: &str, sources: &[&Type], pairs: &Pairs<'_>) {
        let today = self.today;
        // The one that has this name speaks for the others.
        let mut named: Vec<_> = sources.iter().filter_map(|it| Some((it.name()?, today.definition(it)?))).collect();
        named.sort_by_key(|&(own, _)| (own != name, own));
        let pointer = named.first().map_or("", |(_, it)| it.pointer.as_str());
        for &(own, it) in
            named.iter().filter(|(own, _)| *own != name && pairs.names.get(own).is_some_and(|it| it == name))
        {
            self.keep(codes::NAME, own, &it.pointer, &format!("is published as `{name}`"));
        }
        let records: Vec<_> = named.iter().filter_map(|(own, _)| today.record(own)).collect();
        self.record(published, name, &records, pointer);

        let Some(definition) = published.types.get_mut(name) else { return };
        if let Some(&(own, first)) = named.first() {
            definition.description.clone_from(&first.description);
            definition.pointer.clone_from(&first.pointer);
            definition.instead_of = first.instead_of.clone().filter(|_| own == name);
        }
        let rules = common(sources.iter().map(|it| today.definition(it).map_or(&[][..], Definition::constraints)));
        match &mut definition.shape {
            Shape::Record(_) => {}
            Shape::Enum(published) => {
                published.constraints = rules;
                for it in &mut published.values {
                    let has_it = |(_, source): &(_, &Definition)| matches!(&source.shape, Shape::Enum(source) if source.values.binary_search_by_key(&&it.value, |it| &it.value).is_ok());
                    self.deprecate(&mut it.deprecated, (!named.iter().any(has_it)).then_some(Deprecation::Removed));
                    if it.deprecated.is_some() {
                        self.keep(
                            codes::VALUE,
                            name,
                            pointer,
                            &format!("no longer lists {}; it stays, deprecated", quoted(&it.value)),
                        );
                    }
                }
            }
            Shape::Union(published) => {
                // The rules of a type that is no union any more are those of its one alternative.
                let is_union = |it: &&Type| today.definition(it).is_some_and(|it| matches!(it.shape, Shape::Union(_)));
                published.constraints = if sources.iter().all(is_union) { rules } else { Vec::new() };
                for (index, it) in published.alternatives.iter_mut().enumerate() {
                    let forms: &[Form] = pairs.forms.get(&(name.to_owned(), index)).map_or(&[], |forms| forms);
                    self.deprecate(&mut it.deprecated, forms.is_empty().then_some(Deprecation::Removed));
                    self.take_rules(&mut it.ty, forms.iter().map(|form| form.ty).collect());
                    if let Some(source) = forms.iter().find_map(|form| form.alternative) {
                        (it.description, it.pointer) = (source.description.clone(), source.pointer.clone());
                    } else if forms.is_empty() {
                        let what = format!("no longer has the alternative `{}`; it stays, deprecated", it.label);
                        self.keep(codes::ALTERNATIVE, name, pointer, &what);
                    }
                }
            }
            Shape::Alias(alias) => self.take_rules(&mut alias.ty, sources.to_vec()),
        }
    }

    fn record(&mut self, published: &mut Resource, name: &str, sources: &[&Record], pointer: &str) {
        let Some(record) = published.record(name).filter(|_| !sources.is_empty()) else { return };
        // Which of a field's types stands for each of today's is judged before any is changed.
        let uses: Vec<Vec<(usize, &Field)>> = (record.fields.iter())
            .map(|(key, old)| {
                let version = |new: &Field| old.types().position(|it| fits(published, it, self.today, &new.ty));
                sources
                    .iter()
                    .filter_map(|it| it.fields.get(key))
                    .filter_map(|new| Some((version(new)?, new)))
                    .collect()
            })
            .collect();
        let mut free_keys = sources.iter().filter_map(|source| source.other_keys.as_ref());
        let are_free_keys_retyped = (record.other_keys.as_ref())
            .is_some_and(|old| old.kind != Kind::Any && free_keys.any(|new| !fits(published, old, self.today, new)));
        let Some(record) = published.record_mut(name) else { return };
        let mut earlier = sources.iter().any(|it| !it.constraints.is_empty()).then(|| record.clone());
        earlier.iter_mut().for_each(|it| it.fields.retain(|_, field| field.since < self.generation));
        for ((key, field), uses) in record.fields.iter_mut().zip(uses) {
            let is_demanded = uses.len() == sources.len()
                && uses.iter().all(|(_, it)| it.required && it.read_only == field.read_only);
            self.field(field, &uses, is_demanded);
            if !field.read_only {
                self.report_field(field, name, key, pointer);
            }
        }
        record.constraints = common(sources.iter().map(|it| &it.constraints[..]));
        // A record that this release adds had no fields then, and has today's rules already.
        let earlier = earlier.filter(|it| !it.fields.is_empty() || it.constraints != record.constraints);
        record.was_looser |= earlier.is_some_and(|earlier| choices::are_stricter(record, &earlier));
        if let Some(other_keys) = &mut record.other_keys {
            let open: Vec<_> = sources.iter().filter_map(|it| it.other_keys.as_ref()).collect();
            let name = if name == ROOT { "Properties" } else { name };
            if open.is_empty() {
                self.keep(codes::OPEN, name, pointer, "no longer takes other keys; it stays open");
            } else if are_free_keys_retyped {
                // Today's rules are about values of another type, so the published type does not take them.
                let what = "takes another type of value under its other keys; the bindings keep the first";
                self.keep(codes::TYPE, name, pointer, what);
            } else {
                self.take_rules(other_keys, open);
            }
        }
    }

    fn field(&mut self, field: &mut Field, uses: &[(usize, &Field)], is_demanded: bool) {
        let all = |holds: fn(&Field) -> bool| uses.iter().all(|(_, it)| holds(it));
        let why = match uses {
            [] => Some(Deprecation::Removed),
            _ if !field.read_only && all(|it| it.read_only) => Some(Deprecation::ReadOnly),
            _ => all(|it| it.deprecated.is_some()).then_some(Deprecation::Marked),
        };
        self.deprecate(&mut field.deprecated, why);
        // Once it has several types, none of them can be asked for.
        let is_required = field.required && is_demanded && field.later_types.is_empty();
        field.was_required |= field.required && !is_required;
        (field.required, field.now_required) = (is_required, is_demanded && !is_required);
        self.take_types(
            &mut field.ty,
            &mut field.later_types,
            &Vec::from_iter(uses.iter().map(|(at, it)| (*at, &it.ty))),
        );

        let Some(&(_, first)) = uses.first() else { return };
        field.update = agreed_update(uses.iter().map(|(_, it)| it.update), field.update, self.has_handlers);
        field.write_only = all(|it| it.write_only);
        field.constraints = common(uses.iter().map(|(_, it)| &it.constraints[..]));
        field.description.clone_from(&first.description);
        field.default.clone_from(&first.default);
        field.identifier =
            first.identifier.clone().filter(|_| uses.iter().all(|(_, it)| it.identifier == first.identifier));
        field.regions.clone_from(&first.regions);
        field.pointer.clone_from(&first.pointer);
    }

    fn report_field(&mut self, field: &Field, owner: &str, key: &str, owner_pointer: &str) {
        let (kind, what) = match field.deprecated {
            Some(Deprecation::Removed) => {
                return self.keep(codes::PROPERTY, &subject(owner, key), owner_pointer, codes::IS_GONE);
            }
            Some(Deprecation::ReadOnly) => (Some(codes::PROPERTY), "has become read-only; it stays an input"),
            _ if field.now_required => (Some(codes::OPTIONAL), codes::IS_REQUIRED),
            _ if field.was_required => (Some(codes::FIELD_TYPE), "has become optional; its field keeps its type"),
            _ => (None, ""),
        };
        if let Some(kind) = kind {
            self.keep(kind, &subject(owner, key), &field.pointer, what);
        }
        self.report_types(&field.later_types, || subject(owner, key), &field.pointer);
    }

    fn report_types(&mut self, later_types: &[LaterType], subject: impl FnOnce() -> String, pointer: &str) {
        if !later_types.is_empty() {
            let what = format!("has had {} types; the bindings take each", later_types.len() + 1);
            self.keep(codes::TYPE, &subject(), pointer, &what);
        }
    }

    fn attributes(&mut self, published: &mut Resource) {
        let today = self.today;
        let uses: Vec<_> = (published.attributes.iter())
            .map(|(name, old)| {
                let new = today.attributes.get(name)?;
                Some((old.types().position(|it| reads_alike(published, it, today, &new.ty))?, new))
            })
            .collect();
        for ((name, it), found) in published.attributes.iter_mut().zip(uses) {
            self.deprecate(&mut it.deprecated, found.is_none().then_some(Deprecation::Removed));
            self.take_types(&mut it.ty, &mut it.later_types, found.map(|(at, new)| (at, &new.ty)).as_slice());
            let Some((_, new)) = found else {
                self.keep(codes::ATTRIBUTE, name, "", codes::IS_GONE);
                continue;
            };
            it.identifier.clone_from(&new.identifier);
            (it.description, it.regions, it.pointer) =
                (new.description.clone(), new.regions.clone(), new.pointer.clone());
            self.report_types(&it.later_types, || name.clone(), &new.pointer);
        }
    }

    /// `uses` are today's types, each with the index of the published one that stands for it.
    fn take_types(&self, first: &mut Type, later_types: &mut [LaterType], uses: &[(usize, &Type)]) {
        let of = |index| uses.iter().filter(|(at, _)| *at == index).map(|(_, ty)| *ty).collect::<Vec<_>>();
        self.take_rules(first, of(0));
        for (later, sources) in later_types.iter_mut().zip((1..).map(of)) {
            later.is_current = !sources.is_empty();
            self.take_rules(&mut later.ty, sources);
        }
    }

    /// Gives each unnamed level of a type the rules that all of its sources have.
    fn take_rules<'a>(&'a self, ty: &mut Type, mut sources: Vec<&'a Type>) {
        let mut level = Some(ty);
        while let Some(ty) = level.filter(|ty| !sources.is_empty() && ty.name().is_none()) {
            sources.iter_mut().for_each(|source| *source = self.today.unaliased(source));
            let rules = common(sources.iter().map(|source| &source.constraints[..]));
            let earlier = Type { constraints: std::mem::replace(&mut ty.constraints, rules), ..Kind::Any.into() };
            ty.was_looser |= ty.lists_fewer_than(&earlier);
            ty.looseness.clone_from(&sources[0].looseness);
            sources = sources.iter().filter_map(|source| source.inner()).collect();
            level = ty.inner_mut();
        }
    }
}

/// The rules that every list has. One that holds on some paths only would refuse good values on the others.
fn common<'a>(mut lists: impl Iterator<Item = &'a [Constraint]>) -> Vec<Constraint> {
    let mut rules = lists.next().unwrap_or_default().to_vec();
    lists.for_each(|list| rules.retain(|rule| list.contains(rule)));
    rules
}
