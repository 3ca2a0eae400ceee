//! Checks what the grammar cannot express about a parameter: that its type exists, and that its default and the value
//! in a parameter file meet its constraints.

use foldhash::HashSet;

use super::context::CheckContext;
use crate::ir::Bound;
use crate::ir::value_rules::{Literal, ValueRule};
use crate::template::codes;
use crate::template::document::{Entry, Value};
use crate::template::evaluation::Parameter;
use crate::template::finding::{Fault, quote, quote_all};
use crate::template::grammar::Grammar;
use crate::template::parameter_values::GivenValue;
use crate::template::place::NodePlace;

pub(super) fn check(context: &CheckContext<'_>, entry: &Entry) {
    let parameter = &entry.value;
    if let Some(call) = (&*entry.key == "Fn::Transform").then_some(entry).or(parameter.entry("Fn::Transform")) {
        let message = "`Fn::Transform` is not allowed in `Parameters`";
        context.report(Fault::error(codes::MISPLACED_FUNCTION, call.key_place(), message));
    }
    if context.scope.resources.get(&entry.key).is_some() {
        let message = format!("{} names both a parameter and a resource", quote(&entry.key));
        context.report(Fault::error(codes::DUPLICATE_KEY, entry.key_place(), message));
    }
    let Some((type_name, at)) = parameter.get("Type").and_then(|ty| Some((ty.text()?, ty.place))) else { return };
    context.report_all(unlisted_type(context, type_name, at));
    let (declaration, name) = (Parameter(parameter), quote(&entry.key));
    if let Some((default, text)) = declaration.default().and_then(|default| Some((default, default.known_text()?))) {
        let refuse = |item: &str, cause: &str| {
            let shown = if declaration.is_secret() { format!("of {name}") } else { quote(item) };
            Fault::error(codes::INVALID_DEFAULT, default.place, format!("the default {shown} {cause}"))
        };
        check_value(context, declaration, text, default.place, refuse);
    }
    let (Some(given), place) = (context.scope.given, entry.key_place()) else { return };
    match given.get(&entry.key) {
        Some(GivenValue::Text(text)) => {
            let refuse = |item: &str, cause: &str| {
                let shown = if declaration.is_secret() { String::new() } else { format!(", {},", quote(item)) };
                Fault::error(codes::INVALID_PARAMETER, place, format!("the value given for {name}{shown} {cause}"))
            };
            check_value(context, declaration, text, place, refuse);
        }
        None if declaration.default().is_none() => {
            let message = format!("{name} has no default, and {} gives it no value", quote(given.name()));
            let fault = Fault::error(codes::INVALID_PARAMETER, place, message);
            context.report(fault.excused("an update may keep its previous value"));
        }
        Some(GivenValue::Previous) | None => {}
    }
}

/// Warns of the names in a parameter file that the template does not declare. One file may serve several templates, so
/// this is no error.
pub(super) fn check_given_names(context: &CheckContext<'_>, root: &Value) {
    let (Some(given), declared) = (context.scope.given, &context.scope.parameters) else { return };
    let place = root.entry("Parameters").map_or(root.place, Entry::key_place);
    let unknown = Vec::from_iter(given.names().filter(|name| !declared.may_have(name)));
    if let Some(first) = unknown.first() {
        let (file, names) = (quote(given.name()), quote_all(&unknown, "and"));
        let message = format!("{file} gives a value for {names}, which this template does not declare");
        context.report(
            Fault::warning(codes::INVALID_PARAMETER, place, message).hint(context.suggest(first, declared.names())),
        );
    }
}

/// Reports the first constraint of a parameter that a value breaks. `refuse` makes the fault from the wrong item and
/// the cause.
fn check_value(
    context: &CheckContext<'_>,
    declaration: Parameter<'_>,
    text: &str,
    place: NodePlace,
    refuse: impl Fn(&str, &str) -> Fault,
) {
    let (parameter, type_name, is_secret) = (declaration.0, declaration.type_name(), declaration.is_secret());
    let items: Vec<&str> = if declaration.is_list() { text.split(',').map(str::trim).collect() } else { vec![text] };
    // A parameter's constraints are the JSON Schema bounds under other names.
    let breaks = |item: &str, key: &str, bound| {
        let limit = parameter.get(key).and_then(|limit| serde_json::Number::from_f64(limit.scalar()?.number()?));
        limit.is_some_and(|limit| !Literal::new(item, false).keeps(ValueRule::Bound(bound, &limit)))
    };
    let allowed: Option<HashSet<&str>> =
        parameter.get("AllowedValues").and_then(Value::list).map(|list| list.iter().filter_map(Value::text).collect());
    let pattern = parameter.get("AllowedPattern").and_then(Value::text);
    let fault_of = |item: &str| {
        if let Some(allowed) = allowed.as_ref().filter(|all| !all.contains(item) && !all.contains(text)) {
            let hint = context.suggest(item, allowed.iter().copied()).filter(|_| !is_secret);
            return Some(refuse(item, "is not among `AllowedValues`").hint(hint));
        }
        if matches!(type_name, "Number" | "List<Number>") {
            return match Literal::new(item, false).number() {
                None if text.is_empty() => None,
                None => Some(refuse(item, "is not a number")),
                Some(_) => (breaks(item, "MinValue", Bound::Minimum) || breaks(item, "MaxValue", Bound::Maximum))
                    .then(|| refuse(item, "is not between `MinValue` and `MaxValue`")),
            };
        }
        if type_name == "String"
            && (breaks(item, "MinLength", Bound::MinLength) || breaks(item, "MaxLength", Bound::MaxLength))
        {
            return Some(refuse(item, "breaks `MinLength` or `MaxLength`"));
        }
        match context.match_whole(pattern?, item, place) {
            Ok(matches) => (!matches).then(|| refuse(item, "does not match `AllowedPattern`")),
            Err(warning) => Some(warning),
        }
    };
    context.report_all(items.into_iter().take_while(|_| !context.steps.is_spent()).find_map(fault_of));
}

/// Reports a type that AWS does not document. CloudFormation accepts undocumented types between `<` and `>`, and may
/// have added new types, so only a misspelling outside the brackets is an error.
fn unlisted_type(context: &CheckContext<'_>, name: &str, place: NodePlace) -> Option<Fault> {
    let grammar = Grammar::get();
    let known = || grammar.parameter_types.iter().map(String::as_str);
    // The grammar check has already reported a name that does not look like a parameter type at all.
    if known().any(|known| known == name) || context.search(&grammar.parameter_type_form, name, place) != Ok(true) {
        return None;
    }
    let hint = context.suggest(name, known());
    let outside = name.split_inclusive('<').next().filter(|start| start.ends_with('<'));
    let is_tolerated = hint.is_none() || outside.is_some_and(|start| known().any(|known| known.starts_with(start)));
    let message = format!("{} is not a documented parameter type", quote(name));
    let fault = Fault::error(codes::VALUE_NOT_ALLOWED, place, message);
    Some(if is_tolerated { fault.excused("CloudFormation may still accept it") } else { fault }.hint(hint))
}
