//! How schemas get in: sources, overrides, regions, `fetch` and the configuration file.

#[path = "../common/mod.rs"]
mod common;

mod bundle;
mod checkouts;
mod config;
mod fetch;
mod imports;
mod lazy;
mod limits;
mod merging;
mod overrides;
mod real_data;
mod regions;
mod server;
mod sources;

use cfnforge::ir::Registry;
use common::{Run, Scratch};
use serde_json::{Value, json};

/// The type that [`common::schema`] names.
const THING: &str = "Example::Test::Thing";

/// A schema of [`THING`] with these properties.
fn thing(properties: Value) -> Value {
    common::schema(json!({ "properties": properties }))
}

/// A schema of `Example::Test::NAME`, with one property.
fn named(name: &str) -> Value {
    common::schema(
        json!({ "typeName": format!("Example::Test::{name}"), "properties": { "Name": { "type": "string" } } }),
    )
}

fn bytes(value: &Value) -> Vec<u8> {
    serde_json::to_vec_pretty(value).unwrap()
}

impl Scratch {
    /// Builds into `out`, with the IR and what else `arguments` ask for.
    fn build(&self, arguments: &str) -> Run {
        self.run(&format!("build -o out --emit ir {arguments}"))
    }

    fn registry(&self) -> Registry {
        serde_json::from_str(&self.read("out/ir.json")).unwrap()
    }

    /// The schema of [`THING`] that the last build worked from.
    fn built(&self) -> Value {
        cfnforge::raise(&self.registry().resources[THING])
    }

    /// The last part of the name of each type in the last build.
    fn built_types(&self) -> Vec<String> {
        self.registry().resources.keys().map(|name| name.resource().to_owned()).collect()
    }

    /// The code and pointer of each of the report's entries about regions.
    fn region_entries(&self) -> Vec<(String, String)> {
        let text = |value: &Value| value.as_str().unwrap().to_owned();
        let report = self.read_json("out/report.json");
        let entries =
            report["entries"].as_array().unwrap().iter().map(|loss| (text(&loss["code"]), text(&loss["pointer"])));
        entries.filter(|(code, _)| code.starts_with("region-")).collect()
    }
}

impl Run {
    #[track_caller]
    fn warns_of_nothing(self) -> Self {
        assert!(!self.stderr.contains("warning:"), "{}", self.stderr);
        self.exits(0)
    }
}
