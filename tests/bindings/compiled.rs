//! The bindings of `specs/` and of the oddities, put through cargo. The programs in `user/` are their tests.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;

use serde_json::Value;

use crate::common::{self, Run, Scratch};
use crate::oddities;

/// A workspace of the generated crate and one that uses it. It outlives the run, so that cargo can reuse its work.
static WORKSPACE: LazyLock<PathBuf> = LazyLock::new(|| {
    let root = Path::new(env!("CARGO_TARGET_TMPDIR")).join("bindings");
    let scratch = Scratch::new();
    for (index, schema) in oddities::schemas().iter().enumerate() {
        scratch.write_json(&format!("odd/{index}.json"), schema);
    }
    let [first, today] = oddities::aged();
    scratch.write_json("first.json", &first).write_json("odd/aged.json", &today);
    scratch.run("build first.json --emit model -o first").exits(0);
    let mut build = scratch.command();
    Run::of(
        build
            .args(["build", "odd", "--emit", "rust", "--compatible-with", "first", "-o"])
            .arg(&root)
            .arg(common::repository("specs")),
    )
    .exits(0);
    let manifest = format!(
        r#"package = {{ name = "user", edition = "2024" }}
workspace = {{}}
dependencies = {{ cfn-resources = {{ path = "rust", features = ["all", "yaml"] }}, serde_json = "1" }}
lib = {{ path = {:?}, doctest = false }}
profile.dev.debug = false
"#,
        common::repository("tests/bindings/user/lib.rs")
    );
    fs::write(root.join("Cargo.toml"), manifest).unwrap();
    // The versions that this repository was built with are at hand without a network.
    fs::copy(common::repository("Cargo.lock"), root.join("Cargo.lock")).unwrap();
    root
});

fn cargo(arguments: &str) -> Run {
    let (subcommand, rest) = arguments.split_once(' ').unwrap();
    let mut command = Command::new(env!("CARGO"));
    command.args([subcommand, "--offline", "--quiet"]).args(rest.split(' ')).current_dir(&*WORKSPACE);
    Run::of(command.env("CARGO_TARGET_DIR", WORKSPACE.join("target")).env("RUSTDOCFLAGS", "-D warnings"))
}

#[test]
fn programs_write_read_and_edit_templates() {
    let run = cargo("test --package user --lib").exits(0);
    assert!(!run.stdout.contains(" 0 passed"), "{}", run.stdout);
    assert_eq!(run.stderr, "");
}

#[test]
fn only_the_runtime_has_doctests_and_they_pass() {
    cargo("test --package cfn-resources --features all,yaml --doc").exits(0);
    let listed = cargo("test --package cfn-resources --features all,yaml --doc -- --list").exits(0).stdout;
    let doctests: Vec<_> = listed.lines().filter(|line| line.ends_with(": test")).collect();
    assert!(!doctests.is_empty() && doctests.iter().all(|line| line.contains("runtime")), "{listed}");
}

#[test]
fn the_example_in_the_readme_prints_a_template() {
    let readme = fs::read_to_string(WORKSPACE.join("rust/README.md")).unwrap();
    let (program, _) = readme.split_once("```rust\n").unwrap().1.split_once("```").unwrap();
    fs::create_dir_all(WORKSPACE.join("examples")).unwrap();
    fs::write(WORKSPACE.join("examples/readme.rs"), program).unwrap();
    let run = cargo("run --package user --example readme").exits(0);
    assert_eq!((run.json()["Resources"]["Example"]["Type"].is_string(), &*run.stderr), (true, ""));
}

#[test]
fn clippy_finds_nothing() {
    cargo("clippy --workspace --lib --tests -- -D warnings").exits(0);
}

#[test]
fn rustfmt_leaves_the_crate_unchanged() {
    Run::of(
        Command::new(env!("CARGO")).args(["fmt", "--package", "cfn-resources", "--check"]).current_dir(&*WORKSPACE),
    )
    .exits(0);
}

