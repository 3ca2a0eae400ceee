//! A legacy spec on disk, with the residue beside it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;
use serde_json::Value;
use walkdir::WalkDir;

use super::inputs::InputFiles;
use super::{Output, stored};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::tree::Tree;
use crate::base::{json_text, limits, text};
use crate::catalog::source::{file, json};
use crate::emit::legacy::{self, CorrectOptions, Correction, Residue, Spec};
use crate::ir;
use crate::ir::{Registry, Resource};
use crate::model::names::Baseline;

/// A spec has one of these keys. AWS uses the second in its files for a single resource type.
const RESOURCE_KEYS: [&str; 2] = ["ResourceTypes", "ResourceType"];

/// A legacy resource specification: ours, AWS's or the CDK's.
#[derive(Debug)]
pub struct SpecFile {
    origin: String,
    /// The spec and its residue.
    files: InputFiles,
    /// The whole file, with the keys that the grammar does not know.
    text: String,
    pub(super) spec: Spec,
    pub(super) residue: Option<Residue>,
}

/// Reads a spec, which may be gzipped. The residue of `NAME.json` is `NAME.residue.json`, if that exists.
///
/// # Errors
/// If either file is unreadable or malformed, or the residue is from a later release.
pub fn read_spec(path: impl AsRef<Path>) -> Result<SpecFile> {
    read(path.as_ref(), false)
}

/// Works like [`read_spec`], but treats an entry with an unknown type keyword as having no type. This suits callers
/// that mostly need the names.
pub(super) fn read_leniently(path: &Path) -> Result<SpecFile> {
    read(path, true)
}

fn read(path: &Path, drops_odd_words: bool) -> Result<SpecFile> {
    let origin = path.display().to_string();
    let text = file::read_text(path, limits::SPEC_BYTES)?;
    let limit = json::JsonLimit { values: limits::JSON_VALUES, levels: limits::NESTING };
    let has_resources = match json::parse_tree(&origin, &text, limit)? {
        Tree::Object(mut top) => RESOURCE_KEYS.iter().any(|key| top.get_mut(key).is_some()),
        _ => false,
    };
    if !has_resources {
        return Err(Diagnostic::in_file(origin, "is no legacy resource specification: it has no ResourceTypes").into());
    }
    let read_residue = || residue_beside(path).map(|path| stored::read(&path, legacy::RESIDUE_VERSION)).transpose();
    let (residue, spec) = rayon::join(read_residue, || json::typed(&origin, &text));
    let spec = spec.or_else(|error| {
        let mut json = json::parse(&origin, &text)?;
        Spec::drop_odd_words(&mut json);
        Spec::deserialize(&json).ok().filter(|_| drops_odd_words).ok_or(error)
    });
    let mut files = InputFiles::default();
    files.add(residue_beside(path).as_deref().into_iter().chain([path]));
    Ok(SpecFile { spec: spec?, residue: residue?, origin, files, text })
}

/// The type names of the spec at `path`. Without a path, the baseline is empty.
pub(crate) fn read_baseline(path: Option<&PathBuf>) -> Result<Baseline> {
    path.map_or_else(|| Ok(Baseline::default()), |path| Ok(read_leniently(path)?.baseline()))
}

/// Whether a path holds a legacy spec rather than schemas.
pub(crate) fn is_spec(path: &Path) -> bool {
    has_any_key(path, &RESOURCE_KEYS)
}

/// Whether a path is a JSON file with one of these keys at its top.
pub(super) fn has_any_key(path: &Path, wanted: &[&str]) -> bool {
    let keys = |text: String| serde_json::from_str::<BTreeMap<String, IgnoredAny>>(&text).ok();
    let is_zip = path.extension().is_some_and(|extension| extension.eq_ignore_ascii_case("zip"));
    let keys =
        (path.is_file() && !is_zip).then(|| file::read_text(path, limits::SPEC_BYTES).ok().and_then(keys)).flatten();
    keys.is_some_and(|keys| wanted.iter().any(|&key| keys.contains_key(key)))
}

/// Returns a warning for each resource schema in `folder` that is not in `lifted`. Such schemas are not removed, since
/// several specs may be lifted into one folder.
pub(crate) fn other_schemas(folder: &Path, lifted: &Output) -> Vec<Diagnostic> {
    let files = WalkDir::new(folder).max_depth(1).sort_by_file_name().into_iter().flatten();
    let warning = |path: &Path| {
        let name = path.file_name()?.to_str().filter(|name| name.ends_with(".json") && lifted.file(name).is_none())?;
        let schema = json::parse(name, &file::read_text(path, limits::SPEC_BYTES).ok()?).ok()?;
        let message = format!("describes {}, and is not from this spec", text::quoted(schema["typeName"].as_str()?));
        Some(Diagnostic::in_file(path.display(), message).hint("delete it if an earlier lift left it".to_owned()))
    };
    files.filter(|entry| entry.path().is_file()).filter_map(|entry| warning(entry.path())).collect()
}

