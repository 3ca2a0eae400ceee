#!/usr/bin/env python3
"""Times `cfnforge plan` on one pair of templates beside the CDK's `fullDiff`, and on ten times the resources.

Both tools start cold: cfnforge opens the registry's zip, and Node loads the CDK's database of types.

usage: CFNFORGE_DATA=FOLDER benches/plan.py
"""

import json
import subprocess
import sys
import tempfile
from functools import partial
from pathlib import Path

from measure import PEERS, cfnforge, data, judge, medians, run

WORK = PEERS / "plan"
PEER = "@aws-cdk/cloudformation-diff@2.187.8"
FULL_DIFF = """\
const { fullDiff, formatDifferences } = require("@aws-cdk/cloudformation-diff");
const [old, fresh] = process.argv.slice(1).map((path) => JSON.parse(require("fs").readFileSync(path, "utf8")));
formatDifferences(process.stdout, fullDiff(old, fresh));
"""


def template(services: int, version: int) -> str:
    """A stack of five resources for each service. Between two versions, each fifth service's table is replaced."""
    resources: dict[str, object] = {}
    for index in range(services):
        table, queue, role, worker = (f"{kind}{index}" for kind in ("Table", "Queue", "Role", "Worker"))
        trust = {"Effect": "Allow", "Principal": {"Service": "lambda.amazonaws.com"}, "Action": "sts:AssumeRole"}
        access = {"Effect": "Allow", "Action": "dynamodb:PutItem", "Resource": {"Fn::GetAtt": [table, "Arn"]}}
        resources[table] = {
            "Type": "AWS::DynamoDB::Table",
            "Properties": {
                "TableName": {"Fn::Sub": f"${{Stage}}-{index}-{version if index % 5 == 0 else 1}"},
                "AttributeDefinitions": [{"AttributeName": "id", "AttributeType": "S"}],
                "KeySchema": [{"AttributeName": "id", "KeyType": "HASH"}],
            },
        }
        resources[queue] = {"Type": "AWS::SQS::Queue", "Properties": {"DelaySeconds": version * (index % 2)}}
        resources[role] = {
            "Type": "AWS::IAM::Role",
            "Properties": {
                "AssumeRolePolicyDocument": {"Statement": [trust]},
                "Policies": [{"PolicyName": "write", "PolicyDocument": {"Statement": [access]}}],
            },
        }
        resources[worker] = {
            "Type": "AWS::Lambda::Function",
            "Properties": {
                "Code": {"S3Bucket": "code", "S3Key": f"{index}.zip"},
                "Role": {"Fn::GetAtt": [role, "Arn"]},
                "Environment": {"Variables": {"TABLE": {"Ref": table}}},
            },
        }
        resources[f"Source{index}"] = {
            "Type": "AWS::Lambda::EventSourceMapping",
            "Properties": {"FunctionName": {"Ref": worker}, "EventSourceArn": {"Fn::GetAtt": [queue, "Arn"]}},
        }
    return json.dumps({"Parameters": {"Stage": {"Type": "String", "Default": "live"}}, "Resources": resources})


def write_pair(folder: Path, resources: int) -> list[Path]:
    paths = [folder / f"{resources}-{version}.json" for version in (1, 2)]
    for version, path in enumerate(paths, start=1):
        path.write_text(template(resources // 5, version))
    return paths


def main() -> int:
    tool, registry = cfnforge(), data("registry-2026-08-07.zip")
    WORK.mkdir(parents=True, exist_ok=True)
    subprocess.run(["npm", "install", "--silent", "--prefix", WORK, PEER], check=True)
    with tempfile.TemporaryDirectory() as scratch:
        pairs = {size: write_pair(Path(scratch), size) for size in (50, 500, 5000)}
        # With `--fail-on`, exit status 1 shows that the replacements were found.
        plan: list[str | Path] = [tool, "plan", "--schemas", registry, "--fail-on", "data-loss"]
        jobs = {f"plan, {size} resources": partial(run, plan + pair, exits=[1]) for size, pair in pairs.items()}
        jobs["fullDiff, 50 resources"] = partial(run, ["node", "-e", FULL_DIFF, *pairs[50]], cwd=WORK)
        small, large, huge, peer = medians(jobs).values()
    verdicts = [
        judge("plan: CPU time against fullDiff", small.cpu / peer.cpu, 1 / 10),
        judge("plan: CPU time, 500 resources against 50", large.cpu / small.cpu, 12),
        judge("plan: CPU time, 5,000 resources against 500", huge.cpu / large.cpu, 12),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
