//! Everything about one resource's class that must be decided before it is printed.
//!
//! Names are given one generation of the model after another, so that a newcomer gives way.

use std::collections::BTreeMap;

use super::codes;
use super::idents::{self, Role};
use super::library::Library;
use super::package::Class;
use crate::base::idents::{Ident, Namespace, Wish};
use crate::base::text;
use crate::ir::TypeName;
use crate::ir::errata::{Errata, TemplateFacts};
use crate::ir::loss::{Loss, LossKind};
use crate::model::choices::{self, Choices};
use crate::model::{Attribute, Definition, Field, Gap, Kind, Record, Resource, Shape, Type};

pub(crate) struct Plan<'m> {
    pub type_name: &'m TypeName,
    pub resource: &'m Resource,
    pub class: Class,
    /// The module of aws-cdk-lib that may have a class for the same type.
    pub library: Option<String>,
    /// The transform that the class adds to its stack.
    pub transform: Option<&'static str>,
    /// The constructor's props.
    pub root: Interface<'m>,
    /// The named types that a template can write, by name in the model.
    pub items: BTreeMap<&'m str, Item<'m>>,
    /// The member that holds each of the root's props, in their order.
    pub members: Vec<String>,
    pub getters: Vec<Getter<'m>>,
    pub reference: Option<Reference<'m>>,
    pub losses: Vec<Loss>,
}

/// A type in the namespace of the class.
pub(crate) struct Item<'m> {
    pub name: String,
    pub definition: &'m Definition,
    /// For a record.
    pub interface: Option<Interface<'m>>,
}

pub(crate) struct Interface<'m> {
    pub record: &'m Record,
    /// Sorted by key.
    pub props: Vec<Prop<'m>>,
    /// What the type says about which props go together.
    pub choices: Choices<'m>,
}

pub(crate) struct Prop<'m> {
    /// It may need quotes.
    pub name: String,
    pub key: &'m str,
    pub field: &'m Field,
    /// Whether aws-cdk-lib takes a `Date` for it, although the schema does not call it a timestamp.
    pub is_library_timestamp: bool,
}

/// Reads an attribute as one of the types that it has had.
pub(crate) struct Getter<'m> {
    pub name: String,
    /// What `Fn::GetAtt` takes.
    pub key: &'m str,
    pub attribute: &'m Attribute,
    pub ty: &'m Type,
}

/// The getter by which the CDK's own constructs take a resource: `bucketRef`.
pub(crate) struct Reference<'m> {
    pub getter: String,
    pub fields: BTreeMap<String, ReferenceField<'m>>,
    /// The static method that gives the ARN, and the field that it reads.
    pub arn: Option<(String, String)>,
}

pub(crate) struct ReferenceField<'m> {
    pub key: &'m str,
    /// Otherwise it is a property that `Ref` returns.
    pub is_attribute: bool,
}

/// The type that a token poses as where it is read, as in the CDK's own classes.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Encoding {
    String,
    Number,
    /// Of strings.
    List,
}

impl Encoding {
    pub fn of_member(resource: &Resource, ty: &Type) -> Option<Self> {
        match &ty.kind {
            _ if resource.is_text(ty) => Some(Self::String),
            Kind::Integer | Kind::Long | Kind::Number => Some(Self::Number),
            Kind::List { items } if resource.is_text(items) => Some(Self::List),
            _ => None,
        }
    }

    /// The CDK gives no number for an attribute with a fraction.
    pub fn of_attribute(resource: &Resource, ty: &Type) -> Option<Self> {
        Self::of_member(resource, ty).filter(|_| ty.kind != Kind::Number)
    }
}

impl<'m> Interface<'m> {
    pub fn prop(&self, key: &str) -> Option<&Prop<'m>> {
        Some(&self.props[self.props.binary_search_by_key(&key, |prop| prop.key).ok()?])
    }

    /// Whether `{}` is a value of it.
    pub fn may_be_empty(&self) -> bool {
        self.props.iter().all(|prop| !prop.field.required)
            && self.choices.iter().all(|cases| cases.iter().any(|case| case.values().all(|is_given| !is_given)))
    }
}

