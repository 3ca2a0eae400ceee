//! One version of a stack, evaluated with its parameter values.

use std::cell::RefCell;
use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use foldhash::HashMap;
use indexmap::IndexMap;

use super::noise;
use super::stacks::StackFile;
use crate::base::budget::Budget;
use crate::base::diagnostic::{Diagnostic, Result};
use crate::ir::errata::TemplateFacts;
use crate::template::evaluation::{Declarations, Function, Parameter, Resolver, Term};
use crate::template::limits::DEPLOYMENT_STEPS;
use crate::template::{Entry, UNKNOWN_TEXT, Value};

/// What one version of a stack is deployed with.
#[derive(Default, Clone)]
pub(super) struct Inputs {
    /// The texts of parameters and pseudo parameters. `None` stands for a value that is neither known nor the default.
    pub texts: HashMap<Arc<str>, Option<Term>>,
    pub region: Option<String>,
    /// The parameters that have `NoEcho` in either version of the stack.
    pub secrets: BTreeSet<Arc<str>>,
}

impl Inputs {
    /// The text that a parameter gets in a template, or `None` if that is unknown.
    pub fn text(&self, name: &str, declaration: Option<&Value>) -> Option<Term> {
        let default = || declaration.and_then(|declaration| Parameter(declaration).default()).map(Term::verbatim);
        let text = self.texts.get(name).cloned().unwrap_or_else(default)?;
        Some(if self.secrets.contains(name) { text.concealed() } else { text })
    }
}

/// A stack that does not exist is the default.
#[derive(Default)]
pub(super) struct Deployment<'s> {
    pub resources: IndexMap<Arc<str>, Resource<'s>>,
    /// Each output, which is absent where its condition is false.
    pub outputs: IndexMap<Arc<str>, Term>,
    /// Each parameter's declaration, with what it is given as `Value`.
    pub parameters: IndexMap<Arc<str>, Term>,
    /// The other sections.
    pub sections: IndexMap<Arc<str>, Term>,
    /// The names of the mappings in which a `NoEcho` parameter chooses an entry.
    pub secret_mappings: BTreeSet<Arc<str>>,
    /// The names of the macros whose work is unknown.
    pub macros: BTreeSet<String>,
}

pub(super) struct Resource<'s> {
    pub type_name: Arc<str>,
    /// The test under which the resource exists.
    pub exists: Term,
    pub properties: Term,
    /// The object of the other keys that a change set looks at, such as `Metadata` and `DeletionPolicy`.
    pub attributes: Term,
    /// The object of `DependsOn` and `Condition`, which change no resource by themselves.
    pub wiring: Term,
    pub nested: Option<&'s StackFile>,
}

impl Resource<'_> {
    pub fn terms(&self) -> [&Term; 3] {
        [&self.exists, &self.properties, &self.attributes]
    }
}

impl<'s> Deployment<'s> {
    pub fn new(file: &'s StackFile, inputs: &Inputs, ignores_assets: bool) -> Result<Self> {
        let (template, steps) = (&file.template, Budget::new(DEPLOYMENT_STEPS));
        template.readable()?;
        let Some(written) = template.root() else { return Ok(Self::default()) };
        let declared: HashMap<&str, &Value> =
            written.section("Parameters").iter().map(|entry| (&*entry.key, &entry.value)).collect();
        let texts = |name: &str| inputs.text(name, declared.get(name).copied());

        let declarations = Declarations::new(written);
        let before_loops = Resolver::new(declarations.evaluator(inputs.region.as_deref(), &steps), &texts);
        let placeholders = RefCell::default();
        let items =
            |collection: &Value| Some(loop_items(&before_loops.resolve(collection), &mut placeholders.borrow_mut()));
        let mut root = template.root_for_deployment(&items)?.into_owned();
        let placeholders = placeholders.take();
        noise::remove(&mut root, ignores_assets);

        let declarations = Declarations::new(&root);
        let resolver = Resolver::new(declarations.evaluator(inputs.region.as_deref(), &steps), &texts);
        // The other sections are compared for any deployment, so that a snapshot test sees each edit of them.
        let without_values = Resolver::new(declarations.evaluator(None, &steps), &|_| None);
        let mut deployment =
            Self { macros: macros(&root), secret_mappings: secret_mappings(&root, &resolver), ..Self::default() };
        for Entry { key: section, value, .. } in root.entries() {
            let entries = value.entries().iter();
            let others = match &**section {
                "Resources" => {
                    let (typed, others): (Vec<_>, _) = entries.partition(|entry| entry.value.get("Type").is_some());
                    let resource = |entry: &Entry| (entry.key.clone(), resource(entry, file, &resolver, &placeholders));
                    deployment.resources = typed.into_iter().map(resource).collect();
                    Term::object(others.iter().map(|entry| (entry.key.clone(), resolver.resolve(&entry.value))))
                }
                "Outputs" => {
                    deployment.outputs =
                        entries.map(|entry| (entry.key.clone(), output(&entry.value, &resolver))).collect();
                    continue;
                }
                "Parameters" => {
                    deployment.parameters =
                        entries.map(|entry| (entry.key.clone(), parameter(entry, inputs))).collect();
                    continue;
                }
                "AWSTemplateFormatVersion" => continue,
                "Conditions" => {
                    Term::object(entries.map(|entry| (entry.key.clone(), without_values.test(&entry.value))))
                }
                "Transform" => Term::list(value.one_or_many().iter().map(Term::verbatim)),
                _ => without_values.resolve(value),
            };
            if others != Term::object([]) {
                deployment.sections.insert(section.clone(), others);
            }
        }
        if steps.is_spent() {
            return Err(Diagnostic::in_file(
                &template.name,
                "its functions and conditions are too complex to evaluate",
            )
            .into());
        }
        Ok(deployment)
    }
}

