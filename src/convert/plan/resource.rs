//! Plans one entry of `Resources`: its properties and its attributes.

use foldhash::HashSet;

use super::context::Misfit;
use super::entry::{Attribute, Note, Properties, Resource, Section};
use super::functions::string;
use super::values::{Fitter, entries, has_function_key, is_step};
use crate::base::text;
use crate::ir::errata::{Errata, TemplateFacts};
use crate::template::{Entry, Kind, Span, Value};

impl<'t> Fitter<'_, 't> {
    pub fn resource(&mut self, value: &'t Value) -> Option<Resource<'t>> {
        let type_name = string(value.get("Type")?).filter(|name| !name.is_empty())?;
        if !value.entries().iter().all(|entry| is_step(&entry.key)) {
            return None;
        }
        let given = value.get("Properties").filter(|properties| entries(properties).is_some());
        // A custom resource's provider receives every scalar as a string, so numbers in its properties need not stay
        // numbers.
        let errata = Errata::builtin();
        self.is_in_document =
            !errata.is_open(type_name) && !errata.type_prefixes().any(|(prefix, _)| type_name.starts_with(prefix));
        let properties = self.typed_properties(type_name, given).unwrap_or_else(|misfit| {
            let message = format!("this {} {misfit}, so its properties are written untyped", text::quoted(type_name));
            self.notes.push(Note { span: value.place.span, message });
            Properties::Untyped(given.map(|properties| self.untyped(properties)))
        });
        (self.model, self.is_in_document) = (None, false);
        let is_attribute = |entry: &&Entry| &*entry.key != "Type" && (&*entry.key != "Properties" || given.is_none());
        let attributes = value.entries().iter().filter(is_attribute).map(|entry| self.attribute_of(entry)).collect();
        Some(Resource { type_name, properties, attributes, overrides: std::mem::take(&mut self.overrides) })
    }

    fn typed_properties(&mut self, type_name: &str, given: Option<&'t Value>) -> Result<Properties<'t>, Misfit> {
        let models = self.context.models;
        let serves = |prefix: &String| type_name.starts_with(prefix);
        let by_prefix = || models.iter().find(|(_, model)| model.type_prefixes.iter().any(serves));
        let (name, model) = models.get_key_value(type_name).or_else(by_prefix).ok_or("is not in the schemas")?;
        let transform = TemplateFacts::builtin().transform_of(name).filter(|_| self.context.demands.adds_transforms);
        if let Some(missing) = transform.filter(|transform| !self.context.has_transform(transform)) {
            return Err(format!("needs the undeclared transform {}", text::quoted(missing)));
        }
        let entries = given.map(Value::entries).unwrap_or_default();
        let is_call =
            given.is_some_and(|properties| properties.call().is_some()) && !model.properties.fields.contains_key("Ref");
        if is_call || has_function_key(entries) {
            return Err("gets properties from a function or a loop".to_owned());
        }
        let none = Value::new(Span::START, Kind::Object(Vec::new()));
        self.context.meets(given.unwrap_or(&none), &[&model.properties.constraints], false)?;
        self.model = Some(model);
        Ok(Properties::Typed { name, model, record: self.record("", &model.properties, entries)? })
    }

    fn attribute_of(&mut self, entry: &'t Entry) -> Attribute<'t> {
        let Entry { key, value, .. } = entry;
        let ids = || {
            let mut seen = HashSet::default();
            let ids = value.one_or_many().iter().map(|item| string(item).filter(|id| seen.insert(*id)));
            ids.collect::<Option<Vec<_>>>().filter(|ids| !ids.is_empty())
        };
        match (&**key, string(value)) {
            ("Condition", Some(id)) => Attribute::Condition(self.name(&[Section::Conditions], id, value)),
            ("DependsOn", _) if let Some(ids) = ids() => {
                Attribute::DependsOn(ids.into_iter().map(|id| self.name(&[Section::Resources], id, value)).collect())
            }
            (
                "DeletionPolicy" | "UpdateReplacePolicy",
                Some(policy @ ("Delete" | "Retain" | "RetainExceptOnCreate" | "Snapshot")),
            ) => Attribute::Policy(key, policy),
            (known, _) => {
                if !matches!(known, "Metadata" | "CreationPolicy" | "UpdatePolicy" | "Version" | "Description") {
                    let remark = "is not an attribute that the bindings can express, so it is written untyped";
                    self.under(key, |fitter| fitter.note(value, remark));
                }
                Attribute::Other(entry, self.under(key, |fitter| fitter.untyped(value)))
            }
        }
    }
}
