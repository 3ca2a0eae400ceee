//! Recognises a region by the form of its name, so that a new AWS region needs no new release of cfnforge.

use std::sync::{Arc, LazyLock};

use fancy_regex::Regex;

use crate::base::diagnostic::Diagnostic;
use crate::base::text;

/// Whether a name has the form of a region's, such as `us-east-1` or `us-gov-west-1`.
pub(crate) fn is_region(name: &str) -> bool {
    static FORM: LazyLock<Regex> =
        LazyLock::new(|| Regex::new("^[a-z]{2,4}(-[a-z]+){1,2}-[0-9]+$").expect("the pattern is valid"));
    FORM.is_match(name).unwrap_or(false)
}

/// Whether a region is selected. An empty selection includes every region.
pub(super) fn is_among(region: &str, selected: &[String]) -> bool {
    selected.is_empty() || selected.iter().any(|name| name == region)
}

/// The error for a name that fails [`is_region`].
pub(crate) fn no_region_name(name: &str) -> Diagnostic {
    let suggestion = Some(tidied(name)).filter(|name| is_region(name)).map(|name| text::did_you_mean(&name));
    let hint = suggestion.unwrap_or_else(|| "a region's name looks like us-east-1".to_owned());
    Diagnostic::new(format!("`{name}` is not a region's name")).hint(hint)
}

fn tidied(name: &str) -> String {
    name.trim().to_lowercase().replace(['_', ' '], "-")
}

/// The region that the innermost of these folder or zip names stands for, if any name has the form of a region.
pub(super) fn innermost<'a>(names: impl Iterator<Item = &'a str>) -> Option<Arc<str>> {
    names.map(stem).filter(|stem| is_region(stem)).last().map(Arc::from)
}

/// The innermost name that may mislead: `my-app-2` is taken for a region but probably is none, and `US_EAST_1` is the
/// reverse.
pub(super) fn doubtful<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let sounds_like_one = |name: &str| {
        let name = tidied(name);
        is_region(&name) && ["north", "south", "east", "west", "central"].iter().any(|bearing| name.contains(bearing))
    };
    let numbered = names.map(stem).filter(|stem| stem.ends_with(|last: char| last.is_ascii_digit()));
    numbered.filter(|stem| is_region(stem) != sounds_like_one(stem)).last().map(str::to_owned)
}

/// The warning for a name that is [`doubtful`].
pub(super) fn doubt(source: &str, name: &str) -> Diagnostic {
    let warning = |verdict| Diagnostic::in_file(source, format!("`{name}` {verdict}"));
    if is_region(name) {
        let hint = "rename it if its types are in every region".to_owned();
        return warning("is treated as a region, because its name has that form").hint(hint);
    }
    let hint = format!("rename it `{}`", tidied(name));
    warning("is not a region's name, so its types are used for every region").hint(hint)
}

fn stem(name: &str) -> &str {
    match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("zip") => stem,
        _ => name,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn knows_regions_by_form() {
        for name in ["us-east-1", "us-gov-west-1", "eusc-de-east-1"] {
            assert!(is_region(name), "{name}");
        }
        for name in ["registry-2026-08-07", "us-1", "US-EAST-1", "us-east-", "a-b-1"] {
            assert!(!is_region(name), "{name}");
        }
    }
}
