//! A program written against the whole library of release 0.1.0. It must compile and pass in every later release, so
//! this file only ever grows.
#![allow(clippy::type_complexity)]

use std::collections::{BTreeMap, BTreeSet};
use std::fmt::{Debug, Display};
use std::hash::Hash;
use std::panic::{RefUnwindSafe, UnwindSafe};
use std::path::PathBuf;
use std::sync::Arc;

use cfnforge::ir::*;
use cfnforge::{
    Baseline, BuildOptions, Diagnostic, DiffAudience, DiffChange, DiffOptions, DiffReport, Emit, Error, Finding,
    FindingSeverity, Input, Loaded, Loss, Output, Position, Severity, SpecFile, StaleFile, Template, ValidateOptions,
};
use indexmap::IndexMap;
use schemars::JsonSchema;
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Map, Number, Value, json};

macro_rules! implements {
    ([$($bound:tt)*] $($ty:ty),*) => {{
        fn check<T: $($bound)* + Debug + Send + Sync + UnwindSafe + RefUnwindSafe>() {}
        $(check::<$ty>();)*
    }};
}

macro_rules! has_fields {
    ($($owner:ty { $($field:ident: $ty:ty),* })*) => { $($(let _: fn($owner) -> $ty = |it| it.$field;)*)* };
}

