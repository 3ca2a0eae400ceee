"""Tells whether an app still lacks the context that its lookups ask for.

A lookup without context gives a dummy value. Apps change such values and pass them between stacks, so any literal may
stem from one. The CDK's command line fetches the context afterwards, and runs the app again.
"""

import json
import tempfile
from pathlib import Path
from typing import Any

import jsii
from aws_cdk import CliCredentialsStackSynthesizer, ISynthesisSession, Stack
from constructs import Construct, IConstruct

_answers: dict[IConstruct, bool] = {}
"""The answer for each app, so that many faulty resources cost one trial."""


def forget_answers() -> None:
    """Call this when a property is set, since its value may come from a new lookup."""
    _answers.clear()


def is_context_missing(construct: Construct) -> bool:
    root = construct.node.root
    if root not in _answers:
        stacks = (stack for stack in root.node.find_all() if isinstance(stack, Stack) and not stack.nested)
        _answers[root] = any(map(_lacks_context, stacks))
    return _answers[root]


def _lacks_context(stack: Stack) -> bool:
    """A stack reveals what it lacks only to the assembly that gets its template. So this writes it to a spare one."""
    from aws_cdk.cx_api import CloudAssemblyBuilder  # Only an app with a fault pays for this import.

    with tempfile.TemporaryDirectory() as folder:
        assembly, synthesizer = CloudAssemblyBuilder(folder), CliCredentialsStackSynthesizer()
        try:
            synthesizer.bind(stack)
            jsii.invoke(synthesizer, "synthesizeTemplate", [_Session(assembly)])
        except RuntimeError:
            # The real synthesis would fail in the same way, and the faults are the more useful message.
            return False
        assembly.build_assembly()
        return bool(json.loads(Path(folder, "manifest.json").read_text(encoding="utf-8")).get("missing"))


@jsii.implements(ISynthesisSession)
class _Session:
    def __init__(self, assembly: Any) -> None:
        self._assembly = assembly

    @property
    def assembly(self) -> Any:
        return self._assembly

    @property
    def outdir(self) -> str:
        return self._assembly.outdir
