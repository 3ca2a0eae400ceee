"""`Tags.of`, for a private type and for both kinds of the CDK's taggable types."""

import aws_cdk as cdk
import pytest
from support import NO_VALUE, pairs, written


@pytest.fixture(params=["acme_test.CfnThing", "aws_s3.CfnBucket", "aws_lambda.CfnEventSourceMapping"])
def Tagged(request, project):
    module, name = request.param.split(".")
    return getattr(project.module(module), name)


def own(**tags):
    return [cdk.CfnTag(key=key, value=value) for key, value in tags.items()]


def test_tags_stay_as_written_until_they_are_changed(Tagged, stack):
    resource = Tagged(stack, "Resource", tags=own(b="1", a=""))
    assert resource.cdk_tag_manager.tag_values() == {"a": "", "b": "1"}
    assert pairs(written(resource)["Tags"]) == [("b", "1"), ("a", "")]


def test_the_cdks_priorities_and_order_hold(Tagged, stack):
    resource = Tagged(stack, "Resource", tags=own(kept="own", Replaced="own", removed="own"))
    tags = cdk.Tags.of(stack)
    tags.add("kept", "new", priority=10)
    tags.add("Replaced", "new")
    tags.add("added", "new")
    tags.add("excluded", "new", exclude_resource_types=[Tagged.CFN_RESOURCE_TYPE_NAME])
    tags.remove("removed")
    assert pairs(written(resource)["Tags"]) == [("added", "new"), ("kept", "own"), ("Replaced", "new")]


def test_tags_that_are_set_later_count(Tagged, stack):
    resource = Tagged(stack, "Resource", tags=own(first="1"))
    member = "tags_raw" if hasattr(Tagged, "tags_raw") else "tags"
    setattr(resource, member, own(second="2"))
    getattr(resource, member).append({"key": "third", "value": "3"})
    cdk.Tags.of(stack).add("added", "4")
    assert pairs(written(resource)["Tags"]) == [("added", "4"), ("second", "2"), ("third", "3")]


def test_each_branch_of_a_condition_is_tagged(Tagged, stack):
    resource = Tagged(stack, "Resource", tags=cdk.Fn.condition_if("Is", own(b="1"), cdk.Aws.NO_VALUE))
    cdk.Tags.of(stack).add("a", "2")
    added = {"Key": "a", "Value": "2"}
    assert written(resource)["Tags"] == {"Fn::If": ["Is", [added, {"Key": "b", "Value": "1"}], [added]]}


def test_a_tag_that_is_a_condition_stays(Tagged, stack):
    resource = Tagged(stack, "Resource", tags=[cdk.Fn.condition_if("Is", own(b="1")[0], cdk.Aws.NO_VALUE)])
    cdk.Tags.of(stack).add("c", "2")
    assert written(resource)["Tags"] == [
        {"Key": "c", "Value": "2"},
        {"Fn::If": ["Is", {"Key": "b", "Value": "1"}, NO_VALUE]},
    ]


def test_any_other_function_fails_synthesis(Tagged, stack):
    resource = Tagged(stack, "Resource", tags=cdk.Token.as_any(cdk.Fn.ref("Tags")))
    cdk.Tags.of(stack).add("a", "1")
    with pytest.raises(RuntimeError, match="tags cannot be added to Tags"):
        written(resource)


def test_a_replaced_tag_keeps_its_other_fields(project, stack):
    thing = project.acme_test.CfnThing(stack, "Thing", tags=[{"key": "a", "value": "1", "note": "kept"}])
    cdk.Tags.of(stack).add("a", "2")
    assert written(thing)["Tags"] == [{"Key": "a", "Value": "2", "Note": "kept"}]


def test_maps_and_flags(project, stack):
    labelled = project.acme_test.CfnLabelled(stack, "Labelled", labels={"b": "1"})
    quiet = {"key": "b", "value": "1", "propagate_at_launch": False}
    group = project.aws_autoscaling.CfnAutoScalingGroup(stack, "Group", tags=[quiet])
    cdk.Tags.of(stack).add("a", "2")
    cdk.Tags.of(stack).add("c", "3", apply_to_launched_instances=False)
    assert written(labelled) == {"Labels": {"a": "2", "b": "1", "c": "3"}}
    assert [(tag["Key"], tag["PropagateAtLaunch"]) for tag in written(group)["Tags"]] == [
        ("a", True),
        ("b", False),
        ("c", False),
    ]


def test_the_counterpart_tags_a_type_whose_schema_has_no_tags(project, stack):
    function = project.aws_lambda.CfnFunction(stack, "Function")
    cdk.Tags.of(stack).add("a", "1")
    assert written(function) == {"Tags": [{"Key": "a", "Value": "1"}]}


def test_tags_inside_a_record(project, stack):
    resource = project.aws_cloudfront.CfnAnycastIpList(stack, "List", tags={"items": own(b="1")})
    cdk.Tags.of(stack).add("a", "2")
    assert pairs(written(resource)["Tags"]["Items"]) == [("a", "2"), ("b", "1")]
