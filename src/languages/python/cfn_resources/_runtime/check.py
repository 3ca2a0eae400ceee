"""Finds what is wrong with the literal parts of a value. Tokens pass, and so does what CloudFormation converts."""

import difflib
import math
import re
from typing import NamedTuple

from .rules import breach, show
from .shapes import Field, Shape
from .values import Data, as_text, is_deferred, is_function_key, letters

_BOOLEANS = {"true": True, "True": True, "TRUE": True, "false": False, "False": False, "FALSE": False}
_INTEGER = re.compile(r"[+-]?[0-9]{1,300}")
_NUMBER = re.compile(r"[+-]?([0-9]+(\.[0-9]*)?|\.[0-9]+)([eE][+-]?[0-9]+)?")


class Fault(NamedTuple):
    path: str
    """The way to the faulty value from the value that was checked."""
    problem: str


class Verdict(NamedTuple):
    shape: Shape
    """The shape that the faults were found against. For a union, that is the best alternative."""
    faults: list[Fault]


class Checker:
    """Checks values against shapes. It caches its verdicts, so make a new checker once the values may have changed."""

    def __init__(self, *, takes_null: bool = False) -> None:
        """:param takes_null: Whether None passes, as it does where a transform reads the value first."""
        self._takes_null = takes_null
        # Without this cache, unions inside unions would take exponential time. An entry keeps its value alive, so that
        # no other value gets the same id.
        self._verdicts: dict[tuple[int, int], tuple[Data, Verdict]] = {}

    def faults(self, shape: Shape, value: Data) -> list[Fault]:
        passes = (value is None and self._takes_null) or is_deferred(value)
        return [] if passes else self.of_literal(shape, value)

    def of_literal(self, shape: Shape, value: Data) -> list[Fault]:
        """The faults of a value that counts as a literal, even if its keys look like an intrinsic function."""
        found, faults = self.judge(shape, value)
        if not shape.rules or any(not fault.path for fault in faults):
            return faults
        converted = _convert(found.kind, value) if found.is_primitive else value
        # A boolean has no spelling of its own, so `enum` must see that the value was one.
        problems = (
            breach(rule, value if rule[0] == "enum" and isinstance(value, bool) else converted, found)
            for rule in shape.rules
        )
        return faults + [Fault("", problem) for problem in dict.fromkeys(problems) if problem]

    def judge(self, shape: Shape, value: Data) -> Verdict:
        if shape.kind != "union":
            return Verdict(shape, self._of_structure(shape, value))
        key = id(shape.entry), id(value)
        if key not in self._verdicts:
            self._verdicts[key] = value, self._of_union(shape.alternatives, value)
        return self._verdicts[key][1]

    def _of_union(self, alternatives: list[Shape], value: Data) -> Verdict:
        def attempt(shape: Shape) -> Verdict:
            if not shape.is_record or not isinstance(value, dict):
                return Verdict(shape, self.faults(shape, value))
            # A token under another alternative's name may resolve to `AWS::NoValue`.
            own = type(value)(
                (name, item)
                for name, item in value.items()
                if shape.field(name, value)
                or not (item is None or is_deferred(item))
                or not any(other.field(name, value) for other in alternatives)
            )
            return Verdict(shape, self.faults(shape, own))

        distances = [shape.distance(value) for shape in alternatives]
        least = min(distances)
        nearest = (shape for shape, distance in zip(alternatives, distances, strict=True) if distance == least)
        best = min(map(attempt, nearest), key=lambda verdict: len(verdict.faults))
        is_valid = not best.faults or any(not attempt(shape).faults for shape in alternatives)
        return Verdict(best.shape, []) if is_valid else best

    def _of_structure(self, shape: Shape, value: Data) -> list[Fault]:
        if shape.is_primitive:
            is_valid = shape.kind == "any" or _convert(shape.kind, value) is not None
            return [] if is_valid else _mismatch(value, "an integer" if shape.kind == "integer" else f"a {shape.kind}")
        if shape.kind == "list":
            if not isinstance(value, list):
                return _mismatch(value, "a list")
            return [fault for at, item in enumerate(value) for fault in self._below(at, shape.items, item)]
        if not isinstance(value, dict):
            return _mismatch(value, "an object")
        if shape.is_record:
            return self._of_record(shape, value)
        entries = ((key, item) for key, item in value.items() if not is_function_key(key))
        return [fault for key, item in entries for fault in self._below(key, shape.items, item)]

    def _of_record(self, record: Shape, value: dict[str, Data]) -> list[Fault]:
        given = record.by_key(value)
        faults: list[Fault] = []
        for key, item in given.items():
            if field := record.fields.get(key):
                faults += self._below(field, field.shape, item)
            elif is_function_key(key):
                continue
            elif record.rest:
                faults += self._below(key, record.rest, item)
            else:
                faults.append(Fault(f".{_bare(key)}", f"is not a known property{_suggestion(key, record)}"))
        # A macro such as `Fn::Transform` may supply anything.
        if any(map(is_function_key, given)):
            return faults
        missing = (field for key, field in record.fields.items() if field.is_required and key not in given)
        return faults + [Fault(_step(field), "is required") for field in missing]

    def _below(self, place: Field | str | int, shape: Shape, value: Data) -> list[Fault]:
        return [Fault(_step(place) + path, problem) for path, problem in self.faults(shape, value)]


def _convert(primitive: str, value: Data) -> Data:
    """A value as CloudFormation reads it for a primitive, or None if it cannot."""
    if primitive == "any":
        return value
    if not isinstance(value, str | int | float):
        return None
    text = as_text(value)
    if primitive == "string":
        return text
    if primitive == "boolean":
        return _BOOLEANS.get(text)
    if _INTEGER.fullmatch(text.strip()):
        return int(text)
    if isinstance(value, float):
        return value if primitive == "number" or value.is_integer() else None
    is_number = primitive == "number" and _NUMBER.fullmatch(text.strip()) and math.isfinite(float(text))
    return float(text) if is_number else None


def _mismatch(value: Data, expected: str) -> list[Fault]:
    return [Fault("", f"is {show(value)}, and must be {expected}")]


def _step(place: Field | str | int) -> str:
    """One step of a message's path. A field has its name, and also its key if that has other letters."""
    if not isinstance(place, Field):
        return f"[{show(place)}]"
    return f".{place.name}" + ("" if letters(place.name) == letters(place.key) else f" ({_bare(place.key)})")


def _bare(text: str) -> str:
    return text if re.fullmatch(r"[\w.:/-]+", text) else show(text)


def _suggestion(key: str, record: Shape) -> str:
    names = {letters(field.key): field.name for field in record.fields.values()}
    closest = difflib.get_close_matches(letters(key), names, n=1, cutoff=0.8)
    return f"; did you mean {names[closest[0]]}?" if closest else ""
