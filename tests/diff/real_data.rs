//! February's registry against August's. Each verdict here was checked against the two schemas.

use crate::common::real_data;
use crate::verdict;

fn load(name: &str) -> cfnforge::ir::Registry {
    cfnforge::load(&cfnforge::Input::new([real_data(name)])).unwrap().registry
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn half_a_year_of_changes() {
    let (old, new) = (load("registry-2026-02-16.zip"), load("registry-2026-08-07.zip"));
    let report = cfnforge::diff(&old, &new, &Default::default());
    let found: Vec<_> =
        report.changes.iter().map(|change| format!("{} {}", change.resource, verdict(change))).collect();
    for expected in [
        "AWS::ApiGatewayV2::Stage AccessPolicyId property-removed: templates, bindings",
        "AWS::ApiGatewayV2::Stage handlers-changed",
        "AWS::AppStream::ImageBuilder condition-narrowed: templates",
        "AWS::AppStream::Stack StorageConnectors.*.ResourceIdentifier read-only-added: templates, bindings",
        "AWS::ElastiCache::ReplicationGroup ReadEndPoint.Ports.List attribute-removed: templates, bindings",
        "AWS::ImageBuilder::ImageRecipe AmiTags replacement-added: deployments",
        "AWS::OpsWorks::Stack resource-removed: templates, bindings",
        "AWS::VerifiedPermissions::PolicyStore Schema alternative-removed: templates, bindings",
    ] {
        assert!(found.iter().any(|line| line == expected), "{expected}");
    }
    assert!(report.changes.iter().all(|change| change.code != "type-uncompared"));
    // Its `Id` was a placeholder, which gave way as the type gained handlers.
    assert!(!found.iter().any(|line| line.starts_with("AWS::ApiGatewayV2::Stage identifier-changed")));
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn no_schema_differs_from_itself_with_sorted_keys() {
    for name in ["registry-2026-08-07.zip", "regions/us-east-1.zip"] {
        let registry = load(name);
        let sorted = registry.resources.values().map(|resource| {
            let mut schema = cfnforge::raise(resource);
            schema.sort_all_objects();
            // Equal resources would not be walked at all.
            schema["$comment"] = "Sorted.".into();
            cfnforge::lower(schema).unwrap()
        });
        assert_eq!(cfnforge::diff(&registry, &cfnforge::ir::Registry::new(sorted), &Default::default()).changes, []);
    }
}
