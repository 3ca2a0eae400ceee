//! Changes in `tagging`, and in the older `taggable`.

use crate::diff::finding::{Answer, Finding, edit, quote, quote_all};
use crate::diff::rules;
use crate::ir::Resource;
use crate::ir::tagging::{DEFAULT_TAG_PROPERTY, Tagging};

pub(super) fn tagging(old: &Resource, new: &Resource) -> Vec<Finding> {
    // A legacy spec cannot say anything about tagging, so its silence is no change.
    if old.spec_attributes.is_some() || new.spec_attributes.is_some() {
        return Vec::new();
    }
    let (before, after) = (old.tagging(), new.tagging());
    match (before.is_stated(), after.is_stated()) {
        (false, false) => Vec::new(),
        (false, true) => vec![added(old, after)],
        (true, false) => vec![removed(before)],
        (true, true) => {
            let flags = Tagging::FLAGS.into_iter().filter_map(|key| flag(key, before, after));
            flags.chain(property(before, after)).chain(permissions(before, after)).collect()
        }
    }
}

/// A schema that says nothing about tagging still takes tags in its `Tags`, which it may now lose.
fn added(old: &Resource, after: Tagging<'_>) -> Finding {
    let what = match after.is_taggable() {
        true => format!("now says that its tags go to {}", place(after)),
        false => "now says that it takes no tags".to_owned(),
    };
    let stays_in_tags = after.is_taggable() && after.property() == DEFAULT_TAG_PROPERTY;
    match old.root.field("Tags") {
        Some(_) if !stays_in_tags => moved(format!("{what}, although it had `Tags`")),
        _ => Finding::new(rules::TAGGING_CHANGED, what),
    }
}

fn removed(before: Tagging<'_>) -> Finding {
    match before.is_taggable() {
        true => moved(format!("no longer says that it takes tags, which went to {}", place(before))),
        false => Finding::new(rules::TAGGING_CHANGED, "no longer says that it takes no tags"),
    }
}

/// A flag that neither side states only follows `taggable`, and is no change of its own.
fn flag(key: &str, before: Tagging<'_>, after: Tagging<'_>) -> Option<Finding> {
    let (was, is) = (before.flag(key), after.flag(key));
    (was != is && before.get(key).or(after.get(key)).is_some()).then(|| {
        let finding = Finding::new(rules::TAGGING_CHANGED, edit(&quote(key), Some(quote(was)), Some(quote(is))));
        finding.deployments(if is { Answer::No } else { Answer::Maybe })
    })
}

fn property(before: Tagging<'_>, after: Tagging<'_>) -> Option<Finding> {
    if before.property() == after.property() {
        return None;
    }
    let message = edit("`tagProperty`", Some(place(before)), Some(place(after)));
    match (before.is_taggable(), after.is_taggable()) {
        (true, true) => Some(moved(message)),
        (false, false) => Some(Finding::new(rules::TAGGING_CHANGED, message)),
        // The place comes or goes with `taggable`, which is the change.
        _ => None,
    }
}

fn permissions(before: Tagging<'_>, after: Tagging<'_>) -> Option<Finding> {
    let (was, is) = (before.permissions(), after.permissions());
    let gained = (!is.is_subset(&was)).then(|| format!("also needs {}", quote_all(is.difference(&was))));
    let lost = (!was.is_subset(&is)).then(|| format!("no longer needs {}", quote_all(was.difference(&is))));
    let message = || format!("tagging {}", Vec::from_iter(gained.into_iter().chain(lost)).join(", and "));
    (was != is && before.is_taggable() == after.is_taggable()).then(|| Finding::new(rules::TAGGING_CHANGED, message()))
}

fn moved(message: String) -> Finding {
    Finding::new(rules::TAG_PROPERTY_CHANGED, message).deployments(Answer::Maybe)
}

fn place(tagging: Tagging<'_>) -> String {
    quote(tagging.property().trim_start_matches("/properties/"))
}