#[test]
fn rustdoc_shows_a_schemas_text_as_text() {
    cargo("doc --package cfn-resources --features all,yaml --no-deps").exits(0);
    let page = WORKSPACE.join("target/doc/cfn_resources/odd/test/names/struct.CfnNames.html");
    let page = fs::read_to_string(page).unwrap();
    assert!(page.contains("&lt;script&gt;alert(1)&lt;/script&gt;"));
    assert!(page.contains(r#"<a href="https://example.com/shown">&lt;i&gt;*x*</a>"#));
    for element in
        ["<script>alert", "<i>", "<u>", "<s>", "<blockquote>", "<ol>", "rust-example-rendered", "<img", "\"javascript:"]
    {
        assert!(!page.contains(element), "{element}");
    }
}

/// A statement that compiles, what to replace in it so that it does not, and what the compiler then says.
const MISTAKES: &[(&str, (&str, &str), &str)] = &[
    (r#"CfnService::builder().image("a").build()"#, (r#".image("a")"#, ""), "required::image`"),
    (r#"stack.add("A", CfnService::builder().image("a").build())"#, (".build()", ""), "a builder needs `.build()`"),
    (r#"CfnService::builder().image("a").build().retain()"#, (".build()", ""), "a builder needs `.build()`"),
    (
        "CfnCluster::builder().storage(Storage::builder().bytes(1).build())",
        (".build()", ""),
        "a builder needs `.build()`",
    ),
    (
        "CfnCluster::builder().backup_window(Window::builder().day(Day::Mon).build())",
        (".build()", ""),
        "a builder needs `.build()`",
    ),
    (r#"CfnService::builder().image("a")"#, (r#""a""#, r#"Some("a")"#), "cannot be given where"),
    (r#"CfnService::builder().service_name(Some("a"))"#, (r#""a""#, "true"), "cannot be given where"),
    ("Window::builder().day(Day::Mon).build()", (".day(Day::Mon)", ".hour(1)"), "a required property is missing"),
    ("Window::builder().day(Day::Mon)", ("Day::Mon", "Day::Moon"), "no variant or associated item named `Moon`"),
    ("Window::builder().day(Day::Mon)", ("Day::Mon", "Engine::Mysql"), "cannot be given where"),
    ("Window::builder().day(Day::Mon)", ("Day::Mon", r#""Mon""#), "an enum is a variant"),
    ("Window::builder().hour(&1_u16)", ("&", ""), "`&` before a non-`i64` integer"),
    (r#"CfnService::builder().image("a")"#, (r#""a""#, "&1_u16"), "cannot be given where"),
    ("cluster.attr_cluster_id()", ("cluster_id", "clutser_id"), "no method named `attr_clutser_id`"),
    (r#"CfnService::builder().image("a")"#, (r#""a""#, r#"["a"]"#), "cannot be given where"),
    (
        "CfnService::builder().image(cluster.attr_cluster_id())",
        ("cluster_id", "reader_addresses"),
        "cannot be given where",
    ),
    ("CfnService::builder().replicas(cluster.attr_endpoint__port())", ("port", "address"), "cannot be given where"),
    (r#"CfnService::builder().image(fns::if_else(&live, "a", "b"))"#, (r#""b""#, r#"["b"]"#), "cannot be given where"),
    (r#"CfnService::builder().service_name("a")"#, ("service_name", "arn"), "no method named `arn`"),
];

#[test]
fn the_compiler_refuses_mistakes() {
    const HEAD: &str = "#![allow(unused)]
        use cfn_resources::example::{container::CfnService, database::cluster::*};
        use cfn_resources::prelude::*;
        fn main() {}
        fn check(cluster: Handle<CfnCluster>, live: Condition, stack: &mut Template)";
    let examples = WORKSPACE.join("examples");
    let _ = fs::remove_dir_all(&examples);
    fs::create_dir(&examples).unwrap();
    let write =
        |name: &str, body: &str| fs::write(examples.join(format!("{name}.rs")), format!("{HEAD} {{ {body}; }}"));
    write("sound", &MISTAKES.iter().map(|(sound, ..)| *sound).collect::<Vec<_>>().join(";\n")).unwrap();
    for (index, (sound, (right, wrong), _)) in MISTAKES.iter().enumerate() {
        write(&format!("mistake{index}"), &sound.replace(right, wrong)).unwrap();
    }
    cargo("check --example sound").exits(0);
    let run = cargo("check --examples --keep-going --message-format json");
    let messages: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    for (index, (sound, _, complaint)) in MISTAKES.iter().enumerate() {
        let own = messages.iter().filter(|message| message["target"]["name"] == format!("mistake{index}"));
        let said: String = own.filter_map(|message| message["message"]["rendered"].as_str()).collect();
        let first_lines = said.lines().take(14).collect::<String>();
        assert!(said.starts_with("error") && first_lines.contains(complaint), "{sound}:\n{said}");
    }
}
