//! The one trait that a language implements.

use std::collections::BTreeSet;
use std::path::Path;

use super::{Metadata, PackageOptions};
use crate::base::diagnostic::Result;
use crate::convert::Bindings;
use crate::convert::plan::{Demands, Note, Plan};
use crate::emit::surface::Surfaces;
use crate::emit::{Pipeline, Scope};
use crate::ir::TypeName;
use crate::ir::loss::LossKind;
use crate::model::Resource;

/// Everything that the rest of cfnforge asks of a language.
pub(crate) trait Language: Sync {
    /// The language's name in messages, such as "TypeScript".
    fn name(&self) -> &'static str;

    /// The folder below the output folder that holds the package.
    fn folder(&self) -> &'static str;

    /// The name of the package's manifest. An output folder that has this file publishes the language.
    fn manifest(&self) -> &'static str;

    /// The kinds of entry that the language adds to the report.
    fn loss_kinds(&self) -> &'static [&'static LossKind];

    /// For `build`: adds the emitter of the package. Fails if the language or its registry would refuse the metadata.
    fn add_package<'a>(&self, metadata: Metadata<'a>, scope: &Scope<'a>, pipeline: &mut Pipeline<'a>) -> Result<()>;

    /// Whether these options limit the package's features. A type's feature then depends on all other types, and on
    /// what the earlier release has recorded.
    fn limits_features(&self, _options: &PackageOptions) -> bool {
        false
    }

    /// The types that are behind one shared feature, because the package has no room for a feature of their service.
    fn shared_feature<'a>(&self, _options: &PackageOptions, _scope: &Scope<'a>) -> Result<BTreeSet<&'a TypeName>> {
        Ok(BTreeSet::new())
    }

    /// For `build`'s summary: what stands between the package and its registry, if the build can tell.
    fn publishing_hint(&self, _options: &PackageOptions, _scope: &Scope<'_>) -> Option<String> {
        None
    }

    /// For the end of `build`'s summary: how to add the package at `path` to a project.
    fn install_hint(&self, path: &Path, scope: &Scope<'_>) -> String;

    /// For `diff`: what users' code can depend on in the package for these types.
    fn surfaces<'a>(&self, scope: &Scope<'a>) -> Box<dyn Surfaces + 'a>;

    /// For `explain`: a few lines of code that show a resource, or the property at a path of keys. None if the package
    /// has nothing for it.
    fn describe(&self, scope: &Scope<'_>, type_name: &TypeName, resource: &Resource, path: &[&str]) -> Option<String>;

    /// For `convert`: what the bindings do beyond their types, which the plan of a template must allow for.
    fn demands(&self) -> Demands;

    /// For `convert`: the source file for a planned template, and a note for each thing that has no typed form.
    fn convert<'p>(&self, plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)>;
}
