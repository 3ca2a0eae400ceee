//! The expressions of a plan: a template's values and function calls, with their types decided.

use super::number::Float;
use crate::template::{Entry, Kind, Scalar, ScalarType, Value};

/// A value whose type has been decided. Type names refer to the model of the resource that holds the value.
pub(crate) enum Expr<'t> {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(Float<'t>),
    Text(&'t str),
    /// A number such as `8.0` or `3.10`, whose digits must be kept but which some language would print differently.
    Numeral(&'t str),
    /// A list in untyped JSON. Like an [`Object`](Self::Object), it may hold function calls.
    Array(Vec<Self>),
    Object(Vec<(&'t str, Self)>),
    /// A value of the enum `name`. The enum does not necessarily list the value.
    Variant {
        name: &'t str,
        value: &'t str,
    },
    List(Vec<Self>),
    Map(Vec<(&'t str, Self)>),
    Record(Record<'t>),
    Alternative {
        name: &'t str,
        index: usize,
        value: Box<Self>,
    },
    /// A value that does not fit the expected type, and is written as untyped JSON through the bindings' `raw`.
    Raw(Box<Self>),
    /// A function call, and the kind of value that is expected from it.
    Call(Box<Call<'t>>, Sort),
}

pub(crate) struct Record<'t> {
    /// The name of the record's type. It is empty for a resource's own properties.
    pub name: &'t str,
    pub members: Vec<RecordMember<'t>>,
}

pub(crate) struct RecordMember<'t> {
    pub key: &'t str,
    /// Which type the value has, among those that its field has had in earlier releases. `None` for a key that the
    /// record does not declare.
    pub version: Option<usize>,
    pub value: Expr<'t>,
}

/// The kind of value that a place expects or a function returns. Kinds are told apart only where some language needs
/// different code for them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sort {
    Any,
    Text,
    TextEnum,
    Integer,
    IntegerEnum,
    Number,
    Boolean,
    Texts,
    Other,
}

/// A logical id, and the index of the entry that has it. `entry` is `None` if the template does not declare the id.
#[derive(Clone, Copy)]
pub(crate) struct Name<'t> {
    pub id: &'t str,
    pub entry: Option<usize>,
}

pub(crate) enum Call<'t> {
    Ref(Name<'t>),
    /// A pseudo parameter, by its name without `AWS::`.
    Pseudo(&'t str),
    GetAtt(Name<'t>, &'t str),
    /// An `Fn::Sub` without a map of variables: each placeholder with the text before it, and then the text after the
    /// last placeholder.
    Interpolation(Vec<Gap<'t>>, String),
    If(Name<'t>, [Expr<'t>; 2]),
    /// An `Fn::FindInMap` on a named mapping. The arguments are the two keys, and optionally a default.
    FindInMap(Name<'t>, Vec<Expr<'t>>),
    Plain(Function, Vec<Expr<'t>>),
}

pub(crate) struct Gap<'t> {
    /// The text before the placeholder, with the escape `${!` decoded to `${`.
    pub before: String,
    /// The text between the placeholder's braces.
    pub name: &'t str,
    pub call: Call<'t>,
}

/// The intrinsic functions whose arguments are all plain values, and not the ids of entries.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Function {
    Base64,
    Cidr,
    FindInMap,
    GetAzs,
    ImportValue,
    Join,
    Length,
    RefAll,
    Select,
    Split,
    Sub,
    SubWith,
    ToJsonString,
    ValueOf,
    ValueOfAll,
}

/// A boolean expression in a condition or a rule.
pub(crate) enum Predicate<'t> {
    Condition(Name<'t>),
    And(Vec<Self>),
    Or(Vec<Self>),
    Not(Box<Self>),
    /// A function that compares two values, such as `Equals`. Its name is given without `Fn::`.
    Test(&'t str, [Expr<'t>; 2]),
    Raw(Expr<'t>),
}

impl<'t> Expr<'t> {
    /// Converts a value to untyped JSON, without treating anything in it as a function call.
    pub fn literal(value: &'t Value) -> Self {
        match &value.kind {
            Kind::Null => Self::Null,
            Kind::Scalar(scalar) => Self::as_written(scalar),
            Kind::List(items) => Self::Array(items.iter().map(Self::literal).collect()),
            Kind::Object(entries) => Self::Object(Self::literal_members(entries)),
        }
    }

    pub fn literal_members(entries: &'t [Entry]) -> Vec<(&'t str, Self)> {
        entries.iter().map(|entry| (&*entry.key, Self::literal(&entry.value))).collect()
    }

    fn as_written(scalar: &'t Scalar) -> Self {
        match scalar.ty {
            ScalarType::Boolean => Self::Boolean(scalar.boolean() == Some(true)),
            ScalarType::Number => match (scalar.text.parse::<i64>(), Float::of(&scalar.text)) {
                (Ok(integer), _) if integer.to_string() == *scalar.text => Self::Integer(integer),
                (_, Some(float)) if float.prints_as_written() => Self::Float(float),
                _ => Self::Numeral(&scalar.text),
            },
            ScalarType::String => Self::Text(&scalar.text),
        }
    }

    /// Converts a scalar to the given sort, if CloudFormation reads both forms alike, as it does `"80"` and `80`.
    pub fn scalar(value: &'t Value, sort: Sort) -> Option<Self> {
        let scalar = value.scalar()?;
        let is_exact = |number: &dyn ToString| scalar.ty == ScalarType::Number || number.to_string() == *scalar.text;
        let integer = || {
            let whole = scalar.number().filter(|number| number.fract() == 0.0 && number.abs() < 1e15);
            let integer = scalar.text.parse().ok().or(whole.map(|number| number as i64));
            integer.filter(|integer| is_exact(integer)).map(Self::Integer)
        };
        let float = || Float::of(&scalar.text).filter(|float| is_exact(&float.value)).map(Self::Float);
        match sort {
            Sort::Text | Sort::TextEnum => Some(match Self::as_written(scalar) {
                numeral @ Self::Numeral(_) => numeral,
                _ => Self::Text(&scalar.text),
            }),
            Sort::Integer | Sort::IntegerEnum => integer(),
            Sort::Number => integer().or_else(float),
            Sort::Boolean => scalar.boolean().map(Self::Boolean),
            Sort::Any => Some(Self::as_written(scalar)),
            Sort::Texts | Sort::Other => None,
        }
    }

    pub(crate) fn call(call: Call<'t>, wanted: Sort) -> Self {
        Self::Call(Box::new(call), wanted)
    }

    /// The expressions directly inside this one.
    pub fn parts(&self) -> Vec<&Self> {
        match self {
            Self::Null | Self::Boolean(_) | Self::Integer(_) | Self::Float(_) | Self::Text(_) => Vec::new(),
            Self::Numeral(_) | Self::Variant { .. } => Vec::new(),
            Self::Array(items) | Self::List(items) => items.iter().collect(),
            Self::Object(entries) | Self::Map(entries) => entries.iter().map(|(_, value)| value).collect(),
            Self::Record(record) => record.members.iter().map(|member| &member.value).collect(),
            Self::Alternative { value, .. } | Self::Raw(value) => vec![value],
            Self::Call(call, _) => match &**call {
                Call::Ref(_) | Call::Pseudo(_) | Call::GetAtt(..) | Call::Interpolation(..) => Vec::new(),
                Call::If(_, branches) => branches.iter().collect(),
                Call::FindInMap(_, arguments) | Call::Plain(_, arguments) => arguments.iter().collect(),
            },
        }
    }

    /// Whether this expression, or any expression inside it, passes the test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.holds(test))
    }
}
