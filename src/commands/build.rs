//! Compiles schemas into the files of every output.

use std::collections::BTreeSet;
use std::path::Path;

use super::inputs::InputFiles;
use super::next_release::NextRelease;
use super::sink::{Changes, Folder, FolderLock, Lineage, Output, StaleCheck, StaleFile, WritePolicy};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::sink::Sink;
use crate::base::version::Bump;
use crate::catalog::{Catalog, Filter};
use crate::emit::{Scope, renames};
use crate::ir::loss::Loss;
use crate::ir::{BadFile, Registry, TypeName, TypeSource};
use crate::outputs::{self, BuildOptions};

/// A callback that receives a resource type's report entries once that type is compiled.
pub(crate) type OnType<'a> = &'a mut (dyn FnMut(Vec<Loss>) + Send);

/// Compiles a registry into files, in memory.
///
/// # Errors
/// If an option has a value that the output cannot hold.
pub fn build(registry: &Registry, options: &BuildOptions) -> Result<Output> {
    let (mut output, mut losses) = (Output::default(), Vec::new());
    let (scope, next, warnings) = versioned_scope(registry, options)?;
    outputs::begin(&scope, options, &mut output)?.run(&mut |more| losses.extend(more))?;
    (output.losses, output.policy) = (losses, policy(registry, options, next.as_ref(), InputFiles::default())?);
    output.warnings = warnings;
    Ok(output)
}

/// Compiles a catalog into `folder`, as [`build`] and [`Output::write_to`] would, but holds only a few types at a time.
/// Tells `on_loss` of each entry of the report, in order, and returns the number of files.
///
/// ```
/// use cfnforge::{BuildOptions, Catalog, Input};
///
/// let (catalog, folder) = (Catalog::open(&Input::new(["specs"]))?, tempfile::tempdir()?);
/// cfnforge::build_into(&catalog, &BuildOptions::default(), &folder, |loss| println!("{}", loss.message))?;
/// assert!(cfnforge::stale_in(&catalog, &BuildOptions::default(), &folder, drop)?.is_empty());
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
///
/// # Errors
/// As [`build`] and [`Output::write_to`], and if a schema file is bad. The folder then stays as it was.
pub fn build_into(
    catalog: &Catalog,
    options: &BuildOptions,
    folder: impl AsRef<Path>,
    mut on_loss: impl FnMut(Loss) + Send,
) -> Result<usize> {
    let lock = FolderLock::acquire(folder.as_ref(), || ())?;
    let on_type = &mut |losses: Vec<Loss>| losses.into_iter().for_each(&mut on_loss);
    PreparedBuild::new(catalog, options)?.write(&lock, InputFiles::default(), on_type)
}

/// The files below `folder` that [`build_into`] would change, add or remove, as [`Output::stale_in`] tells them.
///
/// # Errors
/// Fails if an option has a value that the output cannot hold, or if schema files are bad. The error names each file.
pub fn stale_in(
    catalog: &Catalog,
    options: &BuildOptions,
    folder: impl AsRef<Path>,
    mut on_loss: impl FnMut(Loss) + Send,
) -> Result<Vec<StaleFile>> {
    let on_type = &mut |losses: Vec<Loss>| losses.into_iter().for_each(&mut on_loss);
    PreparedBuild::new(catalog, options)?.stale_files(folder.as_ref(), on_type)
}

/// The warnings that a build of this catalog gives about `options`, such as a rename that matches nothing.
///
/// # Errors
/// If a rename clashes or would break the earlier release, or if the features do not fit their limit.
pub fn build_warnings(catalog: &Catalog, options: &BuildOptions) -> Result<Vec<Diagnostic>> {
    Ok(PreparedBuild::new(catalog, options)?.warnings)
}

/// A build of a catalog whose version is settled, and of which nothing is written yet.
pub(crate) struct PreparedBuild<'a> {
    catalog: &'a Catalog,
    options: &'a BuildOptions,
    pub scope: Scope<'a>,
    /// How the release follows from the earlier one, if the build is a compatible one.
    pub next: Option<NextRelease>,
    pub warnings: Vec<Diagnostic>,
}

impl<'a> PreparedBuild<'a> {
    pub fn new(catalog: &'a Catalog, options: &'a BuildOptions) -> Result<Self> {
        let (scope, next, warnings) =
            versioned_scope(catalog, options).map_err(|error| catalog.with_all_faults(error))?;
        Ok(Self { catalog, options, scope, next, warnings })
    }

    /// Works like [`build_into`], for a caller that holds the folder's lock. `inputs` are the files that the caller
    /// read besides the catalog's, which must not be overwritten either.
    pub fn write(&self, lock: &FolderLock, mut inputs: InputFiles, on_type: OnType<'_>) -> Result<usize> {
        inputs.add(self.catalog.files());
        let policy = policy(self.catalog, self.options, self.next.as_ref(), inputs)?;
        let mut sink = Changes::new(lock.folder(), Folder::new(lock, &policy)?);
        self.stream(&mut sink, on_type)?;
        let file_count = sink.file_count();
        sink.finish().map(|()| file_count)
    }

