//! Lifting: exact with a residue, showing edits, and from any spec without one.

use serde_json::{Value, json};

use crate::common::{Scratch, repository};
use crate::support::*;

/// Replaces the type keys of `Property` or `Type.Property`, or sets other keys of it.
fn edit(path: &str, keys: Value) -> impl FnOnce(&mut Value) {
    move |spec| {
        let entry = match path.split_once('.') {
            Some((record, field)) => &mut spec["PropertyTypes"][format!("{THING}.{record}")]["Properties"][field],
            None => &mut spec["ResourceTypes"][THING]["Properties"][path],
        };
        let keys = keys.as_object().unwrap().clone();
        if keys.keys().any(|key| key.ends_with("Type") && key != "UpdateType") {
            entry.as_object_mut().unwrap().retain(|key, _| !key.ends_with("Type") || key == "UpdateType");
        }
        entry.as_object_mut().unwrap().extend(keys);
    }
}

fn to_boolean(path: &str) -> impl FnOnce(&mut Value) {
    edit(path, json!({ "PrimitiveType": "Boolean" }))
}

#[test]
fn the_examples_come_back_with_the_file_that_they_share() {
    let scratch = Scratch::new();
    scratch
        .run_with(["build".as_ref(), repository("specs").as_os_str(), "--emit=spec".as_ref(), "-oout".as_ref()])
        .exits(0);
    let run = scratch.run("lift out/spec.json -o lifted").exits(0).says("Lifted 7 schemas");
    assert!(!run.stderr.contains("warning"), "{}", run.stderr);
    let mut count = 0;
    for file in std::fs::read_dir(repository("specs")).unwrap().map(Result::unwrap) {
        let source: Value = serde_json::from_slice(&std::fs::read(file.path()).unwrap()).unwrap();
        let name = file.file_name().into_string().unwrap();
        assert_eq!(canonical(scratch.read_json(&format!("lifted/{name}"))), canonical(source), "{name}");
        count += 1;
    }
    assert_eq!(scratch.contents("lifted").keys().filter(|name| name.ends_with(".json")).count(), count);
}

#[test]
fn the_residue_has_nothing_that_the_spec_states() {
    let built = build(json!({
        "properties": { "Inline": requiring(record(json!({ "Sizes": list(integer()) })), &["Sizes"]), "Named": to("Named") },
        "definitions": { "Named": record(json!({ "Flag": { "type": "boolean" } })) },
        "required": ["Named", "Inline"],
    }));
    let residue: Value = serde_json::from_str(built.output.file("spec.residue.json").unwrap()).unwrap();
    let differences = &residue["resources"][THING]["differences"];
    assert_eq!(keys(differences), [""]);
    assert_eq!(keys(&differences[""]["add"]), ["description", "handlers"]);
}

#[test]
fn a_new_type_shows_wherever_the_old_one_came_from() {
    let definitions =
        json!({ "Name": { "type": "string", "maxLength": 9 }, "Names": list(to("Name")), "Box": key_value() });
    for mut node in [
        string(),
        json!({ "type": "string", "enum": ["a"] }),
        json!({ "type": ["string", "object"] }),
        json!({ "allOf": [to("Name")] }),
        to("Name"),
        to("Names"),
        to("Box"),
        map(string()),
        map(list(string())),
        record(json!({ "A": string() })),
    ] {
        node["description"] = json!("Kept.");
        let lifted = subject(node.clone(), definitions.clone()).lifted(to_boolean("Subject"));
        assert_eq!(lifted["properties"]["Subject"], json!({ "description": "Kept.", "type": "boolean" }), "{node}");
        assert_eq!(lifted["definitions"], definitions, "{node}");
    }
}

#[test]
fn an_edit_shows_inside_inline_records_and_union_branches() {
    let inner = || record(json!({ "A": { "type": "string", "description": "Kept." }, "B": string() }));
    let edited = json!({ "description": "Kept.", "type": "boolean" });
    for (node, path, pointer) in [
        (inner(), "Subject.A", "/properties/A"),
        (list(inner()), "SubjectItems.A", "/items/properties/A"),
        (map(inner()), "SubjectValue.A", "/patternProperties/^[a-z]+$/properties/A"),
        (json!({ "oneOf": [record(json!({ "C": string() })), inner()] }), "Subject.A", "/oneOf/1/properties/A"),
    ] {
        let built = subject(node, json!({}));
        let mut expected = built.source.clone();
        *expected["properties"]["Subject"].pointer_mut(pointer).unwrap() = edited.clone();
        assert_eq!(built.lifted(to_boolean(path)), expected, "{pointer}");
    }
}

