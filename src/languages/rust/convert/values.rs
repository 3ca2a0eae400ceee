//! Values as arguments of setters, and as free JSON.

use super::{Class, Printer, literals};
use crate::convert::layout::Code;
use crate::convert::plan::{Expr, Float, Record};
use crate::languages::rust::idents::REST_SETTER;
use crate::languages::rust::items::{Body, Member, Struct};
use crate::languages::rust::plan::ROOT;
use crate::languages::rust::print::MOST_PARAMETERS;
use crate::languages::rust::types::{Layer, Leaf, RustType};

/// How deeply one `json!` may expand. It recurses for each key and item, and the compiler stops at 128.
const MOST_EXPANSIONS: usize = 96;

pub(super) fn text(content: &str) -> Code {
    literals::string(content).into()
}

/// Whether the digits are those of a whole number such as `8.0`, which Rust prints just so.
fn is_whole(digits: &str) -> bool {
    Float::of(digits).is_some_and(|float| float.is_whole_as_written())
}

/// At least how many macros expand inside each other for a value in `json!`.
fn expansions(expr: &Expr<'_>) -> usize {
    let per_part = if matches!(expr, Expr::Object(_)) { 3 } else { 2 };
    (1..).zip(expr.parts()).map(|(place, part)| place * per_part + 3 + expansions(part)).max().unwrap_or(2)
}

/// Whether two values surely have one Rust type, so that they can share an array.
fn is_same_type(one: &Expr<'_>, other: &Expr<'_>) -> bool {
    match (one, other) {
        (Expr::Alternative { index, value, .. }, Expr::Alternative { index: same, value: other, .. }) => {
            let is_large = |it: &Expr<'_>| matches!(it, Expr::Integer(number) if i32::try_from(*number).is_err());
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
    /// Something that converts to the type that is wanted of it.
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
                let Body::Enum(variants) = self.body(name) else { unreachable!("the model has an enum") };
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

    /// A `Json`.
    pub(super) fn json(&mut self, expr: &'p Expr<'p>) -> Code {
        match expr {
            Expr::Array(items) if expansions(expr) > MOST_EXPANSIONS => {
                Code::call("Json::from", [Code::group("vec![", items.iter().map(|item| self.json(item)), ']')])
            }
            Expr::Object(entries) if expansions(expr) > MOST_EXPANSIONS => {
                let pairs = entries.iter().map(|(key, value)| Code::call("", [text(key), self.json(value)]));
                Code::call("Json::from_iter", [Code::group("[", pairs, ']')])
            }
            _ => Code::macro_call("json!", self.in_json(expr)),
        }
    }

    fn in_json(&mut self, expr: &'p Expr<'p>) -> Code {
        match expr {
            Expr::Null => "null".into(),
            Expr::Numeral(digits) if is_whole(digits) => (*digits).into(),
            Expr::Array(items) => Code::group("[", items.iter().map(|item| self.in_json(item)), ']'),
            Expr::Object(entries) => {
                let entries = entries.iter().map(|(key, it)| self.in_json(it).after(literals::string(key) + ": "));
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

    /// The keys and values of a list of tags, if their struct can be made from those.
    fn pairs(&self, items: &'p [Expr<'p>]) -> Option<Vec<(&'p str, &'p Expr<'p>)>> {
        let pair = |item: &'p Expr<'p>| {
            let Expr::Record(Record { name, members }) = item else { return None };
            let given = |key| members.iter().find(|member| member.key == key).map(|member| &member.value);
            let (Expr::Text(key), value, 2) = (given("Key")?, given("Value")?, members.len()) else { return None };
            let is_plain = |key| {
                self.fields(name).fields.iter().any(|(it, member)| {
                    let is_first = it.field.later_types.is_empty() && it.field.since == 0;
                    it.key == key && is_first && member.ty.is(Leaf::String)
                })
            };
            let needs_more = self.fields(name).fields.iter().any(|(it, _)| it.is_bare() && given(it.key).is_none());
            (is_plain("Key") && is_plain("Value") && !needs_more).then_some((*key, value))
        };
        items.iter().map(pair).collect::<Option<Vec<_>>>().filter(|pairs| !pairs.is_empty())
    }

    /// The links of a chain that ends in `.build()`.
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

    /// The value alone where the union can be made from it, and else inside its variant.
    fn alternative(&mut self, name: &str, index: usize, value: &'p Expr<'p>) -> Code {
        let Body::Union(variants) = self.body(name) else { unreachable!("the model has a union") };
        let variant = &variants[index].1;
        // Unlike an `f64`, a union that holds one takes no integer for it.
        let code = match value {
            Expr::Integer(number) if variant.ty.is(Leaf::Number) => match i32::try_from(*number) {
                Ok(small) => format!("{small}.0").into(),
                Err(_) => return Code::call("fns::raw", [self.json(value)]),
            },
            _ => self.value(value),
        };
        let is_alone = |layer| {
            let is_rival = |it: &Member<'_>| self.layer(&it.ty) == Some(layer) || it.since != variant.since;
            variants.iter().filter(|(_, it)| is_rival(it)).count() == 1
        };
        let is_free = |it: &Member<'_>| it.ty.layers == [Layer::Map] && it.ty.leaf == Leaf::Json;
        let newtype = variant.ty.item().and_then(|name| match self.body(name) {
            Body::Newtype(inner) => Some((self.path(name), inner)),
            _ => None,
        });
        let literal = match self.layer(newtype.as_ref().map_or(&variant.ty, |(_, inner)| inner)) {
            None if variants.iter().filter(|(_, it)| it.ty == variant.ty).count() == 1 => return code,
            Some(Layer::List) if newtype.is_none() && is_alone(Layer::List) => return code,
            Some(Layer::Map) if is_free(variant) => return code,
            None if variant.ty.is(Leaf::String) => code.before(".to_owned()"),
            None => code,
            Some(Layer::List) => Code::call("List::from_iter", [code]),
            Some(Layer::Map) if let Expr::Object(entries) = value => {
                Code::call("Map::from_iter", [self.map(entries.iter().map(|(key, value)| (*key, value)).collect())])
            }
            Some(Layer::Map) => Code::call("Map::from_iter", [code]),
        };
        let literal = if let Some((path, _)) = newtype { Code::call(&path, [literal]) } else { literal };
        let literal = if variant.is_boxed { Code::call("Box::new", [literal]) } else { literal };
        Code::call(&format!("{}::{}", self.path(name), variant.name), [literal])
    }

    fn layer(&self, ty: &RustType<'_>) -> Option<Layer> {
        match ty.item().map(|name| self.body(name)) {
            Some(Body::Alias(ty)) => self.layer(ty),
            _ => ty.layers.first().copied(),
        }
    }

    fn class(&self) -> &'p Class<'p> {
        self.class.expect("only a resource's properties have named types")
    }

    fn body(&self, name: &str) -> &'p Body<'p> {
        &self.class().plan.items[name].body
    }

    fn fields(&self, name: &str) -> &'p Struct<'p> {
        let Body::Struct(fields) = self.body(name) else { unreachable!("the model has a record") };
        fields
    }

    fn path(&self, name: &str) -> String {
        let Class { plan, place, service } = self.class();
        match name {
            ROOT => format!("{service}::{}", plan.name(ROOT)),
            _ => format!("{service}::{}::{}", place.module.text, plan.name(name)),
        }
    }
}
