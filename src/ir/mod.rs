//! The intermediate representation (IR): registry schemas as typed values.
//!
//! A [`Node`] records what the schema's author wrote, with one field for each keyword. A keyword that is unknown or
//! malformed is kept verbatim, so [`raise`](crate::raise) can give the source back. The IR does not interpret a schema.
//! Following references and merging `allOf` is the job of an internal view, which all outputs share.

mod availability;
pub(crate) mod errata;
pub(crate) mod flatten;
mod identifier;
pub(crate) mod identifier_kind;
mod keywords;
pub(crate) mod loss;
pub(crate) mod lower;
mod node;
pub(crate) mod pattern;
pub(crate) mod raise;
mod reference;
mod registry;
mod resource;
pub(crate) mod tagging;
mod type_name;
mod type_source;
pub(crate) mod value_rules;
pub(crate) mod view;

pub use availability::{Availability, TypeAvailability};
pub use identifier::{IdentifierForm, IdentifierKind, IdentifierKinds};
pub use keywords::{Bound, CombinatorKind, JsonType, Role, Subschema};
pub(crate) use lower::{keywords, lower, lower_import, lower_tree, rule_keywords};
pub use node::{Additional, Annotation, Combinator, Constraint, Dependency, Members, Node, Types};
pub(crate) use raise::{constraint_tree, raise, raise_node, root_keywords};
pub(crate) use reference::{DeadEnd, file_of, referenced_file};
pub(crate) use registry::FORMAT_VERSION;
pub use registry::Registry;
pub(crate) use resource::web_link;
pub use resource::{Handler, Resource};
pub use type_name::TypeName;
pub(crate) use type_source::{BadFile, Located, TypeSource};
