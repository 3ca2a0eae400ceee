"""The members of a construct: one for each property, and one for each attribute.

Neither class has `__set__` at run time. jsii would take such a descriptor for an override of the CDK's member, and call
back into Python whenever JavaScript reads that. `Resource.__setattr__` does the setting instead.
"""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, Generic, Protocol, overload

from aws_cdk import CfnResource, ResolutionTypeHint, Token
from typing_extensions import Never, Self, TypeVar

from .record import Record
from .render import LibraryRenderer
from .shapes import Field, Shape
from .values import Data, Keyed, Resolvable, Unlisted

Read = TypeVar("Read")
Written = TypeVar("Written", default=Never)


class _HasProperties(Protocol):
    def _read_property(self, key: str) -> Any: ...


class Member(Generic[Read, Written]):
    """A property that can be read and set. It can be set to either of its two types, or to a token."""

    def __init__(self, key: str) -> None:
        self.key = key

    @overload
    def __get__(self, resource: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, resource: _HasProperties, owner: type | None = None) -> Read: ...
    def __get__(self, resource: _HasProperties | None, owner: type | None = None) -> Self | Read:
        return self if resource is None else resource._read_property(self.key)

    if TYPE_CHECKING:

        def __set__(self, resource: _HasProperties, value: Read | Written | Resolvable) -> None: ...


_ENCODINGS: dict[str, tuple[ResolutionTypeHint | None, Callable[[Resolvable], Any]]] = {
    "str": (ResolutionTypeHint.STRING, Token.as_string),
    "Unlisted": (ResolutionTypeHint.STRING, lambda token: Unlisted(Token.as_string(token))),
    "list[str]": (ResolutionTypeHint.STRING_LIST, Token.as_list),
    "list[Unlisted]": (ResolutionTypeHint.STRING_LIST, lambda token: list(map(Unlisted, Token.as_list(token)))),
    "float": (ResolutionTypeHint.NUMBER, Token.as_number),
    "IResolvable": (None, lambda token: token),
}


class Attribute(Generic[Read]):
    """An `Fn::GetAtt`, as a token of the type that `encoding` names."""

    def __init__(self, name: str, encoding: str) -> None:
        self._name = name
        self._hint, self._encode = _ENCODINGS[encoding]

    @overload
    def __get__(self, resource: None, owner: type | None = None) -> Self: ...
    @overload
    def __get__(self, resource: CfnResource, owner: type | None = None) -> Read: ...
    def __get__(self, resource: CfnResource | None, owner: type | None = None) -> Self | Read:
        return self if resource is None else self._encode(resource.get_att(self._name, self._hint))

    if TYPE_CHECKING:

        def __set__(self, resource: CfnResource, value: Never) -> None: ...


class RecordBuilder(LibraryRenderer):
    """Turns plain data into what a member gives: records as instances of their classes, and tokens as their types."""

    def __init__(self, record_class: Callable[..., type[Record]]) -> None:
        super().__init__()
        self._record_class = record_class

    def _record(self, declared: Shape, record: Shape, values: dict[Field | str, Data]) -> Data:
        keywords = {field.name: value for field, value in values.items() if isinstance(field, Field)}
        others = {key: value for key, value in values.items() if isinstance(key, str)}
        own = record.fields.values()
        if (others and not record.rest) or not keywords.keys() <= {field.name for field in own}:
            # The class cannot hold this value, so it stays a dict.
            return Keyed((field.key if isinstance(field, Field) else field, value) for field, value in values.items())
        missing = dict.fromkeys(field.name for field in own if field.is_required)
        return self._record_class(declared.name, record.name)(
            **missing | keywords | ({"other_keys": others} if others else {})
        )