fn residue_beside(spec: &Path) -> Option<PathBuf> {
    let name = spec.file_name()?.to_string_lossy().to_lowercase();
    let stem = name.strip_suffix(".gz").unwrap_or(&name);
    let wanted = format!("{}.residue.json", stem.strip_suffix(".json").unwrap_or(stem));
    let folder = spec.parent().filter(|folder| !folder.as_os_str().is_empty());
    let siblings = std::fs::read_dir(folder.unwrap_or(Path::new("."))).ok()?.flatten().map(|entry| entry.file_name());
    let is_wanted = |name: &str| name.strip_suffix(".gz").unwrap_or(name) == wanted;
    siblings
        .filter(|name| is_wanted(&name.to_string_lossy().to_lowercase()))
        .min()
        .map(|name| spec.with_file_name(name))
}

/// Lifts a spec to IR, and also returns the warnings of lifting. `origin` names the spec in messages.
pub(super) fn lowered(origin: &str, spec: &Spec, residue: Option<&Residue>) -> Result<(Registry, Vec<Diagnostic>)> {
    let lifted = legacy::lift(origin, spec, residue)?;
    let lower = |(name, json): (&str, &Value)| Ok((name.to_owned(), Arc::new(ir::lower_import(name, json.clone())?)));
    let imports = lifted.files.into_iter().map(lower).collect::<Result<BTreeMap<_, _>>>()?;
    let resources = lifted.resources.into_iter().map(|resource| Resource { imports: imports.clone(), ..resource });
    Ok((Registry::new(resources), lifted.warnings))
}

impl SpecFile {
    /// Whether a residue lies beside the spec.
    pub fn has_residue(&self) -> bool {
        self.residue.is_some()
    }

    /// Whether the spec is the one that its residue was made for, without edits that change its meaning.
    pub(super) fn matches_its_residue(&self) -> bool {
        self.residue.as_ref().is_some_and(|residue| legacy::is_unedited(&self.spec, residue))
    }

    pub(crate) fn type_count(&self) -> usize {
        self.spec
            .resource_types
            .keys()
            .filter(|name| !self.residue.as_ref().is_some_and(|residue| residue.is_gone(name)))
            .count()
    }

    /// Turns the spec back into schemas, with one file per type, such as `aws-s3-bucket.json`. With a residue, the
    /// result is the schemas that the spec was built from, plus any later edits to the spec. Without a residue, the
    /// result is the schemas that the spec implies.
    ///
    /// # Errors
    /// If the spec has an invalid type name.
    pub fn lift(&self) -> Result<Output> {
        let lifted = legacy::lift(&self.origin, &self.spec, self.residue.as_ref())?;
        let mut output = Output::default();
        (output.warnings, output.policy.inputs) = (lifted.warnings, self.files.clone());
        let mut taken = BTreeSet::new();
        for resource in &lifted.resources {
            // Type names that differ only in case share a file name.
            let mut name = resource.type_name.file_name();
            while !taken.insert(name.clone()) {
                name.insert(name.len() - ".json".len(), '_');
            }
            output.extend([(name, json_text::pretty(&ir::raise(resource)))]);
        }
        for (name, json) in lifted.files.into_iter().filter(|(name, _)| !taken.contains(*name)) {
            output.extend([(name.to_owned(), json_text::pretty(json))]);
        }
        Ok(output)
    }

    /// The schemas that [`lift`](Self::lift) writes, as IR.
    ///
    /// # Errors
    /// If the spec has an invalid type name.
    pub fn to_registry(&self) -> Result<Registry> {
        Ok(self.lowered()?.0)
    }

    /// As [`to_registry`](Self::to_registry), with the warnings of lifting.
    pub(super) fn lowered(&self) -> Result<(Registry, Vec<Diagnostic>)> {
        lowered(&self.origin, &self.spec, self.residue.as_ref())
    }

    /// The names of this spec's types, for [`BuildOptions::baseline`](crate::BuildOptions::baseline).
    pub fn baseline(&self) -> Baseline {
        legacy::baseline(&self.spec, self.residue.as_ref())
    }

    /// Corrects this spec where the registry shows it to be wrong or incomplete. The output has the corrected
    /// `spec.json`, and `spec.patch.json` with the same corrections as a CDK cfnspec patch. Nothing is removed or
    /// renamed.
    ///
    /// # Errors
    /// Fails if a correction cannot be applied because a section of the spec is not an object.
    pub fn correct(self, registry: &Registry) -> Result<Output> {
        Ok(self.correct_with(registry, &CorrectOptions::default())?.output)
    }

    /// Works like [`correct`](Self::correct), but lets the caller choose the corrections, and also returns a list of
    /// them.
    ///
    /// # Errors
    /// Fails where [`correct`](Self::correct) does, and if a pin in `options` is not a valid glob.
    pub fn correct_with(self, registry: &Registry, options: &CorrectOptions) -> Result<Corrected> {
        let corrected = legacy::correct(&self.spec, json::parse(&self.origin, &self.text)?, registry, options)?;
        let mut output = Output::default();
        output.extend(corrected.files);
        (output.warnings, output.policy.inputs) = (corrected.warnings, self.files);
        Ok(Corrected { output, corrections: corrected.corrections, changed_types: corrected.changed_types })
    }
}

/// The result of [`SpecFile::correct_with`].
#[derive(Debug)]
#[non_exhaustive]
pub struct Corrected {
    /// `spec.json` and `spec.patch.json`.
    pub output: Output,
    /// Every difference that was found, whether or not it was corrected, in order of type and member.
    pub corrections: Vec<Correction>,
    /// How many resource and property types were changed or added.
    pub changed_types: usize,
}
