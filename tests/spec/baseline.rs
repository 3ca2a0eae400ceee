//! `--baseline`: a type that the same property path reaches keeps its name.

use cfnforge::{BuildOptions, Emit};
use serde_json::{Value, json};

use crate::common::{Scratch, schema};
use crate::support::*;

fn with_baseline(old: &Built, emit: &[Emit]) -> BuildOptions {
    let scratch = Scratch::new();
    old.output.write_to(scratch.path("old")).unwrap();
    let mut options = options(emit);
    options.baseline = cfnforge::read_spec(scratch.path("old/spec.json")).unwrap().baseline();
    options
}

fn rebuilt(old: Value, new: Value) -> Built {
    let built = Built::of(schema(new), &with_baseline(&build(old), &[Emit::Spec]));
    assert_eq!(canonical(built.lifted(|_| {})), canonical(built.source.clone()));
    built
}

fn leaf(field: &str) -> Value {
    record(json!({ field: string() }))
}

#[test]
fn renamed_inlined_and_swapped_definitions_keep_their_names() {
    let old = json!({
        "properties": { "A": to("First"), "B": list(to("Second")), "C": to("Third") },
        "definitions": { "First": record(json!({ "In": to("Inner") })), "Inner": leaf("I"), "Second": leaf("S"), "Third": leaf("T") },
    });
    let new = json!({
        "properties": { "A": to("Second"), "B": list(to("First")), "C": leaf("T"), "D": to("Third") },
        "definitions": { "Second": record(json!({ "In": to("Core") })), "Core": leaf("I"), "First": leaf("S"), "Third": leaf("N") },
    });
    let built = rebuilt(old, new);
    let types = ["A", "First.In", "B", "C", "D"].map(|path| built.ty(path));
    assert_eq!(types, ["First", "Inner", "List<Second>", "Third", "ThingThird"]);
}

#[test]
fn two_types_that_became_one_keep_both_names() {
    let old = json!({
        "properties": { "From": to("Source"), "Also": list(to("Target")), "To": to("Target") },
        "definitions": { "Source": leaf("Host"), "Target": leaf("Host") },
    });
    let new = json!({
        "properties": { "From": to("Place"), "Also": list(to("Place")), "To": to("Place") },
        "definitions": { "Place": leaf("Host") },
        "createOnlyProperties": ["/properties/From"],
    });
    let built = rebuilt(old, new);
    assert_eq!(["From", "Also", "To"].map(|path| built.ty(path)), ["Source", "List<Target>", "Target"]);
    assert_eq!(
        ["Source.Host", "Target.Host"].map(|path| built.entry(path)["UpdateType"].clone()),
        ["Immutable", "Mutable"]
    );
}

#[test]
fn of_one_type_that_became_two_the_unrenamed_keeps_the_name() {
    let old = json!({ "properties": { "A": to("Place"), "B": to("Place") }, "definitions": { "Place": leaf("Host") } });
    let new = json!({ "properties": { "A": to("Site"), "B": to("Place") }, "definitions": { "Place": leaf("Host"), "Site": leaf("Url") } });
    let built = rebuilt(old, new);
    assert_eq!([built.ty("A"), built.ty("B")], ["Site", "Place"]);
}

#[test]
fn tags_stay_global_or_local_as_they_were() {
    let tags = |name: &str| json!({ "properties": { "Tags": list(to(name)) }, "definitions": { name: key_value() } });
    assert_eq!(rebuilt(tags("Tag"), tags("Label")).ty("Tags"), "List<Tag>");
    assert_eq!(rebuilt(tags("Label"), tags("Tag")).ty("Tags"), "List<Label>");
}

#[test]
fn the_bindings_do_not_change_when_definitions_are_renamed() {
    let named = |[logging, mode, options, cell, tag]: [&str; 5]| {
        schema(json!({
            "properties": { "Logging": to(logging), "Grid": list(list(to(cell))), "Tags": list(to(tag)) },
            "definitions": {
                logging: record(json!({ "Mode": to(mode), "Options": to(options) })),
                mode: { "type": "string", "enum": ["on", "off"] },
                options: map(string()), cell: leaf("X"), tag: key_value(),
            },
        }))
    };
    let emit = [Emit::Spec, Emit::Rust];
    let old = Built::of(named(["Logging", "Mode", "Options", "Cell", "Tag"]), &options(&emit));
    let second = Built::of(named(["Log", "Level", "Settings", "Point", "Label"]), &with_baseline(&old, &emit));
    let third = Built::of(named(["Journal", "Kind", "Extras", "Dot", "Mark"]), &with_baseline(&second, &emit));
    let released = |built: &Built| -> Vec<(String, String)> {
        let files = built.output.files().filter(|(path, _)| *path != "spec.residue.json");
        files.map(|(path, content)| (path.to_owned(), content.to_owned())).collect()
    };
    assert!(released(&old).iter().any(|(path, content)| path.ends_with(".rs") && content.contains("Cell")));
    assert_eq!(released(&second), released(&old));
    assert_eq!(released(&third), released(&old));
}

