//! `correct`: mending what is wrong in a spec, and nothing else.

use std::collections::BTreeSet;

use cfnforge::{CorrectOptions, CorrectionKind, CorrectionOutcome};
use serde_json::{Value, json};

use crate::common::{Scratch, repository, schema};
use crate::support::*;

fn entry(mut keys: Value) -> Value {
    for (key, default) in
        [("Documentation", json!("their link")), ("Required", json!(false)), ("UpdateType", json!("Mutable"))]
    {
        keys.as_object_mut().unwrap().entry(key).or_insert(default);
    }
    keys
}

fn spec_of(properties: Value, types: Value) -> Value {
    let types = types.as_object().unwrap().iter().map(|(name, each)| (format!("{THING}.{name}"), each.clone()));
    json!({ "PropertyTypes": Value::Object(types.collect()), "ResourceTypes": { THING: { "Properties": properties } }, "Fingerprint": "f" })
}

/// Applies a patch file as the CDK does: an empty path is ignored, and a missing type starts empty.
pub fn patched(mut spec: Value, patch: &Value) -> Value {
    for (section, types) in patch.as_object().unwrap() {
        for (name, entry) in types.as_object().unwrap() {
            assert!(!entry["patch"]["description"].as_str().unwrap().is_empty());
            let mut operations: json_patch::Patch =
                serde_json::from_value(entry["patch"]["operations"].clone()).unwrap();
            operations.0.retain(|operation| !operation.path().is_root());
            let target = &mut spec[section][name];
            if target.is_null() {
                *target = json!({});
            }
            json_patch::patch(target, &operations).unwrap();
        }
    }
    spec
}

/// The corrected spec, which the patch must give too, and which a second run must leave alone.
fn corrected(spec: &Value, source: Value) -> Built {
    corrected_with(spec, source, "").0
}

/// Also gives what the command said, and the patch as text.
fn corrected_with(spec: &Value, source: Value, flags: &str) -> (Built, String, String) {
    let scratch = Scratch::new();
    scratch.write_json("theirs.json", spec).write_json("schema.json", &source);
    let said = scratch.run(&format!("correct theirs.json schema.json -o once {flags}")).exits(0).stderr;
    scratch.run(&format!("correct once/spec.json schema.json -o twice {flags}")).exits(0);
    assert_eq!(patched(spec.clone(), &scratch.read_json("once/spec.patch.json")), scratch.read_json("once/spec.json"));
    assert_eq!(scratch.read("twice/spec.json"), scratch.read("once/spec.json"));
    assert_eq!(scratch.read_json("twice/spec.patch.json"), json!({}));
    let built = Built { source, spec: scratch.read_json("once/spec.json"), output: Default::default() };
    (built, said, scratch.read("once/spec.patch.json"))
}

#[test]
fn the_uses_of_an_empty_options_type_become_the_real_map() {
    let logging = json!({ "Properties": { "Options": entry(json!({ "Type": "Options", "Extra": 1 })) } });
    let spec = spec_of(
        json!({ "Log": entry(json!({ "Type": "TheirName" })) }),
        json!({ "TheirName": logging, "Options": { "Documentation": "d" } }),
    );
    let definitions = json!({ "Logging": record(json!({ "Options": to("Options") })), "Options": map(string()) });
    let built = corrected(&spec, schema(json!({ "properties": { "Log": to("Logging") }, "definitions": definitions })));
    assert_eq!(
        *built.entry("TheirName.Options"),
        entry(json!({ "Type": "Map", "PrimitiveItemType": "String", "Extra": 1 }))
    );
    assert_eq!(built.records(), ["TheirName", "Options"]);
    assert_eq!(built.spec["Fingerprint"], "f");
}

