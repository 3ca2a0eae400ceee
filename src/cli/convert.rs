//! `cfnforge convert`.

use std::path::{Path, PathBuf};

use super::bindings::BindingFlags;
use super::provenance::Provenance;
use super::schemas::{self, SchemaFlags};
use super::{Console, Verdict};
use crate::base::diagnostic::{Diagnostic, Error, Result};
use crate::base::shell;
use crate::commands;
use crate::commands::convert::{ConvertOptions, convert};
use crate::commands::inputs::InputFiles;
use crate::commands::validate::{self, Template, ValidateOptions, Validator};
use crate::languages::ConvertTo;

/// Turn a template into Rust, TypeScript or Python that prints it again, or into JSON or YAML
#[derive(clap::Args)]
#[command(after_help = "Examples:
  cfnforge convert stack.yaml --to rust --schemas CloudformationSchema.zip -o src/stack.rs
  cfnforge convert stack.yaml --to typescript --schemas us-east-1 --schemas my-types -o lib/stack.ts
  cfnforge convert stack.yaml --to python --schemas us-east-1 -o app/stack.py
  cfnforge convert stack.json --to yaml

Exit status: 0 converted, though there may be warnings; 2 the template or a schema could not be read, or the
language cannot hold the template.")]
pub(super) struct Convert {
    /// A JSON or YAML template, or - for standard input
    template: PathBuf,

    /// What to turn it into
    #[arg(long, value_name = "FORM")]
    to: ConvertTo,

    /// A source of the bindings: a schema file, a zip or a folder (repeatable). JSON and YAML need none
    #[arg(short, long = "schemas", value_name = "SOURCE")]
    sources: Vec<PathBuf>,

    /// The file to write, or - for standard output [default: -]
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,

    #[command(flatten)]
    bindings: BindingFlags,

    #[command(flatten)]
    schemas: SchemaFlags,
}

impl Convert {
    pub fn run(self, console: &Console) -> Result<Verdict> {
        if self.template.is_dir() {
            return Err(
                Diagnostic::in_file(self.template.display(), "is a folder; convert one template at a time").into()
            );
        }
        let (templates, failures) = Template::find([&self.template]);
        let [template] = &templates[..] else { return Err(Error::of(failures)) };
        let (mut catalog, mut provenance, mut options) = (None, None, ConvertOptions::default());
        let mut inputs = InputFiles::default();
        // JSON and YAML output needs no schemas. If schemas are given anyway, they limit the warnings about unquoted
        // scalars to the properties that can take a string.
        if self.to.needs_schemas() || !self.sources.is_empty() {
            template.0.readable()?;
            let input = self.schemas.input(&self.sources)?;
            let wanted = self.schemas.for_bindings(validate::wanted_types(&templates))?;
            catalog = Some(schemas::open(&input, wanted.as_ref(), console)?);
            provenance.insert(Provenance::of(&input)).show_unless_named(console);
            options.build = self.bindings.options(self.schemas.config()?)?;
            inputs = self.bindings.inputs(self.schemas.config()?);
            inputs.add(
                catalog.iter().filter(|_| self.output.is_some()).flat_map(|catalog| schemas::files(&input, catalog)),
            );
            let sources = self.sources.iter().map(|source| source.display().to_string());
            for word in sources.chain(self.schemas.words()).chain(self.bindings.words()) {
                options.build_command += &format!(" {}", shell::word(&word));
            }
        }
        let converted = convert(template, self.to, catalog.as_ref(), &options)?;
        console.warnings(&converted.warnings);
        if let Some((provenance, catalog)) = provenance.zip(catalog.as_ref()) {
            // The iterator is lazy, so the template is checked again only if the schemas are old.
            let validator = Validator::from_catalog(catalog, &ValidateOptions::default())?;
            let findings = std::iter::once_with(|| validator.check(template)).flatten();
            provenance
                .suggest_fetch(findings.filter_map(|finding| template.0.type_with_unknown_name(&finding)), console);
        }
        let Some(path) = self.output.filter(|path| path != Path::new("-")) else {
            return console.result(&converted.text).map(|()| Verdict::Clean);
        };
        if path.is_dir() || path.file_name().is_none() {
            return Err(Diagnostic::in_file(path.display(), "is no name for a file").into());
        }
        // Standard input may be redirected from a file with `<`, and that file must not be overwritten either.
        let template = if self.template == Path::new("-") { Path::new("/dev/stdin") } else { &self.template };
        inputs.add([template]);
        inputs.add(&self.schemas.overrides);
        inputs.add(options.build.compatible_with.iter().flat_map(|release| &release.0.files));
        inputs.refuse_to_replace([path.clone()])?;
        if commands::model_has_history(&path) {
            return Err(Diagnostic::in_file(path.display(), "holds the history of a compatible release").into());
        }
        commands::replace_file(&path, &converted.text)?;
        Ok(Verdict::Clean)
    }
}
