//! Lays out the crate: the module path of each resource type, the module tree and the copied runtime.

use std::collections::BTreeMap;
use std::fmt::Write;

use super::idents::{self, Role};
use super::{FOLDER, features};
use crate::base::diagnostic::Diagnostic;
use crate::base::idents::{Ident, Namespace, Wish};
use crate::base::sink::File;
use crate::base::text;
use crate::emit::Scope;
use crate::ir::TypeName;
use crate::ir::errata::Errata;
use crate::languages::source::MARKER;

/// Lists source files to copy into the crate, each as its path below the crate's `src` and its text.
macro_rules! copies {
    ($($from:literal => $to:literal: $($name:literal)*;)*) => {
        &[$($((concat!($to, $name), include_str!(concat!($from, $name, ".rs")))),*),*]
    };
}

/// The runtime, and the files of cfnforge itself that the runtime needs too.
const HAND_WRITTEN: &[(&str, &str)] = copies! {
    "runtime/" => "runtime/":
        "check/circles" "check/identifiers" "check/mod" "check/names" "collections" "condition" "convert" "document"
        "entry" "error" "expr" "facts" "fns" "interpolation" "macros" "mod" "numerals" "origin" "overrides" "parameter"
        "parse" "policies" "pseudo" "read" "record" "resource" "sections" "spelling" "tags" "template" "text" "value"
        "yaml";
    "../../base/yaml/" => "yaml_rules/": "events" "guard" "malformed" "mod" "plain_scalar" "short_tag" "write";
    "../../ir/" => "": "identifier_kind";
};

/// The crate's name as the runtime's doctests spell it. The copy gets the name that the user chose.
const USUAL_NAME: &str = "cfn_resources";

/// The crates that the bindings and their doctests refer to. The bindings cannot have one of these names.
pub(super) const OTHER_CRATES: [&str; 10] =
    ["alloc", "core", "indexmap", "libyaml_safer", "proc_macro", "serde", "serde_core", "serde_json", "std", "test"];

/// Turns rustfmt off. `cargo fmt --all` would otherwise format the crate, and `build --check` would find it changed.
const RUSTFMT: &str = "disable_all_formatting = true\n";

const CRATE_DOCS: &str = "\
//! Write, read and edit CloudFormation templates with names and types checked by the compiler.
//!
//! Each service is a module behind a cargo feature named `vendor-service`; the feature `all` enables every one. A
//! resource type is a struct whose name starts with `Cfn`, and the types of its properties are in the module beside
//! it. Start at [`Template`]. [`IntoValue`] says what may be given for a property, [`fns`] has the intrinsic
//! functions, and [`Property`] reads and changes a field. The feature `yaml` adds `Template::from_yaml` and
//! `Template::to_yaml`.
//!
//! These pages show only the services whose features were on when they were built. `cargo doc --open` shows yours.
";

const SHARED_FEATURE_DOCS: &str = "//!\n//! Some services have no feature of their own. The feature `others` enables them, and the README lists them.\n";

const CRATE_ITEMS: &str = "#![forbid(unsafe_code)]\n#![recursion_limit = \"1024\"]\n\nmod identifier_kind;\n\
    #[macro_use]\nmod runtime;\n#[cfg(feature = \"yaml\")]\nmod yaml_rules;\n\npub use runtime::*;\n";

/// The lints that generated modules would set off. The schemas decide the names and shapes that they complain of.
const ALLOWED_LINTS: &str = "\
#[allow(deprecated, non_camel_case_types, non_snake_case, rustdoc::bare_urls)]
#[allow(clippy::doc_nested_refdefs, clippy::enum_variant_names, clippy::large_enum_variant, clippy::module_inception)]
#[allow(clippy::new_ret_no_self, clippy::should_implement_trait, clippy::too_many_arguments, clippy::type_complexity)]
#[allow(clippy::self_named_constructors, clippy::wrong_self_convention)]
";

/// The module path, the struct name and the cargo feature of a resource type.
#[derive(Clone)]
pub(super) struct CratePath {
    pub feature: String,
    pub vendor: Ident,
    pub service: Ident,
    pub module: Ident,
    pub type_name: Ident,
}

