"""Every class of AWS's schemas, beside its counterpart. This takes minutes, so it runs only if it is asked for:

CFNFORGE_DATA=FOLDER pytest tests/python -m real_data
"""

import inspect
import json
import os
from pathlib import Path

import aws_cdk as cdk
import pytest
from support import Project, new_stack, template

pytestmark = pytest.mark.real_data


@pytest.fixture(scope="module")
def project(tmp_path_factory):
    source = Path(os.environ["CFNFORGE_DATA"], "enhanced-2026-12-17.zip")
    return Project(tmp_path_factory.mktemp("real"), "real_data").build_from(source).load()


def keywords(maker):
    parameters = inspect.signature(maker.__init__).parameters.values()
    return {parameter.name: parameter for parameter in parameters if parameter.kind is parameter.KEYWORD_ONLY}


def patterns(entry):
    if isinstance(entry, dict):
        yield from (rule[1] for rule in entry.get("rules", []) if rule[0] == "pattern")
    for part in entry.values() if isinstance(entry, dict) else entry if isinstance(entry, list) else ():
        yield from patterns(part)


def test_python_reads_every_pattern(project):
    tables = [json.loads(path.read_bytes()) for path in project.path.glob("*/_tables/*.json")]
    assert len({project.module("_runtime.rules").compiled(pattern) for pattern in patterns(tables)}) > 1000


def test_every_class_is_built_and_tagged_and_has_the_cdks_names(project, tmp_path):
    problems, linked = [], 0
    for table in sorted(project.path.glob("*/_tables/*.json")):
        module, entries = project.module(table.stem), json.loads(table.read_bytes())
        stack = new_stack(tmp_path / table.stem)
        cdk.Tags.of(stack).add("probe", "x")
        for name in entries:
            ours, nothing = getattr(module, name), cdk.Token.as_any(None)
            own = keywords(ours)
            ours(stack, name, **{key: nothing for key, keyword in own.items() if keyword.default is keyword.empty})
            if (theirs := ours.__bases__[-1]) is not cdk.CfnResource:
                linked += 1
                spelling = {key.replace("_", ""): key for key in keywords(theirs)}
                problems += [(name, key) for key in own if spelling.get(key.replace("_", ""), key) != key]
        resources = template(stack, validates=False)["Resources"]
        for name, entry in entries.items():
            is_taggable = "tags" in entry and "given" not in entry["tags"]
            if "NoValue" in json.dumps(resources[name]):
                problems.append((name, resources[name]))
            if is_taggable and json.dumps(resources[name]).count("probe") != 1:
                problems.append((name, resources[name]))
    assert problems == []
    assert linked > 1000
