//! Turns the view of one resource type into definitions.

use std::collections::BTreeSet;

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::calls::{self, Calls, Definitions, GrammarDefinition};
use super::names::DefinitionName;
use super::schema::{Keyword, Schema, reference};
use super::{codes, hover};
use crate::base::budget::Budget;
use crate::base::{limits, pointer};
use crate::ir::errata::TemplateFacts;
use crate::ir::loss::{Loss, LossKind};
use crate::ir::view::{Enum, Field, List, Map, Record, Scalar, Shape, TypeId, View};
use crate::ir::{Bound, CombinatorKind, Constraint, JsonType, Node, pattern};
use crate::template::expansions::{self, Expansion};

/// Defines the resource under the name `index`, along with every type that it uses. Those types are left
/// unnamed, so that equal ones can be shared. The keywords that cannot be stated are added to `losses`.
pub(super) fn define(index: usize, view: &View<'_>, losses: &mut Vec<Loss>) -> Definitions {
    let (names, used) = Default::default();
    let descriptions = Budget::new(limits::EDITOR_DESCRIPTION_BYTES);
    let mut definer = Definer { view, packageable: packageable(view), names, used, losses, descriptions };
    let resource = GrammarDefinition::Exact(definer.resource());
    let mut definitions = definer.define_used(index);
    definitions.push((index.to_string().into(), resource));
    if definer.descriptions.is_spent() {
        let limit = limits::mebibytes(limits::EDITOR_DESCRIPTION_BYTES as u64);
        let message =
            format!("the type's descriptions exceed {limit} in the editor schema, so some fields have no hover");
        losses.push(Loss::new(view.resource, String::new(), codes::UNSHOWN_DESCRIPTIONS, message));
    }
    definitions
}

/// The type and name of each field that may hold a local path, which `aws cloudformation package` replaces.
fn packageable<'r>(view: &View<'r>) -> Vec<(TypeId, &'r str)> {
    let paths = TemplateFacts::builtin().packageable.get(&*view.resource.type_name).into_iter().flatten();
    let step = |(owner, _), name| match view.shape(owner) {
        Shape::Record(record) => record.field(name).map(|field| (field.ty, field.name)),
        _ => None,
    };
    paths.filter_map(|path| path.split('/').try_fold((View::ROOT, ""), step)).collect()
}

struct Definer<'a, 'r> {
    view: &'a View<'r>,
    packageable: Vec<(TypeId, &'r str)>,
    /// The definition of each type that has been referred to so far.
    names: HashMap<TypeId, DefinitionName>,
    /// The types that the latest definition refers to, and that need definitions of their own.
    used: Vec<TypeId>,
    losses: &'a mut Vec<Loss>,
    /// How many bytes of descriptions may still be written. Fields past that limit get no description.
    descriptions: Budget,
}

impl<'r> Definer<'_, 'r> {
    /// The schema of an entry of `Resources` that has this type.
    fn resource(&mut self) -> Schema {
        let resource = self.view.resource;
        let description = Schema(hover::keywords(resource.root.description.as_deref().unwrap_or(&resource.type_name)));
        let keys = [("Type".to_owned(), description), ("Properties".to_owned(), self.reference(View::ROOT))];
        let mut keywords = vec![Keyword::Properties(keys.into())];
        if self.view.root().fields.iter().any(|field| self.is_required(field, View::ROOT)) {
            keywords.extend([Keyword::If(reference(calls::MAY_BE_EMPTY)), Keyword::Else(requiring(["Properties"]))]);
        }
        Schema(keywords)
    }

    /// Whether a transform such as SAM names this top-level property in one of its lists in `expansions.toml`.
    fn is_listed(&self, field: &Field<'_>, owner: TypeId, list: fn(&Expansion) -> &[String]) -> bool {
        let type_name = &self.view.resource.type_name;
        owner == View::ROOT
            && TemplateFacts::builtin().transform_of(type_name).is_some()
            && expansions::of(type_name).flat_map(list).any(|name| name == field.name)
    }

    fn is_required(&self, field: &Field<'_>, owner: TypeId) -> bool {
        field.required && !field.read_only && !self.is_listed(field, owner, |expansion| &expansion.globals)
    }

