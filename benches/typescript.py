"""Times emitting the TypeScript package beside the CDK's importer, and a one-bucket app beside the CDK's own bucket.

usage: CFNFORGE_DATA=FOLDER python3 benches/typescript.py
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

WORK = PEERS / "typescript"
PACKAGES = ["aws-cdk-lib@2.278.0", "constructs@10", "@types/node@20", "typescript@7"]
LIBRARIES = ["cfn-resources", "aws-cdk-lib"]
# Our class extends the CDK's, so the compiler and Node load both.
MOST_APP_RATIO = 1.25

APP = """\
import { CfnBucket } from "LIBRARY/aws-s3";
import { App, Stack, Tags } from "aws-cdk-lib/core";

const app = new App({ outdir: "cdk.out" });
new CfnBucket(new Stack(app, "Stack"), "Bucket", { versioningConfiguration: { status: "Enabled" } });
Tags.of(app).add("team", "shop");
app.synth();
"""


def write_app(library: str) -> Path:
    """The folder of the app that takes its bucket from a library. As in `cdk init`, declarations are not checked."""
    folder = WORK / "apps" / library
    folder.mkdir(parents=True, exist_ok=True)
    (folder / "app.ts").write_text(APP.replace("LIBRARY", library))
    options = {"strict": True, "module": "node16", "target": "es2022", "skipLibCheck": True, "types": ["node"]}
    (folder / "tsconfig.json").write_text(json.dumps({"compilerOptions": options, "files": ["app.ts"]}))
    return folder


def judge_emitting(language: str, work: Path, at_most: float) -> bool:
    """Times emitting the registry's constructs into `work`/out, beside the CDK's importer."""
    tool, importer, registry = measure.cfnforge(), measure.cdk_tool("import-db"), measure.data(REGISTRY)
    with zipfile.ZipFile(registry) as archive:
        archive.extractall(work / "cdk" / "us-east-1", set(archive.namelist()) - ENDLESS)

    def emit() -> Cost:
        # A file that has not changed is not written again, so each run starts with an empty folder.
        shutil.rmtree(work / "out", ignore_errors=True)
        return measure.run([tool, "build", registry, "--emit", language, "-o", work / "out"])

    import_all = partial(measure.run, [importer, "-s", "cfnSchemaDir:cdk", "-f", "db.json"], cwd=work)
    ours, peer = measure.medians({f"--emit {language}": emit, "CDK importer": import_all}).values()
    return judge("CPU time, emitting the package", ours.cpu / peer.cpu, at_most)


def main() -> None:
    verdicts = [judge_emitting("typescript", WORK, 1 / 10)]
    subprocess.run(["npm", "install", "--silent", "--prefix", WORK, *PACKAGES], check=True)

    installed = WORK / "node_modules" / "cfn-resources"
    shutil.rmtree(installed, ignore_errors=True)
    shutil.copytree(WORK / "out" / "typescript", installed)
    apps = {library: write_app(library) for library in LIBRARIES}
    os.environ["CDK_VALIDATION"] = "false"
    for step, command in [("tsc", [str(WORK / "node_modules" / ".bin" / "tsc")]), ("synthesis", ["node", "app.js"])]:
        jobs = {f"{step}, {library}": partial(measure.run, command, cwd=app) for library, app in apps.items()}
        ours, peer = measure.medians(jobs).values()
        verdicts.append(judge(f"CPU time, {step} of a one-bucket app", ours.cpu / peer.cpu, MOST_APP_RATIO))

    first, second = (json.loads((app / "cdk.out" / "Stack.template.json").read_text()) for app in apps.values())
    if first != second:
        sys.exit("the two apps gave different templates")
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
