//! The outputs, and the one list of them. Each turns one resource at a time into text, and none imports another.

pub(crate) mod editor;
mod emitter;
mod history;
mod ir;
pub(crate) mod legacy;
mod model;
mod pipeline;
pub(crate) mod regions;
pub(crate) mod release;
pub(crate) mod report;
pub(crate) mod rust;
pub(crate) mod surface;
pub(crate) mod typescript;

use std::collections::BTreeMap;

use schemars::JsonSchema;
use serde::Deserialize;

pub(crate) use emitter::{Scope, Subject};
pub(crate) use model::FILE as MODEL_FILE;
pub(crate) use pipeline::Pipeline;
pub use release::Release;

use crate::base::diagnostic::Result;
use crate::base::sink::Sink;
use crate::ir::loss::LossKind;
use crate::model::names::Baseline;
use legacy::PublishedSpec;

/// One output of [`build`](crate::build).
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Emit {
    /// The legacy specification and its residue: spec.json, spec.residue.json
    Spec,
    /// What could not be translated: report.json, report.md, report.html
    Report,
    /// The typed IR: ir.json
    Ir,
    /// A crate of Rust bindings: rust/
    Rust,
    /// A schema of whole templates for editors: template.schema.json, vscode-settings.json
    TemplateSchema,
    /// The resolved types, for generators of your own: model.json. Not a default
    Model,
    /// An npm package of CDK constructs: typescript/. Not a default
    Typescript,
}

/// What [`build`](crate::build) writes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The outputs; by default, all but [`Emit::Model`] and [`Emit::Typescript`].
    pub emit: Vec<Emit>,
    /// The spec's `ResourceSpecificationVersion`.
    pub spec_version: String,
    /// The name of the bindings crate, and of the npm package.
    pub crate_name: String,
    /// The type names to keep.
    pub baseline: Baseline,
    /// An earlier release whose users must not break. With one, [`Emit::Model`] is always written.
    pub compatible_with: Option<Release>,
    /// Globs of the types that are built as if that release did not have them.
    pub allow_break: Vec<String>,
    /// Whether writing may replace files that cfnforge did not write or that were edited, and a folder's history.
    pub force: bool,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            emit: vec![Emit::Spec, Emit::Report, Emit::Ir, Emit::Rust, Emit::TemplateSchema],
            spec_version: "0.0.0".to_owned(),
            crate_name: "cfn-resources".to_owned(),
            baseline: Baseline::default(),
            compatible_with: None,
            allow_break: Vec::new(),
            force: false,
        }
    }
}

impl BuildOptions {
    /// The entries of the earlier release's spec. There are none without a release.
    pub(crate) fn earlier_spec(&self) -> &PublishedSpec {
        static NO_SPEC: PublishedSpec = PublishedSpec { types: BTreeMap::new(), shared: BTreeMap::new() };
        self.compatible_with.as_ref().map_or(&NO_SPEC, |release| &release.0.spec)
    }
}

/// Whether the file at this path below an output folder shows what a compatible release keeps.
pub(crate) fn shows_history(path: &str) -> bool {
    let outputs = [legacy::SPEC_FILE, legacy::RESIDUE_FILE, MODEL_FILE, rust::FOLDER, typescript::FOLDER];
    path.split('/').next().is_some_and(|output| outputs.contains(&output))
}

fn unreadable_residues(scope: &Scope<'_>, release: Option<&Release>) -> legacy::EarlierResidue {
    let type_names = scope.history.iter().flat_map(|history| &history.unreadable).map(|name| name.to_string());
    legacy::EarlierResidue::new(release.and_then(|release| release.0.residue.as_deref()), type_names.collect())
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
    match emits(Emit::Spec) {
        true => pipeline.add(legacy::SpecEmitter::new(
            &options.spec_version,
            earlier,
            unreadable_residues(scope, release),
        )?)?,
        false => pipeline.add(legacy::LossesOnly(earlier))?,
    }
    if emits(Emit::Ir) {
        pipeline.add(ir::IrEmitter(scope))?;
    }
    if emits(Emit::Model) || release.is_some() {
        pipeline.add(model::ModelEmitter(release))?;
    }
    if emits(Emit::Rust) {
        pipeline.add(rust::Package::new(&options.crate_name, scope)?)?;
    }
    if emits(Emit::Typescript) {
        pipeline.add(typescript::Package::new(&options.crate_name, scope)?)?;
    }
    if emits(Emit::TemplateSchema) {
        pipeline.add(editor::Editor::new(scope))?;
    }
    pipeline.add(regions::RegionsEmitter(scope))?;
    pipeline.report = emits(Emit::Report).then(|| report::ReportWriter::new(loss_kinds()));
    Ok(pipeline)
}

/// The bindings whose users `diff` speaks for: Rust's, and the others that are emitted.
pub(crate) fn languages<'a>(scope: &Scope<'a>, emit: &[Emit]) -> Vec<Box<dyn surface::Language + 'a>> {
    // No path within a package depends on the package's name, which is all that can be refused.
    let rust = rust::Package::new("bindings", scope).ok().map(|package| Box::new(package) as _);
    let typescript = emit.contains(&Emit::Typescript).then(|| typescript::Package::new("bindings", scope).ok());
    rust.into_iter().chain(typescript.flatten().map(|package| Box::new(package) as _)).collect()
}

/// Every kind of entry that the report can have.
pub(crate) fn loss_kinds() -> Vec<&'static LossKind> {
    [legacy::CODES, rust::CODES, typescript::CODES, editor::CODES, regions::CODES, crate::model::history::codes::CODES]
        .concat()
}
