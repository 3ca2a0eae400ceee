//! The codes of the report, of `diff` and of `validate`, in one catalogue.

use serde_json::json;

use crate::base::codes::Explanation;
use crate::base::json_text;
use crate::base::text;
use crate::{diff, template};

/// Each code with where it comes from.
fn all() -> impl Iterator<Item = (String, &'static Explanation)> {
    let losses =
        crate::outputs::loss_kinds().into_iter().map(|it| (format!("report, {}", it.severity), &it.explanation));
    let of =
        |command: &'static str, codes: &'static [&Explanation]| codes.iter().map(move |&it| (command.to_owned(), it));
    losses.chain(of("diff", diff::CODES)).chain(of("validate", template::CODES))
}

/// Every code, with the first sentence about it.
pub(crate) fn list() -> String {
    let line = |(origin, it): (String, &Explanation)| {
        let gist = it.summary.split_inclusive(". ").next().unwrap_or(it.summary).trim_end();
        format!("{:32}{origin:26}{gist}\n", it.code)
    };
    all().map(line).collect()
}

pub(crate) fn describe(code: &str) -> Option<String> {
    let (origin, Explanation { summary, example, .. }) = all().find(|(_, it)| it.code == code)?;
    let example: String = example.lines().map(|line| format!("  {line}\n")).collect();
    Some(format!("{code} ({origin})\n\n{summary}\n\nExample\n{example}"))
}

/// One code or, without a name, all. None if there is no such code.
pub(crate) fn json(name: Option<&str>) -> Option<String> {
    let chosen = all().filter(|(_, it)| name.is_none_or(|name| name == it.code));
    let entry = |(origin, it): (String, &Explanation)| json!({ "code": it.code, "origin": origin, "summary": it.summary, "example": it.example });
    let codes: Vec<_> = chosen.map(entry).collect();
    (!codes.is_empty()).then(|| json_text::pretty(&json!({ "formatVersion": 1, "codes": codes })))
}

pub(crate) fn suggestion(word: &str) -> Option<String> {
    let ending = format!("-{word}");
    let completion =
        || all().find(|(_, it)| it.code.ends_with(&ending)).map(|(_, it)| format!("did you mean `{}`?", it.code));
    text::suggestion(word, all().map(|(_, it)| it.code)).or_else(completion)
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