#[test]
fn edits_to_required_and_update_type_merge_with_the_residue() {
    let built = build(json!({
        "properties": { "A": string(), "B": string(), "C": string() },
        "required": ["Ghost", "B"],
        "anyOf": [{ "required": ["A"] }, { "required": ["A", "C"] }],
        "createOnlyProperties": ["/properties/Ghost", "/properties/B"],
    }));
    let lifted = built.lifted(|spec| {
        edit("A", json!({ "Required": false }))(spec);
        edit("B", json!({ "UpdateType": "Mutable" }))(spec);
        edit("C", json!({ "Required": true, "UpdateType": "Immutable" }))(spec);
    });
    assert_eq!(lifted["required"], json!(["Ghost", "B", "C"]));
    assert_eq!(lifted["anyOf"], json!([{ "required": [] }, { "required": ["C"] }]));
    assert_eq!(lifted["createOnlyProperties"], json!(["/properties/Ghost", "/properties/C"]));
}

#[test]
fn properties_can_be_added_and_removed() {
    let built = build(json!({ "properties": { "Old": { "type": "string", "maxLength": 3 } }, "required": ["Old"] }));
    let lifted =
        built.lifted(|spec| spec["ResourceTypes"][THING]["Properties"] = json!({ "New": { "PrimitiveType": "Long" } }));
    assert_eq!(lifted["properties"], json!({ "New": { "type": "integer", "format": "int64" } }));
    assert_eq!(lifted.get("required"), None);
}

#[test]
fn a_spec_alone_lifts_to_what_it_implies() {
    let scratch = Scratch::new();
    let spec = json!({
        "ResourceSpecificationVersion": 1.5,
        "PropertyTypes": {
            "Old::Style::Thing.Group": { "Type": "List", "ItemType": "Filter" },
            "Old::Style::Thing.Filter": { "Properties": { "On": { "PrimitiveType": "Timestamp", "UpdateType": "Immutable" } } },
        },
        "ResourceTypes": { "Old::Style::Thing": {
            "ScrutinyType": "None",
            "Attributes": { "End.Port": { "PrimitiveType": "Integer" } },
            "Properties": {
                "Groups": { "Type": "List", "ItemType": "Group", "DuplicatesAllowed": false, "Required": true },
                "Filter": { "Type": "Filter" },
                "Tags": { "Type": "List", "ItemType": "Tag" },
                "Either": { "PrimitiveTypes": ["String"], "Types": ["Filter"] },
                "Lost": { "Type": "Missing" },
            },
        } },
    });
    scratch.write_json("old.json", &spec).run("lift old.json -o out").exits(0).says("`Missing` is not defined");
    let lifted = scratch.read_json("out/old-style-thing.json");
    assert_eq!(lifted["properties"]["Groups"], json!({ "type": "array", "items": to("Group"), "uniqueItems": true }));
    assert_eq!(lifted["properties"]["Either"], json!({ "anyOf": [string(), to("Filter")] }));
    assert_eq!(lifted["properties"]["EndPort"], integer());
    assert_eq!(lifted["definitions"]["Group"], list(to("Filter")));
    assert_eq!(lifted["definitions"]["Tag"], key_value());
    assert_eq!(lifted["required"], json!(["Groups"]));
    assert_eq!(lifted["readOnlyProperties"], json!(["/properties/End.Port"]));
    assert_eq!(lifted["createOnlyProperties"], json!(["/properties/Filter/On"]));
}

#[test]
fn a_bad_spec_names_the_file_and_writes_nothing() {
    let with_property = |entry| json!({ "ResourceTypes": { THING: { "Properties": { "A": entry } } } });
    for (spec, message) in [
        (json!({ "typeName": THING }), "spec.json: is no legacy resource specification"),
        (json!({ "ResourceTypes": { "../../Escape": {} } }), "invalid type name"),
        (with_property(json!({ "PrimitiveType": "Strnig" })), "unknown variant `Strnig`"),
        (with_property(json!({ "Required": "yes" })), "spec.json:6:"),
    ] {
        let scratch = Scratch::new();
        scratch.write_json("spec.json", &spec).run("lift spec.json -o out").exits(2).says(message);
        assert!(!scratch.path("out").exists());
    }
}

