//! Works out a compatible build's version and the notes for its changelog, before anything is written.

mod bump;
mod update;

use super::release::schemas_of;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::base::version::{Bump, Version};
use crate::diff::{DiffChange, markdown};
use crate::emit::changelog::{BREAK_NOTICE, Changelog};
use crate::emit::{History, Release, Scope};
use crate::outputs::BuildOptions;
use update::Update;

/// How a compatible build's release follows from the earlier one.
pub(crate) struct NextRelease {
    pub earlier_version: Version,
    pub version: Version,
    /// What the changes call for, whatever `--package-version` says.
    pub bump: Bump,
    /// What `--drop-deprecated-before` drops.
    pub dropped: Vec<DiffChange>,
    pub changelog: Changelog,
    pub warnings: Vec<Diagnostic>,
}

impl NextRelease {
    pub fn new(scope: &Scope<'_>, history: &History<'_>, earlier: &Release, options: &BuildOptions) -> Result<Self> {
        let mut schemas = schemas_of(earlier);
        if !scope.source.follows_errata() {
            schemas.iter_mut().for_each(|schemas| schemas.to_mut().no_errata = true);
        }
        let update = Update { scope, history, earlier, schemas: schemas.as_deref(), options };
        let (dropped, mut changes) = update.changes()?;
        changes.extend(dropped.iter().cloned());
        let bump = update.bump(&changes)?;
        let version = update.version(bump)?;
        let warnings = update.warnings(version, bump, &dropped);

        let mut changelog = history.changelog.clone();
        // `--force` may set the version back, and the changelog then ends there.
        changelog.retain(|&known, _| known <= version);
        if changelog.is_empty() && history.version <= version {
            let count = earlier.real_types().len();
            let notes = format!("This changelog starts here, with {}.\n", text::count(count, "resource type"));
            changelog.insert(history.version, notes);
        }
        if bump != Bump::None || version != history.version {
            let repeated =
                |notes| format!("\n---\n\nAn earlier build had this version too. Its notes follow.\n\n{notes}");
            let earlier_notes = changelog.remove(&version).map(repeated).unwrap_or_default();
            changelog.insert(version, update.notes(&changes, bump) + &earlier_notes);
        }
        Ok(Self { earlier_version: history.version, version, bump, dropped, changelog, warnings })
    }
}

impl Update<'_> {
    fn version(&self, bump: Bump) -> Result<Version> {
        let earlier = self.history.version;
        Ok(match self.options.package_version {
            Some(version) if version < earlier && !self.options.force => {
                let message =
                    format!("--package-version {version} is lower than {earlier}, the earlier release's version");
                return Err(Diagnostic::new(message)
                    .hint("pass --force if that release was never published".to_owned())
                    .into());
            }
            Some(version) => version,
            None => earlier.after(bump).ok_or_else(|| Diagnostic::new(format!("no version can follow {earlier}")))?,
        })
    }

    fn warnings(&self, version: Version, bump: Bump, dropped: &[DiffChange]) -> Vec<Diagnostic> {
        let (earlier, configured) = (self.history.version, self.options.first_version);
        let is_set = self.options.package_version.is_some();
        let too_low = earlier.after(bump).filter(|&due| version < due && version >= earlier).map(|due| {
            Diagnostic::new(format!(
                "--package-version {version} is lower than {due}, which the changes since {earlier} call for"
            ))
        });
        let ignored = (configured > earlier && configured != Version::FIRST && !is_set).then(|| {
            Diagnostic::new(format!(
                "the configured version {configured} is only for a first release, and {earlier} is released"
            ))
            .hint(format!("build once with --package-version {configured}"))
        });
        let idle = self
            .history
            .drops_before
            .filter(|_| dropped.is_empty())
            .map(|before| Diagnostic::new(format!("--drop-deprecated-before {before} drops nothing")));
        [too_low, ignored, idle].into_iter().flatten().collect()
    }

    fn notes(&self, changes: &[DiffChange], bump: Bump) -> String {
        let opening = (bump == Bump::Major).then(|| format!("{BREAK_NOTICE} See \"Breaks code\" below.\n"));
        let listed = match (markdown::release_notes(changes), bump) {
            (notes, _) if !notes.is_empty() => notes,
            (_, Bump::None) => "No resource type has changed.\n".to_owned(),
            (_, Bump::Patch) if self.schemas.is_some() => {
                "Only descriptions or other details have changed.\n".to_owned()
            }
            _ => "Details of some resource types have changed.\n".to_owned(),
        };
        let limit = (self.schemas.is_none() && bump != Bump::None).then(|| {
            "Changes to constraints are not listed, because the earlier release has no spec with a residue.\n"
                .to_owned()
        });
        Vec::from_iter([opening, Some(listed), limit].into_iter().flatten()).join("\n")
    }
}
