//! The definitions of one resource type.

use foldhash::{HashMap, HashSet};
use serde_json::Value;

use super::calls::{self, Calls};
use super::{Definitions, codes, hover, reference};
use crate::base::budget::Budget;
use crate::base::json_text::compact;
use crate::base::{limits, pointer};
use crate::ir::errata::TemplateFacts;
use crate::ir::loss::{Loss, LossKind};
use crate::ir::pattern;
use crate::ir::view::{Enum, Field, List, Map, Record, Scalar, Shape, TypeId, View};
use crate::ir::{Bound, CombinatorKind, Constraint, Node};
use crate::template::expansions::{self, Expansion};

/// Defines the resource under `name`, and its types under names that start so.
pub(super) fn describe(name: &str, view: &View<'_>) -> (Definitions, Vec<Loss>) {
    let (names, scalars, pending, definitions, losses) = Default::default();
    let mut writer = Writer {
        prefix: name,
        descriptions: Budget::new(limits::EDITOR_DESCRIPTION_BYTES),
        view,
        packageable: packageable(view),
        names,
        scalars,
        pending,
        definitions,
        losses,
    };
    let properties = writer.reference(View::ROOT);
    let description = view.resource.root.description.as_deref().unwrap_or(&view.resource.type_name);
    let needs_properties = view.root().fields.iter().any(|field| writer.is_required(field, View::ROOT));
    // Under a condition, the resource may be a placeholder that is never created.
    let excuses = format!(r#"{{"anyOf":[{},{{"required":["Condition"]}}]}}"#, reference("HasMacro"));
    let required = format!(r#","if":{excuses},"else":{{"required":["Properties"]}}"#);
    let resource = format!(
        r#"{{"properties":{{"Type":{{{}}},"Properties":{properties}}}{}}}"#,
        hover::keywords(description),
        if needs_properties { &required } else { "" },
    );
    writer.definitions.add(name, &resource);
    while let Some((name, id)) = writer.pending.pop() {
        writer.define(&name, id);
    }
    if writer.descriptions.is_spent() {
        let limit = limits::mebibytes(limits::EDITOR_DESCRIPTION_BYTES as u64);
        let message = format!("its descriptions pass {limit} in the editor schema; the later fields have none there");
        writer.losses.push(Loss::new(view.resource, String::new(), codes::UNSHOWN_DESCRIPTIONS, message));
    }
    (writer.definitions, writer.losses)
}

/// The types of the fields that may hold a local path, each with the field's name.
fn packageable<'r>(view: &View<'r>) -> Vec<(TypeId, &'r str)> {
    let paths = TemplateFacts::builtin().packageable.get(&*view.resource.type_name).into_iter().flatten();
    let step = |(owner, _), name| match view.shape(owner) {
        Shape::Record(record) => record.field(name).map(|field| (field.ty, field.name)),
        _ => None,
    };
    paths.filter_map(|path| path.split('/').try_fold((View::ROOT, ""), step)).collect()
}

struct Writer<'a, 'r> {
    prefix: &'a str,
    view: &'a View<'r>,
    packageable: Vec<(TypeId, &'r str)>,
    names: HashMap<TypeId, String>,
    /// The name of each scalar by its schema, since many are alike.
    scalars: HashMap<String, String>,
    pending: Vec<(String, TypeId)>,
    definitions: Definitions,
    losses: Vec<Loss>,
    /// Once it is spent, fields go without a description.
    descriptions: Budget,
}

impl<'r> Writer<'_, 'r> {
    /// Whether a top-level property is in one of the lists of what a transform does with this type.
    fn is_listed(&self, field: &Field<'_>, owner: TypeId, list: fn(&Expansion) -> &[String]) -> bool {
        let type_name = &self.view.resource.type_name;
        owner == View::ROOT
            && TemplateFacts::builtin().transform_of(type_name).is_some()
            && expansions::of(type_name).flat_map(list).any(|name| name == field.name)
    }

    fn is_required(&self, field: &Field<'_>, owner: TypeId) -> bool {
        field.required && !field.read_only && !self.is_listed(field, owner, |it| &it.globals)
    }

    fn reference(&mut self, id: TypeId) -> String {
        reference(&self.name(id))
    }

    /// The name of a type's definition, which is shared, written now or left for later.
    fn name(&mut self, id: TypeId) -> String {
        let (view, id) = (self.view, self.view.resolve(id));
        if let Some(name) = self.names.get(&id) {
            return name.clone();
        }
        let is_bare = |id: TypeId| view[view.resolve(id)].nodes.iter().all(|node| node.constraints.is_empty());
        let fresh = [self.prefix, ".", &self.names.len().to_string()].concat();
        let name = match &view[id].shape {
            // Most modules' schemas do not say which parameters are lists.
            _ if view.resource.type_name.is_module() && id != View::ROOT => "Any".to_owned(),
            Shape::Any(_) => "Any".to_owned(),
            Shape::Map(Map { value: None, .. }) if is_bare(id) => "Object".to_owned(),
            Shape::List(List { item, .. })
                if is_bare(id) && is_bare(*item) && matches!(view.shape(*item), Shape::Scalar(Scalar::String)) =>
            {
                "Strings".to_owned()
            }
            Shape::Scalar(scalar) => match self.scalar(*scalar, id) {
                Some(literals) => self.define_scalar(fresh, literals),
                None => heck::AsPascalCase(scalar.json_type().name()).to_string(),
            },
            Shape::Enum(choices) => self.define_scalar(fresh, enumeration(choices)),
            Shape::List(_) | Shape::Map(_) | Shape::Record(_) | Shape::Union(_) | Shape::Named(_) => {
                self.pending.push((fresh.clone(), id));
                fresh
            }
        };
        self.report_unstated(id);
        self.names.insert(id, name.clone());
        name
    }

    fn define_scalar(&mut self, fresh: String, literals: String) -> String {
        let define = |literals: &String| {
            self.definitions.add_plain(&fresh, literals, Calls::Scalar);
            fresh
        };
        self.scalars.entry(literals).or_insert_with_key(define).clone()
    }

    fn define(&mut self, name: &str, id: TypeId) {
        let view = self.view;
        match &view[id].shape {
            Shape::List(list) => {
                let literal = self.list(list, id);
                self.definitions.add_plain(name, &literal, Calls::List);
            }
            Shape::Map(map) => {
                let literal = format!(
                    r#"{{"type":"object"{}{}}}"#,
                    self.other_keys(Some(map), id),
                    self.bounds(id, &[Bound::MinProperties])
                );
                self.definitions.add_object(name, &literal);
            }
            Shape::Record(record) => {
                let literal = self.record(record, id);
                self.definitions.add_object(name, &literal);
            }
            Shape::Union(union) => {
                let literals: Vec<String> = union.alternatives.iter().map(|&id| self.reference(id)).collect();
                if union.alternatives.iter().any(|&id| matches!(view.shape(id), Shape::Map(_) | Shape::Record(_))) {
                    self.definitions.add_object(name, &format!(r#"{{"anyOf":[{}]}}"#, literals.join(",")));
                } else {
                    self.definitions.add_plain(name, &literals.join(","), Calls::Any);
                }
            }
            Shape::Any(_) | Shape::Scalar(_) | Shape::Enum(_) | Shape::Named(_) => {}
        }
    }

    /// `,"keyword":limit` for each of these bounds that the type has.
    fn bounds(&self, id: TypeId, wanted: &[Bound]) -> String {
        let is_valid = |bound: Bound, limit: &serde_json::Number| match bound {
            Bound::Minimum | Bound::Maximum | Bound::ExclusiveMinimum | Bound::ExclusiveMaximum => true,
            Bound::MultipleOf => limit.as_f64().is_some_and(|step| step > 0.0),
            _ => limit.is_u64(),
        };
        let stated = |&bound: &Bound| {
            let limit = self.view[id].nodes.iter().find_map(|node| node.bound(bound))?;
            is_valid(bound, limit).then(|| format!(r#","{}":{limit}"#, bound.keyword()))
        };
        wanted.iter().filter_map(stated).collect()
    }

    /// None for a scalar without constraints.
    fn scalar(&mut self, scalar: Scalar, id: TypeId) -> Option<String> {
        use Bound::{ExclusiveMaximum, ExclusiveMinimum, MaxLength, Maximum, MinLength, Minimum, MultipleOf};
        let ty = scalar.json_type().name();
        let converted = reference(calls::converted(ty));
        if scalar != Scalar::String {
            let bounds = self.bounds(id, &[Minimum, Maximum, ExclusiveMinimum, ExclusiveMaximum, MultipleOf]);
            return (!bounds.is_empty()).then(|| format!(r#"{{"type":"{ty}"{bounds}}},{converted}"#));
        }
        let mut keywords = self.bounds(id, &[MinLength, MaxLength]);
        let (mut has_pattern, mut has_examples) = (false, false);
        for (node, constraint) in
            self.view[id].nodes.iter().flat_map(|node| node.constraints.iter().map(move |it| (node, it)))
        {
            match constraint {
                Constraint::Pattern(java) => match pattern::portable(java).filter(|_| !has_pattern) {
                    Some(portable) => {
                        has_pattern = true;
                        keywords.extend([r#","pattern":"#, &compact(&portable)]);
                    }
                    None => self.lose(node, "pattern", codes::UNSTATED_PATTERN),
                },
                Constraint::EnumCaseInsensitive(values) if !std::mem::replace(&mut has_examples, true) => {
                    keywords.extend([r#","examples":"#, &compact(values)]);
                }
                _ => {}
            }
        }
        (!keywords.is_empty())
            .then(|| format!(r#"{{"type":"{ty}"{keywords}}},{converted},{}"#, reference("DeferredText")))
    }

    fn list(&mut self, list: &List, id: TypeId) -> String {
        let mut literal =
            format!(r#"{{"type":"array","items":{}{}"#, self.reference(list.item), self.bounds(id, &[Bound::MinItems]));
        // A function may be `AWS::NoValue`, which is neither counted nor compared.
        let limits = self.bounds(id, &[Bound::MaxItems]) + if list.unique { r#","uniqueItems":true"# } else { "" };
        if let Some(limits) = limits.strip_prefix(',') {
            literal.extend([r#","if":"#, &reference("HasNoCalls"), r#","then":{"#, limits, "}"]);
        }
        literal + "}"
    }

    fn record(&mut self, record: &Record<'r>, id: TypeId) -> String {
        let fields: Vec<String> = record.fields.iter().map(|field| self.field(field, id)).collect();
        let mut literal = format!(r#"{{"type":"object","properties":{{{}}}"#, fields.join(","));
        literal += &self.other_keys(record.rest.as_ref(), id);
        literal += &self.bounds(id, &[Bound::MinProperties]);
        let required: Vec<&str> =
            record.fields.iter().filter(|field| self.is_required(field, id)).map(|it| it.name).collect();
        if !required.is_empty() {
            literal.extend([r#","required":"#, &compact(&required)]);
        }
        let choices: Vec<String> = self.view[id].nodes.iter().flat_map(|node| required_choices(node)).collect();
        if !choices.is_empty() {
            literal.extend([r#","allOf":["#, &choices.join(","), "]"]);
        }
        literal + "}"
    }

    fn field(&mut self, field: &Field<'r>, owner: TypeId) -> String {
        let mut schema = self.reference(field.ty);
        for node in self.view.beside_reference(field) {
            node.constraints
                .iter()
                .for_each(|constraint| self.lose(node, constraint.keyword(), codes::UNSTATED_KEYWORD));
        }
        if self.packageable.contains(&(field.ty, field.name)) {
            schema = format!(r#"{{"if":{{"type":"string"}},"else":{schema}}}"#);
        }
        // The schema is wrong here, or `Globals` may add what it requires. It still completes keys and values.
        if self.is_listed(field, owner, |it| &it.lenient)
            || self.is_listed(field, owner, |it| &it.tolerant)
            || (self.is_listed(field, owner, |it| &it.globals) && self.requires_keys(field.ty))
        {
            schema = format!(r#"{{"anyOf":[{schema},{{"description":"","type":"object"}}]}}"#);
        }
        let note = match (field.read_only, field.deprecated) {
            (true, _) => "Read-only. ",
            (false, true) => "Deprecated. ",
            (false, false) => "",
        };
        // Beside a `$ref`, editors heed only the description.
        if !note.is_empty() {
            schema = format!(r#"{{"allOf":[{schema}],"doNotSuggest":true}}"#);
        }
        schema.pop();
        let text = self.view.description(field).filter(|text| self.descriptions.affords(text.len()));
        let description = [note, text.unwrap_or_default()].concat();
        if !description.is_empty() {
            schema.extend([",", &hover::keywords(description.trim())]);
        }
        [&compact(&field.name), ":", &schema, "}"].concat()
    }

    fn requires_keys(&self, id: TypeId) -> bool {
        matches!(self.view.shape(self.view.merged(id)), Shape::Record(record) if record.fields.iter().any(|it| it.required))
    }

    fn other_keys(&mut self, rest: Option<&Map<'r>>, id: TypeId) -> String {
        let Some(rest) = rest else { return r#","additionalProperties":false"#.to_owned() };
        let nodes = &self.view[id].nodes;
        let value = rest.value.map_or_else(|| reference("Any"), |value| self.reference(value));
        let is_closed = nodes.iter().any(|node| node.is_closed());
        let takes_others = nodes.iter().any(|node| node.additional_schema().is_some());
        match rest.key_patterns.iter().map(|java| pattern::portable(java)).collect::<Option<Vec<_>>>() {
            Some(patterns) if !patterns.is_empty() && !takes_others => {
                let pattern = compact(&patterns.join("|"));
                return format!(r#","patternProperties":{{{pattern}:{value}}},"additionalProperties":{}"#, !is_closed);
            }
            Some(_) => {}
            None => {
                let owners = nodes.iter().filter(|node| node.key_patterns.is_some());
                owners.for_each(|node| self.lose(node, "patternProperties", codes::UNSTATED_PATTERN));
            }
        }
        format!(r#","additionalProperties":{value}"#)
    }

    fn report_unstated(&mut self, id: TypeId) {
        let ty = &self.view[id];
        for node in ty.nodes.iter() {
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
            if node
                .combinators
                .iter()
                .any(|combinator| combinator.kind == CombinatorKind::OneOf && combinator.branches.len() > 1)
            {
                self.lose(node, "oneOf", codes::UNSTATED_KEYWORD);
            }
        }
    }

    fn lose(&mut self, node: &Node, keyword: &str, kind: &LossKind) {
        let message = match keyword {
            "oneOf" => "the editor schema also takes a value that fits several branches".to_owned(),
            _ => format!("the editor schema does not check this `{keyword}`"),
        };
        self.losses.push(Loss::new(self.view.resource, pointer::join(&node.pointer, keyword), kind, message));
    }
}

/// The listed values, then the same values as CloudFormation may convert them from another type.
fn enumeration(choices: &Enum<'_>) -> String {
    let converted = |value: &&Value| match value {
        Value::String(text) => match text.to_ascii_lowercase().parse() {
            Ok(boolean) => Some(Value::Bool(boolean)),
            Err(_) => text.parse().ok().map(Value::Number),
        },
        other => Some(other.to_string().into()),
    };
    let mut twins: Vec<Value> = choices.values.iter().filter_map(converted).collect();
    twins.sort_by_cached_key(Value::to_string);
    let twins = distinct(&twins);
    // Behind `if`, they are not suggested.
    let twins = (!twins.is_empty()).then(|| format!(r#",{{"if":{{}},"then":{{"enum":{}}}}}"#, compact(&twins)));
    let listed = compact(&distinct(choices.values.iter().copied()));
    let ty = if choices.values.iter().all(|value| value.is_string()) { r#""type":"string","# } else { "" };
    format!(r#"{{{ty}"enum":{listed}}}{},{}"#, twins.unwrap_or_default(), reference("DeferredText"))
}

/// The first of each group of values that JSON Schema counts as equal, such as 1 and 1.0. An `enum` that repeats a
/// value makes strict validators refuse the whole file.
fn distinct<'v>(values: impl IntoIterator<Item = &'v Value>) -> Vec<&'v Value> {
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
    values.into_iter().filter(|value| seen.insert(as_read(value))).collect()
}

/// For each of the node's choices between keys, a schema that demands at least one.
fn required_choices(node: &Node) -> Vec<String> {
    let unions = node.combinators.iter().filter(|combinator| combinator.kind != CombinatorKind::AllOf);
    let of_unions = unions.map(|union| union.branches.iter().map(Node::required).collect::<Vec<_>>());
    let of_keywords = node.constraints.iter().filter_map(|constraint| match constraint {
        Constraint::RequiredOr(keys) | Constraint::RequiredXor(keys) => Some(keys.chunks(1).collect()),
        _ => None,
    });
    let schema = |choice: Vec<&[String]>| {
        let distinct = |keys: &&[String]| compact(&keys.iter().collect::<std::collections::BTreeSet<_>>());
        let branches: Vec<String> = choice.iter().map(|keys| format!(r#"{{"required":{}}}"#, distinct(keys))).collect();
        format!(r#"{{"anyOf":[{}]}}"#, branches.join(","))
    };
    let demands_a_key = |choice: &Vec<&[String]>| !choice.is_empty() && choice.iter().all(|keys| !keys.is_empty());
    of_unions.chain(of_keywords).filter(demands_a_key).map(schema).collect()
}
