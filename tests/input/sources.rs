//! Files, folders and zips, as people save them and as they go wrong.

use std::io::Write;

use serde_json::json;

use crate::common::{self, Scratch};
use crate::{bytes, named, thing};

pub fn gzip(content: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    encoder.write_all(content).unwrap();
    encoder.finish().unwrap()
}

/// A text as Windows and its tools save it.
pub fn encodings(text: &str) -> [Vec<u8>; 4] {
    let marked = format!("\u{feff}{}", text.replace('\n', "\r\n"));
    let utf16 = |to_bytes: fn(u16) -> [u8; 2]| marked.encode_utf16().flat_map(to_bytes).collect();
    [text.replace('\n', "\r\n").into(), marked.clone().into(), utf16(u16::to_le_bytes), utf16(u16::to_be_bytes)]
}

#[test]
fn every_packaging_gives_the_same_bytes() {
    let schema = thing(json!({ "Name": { "type": "string", "description": "Größe, in €" } }));
    let text = serde_json::to_string_pretty(&schema).unwrap();
    let scratch = Scratch::new();
    let [crlf, marked, little_endian, big_endian] = encodings(&text);
    scratch
        .write("clean.json", &text)
        .write("crlf.json", crlf)
        .write("marked.json", marked)
        .write("little.json", little_endian)
        .write("big.json", big_endian)
        .write("no-extension", &text)
        .write("packed/thing.json.gz", gzip(text.as_bytes()))
        .write("mes schémas/été 2026/THING.JSON", &text)
        .write("mes schémas/.git/stray.json", "{")
        .write("mes schémas/notes.txt", "{")
        .write_json("described.json", &json!({ "TypeName": crate::THING, "Type": "RESOURCE", "Schema": text }))
        .write_json("queried.json", &json!(text))
        .write_json("expanded.json", &json!({ "TypeName": crate::THING, "Schema": schema }))
        .write_zip("download", &[("thing.json", text.as_bytes())])
        .write_zip("zips/Windows.ZIP", &[("top\\THING.JSON", text.as_bytes())])
        .write_zip("mac.zip", &[("tôp/thing.json", text.as_bytes()), ("__MACOSX/tôp/._thing.json", b"\0\x05\x16\x07")]);
    scratch.build("clean.json").exits(0);
    assert_eq!(scratch.built(), schema);
    let clean = scratch.read("out/ir.json");
    let files = "crlf.json,marked.json,little.json,big.json,no-extension,described.json,queried.json,expanded.json";
    for source in files.split(',').chain(["packed", "mes schémas", "download", "zips", "mac.zip"]) {
        scratch.run_with(["build", source, "--emit", "ir", "-o", "other"]).warns_of_nothing();
        assert_eq!(scratch.read("other/ir.json"), clean, "{source}");
    }
}

#[test]
fn a_later_source_replaces_a_type() {
    let scratch = Scratch::new();
    let (old, new) = (thing(json!({ "Old": {} })), thing(json!({ "New": {} })));
    scratch.write_json("both/a.json", &old).write_json("both/b.json", &new);
    scratch.build("both/b.json both/a.json").warns_of_nothing();
    assert_eq!(scratch.built(), old);
    scratch.build("both").exits(0).says("b.json: replaces both");
    assert_eq!(scratch.built(), new);
}

fn with_bad_files() -> Scratch {
    let scratch = Scratch::new();
    let described = json!({ "TypeName": "A::B::C", "Schema": "{\n\"typeName\": }" });
    scratch
        .write_json("in/good.json", &named("Good"))
        .write("in/comma.json", "{\n  \"typeName\": \"A::B::C\",\n}")
        .write("in/name.json", "{\n  \"typeName\": \"../up\"\n}")
        .write("in/twice.json", "{\"typeName\": \"A::B::D\",\n\"title\": 1, \"title\": 2}")
        .write("in/latin.json", b"{\"description\": \"caf\xe9\", \"typeName\": \"A::B::C\"}")
        .write("in/a-b-empty.json", "")
        .write_json("in/described.json", &described)
        .write_json("in/case.json", &json!({ "TypeName": "A::B::E", "primaryIdentifier": [] }))
        .write("in/cut.zip", b"PK\x03\x04")
        .write_zip("in/all.zip", &[("one.json", b"{1"), ("two.json", b"{1")]);
    scratch
}

