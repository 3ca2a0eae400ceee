//! What each construct becomes in the spec.

use cfnforge::Emit;
use serde_json::{Value, json};

use crate::common::schema;
use crate::support::*;

fn type_of(node: Value) -> String {
    subject(node, json!({})).ty("Subject")
}

#[test]
fn a_named_map_is_a_map_and_never_an_empty_type() {
    let definitions = json!({ "Logging": record(json!({ "Options": to("Options") })), "Options": map(string()) });
    let built = subject(to("Logging"), definitions);
    assert_eq!(built.ty("Logging.Options"), "Map<String>");
    assert_eq!(built.records(), ["Logging"]);
    assert_eq!(built.reported("spec-key-pattern"), ["/definitions/Options/patternProperties"]);

    let resource = cfnforge::lower(built.source).unwrap();
    let options = &resource.root.definitions.unwrap()["Options"];
    assert_eq!(Vec::from_iter(options.key_patterns.as_ref().unwrap().keys()), ["^[a-z]+$"]);
}

#[test]
fn a_named_list_is_written_out() {
    let built = subject(to("Lines"), json!({ "Lines": list(to("Line")), "Line": record(json!({ "Sku": string() })) }));
    assert_eq!(built.ty("Subject"), "List<Line>");
    assert_eq!(built.records(), ["Line"]);
}

#[test]
fn scalars() {
    for (node, expected) in [
        (json!({ "type": "number" }), "Double"),
        (json!({ "type": ["boolean", "null"] }), "Boolean"),
        (json!({ "type": "string", "format": "date-time" }), "String"),
        (json!({ "type": "integer", "maximum": 2_147_483_647 }), "Integer"),
        (json!({ "type": "integer", "exclusiveMaximum": 2_147_483_648_u64 }), "Integer"),
        (json!({ "type": "integer", "maximum": 2_147_483_648_u64 }), "Long"),
        (json!({ "type": "integer", "minimum": -2_147_483_649_i64 }), "Long"),
        (json!({ "type": "integer", "format": "int64" }), "Long"),
        (json!({ "type": ["integer", "number"] }), "Double"),
        (json!({ "type": ["integer", "string"] }), "String"),
        (json!({ "enum": ["+", "", "1st"] }), "String"),
        (json!({ "allOf": [string(), { "default": "a" }] }), "String"),
        (json!({ "anyOf": [{ "type": "string", "enum": ["a"] }, { "pattern": "^b" }] }), "String"),
        (json!({ "oneOf": [{ "type": "null" }, integer()] }), "Integer"),
        (json!({ "type": "string", "pattern": "^(?!tmp-)[a-z-]+(?<!-)$" }), "String"),
    ] {
        assert_eq!(type_of(node.clone()), expected, "{node}");
    }
}

#[test]
fn json_only_where_the_grammar_has_no_type() {
    let fields_and_patterns = json!({ "properties": { "A": string() }, "patternProperties": { "^x": string() } });
    for (node, expected, code) in [
        (map(list(string())), "Json", "spec-nested-collection"),
        (list(map(string())), "Json", "spec-nested-collection"),
        (json!({ "type": ["string", "object"] }), "Json", "spec-mixed-union"),
        (json!({ "oneOf": [string(), list(string())] }), "Json", "spec-mixed-union"),
        (json!({ "anyOf": [record(json!({ "A": string() })), map(string())] }), "Json", "spec-mixed-union"),
        (list(json!({ "type": ["string", "object"] })), "List<Json>", "spec-mixed-union"),
        (json!({ "anyOf": [list(integer()), list(string())] }), "List<String>", "spec-merged-union"),
        (record(json!({})), "Json", "spec-empty-object"),
        (fields_and_patterns, "Json", "spec-fields-and-patterns"),
        (list(json!({ "type": "boolean" })), "List<String>", "spec-boolean-items"),
    ] {
        let built = subject(node.clone(), json!({}));
        assert_eq!(built.ty("Subject"), expected, "{node}");
        assert!(!built.reported(code).is_empty(), "{node}");
        assert_eq!(built.records(), [""; 0]);
    }
    assert_eq!(type_of(json!({ "type": "object" })), "Json");
    assert_eq!(type_of(json!({ "type": "array" })), "List<Json>");
    assert_eq!(type_of(json!({ "additionalProperties": integer() })), "Map<Integer>");
}

