//! The package around the classes: where each goes, the manifest and the runtime.

use std::collections::BTreeMap;

use serde_json::json;

use super::idents::Role;
use super::library::Library;
use super::print::quoted;
use super::{FOLDER, MARKER};
use crate::base::diagnostic::Diagnostic;
use crate::base::idents::{Ident, Namespace, Wish};
use crate::base::sink::File;
use crate::base::{json_text, text};
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::ir::errata::Errata;

macro_rules! lib_files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("lib/", $name)))),*] };
}

const RUNTIME: &[(&str, &str)] = lib_files!(
    "index.d.ts" "index.js" "runtime/check.js" "runtime/counterpart.js" "runtime/data.d.ts" "runtime/exact.js"
    "runtime/library.d.ts" "runtime/render.js" "runtime/resource.js" "runtime/resource-type.js" "runtime/rules.js"
    "runtime/shapes.js" "runtime/tag-manager.js" "runtime/tags.js" "runtime/validation.js" "runtime/values.js"
);

/// With the oldest versions that have all that the runtime uses.
const PEERS: [(&str, &str); 2] = [("aws-cdk-lib", "^2.150.0"), ("constructs", "^10.0.0")];

const SCRIPT_HEAD: &str = "\"use strict\";\n\nconst { Resource } = require(\"./runtime/resource.js\");\n";

const DECLARATIONS_HEAD: &str = "\
import * as cdk from \"aws-cdk-lib/core\";
import { IResolvable } from \"aws-cdk-lib/core\";
import { Construct } from \"constructs\";
import { Absent, Exclusive, Given, JsonObject, Unlisted } from \"./index.js\";
";

/// Where a resource type is in the package.
#[derive(Clone)]
pub(crate) struct Class {
    /// What follows the package's name in an import.
    pub subpath: String,
    pub name: Ident,
    /// The type of its constructor's third argument.
    pub props: Ident,
}

impl Class {
    /// The class of a type that has no rival for its names.
    pub fn alone(name: &TypeName) -> Self {
        Self::of_service(&subpath(name), &[(name, 0)]).remove(0)
    }

    /// The classes of the types that share a subpath, each with its generation.
    fn of_service(subpath: &str, types: &[(&TypeName, u32)]) -> Vec<Self> {
        let wishes = types.iter().flat_map(|&(name, since)| {
            let resource =
                name.resource().split(['_', '@', '-']).map(|word| Ident::capitalized(word).text).collect::<String>();
            let class = format!("Cfn{resource}{}", if name.is_module() { "Module" } else { "" });
            // Within a generation, props give way to a class.
            let props = Wish::new(name, Ident::plain(format!("{class}Props")), since.saturating_mul(2) | 1);
            [Wish::new(name, Ident::plain(class), since.saturating_mul(2)), props]
        });
        let idents = Namespace::new(Role::Type).grant(wishes);
        let class =
            |[name, props]: &[Ident; 2]| Self { subpath: subpath.into(), name: name.clone(), props: props.clone() };
        idents.as_chunks().0.iter().map(class).collect()
    }
}

/// A vendor and a service have no hyphen, so two services meet only if they differ in case alone.
fn subpath(name: &TypeName) -> String {
    let own = if name.is_custom() { name.vendor().to_owned() } else { format!("{}-{}", name.vendor(), name.service()) };
    let own = own.to_lowercase();
    let same = Errata::builtin().cdk_modules().find(|&(_, module)| module == own);
    same.map_or(own, |(subpath, _)| subpath.to_owned())
}

/// The two files of one subpath, less their heads.
#[derive(Default)]
pub(crate) struct Module {
    pub script: String,
    pub declarations: String,
}

/// The npm package for one registry.
pub(crate) struct Package<'r> {
    name: &'r str,
    classes: BTreeMap<&'r TypeName, Class>,
}

impl<'r> Package<'r> {
    pub fn new(name: &'r str, scope: &Scope<'r>) -> Result<Self, Diagnostic> {
        check_name(name).map(|()| Self { name, ..Self::unnamed(scope) })
    }

    /// The package without a name, on which no path within it depends.
    pub fn unnamed(scope: &Scope<'r>) -> Self {
        let mut by_subpath = BTreeMap::<_, Vec<_>>::new();
        scope.modelled().into_iter().for_each(|it| by_subpath.entry(subpath(it.0)).or_default().push(it));
        let classes = by_subpath
            .iter()
            .flat_map(|(subpath, types)| types.iter().map(|&(name, _)| name).zip(Class::of_service(subpath, types)));
        Self { name: "", classes: classes.collect() }
    }

    pub fn class(&self, name: &TypeName) -> Option<&Class> {
        self.classes.get(name)
    }

    /// How many classes each subpath has.
    pub(super) fn sizes(&self) -> BTreeMap<String, usize> {
        let mut sizes = BTreeMap::new();
        self.classes.values().for_each(|class| *sizes.entry(class.subpath.clone()).or_default() += 1);
        sizes
    }

    /// Every file but those of the services.
    pub(super) fn files(&self) -> impl Iterator<Item = File> {
        let runtime = RUNTIME.iter().map(|(name, text)| source(name, &[text]));
        [(format!("{FOLDER}/package.json"), self.manifest())].into_iter().chain(runtime)
    }

    fn manifest(&self) -> String {
        let entry =
            |name: &str| json!({ "types": format!("./lib/{name}.d.ts"), "default": format!("./lib/{name}.js") });
        json_text::pretty(&json!({
            "name": self.name,
            "version": "0.1.0",
            "description": "AWS CDK constructs, generated from CloudFormation registry schemas",
            "type": "commonjs",
            "main": "lib/index.js",
            "types": "lib/index.d.ts",
            "exports": { ".": entry("index"), "./package.json": "./package.json", "./*": entry("*") },
            // For projects whose module resolution does not read `exports`.
            "typesVersions": { "*": { "lib/*": ["lib/*"], "*": ["lib/*.d.ts"] } },
            "files": ["lib"],
            "engines": { "node": ">=18" },
            "peerDependencies": BTreeMap::from(PEERS),
        }))
    }
}

impl Module {
    /// Its files, and those of the subpath that the CDK has for it, if that is another.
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

/// What the declarations of a service start with if its classes may have counterparts in this module of aws-cdk-lib.
/// The empty export keeps the types that link them out of the service's exports.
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

fn check_name(name: &str) -> Result<(), Diagnostic> {
    let is_part = |part: &str| {
        part.starts_with(|first: char| first.is_ascii_alphanumeric())
            && part.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_.".contains(&byte))
    };
    let scoped = name.strip_prefix('@').and_then(|rest| rest.split_once('/'));
    let problem = if !scoped.map_or_else(|| is_part(name), |(scope, own)| is_part(scope) && is_part(own)) {
        "a package's name is letters, digits, `-`, `_` and `.`, perhaps after `@scope/`"
    } else if PEERS.iter().any(|&(peer, _)| peer == name) {
        "the constructs use a package of that name"
    } else {
        return Ok(());
    };
    Err(Diagnostic::new(format!("{} cannot name the npm package: {problem}", text::quoted(name))))
}
