//! Checks a resource that a transform such as SAM expands. Where the published schema is stricter than the transform,
//! its faults are dropped or downgraded. The transform's own rules are then applied.

use foldhash::HashSet;

use super::context::CheckContext;
use super::paths::{branches, values_at};
use super::schema::SchemaJudge;
use super::{identifiers, policies};
use crate::base::text;
use crate::ir::IdentifierKinds;
use crate::ir::errata::TemplateFacts;
use crate::template::codes::{self, FindingCode};
use crate::template::document::{Kind, UNKNOWN_TEXT, Value};
use crate::template::expansions;
use crate::template::finding::{Fault, quote};
use crate::template::grammar::LANGUAGE_EXTENSIONS;
use crate::template::transform_rules::{ResourceName, TransformRule, TransformRules};

/// The ids of the given values and of all values inside them.
fn ids_within<'v>(values: impl IntoIterator<Item = &'v Value>) -> HashSet<u32> {
    values.into_iter().flat_map(Value::all).map(|value| value.place.id).collect()
}

/// The values that the published schema must not judge, because it describes them wrongly.
pub(super) fn misdescribed<'v>(type_name: &str, properties: &'v Value) -> Vec<&'v Value> {
    let paths = expansions::of(type_name).flat_map(|expansion| &expansion.misdescribed);
    paths.flat_map(|path| values_at(properties, path)).chain(unset(type_name, properties)).collect()
}

/// The empty objects that the transform treats as absent.
fn unset<'v>(type_name: &str, properties: &'v Value) -> Vec<&'v Value> {
    let paths = expansions::of(type_name).flat_map(|expansion| &expansion.unset_if_empty);
    paths.flat_map(|path| values_at(properties, path)).filter(|value| value.is_empty_object()).collect()
}

/// Drops or downgrades the schema's faults where the transform accepts the value, and checks the kinds of identifier
/// that the schema does not state.
pub(super) fn correct(context: &CheckContext<'_>, type_name: &str, properties: &Value, faults: &mut Vec<Fault>) {
    let unjudged = ids_within(misdescribed(type_name, properties));
    faults.retain(|fault| !unjudged.contains(&fault.place.id));
    let mut excuse = |ids: HashSet<u32>, codes: &[FindingCode], reason: &str| {
        let applies = |fault: &&mut Fault| ids.contains(&fault.place.id) && codes.contains(&fault.code);
        faults.iter_mut().filter(applies).for_each(|fault| *fault = fault.clone().excused(reason));
    };
    let members = properties.all().flat_map(Value::entries).map(|entry| &entry.value);
    let unset = members.filter(|value| matches!(value.kind, Kind::Null));
    excuse(ids_within(unset), &[codes::WRONG_TYPE], "the transform ignores null");
    for expansion in expansions::of(type_name) {
        let within = |keys: &[String]| ids_within(keys.iter().filter_map(|key| properties.get(key)));
        let of_keys = [codes::UNKNOWN_PROPERTY, codes::MISSING_PROPERTY];
        excuse(within(&expansion.lenient), &of_keys, "SAM's schema is known to be wrong here in places");
        excuse(within(&expansion.tolerant), &[codes::UNKNOWN_PROPERTY], "the transform ignores it");
    }
    for (key, format) in expansions::of(type_name).flat_map(|expansion| &expansion.formats) {
        let values = properties.get(key).map(branches).unwrap_or_default();
        let clash = |value| identifiers::clash(context, value, || IdentifierKinds::of_format(format));
        faults.extend(values.into_iter().filter_map(clash));
    }
}

