//! Changes in a resource type as a whole: its existence, regions, identifiers and handlers.

use std::collections::BTreeSet;

use serde_json::Value;

use super::tagging::tagging;
use crate::base::codes::Explanation;
use crate::diff::fingerprint::text_of;
use crate::diff::ruling::{Answer, Ruling, edit, quote, quote_any};
use crate::diff::{DiffAudience, rules};
use crate::ir::view::View;
use crate::ir::{Availability, Resource, Role};

pub(in crate::diff) fn resource_added(cannot_be_created: bool) -> Ruling {
    let message = if cannot_be_created { "new resource type that no template can create" } else { "new resource type" };
    Ruling::new(rules::RESOURCE_ADDED, message)
}

pub(in crate::diff) fn resource_removed() -> Ruling {
    Ruling::new(rules::RESOURCE_REMOVED, "the resource type was removed").templates(true)
}

pub(in crate::diff) fn regions(type_name: &str, old: &Availability, new: &Availability) -> Vec<Ruling> {
    match (old.types.get(type_name), new.types.get(type_name)) {
        (Some(was), Some(is)) => regions_changed([&old.regions, &was.regions], [&new.regions, &is.regions]),
        _ => Vec::new(),
    }
}

/// Judges the regions of a type or property. Each side gives the regions that its sources cover, and then the regions
/// that have the type or property. Only regions that both sides cover are compared.
pub(super) fn regions_changed(before: [&BTreeSet<String>; 2], after: [&BTreeSet<String>; 2]) -> Vec<Ruling> {
    let only_in = |[_, has]: [&BTreeSet<String>; 2], [knows, other_has]: [&BTreeSet<String>; 2]| {
        quote_any(has.difference(other_has).filter(|region| knows.contains(*region)))
    };
    let removed =
        only_in(before, after).map(|list| Ruling::new(rules::REGION_REMOVED, format!("was removed from {list}")));
    let added = only_in(after, before).map(|list| Ruling::new(rules::REGION_ADDED, format!("now exists in {list}")));
    removed.map(|ruling| ruling.templates(true)).into_iter().chain(added).collect()
}

/// Whether two schemas give the same types, so that [`provider`] finds all of their differences.
pub(in crate::diff) fn differ_only_in_metadata(old: &Resource, new: &Resource) -> bool {
    let [before, after] = [old, new].map(|schema| {
        let tags = (schema.tagging().is_taggable(), schema.tagging().property());
        let handlers = (schema.handlers.is_some(), schema.is_never_updated());
        (tags, handlers, &schema.pointers, &schema.spec_attributes, &schema.imports, &schema.root)
    });
    before == after
}

/// Judges the metadata of two schemas, which has no effect on their types.
pub(in crate::diff) fn provider(old: &Resource, new: &Resource) -> Vec<Ruling> {
    let each = [creation, additional_identifiers, replacement_strategy, transforms, permissions, lifecycle];
    each.into_iter().filter_map(|rule| rule(old, new)).chain(tagging(old, new)).collect()
}

/// Reports a type that gained its handlers by moving into the registry, or that lost them.
pub(in crate::diff) fn handlers(old: &Resource, new: &Resource) -> Option<Ruling> {
    let identified = |resource: &Resource| match identifier_text(resource.pointers(Role::PrimaryIdentifier)) {
        text if text.is_empty() => String::new(),
        text => format!(", such as the primary identifier {}", quote(text)),
    };
    let message = match (&old.handlers, &new.handlers) {
        (None, Some(_)) if old.predates_registry() => {
            format!("gained handlers, so its schema now states what it left open{}", identified(new))
        }
        (Some(_), None) if new.predates_registry() => {
            format!("lost its handlers, so its schema leaves open what it stated{}", identified(old))
        }
        _ => return None,
    };
    Some(Ruling::new(rules::HANDLERS_CHANGED, message))
}

/// Lowers the verdict on a change that came together with [`handlers`]. A schema without handlers leaves out
/// constraints and update behaviour that the service has anyway, so such a change has only made them known.
pub(in crate::diff) fn soften(ruling: &mut Ruling) {
    use rules::*;
    let is_any = |rules: &[&Explanation]| rules.iter().any(|rule| ruling.is(rule));
    let rules_on_values =
        [ENUM_ADDED, PATTERN_ADDED, LIMIT_NARROWED, UNIQUENESS_ADDED, TYPE_NARROWED, KEYS_NARROWED, CONDITION_NARROWED];
    if is_any(&rules_on_values) && ruling.breaks(DiffAudience::Templates) {
        ruling.set(DiffAudience::Templates, Answer::Maybe);
    } else if is_any(&[REPLACEMENT_ADDED, REPLACEMENT_STRATEGY_CHANGED, TAGGING_CHANGED, TAG_PROPERTY_CHANGED])
        // A default that both versions state has really changed.
        || (is_any(&[DEFAULT_CHANGED]) && !ruling.breaks(DiffAudience::Deployments))
    {
        ruling.set(DiffAudience::Deployments, Answer::No);
    }
}

