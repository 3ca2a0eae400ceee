//! Decides the names in one resource's class, so that printing it needs no decisions.
//!
//! Names are assigned one generation of the model after another, so in a conflict the newer name is changed.

use std::collections::BTreeMap;
use std::marker::PhantomData;

use super::classes::{ClassNames, TypeNames};
use super::library::Library;
use super::{Dialect, names};
use crate::base::idents::{Ident, Namespace, Wish};
use crate::ir::TypeName;
use crate::ir::errata::{Errata, TemplateFacts};
use crate::ir::loss::Loss;
use crate::languages::losses::LossLog;
use crate::model::choices::{self, Choices};
use crate::model::{Attribute, Constraint, Definition, Field, Kind, Record, Resource, Shape, Type};

pub(in crate::languages) struct ClassPlan<'m, D> {
    pub type_name: &'m TypeName,
    pub resource: &'m Resource,
    pub class: ClassNames,
    /// The module of aws-cdk-lib that may have a class for the same type.
    pub library: Option<String>,
    /// The transform that the class adds to its stack.
    pub transform: Option<&'static str>,
    /// The constructor's props.
    pub root: Interface<'m>,
    /// The named types that a template can write, by name in the model.
    pub items: BTreeMap<&'m str, NamespaceItem<'m>>,
    /// For each prop of `root`, in the same order, the name of the class's member that holds it.
    pub members: Vec<String>,
    pub getters: Vec<Getter<'m>>,
    pub reference: Option<Reference<'m>>,
    pub losses: Vec<Loss>,
    dialect: PhantomData<D>,
}

/// A type in the namespace of the class.
pub(in crate::languages) struct NamespaceItem<'m> {
    pub name: String,
    pub definition: &'m Definition,
    /// The props, if the type is a record.
    pub interface: Option<Interface<'m>>,
}

pub(in crate::languages) struct Interface<'m> {
    pub record: &'m Record,
    /// Sorted by key.
    pub props: Vec<Prop<'m>>,
    /// The rules about which props go together, as far as a type can state them.
    pub choices: Choices<'m>,
}

pub(in crate::languages) struct Prop<'m> {
    /// The prop's name in the language. In TypeScript, it may need quotes.
    pub name: String,
    pub key: &'m str,
    pub field: &'m Field,
    /// Whether aws-cdk-lib takes a `Date` for this prop, although the schema does not call it a timestamp.
    pub is_library_timestamp: bool,
}

/// The getter of an attribute. An attribute has one getter for each type that it has had.
pub(in crate::languages) struct Getter<'m> {
    pub name: String,
    /// The attribute's name, as `Fn::GetAtt` takes it.
    pub key: &'m str,
    pub attribute: &'m Attribute,
    pub ty: &'m Type,
}

/// A getter such as `bucketRef`, which the CDK's own constructs read when they are given this resource.
pub(in crate::languages) struct Reference<'m> {
    pub getter: String,
    pub fields: BTreeMap<String, ReferenceField<'m>>,
    /// The static method that gives the ARN, and the field that it reads.
    pub arn: Option<(String, String)>,
}

pub(in crate::languages) struct ReferenceField<'m> {
    pub key: &'m str,
    /// Whether `key` is an attribute. If not, it is the property whose value `Ref` returns.
    pub is_attribute: bool,
}

/// The type as which a member returns a token. The CDK can encode a token as any of these, and its own classes do so.
#[derive(Clone, Copy, PartialEq)]
pub(in crate::languages) enum Encoding {
    String,
    Number,
    /// A list of strings.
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

    /// The encoding of an attribute. The CDK encodes only integer attributes as numbers.
    pub fn of_attribute(resource: &Resource, ty: &Type) -> Option<Self> {
        Self::of_member(resource, ty).filter(|_| ty.kind != Kind::Number)
    }
}

/// Whether the schema calls a string a timestamp, so that the language's own type for those is taken too.
pub(in crate::languages) fn is_timestamp(ty: &Type) -> bool {
    ty.constraints.iter().any(|constraint| matches!(constraint, Constraint::Format(format) if format == "date-time"))
}

impl<'m> Interface<'m> {
    pub fn prop(&self, key: &str) -> Option<&Prop<'m>> {
        Some(&self.props[self.props.binary_search_by_key(&key, |prop| prop.key).ok()?])
    }

    /// Whether `{}` is a valid value of this interface.
    pub fn may_be_empty(&self) -> bool {
        self.props.iter().all(|prop| !prop.field.required)
            && self.choices.iter().all(|cases| cases.iter().any(|case| case.values().all(|is_given| !is_given)))
    }
}

