//! Lays out the package: the subpath and class name of each resource type, and the copied runtime.

use std::collections::BTreeMap;

use super::FOLDER;
use super::idents::Role;
use super::library::Library;
use super::literals::quoted;
use crate::base::idents::{Ident, Namespace, Wish};
use crate::base::sink::File;
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::ir::errata::Errata;
use crate::languages::source::MARKER;

macro_rules! lib_files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("lib/", $name)))),*] };
}

const RUNTIME: &[(&str, &str)] = lib_files!(
    "index.d.ts" "index.js" "runtime/check.js" "runtime/counterpart.js" "runtime/data.d.ts" "runtime/exact.js"
    "runtime/library.d.ts" "runtime/render.js" "runtime/resource.js" "runtime/resource-type.js" "runtime/rules.js"
    "runtime/shapes.js" "runtime/tag-manager.js" "runtime/tags.js" "runtime/validation.js" "runtime/values.js"
);

const SCRIPT_HEAD: &str = "\"use strict\";\n\nconst { Resource } = require(\"./runtime/resource.js\");\n";

const DECLARATIONS_HEAD: &str = "\
import * as cdk from \"aws-cdk-lib/core\";
import { IResolvable } from \"aws-cdk-lib/core\";
import { Construct } from \"constructs\";
import { Absent, Exclusive, Given, JsonObject, Unlisted } from \"./index.js\";
";

/// The subpath that exports a resource type's class, and the names of the class and of its props.
#[derive(Clone)]
pub(super) struct ClassNames {
    /// What follows the package's name in an import, such as `aws-s3`.
    pub subpath: String,
    pub name: Ident,
    /// The name of the props' type, such as `CfnBucketProps`.
    pub props: Ident,
}

impl ClassNames {
    /// The names that a type gets if no other type's names conflict with its own.
    pub fn alone(name: &TypeName) -> Self {
        Self::of_service(&subpath(name), &[(name, 0)]).remove(0)
    }

    /// The names for the types of one subpath. Each type comes with its generation, which settles conflicts.
    fn of_service(subpath: &str, types: &[(&TypeName, u32)]) -> Vec<Self> {
        let wishes = types.iter().flat_map(|&(name, since)| {
            let resource =
                name.resource().split(['_', '@', '-']).map(|word| Ident::capitalized(word).text).collect::<String>();
            let class = format!("Cfn{resource}{}", if name.is_module() { "Module" } else { "" });
            // If a class and a type of props from the same generation want one name, the class gets it.
            let props = Wish::new(name, Ident::plain(format!("{class}Props")), since.saturating_mul(2) | 1);
            [Wish::new(name, Ident::plain(class), since.saturating_mul(2)), props]
        });
        let mut idents = Namespace::new(Role::Type).grant(wishes).into_iter();
        let next_class = || Some(Self { subpath: subpath.into(), name: idents.next()?, props: idents.next()? });
        std::iter::from_fn(next_class).collect()
    }
}

/// The subpath of a type's service. Vendors and services have no hyphens in their names, so only names that differ in
/// case alone share a subpath.
fn subpath(name: &TypeName) -> String {
    let own = if name.is_custom() { name.vendor().to_owned() } else { format!("{}-{}", name.vendor(), name.service()) };
    let own = own.to_lowercase();
    let same = Errata::builtin().cdk_modules().find(|&(_, module)| module == own);
    same.map_or(own, |(subpath, _)| subpath.to_owned())
}

/// The classes in the `.js` file and the `.d.ts` file of one subpath, without the imports at the top.
#[derive(Default)]
pub(super) struct ServiceSource {
    pub script: String,
    pub declarations: String,
}

/// The layout of the whole npm package.
pub(super) struct Package<'r> {
    classes: BTreeMap<&'r TypeName, ClassNames>,
}

impl<'r> Package<'r> {
    pub fn new(scope: &Scope<'r>) -> Self {
        let mut by_subpath = BTreeMap::<_, Vec<_>>::new();
        scope.modelled().into_iter().for_each(|entry| by_subpath.entry(subpath(entry.0)).or_default().push(entry));
        let classes = by_subpath.iter().flat_map(|(subpath, types)| {
            types.iter().map(|&(name, _)| name).zip(ClassNames::of_service(subpath, types))
        });
        Self { classes: classes.collect() }
    }

    pub fn class(&self, name: &TypeName) -> Option<&ClassNames> {
        self.classes.get(name)
    }
}

pub(super) fn runtime_files() -> impl Iterator<Item = File> {
    RUNTIME.iter().map(|(name, text)| source(name, &[text]))
}

impl ServiceSource {
    /// The two files of a subpath. If the CDK has another name for the service, two more files re-export them under
    /// that name.
    pub(super) fn files(&self, subpath: &str) -> Vec<File> {
        let library_head = Library::get().module(subpath).map(library_head).unwrap_or_default();
        let mut files = vec![
            source(&format!("{subpath}.js"), &[SCRIPT_HEAD, &self.script]),
            source(&format!("{subpath}.d.ts"), &[DECLARATIONS_HEAD, &library_head, &self.declarations]),
        ];
        for (_, module) in Errata::builtin().cdk_modules().filter(|&(own, _)| own == subpath) {
            files.push(source(&format!("{module}.js"), &["module.exports = require(\"./", subpath, ".js\");\n"]));
            files.push(source(&format!("{module}.d.ts"), &["export * from \"./", subpath, ".js\";\n"]));
        }
        files
    }
}

/// The imports for a service whose classes may have counterparts in `module` of aws-cdk-lib. The empty export keeps the
/// helper types that link the classes from being exported.
fn library_head(module: &str) -> String {
    format!(
        "import type * as library from \"./runtime/library.js\";\n\
         // @ts-ignore: The installed aws-cdk-lib may be older than this service.\n\
         import type * as aws from {};\n\n\
         export {{}};\n",
        quoted(&format!("aws-cdk-lib/{module}"))
    )
}

fn source(name: &str, parts: &[&str]) -> File {
    (format!("{FOLDER}/lib/{name}"), [&[MARKER, "\n\n"], parts].concat().concat())
}
