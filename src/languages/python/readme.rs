//! The Python project's generated README.

use super::idents;
use super::plan::ClassPlan;
use crate::languages::readme::{self, Example};
use crate::languages::{Metadata, cdk};

const GUIDE: &str = "\
Each service is a module named `vendor_service`. A resource type is a class whose name starts with `Cfn`, and it goes
into a stack beside the constructs of aws-cdk-lib. A type checker such as pyright checks names and types, and the
schema's other rules are checked at synthesis.";

/// An app with one resource of the planned type.
pub(super) fn example(import_name: &str, plan: &ClassPlan<'_>) -> Example {
    let class = &plan.class.name.text;
    Example::new(plan.type_name, plan.resource, |values| {
        let import = format!("from {import_name}.{} import {class}\n", idents::module(&plan.class.subpath));
        let Some(values) = values else { return import };
        let keyword = |&(key, value): &(&str, &str)| {
            Some(format!(", {}={}", plan.root.prop(key)?.name, if value == "true" { "True" } else { value }))
        };
        let keywords = String::from_iter(values.iter().filter_map(keyword));
        format!(
            "from aws_cdk import App, Stack\n{import}\n\
             stack = Stack(App(), \"Stack\")\n\
             {class}(stack, \"Example\"{keywords})\n"
        )
    })
}

pub(super) fn text(metadata: &Metadata<'_>, example: Option<&Example>) -> String {
    let install = format!("```sh\npip install {}\n```", metadata.name);
    let paragraphs = [Some(install), example.map(|example| example.block("python")), Some(GUIDE.to_owned())];
    readme::text(metadata, cdk::USUAL_DESCRIPTION, paragraphs.into_iter().flatten().collect())
}
