//! The codes of the report, of `diff` and of `validate`, in one catalogue.

use serde_json::json;

use crate::base::codes::Explanation;
use crate::base::json_text;
use crate::base::text;
use crate::{diff, template};

/// Every code, with the name of the report or command that gives it.
fn all() -> impl Iterator<Item = (String, &'static Explanation)> {
    let losses =
        crate::outputs::loss_kinds().into_iter().map(|kind| (format!("report, {}", kind.severity), &kind.explanation));
    let of = |command: &'static str, codes: &'static [&Explanation]| {
        codes.iter().map(move |&explanation| (command.to_owned(), explanation))
    };
    losses.chain(of("diff", diff::CODES)).chain(of("validate", template::CODES))
}

/// Every code, with the first sentence about it.
pub(crate) fn list() -> String {
    let line = |(origin, explanation): (String, &Explanation)| {
        let gist = explanation.summary.split_inclusive(". ").next().unwrap_or(explanation.summary).trim_end();
        format!("{:32}{origin:26}{gist}\n", explanation.code)
    };
    all().map(line).collect()
}

pub(crate) fn describe(code: &str) -> Option<String> {
    let (origin, Explanation { summary, example, .. }) = all().find(|(_, explanation)| explanation.code == code)?;
    let example: String = example.lines().map(|line| format!("  {line}\n")).collect();
    Some(format!("{code} ({origin})\n\n{summary}\n\nExample\n{example}"))
}

/// The JSON of one code, or of all codes if no name is given. None if there is no such code.
pub(crate) fn json(name: Option<&str>) -> Option<String> {
    let chosen = all().filter(|(_, explanation)| name.is_none_or(|name| name == explanation.code));
    let entry = |(origin, explanation): (String, &Explanation)| json!({ "code": explanation.code, "origin": origin, "summary": explanation.summary, "example": explanation.example });
    let codes: Vec<_> = chosen.map(entry).collect();
    (!codes.is_empty()).then(|| json_text::pretty(&json!({ "formatVersion": 1, "codes": codes })))
}

pub(crate) fn suggestion(word: &str) -> Option<String> {
    let ending = format!("-{word}");
    let completion = || {
        all()
            .find(|(_, explanation)| explanation.code.ends_with(&ending))
            .map(|(_, explanation)| format!("did you mean `{}`?", explanation.code))
    };
    text::suggestion(word, all().map(|(_, explanation)| explanation.code)).or_else(completion)
}

#[cfg(test)]
mod tests {
    use std::collections::BTreeSet;

    #[test]
    fn every_code_is_unique_and_has_a_summary_and_an_example() {
        let mut seen = BTreeSet::new();
        for (_, explanation) in super::all() {
            assert!(seen.insert(explanation.code), "{}", explanation.code);
            assert!(
                explanation.code.bytes().all(|byte| byte.is_ascii_lowercase() || byte == b'-'),
                "{}",
                explanation.code
            );
            assert!(explanation.summary.ends_with('.') && !explanation.example.is_empty(), "{}", explanation.code);
        }
    }
}