#[test]
fn a_residue_cannot_steer_a_write_out_of_the_folder() {
    let scratch = Scratch::new();
    scratch.write_json("spec.json", &json!({ "ResourceTypes": { THING: {} } }));
    scratch.write_json(
        "spec.residue.json",
        &json!({ "formatVersion": 1, "resources": {}, "files": { "../up.json": {} } }),
    );
    scratch.run("lift spec.json -o out").exits(2).says("lies outside");
    assert!(!scratch.path("up.json").exists());
}

#[test]
fn a_spec_reads_the_same_however_it_was_saved() {
    let built = subject(json!({ "type": "string", "description": "Größe" }), json!({}));
    let save = |text: &str| {
        let utf16 = format!("\u{feff}{}", text.replace('\n', "\r\n"))
            .encode_utf16()
            .flat_map(u16::to_le_bytes)
            .collect::<Vec<_>>();
        let mut gzip = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
        std::io::Write::write_all(&mut gzip, &utf16).unwrap();
        gzip.finish().unwrap()
    };
    let scratch = Scratch::new();
    scratch.write("é f/SPEC.JSON.GZ", save(built.output.file("spec.json").unwrap()));
    scratch.write("é f/Spec.Residue.json.gz", save(built.output.file("spec.residue.json").unwrap()));
    scratch.run_with(["lift", "é f/SPEC.JSON.GZ", "-o", "out"]).exits(0);
    assert_eq!(scratch.read_json("out/example-test-thing.json"), built.source);
}

#[test]
fn a_spec_that_its_residue_was_not_made_for_gives_a_warning() {
    let built = subject(list(record(json!({ "A": string() }))), json!({}));
    let warns = |change: &dyn Fn(&mut Value)| {
        let (scratch, mut spec) = (Scratch::new(), built.spec.clone());
        change(&mut spec);
        scratch.write("spec.json", format!("{spec}\r\n"));
        scratch.write("spec.residue.json", built.output.file("spec.residue.json").unwrap());
        scratch.write_json("in.json", &built.source);
        let readers = [
            "lift spec.json -o out",
            "diff spec.json in.json --fail-on none",
            "build in.json --compatible-with spec.json -o next",
        ];
        let warning = format!("is not the spec that its residue was made for; it differs in 1 type: {THING}");
        let verdicts = readers.map(|command| scratch.run(command).exits(0).stderr.contains(&warning));
        assert_eq!(verdicts, [verdicts[0]; 3]);
        verdicts[0]
    };
    assert!(!warns(&|_| {}));
    assert!(!warns(&|spec| edit("Subject", json!({ "Note": "mine" }))(spec)));
    assert!(warns(&|spec| to_boolean("SubjectItems.A")(spec)));
    assert!(warns(&|spec| spec["ResourceTypes"] = json!({})));
    assert!(warns(&|spec| spec["ResourceTypes"][THING]["Attributes"] = json!({ "Id": { "PrimitiveType": "Long" } })));
    for keys in
        [json!({ "Required": true }), json!({ "UpdateType": "Immutable" }), json!({ "DuplicatesAllowed": false })]
    {
        assert!(warns(&|spec| edit("Subject", keys.clone())(spec)), "{keys}");
    }
}

#[test]
fn other_schemas_in_the_folder_are_named_and_kept() {
    let scratch = Scratch::new();
    scratch.write_json("out/notes.json", &json!(["mine"]));
    scratch.write_json("spec.json", &json!({ "ResourceTypes": { "A::B::Old": {}, THING: {} } }));
    assert!(!scratch.run("lift spec.json -o out").exits(0).stderr.contains("warning"));
    scratch.write_json("spec.json", &json!({ "ResourceTypes": { THING: {} } }));
    let run = scratch.run("lift spec.json -o out").exits(0).says("a-b-old.json: describes `A::B::Old`");
    assert_eq!(run.stderr.matches("warning").count(), 1);
    assert!(scratch.path("out/a-b-old.json").exists());
}