#[test]
fn a_union_of_records_has_the_fields_of_every_branch() {
    let branch = |name: &str, inner: &str| {
        let detail = record(json!({ inner: string() }));
        requiring(record(json!({ "Kind": string(), name: to(name), "Detail": detail })), &["Kind", name])
    };
    let built = subject(
        to("Delivery"),
        json!({
            "Delivery": { "type": "object", "oneOf": [branch("Courier", "Van"), branch("Locker", "Door")] },
            "Courier": record(json!({ "Speed": string() })),
            "Locker": record(json!({ "Bay": integer() })),
        }),
    );
    assert_eq!(built.records(), ["Courier", "Delivery", "Detail", "Locker"]);
    assert_eq!(built.entry("Delivery.Kind")["Required"], true);
    assert_eq!(built.entry("Delivery.Courier")["Required"], false);
    assert_eq!([built.ty("Detail.Van"), built.ty("Detail.Door")], ["String", "String"]);
}

#[test]
fn all_of_merges_every_branch() {
    let extended = json!({ "allOf": [to("Base"), { "properties": { "B": integer() }, "required": ["B"] }] });
    let built = subject(extended, json!({ "Base": requiring(record(json!({ "A": string() })), &["A"]) }));
    for field in ["Subject.A", "Subject.B"] {
        assert_eq!(built.entry(field)["Required"], true, "{field}");
    }
}

#[test]
fn required_is_what_every_branch_requires() {
    let built = build(json!({
        "properties": { "A": string(), "B": string(), "C": string() },
        "oneOf": [{ "required": ["A", "B"] }, { "required": ["A", "C"] }],
    }));
    assert_eq!(["A", "B", "C"].map(|name| built.entry(name)["Required"] == true), [true, false, false]);
    assert_eq!(built.reported("spec-choice"), ["/oneOf"]);
}

#[test]
fn recursive_records_name_each_other() {
    let definitions = json!({
        "Part": record(json!({ "Spare": to("Part"), "Kit": to("Kit") })),
        "Kit": record(json!({ "Parts": list(to("Part")) })),
    });
    let built = subject(to("Part"), definitions);
    assert_eq!(["Part.Spare", "Part.Kit", "Kit.Parts"].map(|path| built.ty(path)), ["Part", "Kit", "List<Part>"]);
}

#[test]
fn records_are_named_as_aws_names_them() {
    let leaf = || record(json!({ "A": string() }));
    let built = build(json!({
        "properties": {
            "Chained": to("First"), "Inline": leaf(), "Rules": list(leaf()), "Again": { "$ref": "#/properties/Inline" },
            "Last": leaf(), "Odd": to("my_type"), "Reserved": to("List"),
        },
        "definitions": { "First": to("Last"), "Last": leaf(), "my_type": leaf(), "List": leaf() },
    }));
    let types = ["Chained", "Inline", "Again", "Rules", "Last", "Odd", "Reserved"].map(|name| built.ty(name));
    assert_eq!(types, ["Last", "Inline", "Inline", "List<RulesItems>", "ThingLast", "MyType", "ThingList"]);
    assert_eq!(built.reported("spec-renamed"), ["/definitions/List", "/definitions/my_type", "/properties/Last"]);
}

#[test]
fn property_names_stay_as_they_are() {
    let built = build(json!({ "properties": { "Self": string(), "async": string(), "3dView": string() } }));
    assert_eq!(keys(&built.resource()["Properties"]), ["3dView", "Self", "async"]);
}

