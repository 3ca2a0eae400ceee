//! TypeScript's rules for the plan of a class. Its names are the CDK's own.

use super::idents::Role;
use super::speller::Speller;
use super::{TypeScript, codes};
use crate::base::idents::Ident;
use crate::ir::loss::LossKind;
use crate::languages::cdk::{self, Dialect};
use crate::languages::losses::LossWording;
use crate::model::Type;

pub(super) type ClassPlan<'m> = cdk::plan::ClassPlan<'m, TypeScript>;

impl Dialect for TypeScript {
    type Role = Role;
    const PROPS: Role = Role::Prop;
    const MEMBERS: Role = Role::Member;
    const STATICS_ARE_MEMBERS: bool = false;
    const STATES_CHOICES: bool = true;
    const WORDING: &'static LossWording = codes::WORDING;
    const LOOSE_TYPE: &'static LossKind = codes::LOOSE_TYPE;
    const UNCHECKED: &'static LossKind = codes::UNCHECKED;
    const OPTIONAL: &'static str = "_ | undefined";
    const COLLECTIONS: [&'static str; 2] = ["Array<_>", "Record<string, _>"];
    const OTHER_KEYS: &'static str = "[key: string]";

    fn spell(name: String) -> Ident {
        Ident::plain(name)
    }

    fn literal_type(plan: &ClassPlan<'_>, ty: &Type) -> String {
        Speller::inside(plan).literal(ty)
    }

    fn attribute_type(plan: &ClassPlan<'_>, ty: &Type) -> &'static str {
        Speller::inside(plan).attribute(ty)
    }
}