    /// Refers to the definition of a type. A type that needs a new definition is queued for it.
    fn reference(&mut self, id: TypeId) -> Schema {
        let id = self.view.resolve(id);
        if !self.names.contains_key(&id) {
            let name = self.builtin_name(id).unwrap_or_default();
            self.names.insert(id, name);
            self.report_unstated(id);
        }
        let name = self.names[&id].clone();
        self.used.extend((!name.is_chosen()).then_some(id));
        reference(name)
    }

    /// Defines the types that have been referred to, and all that they lead to. Each definition comes after those that
    /// it refers to, since it can be compared with others only once they have names. That order is impossible in a
    /// cycle, so the type that closes a cycle gets a name of its own at once, which starts with `index`.
    fn define_used(&mut self, index: usize) -> Definitions {
        enum Step {
            Start(TypeId),
            Finish(TypeId, GrammarDefinition),
        }
        let (mut definitions, mut is_finished, mut cycles) = (Vec::new(), HashMap::default(), 0);
        let mut steps: Vec<Step> = self.used.drain(..).map(Step::Start).collect();
        while let Some(step) = steps.pop() {
            match step {
                Step::Start(id) => match is_finished.get(&id) {
                    None => {
                        is_finished.insert(id, false);
                        steps.push(Step::Finish(id, self.definition(id)));
                        steps.extend(self.used.drain(..).map(Step::Start));
                    }
                    Some(false) => {
                        cycles += 1;
                        self.names[&id].choose(format!("{index}.{cycles}"));
                    }
                    Some(true) => {}
                },
                Step::Finish(id, definition) => {
                    is_finished.insert(id, true);
                    definitions.push((self.names[&id].clone(), definition));
                }
            }
        }
        definitions
    }

    /// The name of the definition in [`calls`] that describes this type, if there is one.
    fn builtin_name(&self, id: TypeId) -> Option<DefinitionName> {
        let view = self.view;
        let is_bare = |id: TypeId| view[view.resolve(id)].nodes.iter().all(|node| node.constraints.is_empty());
        let is_bare_string = |id: TypeId| is_bare(id) && matches!(view.shape(id), Shape::Scalar(Scalar::String));
        match &view[id].shape {
            // Most modules' schemas do not say which parameters are lists.
            _ if view.resource.type_name.is_module() && id != View::ROOT => Some("Any".into()),
            Shape::Any(_) => Some("Any".into()),
            Shape::Map(Map { value: None, .. }) if is_bare(id) => Some("Object".into()),
            Shape::List(list) if is_bare(id) && is_bare_string(list.item) => Some("Strings".into()),
            Shape::Scalar(scalar) if is_bare(id) => Some(calls::unconstrained(scalar.json_type())),
            _ => None,
        }
    }

    fn definition(&mut self, id: TypeId) -> GrammarDefinition {
        let view = self.view;
        match &view[id].shape {
            Shape::Scalar(scalar) => {
                let mut literal = self.scalar_rules(*scalar, id);
                if literal.is_empty() {
                    return GrammarDefinition::Exact(reference(calls::unconstrained(scalar.json_type())));
                }
                literal.insert(0, Keyword::Type(scalar.json_type()));
                let mut branches = vec![Schema(literal), calls::converted_to(scalar.json_type())];
                branches.extend((*scalar == Scalar::String).then(|| reference(calls::DEFERRED_TEXT)));
                GrammarDefinition::PlainOrCall(branches, Calls::Scalar)
            }
            Shape::Enum(choices) => GrammarDefinition::PlainOrCall(enumeration(choices), Calls::Scalar),
            Shape::List(list) => GrammarDefinition::PlainOrCall(vec![self.list(list, id)], Calls::List),
            Shape::Map(map) => {
                let mut keywords = vec![Keyword::Type(JsonType::Object)];
                keywords.extend(self.other_keys(Some(map), id));
                keywords.extend(self.bounds(id, &[Bound::MinProperties]));
                GrammarDefinition::ObjectOrCall(Schema(keywords))
            }
            Shape::Record(record) => GrammarDefinition::ObjectOrCall(self.record(record, id)),
            Shape::Union(union) => {
                let branches = union.alternatives.iter().map(|&id| self.reference(id)).collect();
                if union.alternatives.iter().any(|&id| matches!(view.shape(id), Shape::Map(_) | Shape::Record(_))) {
                    GrammarDefinition::ObjectOrCall([Keyword::AnyOf(branches)].into())
                } else {
                    GrammarDefinition::PlainOrCall(branches, Calls::Any)
                }
            }
            Shape::Any(_) | Shape::Named(_) => GrammarDefinition::Exact(reference("Any")),
        }
    }

