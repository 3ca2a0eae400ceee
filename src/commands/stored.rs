//! Reading files in our own formats, which an earlier or a later release may have written.

use std::path::Path;

use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::limits;
use crate::catalog::source::{file, json};
use crate::ir::{self, Registry};

/// Reads the `ir.json` that [`Emit::Ir`](crate::Emit::Ir) writes.
///
/// # Errors
/// If the file is unreadable or malformed, or is from a later release.
pub fn read_ir(path: impl AsRef<Path>) -> Result<Registry> {
    Ok(read(path.as_ref(), ir::FORMAT_VERSION)?)
}

/// Reads a file that has a `formatVersion`. The version is checked first, since a file of a later version may not
/// parse.
pub(super) fn read<T: DeserializeOwned>(path: &Path, latest_version: u32) -> Result<T, Diagnostic> {
    let origin = path.display().to_string();
    let text = file::read_text(path, limits::SPEC_BYTES)?;
    json::parse_tree(
        &origin,
        &text,
        json::JsonLimit { values: limits::STORED_VALUES, levels: limits::STORED_NESTING },
    )?;
    check_version(&origin, &text, latest_version)?;
    json::typed(&origin, &text)
}

pub(super) fn check_version(origin: &str, text: &str, latest_version: u32) -> Result<(), Diagnostic> {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        format_version: u32,
    }
    let version = json::typed::<Versioned>(origin, text)?.format_version;
    if (1..=latest_version).contains(&version) {
        return Ok(());
    }
    let message = format!("has format version {version}, which this release does not know");
    Err(Diagnostic::in_file(origin, message).hint("upgrade cfnforge".to_owned()))
}