/// The parts of an identifier, in the order in which `Ref` joins them.
fn identifier_text(pointers: &[String]) -> String {
    pointers.iter().map(|pointer| pointer.trim_start_matches("/properties/")).collect::<Vec<_>>().join("|")
}

pub(in crate::diff) fn identifier(old: &View<'_>, new: &View<'_>) -> Option<Ruling> {
    let [before, after] = [old, new].map(|view| identifier_text(view.resource.pointers(Role::PrimaryIdentifier)));
    let is_placeholder = |view: &View<'_>| view.attribute("Id").is_some_and(|id| !id.is_listed);
    let is_known = !is_placeholder(old) && !is_placeholder(new);
    // A schema that was lifted from a legacy spec states no identifier, and that is not a change.
    let differs = before != after && !before.is_empty() && !after.is_empty();
    (differs && (is_known || handlers(old.resource, new.resource).is_none())).then(|| {
        let message = edit("the primary identifier", Some(quote(before)), Some(quote(after)));
        Ruling::new(rules::IDENTIFIER_CHANGED, message).deployments(is_known)
    })
}

fn creation(old: &Resource, new: &Resource) -> Option<Ruling> {
    let is_lost = new.cannot_be_created();
    let message =
        if is_lost { "has no create handler now, so no template can create it" } else { "can now be created" };
    let has_changed = old.cannot_be_created() != is_lost && new.handlers.is_some();
    has_changed.then(|| Ruling::new(rules::CREATION_CHANGED, message).templates(is_lost))
}

fn additional_identifiers(old: &Resource, new: &Resource) -> Option<Ruling> {
    let [before, after] = [old, new].map(|resource| -> BTreeSet<String> {
        resource.additional_identifiers.iter().flatten().map(|pointers| identifier_text(pointers)).collect()
    });
    let message = || edit("`additionalIdentifiers`", quote_any(&before), quote_any(&after));
    (before != after).then(|| Ruling::new(rules::ADDITIONAL_IDENTIFIER_CHANGED, message()))
}

fn replacement_strategy(old: &Resource, new: &Resource) -> Option<Ruling> {
    let [before, after] = [old, new].map(Resource::deletes_first);
    let order =
        if after { "deletes the old resource before it creates the new" } else { "creates the new resource first" };
    let ruling = || Ruling::new(rules::REPLACEMENT_STRATEGY_CHANGED, format!("a replacement now {order}"));
    (before != after).then(|| ruling().deployments(Answer::Maybe.max(after.into())))
}

fn transforms(old: &Resource, new: &Resource) -> Option<Ruling> {
    let [before, after] =
        [old, new].map(|resource| resource.metadata.get("propertyTransform").and_then(Value::as_object));
    let pointers = before.into_iter().chain(after).flat_map(|transforms| transforms.keys());
    let differs =
        |&pointer: &&String| before.and_then(|all| all.get(pointer)) != after.and_then(|all| all.get(pointer));
    let changed: BTreeSet<_> = pointers.filter(differs).map(|path| path.trim_start_matches("/properties/")).collect();
    let message = format!("drift detection now compares {} differently", quote_any(changed)?);
    Some(Ruling::new(rules::TRANSFORM_CHANGED, message))
}

fn permissions(old: &Resource, new: &Resource) -> Option<Ruling> {
    fn needed(resource: &Resource) -> Option<BTreeSet<&String>> {
        Some(resource.handlers.as_ref()?.values().flat_map(|handler| handler.permissions.iter().flatten()).collect())
    }
    let (before, after) = (needed(old)?, needed(new)?);
    let message = format!("its handlers also need {}", quote_any(after.difference(&before))?);
    Some(Ruling::new(rules::PERMISSION_ADDED, message))
}

fn lifecycle(old: &Resource, new: &Resource) -> Option<Ruling> {
    let [before, after] = [old, new].map(|resource| resource.metadata.get("lifecycle").map(text_of));
    (before != after)
        .then(|| Ruling::new(rules::LIFECYCLE_CHANGED, edit("`lifecycle`", before.map(quote), after.map(quote))))
}
