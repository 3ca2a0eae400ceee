#!/usr/bin/env python3
"""Times `cfnforge convert` beside cdk-from-cfn, the converter behind `cdk migrate`, each from a cold start.

usage: CFNFORGE_DATA=FOLDER benches/convert.py

CFNFORGE names the binary to time; otherwise it is the release build.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

from measure import PEERS, Cost, cfnforge, data, judge, medians, run
from validate import enlarged

PEER_SCRIPT = """
const template = require("fs").readFileSync(process.argv[1], "utf8");
console.log(require("cdk-from-cfn").transmute(template, "typescript", "Converted"));
"""


def install_peer() -> Path:
    """The folder in which Node finds the peer."""
    folder = PEERS / "convert"
    if not (folder / "node_modules" / "cdk-from-cfn").exists():
        folder.mkdir(parents=True, exist_ok=True)
        subprocess.run(["npm", "install", "--silent", "--prefix", folder, "cdk-from-cfn@0.336.0"], check=True)
    return folder


def main() -> int:
    tool, folder = os.environ.get("CFNFORGE") or cfnforge(), install_peer()
    registry = data("registry-2026-08-07.zip")
    templates = sorted(data("templates").rglob("*.json"), key=lambda path: -path.stat().st_size)

    def peer_takes(path: Path) -> bool:
        command: list[str | Path] = ["node", "-e", PEER_SCRIPT, path]
        return subprocess.run(command, cwd=folder, capture_output=True, check=False).returncode == 0

    def peer(path: Path) -> Cost:
        return run(["node", "-e", PEER_SCRIPT, path], cwd=folder)

    def ours(path: Path, language: str) -> Cost:
        return run([tool, "convert", path, "--to", language, "--schemas", registry])

    shared = next(filter(peer_takes, templates))
    print(f"The largest template is {templates[0].name}; the largest that the peer converts is {shared.name}.")
    with tempfile.TemporaryDirectory() as scratch:
        tenfold = enlarged(templates[0], 10, Path(scratch))

        def compare(language: str) -> list[bool]:
            costs = medians(
                {
                    f"cfnforge, {language}": lambda: ours(shared, language),
                    "cdk-from-cfn, typescript": lambda: peer(shared),
                    f"cfnforge, {language}, the largest": lambda: ours(templates[0], language),
                    f"cfnforge, {language}, ten times that": lambda: ours(tenfold, language),
                }
            )
            one, theirs, largest, ten = (cost.cpu for cost in costs.values())
            return [
                judge(f"One template to {language}, CPU time against the peer", one / theirs, 1 / 5),
                judge(f"Ten times the largest to {language}, CPU time", ten / largest, 12),
            ]

        verdicts = compare("typescript") + compare("python") + compare("rust")
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
