//! Decides whether the changes of a compatible build make a patch, a minor or a major release.

use std::collections::BTreeSet;

use rayon::prelude::*;

use super::update::Update;
use crate::base::diagnostic::Result;
use crate::base::version::Bump;
use crate::diff::DiffChange;
use crate::emit::release::Published;
use crate::ir::TypeName;

impl Update<'_> {
    pub fn bump(&self, changes: &[DiffChange]) -> Result<Bump> {
        if changes.iter().any(DiffChange::breaks_code) {
            return Ok(Bump::Major);
        }
        // The search ends at the first addition, which is most likely in a type whose schema has changed.
        let changed = BTreeSet::from_iter(changes.iter().map(|change| change.resource.as_str()));
        let (likely, others): (Vec<_>, _) = self.type_names().into_iter().partition(|name| changed.contains(&***name));
        let mut bump = if changes.is_empty() { Bump::None } else { Bump::Patch };
        for batch in [likely, others].concat().chunks(64) {
            let bumps: Result<Vec<_>> = batch.par_iter().map(|name| self.bump_of(name)).collect();
            bump = bumps?.into_iter().fold(bump, Bump::max);
            if bump == Bump::Minor {
                break;
            }
        }
        Ok(bump)
    }

    /// What one type calls for, given that it breaks no code.
    fn bump_of(&self, name: &TypeName) -> Result<Bump> {
        let Published { models, spec, version, model_checksum, .. } = &*self.earlier.0;
        let Some((later, entries)) = self.published(name)? else { return Ok(Bump::Minor) };
        let later = later.map(|later| later.linked(name));
        let (earlier, later) = match (models.get(name), &later) {
            (Some(earlier), Some(later)) => (earlier, later),
            (None, Some(_)) => return Ok(Bump::Minor),
            (_, None) => return Ok(Bump::None),
        };
        // A model that was rebuilt from a spec, or that cfnforge 0.1.0 wrote, lacks some of today's keys. If the schemas
        // were compared, only the descriptions are left to compare.
        let is_complete = version.is_some() && model_checksum.is_some();
        let differs = match is_complete || self.schemas.is_none() {
            true => {
                !earlier.reads_back_as(later) || spec.types.get(name).is_some_and(|was| Some(was) != entries.as_ref())
            }
            false => earlier.descriptions() != later.descriptions(),
        };
        Ok(match (differs || !is_complete) && later.adds_to_or_deprecates(earlier) {
            true => Bump::Minor,
            false if differs => Bump::Patch,
            false => Bump::None,
        })
    }
}
