//! What the history in a compatible release's model says about a change: that a removal is kept, or that an addition
//! brings something back. Where the earlier schemas are unknown, the two models also tell the changes themselves.

use super::judge;
use super::ruling::{Ruling, quote};
use super::{DiffAudience, DiffChange, rules};
use crate::base::codes::Explanation;
use crate::base::pointer;
use crate::base::version::Version;
use crate::model::history::{MemberKind, MemberName, MemberState};
use crate::model::{Alternative, Deprecation, Resource, Shape};

/// The changes after which a compatible release keeps something that the schemas no longer have.
const REMOVALS: &[&Explanation] = &[
    rules::RESOURCE_REMOVED,
    rules::PROPERTY_REMOVED,
    rules::READ_ONLY_ADDED,
    rules::ATTRIBUTE_REMOVED,
    rules::VALUE_REMOVED,
    rules::ALTERNATIVE_REMOVED,
];

const ADDITIONS: &[&Explanation] = &[
    rules::RESOURCE_ADDED,
    rules::PROPERTY_ADDED,
    rules::REQUIRED_PROPERTY_ADDED,
    rules::READ_ONLY_REMOVED,
    rules::ATTRIBUTE_ADDED,
    rules::VALUE_ADDED,
    rules::ALTERNATIVE_ADDED,
];

pub(crate) fn is_removal(change: &DiffChange) -> bool {
    change.is_any(REMOVALS)
}

pub(super) fn is_addition(change: &DiffChange) -> bool {
    change.is_any(ADDITIONS)
}

/// Whether a change adds what the `earlier` release had kept after its removal.
pub(crate) fn restores(change: &DiffChange, earlier: &Resource) -> bool {
    is_addition(change) && is_left_over(change, earlier)
}

/// Whether a change removes what the `later` release still has.
pub(super) fn is_kept_in(change: &DiffChange, later: &Resource) -> bool {
    is_removal(change) && !change.breaks_code() && is_left_over(change, later)
}

/// Whether a model has the subject of a change only because an earlier release had it.
fn is_left_over(change: &DiffChange, model: &Resource) -> bool {
    let is_gone = |why: Option<Deprecation>| why.is_some_and(|why| why != Deprecation::Marked);
    let keys = Vec::from_iter(change.keys().filter(|key| key != "*"));
    let field = model.field_at(&Vec::from_iter(keys.iter().map(|key| &**key))).map(|(_, field)| field);
    let shapes = || field.into_iter().flat_map(|field| field.types()).filter_map(|ty| model.shape(ty.leaf()));
    if change.is_any(&[rules::RESOURCE_ADDED, rules::RESOURCE_REMOVED]) {
        is_gone(model.deprecated)
    } else if change.is_any(&[rules::ATTRIBUTE_ADDED, rules::ATTRIBUTE_REMOVED]) {
        model.attributes.get(&keys.join(".")).is_some_and(|attribute| is_gone(attribute.deprecated))
    } else if change.is_any(&[rules::VALUE_ADDED, rules::VALUE_REMOVED]) {
        // The message quotes the values, and nothing else.
        let mut named = change.message.split('`').skip(1).step_by(2);
        let lists = |shape: &Shape, value: &str| match shape {
            Shape::Enum(listed) => listed.values.iter().any(|known| known.value == value && is_gone(known.deprecated)),
            _ => false,
        };
        named.all(|value| shapes().any(|shape| lists(shape, value)))
    } else if change.is_any(&[rules::ALTERNATIVE_ADDED, rules::ALTERNATIVE_REMOVED]) {
        // The message names a record, and has the word for any other kind of value, which is its label too.
        let is_meant = |form: &Alternative| {
            is_removal(change)
                || change.message.contains(&form.ty.name().map_or_else(|| form.label.to_lowercase(), quote))
        };
        shapes().any(|shape| match shape {
            Shape::Union(union) => union.alternatives.iter().any(|form| is_gone(form.deprecated) && is_meant(form)),
            _ => false,
        })
    } else {
        field.is_some_and(|field| is_gone(field.deprecated))
    }
}

/// The change by which `--drop-deprecated-before` takes a member out of a release.
pub(crate) fn dropped(type_name: &str, member: &MemberName, since: Version) -> DiffChange {
    let message = format!("dropped {}, deprecated since {since}", member.phrase());
    let ruling = Ruling::new(removal_of(member.kind).unwrap_or(rules::TAG_PROPERTY_CHANGED), message);
    DiffChange { breaks: vec![DiffAudience::Bindings], ..ruling.into_change(type_name, String::new(), false) }
}

