//! The catalogue of `diff`'s codes. Each code is stable, and `explain` prints its text from here.

use crate::base::codes::catalogue;

catalogue! {
    RESOURCE_ADDED = "resource-added",
        "A resource type is new. It breaks nobody.",
        "old: (absent)", r#"new: {"typeName": "Example::Shop::Basket"}"#, "breaks nobody";
    RESOURCE_REMOVED = "resource-removed",
        "A resource type was removed. Templates that declare it are refused, and the bindings no longer have it.",
        r#"old: {"typeName": "Example::Shop::Basket"}"#, "new: (absent)", "breaks templates and bindings";
    REGION_ADDED = "region-added",
        "A type or property now exists in another region. Only regions that both sides cover are compared.",
        "old: in us-east-1", "new: in eu-west-1 and us-east-1", "breaks nobody";
    REGION_REMOVED = "region-removed",
        "A type or property was removed from a region that both sides cover. Templates that use it there are refused.",
        "old: in eu-west-1 and us-east-1", "new: in us-east-1", "breaks templates";
    PROPERTY_ADDED = "property-added",
        "An optional property is new. It is for review where the object took other keys, since a template may have given this one another kind of value.",
        r#"old: "properties": {}"#, r#"new: "properties": {"Size": {"type": "integer"}}"#, "breaks nobody";
    REQUIRED_PROPERTY_ADDED = "required-property-added",
        "A property is new and required, so every template and every builder must now set it.",
        r#"old: "properties": {}"#, r#"new: "properties": {"Size": {}}, "required": ["Size"]"#,
        "breaks templates and bindings";
    PROPERTY_REMOVED = "property-removed",
        "A writable property was removed. If the object takes unknown keys, templates still pass and the change is \
         for review.",
        r#"old: "properties": {"Size": {"type": "integer"}}"#, r#"new: "properties": {}"#,
        "breaks templates and bindings";
    REQUIREMENT_ADDED = "requirement-added",
        "An optional property is now required.",
        r#"old: "required": []"#, r#"new: "required": ["Size"]"#, "breaks templates and bindings";
    REQUIREMENT_REMOVED = "requirement-removed",
        "A required property is now optional. Builders still compile; code that reads the field must now handle its \
         absence.",
        r#"old: "required": ["Size"]"#, r#"new: "required": []"#, "breaks bindings";
    READ_ONLY_ADDED = "read-only-added",
        "A property that templates could set is now only an output.",
        r#"old: "readOnlyProperties": []"#, r#"new: "readOnlyProperties": ["/properties/Size"]"#,
        "breaks templates and bindings";
    READ_ONLY_REMOVED = "read-only-removed",
        "A read-only property can now be set. That breaks templates and bindings only if it is also required. Where it \
         loses its attribute, the change is attribute-removed.",
        r#"old: "readOnlyProperties": ["/properties/Size"]"#, r#"new: "readOnlyProperties": []"#, "breaks nobody";
    WRITE_ONLY_CHANGED = "write-only-changed",
        "The provider starts or stops returning a property when it reads the resource, which matters to drift \
         detection and import.",
        r#"old: "writeOnlyProperties": []"#, r#"new: "writeOnlyProperties": ["/properties/Password"]"#, "breaks nobody";
    DEPRECATION_CHANGED = "deprecation-changed",
        "A property is now deprecated, or no longer. It is accepted either way.",
        r#"old: "deprecatedProperties": []"#, r#"new: "deprecatedProperties": ["/properties/Size"]"#, "breaks nobody";
    DEFAULT_CHANGED = "default-changed",
        "A property has another default, so a template that leaves it out deploys something else. A default that is \
         new or dropped is for review, and that of a required property breaks nobody.",
        r#"old: {"type": "integer", "default": 1}"#, r#"new: {"type": "integer", "default": 3}"#, "breaks deployments";
    ATTRIBUTE_ADDED = "attribute-added",
        "Fn::GetAtt can read a new attribute.",
        r#"old: "readOnlyProperties": []"#, r#"new: "readOnlyProperties": ["/properties/Arn"]"#, "breaks nobody";
    ATTRIBUTE_REMOVED = "attribute-removed",
        "Fn::GetAtt can no longer read an attribute. The Id of a type from before the registry only stood for Ref, \
         and its loss is for review.",
        r#"old: "readOnlyProperties": ["/properties/Arn"]"#, r#"new: "readOnlyProperties": []"#,
        "breaks templates and bindings";
    ATTRIBUTE_TYPE_CHANGED = "attribute-type-changed",
        "An attribute gives another kind of value. Templates break unless the new kind is accepted in place of the \
         old, as a number is in place of a string.",
        r#"old: "Arn": {"type": "string"}"#, r#"new: "Arn": {"type": "array"}"#, "breaks templates and bindings";
    ATTRIBUTE_VALUES_CHANGED = "attribute-values-changed",
        "The schema gives a read-only attribute other values, bounds or patterns. No template is refused for that.",
        r#"old: "State": {"enum": ["ACTIVE"]}"#, r#"new: "State": {"enum": ["Active"]}"#, "breaks nobody";
    TYPE_CHANGED = "type-changed",
        "A property takes another kind of value. Where a union of records becomes one record, or the reverse, only \
         the bindings break, and the fields are compared.",
        r#"old: {"type": "string"}"#, r#"new: {"type": "array", "items": {"type": "string"}}"#,
        "breaks templates and bindings";
    TYPE_NARROWED = "type-narrowed",
        "A property takes only some of the kinds of value that it took. It is for review where the old schema had \
         failed to state a type.",
        r#"old: {"type": "string"}"#, r#"new: {"type": "integer"}"#, "breaks templates and bindings";
    TYPE_WIDENED = "type-widened",
        "A property takes more kinds of value. CloudFormation takes any scalar for a string, so templates still pass.",
        r#"old: {"type": "integer"}"#, r#"new: {"type": "string"}"#, "breaks bindings";
    TYPE_RENAMED = "type-renamed",
        "A record, string enum, union or named map has another name in the bindings. Pass an earlier spec as \
         --baseline, here and to build, to keep the names that it holds.",
        r##"old: {"$ref": "#/definitions/Rule"}"##, r##"new: {"$ref": "#/definitions/RuleV2"}"##, "breaks bindings";
    SIGNATURE_CHANGED = "signature-changed",
        "A member has another type in the bindings or the spec, though it takes the same kind of value. For example, \
         a field that now closes a cycle needs a box.",
        r#"old: "Rule": {"properties": {"Not": {"$ref": "Test"}}}, and Test has no Rule"#,
        "new: Test has a Rule, so one of the two fields is boxed", "breaks bindings";
    TYPE_UNCOMPARED = "type-uncompared",
        "A type changed, but comparing its two versions would take more than the limit on work. Compare them \
         yourself.",
        "old: a cycle of 2,003 definitions", "new: a cycle of 2,011 definitions", "for review";
    ALTERNATIVE_ADDED = "alternative-added",
        "A property takes a new alternative. The bindings break if it was not a union before. The change is for \
         review if oneOf would refuse a value that fits both the new alternative and another.",
        r#"old: "type": ["string", "array"]"#, r#"new: "type": ["string", "array", "object"]"#, "breaks nobody";
    ALTERNATIVE_REMOVED = "alternative-removed",
        "A union lost an alternative. Templates still pass if another one takes the same values.",
        r#"old: "type": ["string", "object"]"#, r#"new: "type": "string""#, "breaks templates and bindings";
    NAME_DISPLACED = "name-displaced",
        "A field, method, variant, builder or module has another identifier, because a conflicting name was added or \
         removed, or a type is behind another cargo feature. Code that uses the old name no longer compiles, or now \
         refers to something else.",
        r#"old: "properties": {"VpcId": {}}"#, r#"new: "properties": {"VpcId": {}, "VPCId": {}}"#, "breaks bindings";
    ALTERNATIVE_RENAMED = "alternative-renamed",
        "An alternative of a union has another name in the bindings, which follows its definition, its only required \
         field or its title.",
        r#"old: {"title": "Local", "properties": {"A": {}, "B": {}}}"#,
        r#"new: {"title": "Near", "properties": {"A": {}, "B": {}}}"#, "breaks bindings";
    ENUM_ADDED = "enum-added",
        "A property that took any value of its type now takes only those listed. In the bindings, a string becomes an \
         enum.",
        r#"old: {"type": "string"}"#, r#"new: {"type": "string", "enum": ["S", "M"]}"#, "breaks templates and bindings";
    ENUM_REMOVED = "enum-removed",
        "A property is no longer limited to listed values. In the bindings, an enum becomes a string.",
        r#"old: {"type": "string", "enum": ["S", "M"]}"#, r#"new: {"type": "string"}"#, "breaks bindings";
    VALUE_ADDED = "enum-value-added",
        "An enum has new values. It breaks nobody.",
        r#"old: "enum": ["S", "M"]"#, r#"new: "enum": ["S", "M", "L"]"#, "breaks nobody";
    VALUE_REMOVED = "enum-value-removed",
        "An enum lost values. The bindings break if they are strings, which have variants.",
        r#"old: "enum": ["S", "M", "L"]"#, r#"new: "enum": ["S", "M"]"#, "breaks templates and bindings";
    ENUM_CASE_CHANGED = "enum-case-changed",
        "An enum starts or stops ignoring case. Only a case-sensitive enum is an enum in the bindings.",
        r#"old: "enumCaseInsensitive": ["s", "m"]"#, r#"new: "enum": ["s", "m"]"#, "breaks templates and bindings";
    LIMIT_NARROWED = "limit-narrowed",
        "A bound on a value, length or count, or multipleOf, refuses values that passed.",
        r#"old: "maxLength": 64"#, r#"new: "maxLength": 32"#, "breaks templates";
    LIMIT_WIDENED = "limit-widened",
        "A bound on a value, length or count, or multipleOf, lets more values pass.",
        r#"old: "maxLength": 32"#, r#"new: "maxLength": 64"#, "breaks nobody";
    UNIQUENESS_ADDED = "uniqueness-added",
        "The items of a list must now differ, as a whole or in the keys of uniqueKeys.",
        r#"old: "uniqueItems": false"#, r#"new: "uniqueItems": true"#, "breaks templates";
    UNIQUENESS_REMOVED = "uniqueness-removed",
        "The items of a list may now repeat.",
        r#"old: "uniqueItems": true"#, r#"new: "uniqueItems": false"#, "breaks nobody";
    ORDERING_CHANGED = "ordering-changed",
        "The order of a list starts or stops counting when CloudFormation looks for drift.",
        r#"old: "insertionOrder": true"#, r#"new: "insertionOrder": false"#, "breaks nobody";
    PATTERN_ADDED = "pattern-added",
        "A value must now match a pattern. That breaks nobody if every text does, or every value of its enum.",
        r#"old: {"type": "string"}"#, r#"new: {"type": "string", "pattern": "^[a-z]+$"}"#, "breaks templates";
    PATTERN_REMOVED = "pattern-removed",
        "A value need no longer match a pattern.",
        r#"old: {"type": "string", "pattern": "^[a-z]+$"}"#, r#"new: {"type": "string"}"#, "breaks nobody";
    PATTERN_CHANGED = "pattern-changed",
        "A pattern was edited. Check that the new one takes all that the old one did.",
        r#"old: "pattern": "^[a-z]+$""#, r#"new: "pattern": "^[a-z0-9]+$""#, "for review";
    FORMAT_CHANGED = "format-changed",
        "A value has another format, which CloudFormation may or may not enforce. Dropping one breaks nobody.",
        r#"old: {"type": "string"}"#, r#"new: {"type": "string", "format": "date-time"}"#, "for review";
    KEYS_NARROWED = "keys-narrowed",
        "An object refuses keys that it took: it is now closed, or has fewer key patterns. Closing a record breaks \
         the bindings too.",
        r#"old: "additionalProperties": true"#, r#"new: "additionalProperties": false"#,
        "breaks templates and bindings";
    KEYS_WIDENED = "keys-widened",
        "An object takes more keys: it is now open, or has more key patterns.",
        r#"old: "additionalProperties": false"#, r#"new: "additionalProperties": true"#, "breaks nobody";
    KEY_PATTERN_CHANGED = "key-pattern-changed",
        "The pattern for the keys of a map was edited. Check that the new one takes all that the old one did.",
        r#"old: "patternProperties": {"^[a-z]+$": {}}"#, r#"new: "patternProperties": {"^[a-z0-9]+$": {}}"#,
        "for review";
    CONDITION_NARROWED = "condition-narrowed",
        "An object refuses a combination of keys that it took, through oneOf, anyOf, not, dependencies or cfn-lint's \
         keywords. The message gives one.",
        r#"old: "requiredOr": ["A", "B"]"#, r#"new: "requiredXor": ["A", "B"]"#, "breaks templates";
    CONDITION_WIDENED = "condition-widened",
        "An object takes a new combination of keys, or a condition on a value was removed.",
        r#"old: "oneOf": [{"required": ["A"]}, {"required": ["B"]}]"#,
        r#"new: "anyOf": [{"required": ["A"]}, {"required": ["B"]}]"#, "breaks nobody";
    CONDITION_CHANGED = "condition-changed",
        "A subschema that only accepts or refuses values has changed, as under if, not, contains, propertyNames, \
         prefixItems or a branch of anyOf. Check whether it refuses more.",
        r#"old: "contains": {"const": "read"}"#, r#"new: "contains": {"const": "write"}"#, "for review";
    KEYWORD_CHANGED = "keyword-changed",
        "A keyword that cfnforge does not know, or whose value is malformed, is new or has another value.",
        r#"old: {"type": "array"}"#, r#"new: {"type": "array", "minContains": 2}"#, "for review";
    REPLACEMENT_ADDED = "replacement-added",
        "An update that was made in place now replaces the resource, always or under some conditions, which can lose \
         its data.",
        r#"old: "createOnlyProperties": []"#, r#"new: "createOnlyProperties": ["/properties/Size"]"#,
        "breaks deployments";
    REPLACEMENT_REMOVED = "replacement-removed",
        "An update that replaced the resource is now made in place, always or under some conditions.",
        r#"old: "createOnlyProperties": ["/properties/Size"]"#, r#"new: "createOnlyProperties": []"#, "breaks nobody";
    REPLACEMENT_STRATEGY_CHANGED = "replacement-strategy-changed",
        "A replacement now deletes the old resource first, so that for a while there is none. The reverse is for \
         review, since both then exist at once.",
        r#"old: "replacementStrategy": "create_then_delete""#, r#"new: "replacementStrategy": "delete_then_create""#,
        "breaks deployments";
    HANDLERS_CHANGED = "handlers-changed",
        "A type gained or lost its handlers. A schema without handlers has a placeholder Id and leaves much unsaid. \
         So the identifier, defaults and update behaviour that change with them break nobody, and new constraints are \
         for review.",
        r#"old: no handlers, "primaryIdentifier": ["/properties/Id"]"#,
        r#"new: handlers, "primaryIdentifier": ["/properties/Name"]"#, "breaks nobody";
    CREATION_CHANGED = "creation-changed",
        "A type with handlers gained or lost the one for create. Without it, no template can use the type.",
        r#"old: "handlers": {"create": {}, "read": {}}"#, r#"new: "handlers": {"read": {}}"#, "breaks templates";
    IDENTIFIER_CHANGED = "identifier-changed",
        "The primary identifier has changed, and with it what Ref returns and what an import needs.",
        r#"old: "primaryIdentifier": ["/properties/Id"]"#, r#"new: "primaryIdentifier": ["/properties/Arn"]"#,
        "breaks deployments";
    ADDITIONAL_IDENTIFIER_CHANGED = "additional-identifier-changed",
        "The other ways to look a resource up have changed. Ref does not depend on them.",
        r#"old: "additionalIdentifiers": []"#, r#"new: "additionalIdentifiers": [["/properties/Name"]]"#,
        "breaks nobody";
    TAGGING_CHANGED = "tagging-changed",
        "What the type can do with tags has changed, or the permissions that it needs for them. Losing an ability is for review.",
        r#"old: "tagging": {"tagUpdatable": true}"#, r#"new: "tagging": {"tagUpdatable": false}"#, "for review";
    TAG_PROPERTY_CHANGED = "tag-property-changed",
        "A type's tags go to another property, or its schema no longer says where they go. That decides where a stack's tags and those of `Tags.of` and `tag_all` are written, so it is for review.",
        r#"old: "tagging": {"tagProperty": "/properties/Tags"}"#,
        r#"new: "tagging": {"tagProperty": "/properties/Labels"}"#, "for review";
    TRANSFORM_CHANGED = "transform-changed",
        "The expression that tells drift detection how the service rewrites a property has changed.",
        r#"old: "propertyTransform": {}"#, r#"new: "propertyTransform": {"/properties/Name": "$lowercase(Name)"}"#,
        "breaks nobody";
    PERMISSION_ADDED = "permission-added",
        "The handlers need more permissions. A role that lists its actions one by one may need them too.",
        r#"old: "permissions": ["shop:Create"]"#, r#"new: "permissions": ["shop:Create", "shop:Tag"]"#, "breaks nobody";
    LIFECYCLE_CHANGED = "lifecycle-changed",
        "cfn-lint's note on whether the service is being retired has changed.",
        "old: (absent)", r#"new: "lifecycle": {"status": "sunset"}"#, "breaks nobody";
}

#[cfg(test)]
mod tests {
    use super::CODES;

    #[test]
    fn the_manual_lists_every_code() {
        let page = include_str!("../../docs/diff.md");
        for rule in CODES {
            assert!(page.contains(&format!("\n| `{}` |", rule.code)), "{}", rule.code);
        }
    }
}
