//! Prints the line or two of Rust that `explain` shows for a resource or a property.

use super::record;
use crate::languages::rust::items::{ItemBody, ItemMember, TypedProperty};
use crate::languages::rust::plan::{ModulePlan, ROOT, RUNTIME};
use crate::model::Type;

pub(in crate::languages::rust) fn describe(plan: &ModulePlan<'_>, path: &[&str]) -> Option<String> {
    if path.is_empty() {
        return Some(format!(
            "{}::{} // feature \"{}\"",
            plan.place.service_path(),
            plan.name(ROOT),
            plan.place.feature
        ));
    }
    let mut lines = Vec::new();
    if let Some((owner, field, member)) = find(plan, path) {
        let ty = record::field_type(field, member, &plan.spell(member.ty));
        lines.push(format!("pub {}: {ty} // in {}", member.name, plan.name(owner)));
        lines.extend(definition(plan, member.ty));
    }
    if let Some(accessor) = plan.accessors_of(&path.join(".")).next() {
        let result = plan.spell_result(accessor.ty);
        lines.push(format!("pub fn {}(&self) -> Expr<{result}> // on its handle", accessor.name));
    }
    (!lines.is_empty()).then(|| lines.join("\n").replace(RUNTIME, ""))
}

/// Finds the field for the property at a path of keys, and the name of the struct that has the field.
fn find<'p>(plan: &'p ModulePlan<'_>, path: &[&str]) -> Option<(&'p str, TypedProperty<'p>, &'p ItemMember<'p>)> {
    let (owner, _) = plan.resource.field_at(path)?;
    let ItemBody::Struct(body) = &plan.items.get(owner)?.body else { return None };
    let (property, member) = body.fields.iter().find(|(property, _)| Some(&property.key) == path.last())?;
    Some((owner, *property, member))
}

/// A one-line definition of the named type inside `ty`. None for a struct, whose fields the user can ask about one by
/// one.
fn definition(plan: &ModulePlan<'_>, ty: &Type) -> Option<String> {
    const MOST_VARIANTS: usize = 6;
    let id = ty.leaf().name()?;
    let name = plan.name(id);
    let variants: Vec<_> = match &plan.items[id].body {
        ItemBody::Struct(_) => return None,
        ItemBody::Alias(ty) => return Some(format!("pub type {name} = {};", plan.spell(ty))),
        ItemBody::Newtype(ty) => return Some(format!("pub struct {name}(pub {});", plan.spell(ty))),
        ItemBody::Enum(variants) => variants.iter().map(|(variant, _)| variant.clone()).collect(),
        ItemBody::Union(variants) => {
            variants.iter().map(|(_, variant)| format!("{}({})", variant.name, plan.spell(variant.ty))).collect()
        }
    };
    Some(format!("pub enum {name} {{ {}, .. }}", variants[..variants.len().min(MOST_VARIANTS)].join(", ")))
}
