//! `--only-creatable`, which leaves out the types that have handlers but none for create.

use serde_json::json;

use crate::common::{Scratch, schema};
use crate::support::keys;

const BUILD: &str = "build in --emit spec,ir,model,rust,typescript,template-schema -o out";

fn add_uncreatable(scratch: &Scratch, name: &str) {
    let keywords =
        json!({ "typeName": format!("Example::Test::{name}"), "handlers": { "read": { "permissions": [] } } });
    scratch.write_json(&format!("in/{name}.json"), &schema(keywords));
}

fn project() -> Scratch {
    let (scratch, mut older) = (Scratch::new(), schema(json!({ "typeName": "Example::Test::Older" })));
    older.as_object_mut().unwrap().remove("handlers");
    scratch.write_json("in/thing.json", &schema(json!({}))).write_json("in/older.json", &older);
    add_uncreatable(&scratch, "Ledger");
    scratch
}

fn published(scratch: &Scratch) -> String {
    keys(&scratch.read_json("out/spec.json")["ResourceTypes"]).join(" ").replace("Example::Test::", "")
}

#[test]
fn no_output_has_a_type_that_is_left_out() {
    let scratch = project();
    let run = scratch.run(&format!("{BUILD} --only-creatable")).exits(0).says("Compiled 2 resource types");
    run.says("Left out 1 type that no stack can create, such as Example::Test::Ledger");
    assert_eq!(published(&scratch), "Older Thing");
    assert!(!scratch.contents("out").into_values().flatten().any(|text| text.contains("Ledger")));
    scratch.run(BUILD).exits(0);
    assert_eq!(published(&scratch), "Ledger Older Thing");
}

#[test]
fn a_published_type_goes_only_by_an_allowed_break() {
    let scratch = project();
    let update = |flags: &str| scratch.run(&format!("{BUILD} --compatible-with out {flags}")).exits(0);
    scratch.run(BUILD).exits(0);
    scratch.write("cfnforge.toml", "only-creatable = true");
    add_uncreatable(&scratch, "Receipt");
    update("").says("Kept 1 type that no stack can create");
    assert_eq!(published(&scratch), "Ledger Older Thing");
    let model = scratch.read_json("out/model.json");
    assert_eq!(
        (model["resources"]["Example::Test::Ledger"].get("deprecated"), &model["version"]),
        (None, &json!("0.1.0"))
    );
    update("--check");

    update("--allow-break Example::Test::Ledger");
    assert_eq!(
        (&*published(&scratch), &scratch.read_json("out/model.json")["version"]),
        ("Older Thing", &json!("0.2.0"))
    );
    assert!(!scratch.read("out/CHANGELOG.md").contains("Receipt"));
    update("--check");
}

#[test]
fn the_other_commands_know_that_the_bindings_lack_the_type() {
    let scratch = project();
    scratch
        .write("cfnforge.toml", "only-creatable = true")
        .write("t.yaml", "Resources: {A: {Type: Example::Test::Ledger}}");
    let converted = scratch.run("convert t.yaml -s in --to rust").exits(0).says("[uncreatable-type]").stdout;
    assert!(converted.contains("RawResource") && !converted.contains("CfnLedger"));
    let explained = scratch.run("explain Example::Test::Ledger -s in").exits(0).stdout;
    assert!(explained.contains("no create handler") && !explained.contains("CfnLedger"));
}
