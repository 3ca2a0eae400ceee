//! A compatible build that is killed at any step of its final moves, and the run after it.
#![cfg(all(target_os = "linux", target_env = "gnu"))]

use std::process::Command;

use serde_json::json;

use crate::common::{Contents, Run, Scratch, repository, schema};
use crate::support::*;

const BUILD: &str = "--emit spec,report,rust -o out --compatible-with out";

/// Two weeks between which a property and a type go, and others come.
fn two_weeks() -> Scratch {
    let scratch = Scratch::new();
    for (week, property, other) in [("first", "Old", "Early::Test::Thing"), ("second", "New", "Late::Test::Thing")] {
        scratch.write_json(&format!("{week}/a.json"), &schema(json!({ "properties": { property: string() } })));
        scratch.write_json(&format!("{week}/b.json"), &schema(json!({ "typeName": other })));
    }
    let mut compiler = Command::new(std::env::var_os("RUSTC").unwrap_or("rustc".into()));
    compiler.args(["--edition=2024", "--crate-type=cdylib", "-Dwarnings", "-o"]).arg(scratch.path("killer.so"));
    Run::of(compiler.arg(repository("tests/spec/killer.rs"))).exits(0);
    scratch.run("build first --emit spec,report,rust -o out").exits(0);
    scratch
}

/// Whether the run was killed. It is not once `step` is past its last one.
fn is_killed(scratch: &Scratch, command: &str, step: usize) -> bool {
    let mut killed = scratch.command();
    killed.args(command.split(' ')).env("LD_PRELOAD", scratch.path("killer.so")).env("KILL_AT", step.to_string());
    let run = Run::of(&mut killed);
    run.code.is_none() || run.exits(0).code.is_none()
}

/// Kills `command` at each step, `times` times in a row, and compares the next run's folder with an unbroken run's.
fn recovers(scratch: &Scratch, command: &str, times: usize) {
    let before = scratch.contents("out");
    scratch.run(command).exits(0);
    let unbroken = scratch.contents("out");
    let mut mixed_folders = 0;
    for step in 0.. {
        scratch.restore("out", &before);
        if !is_killed(scratch, command, step) {
            break;
        }
        let left = scratch.contents("out");
        let has_file_of = |state: &Contents, other: &Contents| {
            left.iter().any(|(path, text)| state.get(path) == Some(text) && other.get(path) != Some(text))
        };
        mixed_folders += usize::from(has_file_of(&before, &unbroken) && has_file_of(&unbroken, &before));
        (1..times).for_each(|_| _ = is_killed(scratch, command, step / 2 + 2));
        scratch.run(command).exits(0);
        assert!(scratch.contents("out") == unbroken, "killed at step {step}");
    }
    assert!(mixed_folders > 8, "only {mixed_folders} kills fell among the moves");
}

#[test]
fn the_first_compatible_build_recovers() {
    recovers(&two_weeks(), &format!("build second {BUILD}"), 1);
}

#[test]
fn a_later_build_recovers_from_two_kills() {
    let scratch = two_weeks();
    scratch.run(&format!("build first {BUILD}")).exits(0);
    recovers(&scratch, &format!("build second {BUILD}"), 2);
    assert_eq!(keys(&scratch.read_json("out/spec.json")["ResourceTypes"][THING]["Properties"]), ["New", "Old"]);
}

#[test]
fn a_build_that_prunes_recovers() {
    let scratch = two_weeks();
    scratch.run(&format!("build second {BUILD}")).exits(0);
    recovers(&scratch, &format!("build second {BUILD} --drop-deprecated-before 0.3.0"), 1);
    assert_eq!(keys(&scratch.read_json("out/spec.json")["ResourceTypes"][THING]["Properties"]), ["New"]);
}

#[test]
fn a_build_that_removes_files_recovers() {
    let scratch = two_weeks();
    scratch.run(&format!("build second {BUILD}")).exits(0);
    recovers(&scratch, &format!("build second {BUILD} --allow-break *"), 1);
    assert!(!scratch.path("out/rust/src/early").exists());
}