    /// The bounds among `wanted` that the type has. A limit that draft 7 forbids, such as a negative length, is left
    /// out, because a strict validator would refuse the whole file for it.
    fn bounds(&self, id: TypeId, wanted: &[Bound]) -> Vec<Keyword> {
        let stated = |&bound: &Bound| {
            let limit = self.view[id].nodes.iter().find_map(|node| node.bound(bound))?;
            let is_valid = match bound {
                Bound::Minimum | Bound::Maximum | Bound::ExclusiveMinimum | Bound::ExclusiveMaximum => true,
                Bound::MultipleOf => limit.as_f64().is_some_and(|step| step > 0.0),
                _ => limit.is_u64(),
            };
            is_valid.then(|| Keyword::Bound(bound, limit.clone()))
        };
        wanted.iter().filter_map(stated).collect()
    }

    /// The keywords that state a scalar's constraints.
    fn scalar_rules(&mut self, scalar: Scalar, id: TypeId) -> Vec<Keyword> {
        use Bound::{ExclusiveMaximum, ExclusiveMinimum, MaxLength, Maximum, MinLength, Minimum, MultipleOf};
        if scalar != Scalar::String {
            return self.bounds(id, &[Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf]);
        }
        let (mut portable, mut examples) = (None, None);
        for node in &self.view[id].nodes {
            for constraint in &node.constraints {
                match constraint {
                    // A schema has room for one pattern, so any later one is lost too.
                    Constraint::Pattern(java) => match pattern::portable(java).filter(|_| portable.is_none()) {
                        Some(pattern) => portable = Some(Keyword::Pattern(pattern)),
                        None => self.lose(node, "pattern", codes::UNSTATED_PATTERN),
                    },
                    Constraint::EnumCaseInsensitive(values) if examples.is_none() => {
                        examples = Some(Keyword::Examples(values.clone()));
                    }
                    _ => {}
                }
            }
        }
        self.bounds(id, &[MinLength, MaxLength]).into_iter().chain(portable).chain(examples).collect()
    }

    fn list(&mut self, list: &List, id: TypeId) -> Schema {
        let mut keywords = vec![Keyword::Type(JsonType::Array), Keyword::Items(self.reference(list.item))];
        keywords.extend(self.bounds(id, &[Bound::MinItems]));
        // A call may give `AWS::NoValue`, which removes the item. So these limits hold only for lists without calls.
        let mut limits = self.bounds(id, &[Bound::MaxItems]);
        limits.extend(list.unique.then_some(Keyword::UniqueItems));
        if !limits.is_empty() {
            keywords.extend([Keyword::If(reference(calls::HAS_NO_CALLS)), Keyword::Then(Schema(limits))]);
        }
        Schema(keywords)
    }

    fn record(&mut self, record: &Record<'r>, id: TypeId) -> Schema {
        let fields = record.fields.iter().map(|field| (field.name.to_owned(), self.field(field, id))).collect();
        let mut keywords = vec![Keyword::Type(JsonType::Object), Keyword::Properties(fields)];
        keywords.extend(self.other_keys(record.rest.as_ref(), id));
        keywords.extend(self.bounds(id, &[Bound::MinProperties]));
        let required = record.fields.iter().filter(|field| self.is_required(field, id));
        let required: Vec<String> = required.map(|field| field.name.to_owned()).collect();
        keywords.extend((!required.is_empty()).then_some(Keyword::Required(required)));
        let choices: Vec<Schema> = self.view[id].nodes.iter().flat_map(|node| required_choices(node)).collect();
        keywords.extend((!choices.is_empty()).then_some(Keyword::AllOf(choices)));
        Schema(keywords)
    }

