//! The enhanced bundle: an index for each region, and one file for each version of a type.

use serde_json::{Value, json};

use crate::common::Scratch;
use crate::{THING, bytes, named, thing};

const OTHER: &str = "Example::Test::Other";
const EVERYWHERE: &str = "Example::Test::Everywhere";

/// Two versions of [`THING`] in three regions, a type of one region, and a type of all.
pub fn files() -> Vec<(&'static str, Vec<u8>)> {
    let text = json!({ "type": "string" });
    let files = [
        ("providers/eu-west-1.json", json!({ THING: "aa" })),
        ("providers/us-east-1.json", json!({ THING: "bb", OTHER: "cc" })),
        ("providers/us-west-2.json", json!({ THING: "bb" })),
        ("providers/sam.json", json!({ EVERYWHERE: "dd" })),
        ("resources/aa.json", thing(json!({ "Name": text }))),
        ("resources/bb.json", thing(json!({ "Name": text, "New": text }))),
        ("resources/cc.json", named("Other")),
        ("resources/dd.json", named("Everywhere")),
    ];
    files.into_iter().map(|(path, content)| (path, bytes(&content))).collect()
}

fn with_bundle(folder: &str) -> Scratch {
    let scratch = Scratch::new();
    files().into_iter().for_each(|(path, content)| _ = scratch.write(&format!("{folder}/{path}"), content));
    scratch
}

fn write_template(scratch: &Scratch, type_name: &str) {
    scratch.write_json("stack.json", &json!({ "Resources": { "A": { "Type": type_name } } }));
}

#[test]
fn a_bundle_gives_its_regions_as_a_folder_or_a_zip_at_any_depth() {
    let scratch = with_bundle("site/data/schemas");
    for (zip, prefix) in [("flat.zip", ""), ("zips/deep.zip", "a/b/")] {
        let members: Vec<_> = files().into_iter().map(|(path, content)| (format!("{prefix}{path}"), content)).collect();
        scratch.write_zip(zip, &Vec::from_iter(members.iter().map(|(path, content)| (&**path, &**content))));
    }
    let all = json!(["eu-west-1", "us-east-1", "us-west-2"]);
    let types = json!({
        EVERYWHERE: { "regions": all, "properties": {} },
        OTHER: { "regions": ["us-east-1"], "properties": {} },
        THING: { "regions": all, "properties": { "/properties/New": ["us-east-1", "us-west-2"] } },
    });
    for source in ["site", "site/data/schemas", "site/data/schemas/", "flat.zip", "zips"] {
        scratch.build(source).warns_of_nothing();
        let expected = json!({ "formatVersion": 1, "regions": all, "types": types });
        assert_eq!(scratch.read_json("out/regions.json"), expected, "{source}");
    }
}

#[test]
fn one_region_has_its_own_versions_and_knows_where_the_others_are() {
    let scratch = with_bundle("bundle");
    scratch.build("bundle --region eu-west-1").warns_of_nothing();
    assert_eq!(scratch.built_types(), ["Everywhere", "Thing"]);
    assert_eq!(scratch.built()["properties"]["New"], Value::Null);
    scratch.build("bundle --region ap-south-1").exits(2).says("the sources have eu-west-1, us-east-1 and us-west-2");

    let mut input = cfnforge::Input::new([scratch.path("bundle")]);
    input.regions = vec!["eu-west-1".into()];
    assert_eq!(Vec::from_iter(cfnforge::Catalog::open(&input).unwrap().other_regions_of(OTHER)), ["us-east-1"]);
}

#[test]
fn a_bundle_in_the_folder_of_a_region_serves_that_region() {
    let scratch = with_bundle("us-west-2");
    scratch.build("us-west-2").warns_of_nothing();
    assert_eq!(scratch.built_types(), ["Everywhere", "Thing"]);
    assert_eq!(scratch.read_json("out/regions.json")["regions"], json!(["us-west-2"]));
}

#[test]
fn a_type_is_read_only_when_it_is_used() {
    let scratch = with_bundle("bundle");
    scratch.write("bundle/resources/cc.json", "{ broken").write_json("bundle/package.json", &json!({}));
    write_template(&scratch, THING);
    scratch.run("validate stack.json -s bundle").exits(0);
    scratch.build("bundle --exclude *Other").exits(0);
    scratch.build("bundle").exits(2).says("cc.json:1:3: malformed JSON");
    scratch.build("bundle --keep-going").exits(1).says("cc.json:1:3");
    assert_eq!(scratch.built_types(), ["Everywhere", "Thing"]);
    write_template(&scratch, OTHER);
    scratch.run("validate stack.json -s bundle").exits(2).says("cc.json:1:3");
}

