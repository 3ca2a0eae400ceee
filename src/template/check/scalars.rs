//! YAML scalars whose text changes when CloudFormation reads them.

use super::Context;
use crate::template::document::Value;

pub(super) fn check(_: &Context<'_>, _: &Value) {}
