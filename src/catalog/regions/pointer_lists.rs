//! Merges the keywords that only a root schema has: the lists of property pointers, such as `readOnlyProperties`, and
//! `handlers`.

use foldhash::HashSet;
use indexmap::IndexSet;
use serde_json::Value;

use super::merger::Merger;
use super::side::{self, JsonMap, MergeSide, common};
use super::{codes, values};
use crate::base::{limits, pointer};
use crate::ir::Role;
use crate::ir::loss::LossKind;

pub(super) fn merge(merger: &mut Merger<'_>, merged: &mut JsonMap) {
    let roots = side::roots(merger.variants);
    for keyword in [Role::WriteOnly, Role::Deprecated, Role::ConditionalCreateOnly, Role::Attribute].map(Role::keyword)
    {
        if roots.iter().any(|root| !root.list(keyword).is_empty()) {
            merged.insert(keyword.to_owned(), values::union(roots.iter().map(|root| root.list(keyword))));
        }
    }
    let versions: Vec<_> = roots.iter().map(|&root| ListedPointers::new(root)).collect();
    read_only(merger, &versions, merged);
    create_only(merger, &versions, merged);
    handlers(merger, &roots, merged);
    let identifier = Role::PrimaryIdentifier.keyword();
    if common(roots.iter().filter_map(|root| root.get(identifier))).is_none() && merged.contains_key(identifier) {
        merger.notes.keyword(codes::IDENTIFIER, "", identifier, &roots, merged.get(identifier));
    }
}

/// One version's root schema, with an index of its pointer lists.
struct ListedPointers<'a> {
    root: MergeSide<'a>,
    listed: HashSet<(Role, String)>,
}

impl<'a> ListedPointers<'a> {
    fn new(root: MergeSide<'a>) -> Self {
        let entries = |role: Role| pointers(root, role).map(move |pointer| (role, path(pointer)));
        let roles = [Role::ReadOnly, Role::CreateOnly, Role::ConditionalCreateOnly];
        Self { root, listed: roles.into_iter().flat_map(entries).collect() }
    }

    /// Whether the list for `role` names this path or one of its ancestors.
    fn covers(&self, role: Role, path: &str) -> bool {
        let ends = path.match_indices('/').map(|(end, _)| end).take(limits::NESTING).chain([path.len()]);
        ends.into_iter().any(|end| self.listed.contains(&(role, path[..end].to_owned())))
    }

    fn update(&self, path: &str) -> &'static str {
        if self.covers(Role::CreateOnly, path) || is_never_updated(self.root) {
            CREATE_ONLY
        } else if self.covers(Role::ConditionalCreateOnly, path) {
            "conditionally create-only"
        } else {
            "mutable"
        }
    }
}

const CREATE_ONLY: &str = "create-only";
const READ_ONLY: &str = "read-only";

fn read_only<'a>(merger: &mut Merger<'a>, versions: &[ListedPointers<'a>], merged: &mut JsonMap) {
    let (mut kept, mut disputed) = (Vec::new(), Vec::new());
    for (path, pointer) in listed(versions, &[Role::ReadOnly]) {
        let access = |version: &ListedPointers<'a>| match version.covers(Role::ReadOnly, &path) {
            true => Some((version.root.variant, READ_ONLY)),
            false => declares(merger, version.root, &path).then_some((version.root.variant, "writable")),
        };
        let stated: Vec<_> = versions.iter().filter_map(access).collect();
        if stated.iter().all(|(_, access)| *access == READ_ONLY) {
            kept.push(pointer);
            continue;
        }
        let stated = merger.notes.by_region(stated.into_iter());
        let message = format!("{pointer} is {stated}; in the merged schema it is writable, and an attribute");
        disputed.push((pointer, message));
    }
    replace(merged, Role::ReadOnly, kept);
    enlist(merger, merged, Role::Attribute, codes::READ_ONLY, disputed);
}

fn create_only<'a>(merger: &mut Merger<'a>, versions: &[ListedPointers<'a>], merged: &mut JsonMap) {
    let (mut kept, mut disputed) = (Vec::new(), Vec::new());
    for (path, pointer) in listed(versions, &[Role::CreateOnly, Role::ConditionalCreateOnly]) {
        let is_input = |version: &&ListedPointers<'a>| {
            !version.covers(Role::ReadOnly, &path) && declares(merger, version.root, &path)
        };
        let stated: Vec<_> =
            versions.iter().filter(is_input).map(|version| (version.root.variant, version.update(&path))).collect();
        if stated.is_empty() || common(stated.iter().map(|(_, update)| update)).is_some() {
            let is_listed = versions.iter().any(|version| version.listed.contains(&(Role::CreateOnly, path.clone())));
            kept.extend(is_listed.then_some(pointer));
            continue;
        }
        let stated = merger.notes.by_region(stated.into_iter());
        let message = format!("{pointer} is {stated}; in the merged schema it is conditionally create-only");
        disputed.push((pointer, message));
    }
    replace(merged, Role::CreateOnly, kept);
    enlist(merger, merged, Role::ConditionalCreateOnly, codes::UPDATE, disputed);
}