impl<'m> Plan<'m> {
    pub fn new(type_name: &'m TypeName, resource: &'m Resource, class: Class) -> Self {
        let timestamps = Library::get().timestamps(type_name).filter_map(|path| Some(resource.field_at(&path)?.1));
        let mut planner = Planner { type_name, resource, timestamps: timestamps.collect(), losses: Vec::new() };
        planner.accept(class.name.clone(), "/typeName", "the class of", type_name);
        planner.accept(class.props.clone(), "/typeName", "the type of the props of", type_name);
        let root = planner.interface(&resource.properties, "");
        let items = planner.items();
        let noun = &class.name.text["Cfn".len()..];
        let reference_getter = idents::camel(noun) + "Ref";
        let (members, getters) = planner.members(&root, &reference_getter);
        let reference = reference(resource, noun, reference_getter);
        let transform = TemplateFacts::builtin().transform_of(type_name);
        let (library, losses) = (Library::get().module(&class.subpath).map(str::to_owned), planner.losses);
        Self { type_name, resource, class, library, transform, root, items, members, getters, reference, losses }
    }

    /// The interface of a record by its name in the model, which is empty for the top-level properties.
    pub fn interface(&self, name: &str) -> Option<&Interface<'m>> {
        if name.is_empty() { Some(&self.root) } else { self.items.get(name)?.interface.as_ref() }
    }
}

struct Planner<'m> {
    type_name: &'m TypeName,
    resource: &'m Resource,
    /// The fields for which aws-cdk-lib takes a `Date`.
    timestamps: Vec<&'m Field>,
    losses: Vec<Loss>,
}

impl<'m> Planner<'m> {
    fn items(&mut self) -> BTreeMap<&'m str, Item<'m>> {
        let (type_name, resource) = (self.type_name, self.resource);
        let generations = resource.input_types();
        let wishes = generations.iter().map(|(&name, &since)| {
            let stem = Ident::capitalized(Errata::builtin().cdk_type(type_name, name).unwrap_or(name)).text;
            Wish::new(name, Ident::plain(stem + "Property"), since)
        });
        let items =
            Namespace::new(Role::Type).grant(wishes).into_iter().zip(generations.keys()).map(|(mut ident, &key)| {
                let (definition, mut wished) = (&resource.types[key], key);
                if let Some((suggested, why)) = &definition.instead_of {
                    (wished, ident.renamed) = (suggested, Some(why.cause()));
                } else if Errata::builtin().cdk_type(type_name, key).is_some() {
                    ident.renamed.get_or_insert("the CDK keeps an older name");
                }
                let name = self.accept(ident, &definition.pointer, "the type", wished);
                let interface = match &definition.shape {
                    Shape::Record(record) => Some(self.interface(record, &definition.pointer)),
                    Shape::Enum(_) | Shape::Union(_) | Shape::Alias(_) => {
                        definition.parts().into_iter().for_each(|ty| self.report_gap(ty));
                        None
                    }
                };
                (key, Item { name, definition, interface })
            });
        items.collect()
    }

