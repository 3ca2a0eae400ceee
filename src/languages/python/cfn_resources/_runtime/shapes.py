"""What the table says about the values in one place, and which alternative of a union a value looks like."""

import math
from collections.abc import Mapping
from functools import cached_property
from typing import Any, NamedTuple, TypeAlias, cast

from .values import Data, Keyed, as_text, is_deferred

Rule: TypeAlias = list[Any]
"""A keyword of the schema, and then its arguments."""

_FAR = 1e9
"""The distance of a record whose discriminator names another alternative."""


class Field(NamedTuple):
    key: str
    name: str
    cdk_name: str
    """The name in TypeScript, which the CDK's own Python classes want as the key of a dict."""
    is_required: bool
    shape: "Shape"


class Shape:
    """One shape of a table. Its parts are read when they are first needed, so a type may hold itself.

    In the table, a shape is the name of a primitive or of a type, or an object. The first key of an object is `list`,
    `map`, `union` or `fields`, or else `is` for a shape with `rules` on top.
    """

    def __init__(self, entry: Data, named: Mapping[str, Data]) -> None:
        self.name = ""
        """The name of the type, if the shape is one of the class's named types."""
        self.rules: list[Rule] = []
        while entry in named if isinstance(entry, str) else "is" in entry:
            if isinstance(entry, str):
                self.name, entry = entry, named[entry]
            else:
                self.rules, entry = entry["rules"] + self.rules, entry["is"]
        self.entry = cast(Data, entry)
        self.kind: str = entry if isinstance(entry, str) else next(iter(entry))
        self._named = named

    @property
    def is_primitive(self) -> bool:
        return isinstance(self.entry, str)

    @property
    def is_record(self) -> bool:
        return self.kind == "fields"

    @cached_property
    def items(self) -> "Shape":
        """The shape of a list's items, or of a map's values."""
        return Shape(self.entry[self.kind], self._named)

    @cached_property
    def rest(self) -> "Shape | None":
        """The shape of the values under a record's other keys, if it takes any."""
        return Shape(self.entry["rest"], self._named) if self.is_record and "rest" in self.entry else None

    @cached_property
    def fields(self) -> dict[str, Field]:
        """A record's fields, by key."""
        rows = self.entry["fields"] if self.is_record else ()
        return {row[0]: Field._make([*row[:-1], Shape(row[-1], self._named)]) for row in rows}

    @cached_property
    def alternatives(self) -> list["Shape"]:
        """The alternatives of a union, and of the unions among them. Any other shape is its own only alternative."""
        if self.kind != "union":
            return [self]
        return [inner for entry in self.entry["union"] for inner in Shape(entry, self._named).alternatives]

    @cached_property
    def _by_spelling(self) -> dict[str, Field]:
        fields = self.fields.values()
        return {field.cdk_name: field for field in fields} | {field.name: field for field in fields} | self.fields

    def field(self, spelling: str, given: dict[str, Data]) -> Field | None:
        """The field that a key of `given` stands for. A dict may spell it as a template, Python or TypeScript does."""
        return (self.fields if isinstance(given, Keyed) else self._by_spelling).get(spelling)

    def by_key(self, given: dict[str, Data]) -> dict[str, Data]:
        """An object's values by their keys in a template. In a record, None stands for a field that is not given."""
        if not self.is_record:
            return given
        fields = ((self.field(spelling, given), spelling, value) for spelling, value in given.items())
        return {field.key if field else key: value for field, key, value in fields if value is not None or not field}

    def distance(self, value: Data) -> float:
        """How badly a value fits this shape, judged by its top level alone.

        A record with exactly the value's keys gives 0, and each unknown or missing key adds 1. A map takes any keys, so
        it ranks between an exact record and a record with a mistake.
        """
        if self.kind == "any":
            return 0.75
        if self.is_primitive:
            return math.inf if isinstance(value, list | dict) else 0
        if self.kind == "list":
            return 0 if isinstance(value, list) else math.inf
        if not isinstance(value, dict):
            return math.inf
        if not self.is_record:
            return 0.5
        given = self.by_key(value)
        if any(field.shape._names_other_kind(given.get(key)) for key, field in self.fields.items()):
            return _FAR
        others = len(given.keys() - self.fields.keys())
        missing = sum(field.is_required and key not in given for key, field in self.fields.items())
        return missing + (others / (4 * (others + 1)) if self.rest else others)

    def _names_other_kind(self, value: Data) -> bool:
        """Whether this is a discriminator, which is a field with one allowed value, and the value is another."""
        if not isinstance(value, str) or is_deferred(value):
            return False
        return any(rule[0] == "enum" and len(rule[1]) == 1 and as_text(rule[1][0]) != value for rule in self.rules)


ANY = Shape("any", {})
