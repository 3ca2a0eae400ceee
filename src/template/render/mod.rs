//! Findings as text, JSON, SARIF and GitHub annotations.

mod sarif;
mod terminal;

use schemars::JsonSchema;
use serde::Serialize;

pub(crate) use sarif::sarif;
pub(crate) use terminal::terminal;

use super::finding::Finding;
use crate::base::{json_text, text};

/// What `validate --format json` prints.
#[derive(Serialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
pub(crate) struct FindingsFile<'a> {
    /// The version of the file format.
    format_version: u32,
    /// By template, then by position.
    findings: &'a [Finding],
}

pub(crate) fn json(findings: &[Finding]) -> String {
    json_text::pretty(&FindingsFile { format_version: 1, findings })
}

/// One workflow command a line. Escaping keeps a template's text from ending it or starting another. GitHub
/// shows only ten annotations and leaves their properties out of the log, so the text has the place too.
pub(crate) fn github(findings: &[Finding]) -> String {
    // The runner also looks for commands of the form `##[name]` anywhere in a line.
    let data = |text: &str| text::terminal(text).replace('%', "%25").replace("##[", "## [");
    let annotation = |finding: &Finding| {
        let Finding { line, column, severity, code, .. } = finding;
        let file = data(finding.file.trim_start_matches("./")).replace(':', "%3A").replace(',', "%2C");
        let end = column + finding.width - 1;
        format!(
            "::{severity} file={file},line={line},col={column},endColumn={end},title={code}::{}\n",
            data(&format!("{}:{line}: {}", finding.file.trim_start_matches("./"), finding.message))
        )
    };
    findings.iter().map(annotation).collect()
}
