//! Checks that `Ref` or `Fn::GetAtt` returns the kind of identifier that a property needs, such as an ARN and not a
//! name.

use super::context::CheckContext;
use super::scope::attribute_named;
use super::types::{self, ResolvedType};
use crate::ir::IdentifierKinds;
use crate::ir::view::View;
use crate::template::codes;
use crate::template::document::Value;
use crate::template::finding::{Fault, quote};

/// Returns a fault if the call is known to return none of the kinds of identifier that `taken` lists.
pub(super) fn clash(
    context: &CheckContext<'_>,
    call: &Value,
    taken: impl FnOnce() -> Option<IdentifierKinds>,
) -> Option<Fault> {
    let scope = &context.scope;
    let name = match call.call()? {
        ("Ref", name) => name.text()?.to_owned(),
        ("Fn::GetAtt", argument) => attribute_named(argument)?,
        ("Fn::Sub", text) => text.text()?.strip_prefix("${")?.strip_suffix('}')?.to_owned(),
        _ => return None,
    };
    let (given, taken, hint) = if let Some(parameter) = scope.parameters.get(&name) {
        (IdentifierKinds::of_parameter((*parameter)?.type_name()?)?, taken()?, None)
    } else {
        let whole = scope.resources.get(&name).map(|_| (&*name, None));
        let (id, attribute) = whole.or_else(|| scope.split_attribute(&name).map(|(id, name)| (id, Some(name))))?;
        // Inferring a kind from a schema's pattern takes about as long as 200 ordinary steps.
        context.steps.spend(200);
        let ResolvedType::Described(view) = scope.resource_type(id)? else { return None };
        let given = types::identifier(view, attribute)?;
        let taken = taken().filter(|taken| given.clash_with(taken))?;
        let hint = fitting(view, id, &taken);
        (given, taken, hint)
    };
    let message = format!("expected {taken}, and {} gives {given}", quote(&name));
    given.clash_with(&taken).then(|| Fault::error(codes::WRONG_IDENTIFIER, call.place, message).hint(hint))
}

/// Suggests a `Ref` or `Fn::GetAtt` of the same resource that does return the needed kind of identifier.
fn fitting(view: &View<'_>, id: &str, taken: &IdentifierKinds) -> Option<String> {
    let fits = |attribute| types::identifier(view, attribute).is_some_and(|given| !given.clash_with(taken));
    let listed = view.attributes.iter().filter(|attribute| attribute.is_listed).take(100);
    let attribute = listed.map(|attribute| attribute.name.as_str()).find(|name| fits(Some(name)));
    let call = fits(None).then(|| format!("!Ref {id}")).or(attribute.map(|name| format!("!GetAtt {id}.{name}")))?;
    Some(format!("did you mean {}?", quote(&call)))
}
