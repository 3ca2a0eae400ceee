"""AWS CDK constructs, generated from CloudFormation registry schemas.

Each service has a module of its own, named as in `aws_cdk`. This module has the helpers for values that the types of
the constructs, or the CDK's own functions, cannot express.
"""

from ._runtime.exact import join, raw, sub, unlisted, verbatim
from ._runtime.fragment import TemplateFragment
from ._runtime.values import Unlisted

__all__ = ["TemplateFragment", "Unlisted", "join", "raw", "sub", "unlisted", "verbatim"]