#[test]
fn the_global_tag_stands_only_for_a_list_of_key_and_value() {
    let properties =
        json!({ "Tags": list(to("Tag")), "One": to("Tag"), "Labels": map(string()), "Pairs": list(to("Pair")) });
    let built = build(json!({ "properties": properties, "definitions": { "Tag": key_value(), "Pair": key_value() } }));
    let types = ["Tags", "One", "Labels", "Pairs"].map(|name| built.ty(name));
    assert_eq!(types, ["List<Tag>", "ThingTag", "Map<String>", "List<Pair>"]);
    assert_eq!(built.reported("spec-tag-required"), [""; 0]);

    let other = subject(list(to("Tag")), json!({ "Tag": record(json!({ "Name": string() })) }));
    assert_eq!(other.ty("Subject"), "List<ThingTag>");

    let lenient = subject(list(to("Tag")), json!({ "Tag": requiring(key_value(), &["Key"]) }));
    assert_eq!(lenient.ty("Subject"), "List<Tag>");
    assert_eq!(lenient.reported("spec-tag-required"), ["/definitions/Tag"]);
}

#[test]
fn update_types_follow_the_pointers() {
    let pair = || record(json!({ "A": string(), "B": string() }));
    let built = build(json!({
        "properties": {
            "Leaf": pair(), "Whole": pair(), "Starred": list(pair()), "Bare": list(pair()), "Sometimes": string(),
            "From": to("Shared"), "To": to("Shared"),
        },
        "definitions": { "Shared": pair() },
        "createOnlyProperties":
            ["/properties/Leaf/A", "/properties/Whole", "/properties/Starred/*/A", "/properties/Bare/A", "/properties/From"],
        "conditionalCreateOnlyProperties": ["/properties/Sometimes"],
    }));
    for (expected, paths) in [
        ("Immutable", &["Leaf.A", "Whole", "Whole.B", "StarredItems.A", "BareItems.A"][..]),
        ("Mutable", &["Leaf", "Leaf.B", "Starred", "StarredItems.B", "To"]),
        ("Conditional", &["Sometimes", "Shared.A"]),
    ] {
        paths.iter().for_each(|path| assert_eq!(built.entry(path)["UpdateType"], expected, "{path}"));
    }
}

#[test]
fn a_type_that_cannot_be_updated_is_immutable() {
    let built = build(json!({ "properties": { "A": string() }, "handlers": { "create": {}, "delete": {} } }));
    assert_eq!(built.entry("A")["UpdateType"], "Immutable");
}

#[test]
fn duplicates_allowed_is_for_lists_only() {
    let unique = json!({ "type": "array", "items": string(), "uniqueItems": true });
    let built = build(json!({ "properties": { "Set": unique, "List": list(string()), "Map": map(string()) } }));
    let allowed = ["Set", "List", "Map"].map(|name| built.entry(name).get("DuplicatesAllowed").cloned());
    assert_eq!(allowed, [Some(json!(false)), Some(json!(true)), None]);
}

#[test]
fn read_only_properties_become_attributes() {
    let built = build(json!({
        "properties": {
            "Dock": record(json!({ "Gate": string() })), "DockGate": integer(), "EndPort": integer(),
            "Oven": record(json!({ "Heat": record(json!({ "Target": integer(), "Measured": integer() })) })),
            "Seats": list(record(json!({ "Label": string(), "Barcode": string() }))),
        },
        "readOnlyProperties": [
            "/properties/Dock", "/properties/DockGate", "/properties/End.Port", "/properties/Oven/Heat/Measured",
            "/properties/Seats/*/Barcode",
        ],
    }));
    let attributes = &built.resource()["Attributes"];
    assert_eq!(keys(attributes), ["Dock", "Dock.Gate", "DockGate", "End.Port", "Oven.Heat.Measured"]);
    assert_eq!([spelled(&attributes["Dock.Gate"]), spelled(&attributes["DockGate"])], ["String", "Integer"]);
    assert_eq!(keys(&built.resource()["Properties"]), ["Oven", "Seats"]);
    assert_eq!([built.ty("Heat.Target"), built.ty("SeatsItems.Label")], ["Integer", "String"]);
    assert_eq!(built.reported("spec-no-attribute"), ["/readOnlyProperties/4"]);
}

