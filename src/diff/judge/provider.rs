//! Changes in a resource type as a whole: its existence, regions, identifiers and handlers.

use std::collections::BTreeSet;

use serde_json::Value;

use super::tagging::tagging;
use crate::base::codes::Explanation;
use crate::diff::finding::{Answer, Finding, edit, quote, quote_all};
use crate::diff::fingerprint::text_of;
use crate::diff::{DiffAudience, rules};
use crate::ir::view::View;
use crate::ir::{Availability, Resource, Role};

pub(in crate::diff) fn resource_added() -> Finding {
    Finding::new(rules::RESOURCE_ADDED, "new resource type")
}

pub(in crate::diff) fn resource_removed() -> Finding {
    Finding::new(rules::RESOURCE_REMOVED, "the resource type is gone").templates(true)
}

pub(in crate::diff) fn regions(type_name: &str, old: &Availability, new: &Availability) -> Vec<Finding> {
    match (old.types.get(type_name), new.types.get(type_name)) {
        (Some(was), Some(is)) => regions_changed([&old.regions, &was.regions], [&new.regions, &is.regions]),
        _ => Vec::new(),
    }
}

/// Each side gives the regions that it knows of, then those that have the thing. Only what both know is compared.
pub(super) fn regions_changed(before: [&BTreeSet<String>; 2], after: [&BTreeSet<String>; 2]) -> Vec<Finding> {
    let only_in = |[_, has]: [&BTreeSet<String>; 2], [knows, other_has]: [&BTreeSet<String>; 2]| {
        let regions: Vec<_> = has.difference(other_has).filter(|region| knows.contains(*region)).collect();
        (!regions.is_empty()).then(|| quote_all(regions))
    };
    let removed = only_in(before, after).map(|it| Finding::new(rules::REGION_REMOVED, format!("is gone from {it}")));
    let added = only_in(after, before).map(|it| Finding::new(rules::REGION_ADDED, format!("now exists in {it}")));
    removed.map(|finding| finding.templates(true)).into_iter().chain(added).collect()
}

pub(in crate::diff) fn provider(old: &View<'_>, new: &View<'_>) -> Vec<Finding> {
    let (identifier, old, new) = (identifier(old, new), old.resource, new.resource);
    let each = [additional_identifiers, replacement_strategy, transforms, permissions, lifecycle];
    each.into_iter().filter_map(|rule| rule(old, new)).chain(identifier).chain(tagging(old, new)).collect()
}

/// A type has moved into the registry, or back out of it.
pub(in crate::diff) fn handlers(old: &Resource, new: &Resource) -> Option<Finding> {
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
    Some(Finding::new(rules::HANDLERS_CHANGED, message))
}

/// Takes the alarm from a change that came with [`handlers`]. A schema without them leaves out rules and update
/// behaviour that the service has all the same, so they have only become known.
pub(in crate::diff) fn soften(finding: &mut Finding) {
    use rules::*;
    let is_any = |rules: &[&Explanation]| rules.iter().any(|rule| finding.is(rule));
    let rules_on_values =
        [ENUM_ADDED, PATTERN_ADDED, LIMIT_NARROWED, UNIQUENESS_ADDED, TYPE_NARROWED, KEYS_NARROWED, CONDITION_NARROWED];
    if is_any(&rules_on_values) && finding.breaks(DiffAudience::Templates) {
        finding.set(DiffAudience::Templates, Answer::Maybe);
    } else if is_any(&[REPLACEMENT_ADDED, REPLACEMENT_STRATEGY_CHANGED, TAGGING_CHANGED, TAG_PROPERTY_CHANGED])
        // A default that both versions state has really changed.
        || (is_any(&[DEFAULT_CHANGED]) && !finding.breaks(DiffAudience::Deployments))
    {
        finding.set(DiffAudience::Deployments, Answer::No);
    }
}

/// The parts of an identifier, in the order in which `Ref` joins them.
fn identifier_text(pointers: &[String]) -> String {
    pointers.iter().map(|pointer| pointer.trim_start_matches("/properties/")).collect::<Vec<_>>().join("|")
}

fn identifier(old: &View<'_>, new: &View<'_>) -> Option<Finding> {
    let [before, after] = [old, new].map(|view| identifier_text(view.resource.pointers(Role::PrimaryIdentifier)));
    let is_placeholder = |view: &View<'_>| view.attribute("Id").is_some_and(|id| !id.is_listed);
    let is_known = !is_placeholder(old) && !is_placeholder(new);
    // A legacy spec states none, which is no change.
    let differs = before != after && !before.is_empty() && !after.is_empty();
    (differs && (is_known || handlers(old.resource, new.resource).is_none())).then(|| {
        let message = edit("the primary identifier", Some(quote(before)), Some(quote(after)));
        Finding::new(rules::IDENTIFIER_CHANGED, message).deployments(is_known)
    })
}

fn additional_identifiers(old: &Resource, new: &Resource) -> Option<Finding> {
    let [before, after] = [old, new].map(|resource| -> BTreeSet<String> {
        resource.additional_identifiers.iter().flatten().map(|pointers| identifier_text(pointers)).collect()
    });
    let shown = |identifiers: &BTreeSet<String>| (!identifiers.is_empty()).then(|| quote_all(identifiers));
    let message = || edit("`additionalIdentifiers`", shown(&before), shown(&after));
    (before != after).then(|| Finding::new(rules::ADDITIONAL_IDENTIFIER_CHANGED, message()))
}

fn replacement_strategy(old: &Resource, new: &Resource) -> Option<Finding> {
    let [before, after] = [old, new].map(|resource| {
        resource.metadata.get("replacementStrategy").is_some_and(|strategy| strategy == "delete_then_create")
    });
    let order =
        if after { "deletes the old resource before it creates the new" } else { "creates the new resource first" };
    let finding = || Finding::new(rules::REPLACEMENT_STRATEGY_CHANGED, format!("a replacement now {order}"));
    (before != after).then(|| finding().deployments(Answer::Maybe.max(after.into())))
}

fn transforms(old: &Resource, new: &Resource) -> Option<Finding> {
    let [before, after] =
        [old, new].map(|resource| resource.metadata.get("propertyTransform").and_then(Value::as_object));
    let pointers = before.into_iter().chain(after).flat_map(|transforms| transforms.keys());
    let differs = |&pointer: &&String| before.and_then(|it| it.get(pointer)) != after.and_then(|it| it.get(pointer));
    let changed: BTreeSet<_> = pointers.filter(differs).map(|it| it.trim_start_matches("/properties/")).collect();
    let message = || format!("drift detection compares {} in another way", quote_all(&changed));
    (!changed.is_empty()).then(|| Finding::new(rules::TRANSFORM_CHANGED, message()))
}

fn permissions(old: &Resource, new: &Resource) -> Option<Finding> {
    fn needed(resource: &Resource) -> Option<BTreeSet<&String>> {
        Some(resource.handlers.as_ref()?.values().flat_map(|handler| handler.permissions.iter().flatten()).collect())
    }
    let (before, after) = (needed(old)?, needed(new)?);
    let message = || format!("its handlers also need {}", quote_all(after.difference(&before)));
    (!after.is_subset(&before)).then(|| Finding::new(rules::PERMISSION_ADDED, message()))
}

fn lifecycle(old: &Resource, new: &Resource) -> Option<Finding> {
    let [before, after] = [old, new].map(|resource| resource.metadata.get("lifecycle").map(text_of));
    (before != after)
        .then(|| Finding::new(rules::LIFECYCLE_CHANGED, edit("`lifecycle`", before.map(quote), after.map(quote))))
}
