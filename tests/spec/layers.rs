//! Imports run one way; see docs/architecture.md.

use crate::common::repository;

const LAYERS: [&[&str]; 6] = [
    &["json_text", "limits", "pointer", "rope", "text", "tree"],
    &["diagnostic", "errata", "ir", "loss"],
    &["names", "overrides", "regions", "registry", "source"],
    &["diff", "legacy", "report", "rust", "template"],
    &["compile"],
    &["cli"],
];
const BACKENDS: usize = 3;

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
fn no_module_imports_from_a_higher_layer_or_from_another_backend() {
    let mut checked = 0;
    for file in walkdir::WalkDir::new(repository("src")).into_iter().map(Result::unwrap) {
        let path = file.path().strip_prefix(repository("src")).unwrap();
        let Some(module) = path.iter().next().map(|top| top.to_str().unwrap().trim_end_matches(".rs")) else {
            continue;
        };
        // In the bindings' runtime, `crate` is the generated crate.
        if path.extension().is_none_or(|it| it != "rs")
            || ["lib", "main"].contains(&module)
            || path.starts_with("rust/runtime")
        {
            continue;
        }
        let own = layer(module).unwrap_or_else(|| panic!("{module} has no layer"));
        let source = std::fs::read_to_string(file.path()).unwrap();
        let code: Vec<&str> = source.lines().filter(|line| !line.trim_start().starts_with("//")).collect();
        for other in imported(&code.join("\n")).into_iter().filter(|other| *other != module) {
            let Some(theirs) = layer(other) else { continue };
            assert!(theirs < own || (theirs == own && own != BACKENDS), "{} imports {other}", path.display());
            checked += 1;
        }
    }
    assert!(checked > 100);
}
