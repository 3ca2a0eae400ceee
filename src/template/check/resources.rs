//! Checks a resource against its type: its properties, and its deletion, creation and update policies.

use foldhash::HashSet;

use super::conditions::Conditions;
use crate::ir::value_rules::Literal;

use super::context::CheckContext;
use super::logic::When;
use super::paths::{branches, values_at};
use super::schema::SchemaJudge;
use super::scope::meant;
use super::transform_names::is_rewritten;
use super::transformed;
use super::types::ResolvedType;
use crate::base::text;
use crate::ir::errata::{Errata, TemplateFacts};
use crate::ir::view::{Marks, Scalar, Shape, TypeId, View};
use crate::ir::{JsonType, Role, TypeName};
use crate::template::document::{Entry, Kind, Value};
use crate::template::finding::{Fault, REGIONS, enumerate, quote, quote_all};
use crate::template::grammar::{Grammar, MODULE_SUFFIX, Returns};
use crate::template::place::NodePlace;
use crate::template::{codes, expansions};

pub(super) fn check<'t>(context: &'t CheckContext<'t>, resource: &'t Value) {
    let (Some(name), Some(type_value)) = (resource.type_name(), resource.get("Type")) else { return };
    let (facts, at) = (TemplateFacts::builtin(), type_value.place);
    let transform = facts.transform_of(name);
    let nothing = Value { place: resource.place, kind: Kind::Object(Vec::new()) };
    let given = given_properties(resource, &nothing);
    let mut faults = Vec::new();
    match context.scope.types.resolve(name) {
        _ if let Some(fault) = malformed_name(name, at) => return context.report(fault),
        ResolvedType::Excluded => {
            let message = format!("{} is excluded by the filters or an override file", quote(name));
            return context.report(Fault::error(codes::UNKNOWN_TYPE, at, message));
        }
        ResolvedType::Unreadable(error) => {
            let message = format!("the schema of `{name}` cannot be read: {}", error.to_string().replace('\n', " "));
            return context.record(Fault::error(codes::FAULTY_SCHEMA, at, message).about(&[name]));
        }
        ResolvedType::Unknown => faults.push(unknown_type(context, name, at)),
        ResolvedType::Undescribed if transform.is_some() => {}
        ResolvedType::Undescribed => policies(resource, name, true, &mut faults),
        ResolvedType::Described(view) => {
            faults.extend(retirement(view, at).into_iter().chain(missing_create_handler(view, at)));
            if transform.is_none() {
                let is_custom =
                    view.root().rest.is_some() || name.ends_with(MODULE_SUFFIX) || view.resource.type_name.is_custom();
                policies(resource, name, is_custom, &mut faults);
            }
            match given {
                Some(given) if view.resource.type_name.is_module() => {
                    module_parameters(context, view, given, &mut faults)
                }
                Some(given) => faults.extend(property_faults(context, view, given, Some(resource))),
                None => {}
            }
        }
    }
    let has_rules = transform.is_some_and(|transform| context.scope.has_transform(transform));
    if has_rules || (context.scope.is_packaged && resource.get("Connectors").is_some()) {
        transformed::apply_rules(context, name, resource, given.filter(|_| has_rules), &mut faults);
    }
    if let (Some(given), ResolvedType::Described(view)) = (given, context.scope.types.resolve(name)) {
        untyped_nulls(view, given, &mut faults);
    }
    if !faults.is_empty() {
        faults = as_deployed(context, resource, name, faults);
    }
    context.report_all(transform.and_then(|transform| context.missing_transform(name, transform, at)));
    context.report_all(faults);
}

