//! The name of a resource type. A name is checked when it is made, so it is safe to use in any file name or string.

use std::borrow::Borrow;
use std::fmt;
use std::ops::Deref;

use schemars::JsonSchema;
use serde::{Deserialize, Serialize};

use crate::base::text;
use crate::ir::errata::Errata;

const MODULE_SUFFIX: &str = "::MODULE";
const CUSTOM: &str = "Custom";

/// A type name: `Vendor::Service::Resource`, `Vendor::Service::Resource::MODULE` or `Custom::Resource`.
#[derive(Debug, Clone, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize, JsonSchema)]
#[serde(try_from = "String")]
pub struct TypeName(String);

impl TypeName {
    /// Checks the name of a custom resource type. The error is a message for the user.
    pub(crate) fn custom(name: &str) -> Result<Self, String> {
        let is_allowed = |byte: u8| byte.is_ascii_alphanumeric() || b"_@-".contains(&byte);
        match name.split_once("::") {
            Some((CUSTOM, own)) if (1..=60).contains(&own.len()) && own.bytes().all(is_allowed) => {
                Ok(Self(name.to_owned()))
            }
            _ => Err(invalid(name, "Custom:: and up to 60 letters, digits and characters of `_@-`")),
        }
    }

    /// The first part, such as `AWS`.
    pub fn vendor(&self) -> &str {
        self.part(0)
    }

    /// The second part, such as `S3`. For a custom type, which has no service, this is `Custom`.
    pub fn service(&self) -> &str {
        self.part(if self.is_custom() { 0 } else { 1 })
    }

    /// The third part, such as `Bucket`. For a custom type, this is the part after `Custom::`.
    pub fn resource(&self) -> &str {
        self.part(if self.is_custom() { 1 } else { 2 })
    }

    /// Whether the name has the form `Custom::Name`.
    pub(crate) fn is_custom(&self) -> bool {
        self.0.strip_prefix(CUSTOM).and_then(|rest| rest.strip_prefix("::")).is_some_and(|own| !own.contains(':'))
    }

    /// Whether the name ends in `::MODULE`.
    pub(crate) fn is_module(&self) -> bool {
        self.split("::").nth(3).is_some()
    }

    /// Whether this is a placeholder such as cfn-lint's `Module`: a schema that stands for a whole class of types.
    pub(crate) fn is_placeholder(&self) -> bool {
        !self.contains("::")
    }

    /// Whether the vendor is one of those that the registry reserves for Amazon.
    pub(crate) fn is_amazon(&self) -> bool {
        matches!(self.vendor(), "AWS" | "AMZN" | "Amazon" | "Alexa" | "ASK")
    }

    /// The name of the type's file in AWS's zip, such as `aws-s3-bucket.json`.
    pub(crate) fn file_name(&self) -> String {
        format!("{}.json", self.0.replace("::", "-").to_lowercase())
    }

    // A placeholder's name has a single part, which serves as its vendor, service and resource.
    fn part(&self, index: usize) -> &str {
        self.split("::").nth(index).unwrap_or(&self.0)
    }
}

impl TryFrom<String> for TypeName {
    type Error = String;

    fn try_from(name: String) -> Result<Self, String> {
        let is_part = |part: &str| (1..=64).contains(&part.len()) && part.bytes().all(|b| b.is_ascii_alphanumeric());
        let has_three_parts = |name: &str| name.split("::").count() == 3 && name.split("::").all(is_part);
        if has_three_parts(&name)
            || name.strip_suffix(MODULE_SUFFIX).is_some_and(has_three_parts)
            || Errata::builtin().is_placeholder(&name)
        {
            return Ok(Self(name));
        }
        if name.split("::").next() == Some(CUSTOM) {
            return Self::custom(&name);
        }
        Err(invalid(&name, "Vendor::Service::Resource, each part up to 64 letters and digits"))
    }
}

fn invalid(name: &str, expected: &str) -> String {
    format!("`{}` is an invalid type name: expected {expected}", text::abbreviate(name, 200))
}

impl Deref for TypeName {
    type Target = str;

    fn deref(&self) -> &str {
        &self.0
    }
}

impl Borrow<str> for TypeName {
    fn borrow(&self) -> &str {
        &self.0
    }
}

impl fmt::Display for TypeName {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.0)
    }
}
