"""The project as users get it: its types, its imports, its wheel, and the example app."""

import json
import re
import runpy
import shutil
import sys
import zipfile

from schemas import THING
from support import CFNFORGE, PROGRAMS, REPOSITORY, Project, run

SETTINGS = """
[package]
version = "1.2.3"
license = "MIT OR Apache-2.0"
repository = "https://example.com/acme/cfn"
description = "Acme's \\"types\\",\\nin two lines"
authors = ["Acme, Inc.", "Platform team <platform@example.com>", "Odd <not an address>"]

[package.python]
name = "Acme.CFN-types"
"""


def test_the_modules_and_a_program_pass_pyright(project):
    program = shutil.copy(PROGRAMS / "types_checked.py", project.folder)
    assert project.type_errors(program, *project.path.glob("cfn_resources/*.py")) == {}


def test_importing_a_service_loads_no_other(project):
    script = "import sys, cfn_resources.acme_test; print(*sys.modules)"
    loaded = run([sys.executable, "-c", script], project.path).split()
    assert [name for name in loaded if re.match(r"cfn_resources\.[a-z]|aws_cdk\.aws_", name)] == [
        "cfn_resources.acme_test"
    ]


def test_the_wheel_has_the_metadata_and_every_file(tmp_path):
    (tmp_path / "cfnforge.toml").write_text(SETTINGS)
    (tmp_path / ".gitignore").write_text("*.py\n*.json\n")
    (tmp_path / "thing.json").write_text(json.dumps(THING))
    build = [CFNFORGE, "build", "thing.json", "--emit", "python", "-o", "out"]
    run(build, tmp_path)
    run([sys.executable, "-m", "build", "--no-isolation", "out/python"], tmp_path)
    packages = sorted((tmp_path / "out/python/dist").iterdir())
    run([sys.executable, "-m", "twine", "check", "--strict", *packages], tmp_path)
    run([*build, "--check"], tmp_path)

    with zipfile.ZipFile(packages[0]) as wheel:
        metadata = wheel.read("acme_cfn_types-1.2.3.dist-info/METADATA").decode()
        packed = {name for name in wheel.namelist() if "dist-info" not in name}
    generated = (path for path in (tmp_path / "out/python/acme_cfn_types").rglob("*") if path.is_file())
    assert packed == {path.relative_to(tmp_path / "out/python").as_posix() for path in generated}
    for line in [
        'Summary: Acme\'s "types", in two lines',
        "License-Expression: MIT OR Apache-2.0",
        "Project-URL: Repository, https://example.com/acme/cfn",
        "Author: Acme, Inc., Odd <not an address>",
        "Author-email: Platform team <platform@example.com>",
        "from acme_cfn_types.acme_test import CfnThing",
    ]:
        assert line in metadata.splitlines()


def test_the_readmes_example_runs(project):
    [example] = re.findall(r"```python\n(.*?)```", (project.path / "README.md").read_text(), re.DOTALL)
    names = {}
    exec(example, names)  # noqa: S102
    assert names["stack"].node.find_child("Example").node.validate() == []


def test_the_example_app_checks_and_passes_cdk_nag(tmp_path, monkeypatch):
    example = REPOSITORY / "examples/cdk-app-python"
    project = Project(tmp_path, "shop_resources").build_from("--config", example / "cfnforge.toml").load()
    for name in ("app.py", "shop.py"):
        (tmp_path / name).write_text((example / name).read_text().replace("cfn_resources", project.name))
    assert project.type_errors(tmp_path / "app.py", tmp_path / "shop.py") == {}

    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setenv("CDK_OUTDIR", str(tmp_path / "cdk.out"))
    runpy.run_path(str(tmp_path / "app.py"))
    data, web = (json.loads((tmp_path / f"cdk.out/{name}.template.json").read_text()) for name in ("Data", "Web"))
    assert data["Resources"]["Database"]["Properties"] == {
        "AlertTopicArn": {"Ref": "Alerts"},
        "Backups": {"Fn::If": ["IsLarge", {"RetentionDays": 14, "Schedule": "daily"}, {"Ref": "AWS::NoValue"}]},
        "Name": "shop",
        "Size": {"Ref": "Size"},
        "Tags": [{"Key": "team", "Value": "shop"}],
    }
    [output] = data["Outputs"].values()
    assert output["Value"] == {"Fn::GetAtt": ["Database", "Endpoint.Host"]}
    assert web["Resources"]["Storefront"]["Properties"] == {
        "Environment": {"DATABASE_HOST": {"Fn::ImportValue": output["Export"]["Name"]}},
        "Image": "shop:1.4",
        "Labels": {"team": "shop"},
    }