/// Downgrades or drops the faults of a resource that a macro rewrites, or that is never created.
fn as_deployed<'t>(context: &'t CheckContext<'t>, resource: &'t Value, name: &str, faults: Vec<Fault>) -> Vec<Fault> {
    const NEVER: &str = "the resource is never created";
    let mut conditions = Conditions::new(&context.scope);
    let exists = resource.get("Condition").map_or(When::ALWAYS, |condition| conditions.holds(condition));
    let (is_never_created, is_rewritten) = (conditions.is_impossible(exists), is_rewritten(resource));
    context.steps.spend(conditions.logic.steps.spent());
    let excuse = |fault: Fault| match fault.code {
        _ if !is_never_created && is_rewritten => Some(fault.excused("the macro in this resource may change this")),
        _ if !is_never_created => Some(fault),
        // A stack needs at least one resource. So a template with only outputs often has a dummy resource without
        // properties, under a condition that is always false.
        code if code == codes::MISSING_PROPERTY => None,
        code if code == codes::UNKNOWN_TYPE && context.scope.types.source.regions_of(name).is_empty() => {
            Some(fault.excused(NEVER))
        }
        _ => context.unreached(fault, NEVER),
    };
    faults.into_iter().filter_map(excuse).collect()
}

/// Checks the characters and the length of a name with a prefix such as `Custom::`, which needs no schema.
fn malformed_name(name: &str, place: NodePlace) -> Option<Fault> {
    Errata::builtin().type_prefixes().find(|(prefix, _)| name.starts_with(prefix))?;
    TypeName::custom(name).err().map(|message| Fault::error(codes::UNKNOWN_TYPE, place, message))
}

fn unknown_type(context: &CheckContext<'_>, name: &str, place: NodePlace) -> Fault {
    let source = context.scope.types.source;
    // Both hints scan the list of all types, so they are charged to the budget for comparisons.
    let regions = if context.comparisons.affords(100) { Vec::from_iter(source.regions_of(name)) } else { Vec::new() };
    let hint = if regions.is_empty() {
        let known = if context.comparisons.is_spent() { Default::default() } else { source.names() };
        let known = known.into_iter().map(|known| &**known).chain(expansions::transformed_types());
        let causes = "it is misspelt, newer than the schemas, or private and missing from --schemas";
        context.suggest(name, known.filter(|known| *known != name)).unwrap_or_else(|| causes.to_owned())
    } else {
        let place = match regions.len() {
            ..=7 => enumerate(regions.iter().map(|&region| region.to_owned()), "and"),
            count => format!("{}, from {} to {}", text::count(count, "region"), regions[0], regions[count - 1]),
        };
        format!("it exists in {place}, and may have been added to others since the schemas were published")
    };
    let message = format!("{} is not a known resource type{REGIONS}", quote(name));
    Fault::error(codes::UNKNOWN_TYPE, place, message).hint(hint)
}

fn retirement(view: &View<'_>, place: NodePlace) -> Option<Fault> {
    let lifecycle = view.resource.metadata.get("lifecycle")?;
    let date = lifecycle["date"].as_str().map(|date| format!(" as of {}", quote(date))).unwrap_or_default();
    let status = quote(lifecycle["status"].as_str()?);
    let message = format!("the service of `{}` has the status {status}{date}", view.resource.type_name);
    Some(Fault::warning(codes::DEPRECATED_TYPE, place, message))
}

fn missing_create_handler(view: &View<'_>, place: NodePlace) -> Option<Fault> {
    view.resource.cannot_be_created().then(|| {
        let message =
            format!("`{}` has no create handler{REGIONS}, so no stack can create it", view.resource.type_name);
        Fault::warning(codes::UNCREATABLE_TYPE, place, message)
    })
}

/// The `Properties` of a resource, or the empty object `nothing` if it has none. Returns `None` if a macro may add
/// them, or if they are malformed or misspelt, which the grammar check reports.
fn given_properties<'v>(resource: &'v Value, nothing: &'v Value) -> Option<&'v Value> {
    match resource.get("Properties") {
        Some(value) => value.is_object().then_some(value),
        None => resource.get("Fn::Transform").or(meant(resource, "Properties")).is_none().then_some(nothing),
    }
}

