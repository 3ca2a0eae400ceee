//! Reading what an earlier build published.

use std::borrow::Cow;
use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{spec_file, stored};
use crate::base::checksum::Checksum;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::version::Version;
use crate::base::{limits, text};
use crate::catalog::source::{file, json};
use crate::emit::changelog::{self, Changelog};
use crate::emit::legacy::{PropertyType, PublishedSpec, RESIDUE_FILE, Residue, SPEC_FILE};
use crate::emit::release::{Published, PublishedSchemas};
use crate::emit::{MODEL_FILE, Release, regions};
use crate::ir::{Availability, Registry, TypeName, TypeSource};
use crate::languages;
use crate::model::names::Naming;
use crate::model::{self, Resource, history};

/// Reads an output folder or a legacy spec, for [`BuildOptions::compatible_with`](crate::BuildOptions::compatible_with).
///
/// A folder is read from its `model.json`. If that file is missing, the model is rebuilt from the spec and residue. For
/// a spec without a residue, such as AWS's, a compatible build preserves only the spec and the names of types.
///
/// # Errors
/// If the release is missing or damaged, or is from a later version of cfnforge.
pub fn read_release(path: impl AsRef<Path>) -> Result<Release> {
    let path = path.as_ref();
    if !path.exists() {
        let hint = "the first release is built without --compatible-with".to_owned();
        return Err(Diagnostic::in_file(path.display(), "does not exist, so it is no release").hint(hint).into());
    }
    let (spec, model) = locate(path);
    let files = Vec::from_iter(model.iter().chain([&spec]).cloned());
    let residue = Some(spec.with_file_name(RESIDUE_FILE)).filter(|_| spec.ends_with(SPEC_FILE));
    let residue = residue.and_then(|residue| file::read_text(&residue, limits::SPEC_BYTES).ok());
    let published =
        match (model.filter(|model| model.exists()).map(|model| read_model(&model)).transpose()?, spec.exists()) {
            (Some(published), _) if published.model_checksum.is_some() => {
                match is_outdated(residue.as_deref(), &published) {
                    true => published,
                    false => with_later_spec(published, &spec),
                }
            }
            (Some(published), false) => published,
            (published, true) => from_spec(&spec, published)?,
            (None, false) => {
                let message = format!("is no release: it has neither {MODEL_FILE} nor {SPEC_FILE}");
                let hint =
                    "build the earlier schemas into it again, with `--emit spec,model` among the outputs".to_owned();
                return Err(Diagnostic::in_file(path.display(), message).hint(hint).into());
            }
        };
    Ok(Release(Arc::new(Published { files, residue, ..published })))
}

/// The regions of the types in the spec at `path`, if its build wrote them beside it. A lifted schema has none itself.
pub(super) fn regions_beside(path: &Path) -> Availability {
    let text =
        path.ends_with(SPEC_FILE).then(|| file::read_text(&path.with_file_name(regions::FILE), limits::SPEC_BYTES));
    text.and_then(|text| serde_json::from_str(&text.ok()?).ok()).unwrap_or_default()
}

/// Where the release that `path` names has its spec and its model. Neither need exist. A spec under another name than
/// cfnforge gives it has no model.
pub(super) fn locate(path: &Path) -> (PathBuf, Option<PathBuf>) {
    match path.file_name().and_then(|name| name.to_str()) {
        _ if path.is_dir() => (path.join(SPEC_FILE), Some(path.join(MODEL_FILE))),
        Some(SPEC_FILE | MODEL_FILE) => (path.with_file_name(SPEC_FILE), Some(path.with_file_name(MODEL_FILE))),
        _ => (path.to_owned(), None),
    }
}

