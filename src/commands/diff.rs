//! Comparing two sources, as a library call.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::validate::Template;
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::catalog::{Catalog, Filter, Input};
use crate::diff::{self, Request, Snapshot};
pub use crate::diff::{DiffAudience, DiffChange, DiffReport, DiffUse};
use crate::emit::legacy::{PublishedSpec, SPEC_FILE};
use crate::emit::{MODEL_FILE, Release};
use crate::ir::{Registry, TypeName, TypeSource};
use crate::languages::Emit;
use crate::model::names::Baseline;
use crate::template::uses;

/// How [`diff`](fn@diff) compares.
#[derive(Debug, Clone, Default)]
#[non_exhaustive]
pub struct DiffOptions {
    /// The type names that the bindings of both sides keep, as with [`BuildOptions`](crate::BuildOptions).
    pub baseline: Baseline,
    /// Whether [`diff_sources`] also applies `baseline` to a side that is a legacy spec, in place of that spec's names.
    pub renames_specs: bool,
    /// Whether to judge [`DiffAudience::Spec`] too.
    pub judges_spec: bool,
    /// The outputs that are published. The verdict on bindings covers the languages among them. If the list is empty,
    /// the default outputs of a build are assumed.
    pub emit: Vec<Emit>,
    /// The templates in which to find what each change touches; see [`DiffChange::templates`]. [`diff_sources`] fails
    /// on a template that cannot be read, and [`diff`](fn@diff) passes over it.
    pub templates: Arc<[Template]>,
}

/// Compares two sets of resource types by meaning, and says whom each change breaks.
///
/// ```
/// use cfnforge::{DiffAudience, DiffOptions, ir::Registry};
///
/// let registry = |longest: u32| {
///     let name = serde_json::json!({ "type": "string", "maxLength": longest });
///     let schema = serde_json::json!({ "typeName": "Example::Shop::Basket", "properties": { "Name": name } });
///     cfnforge::lower(schema).map(|resource| Registry::new([resource]))
/// };
/// let report = cfnforge::diff(&registry(64)?, &registry(32)?, &DiffOptions::default());
/// assert_eq!(report.changes[0].code, "limit-narrowed");
/// assert!(report.breaks(DiffAudience::Templates) && !report.breaks(DiffAudience::Bindings));
/// # Ok::<(), cfnforge::Error>(())
/// ```
pub fn diff(old: &Registry, new: &Registry, options: &DiffOptions) -> DiffReport {
    let [old, new] = [old, new].map(|registry| Snapshot::of_schemas(registry, &options.baseline));
    let uses = &uses::of(options.templates.iter().map(|template| &template.0));
    diff::compare(old, new, &Request { uses, ..Request::new(&|_| true, options.judges_spec, &options.emit) })
        .expect("a registry's types are lowered already")
}

/// What [`diff_sources`] found.
#[derive(Debug)]
#[non_exhaustive]
pub struct Compared {
    /// The changes.
    pub report: DiffReport,
    /// What the user should know about the input, with the files that [`Input::keep_going`] left out.
    pub warnings: Vec<Diagnostic>,
}

/// Works like [`diff`](fn@diff), but reads the sources itself. A type whose files are the same on both sides is never
/// lowered to IR.
///
/// A side whose only source is a legacy spec or an output folder is a release. Its schemas are lifted from its spec,
/// while its spec and its `model.json` are compared as they were published. The include and exclude globs of `new`
/// apply to both sides, and the override files of `new` apply to each side that is not a release. A patch or a glob
/// only needs to match on one side.
///
/// # Errors
/// Fails where [`load`](crate::load) or [`read_release`](crate::read_release) would, and if the globs drop every type.
pub fn diff_sources(old: &Input, new: &Input, options: &DiffOptions) -> Result<Compared> {
    Error::unless_empty(options.templates.iter().filter_map(|template| template.0.readable().err()).collect())?;
    let filter = Filter::new(&new.include, &new.exclude)?;
    let unfiltered =
        |side: &Input| Input { include: vec![], exclude: vec![], overrides: new.overrides.clone(), ..side.clone() };
    let (old, new) = (unfiltered(old), unfiltered(new));
    let (sides, alike) = match (ReleaseFiles::of(&old), ReleaseFiles::of(&new)) {
        (None, None) => {
            let [old, new] = Catalog::open_pair([&old, &new])?;
            let alike = old.alike(&new);
            ([old, new].map(Operand::from), alike)
        }
        (old_files, new_files) => {
            match (Operand::read(&old, old_files, options), Operand::read(&new, new_files, options)) {
                (Ok(side), Err(error)) | (Err(error), Ok(side)) => return Err(with_all_faults(error, &[side])),
                (old, new) => (Error::both(old, new)?, BTreeSet::new()),
            }
        }
    };
    // A bad file is an error whatever the filters say.
    let is_left_out = |name: &TypeName| !filter.admits(name) && !alike.contains(name);
    sides
        .iter()
        .try_for_each(|side| side.source.check(&is_left_out))
        .map_err(|error| with_all_faults(error, &sides))?;
    let mut warnings = Vec::from_iter(BTreeSet::from_iter(sides.iter().flat_map(|side| side.warnings.clone())));

    let published = sides.iter().flat_map(|side| &side.release).flat_map(Release::type_names);
    let names = sides.iter().flat_map(|side| side.source.names()).chain(published);
    let names = Vec::from_iter(BTreeSet::from_iter(names.map(|name| &**name)));
    let idle_globs = filter.idle_globs(&names);
    if !names.iter().any(|name| filter.admits(name)) {
        let hint = idle_globs.into_iter().find_map(|warning| warning.hint);
        return Err(Diagnostic::new("nothing to compare: the filters drop every type on both sides").hint(hint).into());
    }
    warnings.extend(idle_globs);
    if let (Some(bare), None) | (None, Some(bare)) = (&sides[0].bare_spec, &sides[1].bare_spec) {
        let message = "has no residue beside it, so enums, constraints and unions differ from the other side's";
        let hint = "compare it with another spec that has none".to_owned();
        warnings.push(Diagnostic::in_file(bare.display(), message).hint(hint));
    }

    let [old, new] = sides.each_ref().map(|side| Snapshot {
        source: &*side.source,
        has_schemas: !side.is_model_alone,
        baseline: side.names.as_ref().unwrap_or(&options.baseline),
        release: side.release.as_ref(),
        spec: side.spec.as_ref().or(side.release.as_ref().map(|release| &release.0.spec)),
    });
    let request = Request {
        alike: &alike,
        admits: &|name| filter.admits(name),
        judges_spec: options.judges_spec,
        outputs: &options.emit,
        uses: &uses::of(options.templates.iter().map(|template| &template.0)),
    };
    let report = diff::compare(old, new, &request).map_err(|error| with_all_faults(error, &sides))?;
    Ok(Compared { report, warnings })
}

