//! Reads a slot's logical keywords as one formula, so that `requiredXor` equals a `oneOf` that says the same.
//!
//! The formula holds what the slot's shape does not: which keys go together, choices that do not make a union, and
//! subschemas such as `not` that only accept or refuse. Required fields, limits and patterns have rules of their own.

use foldhash::HashSet;

use super::fingerprint::{self, hash, hash_all};
use super::logic::Formula;
use super::side::{ObjectShape, Slot};
use crate::ir::view::Shape;
use crate::ir::{Combinator, CombinatorKind, Constraint, Dependency, JsonType, Node, Subschema};

/// A larger or deeper formula is only compared for equality. Real formulas reach a size of a few hundred.
const LARGEST: usize = 2_000;
const DEEPEST: usize = 16;

pub(super) fn of<'a>(slot: &Slot<'a>) -> Formula<'a> {
    let mut reader = DemandReader { slot, object: slot.object(), size: 0, depth: 0 };
    let mut demands = vec![reader.values_by_pattern()];
    for (index, node) in slot.nodes().enumerate() {
        // Keys that only this use of the type requires, as beside a `$ref`, are not marked as required in its fields.
        let field = |key: &str| reader.object?.field(key).filter(|field| field.required || index >= slot.extra.len());
        let others: Vec<_> = node.required().iter().filter(|key| field(key).is_none()).collect();
        demands.extend([reader.required(others), reader.logic(node)]);
        let is_inherited = slot.is_alternative && index < slot.extra.len();
        let choices = node.combinators.iter().filter(|group| group.is_choice());
        let unstated = choices.filter(|choice| !is_in_shape(slot, choice, is_inherited));
        demands.extend(unstated.map(|choice| reader.combinator(choice)));
    }
    slot.side.budget.spend(reader.size);
    if reader.size > LARGEST {
        return Formula::passes(hash_all(slot.nodes().map(|node| slot.side.fingerprint(node))));
    }
    Formula::all(demands)
}

/// Whether the slot's shape already states a choice, either as the values of an enum or by being one of its branches.
fn is_in_shape<'a>(slot: &Slot<'a>, choice: &'a Combinator, is_inherited: bool) -> bool {
    let is_branch = |node: &Node| choice.branches.as_ptr_range().contains(&std::ptr::from_ref(node));
    if slot.nodes().any(is_branch) {
        return true;
    }
    if matches!(slot.shape(), Shape::Enum(_)) {
        let mut seen = HashSet::default();
        let is_new = |branch: &'a Node| {
            let values: HashSet<_> = slot.side.dereference(branch).allowed_values().into_iter().flatten().collect();
            slot.side.budget.spend(values.len());
            values.into_iter().all(|value| seen.insert(value))
        };
        // `oneOf` refuses a value that two branches list.
        return choice.kind == CombinatorKind::AnyOf || choice.branches.iter().all(is_new);
    }
    let nodes: HashSet<usize> = slot.nodes().map(Node::identity).collect();
    slot.side.budget.spend(nodes.len());
    choice.branches.iter().any(|branch| {
        slot.side.budget.spend(1);
        let is_type = branch.reference.is_some() || branch.types.is_some();
        (is_inherited && is_type) || nodes.contains(&slot.side.dereference(branch).identity())
    })
}

struct DemandReader<'s, 'a> {
    slot: &'s Slot<'a>,
    object: Option<ObjectShape<'a>>,
    size: usize,
    depth: usize,
}

