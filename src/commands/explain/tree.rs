//! A type as a tree of its fields, each with its constraints, its update behaviour and its regions.

use foldhash::HashSet;

use super::subject::Topic;
use crate::base::{json_text, text};
use crate::catalog::regions;
use crate::ir;
use crate::ir::view::{Field, Map, Marks, Scalar, Shape, TypeId, Update, View};
use crate::ir::{Availability, CombinatorKind, Constraint, Node, Role};
use crate::model::names::Naming;

/// The most nested lists and maps that a type's name shows. A limit is needed because a list can contain itself.
const DEEPEST_COLLECTION: usize = 4;

/// How much of a keyword's value is quoted.
const QUOTED: usize = 120;

pub(super) fn lines(
    naming: &Naming<'_>,
    availability: &Availability,
    subject: &Topic<'_, '_>,
    depth: usize,
) -> Vec<String> {
    let view = &naming.view;
    let mut tree = SchemaTree { naming, availability, lines: Vec::new(), expanded: HashSet::default() };
    let update = if view.resource.is_never_updated() { Update::Immutable } else { Update::Mutable };
    let root = PathMarks { marks: Some(&view.marks), update };
    let place = subject.path.iter().fold(root, |place, step| place.field(step));
    let heading = match subject.field {
        Some(field) => tree.describe(field, place),
        None => with_facts(naming.type_name().resource().to_owned(), rules(&view[View::ROOT].nodes).collect()),
    };
    tree.lines.push(heading);
    tree.expand(subject.field.map_or(View::ROOT, |field| field.ty), place, "", depth);
    tree.lines
}

/// What the schema's pointer lists, such as `createOnlyProperties`, say about one property path.
#[derive(Clone, Copy)]
struct PathMarks<'m, 'r> {
    marks: Option<&'m Marks<'r>>,
    update: Update,
}

impl PathMarks<'_, '_> {
    fn field(self, name: &str) -> Self {
        let marks = self.marks.and_then(|marks| marks.field(name));
        Self { marks, update: marks.map_or(self.update, |marks| marks.update().max(self.update)) }
    }

    fn has(self, role: Role) -> bool {
        self.marks.is_some_and(|marks| marks.has(role))
    }
}

struct SchemaTree<'m, 'r> {
    naming: &'m Naming<'r>,
    availability: &'m Availability,
    lines: Vec<String>,
    /// The records whose fields have been shown. A record is shown again only where the pointer lists say more about
    /// its fields.
    expanded: HashSet<TypeId>,
}

impl SchemaTree<'_, '_> {
    /// Adds the fields of a type below the last line.
    fn expand(&mut self, id: TypeId, place: PathMarks<'_, '_>, indent: &str, depth: usize) {
        let view = &self.naming.view;
        let fields = view.fields_in(id);
        let remark = match view.route(id).leaf {
            _ if fields.is_empty() => return,
            Some(leaf) if self.expanded.contains(&leaf) && !place.marks.is_some_and(Marks::has_fields) => {
                "  (as above)".to_owned()
            }
            _ if depth == 0 => format!("  ({} more)", text::count(fields.len(), "field")),
            leaf => {
                self.expanded.extend(leaf);
                for (index, field) in fields.iter().enumerate() {
                    let (branch, below) = branches(index + 1 == fields.len());
                    let place = place.field(field.name);
                    self.lines.push(format!("{indent}{branch}{}", self.describe(field, place)));
                    self.expand(field.ty, place, &format!("{indent}{below}"), depth - 1);
                }
                return;
            }
        };
        self.lines.last_mut().into_iter().for_each(|line| line.push_str(&remark));
    }

