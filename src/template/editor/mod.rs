//! A draft-07 schema of whole templates, and the VS Code settings to use it with.
//!
//! Every type of value is one definition, which takes the value or a function, and holds both branches of `Fn::If` to
//! itself. The schema never refuses what `validate` accepts: a keyword that it cannot state safely is left out and
//! reported.

mod calls;
mod dispatch;
mod resource;
mod sections;
mod settings;

use rayon::prelude::*;

use crate::diagnostic::Explanation;
use crate::errata::Errata;
use crate::ir::Registry;
use crate::json_text;
use crate::loss::{Emitted, LossKind, Severity};
use crate::names::Model;

const SCHEMA_FILE: &str = "template.schema.json";

/// The report's codes for the editor schema.
pub(crate) static EDITOR_CODES: &[&LossKind] = &[&UNSTATED_PATTERN, &UNSTATED_KEYWORD];

static UNSTATED_PATTERN: LossKind = LossKind {
    severity: Severity::LostConstraint,
    explanation: Explanation {
        code: "editor-pattern",
        summary: "The editor schema leaves out a pattern that JavaScript would read differently from Java, or that \
                  could freeze an editor. `validate` enforces it.",
        example: "\"pattern\": \"^[\\\\p{L} ]+$\"\nThe editor takes any string.",
    },
};

static UNSTATED_KEYWORD: LossKind = LossKind {
    severity: Severity::LostConstraint,
    explanation: Explanation {
        code: "editor-keyword",
        summary: "The editor schema leaves out a keyword that editors lack, or whose verdict depends on conditions. \
                  `validate` enforces it.",
        example: "\"dependentExcluded\": { \"VpcId\": [\"SubnetId\"] }\nThe editor takes both keys, since one may be \
                  AWS::NoValue.",
    },
};

/// The entries of `definitions`, one a line. A registry has tens of thousands, so they are written as text.
#[derive(Default)]
struct Definitions(String);

impl Definitions {
    fn add(&mut self, name: &str, schema: &str) {
        self.0.extend([",\n\"", name, "\":", schema]);
    }
}

fn reference(name: &str) -> String {
    format!(r##"{{"$ref":"#/definitions/{name}"}}"##)
}

fn reference_value(name: &str) -> serde_json::Value {
    serde_json::json!({ "$ref": format!("#/definitions/{name}") })
}

pub(crate) fn emit_editor_schema(registry: &Registry, models: &[Model<'_>]) -> Emitted {
    let models: Vec<&Model> =
        models.iter().filter(|model| !Errata::builtin().is_placeholder(model.type_name())).collect();
    let (described, losses): (Vec<Definitions>, Vec<_>) =
        models.par_iter().enumerate().map(|(index, model)| resource::describe(&index.to_string(), &model.view)).unzip();

    let mut shared = Definitions::default();
    calls::define(&mut shared);
    let type_names: Vec<&str> = models.iter().map(|model| &**model.type_name()).collect();
    dispatch::define(&mut shared, &type_names, registry.errata());
    let root = json_text::compact(&sections::define(&mut shared));

    let parts = [&root[..root.len() - 1], r#","definitions":{"#, shared.0.trim_start_matches(',')];
    let parts: Vec<&str> = parts.into_iter().chain(described.iter().map(|it| &*it.0)).chain(["\n}}\n"]).collect();
    Emitted {
        files: vec![(SCHEMA_FILE.to_owned(), parts.concat()), ("vscode-settings.json".to_owned(), settings::vscode())],
        losses: losses.into_iter().flatten().collect(),
    }
}