/// Downgrades each unknown key beside the `Type` of a SAM resource to a warning, because SAM ignores such keys.
pub(super) fn excuse_dropped_keys(root: &Value, faults: &mut [Fault]) {
    let is_transformed = |resource: &&Value| {
        resource.type_name().is_some_and(|name| TemplateFacts::builtin().transform_of(name).is_some())
    };
    let resources = root.section("Resources").iter().map(|resource| &resource.value).filter(is_transformed);
    // A misspelt `Properties` stays an error. The resource might deploy, but without its settings.
    let keys = resources.flat_map(Value::entries).filter(|entry| text::closest(&entry.key, ["Properties"]).is_none());
    let dropped: HashSet<_> = keys.map(|entry| entry.key_place()).collect();
    for fault in faults.iter_mut().filter(|fault| fault.code == codes::UNKNOWN_PROPERTY) {
        if dropped.contains(&fault.place) {
            *fault = fault.clone().excused("the transform drops it");
        }
    }
}

/// Applies the rules of `transform_rules.toml`, and merges their faults with the schema's `faults` so that one mistake
/// is reported once.
pub(super) fn apply_rules<'t>(
    context: &'t CheckContext<'t>,
    type_name: &str,
    resource: &'t Value,
    properties: Option<&Value>,
    faults: &mut Vec<Fault>,
) {
    let unset = ids_within(properties.into_iter().flat_map(|properties| unset(type_name, properties)));
    let (mut broken, mut judged_keys) = (Vec::new(), HashSet::default());
    for rule in TransformRules::get().of(type_name) {
        let start = |path: &str| if path.starts_with('/') { Some(resource) } else { properties };
        let find = |path: &str| start(path).map(|start| values_at(start, path)).unwrap_or_default();
        let is_set = |path: &String| find(path).iter().any(|value| !matches!(value.kind, Kind::Null));
        if rule.unless.as_ref().is_some_and(is_set) || rule.beside.as_ref().is_some_and(|path| !is_set(path)) {
            continue;
        }
        for value in subjects(rule, start(&rule.at)).into_iter().filter(|value| !unset.contains(&value.place.id)) {
            if context.steps.is_spent() {
                break;
            }
            let judge = SchemaJudge::by_rules(context, rule.schema());
            let mut found = judge.faults(value, &rule.schema().root, resource.get("Condition"));
            found.extend(rule.names_resource.as_ref().and_then(|name| unnamed_resource(context, name, value)));
            if let Some(names) = &rule.names_key {
                found.extend(unknown_key(context, value, &find(&names.of), &names.or));
            }
            found.iter_mut().for_each(|fault| fault.message = format!("{}; {}", fault.message, rule.reason));
            if rule.policies {
                found.extend(policies::faults(context, value));
            }
            if rule.warns {
                found = found.into_iter().map(|fault| Fault::warning(fault.code, fault.place, fault.message)).collect();
            }
            if !rule.keys.is_empty() {
                judged_keys.extend(value.entries().iter().map(|entry| entry.key_place()));
            }
            broken.extend(found);
        }
    }
    faults.retain(|fault| fault.code != codes::UNKNOWN_PROPERTY || !judged_keys.contains(&fault.place));
    // A misspelt key has its own finding, and must not also count as missing.
    let unknown =
        faults.iter().chain(&broken).filter(|fault| fault.code == codes::UNKNOWN_PROPERTY && fault.is_error());
    let messages: Vec<String> = unknown.take(64).map(|fault| fault.message.clone()).collect();
    let is_misspelt = |key: &String| messages.iter().any(|message| message.contains(&text::did_you_mean(key)));
    broken.retain(|fault| fault.code != codes::MISSING_PROPERTY || !fault.about.iter().any(is_misspelt));

    // The rules decide whether an event's `Type` is valid. If the schema refuses the `Type`, it has matched the event
    // against the wrong branch, so all its faults in that event are dropped. So are its warnings in an event that the
    // rules refuse.
    let errors = |faults: &[Fault]| {
        HashSet::from_iter(faults.iter().filter(|fault| fault.is_error()).map(|fault| fault.place.id))
    };
    let (by_schema, by_rules) = (errors(faults), errors(&broken));
    let lenient = expansions::of(type_name).flat_map(|expansion| &expansion.lenient);
    let events = lenient.filter_map(|key| properties?.get(key)).flat_map(Value::entries).map(|entry| &entry.value);
    let (mistaken, others): (Vec<_>, Vec<_>) =
        events.partition(|event| event.get("Type").is_some_and(|kind| by_schema.contains(&kind.place.id)));
    let mistaken = ids_within(mistaken);
    let refused =
        ids_within(others.into_iter().filter(|event| event.holds(&|value| by_rules.contains(&value.place.id))));
    faults.retain(|fault| {
        !mistaken.contains(&fault.place.id) && (fault.is_error() || !refused.contains(&fault.place.id))
    });
    let judged: HashSet<_> = faults.iter().filter(|fault| fault.is_error()).map(|fault| fault.place).collect();
    broken.retain(|fault| !judged.contains(&fault.place) || !fault.about.is_empty());
    faults.extend(broken);
}

