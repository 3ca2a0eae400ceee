//! Renders changes as Markdown, for `diff --format markdown` and for the changelog of a release.
//!
//! Each section answers one question of a reader, so a change that breaks both code and templates is in two sections.
//! The same change in several resource types is one entry. Headings start at the third level, to fit under a version.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::Write;

use super::render::{self, Footnotes};
use super::{DiffAudience, DiffChange, DiffReport, history, judge, rules};
use crate::base::text::{self, code_span};

/// An entry with several phrases gets a line for each if it would be longer than this.
const LONGEST_LINE: usize = 120;

/// The most resource types that an entry names before it says what changed.
const MOST_LEADING_TYPES: usize = 4;

/// How much is said of each change.
#[derive(Clone, Copy, PartialEq)]
enum Detail {
    /// For the users of a package. Patterns and the types of new properties are left out, and harmless changes are
    /// only counted.
    Brief,
    /// For the reviewer of an update.
    Full,
}

struct Section {
    title: &'static str,
    /// The sentences between the title and the entries. They may be empty.
    opening: &'static str,
    holds: fn(&DiffChange) -> bool,
}

const SECTIONS: [Section; 9] = [
    Section {
        title: "New resource types",
        opening: "",
        holds: |change| change.is_any(&[rules::RESOURCE_ADDED]) && !change.restored,
    },
    Section {
        title: "New properties, attributes and values",
        opening: "",
        holds: |change| {
            let is_widened = [rules::ENUM_REMOVED, rules::TYPE_WIDENED, rules::KEYS_WIDENED, rules::CREATION_CHANGED];
            let is_new = history::is_addition(change) && !change.is_any(&[rules::RESOURCE_ADDED]) && !change.restored;
            is_new || (change.is_any(&is_widened) && !change.breaks.contains(&DiffAudience::Templates))
        },
    },
    Section {
        title: "Back after removal",
        opening: "The schemas have these again, so they are no longer deprecated.",
        holds: |change| change.restored,
    },
    Section {
        title: "Deprecated",
        opening: "The schemas advise against these. They still work.",
        holds: |change| change.is_any(&[rules::DEPRECATION_CHANGED]) && change.message == judge::NOW_DEPRECATED,
    },
    Section {
        title: "Removed from the schemas",
        opening: "These are kept and marked as deprecated, so no code breaks. CloudFormation may refuse a template that \
                  uses them.",
        holds: |change| change.kept,
    },
    Section { title: "Breaks code", opening: "", holds: DiffChange::breaks_code },
    Section {
        title: "Breaks templates",
        opening: "",
        holds: |change| change.breaks.contains(&DiffAudience::Templates) && !change.kept,
    },
    Section {
        title: "Replaces resources or changes deployments",
        opening: "",
        holds: |change| change.breaks.contains(&DiffAudience::Deployments),
    },
    Section {
        title: "May break templates or deployments",
        opening: "",
        holds: |change| change.review && !change.kept && !change.breaks.contains(&DiffAudience::Templates),
    },
];

/// A report in full, after a line that sums it up.
pub(crate) fn report(report: &DiffReport, footnotes: Footnotes) -> String {
    // More harmless changes than this are folded away, so that they do not bury a pull request.
    const MOST_UNFOLDED: usize = 30;
    let mut out = render::summary(report, footnotes) + "\n" + &sections(&report.changes, Detail::Full);
    let others = others(&report.changes);
    let _ = match (others.len(), entries(&others, Detail::Full)) {
        (0, _) => Ok(()),
        (..=MOST_UNFOLDED, entries) => write!(out, "\n### Other changes\n\n{entries}"),
        (count, entries) => {
            let count = text::count(count, "change");
            write!(out, "\n### Other changes\n\n<details><summary>{count}</summary>\n\n{entries}\n</details>\n")
        }
    };
    out
}

/// The notes of one release for the users of its packages. They are empty if there are no changes.
pub(crate) fn release_notes(changes: &[DiffChange]) -> String {
    let (tagging, changes): (Vec<_>, Vec<_>) =
        changes.iter().cloned().partition(|change| change.is_any(&[rules::TAGGING_CHANGED]));
    let mut out = sections(&changes, Detail::Brief);
    let others = BTreeSet::from_iter(others(&changes).into_iter().chain(&tagging).map(|change| &change.resource));
    if !others.is_empty() {
        let types = text::count(others.len(), "type");
        let heading = if out.is_empty() { "" } else { "\n### Other changes\n" };
        let _ = writeln!(
            out,
            "{heading}\nOther details, such as permissions, tagging and looser limits, changed in {types}."
        );
    }
    out.trim_start().to_owned()
}

/// The changes that are in no section.
fn others(changes: &[DiffChange]) -> Vec<&DiffChange> {
    changes.iter().filter(|change| !SECTIONS.iter().any(|section| (section.holds)(change))).collect()
}

fn sections(changes: &[DiffChange], detail: Detail) -> String {
    let mut out = String::new();
    for Section { title, opening, holds } in SECTIONS {
        let held = Vec::from_iter(changes.iter().filter(|change| holds(change)));
        if !held.is_empty() {
            let opening = if opening.is_empty() { String::new() } else { format!("{opening}\n\n") };
            let _ = write!(out, "\n### {title}\n\n{opening}{}", entries(&held, detail));
        }
    }
    out
}

