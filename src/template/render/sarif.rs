//! Prints findings as SARIF 2.1.0, the format that code scanning services read.

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::json;

use crate::base::{json_text, text};
use crate::template::codes::CODES;
use crate::template::finding::Finding;

const ESCAPED_IN_PATHS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub(crate) fn sarif(findings: &[Finding]) -> String {
    let rules = CODES.iter().map(|rule| {
        let help = format!("{}\n\n{}", rule.summary, rule.example);
        json!({
            "id": rule.code,
            "shortDescription": { "text": rule.summary.split_inclusive(". ").next().unwrap_or_default().trim_end() },
            "fullDescription": { "text": rule.summary },
            "help": { "text": help },
        })
    });
    let results = findings.iter().map(|finding| {
        let Finding { line, column, width, .. } = finding;
        json!({
            "ruleId": finding.code,
            "ruleIndex": CODES.iter().position(|rule| rule.code == finding.code),
            "level": finding.severity,
            "message": { "text": inert(&finding.message) },
            "locations": [{
                "physicalLocation": {
                    "artifactLocation": { "uri": uri(&finding.file) },
                    "region": { "startLine": line, "startColumn": column, "endLine": line, "endColumn": column + width },
                },
                "logicalLocations": [{ "fullyQualifiedName": finding.pointer }],
            }],
        })
    });
    let driver = json!({ "name": "cfnforge", "version": env!("CARGO_PKG_VERSION"), "rules": Vec::from_iter(rules) });
    json_text::pretty(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{ "tool": { "driver": driver }, "columnKind": "unicodeCodePoints", "results": Vec::from_iter(results) }],
    }))
}

/// Escapes a message. SARIF viewers would read `[text](target)` as a link, and `{0}` as a placeholder.
fn inert(message: &str) -> String {
    text::terminal(message).replace("](", r"]\(").replace('{', "{{").replace('}', "}}")
}

fn uri(file: &str) -> String {
    let path = file.replace(std::path::MAIN_SEPARATOR, "/");
    let encoded = utf8_percent_encode(path.trim_start_matches("./"), ESCAPED_IN_PATHS).to_string();
    if std::path::Path::new(file).is_absolute() {
        format!("file:///{}", encoded.trim_start_matches('/'))
    } else {
        encoded
    }
}
