//! Follows a schema's property pointers, such as those in `readOnlyProperties`, once for all outputs.

use foldhash::HashSet;

use super::marks::update_of;
use super::{Field, Map, Marks, PointerProblem, Shape, TypeId, UnusedPointer, Update, View};
use crate::base::{limits, pointer};
use crate::ir::{Resource, Role};

impl View<'_> {
    /// Whether a property pointer names no property.
    pub fn is_dangling(&self, pointer: &str) -> bool {
        follow(self, pointer).is_err_and(|problem| problem == PointerProblem::Dangling)
    }
}

/// A read-only property that is not inside a list or map, and so can be an attribute.
pub(super) struct ReadOnly<'r> {
    pub pointer: &'r str,
    pub field: Field<'r>,
}

/// Fills in the view's marks and unused pointers, and returns the properties that can be attributes.
pub(super) fn resolve<'r>(view: &mut View<'r>) -> Vec<ReadOnly<'r>> {
    let resource = view.resource;
    let (mut marks, mut unused, mut read_only) = (Marks::default(), Vec::new(), Vec::new());
    // Only a template can set a property at creation. So a property that is both create-only and read-only is both an
    // input and an attribute.
    let create_only = resource.pointers(Role::CreateOnly).iter().filter_map(|pointer| follow(view, pointer).ok());
    let create_only: HashSet<_> = create_only.map(|target| target.path).collect();
    let mut read_only_inputs = Vec::new();
    for (&role, pointers) in &resource.pointers {
        for (index, pointer) in pointers.iter().enumerate() {
            let mut note = |problem| {
                let at = format!("/{}/{index}", role.keyword());
                unused.push(UnusedPointer { at, pointer, problem, update: update_of(role) });
            };
            match follow(view, pointer) {
                Err(problem) => note(problem),
                // A pointer that ends in `/*` makes only the items read-only. The list itself stays an input.
                Ok(_) if role == Role::ReadOnly && pointer.ends_with("/*") => note(PointerProblem::NoAttribute),
                Ok(FoundField { path, field, in_collection }) => {
                    let own = path.iter().fold(&mut marks, |marks, name| marks.children.entry(name).or_default());
                    let is_input = (create_only.contains(&path) && !is_placeholder_id(resource, pointer))
                        || matches!(path[..], [name] if view.errata.is_input(&resource.type_name, name));
                    if role == Role::ReadOnly && is_input {
                        own.is_read_only_input = true;
                        own.roles.push(Role::Attribute);
                        read_only_inputs.push(pointer.as_str());
                    } else {
                        own.roles.push(role);
                    }
                    match role {
                        Role::ReadOnly | Role::Attribute if in_collection => note(PointerProblem::NoAttribute),
                        Role::ReadOnly | Role::Attribute => read_only.push(ReadOnly { pointer, field: field.clone() }),
                        _ => {}
                    }
                }
            }
        }
    }
    for (group, pointers) in resource.additional_identifiers.iter().flatten().enumerate() {
        for (index, pointer) in pointers.iter().enumerate() {
            if let Err(problem) = follow(view, pointer) {
                let at = format!("/additionalIdentifiers/{group}/{index}");
                unused.push(UnusedPointer { at, pointer, problem, update: Update::Mutable });
            }
        }
    }
    (view.marks, view.unused_pointers, view.read_only_inputs) = (marks, unused, read_only_inputs);
    read_only
}

/// Whether a read-only pointer names the `Id` that Amazon gives a type without handlers in place of an identifier.
pub(super) fn is_placeholder_id(resource: &Resource, pointer: &str) -> bool {
    resource.handlers.is_none()
        && resource.type_name.is_amazon()
        && pointer == "/properties/Id"
        && resource.pointers(Role::PrimaryIdentifier) == [pointer]
}

/// The field that a pointer names, with the names of the fields on the way to it.
struct FoundField<'v, 'r> {
    path: Vec<&'r str>,
    field: &'v Field<'r>,
    in_collection: bool,
}

fn follow<'v, 'r>(view: &'v View<'r>, text: &str) -> Result<FoundField<'v, 'r>, PointerProblem> {
    let below_root = text.strip_prefix("/properties").filter(|rest| rest.starts_with('/'));
    let mut target: Option<FoundField> = None;
    for segment in pointer::segments(below_root.ok_or(PointerProblem::Dangling)?).filter(|segment| segment != "*") {
        let owner = target.as_ref().map_or(View::ROOT, |target| target.field.ty);
        let (field, crossed) = field_below(view, owner, &segment)?;
        let target = target.get_or_insert(FoundField { path: Vec::new(), field, in_collection: false });
        target.path.push(field.name);
        target.field = field;
        target.in_collection |= crossed;
        if target.path.len() > limits::NESTING {
            return Err(PointerProblem::Dangling);
        }
    }
    target.ok_or(PointerProblem::Dangling)
}

/// Finds the field called `name` in the record that `owner` is or contains. Also tells whether a list or map lies on
/// the way to that record.
fn field_below<'v, 'r>(view: &'v View<'r>, owner: TypeId, name: &str) -> Result<(&'v Field<'r>, bool), PointerProblem> {
    let (mut pending, mut seen) = (vec![(owner, false)], HashSet::default());
    let mut problem = PointerProblem::Dangling;
    while let Some((id, crossed)) = pending.pop() {
        let id = view.merged(id);
        match &view[id].shape {
            Shape::Record(record) => {
                // A segment `A.B` may name the property `AB`. The dot then shows how its attribute is spelled.
                if let Some(field) = record.field(name).or_else(|| record.field(&name.replace('.', ""))) {
                    return Ok((field, crossed));
                }
            }
            _ if !seen.insert(id) => {}
            Shape::List(list) => pending.push((list.item, true)),
            Shape::Union(union) => pending.extend(union.alternatives.iter().rev().map(|&id| (id, crossed))),
            Shape::Map(Map { value, .. }) => {
                problem = PointerProblem::Opaque;
                pending.extend(value.map(|value| (value, true)));
            }
            Shape::Any(_) => problem = PointerProblem::Opaque,
            Shape::Scalar(_) | Shape::Enum(_) | Shape::Named(_) => {}
        }
    }
    Err(problem)
}
