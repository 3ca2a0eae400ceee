//! What a template becomes in any language: its entries in an order in which each can name those that it refers to, and
//! its values with their types settled.

mod expr;
mod functions;
mod number;
mod order;
mod resource;
mod rules;
mod sections;
mod values;

use std::collections::BTreeMap;

pub(crate) use expr::{Call, Expr, Function, Gap, Name, Predicate, Record, Sort};
use foldhash::HashMap;
pub(crate) use number::Float;
pub(crate) use resource::{Attribute, Override, Properties, Resource};
pub(crate) use sections::{Body, Output, Parameter, Rule};
use values::Fitter;

use crate::base::budget::Budget;
use crate::ir::TypeName;
use crate::ir::pattern::Patterns;
use crate::model;
use crate::template::{self, Span, Value, limits};

/// Values tried as one alternative or another, in one template.
const MOST_TRIAL_STEPS: usize = 2_000_000;

/// The model of each type that a template uses and the bindings have.
pub(crate) type Models = BTreeMap<TypeName, model::Resource>;

/// What a language's bindings do beyond their types, which a plan must allow for.
#[derive(Clone, Copy)]
pub(crate) struct Demands {
    /// They refuse a literal that breaks a bound, a pattern or a rule about keys.
    pub enforces_rules: bool,
    /// A type that a transform defines adds that transform.
    pub adds_transforms: bool,
    /// Code does not say which alternative of a union a value is.
    pub guesses_alternatives: bool,
}

pub(crate) struct Plan<'t> {
    /// In the order of sections, and then of the template.
    pub entries: Vec<Entry<'t>>,
    /// The entries in the order in which to declare them.
    pub order: Vec<usize>,
    /// The comments that the template starts with.
    pub comments: Vec<&'t str>,
}

/// A parameter, a resource or the like, or else a top-level key as a whole.
pub(crate) struct Entry<'t> {
    pub section: Section,
    pub id: &'t str,
    pub span: Span,
    pub value: &'t Value,
    pub comments: Vec<&'t str>,
    pub body: Body<'t>,
    pub notes: Vec<Note>,
}

/// Says where and why something has no typed form.
#[derive(Clone)]
pub(crate) struct Note {
    pub span: Span,
    pub message: String,
}

/// In the order in which code has them.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub(crate) enum Section {
    /// The keys that describe the template.
    Top,
    Parameters,
    Mappings,
    Conditions,
    Rules,
    /// The keys that only a transform knows.
    Other,
    Resources,
    Outputs,
}

impl Section {
    const OF_ENTRIES: [Self; 6] =
        [Self::Parameters, Self::Mappings, Self::Conditions, Self::Rules, Self::Resources, Self::Outputs];

    /// Its key in a template, and what one of its entries is called.
    fn words(self) -> (&'static str, &'static str) {
        match self {
            Self::Top | Self::Other => ("", "section"),
            Self::Parameters => ("Parameters", "parameter"),
            Self::Mappings => ("Mappings", "mapping"),
            Self::Conditions => ("Conditions", "condition"),
            Self::Rules => ("Rules", "rule"),
            Self::Resources => ("Resources", "resource"),
            Self::Outputs => ("Outputs", "output"),
        }
    }

    pub fn key(self) -> &'static str {
        self.words().0
    }

    pub fn noun(self) -> &'static str {
        self.words().1
    }
}

/// What is known of the whole template while its entries are planned.
struct Context<'t> {
    root: &'t Value,
    models: &'t Models,
    demands: Demands,
    ids: HashMap<(Section, &'t str), usize>,
    /// Whether the template declares the transform that some functions need, which the CDK would otherwise add.
    has_extensions: bool,
    /// Trying alternatives inside alternatives can multiply. Once these are spent, unions are passed as they are.
    steps: Budget,
    patterns: Patterns,
    slow_matches: Budget,
}

impl Context<'_> {
    fn find(&self, sections: &[Section], id: &str) -> Option<usize> {
        sections.iter().find_map(|&section| self.ids.get(&(section, id)).copied())
    }
}

fn has_transform(root: &Value, name: &str) -> bool {
    root.get("Transform").is_some_and(|declared| declared.one_or_many().iter().any(|it| it.text() == Some(name)))
}

impl<'t> Plan<'t> {
    /// `root` is the object that `text` holds.
    pub fn new(root: &'t Value, text: &'t str, models: &'t Models, demands: Demands) -> Self {
        let sources = sources(root);
        let context = Context {
            root,
            models,
            demands,
            ids: sources.iter().enumerate().map(|(index, (section, it))| ((*section, &*it.key), index)).collect(),
            has_extensions: has_transform(root, "AWS::LanguageExtensions"),
            steps: Budget::new(MOST_TRIAL_STEPS),
            patterns: Patterns::default(),
            slow_matches: Budget::new(limits::SLOW_MATCHES),
        };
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
        Self { entries, order, comments: first.map(|span| comments_above(&lines, span)).unwrap_or_default() }
    }

    /// The resources that have a typed form, each with the name of its model.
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

/// The YAML comments above a key that starts its line. Those that are indented further belong to what is before it.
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
