"""The cost of merging 45 regions against that of building one.

Usage: CFNFORGE_DATA=DIR python3 benches/regions.py

Only five real regions are at hand, so 45 are made in two ways, and both must meet the targets:

copies   Each real region nine times.
rollout  Full schemas, in the middle of half a year's changes. Each region has each changed type in its February or
         its August version, by a seeded coin, and lacks a tenth of the types. The zips differ in compression level.
"""

import random
import shutil
import sys
import tempfile
import zipfile
from collections.abc import Callable
from functools import partial
from pathlib import Path

import measure

REGIONS = [f"xx-east-{number}" for number in range(45)]
MOST_CPU = 20.0
MOST_MEMORY_MIB = 1024.0


def members(path: Path) -> dict[str, bytes]:
    with zipfile.ZipFile(path) as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def copies(folder: Path) -> Path:
    """Fills the folder, and gives the one region to compare with."""
    real = sorted(measure.data("regions").glob("*.zip"))
    for index, region in enumerate(REGIONS):
        shutil.copyfile(real[index % len(real)], folder / f"{region}.zip")
    return measure.data("regions/us-east-1.zip")


def rollout(folder: Path) -> Path:
    """Fills the folder, and gives the one region to compare with."""
    newest = measure.data("registry-2026-08-07.zip")
    old, new = members(measure.data("registry-2026-02-16.zip")), members(newest)
    coin = random.Random(0)
    for index, region in enumerate(REGIONS):
        with zipfile.ZipFile(folder / f"{region}.zip", "w", zipfile.ZIP_DEFLATED, compresslevel=4 + index % 3) as out:
            for name, content in new.items():
                if coin.random() >= 0.1:
                    out.writestr(name, coin.choice([content, old.get(name, content)]))
    return newest


def holds(tool: Path, fill: Callable[[Path], Path]) -> bool:
    verdicts = []
    with tempfile.TemporaryDirectory() as name:
        scratch = Path(name)
        (scratch / "regions").mkdir()
        one = fill(scratch / "regions")

        def build(source: Path, flags: list[str]) -> measure.Cost:
            shutil.rmtree(scratch / "out", ignore_errors=True)
            return measure.run([tool, "build", source, "--no-config", "-o", scratch / "out", *flags])

        for outputs, flags in [("spec,report", ["--emit", "spec,report"]), ("all outputs", [])]:
            label = f"{fill.__name__}, {outputs}"
            single, merged = measure.medians(
                {
                    f"{label}: one region": partial(build, one, flags),
                    f"{label}: {len(REGIONS)} regions": partial(build, scratch / "regions", flags),
                }
            ).values()
            verdicts.append(measure.judge(f"{label}: CPU time against one region", merged.cpu / single.cpu, MOST_CPU))
            verdicts.append(measure.judge(f"{label}: memory against 1 GiB", merged.memory / MOST_MEMORY_MIB, 1.0))
    return all(verdicts)


def main() -> int:
    tool = measure.cfnforge()
    verdicts = [holds(tool, fill) for fill in (copies, rollout)]
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
