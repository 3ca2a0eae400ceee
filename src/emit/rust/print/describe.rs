//! A line or two of Rust about one resource or property.

use super::{RUNTIME, record, resource, spell};
use crate::emit::rust::items::{Body, Member, Property};
use crate::emit::rust::package::CratePath;
use crate::emit::rust::plan::{Plan, ROOT, Reads};
use crate::emit::rust::types::{Leaf, RustType};

pub(in crate::emit::rust) fn describe(plan: &Plan<'_>, place: &CratePath, path: &[&str]) -> Option<String> {
    if path.is_empty() {
        let (module, name) = (place.service_path(), plan.name(ROOT));
        return Some(format!("{module}::{name} // feature \"{}\"", place.feature));
    }
    let mut lines = Vec::new();
    if let Some((owner, field, member)) = find(plan, path) {
        let ((before, after), ty) = (record::wrapping(field, member), spell(plan, &member.ty));
        let setter = member.natural.as_ref().map(|natural| format!(", set by {natural}")).unwrap_or_default();
        lines.push(format!("pub {}: {before}{ty}{after} // in {}{setter}", member.name, plan.name(owner)));
        lines.extend(definition(plan, &member.ty));
    }
    let name = path.join(".");
    let accessor = plan.accessors.iter().find(|it| matches!(it.reads, Reads::Attribute(read, _) if read == name));
    lines.extend(accessor.map(|it| {
        format!(
            "pub fn {}(&self) -> {} // on its handle",
            it.natural.as_ref().unwrap_or(&it.name),
            resource::result(plan, it)
        )
    }));
    (!lines.is_empty()).then(|| lines.join("\n").replace(RUNTIME, ""))
}

/// The item that has the property at a path, and its field there.
fn find<'p>(plan: &'p Plan<'_>, path: &[&str]) -> Option<(&'p str, Property<'p>, &'p Member<'p>)> {
    let (owner, _) = plan.resource.field_at(path)?;
    let Body::Struct(body) = &plan.items.get(owner)?.body else { return None };
    let (property, member) = body.fields.iter().find(|(it, _)| Some(&it.key) == path.last())?;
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
            variants.iter().map(|(_, it)| format!("{}({})", it.name, spell(plan, &it.ty))).collect()
        }
    };
    Some(format!("pub enum {name} {{ {}, .. }}", variants[..variants.len().min(MOST_VARIANTS)].join(", ")))
}
