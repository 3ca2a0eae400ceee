//! What `build` says about the version of a compatible release, and about what it drops.

use std::path::Path;

use super::Console;
use crate::base::diagnostic::Result;
use crate::base::text;
use crate::base::version::Bump;
use crate::commands::NextRelease;
use crate::emit::changelog;

/// With `is_preview`, as for `--check`, nothing was written, and each member that would be dropped is listed.
pub(super) fn show(next: &NextRelease, is_preview: bool, folder: &Path, console: &Console) -> Result<()> {
    let NextRelease { earlier_version, version, bump, dropped, .. } = next;
    let members = text::count(dropped.len(), "deprecated member");
    if is_preview && !dropped.is_empty() {
        console.result(&format!("Would drop {members}:\n"))?;
        for change in dropped {
            let member = change.message.trim_start_matches("dropped ");
            console.result(&format!("  {}: {}\n", change.resource, text::terminal(member)))?;
        }
    } else if !dropped.is_empty() {
        console.status(&format!("Dropped {members}"));
    }
    let reason = match bump {
        Bump::None => "nothing has changed",
        Bump::Patch => "only descriptions or constraints have changed",
        Bump::Minor => "something was added or deprecated",
        Bump::Major => "something published is gone or has another type",
    };
    let log = folder.join(changelog::FILE);
    console.status(&match (version == earlier_version, is_preview) {
        (true, _) if *bump == Bump::None => format!("Version {version}, as before: {reason}"),
        (true, _) => format!("Version {version} again, although {reason}"),
        (false, true) => format!("The next version is {version}, after {earlier_version}: {reason}"),
        (false, false) => format!(
            "Version {version}, after {earlier_version}: {reason}; see {}",
            text::terminal(&log.to_string_lossy())
        ),
    });
    Ok(())
}
