"""Synthesises the stacks in src/t0.py, src/t1.py and so on, and prints each template or error as a line of JSON.

usage: synthesise.py COUNT

One process does them all, because importing the CDK is slow.
"""

import json
import runpy
import sys
from pathlib import Path

from aws_cdk import App, DefaultStackSynthesizer, Stack


def template_of(path):
    names = runpy.run_path(path).values()
    [stack] = [value for value in names if isinstance(value, type) and Stack in value.__bases__]
    app = App(outdir="cdk.out", analytics_reporting=False, tree_metadata=False, stack_traces=False)
    stack(app, "Converted", synthesizer=DefaultStackSynthesizer(generate_bootstrap_version_rule=False))
    app.synth()
    # The assembly's own `template` would lose its nulls on the way to Python.
    return json.loads(Path("cdk.out/Converted.template.json").read_text(encoding="utf-8"))


for index in range(int(sys.argv[1])):
    try:
        print(json.dumps(template_of(f"src/t{index}.py")))
    except (RuntimeError, SyntaxError, TypeError, ValueError) as error:
        print(json.dumps(f"{type(error).__name__}: {str(error)[:500]}"))
