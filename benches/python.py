"""Times emitting the Python project beside the CDK's importer, and an app of 50 resources beside the CDK's own classes.

usage: CFNFORGE_DATA=FOLDER python3 benches/python.py
"""

import json
import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import measure
from measure import PEERS, judge
from typescript import judge_emitting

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
principal = {"Service": "lambda.amazonaws.com"}
trust = {"Statement": [{"Effect": "Allow", "Action": "sts:AssumeRole", "Principal": principal}]}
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
    verdicts = [judge_emitting("python", WORK, 1 / 8)]
    subprocess.run([sys.executable, "-m", "venv", WORK / "venv"], check=True)
    install("aws-cdk-lib==2.275.0")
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
