//! The published registry and AWS's own spec.

use cfnforge::{Emit, Input};
use serde_json::{Value, json};

use crate::common::{Scratch, real_data};
use crate::support::*;

const AUGUST: &str = "registry-2026-08-07.zip";
const FEBRUARY: &str = "registry-2026-02-16.zip";
const OFFICIAL: &str = "official-spec-236.json.gz";

fn sources(zip: &str) -> Vec<Value> {
    let mut archive = zip::ZipArchive::new(std::fs::File::open(real_data(zip)).unwrap()).unwrap();
    let read =
        |index| serde_json::from_str(&std::io::read_to_string(archive.by_index(index).unwrap()).unwrap()).unwrap();
    let count = zip::ZipArchive::new(std::fs::File::open(real_data(zip)).unwrap()).unwrap().len();
    (0..count).map(read).collect()
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn every_schema_comes_back_from_the_ir_and_from_the_spec() {
    for (zip, count) in [(AUGUST, 1665), (FEBRUARY, 1530), ("regions/us-east-1.zip", 1585)] {
        let (scratch, registry) = (Scratch::new(), cfnforge::load(&Input::new([real_data(zip)])).unwrap().registry);
        cfnforge::build(&registry, &options(&[Emit::Spec, Emit::Ir])).unwrap().write_to(scratch.path("")).unwrap();
        let stored = cfnforge::read_ir(scratch.path("ir.json")).unwrap();
        let lifted = cfnforge::read_spec(scratch.path("spec.json")).unwrap().to_registry().unwrap();
        assert_eq!((stored.resources.len(), lifted.resources.len()), (count, count));
        for source in sources(zip) {
            let name = source["typeName"].as_str().unwrap().to_owned();
            assert_eq!(cfnforge::raise(&stored.resources[&*name]), source, "{name}");
            assert_eq!(canonical(cfnforge::raise(&lifted.resources[&*name])), canonical(source), "{name}");
        }
    }
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn the_spec_types_what_aws_leaves_untyped_or_gets_wrong() {
    let registry = cfnforge::load(&Input::new([real_data(FEBRUARY)])).unwrap().registry;
    let output = cfnforge::build(&registry, &options(&[Emit::Spec])).unwrap();
    let spec: Value = serde_json::from_str(output.file("spec.json").unwrap()).unwrap();
    for (owner, property, expected) in [
        ("AWS::ECS::TaskDefinition.LogConfiguration", "Options", "Map<String>"),
        ("AWS::WAFv2::WebACL.AsnMatchStatement", "AsnList", "List<Long>"),
        ("AWS::SecurityHub::AutomationRule.NoteUpdate", "UpdatedBy", "String"),
    ] {
        assert_eq!(spelled(&spec["PropertyTypes"][owner]["Properties"][property]), expected, "{owner}");
    }
}

#[test]
#[ignore = "needs CFNFORGE_DATA"]
fn correcting_the_official_spec_removes_nothing_and_settles_at_once() {
    let (scratch, registry) = (Scratch::new(), cfnforge::load(&Input::new([real_data(FEBRUARY)])).unwrap().registry);
    let official = flate2::read::GzDecoder::new(std::fs::File::open(real_data(OFFICIAL)).unwrap());
    let official: Value = serde_json::from_str(&std::io::read_to_string(official).unwrap()).unwrap();
    cfnforge::read_spec(real_data(OFFICIAL)).unwrap().correct(&registry).unwrap().write_to(scratch.path("")).unwrap();
    let corrected = scratch.read_json("spec.json");
    for section in ["PropertyTypes", "ResourceTypes"] {
        for (name, entry) in official[section].as_object().unwrap() {
            for part in ["Properties", "Attributes"] {
                assert!(
                    keys(&entry[part]).iter().all(|key| corrected[section][name][part].get(key).is_some()),
                    "{name}"
                );
            }
        }
    }
    let admins = "/ResourceTypes/AWS::LakeFormation::DataLakeSettings/Properties/Admins";
    assert_eq!(corrected.pointer(admins).unwrap(), official.pointer(admins).unwrap());
    assert!(crate::correct::patched(official, &scratch.read_json("spec.patch.json")) == corrected);

    let again = cfnforge::read_spec(scratch.path("spec.json")).unwrap().correct(&registry).unwrap();
    assert_eq!(serde_json::from_str::<Value>(again.file("spec.patch.json").unwrap()).unwrap(), json!({}));
}