#[test]
fn a_damaged_bundle_is_refused_by_file_and_cause() {
    for (path, content, message) in [
        ("providers/us-west-2.json", "{\"A::B::C\": ".into(), "us-west-2.json:1:12: malformed JSON"),
        ("providers/us-west-2.json", json!({ THING: 1 }).to_string(), "expected a string"),
        ("providers/sam.json", json!({ "Nameless": "aa" }).to_string(), "sam.json: `Nameless` is an invalid type name"),
        ("providers/sam.json", json!({ OTHER: "../up" }).to_string(), "`resources/../up.json`, which the bundle lacks"),
        ("resources/cc.json", named("Stranger").to_string(), "cc.json: is not a schema of Example::Test::Other"),
    ] {
        with_bundle("bundle").write(&format!("bundle/{path}"), content).build("bundle").exits(2).says(message);
    }
}

#[test]
fn a_sole_index_that_is_damaged_is_still_an_index() {
    let scratch = Scratch::new();
    scratch.write_json("in/resources/aa.json", &named("Thing"));
    scratch.write("in/providers/us-east-1.json", format!("// Ours.\n{{\"{THING}\": \"aa\",}}"));
    scratch.build("in").exits(2).says("JSON has no comments");
}

#[test]
fn a_catalog_for_a_few_types_has_all_only_if_one_is_missing() {
    let scratch = with_bundle("bundle");
    let names = |wanted: &str| {
        let input = cfnforge::Input::new([scratch.path("bundle")]);
        let catalog = cfnforge::Catalog::open_for(&input, &[wanted.to_owned().try_into().unwrap()].into()).unwrap();
        assert_eq!(catalog.regions_of(THING).count(), 3);
        Vec::from_iter(catalog.names().map(ToString::to_string))
    };
    assert_eq!(names(THING), [EVERYWHERE, THING]);
    assert_eq!(names("Example::Test::Thign"), [EVERYWHERE, OTHER, THING]);
}

#[test]
fn patches_and_other_schemas_apply_on_top_of_a_bundle() {
    let scratch = with_bundle("schemas/bundle");
    let patch = json!([{ "op": "add", "path": "/properties/Name/maxLength", "value": 3 }]);
    scratch.write_json("overrides.json", &json!({ "Patches": { THING: patch } }));
    scratch.write_json("schemas/a-private.json", &named("Other"));
    scratch.build("schemas --overrides overrides.json").warns_of_nothing();
    assert_eq!(scratch.built()["properties"]["Name"]["maxLength"], 3);
    assert_eq!(scratch.read_json("out/regions.json")["types"][OTHER]["regions"].as_array().unwrap().len(), 3);
}

#[test]
fn folders_that_only_have_a_bundle_s_names_keep_their_meaning() {
    let scratch = Scratch::new();
    scratch.write_json("mine/providers/us-east-1.json", &named("Provided"));
    scratch.write_json("mine/resources/a.json", &named("Listed")).build("mine").warns_of_nothing();
    assert_eq!(scratch.built_types(), ["Listed", "Provided"]);
    assert!(!scratch.path("out/regions.json").exists());
}

#[test]
fn the_wheel_of_cfn_lint_is_a_source_without_a_warning() {
    let mut members = files();
    members.push(("version.json", b"{}".into()));
    members.push(("../AdditionalSpecs/Policies.json", b"{}".into()));
    let scratch = Scratch::new();
    for (package, wheel) in [("cfnlint", "cfn_lint-1.0-py3-none-any.whl"), ("other", "other.whl")] {
        let paths = members.iter().map(|(path, _)| format!("{package}/data/schemas/{path}").replace("schemas/../", ""));
        let paths = Vec::from_iter(paths);
        let contents = members.iter().map(|(_, content)| &**content);
        scratch.write_zip(wheel, &Vec::from_iter(paths.iter().map(String::as_str).zip(contents)));
    }
    scratch.build("cfn_lint-1.0-py3-none-any.whl").warns_of_nothing();
    assert_eq!(scratch.built_types(), ["Everywhere", "Other", "Thing"]);
    scratch.build("other.whl").exits(0).says("skipped 2 JSON files");
}
