//! The codes of the report's entries about differences between regions.

use crate::base::codes::catalogue;
use crate::ir::loss::{LossKind, Severity};

catalogue! {
    ONLY_TYPE = "region-only-type", Note,
        "Some of the merged regions lack this type. The outputs still include it; regions.json lists the regions that \
         have it.",
        "us-east-1: Example::Shop::Basket\neu-west-1: no such type\nmerged:    Example::Shop::Basket";
    ONLY_PROPERTY = "region-only-property", Note,
        "Some regions that have this type lack this property. The outputs still include it; regions.json lists the \
         regions that have it.",
        "us-east-1: properties Name and Size\neu-west-1: property Name\nmerged:    properties Name and Size";
    TYPE = "region-type-conflict", LostType,
        "Regions give one value different types. The merged schema accepts any of them; use --region to get one \
         region's type.",
        "us-east-1: \"type\": \"object\"\neu-west-1: \"type\": \"string\"\nmerged:    \"type\": [\"string\", \"object\"]";
    CONSTRAINT = "region-constraint-conflict", LostConstraint,
        "Regions constrain one value differently. The merged schema has the loosest rule, so it admits values that some \
         region refuses; use --region to get one region's rule.",
        "us-east-1: \"maxLength\": 64\neu-west-1: \"maxLength\": 32\nmerged:    \"maxLength\": 64";
    READ_ONLY = "region-read-only-conflict", LostConstraint,
        "A property is read-only in some regions and writable in others. In the merged schema, a template may both set \
         it and read it with Fn::GetAtt.",
        "us-east-1: Port is in readOnlyProperties\neu-west-1: Port is writable\nmerged:    Port is in attributeProperties";
    UPDATE = "region-update-conflict", LostConstraint,
        "The same change replaces the resource in some regions and updates it in place in others. The merged schema \
         says that the change may replace the resource.",
        "us-east-1: Name is in createOnlyProperties\neu-west-1: Name is mutable\n\
         merged:    Name is in conditionalCreateOnlyProperties";
    IDENTIFIER = "region-identifier-conflict", Note,
        "Regions identify the resource by different properties, so Ref may give different things. The merged schema \
         follows the version that most regions have.",
        "us-east-1: \"primaryIdentifier\": [\"/properties/Name\"]\nus-west-2: the same\n\
         eu-west-1: \"primaryIdentifier\": [\"/properties/Id\"]\nmerged:    \"primaryIdentifier\": [\"/properties/Name\"]";
    DEFAULT = "region-default-conflict", Note,
        "Regions give one property different defaults. The merged schema states none; set the property in templates.",
        "us-east-1: \"default\": 5\neu-west-1: \"default\": 10\nmerged:    no default";
}
