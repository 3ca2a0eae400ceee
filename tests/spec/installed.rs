//! The command as a package installs it, with a bundle beside it: which schemas it uses, and what it says of them.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::{Duration, UNIX_EPOCH};

use serde_json::json;

use crate::common::{Run, Scratch, schema};

const QUEUE: &str = "AWS::SQS::Queue";
const ADVICE: &str = "run `cfnforge fetch`";

/// A folder that is laid out as the wheel and the npm package are.
pub struct Installation(tempfile::TempDir);

impl Installation {
    /// Its bundle has a queue with the property `DelaySeconds`.
    pub fn dated(date: &str) -> Self {
        // A hard link needs the file system that the command is on.
        let installation = Self(tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap());
        let share = installation.0.path().join("share/cfnforge");
        fs::create_dir_all(&share).unwrap();
        fs::create_dir(installation.0.path().join("bin")).unwrap();
        fs::hard_link(env!("CARGO_BIN_EXE_cfnforge"), installation.program()).unwrap();
        let scratch = Scratch::new();
        write_bundle(&scratch, "bundle.zip", "DelaySeconds");
        fs::copy(scratch.path("bundle.zip"), share.join(format!("enhanced-{date}.zip"))).unwrap();
        installation
    }

    fn program(&self) -> PathBuf {
        self.0.path().join("bin").join(Path::new(env!("CARGO_BIN_EXE_cfnforge")).file_name().unwrap())
    }

    pub fn command(&self, scratch: &Scratch) -> Command {
        command_at(&self.program(), scratch)
    }

    fn run(&self, scratch: &Scratch, arguments: &str) -> Run {
        Run::of(self.command(scratch).args(arguments.split_whitespace()))
    }
}

fn command_at(program: &Path, scratch: &Scratch) -> Command {
    let mut command = Command::new(program);
    command.current_dir(scratch.path("")).env("CFNFORGE_CACHE", scratch.path(".cache")).env("NO_COLOR", "1");
    command
}

fn queue(property: &str) -> String {
    schema(json!({ "typeName": QUEUE, "properties": { property: { "type": "integer" } } })).to_string()
}

fn write_bundle(scratch: &Scratch, path: &str, property: &str) {
    let (index, queue) = (json!({ QUEUE: "aa" }).to_string(), queue(property));
    let indexes = ["providers/eu-west-1.json", "providers/us-east-1.json"].map(|name| (name, index.as_bytes()));
    scratch.write_zip(path, &[indexes[0], indexes[1], ("resources/aa.json", queue.as_bytes())]);
}

fn write_stack(scratch: &Scratch, type_name: &str, property: &str) {
    scratch.write("stack.yaml", format!("Resources: {{Jobs: {{Type: {type_name}, Properties: {{{property}: 5}}}}}}"));
}

#[test]
fn schemas_come_from_the_command_line_then_the_project_then_the_cache_then_the_package() {
    let (scratch, installation) = (Scratch::new(), Installation::dated("2020-02-29"));
    let accepts = |property: &str, flags: &str| {
        write_stack(&scratch, QUEUE, property);
        installation.run(&scratch, &format!("validate stack.yaml {flags}")).exits(0)
    };
    accepts("DelaySeconds", "").says("Schemas: the enhanced bundle (installed with cfnforge, dated 2020-02-29)\n");
    assert!(!scratch.path(".cache").exists());

    scratch.write_zip(".cache/us-east-1.zip", &[("queue.json", queue("OfRegion").as_bytes())]);
    accepts("OfRegion", "").says("Schemas: us-east-1 (fetched 2");
    accepts("DelaySeconds", "--region eu-west-1");
    accepts("DelaySeconds", "--schemas enhanced");

    write_bundle(&scratch, ".cache/.enhanced.zip", "OfFetchedBundle");
    let fetched = fs::File::options().write(true).open(scratch.path(".cache/.enhanced.zip")).unwrap();
    fetched.set_modified(UNIX_EPOCH + Duration::from_secs(1_000_000_000)).unwrap();
    accepts("OfFetchedBundle", "").says("Schemas: the enhanced bundle (fetched 2001-09-09)\n");
    accepts("OfFetchedBundle", "--schemas enhanced");

    scratch.write("project.json", queue("OfProject")).write("cfnforge.toml", "sources = ['project.json']");
    accepts("OfProject", "").says("Schemas: project.json\n");
    scratch.write("named.json", queue("OfFlag"));
    accepts("OfFlag", "--schemas named.json").says("Schemas: named.json\n");
}

#[test]
#[cfg(unix)]
fn a_link_to_the_command_finds_the_bundle() {
    let (scratch, installation) = (Scratch::new(), Installation::dated("2020-02-29"));
    std::os::unix::fs::symlink(installation.program(), scratch.path("link")).unwrap();
    Run::of(command_at(&scratch.path("link"), &scratch).args(["explain", QUEUE])).exits(0).says("dated 2020-02-29");
}

#[test]
fn fetch_is_suggested_only_for_an_unknown_name_of_aws_in_old_schemas() {
    let (scratch, old, new) = (Scratch::new(), Installation::dated("2020-02-29"), Installation::dated("2999-01-01"));
    let suggests = |installation: &Installation, type_name: &str, property: &str, flags: &str| {
        write_stack(&scratch, type_name, property);
        installation.run(&scratch, &format!("validate stack.yaml {flags}")).exits(1).stderr.contains(ADVICE)
    };
    assert!(suggests(&old, QUEUE, "Added", ""));
    assert!(suggests(&old, "AWS::SQS::Added", "Name", ""));
    assert!(!suggests(&new, QUEUE, "Added", ""));
    assert!(!suggests(&old, "Acme::Shop::Basket", "Name", ""));
    assert!(!suggests(&old, QUEUE, "DelaySeconds: [1], DelaySeconds", ""));
    scratch.write("named.json", queue("Name"));
    assert!(!suggests(&old, QUEUE, "Added", "--schemas named.json"));
    let said = old.run(&scratch, "explain AWS::SQS::Queue.Added").exits(2).says(ADVICE).stderr;
    assert!(said.find("error:") < said.find(ADVICE), "{said}");
    old.run(&scratch, "convert stack.yaml --to rust").exits(0).says(ADVICE);
    assert!(!new.run(&scratch, "convert stack.yaml --to rust").exits(0).stderr.contains(ADVICE));
}

#[test]
fn without_any_schemas_the_error_gives_one_command() {
    let scratch = Scratch::new();
    write_stack(&scratch, QUEUE, "DelaySeconds");
    for command in ["validate stack.yaml", "validate stack.yaml --region eu-west-1", "build -o out"] {
        scratch.run(command).exits(2).says("no schemas").says(ADVICE);
    }
}

#[test]
fn the_hook_s_command_checks_the_templates_among_the_changed_files() {
    let (scratch, installation) = (Scratch::new(), Installation::dated("2020-02-29"));
    let hooks = fs::read_to_string(crate::common::repository(".pre-commit-hooks.yaml")).unwrap();
    let hook = hooks.lines().find_map(|line| line.strip_prefix("  entry: cfnforge ")).unwrap();
    write_stack(&scratch, QUEUE, "DelaySecond");
    scratch.write("package.json", r#"{"name": "shop"}"#).write("chart.yaml", "{{- if .Values }}\n: [");
    let run = |files: &str| installation.run(&scratch, &format!("{hook} {files}"));
    run("package.json chart.yaml").exits(0).says("checked 0 templates");
    run("package.json stack.yaml chart.yaml").exits(1).says("checked 1 template: 1 error");
    installation.run(&scratch, "validate package.json").exits(1);
}
