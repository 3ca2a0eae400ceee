//! What code can use of a resource's class, read from its plan.

use std::collections::BTreeMap;

use super::package::Package;
use super::plan::{Interface, Plan};
use super::print::types::Speller;
use crate::emit::surface::{Item, Layer, Leaf, Member, ROOT, Source, Surface, Surfaces};
use crate::ir::TypeName;
use crate::model::{Kind, Resource, Shape, Type};

/// Sets the fields of the reference apart from the getters of the attributes that they read.
const IN_REFERENCE: u32 = u32::MAX;

impl Surfaces for Package<'_> {
    fn import_path(&self, type_name: &TypeName) -> Option<String> {
        self.class(type_name).map(|class| format!("{}.{}", class.subpath, class.name.text))
    }

    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>> {
        let plan = Plan::new(type_name, resource, self.class(type_name)?.clone());
        let items = plan.items.iter().filter_map(|(&key, it)| {
            let (kind, members) = match (&it.interface, &it.definition.shape) {
                (Some(interface), _) => ("record", props(&plan, interface)),
                (None, Shape::Enum(it)) => {
                    let value = |value| (Source::Value(value), Member::new(value, Leaf::Plain(String::new())));
                    ("enum", it.values.iter().map(|it| value(it.value.as_str())).collect())
                }
                (None, Shape::Union(it)) => {
                    let each = it.alternatives.iter();
                    (
                        "union",
                        each.map(|it| (Source::Alternative(&it.label), member(&plan, &it.label, &it.ty))).collect(),
                    )
                }
                (None, Shape::Alias(it)) if it.is_recursive => {
                    ("alias", [(Source::Contents, member(&plan, "", &it.ty))].into())
                }
                // It is only a name of the collection that it stands for.
                (None, Shape::Alias(_) | Shape::Record(_)) => return None,
            };
            let choices_of = it.interface.as_ref().map(|interface| interface.record);
            Some((key, Item { kind, name: it.name.clone(), companions: Vec::new(), members, choices_of }))
        });
        Some(items.chain([(ROOT, class(&plan))]).collect())
    }
}

fn class<'m>(plan: &Plan<'m>) -> Item<'m> {
    let mut members = props(plan, &plan.root);
    for (prop, name) in plan.root.props.iter().zip(&plan.members).filter(|(prop, name)| prop.name != **name) {
        members.entry(Source::Property(prop.key, 0)).and_modify(|it| it.identifier = format!("{} ({name})", prop.name));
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

fn props<'m>(plan: &Plan<'m>, interface: &Interface<'m>) -> BTreeMap<Source<'m>, Member<'m>> {
    let mut members = BTreeMap::new();
    for prop in &interface.props {
        let (field, member) = (prop.field, |ty| member(plan, &prop.name, ty));
        let wrapper = if field.required || field.was_required { "_" } else { "_ | undefined" };
        members.insert(
            Source::Property(prop.key, 0),
            Member { wrapper, is_required: field.required, ..member(&field.ty) },
        );
        members.extend(field.later_types.iter().map(|it| (Source::Property(prop.key, it.since), member(&it.ty))));
    }
    members.extend(interface.record.other_keys.iter().map(|ty| (Source::OtherKeys, member(plan, "[key: string]", ty))));
    members
}

fn member<'m>(plan: &Plan<'m>, identifier: &str, mut ty: &'m Type) -> Member<'m> {
    let (mut layers, mut alias) = (Vec::new(), None);
    let leaf = loop {
        match &ty.kind {
            Kind::List { items: inner } | Kind::Map { values: inner } => {
                let form = if matches!(ty.kind, Kind::List { .. }) { "Array<_>" } else { "Record<string, _>" };
                layers.push(Layer { form, alias: alias.take() });
                ty = inner;
            }
            Kind::Named { name } => match &plan.items[name.as_str()].definition.shape {
                Shape::Alias(it) if !it.is_recursive => {
                    (ty, alias) = (&it.ty, Some(plan.items[name.as_str()].name.clone()))
                }
                _ => break Leaf::Item(name),
            },
            scalar => break Leaf::Plain(Speller::inside(plan).literal(&scalar.clone().into())),
        }
    };
    Member { layers, literals_of: Some(ty), ..Member::new(identifier, leaf) }
}
