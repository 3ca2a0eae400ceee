//! The keywords that apply to objects. A key whose value is `AWS::NoValue` counts as absent.

use super::judge::SchemaJudge;
use super::ruling::{ValueRuling, distance};
use crate::base::text;
use crate::ir::errata::TemplateFacts;
use crate::ir::{Bound, Constraint, Dependency, Node, Subschema};
use crate::template::check::conditions::Presence;
use crate::template::check::logic::When;
use crate::template::check::transform_names::is_rewritten;
use crate::template::document::{Entry, Kind, Value};
use crate::template::finding::{Fault, REGIONS, quote, quote_all};
use crate::template::place::NodePlace;
use crate::template::{codes, grammar};

/// An object, with what is needed to decide which keys it has.
struct JudgedObject<'t> {
    value: &'t Value,
    entries: &'t [Entry],
    /// Whether a macro or a loop may add more keys.
    is_open_ended: bool,
    /// Whether the object is a resource's top-level `Properties`.
    is_root: bool,
    /// The keys that the author misspelt or misplaced. They have their own finding, and do not also count as missing.
    intended: Vec<&'t str>,
}

/// How a service sees a literal value. An empty list satisfies `required`, but sets nothing, so it neither excludes nor
/// requires other keys.
fn presence_for_service(value: &Value) -> Presence {
    if value.list().is_some_and(<[Value]>::is_empty) { Presence::UNKNOWN } else { Presence::PRESENT }
}

/// How a transform sees a literal value. Null is absent, and an empty value may be treated as absent.
fn presence_for_transform(value: &Value) -> Presence {
    match &value.kind {
        Kind::Null => Presence::ABSENT,
        Kind::Object(entries) if entries.is_empty() => Presence::UNKNOWN,
        Kind::Scalar(scalar) if scalar.text.is_empty() => Presence::UNKNOWN,
        Kind::Scalar(_) | Kind::List(_) | Kind::Object(_) => presence_for_service(value),
    }
}

