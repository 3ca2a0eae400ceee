//! Reads a JSON or YAML template into one kind of tree, in which every value knows its place in the file.

mod directives;
mod duplicates;
mod globals;
mod json;
mod loops;
mod size;
mod syntax;
mod value;
mod yaml;

use std::sync::Arc;

use foldhash::HashMap;

pub(super) use duplicates::keep_last_values;
pub(crate) use loops::{LOOP_PREFIX, LoopItems};
pub(crate) use value::{DYNAMIC_REFERENCE, Entry, Kind, Scalar, ScalarType, UNKNOWN_TEXT, Value};

use super::finding::Fault;
use super::place::{NodePlace, Span};
use super::{codes, limits};
use crate::base::pointer;

#[derive(Debug)]
pub(super) struct Document {
    /// The template with aliases, merge keys, loops and SAM's `Globals` expanded, and without Rain's directives or
    /// duplicate keys.
    pub root: Value,
    /// The faults that were found while reading.
    pub faults: Vec<Fault>,
    /// The place of the first `Fn::ForEach`, if there is one.
    pub first_loop: Option<NodePlace>,
    /// For each value's id: the id of its parent, and its key or index in that parent. The root's id is 0.
    paths: Vec<(u32, Arc<str>)>,
}

impl Document {
    pub fn parse(name: &str, text: &str) -> Result<Self, Fault> {
        Self::parse_for_deployment(name, text, &|_| None)
    }

    /// Like [`parse`](Self::parse), where `loop_items` knows collections that depend on the deployment.
    pub fn parse_for_deployment(name: &str, text: &str, loop_items: LoopItems<'_>) -> Result<Self, Fault> {
        let mut faults = Vec::new();
        let mut root = read(name, text, &mut faults)?;
        let unplaced = faults.extract_if(.., |fault| fault.code != codes::MERGE_KEY);
        let unplaced = unplaced.map(|fault| ((fault.place.span, fault.code.code), fault)).collect();
        let mut index = Indexer { paths: vec![(0, "".into())], faults, unplaced, first_loop: None };
        index.visit(&mut root);
        let Indexer { paths, mut faults, first_loop, .. } = index;
        directives::mask(&mut root);
        if first_loop.is_some() {
            root = loops::expand(&root, loop_items, &mut faults)?;
        }
        globals::merge(&mut root)?;
        let mut document = Self { root, faults: Vec::new(), first_loop, paths };
        // A key that YAML reads as a number or a boolean is a mistake only in `Mappings`.
        let is_in_mapping = |pointer: String| pointer.starts_with("/Mappings/") && !pointer.contains("/Fn::");
        faults.retain(|fault| fault.code != codes::WRONG_TYPE || is_in_mapping(document.pointer(fault.place)));
        document.faults = faults;
        Ok(document)
    }

    /// The id of a place, followed by the ids of its ancestors up to the root.
    pub fn lineage(&self, place: NodePlace) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(place.id), |&id| (id != 0).then(|| self.paths[id as usize].0))
    }

    /// The JSON pointer to a place. For a value that a loop created, the pointer leads into the loop's body.
    pub fn pointer(&self, place: NodePlace) -> String {
        // The pointer stops before an absurdly long key, which every finding below that key would otherwise repeat.
        const LONGEST_KEY: usize = 1024;
        let ids: Vec<u32> = self.lineage(place).take_while(|&id| id != 0).collect();
        let steps = ids.iter().rev().map(|&id| &self.paths[id as usize].1).take_while(|key| key.len() <= LONGEST_KEY);
        let mut pointer = String::new();
        steps.for_each(|step| pointer::push(&mut pointer, step));
        pointer
    }
}

/// Parses a text whose lines end in `\n`, and expands only its aliases and merge keys. The file's name is used only to
/// decide whether a text that starts with `{` may be YAML.
pub(super) fn read(name: &str, text: &str, faults: &mut Vec<Fault>) -> Result<Value, Fault> {
    let has_extension = |extension| name.to_ascii_lowercase().trim_end_matches(".gz").ends_with(extension);
    Ok(match text.trim_start().strip_prefix('{') {
        None if has_extension(".json") && text.trim_start().starts_with('/') => json::parse(text)?,
        None => yaml::parse(text, faults)?,
        Some(inside) => {
            let looks_like_json = has_extension(".json") || inside.trim_start().starts_with('"');
            let may_be_yaml = has_extension(".yaml") || has_extension(".yml") || !looks_like_json;
            json::parse(text).or_else(|fault| if may_be_yaml { yaml::parse(text, faults) } else { Err(fault) })?
        }
    })
}

/// Gives every value its id, and removes duplicate keys.
struct Indexer {
    paths: Vec<(u32, Arc<str>)>,
    faults: Vec<Fault>,
    /// The reader's warnings about keys and aliases, by span and code. They get their place in the tree here.
    unplaced: HashMap<(Span, &'static str), Fault>,
    first_loop: Option<NodePlace>,
}

impl Indexer {
    fn visit(&mut self, value: &mut Value) {
        let parent = value.place.id;
        match &mut value.kind {
            Kind::Null | Kind::Scalar(_) => {}
            Kind::List(items) => {
                (0..).zip(items).for_each(|(index, item)| self.add(parent, format!("{index}").into(), item));
            }
            Kind::Object(entries) => {
                for entry in entries.iter_mut() {
                    self.add(parent, entry.key.clone(), &mut entry.value);
                    self.place_warning(codes::CHANGED_SCALAR, entry.key_place());
                    self.place_warning(codes::WRONG_TYPE, entry.key_place());
                    // A finding about a whole list or object points at its key, which is easier to recognise.
                    if entry.value.scalar().is_none() && entry.value.call().is_none() {
                        entry.value.place.span = entry.key_span;
                    }
                    if entry.key.starts_with(LOOP_PREFIX) {
                        self.first_loop.get_or_insert(entry.key_place());
                        self.warn_of_loop_items(&entry.value);
                    }
                }
                duplicates::drop_duplicates(entries, &mut self.faults);
            }
        }
    }

    /// Warns about loop items whose text YAML changes. The later check cannot, because expansion removes the items.
    fn warn_of_loop_items(&mut self, arguments: &Value) {
        let items = arguments.list().and_then(|arguments| arguments.get(1)?.list()).unwrap_or_default();
        self.faults.extend(items.iter().filter_map(|item| item.scalar()?.change(item.place)).take(limits::FINDINGS));
    }

    fn add(&mut self, parent: u32, step: Arc<str>, value: &mut Value) {
        value.place.id = self.paths.len() as u32;
        self.paths.push((parent, step));
        self.place_warning(codes::YAML_ALIAS, value.place);
        self.visit(value);
    }

    fn place_warning(&mut self, code: codes::FindingCode, place: NodePlace) {
        self.faults.extend(self.unplaced.remove(&(place.span, code.code)).map(|fault| Fault { place, ..fault }));
    }
}