/// Warns about each null that no schema has reported, as in a policy document. CloudFormation refuses null in most
/// places.
fn untyped_nulls(view: &View<'_>, properties: &Value, faults: &mut Vec<Fault>) {
    let (mut nulls, mut pending) = (Vec::new(), vec![properties]);
    while let Some(value) = pending.pop() {
        nulls.extend(matches!(value.kind, Kind::Null).then_some(value.place));
        // The path does not enter the arguments of functions, which are checked with the function.
        pending.extend(values_at(value, "*"));
    }
    if nulls.is_empty() {
        return;
    }
    let mut takes_null = false;
    view.resource.root.walk(&mut |node| {
        takes_null |=
            node.types().contains(&JsonType::Null) || node.allowed_values().is_some_and(|all| all.contains(&().into()));
    });
    let judged: HashSet<u32> = faults.iter().map(|fault| fault.place.id).collect();
    for place in nulls.into_iter().filter(|place| !takes_null && !judged.contains(&place.id)) {
        let message = "found null, which CloudFormation usually refuses; give a value or remove the key";
        faults.push(Fault::warning(codes::WRONG_TYPE, place, message));
    }
}

/// Checks properties against a type's schema. `resource` is `None` for the properties in `Globals`.
pub(super) fn property_faults<'t>(
    context: &'t CheckContext<'t>,
    view: &'t View<'t>,
    properties: &'t Value,
    resource: Option<&'t Value>,
) -> Vec<Fault> {
    let (facts, type_name) = (TemplateFacts::builtin(), &*view.resource.type_name);
    let mut judge = SchemaJudge::by_schema(context, view);
    for path in facts.packageable.get(type_name).into_iter().flatten() {
        let values = values_at(properties, path).into_iter().flat_map(branches);
        judge.exempt.extend(values.filter(|value| value.scalar().is_some()).map(Value::identity));
    }
    let is_transformed = facts.transform_of(type_name).is_some();
    if is_transformed {
        judge.exempt.extend(transformed::misdescribed(type_name, properties).into_iter().map(Value::identity));
    } else {
        // A property that is indented to the level of `Type` is reported there. It must not also count as missing.
        let attributes = resource.map(Value::entries).unwrap_or_default().iter().map(|entry| &*entry.key);
        judge.implied =
            attributes.filter(|key| Grammar::get().definition("Resource").field(key).is_none()).take(64).collect();
    }
    for implied in facts.implied.get(type_name).into_iter().flatten() {
        let mut settings = values_at(properties, &implied.when).into_iter().flat_map(branches);
        if settings.any(|setting| setting.text().is_none_or(|text| text == implied.is)) {
            judge.implied.push(&implied.property);
        }
    }
    let condition = resource.and_then(|resource| resource.get("Condition"));
    let mut faults = judge.faults(properties, &view.resource.root, condition);
    discouraged(view, View::ROOT, &view.marks, properties, &mut faults);
    if is_transformed {
        transformed::correct(context, type_name, properties, &mut faults);
    }
    faults
}

/// The entries of an object, or of each object in the branches of `Fn::If`. Entries that are always `AWS::NoValue` are
/// left out.
fn settings(value: &Value) -> impl Iterator<Item = &Entry> {
    let objects = branches(value).into_iter().filter(|branch| branch.call().is_none());
    objects
        .flat_map(Value::entries)
        .filter(|entry| !entry.key.starts_with("Fn::") && !branches(&entry.value).is_empty())
}

/// Checks the parameters that a template passes to a module. A module's schema describes its template fragment, so the
/// parameters are taken from the view.
fn module_parameters(context: &CheckContext<'_>, view: &View<'_>, properties: &Value, faults: &mut Vec<Fault>) {
    let record = view.root();
    for entry in settings(properties) {
        let Some(field) = record.field(&entry.key) else {
            let message = format!("{} is not a parameter of `{}`", quote(&entry.key), view.resource.type_name);
            let hint = context.suggest(&entry.key, record.fields.iter().map(|field| field.name));
            faults.push(Fault::error(codes::UNKNOWN_PROPERTY, entry.key_place(), message).hint(hint));
            continue;
        };
        let is_number = matches!(view.shape(field.ty), Shape::Scalar(Scalar::Number));
        let is_no_number = |text| Literal::new(text, false).number().is_none();
        // A list is accepted for any text parameter, because most modules' schemas do not say which parameters are
        // lists.
        for value in branches(&entry.value) {
            if matches!(value.kind, Kind::Null) || context.scope.returns(value) == Returns::Object {
                let message = "a module's parameter takes a string, a number or a list";
                faults.push(Fault::error(codes::WRONG_TYPE, value.place, message));
            } else if is_number && (value.list().is_some() || value.known_text().is_some_and(is_no_number)) {
                faults.push(Fault::error(codes::WRONG_TYPE, value.place, "expected a number"));
            }
        }
    }
}

