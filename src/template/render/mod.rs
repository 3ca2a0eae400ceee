//! Prints findings as text, JSON, SARIF or GitHub annotations.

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
    /// The findings, ordered by template and then by position.
    findings: &'a [Finding],
}

pub(crate) fn json(findings: &[Finding]) -> String {
    json_text::pretty(&FindingsFile { format_version: 1, findings })
}

/// Prints one GitHub workflow command for each finding. Escaping keeps a template's text from ending the command or
/// starting another. The message repeats the file and line, because GitHub shows only ten annotations and its log omits
/// their properties.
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
