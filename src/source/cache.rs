//! The folder that `fetch` fills: for each region, `REGION.zip` as it was downloaded.

use std::path::PathBuf;

use super::is_region;
use crate::diagnostic::Diagnostic;

pub(crate) struct Cache(PathBuf);

impl Cache {
    /// `CFNFORGE_CACHE` if that is set, and otherwise `cfnforge` in the user's cache folder.
    pub fn locate() -> Result<Self, Diagnostic> {
        let named = std::env::var_os("CFNFORGE_CACHE").filter(|folder| !folder.is_empty()).map(PathBuf::from);
        named.or_else(|| Some(dirs::cache_dir()?.join("cfnforge"))).map(Self).ok_or_else(|| {
            Diagnostic::new("this user has no cache folder").hint("set CFNFORGE_CACHE to a folder".to_owned())
        })
    }

    pub fn zip(&self, region: &str) -> PathBuf {
        self.0.join(format!("{region}.zip"))
    }

    /// Where the server's marks of a zip's version are kept.
    pub(super) fn receipt(&self, region: &str) -> PathBuf {
        // Hidden, so that the folder can serve as a source.
        self.0.join(format!(".{region}.json"))
    }

    pub(super) fn folder(&self) -> &PathBuf {
        &self.0
    }

    /// The regions that have been fetched, sorted.
    pub fn regions(&self) -> Vec<String> {
        let names = std::fs::read_dir(&self.0).into_iter().flatten().flatten().map(|entry| entry.file_name());
        let stems = names.filter_map(|name| Some(name.to_str()?.strip_suffix(".zip")?.to_owned()));
        let mut regions: Vec<_> = stems.filter(|stem| is_region(stem)).collect();
        regions.sort();
        regions
    }
}
