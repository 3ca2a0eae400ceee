//! A template as read: one tree for JSON and YAML, in which every value knows where it stands.

mod cursor;
mod directives;
mod globals;
mod json;
mod loops;
mod value;
mod yaml;

use std::sync::Arc;

use foldhash::HashMap;

pub(crate) use loops::{LOOP_PREFIX, UNKNOWN_TEXT};
pub(crate) use value::{DYNAMIC_REFERENCE, Entry, Kind, Scalar, ScalarType, Value};

use self::cursor::Cursor;
use super::finding::{Fault, quote};
use super::place::{Place, Span};
use super::{codes, limits};
use crate::base::{pointer, text};

#[derive(Debug)]
pub(super) struct Document {
    /// With aliases, merge keys, loops and SAM's `Globals` expanded, Rain's directives masked, and no duplicate keys.
    pub root: Value,
    /// What came up while reading.
    pub faults: Vec<Fault>,
    /// The first `Fn::ForEach`.
    pub first_loop: Option<Place>,
    /// Each value's parent and the step from there, by id. The root is 0.
    paths: Vec<(u32, Step)>,
}

#[derive(Debug)]
enum Step {
    Key(Arc<str>),
    Index(usize),
}

impl Document {
    pub fn parse(name: &str, text: &str) -> Result<Self, Fault> {
        let mut faults = Vec::new();
        let mut root = read(name, text, &mut faults)?;
        let unplaced = faults.extract_if(.., |fault| [codes::CHANGED_SCALAR, codes::YAML_ALIAS].contains(&fault.code));
        let unplaced = unplaced.map(|fault| ((fault.place.span, fault.code.code), fault)).collect();
        let mut index = Index { paths: vec![(0, Step::Index(0))], faults, unplaced, first_loop: None };
        index.visit(&mut root);
        let Index { paths, mut faults, first_loop, .. } = index;
        if text.contains("Rain") {
            directives::mask(&mut root);
        }
        if first_loop.is_some() {
            root = loops::expand(&root, &mut faults)?;
        }
        globals::merge(&mut root)?;
        Ok(Self { root, faults, first_loop, paths })
    }

    /// The ids of a place and of the values around it, up to the root.
    pub fn lineage(&self, place: Place) -> impl Iterator<Item = u32> {
        std::iter::successors(Some(place.id), |&id| (id != 0).then(|| self.paths[id as usize].0))
    }

