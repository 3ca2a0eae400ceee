//! The entries to publish for one resource type: today's translation, merged into the earlier release's if there is one.

use std::collections::{BTreeMap, BTreeSet};

use super::published::{Entries, PublishedSpec};
use super::translate::{self, Translation};
use super::{faults, keep, unstated};
use crate::base::diagnostic::Result;
use crate::emit::emitter::Subject;
use crate::emit::history::too_intricate;
use crate::ir::loss::Loss;

/// The entries to write to the spec. What they lose, and what they keep for earlier releases, is added to `losses`.
pub(super) fn translated(
    subject: &Subject<'_>,
    earlier: &PublishedSpec,
    losses: &mut Vec<Loss>,
) -> Result<Translation> {
    let (naming, type_name) = (&subject.naming, subject.naming.type_name());
    let mut today = translate::resource(naming);
    unstated::record(&naming.view, &mut today.losses);
    faults::record(&naming.view, &mut today.losses);
    losses.append(&mut today.losses);
    let Some((earlier, model)) = earlier.types.get(type_name).zip(subject.kept()) else { return Ok(today) };

    let entries = Entries::of(&today, Some(earlier));
    let merged = keep::merge(earlier, &entries, model, naming.view.resource.handlers.is_some());
    let (published, sources, kept) = merged.ok_or_else(|| too_intricate(type_name))?;
    let in_model = BTreeSet::from_iter(model.kept.iter().map(|kept| (kept.kind, &kept.subject)));
    let only_in_spec = kept.iter().filter(|kept| !in_model.contains(&(kept.kind, &kept.subject)));
    losses.extend(only_in_spec.map(|kept| kept.loss(type_name)));
    let places = BTreeMap::from_iter(today.origins.iter().map(|(name, id)| (name.as_str(), *id)));
    let origins = sources.into_iter().filter_map(|(name, own)| Some((name, *places.get(own.first()?)?)));
    Ok(Translation { origins: origins.collect(), ..published.spelled_out(type_name, Some(&model.resource)) })
}

/// The entries in the form that `model.json` stores for the next release.
pub(crate) fn carried(subject: &Subject<'_>, earlier: &PublishedSpec) -> Result<Entries> {
    let (naming, type_name) = (&subject.naming, subject.naming.type_name());
    let bound = earlier.types.get(type_name).zip(subject.kept());
    let today = Entries::of(&translate::resource(naming), bound.map(|(earlier, _)| earlier));
    let Some((earlier, model)) = bound else { return Ok(today) };
    let merged = keep::merge(earlier, &today, model, naming.view.resource.handlers.is_some());
    Ok(merged.ok_or_else(|| too_intricate(type_name))?.0)
}
