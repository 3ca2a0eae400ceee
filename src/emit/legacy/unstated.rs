//! Reports the keywords that the legacy grammar has no place for, in every node that a property can reach.

use foldhash::HashSet;

use super::codes;
use super::faults::cannot_hold;
use crate::base::{json_text, pointer, text};
use crate::ir;
use crate::ir::loss::{Loss, LossKind};
use crate::ir::view::{self, PointerProblem, Shape, View};
use crate::ir::{Annotation, CombinatorKind, Constraint, Node, Resource, Role};

/// How much of a keyword's value a message quotes.
const QUOTED: usize = 100;

/// Adds these losses to those of the resource's translation.
pub(super) fn record(view: &View<'_>, losses: &mut Vec<Loss>) {
    let resource = view.resource;
    let is_union =
        |loss: &&Loss| [codes::MIXED_UNION, codes::MERGED_UNION].iter().any(|kind| kind.explanation.code == loss.code);
    let unions = losses.iter().filter(is_union).map(|loss| loss.pointer.clone()).collect();
    let mut recorder = Recorder { resource, losses, unions };
    let (mut pending, mut targets) = (vec![&resource.root], HashSet::default());
    while let Some(node) = pending.pop() {
        recorder.keywords(node);
        node.children().for_each(|child| pending.push(child));
        // A reference to something other than a definition visits its target twice. The report drops repeated entries.
        pending.extend(resource.follow(node).filter(|target| targets.insert(target.identity())));
    }
    for (name, node) in resource.root.definitions().filter(|(_, node)| !targets.contains(&node.identity())) {
        let message = format!("no property refers to {}; it is left out", text::quoted(name));
        recorder.lose(node.pointer.clone(), codes::UNUSED_DEFINITION, message);
    }
    recorder.required_keys(view);
    recorder.pointers(view);
    recorder.root_metadata();
}

struct Recorder<'a> {
    resource: &'a Resource,
    losses: &'a mut Vec<Loss>,
    /// The pointers to the union keywords that the translation has already reported as lost types.
    unions: HashSet<String>,
}