/// The schemas that a release was built from. Returns `None` if it has no spec and residue, or if those are from another
/// build than its `model.json`, as after a killed run.
pub(super) fn schemas_of(release: &Release) -> Option<Cow<'_, Registry>> {
    let (spec, availability) = match &release.0.schemas {
        PublishedSchemas::Unknown => return None,
        PublishedSchemas::Lifted(registry) => return Some(Cow::Borrowed(registry)),
        PublishedSchemas::InSpec(spec, availability) => (spec, availability),
    };
    let residue: Residue = serde_json::from_str(release.0.residue.as_ref()?).ok()?;
    let is_own = residue.package_version == release.version() && residue.is_readable();
    let (registry, warnings) = is_own.then(|| spec_file::lowered("", spec, Some(&residue)).ok())??;
    warnings.is_empty().then(|| Cow::Owned(Registry { availability: availability.clone(), ..registry }))
}

/// Reads a `model.json` under any name, and nothing beside it.
pub(super) fn read_model_alone(path: &Path) -> Result<Release> {
    Ok(Release(Arc::new(read_model(path)?)))
}

/// Whether a `--compatible-with` build wrote this folder. Both the model and the residue record that fact, so the
/// answer is right even if either file is damaged.
pub(super) fn has_history(folder: &Path) -> bool {
    model_has_history(&folder.join(MODEL_FILE)) || spec_file::has_any_key(&folder.join(RESIDUE_FILE), &["hasHistory"])
}

pub(crate) fn model_has_history(model: &Path) -> bool {
    spec_file::has_any_key(model, &["spec"])
}

/// Whether a residue, and so the spec beside it, is from before a breaking release. A killed run can leave such a spec,
/// whose entries must not come back.
fn is_outdated(residue: Option<&str>, published: &Published) -> bool {
    #[derive(Deserialize)]
    #[serde(rename_all = "camelCase")]
    struct Versioned {
        package_version: Option<Version>,
    }
    let last_break = published.changelog.iter().rfind(|(_, notes)| notes.contains(changelog::BREAK_NOTICE));
    last_break.zip(residue).is_some_and(|((&version, _), text)| {
        serde_json::from_str::<Versioned>(text).is_ok_and(|residue| residue.package_version < Some(version))
    })
}

/// Adds to `published` the entries that the spec at `path` has and the release's `model.json` lacks. The two files can
/// come from different builds after a git merge or a killed run. Both were published, so the next release keeps the
/// entries of both.
fn with_later_spec(mut published: Published, path: &Path) -> Published {
    let beside = file::read_text(path, limits::SPEC_BYTES).ok().and_then(|text| serde_json::from_str(&text).ok());
    let types = beside.as_ref().map(|spec| PublishedSpec::of(spec).types).unwrap_or_default();
    published.schemas = beside.map(|spec| PublishedSchemas::InSpec(spec, regions_beside(path))).unwrap_or_default();
    let mut grown = Vec::new();
    for (name, entries) in types.into_iter().filter(|(name, _)| !name.is_placeholder()) {
        let has_grown = match published.spec.types.get_mut(&name) {
            Some(known) => known.add_missing(entries),
            None => published.spec.types.insert(name.clone(), entries).is_none(),
        };
        grown.extend(has_grown.then_some(name));
    }
    published.warnings.extend(grown.first().map(|first| {
        let message = format!(
            "is from another build than the {MODEL_FILE} beside it, and has more in {}, such as {first}; \
             the spec keeps that, and the bindings do if the schemas still have it",
            text::count(grown.len(), "type")
        );
        Diagnostic::in_file(path.display(), message)
    }));
    published
}

type Models = BTreeMap<TypeName, Resource>;

/// `model.json`, with each type still as text, so that the types can be parsed in parallel.
#[derive(Deserialize)]
struct ModelFile<'a> {
    version: Option<Version>,
    #[serde(default)]
    changelog: Changelog,
    #[serde(borrow)]
    resources: BTreeMap<TypeName, &'a RawValue>,
    #[serde(borrow)]
    spec: Option<BTreeMap<TypeName, &'a RawValue>>,
    #[serde(default, rename = "specShared")]
    shared: BTreeMap<String, PropertyType>,
    #[serde(default, rename = "sharedFeature")]
    shared_feature: BTreeSet<TypeName>,
}

