//! The npm package's generated README.

use super::literals::{key, quoted};
use super::plan::ClassPlan;
use crate::languages::readme::{self, Example};
use crate::languages::{Metadata, cdk};

const GUIDE: &str = "\
Each service is a subpath named `vendor-service`. A resource type is a class whose name starts with `Cfn`, and it goes
into a stack beside the constructs of aws-cdk-lib. The compiler checks names and types, and the schema's other rules are
checked at synthesis.";

/// An app with one resource of the planned type.
pub(super) fn example(package_name: &str, plan: &ClassPlan<'_>) -> Example {
    let class = &plan.class.name.text;
    Example::new(plan.type_name, plan.resource, |values| {
        let import =
            format!("import {{ {class} }} from {};\n", quoted(&format!("{package_name}/{}", plan.class.subpath)));
        let Some(values) = values else { return import };
        let prop = |&(wanted, value): &(&str, &str)| {
            plan.root.props.iter().find(|prop| prop.key == wanted).map(|prop| format!("{}: {value}", key(&prop.name)))
        };
        let props = Vec::from_iter(values.iter().filter_map(prop)).join(", ");
        let props = if props.is_empty() { props } else { format!(", {{ {props} }}") };
        format!(
            "import {{ App, Stack }} from \"aws-cdk-lib\";\n{import}\n\
             const stack = new Stack(new App(), \"Stack\");\n\
             new {class}(stack, \"Example\"{props});\n"
        )
    })
}

pub(super) fn text(metadata: &Metadata<'_>, example: Option<&Example>) -> String {
    let install = format!("```sh\nnpm install {} aws-cdk-lib constructs\n```", metadata.name);
    let paragraphs = [Some(install), example.map(|example| example.block("ts")), Some(GUIDE.to_owned())];
    readme::text(metadata, cdk::USUAL_DESCRIPTION, paragraphs.into_iter().flatten().collect())
}
