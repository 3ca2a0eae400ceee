//! The `type` keyword: which JSON types a schema accepts, and which other types CloudFormation converts to them.

use super::judge::SchemaJudge;
use super::ruling::{ValueRuling, distance};
use crate::ir::errata::ErrataRule;
use crate::ir::{IdentifierKinds, JsonType, Node};
use crate::template::check::identifiers;
use crate::template::check::logic::When;
use crate::template::codes;
use crate::template::document::{Kind, Scalar, ScalarType, Value};
use crate::template::finding::{Fault, enumerate, quote};
use crate::template::grammar::Returns;

/// A set of JSON types, with one bit for each.
#[derive(Clone, Copy, PartialEq, Default)]
pub(super) struct Kinds(u8);

impl Kinds {
    fn of(types: &[JsonType]) -> Self {
        let bit = |ty| 1 << ty as u8;
        let integers = if types.contains(&JsonType::Number) { bit(JsonType::Integer) } else { 0 };
        Self(types.iter().fold(integers, |bits, &ty| bits | bit(ty)))
    }

    /// The types that all the nodes allow, or `None` if no node has a `type`. A `type` beside a `$ref` is ignored.
    pub fn declared(parts: &[&Node]) -> Option<Self> {
        let is_typed = |part: &&&Node| part.reference.is_none() && !part.types().is_empty();
        let stated = || parts.iter().filter(is_typed).map(|part| Self::of(part.types()));
        // Contradictory types would allow no value at all. No author means that, so any of the stated types passes.
        let common = stated().reduce(|left, right| Self(left.0 & right.0))?;
        if common.0 == 0 { stated().reduce(Self::union) } else { Some(common) }
    }

    pub fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    pub fn has(self, ty: JsonType) -> bool {
        self.0 & 1 << ty as u8 != 0
    }

    fn has_scalar(self) -> bool {
        [JsonType::String, JsonType::Integer, JsonType::Boolean].into_iter().any(|ty| self.has(ty))
    }

    /// Whether the scalar has one of these types without any conversion.
    pub fn takes_as_is(self, scalar: &Scalar) -> bool {
        match scalar.ty {
            ScalarType::String => self.has(JsonType::String),
            ScalarType::Boolean => self.has(JsonType::Boolean),
            ScalarType::Number => self.has(JsonType::Number) || (self.has(JsonType::Integer) && !has_fraction(scalar)),
        }
    }

    fn takes_converted(self, scalar: &Scalar) -> bool {
        self.has(JsonType::String)
            || (scalar.is_deferred() && self.has_scalar())
            || (self.has(JsonType::Boolean) && scalar.boolean().is_some())
            || (self.has(JsonType::Integer) && scalar.integer().is_some())
            || (self.has(JsonType::Number) && scalar.number().is_some())
    }

    fn describe(self) -> String {
        let names = JsonType::ALL.into_iter().filter(|&ty| self.has(ty)).filter_map(|ty| match ty {
            JsonType::String => Some("a string"),
            JsonType::Integer => (!self.has(JsonType::Number)).then_some("an integer"),
            JsonType::Number => Some("a number"),
            JsonType::Boolean => Some("a boolean"),
            JsonType::Array => Some("a list"),
            JsonType::Object => Some("an object"),
            JsonType::Null => Some("null"),
        });
        enumerate(names.map(str::to_owned), "or")
    }
}

pub(super) fn takes_objects(parts: &[&Node]) -> bool {
    Kinds::declared(parts).is_none_or(|kinds| kinds.has(JsonType::Object))
}

fn has_fraction(scalar: &Scalar) -> bool {
    scalar.number().is_some_and(|number| number.fract() != 0.0)
}

impl<'t> SchemaJudge<'t> {
    /// The types that the nodes accept, or `None` if they accept any type.
    pub(super) fn expected(&self, parts: &[&Node]) -> Option<Kinds> {
        if self.is_undescribed(parts) {
            return None;
        }
        Kinds::declared(parts).or_else(|| {
            // `properties` without `type` implies an object. In a union's branch it does not, as the parent may allow
            // more.
            let has_members = |part: &&Node| part.fields().next().is_some() || part.key_patterns().next().is_some();
            let is_plain =
                self.trials == 0 && !self.is_by_transform && parts.iter().all(|part| part.combinators.is_empty());
            (is_plain && parts.iter().any(has_members)).then(|| Kinds::of(&[JsonType::Object]))
        })
    }

    /// Whether the nodes describe a closed object without properties. Older schemas use that as a placeholder for a
    /// type that they do not describe.
    pub(super) fn is_undescribed(&self, parts: &[&Node]) -> bool {
        let is_bare = |part: &&Node| part.children().next().is_none();
        self.schema.handlers.is_none()
            && parts.iter().any(|part| part.is_closed())
            && parts.iter().all(is_bare)
            && !self.is_root(parts)
            && self.view.is_some_and(|view| view.errata.has_rule(ErrataRule::EmptyObjectIsUndescribed))
    }

