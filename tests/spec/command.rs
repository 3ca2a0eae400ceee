//! `cfnforge build` as a command: its flags, exit codes and care for the output folder.

use serde_json::json;

use crate::common::{Run, Scratch, schema};
use crate::support::*;

const RECORD: &str = ".cfnforge-record";

fn with_schema() -> Scratch {
    let scratch = Scratch::new();
    scratch.write_json("in/a.json", &schema(json!({ "properties": { "Name": { "type": "string", "maxLength": 3 } } })));
    scratch
}

fn listing(scratch: &Scratch, folder: &str) -> Vec<String> {
    let entries = std::fs::read_dir(scratch.path(folder)).unwrap();
    let mut names: Vec<_> = entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()).collect();
    names.sort();
    names
}

#[test]
fn it_writes_what_is_asked_for_and_sums_up() {
    let scratch = with_schema();
    let run = scratch.run("build in --emit spec --spec-version 7.1 -o out").exits(0);
    assert_eq!(listing(&scratch, "out"), [RECORD, "spec.json", "spec.residue.json"]);
    assert_eq!(scratch.read_json("out/spec.json")["ResourceSpecificationVersion"], "7.1");
    let summary = "Schemas: in\nCompiled 1 resource type into 2 files in out\nNext: the same command with --check tells when this is out of date\n";
    assert_eq!((run.stdout.as_str(), run.stderr.as_str()), ("", summary));
    let totals = "The outputs are complete. What the legacy format cannot state is kept in spec.residue.json.\n\
        Report: both/report.html\n      1  rule that an output's format cannot state, such as a bound or an enum\nNext";
    scratch.run("build in --emit spec,report -o both").exits(0).says(totals);
    assert_eq!(scratch.run("build in --emit report -o out --quiet").exits(0).stderr, "");
    assert_eq!(
        listing(&scratch, "out"),
        [RECORD, "report.html", "report.json", "report.md", "spec.json", "spec.residue.json"]
    );
}

