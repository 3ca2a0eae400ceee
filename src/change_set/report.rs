//! The result of `plan`, as data. Its JSON form is a stored format.

use std::collections::BTreeSet;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::ir::view::Update;

/// What deploying new templates over old ones would do. Its `Display` form is the text that `cfnforge plan` prints.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ChangeSet {
    /// The version of this format, which is 1.
    pub format_version: u32,
    /// The resources that CloudFormation would add, remove or modify, sorted by stack and logical id.
    pub resources: Vec<ResourceChange>,
    /// What may happen because an update in place changes an attribute that is no property, such as a version number or
    /// an output of a nested stack. An entry here includes the changes that `resources` has for the same resource.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub side_effects: Vec<ResourceChange>,
    /// The outputs that differ.
    pub outputs: Vec<EntryChange>,
    /// The parameters whose declarations or values differ.
    pub parameters: Vec<EntryChange>,
    /// The other sections that differ, such as `Description`. Under `Resources` are the differences that update no
    /// resource, such as a lone `DependsOn`.
    pub sections: Vec<EntryChange>,
    /// The parameters that have no value on either side, and are taken to keep the one that they have.
    pub unknown_parameters: Vec<UnknownParameter>,
    /// What else the comparison could not know, such as the work of a macro.
    pub notes: Vec<StackNote>,
}

/// One resource that an update touches.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ResourceChange {
    /// The stack, if folders are compared or the stack is nested. A nested stack is `Parent/LogicalId`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The resource's key in `Resources`.
    pub logical_id: String,
    /// The resource's type, which is the new one if it changes.
    #[serde(rename = "type")]
    pub type_name: String,
    /// What happens to the resource.
    pub action: Action,
    /// Whether a modified resource is replaced. It is `no` for the other actions.
    pub replacement: Replacement,
    /// Whether the action is certain. If not, it depends on a value that is unknown.
    pub certain: bool,
    /// Whether the resource's replacement or removal was allowed, so that it fails no gate but `change`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub allowed: bool,
    /// The values that change.
    pub changes: Vec<ValueChange>,
    /// What is at stake, gravest first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub risks: Vec<Risk>,
    /// Further remarks, such as why a replacement is left open.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
}

/// An output, a parameter or a section that differs.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct EntryChange {
    /// The stack, as for a resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The entry's key in the template.
    pub name: String,
    /// What happens to the entry.
    pub action: Action,
    /// The values that change.
    pub changes: Vec<ValueChange>,
    /// What is at stake.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub risks: Vec<Risk>,
}

/// One value that changes. Its unknown parts are written as functions, and a secret as `****`.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct ValueChange {
    /// A JSON pointer from the resource or entry to the value, such as `/Properties/TableName`.
    pub path: String,
    /// The old value, unless the value is added.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub old: Option<Value>,
    /// The new value, unless the value is removed.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub new: Option<Value>,
    /// Whether this change replaces the resource.
    pub replacement: Replacement,
    /// Whether the value is certain to change.
    pub certain: bool,
    /// What happens to the resources that the value refers to, such as "Orders is replaced".
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub cause: Option<String>,
    /// The parameters without a value that decide whether the value changes.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub depends_on: Vec<String>,
}

/// What happens to a resource or an entry.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    /// Only the new side has it.
    Add,
    /// Only the old side has it.
    Remove,
    /// Both sides have it, and it differs.
    Modify,
}

/// Whether CloudFormation makes a new resource in the place of the old one, mildest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "lowercase")]
pub enum Replacement {
    /// The resource stays.
    No,
    /// The schema or an unknown value leaves it open.
    Maybe,
    /// The resource is replaced.
    Yes,
}

impl From<Update> for Replacement {
    fn from(update: Update) -> Self {
        match update {
            Update::Mutable => Self::No,
            Update::Conditional => Self::Maybe,
            Update::Immutable => Self::Yes,
        }
    }
}

/// Something that an update puts at stake.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct Risk {
    /// The kind of risk.
    pub kind: RiskKind,
    /// Whether it is certain to happen.
    pub certain: bool,
    /// What happens, in words.
    pub message: String,
}

