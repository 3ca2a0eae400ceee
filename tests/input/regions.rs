//! Which source is which region, and what is written about where things exist.

use serde_json::json;

use crate::common::Scratch;
use crate::{THING, bytes, named, thing};

fn three_regions() -> Scratch {
    let scratch = Scratch::new();
    let small = bytes(&thing(json!({ "Name": { "type": "string", "description": "Common" } })));
    let large = bytes(&thing(json!({ "Size": {}, "Name": { "type": "string", "description": "Rare" } })));
    scratch
        .write_zip("all/us-east-1.zip", &[("thing.json", &small)])
        .write_zip("all/more.zip", &[("us-gov-west-1/thing.json", &small)])
        .write("all/eu-west-1/deep/thing.json", large)
        .write_json("all/eu-west-1/local.json", &named("Local"));
    scratch
}

#[test]
fn regions_json_and_the_report_say_where_things_exist() {
    let scratch = three_regions();
    scratch.write_json("private/p.json", &named("Private")).build("all private --emit report").warns_of_nothing();
    let all = json!(["eu-west-1", "us-east-1", "us-gov-west-1"]);
    let types = json!({
        "Example::Test::Local": { "regions": ["eu-west-1"], "properties": {} },
        "Example::Test::Private": { "regions": all, "properties": {} },
        THING: { "regions": all, "properties": { "/properties/Size": ["eu-west-1"] } },
    });
    assert_eq!(scratch.read_json("out/regions.json"), json!({ "formatVersion": 1, "regions": all, "types": types }));
    let entries = [("region-only-type", "/typeName"), ("region-only-property", "/properties/Size")];
    assert_eq!(scratch.region_entries(), entries.map(|(code, pointer)| (code.to_owned(), pointer.to_owned())));
    assert!(scratch.read("out/report.json").contains("the property exists only in eu-west-1"));
    assert_eq!(scratch.built()["properties"]["Name"]["description"], "Common");
}

#[test]
fn the_order_of_sources_changes_nothing() {
    let scratch = three_regions();
    scratch.build("all").exits(0);
    let merged = scratch.read("out/ir.json");
    scratch.build("all/us-east-1.zip all/more.zip all/eu-west-1").exits(0);
    assert_eq!(scratch.read("out/ir.json"), merged);
}

#[test]
fn region_picks_one_and_reads_no_other() {
    let scratch = three_regions();
    scratch.write("all/ap-south-1.zip", "broken").build("all --region us-east-1").warns_of_nothing();
    assert_eq!(scratch.built_types(), ["Thing"]);
    assert_eq!(scratch.read_json("out/regions.json")["regions"], json!(["us-east-1"]));
    scratch
        .build("all --region us-east-2")
        .exits(2)
        .says("no source has the region us-east-2; the sources have ap-south-1");
    scratch.build("all --region US_EAST_1").exits(2).says("did you mean `us-east-1`?");
}

#[test]
fn a_later_source_replaces_a_type_within_each_region() {
    let scratch = three_regions();
    let own = thing(json!({ "Own": {} }));
    scratch.write_json("own.json", &own).build("all own.json").exits(0);
    assert_eq!(scratch.built(), own);
    scratch.build("all own.json all/us-east-1.zip").exits(0);
    let properties = json!({ "/properties/Name": ["us-east-1"], "/properties/Own": ["eu-west-1", "us-gov-west-1"] });
    assert_eq!(scratch.read_json("out/regions.json")["types"][THING]["properties"], properties);
}

#[test]
fn without_regions_there_is_no_regions_json() {
    let scratch = three_regions();
    scratch.build("all").exits(0);
    let checked = scratch.write_json("a.json", &named("A")).build("a.json --check").exits(1);
    assert!(checked.stdout.contains("regions.json: is no longer generated"), "{}", checked.stdout);
    scratch.build("a.json").exits(0);
    assert!(!scratch.path("out/regions.json").exists());
    scratch.write("out/regions.json", "[]").build("a.json").exits(0);
    assert_eq!(scratch.read("out/regions.json"), "[]");
}

#[test]
fn a_name_that_may_mislead_gets_a_warning() {
    let scratch = three_regions();
    scratch.write_json("all/AP_SOUTH_1/a.json", &named("A")).write_json("my-app-2/b.json", &named("B"));
    scratch
        .build("all my-app-2 --region us-east-1")
        .exits(0)
        .says("all: `AP_SOUTH_1` is not a region's name, so its types are used for every region")
        .says("rename it `ap-south-1`")
        .says("`my-app-2` is treated as a region");
    scratch.write_json("Types_2026_12/c.json", &named("C")).build("Types_2026_12").warns_of_nothing();
}

#[test]
fn a_bad_file_in_one_region_costs_only_that_region() {
    let scratch = three_regions();
    scratch.write("all/eu-west-1/deep/thing.json", format!(r#"{{"typeName": "{THING}", "a": 1, "a": 2}}"#));
    scratch.build("all").exits(2);
    scratch.build("all --keep-going").exits(1).says("duplicate key");
    assert_eq!(scratch.read_json("out/regions.json")["types"][THING]["regions"], json!(["us-east-1", "us-gov-west-1"]));
}

#[test]
fn the_ir_file_is_the_registry_as_it_serializes() {
    let scratch = Scratch::new();
    scratch.write_json("in/us-east-1/a.json", &named("A")).write_json("in/eu-west-1/b.json", &named("B"));
    scratch.build("in --no-errata").exits(0);
    let mut input = cfnforge::Input::new([scratch.path("in")]);
    input.no_errata = true;
    let registry = cfnforge::load(&input).unwrap().registry;
    assert_eq!(scratch.read("out/ir.json"), serde_json::to_string_pretty(&registry).unwrap() + "\n");
}
