//! A plan as a Rust module.

mod calls;
mod entries;
mod literals;
mod values;

use std::collections::{BTreeMap, BTreeSet};

use crate::base::diagnostic::Result;
use crate::base::idents::Ident;
use crate::convert::layout::{Code, Page, Style};
use crate::convert::plan::{Body, Demands, Note, Plan};
use crate::convert::script::{Naming, Script};
use crate::convert::{BINDINGS_FOLDER, Bindings};
use crate::ir::TypeName;
use crate::languages::rust::package::{CratePath, Package};
use crate::languages::rust::{self as emitted, idents};

pub(super) const DEMANDS: Demands =
    Demands { enforces_rules: false, adds_transforms: false, guesses_alternatives: false };

const STYLE: Style = Style { indent: 4, longest_run: 60, opens_after_arguments: false };

/// The variable that holds the template.
const STACK: &str = "stack";

/// The modules that the prelude brings.
const PRELUDE_MODULES: [&str; 4] = ["fns", "pseudo", "std", "v2"];

/// A resource type as the crate has it.
struct Class<'p> {
    plan: emitted::plan::Plan<'p>,
    place: &'p CratePath,
    /// What the module calls its service's.
    service: String,
}

struct Printer<'p> {
    plan: &'p Plan<'p>,
    classes: &'p BTreeMap<&'p TypeName, Class<'p>>,
    /// That of the resource that is being printed.
    class: Option<&'p Class<'p>>,
    script: Script<'p>,
    crate_name: &'p str,
}

pub(super) fn print<'p>(plan: &'p Plan<'p>, file_name: &str, bindings: &Bindings<'_>) -> Result<(String, Vec<Note>)> {
    let package = Package::new(bindings.name, bindings.scope)?;
    let crate_name = bindings.name.replace('-', "_");
    // By the name that the module uses: the vendor and the service.
    let mut services = BTreeMap::new();
    let classes = BTreeMap::from_iter(plan.typed()).into_iter().map(|(name, model)| {
        let place = package.place(name).expect("the scope has every type that has a model");
        let path = (place.vendor.text.as_str(), place.service.text.as_str());
        let is_free = !PRELUDE_MODULES.contains(&path.1) && path.1 != crate_name;
        let is_plain = is_free && services.get(path.1).is_none_or(|known| *known == path);
        let service = if is_plain { path.1.to_owned() } else { format!("{}_{}", path.0, path.1) };
        services.insert(service.clone(), path);
        (name, Class { plan: emitted::plan::Plan::new(name, model, &place.type_name), place, service })
    });
    let classes = BTreeMap::from_iter(classes);

    // To `json!`, `null` is no variable.
    let is_reserved = |name: &str| idents::is_keyword(name) || [STACK, "null"].contains(&name);
    let script = Script::new(plan, &Naming { case: snake, is_reserved: &is_reserved });
    let mut printer = Printer { plan, classes: &classes, class: None, script, crate_name: &crate_name };
    plan.order.iter().for_each(|&entry| printer.entry(entry));

    let mut page = Page::new(&STYLE);
    let features = BTreeSet::from_iter(classes.values().map(|class| literals::string(&class.place.feature)));
    header(&mut page, plan, file_name, bindings, Vec::from_iter(features).join(", "));
    let mut vendors = BTreeMap::<_, Vec<_>>::new();
    for (name, (vendor, service)) in &services {
        vendors.entry(vendor).or_default().push(if name == service {
            name.clone()
        } else {
            format!("{service} as {name}")
        });
    }
    let mut imports = vec![format!("use {crate_name}::prelude::v2::*;")];
    imports.extend(vendors.iter().flat_map(|(vendor, names)| names.chunks(6).map(move |names| (vendor, names))).map(
        |(vendor, names)| match names {
            [only] => format!("use {crate_name}::{vendor}::{only};"),
            several => format!("use {crate_name}::{vendor}::{{{}}};", several.join(", ")),
        },
    ));
    imports.sort();
    imports.into_iter().for_each(|import| page.line(0, import));
    page.blank_line();

    page.line(0, "pub fn template() -> Result<Template, Error> {");
    let has_version = plan.entries.iter().any(|it| it.id == "AWSTemplateFormatVersion" && is_top(&it.body));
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

fn is_top(body: &Body<'_>) -> bool {
    matches!(body, Body::FormatVersion(_) | Body::Section(_))
}

fn snake(words: &str) -> String {
    Ident::snake(idents::with_whole_words(words).as_deref().unwrap_or(words)).text
}

fn header(page: &mut Page, plan: &Plan<'_>, file_name: &str, bindings: &Bindings<'_>, features: String) {
    let Bindings { name, build_command, .. } = bindings;
    page.comment(
        0,
        &format!("Converted from {file_name} by cfnforge. Generate the bindings, and add them to Cargo.toml:"),
    );
    page.comment(0, "");
    page.comment(0, &format!("  {build_command} --emit rust -o {BINDINGS_FOLDER}"));
    page.comment(
        0,
        &format!("  {name} = {{ path = \"{BINDINGS_FOLDER}/{}\", features = [{features}] }}", emitted::FOLDER),
    );
    page.blank_line();
    if !plan.comments.is_empty() {
        plan.comments.iter().for_each(|comment| page.comment(0, comment));
        page.blank_line();
    }
}
