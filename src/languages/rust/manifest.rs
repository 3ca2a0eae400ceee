//! Writes `Cargo.toml`, and checks what Rust's package registry demands of it.

use std::fmt::Write;

use toml::Value;

use super::{features, package};
use crate::base::diagnostic::Diagnostic;
use crate::emit::Scope;
use crate::languages::{Metadata, readme};

pub(super) const USUAL_DESCRIPTION: &str = "Typed CloudFormation templates, generated from registry schemas";

const DEPENDENCIES: &str = r#"[dependencies]
indexmap = "2.5"
libyaml-safer = { version = "0.3", optional = true }
# The traits of serde without its derive macros, which nothing here uses.
serde = { package = "serde_core", version = "1.0.220" }
serde_json = { version = "1.0.145", features = ["float_roundtrip", "preserve_order"] }
"#;

const LONGEST_NAME: usize = 64;

const LONGEST_DESCRIPTION: usize = 1000;

/// The names that the registry keeps for parts of Rust itself, with `_` for `-`.
const RESERVED_NAMES: &str = "arena ast builtins collections compiler_builtins compiler_rt compiletest coretest debug \
    driver flate fmt_macros grammar graphviz macros rbml rust_installer rustbook rustc rustc_back rustc_borrowck \
    rustc_driver rustc_llvm rustc_resolve rustc_trans rustc_typeck rustdoc rustllvm rustuv serialize syntax unicode";

pub(super) fn text(metadata: &Metadata<'_>, scope: &Scope<'_>) -> String {
    let options = metadata.options;
    let keys = [
        ("name", Some(Value::from(metadata.name))),
        ("version", Some(metadata.version.to_string().into())),
        ("edition", Some("2024".into())),
        ("description", Some(metadata.description_or(USUAL_DESCRIPTION).into())),
        ("license", options.license.clone().map(Value::from)),
        ("repository", options.repository.clone().map(Value::from)),
        ("authors", (!options.authors.is_empty()).then(|| options.authors.clone().into())),
        ("readme", Some(readme::FILE.into())),
    ];
    let mut text = "[package]\n".to_owned();
    text.extend(keys.into_iter().filter_map(|(key, value)| Some(format!("{key} = {}\n", value?))));
    let documented = Value::from(Vec::from_iter(features::documented(scope).into_iter().chain(["yaml".to_owned()])));
    let _ = writeln!(text, "\n[package.metadata.docs.rs]\nfeatures = {documented}\n\n{DEPENDENCIES}");
    let services = features::of_services(scope);
    text.push_str("[features]\nyaml = [\"dep:libyaml-safer\"]\nall = [\n");
    text.extend(services.iter().map(|feature| format!("    \"{feature}\",\n")));
    text.push_str("]\n");
    text.extend(services.iter().map(|feature| format!("{feature} = []\n")));
    text
}

/// Fails if the crate could not be compiled under its name, or if it is meant for a registry that would refuse it.
pub(super) fn check(metadata: &Metadata<'_>) -> Result<(), Diagnostic> {
    let (name, options) = (metadata.name, metadata.options);
    let objection = package::objection(name).or(registry_objection(name).filter(|_| metadata.is_for_registry()));
    if let Some(objection) = objection {
        return Err(options.at_key("rust.name", package::refusal(name, objection)));
    }
    if metadata.description_or(USUAL_DESCRIPTION).len() > LONGEST_DESCRIPTION {
        let message = format!("the description is longer than the {LONGEST_DESCRIPTION} bytes that a crate's may have");
        return Err(options.at_key("description", Diagnostic::new(message)));
    }
    Ok(())
}

fn registry_objection(name: &str) -> Option<&'static str> {
    // The registry ignores case, and the difference between `-` and `_`.
    let word = name.to_lowercase().replace('-', "_");
    let is_port =
        matches!(word.as_bytes(), [b'c', b'o', b'm', digit] | [b'l', b'p', b't', digit] if digit.is_ascii_digit());
    if name.len() > LONGEST_NAME {
        Some("the registry takes at most 64 characters")
    } else if is_port || ["aux", "con", "nul", "prn"].contains(&&*word) {
        Some("the registry refuses the names of Windows devices")
    } else if RESERVED_NAMES.split(' ').chain(package::OTHER_CRATES).any(|reserved| reserved == word) {
        Some("the registry has reserved that name")
    } else {
        None
    }
}
