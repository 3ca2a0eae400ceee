#!/usr/bin/env python3
"""Times `cfnforge diff` from February's registry to August's, beside the CDK's `diff-db`.

cfnforge starts from the two zips. `diff-db` starts from databases that `import-db` made earlier, outside the timing.

usage: CFNFORGE_DATA=FOLDER benches/diff.py
"""

import sys
import tempfile
import zipfile
from pathlib import Path

from measure import cdk_tool, cfnforge, data, judge, medians, run

REGISTRIES = ("registry-2026-02-16.zip", "registry-2026-08-07.zip")
# The CDK's importer does not finish with these, so only cfnforge has to compare them.
ENDLESS = ("aws-amplifyuibuilder-component.json", "aws-bedrockagentcore-gatewaytarget.json")


def database(registry: Path, scratch: Path) -> Path:
    """The CDK's database of one registry."""
    folder = scratch / registry.stem
    with zipfile.ZipFile(registry) as archive:
        archive.extractall(folder / "us-east-1", [name for name in archive.namelist() if name not in ENDLESS])
    result = scratch / f"{registry.stem}.json"
    run([cdk_tool("import-db"), "-s", f"cfnSchemaDir:{folder}", "-f", result])
    return result


def main() -> int:
    tool, registries = cfnforge(), [data(name) for name in REGISTRIES]
    with tempfile.TemporaryDirectory() as scratch:
        databases = [database(registry, Path(scratch)) for registry in registries]
        # Both exit 1 when they find changes.
        ours, theirs = medians(
            {
                "cfnforge diff": lambda: run([tool, "diff", *registries], exits=[1]),
                "diff-db": lambda: run([cdk_tool("diff-db"), *databases], exits=[1]),
            }
        ).values()
    return 0 if judge("diff: CPU time against diff-db", ours.cpu / theirs.cpu, 1 / 5) else 1


if __name__ == "__main__":
    sys.exit(main())