    pub(super) fn has_right_kind(&mut self, value: &Value, parts: &[&Node], ruling: &mut ValueRuling) -> bool {
        if parts.iter().any(|part| part.is_false()) {
            let fault = Fault::error(codes::VALUE_NOT_ALLOWED, value.place, "the schema allows no value here");
            self.fail(ruling, distance::CONSTRAINT, fault);
            return false;
        }
        let Some(kinds) = self.expected(parts) else { return true };
        let fits = match &value.kind {
            Kind::Null => kinds.has(JsonType::Null),
            Kind::List(_) => kinds.has(JsonType::Array),
            Kind::Object(_) => kinds.has(JsonType::Object),
            Kind::Scalar(scalar) if kinds.takes_as_is(scalar) => true,
            Kind::Scalar(scalar) if kinds.takes_converted(scalar) => {
                self.doubt(ruling, When::ALWAYS);
                true
            }
            Kind::Scalar(scalar) if scalar.ty == ScalarType::Number && kinds.has(JsonType::Integer) => {
                let fault = self.wrong_kind(value, kinds).excused("CloudFormation may drop the fraction");
                self.fail(ruling, distance::SLIGHT, fault);
                true
            }
            Kind::Scalar(_) => false,
        };
        if !fits {
            self.refuse_kind(value, kinds, ruling);
        }
        fits
    }

    /// Judges a function call by the type of its result.
    pub(super) fn result(&mut self, value: &Value, parts: &[&'t Node], ruling: &mut ValueRuling) {
        let returns = self.context.scope.returns(value);
        let kinds = self.expected(parts);
        let fits = kinds.is_none_or(|kinds| match returns {
            Returns::Scalar | Returns::Boolean => kinds.has_scalar(),
            Returns::List | Returns::OtherList => kinds.has(JsonType::Array),
            Returns::Object => kinds.has(JsonType::Object),
            Returns::Any => true,
        });
        let items: Vec<&Node> = parts.iter().filter_map(|part| part.items.as_deref()).collect();
        let items = self.spell_out(&items);
        let taken = || IdentifierKinds::of_nodes(self.schema, &[parts, &items].concat());
        let clash = self.view.filter(|_| fits).and_then(|_| identifiers::clash(self.context, value, taken));
        match (kinds, self.expected(&items)) {
            (Some(kinds), _) if !fits => self.refuse_kind(value, kinds, ruling),
            (_, Some(item)) if returns == Returns::List && !item.has_scalar() => {
                let message = format!("expected each item to be {}, found {}", item.describe(), self.found(value));
                self.fail(ruling, distance::CONSTRAINT, Fault::error(codes::WRONG_TYPE, value.place, message));
            }
            _ if let Some(fault) = clash => self.fail(ruling, distance::CONSTRAINT, fault),
            // The result is certain to pass only if it is a string and the schema takes any string.
            _ if returns == Returns::Scalar
                && kinds.is_none_or(|kinds| kinds.has(JsonType::String))
                && parts.iter().all(|part| part.constraints.is_empty()) => {}
            _ => self.doubt(ruling, When::ALWAYS),
        }
    }

    pub(super) fn refuse_kind(&mut self, value: &Value, kinds: Kinds, ruling: &mut ValueRuling) {
        self.fail(ruling, distance::TYPE, self.wrong_kind(value, kinds));
        ruling.distance = ruling.distance.max(distance::TYPE);
    }

    fn wrong_kind(&self, value: &Value, kinds: Kinds) -> Fault {
        let hint = match &value.kind {
            Kind::Null => Some("give a value or remove the key".to_owned()),
            Kind::Object(entries) if entries.len() > 1 => (entries.iter())
                .find(|entry| &*entry.key == "Ref" || entry.key.starts_with("Fn::"))
                .map(|entry| format!("{} must be the only key of its object", quote(&entry.key))),
            Kind::Scalar(_) | Kind::List(_) | Kind::Object(_) => None,
        };
        let message = format!("expected {}, found {}", kinds.describe(), self.found(value));
        Fault::error(codes::WRONG_TYPE, value.place, message).hint(hint)
    }

    /// Describes a value for a message, as in "a list from `Fn::Split`".
    pub(super) fn found(&self, value: &Value) -> String {
        let kind = match (&value.kind, self.context.scope.returns(value)) {
            (Kind::Null, _) => "null",
            (Kind::Scalar(scalar), _) => return quote(scalar.written.as_ref().unwrap_or(&scalar.text)),
            (_, Returns::List) if value.call().is_some() => "a list of strings",
            (_, Returns::List | Returns::OtherList) => "a list",
            (_, Returns::Scalar | Returns::Boolean) => "a string",
            (_, Returns::Object | Returns::Any) => "an object",
        };
        value.call().map_or_else(|| kind.to_owned(), |(name, _)| format!("{kind} from {}", quote(name)))
    }
}
