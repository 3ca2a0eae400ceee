//! What code can use of a resource's module, read from its plan.

use super::idents::REST_FIELD;
use super::items::{self, Body};
use super::package::Package;
use super::plan::{Plan, Reads};
use super::types::{self, RustType};
use crate::emit::surface::{Item, Layer, Leaf, Member, Source, Surface, Surfaces};
use crate::ir::TypeName;
use crate::model::Resource;

impl Surfaces for Package<'_> {
    fn import_path(&self, type_name: &TypeName) -> Option<String> {
        Some(self.place(type_name)?.path())
    }

    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>> {
        let plan = Plan::new(type_name, resource, &self.place(type_name)?.type_name);
        Some(plan.items.iter().filter_map(|(&key, it)| Some((key, item(&plan, it)?))).collect())
    }
}

/// None for an alias, which is only a name of the collection that it stands for.
fn item<'m>(plan: &Plan<'m>, item: &items::Item<'m>) -> Option<Item<'m>> {
    let (mut members, mut companions) = (Vec::new(), Vec::new());
    let kind = match &item.body {
        Body::Struct(record) => {
            companions.push(("builder", record.builder.clone()));
            members.extend(record.fields.iter().map(|(property, it)| {
                let wrapper = it.wrapper(*property);
                let is_required = property.is_bare() && property.field.required;
                let source = Source::Property(property.key, property.later.map_or(0, |later| later.since));
                (source, Member { wrapper, is_required, ..member(plan, &it.name, &it.ty) })
            }));
            members.extend(record.rest.iter().map(|ty| (Source::OtherKeys, member(plan, REST_FIELD, ty))));
            "struct"
        }
        Body::Enum(variants) => {
            let unit = |name| Member::new(name, Leaf::Plain(String::new()));
            members.extend(variants.iter().map(|(name, it)| (Source::Value(&it.value), unit(name))));
            "string enum"
        }
        Body::Union(variants) => {
            members.extend(variants.iter().map(|(alternative, it)| {
                let wrapper = if it.is_boxed { "Box<_>" } else { "_" };
                (Source::Alternative(&alternative.label), Member { wrapper, ..member(plan, &it.name, &it.ty) })
            }));
            "enum"
        }
        Body::Newtype(ty) => {
            members.push((Source::Contents, member(plan, "0", ty)));
            "tuple struct"
        }
        Body::Alias(_) => return None,
    };
    if item.definition.is_none() {
        companions.push(("struct of attributes", plan.attributes_name.clone()));
        let mut versions = foldhash::HashMap::<&str, u32>::default();
        for accessor in &plan.accessors {
            let (Reads::Attribute(name, _) | Reads::Prefix(name)) = accessor.reads;
            let version = *versions.entry(name).and_modify(|it| *it += 1).or_default();
            let method = match &accessor.result {
                Some(ty) => member(plan, &accessor.name, ty),
                None => Member::new(&accessor.name, Leaf::Plain("Untyped".to_owned())),
            };
            members.push((Source::Attribute(name, version), method));
        }
    }
    Some(Item { kind, name: item.name.clone(), companions, members: members.into_iter().collect(), choices_of: None })
}

fn member<'m>(plan: &Plan<'m>, identifier: &str, ty: &RustType<'m>) -> Member<'m> {
    let (mut layers, mut ty, mut alias) = (Vec::new(), ty, None);
    loop {
        layers.extend(ty.layers.iter().map(|&layer| Layer {
            form: if layer == types::Layer::List { "List<_>" } else { "Map<_>" },
            alias: alias.take(),
        }));
        let leaf = match ty.leaf {
            types::Leaf::Item(key) => match &plan.items[key] {
                // A model that was edited by hand could have a circle of aliases.
                items::Item { body: Body::Alias(aliased), name, .. }
                    if layers.len() < 64 && !aliased.layers.is_empty() =>
                {
                    (ty, alias) = (aliased, Some(name.clone()));
                    continue;
                }
                _ => Leaf::Item(key),
            },
            leaf => Leaf::Plain(super::print::spell(plan, &RustType { layers: Vec::new(), leaf }).replace("cfn::", "")),
        };
        return Member { layers, ..Member::new(identifier, leaf) };
    }
}
