"""Times `cfnforge build` beside the CDK's importer, and on ten times the input.

usage: CFNFORGE_DATA=FOLDER python3 benches/build.py
"""

import json
import shutil
import sys
import tempfile
import zipfile
from pathlib import Path
from typing import Any

import measure
from measure import Cost, judge, judge_memory

REGISTRY = "registry-2026-08-07.zip"
# The importer does not finish on these two. cfnforge is timed with them.
ENDLESS = {"aws-amplifyuibuilder-component.json", "aws-bedrockagentcore-gatewaytarget.json"}


def write_tenfold_registry(schemas: dict[str, bytes], target: Path) -> None:
    """Every schema under ten service names."""
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, text in schemas.items():
            type_name = json.loads(text)["typeName"]
            vendor, service, resource = type_name.split("::")
            for copy in range(10):
                renamed = f'"{vendor}::{service}{copy}::{resource}"'
                archive.writestr(f"{copy}/{name}", text.replace(f'"{type_name}"'.encode(), renamed.encode()))


def enlarged(schema: dict[str, Any], times: int) -> dict[str, Any]:
    """One schema that holds the definitions and properties of another several times over."""
    result = {**schema, "definitions": dict(schema["definitions"]), "properties": dict(schema["properties"])}
    for copy in range(1, times):
        renamed = json.loads(json.dumps(schema).replace("#/definitions/", f"#/definitions/Copy{copy}"))
        for section in ("definitions", "properties"):
            result[section].update({f"Copy{copy}{name}": node for name, node in renamed[section].items()})
    return result


def main() -> None:
    tool, importer, registry = measure.cfnforge(), measure.cdk_tool("import-db"), measure.data(REGISTRY)
    with tempfile.TemporaryDirectory() as folder, zipfile.ZipFile(registry) as archive:
        work = Path(folder)
        schemas = {name: archive.read(name) for name in archive.namelist()}
        archive.extractall(work / "cdk" / "us-east-1", schemas.keys() - ENDLESS)
        write_tenfold_registry(schemas, work / "tenfold.zip")
        largest = json.loads(max(schemas.values(), key=len))
        for times in (1, 10):
            (work / f"largest-{times}.json").write_text(json.dumps(enlarged(largest, times)))

        def build(source: Path, *flags: str) -> Cost:
            # A file that has not changed is not written again, so each run starts with an empty folder.
            shutil.rmtree(work / "out", ignore_errors=True)
            return measure.run([tool, "build", source, "-o", work / "out", *flags])

        costs = measure.medians(
            {
                "CDK importer": lambda: measure.run([importer, "-s", "cfnSchemaDir:cdk", "-f", "db.json"], cwd=work),
                "spec and report": lambda: build(registry, "--emit", "spec,report"),
                "default outputs": lambda: build(registry),
                "default outputs, ten times the schemas": lambda: build(work / "tenfold.zip"),
                "default outputs, the largest schema": lambda: build(work / "largest-1.json"),
                "default outputs, ten times the largest schema": lambda: build(work / "largest-10.json"),
            },
            # Users run a build once, and pay for touching memory that has lain idle.
            warm_up=False,
        )
    peer, spec, everything, tenfold, largest_once, largest_tenfold = costs.values()
    verdicts = [
        judge("spec and report: CPU time against the importer", spec.cpu / peer.cpu, 1 / 12),
        judge("default outputs: wall time against the importer", everything.wall / peer.wall, 1 / 6),
        judge_memory("spec and report: memory", spec, 120),
        judge_memory("default outputs: memory", everything, 120),
        judge_memory("ten times the schemas: memory", tenfold, 400),
        judge("ten times the schemas: CPU time", tenfold.cpu / everything.cpu, 12),
        judge("ten times the largest schema: CPU time", largest_tenfold.cpu / largest_once.cpu, 12),
    ]
    sys.exit(0 if all(verdicts) else 1)


if __name__ == "__main__":
    main()
