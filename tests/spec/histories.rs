//! Random schemas, edited over several releases that are each compatible with the one before.

use std::collections::BTreeSet;

use cfnforge::ir::Registry;
use cfnforge::model::{Deprecation, Field, Kind, Model, Record, Resource, Shape, Type};
use cfnforge::{Baseline, BuildOptions, Emit, Output};
use serde_json::Value;

use crate::common::Scratch;
use crate::random;
use crate::seeded::for_each_seed;
use crate::support::*;

const MODULE: &str = "rust/src/example/test/thing.rs";

/// Every line of a module that code can depend on, with the line that opens its block; and apart from those, what
/// each `build` demands.
fn surface(output: &Output) -> [BTreeSet<String>; 2] {
    let (mut items, mut demands, mut block) = (BTreeSet::new(), BTreeSet::new(), "");
    for line in output.file(MODULE).unwrap().lines() {
        let text = line.trim();
        if !line.starts_with(' ') && text.ends_with('{') {
            block = text;
        }
        let is_variant = block.starts_with("pub enum") && text.ends_with(',');
        // That module is private: its types only lend their names to the compiler's messages.
        if text.starts_with("///") || (block == "mod required {" && line.starts_with(' ')) {
            continue;
        } else if text.contains("cfn::Given") || text.contains("cfn::Required") {
            demands.insert(format!("{block} {}", text.trim_start_matches("where").trim()));
        } else if !line.starts_with(' ') && ["pub ", "impl", "converts!"].iter().any(|member| text.starts_with(member))
        {
            // A struct without fields may gain some.
            items.insert(text.trim_end_matches([' ', '{', ';']).to_owned());
        } else if text.starts_with("pub ") || is_variant {
            items.insert(format!("{block} {}", text.trim_end_matches([' ', '{'])));
        }
    }
    [items, demands]
}

fn assert_spec_keeps(old: &Value, new: &Value) {
    for section in ["ResourceTypes", "PropertyTypes"] {
        for (name, before) in old[section].as_object().unwrap() {
            let after = &new[section][name];
            for part in ["Properties", "Attributes"] {
                for key in keys(&before[part]) {
                    assert_eq!(spelled(&after[part][key]), spelled(&before[part][key]), "{name}.{key}");
                }
            }
            for key in keys(&after["Properties"]) {
                let is_required = |entry: &Value| entry["Properties"][key]["Required"] == true;
                assert!(!is_required(after) || is_required(before), "{name}.{key} is newly required");
            }
        }
    }
}

fn inputs(record: &Record) -> impl Iterator<Item = (&String, &Field)> {
    record.fields.iter().filter(|(_, field)| !field.read_only)
}

fn shape<'a>(resource: &'a Resource, ty: &Type) -> Option<&'a Shape> {
    if let Kind::Named { name } = &ty.kind { Some(&resource.types[name].shape) } else { None }
}

fn unaliased<'a>(resource: &'a Resource, ty: &'a Type) -> &'a Type {
    if let Some(Shape::Alias(alias)) = shape(resource, ty) { &alias.ty } else { ty }
}

fn inner(ty: &Type) -> Option<&Type> {
    if let Kind::List { items: inner } | Kind::Map { values: inner } = &ty.kind { Some(inner) } else { None }
}

/// Whether a published type has a member for everything in today's, down to some depth.
struct Writable<'a> {
    published: &'a Resource,
    today: &'a Resource,
}

impl Writable<'_> {
    fn record(&self, published: &Record, today: &Record, depth: usize) -> bool {
        let has_fields = inputs(today).all(|(key, field)| {
            published.fields.get(key).is_some_and(|member| {
                let is_current = matches!(member.deprecated, None | Some(Deprecation::Marked));
                let mut types = member.later_types.iter().map(|later| &later.ty).chain([&member.ty]);
                !member.read_only && is_current && types.any(|ty| self.ty(ty, &field.ty, depth))
            })
        });
        let needs_no_more = inputs(published)
            .all(|(key, member)| !member.required || today.fields.get(key).is_some_and(|member| member.required));
        has_fields && needs_no_more && (today.other_keys.is_none() || published.other_keys.is_some())
    }

    fn ty(&self, published: &Type, today: &Type, depth: usize) -> bool {
        let Some(depth) = depth.checked_sub(1) else { return true };
        let (published, today) = (unaliased(self.published, published), unaliased(self.today, today));
        match (shape(self.published, published), shape(self.today, today)) {
            (Some(Shape::Union(_)), Some(Shape::Union(new))) => {
                new.alternatives.iter().all(|member| self.ty(published, &member.ty, depth + 1))
            }
            (Some(Shape::Union(old)), _) => old
                .alternatives
                .iter()
                .any(|member| member.deprecated.is_none() && self.ty(&member.ty, today, depth + 1)),
            (Some(Shape::Record(old)), Some(Shape::Record(new))) => self.record(old, new, depth),
            (Some(Shape::Enum(old)), Some(Shape::Enum(new))) => new
                .values
                .iter()
                .all(|new| old.values.iter().any(|member| member.value == new.value && member.deprecated.is_none())),
            (None, None) => {
                let kind = |ty: &Type| serde_json::to_value(ty).unwrap()["kind"].to_string().replace("long", "integer");
                kind(published) == kind(today)
                    && inner(published).zip(inner(today)).is_none_or(|(a, b)| self.ty(a, b, depth))
            }
            _ => false,
        }
    }
}

