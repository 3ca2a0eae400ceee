//! A template as read: one tree for JSON and YAML, in which every value knows where it stands.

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
pub(crate) use loops::LOOP_PREFIX;
pub(crate) use value::{DYNAMIC_REFERENCE, Entry, Kind, Scalar, ScalarType, UNKNOWN_TEXT, Value};

use super::finding::Fault;
use super::place::{NodePlace, Span};
use super::{codes, limits};
use crate::base::pointer;

#[derive(Debug)]
pub(super) struct Document {
    /// With aliases, merge keys, loops and SAM's `Globals` expanded, Rain's directives masked, and no duplicate keys.
    pub root: Value,
    /// What came up while reading.
    pub faults: Vec<Fault>,
    /// The first `Fn::ForEach`.
    pub first_loop: Option<NodePlace>,
    /// Each value's parent and the step from there, by id. The root is 0.
    paths: Vec<(u32, Arc<str>)>,
}

impl Document {
    pub fn parse(name: &str, text: &str) -> Result<Self, Fault> {
        let mut faults = Vec::new();
        let mut root = read(name, text, &mut faults)?;
        let unplaced = faults.extract_if(.., |fault| fault.code != codes::MERGE_KEY);
        let unplaced = unplaced.map(|fault| ((fault.place.span, fault.code.code), fault)).collect();
        let mut index = Indexer { paths: vec![(0, "".into())], faults, unplaced, first_loop: None };
        index.visit(&mut root);
        let Indexer { paths, mut faults, first_loop, .. } = index;
        directives::mask(&mut root);
        if first_loop.is_some() {
            root = loops::expand(&root, &mut faults)?;
        }
        globals::merge(&mut root)?;
        let mut document = Self { root, faults: Vec::new(), first_loop, paths };
        // A key that YAML reads as a number or a boolean is a mistake only in `Mappings`.
        let is_in_mapping = |pointer: String| pointer.starts_with("/Mappings/") && !pointer.contains("/Fn::");
        faults.retain(|fault| fault.code != codes::WRONG_TYPE || is_in_mapping(document.pointer(fault.place)));
        document.faults = faults;
        Ok(document)
    }

    /// The ids of a place and of the values around it, up to the root.
    pub fn lineage(&self, place: NodePlace) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(place.id), |&id| (id != 0).then(|| self.paths[id as usize].0))
    }

    /// The JSON pointer to a place. For a value that a loop made, it leads to the loop's body.
    pub fn pointer(&self, place: NodePlace) -> String {
        // Every finding below a key repeats it, so one of absurd length ends the pointer.
        const LONGEST_KEY: usize = 1024;
        let ids: Vec<u32> = self.lineage(place).take_while(|&id| id != 0).collect();
        let steps = ids.iter().rev().map(|&id| &self.paths[id as usize].1).take_while(|key| key.len() <= LONGEST_KEY);
        let mut pointer = String::new();
        steps.for_each(|step| pointer::push(&mut pointer, step));
        pointer
    }
}

/// The tree of a text whose lines end in `\n`, with only its aliases and merge keys expanded. The name only settles
/// whether text in braces may be YAML.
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

/// Gives every value its id, and takes out duplicate keys.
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
                    // A block is best shown by the key that opens it.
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

    /// The items of a loop become text, and are gone from the tree by the time that the checks run.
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
