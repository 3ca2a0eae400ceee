//! Templates that are converted, compiled and run must come back. `CFNFORGE_SEEDS` sets how many are random.

use std::fs;
use std::path::Path;
use std::process::Command;

use serde_json::{Value, json};

use crate::command::scratch;
use crate::common::{Run, repository};
use crate::{numbers, random};

const SYNTHESISE: &str = r#"
const { App, DefaultStackSynthesizer } = require("aws-cdk-lib/core");
for (let index = 0; index < process.argv[2]; index++) {
  const app = new App({ outdir: "cdk.out", analyticsReporting: false, treeMetadata: false, stackTraces: false });
  const [Stack] = Object.values(require(`./js/t${index}.js`));
  new Stack(app, `T${index}`, { synthesizer: new DefaultStackSynthesizer({ generateBootstrapVersionRule: false }) });
  console.log(JSON.stringify(app.synth().stacks[0].template));
}
"#;

fn templates() -> Vec<Value> {
    let seeds = std::env::var("CFNFORGE_SEEDS").map_or(40, |count| count.parse().unwrap());
    let shop = scratch().run("convert shop.yaml --to json").exits(0).json();
    let gadget = |value| json!({ "Type": "Example::Shop::Gadget", "Properties": { "Either": value, "Type": "" } });
    let numbers = json!({ "Resources": { "Small": gadget(3), "Large": gadget(i64::MAX) } });
    [shop, numbers, json!({ "Resources": {} })].into_iter().chain((0..seeds).map(random::template)).collect()
}

/// The text of each template, and what its code must print.
pub fn cases() -> (Vec<String>, Vec<Value>) {
    templates().into_iter().map(|template| (template.to_string(), template)).chain(numbers::templates()).unzip()
}

/// Writes the bindings into `root`, and each template's code into its `src`.
pub fn convert_all(templates: &[String], language: &str, root: &Path, extension: &str) {
    let scratch = scratch();
    Run::of(scratch.command().args(["build", "gadget.json", "--emit", language, "-o"]).arg(root)).exits(0);
    let _ = fs::remove_dir_all(root.join("src"));
    for (index, template) in templates.iter().enumerate() {
        let mut convert = scratch.write("in.json", template).command();
        let file = root.join(format!("src/t{index}.{extension}"));
        Run::of(convert.args(["convert", "in.json", "--to", language, "-s", "gadget.json", "-o"]).arg(file)).exits(0);
    }
}

/// A template less the spellings that CloudFormation reads alike: scalars are text, and `DependsOn` is a set.
fn meaning(value: &Value, key: &str) -> Value {
    match (value, key) {
        (Value::String(_), "DependsOn" | "Transform") => json!([value]),
        (Value::Array(ids), "DependsOn") => {
            let mut ids = ids.clone();
            ids.sort_by_key(Value::to_string);
            ids.into()
        }
        (Value::Array(items), _) => items.iter().map(|item| meaning(item, "")).collect(),
        (Value::Object(entries), _) => {
            let is_nothing = |key: &str, value| matches!(key, "Properties" | "Resources") && value == &json!({});
            let entries = entries.iter().filter(|(key, value)| !is_nothing(key, *value));
            entries.map(|(key, value)| (key, meaning(value, key))).collect()
        }
        (Value::Number(_) | Value::Bool(_), _) => value.to_string().into(),
        (Value::String(_) | Value::Null, _) => value.clone(),
    }
}

/// The first place at which two values differ, with what each has there.
fn difference(one: &Value, other: &Value) -> Option<String> {
    let inner = match (one, other) {
        _ if one == other => return None,
        (Value::Object(own), Value::Object(_)) => {
            own.iter().find_map(|(key, member)| Some((key, difference(member, &other[key])?)))
        }
        _ => None,
    };
    Some(inner.map_or_else(|| format!(": {one} became {other}"), |(key, rest)| format!("/{key}{rest}")))
}

#[track_caller]
pub fn assert_same(templates: &[Value], printed: &str) {
    assert_eq!(printed.lines().count(), templates.len());
    let faults = templates.iter().zip(printed.lines()).enumerate().filter_map(|(index, (template, line))| {
        Some(format!("t{index}{}\n", difference(&meaning(template, ""), &meaning(&line.parse().unwrap(), ""))?))
    });
    let faults = String::from_iter(faults);
    assert!(faults.is_empty(), "{faults}");
}

#[test]
fn through_yaml() {
    let scratch = scratch();
    for template in templates() {
        scratch.write_json("in.json", &template).run("convert in.json --to yaml -o out.yaml").exits(0);
        assert_eq!(scratch.run("convert out.yaml --to json").exits(0).json().to_string(), template.to_string());
    }
}

#[test]
fn through_rust() {
    let ((texts, templates), root) = (cases(), Path::new(env!("CARGO_TARGET_TMPDIR")).join("convert"));
    convert_all(&texts, "rust", &root, "rs");
    let each = |line: &str| String::from_iter((0..templates.len()).map(|index| line.replace('#', &index.to_string())));
    let (modules, calls) = (each("mod t#;\n"), each("println!(\"{}\", t#::template().unwrap().to_json());\n"));
    fs::write(root.join("src/main.rs"), format!("#![deny(warnings)]\n{modules}fn main() {{\n{calls}}}\n")).unwrap();
    let manifest = r#"package = { name = "converted", edition = "2024" }
workspace = {}
dependencies.cfn-resources = { path = "rust", features = ["all"] }
profile.dev = { debug = false, incremental = false }
"#;
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    // The versions that this repository was built with are at hand without a network.
    fs::copy(repository("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    let mut cargo = Command::new(env!("CARGO"));
    cargo.args(["run", "--offline", "--quiet"]).current_dir(&root).env("CARGO_TARGET_DIR", root.join("target"));
    assert_same(&templates, &Run::of(&mut cargo).exits(0).stdout);
}

#[test]
#[ignore = "needs the tools that .ci/typescript installs"]
fn through_typescript() {
    let ((texts, templates), tools) = (cases(), repository("target/typescript"));
    let root = tools.join("work/convert");
    let _ = fs::remove_dir_all(&root);
    convert_all(&texts, "typescript", &root, "ts");
    fs::create_dir(root.join("node_modules")).unwrap();
    fs::rename(root.join("typescript"), root.join("node_modules/cfn-resources")).unwrap();
    let options = json!({
        "strict": true, "noUnusedLocals": true, "module": "node16", "target": "es2022", "rootDir": "src", "outDir": "js",
        "types": ["node"],
    });
    fs::write(root.join("tsconfig.json"), json!({ "compilerOptions": options, "include": ["src"] }).to_string())
        .unwrap();
    fs::write(root.join("synthesise.js"), SYNTHESISE).unwrap();
    Run::of(Command::new(tools.join("node_modules/typescript7/bin/tsc")).current_dir(&root)).exits(0);
    let mut node = Command::new("node");
    node.args(["synthesise.js", &templates.len().to_string()]).current_dir(&root).env("CDK_VALIDATION", "false");
    assert_same(&templates, &Run::of(&mut node).exits(0).stdout);
}
