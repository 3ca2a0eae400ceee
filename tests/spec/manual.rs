//! The commands that the README and the docs give, run as they are written.
#![cfg(unix)]

#[path = "../input/server.rs"]
#[allow(dead_code, reason = "the tests of fetch use the rest")]
mod server;

use std::process::Command;

use crate::common::{Run, Scratch, repository};
use crate::installed::Installation;
use server::{Server, answer};

/// The content of a page's code blocks in one language.
fn blocks(page: &str, language: &str) -> Vec<String> {
    let text = std::fs::read_to_string(repository(page)).unwrap();
    text.split("```")
        .skip(1)
        .step_by(2)
        .filter_map(|block| block.strip_prefix(language)?.strip_prefix('\n'))
        .map(str::to_owned)
        .collect()
}

/// Runs a script in which `fetch` asks the loopback server at `port` instead of AWS.
fn shell(scratch: &Scratch, port: u16, script: &str) -> Run {
    let alias = format!(
        r#"cfnforge() {{ if [ "$1" = fetch ]; then "$0" "$@" --url "http://127.0.0.1:{port}/{{region}}.zip"; else "$0" "$@"; fi; }}"#
    );
    let mut shell = Command::new("sh");
    shell.args(["-ec", &format!("{alias}\n{script}"), env!("CARGO_BIN_EXE_cfnforge")]);
    Run::of(
        shell.current_dir(scratch.path("")).env("CFNFORGE_CACHE", scratch.path(".cache")).env("NO_PROXY", "127.0.0.1"),
    )
}

#[test]
fn the_weekly_update() {
    const PAGE: &str = "docs/weekly-update.md";
    let scratch = Scratch::new();
    let week = |schema: &str| {
        scratch.write_zip("week.zip", &[("example-container-service.json", schema.as_bytes())]);
        vec![answer(200, "", &std::fs::read(scratch.path("week.zip")).unwrap()); 2]
    };
    let first = std::fs::read_to_string(repository("specs/example-container-service.json")).unwrap();
    let renamed = first.replace("LogConfiguration", "LogSettings").replace("\"http\"", "\"http\", \"journal\"");
    let breaking = renamed.replace("\"Image\"", "\"ImageUri\"");
    let server = Server::start([week(&first), week(&breaking)].concat());
    let run = |script: &str| shell(&scratch, server.port, script);
    let [once, update, check, prune, major, moving] = &blocks(PAGE, "sh")[..] else {
        panic!("the page has other commands now")
    };
    let properties = || {
        scratch.read_json("generated/spec.json")["ResourceTypes"]["Example::Container::Service"]["Properties"].clone()
    };

    scratch.write("cfnforge.toml", &blocks(PAGE, "toml")[0]).write("overrides.json", &blocks(PAGE, "json")[0]);
    run(once).exits(0);
    run(check).exits(0);
    assert!(scratch.read("generated/spec.residue.json").contains("\"maximum\":500"));
    let first_spec = scratch.read("generated/spec.json");

    run(update).exits(0).says(&blocks(PAGE, "text")[0]);
    run(check).exits(0);
    let log = scratch.read("generated/CHANGELOG.md");
    assert!(log.contains(&blocks(PAGE, "markdown")[0]), "{log}");
    assert_eq!(properties()["Image"]["Required"], false);

    let (command, shown) = blocks(PAGE, "console")[0][2..]
        .split_once('\n')
        .map(|(command, shown)| (command.to_owned(), shown.to_owned()))
        .unwrap();
    let preview = run(&command).exits(1);
    let printed = preview.stdout + &preview.stderr;
    assert!(shown.lines().all(|line| printed.contains(line)), "{printed}");
    run(prune).exits(0).says("Version 2.0.0");
    assert_eq!((properties().get("Image"), &properties()["ImageUri"]["Required"]), (None, &false.into()));

    run(major).exits(0).says("Version 3.0.0");
    assert_eq!((properties().get("Image"), &properties()["ImageUri"]["Required"]), (None, &true.into()));

    scratch.write("aws-spec.json", first_spec.replace("LogConfiguration", "TheirLogs"));
    run(moving).exits(0);
    assert_eq!(
        (&properties()["Logging"]["Type"], &properties()["Image"]["PrimitiveType"]),
        (&"TheirLogs".into(), &"String".into())
    );
    run(check).exits(0);
}

/// Runs the README's examples in order, with an installed command whose bundle has a stand-in for AWS's queue. A line
/// `...` stands for any output.
#[test]
fn the_readme_s_examples_print_what_it_shows() {
    let (scratch, installation) = (Scratch::new(), Installation::dated("2026-12-17"));
    for folder in ["specs", "examples", "golden"] {
        std::os::unix::fs::symlink(repository(folder), scratch.path(folder)).unwrap();
    }
    let run = |command: &str| {
        let arguments = shlex::split(command).unwrap();
        Run::of(installation.command(&scratch).args(arguments))
    };
    let start = &blocks("README.md", "sh")[0];
    run(start.lines().find_map(|line| line.strip_prefix("cargo run -- ")).unwrap()).exits(0);

    let template = &blocks("README.md", "yaml")[0];
    scratch.write("stack.yaml", template);
    let sessions = blocks("README.md", "console").concat();
    let examples = Vec::from_iter(sessions.split("$ cfnforge ").skip(1));
    assert!(examples.len() >= 7);
    for example in examples {
        let (command, shown) = example.split_once('\n').unwrap();
        let run = run(command);
        let output = run.stdout + &run.stderr;
        let mut printed = output.lines();
        for line in shown.lines().filter(|line| *line != "...") {
            assert!(printed.any(|printed| printed == line), "`{command}` does not print `{line}`:\n{output}");
        }
        // The reader is told to mend the template after the first example.
        scratch.write("stack.yaml", template.replace("DelaySecond:", "DelaySeconds:"));
    }
}