#[test]
fn wrong_and_vague_types_are_mended() {
    for (theirs, node, expected) in [
        (json!({ "PrimitiveType": "Json" }), string(), "String"),
        (json!({ "PrimitiveType": "Json" }), record(json!({ "A": string() })), "Subject"),
        (json!({ "PrimitiveType": "Integer" }), json!({ "type": "integer", "format": "int64" }), "Long"),
        (json!({ "Type": "Undefined" }), integer(), "Integer"),
        (
            json!({ "Type": "List", "PrimitiveItemType": "String", "DuplicatesAllowed": true }),
            json!({ "type": ["object", "string"] }),
            "Json",
        ),
        (json!({ "Type": "List", "ItemType": "Tag" }), list(record(json!({ "Name": string() }))), "List<SubjectItems>"),
    ] {
        let built = corrected(
            &spec_of(json!({ "Subject": entry(theirs) }), json!({})),
            schema(json!({ "properties": { "Subject": node } })),
        );
        assert_eq!(built.ty("Subject"), expected);
        assert_eq!(built.entry("Subject")["Documentation"], "their link");
        assert!(expected.starts_with("List") || built.entry("Subject").get("DuplicatesAllowed").is_none());
    }
}

#[test]
fn the_spec_keeps_its_word_where_the_schema_knows_less() {
    let spec = spec_of(
        json!({
            "Admins": entry(json!({ "Type": "Admins", "UpdateType": "Immutable" })),
            "When": entry(json!({ "PrimitiveType": "Timestamp" })),
            "Grid": entry(json!({ "Type": "List", "ItemType": "Admins" })),
            "Either": entry(json!({ "PrimitiveTypes": ["String", "Json"] })),
            "Gone": entry(json!({ "PrimitiveType": "String" })),
        }),
        json!({ "Admins": { "Type": "List", "PrimitiveItemType": "String" } }),
    );
    let properties =
        json!({ "Admins": record(json!({})), "When": string(), "Grid": list(list(string())), "Either": string() });
    assert_eq!(corrected(&spec, json!({ "typeName": THING, "properties": properties })).spec, spec);
}

#[test]
fn what_is_missing_is_added() {
    let source = schema(json!({
        "properties": { "Name": string(), "Deep": record(json!({ "Tags": list(to("Tag")) })), "Arn": string() },
        "definitions": { "Tag": key_value() },
        "required": ["Name"],
        "readOnlyProperties": ["/properties/Arn"],
        "createOnlyProperties": ["/properties/Name"],
    }));
    let partial = spec_of(json!({ "Name": entry(json!({ "PrimitiveType": "String" })) }), json!({}));
    for spec in [partial, json!({ "ResourceTypes": {} })] {
        let built = corrected(&spec, source.clone());
        assert_eq!(
            [&built.entry("Name")["Required"], &built.entry("Name")["UpdateType"]],
            [&json!(true), &json!("Immutable")]
        );
        assert_eq!(built.ty("Deep.Tags"), "List<Tag>");
        assert_eq!(keys(&built.resource()["Attributes"]), ["Arn"]);
        assert_eq!(keys(&built.spec["PropertyTypes"]["Tag"]["Properties"]), ["Key", "Value"]);
    }
}

#[test]
fn a_type_that_stands_for_two_records_has_the_fields_of_both() {
    let shared = json!({ "Properties": { "Value": entry(json!({ "PrimitiveType": "String", "Required": true })) } });
    let uses = json!({ "A": entry(json!({ "Type": "Shared" })), "B": entry(json!({ "Type": "Shared" })) });
    let a = requiring(record(json!({ "Value": string(), "OnlyA": string() })), &["Value", "OnlyA"]);
    let source = schema(json!({ "properties": { "A": a, "B": record(json!({ "Value": list(string()) })) } }));
    let built = corrected(&spec_of(uses, json!({ "Shared": shared })), source);
    assert_eq!([built.ty("Shared.Value"), built.ty("Shared.OnlyA")], ["String", "String"]);
    assert_eq!([&built.entry("Shared.Value")["Required"], &built.entry("Shared.OnlyA")["Required"]], [false, false]);
}

