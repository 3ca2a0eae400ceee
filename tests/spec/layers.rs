//! Imports run one way; see docs/architecture.md.

use std::path::Path;

use crate::common::repository;

const LAYERS: [&[&str]; 9] = [
    &["base"],
    &["ir"],
    &["catalog", "model", "template"],
    &["change_set", "emit"],
    &["convert"],
    &["languages"],
    &["diff", "outputs"],
    &["commands"],
    &["cli"],
];

fn layer(module: &str) -> Option<usize> {
    LAYERS.iter().position(|layer| layer.contains(&module))
}

/// The first segment of each path after `crate::`, for those in braces too.
fn imported(code: &str) -> Vec<&str> {
    let word = |path: &'_ str| {
        path.trim_start().find(|c: char| !c.is_alphanumeric() && c != '_').unwrap_or(path.trim_start().len())
    };
    let paths = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(group) => group.split(';').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    paths.map(|path| &path.trim_start()[..word(path)]).collect()
}

#[test]
fn no_module_imports_from_its_own_layer_or_a_higher_one_and_no_emitter_or_language_from_another() {
    let mut checked = 0;
    for file in walkdir::WalkDir::new(repository("src")).into_iter().map(Result::unwrap) {
        let path = file.path().strip_prefix(repository("src")).unwrap();
        let Some(module) = path.iter().next().map(|top| top.to_str().unwrap().trim_end_matches(".rs")) else {
            continue;
        };
        // In the bindings' runtime, `crate` is the generated crate.
        if path.extension().is_none_or(|extension| extension != "rs")
            || ["lib", "main"].contains(&module)
            || path.starts_with("languages/rust/runtime")
        {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("{module} has no layer"));
        let source = std::fs::read_to_string(file.path()).unwrap();
        let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        if ["emit", "languages"].contains(&module) {
            let own = Path::new(path.iter().nth(1).unwrap()).with_extension("");
            // The folder `cdk` is no language. It holds what the languages of CDK constructs share.
            let is_other = |name: &str| {
                name != "cdk" && Path::new(name) != own && repository("src").join(module).join(name).is_dir()
            };
            let used = imported(&code.join("\n").replace(&format!("crate::{module}::"), "crate::")).join(" ");
            let is_apart = own == Path::new("mod") || !used.split_whitespace().any(is_other);
            assert!(is_apart, "{} imports {used}", path.display());
        }
        for other in imported(&code.join("\n")).into_iter().filter(|other| *other != module) {
            let Some(theirs) = layer(other) else { continue };
            assert!(theirs < own, "{} imports {other}", path.display());
            checked += 1;
        }
    }
    assert!(checked > 100);
}
