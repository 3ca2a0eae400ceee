//! Works out which resources transforms add to a template, and how that changes the dependencies. The facts are in
//! `expansions.toml`.

use super::declared::{DeclaredResource, Dependencies, DependencyEdge};
use super::paths::values_at;
use crate::template::codes;
use crate::template::document::{Entry, Kind, UNKNOWN_TEXT, Value};
use crate::template::expansions::{self, ANY_TYPE, Expansion, Generates};
use crate::template::finding::{Fault, quote};
use crate::template::grammar::MODULE_SUFFIX;
use crate::template::names::{NamePattern, NameTable};

/// The most characters that CloudFormation allows in a logical id.
const LONGEST_ID: usize = 255;

/// Past this many resources, expansion stops and every name is accepted. CloudFormation allows only 500 resources.
const MOST_RESOURCES: usize = 50_000;

/// What [`declare`] found out besides the names of the generated resources.
#[derive(Default)]
pub(super) struct Generated {
    /// A fault for each resource of the template that has the logical id of a generated resource.
    pub clashes: Vec<Fault>,
    /// The generated resources whose ids are only partly known, each with the id of the resource that it depends on.
    followers: Vec<(NamePattern, String)>,
}

impl Generated {
    /// If `name` may be a generated resource whose id is only partly known, returns the resource that it depends on.
    pub fn source_of(&self, name: &str) -> Option<&str> {
        let matching = self.followers.iter().filter(|(pattern, _)| pattern.matches(name));
        matching.map(|(_, source)| source.as_str()).max_by_key(|source| source.len())
    }
}

/// A resource that a transform may expand. It is either declared in the template or generated itself.
#[derive(Clone, Copy)]
struct Expandable<'t> {
    type_name: &'t str,
    resource: Option<&'t Value>,
    properties: Option<&'t Value>,
}

/// One result of following a path from `expansions.toml` through a resource.
struct PathMatch<'t> {
    /// The keys that the `*` steps of the path matched, concatenated.
    key: String,
    value: Option<&'t Value>,
    /// False if the path led into a function or a macro, whose result is unknown.
    is_known: bool,
}

impl<'t> PathMatch<'t> {
    /// One result for each item, if the value is a list.
    fn items(self) -> Vec<Self> {
        let Some(items) = self.value.and_then(Value::list) else { return vec![self] };
        items.iter().map(|item| Self { key: self.key.clone(), value: Some(item), ..self }).collect()
    }
}

impl<'t> Expandable<'t> {
    fn of(resource: &'t Value) -> Self {
        let type_name = resource.type_name().unwrap_or_default();
        Self { type_name, resource: Some(resource), properties: resource.get("Properties") }
    }

    fn expansions(self) -> impl Iterator<Item = &'static Expansion> {
        let is_connected = self.resource.is_some_and(|resource| resource.get("Connectors").is_some());
        expansions::of(self.type_name).chain(expansions::of(ANY_TYPE).filter(move |_| is_connected))
    }

    /// The values at a path. Unless `kinds` is empty, only those whose `Type` is one of the kinds, or is unknown.
    fn find(self, path: &str, kinds: &[String]) -> Vec<PathMatch<'t>> {
        let mut found = find(if path.starts_with('/') { self.resource } else { self.properties }, path);
        found.retain(|found| {
            let kind = found.value.and_then(kind_of);
            kinds.is_empty() || kind.is_none_or(|kind| kinds.iter().any(|listed| listed == kind))
        });
        found
    }
}

/// The `Type` of an object, or the text of a scalar.
fn kind_of(value: &Value) -> Option<&str> {
    value.get("Type").unwrap_or(value).text()
}

