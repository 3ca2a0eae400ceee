"""The names with which the generated modules declare their classes."""

import datetime
from collections.abc import Mapping
from typing import Any, Protocol, TypeAlias, TypeVar, Union

from aws_cdk import CfnTag

from .counterpart import LibraryModule
from .members import Attribute, Member
from .record import Record
from .resource import Resource
from .values import Resolvable, Unlisted

__all__ = [
    "Attribute",
    "CdkTag",
    "DateTime",
    "Integer",
    "JsonObject",
    "LibraryModule",
    "Member",
    "Record",
    "Resource",
    "Unlisted",
    "Value",
]

Literally = TypeVar("Literally")

Value: TypeAlias = Union[Literally, Resolvable]  # noqa: UP007 (`|` would fail on a type whose name is in quotes)
"""A literal value, or a token such as the result of `Fn.condition_if`."""

Integer: TypeAlias = int | float
"""A whole number. The type includes `float` because the CDK's number tokens are floats."""


class CdkStruct(Protocol):
    """Any of the CDK's own structs. Our records do not fit, since their `_values` cannot be set."""

    _values: dict[str, Any]


JsonObject: TypeAlias = Mapping[str, Any] | CdkStruct
"""A dict, or a struct of the CDK. In place of a record, its keys are checked at synthesis."""

DateTime: TypeAlias = datetime.datetime
"""A time with a time zone. It is written in UTC and in whole seconds."""

CdkTag: TypeAlias = CfnTag
