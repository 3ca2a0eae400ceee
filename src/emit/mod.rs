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

pub(crate) use emitter::Scope;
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
        }
    }
}

/// Begins the outputs that `options` ask for.
pub(crate) fn begin<'a>(
    scope: &'a Scope<'a>,
    options: &'a BuildOptions,
    sink: &'a mut dyn Sink,
) -> Result<Pipeline<'a>> {
    let emits = |output| options.emit.contains(&output);
    let mut pipeline = Pipeline::new(scope, &options.baseline, sink);
    static NO_SPEC: PublishedSpec = PublishedSpec { types: BTreeMap::new(), shared: BTreeMap::new() };
    let earlier = options.compatible_with.as_ref().map(|release| &release.0.spec);
    match emits(Emit::Spec) {
        true => pipeline.add(legacy::SpecEmitter::new(&options.spec_version, earlier.unwrap_or(&NO_SPEC))?)?,
        false => pipeline.add(legacy::LossesOnly(earlier.unwrap_or(&NO_SPEC)))?,
    }
    if emits(Emit::Ir) {
        pipeline.add(ir::IrEmitter(scope))?;
    }
    if emits(Emit::Model) || earlier.is_some() {
        pipeline.add(model::ModelEmitter(options.compatible_with.as_ref()))?;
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
