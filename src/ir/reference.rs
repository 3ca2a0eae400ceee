//! Follows a `$ref`, within a schema or into a file that the schema imports.

use std::borrow::Cow;

use percent_encoding::percent_decode_str;

use super::{Constraint, Dependency, Node, Resource, Subschema};
use crate::base::pointer;

/// The name of the imported file that a node's pointer leads into. A pointer within the main schema gives `None`.
pub(crate) fn file_of(pointer: &str) -> Option<&str> {
    if pointer.starts_with('/') { None } else { pointer.split_once('#').map(|(file, _)| file) }
}

/// The name of the file that a `$ref` leads into, without folders or host. A reference within a file gives `None`.
pub(crate) fn referenced_file(reference: &str) -> Option<Cow<'_, str>> {
    let location = reference.split_once('#').map_or(reference, |(location, _)| location);
    let name = (!location.is_empty()).then(|| location.rsplit(['/', '\\']).next()).flatten()?;
    Some(percent_decode_str(name).decode_utf8_lossy())
}

/// The reason why a `$ref` cannot be followed.
#[derive(Debug, Clone, Copy)]
pub(crate) enum DeadEnd {
    /// The file that it names was not found.
    File,
    /// The fragment is an anchor name, as in `#size`, and anchors are not supported.
    Anchor,
    /// The pointer goes through a keyword that is kept verbatim, such as `$defs`.
    Unread,
    /// The pointer names nothing in the schema.
    Nothing,
}

impl Resource {
    /// The node that `node`'s `$ref` names. Returns `None` if there is no `$ref` or it leads nowhere. The result may
    /// have a `$ref` of its own, and a chain of references may be circular.
    pub(crate) fn follow(&self, node: &Node) -> Option<&Node> {
        self.target(node, node.reference.as_deref()?).ok()
    }

    /// Like [`follow`](Self::follow), but says why a reference cannot be followed.
    pub(crate) fn target(&self, node: &Node, reference: &str) -> Result<&Node, DeadEnd> {
        let root = match referenced_file(reference).as_deref().or(file_of(&node.pointer)) {
            None => &self.root,
            Some(file) => match self.imports.get(file) {
                Some(import) => import,
                None if file == self.type_name.file_name() => &self.root,
                None => return Err(DeadEnd::File),
            },
        };
        let fragment = reference.split_once('#').map_or("", |(_, fragment)| fragment);
        descend(root, fragment).or_else(|_| descend(root, &percent_decode_str(fragment).decode_utf8_lossy()))
    }

    /// The pointer to a `$ref` of this schema that leads into `file`, or failing that into any other file.
    pub(crate) fn pointer_to_import(&self, file: &str) -> String {
        let mut candidates = Vec::new();
        self.root.walk(&mut |node| {
            let named = node.reference.as_deref().and_then(referenced_file);
            candidates.extend(named.map(|named| (named != file, &node.pointer)));
        });
        candidates.into_iter().min().map(|(_, at)| pointer::join(at, "$ref")).unwrap_or_default()
    }
}

fn descend<'a>(root: &'a Node, fragment: &str) -> Result<&'a Node, DeadEnd> {
    if !fragment.is_empty() && !fragment.starts_with('/') {
        return Err(DeadEnd::Anchor);
    }
    let mut segments = pointer::segments(fragment);
    let mut node = root;
    while let Some(keyword) = segments.next() {
        node = match child(node, &keyword, &mut segments) {
            Some(child) => child,
            None if node.unknown.as_ref().is_some_and(|unknown| unknown.contains_key(&*keyword)) => {
                return Err(DeadEnd::Unread);
            }
            None => return Err(DeadEnd::Nothing),
        };
    }
    Ok(node)
}

/// The subschema under a keyword. If the keyword holds several subschemas, the next segment of the pointer picks one.
fn child<'a, 's>(node: &'a Node, keyword: &str, segments: &mut impl Iterator<Item = Cow<'s, str>>) -> Option<&'a Node> {
    let index = |segment: Cow<'s, str>| segment.parse::<usize>().ok();
    match keyword {
        "definitions" => node.definitions.as_ref()?.get(&*segments.next()?),
        "remote" => node.remote.as_ref()?.get(&*segments.next()?),
        "properties" => node.field(&segments.next()?),
        "patternProperties" => node.key_patterns.as_ref()?.get(&*segments.next()?),
        "additionalProperties" => node.additional_schema(),
        "items" => node.items.as_deref(),
        other => match node.combinators.iter().find(|combinator| combinator.kind.keyword() == other) {
            Some(combinator) => combinator.branches.get(index(segments.next()?)?),
            None => match node.constraints.iter().find(|constraint| constraint.keyword() == other)? {
                Constraint::Subschema(_, child) => Some(child),
                Constraint::PrefixItems(items) => items.get(index(segments.next()?)?),
                Constraint::Dependencies(dependencies) => match dependencies.get(&*segments.next()?)? {
                    Dependency::Schema(schema) => Some(schema),
                    Dependency::Keys(_) => None,
                },
                _ => None,
            },
        },
    }
}

impl Node {
    /// The node's key in `definitions`, if the node is a definition.
    pub(crate) fn definition_name(&self) -> Option<Cow<'_, str>> {
        self.name_in("definitions")
    }

    /// The node's key in `properties`, if the node declares a property.
    pub(crate) fn property_name(&self) -> Option<Cow<'_, str>> {
        self.name_in("properties")
    }

    fn name_in(&self, wanted: &str) -> Option<Cow<'_, str>> {
        // A property may itself be called `definitions`, so keywords and names are told apart from the root down.
        let (mut segments, mut name) = (pointer::segments(&self.pointer), None);
        while let Some(keyword) = segments.next() {
            let holds_one =
                keyword == "items" || keyword == "additionalProperties" || Subschema::from_keyword(&keyword).is_some();
            name = if holds_one { None } else { segments.next().filter(|_| keyword == wanted) };
        }
        name
    }
}
