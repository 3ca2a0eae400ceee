//! History leaves a folder only by `--allow-break` or `--force`.

use std::process::Stdio;

use serde_json::json;

use crate::common::{Scratch, schema};
use crate::support::*;

const GATE: &str = "Example::Test::Gate";
const COMPATIBLE: &str = "--emit spec,report,rust -o out --compatible-with out";

fn gate(properties: &[&str]) -> serde_json::Value {
    let properties = properties.iter().map(|key| ((*key).to_owned(), json!({ "type": "string", "maxLength": 9 })));
    schema(json!({ "typeName": GATE, "properties": serde_json::Map::from_iter(properties) }))
}

/// A folder that keeps the property `Width` of a gate, and the whole type `Example::Test::Sluice`.
fn with_history() -> Scratch {
    let scratch = Scratch::new();
    let sluice =
        json!({ "typeName": "Example::Test::Sluice", "properties": { "Lid": record(json!({ "Depth": integer() })) } });
    scratch.write_json("first/gate.json", &gate(&["Width"])).write_json("first/sluice.json", &schema(sluice));
    scratch.write_json("in/gate.json", &gate(&["Height"]));
    scratch.write_json("first/thing.json", &schema(json!({}))).write_json("in/thing.json", &schema(json!({})));
    scratch.run("build first --emit spec,rust -o out").exits(0);
    scratch.run(&format!("build in {COMPATIBLE}")).exits(0);
    scratch
}

fn gate_properties(scratch: &Scratch) -> String {
    keys(&scratch.read_json("out/spec.json")["ResourceTypes"][GATE]["Properties"]).join(" ")
}

#[test]
fn a_run_that_would_erase_history_writes_nothing_unless_it_is_forced() {
    for (command, cause) in [
        ("build in -o out", "build with `--compatible-with out`"),
        ("build in --emit rust -o out", "which this run would erase"),
        ("correct plain/spec.json in -o out", "which this run would erase"),
        (&format!("build in {COMPATIBLE} --exclude *Gate"), "would erase, of Example::Test::Gate\n"),
        (&format!("build in {COMPATIBLE} --include *Gate"), "of Example::Test::Sluice and Example::Test::Thing"),
        ("build in -o out --compatible-with plain", "`--allow-break Example::Test::Gate`"),
    ] {
        let scratch = with_history();
        scratch.run("build in --emit spec -o plain").exits(0);
        let before = scratch.contents("out");
        scratch.run(command).exits(2).says(cause);
        assert!(scratch.contents("out") == before, "{command}");
        scratch.run(&format!("{command} --force")).exits(0);
        assert_eq!(scratch.path("out/model.json").exists(), command.contains("--compatible-with"), "{command}");
    }
}

#[test]
fn bindings_whose_model_is_lost_are_not_rebuilt_from_the_spec_alone() {
    let scratch = with_history();
    std::fs::remove_file(scratch.path("out/model.json")).unwrap();
    scratch.run(&format!("build in {COMPATIBLE}")).exits(2).says("restore model.json");
}

#[test]
fn a_bad_file_does_not_bring_out_the_schema_that_it_replaces() {
    let text = gate(&["Height"]).to_string();
    for (file, damaged) in [("mine/patched.json", &text[..text.len() - 1]), ("mine/gate.json", &text[..5])] {
        let scratch = with_history();
        let before = scratch.read("out/model.json");
        scratch.write_json("in/gate.json", &gate(&["Junk"])).write(file, damaged);
        scratch.run(&format!("build in mine {COMPATIBLE} --keep-going")).exits(1);
        assert_eq!(scratch.read("out/model.json"), before, "{file}");
    }
}

#[test]
fn a_run_that_loses_no_history_needs_no_force() {
    let scratch = with_history();
    scratch.run("build in --emit ir,template-schema -o out").exits(0);
    scratch.run("build in -o trial --compatible-with out --include *Gate").exits(0).says("the filters drop 2 types");
    // Two folders may take turns, each going on from the other.
    scratch.run("build in --emit spec -o other --compatible-with out").exits(0);
    scratch.write_json("in/gate.json", &gate(&["Colour"]));
    scratch.run("build in --emit spec -o out --compatible-with other").exits(0);
    assert_eq!(gate_properties(&scratch), "Colour Height Width");
    scratch.run(&format!("build in {COMPATIBLE} --exclude *Gate --allow-break *Gate")).exits(0);
    assert_eq!(gate_properties(&scratch), "");
}

