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
        "The file cannot be read as text, or is past a limit on size, nesting or expansion. Nothing in it was checked.",
        "a: &a [x, x]\nb: &b [*a, *a]\nc: &c [*b, *b]  # and so on: the aliases expand past the limit";
    SYNTAX_ERROR = "syntax-error",
        "The file is not well-formed JSON or YAML. Nothing in it was checked.",
        "Resources:\n  Inbox: {Type: Example::Post::Box  # the brace is never closed";
    DUPLICATE_KEY = "duplicate-key",
        "An object has one key twice, so one of the values would be lost, or a name is taken by a parameter, a loop or a \
         resource that SAM generates. Rename or remove one.",
        "Resources:\n  Inbox: {Type: Example::Post::Box}\n  Inbox: {Type: Example::Post::Van}  # replaces the first";
    MERGE_KEY = "merge-key",
        "CloudFormation does not expand YAML merge keys. Deploy through a tool that does, such as `aws cloudformation \
         package`. A warning.",
        "Properties:\n  <<: *defaults  # checked as if its keys stood here";
    CHANGED_SCALAR = "changed-scalar",
        "YAML 1.1 reads this unquoted scalar as a number or boolean whose text differs from what is written, so the \
         service receives other text. Quote it.",
        "Account: 011122223333  # read as the octal number 1229530843; write \"011122223333\"";
    YAML_ALIAS = "yaml-alias",
        "CloudFormation does not expand YAML aliases. Deploy through a tool that does, such as `aws cloudformation \
         package`. A warning, which SAM's templates do not get.",
        "Inbox: &box {Type: Example::Post::Box}\nOutbox: *box  # checked as if the anchor's value stood here";
    TEMPLATE_SIZE = "template-size",
        "The file is larger than the 1,000,000 bytes that CloudFormation takes. Minify or split it. A warning.",
        "# a template of 1.2 MB is checked, with this warning on its first line";
    UNKNOWN_TYPE = "unknown-type",
        "No schema has this type: it is misspelt, excluded, missing from the region or private. Give a private type's \
         schema with --schemas.",
        "Type: Example::Post::Bocks  # did you mean `Example::Post::Box`?";
    DEPRECATED_TYPE = "deprecated-type",
        "The schema's `lifecycle` says that the service is in maintenance, being retired or shut down. A warning.",
        "Type: Example::Post::Telegram  # its schema has \"lifecycle\": {\"status\": \"sunset\"}";
    UNKNOWN_PROPERTY = "unknown-property",
        "The schema or the template grammar has no such key here.",
        "Properties:\n  Colur: red  # did you mean `Colour`?";
    MISSING_PROPERTY = "missing-property",
        "A required key is absent, or is `AWS::NoValue` for some values of the conditions.",
        "Properties:\n  Street: !If [IsLive, High Street, !Ref AWS::NoValue]  # missing when IsLive is false";
    CONFLICTING_PROPERTIES = "conflicting-properties",
        "Keys that exclude each other are set together. Remove one, or make it `AWS::NoValue` by a condition.",
        "Properties:\n  Street: High Street\n  PostBox: 12  # the schema takes one of the two";
    READ_ONLY_PROPERTY = "read-only-property",
        "The service sets this property, and ignores or refuses a value from the template. A warning.",
        "Properties:\n  Arn: arn:example  # read it with Fn::GetAtt instead";
    DEPRECATED_PROPERTY = "deprecated-property",
        "The schema lists this property as deprecated. A warning.",
        "Properties:\n  Telex: 1234  # listed in deprecatedProperties";
    WRONG_TYPE = "wrong-type",
        "The value, or the result of the function, is of a kind that cannot be converted to the one expected.",
        "Streets: High Street  # expected a list";
    VALUE_NOT_ALLOWED = "value-not-allowed",
        "The value is not among those that the schema lists, or is one that it rules out.",
        "Mode: OFF  # YAML reads this as false; write \"OFF\"";
    PATTERN_MISMATCH = "pattern-mismatch",
        "The text does not match the schema's regular expression.",
        "Postcode: ab1  # the pattern is ^[A-Z0-9 ]+$";
    FORMAT_MISMATCH = "format-mismatch",
        "The text is not of the schema's `format`, such as a date, a network or a kind of identifier.",
        "Opens: tomorrow  # the format is date-time";
    OUT_OF_RANGE = "out-of-range",
        "The number is below the minimum, above the maximum or no multiple of the step.",
        "Slots: 31  # the maximum is 30";
    WRONG_LENGTH = "wrong-length",
        "The text is shorter or longer than the schema allows.",
        "Street: \"\"  # the minimum is 1 character";
    WRONG_COUNT = "wrong-count",
        "A list, an object or a section has too few or too many entries.",
        "Streets: []  # the minimum is 1 item";
    WRONG_IDENTIFIER = "wrong-identifier",
        "`Ref` or `Fn::GetAtt` gives another kind of identifier than the property takes, by what both schemas say.",
        "Role: !Ref WorkerRole  # gives the role's name; write `!GetAtt WorkerRole.Arn`";
    DUPLICATE_IDENTIFIER = "duplicate-identifier",
        "Two resources of one type have the same primary identifier, so the second cannot be created. A warning where \
         that depends on parameters or conditions.",
        "A: {Type: Example::Post::Box, Properties: {Name: main}}\nB: {Type: Example::Post::Box, Properties: {Name: main}}";
    DUPLICATE_EXPORT = "duplicate-export",
        "Two outputs export the same name. A warning if each can exist without the other.",
        "A: {Value: a, Export: {Name: post}}\nB: {Value: b, Export: {Name: post}}";
    INVALID_DYNAMIC_REFERENCE = "invalid-dynamic-reference",
        "A `{{resolve:…}}` names no service of dynamic references, is not of that service's form, or stands where \
         CloudFormation refuses it. A warning where it would be passed on as it is written.",
        "Key: '{{resolve:secretmanager:post}}'  # did you mean `secretsmanager`?";
    MISSING_SUB = "missing-sub",
        "Text outside `Fn::Sub` has a `${…}` that names a parameter or a resource. It is not filled in. A warning.",
        "Street: ${Town} Road  # write `!Sub ${Town} Road`";
    DUPLICATE_ITEM = "duplicate-item",
        "The items of this list must differ, as a whole or in certain keys.",
        "Streets: [High Street, High Street]  # the second repeats the first";
    AMBIGUOUS_VALUE = "ambiguous-value",
        "The value fits several alternatives of a `oneOf`, which takes exactly one.",
        "Slots: 6  # fits both `multipleOf: 2` and `multipleOf: 3`";
    UNKNOWN_FUNCTION = "unknown-function",
        "CloudFormation has no function of this name.",
        "Street: !Subst ${Town} Road  # there is no Fn::Subst";
    MISPLACED_FUNCTION = "misplaced-function",
        "This place takes a literal, or other functions, or is evaluated before any resource exists.",
        "DependsOn: !Ref Inbox  # write `DependsOn: Inbox`";
    INVALID_ARGUMENTS = "invalid-arguments",
        "A function has the wrong number or kind of arguments.",
        "Street: !Join [High, Street]  # the second argument must be a list";
    MISSING_TRANSFORM = "missing-transform",
        "This function, section or type exists only under a transform that the template does not declare.",
        "Slots: !Length [a, b]  # needs `Transform: AWS::LanguageExtensions`";
    UNKNOWN_TRANSFORM = "unknown-transform",
        "The name misspells one of AWS's transforms. Any other unknown name that starts with `AWS::` is taken for a \
         macro, with a warning.",
        "Transform: AWS::LanguageExtension  # did you mean `AWS::LanguageExtensions`?";
    MISPLACED_TRANSFORM = "misplaced-transform",
        "One of AWS's transforms stands after one that it must precede, or in `Fn::Transform` although it applies only \
         to a whole template.",
        "Transform: [AWS::Serverless-2016-10-31, AWS::LanguageExtensions]  # swap the two";
    UNKNOWN_REFERENCE = "unknown-reference",
        "`Ref`, `Fn::GetAtt`, `Fn::Sub` or `DependsOn` names a parameter or resource that the template lacks.",
        "Street: !Ref Stret  # did you mean `Street`?";
    UNKNOWN_ATTRIBUTE = "unknown-attribute",
        "The resource's type has no attribute of this name. A warning for the `Id` that older schemas have in place of \
         what `Ref` returns.",
        "Value: !GetAtt Inbox.ARN  # did you mean `Arn`?";
    ABSENT_RESOURCE = "absent-resource",
        "A resource is named where its condition may be false, and CloudFormation then refuses the template. A warning, \
         unless that is certain.",
        "Inbox: {Type: Example::Post::Box, Condition: IsLive}\nVan: {Type: Example::Post::Van, DependsOn: Inbox}";
    UNKNOWN_CONDITION = "unknown-condition",
        "The `Conditions` section has no condition of this name.",
        "Condition: IsLife  # did you mean `IsLive`?";
    UNKNOWN_MAPPING = "unknown-mapping",
        "`Fn::FindInMap` names a mapping or key that the `Mappings` section lacks.",
        "Slots: !FindInMap [Sizes, small, Slot]  # did you mean `Slots`?";
    CIRCULAR_DEPENDENCY = "circular-dependency",
        "Resources or conditions depend on each other in a circle, so none can come first.",
        "Inbox: {Type: Example::Post::Box, DependsOn: Outbox}\nOutbox: {Type: Example::Post::Box, DependsOn: Inbox}";
    UNSUPPORTED_POLICY = "unsupported-policy",
        "The resource's type does not take this creation, update or retention policy.",
        "Type: Example::Post::Box\nDeletionPolicy: Snapshot  # the type has no snapshots";
    INVALID_DEFAULT = "invalid-default",
        "A parameter's default breaks the parameter's own constraints.",
        "Size: {Type: String, AllowedValues: [small, large], Default: huge}  # not an allowed value";
    UNCHECKED_PATTERN = "unchecked-pattern",
        "The schema's pattern cannot be compiled, or needs too much backtracking on this value. A warning.",
        "Postcode: AB1  # the pattern `[A-Z` is malformed, so the value was not checked";
    FAULTY_SCHEMA = "faulty-schema",
        "A keyword of the schema is malformed or misspelt, or a `$ref` leads nowhere, so a rule went unchecked. A \
         warning, unless the schema cannot be read at all.",
        "Slots: 5000  # the schema has \"maximum\": \"30\", which is no number";
    TOO_COMPLEX = "too-complex",
        "Checking reached a limit on its work, so some mistakes may be unreported. A warning.",
        "# thousands of conditions decide together how many items one list has";
}