impl<'t> SchemaJudge<'t> {
    pub(super) fn object(
        &mut self,
        value: &'t Value,
        entries: &'t [Entry],
        parts: &[&'t Node],
        ruling: &mut ValueRuling,
    ) {
        if self.is_undescribed(parts) {
            return self.doubt(ruling, When::ALWAYS);
        }
        let is_rewritten = is_rewritten(value);
        let is_top = self.is_root(parts) || value.identity() == self.top;
        let mut intended = if is_top { self.implied.clone() } else { Vec::new() };
        for entry in entries.iter().filter(|entry| &*entry.key != "Fn::Transform") {
            self.context.steps.spend(parts.len());
            if self.context.steps.is_spent() {
                return;
            }
            intended.extend(self.member(entry, parts, is_rewritten, ruling).filter(|_| intended.len() < 64));
        }
        let (is_open_ended, is_root) = (entries.iter().any(Entry::is_placeholder), self.is_root(parts));
        let object = JudgedObject { value, entries, is_open_ended, is_root, intended };
        parts.iter().for_each(|part| self.keys(&object, part, ruling));
    }

    /// Judges one entry of an object. If its key is unknown, returns the known key that it seems to misspell.
    fn member(
        &mut self,
        entry: &'t Entry,
        parts: &[&'t Node],
        is_rewritten: bool,
        ruling: &mut ValueRuling,
    ) -> Option<&'t str> {
        let takes_any = self.is_root(parts) && self.takes_unlisted(&entry.key);
        let mut intended = None;
        let (mut nodes, mut refuser) = (Vec::new(), None);
        for &part in parts {
            let before = nodes.len();
            nodes.extend(part.field(&entry.key));
            if takes_any {
                continue;
            }
            let mut is_undecided = entry.is_placeholder();
            for (pattern, node) in part.key_patterns() {
                match self.context.search(pattern, &entry.key, entry.key_place()) {
                    Ok(matches) => nodes.extend(matches.then_some(node)),
                    Err(warning) => {
                        is_undecided = true;
                        self.fail(ruling, distance::SLIGHT, warning);
                    }
                }
            }
            if nodes.len() == before {
                nodes.extend(part.additional_schema());
                // `additionalProperties: false` is ignored beside a `$ref`, where it would refuse the definition's
                // keys.
                if part.is_closed() && part.reference.is_none() && !is_undecided {
                    refuser.get_or_insert(part);
                }
            }
        }
        if let Some(part) = refuser {
            let when = self.conditions.presence(&entry.value).maybe;
            let closest = self.context.closest(&entry.key, part.fields().map(|(name, _)| name));
            let fault = match self.unknown_key(entry, part, closest) {
                fault if is_rewritten => fault.excused("the `Fn::Transform` macro may accept it"),
                fault if self.view.is_none() && grammar::is_tolerant(part) => {
                    fault.excused("CloudFormation ignores it")
                }
                fault => fault,
            };
            intended =
                closest.filter(|_| fault.is_error() && when != When::NEVER && !self.context.ignores.hide(&fault));
            self.fail_when(ruling, when, distance::UNKNOWN_KEY, || fault);
        }
        let grammar_nodes = nodes.iter().copied().filter(|_| self.view.is_none());
        for transform in grammar_nodes.filter_map(grammar::transform_needed) {
            self.context.report_all(self.context.missing_transform(&entry.key, transform, entry.key_place()));
        }
        if !nodes.is_empty() {
            let member = self.judge_member(&entry.value, &nodes);
            self.merge_member(ruling, member);
        }
        intended
    }

    /// Whether the resource type accepts this top-level property even if its schema does not list it.
    fn takes_unlisted(&self, key: &str) -> bool {
        let is_custom_property = || TemplateFacts::builtin().custom_properties.iter().any(|name| name == key);
        self.view.is_some_and(|view| view.errata.is_open(&self.schema.type_name))
            || (self.schema.type_name.is_custom() && is_custom_property())
    }

    fn unknown_key(&self, entry: &Entry, node: &Node, closest: Option<&str>) -> Fault {
        let key = quote(&entry.key);
        let message = match (self.view, node.definition_name()) {
            (None, _) => format!("{key} is not a key of {}", node.title().unwrap_or("this object")),
            _ if node.fields().next().is_none() && node.key_patterns().next().is_some() => {
                format!(
                    "the key {key} does not match {}",
                    quote_all(node.key_patterns().map(|(pattern, _)| pattern), "or")
                )
            }
            (Some(_), _) if node.pointer.is_empty() => {
                format!("{key} is not a property of `{}`{REGIONS}", self.schema.type_name)
            }
            (Some(_), Some(name)) => format!("{key} is not a property of {}{REGIONS}", quote(&name)),
            (Some(_), None) => format!("{key} is not a property here{REGIONS}"),
        };
        let is_attribute = || grammar::Grammar::get().definition("Resource").field(&entry.key).is_some();
        let hint = closest.map(text::did_you_mean).or_else(|| {
            (self.view.is_some() && node.pointer.is_empty() && is_attribute())
                .then(|| "it belongs beside `Type`".to_owned())
        });
        Fault::error(codes::UNKNOWN_PROPERTY, entry.key_place(), message).hint(hint)
    }

    fn presence(&mut self, object: &JudgedObject<'t>, key: &str) -> Presence {
        self.context.steps.spend(object.entries.len() / 16);
        match object.entries.iter().find(|entry| &*entry.key == key) {
            Some(entry) if self.is_by_transform => self.conditions.presence_by(&entry.value, presence_for_transform),
            Some(entry) => self.conditions.presence_by(&entry.value, presence_for_service),
            None if object.is_open_ended || object.intended.contains(&key) => Presence::UNKNOWN,
            None => Presence::ABSENT,
        }
    }

    /// Applies the keywords of one node that say which keys must or must not be present.
    fn keys(&mut self, object: &JudgedObject<'t>, node: &'t Node, ruling: &mut ValueRuling) {
        for key in node.required() {
            let is_waived = self.view.filter(|_| object.is_root).is_some_and(|view| {
                view.errata.is_optional(&self.schema.type_name, key)
                    || view.marks.field(key).is_some_and(|marks| marks.is_listed_read_only())
            });
            if !is_waived {
                self.require(object, std::slice::from_ref(key), None, ruling);
            }
        }
        for constraint in &node.constraints {
            match constraint {
                _ if self.context.steps.is_spent() => return,
                Constraint::RequiredOr(keys) => self.require(object, keys, None, ruling),
                Constraint::RequiredXor(keys) => {
                    self.require(object, keys, None, ruling);
                    let present: Vec<When> = keys.iter().map(|key| self.presence(object, key).surely).collect();
                    let when = self.conditions.logic.at_least(2, present);
                    self.fail_when(ruling, when, distance::CONSTRAINT, || only_one_of(keys, object.value.place));
                }
                Constraint::DependentRequired(table) => {
                    table.iter().for_each(|(key, needed)| self.require_beside(object, key, needed, ruling));
                }
                Constraint::DependentExcluded(table) => {
                    table.iter().for_each(|(key, excluded)| self.exclude_beside(object, key, excluded, ruling));
                }
                Constraint::Dependencies(table) => {
                    for (key, dependency) in table {
                        match (dependency, self.presence(object, key).surely) {
                            (_, When::NEVER) => {}
                            (Dependency::Keys(needed), _) => self.require_beside(object, key, needed, ruling),
                            (Dependency::Schema(schema), when) => self.apply(object.value, schema, when, ruling),
                        }
                    }
                }
                Constraint::Bound(bound @ (Bound::MinProperties | Bound::MaxProperties), limit) => {
                    let present = Vec::from_iter(object.entries.iter().map(|key| self.conditions.presence(&key.value)));
                    if *bound == Bound::MaxProperties || !object.is_open_ended {
                        self.count(object.value, &present, *bound, limit, ruling);
                    }
                }
                Constraint::Subschema(Subschema::PropertyNames, names) => {
                    let known = object.entries.iter().filter(|entry| !entry.is_placeholder());
                    known.for_each(|entry| self.key_name(entry, names, ruling));
                }
                _ => {}
            }
        }
    }

    /// Requires at least one of `keys`. With a `cause`, requires it only while that other key is present.
    fn require(&mut self, object: &JudgedObject<'t>, keys: &[String], cause: Option<&str>, ruling: &mut ValueRuling) {
        let mut lacks = cause.map_or(When::ALWAYS, |cause| self.presence(object, cause).surely);
        for key in keys {
            let Presence { surely, maybe } = self.presence(object, key);
            lacks = self.conditions.logic.but_not(lacks, maybe);
            let is_unknown = self.conditions.logic.but_not(maybe, surely);
            self.doubt(ruling, is_unknown);
        }
        self.fail_when(ruling, lacks, distance::MISSING_KEY, || match cause {
            Some(cause) => {
                let message = format!("{} is required when {} is set", quote_all(keys, "or"), quote(cause));
                Fault::error(codes::MISSING_PROPERTY, object.value.place, message).about(keys)
            }
            None => any_of(keys, object.value.place),
        });
    }

    fn require_beside(&mut self, object: &JudgedObject<'t>, key: &str, needed: &[String], ruling: &mut ValueRuling) {
        needed.chunks(1).for_each(|needed| self.require(object, needed, Some(key), ruling));
    }

    fn exclude_beside(&mut self, object: &JudgedObject<'t>, key: &str, excluded: &[String], ruling: &mut ValueRuling) {
        let has_key = self.presence(object, key).surely;
        for other in excluded {
            let has_other = self.presence(object, other).surely;
            let both = self.conditions.logic.and(has_key, has_other);
            // Schemas state each exclusion from both sides. Sorting the pair makes the two faults identical.
            let pair = [key.min(other), key.max(other)];
            self.fail_when(ruling, both, distance::CONSTRAINT, || only_one_of(&pair, object.value.place));
        }
    }

    fn key_name(&mut self, entry: &Entry, node: &'t Node, ruling: &mut ValueRuling) {
        let name = Value { place: entry.key_place(), kind: Kind::string(&entry.key) };
        for guarded in self.apart().judge(&name, &[node]).faults {
            let fault =
                Fault { message: format!("invalid key: {}", guarded.fault.message), ..(*guarded.fault).clone() };
            self.fail(ruling, distance::UNKNOWN_KEY, fault);
        }
    }
}

pub(super) fn any_of(keys: &[impl AsRef<str>], place: NodePlace) -> Fault {
    Fault::error(codes::MISSING_PROPERTY, place, format!("{} is required", quote_all(keys, "or"))).about(keys)
}

pub(super) fn only_one_of(keys: &[impl AsRef<str>], place: NodePlace) -> Fault {
    Fault::error(codes::CONFLICTING_PROPERTIES, place, format!("only one of {} may be set", quote_all(keys, "and")))
        .about(keys)
}
