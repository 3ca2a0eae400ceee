//! What the languages of CDK constructs share. This folder is no language, and imports none.
//!
//! [`classes`] and [`names`] spell a schema's names as aws-cdk-lib does. [`plan`] decides every name of one class, by the
//! rules of a [`Dialect`]. [`table`] is the data from which a runtime renders, checks and tags a construct. [`library`]
//! says where aws-cdk-lib may have a class for the same type, which a generated class then extends. [`convert`] prints a
//! template as a stack.

pub(super) mod classes;
pub(super) mod convert;
pub(super) mod docs;
pub(super) mod library;
pub(super) mod names;
pub(super) mod plan;
pub(super) mod surface;
pub(super) mod table;

use serde_json::Value;

use super::losses::LossWording;
use crate::base::idents::{Ident, Rules};
use crate::ir::TypeName;
use crate::ir::loss::{Loss, LossKind};
use crate::model::Type;
use plan::ClassPlan;

/// What a package of constructs says about itself, unless the user has written a description.
pub(super) const USUAL_DESCRIPTION: &str = "AWS CDK constructs, generated from CloudFormation registry schemas";

/// How one language's constructs differ from another's.
pub(super) trait Dialect: Sized {
    type Role: Rules;
    /// The rules for the names of props, and for the names of a class's members.
    const PROPS: Self::Role;
    const MEMBERS: Self::Role;
    /// Whether a class's static methods share a namespace with the members of its instances.
    const STATICS_ARE_MEMBERS: bool;
    /// Whether the type of a record states which of its props go together.
    const STATES_CHOICES: bool;

    const WORDING: &'static LossWording;
    /// The report's codes for a rule that only the construct checks, and for a rule that it does not check.
    const LOOSE_TYPE: &'static LossKind;
    const UNCHECKED: &'static LossKind;

    /// How `diff` writes an optional value, and a list and a map, with `_` for the value or the items.
    const OPTIONAL: &'static str;
    const COLLECTIONS: [&'static str; 2];
    /// What `diff` calls the place for a record's other keys.
    const OTHER_KEYS: &'static str;

    /// The language's spelling of a name that the CDK has in TypeScript.
    fn spell(name: String) -> Ident;

    /// The spelling of a prop. `joins_constructor` says that a later release added the prop to a published constructor.
    fn prop(name: String, _joins_constructor: bool) -> Ident {
        Self::spell(name)
    }

    /// The numbers or booleans that the language lists as the only values of a type.
    fn literals(ty: &Type) -> Option<&[Value]> {
        ty.literals()
    }

    /// The type of a literal value, as code inside the class writes it.
    fn literal_type(plan: &ClassPlan<'_, Self>, ty: &Type) -> String;

    /// The type that the getter of an attribute returns.
    fn attribute_type(plan: &ClassPlan<'_, Self>, ty: &Type) -> &'static str;
}

/// The report's entry for a placeholder schema, which gets no class. None for any other type.
pub(super) fn placeholder_loss(type_name: &TypeName, kind: &LossKind) -> Option<Loss> {
    let message = "this schema stands for no single resource type, so it has no class";
    type_name.is_placeholder().then(|| Loss::of_type(type_name, "/typeName".to_owned(), kind, message.to_owned()))
}
