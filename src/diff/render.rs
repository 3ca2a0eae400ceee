//! Renders a report for the terminal: first what breaks, then what needs review, and then the rest.

use std::collections::BTreeSet;
use std::fmt::Write;

use anstyle::{AnsiColor, Style};

use super::{DiffAudience, DiffChange, DiffReport, rules};
use crate::base::text;

/// The changes of one degree of urgency.
struct Urgency<'a> {
    title: &'static str,
    /// What the summary calls these changes.
    label: &'static str,
    style: Style,
    changes: Vec<&'a DiffChange>,
}

/// The sections that have changes, most urgent first.
fn sections(report: &DiffReport) -> impl Iterator<Item = Urgency<'_>> {
    let section =
        |title, label, colour: AnsiColor, changes| Urgency { title, label, style: colour.on_default(), changes };
    let (others, breaking): (Vec<_>, _) = report.changes.iter().partition(|change| change.breaks.is_empty());
    let (review, harmless) = others.into_iter().partition(|change| change.review);
    let all = [
        section("Breaking changes", "breaking", AnsiColor::Red, breaking),
        section("Changes to review", "to review", AnsiColor::Yellow, review),
        section("Other changes", "other", AnsiColor::Green, harmless),
    ];
    all.into_iter().filter(|section| !section.changes.is_empty())
}

fn by_resource<'a>(changes: &'a [&'a DiffChange]) -> impl Iterator<Item = &'a [&'a DiffChange]> {
    changes.chunk_by(|one, next| one.resource == next.resource)
}

/// What the closing line says beyond the report: how many changes were removed from it before it is shown, and how many
/// templates were searched.
#[derive(Clone, Copy, Default)]
pub(crate) struct Footnotes {
    pub tagging: usize,
    pub harmless: usize,
    /// The changes that touch no template.
    pub untouching: usize,
    pub templates: usize,
}

impl Footnotes {
    /// Removes the changes to tagging metadata and the harmless changes from a report, if the flags ask for that.
    pub fn take(report: &mut DiffReport, tagging: bool, harmless: bool) -> Self {
        let tagging =
            report.changes.extract_if(.., |change| tagging && change.code == rules::TAGGING_CHANGED.code).count();
        Self {
            tagging,
            harmless: report.changes.extract_if(.., |change| harmless && change.is_harmless()).count(),
            ..Self::default()
        }
    }
}

/// The closing line, such as "3 changes in 2 types: 1 breaking (1 for templates), 2 other."
pub(super) fn summary(
    report: &DiffReport,
    Footnotes { tagging, harmless, untouching, templates }: Footnotes,
) -> String {
    let harmless = (harmless > 0).then(|| text::count(harmless, "harmless change"));
    let tagging = (tagging > 0).then(|| format!("{} for --show-tagging", text::count(tagging, "change")));
    let untouching = (untouching > 0).then(|| format!("{} for other templates", text::count(untouching, "change")));
    let rest = match &Vec::from_iter(harmless.into_iter().chain(tagging).chain(untouching))[..] {
        [] => String::new(),
        counts => format!(" Not shown: {}.", text::series(counts, "and")),
    };
    if report.changes.is_empty() {
        return format!("{}{rest}", if rest.is_empty() { "No changes." } else { "Nothing breaks." });
    }
    let audiences = DiffAudience::ALL.into_iter().filter_map(|audience| {
        let count = report.changes.iter().filter(|change| change.breaks.contains(&audience)).count();
        (count > 0).then(|| format!("{} for {audience}", text::thousands(count)))
    });
    let audiences = format!(" ({})", audiences.collect::<Vec<_>>().join(", "));
    let parts = sections(report).map(|Urgency { label, changes, .. }| {
        let whom = if changes[0].breaks.is_empty() { "" } else { &audiences };
        format!("{} {label}{whom}", text::thousands(changes.len()))
    });
    let types = text::count(report.changes.chunk_by(|one, next| one.resource == next.resource).count(), "type");
    let touched =
        BTreeSet::from_iter(report.changes.iter().flat_map(|change| &change.templates).map(|place| &place.file));
    let touched = match templates {
        0 => String::new(),
        _ => format!(" Touched: {} of {}.", text::thousands(touched.len()), text::count(templates, "template")),
    };
    format!(
        "{} in {types}: {}.{touched}{rest}",
        text::count(report.changes.len(), "change"),
        Vec::from_iter(parts).join(", ")
    )
}

/// The change's path with dots, such as `Rules.*.Id`. Returns `None` for a change to the type as a whole.
pub(super) fn place(change: &DiffChange) -> Option<String> {
    (!change.path.is_empty()).then(|| Vec::from_iter(change.keys()).join("."))
}

/// Words such as "breaks templates, bindings". Returns `None` for a change that is not known to break anyone.
fn verdict(change: &DiffChange) -> Option<String> {
    let audiences: Vec<_> = change.breaks.iter().map(DiffAudience::to_string).collect();
    let review = if change.review { "; review its other effects" } else { "" };
    (!audiences.is_empty()).then(|| format!("breaks {}{review}", audiences.join(", ")))
}

pub(super) fn sharing(change: &DiffChange) -> &'static str {
    if change.shared { " (also at other paths)" } else { "" }
}

/// The report as text with colour codes. The console drops the codes where they are unwanted.
pub(crate) fn terminal(report: &DiffReport, footnotes: Footnotes) -> String {
    const BOLD: Style = Style::new().bold();
    const DIM: Style = Style::new().dimmed();
    let mut out = String::new();
    for Urgency { title, style: colour, changes, .. } in sections(report) {
        let heading = colour.bold();
        let _ = writeln!(out, "{heading}{title} ({}){heading:#}\n", text::thousands(changes.len()));
        for changes in by_resource(&changes) {
            let _ = writeln!(out, "{BOLD}{}{BOLD:#}", changes[0].resource);
            for change in changes {
                let place = place(change).map(|place| place + ": ").unwrap_or_default();
                let history = match change {
                    DiffChange { kept: true, .. } => "; the release keeps it, deprecated",
                    DiffChange { restored: true, .. } => "; it is back after its removal",
                    _ => "",
                };
                let line = format!("{place}{}{}{history}", change.message, sharing(change));
                let verdict = verdict(change).map(|words| format!(" {colour}{words}{colour:#}")).unwrap_or_default();
                let _ = writeln!(out, "  {} {DIM}[{}]{DIM:#}{verdict}", text::terminal(&line), change.code);
                change
                    .templates
                    .iter()
                    .for_each(|place| _ = writeln!(out, "    at {}", text::terminal(&place.to_string())));
            }
        }
        out.push('\n');
    }
    out + &summary(report, footnotes) + "\n"
}