/// The values that a rule applies to. For a rule with `kinds`, these are the `Properties` of the values at its path.
fn subjects<'v>(rule: &TransformRule, start: Option<&'v Value>) -> Vec<&'v Value> {
    let values = start.map(|start| values_at(start, &rule.at)).unwrap_or_default();
    if rule.kinds.is_empty() {
        return values;
    }
    let is_of_kind = |value: &&Value| rule.kinds.iter().any(|kind| value.type_name() == Some(kind));
    values.into_iter().filter(is_of_kind).filter_map(|value| value.get("Properties")).collect()
}

/// Returns a fault if a name is neither a key of one of the `tables` nor one of the `others`.
fn unknown_key(context: &CheckContext<'_>, name: &Value, tables: &[&Value], others: &[String]) -> Option<Fault> {
    let text = name.known_text()?;
    let keys = || tables.iter().flat_map(|table| table.entries()).map(|entry| &*entry.key);
    context.steps.spend(keys().count());
    let may_match = |key: &str| key == text || key == "Ref" || key.starts_with("Fn::") || key.contains(UNKNOWN_TEXT);
    if context.steps.is_spent() || keys().any(may_match) || others.iter().any(|other| other == text) {
        return None;
    }
    let fault = Fault::error(codes::VALUE_NOT_ALLOWED, name.place, format!("{} is not defined", quote(text)));
    Some(fault.hint(context.suggest(text, keys())))
}

/// Returns a fault if a value does not refer to a resource of this template in a way that the transform can follow.
fn unnamed_resource(context: &CheckContext<'_>, rule: &ResourceName, properties: &Value) -> Option<Fault> {
    let (scope, value) = (&context.scope, properties.get(&rule.key)?);
    let is_resolved_first = scope.has_transform(LANGUAGE_EXTENSIONS);
    let id = match value.call() {
        None if matches!(value.kind, Kind::Null) || value.text() != value.known_text() => return None,
        None => value.text().filter(|_| rule.takes_text),
        Some(("Ref", name)) if scope.parameters.get(name.text()?).is_none() => {
            // A name that is not declared at all is already reported as an unknown reference.
            Some(name.text().filter(|id| scope.resources.may_have(id))?)
        }
        Some(("Fn::Transform", _)) => return None,
        Some(("Fn::If", _)) if is_resolved_first => return None,
        Some(("Ref" | "Fn::Sub" | "Fn::FindInMap", _)) if is_resolved_first && rule.takes_text => return None,
        Some(_) => None,
    };
    let message = match id.filter(|id| scope.resources.may_have(id)) {
        Some(id) => {
            let type_name = scope.resources.get(id)?.type_name?;
            rule.refused_types.iter().find(|refused| *refused == type_name)?;
            format!("{} is an `{type_name}`", quote(id))
        }
        None => "expected a `Ref` to a resource".to_owned(),
    };
    Some(Fault::error(codes::VALUE_NOT_ALLOWED, value.place, message))
}