/// The kinds of [`Risk`], gravest first.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "kebab-case")]
#[non_exhaustive]
pub enum RiskKind {
    /// A stateful resource is deleted, and no policy keeps it or a snapshot.
    DataLoss,
    /// A logical id gets another type, which CloudFormation refuses.
    TypeChange,
    /// A new resource needs the name that an old one still has.
    NameConflict,
    /// A lookup in a mapping or a list finds nothing.
    FailedLookup,
    /// An export changes or is removed, which CloudFormation refuses while a stack imports it.
    ExportChange,
    /// A logical id seems to have been renamed, which removes one resource and adds another.
    Rename,
    /// A CDK stack gets another name, account or region, so that a second stack is created.
    StackMove,
}

/// A parameter that has no value, with the resources that use it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct UnknownParameter {
    /// The stack, as for a resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The parameter's name.
    pub name: String,
    /// The logical ids of the resources that depend on it.
    pub resources: Vec<String>,
}

/// A remark about a whole stack.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[non_exhaustive]
pub struct StackNote {
    /// The stack, as for a resource.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub stack: Option<String>,
    /// The remark.
    pub message: String,
}

/// What [`ChangeSet::fails`] looks for. Each gate also fails on what the later ones do.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(feature = "cli", derive(clap::ValueEnum))]
#[non_exhaustive]
pub enum Gate {
    /// Any difference, also in outputs, parameters and other sections
    Change,
    /// A resource that is or may be replaced or removed
    Replacement,
    /// A stateful resource whose data is or may be deleted
    DataLoss,
}

impl ChangeSet {
    pub(super) fn new() -> Self {
        let (resources, side_effects, outputs, parameters, sections, unknown_parameters, notes) = Default::default();
        Self { format_version: 1, resources, side_effects, outputs, parameters, sections, unknown_parameters, notes }
    }

    /// Whether nothing differs.
    pub fn is_empty(&self) -> bool {
        self.resources.is_empty() && self.outputs.is_empty() && self.parameters.is_empty() && self.sections.is_empty()
    }

    /// Each resource that the update may touch, once: those of `resources` and those of `side_effects`.
    pub fn affected(&self) -> impl Iterator<Item = &ResourceChange> {
        let superseded = BTreeSet::from_iter(self.side_effects.iter().map(ResourceChange::key));
        self.resources.iter().filter(move |resource| !superseded.contains(&resource.key())).chain(&self.side_effects)
    }

    /// Whether `--fail-on` with this gate would fail.
    pub fn fails(&self, gate: Gate) -> bool {
        self.affected().any(|resource| resource.fails(gate)) || (gate == Gate::Change && !self.is_empty())
    }

    pub(super) fn append(&mut self, mut other: Self) {
        self.resources.append(&mut other.resources);
        self.outputs.append(&mut other.outputs);
        self.parameters.append(&mut other.parameters);
        self.sections.append(&mut other.sections);
        self.unknown_parameters.append(&mut other.unknown_parameters);
        self.notes.append(&mut other.notes);
    }
}

impl ResourceChange {
    /// Whether this resource fails a gate.
    pub fn fails(&self, gate: Gate) -> bool {
        match gate {
            Gate::Change => true,
            Gate::Replacement => !self.allowed && self.is_destructive(),
            Gate::DataLoss => !self.allowed && self.has_risk(RiskKind::DataLoss),
        }
    }

    pub(super) fn has_risk(&self, kind: RiskKind) -> bool {
        self.risks.iter().any(|risk| risk.kind == kind)
    }

    /// Whether the stack may lose the resource that it has now.
    pub(super) fn is_destructive(&self) -> bool {
        self.action == Action::Remove || self.replacement != Replacement::No
    }

    /// The stack and the logical id, which together identify the resource.
    pub(super) fn key(&self) -> (Option<&str>, &str) {
        (self.stack.as_deref(), &self.logical_id)
    }

    /// The logical id, after the stack and a slash if there is a stack.
    pub(crate) fn qualified_id(&self) -> String {
        qualified(self.stack.as_deref(), &self.logical_id)
    }
}

pub(super) fn qualified(stack: Option<&str>, name: &str) -> String {
    stack.map_or_else(|| name.to_owned(), |stack| format!("{stack}/{name}"))
}
