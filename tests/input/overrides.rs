//! Override files.

use serde_json::{Value, json};

use crate::common::{self, Run, Scratch};
use crate::{THING, named, thing};

fn with_thing() -> Scratch {
    let scratch = Scratch::new();
    let schema = common::schema(json!({
        "definitions": { "Colour": { "type": "string", "enum": ["red", "green"] } },
        "properties": { "Name": { "type": "string", "maxLength": 8 }, "Colour": { "$ref": "#/definitions/Colour" } },
        "required": ["Name"],
    }));
    scratch.write_json("in/thing.json", &schema);
    scratch
}

pub fn patch(scratch: &Scratch, operations: Value) -> Run {
    scratch.write_json("o.json", &json!({ "Patches": { THING: operations } })).build("in --overrides o.json")
}

#[test]
fn every_operation_applies_in_order() {
    let scratch = with_thing();
    let operations = json!([
        { "op": "test", "path": "/properties/Name/maxLength", "value": 8.0 },
        { "op": "replace", "path": "/properties/Name/maxLength", "value": 16, "comment": "The service takes 16." },
        { "op": "copy", "from": "/properties/Name", "path": "/properties/Alias" },
        { "op": "move", "from": "/properties/Colour", "path": "/properties/Color" },
        { "op": "remove", "path": "/properties/Name/maxLength", "value": "ignored" },
        { "op": "add", "path": "/required/-", "value": "Alias" },
        { "op": "add", "path": "/properties/Name/default", "value": null },
    ]);
    patch(&scratch, operations).warns_of_nothing();
    let properties = json!({
        "Name": { "type": "string", "default": null },
        "Alias": { "type": "string", "maxLength": 16 },
        "Color": { "$ref": "#/definitions/Colour" },
    });
    assert_eq!(scratch.built()["properties"], properties);
    assert_eq!(scratch.built()["required"], json!(["Name", "Alias"]));
}

#[test]
fn a_patch_gives_every_output_that_an_edited_schema_does() {
    let scratch = with_thing();
    patch(&scratch, json!([{ "op": "add", "path": "/properties/Count", "value": { "type": "integer" } }])).exits(0);
    scratch.write_json("edited.json", &scratch.built());
    let outputs = |input: &cfnforge::Input| {
        let output = cfnforge::build(&cfnforge::load(input).unwrap().registry, &Default::default()).unwrap();
        output.files().map(|(path, content)| (path.to_owned(), content.to_owned())).collect::<Vec<_>>()
    };
    let mut input = cfnforge::Input::new([scratch.path("in")]);
    let unpatched = outputs(&input);
    input.overrides.push(scratch.path("o.json"));
    assert!(outputs(&input) == outputs(&cfnforge::Input::new([scratch.path("edited.json")])));
    assert!(outputs(&input) != unpatched);
}

#[test]
fn files_apply_in_order_however_they_are_saved() {
    let scratch = with_thing();
    let file = |op: &str, value: &str| json!({ "$schema": "x", "Patches": { THING: [{ "op": op, "path": "/properties/Name/title", "value": value }] } });
    scratch.write_json("first.json", &file("add", "one"));
    for content in crate::sources::encodings(&serde_json::to_string_pretty(&file("replace", "süß")).unwrap()) {
        scratch.write("second.json", content).build("in --overrides first.json --override-spec second.json").exits(0);
        assert_eq!(scratch.built()["properties"]["Name"]["title"], "süß");
    }
}

