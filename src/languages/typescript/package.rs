//! Lays out the package: the subpath and class name of each resource type, and the copied runtime.

use std::collections::BTreeMap;

use super::FOLDER;
use super::literals::quoted;
use crate::base::sink::File;
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::ir::errata::Errata;
use crate::languages::cdk::classes::{self, ClassNames};
use crate::languages::cdk::library::Library;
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
        Self { classes: classes::of_scope(scope) }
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
