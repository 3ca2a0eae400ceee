//! What `cfnforge explain` says about a type, a property or a code. All of it is plain text that is safe to print.

pub(crate) mod codes;
mod json;
mod kept;
mod subject;
mod tree;

use std::collections::BTreeMap;

use foldhash::HashSet;

use super::{Output, build};
use crate::base::diagnostic::{Diagnostic, Result};
use crate::base::text;
use crate::catalog::{Catalog, regions};
use crate::emit::{self, Release, Scope, legacy, renames};
use crate::ir::loss::{Loss, Severity};
use crate::ir::{Availability, Node, Resource, TypeSource};
use crate::languages::{self, Emit, PackageOptions};
use crate::model::history::codes::CODES as KEPT_CODES;
use crate::model::names::{Baseline, Naming};
use crate::model::{self, Ref};
use crate::outputs::{self, BuildOptions};
use subject::Topic;

/// The most report entries that are printed in full.
const SHOWN_LOSSES: usize = 12;

/// The options of [`explain`].
#[derive(Debug, Clone)]
#[non_exhaustive]
pub struct ExplainOptions {
    /// How many levels of the type tree to show.
    pub depth: u8,
    /// The type names to keep and the renames, as with [`BuildOptions`].
    pub baseline: Baseline,
    /// The package options, as in [`BuildOptions`]. If they limit the features, the catalog must have all types that
    /// the bindings have.
    pub package: PackageOptions,
    /// Whether the bindings leave out the types that cannot be created, as in [`BuildOptions`].
    pub only_creatable: bool,
    /// The earlier release, as in [`BuildOptions`]. Types and properties that are kept for it are described too.
    pub compatible_with: Option<Release>,
    /// Globs of the types that need not stay compatible with the earlier release, as in [`BuildOptions`].
    pub allow_break: Vec<String>,
    /// Give JSON in the form of `model.json`, and not text for people.
    pub json: bool,
    /// The outputs that the user publishes. The text covers their languages as well as the languages of a default
    /// build.
    pub emit: Vec<Emit>,
}

impl Default for ExplainOptions {
    fn default() -> Self {
        let (baseline, package, only_creatable, compatible_with, allow_break, json, emit) = Default::default();
        Self { depth: 8, baseline, package, only_creatable, compatible_with, allow_break, json, emit }
    }
}

/// What a code of the report, of `diff` or of `validate` means, with an example. None if there is no such code.
pub fn explain_code(code: &str) -> Option<String> {
    codes::describe(code)
}

/// Describes a resource type, named as `Vendor::Service::Resource`, or one of its properties, named as
/// `Vendor::Service::Resource.Property.Property`.
///
/// # Errors
/// If neither the catalog nor the earlier release has such a type or property, or the type's file is bad.
pub fn explain(catalog: &Catalog, name: &str, options: &ExplainOptions) -> Result<String> {
    let (type_name, dotted) = name.split_once('.').unwrap_or((name, ""));
    let ExplainOptions { depth, baseline, package, only_creatable, compatible_with, allow_break, .. } = options.clone();
    let published = Emit::DEFAULTS.iter().chain(&options.emit).copied();
    let emit = published.filter(|output| output.language().is_some()).chain([Emit::TemplateSchema]).collect();
    let build = BuildOptions { emit, baseline, compatible_with, allow_break, ..BuildOptions::default() };
    // The package options decide features. Their other keys play no part here, so they cannot fail this command.
    let arranged = BuildOptions { package, only_creatable, ..build.clone() };
    let mut scope = build::scope(catalog, &arranged)?;
    let type_name = subject::find_type(catalog, &scope, type_name)?;
    let is_left_out = !scope.type_names.contains(&type_name) && only_creatable && catalog.cannot_be_created(type_name);
    scope.type_names.retain(|name| *name == type_name);
    scope.history.iter_mut().for_each(|history| history.kept.retain(|name| *name == type_name));
    renames::check(&scope, &build.baseline)?;

    let lowered = catalog.lowered(type_name)?;
    let today = lowered.as_ref().map(|(resource, availability)| {
        let naming = Naming::new(resource, catalog.errata(), &build.baseline);
        emit::Subject::new(naming, availability, &scope)
    });
    let today = today.transpose()?;
    let model = match &today {
        Some(today) => today.model()?.cloned(),
        None => scope.model(type_name, &build.baseline)?,
    };
    let written_path = Vec::from_iter(dotted.split('.').filter(|step| !step.is_empty() && *step != "*"));
    let is_published = model.as_ref().is_some_and(|model| model.field_at(&written_path).is_some());
    // None if only the earlier release has what was asked for.
    let in_schema = match today.as_ref().map(|today| Topic::find(&today.naming, dotted).map(|found| (today, found))) {
        Some(Err(_)) if is_published => None,
        None if !is_published && !written_path.is_empty() => {
            return Err(Diagnostic::new(format!("{} is no property of {type_name}", text::quoted(dotted))).into());
        }
        found => found.transpose()?,
    };
    let path = in_schema.as_ref().map_or(&written_path, |(_, subject)| &subject.path);
    if options.json {
        let of_schema = || today.as_ref().map(|today| model::Resource::new(&today.naming, today.availability));
        let lacking = || Diagnostic::new(format!("only the earlier spec has {type_name}, so it has no model"));
        return json::text(type_name, model.clone().map(Ok).or_else(of_schema).ok_or_else(lacking)??, path);
    }

    let mut page = TextPage(String::new());
    page.line(0, &[&[&**type_name], &path[..]].concat().join("."));
    match (&in_schema, &model) {
        (Some((today, subject)), _) => describe(&mut page, &today.naming, today.availability, subject, depth.into()),
        (None, Some(model)) => kept::describe(&mut page, type_name.resource(), model, path, depth.into()),
        (None, None) => page.line(1, "Kept for earlier releases, in the spec alone"),
    }
    if is_left_out {
        page.section("In the outputs", ["Nothing, since `only-creatable` leaves this type out.".to_owned()]);
        return Ok(page.0);
    }
    page.section("In the spec", legacy::describe(type_name, today.as_ref(), build.earlier_spec(), path)?);
    for language in languages::among(&build.emit) {
        let code = model.as_ref().and_then(|model| language.describe(&scope, type_name, model, path));
        page.section(&format!("In {}", language.name()), code.iter().flat_map(|code| code.lines()).map(str::to_owned));
    }
    if let Some((today, subject)) = &in_schema {
        report(&mut page, &scope, &build, today.naming.view.resource, subject)?;
    }
    Ok(page.0)
}

