//! Changes in `pattern` and `format`. Whether a new pattern takes all that the old one did is left for review.

use std::collections::BTreeSet;

use crate::base::budget::Budget;
use crate::diff::admitted::allowed_values;
use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, edit, quote_any, quote_apart};
use crate::diff::side::Slot;
use crate::ir::Constraint;
use crate::ir::view::Scalar;

/// Formats that give the width of a number, which is part of its type.
const WIDTHS: [&str; 4] = ["int32", "int64", "float", "double"];

/// Whether one of the texts matches none of the patterns.
pub(super) fn refuses_any<'t>(slot: &Slot<'_>, patterns: &[&str], texts: impl Iterator<Item = &'t str>) -> Answer {
    const STEPS_TO_COMPILE: usize = 5_000;
    const STEPS_TO_MATCH: usize = 10;
    const MOST_TRIALS: usize = 2_000;
    let texts: Vec<&str> = texts.collect();
    if patterns.len() > 16 || patterns.len() * texts.len() > MOST_TRIALS {
        return Answer::Maybe;
    }
    slot.side.budget.spend(patterns.len() * (STEPS_TO_COMPILE + texts.len() * STEPS_TO_MATCH));
    let refuses = |text: &str| {
        let each = patterns.iter().map(|pattern| slot.side.patterns.search(pattern, text, &Budget::new(0)));
        each.map(|matches| matches.map_or(Answer::Maybe, |matches| (!matches).into())).min().unwrap_or(Answer::Yes)
    };
    texts.into_iter().map(refuses).max().unwrap_or(Answer::No)
}

fn texts<'a>(slot: &Slot<'a>, pick: fn(&'a Constraint) -> Option<&'a str>) -> BTreeSet<&'a str> {
    let takes_text = slot.scalar().is_some() || slot.is_untyped();
    slot.constraints().filter(|_| takes_text).filter_map(pick).collect()
}

pub(super) fn pattern<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<Ruling> {
    let of = |slot| texts(slot, |rule| if let Constraint::Pattern(pattern) = rule { Some(pattern) } else { None });
    let (before, after) = (of(old), of(new));
    if before == after {
        return None;
    }
    let [was, is] = match before.len().max(after.len()) {
        1 => quote_apart([before.first(), after.first()]),
        _ => [quote_any(&before), quote_any(&after)],
    };
    let ruling = |rule| Ruling::new(rule, edit("the pattern", was, is));
    if after.is_subset(&before) {
        return Some(ruling(rules::PATTERN_REMOVED));
    }
    let is_first = before.is_empty() && (old.scalar() == Some(Scalar::String) || old.is_untyped());
    let values = allowed_values(old);
    let refuses = |&pattern: &&str| match &values {
        _ if old.side.patterns.matches_everything(pattern) => Answer::No,
        Some(values) => refuses_any(old, &[pattern], values.iter().map(|text| &**text)),
        None if is_first => Answer::Yes,
        None => Answer::Maybe,
    };
    let rule = if before.is_subset(&after) { rules::PATTERN_ADDED } else { rules::PATTERN_CHANGED };
    Some(ruling(rule).templates(after.difference(&before).map(refuses).max()?))
}

pub(super) fn format<'a>(old: &Slot<'a>, new: &Slot<'a>) -> Option<Ruling> {
    let of = |slot| {
        texts(slot, |constraint| match constraint {
            Constraint::Format(format) if !WIDTHS.contains(&format.as_str()) => Some(format),
            _ => None,
        })
    };
    let (before, after) = (of(old), of(new));
    let ruling = || Ruling::new(rules::FORMAT_CHANGED, edit("the format", quote_any(&before), quote_any(&after)));
    (before != after).then(|| ruling().templates(if after.is_subset(&before) { Answer::No } else { Answer::Maybe }))
}
