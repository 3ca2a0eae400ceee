//! Searches a folder for files that may be templates.

pub(super) mod recognize;

use std::collections::HashSet;
use std::io::Read;
use std::path::{Path, PathBuf};

use walkdir::{DirEntry, WalkDir};

use self::recognize::SIGNS;
use super::limits::TEMPLATE_BYTES;
use crate::base::diagnostic::Diagnostic;

/// The JSON and YAML files below a folder, sorted by path. A folder that several links lead to is searched once.
pub(crate) fn candidates(folder: &Path, failures: &mut Vec<Diagnostic>) -> Vec<PathBuf> {
    let mut searched = HashSet::new();
    let is_wanted = |found: &DirEntry| {
        (found.depth() == 0 || !is_litter(found.path()))
            && (!found.file_type().is_dir() || found.path().canonicalize().map_or(true, |real| searched.insert(real)))
    };
    let mut paths = Vec::new();
    for found in WalkDir::new(folder).follow_links(true).sort_by_file_name().into_iter().filter_entry(is_wanted) {
        match found {
            Ok(found) if found.file_type().is_file() && has_extension(found.path()) => paths.push(found.into_path()),
            Ok(_) => {}
            Err(error) if error.loop_ancestor().is_some() => {}
            Err(error) if error.path().is_some_and(is_harmless) => {}
            Err(error) => failures.push(Diagnostic::in_file(folder.display(), format!("cannot be searched: {error}"))),
        }
    }
    paths
}

/// Whether a file that is too large, or is not valid text, may be meant as a template. A file that cannot be opened
/// counts as one, so that it is reported.
pub(super) fn may_hold_template(path: &Path) -> bool {
    let mut bytes = Vec::new();
    let read = std::fs::File::open(path).and_then(|file| file.take(TEMPLATE_BYTES).read_to_end(&mut bytes));
    // Removing the zero bytes turns UTF-16 without a byte-order mark into searchable ASCII.
    bytes.retain(|&byte| byte != 0);
    let is_packed = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("gz"));
    read.is_err() || is_packed || SIGNS.iter().any(|sign| memchr::memmem::find(&bytes, sign.as_bytes()).is_some())
}

/// Whether an unreadable entry cannot be a template: it is hidden, or is a broken link without a template's extension.
fn is_harmless(path: &Path) -> bool {
    is_litter(path) || (path.is_symlink() && !path.exists() && !has_extension(path))
}

fn is_litter(path: &Path) -> bool {
    let name = path.file_name().unwrap_or_default().to_string_lossy();
    name.starts_with('.') || matches!(&*name, "node_modules" | "__MACOSX")
}

fn has_extension(path: &Path) -> bool {
    let name = path.to_string_lossy().to_lowercase();
    [".json", ".yaml", ".yml", ".template"].iter().any(|ending| name.trim_end_matches(".gz").ends_with(ending))
}
