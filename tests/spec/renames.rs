//! `[renames]`: the names that users choose for property types.

use serde_json::{Value, json};

use crate::common::{Run, Scratch, schema};
use crate::support::{canonical, integer, key_value, list, record, string, to};

const THING: &str = "Example::Test::Thing";

const BUILD: &str = "build in.json --emit spec,report,model,rust,typescript -o out";

fn oven() -> Value {
    schema(json!({
        "definitions": {
            "Vent": record(json!({ "Width": integer() })),
            "Door": record(json!({ "Hinge": string() })),
            "Vents": list(to("Vent")),
            "Label": string(),
            "Tag": key_value(),
        },
        "properties": {
            "Outlets": to("Vents"), "Front": to("Door"), "Label": to("Label"), "Tags": list(to("Tag")),
            "Mode": { "type": "string", "enum": ["gas", "wood"] },
        },
    }))
}

fn project() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_json("in.json", &oven());
    scratch
}

/// Configures renames that are written as `From=To`. The first is on line 2.
fn configure<'s>(scratch: &'s Scratch, renames: &str) -> &'s Scratch {
    let line = |rename: &str| rename.split_once('=').map(|(from, to)| format!("'{THING}.{from}' = '{to}'\n")).unwrap();
    scratch.write("cfnforge.toml", "[renames]\n".to_owned() + &String::from_iter(renames.split_whitespace().map(line)))
}

fn build(scratch: &Scratch, renames: &str, flags: &str) -> Run {
    configure(scratch, renames).run(&format!("{BUILD} {flags}"))
}

#[track_caller]
fn quietly(run: Run) {
    let run = run.exits(0);
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
}

/// The names of the types of `Outlets` and `Front`, on which the spec and the model must agree.
fn names(scratch: &Scratch) -> Value {
    let spec = &scratch.read_json("out/spec.json")["ResourceTypes"][THING]["Properties"];
    let fields = &scratch.read_json("out/model.json")["resources"][THING]["properties"]["fields"];
    let in_spec = json!([spec["Outlets"]["ItemType"], spec["Front"]["Type"]]);
    assert_eq!(in_spec, json!([fields["Outlets"]["type"]["items"]["name"], fields["Front"]["type"]["name"]]));
    in_spec
}

#[test]
fn a_rename_reaches_every_output_and_command() {
    let scratch = project();
    quietly(build(&scratch, "Vent=Flue Mode=Fuel", ""));
    assert_eq!(names(&scratch), json!(["Flue", "Door"]));
    let (rust, typescript) =
        (scratch.read("out/rust/src/example/test/thing.rs"), scratch.read("out/typescript/lib/example-test.d.ts"));
    assert!(rust.contains("pub struct Flue ") && rust.contains("Fuel") && !rust.contains("Vent"));
    assert!(typescript.contains("FlueProperty") && !typescript.contains("VentProperty"));
    assert!(!scratch.read("out/report.json").contains("`Vent` is"), "a chosen name is no loss");

    scratch.write("t.yaml", format!("Resources: {{A: {{Type: {THING}, Properties: {{Outlets: [{{Width: 1}}]}}}}}}"));
    assert!(scratch.run("convert t.yaml -s in.json --to rust").exits(0).stdout.contains("Flue::builder()"));
    assert!(scratch.run(&format!("explain {THING}.Flue -s in.json")).exits(0).stdout.contains("list of Flue"));
    scratch.run("diff out in.json --fail-on change").exits(0);
}

#[test]
fn swaps_and_chains_work_lift_to_the_same_schema_and_are_stable() {
    for (renames, expected) in [
        ("Vent=Door Door=Vent", ["Door", "Vent"]),
        ("Vent=Door Door=Hatch", ["Door", "Hatch"]),
        // No output shows the definition of a list or a string, so its name is free.
        ("Vent=Vents Door=Label", ["Vents", "Label"]),
    ] {
        let scratch = project();
        quietly(build(&scratch, renames, ""));
        assert_eq!(names(&scratch), json!(expected));
        scratch.run("lift out/spec.json -o lifted").exits(0);
        assert_eq!(canonical(scratch.read_json("lifted/example-test-thing.json")), canonical(oven()));
        quietly(build(&scratch, renames, "--baseline out/spec.json --check"));
        quietly(build(&scratch, renames, "--compatible-with out"));
        assert_eq!(names(&scratch), json!(expected));
        quietly(build(&scratch, renames, "--compatible-with out --check"));
    }
}