#[test]
fn one_run_names_every_bad_file_and_writes_nothing() {
    let scratch = with_bad_files();
    (scratch.build("in absent").exits(2))
        .says("comma.json:3:1: malformed JSON: trailing comma")
        .says("name.json:2:15: `../up` is an invalid type name")
        .says("twice.json:2:19: duplicate key `title`")
        .says("latin.json:1:21: is not UTF-8 text")
        .says("empty.json:1:1: is empty")
        .says("described.json: inside `Schema`, at its line 2, column 13: malformed JSON")
        .says("rename `TypeName` to `typeName`")
        .says("cut.zip: is not a readable zip")
        .says("all.zip/one.json:1:2")
        .says("all.zip/two.json:1:2")
        .says("absent: does not exist");
    assert!(!scratch.path("out").exists());
}

#[test]
fn what_only_looks_like_json_gets_a_hint() {
    let scratch = Scratch::new();
    for (content, hint) in [
        ("```json\n{}\n```", "remove the Markdown fence"),
        ("<!doctype html>", "HTML or XML"),
        ("{\"maximum\": Infinity}", "only finite numbers"),
        ("{ // why\n}", "JSON has no comments"),
        ("{“typeName”: 1}", "straight double quotes"),
        ("{\u{a0}}", "not an ordinary space"),
    ] {
        scratch.write("a.json", content).build("a.json").exits(2).says(hint);
    }
}

#[test]
fn a_bad_schema_is_named_whether_or_not_it_is_used_and_replaces_no_good_one() {
    let deep = format!("{}{}}}", "[".repeat(200), "]".repeat(200));
    for ending in ["{", "1,}", "1, \"title\": 2}", "1e999}", "\"\\ud83c\"}", &deep] {
        let (scratch, bad) = (Scratch::new(), format!("{{\"typeName\": \"Example::Test::Bad\",\n\"title\": {ending}"));
        scratch.write_json("good.json", &named("Good")).write_json("whole.json", &named("Bad")).write("bad.json", &bad);
        scratch.write("us-east-1/bad.json", &bad).write("eu-west-1/bad.json", &bad);
        for arguments in ["good.json bad.json", "good.json bad.json --exclude *::Bad", "bad.json whole.json"] {
            let run = scratch.build(arguments).exits(2);
            assert_eq!(run.stderr.matches("bad.json:2:").count(), 1, "{}", run.stderr);
        }
        scratch.build("us-east-1 eu-west-1").exits(2).says("us-east-1/bad.json:2:").says("eu-west-1/bad.json:2:");
        scratch.run("diff bad.json bad.json").exits(2).says("bad.json:2:");
        scratch.build("whole.json bad.json --keep-going").exits(1).says("Left out 1 bad file");
        assert_eq!(scratch.built_types(), ["Bad"]);
    }
}

#[test]
fn keep_going_builds_the_rest() {
    let scratch = with_bad_files();
    scratch.build("in --keep-going").exits(1).says("comma.json:3:1");
    assert_eq!(scratch.built_types(), ["Good"]);
    scratch.build("in/comma.json --keep-going").exits(2);
}

