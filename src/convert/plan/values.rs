//! Fits each value to the type that the schema expects. A value that does not fit is written untyped, and as little as
//! possible around it loses its type.

use std::sync::LazyLock;

use super::context::{Misfit, TemplateContext};
use super::entry::{Note, Override};
use super::expr::{Expr, Record, RecordMember, Sort};
use super::number::Float;
use crate::base::text;
use crate::model::{self, Constraint, Field, Kind as ModelKind, Shape, Type};
use crate::template::{Entry, Kind, LOOP_PREFIX, ScalarType, Value};

pub(super) static ANY: LazyLock<Type> = LazyLock::new(|| ModelKind::Any.into());
pub(super) static TEXT: LazyLock<Type> = LazyLock::new(|| ModelKind::String.into());
pub(super) static INTEGER: LazyLock<Type> = LazyLock::new(|| ModelKind::Integer.into());
pub(super) static TEXTS: LazyLock<Type> = LazyLock::new(|| ModelKind::List { items: TEXT.clone().into() }.into());

/// Plans the values of one entry.
pub(super) struct Fitter<'c, 't> {
    pub context: &'c TemplateContext<'t>,
    /// The model of the resource whose properties are being planned.
    pub model: Option<&'t model::Resource>,
    pub notes: Vec<Note>,
    /// The indexes of the entries that this entry refers to.
    pub needs: Vec<usize>,
    pub overrides: Vec<Override<'t>>,
    /// Whether untyped JSON here reaches a service that tells numbers from strings, as a state machine's definition
    /// does.
    pub is_in_document: bool,
    path: Vec<String>,
    /// Whether the current value is inside a function call, where an override's path cannot reach it.
    is_computed: bool,
    /// Whether the current type is one of several that are being tried. A value that does not fit then fails, and is
    /// not written untyped.
    is_trial: bool,
}

/// Whether a key starts with `Fn::`, even if its object has other keys and so is not a call.
pub(super) fn is_function_key(key: &str) -> bool {
    key.starts_with("Fn::")
}

pub(super) fn has_function_key(entries: &[Entry]) -> bool {
    entries.iter().any(|entry| is_function_key(&entry.key))
}

/// Whether a key can be part of an override's path. The CDK's `addOverride` ignores some keys, and clears an object
/// when it meets a function's key.
pub(super) fn is_step(key: &str) -> bool {
    !is_function_key(key) && !matches!(key, "" | "Ref" | "__proto__" | "constructor" | "prototype")
}

impl<'c, 't> Fitter<'c, 't> {
    pub fn new(context: &'c TemplateContext<'t>) -> Self {
        let (notes, needs, overrides, path) = Default::default();
        Self {
            context,
            model: None,
            notes,
            needs,
            overrides,
            is_in_document: false,
            path,
            is_computed: false,
            is_trial: false,
        }
    }

    /// Adds a note about the value at the current path. `predicate` is the rest of the sentence.
    pub fn note(&mut self, value: &Value, predicate: &str) {
        let subject = if self.path.is_empty() { "a value".to_owned() } else { text::quoted(&self.path.join(".")) };
        self.notes.push(Note { span: value.place.span, message: format!("{subject} {predicate}") });
    }

    pub fn under<R>(&mut self, step: impl ToString, work: impl FnOnce(&mut Self) -> R) -> R {
        self.path.push(step.to_string());
        let result = work(self);
        self.path.pop();
        result
    }

