"""The schemas that the tests build. Those with AWS's names are small inventions, which differ from the real ones."""

TEXT, NUMBER, INTEGER, BOOLEAN = ({"type": name} for name in ("string", "number", "integer", "boolean"))
OBJECT = {"type": "object"}


def record(properties, *required, **keywords):
    closed = {"type": "object", "properties": properties, "additionalProperties": False}
    return closed | ({"required": list(required)} if required else {}) | keywords


def list_of(items, **keywords):
    return {"type": "array", "items": items} | keywords


def map_of(values):
    return {"type": "object", "additionalProperties": values}


def enum(*values):
    return {"type": "string", "enum": list(values)}


def named(name):
    return {"$ref": f"#/definitions/{name}"}


def resource(name, properties, *required, attributes=None, tags=None, **keywords):
    schema = {"typeName": name, **record(properties | (attributes or {}), *required, **keywords)}
    schema["readOnlyProperties"] = [f"/properties/{key}" for key in attributes or {}]
    return schema | {
        "tagging": {"taggable": True, "tagProperty": f"/properties/{tags}"} if tags else {"taggable": False}
    }


TAG = record({"Key": TEXT, "Value": TEXT}, "Key", "Value")

THING = resource(
    "Acme::Test::Thing",
    {
        "Name": TEXT | {"maxLength": 8},
        "Size": enum("small", "large"),
        "Count": INTEGER,
        "Ratio": NUMBER,
        "Enabled": BOOLEAN,
        "Names": list_of(TEXT),
        "Expires": TEXT | {"format": "date-time"},
        "Limits": named("Limits"),
        "Steps": list_of(named("Step")),
        "ByName": map_of(named("Limits")),
        "Open": named("Open"),
        "Policy": OBJECT,
        "Anything": {},
        "Loose": {"anyOf": [named("Limits"), OBJECT]},
        "Target": {"oneOf": [TEXT, named("Limits"), named("Step")]},
        "Tags": list_of(named("Tag")),
    },
    attributes={"Arn": TEXT, "Port": INTEGER, "Zones": list_of(TEXT), "Ready": BOOLEAN, "State": enum("up", "down")},
    tags="Tags",
    definitions={
        "Limits": record({"MaxSize": INTEGER | {"maximum": 10}, "SSEAlgorithm": TEXT}, "MaxSize"),
        "Step": record({"Run": TEXT, "Then": list_of(named("Step"))}, "Run"),
        "Open": record({"KnownKey": TEXT}, additionalProperties=INTEGER),
        "Tag": record({"Key": TEXT, "Value": TEXT, "Note": TEXT}, "Key", "Value"),
    },
)

MAP_TAGGED = resource("Acme::Test::Labelled", {"Labels": map_of(TEXT)}, tags="Labels")

ODD_TEXT = 'a """ b \'\'\' \\N{x} \\u \0 \r \u202e \u2028 \U0001f350 {x} %s\nimport os # "\\'
ODD_KEYS = [
    *["Self", "Scope", "Id", "Lambda", "With", "Node", "Ref", "ToString", "Mro", "OtherKeys", "IsCfnOdd", "AttrArn"],
    *["Str", "Bool", "Float", "List", "Object", "Classmethod", "Locals", "Super", "Value", "Items", "Resolve"],
    *["MaxSize", "Max_Size", "maxSize", "3D", "-", "aws:source/ip", "Größe", "\ufb01n", "fin", "__init__", ODD_TEXT],
]
ODD_FIELDS = {key: TEXT | {"description": ODD_TEXT} for key in ODD_KEYS}
ODD = resource(
    "Acme::Test::Odd",
    ODD_FIELDS | {"Inner": named("Inner"), "Choice": enum(ODD_TEXT, ""), "Flags": list_of(BOOLEAN)},
    attributes={"Arn": TEXT, "Zones": list_of(TEXT)},
    description=ODD_TEXT,
    definitions={"Inner": record(ODD_FIELDS | {"Either": {"type": ["string", "boolean"]}}, "Mro", "Self")},
)

BUCKET = resource(
    "AWS::S3::Bucket",
    {
        "BucketName": TEXT,
        "VersioningConfiguration": named("VersioningConfiguration"),
        "LoggingConfiguration": named("LoggingConfiguration"),
        "PublicAccessBlockConfiguration": named("PublicAccessBlockConfiguration"),
        # The CDK has a record for the first of these, a boolean for the second, and nothing for the third.
        "WebsiteConfiguration": OBJECT,
        "ObjectLockEnabled": list_of(TEXT),
        "Novelty": TEXT,
        "Tags": list_of(TAG),
    },
    attributes={"Arn": TEXT},
    tags="Tags",
    definitions={
        "VersioningConfiguration": record({"Status": enum("Enabled", "Suspended")}, "Status"),
        "LoggingConfiguration": record(
            {
                "DestinationBucketName": TEXT,
                "LogFilePrefix": TEXT,
                "TargetObjectKeyFormat": named("TargetObjectKeyFormat"),
            }
        ),
        "TargetObjectKeyFormat": {
            "oneOf": [record({key: OBJECT}, key) for key in ("SimplePrefix", "PartitionedPrefix")]
        },
        "PublicAccessBlockConfiguration": record(
            dict.fromkeys(
                ["BlockPublicAcls", "BlockPublicPolicy", "IgnorePublicAcls", "RestrictPublicBuckets", "BlockNovelties"],
                BOOLEAN,
            )
        ),
    },
)

# The CDK demands the first two of these.
FUNCTION = resource("AWS::Lambda::Function", {"Code": record({"ZipFile": TEXT}), "Role": TEXT, "Handler": TEXT})

ALL = [
    THING,
    MAP_TAGGED,
    ODD,
    BUCKET,
    FUNCTION,
    resource("AWS::CloudFront::AnycastIpList", {"Tags": record({"Items": list_of(TAG)})}, tags="Tags"),
    resource("AWS::Events::Rule", {"EventPattern": OBJECT}),
    resource("3M::Test::Thing", {}),
    resource("AWS::S3::Unheard", {"Name": TEXT}),
    resource("AWS::Unheard::Thing", {"Name": TEXT}),
    resource("AWS::Lambda::EventSourceMapping", {"FunctionName": TEXT, "Tags": list_of(TAG)}, tags="Tags"),
    resource("AWS::CloudFormation::WaitConditionHandle", {}),
    resource("AWS::CloudFormation::CustomResource", {"ServiceToken": TEXT}, "ServiceToken", additionalProperties=True),
    resource(
        "AWS::AutoScaling::AutoScalingGroup",
        {
            "Tags": list_of(
                record({"Key": TEXT, "Value": TEXT, "PropagateAtLaunch": BOOLEAN}, "Key", "Value", "PropagateAtLaunch")
            )
        },
        tags="Tags",
    ),
    resource("AWS::KinesisAnalyticsV2::Application", {"RuntimeEnvironment": TEXT}),
    resource("AWS::Serverless::Function", {"Handler": TEXT, "Layers": list_of(TEXT), "Events": map_of(TAG)}),
]