/// Warns about each read-only or deprecated property that is set.
fn discouraged(view: &View<'_>, ty: TypeId, marks: &Marks<'_>, value: &Value, faults: &mut Vec<Fault>) {
    match view.shape(view.merged(ty)) {
        Shape::List(list) => {
            let items = branches(value).into_iter().filter_map(Value::list).flatten();
            items.for_each(|item| discouraged(view, list.item, marks, item, faults));
        }
        Shape::Map(map) => {
            let entries = map.value.into_iter().flat_map(|ty| settings(value).map(move |entry| (ty, entry)));
            entries.for_each(|(ty, entry)| discouraged(view, ty, marks, &entry.value, faults));
        }
        // The provider of a custom resource decides what its properties mean, so none of them is discouraged.
        Shape::Record(_) if view.errata.is_open(&view.resource.type_name) => {}
        Shape::Record(record) => {
            for entry in settings(value) {
                let (Some(marks), Some(field)) = (marks.field(&entry.key), record.field(&entry.key)) else { continue };
                let warn =
                    |code, what| Fault::warning(code, entry.key_place(), format!("{} {what}", quote(&entry.key)));
                if marks.has(Role::ReadOnly) {
                    faults.push(warn(codes::READ_ONLY_PROPERTY, "is read-only: the service sets it"));
                } else if marks.has(Role::Deprecated) {
                    faults.push(warn(codes::DEPRECATED_PROPERTY, "is deprecated"));
                } else {
                    discouraged(view, field.ty, marks, &entry.value, faults);
                }
            }
        }
        Shape::Any(_) | Shape::Scalar(_) | Shape::Enum(_) | Shape::Union(_) | Shape::Named(_) => {}
    }
}

/// Checks that the resource's type supports its retention, creation and update policies. `is_custom` is true for custom
/// resources and modules, which refuse a creation policy that other types ignore.
fn policies(resource: &Value, type_name: &str, is_custom: bool, faults: &mut Vec<Fault>) {
    let facts = TemplateFacts::builtin();
    let unsupported =
        |place, what: &str| Fault::error(codes::UNSUPPORTED_POLICY, place, format!("{} {what}", quote(type_name)));
    let retention = ["DeletionPolicy", "UpdateReplacePolicy"].into_iter().filter_map(|key| resource.get(key));
    for policy in retention.flat_map(branches).filter(|policy| policy.text() == Some("Snapshot")) {
        if !facts.snapshots.iter().any(|name| name == type_name) && !type_name.ends_with(MODULE_SUFFIX) {
            faults.push(unsupported(policy.place, "does not support snapshots; use `Retain` or `Delete`"));
        }
    }
    for (attribute, table) in [("CreationPolicy", &facts.creation_policies), ("UpdatePolicy", &facts.update_policies)] {
        let Some(policy) = resource.entry(attribute).filter(|entry| !branches(&entry.value).is_empty()) else {
            continue;
        };
        let Some(keys) = table.get(type_name) else {
            let fault = unsupported(policy.key_place(), &format!("does not support `{attribute}`"));
            let is_ignored = attribute == "CreationPolicy" && !is_custom;
            faults.push(if is_ignored { fault.excused("CloudFormation may ignore it") } else { fault });
            continue;
        };
        // The grammar check has already reported the keys that no type supports.
        let is_of_another_type =
            |key: &str| Grammar::get().definition(attribute).field(key).is_some() && !keys.iter().any(|own| own == key);
        for entry in settings(&policy.value).filter(|entry| is_of_another_type(&entry.key)) {
            let what = format!("supports only {} in its `{attribute}`", quote_all(keys, "and"));
            faults.push(unsupported(entry.key_place(), &what));
        }
    }
}
