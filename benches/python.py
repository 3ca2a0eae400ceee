"""Times emitting the Python project beside the CDK's importer, and an app of 50 resources beside the CDK's own classes.

usage: CFNFORGE_DATA=FOLDER python3 benches/python.py
"""

import json
import os
import shutil
import subprocess
import sys
import zipfile
from functools import partial
from pathlib import Path

import measure
from build import ENDLESS, REGISTRY
from measure import PEERS, Cost, judge

WORK = PEERS / "python"
PYTHON = WORK / "venv" / "bin" / "python"
LIBRARIES = ["cfn_resources", "aws_cdk"]

APP = """\
import aws_cdk as cdk
from LIBRARY.aws_dynamodb import CfnTable
from LIBRARY.aws_iam import CfnRole
from LIBRARY.aws_lambda import CfnFunction
from LIBRARY.aws_s3 import CfnBucket
from LIBRARY.aws_sqs import CfnQueue

app = cdk.App(outdir="cdk.out")
stack = cdk.Stack(app, "Stack")
trust = {"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": {"Service": "lambda.amazonaws.com"}}]}
for number in range(10):
    bucket = CfnBucket(
        stack,
        f"Bucket{number}",
        versioning_configuration=CfnBucket.VersioningConfigurationProperty(status="Enabled"),
        tags=[cdk.CfnTag(key="use", value="uploads")],
    )
    queue = CfnQueue(stack, f"Queue{number}", visibility_timeout=60)
    table = CfnTable(
        stack,
        f"Table{number}",
        billing_mode="PAY_PER_REQUEST",
        attribute_definitions=[CfnTable.AttributeDefinitionProperty(attribute_name="id", attribute_type="S")],
        key_schema=[CfnTable.KeySchemaProperty(attribute_name="id", key_type="HASH")],
    )
    role = CfnRole(stack, f"Role{number}", assume_role_policy_document=trust)
    CfnFunction(
        stack,
        f"Function{number}",
        role=role.attr_arn,
        runtime="python3.13",
        handler="index.handler",
        code=CfnFunction.CodeProperty(s3_bucket=bucket.ref, s3_key="code.zip"),
        environment=CfnFunction.EnvironmentProperty(variables={"QUEUE": queue.attr_arn, "TABLE": table.ref}),
    )
cdk.Tags.of(app).add("team", "shop")
app.synth()
"""


def write_app(library: str) -> Path:
    """The folder of the app that takes its classes from a library."""
    folder = WORK / "apps" / library
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "app.py").write_text(APP.replace("LIBRARY", library))
    return folder


def install(*arguments: str | Path) -> None:
    subprocess.run([PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", *arguments], check=True)


def main() -> None:
    tool, importer, registry = measure.cfnforge(), measure.cdk_tool("import-db"), measure.data(REGISTRY)
    subprocess.run([sys.executable, "-m", "venv", WORK / "venv"], check=True)
    install("aws-cdk-lib==2.275.0")
    with zipfile.ZipFile(registry) as archive:
        archive.extractall(WORK / "cdk" / "us-east-1", set(archive.namelist()) - ENDLESS)

    def emit() -> Cost:
        # A file that has not changed is not written again, so each run starts with an empty folder.
        shutil.rmtree(WORK / "out", ignore_errors=True)
        return measure.run([tool, "build", registry, "--emit", "python", "-o", WORK / "out"])

    import_all = partial(measure.run, [importer, "-s", "cfnSchemaDir:cdk", "-f", "db.json"], cwd=WORK)
    ours, peer = measure.medians({"--emit python": emit, "CDK importer": import_all}).values()
    verdicts = [judge("CPU time, emitting the project", ours.cpu / peer.cpu, 1 / 8)]

    install("--no-deps", "--force-reinstall", WORK / "out" / "python")
    apps = {library: write_app(library) for library in LIBRARIES}
    os.environ["CDK_VALIDATION"] = "false"
    # jsii waits for Node.js at exit, so that process's time is counted too.
    jobs = {f"synthesis, {library}": partial(measure.run, [PYTHON, "app.py"], cwd=app) for library, app in apps.items()}
    ours, peer = measure.medians(jobs).values()
    verdicts.append(judge("CPU time, synthesis of an app of 50 resources", ours.cpu / peer.cpu, 1.5))

    first, second = (json.loads((app / "cdk.out" / "Stack.template.json").read_text()) for app in apps.values())
    if first != second:
        sys.exit("the two apps gave different templates")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
