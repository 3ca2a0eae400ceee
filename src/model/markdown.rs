//! The facts that the docs of every language list, as Markdown. Each fact is a list item that starts with a line break.

use std::collections::{BTreeMap, BTreeSet};

use serde_json::Value;

use super::{Constraint, Definition, Field, Resource, Shape, Type, Update};
use crate::base::prose::{self, code};
use crate::base::text;

/// The most entries that one list in the docs shows.
const LONGEST_LIST: usize = 64;

pub(crate) fn of_resource(resource: &Resource) -> String {
    let mut facts = constraints("", &resource.properties.constraints, "Other keys");
    facts.push_str(&match resource.ref_value.property() {
        Some(property) => format!("\n- `Ref` returns its {}", code(property)),
        None => "\n- What `Ref` returns is unknown".to_owned(),
    });
    if resource.is_never_updated {
        facts.push_str("\n- Any change replaces the resource");
    }
    facts.extend(resource.regions.as_ref().map(regions));
    facts.extend(resource.documentation_url.as_ref().map(|url| format!("\n- Documentation: <{url}>")));
    facts
}

pub(crate) fn of_definition(resource: &Resource, definition: &Definition) -> String {
    match &definition.shape {
        Shape::Record(record) => {
            let link =
                resource.documentation_url.as_ref().map(|url| format!("\n- Documentation of the resource: <{url}>"));
            constraints("", &record.constraints, "Other keys") + &link.unwrap_or_default()
        }
        Shape::Alias(alias) => facts_of(resource, &alias.ty),
        Shape::Enum(_) | Shape::Union(_) => constraints("", definition.constraints(), "Keys"),
    }
}

/// The facts about a field. `ty` is the version of the field's type that is being documented.
pub(crate) fn of_field(resource: &Resource, field: &Field, ty: &Type) -> String {
    let mut facts = facts_of(resource, ty);
    facts.push_str(&constraints("", &field.constraints, "Keys"));
    facts.extend(
        field.default.iter().map(json).map(|text| format!("\n- Default, which CloudFormation applies: {text}")),
    );
    facts.push_str(match field.update {
        Update::Mutable => "\n- On change: updated in place",
        Update::Conditional => "\n- On change: the resource may be replaced",
        Update::Immutable => "\n- On change: the resource is replaced",
    });
    if field.write_only {
        facts.push_str("\n- Write-only: never read back");
    }
    facts.extend(field.regions.as_ref().map(regions));
    facts
}

/// The constraints of a type that is not a record. For a collection of scalars, those of the items are included.
fn facts_of(resource: &Resource, ty: &Type) -> String {
    let own = |whose, ty: &Type| match resource.definition(ty) {
        Some(Definition { shape: Shape::Record(_), .. }) => String::new(),
        definition => constraints(whose, definition.map_or(&ty.constraints, Definition::constraints), "Keys"),
    };
    let ty = resource.unaliased(ty);
    let scalar = ty.inner().filter(|inner| inner.is_scalar() || resource.is_text(inner));
    own("", ty) + &scalar.map(|inner| own("Each item's ", inner)).unwrap_or_default()
}

pub(crate) fn with_facts(mut doc: String, facts: &str) -> String {
    if !facts.is_empty() {
        prose::paragraph(&mut doc, facts.trim_start());
    }
    doc
}

pub(crate) fn regions(regions: &BTreeSet<String>) -> String {
    format!("\n- Only in: {}", regions.iter().map(|region| code(region)).collect::<Vec<_>>().join(", "))
}

fn json(value: &Value) -> String {
    code(&value.to_string())
}

fn list(entries: impl Iterator<Item = String>, separator: &str) -> String {
    text::abridged(entries, (LONGEST_LIST, LONGEST_LIST), |_| "…".to_owned()).join(separator)
}

fn keys(names: &[String]) -> String {
    list(names.iter().map(|name| code(name)), ", ")
}

/// The facts about constraints, sorted, with the allowed keys or values last. `free_keys` is what the text calls the
/// keys that patterns limit.
fn constraints(whose: &str, constraints: &[Constraint], free_keys: &str) -> String {
    let by_key = |entries: &BTreeMap<String, Vec<String>>| {
        list(entries.iter().map(|(key, others)| format!("{} → {}", code(key), keys(others))), "; ")
    };
    let fact = |constraint: &Constraint| {
        let argument = match constraint {
            Constraint::OneOf(choice) | Constraint::AnyOf(choice) => {
                let how_many = if matches!(constraint, Constraint::OneOf(_)) { "exactly" } else { "at least" };
                let groups = list(choice.groups.iter().map(|group| keys(group)), "; ");
                return format!("\n- Needs {how_many} one of: {groups}");
            }
            Constraint::KeyPatterns(patterns) => {
                return format!("\n- {free_keys} match {}", list(patterns.iter().map(|pattern| code(pattern)), " or "));
            }
            Constraint::Enum(values) | Constraint::EnumCaseInsensitive(values) => list(values.iter().map(json), ", "),
            Constraint::Pattern(text) | Constraint::Format(text) => code(text),
            Constraint::Bound { value, .. } => value.to_string(),
            Constraint::UniqueItems => "true".to_owned(),
            Constraint::UniqueKeys(names) | Constraint::RequiredOr(names) | Constraint::RequiredXor(names) => {
                keys(names)
            }
            Constraint::Dependencies(lists)
            | Constraint::DependentRequired(lists)
            | Constraint::DependentExcluded(lists) => by_key(lists),
            Constraint::Unstated(_) => String::new(),
        };
        let argument = if argument.is_empty() { "see the schema" } else { &argument };
        ["\n- ", whose, "`", constraint.keyword(), "`: ", argument].concat()
    };
    let is_last = |rule: &Constraint| matches!(rule, Constraint::Enum(_) | Constraint::KeyPatterns(_));
    let facts = BTreeSet::from_iter(constraints.iter().map(|rule| (is_last(rule), fact(rule))));
    facts.into_iter().map(|(_, fact)| fact).collect()
}
