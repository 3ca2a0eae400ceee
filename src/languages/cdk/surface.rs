//! Tells `diff` which names and types of a resource's class users' code can depend on.

use std::collections::BTreeMap;

use super::Dialect;
use super::plan::{ClassPlan, Interface};
use crate::emit::surface::{Item, Leaf, Member, ROOT, Source, Surface};
use crate::languages::surface;
use crate::model::{Shape, Type};

/// The named types of a class, and the class itself. `finish` adds what only the language's class has.
pub(in crate::languages) fn of_class<'m, D: Dialect>(
    plan: &ClassPlan<'m, D>,
    finish: impl FnOnce(&mut Item<'m>),
) -> Surface<'m> {
    let items = plan.items.iter().filter_map(|(&key, item)| {
        let (kind, members) = match (&item.interface, &item.definition.shape) {
            (Some(interface), _) => ("record", props(plan, interface)),
            (None, Shape::Enum(listed)) => {
                let value = |value| (Source::Value(value), Member::new(value, Leaf::Plain(String::new())));
                ("enum", listed.values.iter().map(|entry| value(entry.value.as_str())).collect())
            }
            (None, Shape::Union(union)) => {
                let alternatives = union.alternatives.iter().map(|form| (&*form.label, &form.ty));
                let members = alternatives.map(|(label, ty)| (Source::Alternative(label), member(plan, label, ty)));
                ("union", members.collect())
            }
            (None, Shape::Alias(alias)) if alias.is_recursive => {
                ("alias", [(Source::Contents, member(plan, "", &alias.ty))].into())
            }
            // An alias is left out, since code can use the collection in its place.
            (None, Shape::Alias(_) | Shape::Record(_)) => return None,
        };
        let choices_of = item.interface.as_ref().filter(|_| D::STATES_CHOICES).map(|interface| interface.record);
        Some((key, Item { kind, name: item.name.clone(), companions: Vec::new(), members, choices_of }))
    });
    let mut root = class(plan);
    finish(&mut root);
    items.chain([(ROOT, root)]).collect()
}

fn class<'m, D: Dialect>(plan: &ClassPlan<'m, D>) -> Item<'m> {
    let mut members = props(plan, &plan.root);
    for (prop, name) in plan.root.props.iter().zip(&plan.members).filter(|(prop, name)| prop.name != **name) {
        members
            .entry(Source::Property(prop.key, 0))
            .and_modify(|member| member.identifier = format!("{} ({name})", prop.name));
    }
    for versions in plan.getters.chunk_by(|a, b| a.key == b.key) {
        members.extend(versions.iter().zip(0..).map(|(getter, version)| {
            let result = Leaf::Plain(D::attribute_type(plan, getter.ty).to_owned());
            (Source::Attribute(getter.key, version), Member::new(&getter.name, result))
        }));
    }
    let companions = vec![("type of the props", plan.class.props.text.clone())];
    let choices_of = D::STATES_CHOICES.then_some(plan.root.record);
    Item { kind: "class", name: plan.class.name.text.clone(), companions, members, choices_of }
}

fn props<'m, D: Dialect>(plan: &ClassPlan<'m, D>, interface: &Interface<'m>) -> BTreeMap<Source<'m>, Member<'m>> {
    let mut members = BTreeMap::new();
    for prop in &interface.props {
        let (field, member) = (prop.field, |ty| member(plan, &prop.name, ty));
        let wrapper = if field.required || field.was_required { "_" } else { D::OPTIONAL };
        let first = Member { wrapper, is_required: field.required, ..member(&field.ty) };
        members.insert(Source::Property(prop.key, 0), first);
        members
            .extend(field.later_types.iter().map(|later| (Source::Property(prop.key, later.since), member(&later.ty))));
    }
    members.extend(interface.record.other_keys.iter().map(|ty| (Source::OtherKeys, member(plan, D::OTHER_KEYS, ty))));
    members
}

fn member<'m, D: Dialect>(plan: &ClassPlan<'m, D>, identifier: &str, ty: &'m Type) -> Member<'m> {
    let spell = |ty: &Type| D::literal_type(plan, ty);
    surface::member(plan.resource, identifier, ty, D::COLLECTIONS, spell)
}