#[test]
fn the_alternatives_of_a_union_keep_their_types_and_variants() {
    let named = |[post, locker, slot, line]: [&str; 4], post_fields: Value| {
        let lines = |item: Value| json!({ "oneOf": [list(item), list(string())] });
        schema(json!({
            "properties": { "To": { "oneOf": [string(), to(post), to(locker)] }, "Lines": lines(to(line)) },
            "definitions": {
                post: record(post_fields), locker: record(json!({ "Slot": to(slot) })), slot: leaf("Row"), line: leaf("Text"),
            },
        }))
    };
    let (emit, street) = ([Emit::Spec, Emit::Rust], json!({ "Street": string() }));
    let old = Built::of(named(["Post", "Locker", "Slot", "Line"], street.clone()), &options(&emit));
    let swapped = Built::of(named(["Locker", "Post", "Door", "Row"], street), &with_baseline(&old, &emit));
    let module = |built: &Built| built.output.file("rust/src/example/test/thing.rs").unwrap().to_owned();
    assert_eq!(module(&swapped), module(&old));

    let grown = named(["Mail", "Box", "Door", "Row"], json!({ "Street": string(), "Zip": string() }));
    let mut options = cfnforge::DiffOptions::default();
    options.baseline = with_baseline(&swapped, &emit).baseline;
    let [before, after] =
        [old.source, grown].map(|version| cfnforge::ir::Registry::new([cfnforge::lower(version).unwrap()]));
    let changes = cfnforge::diff(&before, &after, &options).changes;
    assert_eq!(Vec::from_iter(changes.iter().map(|change| change.code)), ["property-added"]);
}

#[test]
fn a_name_is_not_handed_to_another_type() {
    let pair = || record(json!({ "North": to("Limit"), "South": to("Limit") }));
    let with = |node: Value, limit: Value, set: Value| json!({ "properties": { "Limits": node }, "definitions": { "Limit": limit, "LimitSet": set } });
    for old in [map(to("Limit")), list(to("Limit")), to("Limit")] {
        let built = rebuilt(with(old, leaf("Depth"), pair()), with(to("LimitSet"), leaf("Depth"), pair()));
        assert_eq!([built.ty("Limits"), built.ty("LimitSet.North")], ["LimitSet", "Limit"]);
    }
    // The new record shares a field with the old one, which has moved into it with the names below it.
    let set = || record(json!({ "Depth": string(), "North": to("Limit") }));
    let old = with(map(to("Limit")), record(json!({ "Depth": leaf("Metres") })), set());
    let mut new = with(to("LimitSet"), record(json!({ "Depth": to("Length") })), set());
    new["definitions"]["Length"] = leaf("Metres");
    let built = rebuilt(old, new);
    assert_eq!(["Limits", "LimitSet.North", "Limit.Depth"].map(|path| built.ty(path)), ["LimitSet", "Limit", "Depth"]);

    let inline = |node| json!({ "properties": { "Limits": node } });
    assert_eq!(rebuilt(inline(map(leaf("Depth"))), inline(leaf("North"))).ty("Limits"), "Limits");
    assert_eq!(rebuilt(inline(list(leaf("Depth"))), inline(leaf("Depth"))).ty("Limits"), "LimitsItems");
}

#[test]
fn an_empty_property_type_keeps_its_properties_key_in_every_release() {
    let scratch = Scratch::new();
    let latch = json!({ "Documentation": "", "Required": false, "UpdateType": "Mutable", "Type": "Latch" });
    let empty = json!({ "Documentation": "", "Properties": {} });
    let names =
        [format!("{THING}.Latch"), format!("{THING}.Unused"), "Example::Test::Gone.Latch".into(), "Shared".into()];
    let mut spec = json!({
        "PropertyTypes": Value::from_iter(names.iter().map(|name| (name.clone(), empty.clone()))),
        "ResourceTypes": { THING: { "Properties": { "Latch": latch } }, "Example::Test::Gone": { "Properties": {} } },
    });
    // An earlier cfnforge wrote an empty type in this form.
    spec["PropertyTypes"][&names[1]] = json!({ "Documentation": "" });
    spec["PropertyTypes"][format!("{THING}.Alias")] = json!({ "Type": "List", "ItemType": "Latch" });
    scratch.write_json("0/spec.json", &spec);
    scratch.write_json("schema.json", &schema(json!({ "properties": { "Latch": record(json!({})) } })));
    for release in 1..=3 {
        scratch.run(&format!("build schema.json --emit spec --compatible-with {} -o {release}", release - 1)).exits(0);
        let types = &scratch.read_json(&format!("{release}/spec.json"))["PropertyTypes"];
        for name in &names {
            assert_eq!(types[name]["Properties"], json!({}), "{name} in release {release}");
        }
        assert_eq!(types[format!("{THING}.Alias")].get("Properties"), None);
    }
}

#[test]
fn retyped_free_keys_are_reported_and_keep_their_own_rules() {
    let scratch = Scratch::new();
    let with_free_keys =
        |values: Value| schema(json!({ "properties": { "A": string() }, "additionalProperties": values }));
    scratch.write_json("old.json", &with_free_keys(string()));
    scratch.write_json("new.json", &with_free_keys(json!({ "type": "integer", "maximum": 3 })));
    scratch.run("build old.json --emit spec,model -o old").exits(0);
    scratch.run("build new.json --emit spec,report --compatible-with old -o new").exits(0);
    let other_keys = &scratch.read_json("new/model.json")["resources"][THING]["properties"]["otherKeys"];
    assert_eq!(*other_keys, json!({ "kind": "string" }));
    assert!(scratch.read("new/report.json").contains("takes another type of value under its other keys"));
}
