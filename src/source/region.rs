//! Recognising a region by the form of its name, so that a new one needs no release.

/// Whether `name` matches `[a-z]{2,4}(-[a-z]+){1,2}-[0-9]+`.
pub(crate) fn is_region(name: &str) -> bool {
    let is_word = |part: &&str| !part.is_empty() && part.bytes().all(|byte| byte.is_ascii_lowercase());
    let parts: Vec<&str> = name.split('-').collect();
    let [area, words @ .., number] = &parts[..] else { return false };
    (2..=4).contains(&area.len())
        && is_word(area)
        && (1..=2).contains(&words.len())
        && words.iter().all(is_word)
        && !number.is_empty()
        && number.bytes().all(|byte| byte.is_ascii_digit())
}

/// The region that the last fitting one of these folder or zip names stands for.
pub(super) fn innermost<'a>(names: impl Iterator<Item = &'a str>) -> Option<String> {
    let stem = |name: &'a str| match name.rsplit_once('.') {
        Some((stem, extension)) if extension.eq_ignore_ascii_case("zip") => stem,
        _ => name,
    };
    names.map(stem).filter(|stem| is_region(stem)).last().map(str::to_owned)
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