/// Nothing calls this: that it compiles is the test.
fn _types_keep_their_traits_fields_and_variants() {
    implements!([Sized] Loaded, SpecFile, Template);
    implements!([Default] Output);
    implements!([Default + Clone] Input, BuildOptions, DiffOptions, ValidateOptions, Baseline);
    implements!([Clone + Eq] StaleFile);
    implements!([Clone + Eq + std::error::Error + From<Diagnostic>] Error);
    implements!([Clone + Ord + Display] Diagnostic);
    implements!([Copy + Ord] Position);
    implements!([Copy + Ord + DeserializeOwned + JsonSchema + clap::ValueEnum] Emit);
    implements!([Copy + Ord + Hash + Display + Serialize + JsonSchema] Severity, DiffAudience);
    implements!([Copy + Ord + Display + Serialize + JsonSchema] FindingSeverity);
    implements!([Clone + Ord + Serialize + JsonSchema] Loss, DiffChange);
    implements!([Clone + Eq + Serialize + JsonSchema] DiffReport, Finding);
    implements!([Clone + PartialEq + Serialize + DeserializeOwned + JsonSchema] Registry, Resource, Types, Additional,
        Combinator, Annotation, Constraint, Dependency);
    implements!([Default + Clone + PartialEq + Serialize + DeserializeOwned] Node, Handler, Availability, TypeAvailability);
    implements!([Copy + Ord + Serialize + DeserializeOwned] JsonType, CombinatorKind, Bound, Subschema, Role, Severity);
    implements!([Clone + Ord + Hash + Display + TryFrom<String> + std::borrow::Borrow<str> + std::ops::Deref<Target = str>]
        TypeName);
    has_fields! {
        Input { sources: Vec<PathBuf>, overrides: Vec<PathBuf>, regions: Vec<String>, include: Vec<String>,
            exclude: Vec<String>, no_errata: bool, keep_going: bool }
        Loaded { registry: Registry, warnings: Vec<Diagnostic>, skipped: Vec<Diagnostic> }
        BuildOptions { emit: Vec<Emit>, spec_version: String, crate_name: String, baseline: Baseline }
        DiffOptions { baseline: Baseline }
        ValidateOptions { ignore: Vec<String> }
        StaleFile { problem: Diagnostic, excerpt: Vec<String> }
        Diagnostic { file: Option<String>, position: Option<Position>, message: String, hint: Option<String> }
        Loss { resource: String, pointer: String, code: &'static str, severity: Severity, message: String }
        DiffReport { format_version: u32, changes: Vec<DiffChange> }
        DiffChange { resource: String, path: String, code: &'static str, message: String, breaks: Vec<DiffAudience>,
            review: bool, shared: bool }
        Finding { file: String, pointer: String, line: usize, column: usize, severity: FindingSeverity,
            code: &'static str, message: String }
        Registry { format_version: u32, resources: BTreeMap<TypeName, Resource>, availability: Availability,
            no_errata: bool }
        Availability { regions: BTreeSet<String>, types: BTreeMap<TypeName, TypeAvailability> }
        TypeAvailability { regions: BTreeSet<String>, properties: BTreeMap<String, BTreeSet<String>> }
        Resource { type_name: TypeName, root: Node, pointers: BTreeMap<Role, Vec<String>>,
            additional_identifiers: Option<Vec<Vec<String>>>, handlers: Option<IndexMap<String, Handler>>,
            documentation_url: Option<String>, metadata: Map<String, Value>, imports: BTreeMap<String, Arc<Node>> }
        Handler { permissions: Option<Vec<String>>, other: Map<String, Value> }
        Node { pointer: String, description: Option<String>, reference: Option<String>, types: Option<Types>,
            fields: Option<Box<Members>>, required: Option<Vec<String>>, key_patterns: Option<Box<Members>>,
            additional: Option<Additional>, items: Option<Box<Node>>, combinators: Vec<Combinator>,
            constraints: Vec<Constraint>, annotations: Vec<Annotation>, definitions: Option<Box<IndexMap<String, Node>>>,
            unknown: Option<Box<Map<String, Value>>>, literal: Option<Box<Value>> }
    }
    let _ = (Position { line: 1, column: 1 }, Combinator { kind: CombinatorKind::AllOf, branches: Vec::new() });
    let _: fn() -> std::process::ExitCode = cfnforge::run_command_line;
    let _: cfnforge::Result<(), Diagnostic> = Ok(());

    // These enums are exhaustive, so they can gain no variant either.
    use JsonType as J;
    let _ = |(J::String | J::Integer | J::Number | J::Boolean | J::Array | J::Object | J::Null): J| ();
    let _ = |(CombinatorKind::AllOf | CombinatorKind::AnyOf | CombinatorKind::OneOf): CombinatorKind| ();
    let _ = |(Types::One(_) | Types::Several(_)): Types| (Types::One(J::Null), Types::Several(vec![J::Null]));
    let _ = |(Additional::Allowed(_) | Additional::Schema(_)): Additional| ();
    let _ = |(Dependency::Keys(_) | Dependency::Schema(_)): Dependency| ();
    let _ = [Emit::Spec, Emit::Report, Emit::Ir, Emit::Rust, Emit::TemplateSchema];
    let _ = [Severity::SchemaFault, Severity::LostType, Severity::LostConstraint, Severity::Note];
    let _ = [DiffAudience::Templates, DiffAudience::Bindings, DiffAudience::Deployments];
    let _ = [FindingSeverity::Error, FindingSeverity::Warning];
    let _ = [Role::ReadOnly, Role::WriteOnly, Role::CreateOnly, Role::ConditionalCreateOnly, Role::Deprecated];
    let _ = [Role::PrimaryIdentifier, Role::Attribute];
    let _ = [
        Bound::Minimum,
        Bound::Maximum,
        Bound::ExclusiveMinimum,
        Bound::ExclusiveMaximum,
        Bound::MultipleOf,
        Bound::MinLength,
        Bound::MaxLength,
        Bound::MinItems,
        Bound::MaxItems,
        Bound::MaxUniqueItems,
        Bound::MinProperties,
        Bound::MaxProperties,
    ];
    let _ = [
        Subschema::Not,
        Subschema::If,
        Subschema::Then,
        Subschema::Else,
        Subschema::Contains,
        Subschema::PropertyNames,
    ];
    let _: [fn(String) -> Annotation; 3] = [Annotation::Title, Annotation::Comment, Annotation::ArrayType];
    let _: [fn(Value) -> Annotation; 2] = [Annotation::Default, Annotation::RelationshipRef];
    let _ = [Annotation::Examples(vec![Value::Null]), Annotation::InsertionOrder(true)];
    use Constraint as C;
    let _: [fn(Vec<Value>) -> C; 2] = [C::Enum, C::EnumCaseInsensitive];
    let _: [fn(String) -> C; 2] = [C::Pattern, C::Format];
    let _: [fn(Vec<String>) -> C; 3] = [C::UniqueKeys, C::RequiredOr, C::RequiredXor];
    let _: [fn(IndexMap<String, Vec<String>>) -> C; 2] = [C::DependentRequired, C::DependentExcluded];
    let _: (fn(Bound, Number) -> C, fn(Subschema, Box<Node>) -> C) = (C::Bound, C::Subschema);
    let _: fn(IndexMap<String, Dependency>) -> C = C::Dependencies;
    let _ = [C::Const(Value::Null), C::UniqueItems(true), C::PrefixItems(vec![Node::default()])];
}

fn basket(longest: u32) -> Value {
    json!({
        "typeName": "Example::Shop::Basket",
        "definitions": { "Name": { "type": "string", "title": "A name", "maxLength": longest, "default": "a" } },
        "properties": { "Name": { "$ref": "#/definitions/Name" }, "Size": { "allOf": [{ "enum": [1] }] } },
        "required": ["Name"],
        "additionalProperties": false,
        "createOnlyProperties": ["/properties/Name"],
    })
}

#[test]
fn every_call_works() -> Result<(), Box<dyn std::error::Error>> {
    let folder = tempfile::tempdir()?;
    let (source, out) = (folder.path().join("basket.json"), folder.path().join("out"));
    assert_eq!(cfnforge::load(&Input::new([&source])).unwrap_err().diagnostics()[0].message, "does not exist");
    std::fs::write(&source, basket(9).to_string())?;
    let Loaded { registry, .. } = cfnforge::load(&Input::new([&source]))?;

    let output: Output = cfnforge::build(&registry, &BuildOptions::default())?;
    let top: Vec<&str> = output.files().map(|(path, _)| path).filter(|path| !path.starts_with("rust/")).collect();
    let reports = ["ir.json", "report.html", "report.json", "report.md"];
    assert_eq!(
        top,
        [reports, ["spec.json", "spec.residue.json", "template.schema.json", "vscode-settings.json"]].concat()
    );
    assert!(output.file("rust/Cargo.toml").is_some() && output.warnings().is_empty());
    assert!(output.losses().iter().any(|loss| loss.severity.name() == "lost-constraint"));
    assert_eq!(output.stale_in(&out).len(), output.files().count());
    output.write_to(&out)?;
    assert_eq!(output.stale_in(&out), []);
    assert_eq!(cfnforge::read_ir(out.join("ir.json"))?, registry);
    assert_eq!(<Emit as clap::ValueEnum>::from_str("template-schema", false), Ok(Emit::TemplateSchema));

    let spec: SpecFile = cfnforge::read_spec(out.join("spec.json"))?;
    assert!(spec.has_residue() && spec.lift()?.file("example-shop-basket.json").is_some());
    let mut options = DiffOptions::default();
    options.baseline = spec.baseline();
    let report = cfnforge::diff(&spec.to_registry()?, &Registry::new([cfnforge::lower(basket(3))?]), &options);
    assert!(report.breaks(DiffAudience::Templates) && !report.changes[0].is_harmless());
    assert!(spec.correct(&registry)?.file("spec.patch.json").is_some());

    let templates = [Template::parse("a.yaml", "Resources: {A: {Type: Example::Shop::Basket}}"), Template::read(out)];
    let findings: Vec<Finding> = cfnforge::validate(&templates, &registry, &ValidateOptions::default())?;
    assert_eq!(Vec::from_iter(findings.iter().map(|it| it.severity)), [FindingSeverity::Error; 2]);
    Ok(())
}
