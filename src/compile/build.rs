//! From a registry to the files of every output.

use schemars::JsonSchema;
use serde::Deserialize;

use super::Output;
use crate::diagnostic::Result;
use crate::ir::Registry;
use crate::loss::{self, Emitted, LossKind};
use crate::names::{self, Baseline};
use crate::{legacy, regions, report, rust, template};

/// One output of [`build`].
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Deserialize, JsonSchema, clap::ValueEnum)]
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
}

/// What [`build`] writes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct BuildOptions {
    /// The outputs; by default, all.
    pub emit: Vec<Emit>,
    /// The spec's `ResourceSpecificationVersion`.
    pub spec_version: String,
    /// The name of the bindings crate.
    pub crate_name: String,
    /// The type names to keep.
    pub baseline: Baseline,
}

impl Default for BuildOptions {
    fn default() -> Self {
        Self {
            emit: <Emit as clap::ValueEnum>::value_variants().to_vec(),
            spec_version: "0.0.0".to_owned(),
            crate_name: "cfn-resources".to_owned(),
            baseline: Baseline::default(),
        }
    }
}

/// Compiles a registry into files, in memory.
///
/// # Errors
/// If an option has a value that the output cannot hold.
pub fn build(registry: &Registry, options: &BuildOptions) -> Result<Output> {
    let emits = |output| options.emit.contains(&output);
    let models = names::models(registry, &options.baseline);
    let mut output = Output::default();
    if emits(Emit::Spec) {
        output.extend(legacy::emit(&models, &options.spec_version)?);
    } else {
        output.losses = legacy::losses(&models);
    }
    if emits(Emit::Ir) {
        output.add("ir.json", crate::json_text::pretty(registry));
    }
    if emits(Emit::Rust) {
        output.extend(rust::emit(registry, &models, &options.crate_name)?);
        output.own_folder(format!("{}/src", rust::FOLDER), rust::MARKER);
    }
    if emits(Emit::TemplateSchema) {
        output.extend(template::emit_editor_schema(registry, &models));
    }
    output.extend(regions::emit(registry));
    loss::settle(&mut output.losses, registry);
    if emits(Emit::Report) {
        let files = report::files(&output.losses, &loss_kinds(), models.len());
        output.extend(Emitted { files, losses: Vec::new() });
    }
    Ok(output)
}

/// Every kind of entry that the report can have.
pub(crate) fn loss_kinds() -> Vec<&'static LossKind> {
    [legacy::CODES, rust::CODES, template::EDITOR_CODES, regions::CODES].concat()
}
