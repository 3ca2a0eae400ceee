//! Rendering the losses that emitters record.

mod html;
mod markdown;

use rayon::prelude::*;
use schemars::JsonSchema;

use crate::json_text::Lines;
use crate::loss::{Loss, LossKind, Severity};
use crate::text;

const FORMAT_VERSION: u32 = 1;

/// What the outputs could not state.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "it describes what `json` writes")]
pub(crate) struct Report {
    /// The version of this file's format.
    format_version: u32,
    /// Sorted by type and pointer.
    entries: Vec<Loss>,
}

/// The report's files. `losses` are sorted, and `kinds` has each of their codes.
pub(crate) fn files(losses: &[Loss], kinds: &[&LossKind], type_count: usize) -> Vec<(String, String)> {
    let (json, (markdown, html)) = rayon::join(
        || json(losses),
        || (markdown::page(losses, kinds, type_count), html::page(losses, kinds, type_count)),
    );
    vec![("report.json".to_owned(), json), ("report.md".to_owned(), markdown), ("report.html".to_owned(), html)]
}

/// One entry to a line, which suits both `grep` and `diff`.
fn json(losses: &[Loss]) -> String {
    let part = |losses: &[Loss]| {
        let mut entries = Lines::new(2);
        losses.iter().for_each(|loss| entries.next(None).compact(loss));
        entries
    };
    let parts: Vec<Lines> = losses.par_chunks(128).map(part).collect();
    let mut top = Lines::top_level(&parts);
    top.next(Some("formatVersion")).compact(&FORMAT_VERSION);
    top.next(Some("entries")).array(parts);
    top.into_document()
}

/// "2 schema faults, 31 lost types, 1,204 lost constraints, 77 notes".
pub(crate) fn totals(losses: &[Loss]) -> String {
    let total = |severity: Severity| {
        text::count(losses.iter().filter(|loss| loss.severity == severity).count(), severity.noun())
    };
    Severity::ALL.map(total).join(", ")
}
