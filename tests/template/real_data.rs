//! AWS's schemas and sample templates.

use std::collections::BTreeSet;

use serde_json::{Map, json};

use crate::common::{self, Scratch};
use crate::{findings, registry};

const REGISTRY: &str = "registry-2026-08-07.zip";

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn good_templates_pass() {
    for schemas in [REGISTRY, "regions/us-east-1.zip"] {
        let arguments =
            ["validate".into(), common::real_data("templates"), "--schemas".into(), common::real_data(schemas)];
        Scratch::new().run_with(arguments).exits(0).says("checked 212 templates: 0 errors");
    }
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn production_templates_pass_with_the_enhanced_bundle() {
    let scratch = Scratch::new();
    let archive = std::fs::File::open(common::real_data("templates-outside.zip")).unwrap();
    zip::ZipArchive::new(archive).unwrap().extract(scratch.path("outside")).unwrap();
    let (samples, bundle) = (common::real_data("templates"), common::real_data("enhanced-2026-12-17.zip"));
    for flags in [&[][..], &["--region", "us-east-1"]] {
        let mut command = scratch.command();
        command.args(["validate", "outside"]).arg(&samples).arg("--schemas").arg(&bundle).args(flags);
        common::Run::of(&mut command).exits(0).says("templates: 0 errors");
    }
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn every_pattern_of_the_registry_is_enforced() {
    let loaded = cfnforge::load(&cfnforge::Input::new([common::real_data(REGISTRY)])).unwrap();
    let mut patterns = BTreeSet::new();
    let roots = loaded.registry.resources.values().map(|resource| serde_json::to_value(&resource.root).unwrap());
    let mut pending = Vec::from_iter(roots);
    while let Some(value) = pending.pop() {
        patterns.extend(value["keyPatterns"].as_object().into_iter().flat_map(Map::keys).cloned());
        let constraints = value["constraints"].as_array().into_iter().flatten();
        patterns.extend(constraints.filter_map(|constraint| constraint["pattern"].as_str().map(str::to_owned)));
        match value {
            serde_json::Value::Array(items) => pending.extend(items),
            serde_json::Value::Object(members) => pending.extend(members.into_values()),
            _ => {}
        }
    }
    assert_eq!(patterns.len(), 2302);
    let fields: Map<_, _> =
        (0..).zip(patterns).map(|(n, pattern)| (format!("P{n}"), json!({ "pattern": pattern }))).collect();
    let values: Map<_, _> = fields.keys().map(|name| (name.clone(), json!("a"))).collect();
    let template = json!({ "Resources": { "It": { "Type": "Example::Test::Thing", "Properties": values } } });
    let found = findings(&registry([common::schema(json!({ "properties": fields }))]), &template.to_string());
    assert_eq!(
        Vec::from_iter(
            found.iter().filter(|finding| finding.code != "pattern-mismatch").map(|finding| &finding.message)
        ),
        [""; 0]
    );
}