fn compatible(scratch: &Scratch) -> cfnforge::Result<BuildOptions> {
    let mut options = options(&[Emit::Spec, Emit::Rust, Emit::Report]);
    options.compatible_with = Some(cfnforge::read_release(scratch.path(""))?);
    Ok(options)
}

#[test]
fn no_public_item_goes_or_changes_and_all_that_is_new_can_be_written() {
    for_each_seed(|rng| {
        let (scratch, mut schemas) = (Scratch::new(), vec![random::schema(rng)]);
        // The first release is read from its model, or else from its residue.
        let emit = [Emit::Spec, Emit::Rust, Emit::Model];
        let mut earlier = Built::of(schemas[0].clone(), &options(&emit[..rng.usize(2..=3)]));
        for _ in 0..4 {
            earlier.output.write_to(scratch.path("")).unwrap();
            let schema = match rng.u8(..8) {
                0 => random::schema(rng),
                1 => schemas[rng.usize(..schemas.len())].clone(),
                _ => random::edited(rng, &earlier.source),
            };
            schemas.push(schema.clone());
            let built = Built::of(schema.clone(), &compatible(&scratch).unwrap());

            let ([items, demands], [new_items, new_demands]) = (surface(&earlier.output), surface(&built.output));
            assert!(items.len() > 5);
            assert_eq!(Vec::from_iter(items.difference(&new_items)), [""; 0], "these went");
            let is_old = |demand: &&String| {
                items.iter().any(|item| item.starts_with("impl") && demand.starts_with(&format!("{item} {{")))
            };
            assert_eq!(
                Vec::from_iter(new_demands.difference(&demands).filter(is_old)),
                [""; 0],
                "these are newly required"
            );
            assert_spec_keeps(&earlier.spec, &built.spec);

            let registry = Registry::new([cfnforge::lower(schema.clone()).unwrap()]);
            let today = &Model::new(&registry, &Baseline::default()).unwrap().resources[THING];
            let published: Model = serde_json::from_str(built.output.file("model.json").unwrap()).unwrap();
            let published = &published.resources[THING];
            assert!(Writable { published, today }.record(&published.properties, &today.properties, 4));
            assert_eq!(canonical(built.lifted(|_| {})), canonical(schema.clone()));
            assert!(built.output.losses().iter().all(|loss| schema.pointer(&loss.pointer).is_some()));

            built.output.write_to(scratch.path("")).unwrap();
            assert_eq!(Built::of(schema, &compatible(&scratch).unwrap()).output.stale_in(scratch.path("")), []);
            earlier = built;
        }
    });
}

#[test]
fn a_damaged_model_gives_a_release_or_an_error_that_names_it() {
    for_each_seed(|rng| {
        let (scratch, schema) = (Scratch::new(), random::schema(rng));
        Built::of(schema.clone(), &options(&[Emit::Spec])).output.write_to(scratch.path("")).unwrap();
        let built = Built::of(random::edited(rng, &schema), &compatible(&scratch).unwrap());
        let mut model = serde_json::from_str(built.output.file("model.json").unwrap()).unwrap();
        random::damage(rng, &mut model);
        scratch.write_json("model.json", &model);
        match compatible(&scratch) {
            Ok(options) => assert_eq!(canonical(Built::of(schema.clone(), &options).lifted(|_| {})), canonical(schema)),
            Err(error) => assert!(error.to_string().contains("model.json"), "{error}"),
        }
    });
}
