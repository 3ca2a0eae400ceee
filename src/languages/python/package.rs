//! Lays out the project: the module and class name of each resource type, and the copied runtime. The paths of files
//! are below the folder of the package that code imports.

use std::collections::BTreeMap;

use super::idents;
use super::literals::quoted;
use crate::base::sink::File;
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::ir::errata::Errata;
use crate::languages::cdk::classes::{self, ClassNames};
use crate::languages::cdk::library::Library;
use crate::languages::source::MARKER;

macro_rules! runtime_files {
    ($($name:literal)*) => { &[$(($name, include_str!(concat!("cfn_resources/", $name)))),*] };
}

const RUNTIME: &[(&str, &str)] = runtime_files!(
    "__init__.py" "py.typed" "_runtime/__init__.py" "_runtime/check.py" "_runtime/context.py" "_runtime/counterpart.py"
    "_runtime/declare.py" "_runtime/exact.py" "_runtime/fragment.py" "_runtime/members.py" "_runtime/mirror.py"
    "_runtime/properties.py" "_runtime/record.py" "_runtime/render.py" "_runtime/resource.py" "_runtime/resource_type.py" "_runtime/rules.py"
    "_runtime/shapes.py" "_runtime/tag_manager.py" "_runtime/tags.py" "_runtime/validation.py" "_runtime/values.py"
);

const IMPORTS: &str = "\
from __future__ import annotations

import builtins as _builtins
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any, Literal, TypeAlias, Union

from aws_cdk import IResolvable, TagManager
from constructs import Construct, IConstruct

from ._runtime.declare import (
    Attribute,
    CdkTag,
    DateTime,
    Integer,
    JsonObject,
    LibraryModule,
    Member,
    Record,
    Resource,
    Unlisted,
    Value,
)
";

/// The settings for a module whose classes extend those of aws-cdk-lib.
const LIBRARY_SETTINGS: &str = "\
# These classes narrow the types of the CDK's own, and the installed CDK may lack any of those.
# pyright: reportAttributeAccessIssue=false, reportIncompatibleMethodOverride=false
# pyright: reportIncompatibleVariableOverride=false, reportMissingImports=false
# pyright: reportAssignmentType=false, reportGeneralTypeIssues=false
";

/// What one resource type adds to the files of its service.
pub(super) struct ClassSource {
    pub names: ClassNames,
    pub code: String,
    pub table: String,
}

/// The layout of the whole package.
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
    RUNTIME.iter().map(|&(name, text)| source(name, &[text]))
}

/// The module of a service and its table. If the CDK has another name for the service, a second module re-exports the
/// classes under that name.
pub(super) fn service_files(subpath: &str, classes: &[ClassSource]) -> Vec<File> {
    let module = idents::module(subpath);
    let names = classes.iter().flat_map(|class| [&class.names.name.text, &class.names.props.text]);
    let names = Vec::from_iter(names);
    let exported = String::from_iter(names.iter().map(|name| format!("    \"{name}\",\n")));
    let exported = format!("\n__all__ = [\n{exported}]\n");
    let base = base_module(subpath);
    let (settings, library) = base.map(|base| (LIBRARY_SETTINGS, library_import(&base))).unwrap_or_default();
    let summary = format!("\"\"\"The CDK constructs of the service `{module}`.\"\"\"\n\n");
    let head = [settings, &summary, IMPORTS, &library, &exported];
    let parts = Vec::from_iter(head.into_iter().chain(classes.iter().map(|class| &*class.code)));
    let tables = Vec::from_iter(classes.iter().map(|class| &*class.table)).join(",\n");
    let mut files = vec![
        source(&format!("{module}.py"), &parts),
        (format!("_tables/{module}.json"), format!("{{\n{tables}\n}}\n")),
    ];
    for (_, alias) in Errata::builtin().cdk_modules().filter(|&(own, _)| own == subpath) {
        let imported = String::from_iter(names.iter().map(|name| format!("    {name},\n")));
        let import = format!("from .{module} import (\n{imported})\n");
        files.push(source(&format!("{}.py", idents::module(alias)), &[&summary, &import, &exported]));
    }
    files
}

fn source(name: &str, parts: &[&str]) -> File {
    (name.to_owned(), [&["#", MARKER.trim_start_matches('/'), "\n"], parts].concat().concat())
}

/// The module of aws-cdk-lib whose classes those of a service extend.
fn base_module(subpath: &str) -> Option<String> {
    Library::get().module(subpath).map(library_module)
}

/// The Python module for a subpath of aws-cdk-lib.
pub(super) fn library_module(subpath: &str) -> String {
    if subpath == "core" { "aws_cdk".to_owned() } else { format!("aws_cdk.{}", idents::module(subpath)) }
}

fn library_import(module: &str) -> String {
    format!("\nif TYPE_CHECKING:\n    import {module} as _aws\nelse:\n    _aws = LibraryModule({})\n", quoted(module))
}
