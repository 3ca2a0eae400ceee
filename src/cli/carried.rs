//! The enhanced bundle that the wheel and the npm package install beside the command.
//!
//! `packaging/backend/cfnforge_backend.py` decides the layout: `bin/cfnforge` and `share/cfnforge/enhanced-DATE.zip`.

use std::path::PathBuf;
use std::time::SystemTime;
use std::{env, fs};

pub(super) struct CarriedBundle {
    pub zip: PathBuf,
    /// The day on which the bundle's schemas were taken from AWS.
    pub date: SystemTime,
}

impl CarriedBundle {
    /// The bundle of this installation. There is none if the command was installed with cargo.
    pub fn find() -> Option<Self> {
        // pipx and Homebrew put a symbolic link on the PATH.
        let command = fs::canonicalize(env::current_exe().ok()?).ok()?;
        // On Windows, `pip install --user` puts the command one folder deeper, in `Python311\Scripts`.
        let mut prefixes = command.ancestors().skip(2).take(if cfg!(windows) { 2 } else { 1 });
        let files = prefixes.find_map(|prefix| fs::read_dir(prefix.join("share").join("cfnforge")).ok())?;
        files.filter_map(|file| Self::at(file.ok()?.path())).max_by_key(|bundle| bundle.date)
    }

    fn at(zip: PathBuf) -> Option<Self> {
        let day = zip.file_name()?.to_str()?.strip_prefix("enhanced-")?.strip_suffix(".zip")?;
        let date = humantime::parse_rfc3339(&format!("{day}T00:00:00Z")).ok()?;
        Some(Self { zip, date })
    }
}
