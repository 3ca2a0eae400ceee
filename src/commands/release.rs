//! Reading what an earlier build published.

use std::collections::BTreeMap;
use std::path::Path;
use std::sync::Arc;

use rayon::prelude::*;
use serde::Deserialize;
use serde::de::DeserializeOwned;
use serde_json::value::RawValue;

use super::{spec_file, stored};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::{limits, parallel, text};
use crate::catalog::source::{file, json};
use crate::emit::legacy::{PropertyType, PublishedSpec, SPEC_FILE};
use crate::emit::release::Published;
use crate::emit::{MODEL_FILE, Release};
use crate::ir::{Availability, TypeName, TypeSource};
use crate::model::names::Naming;
use crate::model::{self, Resource, history};

/// Reads an output folder or a legacy spec, for [`BuildOptions::compatible_with`](crate::BuildOptions::compatible_with).
///
/// A folder is read from its `model.json`. Without one, its model is made again from its spec and residue. A spec that
/// has no residue, such as AWS's, binds only the spec and the names of types.
///
/// # Errors
/// If the release is missing or damaged, or is from a later version of cfnforge.
pub fn read_release(path: impl AsRef<Path>) -> Result<Release> {
    parallel::ensure_pool();
    let path = path.as_ref();
    if !path.exists() {
        let hint = "the first release is built without --compatible-with".to_owned();
        return Err(Diagnostic::in_file(path.display(), "does not exist, so it is no release").hint(hint).into());
    }
    let is_called = |name: &str| path.file_name().is_some_and(|it| it == name);
    let (model, spec) = match path {
        _ if path.is_dir() => (Some(path.join(MODEL_FILE)), path.join(SPEC_FILE)),
        _ if is_called(SPEC_FILE) || is_called(MODEL_FILE) => {
            (Some(path.with_file_name(MODEL_FILE)), path.with_file_name(SPEC_FILE))
        }
        _ => (None, path.to_owned()),
    };
    let (models, carried) = match model.filter(|it| it.exists()) {
        Some(model) => read_model(&model).map(|(models, carried)| (Some(models), carried))?,
        None => (None, None),
    };
    let published = match (models, carried, spec.exists()) {
        (Some(models), Some(carried), _) => {
            let beside = file::read_text(&spec, limits::SPEC_BYTES).ok().and_then(|it| serde_json::from_str(&it).ok());
            let is_known = |name: &TypeName, record: &str, key: &str| {
                carried.types.get(name).is_some_and(|it| it.has(record, key))
            };
            beside.map_or(Ok(()), |beside| check_same_build(&spec, &PublishedSpec::of(&beside), is_known))?;
            Published { models, spec: carried, ..Published::default() }
        }
        (Some(models), None, false) => Published { models, ..Published::default() },
        (models, _, true) => from_spec(&spec, models)?,
        (None, _, false) => {
            let message = format!("is no release: it has neither {MODEL_FILE} nor {SPEC_FILE}");
            let hint = "build the earlier schemas into it again, with `--emit spec,model` among the outputs".to_owned();
            return Err(Diagnostic::in_file(path.display(), message).hint(hint).into());
        }
    };
    Ok(Release(Arc::new(published)))
}

type Models = BTreeMap<TypeName, Resource>;

/// `model.json`, with each type's share still as text, so that all cores can read them.
#[derive(Deserialize)]
struct ModelFile<'a> {
    #[serde(borrow)]
    resources: BTreeMap<TypeName, &'a RawValue>,
    #[serde(borrow)]
    spec: Option<BTreeMap<TypeName, &'a RawValue>>,
    #[serde(default, rename = "specShared")]
    shared: BTreeMap<String, PropertyType>,
}

/// The models, and the spec's entries if the file carries them.
fn read_model(path: &Path) -> Result<(Models, Option<PublishedSpec>)> {
    let (origin, text) = (path.display().to_string(), file::read_text(path, limits::SPEC_BYTES)?);
    stored::check_version(&origin, &text, model::FORMAT_VERSION)?;
    let ModelFile { resources, spec, shared } =
        serde_json::from_str(&text).map_err(|error| json::diagnostic(&origin, &text, &error))?;
    let models = each(&origin, &text, resources, history::check)?;
    let spec = spec.map(|types| each(&origin, &text, types, |_| Ok(()))).transpose()?;
    Ok((models, spec.map(|types| PublishedSpec { types, shared })))
}

fn each<T: DeserializeOwned + Send>(
    origin: &str,
    text: &str,
    members: BTreeMap<TypeName, &RawValue>,
    check: fn(&T) -> Result<(), String>,
) -> Result<BTreeMap<TypeName, T>> {
    let read = |(name, raw): (TypeName, &RawValue)| {
        let parsed = serde_json::from_str(raw.get()).map_err(|it| json::diagnostic(origin, raw.get(), &it).message);
        match parsed.and_then(|it| check(&it).map(|()| it)) {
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

/// A later build that wrote no model leaves the earlier one behind, and what it added would then be lost in silence.
fn check_same_build(path: &Path, spec: &PublishedSpec, is_known: impl Fn(&TypeName, &str, &str) -> bool) -> Result<()> {
    for (name, entries) in spec.types.iter().filter(|(name, _)| !name.is_placeholder()) {
        if let Some((record, key)) = entries.keys().find(|(record, key)| !is_known(name, record, key)) {
            let subject = text::quoted(&history::subject(record, key));
            let message =
                format!("is of another build than the {MODEL_FILE} beside it, which lacks {subject} of {name}");
            let hint = "restore the folder as it was released, or delete the older of the two files".to_owned();
            return Err(Diagnostic::in_file(path.display(), message).hint(hint).into());
        }
    }
    Ok(())
}

fn from_spec(path: &Path, models: Option<Models>) -> Result<Published> {
    let file = spec_file::read_leniently(path)?;
    let spec = PublishedSpec::of(&file.spec);
    if let Some(models) = models {
        let is_known = |name: &TypeName, record: &str, key: &str| {
            !record.is_empty() || models.get(name).is_some_and(|it| it.properties.fields.contains_key(key))
        };
        check_same_build(path, &spec, is_known)?;
        return Ok(Published { models, spec, ..Published::default() });
    }
    let names = file.baseline();
    let has_bindings = ["rust", "typescript"].iter().any(|folder| path.with_file_name(folder).is_dir());
    let lack = match &file.residue {
        None if has_bindings && path.ends_with(SPEC_FILE) => Some("has bindings beside it but no residue"),
        Some(residue) if residue.has_history => Some("is from a compatible release"),
        _ => None,
    };
    let mut warnings = Vec::from_iter(lack.map(|lack| {
        let message =
            format!("{lack}, and {MODEL_FILE} is missing; the spec is kept, but code against the bindings may break");
        Diagnostic::in_file(path.display(), message)
    }));
    if !file.has_residue() {
        return Ok(Published { spec, names, warnings, ..Published::default() });
    }
    let (registry, of_lifting) = file.lowered()?;
    warnings.extend(of_lifting);
    let models = registry.resources.par_iter().filter(|(name, _)| !name.is_placeholder()).map(|(name, schema)| {
        let naming = Naming::new(schema, registry.errata(), &names);
        Ok((name.clone(), Resource::new(&naming, &Availability::default())?.without_places()))
    });
    Ok(Published { models: models.collect::<Result<_, Error>>()?, spec, warnings, ..Published::default() })
}