    /// As [`stale_in`], for a caller that follows the progress type by type.
    pub fn stale_files(&self, folder: &Path, on_type: OnType<'_>) -> Result<Vec<StaleFile>> {
        let mut sink = Changes::new(folder, StaleCheck::default());
        self.stream(&mut sink, on_type)?;
        sink.finish()
    }

    fn stream(&self, sink: &mut dyn Sink, on_type: OnType<'_>) -> Result<()> {
        let emitted = outputs::begin(&self.scope, self.options, sink)?.run(on_type);
        emitted.map_err(|error| self.catalog.with_all_faults(error))
    }
}

/// The scope of a build. With an earlier release, its version is only a guess, which is the next minor version.
pub(super) fn scope<'a>(source: &'a dyn TypeSource, options: &'a BuildOptions) -> Result<Scope<'a>> {
    let version = options.package_version.unwrap_or(options.first_version);
    let mut scope =
        Scope { source, type_names: source.names(), history: None, version, shared_feature: BTreeSet::new() };
    if let Some(release) = &options.compatible_with {
        let bound = Filter::new(&[], &options.allow_break)?;
        let mut history =
            release.history(options.first_version, |name| passes_filters(source, name) && bound.admits(name));
        history.unreadable = unreadable_types(source, &history.kept)?;
        history.drops_before = options.drop_deprecated_before;
        let is_removed =
            |name: &&TypeName| scope.type_names.binary_search(name).is_err() && !history.unreadable.contains(name);
        let expired = |name: &&TypeName| is_removed(name) && history.expired_since(name).is_some();
        history.kept = history.kept.iter().copied().filter(|name| !expired(name)).collect();
        scope.type_names.retain(|name| !history.unreadable.contains(name));
        scope.version = options.package_version.or(history.version.after(Bump::Minor)).unwrap_or(history.version);
        scope.history = Some(history);
    }
    outputs::arrange(&mut scope, options)?;
    Ok(scope)
}

/// The scope of a build, with the version and the changelog that its changes call for, and the warnings about its
/// options.
fn versioned_scope<'a>(
    source: &'a dyn TypeSource,
    options: &'a BuildOptions,
) -> Result<(Scope<'a>, Option<NextRelease>, Vec<Diagnostic>)> {
    let mut scope = scope(source, options)?;
    let mut warnings = renames::check(&scope, &options.baseline)?;
    let Some((history, earlier)) = scope.history.as_ref().zip(options.compatible_with.as_ref()) else {
        return Ok((scope, None, warnings));
    };
    let mut next = NextRelease::new(&scope, history, earlier, options)?;
    scope.version = next.version;
    scope.history.iter_mut().for_each(|history| history.changelog = std::mem::take(&mut next.changelog));
    warnings.append(&mut next.warnings);
    Ok((scope, Some(next), warnings))
}

/// Whether `--include`, `--exclude` and the override files keep a type. They apply to an earlier release's types too.
fn passes_filters(source: &dyn TypeSource, name: &str) -> bool {
    !source.is_excluded(name) && source.would_keep(name)
}

/// The types of the earlier release that the filters drop, although no `allow_break` names them.
pub(crate) fn filtered_out<'a>(source: &dyn TypeSource, options: &'a BuildOptions) -> Result<BTreeSet<&'a TypeName>> {
    let bound = Filter::new(&[], &options.allow_break)?;
    let published = options.compatible_with.iter().flat_map(|release| release.type_names());
    Ok(published.filter(|name| !passes_filters(source, name) && bound.admits(name)).collect())
}

/// The `published` types whose schema may be in a file that could not be read. Such a type must not count as removed,
/// because a bad file does not show whether the type still exists.
fn unreadable_types<'a>(source: &dyn TypeSource, published: &BTreeSet<&'a TypeName>) -> Result<BTreeSet<&'a TypeName>> {
    let (mut unreadable, present) = (BTreeSet::new(), BTreeSet::from_iter(source.names()));
    for BadFile { origin, type_name } in &source.bad_files() {
        let file_name = Path::new(origin).file_name().unwrap_or_default().to_string_lossy().to_lowercase();
        let named = type_name.as_ref().or_else(|| published.iter().copied().find(|name| name.file_name() == file_name));
        match named {
            Some(name) => unreadable.extend(published.get(name)),
            None if file_name.contains(".json") => {
                unreadable.extend(published.iter().filter(|name| !present.contains(*name)))
            }
            None => {
                let message =
                    "cannot be left out of a compatible build, since all that it holds would count as removed";
                return Err(Diagnostic::in_file(origin, message).into());
            }
        }
    }
    Ok(unreadable)
}

fn policy(
    source: &dyn TypeSource,
    options: &BuildOptions,
    next: Option<&NextRelease>,
    mut inputs: InputFiles,
) -> Result<WritePolicy> {
    inputs.add(&options.package.readme);
    let pruned = next.into_iter().flat_map(|next| &next.dropped).map(|change| change.resource.clone());
    let is_whole = filtered_out(source, options)?.is_empty();
    let lineage = options.compatible_with.as_ref().map_or(Lineage::Fresh, |release| Lineage::Compatible {
        whole_model: release.0.model_checksum.clone().filter(|_| is_whole),
        allow_break: options.allow_break.iter().cloned().chain(BTreeSet::from_iter(pruned)).collect(),
    });
    Ok(WritePolicy { force: options.force, inputs, lineage })
}
