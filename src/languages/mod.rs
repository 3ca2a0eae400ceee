//! The languages that have bindings, and the one list of them.
//!
//! A language is a folder here that implements [`Language`]: its identifiers, its package and runtime, what it offers
//! to `diff` and `explain`, and its printer for `convert`. No other module names a language, and no language imports
//! another. What they share is in the files beside this one, and in [`cdk`] if it concerns CDK constructs.
//!
//! To add a language, declare its module below and add it to the list.

mod cdk;
mod docs;
mod language;
mod losses;
mod metadata;
mod python;
mod readme;
mod rust;
mod source;
mod surface;
mod typescript;

use std::path::Path;

pub(crate) use language::Language;
pub(crate) use metadata::{KeyOrigins, Metadata};
use schemars::JsonSchema;
use serde::Deserialize;

/// Defines [`ALL`], gives [`Emit`] and [`ConvertTo`] a variant for each language, and gives [`PackageOptions`] a table
/// for each. The two texts of an entry are the help for `build --emit` and for `convert --to`.
macro_rules! languages {
    ($($variant:ident: $module:ident::$language:ident, $package:literal, $converted:literal;)*) => {
        pub(crate) const ALL: &[&dyn Language] = &[$(&$module::$language),*];

        metadata::package_options!($($module)*);

        /// The type of each language's table in [`PackageOptions`].
        pub mod language_options {
            $(pub use super::$module::Options as $variant;)*
        }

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
            /// A schema of whole templates for editors: template.schema.json, vscode-settings.json
            TemplateSchema,
            /// The resolved types, for generators of your own: model.json. Not a default
            Model,
            $(#[doc = $package] $variant,)*
        }

        /// What [`convert`](fn@crate::convert) makes of a template.
        #[derive(Debug, Clone, Copy, PartialEq, Eq)]
        #[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
        #[non_exhaustive]
        pub enum ConvertTo {
            $(#[doc = $converted] $variant,)*
            /// The same template in JSON
            Json,
            /// The same template in YAML, with short tags
            Yaml,
        }

        impl Emit {
            /// The outputs that are the packages of [`ALL`].
            pub(crate) const PACKAGES: &[Self] = &[$(Self::$variant),*];

            pub(crate) fn language(self) -> Option<&'static dyn Language> {
                match self {
                    $(Self::$variant => Some(&$module::$language),)*
                    _ => None,
                }
            }
        }

        impl ConvertTo {
            pub(crate) fn language(self) -> Option<&'static dyn Language> {
                match self {
                    $(Self::$variant => Some(&$module::$language),)*
                    Self::Json | Self::Yaml => None,
                }
            }
        }
    };
}

languages! {
    Rust: rust::Rust,
        "A crate of Rust bindings: rust/",
        "A module with `pub fn template()`, for the Rust bindings";
    Typescript: typescript::TypeScript,
        "An npm package of CDK constructs: typescript/. Not a default",
        "A file with one CDK stack, for the TypeScript constructs";
    Python: python::Python,
        "A Python project of CDK constructs: python/. Not a default",
        "A file with one CDK stack, for the Python constructs";
}

impl Emit {
    /// What `build` writes unless it is told otherwise.
    pub(crate) const DEFAULTS: [Self; 5] = [Self::Spec, Self::Report, Self::Ir, Self::Rust, Self::TemplateSchema];
}

impl ConvertTo {
    /// Whether the result is code, for which [`convert`](fn@crate::convert) needs a catalog.
    pub fn needs_schemas(self) -> bool {
        self.language().is_some()
    }
}

/// The languages among some outputs, each once and in the order of the list.
pub(crate) fn among(outputs: &[Emit]) -> impl Iterator<Item = &'static dyn Language> {
    Emit::PACKAGES.iter().filter(|package| outputs.contains(package)).filter_map(|package| package.language())
}

/// The packages that an output folder holds.
pub(crate) fn packages_in(folder: &Path) -> impl Iterator<Item = Emit> {
    let is_there = |language: &dyn Language| folder.join(language.folder()).join(language.manifest()).is_file();
    Emit::PACKAGES.iter().copied().filter(move |package| package.language().is_some_and(is_there))
}