impl CratePath {
    /// The paths of the types of one service. Each type comes with its generation, which settles conflicts.
    fn of_service(names: &[(&TypeName, u32)], scope: &Scope<'_>) -> Vec<Self> {
        let grant = |role, wish: fn(&str) -> Ident| {
            let wishes = names.iter().map(|&(name, since)| {
                // Only the name of a `Custom::` type can contain punctuation.
                let own =
                    if name.is_custom() { Ident::pascal(name.resource()).text } else { name.resource().to_owned() };
                let word = format!("{own}{}", if name.is_module() { "Module" } else { "" });
                Wish::new(name, wish(&word), since)
            });
            Namespace::new(role).grant(wishes)
        };
        let modules = grant(Role::Module, Ident::snake);
        let structs = grant(Role::Type, |name| Ident::plain(format!("Cfn{}", Ident::capitalized(name).text)));
        let places = names.iter().zip(modules).zip(structs).map(|(((name, _), module), type_name)| {
            let (vendor, service) = vendor_and_service(name);
            let legal = |role, name| Namespace::new(role).grant_one(Ident::plain(name));
            let (vendor, service) = (legal(Role::Vendor, vendor), legal(Role::Module, service));
            Self { feature: features::of(name, scope), vendor, service, module, type_name }
        });
        places.collect()
    }

    /// The attribute that compiles an item only if the type's feature is on.
    fn gate(&self) -> String {
        format!("#[cfg(feature = \"{}\")]", self.feature)
    }

    pub fn service_path(&self) -> String {
        format!("{}::{}", self.vendor.text, self.service.text)
    }

    pub fn path(&self) -> String {
        format!("{}::{}::{}", self.service_path(), self.module.text, self.type_name.text)
    }

    pub fn file(&self) -> String {
        format!("{FOLDER}/src/{}/{}/{}.rs", self.vendor.text, self.service.text, self.module.text)
    }
}

fn vendor_and_service(name: &TypeName) -> (String, String) {
    (name.vendor().to_lowercase(), name.service().to_lowercase())
}

/// The types of one service, sorted by name. The list is never empty.
type Service<'r> = Vec<(&'r TypeName, CratePath)>;

/// The layout of the whole crate.
pub(super) struct Package<'r> {
    /// Sorted by vendor and service.
    services: Vec<Service<'r>>,
    errata: &'static Errata,
}

impl<'r> Package<'r> {
    pub fn new(scope: &Scope<'r>) -> Self {
        let mut by_service = BTreeMap::<_, Vec<_>>::new();
        for (type_name, since) in scope.modelled() {
            by_service.entry(vendor_and_service(type_name)).or_default().push((type_name, since));
        }
        let placed = |names: Vec<(&'r TypeName, u32)>| {
            names.iter().map(|&(name, _)| name).zip(CratePath::of_service(&names, scope)).collect()
        };
        Self { services: by_service.into_values().map(placed).collect(), errata: scope.source.errata() }
    }

    pub fn place(&self, name: &TypeName) -> Option<&CratePath> {
        self.services.iter().flatten().find(|(own, _)| *own == name).map(|(_, place)| place)
    }

    /// All files of the crate except the README and the modules of the resource types.
    pub fn files(&self, crate_name: &str, manifest: &str) -> Vec<File> {
        let source = |path: &str, text: &str| (format!("{FOLDER}/src/{path}.rs"), format!("{MARKER}\n\n{text}"));
        let own_name = crate_name.replace('-', "_");
        let toml =
            |name, text: &str| (format!("{FOLDER}/{name}.toml"), format!("{}\n\n{text}", MARKER.replace("//", "#")));
        let mut files = vec![toml("Cargo", manifest), toml("rustfmt", RUSTFMT), source("lib", &self.root())];
        files.extend(HAND_WRITTEN.iter().map(|&(path, text)| {
            // The feature exists only in the generated crate. In this repository the module is always compiled.
            let gate = if path == "runtime/yaml" { "#![cfg(feature = \"yaml\")]\n" } else { "" };
            source(path, &[gate, &text.replace(USUAL_NAME, &own_name)].concat())
        }));
        for services in self.vendors() {
            let vendor = &services[0][0].1.vendor.text;
            files.push(source(&format!("{vendor}/mod"), &vendor_module(services)));
            for service in services {
                let path = format!("{vendor}/{}/mod", service[0].1.service.text);
                files.push(source(&path, &service_module(service, self.errata)));
            }
        }
        files
    }