#[test]
fn defaults_and_deprecation_change_no_entry() {
    let built = build(json!({
        "properties": { "Minutes": { "type": "integer", "default": 15 } },
        "deprecatedProperties": ["/properties/Minutes"],
    }));
    assert_eq!(keys(built.entry("Minutes")), ["Documentation", "PrimitiveType", "Required", "UpdateType"]);
    assert_eq!(built.entry("Minutes")["Required"], false);
}

#[test]
fn a_module_takes_its_parameters() {
    let parameter = |kind: Value| json!({ "type": "object", "properties": { "Type": kind } });
    let parameters =
        json!({ "Name": parameter(string()), "Zones": parameter(json!({ "const": "CommaDelimitedList" })) });
    let built = build(json!({
        "typeName": "Example::Test::Thing::MODULE",
        "properties": { "Parameters": { "type": "object", "properties": parameters }, "Resources": { "type": "object" } },
    }));
    assert_eq!(keys(&built.resource()["Properties"]), ["Name", "Zones"]);
    assert_eq!([built.ty("Name"), built.ty("Zones")], ["String", "List<String>"]);
}

#[test]
fn only_amazon_links_to_its_guide() {
    let keywords = |name| {
        let properties = json!({ "Size": record(json!({ "Gb": integer() })) });
        json!({ "typeName": name, "documentationUrl": "https://example.com/\"a b\"", "properties": properties })
    };
    let guide = "http://docs.aws.amazon.com/AWSCloudFormation/latest/UserGuide";
    let amazon = build(keywords("AWS::Made::Up"));
    assert_eq!(amazon.entry("Size")["Documentation"], format!("{guide}/aws-resource-made-up.html#cfn-made-up-size"));
    let nested = format!("{guide}/aws-properties-made-up-size.html#cfn-made-up-size-gb");
    assert_eq!(amazon.entry("Size.Gb")["Documentation"], nested);
    assert_eq!(build(keywords(THING)).entry("Size.Gb")["Documentation"], "https://example.com/%22a%20b%22");
}

#[test]
fn errata_reach_the_spec_but_not_lift() {
    let source = schema(json!({
        "typeName": "AWS::CloudFormation::Stack",
        "properties": { "StackName": string() },
        "required": ["StackName"],
    }));
    let built = Built::of(source.clone(), &options(&[Emit::Spec]));
    assert_eq!(built.entry("StackName")["Required"], false);
    assert_eq!(built.lifted(|_| {}), source);

    let mut registry = cfnforge::ir::Registry::new([cfnforge::lower(source).unwrap()]);
    registry.no_errata = true;
    let output = cfnforge::build(&registry, &options(&[Emit::Spec])).unwrap();
    let spec: Value = serde_json::from_str(output.file("spec.json").unwrap()).unwrap();
    assert_eq!(spec["ResourceTypes"]["AWS::CloudFormation::Stack"]["Properties"]["StackName"]["Required"], true);

    let queue = build(json!({ "typeName": "AWS::SQS::Queue", "properties": { "QueueName": string() } }));
    assert_eq!(keys(&queue.resource()["Attributes"]), ["QueueName"]);
    assert_eq!(
        build(json!({ "typeName": "AWS::CloudFormation::CustomResource" })).resource()["AdditionalProperties"],
        true
    );
}

#[test]
fn an_attribute_may_be_text_where_its_property_is_not() {
    let properties = json!({ "Sources": list(record(json!({ "Url": string() }))) });
    let input = build(json!({ "typeName": "AWS::MediaLive::Input", "properties": properties }));
    assert_eq!(input.ty("Sources"), "List<SourcesItems>");
    assert_eq!(input.resource()["Attributes"]["Sources"], json!({ "Type": "List", "PrimitiveItemType": "String" }));
    let cluster = build(json!({ "typeName": "AWS::DocDB::DBCluster", "properties": { "Port": integer() } }));
    assert_eq!(cluster.resource()["Attributes"]["Port"], json!({ "PrimitiveType": "String" }));
}

