"""Builds packages with the binary that CFNFORGE names, and synthesises stacks in this process."""

import importlib
import json
import os
import subprocess
import sys
from pathlib import Path

import aws_cdk as cdk

REPOSITORY = Path(__file__).resolve().parents[2]
CFNFORGE = os.environ.get("CFNFORGE") or REPOSITORY / "target/debug/cfnforge"
PROGRAMS = Path(__file__).parent / "programs"
NO_VALUE = {"Ref": "AWS::NoValue"}


class Project:
    """An output folder. Projects that are loaded into one process need different names."""

    def __init__(self, folder, name="cfn_resources"):
        self.folder, self.name = folder, name
        self.path = folder / "out/python"

    def build(self, schemas, *flags, with_specs=False):
        sources = self.folder / "schemas"
        sources.mkdir(parents=True, exist_ok=True)
        for number, schema in enumerate(schemas):
            (sources / f"{number}.json").write_text(json.dumps(schema))
        return self.build_from(sources, *[REPOSITORY / "specs"] * with_specs, *flags)

    def build_from(self, *arguments):
        command = [CFNFORGE, "build", *arguments, "--emit", "python,model", "--crate-name", self.name, "-o", "out"]
        run(command, self.folder)
        return self

    def load(self):
        sys.path.insert(0, str(self.path))
        return self

    def __getattr__(self, module):
        if module.startswith("_"):
            raise AttributeError(module)
        return self.module(module)

    def module(self, name):
        return importlib.import_module(f"{self.name}.{name}")

    @property
    def root(self):
        return importlib.import_module(self.name)

    def type_errors(self, *paths):
        """What pyright finds in some files that use the package, as (file's name, line) -> message."""
        settings = {
            "include": [os.path.relpath(path, self.folder) for path in paths],
            "extraPaths": [str(self.path)],
            "pythonVersion": "3.10",
            "reportUnnecessaryTypeIgnoreComment": "error",
        }
        (self.folder / "pyrightconfig.json").write_text(json.dumps(settings))
        command = [sys.executable, "-m", "pyright", "--outputjson", "--pythonpath", sys.executable]
        report = json.loads(run(command, self.folder, exits=(0, 1)))
        assert report["summary"]["filesAnalyzed"] >= len(paths)
        errors = [entry for entry in report["generalDiagnostics"] if entry["severity"] == "error"]
        return {(Path(error["file"]).name, error["range"]["start"]["line"] + 1): error["message"] for error in errors}


def run(command, folder, exits=(0,), **environment):
    done = subprocess.run(
        command, cwd=folder, env=os.environ | environment, capture_output=True, text=True, check=False
    )
    assert done.returncode in exits, done.stdout + done.stderr
    return done.stdout


def new_stack(outdir, **options):
    app = cdk.App(outdir=str(outdir), auto_synth=False, stack_traces=False)
    return cdk.Stack(app, "Stack", synthesizer=cdk.CliCredentialsStackSynthesizer(), **options)


def template(stack, *, validates=True):
    """A stack's template, read from its file, since jsii would drop each null."""
    app = cdk.Stage.of(stack)
    app.synth(skip_validation=not validates)
    return json.loads(Path(app.outdir, stack.template_file).read_text())


def written(resource, *, validates=True):
    """The properties that a resource has in its template."""
    entry = template(resource.stack, validates=validates)["Resources"][resource.stack.resolve(resource.logical_id)]
    return entry.get("Properties", {})


def faults(resource):
    """The resource's validation messages, without its name."""
    return [message.split("): ", 1)[1] for message in resource.node.validate()]


def pairs(tags):
    return [(tag["Key"], tag["Value"]) for tag in tags]
