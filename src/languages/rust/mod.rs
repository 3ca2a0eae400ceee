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
mod features;
mod idents;
mod items;
mod manifest;
mod package;
mod plan;
mod print;
mod readme;
mod surface;

use std::collections::BTreeSet;
use std::path::Path;

use schemars::JsonSchema;
use serde::Deserialize;

use super::{Language, Metadata, PackageOptions};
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

/// The folder that the crate is written to, below the output folder.
const FOLDER: &str = "rust";

/// The options of the crate. This is `[package.rust]` in `cfnforge.toml`.
#[derive(Debug, Clone, Default, PartialEq, Deserialize, JsonSchema)]
#[serde(default, deny_unknown_fields, rename_all = "kebab-case")]
#[schemars(inline)]
#[non_exhaustive]
pub struct Options {
    /// The crate's name.
    pub name: Option<String>,
    /// The most cargo features that the crate may have. The services past this limit share the feature `others`.
    pub max_features: Option<usize>,
}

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

    fn add_package<'a>(&self, metadata: Metadata<'a>, scope: &Scope<'a>, pipeline: &mut Pipeline<'a>) -> Result<()> {
        pipeline.add(emitter::CrateEmitter::new(metadata, scope)?)
    }

    fn limits_features(&self, options: &PackageOptions) -> bool {
        options.rust.max_features.is_some()
    }

    fn shared_feature<'a>(&self, options: &PackageOptions, scope: &Scope<'a>) -> Result<BTreeSet<&'a TypeName>> {
        Ok(features::shared(options.rust.max_features, scope)
            .map_err(|fault| options.at_key("rust.max-features", fault))?)
    }

    fn publishing_hint(&self, options: &PackageOptions, scope: &Scope<'_>) -> Option<String> {
        let (count, limit) = (features::count(scope), features::REGISTRY_LIMIT);
        (count > limit && !self.limits_features(options)).then(|| {
            format!(
                "the crate has {count} features, and Rust's package registry takes {limit}; \
                 to publish it there, set `max-features = {limit}` under [package.rust] in cfnforge.toml"
            )
        })
    }

    fn install_hint(&self, path: &Path, scope: &Scope<'_>) -> String {
        const MOST_FEATURES: usize = 8;
        let features = Vec::from_iter(features::of_services(scope));
        let chosen = if features.len() > MOST_FEATURES { "VENDOR-SERVICE,...".to_owned() } else { features.join(",") };
        format!("in your crate, `cargo add --path {} --features {chosen}`", shell::word(&path.to_string_lossy()))
    }

    fn surfaces<'a>(&self, scope: &Scope<'a>) -> Box<dyn Surfaces + 'a> {
        Box::new(Package::new(scope))
    }

    fn describe(&self, scope: &Scope<'_>, type_name: &TypeName, resource: &Resource, path: &[&str]) -> Option<String> {
        print::describe(
            &plan::ModulePlan::new(type_name, resource, Package::new(scope).place(type_name)?.clone()),
            path,
        )
    }

    fn demands(&self) -> Demands {
        Demands { enforces_rules: false, adds_transforms: false, guesses_alternatives: false }
    }

    fn convert<'p>(&self, plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
        convert::print(plan, file_name, bindings)
    }
}
