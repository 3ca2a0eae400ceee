//! Resources with their attributes, such as `DependsOn`, and the handles that a template returns for them.

use std::fmt;
use std::ops::Deref;

use serde::{Serialize, Serializer};

use super::convert::Accepts;
use super::interpolation::{self, DEBUG_HANDLE};
use super::origin::{Mentions, Serial, Trace};
use super::overrides::Override;
use super::read::Reader;
use super::template::RESOURCES;
use super::{Condition, Expr, IntoText, IntoValue, Json, Kind, Map, Value};
use crate::runtime as cfn;

/// The struct of a resource type's properties.
#[diagnostic::on_unimplemented(message = "`{Self}` is no resource; a builder needs `.build()`")]
pub trait ResourceType: Kind + Clone + Send + Sync {
    /// The `Type` of such a resource.
    const TYPE_NAME: &'static str;

    /// What a [`Handle`] dereferences to, with a method for each attribute.
    type Attributes;

    #[doc(hidden)]
    fn attributes(id: LogicalId) -> Self::Attributes;
}

/// The logical id of a resource, together with the template that has it.
#[derive(Clone)]
pub struct LogicalId {
    id: String,
    template: Serial,
}

impl LogicalId {
    #[inline]
    fn note(&self) -> &str {
        Mentions::of(self.template, RESOURCES, &self.id).note();
        &self.id
    }

    pub(crate) fn get_att<R>(&self, attribute: &str) -> Expr<R> {
        Trace::start().call("Fn::GetAtt", [self.note(), attribute])
    }
}

/// Refers to a resource in a template. It has an `attr_` method for each attribute, and passing it as a value gives the
/// resource's `Ref`.
pub struct Handle<T: ResourceType> {
    id: LogicalId,
    attributes: T::Attributes,
}

impl<T: ResourceType> Handle<T> {
    pub(super) fn new(id: &str, template: Serial) -> Self {
        let id = LogicalId { id: id.to_owned(), template };
        Self { attributes: T::attributes(id.clone()), id }
    }

    /// The resource's logical id.
    pub fn id(&self) -> &str {
        &self.id.id
    }

    /// The resource's `Ref`.
    pub fn reference(&self) -> Expr<String> {
        Trace::start().call("Ref", self.id.note())
    }
}

impl<T: ResourceType> Deref for Handle<T> {
    type Target = T::Attributes;

    fn deref(&self) -> &T::Attributes {
        &self.attributes
    }
}

impl<T: ResourceType> AsRef<str> for Handle<T> {
    fn as_ref(&self) -> &str {
        self.id.note()
    }
}

impl<T: ResourceType> Clone for Handle<T> {
    fn clone(&self) -> Self {
        Self::new(self.id(), self.id.template)
    }
}

impl<T: ResourceType> fmt::Debug for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        interpolation::debug(DEBUG_HANDLE, &|| self.reference().to_json(), f)
    }
}

/// For [`sub!`](macro@crate::sub) only. Anywhere else it panics; [`id`](Handle::id) gives the logical id.
impl<T: ResourceType> fmt::Display for Handle<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        interpolation::display(&self.reference().to_json(), f)
    }
}

impl<T: ResourceType> Serialize for Handle<T> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        self.reference().serialize(serializer)
    }
}

macro_rules! handles {
    ($($handle:ty),*) => {$(
        impl<R: ResourceType, T: Accepts<String>> IntoValue<T> for $handle {
            fn into_value(self) -> Value<T> {
                self.reference().into_value()
            }
        }
    )*};
}
handles!(Handle<R>, &Handle<R>, &&Handle<R>);

/// The properties of a resource that has no struct: its type is unknown or not enabled, or a function supplies them.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub struct RawResource {
    /// `Properties`, unchecked.
    pub properties: Json,
}

impl RawResource {
    /// A resource of any type.
    #[inline]
    pub fn of_type(type_name: &str, properties: Json) -> Resource<Self> {
        Resource::new(type_name.to_owned(), Self { properties })
    }
}

