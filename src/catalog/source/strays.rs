//! Telling the other JSON files of a provider's repository from its resource schemas.

use super::listing::file_name;
use crate::ir::TypeName;

/// How much a file that cannot be read as JSON resembles a resource schema.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum Resemblance {
    /// It has a schema's keys, or is cut off and may have lost them.
    Close,
    /// It is empty or no JSON at all, as a failed download is, so only its name can tell.
    Unknown,
    /// It is some other JSON, with comments or placeholders.
    None,
}

impl Resemblance {
    pub fn of(bytes: &[u8]) -> Self {
        // Without its zero bytes, UTF-16 can be searched too.
        let text = String::from_utf8_lossy(bytes).replace('\0', "");
        let has_keys = text.contains("typeName") || text.contains("primaryIdentifier");
        let start = text.trim_start_matches(|it: char| it.is_whitespace() || !it.is_ascii());
        let is_cut_off = start.starts_with('{') && text.matches('{').count() > text.matches('}').count();
        match (has_keys || is_cut_off, start.starts_with(['{', '[', '/'])) {
            (true, _) => Self::Close,
            (false, true) => Self::None,
            (false, false) => Self::Unknown,
        }
    }

    /// Whether a file at this path may be a damaged schema, which must not be passed over.
    pub fn may_be_schema(self, origin: &str) -> bool {
        let name = file_name(origin).to_lowercase();
        let stem = name.split('.').next().unwrap_or_default();
        let has_schema_name =
            stem == "schema" || TypeName::try_from(stem.replace('-', "::").replace("::module", "")).is_ok();
        self == Self::Close || (self == Self::Unknown && has_schema_name)
    }
}
