//! Guesses whether an unreadable JSON file is a damaged schema, which is an error, or just another file in a provider's
//! repository, which is skipped.

use super::listing::file_name;
use crate::ir::TypeName;

/// How much a file that cannot be read as JSON resembles a resource schema.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Resemblance {
    /// The file has a schema's keys, or is truncated and may have lost them.
    Close,
    /// The file is empty or not JSON at all, as after a failed download, so only its name can tell.
    Unknown,
    /// The file is some other kind of JSON, with comments or placeholders.
    None,
}

impl Resemblance {
    pub fn of(bytes: &[u8]) -> Self {
        // Removing zero bytes lets the searches below work on UTF-16 too.
        let text = String::from_utf8_lossy(bytes).replace('\0', "");
        let has_keys = text.contains("typeName") || text.contains("primaryIdentifier");
        let start = text.trim_start_matches(|character: char| character.is_whitespace() || !character.is_ascii());
        let is_cut_off = start.starts_with('{') && text.matches('{').count() > text.matches('}').count();
        match (has_keys || is_cut_off, start.starts_with(['{', '[', '/'])) {
            (true, _) => Self::Close,
            (false, true) => Self::None,
            (false, false) => Self::Unknown,
        }
    }

    /// Whether a file at this path may be a damaged schema, which must be reported and not skipped.
    pub fn may_be_schema(self, origin: &str) -> bool {
        let name = file_name(origin).to_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        let has_schema_name =
            stem == "schema" || TypeName::try_from(stem.replace('-', "::").replace("::module", "")).is_ok();
        self == Self::Close || (self == Self::Unknown && has_schema_name)
    }
}
