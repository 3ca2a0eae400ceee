//! Lets a call of an intrinsic function stand in for any value, and holds the definitions that all types share.
//!
//! Two habits of yaml-language-server shape these schemas.
//!
//! The server shows a short-form tag such as `!Ref` to the schema as its bare argument, with the JSON type that the
//! settings declare for the tag. Our settings declare `object`, so that the argument passes for a call. They declare
//! `null` where the argument needs other handling: for `!If`, whose branches are checked, and for a mapping, whose keys
//! are not those of a call.
//!
//! The server also garbles a hover if every branch of an `anyOf` has the same description as some schema that matched.
//! Giving one branch an empty description prevents that.

use serde_json::json;

use super::names::DefinitionName;
use super::schema::Keyword::{
    AdditionalProperties, AllOf, AnyOf, Description, Else, If, Items, ItemsByPosition, Properties, Then, Type,
};
use super::schema::{Schema, reference};
use crate::ir::JsonType;

/// Matches the keys of macros. An object with such a key may have any other keys once the macro has run.
pub(super) const MACRO_KEYS: &str = "^Fn::(Transform$|ForEach::)";

// The file refers to these definitions tens of thousands of times, so their names are abbreviated.
/// Accepts anything that is written as a call.
const IS_CALL: &str = "IC";
/// Accepts an object with one of the [`MACRO_KEYS`].
pub(super) const HAS_MACRO: &str = "HM";
/// Accepts a list of which no item is a call.
pub(super) const HAS_NO_CALLS: &str = "NC";
/// Accepts a number or a boolean, which CloudFormation converts to a string.
const BECOMES_TEXT: &str = "BT";
/// Accepts text with a dynamic reference.
pub(super) const DEFERRED_TEXT: &str = "DT";
/// Accepts a resource that may leave out `Properties` although its type requires some.
pub(super) const MAY_BE_EMPTY: &str = "ME";

/// Matches text that CloudFormation reads as a number.
const NUMBER: &str = r"\s*[-+]?([0-9][0-9_]*\.?[0-9]*|\.[0-9]+)([eE][-+]?[0-9]+)?\s*";

/// Which functions may stand in for a value, by what they return.
#[derive(Clone, Copy, PartialEq, Hash)]
pub(super) enum Calls {
    Scalar,
    List,
    Any,
}

impl Calls {
    /// The name of the definition that accepts these calls. Like the other common names, it is abbreviated to save space.
    pub fn name(self) -> &'static str {
        match self {
            Self::Scalar => "SC",
            Self::List => "LC",
            Self::Any => "C",
        }
    }

    /// Accepts these calls, and checks both branches of `Fn::If` and `!If` against the definition called `own`. The
    /// result must be stored at `path` within that definition, because it refers to a part of itself.
    fn schema(self, own: &DefinitionName, path: &str) -> Schema {
        let branches = ItemsByPosition(vec![Schema::default(), reference(own.clone()), reference(own.clone())]);
        let same_branches = reference(format!("{}/{path}/then", own.as_str()));
        Schema::from([
            AllOf(vec![reference(self.name())]),
            If([Type(JsonType::Null)].into()),
            Then([branches].into()),
            Else([Properties([("Fn::If".to_owned(), same_branches)].into())].into()),
        ])
    }
}

/// One entry of `$defs`, before the calls that it accepts are spelled out.
#[derive(Hash)]
pub(super) enum GrammarDefinition {
    /// A schema that is written as it is.
    Exact(Schema),
    /// A value that matches one of the schemas or is a call. None of the schemas may accept an object. This form uses
    /// `anyOf`, because editors suggest values from `anyOf` and not from `if`.
    PlainOrCall(Vec<Schema>, Calls),
    /// A value that is a call or else matches the schema. Calls are tested first, since they are objects too.
    ObjectOrCall(Schema),
}

impl GrammarDefinition {
    /// The whole schema, for a definition that is stored under `name`.
    pub fn schema(self, name: &DefinitionName) -> Schema {
        match self {
            Self::Exact(schema) => schema,
            Self::PlainOrCall(mut branches, calls) => {
                let mut call = calls.schema(name, &format!("anyOf/{}", branches.len()));
                call.0.insert(0, Description(String::new()));
                branches.push(call);
                [AnyOf(branches)].into()
            }
            Self::ObjectOrCall(literal) => {
                [If(reference(IS_CALL)), Then(Calls::Any.schema(name, "then")), Else(literal)].into()
            }
        }
    }
}