#[test]
fn a_key_may_be_the_baselines_name_or_the_schemas() {
    let scratch = project();
    quietly(build(&scratch, "Vent=Flue", ""));
    scratch.write("theirs.json", scratch.read("out/spec.json"));
    for renames in ["Flue=Duct", "Vent=Duct"] {
        quietly(build(&scratch, renames, "--baseline theirs.json"));
        assert_eq!(names(&scratch), json!(["Duct", "Door"]));
    }
}

#[test]
fn a_rename_that_matches_nothing_is_a_warning_with_the_nearest_name() {
    let scratch = project();
    build(&scratch, "Door=Hatch Vnet=Flue", "")
        .exits(0)
        .says("warning: cfnforge.toml:3:1")
        .says("did you mean `Vent`?");
    assert_eq!(names(&scratch), json!(["Vent", "Hatch"]));
    build(&scratch, "Tag=Mark", "").exits(0).says("did you mean `ThingTag`?");
    build(&scratch, "Label=Title", "").exits(0).says("matches no property type");
    build(&scratch, "Vnet=Door", "--compatible-with out --check").exits(1).says("did you mean `Vent`?");

    scratch.write("cfnforge.toml", "renames.'Example::Test::Thong.Vent' = 'Flue'");
    scratch.run(BUILD).exits(0).says(&format!("did you mean `{THING}`?"));
    quietly(scratch.run(&format!("{BUILD} --include {THING}")));
}

#[test]
fn a_clash_or_a_bad_name_is_an_error_at_its_line() {
    for (renames, cause) in [
        ("Mode=Fuel Vent=Door", "clashes"),
        ("Mode=Fuel Vent=door", "clashes"),
        ("Door=Hole Vent=Hole", "clashes"),
        ("Door=Hatch Vent=Mode", "clashes"),
        ("Door=Hatch Vent=Flue_2", "a letter followed by"),
        ("Door=Hatch Vent=", "a letter followed by"),
        ("Door=Hatch Vent=Tag", "a meaning of their own"),
        ("Door=Hatch =Flue", "no property type"),
    ] {
        let scratch = project();
        build(&scratch, renames, "").exits(2).says("cfnforge.toml:3:1").says(cause);
        assert!(!scratch.path("out/spec.json").exists());
    }
    let scratch = project();
    scratch.write("cfnforge.toml", format!("[renames]\n'{THING}'.Vent = 'Flue'"));
    scratch.run(BUILD).exits(2).says("cfnforge.toml:2:").says("put the whole key in quotes");
}

#[test]
fn renaming_a_published_type_is_a_break_that_must_be_allowed() {
    for renames in ["Vent=Flue", "Vent=Door Door=Vent", "Mode=Fuel"] {
        let scratch = project();
        quietly(build(&scratch, "", ""));
        let refused = build(&scratch, renames, "--compatible-with out").exits(2).says("cfnforge.toml:2:1");
        refused.says("would break users of the earlier release").says(&format!("--allow-break {THING}"));
        quietly(build(&scratch, renames, &format!("--compatible-with out --allow-break {THING}")));
        assert_eq!(scratch.read_json("out/model.json")["version"], "0.2.0");
        quietly(build(&scratch, renames, "--compatible-with out --check"));
    }
}