    fn field(&mut self, field: &Field<'r>, owner: TypeId) -> Schema {
        let mut schema = self.reference(field.ty);
        for node in self.view.beside_reference(field) {
            for constraint in &node.constraints {
                self.lose(node, constraint.keyword(), codes::UNSTATED_KEYWORD);
            }
        }
        if self.packageable.contains(&(field.ty, field.name)) {
            schema = [Keyword::If([Keyword::Type(JsonType::String)].into()), Keyword::Else(schema)].into();
        }
        // Any object passes where the transform accepts more than its schema says, or where `Globals` may supply the
        // required keys. The field's own schema stays as a branch, so that the editor still suggests keys and values.
        if self.is_listed(field, owner, |expansion| &expansion.lenient)
            || self.is_listed(field, owner, |expansion| &expansion.tolerant)
            || (self.is_listed(field, owner, |expansion| &expansion.globals) && self.requires_keys(field.ty))
        {
            let any_object = [Keyword::Description(String::new()), Keyword::Type(JsonType::Object)];
            schema = [Keyword::AnyOf(vec![schema, any_object.into()])].into();
        }
        let note = match (field.read_only, field.deprecated) {
            (true, _) => "Read-only. ",
            (false, true) => "Deprecated. ",
            (false, false) => "",
        };
        // Editors ignore `doNotSuggest` beside a `$ref`, so the reference moves into an `allOf`.
        if !note.is_empty() {
            schema = [Keyword::AllOf(vec![schema]), Keyword::DoNotSuggest].into();
        }
        let text = self.view.description(field).filter(|text| self.descriptions.affords(text.len()));
        let description = [note, text.unwrap_or_default()].concat();
        if !description.is_empty() {
            schema.0.extend(hover::keywords(description.trim()));
        }
        schema
    }

    fn requires_keys(&self, id: TypeId) -> bool {
        let shape = self.view.shape(self.view.merged(id));
        matches!(shape, Shape::Record(record) if record.fields.iter().any(|field| field.required))
    }

    /// The keywords for the keys of an object that are not among its fields.
    fn other_keys(&mut self, rest: Option<&Map<'r>>, id: TypeId) -> Vec<Keyword> {
        let Some(rest) = rest else { return vec![Keyword::AllowsOtherKeys(false)] };
        let nodes = &self.view[id].nodes;
        let value = rest.value.map_or_else(|| reference("Any"), |value| self.reference(value));
        let takes_others = nodes.iter().any(|node| node.additional_schema().is_some());
        match rest.key_patterns.iter().map(|java| pattern::portable(java)).collect::<Option<Vec<_>>>() {
            Some(patterns) if !patterns.is_empty() && !takes_others => {
                let by_pattern = Keyword::PatternProperties([(patterns.join("|"), value)].into());
                return vec![by_pattern, Keyword::AllowsOtherKeys(!nodes.iter().any(|node| node.is_closed()))];
            }
            Some(_) => {}
            None => {
                let owners = nodes.iter().filter(|node| node.key_patterns.is_some());
                owners.for_each(|node| self.lose(node, "patternProperties", codes::UNSTATED_PATTERN));
            }
        }
        vec![Keyword::AdditionalProperties(value)]
    }

    /// Records the keywords of a type that the editor schema never states.
    fn report_unstated(&mut self, id: TypeId) {
        let ty = &self.view[id];
        for node in &ty.nodes {
            for constraint in &node.constraints {
                let is_stated = match constraint {
                    Constraint::Bound(bound, _) => !matches!(bound, Bound::MaxProperties | Bound::MaxUniqueItems),
                    Constraint::Format(_) => !matches!(ty.shape, Shape::Scalar(Scalar::String)),
                    Constraint::Enum(_) | Constraint::Const(_) | Constraint::Pattern(_) => true,
                    Constraint::UniqueItems(_) | Constraint::RequiredOr(_) => true,
                    _ => false,
                };
                if !is_stated {
                    self.lose(node, constraint.keyword(), codes::UNSTATED_KEYWORD);
                }
            }
            if node.combinators.iter().any(|choice| choice.kind == CombinatorKind::OneOf && choice.is_choice()) {
                self.lose(node, "oneOf", codes::UNSTATED_KEYWORD);
            }
        }
    }

