//! The short tags, such as `!Ref`, and the keys that they stand for.

/// The functions whose short tag CloudFormation accepts everywhere. The functions of transforms and rules are written
/// in their long form.
const WRITTEN_SHORT: [&str; 15] = [
    "And",
    "Base64",
    "Cidr",
    "Equals",
    "FindInMap",
    "GetAZs",
    "GetAtt",
    "If",
    "ImportValue",
    "Join",
    "Not",
    "Or",
    "Select",
    "Split",
    "Sub",
];

/// The prefix of the directives of Rain, AWS's template tool. A directive has the same name as a tag and as a key.
pub(crate) const RAIN_PREFIX: &str = "Rain::";

/// Whether a tag belongs to another tool, as `Rain::Include` does. A mistake such as `!AWS::Region` does not, and is
/// later reported as an unknown function.
fn is_directive(tag: &str) -> bool {
    tag.split_once("::").is_some_and(|(owner, _)| !matches!(owner, "AWS" | "Fn" | "ForEach"))
}

fn is_bare(name: &str) -> bool {
    matches!(name, "Ref" | "Condition")
}

/// Returns the key that a tag stands for, such as `Fn::Sub` for `Sub`. The tag is given without its `!`.
pub(super) fn long_form(tag: &str) -> String {
    if is_bare(tag) || is_directive(tag) { tag.to_owned() } else { format!("Fn::{tag}") }
}

/// Returns the tag to write for a key, without its `!`, or `None` if the key must be written in full.
pub(super) fn short_form(key: &str) -> Option<&str> {
    let is_rain =
        key.strip_prefix(RAIN_PREFIX).is_some_and(|name| name.chars().all(|letter| letter.is_ascii_alphanumeric()));
    if is_bare(key) || is_rain {
        Some(key)
    } else {
        key.strip_prefix("Fn::").filter(|name| WRITTEN_SHORT.contains(name))
    }
}
