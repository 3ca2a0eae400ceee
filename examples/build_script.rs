//! A `build.rs` that refuses to build while `stack.yaml` breaks the schemas in `schemas/`, and writes their legacy
//! spec for the crate to embed with `include_str!(concat!(env!("OUT_DIR"), "/spec.json"))`.
//!
//! Copy it beside your `Cargo.toml`, and add cfnforge under `[build-dependencies]`.

use cfnforge::{BuildOptions, Emit, FindingSeverity, Input, Template, ValidateOptions};

fn main() {
    println!("cargo::rerun-if-changed=schemas");
    println!("cargo::rerun-if-changed=stack.yaml");
    if let Err(error) = compile() {
        error.to_string().lines().for_each(|line| println!("cargo::error={line}"));
    }
}

fn compile() -> Result<(), Box<dyn std::error::Error>> {
    let loaded = cfnforge::load(&Input::new(["schemas"]))?;
    for warning in &loaded.warnings {
        println!("cargo::warning={warning}");
    }

    for finding in cfnforge::validate(&[Template::read("stack.yaml")], &loaded.registry, &ValidateOptions::default())? {
        let level = if finding.severity == FindingSeverity::Error { "error" } else { "warning" };
        println!("cargo::{level}={}:{}:{}: {}", finding.file, finding.line, finding.column, finding.message);
    }

    let mut options = BuildOptions::default();
    options.emit = vec![Emit::Spec];
    cfnforge::build(&loaded.registry, &options)?.write_to(std::env::var("OUT_DIR")?)?;
    Ok(())
}
