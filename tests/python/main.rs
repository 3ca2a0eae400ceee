//! The text of the Python project, and the commands that cover it. The tests beside this file run it in the CDK.

#[path = "../common/mod.rs"]
mod common;

use common::{Scratch, schema};
use serde_json::{Value, json};

const BUILD: &str = "build in --emit python -o out";

fn with_properties(properties: Value) -> Value {
    schema(json!({ "properties": properties }))
}

fn built(source: std::path::PathBuf) -> cfnforge::Output {
    let mut options = cfnforge::BuildOptions::default();
    assert!(!options.emit.contains(&cfnforge::Emit::Python));
    options.emit = vec![cfnforge::Emit::Python];
    cfnforge::build(&cfnforge::load(&cfnforge::Input::new([source])).unwrap().registry, &options).unwrap()
}

#[test]
fn specs_match_their_snapshots() {
    let output = built(common::repository("specs"));
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(common::repository("golden/python"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let files =
        output.files().filter_map(|(path, text)| Some((path.strip_prefix("python/")?.rsplit('/').next()?, text)));
    let is_generated = |name: &str| name.starts_with("example_") || ["pyproject.toml", "README.md"].contains(&name);
    let generated = Vec::from_iter(files.filter(|(name, _)| is_generated(name)));
    assert_eq!(generated.len(), 2 + 2 * 7, "each example schema has a module and a table");
    for (name, text) in generated {
        settings.bind(|| insta::assert_snapshot!(name, text));
    }
}

#[test]
fn every_file_of_the_runtime_is_copied() {
    let (output, runtime) = (built(common::repository("specs")), common::repository("src/languages/python"));
    let sources = walkdir::WalkDir::new(&runtime).into_iter().map(|entry| entry.unwrap().into_path());
    let sources = Vec::from_iter(sources.filter(|path| path.extension().is_some_and(|extension| extension == "py")));
    assert!(sources.len() > 10);
    for source in sources {
        let wanted = std::path::Path::new("python").join(source.strip_prefix(&runtime).unwrap());
        assert!(output.files().any(|(path, _)| wanted == std::path::Path::new(path)), "{}", wanted.display());
    }
}

#[test]
fn renames_and_loose_types_are_reported() {
    let text = json!({ "type": "string" });
    let scratch = Scratch::new();
    let either = json!({
        "type": "object", "properties": { "A": text, "B": text }, "additionalProperties": false,
        "oneOf": [{ "required": ["A"] }, { "required": ["B"] }],
    });
    scratch.write_json(
        "in.json",
        &with_properties(json!({
            "Node": text, "MaxSize": text, "Max_Size": text, "Lambda": text, "Id": text, "3D": text, "Anything": {},
            "Policy": { "type": "object" }, "Letters": { "type": "string", "pattern": "^\\p{L}+$" }, "Either": either,
            "Days": { "type": "integer", "enum": [1, 7] }, "Share": { "type": "number", "enum": [0.5, 1] },
        })),
    );
    let output = built(scratch.path("in.json"));
    let entries = output.losses().iter().filter_map(|loss| Some((loss.code.strip_prefix("python-")?, &*loss.pointer)));
    assert_eq!(
        Vec::from_iter(entries),
        [
            ("renamed", "/properties/3D"),
            ("untyped", "/properties/Anything"),
            ("loose-type", "/properties/Either"),
            ("unchecked", "/properties/Letters"),
            ("renamed", "/properties/Max_Size"),
            ("renamed", "/properties/Node"),
            ("free-form", "/properties/Policy"),
            ("loose-type", "/properties/Share"),
        ]
    );
}

#[test]
fn what_pip_and_python_leave_in_the_folder_stops_neither_check_nor_build() {
    let scratch = Scratch::new();
    scratch.write_json("in/a.json", &schema(json!({})));
    scratch.write_json("in/b.json", &schema(json!({ "typeName": "Example::Other::Thing" })));
    scratch.run(BUILD).exits(0);
    let module = "cfn_resources/example_other.py";
    let left = [
        "cfn_resources/__pycache__/example_other.cpython-310.pyc",
        "cfn_resources.egg-info/PKG-INFO",
        &format!("build/lib/{module}"),
    ];
    for file in left {
        scratch.write(&format!("out/python/{file}"), scratch.read(&format!("out/python/{module}")));
    }
    scratch.run(&format!("{BUILD} --check")).exits(0);

    scratch.run(&format!("{BUILD} --exclude Example::Other::*")).exits(0);
    let exists = |file: &str| scratch.path(&format!("out/python/{file}")).exists();
    assert!(left.into_iter().all(exists) && !exists(module) && !exists("cfn_resources/_tables/example_other.json"));
    scratch.write("out/python/cfn_resources/example_test.py", "");
    let stale = scratch.run(&format!("{BUILD} --exclude Example::Other::* --check")).exits(1);
    assert!(stale.stdout.contains("example_test.py"), "{}", stale.stdout);
}

#[test]
fn the_project_takes_any_name_that_the_index_and_import_do() {
    let scratch = Scratch::new();
    scratch.write_json("in/a.json", &schema(json!({})));
    let build = |name: &str| scratch.write("cfnforge.toml", format!("[package.python]\nname = '{name}'")).run(BUILD);
    for (name, problem) in [
        ("@acme/cfn", "letters, digits"),
        ("acme-", "ends with a letter or a digit"),
        ("3m-cfn", "could not import"),
        ("Class", "could not import"),
        ("json", "standard library"),
        ("aws.cdk", "the constructs use a package of that name"),
        ("AWS_CDK-lib", "the constructs use a package of that name"),
    ] {
        build(name).exits(2).says("cfnforge.toml:2").says("cannot name the Python project").says(problem);
    }
    for (name, folder) in [("Acme.CFN--types", "acme_cfn_types"), ("jsonic", "jsonic")] {
        build(name).exits(0);
        assert!(scratch.path(&format!("out/python/{folder}/example_test.py")).is_file());
        assert!(scratch.read("out/python/pyproject.toml").contains(&format!("name = \"{name}\"")));
    }
    assert!(!scratch.path("out/python/acme_cfn_types/example_test.py").exists());
}

#[test]
fn explain_shows_it_where_it_is_emitted() {
    let scratch = Scratch::new();
    let specs = common::repository("specs");
    let explain = |name| scratch.run_with(["explain", name, "--schemas", specs.to_str().unwrap()]).exits(0).stdout;
    assert!(!explain("Example::Container::Service").contains("Python"));

    scratch.write("cfnforge.toml", r#"emit = ["python"]"#);
    for (name, lines) in [
        ("Example::Container::Service", "CfnService  # in the module example_container\n"),
        ("Example::Container::Service.Arn", "attr_arn: str  # on CfnService\n"),
        (
            "Example::Container::Service.Logging.Driver",
            "driver: Value[CfnService.DriverProperty]  # in CfnService.LogConfigurationProperty\n  \
             DriverProperty = Literal[\"file\", \"http\", \"syslog\"] | Unlisted\n",
        ),
    ] {
        let page = explain(name);
        assert!(page.contains(&format!("In Python\n  {lines}")), "{page}");
    }
}

#[test]
fn diff_judges_it_where_it_is_emitted() {
    let texts = |keys: &[&str]| with_properties(keys.iter().map(|&key| (key, json!({ "type": "string" }))).collect());
    let days = |values: &[u32]| with_properties(json!({ "Days": { "type": "integer", "enum": values } }));
    let mut choice = texts(&["A", "B"]);
    choice["oneOf"] = json!([{ "required": ["A"] }, { "required": ["B"] }]);
    for (old, new, breaks) in [
        (days(&[1, 7]), days(&[1]), true),
        (days(&[1, 7]), days(&[1, 7, 30]), false),
        // The constructor's second parameter becomes `id_`.
        (texts(&["A"]), texts(&["A", "Id"]), true),
        (texts(&["A"]), texts(&["A", "B"]), false),
        (texts(&["ObjectAccess"]), texts(&["GetObject", "ObjectAccess"]), true),
        (texts(&["A", "B"]), choice, false),
    ] {
        let scratch = Scratch::new();
        scratch.write_json("old.json", &old).write_json("new.json", &new);
        scratch.run("diff old.json new.json --fail-on bindings").exits(0);
        scratch.run("diff old.json new.json --fail-on bindings --emit python").exits(breaks.into());

        // A release that has the project needs no flag.
        scratch.run("build old.json --emit spec,python -o out").exits(0);
        scratch.run("diff out/spec.json new.json --fail-on bindings").exits(breaks.into());
    }
}