impl Kind for RawResource {
    #[inline]
    fn read(json: &Json, _: &mut Reader) -> Option<Self> {
        Some(Self { properties: json.clone() })
    }

    #[inline]
    fn write(&self) -> Json {
        self.properties.clone()
    }
}

impl ResourceType for RawResource {
    const TYPE_NAME: &'static str = "";
    type Attributes = ();

    #[inline]
    fn attributes(_: LogicalId) {}
}

/// What CloudFormation does with a resource that is deleted or replaced.
#[derive(Debug, Clone, PartialEq, Eq)]
#[non_exhaustive]
pub enum Policy {
    /// The resource is deleted.
    Delete,
    /// The resource is kept.
    Retain,
    /// The resource is kept, unless the operation that created it is rolled back. Only `DeletionPolicy` allows this
    /// value.
    RetainExceptOnCreate,
    /// The resource is deleted after a snapshot is taken. Only some types support this.
    Snapshot,
    /// A value that is not listed here.
    Unlisted(String),
}

string_enum!(Policy {
    Delete: "Delete",
    Retain: "Retain",
    RetainExceptOnCreate: "RetainExceptOnCreate",
    Snapshot: "Snapshot"
});

/// What a template says about a resource beside its type and properties.
#[derive(Debug, Clone, Default, PartialEq)]
#[non_exhaustive]
pub struct ResourceAttributes {
    /// `Condition`.
    pub condition: Option<String>,
    /// `DependsOn`.
    pub depends_on: Vec<String>,
    /// `DeletionPolicy`.
    pub deletion_policy: Option<Value<Policy>>,
    /// `UpdateReplacePolicy`.
    pub update_replace_policy: Option<Value<Policy>>,
    /// `CreationPolicy`.
    pub creation_policy: Option<Json>,
    /// `UpdatePolicy`.
    pub update_policy: Option<Json>,
    /// `Metadata`.
    pub metadata: Option<Json>,
    /// Any other key, such as `Version` or one that a transform reads.
    pub other: serde_json::Map<String, Json>,
    pub(super) overrides: Vec<Override>,
    pub(super) tags: Map<String>,
    /// The handles that `condition` and `depends_on` were given.
    pub(super) mentions: Mentions,
}

impl ResourceAttributes {
    /// Sets one property unchecked, as [`IntoResource::override_property`] does, on a resource that is already in a
    /// template.
    pub fn override_property(&mut self, path: impl IntoText, value: impl IntoValue<Json>) {
        self.overrides.push(Override { path: path.into_text(), value: value.into_value() });
    }
}

/// A resource's properties together with its resource attributes. The methods of [`IntoResource`] return this type.
#[derive(Debug, Clone, PartialEq)]
#[must_use = "it has no effect until it is added to a template"]
pub struct Resource<T> {
    pub(super) type_name: String,
    /// `Properties`.
    pub properties: T,
    /// The keys beside `Type` and `Properties`, such as `DependsOn`.
    pub attributes: ResourceAttributes,
}

impl<T> Resource<T> {
    pub(crate) fn new(type_name: String, properties: T) -> Self {
        Self { type_name, properties, attributes: ResourceAttributes::default() }
    }
}

/// What a template can add: the struct of a resource type, with or without resource attributes.
#[diagnostic::on_unimplemented(message = "`{Self}` is no resource; a builder needs `.build()`")]
pub trait IntoResource: Sized {
    /// The struct of the resource's properties.
    type Properties: ResourceType;

    /// Converts this value to a resource with attributes.
    fn into_resource(self) -> Resource<Self::Properties>;

    /// Creates the resource only if the condition holds.
    fn condition(self, condition: &Condition) -> Resource<Self::Properties> {
        with(self, |attributes| {
            attributes.condition = Some(condition.name().to_owned());
            attributes.mentions.0.extend_from_slice(&condition.1.0);
        })
    }

