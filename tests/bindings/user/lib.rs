//! Programs against the generated crate. `compiled.rs` generates it and runs these.
#![cfg(test)]

mod aged;
mod checking;
mod convenience;
mod odd;
mod reading;
mod tagging;
mod value_rules;
mod writing;
mod yaml;

use cfn_resources::example::container::CfnService;
use cfn_resources::{Error, IntoValue, Json, Kind, Template, json};

/// A value as a template holds it, given where a `T` is wanted.
fn written<T: Kind>(value: impl IntoValue<T>) -> Json {
    value.into_value().to_json()
}

/// A template of one resource, `Subject`.
fn read(type_name: &str, properties: Json) -> Result<Template, Error> {
    let template = json!({ "Resources": { "Subject": { "Type": type_name, "Properties": properties } } });
    Template::from_json(&template.to_string())
}

fn service() -> CfnService {
    CfnService::builder().image("a").build()
}
