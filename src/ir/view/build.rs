//! Builds the view's types from the IR's nodes. A type gets its id when it is first requested, and its shape later,
//! from a queue. That way a cycle ends, and a long chain of references needs no recursion.

use std::collections::VecDeque;

use foldhash::HashMap;

use super::conjunction::{self, Reach};
use super::{Enum, Field, List, Map, Named, Record, Scalar, Shape, Type, TypeId, Union, Untyped, View};
use super::{links, module, tuples, unions};
use crate::base::budget::Budget;
use crate::base::limits;
use crate::ir::errata::{Errata, ErrataRule};
use crate::ir::{Combinator, Constraint, JsonType, Node, Resource};

/// Builds all types of a resource. The root record is the first.
pub(super) fn types<'r>(resource: &'r Resource, errata: &'static Errata) -> Vec<Type<'r>> {
    let (types, queue, by_recipe, by_definition) = Default::default();
    let budget = Budget::new(limits::MERGE_STEPS);
    let mut builder = TypeBuilder { resource, errata, types, queue, by_recipe, by_definition, budget };
    builder.root();
    while let Some((id, recipe)) = builder.queue.pop_front() {
        let (shape, nodes) = builder.shape(&recipe);
        builder.types[id.0] = Type { shape, at: recipe.seeds[0], nodes };
    }
    let TypeBuilder { mut types, budget, .. } = builder;
    links::shorten(&mut types);
    unions::settle(&mut types, &budget);
    links::shorten(&mut types);
    types
}

/// What a type is made from.
#[derive(Clone)]
struct Recipe<'r> {
    /// The nodes that a value of the type must all match. The list is never empty.
    seeds: Vec<&'r Node>,
    /// The `anyOf` and `oneOf` keywords for which a branch has been picked. That branch is among the seeds.
    settled: Vec<&'r Combinator>,
    /// The JSON type that was picked, if the seeds allow several.
    only: Option<JsonType>,
}

type RecipeKey = (Vec<usize>, Vec<usize>, Option<JsonType>);

struct TypeBuilder<'r> {
    resource: &'r Resource,
    errata: &'static Errata,
    types: Vec<Type<'r>>,
    queue: VecDeque<(TypeId, Recipe<'r>)>,
    by_recipe: HashMap<RecipeKey, TypeId>,
    by_definition: HashMap<usize, TypeId>,
    budget: Budget,
}

impl<'r> TypeBuilder<'r> {
    fn root(&mut self) {
        let root = &self.resource.root;
        self.add(Shape::Any(Untyped::Unstated), root);
        let nodes = self.spell_out(&[root], Reach::Certain);
        let mut record = if self.resource.type_name.is_module() {
            module::parameters(self.resource, |shape, at| self.add(shape, at))
        } else {
            self.record(&nodes, &[])
        };
        let type_name = &self.resource.type_name;
        for field in &mut record.fields {
            field.required &= !self.errata.is_optional(type_name, field.name);
        }
        if self.errata.is_open(type_name) {
            record.rest = Some(Map { key_patterns: Vec::new(), value: None });
        }
        self.types[View::ROOT.0] = Type { shape: Shape::Record(record), at: root, nodes };
    }

    fn add(&mut self, shape: Shape<'r>, at: &'r Node) -> TypeId {
        self.types.push(Type { shape, at, nodes: Vec::new() });
        TypeId(self.types.len() - 1)
    }

