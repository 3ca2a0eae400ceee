//! The printer of `convert` for the CDK's languages: writes a planned template as a file with one stack.
//!
//! This folder decides which construct or function states each part of a template, and works around what the CDK would
//! change. It names the CDK's members as TypeScript does. A language's [`Syntax`] only spells those decisions.

mod calls;
mod entries;
mod local_paths;
mod resource;
mod syntax;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToLowerCamelCase, ToUpperCamelCase};
pub(in crate::languages) use syntax::{Props, Syntax};
pub(in crate::languages) use values::looks_like_token;

use super::classes;
use super::plan::ClassPlan;
use crate::convert::layout::Page;
use crate::convert::plan::{Note, Plan};
use crate::convert::script::{Script, VariableNaming};
use crate::convert::{BINDINGS_FOLDER, Bindings};
use crate::ir::TypeName;
use crate::languages::Language;
use crate::languages::source::header;

/// The part of the header that says how to take over the stack that was deployed from the template.
const DEPLOYMENT: &str = "\
To deploy over the existing stack, give it that stack's name, tags and termination protection. The synthesizer and
the flags below keep the CDK from adding a parameter, a rule and metadata, so the diff should show no change.

USAGE

  npx cdk diff --no-version-reporting --no-path-metadata
  npx cdk deploy --no-version-reporting --no-path-metadata

This synthesizer needs `cdk bootstrap`, and makes the stack use the CDK's execution role from then on.";

/// The functions that the root of a generated package exports.
const HELPERS: [&str; 5] = ["join", "raw", "sub", "unlisted", "verbatim"];

/// A resource type that the template uses, with its names in the package.
pub(in crate::languages) struct UsedType<'p, S> {
    pub plan: ClassPlan<'p, S>,
    /// The class with the namespace of its service, such as `s3.CfnBucket`.
    pub path: String,
}

/// The names that a file must import.
#[derive(Default)]
pub(in crate::languages) struct Imports {
    pub from_cdk: BTreeSet<String>,
    /// The names from the root of the generated package.
    pub from_package: BTreeSet<String>,
    /// The subpath of each service, by the name that the file gives it.
    pub services: BTreeMap<String, String>,
}

pub(in crate::languages) struct Printer<'p, S> {
    plan: &'p Plan<'p>,
    classes: &'p BTreeMap<&'p TypeName, UsedType<'p, S>>,
    /// The type of the resource that is being printed.
    class: Option<&'p UsedType<'p, S>>,
    script: Script<'p>,
    imports: Imports,
    /// The ids of the stack's children, which all sections share.
    construct_ids: foldhash::HashSet<String>,
}

/// Prints the file. `package` is the name by which code imports the generated package.
pub(in crate::languages) fn print<'p, S: Syntax + Language>(
    language: &S,
    plan: &'p Plan<'p>,
    file_name: &str,
    bindings: &Bindings<'_>,
    package: &str,
) -> (String, Vec<Note>) {
    let is_name = |name: &str| S::is_variable_name(name) && !HELPERS.contains(&name);
    let (all_classes, mut services) = (classes::of_scope(bindings.scope), BTreeMap::new());
    let classes = BTreeMap::from_iter(plan.typed()).into_iter().map(|(name, model)| {
        let class = &all_classes[name];
        let is_free = |wish: &String| is_name(wish) && services.get(wish).is_none_or(|own| *own == class.subpath);
        let service = class.subpath.split_once('-').map(|(_, service)| S::spell(service.to_owned()).text);
        let longer = [S::variable(&class.subpath), S::variable(&format!("the-{}", class.subpath))];
        let mut wishes = service.into_iter().chain(longer).chain((2..).map(|number| format!("service{number}")));
        let namespace = wishes.find(is_free).unwrap_or_default();
        let path = format!("{namespace}.{}", class.name.text);
        services.insert(namespace, class.subpath.clone());
        (name, UsedType { plan: ClassPlan::new(name, model, class.clone()), path })
    });
    let classes = BTreeMap::from_iter(classes);

    let is_reserved = |name: &str| !is_name(name) || services.contains_key(name);
    let script = Script::new(plan, &VariableNaming { case: S::variable, is_reserved: &is_reserved });
    let (imports, construct_ids) = Default::default();
    let mut printer = Printer::<S> { plan, classes: &classes, class: None, script, imports, construct_ids };
    printer.entries();
    let Printer { script, imports, .. } = printer;

    let (mut page, class, folder) = (Page::new(S::STYLE), class_name(file_name), language.folder());
    let build = format!("  {} --emit {folder} -o {BINDINGS_FOLDER}", bindings.build_command);
    let install = format!("  {} ./{BINDINGS_FOLDER}/{folder}", S::INSTALL);
    let deployment = DEPLOYMENT.replace("USAGE", S::USAGE).replace("CLASS", &class);
    let setup = ["Generate the constructs, and install them:", "", &build, &install, ""];
    header(&mut page, plan, file_name, &Vec::from_iter(setup.into_iter().chain(deployment.lines())));
    S::imports(&mut page, imports, package);
    let notes = S::stack(&mut page, &class, script);
    (page.finish(), notes)
}

/// Joins the ASCII letters and digits of any words in camel case.
pub(in crate::languages) fn camel(words: &str) -> String {
    words.replace(|sign: char| !sign.is_ascii_alphanumeric(), " ").to_lower_camel_case()
}

/// The name of the stack's class: `WebAppStack` for `web-app.template.yaml`.
fn class_name(file_name: &str) -> String {
    let name = camel(file_name.split('.').next().unwrap_or_default()).to_upper_camel_case();
    let stem = name.trim_end_matches("Stack");
    format!("{}{stem}Stack", if stem.starts_with(char::is_alphabetic) { "" } else { "Converted" })
}

impl<'p, S: Syntax> Printer<'p, S> {
    /// Spells a path such as `Fn.sub`, and records that its first name must be imported from the CDK.
    pub fn cdk(&mut self, path: &str) -> String {
        let parts = path.split_once('.');
        self.imports.from_cdk.insert(parts.map_or(path, |(class, _)| class).to_owned());
        match parts {
            Some((class, member)) if member.starts_with(char::is_lowercase) => Self::member(class, member),
            _ => path.to_owned(),
        }
    }

    /// Returns a name, and records that it must be imported from the generated package.
    pub fn own(&mut self, name: &'static str) -> &'static str {
        self.imports.from_package.insert(name.to_owned());
        name
    }

    /// The type of the resource that is being printed.
    pub fn class(&self) -> &'p UsedType<'p, S> {
        self.class.expect("only a resource's properties have named types")
    }

    /// Makes a type the one that is being printed, and records that its service must be imported.
    fn enter_class(&mut self, name: &'p TypeName) {
        let class = &self.classes[name];
        let namespace = class.path.split('.').next().unwrap_or_default();
        self.imports.services.insert(namespace.to_owned(), class.plan.class.subpath.clone());
        self.class = Some(class);
    }

    /// Spells a path of the CDK's members, such as `node.addDependency`, after the code for their owner.
    fn member(owner: &str, path: &str) -> String {
        path.split('.').fold(owner.to_owned(), |code, name| format!("{code}.{}", S::spell(name.to_owned()).text))
    }
}