#[test]
fn other_json_is_skipped_in_a_folder_and_refused_by_name() {
    let scratch = Scratch::new();
    let hook = json!({ "typeName": "Example::Test::Guard", "handlers": { "preCreate": {} } });
    scratch.write_json("in/a.json", &named("A")).write_json("in/hook.json", &hook).write("in/list.json", "[]");
    scratch.write_json("in/package.json", &json!({ "name": "x" })).write_zip("in/outer.zip", &[("inner.zip", b"PK")]);
    (scratch.build("in").exits(0))
        .says("skipped 3 JSON files that are not resource schemas: in/hook.json, in/list.json and in/package.json")
        .says("inner.zip: skipped, because it is a zip inside a zip");
    assert_eq!(scratch.built_types(), ["A"]);
    scratch.build("in/hook.json").exits(2).says("hook.json: is not a resource schema: it is a hook");
    scratch.build("in/a.json in/package.json").exits(2).says("package.json: is not a resource schema");
    scratch.write("spec.json", r#"{"ResourceTypes": {}}"#).build("spec.json").exits(2).says("it is a legacy spec");
}

#[test]
fn no_schemas_is_an_error() {
    let scratch = Scratch::new();
    scratch.write("empty/notes.txt", "").write_json("a.json", &named("A"));
    scratch.build("empty").exits(2).says("no resource schemas in empty");
    scratch.build("a.json empty").exits(0).says("empty: holds no .json file");
    scratch.build("").exits(2).says("no source was given").says("cfnforge fetch");
    scratch.build("a.json --exclude *").exits(2).says("the filters drop every type");
}

#[test]
fn globs_select_types() {
    let scratch = Scratch::new();
    for name in ["Apple", "Apricot", "Pear"] {
        scratch.write_json(&format!("in/{name}.json"), &named(name));
    }
    scratch.build("in --include *::Ap* --exclude *cot").warns_of_nothing();
    assert_eq!(scratch.built_types(), ["Apple"]);
    scratch.build("in --exclude Example::Test::Paer").exits(0).says("did you mean `Example::Test::Pear`?");
    scratch.build("in --include Example::Test").exits(2).says("did you mean `Example::Test::*`?");
    scratch.build("in --include [").exits(2).says("`[` is not a valid glob");
}

#[test]
fn a_module_is_a_type() {
    let scratch = Scratch::new();
    scratch.write_json("m.json", &common::schema(json!({ "typeName": "Example::Test::Site::MODULE" })));
    scratch.build("m.json").warns_of_nothing();
    assert_eq!(scratch.built_types(), ["Site"]);
}

#[cfg(unix)]
#[test]
fn harmless_links_are_passed_over() {
    let scratch = Scratch::new();
    scratch.write_json("in/a.json", &named("A"));
    let link = |target: &str, name: &str| std::os::unix::fs::symlink(target, scratch.path(name)).unwrap();
    link(".", "in/loop");
    link("gone", "in/result");
    link("gone", "in/.#a.json");
    scratch.build("in").warns_of_nothing();
    link("gone", "in/b.json");
    scratch.build("in").exits(2).says("b.json: does not exist");
}

#[cfg(unix)]
#[test]
fn a_pipe_is_a_source() {
    let scratch = Scratch::new();
    let (reader, mut writer) = std::io::pipe().unwrap();
    writer.write_all(&bytes(&named("Piped"))).unwrap();
    drop(writer);
    common::Run::of(scratch.command().args(["build", "/dev/stdin", "--emit", "ir", "-o", "out"]).stdin(reader))
        .exits(0);
    assert_eq!(scratch.built_types(), ["Piped"]);
}

#[test]
fn a_zip_with_two_files_of_one_name_is_refused() {
    let scratch = Scratch::new();
    scratch.write_zip("all.zip", &[("one.json", &bytes(&named("A"))), ("two.json", &bytes(&named("B")))]);
    let mut zip = std::fs::read(scratch.path("all.zip")).unwrap();
    while let Some(at) = zip.windows(8).position(|window| window == b"two.json") {
        zip[at..at + 8].copy_from_slice(b"one.json");
    }
    scratch.write("all.zip", zip).build("all.zip").exits(2).says("two files of the same name");
}
