//! Writes the report in three forms, `report.json`, `report.md` and `report.html`, from the losses that the emitters
//! recorded.

mod html;
mod markdown;
mod totals;

use schemars::JsonSchema;

use crate::base::diagnostic::Result;
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::sink::Sink;
use crate::ir::loss::{Loss, LossKind};
pub(crate) use totals::Totals;

const FORMAT_VERSION: u32 = 1;

/// The contents of `report.json`: every fact in the schemas that an output could not express.
#[derive(JsonSchema)]
#[schemars(rename_all = "camelCase")]
#[expect(dead_code, reason = "it describes what `ReportWriter` writes")]
pub(crate) struct Report {
    /// The version of this file's format.
    format_version: u32,
    /// The losses, sorted by resource type and pointer.
    entries: Vec<Loss>,
}

/// Writes the report's three files from the sorted losses of one resource after another.
pub(crate) struct ReportWriter {
    kinds: Vec<&'static LossKind>,
    type_count: usize,
    json: JsonWriter,
    summary: markdown::Summary,
    page: html::HtmlReport,
}

impl ReportWriter {
    /// `kinds` must list every kind of loss that can occur in this build.
    pub fn new(kinds: Vec<&'static LossKind>) -> Self {
        let json = JsonWriter::new("report.json").value("formatVersion", &FORMAT_VERSION).array("entries");
        Self { kinds, type_count: 0, json, summary: Default::default(), page: Default::default() }
    }

    /// Serialises one resource's part of `report.json`. This needs no writer, so it can run on any thread.
    pub fn entries(losses: &[Loss]) -> Lines {
        let mut entries = Lines::new(2);
        // Each entry has a line of its own, which suits both `grep` and `diff`.
        losses.iter().for_each(|loss| entries.next(None).compact(loss));
        entries
    }

    pub fn add(&mut self, losses: &[Loss], entries: &Lines, sink: &mut dyn Sink) -> Result<()> {
        self.type_count += 1;
        losses.iter().for_each(|loss| self.summary.add(loss));
        self.page.add(losses);
        self.json.extend(entries, sink)
    }

    pub fn finish(self, sink: &mut dyn Sink) -> Result<()> {
        self.json.finish(sink)?;
        sink.add("report.md", &self.summary.text(&self.kinds, self.type_count))?;
        self.page.write(&self.kinds, self.type_count, sink)
    }
}
