//! The snapshot test in Rust that docs/plan.md shows.

use cfnforge::{Catalog, Input, PlanOptions, Stacks, Template};

/// Stands for the code under test, such as a stack that is written with the generated bindings.
fn shop_template() -> String {
    include_str!("../../examples/cdk-app/snapshots/Data.template.json").replace("Shop alerts", "Alerts of the shop")
}

#[test]
fn the_next_release_replaces_nothing() -> cfnforge::Result<()> {
    let schemas = Catalog::open(&Input::new(["examples/cdk-app/schemas"]))?;
    let released = Stacks::read("examples/cdk-app/snapshots/Data.template.json")?;
    let next = Stacks::from(Template::parse("Data.json", &shop_template()));
    let changes = cfnforge::plan(&released, &next, &schemas, &PlanOptions::default())?;
    assert!(!changes.fails(cfnforge::Gate::Replacement), "{changes}");
    insta::assert_snapshot!(changes, @r#"
    update   Alerts (AWS::SNS::Topic)
               DisplayName: "Shop alerts" -> "Alerts of the shop"
    note: Size has no value, so it is taken to be unchanged; it is used by Database

    1 resource: 1 to update.
    "#);
    Ok(())
}

#[test]
fn the_manual_shows_the_tests_that_ci_runs() {
    let page = include_str!("../../docs/plan.md");
    let shown = |start: &str| page.split(start).nth(1).unwrap().split("```").next().unwrap();
    assert!(include_str!("snapshot.rs").contains(shown("```rust\n")));
    assert!(include_str!("../../examples/cdk-app/src/snapshot.test.ts").contains(shown("```ts\n")));
    assert!(include_str!("../../.ci/plan").contains(shown("cdk-app):\n\n```sh\n").lines().next().unwrap()));
}
