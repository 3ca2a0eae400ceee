//! Input past a limit is refused, with the file and the limit.

use serde_json::{Value, json};

use crate::common::{self, Scratch, deadline};
use crate::overrides::patch;
use crate::sources::gzip;
use crate::{THING, thing};

/// Gzip streams may follow each other, so a bomb is cheap to make.
fn spaces(mebibytes: usize) -> Vec<u8> {
    gzip(&vec![b' '; 1 << 20]).repeat(mebibytes)
}

/// Makes the central directory of a zip state this size for each member.
fn declare_size(scratch: &Scratch, path: &str, size: u32) {
    let mut zip = std::fs::read(scratch.path(path)).unwrap();
    for start in 0..zip.len() {
        if zip[start..].starts_with(b"PK\x01\x02") {
            zip[start + 24..start + 28].copy_from_slice(&size.to_le_bytes());
        }
    }
    scratch.write(path, zip);
}

#[test]
fn a_gzip_bomb_is_refused_as_any_kind_of_file() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    scratch.write("bomb.json.gz", spaces(4096)).write_json("a.json", &thing(json!({})));
    scratch.build("bomb.json.gz").exits(2).says("bomb.json.gz: is larger than the limit of 32 MiB");
    scratch.build("a.json --overrides bomb.json.gz").exits(2).says("bomb.json.gz: is larger than the limit of 32 MiB");
    scratch.write("cfnforge.toml", spaces(2)).build("a.json").exits(2).says("is larger than the limit of 1 MiB");
}

#[test]
fn a_zip_is_held_to_its_limits() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    scratch.write_zip("a.zip", &[("a.json", b"{}"), ("b.json", b"[]")]);
    declare_size(&scratch, "a.zip", 600 << 20);
    scratch.build("a.zip").exits(2).says("a.zip: unpacks to more than the limit of 1024 MiB");
    declare_size(&scratch, "a.zip", 33 << 20);
    scratch.build("a.zip").exits(2).says("a.zip/a.json: is larger than the limit of 32 MiB");
}

#[test]
fn many_small_bombs_count_together() {
    let _deadline = deadline();
    let (scratch, bomb) = (Scratch::new(), spaces(33));
    for index in 0..100 {
        scratch.write(&format!("in/{index}.json.gz"), [gzip(index.to_string().as_bytes()), bomb.clone()].concat());
    }
    let run = scratch.build("in").exits(2);
    assert_eq!(run.stderr, "error: in: makes the sources exceed the limit of 1024 MiB, unpacked\n");
}

#[test]
fn deep_and_crowded_json_is_refused() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    let with = |value: String| format!(r#"{{"typeName": "{THING}", "default": {value}}}"#);
    scratch.write("deep.json", with("[".repeat(100_000) + &"]".repeat(100_000)));
    scratch.build("deep.json").exits(2).says("deep.json:1:").says("nested deeper than the limit of 128 levels");
    scratch.write("wide.json", with(format!("[{}0]", "0,".repeat(1_000_000))));
    scratch.build("wide.json").exits(2).says("more than the limit of 1,000,000 values");
}

#[test]
fn what_is_built_from_the_deepest_schema_can_be_read_again() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    for (open, close) in [("{\"not\":", "}"), ("{\"items\":", "}"), ("[", "]")] {
        let keyword = if open == "[" { "default" } else { "not" };
        let nested = |levels: usize| {
            let inner = format!("{}true{}", open.repeat(levels - 3), close.repeat(levels - 3));
            format!(r#"{{"typeName":"{THING}","properties":{{"A":{{"{keyword}":{inner}}}}}}}"#)
        };
        scratch.write("past.json", nested(129)).build("past.json").exits(2).says("deeper than the limit of 128");
        scratch.write("deepest.json", nested(128)).run("build deepest.json -o out").exits(0);
        scratch.run("lift out/spec.json -o lifted").exits(0);
        assert_eq!(scratch.read("lifted/example-test-thing.json").replace([' ', '\n'], ""), nested(128));
        assert_eq!(cfnforge::read_ir(scratch.path("out/ir.json")).unwrap().resources.len(), 1);
    }
}

#[test]
fn patches_cannot_double_or_deepen_a_schema_without_end() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    scratch.write_json("in/thing.json", &thing(json!({})));
    let doubling = (0..60).map(|index| json!({ "op": "copy", "from": "", "path": format!("/copy{index}") }));
    patch(&scratch, doubling.collect())
        .exits(2)
        .says("o.json:")
        .says("makes the patches write more than the limit of 32 MiB");

    let add = |level: usize| json!({ "op": "add", "path": "/not".repeat(level), "value": {} });
    patch(&scratch, (1..200).map(add).collect()).exits(2).says("deeper than the limit of 128 levels");
    let wrap = [
        json!({ "op": "add", "path": "/box", "value": {} }),
        json!({ "op": "move", "from": "/properties", "path": "/box/not" }),
        json!({ "op": "move", "from": "/box", "path": "/properties" }),
    ];
    patch(&scratch, wrap.iter().cycle().take(900).cloned().collect()).exits(2).says("deeper than the limit of 128");
}

#[test]
fn a_pattern_that_backtracks_without_end_is_refused() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    scratch.write_json("a.json", &crate::named(&"a".repeat(60)));
    scratch.write_json("o.json", &json!({ "ExcludeResourceTypes": [r"((.|.)+)+\1!"] }));
    scratch.build("a.json --overrides o.json").exits(2).says("cannot be matched");
}

/// A ring of definitions, each of which refers to the next twice.
fn ring(prefix: &str, length: usize) -> Value {
    let next = |index: usize| json!({ "$ref": format!("#/definitions/{prefix}{}", (index + 1) % length) });
    let definition =
        |index| (format!("{prefix}{index}"), json!({ "properties": { "A": next(index), "B": next(index) } }));
    common::schema(
        json!({ "properties": { "Root": next(0) }, "definitions": (0..length).map(definition).collect::<Value>() }),
    )
}

#[test]
fn definitions_that_double_merge_in_linear_space() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    scratch.write_json("in/aa-east-1/t.json", &ring("A", 60)).write_json("in/bb-east-1/t.json", &ring("B", 60));
    scratch.build("in").exits(0);
    assert_eq!(scratch.built(), ring("A", 60));
}

#[test]
fn definitions_that_multiply_across_regions_are_refused() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    for length in [97, 101, 103, 107] {
        scratch.write_json(&format!("in/aa-east-{length}/t.json"), &ring("A", length));
        scratch.write_json(&format!("in/bb-east-{length}/t.json"), &ring(&format!("B{length}x"), length));
    }
    scratch
        .build("in")
        .exits(2)
        .says("t.json: merging this type's regions takes more work than the limit of 32 times their size");
}

#[test]
fn regions_are_counted() {
    let _deadline = deadline();
    let scratch = Scratch::new();
    (0..300).for_each(|number| _ = scratch.write_json(&format!("in/aa-east-{number}/t.json"), &thing(json!({}))));
    scratch.build("in").exits(2).says("in: makes the sources exceed the limit of 256 regions");
}
