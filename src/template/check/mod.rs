//! Runs every check on one template.
//!
//! Most of the work is in two independent passes. [`schema`] judges values by a JSON Schema: a resource type's for
//! properties, and `grammar.toml` for everything else. That pass looks only at what a function returns. [`functions`]
//! visits each function call once, and checks its arguments and the names that it refers to. Each of the smaller checks
//! has a module of its own.

mod condition_test;
mod conditions;
mod context;
mod cycles;
mod declared;
mod dynamic_references;
mod exports;
mod forms;
mod functions;
mod generated;
mod globals;
mod identifiers;
mod ignores;
mod logic;
mod macros;
mod parameters;
pub(crate) mod paths;
mod policies;
mod primary_identifiers;
mod references;
mod resources;
mod scalars;
mod schema;
mod scope;
mod strings;
mod transform_names;
mod transformed;
mod types;

pub(super) use ignores::Ignores;
pub(super) use scope::attribute_named;
pub(super) use types::TypeLookup;
pub(crate) use types::{Schemas, schema_name};

use super::codes;
use super::document::{Document, Kind};
use super::finding::Fault;
use super::grammar::{Grammar, LANGUAGE_EXTENSIONS};
use super::parameter_values::ParameterValues;
use crate::ir::pattern::Patterns;
use context::CheckContext;
use schema::SchemaJudge;
use scope::TemplateScope;

/// Returns the faults of a document in order of position, without those that are ignored.
pub(super) fn check(
    document: &Document,
    types: TypeLookup<'_>,
    patterns: &Patterns,
    given: Option<&ParameterValues>,
    ignores: &Ignores<'_>,
) -> Vec<Fault> {
    let root = &document.root;
    let context = CheckContext::new(TemplateScope::new(root, types, given), patterns, ignores);

    // SAM templates are always packaged, and the warning about a merge key already asks for packaging.
    let is_packaged = context.scope.is_packaged || document.faults.iter().any(|fault| fault.code == codes::MERGE_KEY);
    let while_reading = document.faults.iter().filter(|fault| !is_packaged || fault.code != codes::YAML_ALIAS);
    while_reading.chain(&ignores.faults).for_each(|fault| context.record(fault.clone()));
    match root.kind {
        Kind::Null => context.record(Fault::error(codes::WRONG_TYPE, root.place, "the template is empty")),
        _ => {
            let mut faults = SchemaJudge::by_grammar(&context).faults(root, &Grammar::get().schema.root, None);
            transformed::excuse_dropped_keys(root, &mut faults);
            context.report_all(faults);
        }
    }
    if let Some(place) = document.first_loop {
        context.report_all(context.missing_transform("Fn::ForEach", LANGUAGE_EXTENSIONS, place));
    }
    root.get("Transform").into_iter().for_each(|transforms| macros::check_section(&context, document, transforms));
    root.section("Parameters").iter().for_each(|parameter| parameters::check(&context, parameter));
    parameters::check_given_names(&context, root);
    root.section("Resources").iter().for_each(|resource| resources::check(&context, &resource.value));
    globals::check(&context, root);
    primary_identifiers::check(&context, root.section("Resources"));
    context.report_all(context.scope.generated.clashes.iter().cloned());
    exports::check(&context, root.section("Outputs"));
    dynamic_references::check_template(&context, root);
    functions::check(&context, root);
    scalars::check(&context, root);
    context.finish(root)
}
