//! Changes in `tagging`, and in the older `taggable`.

use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, edit, quote, quote_any};
use crate::ir::Resource;
use crate::ir::tagging::{DEFAULT_TAG_PROPERTY, Tagging};

pub(super) fn tagging(old: &Resource, new: &Resource) -> Vec<Ruling> {
    // A legacy spec cannot state anything about tagging, so a schema lifted from one is not compared.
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

/// Judges a schema that states its tagging for the first time. Until then its tags went to `Tags`, which may now
/// change.
fn added(old: &Resource, after: Tagging<'_>) -> Ruling {
    let what = match after.is_taggable() {
        true => format!("now says that its tags go to {}", place(after)),
        false => "now says that it takes no tags".to_owned(),
    };
    let stays_in_tags = after.is_taggable() && after.property() == DEFAULT_TAG_PROPERTY;
    match old.root.field("Tags") {
        Some(_) if !stays_in_tags => moved(format!("{what}, although it had `Tags`")),
        _ => Ruling::new(rules::TAGGING_CHANGED, what),
    }
}

fn removed(before: Tagging<'_>) -> Ruling {
    match before.is_taggable() {
        true => moved(format!("no longer says that it takes tags, which went to {}", place(before))),
        false => Ruling::new(rules::TAGGING_CHANGED, "no longer says that it takes no tags"),
    }
}

/// Judges one flag of `tagging`. A flag that neither side states only follows `taggable`, and is not reported.
fn flag(key: &str, before: Tagging<'_>, after: Tagging<'_>) -> Option<Ruling> {
    let (was, is) = (before.flag(key), after.flag(key));
    (was != is && before.get(key).or(after.get(key)).is_some()).then(|| {
        let ruling = Ruling::new(rules::TAGGING_CHANGED, edit(&quote(key), Some(quote(was)), Some(quote(is))));
        ruling.deployments(if is { Answer::No } else { Answer::Maybe })
    })
}

fn property(before: Tagging<'_>, after: Tagging<'_>) -> Option<Ruling> {
    if before.property() == after.property() {
        return None;
    }
    let message = edit("`tagProperty`", Some(place(before)), Some(place(after)));
    match (before.is_taggable(), after.is_taggable()) {
        (true, true) => Some(moved(message)),
        (false, false) => Some(Ruling::new(rules::TAGGING_CHANGED, message)),
        // The tag property was added or removed together with `taggable`, and that flag's change is reported instead.
        _ => None,
    }
}

fn permissions(before: Tagging<'_>, after: Tagging<'_>) -> Option<Ruling> {
    let (was, is) = (before.permissions(), after.permissions());
    let gained = quote_any(is.difference(&was)).map(|actions| format!("also needs {actions}"));
    let lost = quote_any(was.difference(&is)).map(|actions| format!("no longer needs {actions}"));
    let message = || format!("tagging {}", Vec::from_iter(gained.into_iter().chain(lost)).join(", and "));
    (was != is && before.is_taggable() == after.is_taggable()).then(|| Ruling::new(rules::TAGGING_CHANGED, message()))
}

fn moved(message: String) -> Ruling {
    Ruling::new(rules::TAG_PROPERTY_CHANGED, message).deployments(Answer::Maybe)
}

fn place(tagging: Tagging<'_>) -> String {
    quote(tagging.property().trim_start_matches("/properties/"))
}
