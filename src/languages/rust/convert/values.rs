//! Prints values, both as the arguments of setters and as untyped JSON.

use super::{Printer, UsedType, literals};
use crate::convert::layout::Code;
use crate::convert::plan::{Expr, Float, Record};
use crate::languages::rust::idents::REST_SETTER;
use crate::languages::rust::items::{Collection, ItemBody, ItemMember, Struct, is_free_form};
use crate::languages::rust::plan::ROOT;
use crate::languages::rust::print::MOST_PARAMETERS;
use crate::model::Kind;

/// How deeply one `json!` may expand. It recurses for each key and item, and the compiler stops at 128.
const MOST_EXPANSIONS: usize = 96;

pub(super) fn text(content: &str) -> Code {
    literals::string(content).into()
}

/// Whether the digits are a whole number with a fraction, such as `8.0`, that Rust prints with the same digits.
fn is_whole(digits: &str) -> bool {
    Float::of(digits).is_some_and(|float| float.is_whole_as_written())
}

/// Estimates how deeply the compiler must expand macros for this value inside `json!`.
fn expansions(expr: &Expr<'_>) -> usize {
    let per_part = if matches!(expr, Expr::Object(_)) { 3 } else { 2 };
    (1..).zip(expr.parts()).map(|(place, part)| place * per_part + 3 + expansions(part)).max().unwrap_or(2)
}

/// Whether two values surely have one Rust type, so that they can share an array.
fn is_same_type(one: &Expr<'_>, other: &Expr<'_>) -> bool {
    match (one, other) {
        (Expr::Alternative { index, value, .. }, Expr::Alternative { index: same, value: other, .. }) => {
            let is_large = |expr: &Expr<'_>| matches!(expr, Expr::Integer(number) if i32::try_from(*number).is_err());
            index == same && is_same_type(value, other) && !is_large(value) && !is_large(other)
        }
        (Expr::Text(_), Expr::Text(_))
        | (Expr::Integer(_), Expr::Integer(_))
        | (Expr::Variant { .. }, Expr::Variant { .. })
        | (Expr::Record(_), Expr::Record(_))
        | (Expr::Object(_), Expr::Object(_)) => true,
        _ => false,
    }
}

impl<'p> Printer<'p> {
    /// Prints an expression that converts to the type that the plan expects in this place.
    pub(super) fn value(&mut self, expr: &'p Expr<'p>) -> Code {
        match expr {
            Expr::Boolean(truth) => truth.to_string().into(),
            Expr::Integer(number) => literals::integer(*number).into(),
            Expr::Float(number) => number.to_string().into(),
            Expr::Text(content) => text(content),
            Expr::Numeral(digits) if is_whole(digits) => format!("fns::raw({digits})").into(),
            Expr::Numeral(digits) => text(digits),
            Expr::Null | Expr::Array(_) | Expr::Object(_) => self.json(expr),
            Expr::Variant { name, value } => {
                let ItemBody::Enum(variants) = self.body(name) else { unreachable!("the model has an enum") };
                match variants.iter().find(|(_, listed)| listed.value == *value) {
                    Some((variant, _)) => format!("{}::{variant}", self.path(name)).into(),
                    None => Code::call(&format!("{}::from", self.path(name)), [text(value)]),
                }
            }
            Expr::List(items) if let Some(pairs) = self.pairs(items) => self.map(pairs),
            Expr::List(items) => {
                let is_array = !items.is_empty() && items.windows(2).all(|two| is_same_type(&two[0], &two[1]));
                Code::group(if is_array { "[" } else { "list![" }, self.values(items), ']')
            }
            Expr::Map(entries) => self.map(entries.iter().map(|(key, value)| (*key, value)).collect()),
            Expr::Record(record) => Code::chain(self.builder(record)),
            Expr::Alternative { name, index, value } => self.alternative(name, *index, value),
            Expr::Raw(json) => Code::call("fns::raw", [self.json(json)]),
            Expr::Call(call, wanted) => self.call(call, *wanted),
        }
    }

