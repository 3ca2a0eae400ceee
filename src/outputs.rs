//! The options of a build, and the emitters that they select.

use std::collections::BTreeMap;

use rayon::prelude::*;

use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::base::version::Version;
use crate::emit::legacy::{self, PublishedSpec};
use crate::emit::{
    ChangelogEmitter, IrEmitter, MODEL_FILE, ModelEmitter, Pipeline, Release, Scope, editor, regions, report,
};
use crate::ir::loss::LossKind;
use crate::languages::{self, Emit, Language, Metadata, PackageOptions};
use crate::model::history;
use crate::model::names::Baseline;

/// What [`build`](crate::build) writes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The outputs. By default, they are the spec, the report, the IR, the Rust bindings and the editor schema.
    pub emit: Vec<Emit>,
    /// The spec's `ResourceSpecificationVersion`.
    pub spec_version: String,
    /// The name of each language's package, unless `package` gives it a name of its own.
    pub crate_name: String,
    /// What the packages say about themselves, such as their licence.
    pub package: PackageOptions,
    /// Whether to leave out the types that have handlers but none for create. A type that the earlier release has stays,
    /// unless `allow_break` names it.
    pub only_creatable: bool,
    /// The type names to keep, and the renames.
    pub baseline: Baseline,
    /// An earlier release whose users must not break. If there is one, [`Emit::Model`] is always written.
    pub compatible_with: Option<Release>,
    /// Globs of the types that are built as if that release did not have them.
    pub allow_break: Vec<String>,
    /// The version of a build that continues no release, and of an earlier release that recorded no version.
    pub first_version: Version,
    /// The version to give this release. If there is none, a compatible build works it out from what has changed.
    pub package_version: Option<Version>,
    /// Drops from a compatible release what the schemas no longer have, if it was deprecated before this version.
    pub drop_deprecated_before: Option<Version>,
    /// Whether writing may replace files that cfnforge did not write or that were edited, and a folder's history.
    pub force: bool,
    /// Whether the caller reads the losses. If not, those of a spec that is not written need not be found.
    pub(crate) reads_losses: bool,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            emit: Emit::DEFAULTS.into(),
            spec_version: "0.0.0".to_owned(),
            crate_name: "cfn-resources".to_owned(),
            package: PackageOptions::default(),
            only_creatable: false,
            baseline: Baseline::default(),
            compatible_with: None,
            allow_break: Vec::new(),
            first_version: Version::FIRST,
            package_version: None,
            drop_deprecated_before: None,
            force: false,
            reads_losses: true,
        }
    }
}

impl BuildOptions {
    pub(crate) fn package_name(&self, language: &dyn Language) -> &str {
        self.package.name_in(language).unwrap_or(&self.crate_name)
    }

    /// The entries of the earlier release's spec. There are none without a release.
    pub(crate) fn earlier_spec(&self) -> &PublishedSpec {
        static NO_SPEC: PublishedSpec = PublishedSpec { types: BTreeMap::new(), shared: BTreeMap::new() };
        self.compatible_with.as_ref().map_or(&NO_SPEC, |release| &release.0.spec)
    }
}

/// Takes out of a scope the types that `options` leave out, and chooses which of the others share a feature.
pub(crate) fn arrange(scope: &mut Scope<'_>, options: &BuildOptions) -> Result<()> {
    if options.only_creatable {
        let is_published = |name| scope.history.as_ref().is_some_and(|history| history.kept.contains(name));
        let names = scope.type_names.par_iter().copied();
        scope.type_names = names.filter(|&name| is_published(name) || !scope.source.cannot_be_created(name)).collect();
    }
    for language in languages::ALL {
        let sharing = language.shared_feature(&options.package, scope)?;
        scope.shared_feature.extend(sharing);
    }
    Ok(())
}

/// Begins the outputs that `options` ask for.
pub(crate) fn begin<'a>(
    scope: &'a Scope<'a>,
    options: &'a BuildOptions,
    sink: &'a mut dyn Sink,
) -> Result<Pipeline<'a>> {
    let emits = |output| options.emit.contains(&output);
    let mut pipeline = Pipeline::new(scope, &options.baseline, sink);
    let (release, earlier) = (options.compatible_with.as_ref(), options.earlier_spec());
    if emits(Emit::Spec) {
        let unreadable = scope.history.iter().flat_map(|history| &history.unreadable).map(|name| name.to_string());
        let residue =
            legacy::EarlierResidue::new(release.and_then(|release| release.0.residue.as_deref()), unreadable.collect());
        pipeline.add(legacy::SpecEmitter::new(&options.spec_version, scope, earlier, residue)?)?;
    } else if options.reads_losses || emits(Emit::Report) || release.is_some() {
        pipeline.add(legacy::LossesOnly(earlier))?;
    }
    if emits(Emit::Ir) {
        pipeline.add(IrEmitter(scope))?;
    }
    // Only the model records which services share a feature, and the next release must know that.
    let limits_features = languages::among(&options.emit).any(|language| language.limits_features(&options.package));
    if emits(Emit::Model) || release.is_some() || limits_features {
        pipeline.add(ModelEmitter { scope, earlier: release })?;
    }
    // A build without history must not leave the changelog of the history that `--force` lets it replace.
    if release.is_some()
        || options.emit.iter().any(|&output| matches!(output, Emit::Spec | Emit::Model) || output.language().is_some())
    {
        pipeline.add(ChangelogEmitter(scope))?;
    }
    for language in languages::among(&options.emit) {
        let metadata = Metadata::new(options.package_name(language), scope.version, &options.package)?;
        language.add_package(metadata, scope, &mut pipeline)?;
    }
    if emits(Emit::TemplateSchema) {
        pipeline.add(editor::Editor::new(scope))?;
    }
    pipeline.add(regions::RegionsEmitter(scope))?;
    pipeline.report = emits(Emit::Report).then(|| report::ReportWriter::new(loss_kinds()));
    Ok(pipeline)
}

/// Whether the file at this path below an output folder shows what a compatible release keeps.
pub(crate) fn shows_history(path: &str) -> bool {
    let packages = languages::ALL.iter().map(|language| language.folder());
    let mut outputs = [legacy::SPEC_FILE, legacy::RESIDUE_FILE, MODEL_FILE].into_iter().chain(packages);
    outputs.any(|output| path.split('/').next() == Some(output))
}

/// Every kind of entry that the report can have.
pub(crate) fn loss_kinds() -> Vec<&'static LossKind> {
    let of_languages = languages::ALL.iter().map(|language| language.loss_kinds());
    let lists =
        [legacy::CODES].into_iter().chain(of_languages).chain([editor::CODES, regions::CODES, history::codes::CODES]);
    lists.flatten().copied().collect()
}