    fn interface(&mut self, record: &'m Record, pointer: &str) -> Interface<'m> {
        let wishes = record.inputs().map(|(key, field)| Wish::new(key, Ident::plain(idents::camel(key)), field.since));
        let props = Namespace::new(Role::Prop).grant(wishes).into_iter().zip(record.inputs());
        let props = props.map(|(ident, (key, field))| {
            field.types().for_each(|ty| self.report_gap(ty));
            let is_library_timestamp = self.timestamps.iter().any(|&timestamp| std::ptr::eq(timestamp, field));
            Prop { name: self.accept(ident, &field.pointer, "the property", key), key, field, is_library_timestamp }
        });
        let props = props.collect();
        record.other_keys.iter().for_each(|ty| self.report_gap(ty));
        let (choices, is_whole) = choices::of(record);
        if !is_whole {
            self.report(
                pointer,
                codes::LOOSE_TYPE,
                "its TypeScript type does not say which properties go together".into(),
            );
        }
        Interface { record, props, choices }
    }

    /// Props and attributes share the names of the class's members. That of the reference is kept free even if there
    /// is none, since a later release may have one.
    fn members(&mut self, root: &Interface<'m>, reference_getter: &str) -> (Vec<String>, Vec<Getter<'m>>) {
        let of_prop = |prop: &Prop<'m>| Wish::new(prop.key, Ident::plain(prop.name.clone()), prop.field.since);
        let (mut wishes, mut getters) = (Vec::from_iter(root.props.iter().map(of_prop)), Vec::new());
        for (key, attribute) in &self.resource.attributes {
            let name = idents::getter(Errata::builtin().cdk_attribute(self.type_name, key).unwrap_or(key));
            let later = attribute.later_types.iter().zip(2..).map(|(it, n)| (format!("{name}V{n}"), &it.ty, it.since));
            for (name, ty, since) in [(name.clone(), &attribute.ty, attribute.since)].into_iter().chain(later) {
                wishes.push(Wish::new(key, Ident::plain(name), since));
                getters.push(Getter { name: String::new(), key, attribute, ty });
            }
        }
        let mut namespace = Namespace::new(Role::Member);
        namespace.grant_one(Ident::plain(reference_getter.to_owned()));
        let mut idents = namespace.grant(wishes).into_iter();
        let members = root.props.iter().zip(idents.by_ref());
        let members =
            members.map(|(it, ident)| self.accept(ident, &it.field.pointer, "the member for", it.key)).collect();
        for (getter, ident) in getters.iter_mut().zip(idents) {
            getter.name = self.accept(ident, &getter.attribute.pointer, "the attribute", getter.key);
        }
        (members, getters)
    }

    fn report_gap(&mut self, ty: &Type) {
        let Some(looseness) = &ty.leaf().looseness else { return };
        let (kind, message) = match looseness.gap {
            Gap::PlainEnum if ty.leaf().literals().is_some() => return,
            Gap::PlainEnum => (codes::LOOSE_TYPE, "its TypeScript type does not list its values".into()),
            Gap::FreeForm => {
                (codes::FREE_FORM, "an object without described keys is `JsonObject` in TypeScript".into())
            }
            Gap::Untyped(why) => (codes::UNTYPED, format!("it is `unknown` in TypeScript: {}", why.cause())),
            Gap::TooDeep => {
                (codes::UNTYPED, "it is `unknown` in TypeScript: unnamed collections nest too deeply".into())
            }
        };
        self.report(&looseness.pointer, kind, message);
    }

    fn accept(&mut self, ident: Ident, pointer: &str, what: &str, name: &str) -> String {
        if let Some(why) = ident.renamed {
            let message =
                format!("{what} {} is {} in TypeScript: {why}", text::quoted(name), text::quoted(&ident.text));
            self.report(pointer, codes::RENAMED, message);
        }
        ident.text
    }

    fn report(&mut self, pointer: &str, kind: &LossKind, message: String) {
        self.losses.push(Loss::of_type(self.type_name, pointer.to_owned(), kind, message));
    }
}

/// What `Ref` returns, and the attributes that are the resource's own ARN or id. `noun` is the class less `Cfn`.
fn reference<'m>(resource: &'m Resource, noun: &str, getter: String) -> Option<Reference<'m>> {
    let field = |key: &str| match ["Arn", "Id", "Name"].into_iter().find(|bare| bare.eq_ignore_ascii_case(key)) {
        Some(bare) => idents::camel(&format!("{noun}{bare}")),
        None => idents::camel(key),
    };
    // `Arn`, `TapePoolArn` and `PoolARN` are a tape pool's own.
    let is_own = |key: &str, ending| {
        key.to_ascii_lowercase().strip_suffix(ending).is_some_and(|stem| noun.to_ascii_lowercase().ends_with(stem))
    };
    let mut own = Vec::from_iter(
        resource
            .attributes
            .iter()
            .filter(|(key, attribute)| attribute.ty.kind == Kind::String && (is_own(key, "arn") || is_own(key, "id"))),
    );
    own.sort_by_key(|(_, attribute)| attribute.since);
    let own = own.into_iter().map(|(key, _)| (key.as_str(), true));
    // Code against an earlier release keeps the fields that it knew, unless an attribute now gives one more surely.
    let earlier = resource.earlier_refs.iter().map(|key| (key.as_str(), false));
    let (mut fields, mut arn) = (BTreeMap::new(), None);
    for (key, is_attribute) in
        resource.ref_value.property().map(|key| (key, false)).into_iter().chain(own).chain(earlier)
    {
        fields.entry(field(key)).or_insert(ReferenceField { key, is_attribute });
        arn = arn.or_else(|| is_own(key, "arn").then(|| (format!("arnFor{noun}"), field(key))));
    }
    (!fields.is_empty()).then_some(Reference { getter, fields, arn })
}