#[test]
fn a_type_in_a_bad_file_stays_as_it_was_released() {
    let text = gate(&["Colour"]).to_string();
    for damaged in [&text[..text.len() - 3], &text[..5], &text.replace("\"Colour\":", "\"Colour\":1,\"Colour\":")] {
        let scratch = with_history();
        let before = scratch.contents("out");
        scratch.write("in/gate.json", damaged).run(&format!("build in {COMPATIBLE} --keep-going")).exits(1);
        let after = scratch.contents("out");
        for file in ["spec.json", "spec.residue.json", "model.json", "rust/src/example/test/gate.rs"] {
            assert_eq!(after[file], before[file], "{file}");
        }
    }
}

#[test]
fn a_bad_file_hides_no_other_removal_and_a_bad_region_is_none() {
    let scratch = with_history();
    scratch.write_json("regions/eu-west-1/example-test-gate.json", &gate(&["Colour"]));
    scratch.write("regions/us-east-1/example-test-gate.json", "");
    scratch.run(&format!("build regions {COMPATIBLE} --keep-going")).exits(1);
    let model = scratch.read_json("out/model.json");
    assert_eq!(model["resources"][THING]["deprecated"], "removed");
    assert_eq!(model["resources"][GATE]["properties"]["fields"]["Height"].get("deprecated"), None);

    scratch.write("bad.zip", "PK");
    scratch.run(&format!("build in bad.zip {COMPATIBLE} --keep-going")).exits(2).says("would count as removed");
}

#[test]
fn builds_at_the_same_time_take_turns() {
    let scratch = with_history();
    let sides = ["A", "B", "C", "D"];
    sides.iter().for_each(|side| _ = scratch.write_json(&format!("{side}.json"), &gate(&[side])));
    let start = |side| {
        let arguments = format!("build {side}.json {COMPATIBLE}");
        scratch.command().args(arguments.split(' ')).stderr(Stdio::null()).spawn().unwrap()
    };
    assert_eq!(sides.map(start).map(|mut build| build.wait().unwrap().code()), [Some(0); 4]);
    assert_eq!(gate_properties(&scratch), "A B C D Height Width");
}

#[test]
fn the_library_refuses_a_release_that_another_build_has_overtaken() {
    let scratch = with_history();
    let mut options = options(&[cfnforge::Emit::Spec]);
    options.compatible_with = Some(cfnforge::read_release(scratch.path("out")).unwrap());
    scratch.write_json("later.json", &gate(&["Colour"])).run(&format!("build later.json {COMPATIBLE}")).exits(0);
    let catalog = cfnforge::Catalog::open(&cfnforge::Input::new([scratch.path("in")])).unwrap();
    let error = cfnforge::build_into(&catalog, &options, scratch.path("out"), drop).unwrap_err();
    assert!(error.to_string().contains("history that this build would erase, of Example::Test::Gate"), "{error}");
}

#[test]
fn explain_knows_what_is_only_kept() {
    let scratch = with_history();
    scratch.write("cfnforge.toml", "sources = ['in']\ncompatible-with = 'out'");
    for (name, lines) in [
        ("Example::Test::Sluice", ["no longer have this resource type", "   └─ Depth: integer", "CfnSluice"]),
        ("Example::Test::Sluice.Lid.Depth", ["Depth: integer", "Sluice.Lid/Properties/Depth", "pub depth"]),
        ("Example::Test::Gate.Width", ["no longer have this property", "Properties/Width", "pub width"]),
        (GATE, ["Kept for earlier releases\n", "`Width`", "Height: string"]),
    ] {
        let page = scratch.run(&format!("explain {name}")).exits(0).stdout;
        assert!(lines.iter().all(|line| page.contains(line)), "{page}");
    }
    let described = scratch.run("explain Example::Test::Gate.Width --format json").exits(0).json();
    assert_eq!(described["field"]["deprecated"], "removed");
    scratch.run("explain Example::Test::Sluce").exits(2).says("did you mean `Example::Test::Sluice`?");
    scratch.run("explain Example::Test::Sluice.Lit").exits(2).says("is no property of");
    scratch.run("explain Example::Test::Sluice --no-config -s in").exits(2);
}
