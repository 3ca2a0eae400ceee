//! What gets published of each resource type, with nothing left to resolve.
//!
//! The model knows no language. References are followed, `allOf` is merged, pointers are applied and every type has
//! its name, so a generator only prints. `model.json` is a [`Model`], serialized, and our own bindings are printed from
//! the same values.
//!
//! ```
//! use cfnforge::model::{Kind, Model, Ref};
//!
//! let schema = serde_json::json!({
//!     "typeName": "Example::Shop::Basket",
//!     "definitions": { "Name": { "type": "string", "maxLength": 64 } },
//!     "properties": { "Name": { "$ref": "#/definitions/Name" } },
//!     "primaryIdentifier": ["/properties/Name"],
//! });
//! let registry = cfnforge::ir::Registry::new([cfnforge::lower(schema)?]);
//! let model = Model::new(&registry, &cfnforge::Baseline::default())?;
//! let basket = &model.resources["Example::Shop::Basket"];
//! assert_eq!(basket.properties.fields["Name"].ty.kind, Kind::String);
//! assert_eq!(basket.ref_value, Ref::PrimaryIdentifier { property: "Name".to_owned() });
//! # Ok::<(), cfnforge::Error>(())
//! ```

mod build;
pub(crate) mod choices;
mod constraint;
mod defaults;
mod deprecation;
pub(crate) mod history;
pub(crate) mod limit;
pub(crate) mod links;
pub(crate) mod markdown;
pub(crate) mod names;
pub(crate) mod pairing;
pub(crate) mod resolve;
mod resource;
mod spelling;
mod tag_search;
mod tags;
mod types;

use std::collections::{BTreeMap, BTreeSet};

pub use constraint::{Choice, Constraint};
pub(crate) use deprecation::Deprecated;
pub use deprecation::Deprecation;
pub use resource::{Attribute, AttributePrefix, Handler, Resource};
use schemars::JsonSchema;
use serde::{Deserialize, Serialize};
pub use tags::{TagShape, Tags};
pub use types::{Alias, Alternative, Definition, Enum, EnumValue, Field, Kind, LaterType};
pub(crate) use types::{Gap, Looseness};
pub use types::{Record, Shape, Type, Union};

use crate::base::diagnostic::{Error, Result};
use crate::base::version::Version;
pub use crate::ir::view::identity::Ref;
pub use crate::ir::view::shape::Update;
use crate::ir::{Registry, TypeName, TypeSource};
use names::{Baseline, Naming};

/// The version of `model.json` that this release writes.
pub(crate) const FORMAT_VERSION: u32 = 1;

/// The resource types of one release.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, JsonSchema)]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub struct Model {
    /// The version of the file format.
    pub format_version: u32,
    /// The version of the release. A file from cfnforge 0.1.0 has none.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub version: Option<Version>,
    /// The types that the Rust crate has behind its shared feature, because their services are past `max-features`.
    #[serde(default, skip_serializing_if = "BTreeSet::is_empty")]
    pub shared_feature: BTreeSet<TypeName>,
    /// The resource types, by type name.
    pub resources: BTreeMap<TypeName, Resource>,
}

impl Model {
    /// The model of a registry, with the type names of `baseline`, as a first release with version 0.1.0 has it.
    ///
    /// # Errors
    /// If the model of one type is past its size limit, or if a rename clashes.
    pub fn new(registry: &Registry, baseline: &Baseline) -> Result<Self> {
        let types = registry.resources.iter().filter(|(name, _)| !name.is_placeholder());
        let resources = types.map(|(name, schema)| {
            let naming = Naming::new(schema, registry.errata(), baseline);
            Error::unless_empty(naming.clashes().collect())?;
            Ok((name.clone(), Resource::new(&naming, &registry.availability)?.dated(Version::FIRST).linked(name)))
        });
        Ok(Self {
            format_version: FORMAT_VERSION,
            version: Some(Version::FIRST),
            shared_feature: BTreeSet::new(),
            resources: resources.collect::<Result<_>>()?,
        })
    }
}
