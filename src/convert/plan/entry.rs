//! The entries of a plan, one for each parameter, resource, output and so on. Printers read these types.

use super::expr::{Expr, Name, Predicate, Record, Sort};
use crate::ir::TypeName;
use crate::model;
use crate::template::{self, Span, Value};

/// A parameter, a resource or the like, or else a top-level key as a whole.
pub(crate) struct Entry<'t> {
    pub section: Section,
    pub id: &'t str,
    pub span: Span,
    pub value: &'t Value,
    pub comments: Vec<&'t str>,
    pub body: Body<'t>,
    pub notes: Vec<Note>,
}

/// Says where and why something has no typed form.
#[derive(Clone)]
pub(crate) struct Note {
    pub span: Span,
    pub message: String,
}

/// In the order in which code has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    /// The keys that describe the template.
    Top,
    Parameters,
    Mappings,
    Conditions,
    Rules,
    /// The keys that only a transform knows.
    Other,
    Resources,
    Outputs,
}

impl Section {
    pub(super) const OF_ENTRIES: [Self; 6] =
        [Self::Parameters, Self::Mappings, Self::Conditions, Self::Rules, Self::Resources, Self::Outputs];

    /// Its key in a template, and what one of its entries is called.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Top | Self::Other => ("", "section"),
            Self::Parameters => ("Parameters", "parameter"),
            Self::Mappings => ("Mappings", "mapping"),
            Self::Conditions => ("Conditions", "condition"),
            Self::Rules => ("Rules", "rule"),
            Self::Resources => ("Resources", "resource"),
            Self::Outputs => ("Outputs", "output"),
        }
    }

    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn noun(self) -> &'static str {
        self.words().1
    }
}

pub(crate) enum Body<'t> {
    FormatVersion(&'t str),
    Description(&'t str),
    Transforms(Vec<Expr<'t>>),
    Metadata(Vec<(&'t str, Expr<'t>)>),
    /// Any other top-level key.
    Section(Expr<'t>),
    Parameter(Parameter<'t>),
    /// The values by their two keys.
    Mapping(Vec<(&'t str, Vec<(&'t str, Expr<'t>)>)>),
    Condition(Predicate<'t>),
    Rule(Rule<'t>),
    Resource(Resource<'t>),
    Output(Output<'t>),
    /// An entry of a section that has no typed form, and so no handle.
    Raw(Expr<'t>),
}

impl<'t> Body<'t> {
    /// The name and model of the resource's type, if this is a resource with typed properties.
    pub fn model(&self) -> Option<(&'t TypeName, &'t model::Resource)> {
        match self {
            Self::Resource(Resource { properties: Properties::Typed { name, model, .. }, .. }) => Some((name, model)),
            _ => None,
        }
    }
}

pub(crate) struct Parameter<'t> {
    pub type_name: &'t str,
    /// What `Ref` gives.
    pub sort: Sort,
    /// The known keys whose values are of their usual sort.
    pub keys: Vec<(&'t str, Expr<'t>)>,
    pub others: Vec<(&'t str, Expr<'t>)>,
}

pub(crate) struct Rule<'t> {
    pub condition: Option<Predicate<'t>>,
    /// Each with its description.
    pub assertions: Vec<(Predicate<'t>, &'t str)>,
}

pub(crate) struct Output<'t> {
    pub value: Expr<'t>,
    pub description: Option<&'t str>,
    pub export: Option<Expr<'t>>,
    pub condition: Option<Name<'t>>,
}

pub(crate) struct Resource<'t> {
    pub type_name: &'t str,
    pub properties: Properties<'t>,
    pub attributes: Vec<Attribute<'t>>,
    pub overrides: Vec<Override<'t>>,
}

pub(crate) enum Properties<'t> {
    /// `name` is another than the resource's type if the model serves a whole prefix.
    Typed { name: &'t TypeName, model: &'t model::Resource, record: Record<'t> },
    /// An object or a function, if there are any.
    Untyped(Option<Expr<'t>>),
}

/// A key beside `Type` and `Properties`.
pub(crate) enum Attribute<'t> {
    Condition(Name<'t>),
    DependsOn(Vec<Name<'t>>),
    /// `DeletionPolicy` or `UpdateReplacePolicy`, and one of the four policies.
    Policy(&'t str, &'t str),
    Other(&'t template::Entry, Expr<'t>),
}

/// A property that its record lacks.
pub(crate) struct Override<'t> {
    /// The keys and indexes below `Properties`.
    pub path: Vec<String>,
    pub value: Expr<'t>,
}

impl Override<'_> {
    /// The path as both the CDK and our Rust bindings take it.
    pub fn dotted(path: &[impl AsRef<str>]) -> String {
        Vec::from_iter(path.iter().map(|step| step.as_ref().replace('\\', "\\\\").replace('.', "\\."))).join(".")
    }
}
