//! The README of a package, and the choice of the resource type that its example uses.

use std::sync::LazyLock;

use serde::Deserialize;

use super::Metadata;
use crate::base::text;
use crate::ir::TypeName;
use crate::model::{Field, Kind, Resource, choices};

pub(super) const FILE: &str = "README.md";

/// The most properties that an example sets.
const MOST_VALUES: usize = 8;

/// How early a type comes when a package shows only a few. A user's own types are first, and then those of
/// `showcase.toml`.
pub(super) fn prominence(name: &TypeName) -> usize {
    #[derive(Deserialize)]
    struct Showcase {
        types: Vec<String>,
    }
    static SHOWCASE: LazyLock<Showcase> =
        LazyLock::new(|| toml::from_str(include_str!("showcase.toml")).expect("a test reads the embedded showcase"));
    let listed = SHOWCASE.types.iter().position(|listed| **listed == **name);
    if name.is_amazon() { 1 + listed.unwrap_or(SHOWCASE.types.len()) } else { 0 }
}

/// The code of a README's example. Examples sort with the best first.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Example {
    /// Whether the type is a poor choice, how weak the example is, and the type's [`prominence`].
    rank: (bool, Weakness, usize),
    type_name: TypeName,
    code: String,
}

#[derive(PartialEq, Eq, PartialOrd, Ord)]
enum Weakness {
    None,
    /// The code compiles, but a made-up value may break one of the schema's rules.
    MayBreakRule,
    /// The type demands more than plain values, so the code only imports it.
    OnlyImports,
}

/// The properties that an example sets. Each is a key and its value in JSON, which is a string, a number or `true`.
pub(super) type Values<'m> = [(&'m str, &'static str)];

impl Example {
    /// `print` writes the language's code. It gets no values if the example can only import the type.
    pub fn new(type_name: &TypeName, resource: &Resource, print: impl FnOnce(Option<&Values<'_>>) -> String) -> Self {
        let (record, fields) = (&resource.properties, shown_fields(resource));
        let values: Option<Vec<_>> = fields.iter().map(|&(key, field)| Some((key, sample(field)?))).collect();
        let values = values.filter(|values| values.len() <= MOST_VALUES && choices::of(record).0.is_empty());
        let weakness = match values {
            None => Weakness::OnlyImports,
            Some(_) if fields.iter().any(|(_, field)| has_rules(field)) => Weakness::MayBreakRule,
            Some(_) => Weakness::None,
        };
        let is_poor = resource.deprecated.is_some() || resource.cannot_be_created;
        let rank = (is_poor, weakness, prominence(type_name));
        Self { rank, type_name: type_name.clone(), code: print(values.as_deref()) }
    }

    /// Keeps the better of this example and the `best` so far.
    pub fn compete(self, best: &mut Option<Self>) {
        *best = best.take().into_iter().chain([self]).min();
    }

    pub fn type_name(&self) -> &TypeName {
        &self.type_name
    }

    /// The code as a Markdown block. It has only identifiers and made-up values, so no fence can occur in it.
    pub fn block(&self, language: &str) -> String {
        format!("```{language}\n{}```", self.code)
    }
}

/// The properties that the type demands. If it demands none, its name serves to show how a property is set.
fn shown_fields(resource: &Resource) -> Vec<(&str, &Field)> {
    let inputs = || resource.properties.inputs();
    let demanded =
        Vec::from_iter(inputs().filter(|(_, field)| field.required || field.was_required || field.now_required));
    let is_name =
        |&(key, field): &(&str, &Field)| key.ends_with("Name") && sample(field).is_some() && !has_rules(field);
    if demanded.is_empty() { inputs().filter(is_name).take(1).collect() } else { demanded }
}

fn sample(field: &Field) -> Option<&'static str> {
    let is_plain = field.deprecated.is_none() && field.later_types.is_empty() && field.ty.literals().is_none();
    match field.ty.kind {
        _ if !is_plain => None,
        Kind::String => Some("\"example\""),
        Kind::Integer | Kind::Long => Some("1"),
        Kind::Number => Some("1.0"),
        Kind::Boolean => Some("true"),
        Kind::Any | Kind::List { .. } | Kind::Map { .. } | Kind::Named { .. } => None,
    }
}

fn has_rules(field: &Field) -> bool {
    !field.constraints.is_empty() || !field.ty.constraints.is_empty()
}

/// The user's own README, or else one with the package's name, its description, and the language's `paragraphs`.
pub(super) fn text(metadata: &Metadata<'_>, usual_description: &str, paragraphs: Vec<String>) -> String {
    if let Some(own) = &metadata.readme {
        return own.clone();
    }
    let options = metadata.options;
    let description = metadata.description_or(usual_description);
    let opening = [format!("# {}", text::markdown(metadata.name)), text::markdown(&description)];
    let facts = [
        options.repository.as_ref().map(|address| format!("The source is at <{address}>.")),
        options.license.as_ref().map(|license| format!("The licence is {}.", text::markdown(license))),
        Some("This package is generated by cfnforge.".to_owned()),
    ];
    let closing = Vec::from_iter(facts.into_iter().flatten()).join(" ");
    [opening.into(), paragraphs, vec![closing]].concat().join("\n\n") + "\n"
}
