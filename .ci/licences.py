"""Fails if a crate that cfnforge is built from, on any platform, cannot be used under a permissive licence.

usage: python3 .ci/licences.py
"""

import re
import subprocess
import sys

# Each of these lets the compiled command be distributed under cfnforge's own licences, with a notice at most.
ALLOWED = {
    "0BSD",
    "Apache-2.0",
    "BSD-2-Clause",
    "BSD-3-Clause",
    "CDLA-Permissive-2.0",
    "ISC",
    "MIT",
    "MIT-0",
    "Unicode-3.0",
    "Unlicense",
    "Zlib",
}

# Crates under other licences, each with the reason why it may be used.
EXCEPTIONS = {
    "libyaml-safer": "its manifest names a licence file, which has the text of the MIT licence",
    "option-ext": "MPL-2.0 binds only the crate's own files, which are used unchanged",
}


def is_allowed(expression: str) -> bool:
    """Whether an SPDX expression can be met with the allowed licences."""
    while inner := re.search(r"\(([^()]*)\)", expression):
        expression = expression.replace(inner[0], "MIT" if is_allowed(inner[1]) else "refused")
    choices = re.split(r" OR |/", expression)
    return any(all(term.split(" WITH ")[0].strip() in ALLOWED for term in choice.split(" AND ")) for choice in choices)


def main() -> None:
    command = "cargo tree --locked --target all --edges normal,build --prefix none --format {p}|{l}"
    listing = subprocess.run(command.split(), check=True, stdout=subprocess.PIPE, text=True).stdout
    crates = {line.split()[0]: line.split("|")[1].removesuffix(" (*)") for line in listing.splitlines()}
    refused = [name for name, licence in crates.items() if not is_allowed(licence) and name not in EXCEPTIONS]
    for name in refused:
        print(f"{name} has the licence `{crates[name]}`, which is not allowed", file=sys.stderr)
    print(f"{len(crates) - len(refused)} of {len(crates)} crates have an accepted licence")
    sys.exit(1 if refused else 0)


if __name__ == "__main__":
    main()