    fn vendors(&self) -> impl Iterator<Item = &[Service<'r>]> {
        self.services.chunk_by(|a, b| a[0].1.vendor.text == b[0].1.vendor.text)
    }

    fn root(&self) -> String {
        let has_shared = self.services.iter().any(|service| service[0].1.feature == features::SHARED);
        let mut text = format!("{CRATE_DOCS}{}\n{CRATE_ITEMS}", if has_shared { SHARED_FEATURE_DOCS } else { "" });
        for services in self.vendors() {
            let _ = write!(text, "\n{ALLOWED_LINTS}#[rustfmt::skip]\npub mod {};\n", services[0][0].1.vendor.text);
        }
        let rows = |table: &str| {
            let row = |place: &CratePath| format!("    {}\n    {}::{table},\n", place.gate(), place.service_path());
            String::from_iter(self.services.iter().map(|service| row(&service[0].1)))
        };
        let _ = writeln!(text, "\nconst SERVICES: &[&[runtime::KnownType]] = &[\n{}];", rows("TYPES"));
        text + &format!("\nstatic FACTS: &[&[runtime::Facts]] = &[\n{}];\n", rows("FACTS"))
    }
}

fn vendor_module(services: &[Service<'_>]) -> String {
    let mut text = format!("//! The services of `{}`, each behind its feature.\n", services[0][0].0.vendor());
    for place in services.iter().map(|service| &service[0].1) {
        let _ = write!(text, "\n{}\npub mod {};\n", place.gate(), place.service.text);
    }
    text
}

fn service_module(service: &Service<'_>, errata: &Errata) -> String {
    let (name, feature) = (service[0].0, &service[0].1.feature);
    let prefix = if name.is_custom() { name.vendor().to_owned() } else { [name.vendor(), name.service()].join("::") };
    let mut text = format!("//! `{prefix}`, with the feature `{feature}`.\n\n");
    text.extend(service.iter().map(|(_, place)| format!("pub mod {};\n", place.module.text)));
    text.push('\n');
    let export = |place: &CratePath| format!("pub use self::{}::{};\n", place.module.text, place.type_name.text);
    text.extend(service.iter().map(|(_, place)| export(place)));
    text.push_str("\npub(crate) const TYPES: &[crate::runtime::KnownType] = &[\n");
    for &(name, ref place) in service {
        for name in std::iter::once(&**name).chain(errata.prefixes_served_by(name)) {
            let _ = writeln!(text, "    ({name:?}, crate::runtime::read_as::<{}>),", place.type_name.text);
        }
    }
    text.push_str("];\n\npub(crate) const FACTS: &[crate::runtime::Facts] = &[\n");
    text.extend(service.iter().map(|(_, place)| format!("    {}::FACTS,\n", place.type_name.text)));
    text + "];\n"
}

/// Why the bindings cannot be compiled under this name. None if they can.
pub(super) fn objection(name: &str) -> Option<&'static str> {
    let is_legal = name.starts_with(|first: char| first.is_ascii_alphabetic())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || b"-_".contains(&byte));
    match name.replace('-', "_").as_str() {
        _ if !is_legal => Some("a crate's name is a letter followed by letters, digits, `-` and `_`"),
        word if idents::is_keyword(word) => Some("it is a Rust keyword"),
        word if OTHER_CRATES.contains(&word) => Some("the bindings use a crate of that name"),
        _ => None,
    }
}

pub(super) fn refusal(name: &str, objection: &str) -> Diagnostic {
    let hint = "`name` under [package.rust] in cfnforge.toml names the crate alone".to_owned();
    Diagnostic::new(format!("{} cannot name the bindings crate: {objection}", text::quoted(name)))
        .hint(name.starts_with('@').then_some(hint))
}
