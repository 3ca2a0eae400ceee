//! What the Rust bindings make of a type, as far as code that uses them can tell. docs/bindings.md is the contract.

use crate::diff::finding::{Finding, quote};
use crate::diff::rules;
use crate::diff::side::Slot;
use crate::ir::view::{Scalar, Shape};

/// The outermost layer of a Rust type.
#[derive(Debug, Clone, Copy, PartialEq)]
pub(super) enum RustType {
    String,
    StringEnum,
    Integer,
    Number,
    Boolean,
    List,
    Map,
    Record,
    Union,
    Json,
}

impl RustType {
    pub fn of(slot: &Slot<'_>) -> Self {
        let of_scalar = |scalar| match scalar {
            Scalar::String => Self::String,
            Scalar::Boolean => Self::Boolean,
            Scalar::Integer | Scalar::Long => Self::Integer,
            Scalar::Number => Self::Number,
        };
        match slot.shape() {
            Shape::Enum(values) if values.scalar == Scalar::String => Self::StringEnum,
            Shape::Enum(values) => of_scalar(values.scalar),
            Shape::Scalar(scalar) => of_scalar(*scalar),
            Shape::List(_) => Self::List,
            Shape::Map(_) => Self::Map,
            Shape::Record(_) => Self::Record,
            Shape::Union(_) => Self::Union,
            Shape::Any(_) | Shape::Named(_) => Self::Json,
        }
    }

    pub fn differs(old: &Slot<'_>, new: &Slot<'_>) -> bool {
        Self::of(old) != Self::of(new)
    }
}

/// Where the Rust type is another kind altogether, a rule for that reports it.
pub(in crate::diff) fn renamed(old: &Slot<'_>, new: &Slot<'_>) -> Option<Finding> {
    let kind = RustType::of(old);
    let has_name = matches!(kind, RustType::StringEnum | RustType::Map | RustType::Record | RustType::Union);
    let before = old.name().filter(|&name| has_name && kind == RustType::of(new) && new.name() != Some(name))?;
    let message = match new.name() {
        Some(after) => format!("the type {} is now called {}", quote(before), quote(after)),
        None => format!("the type {} no longer has a name", quote(before)),
    };
    Some(Finding::new(&rules::TYPE_RENAMED, message).bindings(true))
}