    /// The JSON pointer to a place. For a value that a loop made, it leads to the loop's body.
    pub fn pointer(&self, place: Place) -> String {
        // Every finding below a key repeats it, so one of absurd length ends the pointer.
        const LONGEST_KEY: usize = 1024;
        let ids: Vec<u32> = self.lineage(place).take_while(|&id| id != 0).collect();
        let mut pointer = String::new();
        for &id in ids.iter().rev() {
            match &self.paths[id as usize].1 {
                Step::Key(key) if key.len() > LONGEST_KEY => break,
                Step::Key(key) => pointer::push(&mut pointer, key),
                Step::Index(index) => pointer::push(&mut pointer, &index.to_string()),
            }
        }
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

/// Leaves each key once, where it first stands and with its last value, and lists those that are dropped.
pub(super) fn keep_last_values(value: &mut Value, dropped: &mut Vec<Entry>) {
    match &mut value.kind {
        Kind::Null | Kind::Scalar(_) => {}
        Kind::List(items) => items.iter_mut().for_each(|item| keep_last_values(item, dropped)),
        Kind::Object(entries) => {
            let mut kept = indexmap::IndexMap::<_, _, foldhash::fast::RandomState>::default();
            dropped.extend(entries.drain(..).filter_map(|entry| kept.insert(entry.key.clone(), entry)));
            entries.extend(kept.into_values());
            entries.iter_mut().for_each(|entry| keep_last_values(&mut entry.value, dropped));
        }
    }
}

/// Gives every value its id, and takes out duplicate keys.
struct Index {
    paths: Vec<(u32, Step)>,
    faults: Vec<Fault>,
    /// The reader's warnings about keys and aliases, by span and code. They get their place in the tree here.
    unplaced: HashMap<(Span, &'static str), Fault>,
    first_loop: Option<Place>,
}

impl Index {
    fn visit(&mut self, value: &mut Value) {
        let parent = value.place.id;
        match &mut value.kind {
            Kind::Null | Kind::Scalar(_) => {}
            Kind::List(items) => {
                items.iter_mut().enumerate().for_each(|(index, item)| self.add(parent, Step::Index(index), item));
            }
            Kind::Object(entries) => {
                for entry in entries.iter_mut() {
                    self.add(parent, Step::Key(entry.key.clone()), &mut entry.value);
                    self.place_warning(codes::CHANGED_SCALAR, entry.key_place());
                    // A block is best shown by the key that opens it.
                    if entry.value.scalar().is_none() && entry.value.call().is_none() {
                        entry.value.place.span = entry.key_span;
                    }
                    if entry.key.starts_with(LOOP_PREFIX) {
                        self.first_loop.get_or_insert(entry.key_place());
                        self.warn_of_loop_items(&entry.value);
                    }
                }
                drop_duplicates(entries, &mut self.faults);
            }
        }
    }

    /// The items of a loop become text, and are gone from the tree by the time that the checks run.
    fn warn_of_loop_items(&mut self, arguments: &Value) {
        let items = arguments.list().and_then(|arguments| arguments.get(1)?.list()).unwrap_or_default();
        self.faults.extend(items.iter().filter_map(|item| item.scalar()?.change(item.place)).take(limits::FINDINGS));
    }

    fn add(&mut self, parent: u32, step: Step, value: &mut Value) {
        value.place.id = self.paths.len() as u32;
        self.paths.push((parent, step));
        self.place_warning(codes::YAML_ALIAS, value.place);
        self.visit(value);
    }

    fn place_warning(&mut self, code: codes::Code, place: Place) {
        self.faults.extend(self.unplaced.remove(&(place.span, code.code)).map(|fault| Fault { place, ..fault }));
    }
}

/// Keeps the first entry of each key.
fn drop_duplicates(entries: &mut Vec<Entry>, faults: &mut Vec<Fault>) {
    if entries.len() < 2 {
        return;
    }
    let mut lines = HashMap::default();
    entries.retain(|entry| {
        let Some(line) = lines.get(&entry.key) else {
            return lines.insert(entry.key.clone(), entry.key_span.line).is_none();
        };
        if !entry.key.contains(UNKNOWN_TEXT) && faults.len() <= limits::FINDINGS {
            let message = format!("duplicate key {}; it first stands on line {line}", quote(&entry.key));
            faults.push(Fault::error(codes::DUPLICATE_KEY, entry.key_place(), message));
        }
        false
    });
}

/// Counts what a document grows to, and refuses it past the limits.
#[derive(Default)]
struct Size {
    values: usize,
    bytes: usize,
}

impl Size {
    /// Counts a copy of `value`.
    fn add_copy(&mut self, value: &Value, depth: usize, at: Span) -> Result<(), Fault> {
        self.add(value.text().map_or(0, str::len), depth, at)?;
        value.list().unwrap_or_default().iter().try_for_each(|item| self.add_copy(item, depth + 1, at))?;
        value.entries().iter().try_for_each(|entry| {
            self.bytes += entry.key.len();
            self.add_copy(&entry.value, depth + 1, at)
        })
    }

    /// Counts one value or key that stands `depth` levels down.
    fn add(&mut self, bytes: usize, depth: usize, at: Span) -> Result<(), Fault> {
        self.values += 1;
        self.bytes += bytes;
        if depth > crate::base::limits::NESTING {
            return Err(too_deep(at));
        }
        if self.values <= limits::VALUES && self.bytes <= limits::TEXT_BYTES {
            return Ok(());
        }
        let message = format!(
            "with any aliases, loops and globals expanded, the template is past the limit of {} values or {} of text",
            text::thousands(limits::VALUES),
            crate::base::limits::mebibytes(limits::TEXT_BYTES as u64),
        );
        Err(Fault::error(codes::UNREADABLE_TEMPLATE, at.into(), message))
    }
}

fn too_deep(at: Span) -> Fault {
    let message = format!("the template is nested deeper than the limit of {} levels", crate::base::limits::NESTING);
    Fault::error(codes::UNREADABLE_TEMPLATE, at.into(), message)
}

fn syntax_error(at: Span, message: impl Into<String>) -> Fault {
    Fault::error(codes::SYNTAX_ERROR, at.into(), message)
}

/// What a word processor or a web page leaves in pasted text, if the line of a syntax error or the one before holds
/// any of it.
fn pasting_hint(text: &str, at: Span) -> Option<String> {
    let lines = (1..).zip(text.split('\n')).take(at.line as usize).skip((at.line as usize).saturating_sub(2));
    let stray = |(number, line): (usize, &str)| {
        let kind = line.chars().find_map(|character| match character {
            '`' if line.starts_with("```") => Some("a Markdown fence"),
            '“' | '”' | '‘' | '’' => Some("a curly quote"),
            _ => crate::base::text::is_odd_space(character).then_some("a space that is no ordinary one"),
        })?;
        Some(format!("line {number} holds {kind}"))
    };
    lines.filter_map(stray).last()
}
