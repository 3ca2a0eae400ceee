"""What all benchmarks share: finding the tools, timing commands in turns, and judging ratios."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

REPOSITORY = Path(__file__).resolve().parent.parent
PEERS = REPOSITORY / "target" / "peers"


@dataclass(frozen=True)
class Cost:
    """CPU and wall time in seconds, and peak memory in MiB."""

    cpu: float
    wall: float
    memory: float

    def __str__(self) -> str:
        return f"{self.cpu:8.3f} CPU s {self.wall:8.3f} s wall {self.memory:6.0f} MiB"


def data(name: str) -> Path:
    """A file in the folder of real data."""
    folder = os.environ.get("CFNFORGE_DATA") or sys.exit("CFNFORGE_DATA must name the folder of real data")
    return Path(folder, name).resolve()


def cfnforge() -> Path:
    """The build with the `dist` profile, which is what the packages hold, brought up to date."""
    subprocess.run(["cargo", "build", "--profile", "dist", "--locked", "--quiet"], cwd=REPOSITORY, check=True)
    return REPOSITORY / "target" / "dist" / "cfnforge"


def cdk_tool(name: str) -> Path:
    """A command of the CDK's importer, installed on first use."""
    tool = PEERS / "node_modules" / ".bin" / name
    if not tool.exists():
        PEERS.mkdir(parents=True, exist_ok=True)
        packages = ["@aws-cdk/service-spec-importers@0.0.90", "ajv@8"]
        subprocess.run(["npm", "install", "--silent", "--prefix", PEERS, *packages], check=True)
    return tool


def run(command: Sequence[str | Path], *, cwd: Path | None = None, exits: Sequence[int] = (0,)) -> Cost:
    """The cost of one command, its children included."""
    with tempfile.TemporaryFile() as log:
        started = time.perf_counter()
        process = subprocess.Popen(command, cwd=cwd, stdout=subprocess.DEVNULL, stderr=log)
        _, status, usage = os.wait4(process.pid, 0)
        wall = time.perf_counter() - started
        process.returncode = os.waitstatus_to_exitcode(status)
        if process.returncode not in exits:
            log.seek(0)
            sys.exit(f"{command[0]} exited {process.returncode}:\n{log.read().decode()[-2000:]}")
    unit = 2**20 if sys.platform == "darwin" else 2**10
    return Cost(usage.ru_utime + usage.ru_stime, wall, usage.ru_maxrss / unit)


def medians(jobs: Mapping[str, Callable[[], Cost]], rounds: int = 5, *, warm_up: bool = True) -> dict[str, Cost]:
    """Runs the jobs in turns, so that a busy spell hits them all, and prints the median of each."""

    def timed(job: Callable[[], Cost]) -> Cost:
        # A virtual machine is slow to touch memory that has lain idle, so a job would pay for following a smaller one.
        if warm_up:
            job()
        return job()

    samples = [{name: timed(job) for name, job in jobs.items()} for _ in range(rounds)]
    result = {}
    for name in jobs:
        costs = [sample[name] for sample in samples]
        result[name] = Cost(
            statistics.median(cost.cpu for cost in costs),
            statistics.median(cost.wall for cost in costs),
            statistics.median(cost.memory for cost in costs),
        )
        print(f"{name:44}{result[name]}")
    return result


def judge(label: str, ratio: float, at_most: float) -> bool:
    """Prints a ratio beside its target."""

    def show(value: float) -> str:
        return f"1/{1 / value:.1f}" if value < 0.5 else f"{value:.2f}x"

    holds = ratio <= at_most
    print(f"{label:60}{show(ratio):>8}  (target {show(at_most)}: {'met' if holds else 'MISSED'})")
    return holds


def judge_memory(label: str, cost: Cost, at_most: int) -> bool:
    """Prints peak memory beside its target in MiB."""
    holds = cost.memory <= at_most
    print(f"{label:60}{cost.memory:4.0f} MiB  (target {at_most} MiB: {'met' if holds else 'MISSED'})")
    return holds