    /// Adds a handle or a logical id to `DependsOn`.
    fn depends_on(self, resource: impl AsRef<str>) -> Resource<Self::Properties> {
        with(self, |attributes| {
            let trace = Trace::start();
            if !attributes.depends_on.iter().any(|id| id == resource.as_ref()) {
                attributes.depends_on.push(resource.as_ref().to_owned());
            }
            attributes.mentions.0.extend(trace.finish().0);
        })
    }

    /// Keeps the resource both when it is deleted and when it is replaced.
    fn retain(self) -> Resource<Self::Properties> {
        self.deletion_policy(Policy::Retain).update_replace_policy(Policy::Retain)
    }

    /// Sets `DeletionPolicy`.
    fn deletion_policy(self, policy: impl IntoValue<Policy>) -> Resource<Self::Properties> {
        with(self, |attributes| attributes.deletion_policy = Some(policy.into_value()))
    }

    /// Sets `UpdateReplacePolicy`.
    fn update_replace_policy(self, policy: impl IntoValue<Policy>) -> Resource<Self::Properties> {
        with(self, |attributes| attributes.update_replace_policy = Some(policy.into_value()))
    }

    /// Sets `CreationPolicy`, which [`CreationPolicy`](crate::policies::CreationPolicy) builds.
    fn creation_policy(self, policy: Json) -> Resource<Self::Properties> {
        with(self, |attributes| attributes.creation_policy = Some(policy))
    }

    /// Sets `UpdatePolicy`, which [`UpdatePolicy`](crate::policies::UpdatePolicy) builds.
    fn update_policy(self, policy: Json) -> Resource<Self::Properties> {
        with(self, |attributes| attributes.update_policy = Some(policy))
    }

    /// Sets `Metadata`.
    fn metadata(self, metadata: Json) -> Resource<Self::Properties> {
        with(self, |attributes| attributes.metadata = Some(metadata))
    }

    /// Sets any other key beside `Properties`, such as `Version` or one that a transform reads.
    fn other_attribute(self, key: &str, value: Json) -> Resource<Self::Properties> {
        with(self, |attributes| _ = attributes.other.insert(key.to_owned(), value))
    }

    /// Adds tags in whatever shape this type has for them, so that one list serves every type. A tag in the struct wins
    /// over one with the same key here.
    fn tagged<K, V>(
        self,
        tags: impl IntoIterator<Item = impl std::borrow::Borrow<(K, V)>>,
    ) -> Resource<Self::Properties>
    where
        K: IntoText + Clone,
        V: IntoValue<String> + Clone,
    {
        with(self, |attributes| {
            for tag in tags {
                let (key, value) = tag.borrow().clone();
                attributes.tags.set(key.into_text(), value.into_value());
            }
        })
    }

    /// Sets one property unchecked, such as one that is newer than the schema. It wins over the struct.
    ///
    /// The path has dots between its steps, as in `Rules.0.Status`, and `\.` is a dot in a key. Missing objects and
    /// lists on the path are created, and the index just past a list's end appends an item.
    fn override_property(self, path: impl IntoText, value: impl IntoValue<Json>) -> Resource<Self::Properties> {
        with(self, |attributes| attributes.override_property(path, value))
    }
}

fn with<R: IntoResource>(resource: R, change: impl FnOnce(&mut ResourceAttributes)) -> Resource<R::Properties> {
    let mut resource = resource.into_resource();
    change(&mut resource.attributes);
    resource
}

#[diagnostic::do_not_recommend]
impl<T: ResourceType> IntoResource for T {
    type Properties = T;

    fn into_resource(self) -> Resource<T> {
        Resource::new(T::TYPE_NAME.to_owned(), self)
    }
}

impl<T: ResourceType> IntoResource for Resource<T> {
    type Properties = T;

    fn into_resource(self) -> Self {
        self
    }
}
