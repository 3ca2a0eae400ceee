//! A plan as a TypeScript file with one stack.

mod calls;
mod entries;
mod local_paths;
mod resource;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::base::diagnostic::Result;
use crate::convert::layout::{Code, Page, Style};
use crate::convert::plan::{Demands, Note, Plan};
use crate::convert::script::{Naming, Script};
use crate::convert::{BINDINGS_FOLDER, Bindings};
use crate::ir::TypeName;
use crate::languages::typescript::print::quoted;
use crate::languages::typescript::{self as emitted, package::Package};

pub(super) const DEMANDS: Demands = Demands { enforces_rules: true, adds_transforms: true, guesses_alternatives: true };

const STYLE: Style = Style { indent: 2, longest_run: usize::MAX, opens_after_arguments: true };

/// The part of the header that says how to take over the stack that was deployed from the template.
const DEPLOYMENT: &str = "\
To deploy over the existing stack, give it that stack's name, tags and termination protection. The synthesizer and
the flags below keep the CDK from adding a parameter, a rule and metadata, so the diff should show no change.

  const synthesizer = new DefaultStackSynthesizer({ generateBootstrapVersionRule: false });
  new CLASS(app, \"Stack\", { stackName: \"NAME\", synthesizer });

  npx cdk diff --no-version-reporting --no-path-metadata
  npx cdk deploy --no-version-reporting --no-path-metadata

This synthesizer needs `cdk bootstrap`, and makes the stack use the CDK's execution role from then on.";

/// What the language and Node keep, the constructor's parameters, and what the package exports.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "enum", "eval", "export", "exports", "extends", "false", "finally", "for", "function", "id", "if",
    "implements", "import", "in", "instanceof", "interface", "join", "let", "module", "new", "null", "package",
    "private", "props", "protected", "public", "raw", "require", "return", "scope", "static", "sub", "super", "switch",
    "this", "throw", "true", "try", "typeof", "undefined", "unlisted", "var", "verbatim", "void", "while", "with",
    "yield",
];

/// A resource type as the package has it.
struct Class<'p> {
    plan: emitted::plan::Plan<'p>,
    /// With the namespace of its service.
    path: String,
}

struct Printer<'p> {
    plan: &'p Plan<'p>,
    classes: &'p BTreeMap<&'p TypeName, Class<'p>>,
    /// That of the resource that is being printed.
    class: Option<&'p Class<'p>>,
    script: Script<'p>,
    /// What is used of the CDK, and of the package's root.
    from_cdk: BTreeSet<&'static str>,
    from_package: BTreeSet<&'static str>,
    /// The types whose classes are used.
    used: BTreeSet<&'p TypeName>,
    /// The ids of the stack's children, which all sections share.
    construct_ids: foldhash::HashSet<String>,
}

pub(super) fn print<'p>(plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
    let package = Package::new(bindings.name, bindings.scope)?;
    // The subpath for each namespace.
    let mut subpaths = BTreeMap::new();
    let classes = BTreeMap::from_iter(plan.typed()).into_iter().map(|(name, model)| {
        let class = package.class(name).expect("the scope has every type that has a model");
        let is_free = |it: &String| is_variable_name(it) && subpaths.get(it).is_none_or(|own| *own == &class.subpath);
        let service = class.subpath.split_once('-').map(|(_, service)| service.to_owned());
        let wishes = service.into_iter().chain([camel(&class.subpath), camel(&format!("the-{}", class.subpath))]);
        let namespace = wishes.chain((2..).map(|number| format!("service{number}"))).find(is_free).unwrap_or_default();
        let path = format!("{namespace}.{}", class.name.text);
        subpaths.insert(namespace, &class.subpath);
        (name, Class { plan: emitted::plan::Plan::new(name, model, class.clone()), path })
    });
    let classes = BTreeMap::from_iter(classes);

    let is_reserved = |name: &str| !is_variable_name(name) || subpaths.contains_key(name);
    let script = Script::new(plan, &Naming { case: camel, is_reserved: &is_reserved });
    let (from_package, used, construct_ids) = Default::default();
    let from_cdk = ["Stack", "type StackProps"].into();
    let mut printer =
        Printer { plan, classes: &classes, class: None, script, from_cdk, from_package, used, construct_ids };
    printer.entries();
    let Printer { script, from_cdk, from_package, used, .. } = printer;

    let mut page = Page::new(&STYLE);
    header(&mut page, plan, file_name, bindings);
    let import = |names: &BTreeSet<&str>, from: &str| {
        let mut names = Vec::from_iter(names.iter().copied());
        names.sort_by_key(|name| name.trim_start_matches("type ").to_ascii_lowercase());
        Code::group("import {", names.into_iter().map(Code::from), '}').before(format!(" from {};", quoted(from)))
    };
    page.line(0, import(&from_cdk, "aws-cdk-lib/core"));
    if !from_package.is_empty() {
        page.line(0, import(&from_package, bindings.name));
    }
    let used = BTreeSet::from_iter(used.into_iter().map(|name| &classes[name].plan.class.subpath));
    for (namespace, subpath) in subpaths.iter().filter(|(_, subpath)| used.contains(**subpath)) {
        page.line(0, format!("import * as {namespace} from {};", quoted(&format!("{}/{subpath}", bindings.name))));
    }
    page.line(0, "import type { Construct } from \"constructs\";");
    page.blank_line();

    page.line(0, format!("export class {} extends Stack {{", class_name(file_name)));
    page.line(1, "constructor(scope: Construct, id: string, props?: StackProps) {");
    page.line(2, "super(scope, id, props);");
    let notes = script.write(&mut page, 2, "const");
    page.line(1, "}");
    page.line(0, "}");
    Ok((page.finish(), notes))
}

fn camel(words: &str) -> String {
    words.replace(|it: char| !it.is_ascii_alphanumeric(), " ").to_lower_camel_case()
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !RESERVED.contains(&name)
}

/// `WebAppStack` for `web-app.template.yaml`.
fn class_name(file_name: &str) -> String {
    let name = camel(file_name.split('.').next().unwrap_or_default()).to_upper_camel_case();
    let stem = name.trim_end_matches("Stack");
    format!("{}{stem}Stack", if stem.starts_with(char::is_alphabetic) { "" } else { "Converted" })
}

fn header(page: &mut Page, plan: &Plan<'_>, file_name: &str, bindings: &Bindings<'_>) {
    page.comment(0, &format!("Converted from {file_name} by cfnforge. Generate the constructs, and install them:"));
    page.comment(0, "");
    page.comment(0, &format!("  {} --emit typescript -o {BINDINGS_FOLDER}", bindings.build_command));
    page.comment(0, &format!("  npm install ./{BINDINGS_FOLDER}/{}", emitted::FOLDER));
    page.comment(0, "");
    DEPLOYMENT.replace("CLASS", &class_name(file_name)).lines().for_each(|line| page.comment(0, line));
    page.blank_line();
    if !plan.comments.is_empty() {
        plan.comments.iter().for_each(|comment| page.comment(0, comment));
        page.blank_line();
    }
}

impl Printer<'_> {
    /// A name that the CDK exports, perhaps with a member.
    fn cdk(&mut self, path: &'static str) -> &'static str {
        self.from_cdk.extend(path.split('.').next());
        path
    }

    /// A name that the package exports.
    fn own(&mut self, name: &'static str) -> &'static str {
        self.from_package.insert(name);
        name
    }
}
