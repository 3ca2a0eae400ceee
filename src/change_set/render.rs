//! Renders a change set as text or Markdown. Both list each stack's gravest changes first.

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{self, Write};

use anstyle::{AnsiColor, Style};
use serde_json::Value as Json;

use super::leaves::without_common_ends;
use super::report::{Action, ChangeSet, EntryChange, Replacement, ResourceChange, Risk, RiskKind, ValueChange};
use crate::base::{pointer, text};

/// How many characters of a value are shown. The JSON output has all of them.
const LONGEST_VALUE: usize = 120;

/// What is said about one resource, output, parameter or section.
struct Item<'a> {
    verb: &'static str,
    colour: AnsiColor,
    name: &'a str,
    kind: &'a str,
    risks: &'a [Risk],
    changes: &'a [ValueChange],
    notes: Vec<&'a str>,
}

/// What is said about one stack.
#[derive(Default)]
struct StackPart<'a> {
    items: Vec<Item<'a>>,
    notes: Vec<String>,
}

/// The verbs for resources, gravest first, each with its colour and its words in the summary.
const VERBS: [(&str, AnsiColor, &str); 8] = [
    ("remove", AnsiColor::Red, "to remove"),
    ("remove?", AnsiColor::Red, "that may be removed"),
    ("replace", AnsiColor::Red, "to replace"),
    ("replace?", AnsiColor::Red, "that may be replaced"),
    ("update", AnsiColor::Yellow, "to update"),
    ("update?", AnsiColor::Yellow, "that may be updated"),
    ("add", AnsiColor::Green, "to add"),
    ("add?", AnsiColor::Green, "that may be added"),
];

/// The position in [`VERBS`] of what happens to a resource or an entry.
fn rank(action: Action, replacement: Replacement, is_certain: bool) -> usize {
    match (action, replacement) {
        (Action::Remove, _) => usize::from(!is_certain),
        (Action::Modify, Replacement::Yes) => 2,
        (Action::Modify, Replacement::Maybe) => 3,
        (Action::Modify, Replacement::No) => 4 + usize::from(!is_certain),
        (Action::Add, _) => 6 + usize::from(!is_certain),
    }
}

fn resource_rank(resource: &ResourceChange) -> usize {
    rank(resource.action, resource.replacement, resource.certain)
}

fn entries(set: &ChangeSet) -> [(&'static str, &[EntryChange]); 3] {
    [("output", &set.outputs), ("parameter", &set.parameters), ("section", &set.sections)]
}

fn by_stack(set: &ChangeSet) -> BTreeMap<Option<&str>, StackPart<'_>> {
    let mut stacks = BTreeMap::<_, StackPart>::new();
    let mut resources = Vec::from_iter(set.affected());
    // Among resources of one rank, those that were edited come before those that only follow from them.
    resources.sort_by_key(|resource| {
        (resource_rank(resource), resource.changes.iter().all(|change| change.cause.is_some()))
    });
    for resource in resources {
        let (verb, colour, _) = VERBS[resource_rank(resource)];
        let notes =
            resource.notes.iter().map(String::as_str).chain(resource.allowed.then_some("this is allowed")).collect();
        let item = Item {
            verb,
            colour,
            name: &resource.logical_id,
            kind: &resource.type_name,
            risks: &resource.risks,
            changes: &resource.changes,
            notes,
        };
        stacks.entry(resource.stack.as_deref()).or_default().items.push(item);
    }
    for (kind, entries) in entries(set) {
        for entry in entries {
            let (verb, colour, _) =
                VERBS[rank(entry.action, Replacement::No, entry.changes.iter().any(|change| change.certain))];
            let changes = if entry.action == Action::Modify { &entry.changes[..] } else { &[] };
            let item = Item { verb, colour, name: &entry.name, kind, risks: &entry.risks, changes, notes: Vec::new() };
            stacks.entry(entry.stack.as_deref()).or_default().items.push(item);
        }
    }
    for unknown in &set.unknown_parameters {
        let users = text::abridged(unknown.resources.iter().cloned(), (5, 4), |rest| format!("{rest} more"));
        let note = format!(
            "{} has no value, so it is taken to be unchanged; it is used by {}",
            unknown.name,
            text::series(&users, "and")
        );
        stacks.entry(unknown.stack.as_deref()).or_default().notes.push(note);
    }
    set.notes.iter().for_each(|note| stacks.entry(note.stack.as_deref()).or_default().notes.push(note.message.clone()));
    stacks
}

/// The closing line, such as "2 resources: 1 to replace, 1 to update. 1 output differs."
fn summary(set: &ChangeSet) -> String {
    if set.is_empty() {
        return "No changes.".to_owned();
    }
    let resources = Vec::from_iter(set.affected());
    let counts = VERBS.iter().enumerate().filter_map(|(position, (_, _, words))| {
        let count = resources.iter().filter(|resource| resource_rank(resource) == position).count();
        (count > 0).then(|| format!("{} {words}", text::thousands(count)))
    });
    let mut sentences = vec![match resources.len() {
        0 => "No resource changes.".to_owned(),
        count => format!("{}: {}.", text::count(count, "resource"), Vec::from_iter(counts).join(", ")),
    }];
    let losses = resources.iter().filter(|resource| resource.has_risk(RiskKind::DataLoss)).count();
    sentences.extend((losses > 0).then(|| format!("The data of {} is at stake.", text::count(losses, "resource"))));
    let others = entries(set).map(|(kind, entries)| (entries.len(), kind));
    let counted =
        Vec::from_iter(others.iter().filter(|(count, _)| *count > 0).map(|(count, kind)| text::count(*count, kind)));
    let verb = if others.iter().map(|(count, _)| count).sum::<usize>() == 1 { "differs" } else { "differ" };
    sentences.extend((!counted.is_empty()).then(|| format!("{} {verb}.", text::series(&counted, "and"))));
    sentences.join(" ")
}