/// Adds what today's schema says: the description, the regions, `Ref`, the type tree and the attributes.
fn describe(
    page: &mut TextPage,
    naming: &Naming<'_>,
    availability: &Availability,
    subject: &Topic<'_, '_>,
    depth: usize,
) {
    let view = &naming.view;
    page.description(subject.field.map_or(view.resource.root.description.as_deref(), |field| view.description(field)));
    if let Some(entry) = availability.types.get(naming.type_name()) {
        page.line(1, &format!("Regions: {}", regions::list(entry.regions.iter().map(String::as_str))));
    }
    if subject.path.is_empty() {
        let line = match view.ref_value() {
            Ref::PrimaryIdentifier { property } => format!("Ref: {property}, its primary identifier"),
            Ref::Exception { property } => format!("Ref: {property}, as the errata know"),
            Ref::Unknown => "Ref: unknown".to_owned(),
        };
        page.line(1, &line);
        if view.resource.cannot_be_created() {
            page.line(1, "No stack can create it, since it has no create handler");
        }
    }
    page.section("Type", tree::lines(naming, availability, subject, depth));
    let attributes = view.attributes.iter().filter(|attribute| attribute.is_listed && subject.covers(&attribute.name));
    let lines =
        attributes.map(|attribute| format!("{}: {}", attribute.name, tree::type_name(naming, attribute.field.ty)));
    page.section("Attributes", lines);
}

/// Builds the one type of `scope`, and adds the report's entries about the subject.
fn report(
    page: &mut TextPage,
    scope: &Scope<'_>,
    options: &BuildOptions,
    resource: &Resource,
    subject: &Topic<'_, '_>,
) -> Result<()> {
    let mut entries = Vec::new();
    outputs::begin(scope, options, &mut Output::default())?.run(&mut |more| entries.extend(more))?;
    let within = subject.field.map(|field| pointers_below(resource, &field.declarations));
    let is_relevant = |loss: &&Loss| {
        let parent = loss.pointer.rsplit_once('/').map_or("", |(parent, _)| parent);
        within.as_ref().is_none_or(|within| within.contains(&*loss.pointer) || within.contains(parent))
    };
    let is_kept = |loss: &&Loss| KEPT_CODES.iter().any(|kind| kind.explanation.code == loss.code);
    let (kept, lost): (Vec<_>, _) = entries.iter().filter(is_relevant).partition(is_kept);
    page.section("Kept for earlier releases", kept.iter().map(|loss| loss.message.clone()));
    page.section("What is lost", losses(lost));
    Ok(())
}

/// The JSON pointers of some nodes, and of every node that they contain or refer to.
fn pointers_below<'r>(resource: &'r Resource, nodes: &[&'r Node]) -> HashSet<&'r str> {
    let (mut pending, mut pointers) = (nodes.to_vec(), HashSet::default());
    while let Some(node) = pending.pop() {
        if pointers.insert(node.pointer.as_str()) {
            pending.extend(node.children().chain(resource.follow(node)));
        }
    }
    pointers
}

/// Formats report entries as lines. The most severe entries are printed in full, and the rest are counted by code.
fn losses(mut losses: Vec<&Loss>) -> Vec<String> {
    losses.sort_by_key(|loss| loss.severity);
    let (shown, others) = losses.split_at(losses.len().min(SHOWN_LOSSES));
    let mut counts = BTreeMap::<(Severity, &str), usize>::new();
    others.iter().for_each(|loss| *counts.entry((loss.severity, loss.code)).or_default() += 1);
    let spelled = shown.iter().map(|loss| format!("{} {}: {}", loss.code, loss.pointer, loss.message));
    let counted = counts.into_iter().map(|((_, code), count)| format!("{code}: {} more", text::thousands(count)));
    spelled.chain(counted).chain(losses.is_empty().then(|| "Nothing.".to_owned())).collect()
}

struct TextPage(String);

impl TextPage {
    fn line(&mut self, indent: usize, line: &str) {
        self.0.extend(["  ".repeat(indent).as_str(), &text::terminal(line), "\n"]);
    }

    /// Adds the first line of a description.
    fn description(&mut self, description: Option<&str>) {
        if let Some(first_line) = description.and_then(|text| text.lines().map(str::trim).find(|line| !line.is_empty()))
        {
            self.line(1, &text::abbreviate(first_line, 400));
        }
    }

    /// Adds a title and its lines, or nothing if there are no lines.
    fn section(&mut self, title: &str, lines: impl IntoIterator<Item = String>) {
        for (index, line) in lines.into_iter().enumerate() {
            if index == 0 {
                self.0.extend(["\n", title, "\n"]);
            }
            self.line(1, &line);
        }
    }
}