#[test]
fn a_build_that_left_a_file_out_is_not_called_complete() {
    let scratch = with_schema();
    let run = scratch.write("in/b.json", r#"{"typeName": "A::B::C""#).run("build in -o out --keep-going").exits(1);
    assert!(!run.says("Left out 1 bad file").stderr.contains("complete"));
}

#[test]
fn deny_takes_a_code_or_a_severity() {
    let scratch = with_schema();
    scratch.run("build in --emit spec -o out --deny lost-type,schema-fault --deny spec-enum").exits(0);
    scratch.run("build in --emit spec -o out --deny lost-constraint").exits(1).says("/properties/Name/maxLength");
    scratch.run("build in --emit spec -o out --deny spec-bound").exits(1);
    scratch.run("build in --emit spec -o out --deny spec-bounds").exits(2).says("did you mean `spec-bound`?");
}

#[test]
fn check_writes_nothing_and_shows_what_is_stale() {
    let scratch = with_schema();
    assert!(scratch.run("build in -o out --check").exits(1).stdout.contains("is missing"));
    assert!(!scratch.path("out").exists());
    scratch.run("build in -o out").exits(0);
    scratch.write("out/notes.txt", "mine").write("out/report.md", scratch.read("out/report.md").replace('\n', "\r\n"));
    scratch.run("build in -o out --check").exits(0).says("up to date");

    let before = scratch.read("out/spec.json");
    scratch.write_json("in/a.json", &schema(json!({ "properties": { "Name": integer() } })));
    let shown = scratch.run("build in -o out --emit spec --check").exits(1).stdout;
    let lines: Vec<String> = shown.lines().map(|line| line.split_whitespace().collect()).collect();
    for expected in ["out/spec.json:isoutofdate", r#"-"PrimitiveType":"String","#, r#"+"PrimitiveType":"Integer","#] {
        assert!(lines.iter().any(|line| line == expected), "{shown}");
    }
    assert!(!shown.contains("report"), "{shown}");
    assert_eq!(scratch.read("out/spec.json"), before);
}

#[test]
fn only_our_own_stale_files_are_removed() {
    let scratch = with_schema();
    scratch.write_json("in/b.json", &schema(json!({ "typeName": "Example::Other::Thing" })));
    scratch.run("build in --emit rust -o out").exits(0);
    scratch.write("out/rust/Cargo.lock", "theirs").write("out/rust/src/mine.rs", "// theirs");
    scratch.write("out/.cfnforge-cache/kept", "theirs");
    let before = walkdir::WalkDir::new(scratch.path("out")).into_iter().count();

    let fewer = "build in --emit rust -o out --exclude *::Other::*";
    assert!(scratch.run(&format!("{fewer} --check")).exits(1).stdout.contains("is no longer generated"));
    scratch.run(fewer).exits(0);
    assert!(walkdir::WalkDir::new(scratch.path("out")).into_iter().count() < before);
    scratch.run(&format!("{fewer} --check")).exits(0);
    assert_eq!([scratch.read("out/rust/Cargo.lock"), scratch.read("out/rust/src/mine.rs")], ["theirs", "// theirs"]);
    assert_eq!(scratch.read("out/.cfnforge-cache/kept"), "theirs");
}

#[test]
fn a_failed_write_leaves_earlier_output_as_it_was() {
    let scratch = with_schema();
    scratch.write("out/spec.json", "earlier").write("out/spec.residue.json/in-the-way", "");
    scratch.run("build in --emit spec -o out").exits(2).says("spec.residue.json: cannot be written");
    assert_eq!(scratch.read("out/spec.json"), "earlier");
    assert_eq!(listing(&scratch, "out"), ["spec.json", "spec.residue.json"]);
}

#[cfg(unix)]
#[test]
fn a_write_that_runs_out_of_room_leaves_no_half_written_file() {
    // With SIGXFSZ ignored the write fails, as on a full disk; otherwise the process is killed in the middle of it.
    for (trap, code) in [("trap '' XFSZ;", Some(2)), ("", None)] {
        let scratch = with_schema();
        scratch.write("out/spec.json", "earlier");
        let script = format!("{trap} ulimit -c 0; ulimit -f 1; exec \"$0\" build in --emit spec -o out --force");
        let mut shell = std::process::Command::new("sh");
        let run = Run::of(shell.args(["-c", &script, env!("CARGO_BIN_EXE_cfnforge")]).current_dir(scratch.path("")));
        assert_eq!(run.code, code, "{}", run.stderr);
        assert_eq!(scratch.read("out/spec.json"), "earlier");
        assert!(!scratch.path("out/spec.residue.json").exists());
        scratch.run("build in --emit spec -o out --force").exits(0);
        assert_eq!(listing(&scratch, "out"), [RECORD, "spec.json", "spec.residue.json"]);
    }
}

#[test]
fn a_closed_pipe_is_no_panic() {
    let scratch = with_schema();
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = scratch.command();
    command.args(["build", "in", "-o", "out", "--check"]).stdout(writer.try_clone().unwrap()).stderr(writer);
    assert_eq!(command.status().unwrap().code(), Some(1));
}

#[test]
fn output_does_not_depend_on_order_packaging_or_threads() {
    let scratch = Scratch::new();
    let read = |entry: std::io::Result<std::fs::DirEntry>| {
        let entry = entry.unwrap();
        (entry.file_name().into_string().unwrap(), std::fs::read(entry.path()).unwrap())
    };
    let mut files: Vec<_> = std::fs::read_dir(crate::common::repository("specs")).unwrap().map(read).collect();
    files.sort();
    for (name, content) in &files {
        scratch.write(name, content);
    }
    scratch.write_zip("all.zip", &files.iter().map(|(name, content)| (&**name, &**content)).collect::<Vec<_>>());
    scratch.run("build all.zip -o out").exits(0);
    let mut command = scratch.command();
    command.args(["build", "-o", "out", "--check"]).args(files.iter().rev().map(|(name, _)| name));
    Run::of(command.env("RAYON_NUM_THREADS", "1")).exits(0);
}

#[test]
fn the_command_writes_what_the_library_builds() {
    let scratch = Scratch::new();
    let with = |name: &str| schema(json!({ "properties": { name: { "type": "string" } } }));
    scratch.write_json("in/us-east-1/a.json", &with("East")).write_json("in/eu-west-1/a.json", &with("West"));
    scratch.write_json("in/eu-west-1/b.json", &schema(json!({ "typeName": "Example::Test::Local" })));
    let sources = [crate::common::repository("specs"), scratch.path("in")];
    scratch.run_with(["build".as_ref(), sources[0].as_os_str(), sources[1].as_os_str(), "-oout".as_ref()]).exits(0);

    let registry = cfnforge::load(&cfnforge::Input::new(sources)).unwrap().registry;
    let output = cfnforge::build(&registry, &cfnforge::BuildOptions::default()).unwrap();
    assert!(output.file("regions.json").is_some());
    output.files().for_each(|(path, content)| assert_eq!(scratch.read(&format!("out/{path}")), content, "{path}"));
}