fn removal_of(kind: MemberKind) -> Option<&'static Explanation> {
    match kind {
        MemberKind::Resource => Some(rules::RESOURCE_REMOVED),
        MemberKind::Property => Some(rules::PROPERTY_REMOVED),
        MemberKind::Attribute | MemberKind::Output => Some(rules::ATTRIBUTE_REMOVED),
        MemberKind::Value => Some(rules::VALUE_REMOVED),
        MemberKind::Alternative => Some(rules::ALTERNATIVE_REMOVED),
        MemberKind::OtherKeys | MemberKind::Tags => None,
    }
}

/// The changes between two models of one history, as far as models show them: what is added, deprecated or back, and
/// which properties are now required or replace the resource. A path has the name of a type in place of the keys that
/// lead to it.
pub(crate) fn between_models(type_name: &str, earlier: Option<&Resource>, later: &Resource) -> Vec<DiffChange> {
    let Some(earlier) = earlier else {
        return vec![judge::resource_added(later.cannot_be_created).into_change(type_name, String::new(), false)];
    };
    let (before, mut changes) = (earlier.members(), Vec::new());
    // A new type's members are not listed, since the property that leads to the type is.
    let is_listed = |member: &MemberName| {
        !matches!(member.kind, MemberKind::Output | MemberKind::OtherKeys | MemberKind::Tags)
            && (member.owner.is_empty() || earlier.types.contains_key(&member.owner))
    };
    for (member, state) in later.members().into_iter().filter(|(member, _)| is_listed(member)) {
        let is_key = matches!(member.kind, MemberKind::Property | MemberKind::Attribute);
        let mut path = if member.kind == MemberKind::Resource { String::new() } else { "/properties".to_owned() };
        let steps = [&*member.owner, if is_key { &member.name } else { "" }];
        steps.into_iter().filter(|step| !step.is_empty()).for_each(|step| pointer::push(&mut path, step));
        let was = before.get(&member);
        for ruling in member_changes(&member, was, &state) {
            let change = ruling.into_change(type_name, path.clone(), false);
            changes.push(DiffChange { restored: was.is_some() && is_addition(&change), ..change });
        }
    }
    changes
}

fn member_changes(member: &MemberName, was: Option<&MemberState<'_>>, is: &MemberState<'_>) -> Vec<Ruling> {
    let why = |state: &MemberState<'_>| state.deprecation.map(|deprecation| deprecation.why);
    let name = quote(&member.name);
    let (addition, added, removed) = match member.kind {
        MemberKind::Resource => {
            (rules::RESOURCE_ADDED, "new resource type".into(), "the resource type was removed".into())
        }
        MemberKind::Attribute => (rules::ATTRIBUTE_ADDED, "new attribute".into(), "the attribute was removed".into()),
        MemberKind::Value => (rules::VALUE_ADDED, format!("also takes {name}"), format!("no longer takes {name}")),
        MemberKind::Alternative => {
            (rules::ALTERNATIVE_ADDED, format!("also takes {name}"), format!("no longer takes {name}"))
        }
        _ => (rules::PROPERTY_ADDED, "new property".into(), "the property was removed".into()),
    };
    let mut rulings = Vec::from_iter(match (was.map(why), why(is)) {
        (Some(before), after) if before == after => None,
        (None | Some(Some(Deprecation::Removed | Deprecation::ReadOnly)), None | Some(Deprecation::Marked)) => {
            Some(Ruling::new(addition, added))
        }
        (_, Some(Deprecation::Removed)) => {
            removal_of(member.kind).map(|rule| Ruling::new(rule, removed).templates(true))
        }
        (_, Some(Deprecation::ReadOnly)) => {
            Some(Ruling::new(rules::READ_ONLY_ADDED, "is now read-only").templates(true))
        }
        (_, after) => Some(judge::deprecation(after.is_some())),
    });
    let (before, Some(after)) = (was.and_then(|state| state.field), is.field) else { return rulings };
    if after.now_required && before.is_none_or(|field| !field.required && !field.now_required) {
        rulings.push(Ruling::new(rules::REQUIREMENT_ADDED, "is now required").templates(true));
    }
    if before.is_some_and(|field| field.later_types.len() < after.later_types.len()) {
        rulings.push(Ruling::new(rules::TYPE_CHANGED, "takes another type of value").templates(true));
    }
    rulings.extend(before.and_then(|field| judge::replacement(field.update, after.update)));
    rulings
}
