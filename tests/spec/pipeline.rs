//! The catalog, and the sinks that a build streams into.

use cfnforge::{BuildOptions, Catalog, DiffOptions, Emit, ExplainOptions, Input};
use serde_json::{Value, json};

use crate::common::{Scratch, schema};

const THING: &str = "Example::Test::Thing";

fn with_property(type_name: &str, name: &str) -> Value {
    schema(json!({ "typeName": type_name, "properties": { name: { "type": "string" } } }))
}

#[test]
fn a_catalog_lowers_a_type_when_asked_merged_or_for_one_region() {
    let scratch = Scratch::new();
    for (region, property) in [("eu-west-1", "West"), ("us-east-1", "East"), ("us-east-2", "East")] {
        scratch.write_json(&format!("in/{region}/a.json"), &with_property(THING, property));
    }
    scratch.write("in/eu-west-1/bad.json", r#"{"typeName": "Example::Test::Bad", "#);
    let catalog = Catalog::open(&Input::new([scratch.path("in")])).unwrap();
    assert_eq!(Vec::from_iter(catalog.regions_of("Example::Test::Bad")), ["eu-west-1"]);
    assert!(catalog.resource("Example::Test::Bad").unwrap_err().to_string().contains("bad.json:1:"));
    assert_eq!(catalog.resource(THING).unwrap().unwrap().root.fields.as_ref().unwrap().len(), 2);
    let in_region = |region| catalog.resource_in(THING, region).unwrap();
    assert_eq!(Vec::from_iter(in_region("eu-west-1").unwrap().root.fields.as_ref().unwrap().keys()), ["West"]);
    assert!(std::ptr::eq(in_region("us-east-1").unwrap(), in_region("us-east-2").unwrap()));
    assert!(in_region("ap-south-1").is_none());
    assert!(cfnforge::explain(&catalog, THING, &ExplainOptions::default()).unwrap().contains("West"));
}

#[test]
fn regions_with_one_schema_keep_their_own_imports() {
    let scratch = Scratch::new();
    for (region, longest) in [("eu-west-1", 1), ("us-east-1", 2)] {
        let importer = schema(json!({ "properties": { "Name": { "$ref": "common.json#" } } }));
        scratch.write_json(&format!("in/{region}/a.json"), &importer);
        scratch.write_json(&format!("in/{region}/common.json"), &json!({ "maxLength": longest }));
    }
    let catalog = Catalog::open(&Input::new([scratch.path("in")])).unwrap();
    let common = &catalog.resource_in(THING, "us-east-1").unwrap().unwrap().imports["common.json"];
    assert_eq!(common.constraints, [cfnforge::ir::Constraint::Bound(cfnforge::ir::Bound::MaxLength, 2.into())]);
}

#[test]
fn streaming_gives_the_files_and_losses_of_a_build_in_memory() {
    let scratch = Scratch::new();
    // More types than wait at once, on both sides of the spec's `Tag`.
    for number in 0..300 {
        let name = format!("{}::Test::T{number}", ["Early", "Zed"][number % 2]);
        let record = json!({ "type": "object", "properties": { "A": { "type": "string", "maxLength": number } } });
        scratch.write_json(
            &format!("in/{number}.json"),
            &schema(json!({ "typeName": name, "properties": { "R": record } })),
        );
    }
    let (input, mut options, mut losses) = (Input::new([scratch.path("in")]), BuildOptions::default(), Vec::new());
    options.emit = vec![Emit::Spec, Emit::Report];
    let catalog = Catalog::open(&input).unwrap();
    assert_eq!(cfnforge::build_into(&catalog, &options, scratch.path("out"), |loss| losses.push(loss)), Ok(5));
    let output = cfnforge::build(&cfnforge::load(&input).unwrap().registry, &options).unwrap();
    assert!(losses == output.losses() && losses.is_sorted() && losses.len() >= 300);
    output.files().for_each(|(path, text)| assert!(scratch.read(&format!("out/{path}")) == text, "{path}"));
    let spec = scratch.read_json("out/spec.json");
    assert!(spec["PropertyTypes"].as_object().unwrap().keys().position(|key| key == "Tag") == Some(150));
    assert_eq!(
        cfnforge::diff_sources(&Input::new([scratch.path("out/spec.json")]), &input, &DiffOptions::default())
            .unwrap()
            .report
            .changes,
        []
    );
}

#[test]
fn a_file_that_differs_anywhere_is_stale_and_rewritten_and_no_other_is_touched() {
    let scratch = Scratch::new();
    scratch.write_json("in/a.json", &with_property(THING, "Name")).run("build in --emit spec -o out").exits(0);
    let (spec, modified) = (scratch.read("out/spec.json"), || {
        scratch.path("out/spec.residue.json").metadata().unwrap().modified().unwrap()
    });
    let before = modified();
    for edited in
        [spec.clone() + "more", spec[..spec.len() - 3].to_owned(), spec.replace("Name", "Nome"), String::new()]
    {
        scratch.write("out/spec.json", edited).run("build in --emit spec -o out --check").exits(1);
        scratch.run("build in --emit spec -o out --force").exits(0);
        assert_eq!((scratch.read("out/spec.json"), modified()), (spec.clone(), before));
    }
}

#[test]
fn a_failure_while_streaming_or_moving_leaves_the_folder_as_it_was() {
    let scratch = Scratch::new();
    scratch.write_json("in/a.json", &with_property(THING, "Name")).write("in/z.json", r#"{"typeName": "Z::Z::Z", "#);
    scratch.run("build in -o new/out").exits(2).says("z.json:1:");
    assert!(!scratch.path("new").exists());

    scratch.run("build in/a.json -o out").exits(0);
    // A file stands where the last module's folder has to go, which shows only once others have been moved.
    scratch.write_json("in/b.json", &with_property("New::Test::Thing", "Name")).write("out/rust/src/zed", "");
    scratch.write_json("in/z.json", &with_property("Zed::Test::Thing", "Name"));
    let before = scratch.contents("out");
    scratch.run("build in -o out").exits(2).says("cannot be written");
    assert!(scratch.contents("out") == before);
}

#[cfg(unix)]
#[test]
fn links_and_modes_are_kept() {
    use std::os::unix::fs::{PermissionsExt, symlink};

    // On Linux this is another file system, to which nothing can be renamed.
    let elsewhere = tempfile::tempdir_in("/dev/shm").or_else(|_| tempfile::tempdir()).unwrap();
    let scratch = Scratch::new();
    scratch
        .write_json("in/a.json", &with_property(THING, "Name"))
        .write("real/report.md", "old")
        .write("kept.json", "old");
    let links = [
        ("out", "real".into()),
        ("real/spec.json", "../kept.json".into()),
        ("real/ir.json", elsewhere.path().join("absent.json")),
        ("real/rust", elsewhere.path().join("rust")),
    ];
    links.iter().for_each(|(link, target)| symlink(target, scratch.path(link)).unwrap());
    let modes = [("kept.json", 0o600), ("real/report.md", 0o444), ("real", 0o750)];
    for (path, mode) in modes {
        std::fs::set_permissions(scratch.path(path), PermissionsExt::from_mode(mode)).unwrap();
    }
    for (name, flags) in [(THING, "--force"), ("Other::Test::Thing", "")] {
        scratch.write_json("in/a.json", &with_property(name, "Name")).run(&format!("build in -o out {flags}")).exits(0);
        scratch.run("build in -o out --check").exits(0);
        assert!(
            scratch.read("kept.json").contains(name) && links.iter().all(|(link, _)| scratch.path(link).is_symlink())
        );
        for (path, mode) in modes {
            assert_eq!(scratch.path(path).metadata().unwrap().permissions().mode() & 0o777, mode);
        }
    }
    assert_eq!(std::fs::read_dir(&elsewhere).unwrap().count(), 2);
    symlink("spec.json", scratch.write("circle/x", "").path("circle/spec.json")).unwrap();
    scratch.run("build in -o circle").exits(2).says("form a circle");
}

#[cfg(unix)]
#[test]
fn behind_a_link_only_a_module_that_is_gone_is_removed() {
    for target in ["../../../moved", "moved"] {
        let scratch = Scratch::new();
        let real = scratch.path("out/rust/src").join(target);
        scratch.write("out/rust/src/own.rs", "").write_json("in/a.json", &with_property(THING, "Name"));
        std::fs::create_dir(&real).unwrap();
        std::os::unix::fs::symlink(target, scratch.path("out/rust/src/example")).unwrap();
        scratch.write_json("in/b.json", &with_property("Example::Test::Gone", "Name")).run("build in -o out").exits(0);
        assert!(real.join("test/gone.rs").is_file());

        scratch.run("build in/a.json -o out --check").exits(1);
        scratch.run("build in/a.json -o out").exits(0);
        assert!(!real.join("test/gone.rs").exists() && real.join("test/thing.rs").is_file(), "{target}");
        scratch.run("build in/a.json -o out --check").exits(0);
    }

    let scratch = Scratch::new();
    scratch.write("out/rust/src/own.rs", "").write_json("in/a.json", &with_property(THING, "Name"));
    scratch.run("build in -o shared/other --emit rust,typescript").exits(0);
    std::os::unix::fs::symlink("../../../shared", scratch.path("out/rust/src/example")).unwrap();
    let before = scratch.contents("shared/other");
    scratch.run("build in -o out").exits(0);
    assert!(scratch.contents("shared/other") == before);
}

#[test]
fn diff_names_a_bad_schema_whatever_else_is_wrong() {
    let scratch = Scratch::new();
    for side in ["good", "bad", "worse"] {
        scratch.write_json(&format!("{side}/a.json"), &with_property(THING, side));
    }
    scratch.write("bad/b.json", r#"{"typeName": "Z::Z::B", "#).write("worse/c.json", r#"{"typeName": "Z::Z::C", "#);
    scratch.run("build good -o release --emit spec").exits(0);
    scratch.write("release/model.json", "{");
    for (arguments, other) in [
        ("bad worse", "c.json:1:"),
        ("bad release", "model.json:1:"),
        ("release bad", "model.json:1:"),
        ("good bad --exclude Z::*", ""),
        ("good bad --include No::*", ""),
    ] {
        let said = scratch.run(&format!("diff {arguments}")).exits(2).says("b.json:1:").says(other).stderr;
        assert!(!said.contains("--keep-going"), "{said}");
    }
}