#[test]
fn a_new_record_takes_over_an_unused_type_only_if_they_share_a_field() {
    let required = entry(json!({ "PrimitiveType": "String", "Required": true }));
    let types =
        json!({ "Config": { "Properties": { "Old": required } }, "Site": { "Properties": { "Url": required } } });
    let spec = spec_of(json!({}), types);
    let source = schema(json!({
        "properties": { "A": to("Config"), "B": to("Site") },
        "definitions": { "Config": record(json!({ "New": string() })), "Site": record(json!({ "Url": string() })) },
    }));
    let built = corrected(&spec, source);
    assert_eq!([built.ty("A"), built.ty("B")], ["ThingConfig", "Site"]);
    assert_eq!([built.entry("Config.Old"), built.entry("Config.New")], [&required, &Value::Null]);
}

#[test]
fn what_the_schema_has_no_input_for_is_not_required() {
    let required = entry(json!({ "PrimitiveType": "String", "Required": true }));
    let properties = json!({ "Gone": required, "Arn": required, "Site": entry(json!({ "Type": "Site" })) });
    let source = schema(json!({
        "properties": { "Arn": string(), "Site": record(json!({ "Url": string() })) },
        "readOnlyProperties": ["/properties/Arn"],
    }));
    let built = corrected(&spec_of(properties, json!({ "Site": { "Properties": { "Host": required } } })), source);
    assert_eq!(["Gone", "Arn", "Site.Host"].map(|path| &built.entry(path)["Required"]), [false; 3]);
}

#[test]
fn a_stated_type_stays_where_the_schema_admits_it_and_more() {
    let either = |a: Value, b: Value| json!({ "oneOf": [a, b] });
    let mut with_free_keys = map(string());
    with_free_keys["properties"] = json!({ "Side": integer() });
    let types = json!({ "Cleat": { "Properties": { "Side": entry(json!({ "PrimitiveType": "Integer" })) } } });
    let cleat = || record(json!({ "Side": integer() }));
    for (theirs, node) in [
        (json!({ "Type": "List", "ItemType": "Cleat" }), either(list(cleat()), json!({ "type": "object" }))),
        (json!({ "Type": "List", "ItemType": "Cleat" }), list(either(cleat(), string()))),
        (json!({ "Type": "List", "PrimitiveItemType": "String" }), json!({ "type": ["array", "string"] })),
        (json!({ "Type": "Map", "PrimitiveItemType": "Boolean" }), map(json!({ "type": ["boolean", "string"] }))),
        (json!({ "Type": "Map", "PrimitiveItemType": "String" }), either(map(string()), string())),
        (json!({ "Type": "Cleat" }), either(cleat(), map(string()))),
        (json!({ "Type": "Cleat" }), with_free_keys),
        (json!({ "PrimitiveType": "String" }), either(string(), list(string()))),
        (json!({ "PrimitiveType": "Integer" }), json!({ "type": ["number", "object"] })),
    ] {
        let spec = spec_of(json!({ "Subject": entry(theirs) }), types.clone());
        let (built, said, _) = corrected_with(&spec, schema(json!({ "properties": { "Subject": node } })), "");
        assert_eq!(built.spec, spec, "{node}");
        assert!(said.contains(&format!("Left alone: {THING}/Subject stays")), "{node}: {said}");
    }
}

#[test]
fn a_record_that_is_left_alone_still_gets_its_missing_fields() {
    let types = json!({ "Cleat": { "Properties": { "Side": entry(json!({ "PrimitiveType": "String" })) } } });
    let spec = spec_of(json!({ "A": entry(json!({ "Type": "Cleat" })) }), types);
    let node = json!({ "oneOf": [record(json!({ "Side": string(), "Size": integer() })), string()] });
    let built = corrected(&spec, schema(json!({ "properties": { "A": node } })));
    assert_eq!([built.ty("A"), built.ty("Cleat.Size")], ["Cleat", "Integer"]);
}

#[test]
fn a_schema_without_handlers_changes_no_required() {
    let text = |required| entry(json!({ "PrimitiveType": "String", "Required": required }));
    let spec =
        spec_of(json!({ "Berth": text(true), "Gone": text(true), "A": text(true), "B": text(false) }), json!({}));
    let source = json!({
        "typeName": THING,
        "properties": { "Berth": string(), "A": string(), "B": string() },
        "required": ["B"],
        "readOnlyProperties": ["/properties/Berth"],
    });
    assert_eq!(corrected(&spec, source).resource()["Properties"], spec["ResourceTypes"][THING]["Properties"]);
}