#[test]
fn the_id_of_a_type_from_before_the_registry_is_no_attribute() {
    let attributes = |name: &str, with_handlers: bool| {
        let id = ["/properties/Id"];
        let mut source = schema(
            json!({ "typeName": name, "properties": { "Id": string() }, "readOnlyProperties": id, "primaryIdentifier": id }),
        );
        source.as_object_mut().unwrap().retain(|key, _| with_handlers || key != "handlers");
        keys(&Built::of(source, &options(&[Emit::Spec])).resource()["Attributes"]).len()
    };
    assert_eq!(
        [attributes("AWS::Made::Up", false), attributes("AWS::Made::Up", true), attributes(THING, false)],
        [0, 1, 1]
    );
}

#[test]
fn a_create_only_property_that_is_read_only_too_is_an_optional_input_and_an_attribute() {
    let both = ["/properties/Key", "/properties/Lock/Code"];
    let source = crate::common::schema(json!({
        "properties": { "Key": string(), "Lock": requiring(record(json!({ "Code": string() })), &["Code"]) },
        "required": ["Key"],
        "readOnlyProperties": both,
        "createOnlyProperties": both,
    }));
    let built = Built::of(source, &Default::default());
    assert_eq!([&built.entry("Key")["Required"], &built.entry("Lock.Code")["Required"]], [false; 2]);
    assert_eq!(built.entry("Key")["UpdateType"], "Immutable");
    assert_eq!(keys(&built.resource()["Attributes"]), ["Key", "Lock.Code"]);
    assert_eq!(built.reported("schema-read-only-input"), ["/readOnlyProperties/0", "/readOnlyProperties/1"]);
    assert_eq!(canonical(built.lifted(|_| {})), canonical(built.source.clone()));

    // Code that never set it still compiles.
    let rust = built.output.file("rust/src/example/test/thing.rs").unwrap();
    assert!(
        rust.contains("pub key: Option<")
            && rust.contains("pub code: Option<")
            && rust.contains("impl Default for CfnThing"),
        "{rust}"
    );
    assert!(!built.output.file("template.schema.json").unwrap().to_lowercase().contains("read-only"));

    let scratch = crate::common::Scratch::new();
    let resources = json!({
        "Set": { "Type": THING, "Properties": { "Key": "k", "Lock": { "Code": "c" } } },
        "Unset": { "Type": THING, "Metadata": { "Read": { "Fn::GetAtt": ["Set", "Key"] } } },
    });
    scratch.write_json("schema.json", &built.source).write_json("stack.json", &json!({ "Resources": resources }));
    scratch.run("validate stack.json -s schema.json").exits(0).says("0 errors, 0 warnings");
}

#[test]
fn a_placeholder_id_is_no_input_although_it_is_create_only() {
    let inputs = |name: &str| {
        let pointers = [format!("/properties/{name}")];
        let source = json!({
            "typeName": "AWS::Pond::Dock", "description": "Without handlers.", "properties": { name: string() },
            "primaryIdentifier": pointers, "readOnlyProperties": pointers, "createOnlyProperties": pointers,
        });
        keys(&Built::of(source, &options(&[cfnforge::Emit::Spec])).resource()["Properties"]).len()
    };
    assert_eq!([inputs("Id"), inputs("BerthId")], [0, 1]);
}

#[test]
fn a_list_definition_with_prefix_items_gives_its_name_to_its_record() {
    let key = record(json!({ "Name": string(), "Role": string() }));
    let mut tuple = list(key.clone());
    tuple["prefixItems"] = json!([{ "required": ["Role"] }]);
    let built = build(json!({
        "properties": {
            "Key": { "oneOf": [to("Key"), { "type": "object" }] },
            "Local": record(json!({ "Key": to("Key") })),
            "Copy": record(json!({ "Key": list(key.clone()) })),
            "Other": record(json!({ "Key": list(record(json!({ "Name": string() }))) })),
            "Plain": to("Plain"),
        },
        "definitions": { "Key": tuple, "Plain": list(key) },
    }));
    assert_eq!(
        ["Local.Key", "Copy.Key", "Other.Key", "Plain"].map(|path| built.ty(path)),
        ["List<Key>", "List<Key>", "List<KeyItems>", "List<PlainItems>"]
    );
    assert_eq!(canonical(built.lifted(|_| {})), canonical(built.source.clone()));
}
