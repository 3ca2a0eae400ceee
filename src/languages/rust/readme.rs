//! The crate's generated README.

use std::collections::BTreeSet;

use super::items::ItemBody;
use super::plan::{ModulePlan, ROOT};
use super::{features, manifest};
use crate::base::text;
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::languages::Metadata;
use crate::languages::readme::{self, Example, Values};

const GUIDE: &str = "\
Each service is a module behind a cargo feature named `vendor-service`, so you compile only what you use. A resource type
is a struct whose name starts with `Cfn`, and its builder does not compile until every required property is set. The
feature `yaml` reads and writes templates in YAML, and `all` enables every service.

`cargo doc --open` shows the services that you have enabled. Start at `Template`.";

/// The README, apart from its example, which is known only once every type has been seen.
pub(super) struct Readme<'a> {
    pub metadata: Metadata<'a>,
    shared_feature: BTreeSet<&'a TypeName>,
}

impl<'a> Readme<'a> {
    pub fn new(metadata: Metadata<'a>, scope: &Scope<'a>) -> Self {
        Self { metadata, shared_feature: scope.shared_feature.clone() }
    }

    /// A program that prints a template with one resource of the planned type.
    pub fn example(&self, plan: &ModulePlan<'_>) -> Example {
        let (own_name, type_name) = (self.metadata.name.replace('-', "_"), plan.name(ROOT));
        Example::new(plan.type_name, plan.resource, |values| {
            let import = format!("use {own_name}::{}::{type_name};\n", plan.place.service_path());
            let Some(values) = values else { return import };
            let setters = setters(plan, values);
            format!(
                "{import}use {own_name}::prelude::*;\n\n\
                 fn main() -> Result<(), Error> {{\n    \
                     let mut stack = Template::new();\n    \
                     stack.add(\"Example\", {type_name}::builder(){setters}.build())?;\n    \
                     print!(\"{{}}\", stack.to_json_pretty());\n    \
                     Ok(())\n\
                 }}\n"
            )
        })
    }

    pub fn text(&self, example: Option<&Example>, feature: Option<&str>) -> String {
        let mut paragraphs = Vec::new();
        if let Some((example, feature)) = example.zip(feature) {
            paragraphs.push(format!("```sh\ncargo add {} --features {feature}\n```", self.metadata.name));
            paragraphs.push(example.block("rust"));
        }
        paragraphs.push(GUIDE.to_owned());
        let sharing = BTreeSet::from_iter(self.shared_feature.iter().map(|name| format!("`{}`", features::own(name))));
        if !sharing.is_empty() {
            let (services, shared) = (text::series(&Vec::from_iter(sharing), "and"), features::SHARED);
            paragraphs
                .push(format!("These services have no feature of their own, and `{shared}` enables them: {services}."));
        }
        readme::text(&self.metadata, manifest::USUAL_DESCRIPTION, paragraphs)
    }
}

fn setters(plan: &ModulePlan<'_>, values: &Values<'_>) -> String {
    let ItemBody::Struct(root) = &plan.items[ROOT].body else { return String::new() };
    let setter = |&(key, value): &(&str, &str)| {
        let (_, member) = root.fields.iter().find(|(property, _)| property.key == key)?;
        Some(format!(".{}({value})", member.name))
    };
    values.iter().filter_map(setter).collect()
}