#[test]
fn one_type_key_is_left() {
    let types = json!({ "Site": { "Properties": { "Url": entry(json!({ "PrimitiveType": "String" })) } } });
    let site = || record(json!({ "Url": string() }));
    for (theirs, node, expected) in [
        (json!({ "PrimitiveType": "Json", "Type": "Site" }), site(), json!({ "Type": "Site" })),
        (json!({ "PrimitiveType": "String", "Type": "Site" }), string(), json!({ "PrimitiveType": "String" })),
        (json!({ "PrimitiveType": "Boolean", "Type": "Site" }), integer(), json!({ "PrimitiveType": "Integer" })),
        (json!({ "PrimitiveType": "String", "ItemType": "Site" }), string(), json!({ "PrimitiveType": "String" })),
        (json!({ "Types": ["Site"] }), string(), json!({ "PrimitiveType": "String" })),
        (
            json!({ "Type": "Map", "ItemType": "Site", "PrimitiveItemType": "Json" }),
            map(site()),
            json!({ "Type": "Map", "ItemType": "Site" }),
        ),
    ] {
        let spec = spec_of(json!({ "Subject": entry(theirs) }), types.clone());
        let built = corrected(&spec, schema(json!({ "properties": { "Subject": node } })));
        assert_eq!(*built.entry("Subject"), entry(expected));
    }
}

#[test]
fn inputs_that_only_the_api_takes_are_not_added() {
    let stack = "AWS::CloudFormation::Stack";
    let properties = json!({ "TemplateURL": string(), "TemplateBody": string(), "StackName": string() });
    for spec in [json!({ "ResourceTypes": { stack: { "Properties": {} } } }), json!({ "ResourceTypes": {} })] {
        let built = corrected(&spec, schema(json!({ "typeName": stack, "properties": properties })));
        assert_eq!(keys(&built.resource()["Properties"]), ["TemplateURL"]);
    }
}

/// A spec and a schema that differ by one correction of each kind but `missing-resource`, in the entry of that name.
fn one_of_each_kind() -> (Value, Value) {
    let text = |more: Value| {
        let mut keys = json!({ "PrimitiveType": "String" });
        keys.as_object_mut().unwrap().extend(more.as_object().unwrap().clone());
        entry(keys)
    };
    let theirs = json!({
        "missing-type": entry(json!({})),
        "wrong-type": entry(json!({ "PrimitiveType": "Boolean" })),
        "vague-type": entry(json!({ "PrimitiveType": "Json" })),
        "type-keys": text(json!({ "Type": "Lost" })),
        "required": text(json!({})),
        "optional": text(json!({ "Required": true })),
        "update-type": text(json!({ "UpdateType": "Immutable" })),
        "duplicates": entry(json!({ "Type": "List", "PrimitiveItemType": "String", "DuplicatesAllowed": false })),
    });
    let node = |kind: &str| if kind == "duplicates" { list(string()) } else { string() };
    let properties = CorrectionKind::ALL[1..].iter().map(|kind| (kind.to_string(), node(kind.name())));
    let source = schema(json!({
        "properties": Value::Object(properties.collect()),
        "required": ["required"],
        "readOnlyProperties": ["/properties/missing-attribute"],
        "deprecatedProperties": ["/properties/deprecated-property"],
    }));
    (spec_of(theirs, json!({})), source)
}

/// The properties and attributes that differ from those in `spec`.
fn changed<'a>(spec: &Value, built: &'a Built) -> BTreeSet<&'a str> {
    let old = &spec["ResourceTypes"][THING];
    let of = |section| {
        keys(&built.resource()[section])
            .into_iter()
            .filter(move |name| built.resource()[section][name] != old[section][name])
    };
    of("Properties").chain(of("Attributes")).collect()
}