    /// Converts a value to untyped JSON, but still plans the function calls inside it.
    pub fn untyped(&mut self, value: &'t Value) -> Expr<'t> {
        match &value.kind {
            _ if let Some(Ok(call)) = self.function(value, &ANY) => call,
            Kind::Null | Kind::Scalar(_) => match Expr::literal(value) {
                Expr::Numeral(digits) if self.is_in_document => self.number_in_document(value, digits),
                literal => literal,
            },
            Kind::List(items) => Expr::Array(items.iter().map(|item| self.untyped(item)).collect()),
            Kind::Object(entries) => Expr::Object(self.untyped_members(entries)),
        }
    }

    /// Converts a number whose digits a language would change. A whole number such as `2.0` stays a number, and any
    /// other becomes a string to keep its digits.
    fn number_in_document(&mut self, value: &Value, digits: &'t str) -> Expr<'t> {
        Float::of(digits).filter(Float::is_whole_as_written).map(Expr::Float).unwrap_or_else(|| {
            let number = text::quoted(digits);
            self.note(value, &format!("has the number {number}, which is written as text to keep its digits"));
            Expr::Text(digits)
        })
    }

    /// Converts an object's member to untyped JSON. The body of an `Fn::ForEach` is copied literally, because a name in
    /// it may be the loop's variable.
    pub fn under_key(&mut self, Entry { key, value, .. }: &'t Entry) -> Expr<'t> {
        if key.starts_with(LOOP_PREFIX) { Expr::literal(value) } else { self.untyped(value) }
    }

    pub fn untyped_members(&mut self, entries: &'t [Entry]) -> Vec<(&'t str, Expr<'t>)> {
        entries.iter().map(|entry| (&*entry.key, self.under_key(entry))).collect()
    }

    /// Plans an argument of a function. This never fails, since an argument that does not fit is written untyped.
    pub fn argument(&mut self, value: &'t Value, ty: &'t Type) -> Expr<'t> {
        let was_trial = std::mem::replace(&mut self.is_trial, false);
        let was_in_document = std::mem::replace(&mut self.is_in_document, false);
        let expr = self.branch(value, ty).unwrap_or_else(|_| unreachable!("only a trial fails"));
        (self.is_trial, self.is_in_document) = (was_trial, was_in_document);
        expr
    }

    /// Plans a value inside a function call, such as a branch of `Fn::If`.
    pub fn branch(&mut self, value: &'t Value, ty: &'t Type) -> Result<Expr<'t>, Misfit> {
        let was_computed = std::mem::replace(&mut self.is_computed, true);
        let expr = self.fit(value, ty, &[]);
        self.is_computed = was_computed;
        expr
    }

    /// Fits a value to a type, or else writes it untyped. Fails only during a trial.
    fn fit(&mut self, value: &'t Value, ty: &'t Type, own: &[Constraint]) -> Result<Expr<'t>, Misfit> {
        self.attempt(value, ty, own).or_else(|misfit| self.escape(value, misfit))
    }

    fn escape(&mut self, value: &'t Value, misfit: Misfit) -> Result<Expr<'t>, Misfit> {
        if self.is_trial {
            return Err(misfit);
        }
        self.note(value, &format!("{misfit}, so it is written untyped"));
        Ok(Expr::Raw(Box::new(if value.scalar().is_some() { Expr::literal(value) } else { self.untyped(value) })))
    }

    /// Tries to fit a value to a type with nothing left untyped. If that fails, the notes made on the way are removed.
    fn trial(&mut self, value: &'t Value, ty: &'t Type, own: &[Constraint]) -> Option<Expr<'t>> {
        let (was_trial, noted) = (std::mem::replace(&mut self.is_trial, true), self.notes.len());
        let expr = if self.context.steps.is_spent() { None } else { self.attempt(value, ty, own).ok() };
        self.is_trial = was_trial;
        self.notes.truncate(if expr.is_some() { usize::MAX } else { noted });
        expr
    }

