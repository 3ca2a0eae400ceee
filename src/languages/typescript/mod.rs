//! TypeScript: generates the npm package of CDK constructs, and converts templates to code that uses it.
//!
//! [`plan`] decides the names of one resource. [`print`] writes its declarations, and a class whose behaviour the
//! runtime derives from a table of data. [`package`] puts the classes into one module for each service, and copies in
//! the runtime from `lib/`. What the CDK's languages share is in [`super::cdk`].

mod codes;
mod convert;
mod emitter;
mod idents;
mod literals;
mod manifest;
mod package;
mod plan;
mod print;
mod readme;
mod speller;
mod surface;

use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::cdk::classes::ClassNames;
use super::{Language, Metadata};
use crate::base::diagnostic::Result;
use crate::base::shell;
use crate::convert::Bindings;
use crate::convert::plan::{Demands, Note, Plan};
use crate::emit::surface::Surfaces;
use crate::emit::{Pipeline, Scope};
use crate::ir::TypeName;
use crate::ir::loss::LossKind;
use crate::model::Resource;
use package::Package;

/// The folder that the package is written to, below the output folder.
const FOLDER: &str = "typescript";

/// The options of the npm package. This is `[package.typescript]` in `cfnforge.toml`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(inline)]
#[non_exhaustive]
pub struct Options {
    /// The package's name, which may have a scope, as in `@acme/cfn`.
    pub name: Option<String>,
}

pub(super) struct TypeScript;

impl Language for TypeScript {
    fn name(&self) -> &'static str {
        "TypeScript"
    }

    fn folder(&self) -> &'static str {
        FOLDER
    }

    fn manifest(&self) -> &'static str {
        manifest::FILE
    }

    fn loss_kinds(&self) -> &'static [&'static LossKind] {
        codes::CODES
    }

    fn add_package<'a>(&self, metadata: Metadata<'a>, scope: &Scope<'a>, pipeline: &mut Pipeline<'a>) -> Result<()> {
        pipeline.add(emitter::PackageEmitter::new(metadata, scope)?)
    }

    fn install_hint(&self, path: &Path, _: &Scope<'_>) -> String {
        // Without `./`, npm takes `out/typescript` for a repository on GitHub.
        let path = Path::new(".").join(path.strip_prefix(".").unwrap_or(path));
        format!("in your CDK app, `npm install {}`", shell::word(&path.to_string_lossy()))
    }

    fn surfaces<'a>(&self, scope: &Scope<'a>) -> Box<dyn Surfaces + 'a> {
        Box::new(Package::new(scope))
    }

    fn describe(&self, _: &Scope<'_>, type_name: &TypeName, resource: &Resource, path: &[&str]) -> Option<String> {
        print::describe(&plan::ClassPlan::new(type_name, resource, ClassNames::alone(type_name)), path)
    }

    fn demands(&self) -> Demands {
        Demands { enforces_rules: true, adds_transforms: true, guesses_alternatives: true }
    }

    fn convert<'p>(&self, plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
        convert::print(plan, file_name, bindings)
    }
}
