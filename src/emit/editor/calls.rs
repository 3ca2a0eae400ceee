//! Letting a function stand for a value, and the definitions that all types share.
//!
//! yaml-language-server shows a short-form tag to the schema as its bare argument, with the type that the settings
//! give the tag. That is `object`, so that it passes for a call. It is `null` where the argument needs other handling:
//! for `!If`, whose branches are checked, and for an object, whose keys are not those of a call.
//!
//! It also spoils a hover if every branch of an `anyOf` has the type and description of some schema that matched. An
//! empty description sets a branch apart.

use serde_json::json;

use super::{Definitions, reference, reference_value};

/// The keys that make an object's content unknowable.
pub(super) const MACRO_KEYS: &str = "^Fn::(Transform$|ForEach::)";

/// The functions that can give a kind of value. Each is a definition.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Calls {
    Scalar,
    List,
    Any,
}

impl Calls {
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "ScalarCall",
            Self::List => "ListCall",
            Self::Any => "Call",
        }
    }

    fn schema(self, name: &str) -> String {
        let (calls, own) = (reference(self.name()), reference(name));
        let branches = [r#"{"items":[{},"#, &own, ",", &own, "]}"].concat();
        let (start, short_form) = (r#"{"description":"","allOf":["#, r#"],"if":{"type":"null"},"then":"#);
        [start, &calls, short_form, &branches, r#","else":{"properties":{"Fn::If":"#, &branches, "}}}"].concat()
    }
}

impl Definitions {
    /// Defines a value that matches one of `literals`, none of which takes objects, or is a call. Editors complete
    /// values from `anyOf`, and not from `if`.
    pub(super) fn add_plain(&mut self, name: &str, literals: &str, calls: Calls) {
        self.add_joined(name, &[r#"{"anyOf":["#, literals, ",", &calls.schema(name), "]}"]);
    }

    /// Defines a value that is a call or else matches `literal`, which may take objects and so could take a call too.
    pub(super) fn add_object(&mut self, name: &str, literal: &str) {
        let (is_call, call) = (reference("IsCall"), Calls::Any.schema(name));
        self.add_joined(name, &[r#"{"if":"#, &is_call, r#","then":"#, &call, r#","else":"#, literal, "}"]);
    }
}

pub(super) fn define(definitions: &mut Definitions) {
    let text = |pattern: &str| json!({ "type": "string", "pattern": format!(r"{pattern}\{{\{{resolve:") });
    let single_key = json!({
        "minProperties": 1,
        "maxProperties": 1,
        "patternProperties": { "^(Ref$|Fn::)": true },
        "additionalProperties": false,
    });
    let is_call = json!({
        "if": { "type": "object" },
        "then": { "anyOf": [single_key, reference_value("HasMacro")] },
        "else": { "type": "null", "not": { "const": null } },
    });
    for (name, schema) in [
        ("HasMacro", json!({ "not": { "patternProperties": { MACRO_KEYS: false } } })),
        ("IsCall", is_call),
        ("HasNoCalls", json!({ "items": { "not": reference_value("IsCall") } })),
        // Naming the types would make editors suggest `true` and `false` for every string.
        ("BecomesText", json!({ "description": "", "not": { "type": ["string", "object", "array", "null"] } })),
        ("DeferredText", text("")),
        ("IntegerText", text(r"^\s*[-+]?[0-9][0-9_]*\s*$|")),
        ("NumberText", text(r"^\s*[-+]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*$|")),
        // Editors read YAML 1.2, in which `yes` and `off` are strings.
        ("BooleanText", text("^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$|")),
    ] {
        definitions.add(name, &schema.to_string());
    }
    for (name, ty) in [("String", "string"), ("Integer", "integer"), ("Number", "number"), ("Boolean", "boolean")] {
        definitions.add_plain(name, &format!(r#"{{"type":"{ty}"}},{}"#, reference(converted(ty))), Calls::Scalar);
    }
    let (any, string) = (reference("Any"), reference("String"));
    definitions.add_plain("Strings", &format!(r#"{{"type":"array","items":{string}}}"#), Calls::List);
    definitions.add_object("Any", &format!(r#"{{"items":{any},"additionalProperties":{any}}}"#));
    definitions.add_object("Object", &format!(r#"{{"type":"object","additionalProperties":{any}}}"#));
}

/// The definition of what else CloudFormation converts to a scalar of this type.
pub(super) fn converted(ty: &str) -> &'static str {
    match ty {
        "integer" => "IntegerText",
        "number" => "NumberText",
        "boolean" => "BooleanText",
        _ => "BecomesText",
    }
}