/// Adds every bad file to an error, so that one run names them all.
fn with_all_faults(error: Error, sides: &[Operand]) -> Error {
    let faults = sides.iter().filter_map(|side| side.source.check(&|_| true).err());
    Error::of(faults.chain([error]).flat_map(|error| error.diagnostics().to_vec()).collect())
}

/// The spec and the model of an earlier build. At least one of the two exists.
pub(crate) struct ReleaseFiles {
    spec: Option<PathBuf>,
    model: Option<PathBuf>,
}

impl ReleaseFiles {
    /// The files of the release that an input names. None if the input names schemas.
    pub(crate) fn of(input: &Input) -> Option<Self> {
        let [path] = &input.sources[..] else { return None };
        let (spec, model) = super::release::locate(path);
        // A schema may be called `spec.json` or `model.json` too, so the content of the named file decides.
        let is_model = |path: &Path| super::spec_file::has_any_key(path, &["formatVersion"]);
        if path.ends_with(MODEL_FILE) && path.is_file() && !is_model(path) {
            return None;
        }
        match super::is_spec(&spec) {
            true => Some(Self { spec: Some(spec), model: model.filter(|model| model.is_file()) }),
            false => model
                .filter(|model| spec != *path && is_model(model))
                .map(|model| Self { spec: None, model: Some(model) }),
        }
    }
}

/// One side of the comparison, after it has been read.
struct Operand {
    source: Box<dyn TypeSource>,
    warnings: Vec<Diagnostic>,
    /// The type names of this side's spec, if it is a release.
    names: Option<Baseline>,
    spec: Option<PublishedSpec>,
    /// The content of this side's `model.json`, if it has one.
    release: Option<Release>,
    is_model_alone: bool,
    /// The path of this side's spec, if that has no residue and so cannot state constraints.
    bare_spec: Option<PathBuf>,
}

impl Operand {
    fn new(source: impl TypeSource + 'static) -> Self {
        let (warnings, names, spec, release, is_model_alone, bare_spec) = Default::default();
        Self { source: Box::new(source), warnings, names, spec, release, is_model_alone, bare_spec }
    }

    fn read(input: &Input, files: Option<ReleaseFiles>, options: &DiffOptions) -> Result<Self> {
        let Some(ReleaseFiles { spec, model }) = files else { return Catalog::open(input).map(Self::from) };
        // With `--baseline` the types get other names, so the published spec and model no longer apply.
        let is_as_published = !options.renames_specs || spec.is_none();
        let release = model.as_ref().filter(|_| is_as_published).map(super::release::read_release).transpose()?;
        let Some(path) = spec else {
            let origin = model.unwrap_or_default();
            if options.judges_spec && release.as_ref().is_some_and(|release| release.0.spec.types.is_empty()) {
                return Err(
                    Diagnostic::in_file(origin.display(), format!("has no {SPEC_FILE} beside it to judge")).into()
                );
            }
            let message = format!("has no {SPEC_FILE} beside it, so templates and deployments are not judged");
            let warnings = vec![Diagnostic::in_file(origin.display(), message)];
            return Ok(Self { warnings, release, is_model_alone: true, ..Self::new(Registry::new([])) });
        };
        let file = super::read_spec(&path)?;
        let ((registry, warnings), availability) = (file.lowered()?, super::release::regions_beside(&path));
        Ok(Self {
            warnings,
            names: is_as_published.then(|| file.baseline()),
            spec: (is_as_published && options.judges_spec).then(|| PublishedSpec::of(&file.spec)),
            bare_spec: (!file.has_residue()).then_some(path),
            release,
            ..Self::new(Registry { no_errata: input.no_errata, availability, ..registry })
        })
    }
}

impl From<Catalog> for Operand {
    fn from(catalog: Catalog) -> Self {
        Self { warnings: [catalog.warnings(), catalog.skipped()].concat(), ..Self::new(catalog) }
    }
}