impl<'m, D: Dialect> ClassPlan<'m, D> {
    pub fn new(type_name: &'m TypeName, resource: &'m Resource, class: ClassNames) -> Self {
        let timestamps = Library::get().timestamps(type_name).filter_map(|path| Some(resource.field_at(&path)?.1));
        let log = LossLog { type_name, wording: D::WORDING, losses: Vec::new() };
        let mut planner = Planner::<D> { resource, timestamps: timestamps.collect(), log, dialect: PhantomData };
        planner.log.accept(class.name.clone(), "/typeName", "the class of", type_name);
        planner.log.accept(class.props.clone(), "/typeName", "the type of the props of", type_name);
        let root = planner.interface(&resource.properties, "");
        let items = planner.items();
        let noun = &class.name.text["Cfn".len()..];
        let reference_getter = names::camel(noun) + "Ref";
        let (members, getters) = planner.members(&root, [reference_getter.clone(), format!("is{}", class.name.text)]);
        let reference = reference(resource, noun, reference_getter);
        let transform = TemplateFacts::builtin().transform_of(type_name);
        let (library, losses) = (Library::get().module(&class.subpath).map(str::to_owned), planner.log.losses);
        Self {
            type_name,
            resource,
            class,
            library,
            transform,
            root,
            items,
            members,
            getters,
            reference,
            losses,
            dialect: PhantomData,
        }
    }

    /// The interface of a record by its name in the model, which is empty for the top-level properties.
    pub fn interface(&self, name: &str) -> Option<&Interface<'m>> {
        if name.is_empty() { Some(&self.root) } else { self.items.get(name)?.interface.as_ref() }
    }

    /// The prop at a path of keys, after the type that holds it and that type's interface. The props have no such type.
    pub fn prop_at(&self, path: &[&str]) -> Option<(Option<&NamespaceItem<'m>>, &Interface<'m>, &Prop<'m>)> {
        let (owner, _) = self.resource.field_at(path)?;
        let interface = self.interface(owner)?;
        Some((self.items.get(owner), interface, interface.prop(path.last()?)?))
    }

    /// The enum, union or named collection that a prop holds, perhaps inside lists and maps.
    pub fn alias_in(&self, prop: &Prop<'_>) -> Option<&NamespaceItem<'m>> {
        self.items.get(prop.field.ty.leaf().name()?).filter(|item| item.interface.is_none())
    }
}

struct Planner<'m, D> {
    resource: &'m Resource,
    /// The fields for which aws-cdk-lib takes a `Date`.
    timestamps: Vec<&'m Field>,
    log: LossLog<'m>,
    dialect: PhantomData<D>,
}

impl<'m, D: Dialect> Planner<'m, D> {
    fn items(&mut self) -> BTreeMap<&'m str, NamespaceItem<'m>> {
        let (type_name, resource) = (self.log.type_name, self.resource);
        let generations = resource.input_types();
        let wishes = generations.iter().map(|(&name, &since)| {
            let stem = Ident::capitalized(Errata::builtin().cdk_type(type_name, name).unwrap_or(name)).text;
            Wish::new(name, Ident::plain(stem + "Property"), since)
        });
        let idents = Namespace::new(TypeNames).grant(wishes).into_iter();
        let items = idents.zip(generations.keys()).map(|(mut ident, &key)| {
            let (definition, mut wished) = (&resource.types[key], key);
            if let Some((suggested, why)) = &definition.instead_of {
                (wished, ident.renamed) = (suggested, Some(why.cause()));
            } else if Errata::builtin().cdk_type(type_name, key).is_some() {
                ident.renamed.get_or_insert("the CDK keeps an older name");
            }
            let name = self.log.accept(ident, &definition.pointer, "the type", wished);
            let interface = match &definition.shape {
                Shape::Record(record) => Some(self.interface(record, &definition.pointer)),
                Shape::Enum(_) | Shape::Union(_) | Shape::Alias(_) => {
                    definition.parts().into_iter().for_each(|ty| self.report_gap(ty));
                    None
                }
            };
            (key, NamespaceItem { name, definition, interface })
        });
        items.collect()
    }