#[test]
fn a_published_rename_stays_quiet_whatever_the_schema_does() {
    let text = oven().to_string();
    let retyped = text
        .replace(r#""Vent":{"type":"object""#, r#""Vent":{"type":"string","enum":["open"]},"Old":{"type":"object""#);
    let other_type = text.replace(THING, "Example::Test::Other");
    for later in [
        text.replace("Vent\"", "Opening\""),
        text.replace("#/definitions/Vents", "#/definitions/Label"),
        retyped,
        other_type,
    ] {
        let scratch = project();
        assert_ne!(later, text);
        quietly(build(&scratch, "Vent=Flue", ""));
        scratch.write("in.json", later);
        quietly(build(&scratch, "Vent=Flue", "--compatible-with out"));
        quietly(build(&scratch, "Vent=Flue", "--compatible-with out --check"));
        assert_eq!(names(&scratch), json!(["Flue", "Door"]));
    }
}

#[test]
fn a_new_type_may_be_renamed_but_not_to_a_name_that_is_kept() {
    let (scratch, mut later) = (project(), oven());
    quietly(build(&scratch, "", ""));
    later["properties"]["Rack"] = record(json!({ "Levels": integer() }));
    later["properties"].as_object_mut().unwrap().remove("Front");
    scratch.write_json("in.json", &later);
    build(&scratch, "Rack=Door", "--compatible-with out").exits(2).says("which is kept for the earlier release");
    quietly(build(&scratch, "Rack=Shelf", "--compatible-with out"));
    assert_eq!(scratch.read_json("out/spec.json")["ResourceTypes"][THING]["Properties"]["Rack"]["Type"], "Shelf");
}

#[test]
fn a_spec_alone_has_published_no_enum() {
    let scratch = project();
    quietly(build(&scratch, "", ""));
    scratch.write("theirs.json", scratch.read("out/spec.json"));
    build(&scratch, "Vent=Flue", "--compatible-with theirs.json").exits(2).says("which calls it `Vent`");
    quietly(build(&scratch, "Mode=Fuel", "--compatible-with theirs.json"));
    assert!(scratch.read_json("out/model.json")["resources"][THING]["types"].get("Fuel").is_some());
}

#[test]
fn a_renamed_type_still_links_to_its_page_in_the_guide() {
    let scratch = Scratch::new();
    scratch.write("in.json", oven().to_string().replace(THING, "AWS::Kiln::Oven"));
    scratch.write("cfnforge.toml", "renames.'AWS::Kiln::Oven.Vent' = 'Flue'");
    for flags in ["", "--compatible-with out"] {
        scratch.run(&format!("{BUILD} {flags}")).exits(0);
        for file in ["out/spec.json", "out/model.json"] {
            let text = scratch.read(file);
            assert!(text.contains("oven-vent.html#cfn-kiln-oven-vent-width") && !text.contains("flue"), "{file}");
        }
    }
}

#[test]
fn correct_renames_only_the_types_that_it_adds() {
    let scratch = project();
    quietly(build(&scratch, "", ""));
    let mut spec = scratch.read_json("out/spec.json");
    spec["ResourceTypes"][THING]["Properties"].as_object_mut().unwrap().remove("Outlets");
    spec["PropertyTypes"].as_object_mut().unwrap().remove(&format!("{THING}.Vent"));
    scratch.write_json("theirs.json", &spec);
    let correct = |renames| configure(&scratch, renames).run("correct theirs.json in.json -o corrected");
    correct("Vent=Door Door=Hatch").exits(2).says("cfnforge.toml:2:1").says("clashes");
    quietly(correct("Vent=Flue Door=Hatch"));
    let properties = &scratch.read_json("corrected/spec.json")["ResourceTypes"][THING]["Properties"];
    assert_eq!([&properties["Outlets"]["ItemType"], &properties["Front"]["Type"]], ["Flue", "Door"]);
}

#[test]
fn the_library_renames_and_warns() {
    let (scratch, mut options) = (project(), cfnforge::BuildOptions::default());
    options.baseline.rename(&format!("{THING}.Vent"), "Flue").unwrap();
    options.baseline.rename(&format!("{THING}.Lid"), "Cover").unwrap();
    assert!(options.baseline.rename("Vent", "Flue").is_err());
    let catalog = cfnforge::Catalog::open(&cfnforge::Input::new([scratch.path("in.json")])).unwrap();
    let warnings = cfnforge::build_warnings(&catalog, &options).unwrap();
    let output = cfnforge::build(&catalog.load().unwrap().registry, &options).unwrap();
    assert!(output.file("spec.json").unwrap().contains("Thing.Flue"));
    assert_eq!(output.warnings(), warnings);
    options.baseline.rename(&format!("{THING}.Door"), "Flue").unwrap();
    let registry = cfnforge::ir::Registry::new([cfnforge::lower(oven()).unwrap()]);
    assert!(cfnforge::model::Model::new(&registry, &options.baseline).unwrap_err().to_string().contains("clashes"));
    assert_eq!(warnings[0].message, format!("the rename of `{THING}.Lid` to `Cover` matches no property type"));
}
