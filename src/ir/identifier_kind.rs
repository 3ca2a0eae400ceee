//! Decides whether two kinds of identifier conflict, and describes kinds for messages.
//!
//! `validate` uses this file, and it is also copied into the Rust bindings for `Template::check`. It must therefore use
//! nothing but `std`.

/// An identifier's form (`ARN`, `id` or `name`), the type of resource that it identifies, and the service in its ARN. A
/// part that is unknown is empty.
#[derive(Clone, Copy)]
pub(crate) struct IdentifierKind<'a>(pub &'a str, pub &'a str, pub &'a str);

/// Whether no kind in `left` can be the same as any kind in `right`. An empty list conflicts with nothing.
pub(crate) fn clash(left: &[IdentifierKind<'_>], right: &[IdentifierKind<'_>]) -> bool {
    let differ = |left: &str, right: &str| !left.is_empty() && !right.is_empty() && left != right;
    for &IdentifierKind(form, resource, service) in left {
        for &IdentifierKind(other_form, other_resource, other_service) in right {
            // ARNs conflict only if their services differ, because related types accept each other's ARNs. For example,
            // an alias's ARN can be given for a function's.
            let is_arn = form == "ARN" || other_form == "ARN";
            let subjects_differ =
                if is_arn { differ(service, other_service) } else { differ(resource, other_resource) };
            if !differ(form, other_form) && !subjects_differ {
                return false;
            }
        }
    }
    !left.is_empty() && !right.is_empty()
}

/// Describes the kinds for a message, as in "the ARN of an `AWS::IAM::Role`".
pub(crate) fn describe(kinds: &[IdentifierKind<'_>]) -> String {
    const MOST_KINDS: usize = 8;
    let mut text = String::new();
    for &IdentifierKind(form, resource, service) in &kinds[..kinds.len().min(MOST_KINDS)] {
        let form = if form.is_empty() { "id" } else { form };
        let kind = match (resource, service) {
            ("", "") => format!("an {form}"),
            ("", _) => format!("an {form} in the service `{service:.200}`"),
            _ => format!("the {form} of an `{resource:.200}`"),
        };
        if !text.ends_with(&kind) {
            text += if text.is_empty() { "" } else { " or " };
            text += &kind;
        }
    }
    text
}
