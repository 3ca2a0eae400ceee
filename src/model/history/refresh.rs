//! Updates each published member from today's schema, as far as that breaks no code written against an earlier release.
//!
//! A published type that is paired with none of today's types stays exactly as it was.

use super::codes;
use super::forms::Form;
use super::grow::Pairs;
use super::kept::{Kept, agreed_update, subject};
use crate::base::text::quoted;
use crate::ir::loss::LossKind;
use crate::model::choices;
use crate::model::pairing::{ROOT, fits, reads_alike};
use crate::model::{
    Constraint, Definition, Deprecation, EnumValue, Field, Kind, LaterType, Record, Resource, Shape, Type,
};

/// Returns what is kept for earlier releases, and whether any member's deprecation changed.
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
    /// The generation of the members that this release adds.
    generation: u32,
    has_handlers: bool,
    kept: Vec<Kept>,
    has_changed: bool,
}

impl Refresher<'_> {
    fn keep(&mut self, kind: &'static LossKind, subject: &str, pointer: &str, what: &str) {
        self.kept.push(Kept::new(kind, subject, pointer, what));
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
        published.handlers.clone_from(&today.handlers);
        published.primary_identifier.clone_from(&today.primary_identifier);
        published.cannot_be_created = today.cannot_be_created;
        match (&mut published.tags, &today.tags) {
            (Some(tags), None) => tags.deprecated = Some(Deprecation::Removed),
            (tags, _) => tags.clone_from(&today.tags),
        }
        for prefix in &today.type_prefixes {
            published.type_prefixes.extend((!published.type_prefixes.contains(prefix)).then(|| prefix.clone()));
        }
        for open in &today.attribute_prefixes {
            let is_new = published.attribute_prefixes.iter().all(|known| known.prefix != open.prefix);
            published.attribute_prefixes.extend(is_new.then(|| open.clone()));
        }
    }

    fn definition(&mut self, published: &mut Resource, name: &str, sources: &[&Type], pairs: &Pairs<'_>) {
        let today = self.today;
        // If several of today's types share the published one, the type of the same name supplies its description.
        let mut named: Vec<_> = sources.iter().filter_map(|ty| Some((ty.name()?, today.definition(ty)?))).collect();
        named.sort_by_key(|&(own, _)| (own != name, own));
        let pointer = named.first().map_or("", |(_, first)| first.pointer.as_str());
        for &(own, source) in named.iter().filter(|(own, _)| *own != name && pairs.names.get(own) == Some(name)) {
            self.keep(codes::NAME, own, &source.pointer, &format!("is published as `{name}`"));
        }
        let records: Vec<_> = named.iter().filter_map(|(own, _)| today.record(own)).collect();
        self.record(published, name, &records, pointer);

        let Some(definition) = published.types.get_mut(name) else { return };
        if let Some(&(own, first)) = named.first() {
            definition.description.clone_from(&first.description);
            definition.pointer.clone_from(&first.pointer);
            definition.instead_of = first.instead_of.clone().filter(|_| own == name);
            if own == name {
                definition.renamed_from.clone_from(&first.renamed_from);
            }
        }
        let rules = common(sources.iter().map(|ty| today.definition(ty).map_or(&[][..], Definition::constraints)));
        match &mut definition.shape {
            Shape::Record(_) => {}
            Shape::Enum(published) => {
                published.constraints = rules;
                for EnumValue { value, deprecated, .. } in &mut published.values {
                    let lists = |ty: &&Type| matches!(today.shape(ty), Some(Shape::Enum(new)) if new.lists(value));
                    self.deprecate(deprecated, (!sources.iter().any(lists)).then_some(Deprecation::Removed));
                    if deprecated.is_some() {
                        let what = format!("no longer lists {}; the value is kept, deprecated", quoted(value));
                        self.keep(codes::VALUE, name, pointer, &what);
                    }
                }
            }
            Shape::Union(published) => {
                // If today's type is no longer a union, its constraints belong to the one alternative that stands for
                // it.
                let is_union = |ty: &&Type| matches!(today.shape(ty), Some(Shape::Union(_)));
                published.constraints = if sources.iter().all(is_union) { rules } else { Vec::new() };
                for (index, alternative) in published.alternatives.iter_mut().enumerate() {
                    let forms: &[Form] = pairs.forms.get(&(name.to_owned(), index)).map_or(&[], |forms| forms);
                    self.deprecate(&mut alternative.deprecated, forms.is_empty().then_some(Deprecation::Removed));
                    self.take_rules(&mut alternative.ty, forms.iter().map(|form| form.ty).collect());
                    if let Some(source) = forms.iter().find_map(|form| form.alternative) {
                        (alternative.description, alternative.pointer) =
                            (source.description.clone(), source.pointer.clone());
                    } else if forms.is_empty() {
                        let what =
                            format!("no longer has the alternative `{}`; it is kept, deprecated", alternative.label);
                        self.keep(codes::ALTERNATIVE, name, pointer, &what);
                    }
                }
            }
            Shape::Alias(alias) => self.take_rules(&mut alias.ty, sources.to_vec()),
        }
    }

    fn record(&mut self, published: &mut Resource, name: &str, sources: &[&Record], pointer: &str) {
        let Some(record) = published.record(name).filter(|_| !sources.is_empty()) else { return };
        // First decide which version of each field's type stands for today's, because the updates below change the
        // types.
        let uses: Vec<Vec<(usize, &Field)>> = (record.fields.iter())
            .map(|(key, old)| {
                let version = |new: &Field| old.types().position(|ty| fits(published, ty, self.today, &new.ty));
                let declared = sources.iter().filter_map(|source| source.fields.get(key));
                declared.filter_map(|new| Some((version(new)?, new))).collect()
            })
            .collect();
        let mut free_keys = sources.iter().filter_map(|source| source.other_keys.as_ref());
        let are_free_keys_retyped = (record.other_keys.as_ref())
            .is_some_and(|old| old.kind != Kind::Any && free_keys.any(|new| !fits(published, old, self.today, new)));
        let Some(record) = published.record_mut(name) else { return };
        let mut earlier = sources.iter().any(|source| !source.constraints.is_empty()).then(|| record.clone());
        earlier.iter_mut().for_each(|earlier| earlier.fields.retain(|_, field| field.since < self.generation));
        for ((key, field), uses) in record.fields.iter_mut().zip(uses) {
            let is_demanded = uses.len() == sources.len()
                && uses.iter().all(|(_, new)| new.required && new.read_only == field.read_only);
            self.field(field, &uses, is_demanded);
            if !field.read_only {
                self.report_field(field, &subject(name, key), pointer);
            }
        }
        record.constraints = common(sources.iter().map(|source| &source.constraints[..]));
        // A record that this release adds has no earlier version that today's constraints could be stricter than.
        let earlier = earlier.filter(|earlier| !earlier.fields.is_empty() || earlier.constraints != record.constraints);
        record.was_looser |= earlier.is_some_and(|earlier| choices::are_stricter(record, &earlier));
        if let Some(other_keys) = &mut record.other_keys {
            let open: Vec<_> = sources.iter().filter_map(|source| source.other_keys.as_ref()).collect();
            let name = if name == ROOT { "Properties" } else { name };
            if open.is_empty() {
                self.keep(codes::OPEN, name, pointer, "no longer takes other keys; it is kept open");
            } else if are_free_keys_retyped {
                // Today's constraints are about values of another type, so the published type does not get them.
                let what = "takes another type of value under its other keys; the bindings keep the earlier type";
                self.keep(codes::TYPE, name, pointer, what);
            } else {
                self.take_rules(other_keys, open);
            }
        }
    }

    fn field(&mut self, field: &mut Field, uses: &[(usize, &Field)], is_demanded: bool) {
        let all = |holds: fn(&Field) -> bool| uses.iter().all(|(_, new)| holds(new));
        let why = match uses {
            [] => Some(Deprecation::Removed),
            _ if !field.read_only && all(|new| new.read_only) => Some(Deprecation::ReadOnly),
            _ => all(|new| new.deprecated.is_some()).then_some(Deprecation::Marked),
        };
        self.deprecate(&mut field.deprecated, why);
        // A field with several types has a member for each in the bindings, so none of those members can be required.
        let is_required = field.required && is_demanded && field.later_types.is_empty();
        field.was_required |= field.required && !is_required;
        (field.required, field.now_required) = (is_required, is_demanded && !is_required);
        let types = Vec::from_iter(uses.iter().map(|(version, source)| (*version, &source.ty)));
        self.take_types(&mut field.ty, &mut field.later_types, &types);

        let Some(&(_, first)) = uses.first() else { return };
        field.update = agreed_update(uses.iter().map(|(_, new)| new.update), field.update, self.has_handlers);
        field.write_only = all(|new| new.write_only);
        field.constraints = common(uses.iter().map(|(_, new)| &new.constraints[..]));
        field.description.clone_from(&first.description);
        field.default.clone_from(&first.default);
        field.identifier =
            first.identifier.clone().filter(|_| uses.iter().all(|(_, new)| new.identifier == first.identifier));
        field.regions.clone_from(&first.regions);
        field.pointer.clone_from(&first.pointer);
    }

    fn report_field(&mut self, field: &Field, subject: &str, owner_pointer: &str) {
        let mut keep = |kind, what| self.keep(kind, subject, &field.pointer, what);
        match field.deprecated {
            Some(Deprecation::Removed) => return self.keep(codes::PROPERTY, subject, owner_pointer, codes::IS_REMOVED),
            Some(Deprecation::ReadOnly) => keep(codes::PROPERTY, "has become read-only; it is kept as an input"),
            _ if field.now_required => keep(codes::OPTIONAL, codes::IS_REQUIRED),
            _ if field.was_required => keep(codes::FIELD_TYPE, "has become optional; its field keeps its type"),
            _ => {}
        }
        self.report_types(&field.later_types, subject, &field.pointer);
    }

    fn report_types(&mut self, later_types: &[LaterType], subject: &str, pointer: &str) {
        if !later_types.is_empty() {
            let what = format!("has had {} types; the bindings take each of them", later_types.len() + 1);
            self.keep(codes::TYPE, subject, pointer, &what);
        }
    }

    fn attributes(&mut self, published: &mut Resource) {
        let today = self.today;
        let uses: Vec<_> = (published.attributes.iter())
            .map(|(name, old)| {
                let new = today.attributes.get(name)?;
                Some((old.types().position(|ty| reads_alike(published, ty, today, &new.ty))?, new))
            })
            .collect();
        for ((name, attribute), found) in published.attributes.iter_mut().zip(uses) {
            self.deprecate(&mut attribute.deprecated, found.is_none().then_some(Deprecation::Removed));
            let current = found.map(|(version, new)| (version, &new.ty));
            self.take_types(&mut attribute.ty, &mut attribute.later_types, current.as_slice());
            let Some((_, new)) = found else {
                self.keep(codes::ATTRIBUTE, name, "", codes::IS_REMOVED);
                continue;
            };
            attribute.identifier.clone_from(&new.identifier);
            (attribute.description, attribute.regions, attribute.pointer) =
                (new.description.clone(), new.regions.clone(), new.pointer.clone());
            self.report_types(&attribute.later_types, name, &new.pointer);
        }
    }

    /// Updates each version of a member's type. `uses` are today's types, each with the index of its published version.
    fn take_types(&self, first: &mut Type, later_types: &mut [LaterType], uses: &[(usize, &Type)]) {
        let of = |index| uses.iter().filter(|(at, _)| *at == index).map(|(_, ty)| *ty).collect::<Vec<_>>();
        self.take_rules(first, of(0));
        for (later, sources) in later_types.iter_mut().zip((1..).map(of)) {
            later.is_current = !sources.is_empty();
            self.take_rules(&mut later.ty, sources);
        }
    }

    /// Gives each unnamed level of a type the constraints that all of its `sources` have.
    fn take_rules<'a>(&'a self, ty: &mut Type, mut sources: Vec<&'a Type>) {
        let mut level = Some(ty);
        while let Some(ty) = level.filter(|ty| !sources.is_empty() && ty.name().is_none()) {
            sources.iter_mut().for_each(|source| *source = self.today.unaliased(source));
            let rules = common(sources.iter().map(|source| &source.constraints[..]));
            let earlier = Type { constraints: std::mem::replace(&mut ty.constraints, rules), ..Kind::Any.into() };
            ty.was_looser |= ty.lists_fewer_than(&earlier);
            ty.insertion_order = sources.iter().any(|source| source.insertion_order);
            ty.global_tag = sources.iter().all(|source| source.global_tag);
            ty.looseness.clone_from(&sources[0].looseness);
            sources = sources.iter().filter_map(|source| source.inner()).collect();
            level = ty.inner_mut();
        }
    }
}

/// The constraints that are in every list. A constraint that holds on only some paths would refuse valid values on the
/// others.
fn common<'a>(mut lists: impl Iterator<Item = &'a [Constraint]>) -> Vec<Constraint> {
    let mut rules = lists.next().unwrap_or_default().to_vec();
    lists.for_each(|list| rules.retain(|rule| list.contains(rule)));
    rules
}
