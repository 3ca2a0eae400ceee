//! Writes a draft-07 JSON Schema of whole templates for editors, and the VS Code settings that use it.
//!
//! Each type of value becomes one definition. The definition accepts a literal or a call of an intrinsic function, and
//! applies itself again to both branches of `Fn::If`. The schema aims never to refuse what `validate` accepts, so a
//! keyword that it cannot state safely is left out and listed in the report.

mod calls;
mod codes;
mod dispatch;
mod hover;
mod names;
mod resource;
mod schema;
mod sections;
mod settings;

use crate::base::diagnostic::Result;
use crate::base::json_text::{JsonWriter, Lines};
use crate::base::sink::Sink;
use crate::emit::emitter::{Emitter, Scope, Subject};
use crate::ir::errata::Errata;
use crate::ir::loss::Loss;
use calls::Definitions;
pub(crate) use codes::CODES;
use names::SharedNames;

const SCHEMA_FILE: &str = "template.schema.json";

/// The emitter of the editor schema.
pub(crate) struct Editor<'r> {
    /// The sorted names of the resource types. A type's index in this list is the name of its definition.
    type_names: Vec<&'r str>,
    errata: &'static Errata,
}

impl<'r> Editor<'r> {
    pub fn new(scope: &Scope<'r>) -> Self {
        let type_names = scope.type_names.iter().filter(|name| !name.is_placeholder());
        Self { type_names: type_names.map(|&name| &**name).collect(), errata: scope.source.errata() }
    }
}

/// The schema file while it is being written.
pub(crate) struct EditorFile {
    json: JsonWriter,
    shared: SharedNames,
}

impl EditorFile {
    /// Writes definitions, one to a line. One without a name is left out if an equal one is already in the file.
    fn add(&mut self, definitions: Definitions, sink: &mut dyn Sink) -> Result<()> {
        let mut lines = Lines::new(0);
        for (name, definition) in definitions {
            if name.is_chosen() || self.shared.assign(&name, &definition) {
                lines.next(Some(name.as_str())).compact(&definition.schema(&name));
            }
        }
        self.json.extend(&lines, sink)
    }
}

/// The definitions of one resource type.
pub(crate) struct TypeDefinitions(Definitions);

impl Emitter for Editor<'_> {
    type Part = TypeDefinitions;
    type State = EditorFile;

    fn begin(&self, sink: &mut dyn Sink) -> Result<EditorFile> {
        let mut shared = calls::define();
        shared.extend(dispatch::define(&self.type_names, self.errata));
        let root = sections::define(&mut shared);
        let file = root.iter().fold(JsonWriter::new(SCHEMA_FILE), |file, (keyword, value)| file.value(keyword, value));
        // Draft 7 calls this `definitions`. Any name works in a `$ref`, and the later drafts' is a megabyte shorter.
        let mut file = EditorFile { json: file.object("$defs"), shared: SharedNames::default() };
        file.add(shared, sink)?;
        sink.add("vscode-settings.json", &settings::vscode(SCHEMA_FILE))?;
        Ok(file)
    }

    fn part(&self, Subject { naming, .. }: &Subject<'_>, losses: &mut Vec<Loss>) -> Result<TypeDefinitions> {
        let index = self.type_names.binary_search(&&**naming.type_name());
        Ok(TypeDefinitions(index.map(|index| resource::define(index, &naming.view, losses)).unwrap_or_default()))
    }

    fn write(&self, file: &mut EditorFile, definitions: TypeDefinitions, sink: &mut dyn Sink) -> Result<()> {
        file.add(definitions.0, sink)
    }

    fn finish(&self, file: EditorFile, sink: &mut dyn Sink) -> Result<()> {
        file.json.finish(sink)
    }
}
