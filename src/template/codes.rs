//! The codes of `validate`'s findings, with the text and the example that `cfnforge explain` shows for each.

use crate::base::codes::{Explanation, catalogue};
use crate::base::text;

pub(crate) type FindingCode = &'static Explanation;

pub(crate) fn named(name: &str) -> Option<FindingCode> {
    CODES.iter().copied().find(|code| code.code == name)
}

/// The message and the hint for a request to ignore a code that does not exist.
pub(crate) fn unknown(name: &str) -> (String, Option<String>) {
    let message = format!("{} cannot be ignored: validation has no such code", text::quoted(name));
    (message, text::suggestion(name, CODES.iter().map(|code| code.code)))
}

catalogue! {
    UNREADABLE_TEMPLATE = "unreadable-template",
        "The file cannot be read as text, or exceeds a limit on its size, its nesting or its expanded size. Nothing in \
         it was checked.",
        "a: &a [x, x]\nb: &b [*a, *a]\nc: &c [*b, *b]  # and so on: the aliases expand past the limit";
    SYNTAX_ERROR = "syntax-error",
        "The file is not well-formed JSON or YAML. Nothing in it was checked.",
        "Resources:\n  Inbox: {Type: Example::Post::Box  # the brace is never closed";
    DUPLICATE_KEY = "duplicate-key",
        "An object has the same key twice, so one of the values would be lost. This code is also used when a resource \
         has the same name as a parameter, a loop or a resource that SAM generates. Rename or remove one of the two.",
        "Resources:\n  Inbox: {Type: Example::Post::Box}\n  Inbox: {Type: Example::Post::Van}  # replaces the first";
    MERGE_KEY = "merge-key",
        "CloudFormation does not expand YAML merge keys. Deploy through a tool that does, such as `aws cloudformation \
         package`. This is a warning.",
        "Properties:\n  <<: *defaults  # checked as if its keys stood here";
    CHANGED_SCALAR = "changed-scalar",
        "YAML 1.1 reads this unquoted scalar as a number or boolean whose text differs from what is written, so the \
         service receives other text. Quote it.",
        "Account: 011122223333  # read as the octal number 1229530843; write \"011122223333\"";
    YAML_ALIAS = "yaml-alias",
        "CloudFormation does not expand YAML aliases. Deploy through a tool that does, such as `aws cloudformation \
         package`. This is a warning. SAM templates do not get it, because they are always packaged.",
        "Inbox: &box {Type: Example::Post::Box}\nOutbox: *box  # checked as if the anchor's value stood here";
    TEMPLATE_SIZE = "template-size",
        "The file is larger than the 1,000,000 bytes that CloudFormation accepts. Minify or split it. This is a \
         warning.",
        "# a template of 1.2 MB is checked, with this warning on its first line";
    UNKNOWN_TYPE = "unknown-type",
        "No schema describes this resource type. It is misspelt, excluded by a filter, missing from the region, or \
         private. Pass a private type's schema with --schemas.",
        "Type: Example::Post::Bocks  # did you mean `Example::Post::Box`?";
    DEPRECATED_TYPE = "deprecated-type",
        "The type's schema says that its service is in maintenance, is being retired or has shut down. This is a \
         warning.",
        "Type: Example::Post::Telegram  # its schema has \"lifecycle\": {\"status\": \"sunset\"}";
    UNCREATABLE_TYPE = "uncreatable-type",
        "The type's schema has handlers, but none for create. Resources of such a type can be read and listed, and a \
         stack cannot make one. This is a warning, because a newer schema may have the handler.",
        "Type: Example::Post::Postmark  # its schema has only the handlers read and list";
    UNKNOWN_PROPERTY = "unknown-property",
        "This key is not allowed here, according to the resource type's schema or the template format.",
        "Properties:\n  Colur: red  # did you mean `Colour`?";
    MISSING_PROPERTY = "missing-property",
        "A required key is absent, or is `AWS::NoValue` for some values of the conditions.",
        "Properties:\n  Street: !If [IsLive, High Street, !Ref AWS::NoValue]  # missing when IsLive is false";
    CONFLICTING_PROPERTIES = "conflicting-properties",
        "Keys that exclude each other are set together. Remove one, or make it `AWS::NoValue` by a condition.",
        "Properties:\n  Street: High Street\n  PostBox: 12  # the schema takes one of the two";
    READ_ONLY_PROPERTY = "read-only-property",
        "The service sets this property itself, and ignores or refuses a value from the template. This is a warning.",
        "Properties:\n  Arn: arn:example  # read it with Fn::GetAtt instead";
    DEPRECATED_PROPERTY = "deprecated-property",
        "The schema lists this property as deprecated. This is a warning.",
        "Properties:\n  Telex: 1234  # listed in deprecatedProperties";
    WRONG_TYPE = "wrong-type",
        "The value, or the function's result, has a type that CloudFormation cannot convert to the expected type.",
        "Streets: High Street  # expected a list";
    VALUE_NOT_ALLOWED = "value-not-allowed",
        "The value is not one of the values that the schema allows, or the schema forbids it.",
        "Mode: OFF  # YAML reads this as false; write \"OFF\"";
    PATTERN_MISMATCH = "pattern-mismatch",
        "The text does not match the schema's regular expression.",
        "Postcode: ab1  # the pattern is ^[A-Z0-9 ]+$";
    FORMAT_MISMATCH = "format-mismatch",
        "The text does not have the `format` that the schema demands, such as a date, a CIDR block or a VPC id.",
        "Opens: tomorrow  # the format is date-time";
    OUT_OF_RANGE = "out-of-range",
        "The number is below the schema's minimum, is above its maximum, or is not a multiple of its `multipleOf`.",
        "Slots: 31  # the maximum is 30";
    WRONG_LENGTH = "wrong-length",
        "The text is shorter or longer than the schema allows.",
        "Street: \"\"  # the minimum is 1 character";
    WRONG_COUNT = "wrong-count",
        "A list, an object or a section has too few or too many entries.",
        "Streets: []  # the minimum is 1 item";
    WRONG_IDENTIFIER = "wrong-identifier",
        "`Ref` or `Fn::GetAtt` returns a different kind of identifier than the property needs, such as a name in place \
         of an ARN.",
        "Role: !Ref WorkerRole  # gives the role's name; write `!GetAtt WorkerRole.Arn`";
    DUPLICATE_IDENTIFIER = "duplicate-identifier",
        "Two resources of the same type have the same primary identifier, such as a name, so only one can be created. \
         This is a warning if the clash depends on parameters or conditions.",
        "A: {Type: Example::Post::Box, Properties: {Name: main}}\nB: {Type: Example::Post::Box, Properties: {Name: main}}";
    DUPLICATE_EXPORT = "duplicate-export",
        "Two outputs export the same name. This is a warning if each output can exist without the other.",
        "A: {Value: a, Export: {Name: post}}\nB: {Value: b, Export: {Name: post}}";
    INVALID_DYNAMIC_REFERENCE = "invalid-dynamic-reference",
        "A `{{resolve:…}}` names an unknown service, is malformed, or is used where CloudFormation refuses it. This is \
         a warning where CloudFormation would leave the reference unresolved.",
        "Key: '{{resolve:secretmanager:post}}'  # did you mean `secretsmanager`?";
    MISSING_SUB = "missing-sub",
        "Text outside `Fn::Sub` contains a `${…}` that names a parameter or a resource. CloudFormation will not fill \
         it in. This is a warning.",
        "Street: ${Town} Road  # write `!Sub ${Town} Road`";
    DUPLICATE_ITEM = "duplicate-item",
        "The items of this list must be unique, either as a whole or in certain keys.",
        "Streets: [High Street, High Street]  # the second repeats the first";
    AMBIGUOUS_VALUE = "ambiguous-value",
        "The value matches several alternatives of a `oneOf` in the schema, and must match exactly one.",
        "Slots: 6  # fits both `multipleOf: 2` and `multipleOf: 3`";
    UNKNOWN_FUNCTION = "unknown-function",
        "CloudFormation has no function of this name.",
        "Street: !Subst ${Town} Road  # there is no Fn::Subst";
    MISPLACED_FUNCTION = "misplaced-function",
        "This function is not allowed here. The place accepts only literals or certain other functions, or \
         CloudFormation evaluates it before any resource exists.",
        "DependsOn: !Ref Inbox  # write `DependsOn: Inbox`";
    INVALID_ARGUMENTS = "invalid-arguments",
        "A function has the wrong number or kind of arguments.",
        "Street: !Join [High, Street]  # the second argument must be a list";
    MISSING_TRANSFORM = "missing-transform",
        "This function, section or resource type needs a transform that the template does not declare.",
        "Slots: !Length [a, b]  # needs `Transform: AWS::LanguageExtensions`";
    UNKNOWN_TRANSFORM = "unknown-transform",
        "The name is a misspelling of one of AWS's transforms. Any other unknown name that starts with `AWS::` is \
         treated as a macro, and gets a warning.",
        "Transform: AWS::LanguageExtension  # did you mean `AWS::LanguageExtensions`?";
    MISPLACED_TRANSFORM = "misplaced-transform",
        "One of AWS's transforms is listed after a transform that it must precede, or is used in `Fn::Transform` \
         although it applies only to a whole template.",
        "Transform: [AWS::Serverless-2016-10-31, AWS::LanguageExtensions]  # swap the two";
    UNKNOWN_REFERENCE = "unknown-reference",
        "`Ref`, `Fn::GetAtt`, `Fn::Sub` or `DependsOn` names a parameter or resource that the template does not \
         declare.",
        "Street: !Ref Stret  # did you mean `Street`?";
    UNKNOWN_ATTRIBUTE = "unknown-attribute",
        "The resource's type has no attribute of this name. This is a warning for `Id` where an older schema lists it \
         only to describe the result of `Ref`.",
        "Value: !GetAtt Inbox.ARN  # did you mean `Arn`?";
    ABSENT_RESOURCE = "absent-resource",
        "The template refers to a resource whose condition may be false, and CloudFormation then refuses the template. \
         This is a warning, unless the resource is certain to be absent.",
        "Inbox: {Type: Example::Post::Box, Condition: IsLive}\nVan: {Type: Example::Post::Van, DependsOn: Inbox}";
    UNKNOWN_CONDITION = "unknown-condition",
        "The `Conditions` section has no condition of this name.",
        "Condition: IsLife  # did you mean `IsLive`?";
    UNKNOWN_MAPPING = "unknown-mapping",
        "`Fn::FindInMap` names a mapping or a key that is not in the `Mappings` section.",
        "Slots: !FindInMap [Sizes, small, Slot]  # did you mean `Slots`?";
    CIRCULAR_DEPENDENCY = "circular-dependency",
        "Resources or conditions depend on each other in a cycle, so CloudFormation cannot start with any of them.",
        "Inbox: {Type: Example::Post::Box, DependsOn: Outbox}\nOutbox: {Type: Example::Post::Box, DependsOn: Inbox}";
    UNSUPPORTED_POLICY = "unsupported-policy",
        "The resource's type does not support this `CreationPolicy`, `UpdatePolicy`, `DeletionPolicy` or \
         `UpdateReplacePolicy`.",
        "Type: Example::Post::Box\nDeletionPolicy: Snapshot  # the type has no snapshots";
    INVALID_DEFAULT = "invalid-default",
        "A parameter's default breaks the parameter's own constraints.",
        "Size: {Type: String, AllowedValues: [small, large], Default: huge}  # not an allowed value";
    INVALID_PARAMETER = "invalid-parameter",
        "The file given with `--parameters` does not fit the template. A value that breaks its parameter's constraints \
         is an error. A missing value, or a value for a parameter that the template does not declare, is a warning.",
        "Size: {Type: String, AllowedValues: [small, large]}  # the parameter file has Size=huge";
    UNCHECKED_PATTERN = "unchecked-pattern",
        "The value was not checked against the schema's pattern, because the pattern cannot be compiled or needs too \
         much backtracking. This is a warning.",
        "Postcode: AB1  # the pattern `[A-Z` is malformed, so the value was not checked";
    FAULTY_SCHEMA = "faulty-schema",
        "A rule was not checked, because its keyword in the schema is malformed or misspelt, or its `$ref` leads \
         nowhere. This is a warning, unless the schema cannot be read at all.",
        "Slots: 5000  # the schema has \"maximum\": \"30\", which is no number";
    TOO_COMPLEX = "too-complex",
        "Checking reached a limit on its work, so some mistakes may not be reported. This is a warning.",
        "# thousands of conditions decide together how many items one list has";
}
