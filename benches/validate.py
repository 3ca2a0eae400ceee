#!/usr/bin/env python3
"""Times `cfnforge validate` beside cloudformation-validate, with the registry and with the enhanced bundle.

usage: CFNFORGE_DATA=FOLDER benches/validate.py

PEER_PYTHON names a Python that has cloudformation-validate; otherwise it is installed under target/.
"""

import json
import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

from measure import PEERS, Cost, cfnforge, data, judge, medians, run

PEER_SCRIPT = """
import sys
from cloudformation_validate import CompositeEngine
engine = CompositeEngine()
for path in sys.argv[1:]:
    engine.validate_template(path)
"""


def peer_python() -> Path:
    if given := os.environ.get("PEER_PYTHON"):
        return Path(given)
    python = PEERS / "validate" / "bin" / "python"
    if not python.exists():
        subprocess.run([sys.executable, "-m", "venv", PEERS / "validate"], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", "cloudformation-validate==1.14.0"], check=True)
    return python


def enlarged(source: Path, factor: int, folder: Path) -> Path:
    """A copy of a JSON template with each resource `factor` times."""
    template = json.loads(source.read_text())
    resources = template["Resources"]
    resources |= {f"{name}Copy{copy}": resource for copy in range(1, factor) for name, resource in resources.items()}
    target = folder / f"{factor}.json"
    target.write_text(json.dumps(template, indent=4))
    return target


def main() -> int:
    tool, python, registry = cfnforge(), peer_python(), data("registry-2026-08-07.zip")
    templates = sorted(path for path in data("templates").rglob("*") if path.suffix in (".json", ".yaml", ".yml"))
    largest = max(templates, key=lambda path: path.stat().st_size)

    bundle = data("enhanced-2026-12-17.zip")

    def ours(*arguments: str | Path, schemas: Path = registry) -> Cost:
        # An enlarged template may pass the quota on resources.
        return run([tool, "validate", *arguments, "--schemas", schemas, "--ignore", "wrong-count"])

    def peer(*paths: Path) -> Cost:
        return run([python, "-c", PEER_SCRIPT, *paths])

    with tempfile.TemporaryDirectory() as scratch:
        tenfold = enlarged(largest, 10, Path(scratch))
        with zipfile.ZipFile(data("templates-outside.zip")) as archive:
            members = (Path(archive.extract(name, Path(scratch, "outside"))) for name in archive.namelist())
            outside = sorted(path for path in members if path.is_file() and path.name != "SOURCES.txt")
        costs = medians(
            {
                "cfnforge, largest template": lambda: ours(largest),
                "cloudformation-validate, largest template": lambda: peer(largest),
                "cfnforge, all templates": lambda: ours(*templates),
                "cloudformation-validate, all templates": lambda: peer(*templates),
                "cfnforge, ten times the largest": lambda: ours(tenfold),
                "cfnforge, largest template, bundle": lambda: ours(largest, schemas=bundle),
                "cfnforge, largest template, one region": lambda: ours(largest, "--region=us-east-1", schemas=bundle),
                "cfnforge, production templates, bundle": lambda: ours(*outside, schemas=bundle),
                "cloudformation-validate, production templates": lambda: peer(*outside),
            }
        )
    one, peer_one, every, peer_every, ten, bundled, regional, wild, peer_wild = (cost.cpu for cost in costs.values())
    verdicts = [
        judge("One template from a cold start, CPU time against the peer", one / peer_one, 1 / 12),
        judge(f"All {len(templates)} templates, CPU time against the peer", every / peer_every, 1 / 5),
        judge("Ten times the largest template, CPU time", ten / one, 12),
        judge("One template and the bundle from a cold start, CPU time against the peer", bundled / peer_one, 1 / 20),
        judge("The same in one region", regional / peer_one, 1 / 20),
        judge(f"{len(outside)} templates and the bundle, CPU time against the peer", wild / peer_wild, 1 / 10),
    ]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