fn find<'t>(start: Option<&'t Value>, path: &str) -> Vec<PathMatch<'t>> {
    let mut all = vec![PathMatch { key: String::new(), value: start, is_known: true }];
    for step in path.split('/').filter(|step| !step.is_empty()) {
        let mut next = Vec::new();
        for PathMatch { key, value, is_known } in all {
            let extended = |name: &str| if step == "*" { format!("{key}{}", id_part(Some(name))) } else { key.clone() };
            let is_computed = |value: &Value| value.call().is_some() || value.get("Fn::Transform").is_some();
            let is_open = !is_known || value.is_some_and(is_computed);
            next.extend(is_open.then(|| PathMatch { key: extended(UNKNOWN_TEXT), value: None, is_known: false }));
            let entries = value.filter(|value| value.call().is_none()).map(Value::entries).unwrap_or_default();
            let is_step = |entry: &&Entry| (step == "*" || *entry.key == *step) && !entry.value.is_no_value();
            let found =
                |entry: &'t Entry| PathMatch { key: extended(&entry.key), value: Some(&entry.value), is_known: true };
            next.extend(entries.iter().filter(is_step).map(found));
        }
        all = next;
    }
    all
}

/// Returns text that can go into a logical id unchanged. Transforms rewrite characters other than letters and digits in
/// their own ways, so any other text becomes [`UNKNOWN_TEXT`].
fn id_part(text: Option<&str>) -> &str {
    let is_plain = |text: &&str| text.len() <= LONGEST_ID && text.bytes().all(|byte| byte.is_ascii_alphanumeric());
    text.filter(is_plain).unwrap_or(UNKNOWN_TEXT)
}

/// Replaces the placeholders in a name from `expansions.toml`.
fn fill_in(name: &str, id: &str, key: &str, value: Option<&str>) -> String {
    let (initial, rest) = key.split_at(key.ceil_char_boundary(1));
    let stripped = value.map(|text| text.replace(['/', '-', '_', '.'], ""));
    name.replace('*', UNKNOWN_TEXT)
        .replace("{key}", key)
        .replace("{Key}", &(initial.to_uppercase() + &rest.to_lowercase()))
        .replace("{value}", id_part(value))
        .replace("{stripped}", id_part(stripped.as_deref()))
        .replace("{id}", id)
}

/// Whether a path leads to a value that is set under all conditions.
fn surely_has(start: Option<&Value>, path: &str) -> bool {
    find(start, path).iter().filter_map(|found| found.value).any(|value| !value.holds(&Value::is_no_value))
}

/// Adds to `resources` the logical ids that transforms and modules generate.
pub(super) fn declare<'t>(
    resources: &mut NameTable<'t, DeclaredResource<'t>>,
    root: &'t Value,
    is_transformed: bool,
) -> Generated {
    let mut generated = Generated::default();
    for Entry { key, value, .. } in root.section("Resources") {
        let source = Expandable::of(value);
        if source.type_name.ends_with(MODULE_SUFFIX) {
            resources.allow(NamePattern::Between(key.to_string(), String::new()));
        } else if is_transformed && key.len() <= LONGEST_ID {
            expand(resources, &mut generated, root, key, source);
        }
    }
    generated
}

