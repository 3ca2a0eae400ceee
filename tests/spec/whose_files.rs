//! Which files a command may replace or remove in its output folder.

use serde_json::json;

use crate::common::{Run, Scratch, repository, schema};
use crate::support::*;

const ALL: &str = "--emit spec,report,ir,model,rust,typescript,template-schema";

fn two_versions() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_json("old/a.json", &schema(json!({ "properties": { "Name": string() } })));
    scratch.write_json("old/b.json", &schema(json!({ "typeName": "Example::Other::Thing" })));
    scratch.write_json("new/a.json", &schema(json!({ "properties": { "Size": integer() } })));
    scratch
}

#[track_caller]
fn refuses(scratch: &Scratch, command: &str, cause: &str) {
    let before = scratch.contents("");
    scratch.run(command).exits(2).says(cause);
    assert!(scratch.contents("") == before, "`{command}` has changed something");
}

#[test]
fn a_users_own_file_stops_every_command_until_it_is_forced() {
    for (command, file) in [
        ("build old", "report.md"),
        ("build old", "rust/src/lib.rs"),
        ("build old --emit model", "model.json"),
        ("lift first/spec.json", "example-test-thing.json"),
        ("correct first/spec.json new", "spec.json"),
    ] {
        let (scratch, command, file) = (two_versions(), format!("{command} -o out"), format!("out/{file}"));
        scratch.write(&file, "mine").run("build old --emit spec -o first").exits(0);
        refuses(&scratch, &command, &format!("{file}: is not a file that cfnforge is known to have written"));
        scratch.run(&format!("{command} --force")).exits(0);
        assert_ne!(scratch.read(&file), "mine");
        scratch.run(&command).exits(0);
    }
}

#[test]
fn an_edited_file_is_neither_replaced_nor_removed() {
    for (file, fate) in [
        ("rust/Cargo.toml", "replaced"),
        ("typescript/package.json", "replaced"),
        ("rust/src/example/other/thing.rs", "removed"),
        ("typescript/lib/example-other.js", "removed"),
    ] {
        let (scratch, file, again) = (two_versions(), format!("out/{file}"), format!("build new {ALL} -o out"));
        scratch.run(&format!("build old {ALL} -o out")).exits(0);
        scratch.write(&file, scratch.read(&file) + " ");
        refuses(&scratch, &again, &format!("{file}: has been edited since cfnforge wrote it, and would be {fate}"));
        // An output that the run does not write is none of its business.
        scratch.run("build new --emit spec -o out").exits(0);
        scratch.run(&format!("{again} --force")).exits(0);
        scratch.run(&format!("{again} --check")).exits(0);
    }
}

#[test]
fn line_ends_and_deleted_files_are_no_edits_and_a_copy_is_the_users() {
    let scratch = two_versions();
    scratch.run(&format!("build old {ALL} -o out")).exits(0);
    for (path, text) in scratch.contents("out") {
        text.inspect(|text| _ = scratch.write(&format!("out/{path}"), text.replace('\n', "\r\n")));
    }
    scratch.write("out/report.md", format!("\u{feff}{}", scratch.read("out/report.md")));
    std::fs::remove_file(scratch.path("out/ir.json")).unwrap();
    let copy = scratch.read("out/rust/src/example/other/thing.rs");
    scratch.write("out/rust/src/example/other/mine.rs", &copy);

    scratch.run(&format!("build new {ALL} -o out")).exits(0);
    scratch.run(&format!("build new {ALL} -o out --force")).exits(0);
    scratch.run(&format!("build new {ALL} -o out --check")).exits(0);
    assert_eq!(scratch.read("out/rust/src/example/other/mine.rs"), copy);
    assert!(!scratch.path("out/rust/src/example/other/thing.rs").exists());
}

#[test]
fn no_command_writes_over_an_input_even_when_forced() {
    let scratch = two_versions();
    scratch.run("build old --emit spec -o out").exits(0);
    scratch.write("in/report.json", scratch.read("old/a.json")).write("patch/ir.json", "{}");
    scratch.write("example-test-thing.json", scratch.read("out/spec.json"));
    scratch.write("t.yaml", format!("Resources: {{A: {{Type: {THING}}}}}"));
    for command in [
        "build in -o in --force",
        "build old --overrides patch/ir.json -o patch --force",
        "build new --baseline out/spec.json -o ./out --force",
        "correct out/spec.json new -o out --force",
        "lift example-test-thing.json -o . --force",
        "convert t.yaml --to yaml -o old/../t.yaml",
        "convert t.yaml --to rust -s old -o old/a.json",
    ] {
        refuses(&scratch, command, "is an input of this command");
    }
    // The other files beside the schemas are no inputs.
    scratch.run("build new -o new").exits(0);
    scratch.run("build new -o new --spec-version 2").exits(0);
}

#[test]
fn convert_takes_a_dash_for_standard_output_and_leaves_no_record() {
    let scratch = Scratch::new();
    scratch.write("t.yaml", "Resources: {}");
    assert_eq!(scratch.run("convert t.yaml --to json -o -").exits(0).json(), json!({ "Resources": {} }));
    scratch.run("convert t.yaml --to json -o t.json").exits(0);
    assert_eq!(Vec::from_iter(scratch.contents("").into_keys()), ["", "t.json", "t.yaml"]);
}

