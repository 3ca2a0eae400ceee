//! Runs `tests/value-rules.json` against the reader of templates. The reader checks the type of a scalar and no
//! constraint, so each case is tried on any property that has the case's type.

use cfn_resources::{Json, json};

use crate::read;

/// Whether a template may give this value to a property of this type. Returns `None` for a list or an object.
fn accepts(json_type: &str, value: &Json) -> Option<bool> {
    let (type_name, properties) = match json_type {
        "string" => ("Example::Container::Service", json!({ "Image": value })),
        "integer" => ("Example::Container::Service", json!({ "Image": "a", "Replicas": value })),
        "boolean" => ("Example::Container::Service", json!({ "Image": "a", "LegacyNetworking": value })),
        "number" => (
            "Example::Database::Cluster",
            json!({ "Engine": "mysql", "Storage": { "Bytes": 1 }, "Replicas": [{ "Zone": "a", "Weight": value }] }),
        ),
        _ => return None,
    };
    Some(read(type_name, properties).is_ok())
}

#[test]
fn scalars_are_converted_as_the_table_says() {
    let table: Json = serde_json::from_str(include_str!("../../value-rules.json")).unwrap();
    let (mut wrong, mut refusals) = (Vec::new(), 0);
    for case in table["cases"].as_array().unwrap() {
        let has_constraint = case["schema"].as_object().unwrap().len() > 1;
        for (list, expected) in [("keeps", true), ("breaks", has_constraint)] {
            for value in case[list].as_array().unwrap() {
                let Some(accepted) = accepts(case["schema"]["type"].as_str().unwrap(), value) else { continue };
                refusals += usize::from(!accepted);
                wrong.extend((accepted != expected).then(|| format!("{}: {value}", case["rule"])));
            }
        }
    }
    assert!(wrong.is_empty() && refusals > 0, "{wrong:#?}");
}
