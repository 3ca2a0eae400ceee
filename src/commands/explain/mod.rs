//! What `cfnforge explain` says about a type, a property or a code. All of it is plain text that is safe to print.

pub(crate) mod codes;
mod json;
mod subject;
mod tree;

use std::collections::BTreeMap;

use foldhash::HashSet;

use crate::base::diagnostic::Result;
use crate::base::text;
use crate::catalog::{Catalog, regions};
use crate::emit::{BuildOptions, Emit, legacy, rust, typescript};
use crate::ir::loss::{Loss, Severity};
use crate::ir::{Node, Registry, Resource, TypeName, TypeSource};
use crate::model::names::{Baseline, Naming};
use crate::model::{self, Ref};
use subject::Subject;

/// How many of the report's entries are spelled out.
const SHOWN_LOSSES: usize = 12;

/// How [`explain`] describes.
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// How many levels of the type tree to show.
    pub depth: u8,
    /// The type names to keep, as with [`BuildOptions`].
    pub baseline: Baseline,
    /// Give JSON in the form of `model.json`, and not text for people.
    pub json: bool,
    /// The outputs that are published. The text shows TypeScript too if it is among them.
    pub emit: Vec<Emit>,
}

impl Default for ExplainOptions {
    fn default() -> Self {
        Self { depth: 8, baseline: Baseline::default(), json: false, emit: Vec::new() }
    }
}

/// What a code of the report, of `diff` or of `validate` means, with an example. None if there is no such code.
pub fn explain_code(code: &str) -> Option<String> {
    codes::describe(code)
}

/// Describes `Vendor::Service::Resource`, or with `.Property.Property` after it one property.
///
/// # Errors
/// If the catalog has no such type or property, or the type's file is bad.
pub fn explain(catalog: &Catalog, name: &str, options: &ExplainOptions) -> Result<String> {
    let (type_name, path) = name.split_once('.').unwrap_or((name, ""));
    subject::check_type(catalog, type_name)?;
    let (resource, availability) = catalog.lowered(type_name)?.expect("its name was just found");
    let (availability, no_errata) = (availability.into_owned(), !catalog.follows_errata());
    let registry = Registry { availability, no_errata, ..Registry::new([resource.into_owned()]) };
    let (resource, baseline) = (&registry.resources[type_name], options.baseline.clone());
    let naming = Naming::new(resource, registry.errata(), &baseline);
    let subject = Subject::find(&naming, path)?;
    let model = || model::Resource::new(&naming, &registry.availability);
    if options.json {
        return json::text(&resource.type_name, model()?, &subject.path);
    }

    let mut page = Page(String::new());
    page.line(0, &[type_name].into_iter().chain(subject.path.iter().copied()).collect::<Vec<_>>().join("."));
    let description = subject.field.map_or(resource.root.description.as_deref(), |it| naming.view.description(it));
    if let Some(first_line) = description.and_then(|text| text.lines().map(str::trim).find(|line| !line.is_empty())) {
        page.line(1, &text::abbreviate(first_line, 400));
    }
    if let Some(entry) = registry.availability.types.get(type_name) {
        page.line(1, &format!("Regions: {}", regions::list(entry.regions.iter().map(String::as_str))));
    }
    if subject.path.is_empty() {
        page.line(
            1,
            &match naming.view.ref_value() {
                Ref::PrimaryIdentifier { property } => format!("Ref: {property}, its primary identifier"),
                Ref::Exception { property } => format!("Ref: {property}, as the errata know"),
                Ref::Unknown => "Ref: unknown".to_owned(),
            },
        );
    }
    page.section("Type", tree::lines(&naming, &registry.availability, &subject, options.depth.into()));
    let attributes = naming.view.attributes.iter().filter(|it| it.is_listed && subject.covers(&it.name));
    page.section("Attributes", attributes.map(|it| format!("{}: {}", it.name, tree::type_name(&naming, it.field.ty))));
    page.section("In the spec", [legacy::describe(&naming, &subject.path)]);
    let model = (!resource.type_name.is_placeholder()).then(model).transpose()?;
    let mut emit = vec![Emit::TemplateSchema];
    let mut language = |output, title, describe: fn(&TypeName, &model::Resource, &[&str]) -> Option<String>| {
        let code = model.as_ref().and_then(|model| describe(&resource.type_name, model, &subject.path));
        page.section(title, code.iter().flat_map(|code| code.lines()).map(str::to_owned));
        emit.push(output);
    };
    language(Emit::Rust, "In Rust", rust::describe);
    if options.emit.contains(&Emit::Typescript) {
        language(Emit::Typescript, "In TypeScript", typescript::describe);
    }

    let options = BuildOptions { emit, baseline, ..BuildOptions::default() };
    let output = super::build(&registry, &options)?;
    let within = subject.field.map(|field| pointers_below(resource, &field.declarations));
    let is_relevant = |loss: &&Loss| {
        let parent = loss.pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
        within.as_ref().is_none_or(|within| within.contains(&*loss.pointer) || within.contains(parent))
    };
    page.section("What is lost", losses(output.losses().iter().filter(is_relevant).collect()));
    Ok(page.0)
}

/// The pointers to some nodes and to all that they lead to.
fn pointers_below<'r>(resource: &'r Resource, nodes: &[&'r Node]) -> HashSet<&'r str> {
    let (mut pending, mut pointers) = (nodes.to_vec(), HashSet::default());
    while let Some(node) = pending.pop() {
        if pointers.insert(node.pointer.as_str()) {
            pending.extend(node.children().chain(resource.follow(node)));
        }
    }
    pointers
}

/// The gravest entries in full, and the others by number.
fn losses(mut losses: Vec<&Loss>) -> Vec<String> {
    losses.sort_by_key(|loss| loss.severity);
    let (shown, others) = losses.split_at(losses.len().min(SHOWN_LOSSES));
    let mut counts = BTreeMap::<(Severity, &str), usize>::new();
    others.iter().for_each(|loss| *counts.entry((loss.severity, loss.code)).or_default() += 1);
    let spelled = shown.iter().map(|loss| format!("{} {}: {}", loss.code, loss.pointer, loss.message));
    let counted = counts.into_iter().map(|((_, code), count)| format!("{code}: {} more", text::thousands(count)));
    spelled.chain(counted).chain(losses.is_empty().then(|| "Nothing.".to_owned())).collect()
}

struct Page(String);

impl Page {
    fn line(&mut self, indent: usize, line: &str) {
        self.0.extend(["  ".repeat(indent).as_str(), &text::terminal(line), "\n"]);
    }

    /// Leaves out a section that has no lines.
    fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        for (index, line) in lines.into_iter().enumerate() {
            if index == 0 {
                self.0.extend(["\n", title, "\n"]);
            }
            self.line(1, &line);
        }
    }
}
