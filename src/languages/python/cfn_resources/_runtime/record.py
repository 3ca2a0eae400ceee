"""The base of the generated records, such as `CfnBucket.CorsRuleProperty`."""

from __future__ import annotations

import dataclasses
import functools
import inspect
from collections import ChainMap
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, Protocol

from aws_cdk import IResolveContext, Token
from typing_extensions import dataclass_transform

from .exact import BaseToken, for_jsii
from .render import LibraryRenderer
from .shapes import Shape
from .values import Convertible, Data, Keyed, is_function_key, plain


class Owner(Protocol):
    """The class of the construct that a record belongs to."""

    def _shape_named(self, name: str, /) -> Shape: ...
    def _struct_named(self, name: str, /) -> type | None: ...


@dataclass_transform(kw_only_default=True, frozen_default=True)
class Record(Convertible):
    """A read-only value with named fields. Its constructor takes each field as a keyword."""

    _owner: ClassVar[tuple[Owner, str]]
    """The construct's class, and the name under which its table has this record."""

    def __init_subclass__(cls, props_of: Owner | None = None) -> None:
        if Record in cls.__bases__:
            cls.__init__ = _LazyConstructor(cls)  # pyright: ignore[reportAttributeAccessIssue]
        if props_of:
            cls._owner = props_of, "props"

    @classmethod
    def _shape(cls) -> Shape:
        owner, name = cls._owner
        return owner._shape_named(name)

    @classmethod
    def _struct(cls) -> type | None:
        owner, name = cls._owner
        return owner._struct_named(name)

    @property
    def _values(self) -> dict[str, Any]:
        """The fields that are set, by name. The CDK's structs have the same member."""
        return {name: value for name, value in vars(self).items() if value is not None}

    def _as_data(self) -> Keyed:
        values = self._values
        others = values.pop("other_keys", None)
        # The class of a union has the fields of all its records. A record that has every given field names the keys.
        spellings = [{field.name: key for key, field in shape.fields.items()} for shape in self._shape().alternatives]
        keys = ChainMap(*sorted(spellings, key=lambda spelling: not values.keys() <= spelling.keys()))
        return with_other_keys(Keyed((keys[name], plain(value)) for name, value in values.items()), others)

    def __eq__(self, other: object) -> bool:
        if not isinstance(other, Record):
            return NotImplemented
        return self._owner == other._owner and self._values == other._values

    def __hash__(self) -> int:
        return hash((self._owner, frozenset(self._values)))

    def __repr__(self) -> str:
        return f"{type(self).__name__}({', '.join(f'{name}={value!r}' for name, value in self._values.items())})"

    # A type checker would take any name for a field if it saw `__setattr__`.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            raise AttributeError(f"{type(self).__name__} is read-only; make a new one to change {name}")

    # jsii reads the next two members when a record is passed to the CDK itself, as in `Fn.condition_if`. The record
    # then travels as a token.
    __jsii_type__ = "Object"

    @property
    def __jsii_ref__(self) -> object:
        token: Any = Token.as_any(_EitherSpelling(self) if self._struct() else for_jsii(self._as_data()))
        return token.__jsii_ref__


class _EitherSpelling(BaseToken):
    """A record that the CDK has a struct for. The CDK's own class would drop it in a template's spelling."""

    def __init__(self, record: Record) -> None:
        data = record._as_data()
        self._in_template = for_jsii(data)
        self._in_library = for_jsii(LibraryRenderer().render(record._shape(), data))
        self._unknown = next(_unknown_to_library(record), None)

    def resolve(self, context: IResolveContext) -> Data:
        path = context.document_path
        # The CDK's classes resolve their props under their TypeScript names, and leave a function's arguments alone.
        is_library_prop = path[:1] == ["Resources"] and path[2:3] == ["Properties"] and "".join(path[3:4])[:1].islower()
        if any(map(is_function_key, path)) or (path and not is_library_prop):
            return self._in_template
        if is_library_prop and self._unknown:
            raise ValueError(f"the CDK's own class would drop {self._unknown}; use the generated class for {path[1]}")
        return self._in_library


def _unknown_to_library(value: object) -> Iterator[str]:
    """The fields, at any depth, that the CDK's struct of the same name lacks."""
    if isinstance(value, Record):
        known = getattr(value._struct(), "__jsii_name_mapping__", value._values)
        yield from (f"{type(value).__name__}.{name}" for name in value._values if name not in known)
        value = value._values
    for part in value.values() if isinstance(value, Mapping) else value if isinstance(value, list | tuple) else ():
        yield from _unknown_to_library(part)


def with_other_keys(fields: Keyed, other_keys: object) -> Keyed:
    """Adds the value of the keyword `other_keys` to the values of the fields."""
    others = {} if other_keys is None else plain(other_keys)
    if not isinstance(others, dict):
        raise TypeError("other_keys must be a dict")
    if twice := fields.keys() & others.keys():
        raise ValueError(f"{min(twice)!r} is given twice, by its keyword and in other_keys")
    return Keyed(fields | others)


class _LazyConstructor:
    """Makes a record's constructor on first use, since a service can have thousands of records."""

    def __init__(self, record: type[Record]) -> None:
        self._record = record

    def __get__(self, instance: Record | None, owner: type | None = None) -> Callable[..., None]:
        record = self._record
        fields = inspect.get_annotations(record)
        body = {name: None for name in fields if name in vars(record)}
        body |= {"__annotations__": fields, "__module__": record.__module__, "__qualname__": record.__qualname__}
        # The record only borrows the constructor. If it were a dataclass itself, jsii would take it apart by its names.
        model = dataclasses.dataclass(kw_only=True, frozen=True, eq=False, repr=False)(type(record.__name__, (), body))
        constructor = vars(model)["__init__"]
        record.__init__ = constructor
        return constructor.__get__(instance, owner)


@functools.cache
def also_struct(record: type[Record], struct: type) -> type[Record]:
    """A class whose instances are both our record and the CDK's struct of the same name.

    The members of a construct give these, so that an Aspect that was written for the CDK's class can test and resolve
    them as it does the CDK's.
    """
    names: dict[str, str] = vars(struct)["__jsii_name_mapping__"]
    required = {name for name, given in inspect.signature(struct).parameters.items() if given.default is given.empty}

    def mapping(value: Record) -> dict[str, str] | None:
        """jsii sends a value as the struct if it has a mapping. That would lose a field that the struct lacks."""
        return names if required <= value._values.keys() <= names.keys() else None

    # The struct has a read-only property for each field, which must not hide the values of ours.
    body: dict[str, Any] = dict.fromkeys(inspect.get_annotations(record))
    body |= {"__jsii_type__": vars(struct)["__jsii_type__"], "__jsii_name_mapping__": property(mapping)}
    body |= {"__module__": record.__module__, "__qualname__": record.__qualname__}
    return type(record.__name__, (record, struct), body)
