"""Turns what users give into plain data, and tells literal values from those that only synthesis will know."""

import abc
import datetime
import decimal
import enum
import math
import re
from collections.abc import Callable, Mapping, Sequence
from typing import Any, Protocol, TypeAlias

from aws_cdk import JsonNull

Data: TypeAlias = Any
"""A dict, a list, a scalar or None, with the CDK's tokens anywhere inside."""

TOKEN_IN_TEXT = re.compile(r"\$\{Token\[[^\]]+\]\}|-\d\.\d{10,16}e\+289")
"""A token that poses as text, or a number token that has been turned into text."""


class Resolvable(Protocol):
    """A token. The CDK's own `IResolvable` refuses a `PolicyDocument`, and what `get_att` returns."""

    @property
    def creation_stack(self) -> list[str]: ...
    def resolve(self, *args: Any, **kwargs: Any) -> Any: ...
    def to_string(self) -> str: ...


class Unlisted(str):
    """A string that may stand for a value that an enum does not list. `unlisted` makes one."""

    __slots__ = ()


class Keyed(dict[str, Data]):
    """The values of a record, whose keys are known to be spelt as in a template."""


class Struct(dict[str, Data]):
    """The values of one of the CDK's structs for a part of a template, whose keys are spelt as in TypeScript."""


class Convertible:
    """The base of our records, which know their own plain data."""

    @abc.abstractmethod
    def _as_data(self) -> Keyed: ...


def plain(value: object) -> Data:
    """Copies a value as plain data. A value that a template cannot hold raises an error, and is never left out."""
    if isinstance(value, enum.Enum):
        # Only the CDK knows which text one of its own enums stands for.
        return value if hasattr(value, "__jsii_type__") else plain(value.value)
    if value is None or isinstance(value, str | int):
        return value
    if isinstance(value, float):
        if not math.isfinite(value):
            raise ValueError(f"a template cannot hold the number {value}")
        return value
    if isinstance(value, Convertible):
        return value._as_data()
    if isinstance(value, Mapping):
        kind = type(value) if isinstance(value, Keyed | Struct) else dict
        copy = kind((_key(key), plain(item)) for key, item in value.items())
        if len(copy) < len(value):
            raise ValueError("a key is given twice, as a number and as text")
        return copy
    if isinstance(value, Sequence) and not isinstance(value, bytes | bytearray | memoryview):
        return [plain(item) for item in value]
    return _plain_object(value)


def _plain_object(value: object) -> Data:
    if isinstance(value, datetime.datetime):
        if value.utcoffset() is None:
            raise ValueError(f"the time {value} needs a time zone")
        return value.astimezone(datetime.timezone.utc).replace(tzinfo=None).isoformat(timespec="seconds") + "Z"
    if isinstance(value, datetime.date):
        return value.isoformat()
    if isinstance(value, decimal.Decimal):
        return format(value, "f")
    if isinstance(value, JsonNull):
        return None
    if (names := getattr(type(value), "__jsii_name_mapping__", None)) is not None:
        fields = ((theirs, getattr(value, name)) for name, theirs in names.items())
        # Other structs, such as `EventPattern`, are meant to be written with their TypeScript names.
        kind = Struct if type(value).__qualname__.startswith("Cfn") else dict
        return kind((name, plain(item)) for name, item in fields if item is not None)
    if is_construct(value):
        raise TypeError("a construct is not taken here; pass its ref or one of its attributes")
    # The CDK would write the private fields of an object that is no token, such as a `Duration`. jsii does not know the
    # class of every token, though.
    is_of_unknown_class = not hasattr(type(value), "__jsii_type__")
    if hasattr(value, "__jsii_ref__") if is_of_unknown_class else hasattr(value, "resolve"):
        return value
    raise TypeError(f"a template cannot hold a value of the type {type(value).__name__}")


def _key(key: object) -> str:
    text = plain(key)
    if isinstance(text, bool) or not isinstance(text, str | int):
        raise TypeError(f"a key must be text, and {key!r} is not")
    if text == "__proto__" or str(text).startswith("$jsii."):
        raise ValueError(f"the CDK cannot carry the key {text!r} from Python")
    return str(text)


def is_construct(value: object) -> bool:
    """Whether a value is a construct, or an interface such as `IRole`. A `CfnParameter` counts as a token."""
    return not isinstance(value, Convertible) and not hasattr(value, "resolve") and hasattr(value, "node")


def is_resolvable(value: Data) -> bool:
    """Whether plain data is a token that has not been encoded as a string, a number or a list."""
    return value is not None and not isinstance(value, str | int | float | list | dict | enum.Enum)


def is_token(value: Data) -> bool:
    """Whether a value is a token, or a text with a token in it. Asking the CDK would cost a call for each value."""
    if isinstance(value, str):
        return "#{Token[" in value or TOKEN_IN_TEXT.search(value) is not None
    if isinstance(value, float):
        return -1.9e289 < value < -1.88e289
    if isinstance(value, list):
        return len(value) == 1 and isinstance(value[0], str) and "#{Token[" in value[0]
    return value is not None and not isinstance(value, int | dict)


def holds(value: Data, test: Callable[[Data], bool]) -> bool:
    """Whether a value, or anything inside it, passes a test."""
    parts = value.values() if isinstance(value, dict) else value if isinstance(value, list) else ()
    return test(value) or any(holds(part, test) for part in parts)


def is_function_key(key: str) -> bool:
    return key.startswith("Fn::")


def is_intrinsic(value: Data) -> bool:
    """Whether a value is an intrinsic function as a template writes it."""
    return isinstance(value, dict) and len(value) == 1 and all(key == "Ref" or is_function_key(key) for key in value)


def is_deferred(value: Data) -> bool:
    """Whether only synthesis or deployment will tell what a value is, or the user has asked that it is not checked."""
    is_unchecked_text = isinstance(value, str) and (isinstance(value, Unlisted) or "{{resolve:" in value)
    return is_unchecked_text or is_token(value) or is_intrinsic(value)


def map_branches(value: Data, change: Callable[[Data], Data]) -> Data:
    """An `Fn::If` with each branch changed, or None for any other value."""
    operands = value.get("Fn::If") if is_intrinsic(value) else None
    if not isinstance(operands, list):
        return None
    return {"Fn::If": [*operands[:1], *map(change, operands[1:])]}


def as_text(scalar: Data) -> str:
    """A scalar as CloudFormation reads it where it wants a string."""
    if isinstance(scalar, bool):
        return str(scalar).lower()
    return str(int(scalar) if isinstance(scalar, float) and scalar.is_integer() and abs(scalar) < 1e21 else scalar)


def letters(name: str) -> str:
    """A property's name without case and separators, which is the same in each of its spellings."""
    return re.sub(r"[\W_]", "", name.lower())
