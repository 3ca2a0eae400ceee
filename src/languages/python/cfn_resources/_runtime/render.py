"""Spells plain data as a template does, or as the CDK's own classes do. It renames fields, and drops nothing."""

from collections.abc import Sequence

from aws_cdk import Token

from .check import Checker
from .exact import for_jsii
from .rules import show
from .shapes import ANY, Field, Shape
from .values import Data, Keyed, is_function_key, is_intrinsic, is_resolvable, letters, map_branches


class Renderer:
    """Gives each field of a record its key in a template."""

    def __init__(self) -> None:
        self._checker = Checker()
        self.undescribed: list[Data] = []
        """The objects and lists that were left unchanged, since the schema does not describe them."""

    def render(self, shape: Shape, value: Data) -> Data:
        if not isinstance(value, dict | list):
            return self._leaf(shape, value)
        if is_intrinsic(value):
            return self._function(shape, value)
        found = self._checker.judge(shape, value).shape if shape.kind == "union" else shape
        if isinstance(value, list):
            if found.kind == "list":
                return [self.render(found.items, item) for item in value]
        elif found.is_record:
            return self._record(shape, found, self._fields(found, value, shape.alternatives))
        elif found.kind == "map" and found.items.kind != "any":
            return type(value)((key, self.render(found.items, item)) for key, item in value.items())
        self.undescribed.append(value)
        return value

    def _fields(self, record: Shape, given: dict[str, Data], siblings: Sequence[Shape]) -> dict[Field | str, Data]:
        """A record's rendered values, each by its field or, if the schema has none, by the key that was given.

        :param siblings: The alternatives of the same union. The record may have their fields as tokens.
        """
        owners = [record] if record.rest else [record, *siblings]
        rendered: dict[Field | str, Data] = {}
        for spelling, value in given.items():
            field = next(filter(None, (owner.field(spelling, given) for owner in owners)), None)
            if field is None:
                rendered[spelling] = self.render(ANY if is_function_key(spelling) else record.rest or ANY, value)
            elif value is not None:
                if field in rendered:
                    raise ValueError(f"{show(field.key)} is given twice, in two spellings")
                rendered[field] = self.render(field.shape, value)
        return rendered

    def _leaf(self, shape: Shape, value: Data) -> Data:
        return value

    def _function(self, shape: Shape, call: Data) -> Data:
        return map_branches(call, lambda branch: self.render(shape, branch)) or call

    def _record(self, declared: Shape, record: Shape, values: dict[Field | str, Data]) -> Data:
        """Puts a record together. `declared` is its own shape, or that of the union which it is an alternative of."""
        return {field.key if isinstance(field, Field) else field: value for field, value in values.items()}


class LibraryRenderer(Renderer):
    """Gives each field its name in TypeScript, and each token the type that the CDK's own classes want for it."""

    def _leaf(self, shape: Shape, value: Data) -> Data:
        if not is_resolvable(value):
            return value
        # A property that has had several types is read as its first.
        first = shape.alternatives[0] if not shape.name else shape
        if first.kind == "string":
            return Token.as_string(value)
        if first.kind in ("integer", "number"):
            return Token.as_number(value)
        return Token.as_list(value) if first.kind == "list" and first.items.kind == "string" else value

    def _function(self, shape: Shape, call: Data) -> Data:
        return self._leaf(shape, Token.as_any(for_jsii(call)))

    def _record(self, declared: Shape, record: Shape, values: dict[Field | str, Data]) -> Data:
        return {field.cdk_name if isinstance(field, Field) else field: value for field, value in values.items()}


def keep_spelling(rendered: Data, resolved: Data) -> Data:
    """Marks the objects that were rendered before their tokens were resolved, so that no key is renamed twice."""
    if isinstance(rendered, dict) and isinstance(resolved, dict):
        return Keyed((key, keep_spelling(rendered.get(key), value)) for key, value in resolved.items())
    if isinstance(rendered, list) and isinstance(resolved, list) and len(rendered) == len(resolved):
        return list(map(keep_spelling, rendered, resolved))
    return resolved


def adopt_spelling(ours: Data, theirs: Data, undescribed: list[Data]) -> Data:
    """Takes the keys of undescribed values from the CDK's rendering of the same property, if their letters agree.

    The CDK's class renames the keys of a few values that the schema does not describe, such as `detailType` in an event
    pattern. Code that was written for that class relies on this.
    """
    if any(ours is value for value in undescribed):
        return theirs if _by_letters(ours) == _by_letters(theirs) else ours
    if isinstance(ours, dict) and isinstance(theirs, dict):
        return {key: adopt_spelling(value, theirs.get(key), undescribed) for key, value in ours.items()}
    if isinstance(ours, list) and isinstance(theirs, list) and len(ours) == len(theirs):
        return [adopt_spelling(own, other, undescribed) for own, other in zip(ours, theirs, strict=True)]
    return ours


def _by_letters(value: Data) -> Data:
    if isinstance(value, dict):
        return len(value), {letters(key): _by_letters(item) for key, item in value.items()}
    return [_by_letters(item) for item in value] if isinstance(value, list) else value
