//! The values of a plan.

use super::number::Float;
use crate::template::{Kind, Scalar, ScalarType, Value};

/// A value with its type settled. Names of types are those of the model of the resource that it stands in.
pub(crate) enum Expr<'t> {
    Null,
    Boolean(bool),
    Integer(i64),
    Float(Float<'t>),
    Text(&'t str),
    /// A number such as `8.0` or `3.10` whose digits matter, and which some language would print with others.
    Numeral(&'t str),
    /// Free JSON, which may hold calls.
    Array(Vec<Self>),
    Object(Vec<(&'t str, Self)>),
    /// A value of an enum, which may not list it.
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
    /// Free JSON where a type is wanted that it does not have.
    Raw(Box<Self>),
    /// A function, and what is wanted of its result.
    Call(Box<Call<'t>>, Sort),
}

pub(crate) struct Record<'t> {
    /// Empty for a resource's own properties.
    pub name: &'t str,
    pub members: Vec<RecordMember<'t>>,
}

pub(crate) struct RecordMember<'t> {
    pub key: &'t str,
    /// Which of the types that its field has had. None for an open record's other keys.
    pub version: Option<usize>,
    pub value: Expr<'t>,
}

/// What a place wants or a function gives, as far as languages tell their expressions apart.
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

/// A logical id, and the entry that has it.
#[derive(Clone, Copy)]
pub(crate) struct Name<'t> {
    pub id: &'t str,
    pub entry: Option<usize>,
}

pub(crate) enum Call<'t> {
    Ref(Name<'t>),
    /// What follows `AWS::`.
    Pseudo(&'t str),
    GetAtt(Name<'t>, &'t str),
    /// An `Fn::Sub` without variables of its own: the text before each reference, and the text after the last.
    Interpolation(Vec<Gap<'t>>, String),
    If(Name<'t>, [Expr<'t>; 2]),
    /// The two keys, and perhaps a default.
    FindInMap(Name<'t>, Vec<Expr<'t>>),
    Plain(Function, Vec<Expr<'t>>),
}

pub(crate) struct Gap<'t> {
    /// With `${!` read as `${`.
    pub before: String,
    /// What stands between the braces.
    pub name: &'t str,
    pub call: Call<'t>,
}

/// The functions that are called with values alone.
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

/// What conditions and rules are made of.
pub(crate) enum Predicate<'t> {
    Condition(Name<'t>),
    And(Vec<Self>),
    Or(Vec<Self>),
    Not(Box<Self>),
    /// A function of two values, by what follows `Fn::`.
    Test(&'t str, [Expr<'t>; 2]),
    Raw(Expr<'t>),
}

impl<'t> Expr<'t> {
    /// A value as free JSON in which nothing is taken for a call.
    pub fn literal(value: &'t Value) -> Self {
        match &value.kind {
            Kind::Null => Self::Null,
            Kind::Scalar(scalar) => Self::as_written(scalar),
            Kind::List(items) => Self::Array(items.iter().map(Self::literal).collect()),
            Kind::Object(it) => Self::Object(it.iter().map(|it| (&*it.key, Self::literal(&it.value))).collect()),
        }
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

    /// A scalar as another sort of scalar, if CloudFormation reads both alike.
    pub fn scalar(value: &'t Value, sort: Sort) -> Option<Self> {
        let scalar = value.scalar()?;
        let is_exact = |number: &dyn ToString| scalar.ty == ScalarType::Number || number.to_string() == *scalar.text;
        let integer = || {
            let whole = || scalar.number().filter(|it| it.fract() == 0.0 && it.abs() < 1e15).map(|it| it as i64);
            scalar.text.parse().ok().or_else(whole).filter(|it: &i64| is_exact(it)).map(Self::Integer)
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

    /// The values that it is made of.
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

    /// Whether this value or any inside it passes the test.
    pub fn holds(&self, test: &impl Fn(&Self) -> bool) -> bool {
        test(self) || self.parts().into_iter().any(|part| part.holds(test))
    }
}
