//! A draft-07 schema of whole templates, and the VS Code settings to use it with.
//!
//! Every type of value is one definition, which takes the value or a function, and holds both branches of `Fn::If` to
//! itself. The schema never refuses what `validate` accepts: a keyword that it cannot state safely is left out and
//! reported.

mod calls;
mod codes;
mod dispatch;
mod hover;
mod resource;
mod sections;
mod settings;

use crate::base::diagnostic::Result;
use crate::base::json_text;
use crate::base::sink::Sink;
use crate::emit::emitter::{Emitter, Scope, Subject};
use crate::ir::errata::Errata;
use crate::ir::loss::Loss;
pub(crate) use codes::CODES;

const SCHEMA_FILE: &str = "template.schema.json";

/// The entries of `definitions`, one a line. A registry has tens of thousands, so they are written as text.
#[derive(Default)]
struct Definitions(String);

impl Definitions {
    fn add(&mut self, name: &str, schema: &str) {
        self.add_joined(name, &[schema]);
    }

    /// Takes a schema in pieces, since `format!` would allocate and grow a text for each definition.
    fn add_joined(&mut self, name: &str, pieces: &[&str]) {
        self.0.extend([",\n\"", name, "\":"].iter().chain(pieces).copied());
    }
}

fn reference(name: &str) -> String {
    [r##"{"$ref":"#/definitions/"##, name, r#""}"#].concat()
}

fn reference_value(name: &str) -> serde_json::Value {
    serde_json::json!({ "$ref": format!("#/definitions/{name}") })
}

/// The schema for one registry.
pub(crate) struct Editor<'r> {
    /// Sorted. A type's definitions are named after its index.
    type_names: Vec<&'r str>,
    errata: &'static Errata,
}

impl<'r> Editor<'r> {
    pub fn new(scope: &Scope<'r>) -> Self {
        let type_names = scope.type_names.iter().filter(|name| !Errata::builtin().is_placeholder(name));
        Self { type_names: type_names.map(|&name| &**name).collect(), errata: scope.source.errata() }
    }
}

impl Emitter for Editor<'_> {
    /// The resource's definitions.
    type Part = String;
    type State = ();

    fn begin(&self, sink: &mut dyn Sink) -> Result<()> {
        let mut shared = Definitions::default();
        calls::define(&mut shared);
        dispatch::define(&mut shared, &self.type_names, self.errata);
        let root = json_text::compact(&sections::define(&mut shared));

        let start = [&root[..root.len() - 1], r#","definitions":{"#, shared.0.trim_start_matches(',')];
        sink.append(SCHEMA_FILE, start.concat().as_bytes())?;
        sink.add("vscode-settings.json", &settings::vscode())
    }

    fn part(&self, Subject { naming, .. }: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<String> {
        let Ok(index) = self.type_names.binary_search(&&**naming.type_name()) else { return Ok(String::new()) };
        let (definitions, mut unstated) = resource::describe(&index.to_string(), &naming.view);
        losses.append(&mut unstated);
        Ok(definitions.0)
    }

    fn write(&self, (): &mut (), definitions: String, sink: &mut dyn Sink) -> Result<()> {
        sink.append(SCHEMA_FILE, definitions.as_bytes())
    }

    fn finish(&self, (): (), sink: &mut dyn Sink) -> Result<()> {
        sink.append(SCHEMA_FILE, b"\n}}\n")
    }
}
