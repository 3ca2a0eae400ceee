//! Finds resources that have the same type and the same primary identifier. Only one of them could be created.

use foldhash::HashMap;

use super::conditions::Conditions;
use super::context::CheckContext;
use super::logic::When;
use super::types::ResolvedType;
use crate::ir::Role;
use crate::ir::view::View;
use crate::template::codes;
use crate::template::document::Entry;
use crate::template::finding::{Fault, quote, quote_all};

pub(super) fn check<'t>(context: &'t CheckContext<'t>, resources: &'t [Entry]) {
    let mut conditions = Conditions::new(&context.scope);
    // For each type and identifier: the first resource that can have it, and the formula under which any earlier
    // resource has it.
    let mut seen: HashMap<(&str, u64), (&str, When)> = HashMap::default();
    for Entry { key: id, value: resource, .. } in resources {
        let Some(ResolvedType::Described(view)) = context.scope.resource_type(id) else { continue };
        let Some((keys, properties)) = identifying_keys(view).zip(resource.get("Properties")) else { continue };
        let Some(values) = keys.iter().map(|key| properties.get(key)).collect::<Option<Vec<_>>>() else { continue };
        let exists = resource.get("Condition").map_or(When::ALWAYS, |name| conditions.holds(name));
        for (form, identifier) in conditions.forms_of_keys(properties, &keys) {
            let form = conditions.logic.and(form, exists);
            let (first, earlier) = seen.entry((&view.resource.type_name, identifier)).or_insert((id, When::NEVER));
            let both = conditions.logic.and(*earlier, form);
            *earlier = conditions.logic.or(*earlier, form);
            if conditions.is_impossible(both) || conditions.logic.is_spent() {
                continue;
            }
            let case = conditions.describe(both).map(|case| format!(" ({case})")).unwrap_or_default();
            let (first, keys) = (quote(first), quote_all(&keys, "and"));
            let message = format!("{first} has the same {keys}, which must be unique for this type{case}");
            // A schema without handlers is untested, so its primary identifier may not be the one that the service
            // uses.

            let are_literals = values.iter().all(|value| value.known_text().is_some());
            let is_certain = both == When::ALWAYS && are_literals && view.resource.handlers.is_some();
            let fault = if is_certain { Fault::error } else { Fault::warning };
            context.report(fault(codes::DUPLICATE_IDENTIFIER, values[0].place, message));
        }
    }
}

/// The keys of the primary identifier, if all of them are top-level properties that a template can set.
fn identifying_keys(view: &View<'_>) -> Option<Vec<String>> {
    let key = |pointer: &String| {
        let field = view.root().field(pointer.strip_prefix("/properties/")?)?;
        (!field.read_only).then(|| field.name.to_owned())
    };
    let keys: Vec<String> = view.resource.pointers(Role::PrimaryIdentifier).iter().map(key).collect::<Option<_>>()?;
    Some(keys).filter(|keys| !keys.is_empty() && !view.errata.is_open(&view.resource.type_name))
}