impl Recorder<'_> {
    fn lose(&mut self, pointer: String, kind: &LossKind, message: String) {
        self.losses.push(Loss::new(self.resource, pointer, kind, message));
    }

    fn lose_keyword(&mut self, node: &Node, keyword: &str, value: &str, kind: &LossKind, instead: &str) {
        let message = [keyword, " ", &text::abbreviate(value, QUOTED), " is dropped; ", instead].concat();
        self.lose(pointer::join(&node.pointer, keyword), kind, message);
    }

    fn keywords(&mut self, node: &Node) {
        for constraint in &node.constraints {
            if let Some(kind) = kind_of(constraint) {
                let value = json_text::compact(&ir::constraint_tree(constraint));
                self.lose_keyword(node, constraint.keyword(), &value, kind, "the spec states only the type");
            }
        }
        if let (Some(_), Some(target)) = (&node.required, self.resource.follow(node))
            && !node.pointer.is_empty()
        {
            let of_target: HashSet<&String> = target.required().iter().collect();
            self.lose_required(node, |key| !of_target.contains(key), "the spec follows the `$ref` alone");
        }
        if let Some(patterns) = &node.key_patterns {
            let value = json_text::compact(&patterns.keys().collect::<Vec<_>>());
            self.lose_keyword(node, "patternProperties", &value, codes::KEY_PATTERN, "the spec admits any key");
        }
        for choice in node.combinators.iter().filter(|combinator| combinator.kind != CombinatorKind::AllOf) {
            if !self.unions.contains(&pointer::join(&node.pointer, choice.kind.keyword())) {
                let value = format!("of {}", choice.branches.len());
                let instead = "the spec states only what all branches agree on";
                self.lose_keyword(node, choice.kind.keyword(), &value, codes::CHOICE, instead);
            }
        }
        for annotation in &node.annotations {
            let value = match annotation {
                Annotation::Default(value) | Annotation::RelationshipRef(value) => json_text::compact(value),
                Annotation::ArrayType(kind) => json_text::compact(kind),
                Annotation::InsertionOrder(false) => false.to_string(),
                // Prose is summed up in one entry for each resource. `insertionOrder: true` is how the spec's lists
                // behave anyway.
                Annotation::Title(_) | Annotation::Comment(_) | Annotation::Examples(_) => continue,
                Annotation::InsertionOrder(true) => continue,
            };
            self.lose_keyword(node, annotation.keyword(), &value, codes::ANNOTATION, "only the residue has it");
        }
    }

    fn required_keys(&mut self, view: &View<'_>) {
        let mut judged = HashSet::default();
        for id in view.reachable().into_iter().filter(|&id| !view[id].nodes.is_empty()) {
            let record = match view.shape(view.merged(id)) {
                Shape::Record(record) => Some(record),
                Shape::Any(_) | Shape::Map(_) | Shape::Union(_) => None,
                Shape::Scalar(_) | Shape::Enum(_) | Shape::List(_) | Shape::Named(_) => continue,
            };
            // Each node is judged once, with its union, although the alternatives repeat the union's nodes. A module's
            // root is skipped, because it describes the template fragment and not the parameters.
            let is_fragment = id == View::ROOT && view.resource.type_name.is_module();
            let is_new = |node: &&&Node| !is_fragment && node.required.is_some() && judged.insert(node.identity());
            for node in view[id].nodes.iter().filter(is_new) {
                let is_lost = |key: &String| match record.and_then(|record| record.field(key)) {
                    Some(field) => !field.required && id != View::ROOT,
                    None => !cannot_hold(node, key),
                };
                self.lose_required(node, is_lost, "the spec requires only the fields that every value has");
            }
        }
    }

    fn lose_required(&mut self, node: &Node, is_lost: impl Fn(&String) -> bool, instead: &str) {
        let lost: Vec<_> = node.required().iter().filter(|key| is_lost(key)).collect();
        if !lost.is_empty() {
            self.lose_keyword(node, "required", &json_text::compact(&lost), codes::REQUIRED, instead);
        }
    }

    fn pointers(&mut self, view: &View<'_>) {
        let mut unused = HashSet::default();
        for entry in &view.unused_pointers {
            unused.insert(entry.pointer);
            let (kind, outcome) = match entry.problem {
                PointerProblem::Dangling => (codes::DANGLING_POINTER, "names no property; it is ignored"),
                PointerProblem::NoAttribute => (codes::NO_ATTRIBUTE, "is inside a collection; it gives no attribute"),
                PointerProblem::Opaque => (codes::RULE, "leads into a value without fields; the spec ignores it"),
            };
            self.lose(entry.at.clone(), kind, format!("{} {outcome}", text::quoted(entry.pointer)));
        }
        if view.lacks_attributes {
            let limit = text::thousands(view::MOST_FIELD_ATTRIBUTES);
            let message =
                format!("the fields of read-only records give over {limit} attributes; the rest are left out");
            self.lose(String::new(), codes::TOO_COMPLEX, message);
        }
        let inputs: HashSet<&str> = view.read_only_inputs.iter().copied().collect();
        let is_unlisted = |name: &str| view.attribute(name).is_some_and(|attribute| !attribute.is_listed);
        let is_input = |name: &str| view.root().field(name).is_some_and(|field| !field.read_only);
        for (role, pointers) in &self.resource.pointers {
            for (index, listed) in pointers.iter().enumerate().filter(|(_, listed)| !unused.contains(listed.as_str())) {
                let top = pointer::segments(listed).nth(1).unwrap_or_default();
                let (kind, outcome) = match role {
                    Role::ReadOnly if view.errata.is_input(&self.resource.type_name, &top) => {
                        (codes::READ_ONLY_INPUT, "is set by templates; it is an optional input as well as an attribute")
                    }
                    Role::ReadOnly if inputs.contains(listed.as_str()) => {
                        (codes::READ_ONLY_INPUT, "is create-only too; it is an optional input as well as an attribute")
                    }
                    Role::ReadOnly if is_unlisted(&top) => {
                        (codes::NO_ATTRIBUTE, "stands for Ref; it gives no attribute")
                    }
                    Role::ReadOnly if is_input(&top) => {
                        (codes::NESTED_READ_ONLY, "is read-only; its record still lists it")
                    }
                    Role::WriteOnly => (codes::ANNOTATION, "is write-only; the spec has it as an ordinary property"),
                    Role::Deprecated => (codes::ANNOTATION, "is deprecated; the spec has it as an ordinary property"),
                    _ => continue,
                };
                self.lose(format!("/{}/{index}", role.keyword()), kind, format!("{} {outcome}", text::quoted(listed)));
            }
        }
    }

    fn root_metadata(&mut self) {
        let resource = self.resource;
        let mut keywords: Vec<&str> = resource.metadata.keys().map(String::as_str).collect();
        keywords.extend(resource.handlers.is_some().then_some("handlers"));
        keywords.extend(resource.additional_identifiers.is_some().then_some("additionalIdentifiers"));
        keywords.extend(resource.pointers.contains_key(&Role::PrimaryIdentifier).then_some("primaryIdentifier"));
        keywords.sort_unstable();
        keywords.push("any descriptions");
        self.lose(String::new(), codes::ANNOTATION, format!("only the residue has {}", keywords.join(", ")));
    }
}

/// The code under which a constraint is reported. Returns `None` for a constraint that the spec does state.
fn kind_of(constraint: &Constraint) -> Option<&'static LossKind> {
    Some(match constraint {
        Constraint::UniqueItems(_) => return None,
        Constraint::Format(format) if format == "int64" || format == "double" => return None,
        Constraint::Enum(_) | Constraint::EnumCaseInsensitive(_) | Constraint::Const(_) => codes::ENUM,
        Constraint::Pattern(_) | Constraint::Format(_) => codes::PATTERN,
        Constraint::Bound(..) => codes::BOUND,
        Constraint::UniqueKeys(_)
        | Constraint::RequiredOr(_)
        | Constraint::RequiredXor(_)
        | Constraint::Dependencies(_)
        | Constraint::DependentRequired(_)
        | Constraint::DependentExcluded(_)
        | Constraint::PrefixItems(_)
        | Constraint::Subschema(..) => codes::RULE,
    })
}