/// One line about a value. `code` formats a path or a value, and `prose` any other text.
fn describe(change: &ValueChange, is_mixed: bool, code: fn(&str) -> String, prose: fn(&str) -> String) -> String {
    let path = change.path.strip_prefix("/Properties").filter(|rest| rest.starts_with('/')).unwrap_or(&change.path);
    let place = Vec::from_iter(pointer::segments(path)).join(".");
    let mut line = if place.is_empty() { String::new() } else { code(&place) + ": " };
    let shown = |value: &Json| code(&text::abbreviate(&value.to_string(), LONGEST_VALUE));
    line += &match (&change.old, &change.new) {
        (Some(old), Some(new)) if old != new => {
            let [old, new] = around_difference([old.to_string(), new.to_string()]);
            format!("{} -> {}", code(&old), code(&new))
        }
        (None, Some(new)) => format!("{} {}", if change.certain { "added" } else { "may add" }, shown(new)),
        (Some(old), None) => format!("{} {}", if change.certain { "removed" } else { "may remove" }, shown(old)),
        _ => (if change.certain { "changes" } else { "may change" }).to_owned(),
    };
    if let Some(cause) = &change.cause {
        line += &prose(&format!(", {} {cause}", if change.old == change.new { "because" } else { "and" }));
    }
    if !change.depends_on.is_empty() {
        line += &prose(&format!(", depending on {}", text::series(&change.depends_on, "and")));
    } else if !change.certain && change.old != change.new && change.cause.is_none() {
        line += ", which may be the same";
    }
    line + match change.replacement {
        Replacement::Yes if is_mixed => " (replaces it)",
        Replacement::Maybe if is_mixed => " (may replace it)",
        _ => "",
    }
}

/// Shortens two long texts so that the place where they first differ stays in view.
fn around_difference(texts: [String; 2]) -> [String; 2] {
    const CONTEXT: usize = 30;
    let [old, new] = texts.each_ref().map(|text| Vec::from_iter(text.chars()));
    let (common, ..) = without_common_ends(&old, &new);
    let skipped = if old.len().max(new.len()) > LONGEST_VALUE { common.saturating_sub(CONTEXT) } else { 0 };
    [old, new].map(|text| {
        let rest = String::from_iter(&text[skipped..]);
        format!("{}{}", if skipped > 0 { "…" } else { "" }, text::abbreviate(&rest, LONGEST_VALUE))
    })
}

impl Item<'_> {
    /// A line for each change. If they do not all do the same to the resource, each says what it does.
    fn lines(&self, code: fn(&str) -> String, prose: fn(&str) -> String) -> impl Iterator<Item = String> {
        let is_mixed = BTreeSet::from_iter(self.changes.iter().map(|change| change.replacement)).len() > 1;
        self.changes.iter().map(move |change| describe(change, is_mixed, code, prose))
    }
}

/// The change set as text, with colour codes if `is_styled`.
pub(crate) fn terminal(set: &ChangeSet, is_styled: bool) -> String {
    const INDENT: &str = "           ";
    let style = |style: Style| if is_styled { style } else { Style::new() };
    let (bold, dim, alarm) =
        (style(Style::new().bold()), style(Style::new().dimmed()), style(AnsiColor::Red.on_default()));
    let inert = |text: &str| text::terminal(text).into_owned();
    let mut out = String::new();
    for (stack, StackPart { items, notes }) in by_stack(set) {
        if let Some(stack) = stack {
            let _ = writeln!(out, "{bold}Stack {}{bold:#}", inert(stack));
        }
        for item in items {
            let colour = style(item.colour.on_default().bold());
            let _ = write!(
                out,
                "{colour}{:8}{colour:#} {bold}{}{bold:#} ({})",
                item.verb,
                inert(item.name),
                inert(item.kind)
            );
            for (index, risk) in item.risks.iter().enumerate() {
                let before = if index == 0 { "    ".to_owned() } else { format!("\n{INDENT}") };
                let _ = write!(out, "{before}{alarm}{}{alarm:#}", inert(&risk.message));
            }
            out.push('\n');
            item.lines(inert, inert).for_each(|line| out.extend([INDENT, &line, "\n"]));
            item.notes.iter().for_each(|note| _ = writeln!(out, "{INDENT}{dim}note: {}{dim:#}", inert(note)));
        }
        notes.iter().for_each(|note| _ = writeln!(out, "{dim}note: {}{dim:#}", inert(note)));
        out.push('\n');
    }
    out + &summary(set) + "\n"
}

impl fmt::Display for ChangeSet {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&terminal(self, false))
    }
}

impl ChangeSet {
    /// The change set as Markdown, for a pull request.
    pub fn to_markdown(&self) -> String {
        let mut out = summary(self) + "\n";
        for (stack, StackPart { items, notes }) in by_stack(self) {
            if let Some(stack) = stack {
                let _ = writeln!(out, "\n### Stack {}", text::code_span(stack));
            }
            out.push('\n');
            for item in items {
                let _ =
                    writeln!(out, "- **{}** {} ({})", item.verb, text::code_span(item.name), text::markdown(item.kind));
                item.risks.iter().for_each(|risk| _ = writeln!(out, "  - **Risk:** {}", text::markdown(&risk.message)));
                item.lines(text::code_span, text::markdown).for_each(|line| _ = writeln!(out, "  - {line}"));
                item.notes.iter().for_each(|note| _ = writeln!(out, "  - Note: {}", text::markdown(note)));
            }
            notes.iter().for_each(|note| _ = writeln!(out, "- Note: {}", text::markdown(note)));
        }
        out
    }
}
