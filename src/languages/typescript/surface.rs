//! Tells `diff` which names and types of a resource's class users' code can depend on.

use std::collections::BTreeMap;

use super::package::Package;
use super::plan::{ClassPlan, Interface};
use super::speller::Speller;
use crate::emit::surface::{Item, Leaf, Member, ROOT, Source, Surface, Surfaces};
use crate::ir::TypeName;
use crate::languages::surface;
use crate::model::{Resource, Shape, Type};

/// The version number given to the fields of the reference getter, so that they differ from the getters of the same
/// attributes.
const IN_REFERENCE: u32 = u32::MAX;

impl Surfaces for Package<'_> {
    fn import_path(&self, type_name: &TypeName) -> Option<String> {
        self.class(type_name).map(|class| format!("{}.{}", class.subpath, class.name.text))
    }

    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>> {
        let plan = ClassPlan::new(type_name, resource, self.class(type_name)?.clone());
        let items = plan.items.iter().filter_map(|(&key, item)| {
            let (kind, members) = match (&item.interface, &item.definition.shape) {
                (Some(interface), _) => ("record", props(&plan, interface)),
                (None, Shape::Enum(listed)) => {
                    let value = |value| (Source::Value(value), Member::new(value, Leaf::Plain(String::new())));
                    ("enum", listed.values.iter().map(|entry| value(entry.value.as_str())).collect())
                }
                (None, Shape::Union(union)) => {
                    let alternatives = union.alternatives.iter().map(|form| (&*form.label, &form.ty));
                    let members =
                        alternatives.map(|(label, ty)| (Source::Alternative(label), member(&plan, label, ty)));
                    ("union", members.collect())
                }
                (None, Shape::Alias(alias)) if alias.is_recursive => {
                    ("alias", [(Source::Contents, member(&plan, "", &alias.ty))].into())
                }
                // An alias is left out, since code can use the collection in its place.
                (None, Shape::Alias(_) | Shape::Record(_)) => return None,
            };
            let choices_of = item.interface.as_ref().map(|interface| interface.record);
            Some((key, Item { kind, name: item.name.clone(), companions: Vec::new(), members, choices_of }))
        });
        Some(items.chain([(ROOT, class(&plan))]).collect())
    }
}

fn class<'m>(plan: &ClassPlan<'m>) -> Item<'m> {
    let mut members = props(plan, &plan.root);
    for (prop, name) in plan.root.props.iter().zip(&plan.members).filter(|(prop, name)| prop.name != **name) {
        members
            .entry(Source::Property(prop.key, 0))
            .and_modify(|member| member.identifier = format!("{} ({name})", prop.name));
    }
    for versions in plan.getters.chunk_by(|a, b| a.key == b.key) {
        members.extend(versions.iter().zip(0..).map(|(getter, version)| {
            let result = Leaf::Plain(Speller::inside(plan).attribute(getter.ty).to_owned());
            (Source::Attribute(getter.key, version), Member::new(&getter.name, result))
        }));
    }
    if let Some(reference) = &plan.reference {
        members.extend(reference.fields.iter().map(|(name, field)| {
            let member = Member::new(format!("{}.{name}", reference.getter), Leaf::Plain("string".to_owned()));
            (Source::Attribute(field.key, IN_REFERENCE), member)
        }));
    }
    let companions = vec![("type of the props", plan.class.props.text.clone())];
    Item { kind: "class", name: plan.class.name.text.clone(), companions, members, choices_of: Some(plan.root.record) }
}

fn props<'m>(plan: &ClassPlan<'m>, interface: &Interface<'m>) -> BTreeMap<Source<'m>, Member<'m>> {
    let mut members = BTreeMap::new();
    for prop in &interface.props {
        let (field, member) = (prop.field, |ty| member(plan, &prop.name, ty));
        let wrapper = if field.required || field.was_required { "_" } else { "_ | undefined" };
        let first = Member { wrapper, is_required: field.required, ..member(&field.ty) };
        members.insert(Source::Property(prop.key, 0), first);
        members
            .extend(field.later_types.iter().map(|later| (Source::Property(prop.key, later.since), member(&later.ty))));
    }
    members.extend(interface.record.other_keys.iter().map(|ty| (Source::OtherKeys, member(plan, "[key: string]", ty))));
    members
}

fn member<'m>(plan: &ClassPlan<'m>, identifier: &str, ty: &'m Type) -> Member<'m> {
    let spell = |ty: &Type| Speller::inside(plan).literal(ty);
    surface::member(plan.resource, identifier, ty, ["Array<_>", "Record<string, _>"], spell)
}
