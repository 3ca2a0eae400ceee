//! The text of the TypeScript package, and the commands that cover it. The tests in `node/` run it in the CDK.

#[path = "../common/mod.rs"]
mod common;

use common::{Scratch, schema};
use serde_json::{Value, json};

fn record(properties: Value) -> Value {
    json!({ "type": "object", "properties": properties, "additionalProperties": false })
}

fn one_of(keys: &[&str]) -> Value {
    keys.iter().map(|key| json!({ "required": [key] })).collect()
}

#[test]
fn specs_match_their_snapshots() {
    let loaded = cfnforge::load(&cfnforge::Input::new([common::repository("specs")])).unwrap();
    let mut options = cfnforge::BuildOptions::default();
    assert!(!options.emit.contains(&cfnforge::Emit::Typescript));
    options.emit = vec![cfnforge::Emit::Typescript];
    let output = cfnforge::build(&loaded.registry, &options).unwrap();
    let mut settings = insta::Settings::clone_current();
    settings.set_snapshot_path(common::repository("golden/typescript"));
    settings.set_prepend_module_to_snapshot(false);
    settings.set_omit_expression(true);
    let files = output.files().filter_map(|(path, text)| Some((path.strip_prefix("typescript/")?, text)));
    let generated: Vec<_> =
        files.filter(|(path, _)| *path == "package.json" || path.starts_with("lib/example-")).collect();
    assert_eq!(generated.len(), 1 + 2 * loaded.registry.resources.len());
    for (path, text) in generated {
        settings.bind(|| insta::assert_snapshot!(path.trim_start_matches("lib/"), text));
    }
}

#[test]
fn renames_and_loose_types_are_reported() {
    let text = json!({ "type": "string" });
    let keys: Vec<_> = (0..200).map(|number| format!("K{number}")).collect();
    let mut many = record(keys.iter().map(|key| (key.clone(), text.clone())).collect());
    many["oneOf"] = one_of(&Vec::from_iter(keys.iter().map(String::as_str)));
    let properties = json!({
        "Node": text, "MaxSize": text, "Max_Size": text, "Plain": text, "Anything": {}, "Policy": { "type": "object" },
        "Letters": { "type": "string", "pattern": "^\\p{L}+$" }, "Digits": { "type": "string", "pattern": "^\\d+$" },
        "Days": { "type": "integer", "enum": [1, 7] }, "Many": many,
    });
    let scratch = Scratch::new();
    scratch.write_json("in.json", &schema(json!({ "properties": properties })));
    let options = {
        let mut options = cfnforge::BuildOptions::default();
        options.emit = vec![cfnforge::Emit::Typescript];
        options
    };
    let loaded = cfnforge::load(&cfnforge::Input::new([scratch.path("in.json")])).unwrap();
    let output = cfnforge::build(&loaded.registry, &options).unwrap();
    let entries =
        output.losses().iter().filter_map(|loss| Some((loss.code.strip_prefix("typescript-")?, &*loss.pointer)));
    assert_eq!(
        Vec::from_iter(entries),
        [
            ("untyped", "/properties/Anything"),
            ("unchecked", "/properties/Letters"),
            ("loose-type", "/properties/Many"),
            ("renamed", "/properties/Max_Size"),
            ("renamed", "/properties/Node"),
            ("free-form", "/properties/Policy"),
        ]
    );
}

#[test]
fn check_sees_an_edit_and_a_build_removes_a_service_that_is_gone() {
    let scratch = Scratch::new();
    scratch.write_json("in/a.json", &schema(json!({})));
    scratch.write_json("in/b.json", &schema(json!({ "typeName": "Example::Other::Thing" })));
    let build = "build in --emit typescript -o out";
    scratch.run(build).exits(0);
    scratch.write("out/typescript/lib/own.js", "// A user's.").run(&format!("{build} --check")).exits(0);
    scratch.write("out/typescript/lib/example-test.d.ts", "").run(&format!("{build} --check")).exits(1);

    scratch.run(&format!("{build} --force")).exits(0);
    scratch.run(&format!("{build} --exclude Example::Other::*")).exits(0);
    let exists = |file: &str| scratch.path(&format!("out/typescript/lib/{file}")).exists();
    assert_eq!(
        ["example-other.js", "example-other.d.ts", "example-test.js", "own.js"].map(exists),
        [false, false, true, true]
    );
}

