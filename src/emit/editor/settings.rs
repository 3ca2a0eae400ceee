//! Writes `vscode-settings.json`.

use serde_json::json;

use crate::base::json_text;
use crate::ir::JsonType;
use crate::template::grammar::{self, Grammar};

/// The settings declare the short-form tags, and apply the schema in `schema_file` to files that look like templates.
pub(super) fn vscode(schema_file: &str) -> String {
    let grammar = Grammar::get();
    let mut tags = Vec::new();
    for name in grammar.functions.keys() {
        let argument = grammar.definition(name);
        let takes = |ty| argument.types().contains(&ty);
        // The module `calls` explains why a tag is declared with the type `object` or `null`.
        let forms = [
            ("scalar:object", takes(JsonType::String)),
            (if name == "Fn::If" { "sequence:null" } else { "sequence:object" }, takes(JsonType::Array)),
            ("mapping:null", takes(JsonType::Object) || !grammar::is_literal(argument)),
        ];
        let tag = name.trim_start_matches("Fn::");
        tags.extend(forms.iter().filter(|(_, applies)| *applies).map(|(form, _)| format!("!{tag} {form}")));
    }
    let globs = |extensions: &[&str]| -> Vec<String> {
        let stems = ["template", "*.template", "*.cfn"];
        stems.iter().flat_map(|stem| extensions.iter().map(move |extension| format!("{stem}.{extension}"))).collect()
    };
    let path = format!("./{schema_file}");
    json_text::pretty(&json!({
        "yaml.customTags": tags,
        "yaml.schemas": { &path: globs(&["yaml", "yml"]) },
        "json.schemas": [{ "fileMatch": globs(&["json"]), "url": path }],
    }))
}
