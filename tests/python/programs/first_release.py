"""A program for the first release of `test_releases.py`. It must check, and write the same, with the later one."""

import aws_cdk as cdk
from first_release.acme_test import CfnGone, CfnThing


def add_resources(stack: cdk.Stack) -> None:
    limits = CfnThing.LimitsProperty(max_size=1)
    thing = CfnThing(
        scope=stack, id="Thing", name="a", size="tiny", port="80", limits=limits, max_size="1", removed="b"
    )
    name: str = thing.name
    port: str | None = thing.port
    count: str = thing.attr_count
    CfnGone(stack, "Gone", names=[name, port or "", count, thing.attr_old])
