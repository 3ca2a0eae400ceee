//! The entries of a plan, one for each parameter, resource, output and so on. Printers read these types.

use super::expr::{Expr, Name, Predicate, Record, Sort};
use crate::ir::TypeName;
use crate::model;
use crate::template::{self, Span, Value};

/// One parameter, resource, output or the like, or a whole top-level key such as `Description`.
pub(crate) struct Entry<'t> {
    pub section: Section,
    pub id: &'t str,
    pub span: Span,
    pub value: &'t Value,
    pub comments: Vec<&'t str>,
    pub body: Body<'t>,
    pub notes: Vec<Note>,
}

/// A remark on something that could not be converted to typed code. It becomes a warning, and a comment in the code.
#[derive(Clone)]
pub(crate) struct Note {
    pub span: Span,
    pub message: String,
}

/// The sections of a template, in the order in which converted code has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    /// The top-level keys that describe the template, such as `Description` and `Transform`.
    Top,
    Parameters,
    Mappings,
    Conditions,
    Rules,
    /// Any other top-level keys, such as SAM's `Globals`, which only a transform understands.
    Other,
    Resources,
    Outputs,
}

impl Section {
    pub(super) const OF_ENTRIES: [Self; 6] =
        [Self::Parameters, Self::Mappings, Self::Conditions, Self::Rules, Self::Resources, Self::Outputs];

    /// The section's key in a template, and the noun for one of its entries.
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
    /// The value of any other top-level key.
    Section(Expr<'t>),
    Parameter(Parameter<'t>),
    /// A mapping's values, by top-level key and then by second-level key.
    Mapping(Vec<(&'t str, Vec<(&'t str, Expr<'t>)>)>),
    Condition(Predicate<'t>),
    Rule(Rule<'t>),
    Resource(Resource<'t>),
    Output(Output<'t>),
    /// An entry that has no typed form. It gets no variable, so other entries refer to it by its logical id.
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
    /// The kind of value that `Ref` returns for this parameter.
    pub sort: Sort,
    /// The standard keys, such as `Default`, whose values have the expected type. All other keys are in `others`.
    pub keys: Vec<(&'t str, Expr<'t>)>,
    pub others: Vec<(&'t str, Expr<'t>)>,
}

pub(crate) struct Rule<'t> {
    pub condition: Option<Predicate<'t>>,
    /// Each assertion with its description.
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
    /// Properties that fit a model. `name` differs from the resource's type if the model serves a whole prefix, such as
    /// `Custom::`.
    Typed { name: &'t TypeName, model: &'t model::Resource, record: Record<'t> },
    /// Properties without a type: an object or a function call, or `None` if the resource has no `Properties`.
    Untyped(Option<Expr<'t>>),
}

/// A resource attribute: a key beside `Type` and `Properties`, such as `DependsOn`.
pub(crate) enum Attribute<'t> {
    Condition(Name<'t>),
    DependsOn(Vec<Name<'t>>),
    /// The key `DeletionPolicy` or `UpdateReplacePolicy`, and its value, which is one of the four known policies.
    Policy(&'t str, &'t str),
    Other(&'t template::Entry, Expr<'t>),
}

/// A property that the schema does not have as an input. The code sets it by its path, after creating the resource.
pub(crate) struct Override<'t> {
    /// The keys and indexes below `Properties`.
    pub path: Vec<String>,
    pub value: Expr<'t>,
}

impl Override<'_> {
    /// Joins a path with dots, and escapes it as both the CDK and our Rust bindings expect.
    pub fn dotted(path: &[impl AsRef<str>]) -> String {
        Vec::from_iter(path.iter().map(|step| step.as_ref().replace('\\', "\\\\").replace('.', "\\."))).join(".")
    }
}
