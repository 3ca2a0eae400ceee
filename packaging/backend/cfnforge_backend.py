"""The build backend that pip calls: maturin's, after a step that gathers what the wheel carries beside the command.

The files land in `share/cfnforge` of the environment, where src/cli/carried.rs looks for them.
"""

import json
import shutil
import subprocess
import sys
import zipfile
from importlib import metadata
from pathlib import Path
from typing import Any

import maturin

# As `tool.maturin.data` in pyproject.toml. A backend runs in the project's root.
WHEEL_DATA = Path("target/wheel-data")


def build_wheel(
    wheel_directory: str, config_settings: dict[str, Any] | None = None, metadata_directory: str | None = None
) -> str:
    if shutil.which("cargo") is None:
        sys.exit("Building cfnforge from source needs Rust 1.95 or later, and `cargo` is not on the PATH.")
    shared = emptied(WHEEL_DATA) / "data" / "share" / "cfnforge"
    shared.mkdir(parents=True)
    write_bundle(shared)
    (shared / "LICENSES-crates.txt").write_text(crate_licences(), encoding="utf-8")
    return str(maturin.build_wheel(wheel_directory, config_settings, metadata_directory))


def build_sdist(sdist_directory: str, config_settings: dict[str, Any] | None = None) -> str:
    emptied(WHEEL_DATA)
    return str(maturin.build_sdist(sdist_directory, config_settings))


def emptied(folder: Path) -> Path:
    if folder.exists():
        shutil.rmtree(folder)
    folder.mkdir(parents=True)
    return folder


def write_bundle(folder: Path) -> None:
    """Packs the schemas of the installed cfn-lint as `enhanced-DATE.zip`, and writes its licence and notice."""
    cfn_lint = metadata.distribution("cfn-lint")
    schemas = Path(str(cfn_lint.locate_file("cfnlint/data/schemas")))
    date = json.loads((schemas / "version.json").read_bytes())["schema_date"].partition("T")[0]
    with zipfile.ZipFile(folder / f"enhanced-{date}.zip", "w") as bundle:
        for part in ("providers", "resources"):
            for name in sorted(file.name for file in (schemas / part).glob("*.json")):
                # A ZipInfo has a fixed time, so that the same schemas give the same bytes.
                member = zipfile.ZipInfo(f"{part}/{name}")
                bundle.writestr(member, (schemas / part / name).read_bytes(), zipfile.ZIP_DEFLATED)

    sections = [
        f"enhanced-{date}.zip holds the schemas of cfn-lint {cfn_lint.version}, under this licence and notice.\n"
    ]
    for name in ("LICENSE", "NOTICE"):
        sections.append(cfn_lint.read_text(f"licenses/{name}") or sys.exit(f"cfn-lint's {name} is missing"))
    (folder / "LICENSE-schemas.txt").write_text("\n".join(sections), encoding="utf-8")


def crate_licences() -> str:
    """The licence files of the crates that are compiled into the command. Equal texts are given once."""
    tree = cargo("tree --edges normal,no-proc-macro --prefix none --format {p}")
    linked = {tuple(line.split()[:2]) for line in tree.splitlines()}
    crates_by_text: dict[str, list[str]] = {}
    for crate in json.loads(cargo("metadata --format-version 1 --filter-platform host-tuple"))["packages"]:
        if crate["source"] and (crate["name"], f"v{crate['version']}") in linked:
            files = sorted(file for file in Path(crate["manifest_path"]).parent.rglob("*") if is_licence(file))
            texts = [file.read_text(encoding="utf-8", errors="replace") for file in files]
            for text in dict.fromkeys(texts or [f"Its manifest names the licence {crate['license']}."]):
                crates_by_text.setdefault(text.strip(), []).append(f"{crate['name']} {crate['version']}")
    sections = [f"==== {', '.join(crates)}\n\n{text}\n" for text, crates in crates_by_text.items()]
    return "\n".join(["The cfnforge command includes these Rust crates, unchanged.\n", *sections])


def is_licence(file: Path) -> bool:
    return file.name.upper().startswith(("LICENSE", "LICENCE", "COPYING", "NOTICE")) and file.is_file()


def cargo(arguments: str) -> str:
    command = ["cargo", *arguments.split(), "--locked"]
    return subprocess.run(command, check=True, stdout=subprocess.PIPE, encoding="utf-8").stdout