    fn lose(&mut self, node: &Node, keyword: &str, kind: &LossKind) {
        let message = match keyword {
            "oneOf" => {
                "the editor schema also accepts a value that matches several branches of this `oneOf`".to_owned()
            }
            _ => format!("the editor schema does not check this `{keyword}`"),
        };
        self.losses.push(Loss::new(self.view.resource, pointer::join(&node.pointer, keyword), kind, message));
    }
}

/// The branches that accept an enum: its values, those values in the other JSON types that CloudFormation converts
/// (`1` for `"1"`), and text with a dynamic reference.
fn enumeration(choices: &Enum<'_>) -> Vec<Schema> {
    let in_other_types = |value: &&Value| match value {
        Value::String(text) => match text.to_ascii_lowercase().parse() {
            Ok(boolean) => vec![Value::Bool(boolean)],
            Err(_) => Vec::from_iter(text.parse().map(Value::Number)),
        },
        Value::Bool(true) => ["true", "True", "TRUE"].map(Value::from).into(),
        Value::Bool(false) => ["false", "False", "FALSE"].map(Value::from).into(),
        other => vec![other.to_string().into()],
    };
    let all_text = choices.values.iter().all(|value| value.is_string()).then_some(Keyword::Type(JsonType::String));
    let mut branches = vec![Schema(all_text.into_iter().chain([distinct(choices.values.iter().copied())]).collect())];
    let mut converted: Vec<Value> = choices.values.iter().flat_map(in_other_types).collect();
    converted.sort_by_cached_key(Value::to_string);
    if !converted.is_empty() {
        // Editors do not suggest the values behind an `if`, so each choice is offered only once.
        branches.push([Keyword::If(Schema::default()), Keyword::Then([distinct(&converted)].into())].into());
    }
    let has_numbers = choices.values.iter().any(|value| value.is_number());
    branches.push(reference(if has_numbers { "UnusualNumberText" } else { calls::DEFERRED_TEXT }));
    branches
}

/// An `enum` with the first of each group of values that JSON Schema counts as equal, such as 1 and 1.0. An `enum`
/// that repeats a value makes strict validators refuse the whole file.
fn distinct<'v>(values: impl IntoIterator<Item = &'v Value>) -> Keyword {
    // Editors read every number as a double. Adding zero turns -0 into 0.
    fn as_read(value: &Value) -> Value {
        match value {
            Value::Number(number) => number.as_f64().map(|double| double + 0.0).into(),
            Value::Array(items) => items.iter().map(as_read).collect(),
            Value::Object(members) => members.iter().map(|(key, member)| (key.clone(), as_read(member))).collect(),
            Value::Null | Value::Bool(_) | Value::String(_) => value.clone(),
        }
    }
    let mut seen = HashSet::default();
    Keyword::Enum(values.into_iter().filter(|value| seen.insert(as_read(value))).cloned().collect())
}

/// For each `anyOf`, `oneOf`, `requiredOr` and `requiredXor` of the node that chooses between groups of required keys,
/// a schema that demands at least one of the groups.
fn required_choices(node: &Node) -> Vec<Schema> {
    let unions = node.combinators.iter().filter(|combinator| combinator.kind != CombinatorKind::AllOf);
    let of_unions = unions.map(|union| union.branches.iter().map(Node::required).collect::<Vec<_>>());
    let of_keywords = node.constraints.iter().filter_map(|constraint| match constraint {
        Constraint::RequiredOr(keys) | Constraint::RequiredXor(keys) => Some(keys.chunks(1).collect()),
        _ => None,
    });
    let demands_a_key = |groups: &Vec<&[String]>| !groups.is_empty() && groups.iter().all(|keys| !keys.is_empty());
    let any_group = |groups: Vec<&[String]>| [Keyword::AnyOf(groups.into_iter().map(requiring).collect())].into();
    of_unions.chain(of_keywords).filter(demands_a_key).map(any_group).collect()
}

/// The schema that demands these keys. Draft 7 forbids naming a key twice.
fn requiring(keys: impl IntoIterator<Item = impl Into<String>>) -> Schema {
    [Keyword::Required(keys.into_iter().map(Into::into).collect::<BTreeSet<_>>().into_iter().collect())].into()
}
