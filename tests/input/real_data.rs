//! Merging five real regions.

use std::collections::BTreeMap;

use serde_json::{Value, json};

use crate::common::{Scratch, real_data};

/// Each type's schema in each region, read with no help from the compiler.
fn published() -> BTreeMap<String, BTreeMap<String, Value>> {
    let mut types = BTreeMap::<String, BTreeMap<_, _>>::new();
    for path in std::fs::read_dir(real_data("regions")).unwrap().map(|entry| entry.unwrap().path()) {
        let mut zip = zip::ZipArchive::new(std::io::Cursor::new(std::fs::read(&path).unwrap())).unwrap();
        for index in 0..zip.len() {
            let schema: Value =
                serde_json::from_str(&std::io::read_to_string(zip.by_index(index).unwrap()).unwrap()).unwrap();
            let region = path.file_stem().unwrap().to_str().unwrap().to_owned();
            types.entry(schema["typeName"].as_str().unwrap().to_owned()).or_default().insert(region, schema);
        }
    }
    types
}

fn keys(object: &Value) -> impl Iterator<Item = &String> {
    object.as_object().into_iter().flat_map(|members| members.keys())
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn the_merge_has_every_writable_property_and_knows_its_regions() {
    let scratch = Scratch::new();
    let regions = real_data("regions");
    scratch.run_with(["build", regions.to_str().unwrap(), "-o", "out", "--emit", "ir,spec"]).warns_of_nothing();
    let (spec, table, registry) =
        (scratch.read_json("out/spec.json"), scratch.read_json("out/regions.json"), scratch.registry());
    let published = published();
    assert!(published.len() > 1000 && keys(&table["types"]).eq(published.keys()));
    for (type_name, schemas) in &published {
        let (entry, merged) = (&table["types"][type_name], cfnforge::raise(&registry.resources[type_name.as_str()]));
        assert_eq!(entry["regions"], json!(Vec::from_iter(schemas.keys())), "{type_name}");
        assert!(keys(&entry["properties"]).all(|pointer| merged.pointer(pointer).is_some()), "{type_name}");
        let first = schemas.values().next().unwrap();
        assert!(schemas.values().any(|schema| schema != first) || merged == *first, "{type_name}");
        for (region, schema) in schemas {
            let read_only = schema["readOnlyProperties"].as_array().into_iter().flatten();
            let read_only: Vec<_> = read_only.map(|pointer| pointer.as_str().unwrap().replace('.', "")).collect();
            for name in keys(&schema["properties"]) {
                let pointer = format!("/properties/{name}");
                let is_in_spec = spec["ResourceTypes"][type_name]["Properties"].get(name).is_some();
                assert!(is_in_spec || read_only.contains(&pointer), "{type_name}.{name} of {region}");
                let having: Vec<_> =
                    schemas.keys().filter(|region_name| schemas[*region_name].pointer(&pointer).is_some()).collect();
                let expected = if having.len() < schemas.len() { json!(having) } else { Value::Null };
                assert_eq!(entry["properties"][&pointer], expected, "{type_name}.{name}");
            }
        }
    }
}
