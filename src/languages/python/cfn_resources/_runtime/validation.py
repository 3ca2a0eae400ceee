"""Checks a construct's properties at synthesis, and decides which faults fail it."""

from collections.abc import Callable, Iterable

import jsii
from aws_cdk import Annotations, CfnResource
from constructs import IValidation

from .check import Checker
from .context import is_context_missing
from .resource_type import ResourceType
from .values import Keyed


def label_of(resource: CfnResource) -> str:
    """How a message names a resource."""
    return f"{resource.node.path} ({resource.cfn_resource_type})"


def unknown(keys: Iterable[str]) -> Keyed:
    """A value for each key that counts as given, and is not checked."""
    return Keyed((key, {"Ref": "AWS::NoValue"}) for key in keys)


@jsii.implements(IValidation)
class Validation:
    def __init__(self, resource: CfnResource, resource_type: ResourceType, properties: Callable[[], Keyed]) -> None:
        self._resource = resource
        self._type = resource_type
        self._properties = properties
        self._is_enlisted = False

    def finds_fault(self, properties: Keyed) -> bool:
        return bool(self._faults(properties))

    def enlist(self) -> None:
        """Has the CDK call `validate`. That costs five calls, so a construct without a fault waits for a change.

        A change that JavaScript makes is found in time, since the CDK resolves every resource before it validates any.
        """
        if not self._is_enlisted:
            self._is_enlisted = True
            self._resource.node.add_validation(self)

    def validate(self) -> list[str]:
        """The faults that fail synthesis. Other faults become warnings or info messages."""
        properties = self._properties()
        faults = self._faults(properties)
        if not faults:
            return []
        annotations = Annotations.of(self._resource)
        if is_context_missing(self._resource):
            for fault in faults:
                annotations.add_info(f"{fault} (the app lacks context, so this is checked on the next pass)")
            return []
        errors = self._faults(Keyed(properties | unknown(properties.keys() & self._type.doubted)))
        for fault in faults:
            if fault not in errors:
                annotations.add_warning_v2("cfnforge:doubtedSchema", f"{fault} (the schema may be wrong here)")
        return errors

    def _faults(self, properties: Keyed) -> list[str]:
        faults = Checker(takes_null=self._type.transform is not None).of_literal(self._type.record, properties)
        label = label_of(self._resource) if faults else ""
        return [f"{label}: {path.removeprefix('.') or 'it'} {problem}" for path, problem in faults]