fn expand<'t>(
    resources: &mut NameTable<'t, DeclaredResource<'t>>,
    generated: &mut Generated,
    root: &'t Value,
    id: &str,
    source: Expandable<'t>,
) {
    const MOST_FOLLOWERS: usize = 2000;
    for generates in source.expansions().flat_map(|expansion| &expansion.generates) {
        let Generates { names, at, kinds, unless, type_name, follows, always, needs } = generates;
        let mut found = Vec::from_iter(source.find(at, kinds).into_iter().flat_map(PathMatch::items));
        found.retain(|found| unless.as_ref().is_none_or(|path| !surely_has(found.value, path)));
        for (PathMatch { key, value, .. }, name) in found.iter().flat_map(|found| std::iter::repeat(found).zip(names)) {
            if resources.iter().len() > MOST_RESOURCES {
                return resources.allow(NamePattern::ANY);
            }
            let is_shared = !name.contains("{id}") && !name.contains("{value}");
            let name = fill_in(name, id, key, value.and_then(Value::text));
            let hashed = || name.strip_suffix("{hash}").map(|start| NamePattern::Hashed(start.to_owned()));
            if let Some(pattern) = NamePattern::of(name.trim_end_matches("{hash}")).or_else(hashed) {
                if *follows && generated.followers.len() < MOST_FOLLOWERS {
                    generated.followers.push((pattern.clone(), id.to_owned()));
                }
                resources.allow(pattern);
                continue;
            }
            let is_certain = || {
                let is_set = value.map_or(at.is_empty() && source.resource.is_some(), |value| {
                    !matches!(value.kind, Kind::Null)
                        && value.call().is_none()
                        && !matches!(value.text(), Some("" | "false"))
                });
                let has_kind = kinds.is_empty() || value.and_then(kind_of).is_some();
                let is_switched_off = |path: &String| {
                    value.is_some_and(|value| !values_at(value, path).is_empty()) || !find(*value, path).is_empty()
                };
                let has_needed = needs.as_ref().is_none_or(|path| surely_has(*value, path));
                *always && is_set && has_kind && has_needed && !unless.as_ref().is_some_and(is_switched_off)
            };
            if let Some(own) = resources.get(&name).and_then(|declared| declared.resource).filter(|_| is_certain()) {
                let message = format!("the transform generates a resource named {} for {}", quote(&name), quote(id));
                let hint = "rename one of the two".to_owned();
                generated.clashes.push(Fault::error(codes::DUPLICATE_KEY, own.place, message).hint(hint));
            }
            let declared = DeclaredResource {
                type_name: type_name.as_deref(),
                resource: None,
                condition: source.resource.and_then(|resource| resource.get("Condition")).filter(|_| !is_shared),
                follows: follows.then(|| id.to_owned()),
            };
            if let (true, Some(type_name)) = (resources.declare(name.clone(), declared), type_name) {
                let properties = globals_of(root, type_name);
                expand(resources, generated, root, &name, Expandable { type_name, resource: None, properties });
            }
        }
    }
}

/// The section of `Globals` that applies to resources of a type.
pub(super) fn globals_of<'t>(root: &'t Value, type_name: &str) -> Option<&'t Value> {
    let sections = root.get("Globals")?;
    sections.get(expansions::globals().find(|globals| globals.type_name == type_name)?.key)
}

/// The values in a resource that a transform moves to generated resources. The resource itself does not depend on what
/// they refer to.
pub(super) fn detached(resource: &Value) -> Vec<&Value> {
    let source = Expandable::of(resource);
    let paths = source.expansions().flat_map(|expansion| &expansion.detached);
    paths.flat_map(|path| source.find(path, &[])).filter_map(|found| found.value).collect()
}

/// Adds the dependencies that a transform creates: those of generated resources, and that of an event's source, such as
/// a bucket, on the function that it triggers.
pub(super) fn add_dependencies<'t>(
    resources: &'t NameTable<'t, DeclaredResource<'t>>,
    root: &'t Value,
    dependencies: &mut Dependencies<'t>,
) {
    // These dependencies are marked as implied, so that a cycle is reported at a reference that the author wrote.
    let mut implied = Vec::new();
    for Entry { key, value, .. } in root.section("Resources") {
        let source = Expandable::of(value);
        for trigger in source.expansions().flat_map(|expansion| &expansion.triggers) {
            for event in source.find(&trigger.at, &trigger.kinds).iter().filter_map(|found| found.value) {
                let target = match &find(Some(event), &trigger.target)[..] {
                    [] => trigger.default.as_deref(),
                    [found, ..] => found.value.and_then(|target| target.argument_of("Ref").unwrap_or(target).text()),
                };
                let Some((id, target)) = target.and_then(|id| Some((id, resources.get(id)?))) else { continue };
                let properties =
                    target.resource.map_or(globals_of(root, &trigger.type_name), |resource| resource.get("Properties"));
                if event.get("Type").and_then(Value::text).is_some()
                    && target.type_name == Some(&trigger.type_name)
                    && trigger.unless.iter().all(|path| find(properties, path).is_empty())
                {
                    implied.push((id, DependencyEdge::new(key, event.place)));
                }
            }
        }
    }
    for (id, declared) in resources.iter() {
        implied.extend(declared.follows.as_deref().map(|source| (id, DependencyEdge::new(source, root.place))));
    }
    for (id, dependency) in implied {
        dependencies.entry(id).or_default().push(DependencyEdge { is_implied: true, ..dependency });
    }
}
