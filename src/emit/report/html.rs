//! Writes `report.html`, a page that needs no other file.
//!
//! The markup, style and script are fixed. Schema text reaches the page only inside one block of JSON, which the
//! script puts into text nodes.

use foldhash::fast::RandomState;
use indexmap::IndexSet;
use serde::Serialize;

use crate::base::diagnostic::Result;
use crate::base::json_text;
use crate::base::sink::Sink;
use crate::ir::loss::{Loss, LossKind, Severity};

const MARKUP: &str = include_str!("html/page.html");
const STYLE: &str = include_str!("html/page.css");
const SCRIPT: &str = include_str!("html/page.js");

/// The data that `page.js` reads. Entries repeat most of their text, so each distinct string is stored once.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
struct Data<'a> {
    type_count: usize,
    /// The names of the severities, the most serious first.
    severities: [&'static str; Severity::ALL.len()],
    kinds: Vec<CodeInfo>,
    strings: &'a IndexSet<Box<str>, RandomState>,
    /// Each entry has the indexes of its resource, pointer and message in `strings`, and then the index of its kind in
    /// `kinds`.
    entries: &'a [[u32; 4]],
}

#[derive(Serialize)]
struct CodeInfo {
    code: &'static str,
    severity: Severity,
    summary: &'static str,
}

/// The entries that have been collected for the page so far.
#[derive(Default)]
pub(super) struct HtmlReport {
    strings: IndexSet<Box<str>, RandomState>,
    kinds: IndexSet<(&'static str, Severity), RandomState>,
    entries: Vec<[u32; 4]>,
}

impl HtmlReport {
    /// Adds the entries of one resource.
    pub fn add(&mut self, losses: &[Loss]) {
        for loss in losses {
            let texts = [&loss.resource, &loss.pointer, &loss.message];
            let [resource, pointer, message] = texts.map(|text| self.strings.insert_full(text.as_str().into()).0);
            let (kind, _) = self.kinds.insert_full((loss.code, loss.severity));
            self.entries.push([resource, pointer, message, kind].map(|index| index as u32));
        }
    }

    pub fn write(&self, catalogue: &[&LossKind], type_count: usize, sink: &mut dyn Sink) -> Result<()> {
        let kind = |&(code, severity): &(&'static str, Severity)| {
            let explanation =
                catalogue.iter().map(|kind| &kind.explanation).find(|explanation| explanation.code == code);
            CodeInfo { code, severity, summary: explanation.map_or("", |explanation| explanation.summary) }
        };
        let (severities, kinds) = (Severity::ALL.map(Severity::name), self.kinds.iter().map(kind).collect());
        let data =
            json_text::compact(&Data { type_count, severities, kinds, strings: &self.strings, entries: &self.entries });
        let (head, body) = MARKUP.split_once("</head>").unwrap_or_default();
        let (body, end) = body.split_once("</body>").unwrap_or_default();
        let start =
            [head, "<style>\n", STYLE, "</style>\n</head>", body, "<script id=\"data\" type=\"application/json\">"];
        // Every `<` in the JSON is escaped, so that the data cannot close its `script` element or open an HTML comment.
        let data = data.split('<').flat_map(|piece| ["\\u003c", piece]).skip(1);
        let end = ["</script>\n<script type=\"module\">\n", SCRIPT, "</script>\n</body>", end];
        start.into_iter().chain(data).chain(end).try_for_each(|text| sink.append("report.html", text.as_bytes()))
    }
}
