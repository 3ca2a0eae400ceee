//! Properties that hold for every schema, tried on seeded random ones. `CFNFORGE_SEEDS` raises their number.

use cfnforge::ir::Registry;
use cfnforge::{BuildOptions, Emit};
use fastrand::Rng;
use serde_json::Value;

use crate::common::Scratch;
use crate::random;
use crate::support::*;

/// 1092 has an alternative that a baseline names before its union.
const RARE_SEEDS: [u64; 1] = [1092];

pub fn for_each_seed(test: impl Fn(&mut Rng) + std::panic::RefUnwindSafe) {
    let seeds = std::env::var("CFNFORGE_SEEDS").map_or(200, |count| count.parse().unwrap());
    let fails = |&seed: &u64| std::panic::catch_unwind(|| test(&mut Rng::with_seed(seed))).is_err();
    let failed: Vec<_> = (0..seeds).chain(RARE_SEEDS).filter(fails).take(10).collect();
    assert!(failed.is_empty(), "the seeds {failed:?} failed");
}

/// A random schema, every second one damaged.
fn any_schema(rng: &mut Rng) -> Value {
    let mut schema = random::schema(rng);
    if rng.bool() {
        random::damage(rng, &mut schema);
    }
    if cfnforge::lower(schema.clone()).is_ok() { schema } else { any_schema(rng) }
}

fn registry(schema: &Value) -> Registry {
    Registry::new([cfnforge::lower(schema.clone()).unwrap()])
}

#[test]
fn raising_undoes_lowering_also_through_ir_json() {
    for_each_seed(|rng| {
        let schema = any_schema(rng);
        let stored: Registry = serde_json::from_str(&serde_json::to_string(&registry(&schema)).unwrap()).unwrap();
        assert_eq!(stored, registry(&schema));
        assert_eq!(stored.resources.values().map(cfnforge::raise).collect::<Vec<_>>(), [schema]);
    });
}

#[test]
fn lifting_undoes_building() {
    for_each_seed(|rng| {
        let built = Built::of(any_schema(rng), &options(&[Emit::Spec]));
        assert_eq!(canonical(built.lifted(|_| {})), canonical(built.source));
    });
}

#[test]
fn every_output_is_made_and_the_spec_keeps_to_the_common_grammar() {
    for_each_seed(|rng| {
        let built = Built::of(any_schema(rng), &BuildOptions::default());
        for loss in built.output.losses() {
            assert!(built.source.pointer(&loss.pointer).is_some(), "{loss:?}");
        }
        let records = built.records();
        assert!(
            records
                .iter()
                .all(|name| name.chars().all(|c| c.is_ascii_alphanumeric()) && !["Tag", "List", "Map"].contains(name))
        );
        let owners = built.spec["PropertyTypes"].as_object().unwrap().values();
        assert!(owners.clone().all(|record| !keys(&record["Properties"]).is_empty()));
        for entry in
            owners.chain([built.resource()]).flat_map(|owner| owner["Properties"].as_object().unwrap().values())
        {
            let named =
                entry["ItemType"].as_str().or(entry["Type"].as_str().filter(|name| !["List", "Map"].contains(name)));
            assert!(named.is_none_or(|name| records.contains(&name) || spelled(entry) == "List<Tag>"), "{entry}");
        }
    });
}

#[test]
fn neither_key_order_nor_its_own_baseline_changes_a_build() {
    for_each_seed(|rng| {
        let mut options = BuildOptions::default();
        let (built, scratch) = (Built::of(random::schema(rng), &options), Scratch::new());
        let mut sorted = built.source.clone();
        sorted.sort_all_objects();
        assert_eq!(Built::of(sorted, &options).spec, built.spec);

        built.output.write_to(scratch.path("")).unwrap();
        options.baseline = cfnforge::read_spec(scratch.path("spec.json")).unwrap().baseline();
        assert_eq!(Built::of(built.source, &options).output.stale_in(scratch.path("")), []);
    });
}

#[test]
fn any_spec_is_corrected_in_one_run_and_serves_as_a_baseline() {
    for_each_seed(|rng| {
        let (other, schema, scratch) =
            (Built::of(random::schema(rng), &options(&[Emit::Spec])), random::schema(rng), Scratch::new());
        let correct = |spec: &str, folder: &str| {
            let output = cfnforge::read_spec(scratch.path(spec)).unwrap().correct(&registry(&schema)).unwrap();
            output.write_to(scratch.path(folder)).unwrap();
            scratch.read_json(&format!("{folder}/spec.patch.json"))
        };
        other.output.write_to(scratch.path("")).unwrap();
        let patch = correct("spec.json", "corrected");
        assert_eq!(crate::correct::patched(other.spec, &patch), scratch.read_json("corrected/spec.json"));
        assert_eq!(keys(&correct("corrected/spec.json", "again")), [""; 0]);

        let mut options = options(&[Emit::Spec, Emit::Rust]);
        options.baseline = cfnforge::read_spec(scratch.path("spec.json")).unwrap().baseline();
        assert_eq!(canonical(Built::of(schema.clone(), &options).lifted(|_| {})), canonical(schema));
    });
}

#[test]
fn a_damaged_spec_or_residue_gives_a_result_or_an_error_that_names_it() {
    for_each_seed(|rng| {
        let (built, scratch) = (Built::of(random::schema(rng), &options(&[Emit::Spec])), Scratch::new());
        built.output.write_to(scratch.path("")).unwrap();
        let file = if rng.bool() { "spec.json" } else { "spec.residue.json" };
        let mut content = scratch.read_json(file);
        random::damage(rng, &mut content);
        scratch.write_json(file, &content);

        let through_every_output = || {
            let (spec, mut options) = (cfnforge::read_spec(scratch.path("spec.json"))?, BuildOptions::default());
            options.baseline = spec.baseline();
            cfnforge::build(&spec.to_registry()?, &options)?;
            spec.correct(&registry(&built.source))
        };
        if let Err(error) = through_every_output() {
            assert!(
                error
                    .diagnostics()
                    .iter()
                    .all(|problem| problem.file.as_ref().is_some_and(|file| file.contains("spec."))),
                "{error}"
            );
        }
    });
}
