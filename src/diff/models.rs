//! The changes between two models of one history, for what the earlier release's schemas cannot tell: what is pruned,
//! how something differs that was absent for a while, and everything if those schemas are unknown.
//!
//! Models show what is added, deprecated or back, and which properties are now required, have another type or replace
//! the resource. Constraints are not compared.

use super::ruling::{Ruling, quote};
use super::{DiffAudience, DiffChange, history, judge, rules};
use crate::base::pointer;
use crate::model::history::{Dropped, MemberKind, MemberName, MemberState};
use crate::model::{Deprecation, Field, Resource};

/// The change by which `--drop-deprecated-before` takes a member out of a release.
pub(crate) fn dropped(type_name: &str, member: &Dropped) -> DiffChange {
    let message = format!("dropped {}, deprecated since {}", member.phrase, member.since);
    let ruling = removal(member.kind, "");
    DiffChange { message, breaks: vec![DiffAudience::Bindings], ..ruling.into_change(type_name, String::new(), false) }
}

pub(crate) fn changes(type_name: &str, earlier: Option<&Resource>, later: &Resource) -> Vec<DiffChange> {
    let Some(earlier) = earlier else {
        return vec![judge::resource_added(later.cannot_be_created).into_change(type_name, String::new(), false)];
    };
    let (before, after, routes, mut changes) = (earlier.members(), later.members(), later.routes(), Vec::new());
    // The members of a type that only one model has are not listed, since the property that leads to the type is.
    let is_listed = |member: &&MemberName| {
        !matches!(member.kind, MemberKind::Output | MemberKind::OtherKeys | MemberKind::Tags)
            && (member.owner.is_empty() || [earlier, later].iter().all(|model| model.types.contains_key(&member.owner)))
    };
    for member in after.keys().chain(before.keys().filter(|member| !after.contains_key(member))).filter(is_listed) {
        let keys = routes.keys_to(member);
        let path = keys.iter().fold("/properties".to_owned(), |path, key| pointer::join(&path, key));
        let path = if keys.is_empty() { String::new() } else { path };
        let (was, is) = (before.get(member), after.get(member));
        let of_field =
            is.and_then(|state| state.field).map(|field| field_changes(was.and_then(|state| state.field), field));
        for ruling in presence(member, was, is).into_iter().chain(of_field.into_iter().flatten()) {
            let change = ruling.into_change(type_name, path.clone(), false);
            let restored = was.is_some() && history::is_addition(&change);
            changes.push(DiffChange { restored, kept: is.is_some() && history::is_removal(&change), ..change });
        }
    }
    changes
}

/// The changes inside what has come back. `restored` are the changes that bring it back, and `all` are the [`changes`]
/// between the models.
pub(crate) fn inside(restored: &[&DiffChange], all: Vec<DiffChange>) -> Vec<DiffChange> {
    let keys = |change: &DiffChange| Vec::from_iter(change.keys().filter(|key| key != "*").map(String::from));
    let whole_members =
        restored.iter().filter(|change| !change.is_any(&[rules::VALUE_ADDED, rules::ALTERNATIVE_ADDED]));
    let roots = Vec::from_iter(whole_members.map(|change| keys(change)));
    let is_inside = |change: &DiffChange| {
        let own = keys(change);
        roots.iter().any(|root| own.starts_with(root) && !(own == *root && change.restored && change.values.is_empty()))
    };
    all.into_iter().filter(is_inside).collect()
}

/// The ruling on a member that is added, removed, or gains or loses its deprecation.
fn presence(member: &MemberName, was: Option<&MemberState<'_>>, is: Option<&MemberState<'_>>) -> Option<Ruling> {
    let why = |state: Option<&MemberState<'_>>| {
        state.map_or(Some(Deprecation::Removed), |state| state.deprecation.map(|deprecation| deprecation.why))
    };
    Some(match (why(was), why(is)) {
        (before, after) if before == after => return None,
        (_, Some(Deprecation::Removed)) => removal(member.kind, &member.name),
        (_, Some(Deprecation::ReadOnly)) => Ruling::new(rules::READ_ONLY_ADDED, "is now read-only").templates(true),
        (Some(Deprecation::Removed | Deprecation::ReadOnly), _) => addition(member.kind, &member.name)?,
        (_, after) => judge::deprecation(after.is_some()),
    })
}

fn addition(kind: MemberKind, name: &str) -> Option<Ruling> {
    Some(match kind {
        MemberKind::Resource => judge::resource_added(false),
        MemberKind::Attribute => Ruling::new(rules::ATTRIBUTE_ADDED, "new attribute"),
        MemberKind::Value => judge::values_added(&[name])?,
        MemberKind::Alternative => Ruling::new(rules::ALTERNATIVE_ADDED, format!("also takes {}", quote(name))),
        MemberKind::Property | MemberKind::Output | MemberKind::OtherKeys | MemberKind::Tags => {
            Ruling::new(rules::PROPERTY_ADDED, "new property")
        }
    })
}

fn removal(kind: MemberKind, name: &str) -> Ruling {
    let ruling = match kind {
        MemberKind::Resource => judge::resource_removed(),
        MemberKind::Attribute => Ruling::new(rules::ATTRIBUTE_REMOVED, "the attribute was removed"),
        MemberKind::Value if let Some(ruling) = judge::values_removed(&[name]) => ruling,
        MemberKind::Value | MemberKind::Alternative => {
            Ruling::new(rules::ALTERNATIVE_REMOVED, format!("no longer takes {}", quote(name)))
        }
        MemberKind::Property | MemberKind::Output | MemberKind::OtherKeys | MemberKind::Tags => {
            Ruling::new(rules::PROPERTY_REMOVED, "the property was removed")
        }
    };
    ruling.templates(true)
}

fn field_changes(before: Option<&Field>, after: &Field) -> Vec<Ruling> {
    let is_required = |field: &Field| field.required || field.now_required;
    let required = is_required(after) && !before.is_some_and(is_required);
    let current_type = |field: &Field| field.later_types.iter().position(|later| later.is_current);
    let retyped = after.deprecated.is_none() && before.is_some_and(|field| current_type(field) != current_type(after));
    let rulings = [
        required.then(|| Ruling::new(rules::REQUIREMENT_ADDED, "is now required").templates(true)),
        retyped.then(|| Ruling::new(rules::TYPE_CHANGED, "takes another type of value").templates(true)),
        before.and_then(|field| judge::replacement(field.update, after.update)),
    ];
    rulings.into_iter().flatten().collect()
}
