//! The text of the doc comments that the CDK's languages share. It is Markdown, and does not mention deprecation,
//! which each language marks in its own way.

use super::Dialect;
use super::plan::{ClassPlan, NamespaceItem, Prop};
use crate::base::prose::{self, code};
use crate::languages::docs::{described, key_fact};
use crate::model::Shape;
use crate::model::markdown::{self, with_facts};

/// The most deprecated members that the docs of an enum or a union name.
const LONGEST_LIST: usize = 64;

pub(in crate::languages) fn class<D: Dialect>(plan: &ClassPlan<'_, D>) -> String {
    let resource = plan.resource;
    let doc = described(format!("A CloudFormation {}.", code(plan.type_name)), resource.description.as_deref());
    with_facts(doc, &markdown::of_resource(resource))
}

pub(in crate::languages) fn item<D: Dialect>(plan: &ClassPlan<'_, D>, item: &NamespaceItem<'_>) -> String {
    let mut facts = markdown::of_definition(plan.resource, item.definition);
    let (members, what): (Vec<_>, _) = match &item.definition.shape {
        Shape::Enum(listed) => {
            (listed.values.iter().map(|entry| (&entry.value, entry.deprecation())).collect(), "value")
        }
        Shape::Union(union) => {
            (union.alternatives.iter().map(|form| (&form.label, form.deprecation())).collect(), "alternative")
        }
        Shape::Record(_) | Shape::Alias(_) => (Vec::new(), ""),
    };
    // No language can mark one member of a union as deprecated, so the type's docs list them.
    for (name, why) in members.into_iter().filter_map(|(name, why)| Some((name, why?))).take(LONGEST_LIST) {
        facts.push_str(&format!("\n- {} is deprecated {}", code(name), why.notice(what)));
    }
    with_facts(described(String::new(), item.definition.description.as_deref()), &facts)
}

pub(in crate::languages) fn prop<D: Dialect>(plan: &ClassPlan<'_, D>, prop: &Prop<'_>) -> String {
    let field = prop.field;
    let mut facts = key_fact(prop.key, field);
    let current = field.later_types.iter().find(|later| later.is_current).map(|later| &later.ty);
    if let Some(ty) = current {
        facts.push_str("\n- It has had several types. Today's schema has ");
        facts.push_str(&code(&D::literal_type(plan, ty)));
    }
    facts.push_str(&markdown::of_field(plan.resource, field, current.unwrap_or(&field.ty)));
    with_facts(described(String::new(), field.description.as_deref()), &facts)
}

pub(in crate::languages) fn member(prop: &Prop<'_>) -> String {
    prose::summary(prop.field.description.as_deref().unwrap_or_default())
}
