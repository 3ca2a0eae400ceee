//! `cfnforge.toml`, and the cache as a source.

use serde_json::json;

use crate::common::{Run, Scratch};
use crate::{THING, bytes, named, thing};

const CONFIG: &str = r#"
sources = ["schémas"]
overrides = ["patches/o.json"]
regions = ["us-east-1"]
exclude = ["*::Dropped"]
"#;

fn project() -> Scratch {
    let scratch = Scratch::new();
    let patch = json!([{ "op": "add", "path": "/title", "value": "Patched" }]);
    scratch
        .write("cfnforge.toml", CONFIG)
        .write_json("schémas/thing.json", &thing(json!({})))
        .write_json("schémas/us-east-1/dropped.json", &named("Dropped"))
        .write_json("schémas/eu-west-1/european.json", &named("European"))
        .write_json("patches/o.json", &json!({ "Patches": { THING: patch } }));
    scratch
}

#[test]
fn the_file_is_found_from_below_and_its_paths_are_its_own() {
    let scratch = project();
    scratch.write("a/b/keep", "");
    for content in crate::sources::encodings(CONFIG) {
        scratch.write("cfnforge.toml", content);
        let arguments = ["build", "--emit", "ir", "-o", "../../out"];
        Run::of(scratch.command().current_dir(scratch.path("a/b")).args(arguments)).warns_of_nothing();
        assert_eq!(scratch.built_types(), ["Thing"]);
        assert_eq!(scratch.built()["title"], "Patched");
    }
}

#[test]
fn flags_win() {
    let scratch = project();
    scratch.write("none.json", "{}").build("--region eu-west-1 --overrides none.json").exits(0);
    assert_eq!(scratch.built_types(), ["European", "Thing"]);
    assert_eq!(scratch.built().get("title"), None);
    scratch.build("--exclude *::Thing").exits(0);
    assert_eq!(scratch.built_types(), ["Dropped"]);
    scratch.build("schémas/eu-west-1").exits(0);
    assert_eq!(scratch.built_types(), ["European"]);
    scratch.build("schémas --no-config").exits(0);
    assert_eq!(scratch.built_types(), ["Dropped", "European", "Thing"]);
    scratch.write("schémas/other.toml", "sources = ['us-east-1']").build("--config schémas/other.toml").exits(0);
    assert_eq!(scratch.built_types(), ["Dropped"]);
}

#[test]
fn a_fault_is_an_error_with_its_place() {
    let scratch = project();
    let refuses = |content: &str| scratch.write("cfnforge.toml", content).build("schémas").exits(2);
    refuses("\nsource = []").says("cfnforge.toml:2:1: unknown key `source`").says("did you mean `sources`?");
    refuses("crate_name = 'x'").says("did you mean `crate-name`?");
    refuses("emit = ['spek']").says("did you mean `spec`?");
    refuses("emit = []").says("cfnforge.toml:1:8: `emit` lists no output");
    refuses("\ndeny = ['note', 'lost-typ']").says("cfnforge.toml:2:17: cannot deny").says("did you mean `lost-type`?");
    refuses("sources = 'schémas'").says("cfnforge.toml:1:11").says("write a list");
    refuses(r#"sources = ["C:\schemas"]"#).says("in single quotes");
    refuses("```toml\n```").says("remove the Markdown fence");
    refuses("regions = ['virginia']").says("cfnforge.toml: `virginia` is not a region's name");
    scratch.build("--config absent.toml").exits(2).says("absent.toml: does not exist");
}

#[test]
fn the_cache_serves_when_nothing_else_does() {
    let scratch = Scratch::new();
    scratch
        .write_zip(".cache/us-east-1.zip", &[("a.json", &bytes(&named("American")))])
        .write_zip(".cache/eu-west-1.zip", &[("e.json", &bytes(&named("European")))])
        .write_json("private/p.json", &named("Private"));
    let types = |arguments: &str| {
        scratch.build(arguments).warns_of_nothing();
        scratch.built_types().join(" ")
    };
    assert_eq!(types(""), "American European");
    assert_eq!(types("--region eu-west-1"), "European");
    assert_eq!(types("us-east-1 private"), "American Private");
    scratch.run("diff us-east-1 eu-west-1").exits(1);
    scratch.build("us-west-2").exits(2).says("run `cfnforge fetch us-west-2`");
    scratch.build("--region us-west-2").exits(2).says("run `cfnforge fetch us-west-2`");
    scratch.build("--region ../x").exits(2).says("is not a region's name");

    scratch.write("cfnforge.toml", "sources = ['eu-west-1', 'us-west-2', 'private']");
    assert_eq!(types("--region eu-west-1"), "European Private");
    scratch.write_json("us-east-1/l.json", &named("Local"));
    assert_eq!(types("us-east-1"), "Local");
}
