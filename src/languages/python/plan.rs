//! Python's rules for the plan of a class.

use serde_json::Value;

use super::idents::{self, PARAMETERS, Role};
use super::speller::Speller;
use super::{Python, codes};
use crate::base::idents::Ident;
use crate::ir::loss::LossKind;
use crate::languages::cdk::{self, Dialect};
use crate::languages::losses::LossWording;
use crate::model::Type;

pub(super) type ClassPlan<'m> = cdk::plan::ClassPlan<'m, Python>;

impl Dialect for Python {
    type Role = Role;
    const PROPS: Role = Role::Prop;
    const MEMBERS: Role = Role::Member;
    const STATICS_ARE_MEMBERS: bool = true;
    const STATES_CHOICES: bool = false;
    const WORDING: &'static LossWording = codes::WORDING;
    const LOOSE_TYPE: &'static LossKind = codes::LOOSE_TYPE;
    const UNCHECKED: &'static LossKind = codes::UNCHECKED;
    const OPTIONAL: &'static str = "_ | None";
    const COLLECTIONS: [&'static str; 2] = ["Sequence[_]", "Mapping[str, _]"];
    const OTHER_KEYS: &'static str = idents::OTHER_KEYS;

    fn spell(name: String) -> Ident {
        idents::snake(&name)
    }

    /// Code may pass `scope` and `id` by name, so a prop that joins later cannot take those names.
    fn prop(name: String, joins_constructor: bool) -> Ident {
        let ident = Self::spell(name);
        if joins_constructor && PARAMETERS.contains(&&*ident.text) { idents::reserved(ident) } else { ident }
    }

    /// `Literal` takes no fractions.
    fn literals(ty: &Type) -> Option<&[Value]> {
        ty.literals().filter(|values| values.iter().all(|value| value.is_boolean() || value.is_i64() || value.is_u64()))
    }

    fn literal_type(plan: &ClassPlan<'_>, ty: &Type) -> String {
        Speller::new(plan).literal(ty)
    }

    fn attribute_type(plan: &ClassPlan<'_>, ty: &Type) -> &'static str {
        Speller::new(plan).attribute(ty)
    }
}

/// The names of the constructor's [`PARAMETERS`]. As in the CDK, a parameter gives way to a prop of the same name.
pub(super) fn parameters(plan: &ClassPlan<'_>) -> [String; 4] {
    PARAMETERS.map(|name| {
        let is_taken = plan.root.props.iter().any(|prop| prop.name == name);
        format!("{name}{}", if is_taken { "_" } else { "" })
    })
}
