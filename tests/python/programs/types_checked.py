"""What pyright takes and refuses. It reports an `ignore` comment that hides no error."""

import datetime

import aws_cdk as cdk
from aws_cdk import aws_iam, aws_s3
from cfn_resources import join, raw, sub, unlisted
from cfn_resources.acme_test import CfnOdd, CfnThing
from cfn_resources.aws_lambda import CfnFunction
from cfn_resources.aws_s3 import CfnBucket, CfnUnheard
from typing_extensions import assert_type


def taken(stack: cdk.Stack, parameter: cdk.CfnParameter, other: CfnThing, role: aws_iam.IRole) -> None:
    limits = CfnThing.LimitsProperty(max_size=parameter.value_as_number)
    thing = CfnThing(
        stack,
        "Thing",
        name=other.get_att("Arn"),
        size=unlisted(parameter.value_as_string),
        names=(sub(other.attr_arn), join("", [other.attr_port])),
        enabled=other.attr_ready,
        expires=datetime.datetime.now(datetime.timezone.utc),
        by_name={"a": limits, "b": {"MaxSize": 1}},
        steps=[CfnThing.StepProperty(run="a", then=[CfnThing.StepProperty(run="b")])],
        target=limits,
        loose=CfnThing.LooseProperty(),
        count=raw("many"),
        ratio=parameter.value,
        tags=[cdk.CfnTag(key="a", value="b")],
    )
    thing.size = other.attr_state
    thing.steps = ({"run": "a"},)
    thing.name = cdk.Fn.condition_if("Is", "a", "b")
    assert_type(other.name, str | None)
    assert_type(other.attr_zones, list[str])
    CfnOdd(stack, "Odd", str="a", id="b", self="c", flags=[True], inner=CfnOdd.InnerProperty(mro_="a", self="b"))

    bucket = CfnBucket(stack, "Bucket", novelty="a")
    bucket.logging_configuration = CfnBucket.LoggingConfigurationProperty(
        target_object_key_format=CfnBucket.TargetObjectKeyFormatSimplePrefixProperty(simple_prefix={})
    )
    bucket.versioning_configuration = aws_s3.CfnBucket.VersioningConfigurationProperty(status="Enabled")
    bucket.tags.set_tag("a", "b")
    aws_s3.Bucket.from_cfn_bucket(bucket)
    aws_s3.CfnBucketPolicy(stack, "Policy", bucket=bucket, policy_document={})
    aws_s3.CfnBucket(stack, "Theirs", object_lock_enabled=other.attr_ready)
    CfnFunction(stack, "Function", role=role)

    # Each of the CDK's classes of token is taken.
    thing.policy = cdk.CfnJson(stack, "Json", value={})
    CfnThing(stack, "Thing", policy=aws_iam.PolicyDocument(), name=parameter, limits=cdk.JsonNull.INSTANCE)
    CfnThing(stack, "Thing", name=cdk.SecretValue.secrets_manager("a"), enabled=cdk.CfnCondition(stack, "Is"))


def refused(stack: cdk.Stack, parameter: cdk.CfnParameter, thing: CfnThing, bucket: CfnBucket) -> None:
    CfnThing(stack, "Thing", size="huge")  # pyright: ignore[reportArgumentType]
    CfnThing(stack, "Thing", size=parameter.value_as_string)  # pyright: ignore[reportArgumentType]
    CfnThing(stack, "Thing", nmae="a")  # pyright: ignore[reportCallIssue]
    CfnThing(stack, "Thing", count="1")  # pyright: ignore[reportArgumentType]
    CfnThing(stack, "Thing", name=bucket)  # pyright: ignore[reportArgumentType]
    CfnThing(stack, "Thing", limits=CfnThing.StepProperty(run="a"))  # pyright: ignore[reportArgumentType]
    CfnThing(stack, "Thing", target=1)  # pyright: ignore[reportArgumentType]
    CfnThing.LimitsProperty()  # pyright: ignore[reportCallIssue]
    CfnThing.LimitsProperty(max_size=1).max_size = 2  # pyright: ignore[reportAttributeAccessIssue]
    CfnThing.OpenProperty(other_keys={"a": "b"})  # pyright: ignore[reportArgumentType]
    CfnBucket.VersioningConfigurationProperty(status="On")  # pyright: ignore[reportArgumentType]
    CfnUnheard(stack, "Unheard", name=1)  # pyright: ignore[reportArgumentType]
    CfnOdd(stack, "Odd", str=1)  # pyright: ignore[reportArgumentType]
    thing.size = "huge"  # pyright: ignore[reportAttributeAccessIssue]
    thing.nmae = "a"  # pyright: ignore[reportAttributeAccessIssue]
    thing.attr_arn = "a"  # pyright: ignore[reportAttributeAccessIssue]
    bucket.nmae = "a"  # pyright: ignore[reportAttributeAccessIssue]