#[test]
fn each_kind_is_counted_and_can_be_chosen_or_skipped() {
    let (spec, source) = one_of_each_kind();
    let all: BTreeSet<_> = CorrectionKind::ALL[1..].iter().map(|kind| kind.name()).collect();
    for &kind in &all {
        let (built, said, patch) = corrected_with(&spec, source.clone(), &format!("--only {kind}"));
        assert_eq!(changed(&spec, &built), [kind].into());
        assert!(said.contains(&format!(" 1  {kind}\n")) && patch.contains(&format!("[{kind}]")), "{said}{patch}");

        let (built, said, _) = corrected_with(&spec, source.clone(), &format!("--skip {kind}"));
        assert_eq!(changed(&spec, &built), &all - &[kind].into());
        assert!(said.contains(&format!(" 1  {kind} (skipped)\n")), "{said}");
    }
    let (built, ..) = corrected_with(&spec, source, "--only required,optional --only duplicates --skip optional");
    assert_eq!(changed(&spec, &built), ["duplicates", "required"].into());
    Scratch::new().run("correct a.json b.json -o out --skip requird").exits(2).says("similar value exists: 'required'");
}

#[test]
fn deprecated_properties_are_a_kind_in_new_types_too() {
    let source = schema(json!({
        "properties": { "Bell": record(json!({ "A": string() })), "Site": record(json!({ "Old": string(), "Url": string() })) },
        "deprecatedProperties": ["/properties/Bell", "/properties/Site/Old"],
    }));
    let empty = json!({ "ResourceTypes": {} });
    let (built, _, patch) = corrected_with(&empty, source.clone(), "");
    assert_eq!([built.ty("Bell.A"), built.ty("Site.Old")], ["String"; 2]);
    assert!(patch.contains("Old is missing, and is deprecated [deprecated-property]"), "{patch}");

    let (built, ..) = corrected_with(&empty, source.clone(), "--skip deprecated-property");
    assert_eq!([built.ty("Bell"), built.ty("Site.Old"), built.ty("Site.Url")], ["", "", "String"]);
    assert_eq!(built.records(), ["Site"]);
    assert_eq!(corrected_with(&empty, source, "--skip missing-resource").0.spec, empty);
}

#[test]
fn a_pin_protects_a_resource_a_type_or_a_property() {
    let flag = || entry(json!({ "PrimitiveType": "Boolean" }));
    let types = json!({ "Site": { "Properties": { "A": flag(), "B": flag() } } });
    let spec = spec_of(json!({ "A": flag(), "Site": entry(json!({ "Type": "Site" })) }), types);
    let site = record(json!({ "A": integer(), "B": integer() }));
    let source = schema(json!({ "properties": { "A": integer(), "Site": site } }));
    for (pin, kept) in [
        (THING, &["A", "Site.A", "Site.B"][..]),
        ("Example::*", &["A", "Site.A", "Site.B"]),
        ("*Thing.Site", &["Site.A", "Site.B"]),
        ("*Thing.Site/B", &["Site.B"]),
        ("*/A", &["A", "Site.A"]),
        ("*Thing.A", &[]),
    ] {
        let (built, said, _) = corrected_with(&spec, source.clone(), &format!("--pin {pin}"));
        assert_eq!(
            Vec::from_iter(["A", "Site.A", "Site.B"].into_iter().filter(|each| built.ty(each) == "Boolean")),
            kept
        );
        assert_eq!(said.matches("Pinned: ").count(), kept.len(), "{said}");
        assert_eq!(said.contains("matches nothing"), kept.is_empty(), "{said}");
    }
}

