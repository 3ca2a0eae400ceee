//! Rust: generates the crate of bindings, and converts templates to code that uses it.
//!
//! [`plan`] decides the types, names and boxes of one resource, and [`print`] writes them out. [`package`] puts the
//! resources into a crate. It also copies in the files of `runtime/`, which are not a module of cfnforge, and two parts
//! of cfnforge that the runtime needs: `base/yaml` and `ir/identifier_kind.rs`.

mod boxing;
mod codes;
mod convert;
mod docs;
mod emitter;
mod idents;
mod items;
mod package;
mod plan;
mod print;
mod surface;

use std::collections::BTreeSet;
use std::path::Path;

use super::Language;
use crate::base::diagnostic::Result;
use crate::base::shell;
use crate::convert::Bindings;
use crate::convert::plan::{Demands, Note, Plan};
use crate::emit::surface::Surfaces;
use crate::emit::{Pipeline, Scope};
use crate::ir::TypeName;
use crate::ir::loss::LossKind;
use crate::model::Resource;
use package::{CratePath, Package};

/// The folder that the crate is written to, below the output folder.
const FOLDER: &str = "rust";

pub(super) struct Rust;

impl Language for Rust {
    fn name(&self) -> &'static str {
        "Rust"
    }

    fn folder(&self) -> &'static str {
        FOLDER
    }

    fn manifest(&self) -> &'static str {
        "Cargo.toml"
    }

    fn loss_kinds(&self) -> &'static [&'static LossKind] {
        codes::CODES
    }

    fn add_package<'a>(&self, name: &'a str, scope: &Scope<'a>, pipeline: &mut Pipeline<'a>) -> Result<()> {
        pipeline.add(Package::new(name, scope)?)
    }

    fn install_hint(&self, path: &Path, type_names: &[&TypeName]) -> String {
        const MOST_FEATURES: usize = 8;
        let features = Vec::from_iter(BTreeSet::from_iter(type_names.iter().map(|name| package::feature(name))));
        let chosen = if features.len() > MOST_FEATURES { "VENDOR-SERVICE,...".to_owned() } else { features.join(",") };
        format!("in your crate, `cargo add --path {} --features {chosen}`", shell::word(&path.to_string_lossy()))
    }

    fn surfaces<'a>(&self, scope: &Scope<'a>) -> Box<dyn Surfaces + 'a> {
        Box::new(Package::unnamed(scope))
    }

    fn describe(&self, type_name: &TypeName, resource: &Resource, path: &[&str]) -> Option<String> {
        print::describe(&plan::ModulePlan::new(type_name, resource, CratePath::alone(type_name)), path)
    }

    fn demands(&self) -> Demands {
        Demands { enforces_rules: false, adds_transforms: false, guesses_alternatives: false }
    }

    fn convert<'p>(&self, plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
        convert::print(plan, file_name, bindings)
    }
}