    fn attempt(&mut self, value: &'t Value, ty: &'t Type, own: &[Constraint]) -> Result<Expr<'t>, Misfit> {
        self.context.steps.spend(usize::from(self.is_trial) * (1 + value.entries().len()));
        if let Some(call) = self.function(value, ty) {
            return call;
        }
        let definition = self.model.and_then(|model| model.definition(ty));
        let rules = [own, &ty.constraints, definition.map_or(&[], |definition| definition.constraints())];
        let has_function = value.call().is_some() || has_function_key(value.entries());
        if ty.kind != ModelKind::Any && has_function {
            return Err("has a function or a loop that the bindings cannot express".to_owned());
        }
        let may_be_text =
            !matches!(ty.kind, ModelKind::Boolean | ModelKind::Integer | ModelKind::Long | ModelKind::Number);
        self.context.meets(value, &rules, may_be_text)?;
        let sort = self.sort(ty);
        let not = |what: &str| match value.scalar() {
            Some(scalar) if scalar.is_deferred() => "is a dynamic reference".to_owned(),
            _ => format!("is not {what}"),
        };
        match (&ty.kind, definition.map(|definition| &definition.shape)) {
            (ModelKind::Any, _) => Ok(self.untyped(value)),
            (ModelKind::String, _) => Expr::scalar(value, sort).ok_or_else(|| not("text")),
            (ModelKind::Boolean, _) => Expr::scalar(value, sort).ok_or_else(|| not("true or false")),
            (ModelKind::Integer | ModelKind::Long, _) => Expr::scalar(value, sort).ok_or_else(|| not("an integer")),
            (ModelKind::Number, _) => Expr::scalar(value, Sort::Number).ok_or_else(|| not("a plain number")),
            (ModelKind::List { items: ty }, _) => {
                let items = value.list().ok_or_else(|| not("a list"))?.iter().enumerate();
                let items = items.map(|(index, item)| self.under(index, |fitter| fitter.fit(item, ty, &[])));
                items.collect::<Result<_, _>>().map(Expr::List)
            }
            (ModelKind::Map { values }, _) => self.map(entries(value).ok_or_else(|| not("an object"))?, values),
            (ModelKind::Named { name }, Some(Shape::Record(record))) => {
                self.record(name, record, entries(value).ok_or_else(|| not("an object"))?).map(Expr::Record)
            }
            (ModelKind::Named { name }, Some(Shape::Enum(listed))) => {
                let text = value.text().ok_or_else(|| not("text"))?;
                if !listed.values.iter().any(|variant| variant.value == text) {
                    let misfit = "is not among the values that the schema lists";
                    if self.is_trial || matches!(Expr::scalar(value, sort), Some(Expr::Numeral(_))) {
                        return Err(misfit.to_owned());
                    }
                    self.note(value, misfit);
                }
                Ok(Expr::Variant { name, value: text })
            }
            (ModelKind::Named { name }, Some(Shape::Union(union))) => {
                let mut alternatives =
                    Vec::from_iter(union.alternatives.iter().map(|alternative| &alternative.ty).enumerate());
                let is_named = |ty: &Type| ty.leaf().name().is_some();
                if alternatives.iter().any(|(_, ty)| is_named(ty)) && self.may_be_respelt(value) {
                    alternatives.retain(|(_, ty)| is_named(ty));
                }
                alternatives.sort_by_key(|(_, ty)| self.distance(value, ty));
                let fitting =
                    alternatives.into_iter().find_map(|(index, ty)| Some((index, self.trial(value, ty, &[])?)));
                let (index, value) = fitting.ok_or("matches none of the alternatives that the schema lists")?;
                Ok(Expr::Alternative { name, index, value: Box::new(value) })
            }
            (ModelKind::Named { .. }, Some(Shape::Alias(alias))) => self.attempt(value, &alias.ty, &[]),
            (ModelKind::Named { .. }, None) => Err("has a type that the bindings do not define".to_owned()),
        }
    }

    fn map(&mut self, entries: &'t [Entry], values: &'t Type) -> Result<Expr<'t>, Misfit> {
        if values.kind == ModelKind::Any {
            return Ok(Expr::Object(self.untyped_members(entries)));
        }
        if entries.iter().any(|entry| &*entry.key == "__proto__") {
            return Err("has the key `__proto__`".to_owned());
        }
        let entries = entries
            .iter()
            .map(|Entry { key, value, .. }| Ok((&**key, self.under(key, |fitter| fitter.fit(value, values, &[]))?)));
        entries.collect::<Result<_, _>>().map(Expr::Map)
    }

    /// Fits an object to a record. Keys that the record does not have as inputs become overrides.
    pub fn record(
        &mut self,
        name: &'t str,
        record: &'t model::Record,
        entries: &'t [Entry],
    ) -> Result<Record<'t>, Misfit> {
        let has = |key: &str| entries.iter().any(|entry| &*entry.key == key);
        if let Some((key, _)) = record.inputs().find(|(key, field)| field.required && !has(key)) {
            return Err(format!("lacks the required {}", text::quoted(key)));
        }
        let input = |key: &str| record.fields.get(key).filter(|field| !field.read_only);
        // An undeclared key must not resemble a field, because a language may spell the field exactly like that key.
        let is_other = |key: &str| key != "__proto__" && !record.fields.keys().any(|field| is_alike(field, key));
        let others = |key: &str| record.other_keys.as_ref().filter(|_| is_other(key));
        // An override needs a path to this record. The keys that remain must not look like a `Ref` call, and the key
        // `0` would be taken for a list index.
        let has_path = !self.is_trial && !self.is_computed && !has("Ref") && self.path.iter().all(|step| is_step(step));
        let is_stranded =
            |key: &str| input(key).is_none() && others(key).is_none() && !(has_path && is_step(key) && key != "0");
        if let Some(entry) = entries.iter().find(|entry| is_stranded(&entry.key)) {
            return Err(format!("has the key {}, which the schema lacks", text::quoted(&entry.key)));
        }
        self.context.chooses_rightly(record, entries)?;
        let mut members = Vec::new();
        for Entry { key, value, .. } in entries {
            let member = self.under(key, |fitter| match (input(key), others(key)) {
                (Some(field), _) => fitter.field(value, field).map(|(version, value)| Some((Some(version), value))),
                (None, Some(ty)) => fitter.fit(value, ty, &[]).map(|value| Some((None, value))),
                (None, None) => {
                    fitter.note(value, "is not a writable property in the schema, so an override sets it");
                    let value = fitter.untyped(value);
                    fitter.overrides.push(Override { path: fitter.path.clone(), value });
                    Ok(None)
                }
            })?;
            members.extend(member.map(|(version, value)| RecordMember { key, version, value }));
        }
        Ok(Record { name, members })
    }

    /// Fits a value to a field. If the field's type has changed between releases, the latest type that fits is used.
    fn field(&mut self, value: &'t Value, field: &'t Field) -> Result<(usize, Expr<'t>), Misfit> {
        if field.later_types.is_empty() {
            return Ok((0, self.fit(value, &field.ty, &field.constraints)?));
        }
        let types = Vec::from_iter(field.types().enumerate());
        let fitting = types.iter().rev().find_map(|&(at, ty)| Some((at, self.trial(value, ty, &field.constraints)?)));
        let misfit = "fits neither the property's current type nor an earlier one";
        fitting.map_or_else(|| Ok((0, self.escape(value, misfit.to_owned())?)), Ok)
    }

    /// Whether a value has a key such as `bucketName`, which bindings that infer alternatives could mistake for the
    /// field `BucketName`.
    fn may_be_respelt(&self, value: &Value) -> bool {
        let is_field = |key: &str| {
            let shapes = self.model.iter().flat_map(|model| model.types.values()).map(|definition| &definition.shape);
            let records =
                shapes.filter_map(|shape| if let Shape::Record(record) = shape { Some(record) } else { None });
            let mut fields = records.flat_map(|record| record.fields.keys()).inspect(|_| self.context.steps.spend(1));
            fields.any(|field| self.context.steps.is_spent() || (field != key && is_alike(field, key)))
        };
        let has_field = |object: &Value| {
            object.entries().iter().any(|entry| entry.key.starts_with(char::is_lowercase) && is_field(&entry.key))
        };
        self.context.demands.guesses_alternatives && value.holds(&has_field)
    }

    /// The shape of the definition that a named type refers to.
    fn shape(&self, ty: &Type) -> Option<&'t Shape> {
        Some(&self.model?.definition(ty)?.shape)
    }

    pub fn sort(&self, ty: &Type) -> Sort {
        let is_listed = ty.constraints.iter().any(|constraint| matches!(constraint, Constraint::Enum(_)));
        let is_string = |alternative: &model::Alternative| alternative.ty.kind == ModelKind::String;
        match (&ty.kind, self.shape(ty)) {
            (ModelKind::Any, _) => Sort::Any,
            (ModelKind::Boolean, _) => Sort::Boolean,
            (ModelKind::Integer | ModelKind::Long, _) if is_listed => Sort::IntegerEnum,
            _ if is_listed && ty.kind != ModelKind::String => Sort::Other,
            (ModelKind::String, _) => Sort::Text,
            (ModelKind::Integer | ModelKind::Long, _) => Sort::Integer,
            (ModelKind::Number, _) => Sort::Number,
            (ModelKind::List { items }, _) if items.kind == ModelKind::String => Sort::Texts,
            (_, Some(Shape::Enum(_))) => Sort::TextEnum,
            (_, Some(Shape::Union(union))) if union.alternatives.iter().any(is_string) => Sort::Text,
            _ => Sort::Other,
        }
    }

    /// Ranks an alternative of a union for a value. Lower ranks are tried first, and go to the types that describe the
    /// value more precisely.
    fn distance(&self, value: &Value, ty: &Type) -> u8 {
        match (value.scalar().map(|scalar| scalar.ty), &ty.kind, self.shape(ty)) {
            // A string comes first for a version such as `2.0`, whose digits a number would lose.
            (_, ModelKind::String, _) if matches!(Expr::scalar(value, Sort::Text), Some(Expr::Numeral(_))) => 0,
            (Some(ScalarType::String), _, Some(Shape::Enum(_)))
            | (Some(ScalarType::Boolean), ModelKind::Boolean, _)
            | (Some(ScalarType::Number), ModelKind::Integer | ModelKind::Long | ModelKind::Number, _) => 1,
            (None, _, Some(Shape::Record(record))) => u8::from(record.other_keys.is_some()),
            (Some(ScalarType::String), ModelKind::String, _) => 2,
            _ if ty.leaf().kind == ModelKind::Any => 4,
            _ => 3,
        }
    }
}

pub(super) fn entries(value: &Value) -> Option<&[Entry]> {
    if let Kind::Object(entries) = &value.kind { Some(entries) } else { None }
}

fn is_alike(one: &str, other: &str) -> bool {
    fn letters(key: &str) -> impl Iterator<Item = char> {
        key.chars().filter(|character| character.is_alphanumeric()).flat_map(char::to_lowercase)
    }
    letters(one).eq(letters(other))
}
