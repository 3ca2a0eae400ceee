"""A program that was written for one release, against a later one that was built with `--compatible-with`."""

import shutil

from schemas import INTEGER, TEXT, enum, list_of, named, record, resource
from support import PROGRAMS, Project, new_stack, template

FIRST = [
    resource(
        "Acme::Test::Thing",
        {
            "Name": TEXT,
            "Size": enum("tiny", "small"),
            "Port": TEXT,
            "Limits": named("Limits"),
            "Max_Size": TEXT,
            "Removed": TEXT,
        },
        "Name",
        attributes={"Count": TEXT, "Old": TEXT},
        definitions={"Limits": record({"MaxSize": INTEGER})},
    ),
    resource("Acme::Test::Gone", {"Names": list_of(TEXT)}),
]

LATER = [
    resource(
        "Acme::Test::Thing",
        {"Name": TEXT, "Size": enum("small", "huge"), "Port": INTEGER, "Limits": named("Bounds"), "Max_Size": TEXT}
        | {"MaxSize": INTEGER, "Id": TEXT, "Demanded": TEXT},
        "Demanded",
        attributes={"Count": INTEGER},
        definitions={"Bounds": record({"MaxSize": INTEGER, "MinSize": INTEGER}, "MinSize")},
    ),
    resource("Acme::Test::New", {}),
]


def run_against(project):
    program = project.folder / "program.py"
    program.write_text(
        (PROGRAMS / "first_release.py").read_text().replace("from first_release", f"from {project.name}")
    )
    names = {}
    exec(compile(program.read_text(), program, "exec"), names)  # noqa: S102
    stack = new_stack(project.folder / "cdk.out")
    names["add_resources"](stack)
    return program, template(stack)


def test_a_program_checks_and_writes_the_same_with_a_later_release(tmp_path, stack):
    first = Project(tmp_path / "first", "first_release").build(FIRST).load()
    shutil.copytree(tmp_path / "first/out", tmp_path / "earlier")
    later = Project(tmp_path / "later", "later_release").build(LATER, "--compatible-with", tmp_path / "earlier").load()
    (_, before), (program, after) = run_against(first), run_against(later)
    assert before == after
    assert later.type_errors(program) == {}

    assert 'version = "0.2.0"' in (later.path / "pyproject.toml").read_text()
    assert "**Deprecated** since 0.2.0: the schemas no longer have" in later.acme_test.CfnGone.__doc__
    later.acme_test.CfnThing(stack, "Thing", port=80, size="huge", id_="a", demanded="b")
    assert template(stack)["Resources"]["Thing"]["Properties"] == {
        "Port": 80,
        "Size": "huge",
        "Id": "a",
        "Demanded": "b",
    }