#[test]
fn services_that_differ_in_case_share_a_module_and_keep_their_classes_apart() {
    let scratch = Scratch::new();
    for (file, name) in ["Example::TEST::Thing", "Example::Tell::Thing", "Example::Test::Thing"].iter().enumerate() {
        scratch.write_json(&format!("in/{file}.json"), &schema(json!({ "typeName": name })));
    }
    scratch.run("build in --emit typescript -o out").exits(0);
    let script = scratch.read("out/typescript/lib/example-test.js");
    assert_eq!((script.matches("exports.CfnThing =").count(), script.matches("exports.CfnThing_").count()), (1, 1));
}

#[test]
fn the_package_takes_any_name_that_npm_does() {
    let scratch = Scratch::new();
    scratch.write_json("in.json", &schema(json!({})));
    let build =
        |name| scratch.run_with(["build", "in.json", "--emit", "typescript", "-o", "out", "--crate-name", name]);
    build("@acme/cfn.types").exits(0);
    assert_eq!(scratch.read_json("out/typescript/package.json")["name"], "@acme/cfn.types");
    build("a b").exits(2).says("`a b` cannot name the npm package");
    build("constructs").exits(2).says("the constructs use a package of that name");
}

#[test]
fn explain_shows_it_where_it_is_emitted() {
    let scratch = Scratch::new();
    let specs = common::repository("specs");
    let explain = |name| scratch.run_with(["explain", name, "--schemas", specs.to_str().unwrap()]).exits(0).stdout;
    assert!(!explain("Example::Container::Service").contains("TypeScript"));

    scratch.write("cfnforge.toml", r#"emit = ["typescript"]"#);
    for (name, lines) in [
        ("Example::Container::Service", "CfnService // from the subpath \"example-container\"\n"),
        ("Example::Container::Service.Arn", "get attrArn(): string // on CfnService\n"),
        (
            "Example::Container::Service.Logging.Driver",
            "readonly driver: DriverProperty | Unlisted | IResolvable; // in CfnService.LogConfigurationProperty\n  \
             type DriverProperty = \"file\" | \"http\" | \"syslog\";\n",
        ),
    ] {
        let page = explain(name);
        assert!(page.contains(&format!("In TypeScript\n  {lines}")), "{page}");
    }
}

#[test]
fn diff_judges_it_where_it_is_emitted() {
    let text = json!({ "type": "string" });
    let choice = |fields: &[&str], keys: &[&str]| {
        let properties: Value = fields.iter().map(|&key| (key, text.clone())).collect();
        if keys.is_empty() {
            json!({ "properties": properties })
        } else {
            json!({ "properties": properties, "oneOf": one_of(keys) })
        }
    };
    let days = |values: &[u32]| json!({ "properties": { "Days": { "type": "integer", "enum": values } } });
    let identified = |key: &str| json!({ "properties": { "A": text, "B": text }, "primaryIdentifier": [format!("/properties/{key}")] });
    for (old, new, breaks) in [
        (choice(&["A", "B"], &[]), choice(&["A", "B"], &["A", "B"]), true),
        (choice(&["A", "B", "C"], &["A", "B"]), choice(&["A", "B", "C"], &["A", "B", "C"]), true),
        (choice(&["A", "B"], &["A", "B"]), choice(&["A", "B", "C"], &["A", "B", "C"]), false),
        (choice(&["A", "B"], &["A", "B"]), choice(&["A", "B"], &[]), false),
        (days(&[1, 7]), days(&[1]), true),
        (days(&[1, 7]), days(&[1, 7, 30]), false),
        (identified("A"), identified("B"), true),
        (choice(&["GetObject"], &[]), choice(&["GetObject", "ObjectAccess"], &[]), false),
        (choice(&["ObjectAccess"], &[]), choice(&["GetObject", "ObjectAccess"], &[]), true),
    ] {
        let scratch = Scratch::new();
        scratch.write_json("old.json", &schema(old)).write_json("new.json", &schema(new));
        scratch.run("diff old.json new.json --fail-on bindings").exits(0);
        scratch.run("diff old.json new.json --fail-on bindings --emit typescript").exits(breaks.into());

        // A release that has the package needs no flag.
        scratch.run("build old.json --emit spec,typescript -o out").exits(0);
        scratch.run("diff out/spec.json new.json --fail-on bindings").exits(breaks.into());
    }
}

/// The warnings and the code that `convert --to typescript` gives for a template.
fn converted(template: &Value) -> (String, String) {
    let scratch = Scratch::new();
    let function = json!({ "typeName": "AWS::Lambda::Function", "properties": { "Code": { "type": "object" } } });
    scratch.write_json("in.json", &schema(function)).write_json("web.json", template);
    let run = scratch.run("convert web.json --to typescript --schemas in.json").exits(0);
    (run.stderr, run.stdout)
}

#[test]
fn convert_warns_of_local_paths_and_of_no_other_location() {
    let resource = |type_name: &str, properties: Value| json!({ "Type": type_name, "Properties": properties });
    let include =
        |location: &str| json!({ "Fn::Transform": { "Name": "AWS::Include", "Parameters": { "Location": location } } });
    let (warnings, code) = converted(&json!({
        "Globals": { "Function": { "CodeUri": "shared/" } },
        "Conditions": { "Is": { "Fn::Equals": ["a", "b"] } },
        "Resources": {
            "Typed": resource("AWS::Lambda::Function", json!({ "Code": "./src" })),
            "Uploaded": resource("AWS::Lambda::Function", json!({ "Code": { "S3Bucket": "code", "S3Key": "a.zip" } })),
            "Nested": resource("AWS::CloudFormation::Stack", json!({
                "TemplateURL": { "Fn::If": ["Is", "child.yaml", "https://example.com/child.yaml"] },
            })),
            "Job": resource("AWS::Glue::Job", json!({ "Command": { "ScriptLocation": "job.py" }, "Name": "job" })),
            "Remote": resource("AWS::Serverless::Function", json!({ "CodeUri": "s3://code/a.zip" })),
            "Computed": resource("AWS::Serverless::Function", json!({ "CodeUri": { "Ref": "AWS::StackName" } })),
            "Graph": resource("AWS::Serverless::GraphQLApi", json!({ "Functions": { "Get": { "CodeUri": "get.js" } } })),
            "Api": resource("AWS::ApiGateway::RestApi", json!({ "Body": [include("api.yaml"), include("s3://a/b")] })),
        },
    }));
    let named = warnings.split("is the local path `").skip(1).filter_map(|rest| rest.split('`').next());
    let mut named = Vec::from_iter(named);
    named.sort_unstable();
    assert_eq!(named, ["./src", "api.yaml", "child.yaml", "get.js", "job.py", "shared/"], "{warnings}");
    assert!(code.contains("// Note: `Command.ScriptLocation` is the local path `job.py`"), "{code}");
}

#[test]
fn a_converted_file_says_how_to_deploy_it_over_the_existing_stack() {
    let (_, code) = converted(&json!({ "Resources": { "Function": { "Type": "AWS::Lambda::Function" } } }));
    let header = code.split("\nimport ").next().unwrap();
    for needed in ["new WebStack(", "generateBootstrapVersionRule: false", "--no-version-reporting --no-path-metadata"]
    {
        assert!(header.contains(needed), "{header}");
    }
}
