//! The hand-written part of the bindings, which is the same for every set of schemas.
//!
//! What is `pub` here is the crate's API. Generated modules import this module as `cfn` and reach every outside name
//! through it, so that no type from a schema can shadow one. The crate's root supplies `SERVICES`, `FACTS` and the
//! two modules that cfnforge itself also runs, `identifier_kind` and `yaml_rules`.
//!
//! Every user compiles all of this, so it is written for compile time. Machine code is made for an `#[inline]` function
//! only where it is called. So the larger functions here are `#[inline]`, like those of the generated types, and only
//! such functions name `SERVICES`: a program pays for the types that it writes, and for all of them only if it reads
//! templates. The code also prefers plain loops to iterator adapters, and `Object`, which comes compiled, to maps of
//! its own.
#![allow(dead_code, unused_macros, reason = "what is used depends on the schemas and on the features")]

#[macro_use]
mod macros;

mod check;
mod collections;
mod condition;
mod convert;
mod document;
mod entry;
mod error;
mod expr;
mod facts;
pub mod fns;
mod interpolation;
mod numerals;
mod origin;
mod overrides;
mod parameter;
mod parse;
pub mod policies;
pub mod pseudo;
mod read;
mod record;
mod resource;
mod sections;
mod spelling;
mod tags;
mod template;
mod text;
mod value;
mod yaml;

pub use collections::{List, Map};
pub use condition::{Condition, Predicate};
pub use convert::{IntoOption, IntoValue};
pub use error::{Error, ErrorKind};
pub use expr::{Expr, Untyped};
pub use parameter::Parameter;
pub use resource::{Handle, IntoResource, Policy, RawResource, Resource, ResourceAttributes, ResourceType};
pub use sections::{Mapping, MappingHandle, Output, Rule};
/// Any JSON value, for the properties that their schema gives no type.
pub use serde_json::Value as Json;
pub use serde_json::json;
pub use template::Template;
pub use text::IntoText;
pub use value::{Kind, Property, Value};

#[allow(unused_imports, reason = "as above")]
pub(crate) use {
    crate::identifier_kind::IdentifierKind,
    convert::{Accepts, Collects, Holds, KeyValue, Takes},
    entry::{KnownType, read_as},
    facts::{Facts, Input, TagPlace, TagShape},
    read::Reader,
    record::{Blank, Given, Layout, PassedThrough, Required, is_same, set_option, show},
    resource::LogicalId,
};

/// All that a stack needs beside its resource types: `use cfn_resources::prelude::*`.
pub mod prelude {
    pub use super::policies::{CreationPolicy, UpdatePolicy};
    pub use super::{
        Condition, Error, ErrorKind, Expr, Handle, IntoResource, IntoValue, Json, List, Map, Mapping, Output,
        Parameter, Policy, Property, RawResource, Rule, Template, Value, fns, json, pseudo,
    };
    pub use crate::{and, list, map, or, sub};

    /// Another name for the prelude.
    pub mod v2 {
        pub use super::*;
    }
}

type Object = serde_json::Map<String, Json>;