#[test]
fn the_library_gives_an_account_of_each_correction() {
    let ((spec, source), scratch) = (one_of_each_kind(), Scratch::new());
    let registry = cfnforge::ir::Registry::new([cfnforge::lower(source).unwrap()]);
    let read = || cfnforge::read_spec(scratch.write_json("spec.json", &spec).path("spec.json")).unwrap();
    let mut options = CorrectOptions::default();
    (options.only, options.pin) =
        (vec![CorrectionKind::WrongType, CorrectionKind::Optional], vec!["*/optional".into()]);
    let corrections = read().correct_with(&registry, &options).unwrap().corrections;
    let chosen = corrections.iter().filter(|each| each.outcome != CorrectionOutcome::Skipped);
    assert_eq!(
        Vec::from_iter(chosen.map(|each| (each.member.as_deref().unwrap(), each.outcome, &*each.reason))),
        [
            ("optional", CorrectionOutcome::Pinned, "is optional"),
            ("wrong-type", CorrectionOutcome::Made, "is String, not Boolean")
        ]
    );
    options.pin = vec!["[".into()];
    assert!(read().correct_with(&registry, &options).unwrap_err().to_string().contains("`[` is not a valid glob"));
}

#[test]
fn an_entry_without_a_type_gets_one() {
    let (bare_list, bare_map) = (|| json!({ "Type": "List" }), || json!({ "Type": "Map" }));
    for (theirs, node, expected) in [
        (json!({}), string(), "String"),
        (json!({}), json!({ "type": ["object", "string"] }), "Json"),
        (json!({}), json!({}), "Json"),
        (json!({}), list(list(string())), "Json"),
        (json!({ "PrimitiveItemType": "String" }), list(string()), "List<String>"),
        (bare_list(), list(record(json!({ "A": string() }))), "List<SubjectItems>"),
        (bare_list(), json!({ "type": "array" }), "List<Json>"),
        (bare_list(), json!({ "oneOf": [string(), list(integer())] }), "List<Integer>"),
        (bare_list(), string(), "String"),
        (bare_map(), map(list(string())), "Map<Json>"),
    ] {
        let spec = spec_of(json!({ "Subject": entry(theirs) }), json!({}));
        assert_eq!(corrected(&spec, schema(json!({ "properties": { "Subject": node } }))).ty("Subject"), expected);
    }
}

#[test]
fn no_entry_of_a_type_with_a_schema_is_left_without_a_type_unless_it_is_pinned() {
    const OTHER: &str = "Example::Test::Other";
    let untyped = || entry(json!({}));
    let mut spec = spec_of(
        json!({ "Gone": untyped(), "Arn": untyped(), "Name": untyped() }),
        json!({ "Unused": { "Properties": { "Items": entry(json!({ "Type": "List" })) } } }),
    );
    spec["ResourceTypes"][THING]["Attributes"] = json!({ "Arn": {}, "Gone": {} });
    spec["ResourceTypes"][OTHER] = json!({ "Properties": { "Rules": untyped() } });
    let source = schema(
        json!({ "properties": { "Arn": string(), "Name": string() }, "readOnlyProperties": ["/properties/Arn"] }),
    );

    let built = corrected(&spec, source.clone());
    assert_eq!(["Gone", "Arn", "Unused.Items"].map(|path| built.ty(path)), ["Json", "String", "List<Json>"]);
    assert_eq!(["Arn", "Gone"].map(|name| spelled(&built.resource()["Attributes"][name])), ["String", "Json"]);
    assert_eq!(built.spec["ResourceTypes"][OTHER], spec["ResourceTypes"][OTHER]);

    let (built, said, _) = corrected_with(&spec, source, "--pin */Name");
    assert_eq!((built.ty("Name"), said.matches("Pinned: ").count()), (String::new(), 1));
}

#[test]
fn the_documented_recipe_changes_no_entry_that_code_is_made_from() {
    let page = std::fs::read_to_string(repository("docs/correct.md")).unwrap();
    let section = page.split_once("## Corrections that break no code").unwrap().1;
    let flags = section.lines().find_map(|line| line.split_once(" -o corrected ")).unwrap().1;
    let (spec, source) = one_of_each_kind();
    let (built, ..) = corrected_with(&spec, source, flags);
    assert_eq!(changed(&spec, &built), ["missing-attribute", "missing-property", "update-type"].into());
    assert_eq!(built.entry("missing-property")["Required"], false);
}
