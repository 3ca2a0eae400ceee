//! `build --compatible-with`, one rule at a time. `histories.rs` tries them together.

use serde_json::{Value, json};

use crate::common::{Scratch, schema};
use crate::support::*;

/// One output folder that is built week after week.
struct Weekly(Scratch);

impl Weekly {
    fn first(keywords: Value) -> Self {
        let scratch = Scratch::new();
        scratch.write_json("in/thing.json", &schema(keywords)).run("build in --emit spec,rust -o out").exits(0);
        Self(scratch)
    }

    /// Starts from the spec `theirs.json`.
    fn after_spec(scratch: Scratch) -> Self {
        scratch.run("build in --emit spec,report,rust --compatible-with theirs.json -o out").exits(0);
        let weekly = Self(scratch);
        weekly.0.run("build in --emit spec,report,rust --compatible-with out -o out --check").exits(0);
        weekly
    }

    fn then(self, keywords: Value) -> Self {
        self.0.write_json("in/thing.json", &schema(keywords));
        self.build("");
        self
    }

    /// Also checks that a second build would change nothing.
    fn build(&self, flags: &str) -> String {
        let command = format!("build in --emit spec,report,rust --compatible-with out -o out {flags}");
        let summary = self.0.run(&command).exits(0).stderr;
        self.0.run(&format!("{command} --check")).exits(0);
        summary
    }

    fn entry(&self, path: &str) -> Value {
        let spec = self.0.read_json("out/spec.json");
        match path.split_once('.') {
            Some((record, key)) => spec["PropertyTypes"][format!("{THING}.{record}")]["Properties"][key].clone(),
            None => spec["ResourceTypes"][THING]["Properties"][path].clone(),
        }
    }

    /// The module without its docs, on one line.
    fn rust(&self) -> String {
        let module = self.0.read("out/rust/src/example/test/thing.rs");
        Vec::from_iter(module.lines().map(str::trim).filter(|line| !line.starts_with("///"))).join(" ")
    }

    #[track_caller]
    fn has(&self, code: &str) -> &Self {
        assert!(self.rust().contains(code), "`{code}` is not in:\n{}", self.rust());
        self
    }

    fn kept(&self) -> Vec<String> {
        let report = self.0.read_json("out/report.json");
        let codes = report["entries"]
            .as_array()
            .unwrap()
            .iter()
            .filter_map(|loss| loss["code"].as_str()?.strip_prefix("kept-"));
        let mut codes: Vec<_> = codes.map(str::to_owned).collect();
        codes.sort();
        codes
    }
}

fn without_keys(mut value: Value, keys: &[&str]) -> Value {
    if let Some(members) = value.as_object_mut() {
        members.retain(|key, _| !keys.contains(&key.as_str()));
        members.values_mut().for_each(|member| *member = without_keys(member.take(), keys));
    }
    for item in value.as_array_mut().into_iter().flatten() {
        *item = without_keys(item.take(), keys);
    }
    value
}

fn with(properties: Value) -> Value {
    json!({ "properties": properties })
}

