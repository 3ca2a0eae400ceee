//! Writes the rustdoc of generated resources, types, fields and setters.

use super::items::TypedProperty;
use super::plan::ModulePlan;
use crate::base::prose;
use crate::languages::docs::{described, key_fact};
use crate::model::markdown::{self, with_facts};
use crate::model::{Definition, Resource};

pub(super) fn resource(plan: &ModulePlan<'_>) -> String {
    let doc = described(format!("The properties of `{}`.", plan.type_name), plan.resource.description.as_deref());
    with_facts(doc, &markdown::of_resource(plan.resource))
}

/// The docs of a named type. `fallback` stands in for a missing description.
pub(super) fn item(resource: &Resource, definition: &Definition, fallback: &str) -> String {
    let doc = described(String::new(), definition.description.as_deref());
    with_facts(if doc.is_empty() { fallback.to_owned() } else { doc }, &markdown::of_definition(resource, definition))
}

/// The list of facts that ends the docs of a field and of its setter.
pub(super) fn facts(resource: &Resource, property: TypedProperty<'_>) -> String {
    let TypedProperty { key, field, later } = property;
    let mut facts = key_fact(key, field);
    if !later.map_or_else(|| field.later_types.iter().all(|other| !other.is_current), |own| own.is_current) {
        facts.push_str("\n- Today's schema has another type: see the fields whose names end in `_v2`, `_v3` and so on");
    }
    facts + &markdown::of_field(resource, field, property.ty())
}

pub(super) fn field(property: TypedProperty<'_>, facts: &str) -> String {
    with_facts(described(String::new(), property.field.description.as_deref()), facts)
}

/// The docs of a setter, which an editor shows while a stack is written. They have only the description's first
/// sentence, and link to the field for the rest.
pub(super) fn setter(property: TypedProperty<'_>, facts: &str, owner: &str, field: &str) -> String {
    let summary = prose::summary(property.field.description.as_deref().unwrap_or_default());
    format!("{}\n- Field: [`field@{owner}::{field}`]", with_facts(summary, facts))
}
