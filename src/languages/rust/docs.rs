//! What the rustdoc of a resource, type or field says.

use super::items::Property;
use super::plan::Plan;
use crate::base::prose::{self, code};
use crate::model::markdown::{self, regions, with_facts};
use crate::model::{Attribute, Definition, Resource};

pub(super) fn resource(plan: &Plan<'_>) -> String {
    let resource = plan.resource;
    let mut doc = format!("The properties of `{}`.", plan.type_name);
    prose::paragraphs(&mut doc, resource.description.as_deref().unwrap_or_default());
    with_facts(doc, &markdown::of_resource(resource))
}

/// `fallback` is said of a type that has no description.
pub(super) fn item(resource: &Resource, definition: &Definition, fallback: &str) -> String {
    let mut doc = String::new();
    prose::paragraphs(&mut doc, definition.description.as_deref().unwrap_or_default());
    if doc.is_empty() {
        doc.push_str(fallback);
    }
    with_facts(doc, &markdown::of_definition(resource, definition))
}

/// What is said of a field, and in short of its setter, which is what an editor shows while a stack is written.
pub(super) struct FieldDocs<'m> {
    description: &'m str,
    facts: String,
}

impl<'m> FieldDocs<'m> {
    pub fn new(resource: &Resource, property: Property<'m>) -> Self {
        let description = property.field.description.as_deref().unwrap_or_default();
        Self { description, facts: facts_of_field(resource, property) }
    }

    pub fn of_field(&self) -> String {
        let mut doc = String::with_capacity(self.description.len() + 2 * self.facts.len());
        prose::paragraphs(&mut doc, self.description);
        with_facts(doc, &self.facts)
    }

    pub fn of_setter(&self, owner: &str, field: &str) -> String {
        let mut doc = with_facts(prose::summary(self.description), &self.facts);
        doc.extend(["\n- Field: [`field@", owner, "::", field, "`]"]);
        doc
    }
}

fn facts_of_field(resource: &Resource, property: Property<'_>) -> String {
    let Property { key, field, later } = property;
    let need = if field.required || field.now_required { " (required)" } else { "" };
    let mut facts = ["\n- Key: ", &code(key), need].concat();
    if !later.map_or_else(|| field.later_types.iter().all(|it| !it.is_current), |it| it.is_current) {
        facts.push_str("\n- Today's schema has another type: see the fields whose names end in `_v2` and on");
    }
    facts + &markdown::of_field(resource, field, property.ty())
}

pub(super) fn attribute(name: &str, attribute: &Attribute) -> String {
    let mut doc = format!("`Fn::GetAtt` of {}.", code(name));
    prose::paragraphs(&mut doc, attribute.description.as_deref().unwrap_or_default());
    with_facts(doc, &attribute.regions.as_ref().map(regions).unwrap_or_default())
}