    fn describe(&self, field: &Field<'_>, place: PathMarks<'_, '_>) -> String {
        let view = &self.naming.view;
        let is_input = !place.has(Role::ReadOnly);
        let flags = [
            (field.required, "required"),
            (!is_input, "read-only"),
            (place.has(Role::WriteOnly), "write-only"),
            (place.has(Role::Deprecated), "deprecated"),
            (place.has(Role::PrimaryIdentifier), "identifier"),
            (is_input && place.update == Update::Immutable, "a change replaces the resource"),
            (is_input && place.update == Update::Conditional, "a change may replace the resource"),
        ];
        let mut facts: Vec<String> =
            flags.iter().filter(|(holds, _)| *holds).map(|(_, flag)| (*flag).to_owned()).collect();
        let nodes = &view[view.resolve(field.ty)].nodes[..];
        facts.extend(rules(nodes).chain(rules(&view.beside_reference(field))));
        let mut held = field.ty;
        for _ in 0..DEEPEST_COLLECTION {
            held = match view.shape(held) {
                Shape::List(list) => list.item,
                Shape::Map(Map { value: Some(value), key_patterns }) => {
                    facts.extend(
                        key_patterns.iter().map(|pattern| format!("keys {}", text::abbreviate(pattern, QUOTED))),
                    );
                    *value
                }
                _ => break,
            };
            facts.extend(rules(&view[view.resolve(held)].nodes).map(|rule| format!("each {rule}")));
        }
        let default = field.declarations.iter().chain(nodes).find_map(|node| node.default_value());
        facts.extend(default.map(|value| format!("default {}", text::abbreviate(&value.to_string(), QUOTED))));
        if let Some(regions) = self.availability.of_property(self.naming.type_name(), &field.declarations[0].pointer) {
            facts.push(format!("only in {}", regions::list(regions.iter().map(String::as_str))));
        }
        with_facts(format!("{}: {}", field.name, type_name(self.naming, field.ty)), facts)
    }
}

/// The tree-drawing prefixes for a field's own line, and for the lines below that field.
pub(super) fn branches(is_last: bool) -> (&'static str, &'static str) {
    if is_last { ("└─ ", "   ") } else { ("├─ ", "│  ") }
}

pub(super) fn with_facts(heading: String, facts: Vec<String>) -> String {
    if facts.is_empty() { heading } else { format!("{heading}  [{}]", facts.join("; ")) }
}

/// A short text for each constraint of some nodes, and for each `oneOf` or `anyOf` that chooses between required keys.
fn rules<'a>(nodes: &'a [&Node]) -> impl Iterator<Item = String> + 'a {
    let constraints =
        nodes.iter().flat_map(|node| &node.constraints).filter(|rule| **rule != Constraint::UniqueItems(false));
    let quote = |rule: &Constraint| {
        format!("{} {}", rule.keyword(), text::abbreviate(&json_text::compact(&ir::constraint_tree(rule)), QUOTED))
    };
    let choices = (nodes.iter().flat_map(|node| &node.combinators))
        .filter(|choice| {
            choice.kind != CombinatorKind::AllOf && choice.branches.iter().all(|branch| !branch.required().is_empty())
        })
        .map(|choice| {
            let branches: Vec<String> = choice.branches.iter().map(|branch| branch.required().join(" + ")).collect();
            format!("{} {}", choice.kind.keyword(), text::abbreviate(&branches.join(" | "), QUOTED))
        });
    constraints.map(quote).chain(choices)
}

/// A type in words, such as "list of Rule", "Options = map of string" or "string | object".
pub(super) fn type_name(naming: &Naming<'_>, id: TypeId) -> String {
    spelled(naming, id, DEEPEST_COLLECTION)
}

fn spelled(naming: &Naming<'_>, id: TypeId, depth: usize) -> String {
    let name = naming.name(id).map(|name| name.text.as_str());
    let aliased = |meaning: String| name.map_or_else(|| meaning.clone(), |name| format!("{name} = {meaning}"));
    match naming.view.shape(id) {
        Shape::Any(_) | Shape::Named(_) => "any".to_owned(),
        Shape::Scalar(Scalar::Long) => "64-bit integer".to_owned(),
        Shape::Scalar(scalar) => scalar.json_type().name().to_owned(),
        Shape::Enum(values) => values.scalar.json_type().name().to_owned(),
        Shape::Map(Map { value: None, .. }) => "object".to_owned(),
        Shape::Record(_) => name.unwrap_or("record").to_owned(),
        _ if depth == 0 => name.unwrap_or("…").to_owned(),
        Shape::List(list) => aliased(format!("list of {}", spelled(naming, list.item, depth - 1))),
        Shape::Map(Map { value: Some(value), .. }) => aliased(format!("map of {}", spelled(naming, *value, depth - 1))),
        Shape::Union(union) if matches!(naming.view.shape(naming.view.merged(id)), Shape::Record(_)) => {
            format!("{} ({} alternatives)", name.unwrap_or("union"), union.alternatives.len())
        }
        Shape::Union(union) => {
            let alternatives: Vec<String> =
                union.alternatives.iter().map(|&alternative| spelled(naming, alternative, depth / 2)).collect();
            format!("({})", text::abbreviate(&alternatives.join(" | "), QUOTED))
        }
    }
}
