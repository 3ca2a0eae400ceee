//! Losses: the facts in a schema that an output could not express. The emitter that drops a fact records a loss, and
//! the `report` module only renders those records.

use std::collections::BTreeMap;
use std::fmt;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::codes::Explanation;
use crate::ir::{self, Resource};

/// How much a [`Loss`] matters. The most serious comes first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum Severity {
    /// The schema itself is wrong. For example, a pointer in `readOnlyProperties` names no property.
    SchemaFault,
    /// The output states a looser type than the schema, such as `Json` or a merged union.
    LostType,
    /// The output has the right type, but lacks a constraint on its values, such as `maxLength`.
    LostConstraint,
    /// Nothing that limits values was lost. For example, a type had to be renamed.
    Note,
}

impl Severity {
    pub(crate) const ALL: [Self; 4] = [Self::SchemaFault, Self::LostType, Self::LostConstraint, Self::Note];

    /// The name in `report.json` and for `--deny`.
    pub fn name(self) -> &'static str {
        match self {
            Self::SchemaFault => "schema-fault",
            Self::LostType => "lost-type",
            Self::LostConstraint => "lost-constraint",
            Self::Note => "note",
        }
    }

    /// The words for one entry of this severity, as in "3 lost types".
    pub(crate) fn noun(self) -> String {
        self.name().replace('-', " ")
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(self.name())
    }
}

/// A kind of loss, with its code and explanation. Each emitter lists its own kinds in a `codes` module.
#[derive(Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct LossKind {
    pub severity: Severity,
    pub explanation: Explanation,
}

/// One entry of the report.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, JsonSchema)]
#[non_exhaustive]
pub struct Loss {
    /// The resource type.
    pub resource: String,
    /// A JSON pointer to the keyword in that type's schema.
    pub pointer: String,
    /// The stable name of this kind of loss; `cfnforge explain` describes it.
    pub code: &'static str,
    /// How much the loss matters.
    pub severity: Severity,
    /// What was lost, and what was written instead.
    pub message: String,
}

impl Loss {
    /// `pointer` is a node's pointer, or a longer one below it. If it leads into an imported file, [`settle`] corrects
    /// it later.
    pub(crate) fn new(resource: &Resource, pointer: String, kind: &LossKind, message: String) -> Self {
        Self::of_type(&resource.type_name, pointer, kind, message)
    }

    pub(crate) fn of_type(type_name: &str, pointer: String, kind: &LossKind, message: String) -> Self {
        let resource = type_name.to_owned();
        Self { resource, pointer, code: kind.explanation.code, severity: kind.severity, message }
    }
}

/// Sorts one resource's losses and removes duplicates. A loss inside an imported file is moved to a `$ref` that leads
/// into that file, because the report's pointers must exist in the resource's own schema.
pub(crate) fn settle(losses: &mut Vec<Loss>, resource: &Resource) {
    let mut references = BTreeMap::new();
    for loss in losses.iter_mut() {
        let Some(file) = ir::file_of(&loss.pointer) else { continue };
        let reference = references.entry(file.to_owned()).or_insert_with(|| resource.pointer_to_import(file));
        loss.message = format!("{} (at {})", loss.message, loss.pointer);
        loss.pointer.clone_from(reference);
    }
    losses.sort_unstable_by(|a, b| a.pointer.cmp(&b.pointer).then_with(|| a.cmp(b)));
    losses.dedup();
}