    pub(super) fn values(&mut self, exprs: &'p [Expr<'p>]) -> Vec<Code> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    /// Prints an expression of the type `Json`.
    pub(super) fn json(&mut self, expr: &'p Expr<'p>) -> Code {
        match expr {
            Expr::Array(items) if expansions(expr) > MOST_EXPANSIONS => self.json_from_items(items),
            Expr::Object(entries) if expansions(expr) > MOST_EXPANSIONS => {
                let pairs = entries.iter().map(|(key, value)| Code::call("", [text(key), self.json(value)]));
                Code::call("Json::from_iter", [Code::group("[", pairs, ']')])
            }
            _ => Code::macro_call("json!", self.in_json(expr)),
        }
    }

    /// A `Json` list that has a `json!` for each item, and none around them all.
    pub(super) fn json_from_items(&mut self, items: &'p [Expr<'p>]) -> Code {
        Code::call("Json::from", [Code::group("vec![", items.iter().map(|item| self.json(item)), ']')])
    }

    fn in_json(&mut self, expr: &'p Expr<'p>) -> Code {
        match expr {
            Expr::Null => "null".into(),
            Expr::Numeral(digits) if is_whole(digits) => (*digits).into(),
            Expr::Array(items) => Code::group("[", items.iter().map(|item| self.in_json(item)), ']'),
            Expr::Object(entries) => {
                let entries =
                    entries.iter().map(|(key, value)| self.in_json(value).after(literals::string(key) + ": "));
                Code::group("{", entries, '}')
            }
            Expr::Call(call, _) if let Some(variable) = self.variable_of(call) => variable.into(),
            other => self.value(other),
        }
    }

    fn map(&mut self, entries: Vec<(&str, &'p Expr<'p>)>) -> Code {
        let entries = entries.into_iter().map(|(key, value)| self.value(value).after(literals::string(key) + " => "));
        Code::group("map! {", entries, '}')
    }

    /// A list of tags as pairs of a key and a value. None unless the tags' struct can be made from such a pair.
    fn pairs(&self, items: &'p [Expr<'p>]) -> Option<Vec<(&'p str, &'p Expr<'p>)>> {
        let pair = |item: &'p Expr<'p>| {
            let Expr::Record(Record { name, members }) = item else { return None };
            let given = |key| members.iter().find(|member| member.key == key).map(|member| &member.value);
            let (Expr::Text(key), value, 2) = (given("Key")?, given("Value")?, members.len()) else { return None };
            let fields = &self.fields(name).fields;
            let originals = || fields.iter().filter(|(property, _)| property.field.later_types.is_empty());
            let is_plain = |key| {
                originals().any(|(property, member)| {
                    property.key == key && property.field.since == 0 && member.ty.kind == Kind::String
                })
            };
            let needs_more = fields.iter().any(|(property, _)| property.is_bare() && given(property.key).is_none());
            (is_plain("Key") && is_plain("Value") && !needs_more).then_some((*key, value))
        };
        items.iter().map(pair).collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty())
    }

    /// Prints a record as the calls of a method chain, from `builder()` to `.build()`.
    pub(super) fn builder(&mut self, record: &'p Record<'p>) -> Vec<Code> {
        let fields = &self.fields(record.name).fields;
        let required = fields.iter().take_while(|(property, _)| property.is_bare());
        let surplus = Vec::from_iter(required.skip(MOST_PARAMETERS).map(|(property, _)| property.key));
        let mut arguments = Vec::from_iter(surplus.iter().map(|_| Code::from("pseudo::no_value()")));
        let mut links = Vec::new();
        for member in &record.members {
            let value = self.value(&member.value);
            let Some(version) = member.version else {
                links.push(Code::call(&format!(".{REST_SETTER}"), [text(member.key), value]));
                continue;
            };
            if let Some(place) = surplus.iter().position(|key| *key == member.key && version == 0) {
                arguments[place] = value;
                continue;
            }
            let mut versions = fields.iter().filter(|(property, _)| property.key == member.key);
            let (_, field) = versions.nth(version).expect("a struct has a field for each type of an input");
            links.push(Code::call(&format!(".{}", field.name), [value]));
        }
        links.insert(0, Code::call(&format!("{}::builder", self.path(record.name)), arguments));
        links.push(".build()".into());
        links
    }

    /// Prints a value of a union: on its own where the bindings convert it to the union, and otherwise inside its
    /// variant.
    fn alternative(&mut self, name: &str, index: usize, value: &'p Expr<'p>) -> Code {
        let ItemBody::Union(variants) = self.body(name) else { unreachable!("the model has a union") };
        let variant = &variants[index].1;
        // A plain `f64` accepts an integer literal, but a union's `f64` variant does not.
        let code = match value {
            Expr::Integer(number) if variant.ty.kind == Kind::Number => match i32::try_from(*number) {
                Ok(small) => format!("{small}.0").into(),
                Err(_) => return Code::call("fns::raw", [self.json(value)]),
            },
            _ => self.value(value),
        };
        let plan = &self.class().plan;
        let is_alone = |collection| {
            let is_rival =
                |other: &ItemMember<'_>| plan.collection(other.ty) == Some(collection) || other.since != variant.since;
            variants.iter().filter(|(_, other)| is_rival(other)).count() == 1
        };
        let newtype = variant.ty.name().and_then(|name| match self.body(name) {
            ItemBody::Newtype(inner) => Some((self.path(name), inner)),
            _ => None,
        });
        let spelled = plan.spell(variant.ty);
        let literal = match plan.collection(newtype.as_ref().map_or(variant.ty, |(_, inner)| inner)) {
            None if variants.iter().filter(|(_, other)| plan.spell(other.ty) == spelled).count() == 1 => return code,
            Some(Collection::List) if newtype.is_none() && is_alone(Collection::List) => return code,
            Some(Collection::Map) if is_free_form(variant.ty) => return code,
            None if variant.ty.kind == Kind::String => code.before(".to_owned()"),
            None => code,
            Some(Collection::List) => Code::call("List::from_iter", [code]),
            Some(Collection::Map) if let Expr::Object(entries) = value => {
                Code::call("Map::from_iter", [self.map(entries.iter().map(|(key, value)| (*key, value)).collect())])
            }
            Some(Collection::Map) => Code::call("Map::from_iter", [code]),
        };
        let literal = if let Some((path, _)) = newtype { Code::call(&path, [literal]) } else { literal };
        let literal = if variant.is_boxed { Code::call("Box::new", [literal]) } else { literal };
        Code::call(&format!("{}::{}", self.path(name), variant.name), [literal])
    }

    fn class(&self) -> &'p UsedType<'p> {
        self.class.expect("only a resource's properties have named types")
    }

    fn body(&self, name: &str) -> &'p ItemBody<'p> {
        &self.class().plan.items[name].body
    }

    fn fields(&self, name: &str) -> &'p Struct<'p> {
        let ItemBody::Struct(fields) = self.body(name) else { unreachable!("the model has a record") };
        fields
    }

    fn path(&self, name: &str) -> String {
        let UsedType { plan, service } = self.class();
        match name {
            ROOT => format!("{service}::{}", plan.name(ROOT)),
            _ => format!("{service}::{}::{}", plan.place.module.text, plan.name(name)),
        }
    }
}
