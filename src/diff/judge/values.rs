//! Changes in the values that `enum`, `const` and `enumCaseInsensitive` allow.

use crate::diff::admitted::Allowed;
use crate::diff::rules;
use crate::diff::ruling::{Ruling, quote_all, quote_any};
use crate::diff::side::Slot;

pub(super) fn values<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Ruling>) {
    match (Allowed::of(old), Allowed::of(new)) {
        (None, None) => {}
        (None, Some(after)) => {
            let refuses = Allowed::implied_by(old).is_none_or(|before| !before.missing_from(&after).is_empty());
            let message = format!("takes only {} now", quote_all(&after.texts));
            found.push(Ruling::new(rules::ENUM_ADDED, message).templates(refuses));
        }
        (Some(before), None) => {
            if Allowed::implied_by(new).is_none_or(|after| !after.missing_from(&before).is_empty()) {
                let message = format!("is no longer limited to {}", quote_all(&before.texts));
                found.push(Ruling::new(rules::ENUM_REMOVED, message));
            }
        }
        (Some(before), Some(after)) => {
            let (removed, added) = (before.missing_from(&after), after.missing_from(&before));
            found.extend(values_removed(&removed).into_iter().chain(values_added(&added)));
            if before.ignores_case != after.ignores_case {
                let message = if after.ignores_case { "takes its values in any case" } else { "is now case-sensitive" };
                let ruling = Ruling::new(rules::ENUM_CASE_CHANGED, message);
                found.push(ruling.templates(before.ignores_case));
            }
        }
    }
}

pub(in crate::diff) fn values_removed(values: &[&str]) -> Option<Ruling> {
    let message = format!("no longer takes {}", quote_any(values)?);
    Some(Ruling::new(rules::VALUE_REMOVED, message).templates(true).about_values(values))
}

pub(in crate::diff) fn values_added(values: &[&str]) -> Option<Ruling> {
    Some(Ruling::new(rules::VALUE_ADDED, format!("also takes {}", quote_any(values)?)).about_values(values))
}
