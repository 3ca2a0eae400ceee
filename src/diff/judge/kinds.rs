//! Changes in the kind of value. CloudFormation converts between scalars, so some changes refuse nothing.

use crate::diff::admitted::{admits_kind, coerces, describe_kind, is_json};
use crate::diff::rules;
use crate::diff::ruling::{Answer, Ruling, quote};
use crate::diff::side::Slot;
use crate::ir::view::{Scalar, Shape, Untyped};

/// Judges the kinds of two slots, and returns whether their constraints and contents can be compared too. The walk
/// handles unions itself, and passes one here only if either slot takes any value.
pub(in crate::diff) fn kind<'a>(old: &Slot<'a>, new: &Slot<'a>, found: &mut Vec<Ruling>) -> bool {
    let ruling = |rule| Ruling::new(rule, format!("takes {}", contrast(old, new)));
    let (verdict, is_comparable) = match (old.shape(), new.shape()) {
        (Shape::Any(Untyped::TooComplex), _) | (_, Shape::Any(Untyped::TooComplex)) => {
            let ruling = Ruling::new(rules::TYPE_UNCOMPARED, "the type changed, and is too complex to compare");
            ((old.fingerprint() != new.fingerprint()).then(|| ruling.templates(Answer::Maybe)), false)
        }
        (Shape::Any(Untyped::Never), Shape::Any(Untyped::Never)) => (None, false),
        (Shape::Any(Untyped::Never), _) => (Some(ruling(rules::TYPE_WIDENED)), false),
        (_, Shape::Any(Untyped::Never)) => (Some(ruling(rules::TYPE_NARROWED).templates(true)), false),
        (Shape::Any(_), _) if is_json(new) => (Some(ruling(rules::TYPE_CHANGED)), false),
        (Shape::Any(_), Shape::Any(_)) | (Shape::List(_), Shape::List(_)) => (None, true),
        (Shape::Any(Untyped::Unstated | Untyped::Null), _) => {
            (Some(ruling(rules::TYPE_NARROWED).templates(true)), false)
        }
        // The old schema failed to state a type that the service always had.
        (Shape::Any(_), _) => (Some(ruling(rules::TYPE_NARROWED).templates(Answer::Maybe)), false),
        (_, Shape::Any(_)) => (Some(ruling(rules::TYPE_WIDENED)), false),
        _ if is_json(old) => (Some(ruling(rules::TYPE_NARROWED).templates(true)), false),
        _ if is_json(new) => (Some(ruling(rules::TYPE_WIDENED)), false),
        (Shape::Map(_), Shape::Map(_)) | (Shape::Record(_), Shape::Record(_)) => (None, true),
        (Shape::Map(_), Shape::Record(record)) => {
            let refuses = record.rest.is_none() || record.fields.iter().any(|field| field.required);
            (Some(ruling(rules::TYPE_NARROWED).templates(Answer::Maybe.max(refuses.into()))), false)
        }
        (Shape::Record(_), Shape::Map(_)) => (Some(ruling(rules::TYPE_WIDENED)), true),
        _ => match (old.scalar(), new.scalar()) {
            (Some(Scalar::Integer), Some(Scalar::Long)) => {
                (Some(Ruling::new(rules::TYPE_WIDENED, "takes a 64-bit integer, was 32-bit")), true)
            }
            (Some(Scalar::Long), Some(Scalar::Integer)) => {
                let ruling = Ruling::new(rules::TYPE_NARROWED, "takes a 32-bit integer, was 64-bit");
                (Some(ruling.templates(Answer::Maybe)), true)
            }
            (Some(before), Some(after)) if before == after => (None, true),
            (Some(before), Some(after)) if coerces(before, after) => (Some(ruling(rules::TYPE_WIDENED)), true),
            (Some(before), Some(after)) if coerces(after, before) => {
                (Some(ruling(rules::TYPE_NARROWED).templates(!admits_kind(old, new))), true)
            }
            _ => (Some(ruling(rules::TYPE_CHANGED).templates(true)), false),
        },
    };
    found.extend(verdict);
    is_comparable
}

/// Contrasts two types, as in "a string, was an integer".
pub(super) fn contrast(old: &Slot<'_>, new: &Slot<'_>) -> String {
    match (describe(old), describe(new)) {
        (was, is) if was == is => format!("{is} whose structure has changed"),
        (was, is) => format!("{is}, was {was}"),
    }
}

/// A type in a few words, such as "a list of strings".
pub(super) fn describe(slot: &Slot<'_>) -> String {
    let named = |noun: &str| slot.name().map_or(format!("a {noun}"), |name| format!("the {noun} {}", quote(name)));
    match slot.shape() {
        Shape::Any(Untyped::Dangling) => "any value, as its reference leads nowhere".to_owned(),
        Shape::Any(Untyped::Never) => "no value".to_owned(),
        Shape::Any(_) | Shape::Named(_) => "any value".to_owned(),
        Shape::Scalar(_) | Shape::Enum(_) if describe_kind(slot) == "integer" => "an integer".to_owned(),
        Shape::Scalar(_) | Shape::Enum(_) => format!("a {}", describe_kind(slot)),
        Shape::List(_) => format!("a list{}", contents(slot, 4)),
        Shape::Map(_) if slot.rest().is_none() => "any object".to_owned(),
        Shape::Map(_) => format!("a map{}", contents(slot, 4)),
        Shape::Record(_) => named("record"),
        Shape::Union(_) if is_json(slot) => "any JSON".to_owned(),
        Shape::Union(_) => named("union"),
    }
}

/// Describes what a collection holds, as in " of maps of strings", to a depth of `levels`. The text is empty if the
/// collection may hold anything.
fn contents(collection: &Slot<'_>, levels: usize) -> String {
    let held = collection.item().or_else(|| collection.rest()).filter(|held| levels > 0 && !held.is_untyped());
    held.map_or_else(String::new, |held| match held.shape() {
        Shape::List(_) => format!(" of lists{}", contents(&held, levels - 1)),
        Shape::Map(_) if held.rest().is_some() => format!(" of maps{}", contents(&held, levels - 1)),
        Shape::Record(_) => " of records".to_owned(),
        _ => format!(" of {}s", describe_kind(&held)),
    })
}
