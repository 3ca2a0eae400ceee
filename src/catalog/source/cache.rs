//! The cache folder that `fetch` fills. It holds `REGION.zip` for each region, as it was downloaded, and
//! `.enhanced.zip` for the bundle.

use std::fs;
use std::path::PathBuf;

use serde::{Deserialize, Serialize};

use super::region::is_region;
use crate::base::diagnostic::Diagnostic;
use crate::base::json_text;

/// The name for the cached enhanced bundle. It is accepted wherever a region's name stands for that region's cached
/// zip.
pub(crate) const ENHANCED: &str = "enhanced";

pub(crate) struct Cache(pub(in crate::catalog) PathBuf);

impl Cache {
    /// Finds the cache folder: `CFNFORGE_CACHE` if that is set, and otherwise `cfnforge` in the user's cache folder.
    pub fn locate() -> Result<Self, Diagnostic> {
        let named = std::env::var_os("CFNFORGE_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        named.or_else(|| Some(dirs::cache_dir()?.join("cfnforge"))).map(Self).ok_or_else(|| {
            Diagnostic::new("this user has no cache folder").hint("set CFNFORGE_CACHE to a folder".to_owned())
        })
    }

    /// The path of a region's zip, or of the bundle's for [`ENHANCED`]. The bundle is a hidden file, so that the cache
    /// folder as a source gives only the regions.
    pub fn zip(&self, name: &str) -> PathBuf {
        self.0.join(format!("{}{name}.zip", if name == ENHANCED { "." } else { "" }))
    }

    fn receipt_path(&self, region: &str) -> PathBuf {
        // A receipt is a hidden file, so that it is skipped when the cache folder is used as a source.
        self.0.join(format!(".{region}.json"))
    }

    /// Reads the receipt of a region's zip. Returns `None` if either file is missing, or if the zip has changed since
    /// it was stored.
    pub(in crate::catalog) fn receipt(&self, region: &str) -> Option<Receipt> {
        let receipt: Receipt = serde_json::from_slice(&fs::read(self.receipt_path(region)).ok()?).ok()?;
        (crc32fast::hash(&fs::read(self.zip(region)).ok()?) == receipt.crc32).then_some(receipt)
    }

    /// Stores a zip and its receipt, and tells whether the zip differs from the one that was there.
    pub(in crate::catalog) fn store(&self, region: &str, zip: &[u8], receipt: &Receipt) -> Result<bool, Diagnostic> {
        let is_new = !fs::read(self.zip(region)).is_ok_and(|old| old == zip);
        let store = || {
            fs::create_dir_all(&self.0)?;
            // Each file is written under a temporary name and then renamed, so that no reader sees half a file.
            let staging = tempfile::Builder::new().prefix(".cfnforge-").tempdir_in(&self.0)?;
            let replace = |target: PathBuf, content: &[u8]| {
                let staged = staging.path().join("new");
                fs::write(&staged, content).and_then(|()| fs::rename(&staged, target))
            };
            replace(self.receipt_path(region), json_text::pretty(receipt).as_bytes())?;
            if is_new { replace(self.zip(region), zip) } else { Ok(()) }
        };
        store().map_err(|error| Diagnostic::in_file(self.0.display(), format!("cannot be written: {error}")))?;
        Ok(is_new)
    }

    /// The regions that have been fetched, sorted.
    pub fn regions(&self) -> Vec<String> {
        let names = fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let stems = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".zip")?.to_owned()));
        let mut regions: Vec<_> = stems.filter(|stem| is_region(stem)).collect();
        regions.sort();
        regions
    }
}

/// Records where a cached zip came from and which version it is, for a conditional request. A receipt only saves a
/// download, so an unreadable one is ignored.
#[derive(Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub(in crate::catalog) struct Receipt {
    /// The address that was asked for, without its user, password and query.
    pub url: String,
    /// A checksum of the user and the query, if the address had either.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub hidden_crc32: Option<u32>,
    /// The address that answered after any redirects, in the same form as `url`. Receipts from the first release lack
    /// it.
    #[serde(default)]
    pub served_from: Option<String>,
    pub etag: Option<String>,
    pub last_modified: Option<String>,
    /// The checksum of the zip.
    pub crc32: u32,
}