#[test]
fn a_stored_record_of_version_1_is_understood_and_a_damaged_one_is_named() {
    let (scratch, stored) = (two_versions(), include_str!("stored/v1/record.json"));
    let with_record = |record: &str| {
        scratch.write("out/.cfnforge-record", record).write("out/spec.json", "settled\r\n");
        scratch.write("out/spec.residue.json", "moved\n").write("out/regions.json", "not yet moved\n");
    };
    let command = "build new --emit spec -o out";
    with_record(stored);
    scratch.run(command).exits(0);
    assert!(!scratch.path("out/regions.json").exists());
    for (damaged, cause) in [
        (format!("<<<<<<< HEAD\n{stored}"), ".cfnforge-record:1:1"),
        (stored.replace(": 1", ": 2"), "has format version 2"),
        (stored.replace("regions.json", "rust/../../old/a.json"), "lies outside"),
    ] {
        with_record(&damaged);
        refuses(&scratch, command, cause);
        scratch.run(&format!("{command} --force")).exits(0);
    }
}

/// The stored folder is what version 0.1.0 built from `old`, less the runtimes and with the longest files cut short.
fn folder_without_a_record() -> Scratch {
    let scratch = two_versions();
    let stored: std::collections::BTreeMap<String, String> =
        serde_json::from_slice(&std::fs::read(repository("tests/spec/stored/v1/folder.json")).unwrap()).unwrap();
    stored.iter().for_each(|(path, text)| _ = scratch.write(&format!("out/{path}"), text));
    scratch
}

#[test]
fn a_folder_from_before_the_record_is_recognised() {
    let scratch = folder_without_a_record();
    let copies = [
        ("rust/src/example/other/thing.rs", "rust/src/mine.rs"),
        ("typescript/lib/example-other.js", "typescript/lib/my-own.js"),
    ];
    for (original, copy) in copies {
        scratch.write(&format!("out/{copy}"), scratch.read(&format!("out/{original}")));
    }
    // The first run records the files of the other outputs too.
    scratch.run("build new --emit spec -o out").exits(0);
    scratch.run(&format!("build new {ALL} -o out")).exits(0);
    for (original, copy) in copies {
        assert!(!scratch.path(&format!("out/{original}")).exists() && scratch.path(&format!("out/{copy}")).exists());
    }
}

#[test]
fn edits_to_what_has_a_fixed_form_in_such_a_folder_are_noticed() {
    for (file, from, to) in [
        ("rust/Cargo.toml", "[package]\n", "[package]\nlicense = \"MIT\"\n"),
        ("rust/Cargo.toml", "0.1.0", "2.0.0"),
        ("typescript/package.json", "0.1.0", "2.0.0"),
        ("rust/src/lib.rs", "pub mod example;", "pub mod example;\npub mod mine;"),
        ("vscode-settings.json", "]\n}", "],\"editor.tabSize\":2}"),
        ("spec.json", "\"Name\"", "\"Title\""),
    ] {
        let (scratch, file) = (folder_without_a_record(), format!("out/{file}"));
        scratch.write(&file, scratch.read(&file).replace(from, to));
        refuses(&scratch, &format!("build new {ALL} -o out"), &file);
    }
}

#[test]
fn a_folder_that_was_copied_without_its_record_is_recognised() {
    let scratch = two_versions();
    scratch
        .write_json("old/c.json", &serde_json::from_str(include_str!("../../specs/example-events-rule.json")).unwrap());
    scratch.write("new/c.json", scratch.read("old/c.json").replace("Where events go", "The destination"));
    for version in ["old", "new"] {
        scratch.run(&format!("build {version} {ALL} -o out")).exits(0);
        scratch.run("lift out/spec.json -o lifted").exits(0);
        scratch
            .run_with([
                "correct".as_ref(),
                repository("examples/legacy-spec.json").as_os_str(),
                version.as_ref(),
                "-ocorrected".as_ref(),
            ])
            .exits(0);
        for folder in ["out", "lifted", "corrected"] {
            std::fs::remove_file(scratch.path(&format!("{folder}/.cfnforge-record"))).unwrap();
        }
    }
    // A schema that a person wrote is not taken for a lifted one, although it has the same name.
    scratch.write("lifted/example-events-rule.json", scratch.read("old/c.json"));
    refuses(&scratch, "lift out/spec.json -o lifted", "example-events-rule.json: is not a file that");
}

#[test]
fn the_library_keeps_the_same_rules() {
    let scratch = two_versions();
    scratch.write("out/spec.json", "mine");
    let registry = cfnforge::load(&cfnforge::Input::new([scratch.path("old")])).unwrap().registry;
    let mut output = cfnforge::build(&registry, &options(&[cfnforge::Emit::Spec])).unwrap();
    assert!(output.write_to(scratch.path("out")).unwrap_err().to_string().contains("spec.json: is not a file that"));
    output.set_force(true);
    output.write_to(scratch.path("out")).unwrap();
    Run::of(scratch.command().args(["build", "new", "--emit", "spec", "-o", "out"])).exits(0);
}