    fn interface(&mut self, record: &'m Record, pointer: &str) -> Interface<'m> {
        let is_root = std::ptr::eq(record, &self.resource.properties);
        let wishes = record
            .inputs()
            .map(|(key, field)| Wish::new(key, D::prop(names::camel(key), is_root && field.since > 0), field.since));
        let props = Namespace::new(D::PROPS).grant(wishes).into_iter().zip(record.inputs());
        let props = props.map(|(ident, (key, field))| {
            field.types().for_each(|ty| self.report_gap(ty));
            let is_library_timestamp = self.timestamps.iter().any(|&timestamp| std::ptr::eq(timestamp, field));
            Prop { name: self.log.accept(ident, &field.pointer, "the property", key), key, field, is_library_timestamp }
        });
        let props = props.collect();
        record.other_keys.iter().for_each(|ty| self.report_gap(ty));
        let (choices, is_whole) = choices::of(record);
        if !is_whole || !(D::STATES_CHOICES || choices.is_empty()) {
            let message = format!("its {} type does not say which properties go together", D::WORDING.language);
            self.log.add(pointer, D::LOOSE_TYPE, message);
        }
        Interface { record, props, choices }
    }

    /// Names the members for the props and the getters for the attributes, which share one namespace. `reserved` are the
    /// CDK's names for the class's other members, including those that only a later release may add.
    fn members(&mut self, root: &Interface<'m>, reserved: [String; 2]) -> (Vec<String>, Vec<Getter<'m>>) {
        let of_prop = |prop: &Prop<'m>| Wish::new(prop.key, Ident::plain(prop.name.clone()), prop.field.since);
        let (mut wishes, mut getters) = (Vec::from_iter(root.props.iter().map(of_prop)), Vec::new());
        for (key, attribute) in &self.resource.attributes {
            let name = names::getter(Errata::builtin().cdk_attribute(self.log.type_name, key).unwrap_or(key));
            let later = attribute
                .later_types
                .iter()
                .zip(2..)
                .map(|(later, count)| (format!("{name}V{count}"), &later.ty, later.since));
            for (name, ty, since) in [(name.clone(), &attribute.ty, attribute.since)].into_iter().chain(later) {
                wishes.push(Wish::new(key, D::spell(name), since));
                getters.push(Getter { name: String::new(), key, attribute, ty });
            }
        }
        let mut namespace = Namespace::new(D::MEMBERS);
        let [reference_getter, test] = reserved;
        namespace.grant_one(D::spell(reference_getter));
        if D::STATICS_ARE_MEMBERS {
            namespace.grant_one(D::spell(test));
        }
        let mut idents = namespace.grant(wishes).into_iter();
        let members = root.props.iter().zip(idents.by_ref());
        let members = members
            .map(|(prop, ident)| self.log.accept(ident, &prop.field.pointer, "the member for", prop.key))
            .collect();
        for (getter, ident) in getters.iter_mut().zip(idents) {
            getter.name = self.log.accept(ident, &getter.attribute.pointer, "the attribute", getter.key);
        }
        (members, getters)
    }

    /// Reports what a type does not state. An enum of numbers that the language lists as literals loses nothing.
    fn report_gap(&mut self, ty: &Type) {
        if D::literals(ty.leaf()).is_none() {
            self.log.add_if_loose(ty);
        }
    }
}

/// Plans the reference getter. Its fields are what `Ref` returns, and the attributes that are the resource's own ARN or
/// id. `noun` is the class's name without `Cfn`.
fn reference<'m>(resource: &'m Resource, noun: &str, getter: String) -> Option<Reference<'m>> {
    let field = |key: &str| match ["Arn", "Id", "Name"].into_iter().find(|bare| bare.eq_ignore_ascii_case(key)) {
        Some(bare) => names::camel(&format!("{noun}{bare}")),
        None => names::camel(key),
    };
    // For a `TapePool`, the keys `Arn`, `TapePoolArn` and `PoolARN` all name the resource's own ARN.
    let is_own = |key: &str, ending| {
        key.to_ascii_lowercase().strip_suffix(ending).is_some_and(|stem| noun.to_ascii_lowercase().ends_with(stem))
    };
    let strings = resource.attributes.iter().filter(|(_, attribute)| attribute.ty.kind == Kind::String);
    let mut own = Vec::from_iter(strings.filter(|(key, _)| is_own(key, "arn") || is_own(key, "id")));
    own.sort_by_key(|(_, attribute)| attribute.since);
    let own = own.into_iter().map(|(key, _)| (key.as_str(), true));
    // The fields of earlier releases stay, so that old code compiles. An attribute that gives the same field wins over
    // them.
    let earlier = resource.earlier_refs.iter().map(|key| (key.as_str(), false));
    let (mut fields, mut arn) = (BTreeMap::new(), None);
    let of_ref = resource.ref_value.property().map(|key| (key, false));
    for (key, is_attribute) in of_ref.into_iter().chain(own).chain(earlier) {
        fields.entry(field(key)).or_insert(ReferenceField { key, is_attribute });
        arn = arn.or_else(|| is_own(key, "arn").then(|| (format!("arnFor{noun}"), field(key))));
    }
    (!fields.is_empty()).then_some(Reference { getter, fields, arn })
}
