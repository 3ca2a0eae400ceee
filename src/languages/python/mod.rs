//! Python: generates a project of CDK constructs, and converts templates to code that uses it.
//!
//! [`plan`] has Python's rules for the names of one class, which derive from the CDK's. [`print`] writes the class, and
//! the table from which the runtime renders and checks it. [`package`] puts the classes into one module for each
//! service, and copies in the runtime from `cfn_resources/`. What the CDK's languages share is in [`super::cdk`].

mod codes;
mod convert;
mod emitter;
mod idents;
mod literals;
mod manifest;
mod merged;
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
use emitter::PackageEmitter;
use package::Package;

/// The folder that the project is written to, below the output folder.
const FOLDER: &str = "python";

/// The options of the Python project. This is `[package.python]` in `cfnforge.toml`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(inline)]
#[non_exhaustive]
pub struct Options {
    /// The project's name, such as `acme-cfn`. Code imports it with underscores, as `acme_cfn`.
    pub name: Option<String>,
}

pub(super) struct Python;

impl Language for Python {
    fn name(&self) -> &'static str {
        "Python"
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
        pipeline.add(PackageEmitter::new(metadata, scope)?)
    }

    fn install_hint(&self, path: &Path, _: &Scope<'_>) -> String {
        // Without `./`, pip may take the path for the name of a project in its index.
        let path = Path::new(".").join(path.strip_prefix(".").unwrap_or(path));
        format!("in your CDK app, `pip install -e {}`", shell::word(&path.to_string_lossy()))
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