#[test]
fn only_a_web_link_reaches_the_spec_and_any_comes_back() {
    let web = "HTTPS://example.com/a";
    for (url, shown) in [("javascript:alert(1)//https://a", ""), ("file:///a", ""), ("//a", ""), (web, web)] {
        let built = build(json!({ "documentationUrl": url, "properties": { "A": string() } }));
        assert_eq!([&built.resource()["Documentation"], &built.entry("A")["Documentation"]], [shown; 2]);
        assert_eq!(built.lifted(|_| {})["documentationUrl"], url);
    }
}

#[test]
fn an_attribute_that_is_also_a_property_is_lifted_and_compared() {
    let (text, scratch) = (json!({ "PrimitiveType": "String" }), Scratch::new());
    let spec = |properties: Value, attributes: Value| {
        json!({
            "PropertyTypes": { format!("{THING}.Site"): { "Properties": { "Url": text } } },
            "ResourceTypes": { THING: { "Properties": properties, "Attributes": attributes } },
        })
    };
    let both = json!({ "Label": text, "Site": { "Type": "Site" } });
    let mut attributes = both.clone();
    attributes["Site.Url"] = text.clone();
    scratch.write_json("read.json", &spec(json!({}), attributes.clone()));
    scratch.write_json("both.json", &spec(both.clone(), attributes)).write_json("written.json", &spec(both, json!({})));
    scratch.run("diff read.json both.json").exits(0);
    assert_eq!(scratch.run("diff both.json written.json").exits(1).stdout.matches("attribute-removed").count(), 2);

    scratch.run("lift both.json -o lifted").exits(0);
    let lifted = scratch.read_json("lifted/example-test-thing.json");
    assert_eq!(lifted["attributeProperties"], json!(["/properties/Label", "/properties/Site"]));
    assert_eq!(lifted.get("readOnlyProperties"), None);

    let built = build(json!({ "properties": { "Label": string() } }));
    let lifted = built.lifted(|spec| spec["ResourceTypes"][THING]["Attributes"] = json!({ "Label": text }));
    assert_eq!(lifted["attributeProperties"], json!(["/properties/Label"]));
}

#[test]
fn a_version_1_residue_implies_no_attribute_of_a_property() {
    let (text, scratch) = (json!({ "PrimitiveType": "String" }), Scratch::new());
    let resource = json!({ "Properties": { "Label": text }, "Attributes": { "Label": text } });
    scratch.write_json("spec.json", &json!({ "ResourceTypes": { THING: resource } }));
    scratch.write_json("spec.residue.json", &json!({ "formatVersion": 1, "resources": { THING: {} } }));
    scratch.run("lift spec.json -o out").exits(0);
    assert_eq!(scratch.read_json("out/example-test-thing.json").get("attributeProperties"), None);
}

#[test]
fn an_attribute_deep_inside_another_stays_one() {
    let scratch = Scratch::new();
    let site = json!({ "Properties": { "In": { "Type": "Site" }, "Url": { "PrimitiveType": "String" } } });
    let attributes = json!({ "Site": { "Type": "Site" }, "Site.In.In.Url": { "PrimitiveType": "String" } });
    let spec = json!({
        "PropertyTypes": { format!("{THING}.Site"): site },
        "ResourceTypes": { THING: { "Attributes": attributes } },
    });
    scratch.write_json("spec.json", &spec).run("lift spec.json -o out").exits(0);
    let lifted = scratch.read_json("out/example-test-thing.json");
    assert_eq!(lifted["readOnlyProperties"], json!(["/properties/Site", "/properties/Site/In/In/Url"]));
}

#[test]
fn a_spec_alone_is_compared_by_the_attributes_that_it_lists() {
    let (text, site, scratch) = (json!({ "PrimitiveType": "String" }), json!({ "Type": "Site" }), Scratch::new());
    let write = |file: &str, attributes: Value| {
        let types = json!({ format!("{THING}.Site"): { "Properties": { "In": site, "Url": text } } });
        scratch.write_json(
            file,
            &json!({ "PropertyTypes": types, "ResourceTypes": { THING: { "Attributes": attributes } } }),
        );
    };
    write("parts.json", json!({ "Site.In": site, "Site.Url": text }));
    write("whole.json", json!({ "Site": site, "Site.In": site, "Site.Url": text }));
    write("fewer.json", json!({ "Site": site, "Site.In": site }));
    assert!(!scratch.run("diff parts.json whole.json").stdout.contains("attribute-removed"));
    assert!(scratch.run("diff whole.json fewer.json").exits(1).stdout.contains("the attribute `Site.Url` was removed"));
}