/// What an entry says of the places that share one change.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Hash)]
enum Words {
    /// The section's title says all.
    Nothing,
    /// The section's title says all, but the places are attributes.
    Attributes,
    Text(String),
}

impl Words {
    fn of(change: &DiffChange, detail: Detail) -> Self {
        let is = |rule| change.is_any(&[rule]);
        let brief = |text: &str| Self::Text(text.to_owned());
        let message = || markdown_message(&change.message);
        match detail {
            _ if change.message == judge::resource_added(false).message && change.templates.is_empty() => Self::Nothing,
            Detail::Full => {
                let places = Vec::from_iter(change.templates.iter().map(|place| code_span(&place.to_string())));
                let touched =
                    if places.is_empty() { String::new() } else { format!(", **touches** {}", places.join(", ")) };
                Self::Text(format!("{}{} ({}){touched}", message(), render::sharing(change), change.code))
            }
            Detail::Brief if is(rules::PROPERTY_ADDED) && !change.review => Self::Nothing,
            Detail::Brief if is(rules::DEPRECATION_CHANGED) => Self::Nothing,
            Detail::Brief if is(rules::PROPERTY_REMOVED) && change.kept => Self::Nothing,
            Detail::Brief if is(rules::ATTRIBUTE_ADDED) || (is(rules::ATTRIBUTE_REMOVED) && change.kept) => {
                Self::Attributes
            }
            Detail::Brief if is(rules::RESOURCE_REMOVED) && change.kept => brief("the whole type"),
            Detail::Brief if is(rules::READ_ONLY_ADDED) => brief("is now read-only"),
            Detail::Brief if is(rules::REQUIRED_PROPERTY_ADDED) => brief("is new and required"),
            Detail::Brief if is(rules::PATTERN_ADDED) => brief("must now match a pattern"),
            Detail::Brief if is(rules::PATTERN_CHANGED) => brief("must match another pattern"),
            Detail::Brief => Self::Text(message()),
        }
    }

    fn phrase(&self, places: &[String]) -> String {
        match (self, places.join(", ")) {
            (Self::Nothing, listed) => listed,
            (Self::Attributes, listed) => format!("the attribute{} {listed}", if places.len() == 1 { "" } else { "s" }),
            (Self::Text(text), _) if places.is_empty() => text.clone(),
            (Self::Text(text), listed) => format!("{listed}: {text}"),
        }
    }
}

/// The items of a list, one for each set of resource types that have the same changes.
fn entries(changes: &[&DiffChange], detail: Detail) -> String {
    let mut types_of = BTreeMap::<_, BTreeSet<&str>>::new();
    for change in changes {
        types_of.entry((Words::of(change, detail), render::place(change))).or_default().insert(&change.resource);
    }
    let mut places_of = BTreeMap::<Vec<&str>, BTreeMap<&Words, Vec<String>>>::new();
    for ((words, place), types) in &types_of {
        // A bare list of resource types is easier to scan with a line for each service.
        let is_bare = place.is_none() && *words == Words::Nothing;
        let share_a_line = |one: &&str, next: &&str| !is_bare || service(one) == service(next);
        for types in Vec::from_iter(types.iter().copied()).chunk_by(share_a_line) {
            let places = places_of.entry(types.to_vec()).or_default().entry(words).or_default();
            places.extend(place.as_deref().map(code_span));
        }
    }
    // A long list of types would hide its change, so such entries come last and start with the change.
    let (few, many): (Vec<_>, Vec<_>) = places_of.into_iter().partition(|(types, places)| {
        types.len() <= MOST_LEADING_TYPES || places.iter().all(|(words, places)| words.phrase(places).is_empty())
    });
    let entry = |(types, places): (Vec<&str>, BTreeMap<&Words, Vec<String>>), are_many: bool| {
        let mut places = Vec::from_iter(places);
        places.sort_by_key(|(words, places)| matches!(words, Words::Text(_)).then(|| places.first().cloned()));
        let phrases = places.iter().map(|(words, places)| words.phrase(places));
        let phrases = Vec::from_iter(phrases.filter(|phrase| !phrase.is_empty()));
        let (count, types) = (types.len(), Vec::from_iter(types.into_iter().map(code_span)).join(", "));
        match phrases.join("; ") {
            line if line.is_empty() => format!("- {types}\n"),
            line if are_many => format!("- {line} ({count} types)\n  - {types}\n"),
            line if phrases.len() == 1 || types.len() + line.len() <= LONGEST_LINE => format!("- {types}: {line}\n"),
            _ => format!("- {types}\n  - {}\n", phrases.join("\n  - ")),
        }
    };
    few.into_iter().map(|group| entry(group, false)).chain(many.into_iter().map(|group| entry(group, true))).collect()
}

/// A type name without its last part.
fn service(type_name: &str) -> Option<&str> {
    Some(type_name.rsplit_once("::")?.0)
}

/// Escapes a message. Text from a schema stands only between backticks, so every second part becomes a code span.
fn markdown_message(message: &str) -> String {
    let parts = message.split('`').enumerate();
    parts.map(|(index, part)| if index % 2 == 1 { code_span(part) } else { text::markdown(part) }).collect()
}
