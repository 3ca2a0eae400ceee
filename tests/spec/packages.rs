//! `[package]`: what the manifests and READMEs say, which names are refused, and `max-features`.

use serde_json::{Value, json};

use crate::common::{Run, Scratch, schema};
use crate::support::{record, string, to};

const BUILD: &str = "build in --emit rust,typescript -o out";

fn project(config: &str) -> Scratch {
    let scratch = Scratch::new();
    let keywords = json!({
        "definitions": { "Vent": record(json!({ "Width": string() })) },
        "properties": { "Vent": to("Vent"), "Glaze": string(), "Shelves": { "type": "integer" } },
        "required": ["Glaze", "Shelves"],
    });
    scratch.write_json("in/thing.json", &schema(keywords)).write("cfnforge.toml", config);
    scratch
}

fn cargo_toml(scratch: &Scratch) -> Value {
    toml::from_str(&scratch.read("out/rust/Cargo.toml")).unwrap()
}

#[test]
fn a_stored_configuration_fills_the_manifests() {
    let scratch = project(include_str!("stored/v1/cfnforge.toml"));
    scratch.write("PACKAGE.md", "\u{feff}# Ours <b>as it is</b>\n").run("build in").exits(0);
    assert_eq!(
        cargo_toml(&scratch)["package"],
        json!({
            "name": "acme-cfn", "version": "1.2.0", "edition": "2024", "description": "Acme's CloudFormation types",
            "license": "MIT OR Apache-2.0", "repository": "https://example.com/acme/cfn",
            "authors": ["Acme <cfn@example.com>", "Acme Labs"], "readme": "README.md",
            "metadata": { "docs": { "rs": { "features": ["example-test", "yaml"] } } },
        })
    );
    let npm = scratch.read_json("out/typescript/package.json");
    assert_eq!(
        json!(["name", "version", "license", "repository", "author", "contributors"].map(|key| &npm[key])),
        json!([
            "@acme/cfn", "1.2.0", "MIT OR Apache-2.0", { "type": "git", "url": "https://example.com/acme/cfn" },
            "Acme <cfn@example.com>", ["Acme Labs"],
        ])
    );
    for language in ["rust", "typescript"] {
        assert_eq!(scratch.read(&format!("out/{language}/README.md")), "# Ours <b>as it is</b>\n");
    }
    assert!(scratch.read("out/spec.json").contains("Example::Test::Thing.Flue"));
    scratch.run("build in --check").exits(0);
}

#[test]
fn without_options_no_licence_is_granted_and_publishing_is_not_forbidden() {
    let scratch = project("");
    scratch.run(BUILD).exits(0);
    let (cargo, npm) = (cargo_toml(&scratch), scratch.read_json("out/typescript/package.json"));
    for key in ["license", "publish", "private", "repository", "author", "authors", "contributors"] {
        assert_eq!((cargo["package"].get(key), npm.get(key)), (None, None), "{key}");
    }
}

#[test]
fn a_users_text_stays_text() {
    let text = "\"Own\" '''types'''\\\n# [x](y) <script>\u{1b}\n[features]";
    let scratch = project(&format!("[package]\ndescription = {0}\nauthors = [{0}]", json!(text)));
    scratch.run(BUILD).exits(0);
    let (cargo, npm) = (cargo_toml(&scratch), scratch.read_json("out/typescript/package.json"));
    let written =
        [&cargo["package"]["description"], &cargo["package"]["authors"][0], &npm["description"], &npm["author"]];
    let line = text.replace('\n', " ");
    assert_eq!(written, [&line, text, &line, text]);
    let escaped = r#""Own" '''types'''\\ \# \[x\](y) &lt;script&gt;\\u{1b} \[features\]"#;
    assert_eq!(scratch.read("out/rust/README.md").lines().nth(2), Some(escaped));
}

