//! Tells `diff` which names and types of a resource's module users' code can depend on.

use super::idents::REST_FIELD;
use super::items::{ItemBody, ModuleItem};
use super::package::Package;
use super::plan::{ModulePlan, RUNTIME, Reads};
use crate::emit::surface::{Item, Leaf, Member, Source, Surface, Surfaces};
use crate::ir::TypeName;
use crate::languages::surface;
use crate::model::{Resource, Type};

impl Surfaces for Package<'_> {
    fn import_path(&self, type_name: &TypeName) -> Option<String> {
        Some(self.place(type_name)?.path())
    }

    fn feature(&self, type_name: &TypeName) -> Option<&str> {
        Some(&self.place(type_name)?.feature)
    }

    fn surface<'m>(&self, type_name: &'m TypeName, resource: &'m Resource) -> Option<Surface<'m>> {
        let plan = ModulePlan::new(type_name, resource, self.place(type_name)?.clone());
        Some(plan.items.iter().filter_map(|(&key, planned)| Some((key, item(&plan, planned)?))).collect())
    }
}

/// Describes one item. None for an alias, since code can use the collection in its place.
fn item<'m>(plan: &ModulePlan<'m>, item: &ModuleItem<'m>) -> Option<Item<'m>> {
    let (mut members, mut companions) = (Vec::new(), Vec::new());
    let kind = match &item.body {
        ItemBody::Struct(record) => {
            companions.push(("builder", record.builder.clone()));
            members.extend(record.fields.iter().map(|(property, field)| {
                let wrapper = field.wrapper(*property);
                let is_required = property.is_bare() && property.field.required;
                let source = Source::Property(property.key, property.later.map_or(0, |later| later.since));
                (source, Member { wrapper, is_required, ..member(plan, &field.name, field.ty) })
            }));
            members.extend(record.rest.iter().map(|ty| (Source::OtherKeys, member(plan, REST_FIELD, ty))));
            "struct"
        }
        ItemBody::Enum(variants) => {
            let unit = |name| Member::new(name, Leaf::Plain(String::new()));
            members.extend(variants.iter().map(|(name, listed)| (Source::Value(&listed.value), unit(name))));
            "string enum"
        }
        ItemBody::Union(variants) => {
            members.extend(variants.iter().map(|(alternative, variant)| {
                let wrapper = if variant.is_boxed { "Box<_>" } else { "_" };
                (Source::Alternative(&alternative.label), Member { wrapper, ..member(plan, &variant.name, variant.ty) })
            }));
            "enum"
        }
        ItemBody::Newtype(ty) => {
            members.push((Source::Contents, member(plan, "0", ty)));
            "tuple struct"
        }
        ItemBody::Alias(_) => return None,
    };
    if item.definition.is_none() {
        companions.push(("struct of attributes", plan.attributes_name.clone()));
        let mut versions = foldhash::HashMap::<&str, u32>::default();
        for accessor in &plan.accessors {
            let (Reads::Attribute(name, _) | Reads::Prefix(name)) = accessor.reads;
            let version = *versions.entry(name).and_modify(|count| *count += 1).or_default();
            let method = Member::new(&accessor.name, Leaf::Plain(plan.spell_result(accessor.ty).replace(RUNTIME, "")));
            members.push((Source::Attribute(name, version), method));
        }
    }
    Some(Item { kind, name: item.name.clone(), companions, members: members.into_iter().collect(), choices_of: None })
}

fn member<'m>(plan: &ModulePlan<'m>, identifier: &str, ty: &'m Type) -> Member<'m> {
    let spell = |ty: &Type| plan.spell(ty).replace(RUNTIME, "");
    Member { literals_of: None, ..surface::member(plan.resource, identifier, ty, ["List<_>", "Map<_>"], spell) }
}