/// Reads the models, and the spec's entries if the file carries them.
fn read_model(path: &Path) -> Result<Published> {
    let (origin, text) = (path.display().to_string(), file::read_text(path, limits::SPEC_BYTES)?);
    stored::check_version(&origin, &text, model::FORMAT_VERSION)?;
    let ModelFile { version, changelog, resources, spec, shared, shared_feature } =
        serde_json::from_str(&text).map_err(|error| json::diagnostic(&origin, &text, &error))?;
    let models = each(&origin, &text, resources, history::check)?;
    let spec = spec.map(|types| each(&origin, &text, types, |_| Ok(()))).transpose()?;
    let model_checksum = spec.is_some().then(|| Checksum::of_text(&text));
    let spec = spec.map(|types| PublishedSpec { types, shared }).unwrap_or_default();
    Ok(Published { models, spec, shared_feature, model_checksum, version, changelog, ..Published::default() })
}

fn each<T: DeserializeOwned + Send>(
    origin: &str,
    text: &str,
    members: BTreeMap<TypeName, &RawValue>,
    check: fn(&T) -> Result<(), String>,
) -> Result<BTreeMap<TypeName, T>> {
    let read = |(name, raw): (TypeName, &RawValue)| {
        let parsed =
            serde_json::from_str(raw.get()).map_err(|error| json::diagnostic(origin, raw.get(), &error).message);
        match parsed.and_then(|member| check(&member).map(|()| member)) {
            Ok(member) => Ok((name, member)),
            Err(cause) => {
                Err((raw.get().as_ptr().addr() - text.as_ptr().addr(), format!("{name} is damaged: {cause}")))
            }
        }
    };
    let members: Vec<_> = members.into_par_iter().map(read).collect();
    members.into_iter().collect::<Result<_, _>>().map_err(|(offset, message)| {
        let (line, column) = file::position_after(&text[..offset]);
        Diagnostic::in_file(origin, message).at(line, column).into()
    })
}

/// Reads a release that carries no history. The release is made from its spec and residue, together with `stored`, the
/// content of its `model.json` if it has that file.
fn from_spec(path: &Path, stored: Option<Published>) -> Result<Published> {
    let file = spec_file::read_leniently(path)?;
    let (spec, names) = (PublishedSpec::of(&file.spec), file.baseline());
    let has_bindings = languages::ALL.iter().any(|language| path.with_file_name(language.folder()).is_dir());
    let lack = match &file.residue {
        _ if stored.is_some() => None,
        None if has_bindings && path.ends_with(SPEC_FILE) => Some("has bindings beside it but no residue"),
        Some(residue) if residue.has_history => Some("is from a compatible release"),
        _ => None,
    };
    let mut warnings = Vec::from_iter(lack.map(|lack| {
        let message =
            format!("{lack}, and {MODEL_FILE} is missing; the spec is kept, but code against the bindings may break");
        Diagnostic::in_file(path.display(), message)
    }));
    let Published { mut models, version, shared_feature, .. } = stored.unwrap_or_default();
    let version = version.max(file.residue.as_ref().and_then(|residue| residue.package_version));
    if !file.has_residue() {
        return Ok(Published { models, spec, names, warnings, version, shared_feature, ..Published::default() });
    }
    let (registry, of_lifting) = file.lowered()?;
    let registry = Registry { availability: regions_beside(path), ..registry };
    warnings.extend(of_lifting);
    // A stored model may come from an earlier or a later build than the spec, so it is merged with the spec's model.
    let published = registry.resources.par_iter().filter(|(name, _)| !name.is_placeholder()).map(|(name, schema)| {
        let naming = Naming::new(schema, registry.errata(), &names);
        let lifted = Resource::new(&naming, &registry.availability)?.without_places();
        let merged =
            models.get(name).and_then(|stored| history::merge(stored.clone(), &lifted, schema.handlers.is_some()));
        Ok((name.clone(), merged.map_or(lifted, |merged| merged.resource.without_places())))
    });
    models.extend(published.collect::<Result<Models, Error>>()?);
    Ok(Published {
        models,
        spec,
        warnings,
        version,
        shared_feature,
        schemas: PublishedSchemas::Lifted(registry),
        ..Published::default()
    })
}