/// Definitions with their names, in the order in which they are written.
pub(super) type Definitions = Vec<(DefinitionName, GrammarDefinition)>;

/// The definitions that do not depend on the resource types or on the template grammar.
pub(super) fn define() -> Definitions {
    // Text with a dynamic reference always passes, because its value is known only at deployment.
    let text = |pattern: &str| json!({ "type": "string", "pattern": format!(r"{pattern}\{{\{{resolve:") });
    let single_key = json!({
        "minProperties": 1,
        "maxProperties": 1,
        "patternProperties": { "^(Ref$|Fn::)": true },
        "additionalProperties": false,
    });
    let is_call = json!({
        "if": { "type": "object" },
        "then": { "anyOf": [single_key, reference(HAS_MACRO)] },
        "else": { "type": "null", "not": { "const": null } },
    });
    let tests = [
        (HAS_MACRO, json!({ "not": { "patternProperties": { MACRO_KEYS: false } } })),
        // A resource with a condition may be a placeholder that is never created.
        (MAY_BE_EMPTY, json!({ "anyOf": [reference(HAS_MACRO), { "required": ["Condition"] }] })),
        (IS_CALL, is_call),
        (HAS_NO_CALLS, json!({ "items": { "not": reference(IS_CALL) } })),
        // Naming the two types would make editors suggest `true` and `false` for every string.
        (BECOMES_TEXT, json!({ "description": "", "not": { "type": ["string", "object", "array", "null"] } })),
        (DEFERRED_TEXT, text("")),
        ("IntegerText", text(r"^\s*[-+]?[0-9][0-9_]*\s*$|")),
        ("NumberText", text(&format!("^{NUMBER}$|"))),
        // An `enum` cannot list every spelling of a number, so it lets the unusual ones pass, such as `+7` and `1.50`.
        ("UnusualNumberText", text(&format!(r"^(?!-?(0|[1-9][0-9]*)(\.[0-9]*[1-9])?$){NUMBER}$|"))),
        // CloudFormation reads `yes` and `off` as booleans. Editors follow YAML 1.2, in which they are strings.
        ("BooleanText", text("^([Tt]rue|TRUE|[Ff]alse|FALSE|[Yy]es|YES|[Nn]o|NO|[Oo]n|ON|[Oo]ff|OFF)$|")),
    ];
    let mut definitions = Vec::from(tests.map(|(name, schema)| (name.into(), GrammarDefinition::Exact(schema.into()))));
    for scalar in [JsonType::String, JsonType::Integer, JsonType::Number, JsonType::Boolean] {
        let branches = vec![[Type(scalar)].into(), converted_to(scalar)];
        definitions.push((unconstrained(scalar), GrammarDefinition::PlainOrCall(branches, Calls::Scalar)));
    }
    let strings = vec![[Type(JsonType::Array), Items(reference("String"))].into()];
    let any_values = || AdditionalProperties(reference("Any"));
    definitions.extend([
        ("Strings".into(), GrammarDefinition::PlainOrCall(strings, Calls::List)),
        ("Any".into(), GrammarDefinition::ObjectOrCall([Items(reference("Any")), any_values()].into())),
        ("Object".into(), GrammarDefinition::ObjectOrCall([Type(JsonType::Object), any_values()].into())),
    ]);
    definitions
}

/// The name of the shared definition for a scalar of this type that has no constraints.
pub(super) fn unconstrained(scalar: JsonType) -> DefinitionName {
    heck::AsPascalCase(scalar.name()).to_string().into()
}

/// Accepts the values of other JSON types that CloudFormation converts to this scalar type, such as `"5"` for 5.
pub(super) fn converted_to(scalar: JsonType) -> Schema {
    reference(match scalar {
        JsonType::Integer => "IntegerText",
        JsonType::Number => "NumberText",
        JsonType::Boolean => "BooleanText",
        JsonType::String | JsonType::Array | JsonType::Object | JsonType::Null => BECOMES_TEXT,
    })
}