/// Merges `handlers`: the result has every action of any version, with every permission that any version needs for it.
fn handlers(merger: &mut Merger<'_>, roots: &[MergeSide<'_>], merged: &mut JsonMap) {
    let Some(Value::Object(handlers)) = merged.get_mut("handlers") else { return };
    for (action, parts) in side::by_name("handlers", roots) {
        let permissions = parts.iter().map(|&(variant, handler)| MergeSide::new(variant, handler).list("permissions"));
        if let Some(listed) = handlers.entry(action).or_insert_with(|| parts[0].1.clone()).get_mut("permissions") {
            *listed = values::union(permissions);
        }
    }
    if common(roots.iter().map(|&root| is_never_updated(root))).is_none() {
        let effect = |root: &MergeSide| if is_never_updated(*root) { "replaces the resource" } else { "may update it" };
        let stated = merger.notes.by_region(roots.iter().map(|root| (root.variant, effect(root))));
        let message = format!("a change {stated}; the merged schema has the handlers of all regions");
        merger.notes.conflict(codes::UPDATE, "/handlers".to_owned(), message);
    }
}

fn is_never_updated(root: MergeSide<'_>) -> bool {
    root.get("handlers").is_some_and(|handlers| handlers.get("update").is_none())
}

fn pointers(root: MergeSide<'_>, role: Role) -> impl Iterator<Item = &str> {
    root.list(role.keyword()).iter().filter_map(Value::as_str)
}

/// Every distinct pointer that any version lists for these roles, each preceded by its normalised [`path`].
fn listed<'a>(versions: &[ListedPointers<'a>], roles: &[Role]) -> Vec<(String, &'a str)> {
    let all = roles.iter().flat_map(|&role| versions.iter().flat_map(move |version| pointers(version.root, role)));
    all.collect::<IndexSet<_>>().into_iter().map(|pointer| (path(pointer), pointer)).collect()
}

/// Normalises a property pointer. Schemas step into a list with or without `*`, and write `A.B` for the property `AB`.
fn path(pointer: &str) -> String {
    pointer.replace("/*/", "/").replace('.', "")
}

fn replace(merged: &mut JsonMap, role: Role, pointers: Vec<&str>) {
    if !pointers.is_empty() || merged.contains_key(role.keyword()) {
        merged.insert(role.keyword().to_owned(), pointers.into());
    }
}

/// Adds the pointers on which regions disagree to the list for `role`, and records a conflict at each one's index in
/// that list.
fn enlist(
    merger: &mut Merger<'_>,
    merged: &mut JsonMap,
    role: Role,
    kind: &'static LossKind,
    disputed: Vec<(&str, String)>,
) {
    let mut list: IndexSet<&str> = pointers(MergeSide { variant: 0, keywords: merged }, role).collect();
    for (pointer, message) in disputed {
        merger.notes.conflict(kind, format!("/{}/{}", role.keyword(), list.insert_full(pointer).0), message);
    }
    if !list.is_empty() {
        let list = Value::from_iter(list);
        merged.insert(role.keyword().to_owned(), list);
    }
}

/// Whether a version has the property at `path`.
fn declares<'a>(merger: &mut Merger<'a>, root: MergeSide<'a>, path: &str) -> bool {
    let mut owners = vec![root];
    for name in pointer::segments(path).skip(1).filter(|name| name != "*") {
        let (mut fields, mut seen) = (Vec::new(), HashSet::default());
        while let Some(owner) = owners.pop().filter(|_| !merger.is_past_limit()) {
            merger.spend(1);
            let (owner, _) = merger.resolve(owner);
            if seen.insert(std::ptr::from_ref(owner.keywords)) {
                let side = |schema| MergeSide::new(root.variant, schema);
                fields.extend(owner.members("properties").get(&*name).map(side));
                let branches = ["allOf", "anyOf", "oneOf"].into_iter().flat_map(|keyword| owner.list(keyword));
                let inside = ["items", "additionalProperties"].into_iter().filter_map(|keyword| owner.get(keyword));
                owners.extend(branches.chain(inside).chain(owner.members("patternProperties").values()).map(side));
            }
        }
        owners = fields;
    }
    !owners.is_empty()
}
