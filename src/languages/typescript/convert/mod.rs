//! The TypeScript printer of `convert`: writes a planned template as a file with one CDK stack.

mod calls;
mod entries;
mod local_paths;
mod resource;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use heck::{ToLowerCamelCase, ToUpperCamelCase};

use crate::base::diagnostic::Result;
use crate::convert::layout::{Code, Page, Style};
use crate::convert::plan::{Note, Plan};
use crate::convert::script::{Script, VariableNaming};
use crate::convert::{BINDINGS_FOLDER, Bindings};
use crate::ir::TypeName;
use crate::languages::source::header;
use crate::languages::typescript::literals::quoted;
use crate::languages::typescript::plan::ClassPlan;
use crate::languages::typescript::{FOLDER, manifest, package::Package};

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

/// The names that a variable cannot have: the reserved words of JavaScript and Node, the constructor's parameters, and
/// the package's exports.
#[rustfmt::skip]
const RESERVED: &[&str] = &[
    "arguments", "await", "break", "case", "catch", "class", "const", "continue", "debugger", "default", "delete", "do",
    "else", "enum", "eval", "export", "exports", "extends", "false", "finally", "for", "function", "id", "if",
    "implements", "import", "in", "instanceof", "interface", "join", "let", "module", "new", "null", "package",
    "private", "props", "protected", "public", "raw", "require", "return", "scope", "static", "sub", "super", "switch",
    "this", "throw", "true", "try", "typeof", "undefined", "unlisted", "var", "verbatim", "void", "while", "with",
    "yield",
];

/// A resource type that the template uses, with its names in the package.
struct UsedType<'p> {
    plan: ClassPlan<'p>,
    /// The class with the namespace of its service, such as `s3.CfnBucket`.
    path: String,
}

struct Printer<'p> {
    plan: &'p Plan<'p>,
    classes: &'p BTreeMap<&'p TypeName, UsedType<'p>>,
    /// The type of the resource that is being printed.
    class: Option<&'p UsedType<'p>>,
    script: Script<'p>,
    /// The names that the file must import from the CDK, and from the package's root.
    from_cdk: BTreeSet<&'static str>,
    from_package: BTreeSet<&'static str>,
    /// The types whose classes are used.
    used: BTreeSet<&'p TypeName>,
    /// The ids of the stack's children, which all sections share.
    construct_ids: foldhash::HashSet<String>,
}

pub(super) fn print<'p>(plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
    manifest::check_name(bindings.name, false)?;
    let package = Package::new(bindings.scope);
    // The subpath that each `import * as` reads, by the name that the file gives it.
    let mut subpaths = BTreeMap::new();
    let classes = BTreeMap::from_iter(plan.typed()).into_iter().map(|(name, model)| {
        let class = package.class(name).expect("the scope has every type that has a model");
        let is_free =
            |wish: &String| is_variable_name(wish) && subpaths.get(wish).is_none_or(|own| *own == &class.subpath);
        let service = class.subpath.split_once('-').map(|(_, service)| service.to_owned());
        let wishes = service.into_iter().chain([camel(&class.subpath), camel(&format!("the-{}", class.subpath))]);
        let namespace = wishes.chain((2..).map(|number| format!("service{number}"))).find(is_free).unwrap_or_default();
        let path = format!("{namespace}.{}", class.name.text);
        subpaths.insert(namespace, &class.subpath);
        (name, UsedType { plan: ClassPlan::new(name, model, class.clone()), path })
    });
    let classes = BTreeMap::from_iter(classes);

    let is_reserved = |name: &str| !is_variable_name(name) || subpaths.contains_key(name);
    let script = Script::new(plan, &VariableNaming { case: camel, is_reserved: &is_reserved });
    let (from_package, used, construct_ids) = Default::default();
    let from_cdk = ["Stack", "type StackProps"].into();
    let mut printer =
        Printer { plan, classes: &classes, class: None, script, from_cdk, from_package, used, construct_ids };
    printer.entries();
    let Printer { script, from_cdk, from_package, used, .. } = printer;

    let mut page = Page::new(&STYLE);
    let build = format!("  {} --emit typescript -o {BINDINGS_FOLDER}", bindings.build_command);
    let install = format!("  npm install ./{BINDINGS_FOLDER}/{FOLDER}");
    let deployment = DEPLOYMENT.replace("CLASS", &class_name(file_name));
    let setup = ["Generate the constructs, and install them:", "", &build, &install, ""];
    header(&mut page, plan, file_name, &Vec::from_iter(setup.into_iter().chain(deployment.lines())));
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
    words.replace(|sign: char| !sign.is_ascii_alphanumeric(), " ").to_lower_camel_case()
}

fn is_variable_name(name: &str) -> bool {
    name.starts_with(|first: char| first.is_ascii_lowercase())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric())
        && !RESERVED.contains(&name)
}

/// The name of the stack's class: `WebAppStack` for `web-app.template.yaml`.
fn class_name(file_name: &str) -> String {
    let name = camel(file_name.split('.').next().unwrap_or_default()).to_upper_camel_case();
    let stem = name.trim_end_matches("Stack");
    format!("{}{stem}Stack", if stem.starts_with(char::is_alphabetic) { "" } else { "Converted" })
}

impl Printer<'_> {
    /// Returns a path such as `Fn.sub`, and records that its first name must be imported from the CDK.
    fn cdk(&mut self, path: &'static str) -> &'static str {
        self.from_cdk.extend(path.split('.').next());
        path
    }

    /// Returns a name, and records that it must be imported from the generated package.
    fn own(&mut self, name: &'static str) -> &'static str {
        self.from_package.insert(name);
        name
    }
}