#[test]
fn a_failed_operation_says_where_and_shows_what_is_there() {
    let scratch = with_thing();
    let fails =
        |operation: Value| patch(&scratch, json!([{ "op": "remove", "path": "/description" }, operation])).exits(2);
    fails(json!({ "op": "remove", "path": "/properties/Name/maxlength" }))
        .says("o.json:8:7: Example::Test::Thing, operation 1 (remove /properties/Name/maxlength) failed")
        .says(r#"/properties/Name has no `maxlength`; it is {"type":"string","maxLength":8}"#)
        .says("did you mean `maxLength`?");
    fails(json!({ "op": "add", "path": "/properties/Size/type", "value": "string" })).says("its keys are Name, Colour");
    fails(json!({ "op": "test", "path": "/properties/Name/maxLength", "value": 9 })).says("says 8, not 9");
    fails(json!({ "op": "add", "path": "/properties/Colour/enum/-", "value": "x" }))
        .says("try /definitions/Colour/enum/-");
    fails(json!({ "op": "add", "path": "/readOnlyProperties/-", "value": "x" })).says("to start the list");
    fails(json!({ "op": "remove", "path": "/required/Name" })).says(r#"1 item: ["Name"]"#).says("try /required/0");
    fails(json!({ "op": "copy", "from": "/nothing", "path": "/title" })).says("the schema has no `nothing`");
    fails(json!({ "op": "move", "from": "/properties", "path": "/properties/A" })).says("moved into itself");
    fails(json!({ "op": "replace", "path": "/typeName", "value": "A::B::C" })).says("cannot change `typeName`");
    fails(json!({ "op": "replace", "path": "", "value": 1 })).says("cannot change `typeName`");
    scratch.build("in --overrides o.json --keep-going").exits(2);
    assert!(!scratch.path("out").exists());
}

#[test]
fn a_malformed_file_is_refused_with_its_place() {
    let scratch = with_thing();
    let refuses = |content: &str| scratch.write("o.json", content).build("in --overrides o.json").exits(2);
    refuses("{\n\"ExcludedResourceTypes\": []}").says("o.json:2:").says("did you mean `ExcludeResourceTypes`?");
    refuses(r#"{"ResourceTypes": {}}"#).says("state the changes under `Patches`");
    refuses("[]").says("goes under its type");
    refuses(r#"{"Patches": {"A::B::C": [], "A::B::C": []}}"#).says("duplicate key `A::B::C`");
    refuses(r#"{"Patches": {"A::B::C": {"op": "add"}}}"#).says("o.json:1:25: the patch for A::B::C must be a list");
    refuses(r#"{"IncludeResourceTypes": ["A::(", 1]}"#)
        .says("1:27: `A::(` is not a valid pattern")
        .says("1:35: expected");
    let operations = json!([
        { "op": "ad", "path": "/a", "value": 1 },
        { "op": "add", "path": "/a", "vaule": 1 },
        { "op": "remove", "path": "properties/Name" },
        ["remove", "/required"],
    ]);
    (patch(&scratch, operations).exits(2))
        .says("did you mean `add`?")
        .says("operation 1: missing field `value`")
        .says("did you mean `value` for `vaule`?")
        .says("it must start with `/`")
        .says("operation 3: ");
    scratch.build("in --overrides absent.json").exits(2).says("absent.json: does not exist");
}

#[test]
fn a_patch_without_its_type_is_a_warning() {
    let scratch = with_thing();
    let patches = json!({ "Example::Test::Thng": [], "Example::*": [], "Example::Test::Gone": [] });
    scratch.write_json("in/gone.json", &named("Gone")).write_json("o.json", &json!({ "Patches": patches }));
    (scratch.build("in --overrides o.json --exclude *Gone").exits(0))
        .says("the patch for Example::Test::Thng is unused: no such type is loaded")
        .says("did you mean `Example::Test::Thing`?")
        .says("without wildcards")
        .says("Example::Test::Gone is unused: the filters drop the type");
}

#[test]
fn a_patch_that_changes_nothing_is_stale() {
    let scratch = with_thing();
    let same = json!({ "op": "add", "path": "/properties/Name/maxLength", "value": 8 });
    let remove = json!({ "op": "remove", "path": "/properties/Name/maxLength" });
    let append = json!({ "op": "add", "path": "/definitions/Colour/enum/-", "value": "red" });
    (patch(&scratch, json!([same, append, remove])).exits(0))
        .says("operation 0 (add /properties/Name/maxLength) is stale: the schema already says 8")
        .says(r#"operation 1 (add /definitions/Colour/enum/-) is stale: the list already holds "red""#);
    patch(&scratch, json!([remove, same])).exits(0).says("the patch for Example::Test::Thing is stale");
    patch(&scratch, json!([{ "op": "test", "path": "/required/0", "value": "Name" }])).warns_of_nothing();
}

#[test]
fn slips_in_the_result_are_warned_of() {
    let scratch = with_thing();
    let add =
        |path: &str, value: Value| patch(&scratch, json!([{ "op": "add", "path": path, "value": value }])).exits(0);
    add("/required", json!(["Colour"])).says(r#"replaces the whole list, and drops "Name""#);
    add("/required", json!(["Colour", "Name"])).warns_of_nothing();
    add("/properties/Name/minLenght", json!(1)).says("did you mean `minLength`?");
    add("/properties/Name/minLength", json!("1")).says("which is not a valid value for that keyword");
    add("/properties/Size", json!("integer")).says("which is not a schema");
    add("/properties/Size", json!({ "$ref": "#/definitions/Size" })).says("whose target does not exist");
    add("/properties/Name/x-owner", json!("us")).warns_of_nothing();
}

#[test]
fn lists_keep_and_drop_types() {
    let scratch = Scratch::new();
    for name in ["Apple", "Apples", "Pear"] {
        scratch.write_json(&format!("in/{name}.json"), &named(name));
    }
    scratch.write_json("in/custom.json", &json!({ "typeName": "AWS::CloudFormation::CustomResource" }));
    let kept = |file: Value, flags: &str| {
        scratch.write_json("o.json", &file).build(&format!("in --overrides o.json {flags}")).warns_of_nothing();
        scratch.built_types().join(" ")
    };
    assert_eq!(kept(json!({ "IncludeResourceTypes": ["Example::Test::Apple"] }), ""), "Apple");
    assert_eq!(
        kept(json!({ "IncludeResourceTypes": ["*::(Pear|Apple)", "Custom::*"] }), ""),
        "CustomResource Apple Pear"
    );
    assert_eq!(kept(json!({ "IncludeResourceTypes": ["Ex*"], "ExcludeResourceTypes": ["*s"] }), ""), "Apple Pear");
    assert_eq!(
        kept(json!({ "IncludeResourceTypes": [], "ExcludeResourceTypes": ["Custom::*"] }), ""),
        "Apple Apples Pear"
    );
    assert_eq!(kept(json!({ "IncludeResourceTypes": ["*Apple*"] }), "--include *s --include *r"), "Apples");
    scratch.write_json("o.json", &json!({ "ExcludeResourceTypes": ["example::test::pear"] }));
    scratch.build("in --overrides o.json").exits(0).says("o.json:3:5: `example::test::pear` matches no type");
}

#[test]
fn across_regions_a_patch_fails_only_if_it_applies_in_none() {
    let scratch = Scratch::new();
    scratch
        .write_json("in/us-east-1/t.json", &thing(json!({ "A": { "maxLength": 1 }, "B": { "maxLength": 1 } })))
        .write_json("in/us-west-2/t.json", &thing(json!({ "A": { "maxLength": 1 }, "B": { "maxLength": 1 } })))
        .write_json("in/eu-west-1/t.json", &thing(json!({ "A": { "maxLength": 2 } })));
    let remove = |path: &str| json!({ "op": "remove", "path": path });
    patch(&scratch, json!([remove("/properties/A")])).warns_of_nothing();
    assert_eq!(scratch.built()["properties"], json!({ "B": { "maxLength": 1 } }));

    // Where it fails, its earlier operations are undone.
    patch(&scratch, json!([remove("/properties/A"), remove("/properties/B")])).exits(0).says("skipped in eu-west-1");
    assert_eq!(scratch.built()["properties"], json!({ "A": { "maxLength": 2 } }));
    scratch.build("in --overrides o.json --region eu-west-1").exits(2);

    let guard = json!({ "op": "test", "path": "/properties/B/maxLength", "value": 1 });
    patch(&scratch, json!([guard, remove("/properties/B")])).warns_of_nothing();
    patch(&scratch, json!([remove("/properties/C")]))
        .exits(2)
        .says("(in us-east-1 and us-west-2)")
        .says("(in eu-west-1)");
    patch(&scratch, json!([{ "op": "add", "path": "/properties/A/maxLength", "value": 2 }])).warns_of_nothing();
}
