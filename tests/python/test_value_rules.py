"""Runs tests/value-rules.json against the checks that constructs make at synthesis. That file explains its keys."""

import json

import pytest
from schemas import resource
from support import REPOSITORY, Project

CASES = json.loads((REPOSITORY / "tests/value-rules.json").read_text(encoding="utf-8"))["cases"]


@pytest.fixture(scope="module")
def thing(tmp_path_factory):
    schema = resource("Example::Test::Thing", {f"Case{number}": case["schema"] for number, case in enumerate(CASES)})
    return Project(tmp_path_factory.mktemp("rules"), "value_rules").build([schema]).load().example_test.CfnThing


@pytest.mark.parametrize(("number", "case"), list(enumerate(CASES)), ids=[case["rule"] for case in CASES])
def test_value_rule(thing, stack, number, case):
    values = case["keeps"] + case["breaks"]
    things = [thing(stack, f"Thing{index}", **{f"case{number}": value}) for index, value in enumerate(values)]
    accepted = [value for value, made in zip(values, things, strict=True) if not made.node.validate()]
    kept = [] if "python" in case.get("cautious", {}) else case["keeps"]
    assert json.dumps(accepted) == json.dumps(kept + (case["breaks"] if "python" in case.get("unchecked", {}) else []))