    fn spell_out(&mut self, seeds: &[&'r Node], reach: Reach) -> Vec<&'r Node> {
        conjunction::spell_out(self.resource, seeds, reach, &self.budget)
    }

    /// The type of a value that matches all of `seeds`.
    fn all(&mut self, seeds: Vec<&'r Node>) -> TypeId {
        self.request(Recipe { seeds, settled: Vec::new(), only: None })
    }

    /// The type of a value that matches any of `nodes`, which must not be empty.
    fn either(&mut self, nodes: &[&'r Node]) -> TypeId {
        let alternatives: Vec<_> = nodes.iter().map(|&node| self.all(vec![node])).collect();
        match alternatives[..] {
            [only] => only,
            _ => self.add(Shape::Union(Union { alternatives, merged: None }), nodes[0]),
        }
    }

    /// The id of the type that a recipe describes. A new recipe is queued, so that its shape is worked out later.
    fn request(&mut self, recipe: Recipe<'r>) -> TypeId {
        let fresh = TypeId(self.types.len());
        if recipe.seeds.len() > 1 || !recipe.settled.is_empty() || recipe.only.is_some() {
            // A merged type is charged to the budget, since a schema can ask for far more of them than it has nodes.
            self.budget.spend(16 + recipe.seeds.len());
        }
        let seeds = recipe.seeds.iter().map(|node| node.identity()).collect();
        let settled = recipe.settled.iter().map(|&choice| std::ptr::from_ref(choice).addr()).collect();
        let id = *self.by_recipe.entry((seeds, settled, recipe.only)).or_insert(fresh);
        if id == fresh {
            self.add(Shape::Any(Untyped::Unstated), recipe.seeds[0]);
            self.queue.push_back((id, recipe));
        }
        id
    }

    fn reference(&mut self, node: &'r Node) -> Shape<'r> {
        let Some(target) = self.resource.follow(node) else { return Shape::Any(Untyped::Dangling) };
        Shape::link(if tuples::record_of(target).is_some() {
            self.all(vec![target])
        } else {
            self.named(target, target)
        })
    }

    /// The type of `body` under the name of `definition`.
    fn named(&mut self, definition: &'r Node, body: &'r Node) -> TypeId {
        if let Some(&named) = self.by_definition.get(&definition.identity()) {
            return named;
        }
        let name = definition.definition_name().unwrap_or_default().into_owned();
        let target = self.all(vec![body]);
        let named = self.add(Shape::Named(Named { name, target }), body);
        self.by_definition.insert(definition.identity(), named);
        named
    }

    fn shape(&mut self, recipe: &Recipe<'r>) -> (Shape<'r>, Vec<&'r Node>) {
        let needs_merging = recipe.seeds.len() > 1 || !recipe.seeds[0].combinators.is_empty();
        if needs_merging && self.budget.is_spent() {
            return (Shape::Any(Untyped::TooComplex), Vec::new());
        }
        let mut parts = self.spell_out(&recipe.seeds, Reach::Inline);
        if parts.iter().any(|part| part.reference.is_some()) {
            if let Some(reference) = self.sole_reference(&parts, recipe) {
                return (self.reference(reference), Vec::new());
            }
            let dangles = |part: &&Node| part.reference.is_some() && self.resource.follow(part).is_none();
            if parts.iter().any(dangles) {
                return (Shape::Any(Untyped::Dangling), Vec::new());
            }
            parts = self.spell_out(&recipe.seeds, Reach::Certain);
        }
        if parts.len() > 1 {
            let listed = |part: &&Node| part.required().len() + part.allowed_values().map_or(0, <[_]>::len);
            self.budget.spend(parts.iter().map(listed).sum::<usize>() / 4);
        }
        (self.shape_of_parts(&parts, recipe), parts)
    }

    /// The `$ref` that alone decides the type of these nodes, if all the other nodes only annotate or constrain the
    /// value.
    fn sole_reference(&mut self, parts: &[&'r Node], recipe: &Recipe<'r>) -> Option<&'r Node> {
        if let [only] = parts {
            return Some(only);
        }
        let (references, others): (Vec<&Node>, Vec<&Node>) = parts.iter().partition(|part| part.reference.is_some());
        let target = |node: &Node| self.resource.follow(node).map(Node::identity);
        let is_sole = references.iter().all(|reference| target(reference) == target(references[0]))
            && !others.iter().any(|part| conjunction::has_structure(part) || !part.required().is_empty())
            && recipe.only.is_none()
            && self.open_choice(&others, recipe).is_none();
        is_sole.then(|| references[0])
    }

    fn shape_of_parts(&mut self, parts: &[&'r Node], recipe: &Recipe<'r>) -> Shape<'r> {
        if parts.iter().any(|part| part.is_false()) {
            return Shape::Any(Untyped::Never);
        }
        if let Some(choice) = self.open_choice(parts, recipe) {
            let alternatives = choice.branches.iter().map(|branch| {
                let seeds = [branch].into_iter().chain(recipe.seeds.iter().copied()).collect();
                let settled = [&recipe.settled[..], &[choice]].concat();
                self.request(Recipe { seeds, settled, only: recipe.only })
            });
            return Shape::Union(Union { alternatives: alternatives.collect(), merged: None });
        }
        let mut kinds = recipe.only.map_or_else(|| conjunction::declared_types(parts), |only| vec![only]);
        if kinds.is_empty() {
            kinds = conjunction::implied_types(parts, !recipe.settled.is_empty());
        }
        if kinds.len() > 1 {
            kinds.retain(|&kind| kind != JsonType::Null);
        }
        match kinds[..] {
            [] => Shape::Any(Untyped::Unstated),
            [JsonType::Null] => Shape::Any(Untyped::Null),
            [JsonType::String] => scalar(parts, Scalar::String),
            [JsonType::Boolean] => scalar(parts, Scalar::Boolean),
            [JsonType::Integer] => scalar(parts, conjunction::integer_width(parts)),
            [JsonType::Number] | [JsonType::Integer, JsonType::Number] => scalar(parts, Scalar::Number),
            [JsonType::Array] => self.list(parts),
            [JsonType::Object] => self.object(parts, &recipe.settled),
            _ => {
                let alternatives =
                    kinds.iter().map(|&kind| self.request(Recipe { only: Some(kind), ..recipe.clone() }));
                Shape::Union(Union { alternatives: alternatives.collect(), merged: None })
            }
        }
    }

    /// The first `anyOf` or `oneOf` whose branches are different types, and which therefore makes a union. Other
    /// choices are only constraints: their branches hold just `required` or patterns, or they refine a record that has
    /// its own fields.
    fn open_choice(&mut self, parts: &[&'r Node], recipe: &Recipe<'r>) -> Option<&'r Combinator> {
        unsettled(parts, &recipe.settled).find(|choice| {
            let declared = conjunction::declared_types(parts);
            let inside = self.spell_out(&choice.branches.iter().collect::<Vec<_>>(), Reach::Possible);
            let differs_from = |node: &Node, kinds: &[JsonType]| !node.types().is_empty() && node.types() != kinds;
            if parts.iter().any(|part| part.fields().next().is_some()) {
                inside.iter().any(|node| differs_from(node, &[JsonType::Object]) || conjunction::has_values(node))
            } else {
                inside.iter().any(|node| differs_from(node, &declared) || conjunction::has_structure(node))
            }
        })
    }

    fn list(&mut self, parts: &[&'r Node]) -> Shape<'r> {
        let lists: Vec<&Node> = parts.iter().copied().filter(|part| part.items.is_some()).collect();
        let item = match lists[..] {
            [] => self.add(Shape::Any(Untyped::Unstated), parts[0]),
            [list]
                if let Some(definition) = tuples::definition_for(self.resource, list)
                    && let Some(record) = tuples::record_of(definition) =>
            {
                self.named(definition, record)
            }
            _ => self.all(lists.iter().filter_map(|list| list.items.as_deref()).collect()),
        };
        let unique = parts.iter().any(|part| part.constraints.contains(&Constraint::UniqueItems(true)));
        Shape::List(List { item, unique })
    }

    fn object(&mut self, parts: &[&'r Node], settled: &[&'r Combinator]) -> Shape<'r> {
        let record = self.record(parts, settled);
        let is_undescribed =
            self.resource.handlers.is_none() && self.errata.has_rule(ErrataRule::EmptyObjectIsUndescribed);
        match record {
            Record { ref fields, .. } if !fields.is_empty() => Shape::Record(record),
            Record { rest: Some(map), .. } => Shape::Map(map),
            // In a branch of a union, an empty object really means an empty object, so the erratum does not apply.
            Record { .. } if is_undescribed && settled.is_empty() => Shape::Any(Untyped::Undescribed),
            Record { .. } => Shape::Record(record),
        }
    }

    fn record(&mut self, parts: &[&'r Node], settled: &[&'r Combinator]) -> Record<'r> {
        let required = conjunction::required(self.resource, parts, 0, &self.budget);
        let branches: Vec<_> = unsettled(parts, settled).flat_map(|choice| &choice.branches).collect();
        let in_branches = self.spell_out(&branches, Reach::Possible);
        let (certain, mut possible) = (declarations(parts), declarations(&in_branches));
        possible.retain(|(name, _)| certain.binary_search_by_key(name, |(name, _)| name).is_err());
        // Merging copies fields, and every output repeats their names, so the copies are charged to the budget.
        let copied = certain.iter().filter(|_| parts.len() > 1).chain(&possible);
        self.budget.spend(copied.map(|(name, nodes)| conjunction::cost_of_field(name, nodes)).sum());

        let mut fields = Vec::with_capacity(certain.len() + possible.len());
        for (name, nodes) in certain {
            fields.push(Field::new(name, self.all(nodes.clone()), nodes, required.contains(name)));
        }
        for (name, nodes) in possible {
            fields.push(Field::new(name, self.either(&nodes), nodes, required.contains(name)));
        }
        fields.sort_by_key(|field| field.name);
        Record { fields, rest: self.rest(parts) }
    }

    /// What the keys of an object other than its fields may hold.
    fn rest(&mut self, parts: &[&'r Node]) -> Option<Map<'r>> {
        let mut patterns: Vec<(&str, &Node)> = parts.iter().flat_map(|&part| part.key_patterns()).collect();
        patterns.sort_by_key(|(pattern, _)| *pattern);
        let (key_patterns, mut values): (Vec<_>, Vec<_>) = patterns.into_iter().unzip();
        values.extend(parts.iter().filter_map(|&part| part.additional_schema()));
        if values.is_empty() {
            return (!parts.iter().any(|part| part.is_closed())).then_some(Map { key_patterns, value: None });
        }
        Some(Map { key_patterns, value: Some(self.either(&values)) })
    }
}

/// The choices of these nodes for which no branch has been picked yet.
fn unsettled<'r>(parts: &[&'r Node], settled: &[&'r Combinator]) -> impl Iterator<Item = &'r Combinator> {
    conjunction::choices(parts).filter(|&choice| !settled.iter().any(|&made| std::ptr::eq(made, choice)))
}

/// The properties that these nodes declare, sorted by name, each with all its declarations.
fn declarations<'r>(parts: &[&'r Node]) -> Vec<(&'r str, Vec<&'r Node>)> {
    let mut by_name: Vec<_> = parts.iter().flat_map(|&part| part.fields()).collect();
    by_name.sort_by_key(|(name, _)| *name);
    by_name.chunk_by(|a, b| a.0 == b.0).map(|run| (run[0].0, run.iter().map(|&(_, node)| node).collect())).collect()
}

fn scalar<'r>(parts: &[&'r Node], scalar: Scalar) -> Shape<'r> {
    let values = conjunction::allowed_values(parts);
    if values.is_empty() { Shape::Scalar(scalar) } else { Shape::Enum(Enum { scalar, values }) }
}