/// The text that stands for each unknown or secret item of a loop, with the items that it stands for.
type Placeholders = BTreeMap<Arc<str>, Vec<Term>>;

/// The items of a loop. An unknown or secret item gets a placeholder that names the parameters behind it.
fn loop_items(collection: &Term, placeholders: &mut Placeholders) -> Vec<Arc<str>> {
    let text = |item: &Term| match item.known_text() {
        Some(text) if !item.holds_secret() => text.into(),
        _ => {
            let placeholder = Arc::<str>::from(format!("{UNKNOWN_TEXT}{}", Vec::from_iter(item.inputs()).join("")));
            placeholders.entry(placeholder.clone()).or_default().push(item.clone());
            placeholder
        }
    };
    let items = collection.items().filter(|_| !collection.is_hidden()).unwrap_or(std::slice::from_ref(collection));
    items.iter().map(text).collect()
}

/// The test under which the loops make a resource. If its logical id has a placeholder, that is an unknown of the items
/// behind it, so that a change of the items may add or remove the resource.
fn looped(id: &str, placeholders: &Placeholders) -> Term {
    if !id.contains(UNKNOWN_TEXT) {
        return Term::boolean(true);
    }
    let items =
        placeholders.iter().filter(|(placeholder, _)| id.contains(&***placeholder)).flat_map(|(_, items)| items);
    Term::call(Function::Other("Fn::ForEach".into()), vec![Term::list(items.cloned())])
}

fn exists(entry: &Value, resolver: &Resolver<'_, '_>) -> Term {
    entry.get("Condition").map_or_else(|| Term::boolean(true), |name| resolver.condition(name))
}

/// The object of an entry's keys, without those in `skipped` and without empty objects.
fn other_keys(entry: &Value, skipped: &[&str], resolver: &Resolver<'_, '_>) -> Term {
    let kept = entry.entries().iter().filter(|entry| !skipped.contains(&&*entry.key) && !entry.value.is_empty_object());
    Term::object(kept.map(|entry| (entry.key.clone(), resolver.resolve(&entry.value))))
}

fn resource<'s>(
    Entry { key: id, value, .. }: &Entry,
    file: &'s StackFile,
    resolver: &Resolver<'_, '_>,
    placeholders: &Placeholders,
) -> Resource<'s> {
    let resolved = |key| value.get(key).map_or_else(Term::absent, |value| resolver.resolve(value));
    let depends_on = resolved("DependsOn");
    let mut awaited = depends_on.items().unwrap_or(std::slice::from_ref(&depends_on)).to_vec();
    awaited.sort_by(|one, other| one.text().cmp(&other.text()));
    awaited.dedup();
    let awaited = Some(Term::list(awaited)).filter(|list| *list != Term::list([])).unwrap_or_else(Term::absent);
    let or_empty = |properties: &Term| if properties.is_absent() { Term::object([]) } else { properties.clone() };
    Resource {
        type_name: value.get("Type").and_then(Value::text).unwrap_or_default().into(),
        exists: exists(value, resolver).and(&looped(id, placeholders)),
        properties: or_empty(&resolved("Properties")),
        attributes: other_keys(value, &["Type", "Properties", "Condition", "DependsOn"], resolver),
        wiring: Term::object([("DependsOn".into(), awaited), ("Condition".into(), resolved("Condition"))]),
        nested: file.nested.get(id).map(Arc::as_ref),
    }
}

fn output(entry: &Value, resolver: &Resolver<'_, '_>) -> Term {
    Term::choice(&exists(entry, resolver), other_keys(entry, &["Condition"], resolver), Term::absent())
}

fn parameter(Entry { key: name, value, .. }: &Entry, inputs: &Inputs) -> Term {
    let setting = |entry: &Entry| {
        let is_secret = inputs.secrets.contains(name) && matches!(&*entry.key, "Default" | "AllowedValues");
        (
            entry.key.clone(),
            if is_secret { Term::verbatim(&entry.value).concealed() } else { Term::verbatim(&entry.value) },
        )
    };
    let text = inputs.text(name, Some(value)).unwrap_or_else(|| Term::input(name, Vec::new()));
    Term::object(value.entries().iter().map(setting).chain([("Value".into(), text)]))
}

fn secret_mappings(root: &Value, resolver: &Resolver<'_, '_>) -> BTreeSet<Arc<str>> {
    let mut names = BTreeSet::new();
    for arguments in root.all().filter_map(|value| value.argument_of("Fn::FindInMap")?.list()) {
        if arguments.iter().take(3).any(|key| resolver.resolve(key).holds_secret()) {
            match arguments[0].text() {
                Some(name) => names.extend([name.into()]),
                None => return root.section("Mappings").iter().map(|mapping| mapping.key.clone()).collect(),
            }
        }
    }
    names
}

/// The names of the users' macros that a template calls, and `AWS::Include` if it includes a file.
fn macros(root: &Value) -> BTreeSet<String> {
    let calls = root.get("Transform").into_iter().chain(root.all().filter_map(|value| value.get("Fn::Transform")));
    let names = calls.flat_map(Value::one_or_many).filter_map(|call| call.get("Name").unwrap_or(call).text());
    names.filter(|name| !TemplateFacts::builtin().transforms.contains_key(*name)).map(str::to_owned).collect()
}
