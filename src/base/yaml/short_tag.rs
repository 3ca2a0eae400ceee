//! The short tags, such as `!Ref`, and the keys that they stand for.

/// The functions whose short tag CloudFormation takes everywhere. Those of transforms and rules are written in full.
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

/// How the directives of the tool Rain start. They have the same name as a tag and as a key.
pub(crate) const RAIN_PREFIX: &str = "Rain::";

/// Whether a tag is another tool's, as `Rain::Include` is. A slip such as `!AWS::Region` stays an unknown function.
fn is_directive(tag: &str) -> bool {
    tag.split_once("::").is_some_and(|(owner, _)| !matches!(owner, "AWS" | "Fn" | "ForEach"))
}

fn is_bare(name: &str) -> bool {
    matches!(name, "Ref" | "Condition")
}

/// The key for a tag, given without its `!`.
pub(super) fn long_form(tag: &str) -> String {
    if is_bare(tag) || is_directive(tag) { tag.to_owned() } else { format!("Fn::{tag}") }
}

/// The tag to write for a key, without its `!`.
pub(super) fn short_form(key: &str) -> Option<&str> {
    let is_rain =
        key.strip_prefix(RAIN_PREFIX).is_some_and(|name| name.chars().all(|letter| letter.is_ascii_alphanumeric()));
    if is_bare(key) || is_rain {
        Some(key)
    } else {
        key.strip_prefix("Fn::").filter(|name| WRITTEN_SHORT.contains(name))
    }
}
