//! A line or two of Rust about one resource or property.

use super::{RUNTIME, record, resource, spell};
use crate::languages::rust::items::{Body, Member, Property};
use crate::languages::rust::package::CratePath;
use crate::languages::rust::plan::{Accessor, Plan, ROOT, Reads};
use crate::languages::rust::types::{Leaf, RustType};

pub(crate) fn describe(plan: &Plan<'_>, place: &CratePath, path: &[&str]) -> Option<String> {
    if path.is_empty() {
        let (module, name) = (place.service_path(), plan.name(ROOT));
        return Some(format!("{module}::{name} // feature \"{}\"", place.feature));
    }
    let mut lines = Vec::new();
    if let Some((owner, field, member)) = find(plan, path) {
        let ty = record::field_type(field, member, &spell(plan, &member.ty));
        lines.push(format!("pub {}: {ty} // in {}", member.name, plan.name(owner)));
        lines.extend(definition(plan, &member.ty));
    }
    let name = path.join(".");
    let accessor =
        plan.accessors.iter().find(|accessor| matches!(accessor.reads, Reads::Attribute(read, _) if read == name));
    let signature =
        |accessor: &Accessor<'_>| format!("{}(&self) -> {}", accessor.name, resource::result(plan, accessor));
    lines.extend(accessor.map(|accessor| format!("pub fn {} // on its handle", signature(accessor))));
    (!lines.is_empty()).then(|| lines.join("\n").replace(RUNTIME, ""))
}

/// The item that has the property at a path, and its field there.
fn find<'p>(plan: &'p Plan<'_>, path: &[&str]) -> Option<(&'p str, Property<'p>, &'p Member<'p>)> {
    let (owner, _) = plan.resource.field_at(path)?;
    let Body::Struct(body) = &plan.items.get(owner)?.body else { return None };
    let (property, member) = body.fields.iter().find(|(property, _)| Some(&property.key) == path.last())?;
    Some((owner, *property, member))
}

/// The type that a field names, unless it is a struct, whose fields have paths of their own.
fn definition(plan: &Plan<'_>, ty: &RustType<'_>) -> Option<String> {
    const MOST_VARIANTS: usize = 6;
    let Leaf::Item(id) = ty.leaf else { return None };
    let name = plan.name(id);
    let variants: Vec<_> = match &plan.items[id].body {
        Body::Struct(_) => return None,
        Body::Alias(ty) => return Some(format!("pub type {name} = {};", spell(plan, ty))),
        Body::Newtype(ty) => return Some(format!("pub struct {name}(pub {});", spell(plan, ty))),
        Body::Enum(variants) => variants.iter().map(|(variant, _)| variant.clone()).collect(),
        Body::Union(variants) => {
            variants.iter().map(|(_, variant)| format!("{}({})", variant.name, spell(plan, &variant.ty))).collect()
        }
    };
    Some(format!("pub enum {name} {{ {}, .. }}", variants[..variants.len().min(MOST_VARIANTS)].join(", ")))
}
