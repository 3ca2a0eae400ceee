//! From schemas to the files of every output.

use std::path::Path;

use super::sink::{Changes, Comparison, Output, Staging, StaleFile};
use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::catalog::{Catalog, Filter};
use crate::emit::{self, BuildOptions, Scope};
use crate::ir::loss::Loss;
use crate::ir::{Registry, TypeSource};

/// Compiles a registry into files, in memory.
///
/// # Errors
/// If an option has a value that the output cannot hold.
pub fn build(registry: &Registry, options: &BuildOptions) -> Result<Output> {
    let (mut output, mut losses) = (Output::default(), Vec::new());
    emit::begin(&scope(registry, options)?, options, &mut output)?.run(&mut |more| losses.extend(more))?;
    output.losses = losses;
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
/// As those two, and with every bad schema file. The folder then stays as it was.
pub fn build_into(
    catalog: &Catalog,
    options: &BuildOptions,
    folder: impl AsRef<Path>,
    mut on_loss: impl FnMut(Loss) + Send,
) -> Result<usize> {
    let mut sink = Changes::new(folder.as_ref(), Staging::new(folder.as_ref())?);
    stream(catalog, options, &mut sink, &mut on_loss)?;
    let file_count = sink.file_count();
    sink.finish().map(|()| file_count)
}

/// The files below `folder` that [`build_into`] would change, add or remove, as [`Output::stale_in`] tells them.
///
/// # Errors
/// If an option has a value that the output cannot hold, and with every bad schema file.
pub fn stale_in(
    catalog: &Catalog,
    options: &BuildOptions,
    folder: impl AsRef<Path>,
    mut on_loss: impl FnMut(Loss) + Send,
) -> Result<Vec<StaleFile>> {
    let mut sink = Changes::new(folder.as_ref(), Comparison::default());
    stream(catalog, options, &mut sink, &mut on_loss)?;
    sink.finish()
}

pub(super) fn scope<'a>(source: &'a dyn TypeSource, options: &'a BuildOptions) -> Result<Scope<'a>> {
    let bound = Filter::new(&[], &options.allow_break)?;
    // The filters drop an earlier release's types like any others.
    let is_kept = |name: &str| !source.is_excluded(name) && source.would_keep(name) && bound.admits(name);
    let history = options.compatible_with.as_ref().map(|release| release.history(is_kept));
    Ok(Scope { source, type_names: source.names(), history })
}

fn stream(
    catalog: &Catalog,
    options: &BuildOptions,
    sink: &mut dyn Sink,
    on_loss: &mut (dyn FnMut(Loss) + Send),
) -> Result<()> {
    let scope = scope(catalog, options)?;
    let emitted = emit::begin(&scope, options, sink)?.run(&mut |losses| losses.into_iter().for_each(&mut *on_loss));
    emitted.map_err(|error| catalog.with_all_faults(error))
}
