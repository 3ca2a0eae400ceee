"""A construct for the parts of a template that the CDK has none for."""

from collections.abc import Mapping
from typing import Any

import jsii
from aws_cdk import CfnElement
from constructs import Construct

from .exact import for_jsii
from .values import Data, plain


class _WritesTemplate:
    """Declares an internal method of `CfnElement` to jsii, which lets Python override only what is declared."""

    @jsii.member(jsii_name="_toCloudFormation")
    def _to_cloud_formation(self) -> Data: ...


class TemplateFragment(CfnElement):
    """Adds to the template what the CDK has no construct for, such as SAM's `Globals` or an `Fn::ForEach` key."""

    __jsii_ifaces__ = (_WritesTemplate,)

    def __init__(self, scope: Construct, id: str, sections: Mapping[str, Any]) -> None:
        """:param sections: Parts of the template by section, in CloudFormation's spelling. They may hold tokens."""
        self._sections = for_jsii(plain(sections))
        # Given this class, jsii would look for the declaration above in the CDK too.
        jsii.create(CfnElement, self, [scope, id])

    def _to_cloud_formation(self) -> Data:
        return self._sections