#[test]
fn the_readme_shows_the_best_of_the_packages_own_types() {
    let scratch = project("");
    let demanding = json!({ "properties": { "Tags": { "type": "array" } }, "required": ["Tags"] });
    scratch.write_json("in/a.json", &schema(json!({ "typeName": "AWS::Apple::Tree" })));
    scratch.write_json(
        "in/b.json",
        &schema(json!({ "typeName": "AWS::SQS::Queue", "properties": { "QueueName": string() } })),
    );
    scratch
        .write_json("in/c.json", &schema(demanding))
        .write("in/c.json", scratch.read("in/c.json").replace("Test::Thing", "A::B"));
    let readmes = |flags: &str| {
        scratch.run(&format!("{BUILD} {flags}")).exits(0);
        scratch.read("out/rust/README.md") + &scratch.read("out/typescript/README.md")
    };
    let own = readmes("");
    for line in [
        "cargo add cfn-resources --features example-test",
        r#"CfnThing::builder().glaze("example").shelves(1).build()"#,
        r#"import { CfnThing } from "cfn-resources/example-test";"#,
        r#"new CfnThing(stack, "Example", { glaze: "example", shelves: 1 });"#,
    ] {
        assert!(own.contains(line), "{line}\n{own}");
    }
    assert!(readmes("--exclude Example::Test::*").contains(r#"CfnQueue::builder().queue_name("example").build()"#));
    assert!(readmes("--include Example::A::B").contains("```rust\nuse cfn_resources::example::a::CfnB;\n```"));
}

#[test]
fn the_flag_names_every_package_and_a_table_overrules_the_key() {
    let scratch = project("crate-name = 'plain'\n[package.typescript]\nname = '@acme/cfn'");
    let names = |flags: &str| {
        scratch.run(&format!("{BUILD} {flags}")).exits(0);
        json!([cargo_toml(&scratch)["package"]["name"], scratch.read_json("out/typescript/package.json")["name"]])
    };
    assert_eq!((names(""), names("--crate-name flag")), (json!(["plain", "@acme/cfn"]), json!(["flag", "flag"])));
    scratch.write("t.yaml", "Resources: {A: {Type: Example::Test::Thing, Properties: {Glaze: a, Shelves: 1}}}");
    assert!(scratch.run("convert t.yaml -s in --to typescript").exits(0).stdout.contains("\"@acme/cfn/example-test\""));
    assert!(scratch.run("convert t.yaml -s in --to rust").exits(0).stdout.contains("use plain::"));
}

#[test]
fn what_a_registry_would_refuse_is_an_error_at_its_line() {
    let long = |length| "a".repeat(length);
    for (table, line, cause) in [
        (".rust", "name = '@acme/cfn'", "a letter followed by"),
        (".rust", &format!("name = '{}'", long(65)), "at most 64"),
        (".rust", "name = 'Com1'", "Windows devices"),
        (".rust", "name = 'Compiler-RT'", "reserved"),
        (".rust", "max-features = 2", "at least 3"),
        (".rust", "max_features = 9", "did you mean `max-features`?"),
        (".typescript", "max-features = 9", "unknown key `max-features`"),
        (".typescript", "name = 'Acme'", "no capital letters"),
        (".typescript", "name = 'http'", "reserved"),
        (".typescript", &format!("name = '@a/{}'", long(212)), "at most 214"),
        ("", "cobol.name = 'acme'", "unknown key `cobol`"),
        ("", "compatible-with = 'out'", "move this key above the first [table]"),
        ("", "version = '1.0'", "is not a version"),
        ("", "license = 'Apache 2.0'", "is not an SPDX expression"),
        ("", "license = 'mit'", "did you mean `MIT`?"),
        ("", "license = 'MIT or ISC'", "did you mean `MIT OR ISC`?"),
        ("", "license = ''", "is not an SPDX expression"),
        ("", "repository = 'git@example.com:acme/cfn.git'", "starts with https://"),
        ("", "repository = 'https://me:secret@example.com/cfn'", "a password"),
        ("", "repository = 'https://example.com:port/cfn'", "no valid host and port"),
        ("", "repository = 'https://:80/cfn'", "no valid host and port"),
        ("", "repository = 'https://example.com/a b'", "white space"),
        ("", "description = ' '", "is empty"),
        ("", &format!("description = '{}'", long(1001)), "1000 bytes"),
        ("", "readme = 'MISSING.md'", "MISSING.md: does not exist"),
    ] {
        let scratch = project(&format!("[package{table}]\n{line}"));
        let run = scratch.run(BUILD).exits(2).says("cfnforge.toml:2:").says(cause);
        assert!(!run.stderr.contains("secret") && !scratch.path("out/rust").exists());
    }
    let near_misses = format!(
        "[package]\nlicense = '(MIT OR GPL-2.0) AND LicenseRef-Acme'\nrepository = 'http://example.com/@acme'\n\
         rust.name = '{}'\ntypescript.name = '@acme/http'",
        long(64)
    );
    project(&near_misses).run(BUILD).exits(0);
}

#[test]
fn a_package_that_is_not_meant_for_a_registry_may_have_any_name_that_works() {
    project("").run(&format!("{BUILD} --crate-name MyTypes")).exits(0);
    project("package.license = 'MIT'")
        .run(&format!("{BUILD} --crate-name MyTypes"))
        .exits(2)
        .says("no capital letters");
}

#[test]
fn the_users_readme_is_never_overwritten() {
    let scratch = project("package.readme = 'out/rust/README.md'");
    scratch.write("out/rust/README.md", "Mine\r\n").run(&format!("{BUILD} --force")).exits(2).says("README.md");
    assert_eq!(scratch.read("out/rust/README.md"), "Mine\r\n");
}

/// Builds the types `AWS::SERVICE::TYPE`, each given as `SERVICE::TYPE`, under a limit on the features.
fn release(scratch: &Scratch, types: &str, limit: Option<usize>, flags: &str) -> Run {
    let _ = std::fs::remove_dir_all(scratch.path("in"));
    for name in types.split(' ') {
        let file = format!("in/aws-{}.json", name.replace("::", "-").to_lowercase());
        scratch.write_json(&file, &schema(json!({ "typeName": format!("AWS::{name}") })));
    }
    scratch
        .write("cfnforge.toml", limit.map(|limit| format!("package.rust.max-features = {limit}")).unwrap_or_default());
    let compatible = if scratch.path("out/rust").exists() { "--compatible-with out" } else { "" };
    scratch.run(&format!("build in --emit spec,rust -o out {compatible} {flags}"))
}

fn services(scratch: &Scratch) -> Value {
    let features = cargo_toml(scratch)["features"].clone();
    assert_eq!(features.as_object().unwrap().len(), 2 + features["all"].as_array().unwrap().len());
    features["all"].clone()
}

#[test]
fn services_past_the_limit_share_a_feature_and_never_move() {
    let scratch = Scratch::new();
    release(&scratch, "A::One B::One C::One C::Two", Some(5), "").exits(0).says("--features aws-a,aws-c,others");
    assert!(scratch.read("out/rust/src/aws/mod.rs").contains("#[cfg(feature = \"others\")]\npub mod b;"));
    assert!(scratch.read("out/rust/README.md").contains("`others` enables them: `aws-b`."));
    assert_eq!(
        cargo_toml(&scratch)["package"]["metadata"]["docs"]["rs"]["features"],
        json!(["aws-a", "aws-c", "yaml"])
    );

    // B has outgrown A, A has left the schemas, and a large service is new.
    let later = "B::One B::Two B::Three C::One D::One D::Two D::Three D::Four";
    release(&scratch, later, Some(5), "").exits(0);
    assert_eq!(services(&scratch), json!(["aws-a", "aws-c", "others"]));
    release(&scratch, later, Some(5), "--check").exits(0);
    release(&scratch, &format!("{later} E::One"), None, "").exits(0);
    assert_eq!(services(&scratch), json!(["aws-a", "aws-c", "aws-e", "others"]));
}

#[test]
fn the_shared_features_place_is_kept_free() {
    let scratch = Scratch::new();
    release(&scratch, "A::One B::One", Some(5), "").exits(0);
    assert_eq!(services(&scratch), json!(["aws-a", "aws-b"]));
    release(&scratch, "A::One B::One C::One", Some(5), "").exits(0);
    assert_eq!(services(&scratch), json!(["aws-a", "aws-b", "others"]));
}

#[test]
fn a_published_feature_goes_only_by_an_allowed_break() {
    let (scratch, types) = (Scratch::new(), "A::One B::One C::One C::Two");
    release(&scratch, types, None, "").exits(0);
    release(&scratch, types, Some(5), "").exits(0);
    assert_eq!(services(&scratch), json!(["aws-a", "aws-b", "aws-c"]));
    scratch.restore("in", &scratch.contents("out"));
    std::fs::rename(scratch.path("in"), scratch.path("before")).unwrap();

    let refused = release(&scratch, types, Some(4), "").exits(2).says("cfnforge.toml:1:").says("leaves room for 1");
    refused.says("--allow-break 'AWS::A::*' --allow-break 'AWS::B::*'");
    release(&scratch, types, Some(4), "--allow-break AWS::A::* --allow-break AWS::B::*").exits(0);
    assert_eq!(services(&scratch), json!(["aws-c", "others"]));
    assert_eq!(cargo_toml(&scratch)["package"]["version"], "0.2.0");
    release(&scratch, types, Some(4), "--check").exits(0);
    let changes = scratch.run("diff before out").exits(1).stdout;
    assert!(changes.contains("needs the feature `others` in Rust, was `aws-b`") && !changes.contains("AWS::C::"));
    scratch.run("diff out in").exits(0);
}

#[test]
fn convert_and_explain_name_the_shared_feature() {
    let scratch = Scratch::new();
    release(&scratch, "A::One A::Two B::One", Some(4), "").exits(0);
    let members =
        ["aws-a-one.json", "aws-a-two.json", "aws-b-one.json"].map(|name| (name, scratch.read(&format!("in/{name}"))));
    scratch.write_zip("in.zip", &members.each_ref().map(|(name, text)| (*name, text.as_bytes())));
    scratch.write("t.yaml", "Resources: {One: {Type: AWS::B::One}}");
    assert!(scratch.run("convert t.yaml -s in.zip --to rust").exits(0).stdout.contains(r#"features = ["others"]"#));
    assert!(scratch.run("explain AWS::B::One -s in.zip").exits(0).stdout.contains(r#"feature "others""#));
    assert!(scratch.run("explain AWS::A::One -s in.zip").exits(0).stdout.contains(r#"feature "aws-a""#));
}

#[test]
fn a_crate_past_the_registrys_limit_earns_a_hint_and_documents_a_few_services() {
    let types =
        |count: usize| Vec::from_iter((1..count).map(|number| format!("A{number}::One"))).join(" ") + " SQS::Queue";
    assert!(!release(&Scratch::new(), &types(298), None, "").exits(0).stderr.contains("max-features"));
    let scratch = Scratch::new();
    release(&scratch, &types(299), None, "").exits(0).says("has 301 features").says("`max-features = 300`");
    let documented = cargo_toml(&scratch)["package"]["metadata"]["docs"]["rs"]["features"].clone();
    assert_eq!(documented, json!(["aws-a100", "aws-a101", "aws-a102", "aws-a103", "aws-a104", "aws-sqs", "yaml"]));
}

#[test]
fn the_configurations_schema_has_a_table_for_each_language() {
    let schema = Scratch::new().run("schema config").exits(0).json();
    let tables = &schema["$defs"]["PackageOptions"]["properties"];
    let has = |language: &str, key: &str| tables[language]["properties"].get(key).is_some();
    assert!(has("rust", "max-features") && has("typescript", "name") && !has("typescript", "max-features"));
}

#[test]
fn a_release_that_was_copied_without_its_record_is_recognised_unless_a_manifest_may_have_been_edited() {
    let (scratch, forget) =
        (Scratch::new(), |scratch: &Scratch| std::fs::remove_file(scratch.path("out/.cfnforge-record")).unwrap());
    release(&scratch, "C::One", None, "--emit typescript").exits(0);
    for types in ["B::One", "A::One"] {
        forget(&scratch);
        release(&scratch, types, None, "--emit typescript").exits(0);
    }
    forget(&scratch);
    scratch.write("out/rust/Cargo.toml", scratch.read("out/rust/Cargo.toml").replace("0.3.0", "0.3.1"));
    release(&scratch, "D::One", None, "--emit typescript").exits(2).says("Cargo.toml: is not a file that");
}

#[test]
fn a_stored_model_keeps_its_shared_feature_and_its_renames() {
    let (scratch, stored) = (Scratch::new(), include_str!("stored/v1/model-with-features.json"));
    let model: cfnforge::model::Model = serde_json::from_str(stored).unwrap();
    assert_eq!(serde_json::to_value(model).unwrap(), serde_json::from_str::<Value>(stored).unwrap());
    scratch.write("earlier/model.json", stored);
    release(&scratch, "C::One", None, "--compatible-with earlier").exits(0);
    assert_eq!(services(&scratch), json!(["aws-a", "aws-c", "others"]));
    assert!(scratch.read("out/model.json").contains("properties-b-one-vent.html"));
}
