//! Plans the conversion of a template to code, independently of the language.
//!
//! A plan gives each value its type, and orders the template's entries so that each is declared before the entries that
//! refer to it. A language's printer then only has to spell the plan out.

mod constraints;
mod context;
mod entry;
mod expr;
mod functions;
mod number;
mod order;
mod resource;
mod sections;
mod values;

use context::TemplateContext;
pub(crate) use context::{Demands, Models};
pub(crate) use entry::{
    Attribute, Body, Entry, Note, Output, Override, Parameter, Properties, Resource, Rule, Section,
};
pub(crate) use expr::{Call, Expr, Function, Gap, Name, Predicate, Record, Sort};
pub(crate) use number::Float;
use values::Fitter;

use crate::ir::TypeName;
use crate::model;
use crate::template::{self, Span, Value};

pub(crate) struct Plan<'t> {
    /// The template's name in messages.
    pub name: &'t str,
    /// The entries, sorted by section. Within a section they keep the template's order.
    pub entries: Vec<Entry<'t>>,
    /// The indexes of `entries`, in the order in which code must declare them.
    pub order: Vec<usize>,
    /// The comments that the template starts with.
    pub comments: Vec<&'t str>,
}

impl<'t> Plan<'t> {
    /// Plans a template. `root` is the parsed form of `text`, which is needed only for its comments.
    pub fn new(name: &'t str, root: &'t Value, text: &'t str, models: &'t Models, demands: Demands) -> Self {
        let sources = sources(root);
        let ids = sources.iter().enumerate().map(|(index, (section, source))| ((*section, &*source.key), index));
        let context = TemplateContext::new(root, models, demands, ids.collect());
        let lines = Vec::from_iter(text.split('\n'));
        let first = root.entries().first().map(|entry| entry.key_span);
        let (mut entries, mut needs) = (Vec::new(), Vec::new());
        for (section, source) in sources {
            let mut fitter = Fitter::new(&context);
            let (body, span) = (fitter.entry(section, source), source.key_span);
            let comments = if Some(span) == first { Vec::new() } else { comments_above(&lines, span) };
            let (id, value) = (&*source.key, &source.value);
            entries.push(Entry { section, id, span, value, comments, body, notes: fitter.notes });
            needs.push(fitter.needs);
        }
        let order = order::by_needs(&mut entries, &needs);
        Self { name, entries, order, comments: first.map(|span| comments_above(&lines, span)).unwrap_or_default() }
    }

    /// The model of each resource that has typed properties, with the model's name.
    pub fn typed(&self) -> impl Iterator<Item = (&'t TypeName, &'t model::Resource)> {
        self.entries.iter().filter_map(|entry| entry.body.model())
    }
}

fn sources(root: &Value) -> Vec<(Section, &template::Entry)> {
    let mut sources = Vec::new();
    for top in root.entries() {
        match Section::OF_ENTRIES.into_iter().find(|section| section.key() == &*top.key) {
            Some(section) if section == Section::Resources || !top.value.entries().is_empty() => {
                sources.extend(top.value.entries().iter().map(|entry| (section, entry)));
            }
            _ if matches!(&*top.key, "AWSTemplateFormatVersion" | "Description" | "Transform" | "Metadata") => {
                sources.push((Section::Top, top));
            }
            _ => sources.push((Section::Other, top)),
        }
    }
    sources.sort_by_key(|(section, _)| *section);
    sources
}

/// The YAML comments directly above a key that starts its line. A comment that is indented further than the key belongs
/// to the previous entry.
fn comments_above<'t>(lines: &[&'t str], key: Span) -> Vec<&'t str> {
    let indent = |line: &str| line.len() - line.trim_start_matches(' ').len();
    let column = key.column as usize - 1;
    let Some((own, above)) = lines.get(..key.line as usize).and_then(<[_]>::split_last) else { return Vec::new() };
    if !own.bytes().take(column).all(|byte| byte == b' ') {
        return Vec::new();
    }
    let above = above.iter().rev().filter(|line| !line.trim().is_empty() && line.trim_end() != "---");
    let comments =
        above.map_while(|line| line.trim_start_matches(' ').strip_prefix('#').filter(|_| indent(line) <= column));
    let mut comments = Vec::from_iter(comments.map(|comment| comment.strip_prefix(' ').unwrap_or(comment)));
    comments.reverse();
    comments
}
