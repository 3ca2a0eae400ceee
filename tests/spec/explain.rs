//! `explain`, `schema` and `completions`.

use serde_json::json;

use crate::common::{Run, Scratch, repository, schema};
use crate::support::*;

fn explain(name: &str) -> Run {
    Scratch::new().run_with(["explain".as_ref(), name.as_ref(), "--schemas".as_ref(), repository("specs").as_os_str()])
}

#[test]
fn types_and_properties_match_their_snapshots() {
    insta::with_settings!({ snapshot_path => "../../golden/explain", prepend_module_to_snapshot => false, omit_expression => true }, {
        for (snapshot, name) in [
            ("type", "Example::Database::Cluster"),
            ("map-alias", "Example::Container::Service.Logging.Options"),
            ("recursive", "Example::Firewall::Policy.Rules"),
            ("union", "Example::Events::Rule.Targets"),
            ("attribute", "Example::Database::Cluster.Endpoint.Port"),
        ] {
            insta::assert_snapshot!(snapshot, explain(name).exits(0).stdout);
        }
    });
}

#[test]
fn a_property_type_is_found_by_its_key_in_the_spec() {
    let by_path = explain("Example::Events::Rule.Targets.Webhook").exits(0).stdout;
    assert_eq!(explain("Example::Events::Rule.WebhookTarget").exits(0).stdout, by_path);
}

#[test]
fn a_mistyped_name_gets_a_suggestion() {
    explain("Example::Database::Clutser").exits(2).says("did you mean `Example::Database::Cluster`?");
    explain("Cluster").exits(2).says("did you mean `Example::Database::Cluster`?");
    explain("Example::Database::Cluster.Storage.Byte").exits(2).says("did you mean `Bytes`?");
    explain("spec-merged-onion").exits(2).says("did you mean `spec-merged-union`?");
}

#[test]
fn every_listed_code_is_described_without_schemas() {
    let scratch = Scratch::new();
    let list = scratch.run("explain").exits(0).stdout;
    for origin in ["report, lost-type", "diff", "validate"] {
        let code = list.lines().find(|line| line[32..].starts_with(origin)).unwrap().split(' ').next().unwrap();
        let page = scratch.run(&format!("explain {code}")).exits(0).stdout;
        assert!(page.starts_with(&format!("{code} ({origin})\n")) && page.contains("\nExample\n  "), "{page}");
    }
}

#[test]
fn regions_are_shown_and_schema_text_cannot_drive_the_terminal() {
    let scratch = Scratch::new();
    let hostile = json!({ "type": "string", "description": "\u{1b}]0;x\u{7}", "pattern": "\u{9b}2J" });
    scratch.write_json("eu-west-1/a.json", &schema(json!({ "properties": { "A": string(), "B\u{1b}[2J": hostile } })));
    scratch.write_json("us-east-1/a.json", &schema(json!({ "properties": { "A": string() } })));
    let page = scratch.run(&format!("explain {THING} -s eu-west-1 -s us-east-1 --color always")).exits(0).stdout;
    assert!(page.contains("only in eu-west-1]"), "{page}");
    assert!(!page.contains(|c: char| c.is_control() && c != '\n'), "{page:?}");
}

#[test]
fn each_format_has_a_json_schema() {
    for (format, key) in [
        ("ir", "resources"),
        ("residue", "resources"),
        ("report", "entries"),
        ("regions", "types"),
        ("diff", "changes"),
        ("findings", "findings"),
        ("overrides", "Patches"),
        ("config", "sources"),
    ] {
        let schema = Scratch::new().run(&format!("schema {format}")).exits(0).json();
        assert!(schema["$schema"].is_string() && schema["properties"].get(key).is_some(), "{format}");
    }
}

#[test]
fn every_command_has_examples_and_completes() {
    let scratch = Scratch::new();
    let script = scratch.run("completions bash").exits(0).stdout;
    for command in ["build", "lift", "correct", "diff", "validate", "explain", "fetch", "schema", "completions"] {
        assert!(scratch.run(&format!("{command} --help")).exits(0).stdout.contains("\nExample"), "{command}");
        assert!(script.contains(&format!("cfnforge,{command})")), "{command}");
    }
}

#[test]
fn colour_is_for_terminals_unless_asked_for() {
    let scratch = Scratch::new();
    let is_coloured = |flags: &[&str]| {
        let mut command = scratch.command();
        command.env_remove("NO_COLOR").env_remove("CLICOLOR_FORCE").args(["lift", "missing.json", "-o", "out"]);
        Run::of(command.args(flags)).exits(2).stderr.contains('\u{1b}')
    };
    assert_eq!([is_coloured(&[]), is_coloured(&["--color", "always"])], [false, true]);
    assert!(is_coloured(&["--color=always", "--no-such-flag"]), "a usage error follows the flag too");
}

#[test]
fn a_bare_name_gets_every_completion_and_a_filtered_one_its_cause() {
    let scratch = Scratch::new();
    for service in ["Shop", "Well"] {
        let named = schema(json!({ "typeName": format!("Example::{service}::Bucket") }));
        scratch.write_json(&format!("in/{service}.json"), &named);
    }
    scratch.run("explain Bucket -s in").exits(2).says("`Example::Shop::Bucket` or `Example::Well::Bucket`?");
    scratch.run("explain Example::Shop::Bucket -s in --exclude *::Shop::*").exits(2).says("the filters drop the type");
}