impl<'a> DemandReader<'_, 'a> {
    fn has(&mut self, keys: impl IntoIterator<Item = &'a String>) -> Vec<Formula<'a>> {
        let facts: Vec<_> = keys.into_iter().map(|key| Formula::has(key)).collect();
        self.size += facts.len();
        facts
    }

    fn may_be_object(&self) -> bool {
        self.object.is_some() || self.slot.is_untyped()
    }

    fn required(&mut self, keys: impl IntoIterator<Item = &'a String>) -> Formula<'a> {
        if self.may_be_object() { Formula::all(self.has(keys)) } else { Formula::TRUE }
    }

    fn opaque(&mut self, constraint: &'a Constraint) -> Formula<'a> {
        self.size += 1;
        Formula::passes(fingerprint::of_constraint(constraint, &|node| self.slot.side.fingerprint(node)))
    }

    /// What each key pattern demands of its values. A map's shape has one value type, so it loses this where patterns
    /// differ.
    fn values_by_pattern(&mut self) -> Formula<'a> {
        let schemas = self.slot.rest_schemas();
        if schemas.is_empty() || self.slot.unanimous(&schemas).is_some() {
            return Formula::TRUE;
        }
        Formula::all(self.slot.nodes().map(|node| self.other_keys(node)).collect::<Vec<_>>())
    }

    fn other_keys(&mut self, node: &'a Node) -> Formula<'a> {
        let patterns = node.key_patterns().map(|(pattern, value)| (Some(pattern), value));
        let schemas = patterns.chain(node.additional_schema().map(|value| (None, value)));
        let tests: Vec<_> = schemas.map(|(keys, value)| hash((keys, self.slot.side.fingerprint(value)))).collect();
        self.size += tests.len();
        Formula::all(tests.into_iter().map(Formula::passes))
    }

    fn combinator(&mut self, combinator: &'a Combinator) -> Formula<'a> {
        let branches: Vec<_> = combinator.branches.iter().map(|branch| self.schema(branch)).collect();
        match combinator.kind {
            _ if !combinator.is_choice() => Formula::all(branches),
            CombinatorKind::OneOf if self.object.is_some() || self.slot.scalar().is_some() => Formula::one(branches),
            // Branches that differ only in their shape give the same formula here, although a value matches just one of
            // them. So "exactly one" is relaxed to "at least one".
            _ => Formula::any(branches),
        }
    }

    /// The keywords of one node that no other rule reads.
    fn logic(&mut self, node: &'a Node) -> Formula<'a> {
        if node.is_false() {
            return Formula::FALSE;
        }
        let demands: Vec<_> = node.constraints.iter().filter_map(|rule| self.logical(node, rule)).collect();
        Formula::all(demands)
    }

    /// The formula of a logical keyword. Returns `None` for a constraint on the value itself, such as `pattern`.
    fn logical(&mut self, node: &'a Node, constraint: &'a Constraint) -> Option<Formula<'a>> {
        let mut demands = Vec::new();
        match constraint {
            Constraint::RequiredOr(keys) => demands.push(Formula::any(self.has(keys))),
            Constraint::RequiredXor(keys) => demands.push(Formula::one(self.has(keys))),
            Constraint::DependentRequired(lists) | Constraint::DependentExcluded(lists) => {
                let excludes = matches!(constraint, Constraint::DependentExcluded(_));
                for (key, others) in lists {
                    let others = self.has(others).into_iter().map(|has| if excludes { has.negated() } else { has });
                    demands.extend(others.map(|other| Formula::has(key).implies(other)));
                }
            }
            Constraint::Dependencies(dependencies) => {
                for (key, dependency) in dependencies {
                    let consequences = match dependency {
                        Dependency::Keys(others) => self.has(others),
                        Dependency::Schema(schema) => self.schema(schema).conjuncts(),
                    };
                    demands.extend(consequences.into_iter().map(|other| Formula::has(key).implies(other)));
                }
            }
            Constraint::Subschema(Subschema::Not, schema) => demands.push(self.schema(schema).negated()),
            Constraint::Subschema(kind @ (Subschema::Then | Subschema::Else), schema) => {
                for condition in &node.constraints {
                    if let Constraint::Subschema(Subschema::If, condition) = condition {
                        let condition = self.schema(condition);
                        let condition = if *kind == Subschema::Then { condition } else { condition.negated() };
                        demands.push(condition.implies(self.schema(schema)));
                    }
                }
            }
            Constraint::Subschema(Subschema::If, _) => {}
            Constraint::Subschema(Subschema::Contains | Subschema::PropertyNames, _) | Constraint::PrefixItems(_) => {
                demands.push(self.opaque(constraint));
            }
            Constraint::Enum(_)
            | Constraint::EnumCaseInsensitive(_)
            | Constraint::Const(_)
            | Constraint::Pattern(_)
            | Constraint::Format(_)
            | Constraint::Bound(..)
            | Constraint::UniqueItems(_)
            | Constraint::UniqueKeys(_) => return None,
        }
        Some(Formula::all(demands))
    }

    /// Everything that a branch, or a subschema such as `not`, demands.
    fn schema(&mut self, node: &'a Node) -> Formula<'a> {
        self.size += if self.depth < DEEPEST { 1 } else { LARGEST };
        if self.size > LARGEST {
            return Formula::TRUE;
        }
        let node = self.slot.side.dereference(node);
        if let Some(literal) = &node.literal {
            return Formula::Constant(**literal != false);
        }
        self.depth += 1;
        let mut demands = vec![self.kind(node), self.required(node.required()), self.fields(node)];
        demands.push(self.other_keys(node));
        demands.extend(self.slot.side.view.resource.follow(node).map(|target| self.schema(target)));
        demands
            .extend(node.items.iter().map(|item| Formula::passes(hash(("items", self.slot.side.fingerprint(item))))));
        for constraint in &node.constraints {
            demands.push(self.logical(node, constraint).unwrap_or_else(|| self.opaque(constraint)));
        }
        demands.extend(node.combinators.iter().map(|combinator| self.combinator(combinator)));
        self.depth -= 1;
        Formula::all(demands)
    }

    fn kind(&self, node: &Node) -> Formula<'a> {
        let kind = match self.slot.shape() {
            Shape::List(_) => Some(JsonType::Array),
            Shape::Map(_) | Shape::Record(_) => Some(JsonType::Object),
            _ => self.slot.scalar().map(|scalar| scalar.json_type()),
        };
        if node.types().is_empty() || kind.is_some_and(|kind| node.types().contains(&kind)) {
            return Formula::TRUE;
        }
        Formula::passes(hash(("type", hash_all(node.types()))))
    }

    fn fields(&mut self, node: &'a Node) -> Formula<'a> {
        let side = self.slot.side;
        let mut demands = Vec::new();
        for (name, schema) in node.fields() {
            // What all declarations of a field agree on is the field's type, and the walk compares that.
            let field = self.object.and_then(|object| object.field(name));
            let common = field.and_then(|field| self.slot.unanimous(&field.declarations));
            if common.is_none_or(|common| side.fingerprint(common) != side.fingerprint(schema)) {
                demands.push(Formula::has(name).implies(Formula::passes(hash((name, side.fingerprint(schema))))));
            }
        }
        if node.is_closed() && node.key_patterns().next().is_none() {
            let fields = self.object.iter().flat_map(|object| object.fields);
            let refused = fields.filter(|field| node.field(field.name).is_none());
            demands.extend(refused.map(|field| Formula::has(field.name).negated()));
        }
        self.size += demands.len();
        Formula::all(demands)
    }
}
