//! Prints findings for a terminal, each above the line of the template that it concerns.

use annotate_snippets::{AnnotationKind, Group, Level, Origin, Renderer, Snippet};

use crate::base::text;
use crate::template::finding::{Finding, FindingSeverity};

/// How many characters of the line are shown on each side of a finding's start. A minified template is one long line.
const REACH: usize = 100;

/// Formats the findings of one template, with ANSI colour codes.
pub(crate) fn terminal(findings: &[Finding], source: &str) -> String {
    let last_line = findings.iter().map(|finding| finding.line).max().unwrap_or(0);
    let lines: Vec<&str> = source.lines().take(last_line).collect();
    let (mut shown, mut characters) = (0, Vec::new());
    let mut output = String::new();
    for finding in findings {
        if std::mem::replace(&mut shown, finding.line) != finding.line {
            characters = lines.get(finding.line - 1).copied().unwrap_or_default().chars().collect();
        }
        output.extend([render(finding, &characters).as_str(), "\n\n"]);
    }
    output
}

fn render(finding: &Finding, line: &[char]) -> String {
    let level = match finding.severity {
        FindingSeverity::Error => Level::ERROR,
        FindingSeverity::Warning => Level::WARNING,
    };
    let title = level.primary_title(text::terminal(&finding.message)).id(finding.code);
    let (group, path) = (Group::with_title(title), text::terminal(&finding.file));

    let start = (finding.column - 1).min(line.len());
    let (first, last) = (start.saturating_sub(REACH), (start + REACH).min(line.len()));
    let end = (start + finding.width).min(last);
    let inert = |characters: &[char]| text::terminal(&String::from_iter(characters).replace('\t', " ")).into_owned();
    let before = format!("{}{}", if first > 0 { "…" } else { "" }, inert(&line[first..start]));
    let marked = inert(&line[start..end]);
    let excerpt = format!("{before}{marked}{}{}", inert(&line[end..last]), if last < line.len() { "…" } else { "" });
    let mark = AnnotationKind::Primary.span(before.len()..before.len() + marked.len());
    let snippet = Snippet::source(&excerpt).line_start(finding.line).annotation(mark);
    let origin = Origin::path(path.clone()).line(finding.line).char_column(finding.column);
    // A snippet derives the column from its excerpt, so a shortened or escaped excerpt needs a separate origin line.
    let group = match line {
        [] => group.element(origin),
        _ if before.chars().count() + 1 == finding.column && first == 0 => group.element(snippet.path(path)),
        _ => group.element(origin).element(snippet),
    };
    Renderer::styled().render(&[group])
}