#[test]
fn what_goes_stays_deprecated_and_comes_back_under_its_name() {
    let lamp = |name: &str| {
        let definitions = json!({ name: record(json!({ "Watts": integer() })) });
        let properties = json!({ "Lamp": to(name), "Arn": string(), "Mode": { "enum": ["on", "dim"] } });
        json!({ "definitions": definitions, "properties": properties, "readOnlyProperties": ["/properties/Arn"] })
    };
    let weekly = Weekly::first(lamp("Lamp")).then(with(json!({ "Mode": { "enum": ["on", "off"] } })));
    weekly.has(r#"#[deprecated(since = "0.2.0", note = "the schemas no longer have this property")] pub lamp: Option<cfn::Value<Lamp>>"#);
    weekly.has(r#"this value")] Dim, Off, On,"#).has("this attribute\")]");
    assert_eq!(spelled(&weekly.entry("Lamp.Watts")), "Integer");
    assert_eq!(weekly.kept(), ["attribute", "property", "value"]);
    weekly.0.write("t.yaml", format!("Resources: {{A: {{Type: {THING}, Properties: {{Lamp: {{}}}}}}}}"));
    weekly.0.run("validate t.yaml -s in").exits(1);

    let weekly = weekly.then(lamp("Light"));
    assert_eq!((spelled(&weekly.entry("Lamp")), weekly.rust().matches("#[deprecated").count()), ("Lamp".to_owned(), 1));
    assert_eq!(weekly.kept(), ["name", "value"]);
}

#[test]
fn a_type_that_goes_stays_until_its_break_is_allowed() {
    let weekly = Weekly::first(with(json!({ "Name": string() })));
    weekly.0.write_json("in/thing.json", &schema(json!({ "typeName": "Example::Test::THING" })));
    assert!(weekly.build("").contains("Kept for earlier releases: 1 resource type\n"));
    weekly.has("this resource type\")]").has("pub struct CfnThing");
    assert_eq!(spelled(&weekly.entry("Name")), "String");
    weekly.0.run("lift out/spec.json -o lifted").exits(0);
    assert_eq!(weekly.0.read_json("lifted/example-test-thing.json")["typeName"], "Example::Test::THING");
    assert_eq!(
        Vec::from_iter(weekly.0.contents("lifted").into_keys()),
        ["", ".cfnforge-record", "example-test-thing.json"]
    );

    assert!(weekly.build("--allow-break Other::*").contains("`Other::*` matches no type"));
    weekly.0.write("cfnforge.toml", "compatible-with = 'out'\nallow-break = ['*::Thing']");
    weekly.0.run("build in --emit spec -o out").exits(0).says("Kept for earlier releases: nothing");
    assert_eq!(keys(&weekly.0.read_json("out/spec.json")["ResourceTypes"]), ["Example::Test::THING"]);
}

#[test]
fn nothing_is_newly_required_but_inside_a_new_type() {
    let properties = json!({ "A": string(), "B": string() });
    let mut next = json!({ "properties": properties, "required": ["B", "C"] });
    next["properties"]["C"] = requiring(record(json!({ "D": string() })), &["D"]);
    let weekly = Weekly::first(json!({ "properties": properties, "required": ["A"] })).then(next);
    assert_eq!(["A", "B", "C", "C.D"].map(|path| weekly.entry(path)["Required"] == true), [false, false, false, true]);
    weekly.has("pub a: cfn::Value<String>, pub b: Option<").has(r#"waived ["A"]"#).has("pub d: cfn::Value<String>");
    assert_eq!(weekly.kept(), ["field-type", "optional", "optional"]);
    assert!(weekly.0.read("out/rust/src/example/test/thing.rs").contains("`B` (required)"));
}

#[test]
fn a_changed_type_keeps_its_field_and_gets_another() {
    let weekly = Weekly::first(with(json!({ "Size": { "type": "object" } })))
        .then(with(json!({ "Size": record(json!({ "Bytes": integer() })) })))
        .then(with(json!({ "Size": list(record(json!({ "Unit": string() }))) })));
    assert_eq!(spelled(&weekly.entry("Size")), "Json");
    weekly.has("pub size: Option<cfn::Value<cfn::Map<cfn::Json>>>, pub size_v2: Option<cfn::Value<Size>>,");
    weekly.has("pub size_v3: Option<cfn::Value<cfn::List<SizeItems>>>");
    assert_eq!(weekly.kept(), ["spec-type", "type"]);
}

#[test]
fn a_union_keeps_its_alternatives_even_when_it_is_one_no_more() {
    let [rope, chain] = ["Rope", "Chain"].map(|key| requiring(record(json!({ key: string() })), &[key]));
    let weekly = Weekly::first(with(json!({ "Tie": { "oneOf": [rope, chain] } }))).then(with(json!({ "Tie": chain })));
    weekly.has(r#"this alternative")] Rope(TieRope), Chain(TieChain), }"#);
    assert!(!weekly.rust().contains("tie_v2"));
}

#[test]
fn a_newcomer_gives_way_in_every_namespace_and_takes_the_box() {
    let image = record(json!({ "VpcId": string() }));
    let first = json!({ "definitions": { "Image": image }, "properties": { "Image": to("Image"), "Disk": record(json!({ "Image": to("Image") })) } });
    let mut next = first.clone();
    next["definitions"]["Image"]["properties"]["VPCId"] = string();
    next["definitions"]["Image"]["properties"]["Disk"] = json!({ "$ref": "#/properties/Disk" });
    next["properties"]["ImageBuilder"] = record(json!({ "Name": string() }));
    let weekly = Weekly::first(first).then(next);
    weekly.has("pub struct ImageBuilder(Image);").has(r#"vpc_id: "VpcId""#);
    weekly.has("pub disk: Option<Box<cfn::Value<Disk>>>");
    assert_eq!(weekly.rust().matches("Option<Box<").count(), 1);
}

#[test]
fn a_closed_record_stays_open_and_a_read_only_property_an_input() {
    let open = json!({ "type": "object", "properties": { "A": string() } });
    let closed = json!({ "Box": record(json!({ "A": string() })), "Port": integer() });
    let weekly = Weekly::first(with(json!({ "Box": open, "Port": integer() })))
        .then(json!({ "properties": closed, "readOnlyProperties": ["/properties/Port"] }));
    weekly.has("pub other_properties").has("has become read-only\")] pub port").has("pub fn attr_port");
    assert_eq!(weekly.kept(), ["open", "property"]);
}

#[test]
fn a_schema_without_handlers_does_not_overrule_what_it_leaves_out() {
    let first = json!({ "properties": { "Box": record(json!({ "A": string() })) }, "createOnlyProperties": ["/properties/Box"] });
    let weekly = Weekly::first(first).then(json!({ "properties": { "Box": { "type": "object" } }, "handlers": null }));
    assert_eq!(
        (spelled(&weekly.entry("Box")), &weekly.entry("Box")["UpdateType"]),
        ("Box".to_owned(), &json!("Immutable"))
    );
    assert!(!weekly.rust().contains("#[deprecated"));
}

#[test]
fn a_bare_spec_binds_its_words_and_names_but_not_the_types_of_the_bindings() {
    let scratch = Scratch::new();
    let spec = json!({
        "ResourceTypes": { THING: { "Properties": {
            "Mode": { "PrimitiveType": "Timestamp" },
            "Rules": { "Type": "Rules", "Required": "perhaps" },
            "Odd": { "PrimitiveType": "Strnig" },
        } } },
        "PropertyTypes": {
            format!("{THING}.Rules"): { "Type": "List", "ItemType": "OldRule", "UpdateType": "Immutable" },
            format!("{THING}.OldRule"): { "Properties": { "Port": { "PrimitiveType": "Long" } } },
        },
    });
    let rule = record(json!({ "Port": integer(), "Host": string() }));
    let source = schema(with(json!({ "Mode": { "enum": ["on"] }, "Rules": list(rule), "Odd": string() })));
    scratch.write_json("theirs.json", &spec).write_json("in/thing.json", &source);
    let weekly = Weekly::after_spec(scratch);
    let types = ["Mode", "Rules", "Odd", "OldRule.Port", "OldRule.Host"].map(|path| spelled(&weekly.entry(path)));
    assert_eq!(types, ["Timestamp", "Rules", "String", "Long", "String"]);
    let alias = &weekly.0.read_json("out/spec.json")["PropertyTypes"][format!("{THING}.Rules")];
    assert_eq!((spelled(alias), &alias["UpdateType"]), ("List<OldRule>".to_owned(), &json!("Immutable")));
    weekly.has("pub mode: Option<cfn::Value<Mode>>").has("cfn::List<OldRule>");
    weekly.0.run("lift out/spec.json -o lifted").exits(0);
    assert_eq!(weekly.0.read_json("lifted/example-test-thing.json"), source);
}

#[test]
fn the_model_alone_carries_the_spec_s_history() {
    let weekly = Weekly::first(with(json!({ "Old": string() })));
    weekly.0.write_json("in/thing.json", &schema(with(json!({ "New": string() }))));
    weekly.0.run("build in --emit ir --compatible-with out -o second").exits(0);
    weekly.0.run("build in --emit spec --compatible-with second -o third").exits(0);
    assert_eq!(keys(&weekly.0.read_json("third/spec.json")["ResourceTypes"][THING]["Properties"]), ["New", "Old"]);
}

#[test]
fn shared_types_are_kept_and_neither_hide_nor_are_hidden_by_local_ones() {
    let scratch = Scratch::new();
    let of = |key: &str| json!({ "Properties": { key: { "PrimitiveType": "String" } } });
    let spec = json!({
        "ResourceTypes": { THING: { "Properties": { "A": { "Type": "Settings" }, "Mark": { "Type": "Tag" } } } },
        "PropertyTypes": { "Settings": of("X"), "Tag": of("Extra"), format!("{THING}.Tag"): of("TagKey") },
    });
    let definitions = json!({ "Settings": record(json!({ "Y": string() })), "Tag": key_value() });
    let properties = json!({ "B": to("Settings"), "Tags": list(to("Tag")) });
    scratch.write_json("theirs.json", &spec);
    scratch.write_json("in/thing.json", &schema(json!({ "definitions": definitions, "properties": properties })));
    let weekly = Weekly::after_spec(scratch);
    let types = ["A", "B", "Mark", "Tags", "Tag2.Key"].map(|path| spelled(&weekly.entry(path)));
    assert_eq!(types, ["Settings", "Settings2", "Tag", "List<Tag2>", "String"]);
    assert_eq!(keys(&weekly.0.read_json("out/spec.json")["PropertyTypes"]["Tag"]["Properties"]), ["Extra"]);
}

#[test]
fn a_model_that_is_stale_or_lost_does_not_pass_in_silence() {
    let weekly = Weekly::first(with(json!({ "A": string() }))).then(with(json!({ "B": string() })));
    let (scratch, again) = (&weekly.0, "build in --emit spec --compatible-with out -o next");
    std::fs::rename(scratch.path("out/model.json"), scratch.path("model.json")).unwrap();
    scratch
        .run(again)
        .exits(0)
        .says("model.json is missing; the spec is kept, but code against the bindings may break");

    // A spec that is later than its model: the next release keeps what either has.
    let with_c = schema(with(json!({ "C": string() })));
    scratch.write_json("c.json", &with_c).run("build c.json --emit spec -o out --force").exits(0);
    std::fs::rename(scratch.path("model.json"), scratch.path("out/model.json")).unwrap();
    scratch.run(again).exits(0).says("is from another build than the model.json beside it");
    assert_eq!(keys(&scratch.read_json("next/spec.json")["ResourceTypes"][THING]["Properties"]), ["A", "B", "C"]);

    // The same for a model without history that a later build left behind.
    let nested = |properties| schema(with(json!({ "Box": record(properties) })));
    scratch.write_json("early.json", &nested(json!({ "Lid": string() })));
    scratch.write_json("late.json", &nested(json!({ "Handle": string() })));
    scratch.run("build early.json --emit model -o plain").exits(0);
    scratch.run("build late.json --emit spec,rust -o plain").exits(0);
    scratch.run("build c.json --compatible-with plain -o plain").exits(0);
    let fields = &scratch.read_json("plain/model.json")["resources"][THING]["types"]["Box"]["fields"];
    assert_eq!(keys(fields), ["Handle", "Lid"]);
}

#[test]
fn a_stored_release_of_version_1_is_carried_on_whole() {
    let (scratch, stored) = (Scratch::new(), include_str!("stored/v1/release/model.json"));
    scratch
        .write("out/model.json", stored)
        .write_json("in/other.json", &schema(json!({ "typeName": "Example::Test::Other" })));
    scratch.run("build in --emit spec --compatible-with out -o out").exits(0);
    let (mut stored, written): (Value, _) =
        (serde_json::from_str(stored).unwrap(), scratch.read_json("out/model.json"));
    stored["resources"][THING]["deprecated"] = "removed".into();
    assert_eq!(
        (&written["version"], &written["resources"][THING]["deprecatedSince"]),
        (&json!("0.2.0"), &json!("0.2.0"))
    );
    let written = without_keys(written, &["deprecatedSince", "documentationUrl"]);
    let stored = without_keys(stored, &["documentationUrl"]);
    assert_eq!(
        (&written["resources"][THING], &written["spec"][THING]),
        (&stored["resources"][THING], &stored["spec"][THING])
    );
}

#[test]
fn a_missing_damaged_or_newer_release_writes_nothing() {
    let weekly = Weekly::first(with(json!({ "Box": record(json!({ "A": string() })) }))).then(json!({}));
    let (scratch, model) = (&weekly.0, weekly.0.read("out/model.json"));
    let refuses = |release: &str, cause: &str| {
        scratch.run(&format!("build in --compatible-with {release} -o new")).exits(2).says(cause);
        assert!(!scratch.path("new").exists());
    };
    refuses("nowhere", "nowhere: does not exist");
    refuses("in", "in: is no release");
    refuses("in/thing.json", "is no legacy resource specification");
    for (damaged, cause) in [
        (model.replace("\"formatVersion\": 1", "\"formatVersion\": 2"), "model.json: has format version 2"),
        (model[..model.len() / 2].to_owned(), "malformed JSON"),
        (
            model.replace("\"name\": \"Box\"", "\"name\": \"Gone\""),
            "Example::Test::Thing is damaged: the type `Gone` is not defined",
        ),
        (model.replace("\"Box\"", "\"Box {} fn evil()\""), "is malformed"),
    ] {
        scratch.write("out/model.json", damaged);
        refuses("out", cause);
    }
}
