//! The Rust printer of `convert`: writes a planned template as a module with `pub fn template()`.

mod calls;
mod entries;
mod literals;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::Result;
use crate::base::idents::Ident;
use crate::convert::layout::{Code, Family, Page, Style};
use crate::convert::plan::{Note, Plan};
use crate::convert::script::{Script, VariableNaming};
use crate::convert::{BINDINGS_FOLDER, Bindings};
use crate::ir::TypeName;
use crate::languages::rust::package::{self, Package};
use crate::languages::rust::plan::ModulePlan;
use crate::languages::rust::{FOLDER, idents};
use crate::languages::source::header;

const STYLE: Style = Style { indent: 4, longest_run: 60, opens_after_arguments: false, family: Family::Braces };

/// The variable that holds the template.
const STACK: &str = "stack";

/// The names of modules that are already in scope, under which no service can be imported.
const PRELUDE_MODULES: [&str; 4] = ["fns", "pseudo", "std", "v2"];

/// A resource type that the template uses, with its names in the bindings.
struct UsedType<'p> {
    plan: ModulePlan<'p>,
    /// The name under which the converted module imports the type's service.
    service: String,
}

struct Printer<'p> {
    plan: &'p Plan<'p>,
    classes: &'p BTreeMap<&'p TypeName, UsedType<'p>>,
    /// The type of the resource that is being printed.
    class: Option<&'p UsedType<'p>>,
    script: Script<'p>,
    crate_name: &'p str,
}

pub(super) fn print<'p>(plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
    if let Some(objection) = package::objection(bindings.name) {
        return Err(package::refusal(bindings.name, objection).into());
    }
    let package = Package::new(bindings.scope);
    let crate_name = bindings.name.replace('-', "_");
    // The vendor and the service of each import, by the name that the module uses for it.
    let mut services = BTreeMap::new();
    let classes = BTreeMap::from_iter(plan.typed()).into_iter().map(|(name, model)| {
        let place = package.place(name).expect("the scope has every type that has a model");
        let path = (place.vendor.text.as_str(), place.service.text.as_str());
        let is_free = !PRELUDE_MODULES.contains(&path.1) && path.1 != crate_name;
        let is_plain = is_free && services.get(path.1).is_none_or(|known| *known == path);
        let service = if is_plain { path.1.to_owned() } else { format!("{}_{}", path.0, path.1) };
        services.insert(service.clone(), path);
        (name, UsedType { plan: ModulePlan::new(name, model, place.clone()), service })
    });
    let classes = BTreeMap::from_iter(classes);

    // A variable cannot be called `null`, because `json!` would read that as JSON's null.
    let is_reserved = |name: &str| idents::is_keyword(name) || [STACK, "null"].contains(&name);
    let script = Script::new(plan, &VariableNaming { case: snake, is_reserved: &is_reserved });
    let mut printer = Printer { plan, classes: &classes, class: None, script, crate_name: &crate_name };
    plan.order.iter().for_each(|&entry| printer.entry(entry));

    let mut page = Page::new(&STYLE);
    let features = BTreeSet::from_iter(classes.values().map(|class| literals::string(&class.plan.place.feature)));
    let (Bindings { name, build_command, .. }, features) = (bindings, Vec::from_iter(features).join(", "));
    let build = format!("  {build_command} --emit rust -o {BINDINGS_FOLDER}");
    let dependency = format!("  {name} = {{ path = \"{BINDINGS_FOLDER}/{FOLDER}\", features = [{features}] }}");
    let setup = ["Generate the bindings, and add them to Cargo.toml:", "", &build, &dependency];
    header(&mut page, plan, file_name, &setup);
    let mut vendors = BTreeMap::<_, Vec<_>>::new();
    for (name, (vendor, service)) in &services {
        let import = if name == service { name.clone() } else { format!("{service} as {name}") };
        vendors.entry(vendor).or_default().push(import);
    }
    let mut imports = vec![format!("use {crate_name}::prelude::v2::*;")];
    for (vendor, names) in &vendors {
        imports.extend(names.chunks(6).map(|names| match names {
            [only] => format!("use {crate_name}::{vendor}::{only};"),
            several => format!("use {crate_name}::{vendor}::{{{}}};", several.join(", ")),
        }));
    }
    imports.sort();
    imports.into_iter().for_each(|import| page.line(0, import));
    page.blank_line();

    page.line(0, "pub fn template() -> Result<Template, Error> {");
    let mut top_level = plan.entries.iter().filter(|entry| entry.section.key().is_empty());
    let has_version = top_level.any(|entry| entry.id == "AWSTemplateFormatVersion");
    let is_changed = !has_version || !printer.script.is_empty();
    page.line(1, format!("let {}{STACK} = Template::new();", if is_changed { "mut " } else { "" }));
    if !has_version {
        let arguments = [literals::string("AWSTemplateFormatVersion").into(), "None".into()];
        page.line(1, Code::call(&format!("{STACK}.set_section"), arguments).before(";"));
    }
    let notes = printer.script.write(&mut page, 1, "let");
    page.blank_line();
    page.line(1, format!("Ok({STACK})"));
    page.line(0, "}");
    Ok((page.finish(), notes))
}

fn snake(words: &str) -> String {
    Ident::snake(idents::with_whole_words(words).as_deref().unwrap_or(words)).text
}
