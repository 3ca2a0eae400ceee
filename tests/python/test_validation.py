"""The messages of validation, and the cases in which a fault does not fail synthesis."""

import json

import aws_cdk as cdk
import pytest
from aws_cdk import aws_ssm
from support import faults, new_stack, template, written


@pytest.fixture
def Thing(project):
    return project.acme_test.CfnThing


def test_a_fault_fails_synthesis_and_names_its_place(Thing, stack):
    Thing(stack, "Thing", by_name={"a b": Thing.LimitsProperty(max_size=11)})
    with pytest.raises(
        RuntimeError, match=r'Thing \(Acme::Test::Thing\): by_name\["a b"\].max_size is 11, and must be at'
    ):
        template(stack)


def test_each_fault_is_reported(Thing, stack):
    thing = Thing(stack, "Thing", size="huge", count=1.5, names="a", steps=[{"then": []}], target={"run": ["a"]})
    assert faults(thing) == [
        "count is 1.5, and must be an integer",
        'names is "a", and must be a list',
        'size is "huge", and must be one of "large", "small"',
        "steps[0].run is required",
        "target.run is a list, and must be a string",
    ]


def test_a_later_change_is_checked_too(Thing, stack):
    by_setter, in_place = Thing(stack, "Setter"), Thing(stack, "InPlace", names=[])
    by_setter.count = "many"
    in_place.names.append([])
    assert faults(by_setter) == ['count is "many", and must be an integer']
    assert faults(in_place) == ["names[0] is a list, and must be a string"]


def test_rules_about_keys_allow_for_tokens(project, stack):
    rule = project.example_events.CfnRule
    targets = [{"discard": {}}]
    assert faults(rule(stack, "None", targets=targets)) == ["it needs one of: pattern; schedule"]
    assert faults(rule(stack, "Both", targets=targets, pattern="a", schedule="b")) == [
        "it takes only one of: pattern; schedule"
    ]
    assert faults(rule(stack, "Token", targets=targets, pattern="a", schedule=cdk.Aws.NO_VALUE)) == []


def test_a_property_that_an_override_touches_is_not_checked(Thing, stack):
    thing = Thing(stack, "Thing", name="much too long", limits={}, size="huge")
    thing.add_property_override("Limits.MaxSize", 99)
    thing.add_property_deletion_override("Size")
    assert faults(thing) == ["name has 13 characters, and the maximum is 8"]
    thing.name = "{{resolve:ssm:name}}"
    assert written(thing) == {"Name": "{{resolve:ssm:name}}", "Limits": {"MaxSize": 99}}


def test_a_fault_waits_while_any_stack_lacks_context(Thing, tmp_path):
    env = cdk.Environment(account="123456789012", region="eu-west-1")

    def synthesise(outdir, context):
        stack = new_stack(outdir, env=env)
        looker = cdk.Stack(cdk.Stage.of(stack), "Looker", env=env)
        for key, value in context.items():
            looker.node.set_context(key, value)
        thing = Thing(stack, "Thing", size="huge")
        assert len(faults(thing)) == 1
        thing.size = aws_ssm.StringParameter.value_from_lookup(looker, "size").lower()
        return written(thing)

    assert synthesise(tmp_path / "first", {}) == {"Size": "dummy-value-for-size"}
    [missing] = json.loads((tmp_path / "first/manifest.json").read_text())["missing"]
    assert any("checked on the next pass" in path.read_text() for path in (tmp_path / "first").glob("*.json"))
    assert synthesise(tmp_path / "second", {missing["key"]: "SMALL"}) == {"Size": "small"}
    with pytest.raises(RuntimeError, match='size is "huge"'):
        synthesise(tmp_path / "third", {missing["key"]: "HUGE"})


def test_a_fault_in_a_doubted_property_is_a_warning(project, stack, tmp_path):
    function = project.aws_serverless.CfnFunction(stack, "Function", events={"a": {"Key": "a", "Value": "b", "New": 1}})
    assert written(function)["Events"] == {"a": {"Key": "a", "Value": "b", "New": 1}}
    assert any("the schema may be wrong here" in path.read_text() for path in (tmp_path / "cdk.out").glob("*.json"))
