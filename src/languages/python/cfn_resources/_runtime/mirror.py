"""Keeps the members of a construct's JavaScript object in step with the properties that Python holds.

A construct with a counterpart is an instance of the CDK's class in JavaScript too. cdk-nag reads the members of that
object, and the CDK's mixins write to them. The members can hold only what the CDK's class knows, so the template is
never rendered from them.
"""

import contextlib
from collections.abc import Iterator
from typing import Any

import jsii
import jsii.errors
from aws_cdk import CfnResource, Token
from constructs import Construct

from .counterpart import Counterpart
from .exact import for_jsii
from .values import Data, plain


class Mirror:
    """The members of one construct. Their names, and the keys inside their values, are spelt as in TypeScript."""

    def __init__(self, resource: CfnResource, counterpart: Counterpart) -> None:
        self._resource = resource
        self._counterpart = counterpart
        self.seen: dict[str, Data] = {}
        """The members as they were last read."""

    def create(self, scope: Construct, id: str, values: dict[str, Data], constructs: dict[str, Any]) -> None:
        """Makes the JavaScript object. Its constructor turns each of `constructs` into an ARN, a name or an id."""
        resource, stand_ins = self._resource, self._counterpart.stand_ins
        try:
            jsii.create(type(resource), resource, [scope, id, stand_ins | values | constructs])
        except RuntimeError as error:
            # jsii checks the arguments before the constructor runs, so the scope has not changed yet.
            if "Unable to deserialize" not in str(error):
                raise
            jsii.create(type(resource), resource, [scope, id, stand_ins | constructs])
            for name, value in values.items():
                self._set(name, value)
        self.seen = self._read()

    def write(self, name: str, value: Data) -> None:
        self._set(name, value)
        self.seen[name] = self._read().get(name)

    def _set(self, name: str, value: Data) -> None:
        for candidate in _disguises(value):
            # A member that takes none of these keeps its value. That affects only what JavaScript code sees.
            with contextlib.suppress(RuntimeError, jsii.errors.JSIIError):
                return jsii.set(self._resource, name, candidate)
        return None

    def _read(self) -> dict[str, Data]:
        # This reaches the getter of the CDK's class, and not our override of it.
        return jsii.get(self._resource, "cfnProperties")

    def changes(self) -> dict[str, tuple[Data, Data]]:
        """The members that something else has set since they were last read, each with its old and its new value."""
        before, self.seen = self.seen, self._read()
        pairs = {name: (before.get(name), self.seen.get(name)) for name in before | self.seen}
        return {name: (plain(old), plain(new)) for name, (old, new) in pairs.items() if not same(old, new)}

    def render(self, name: str, resolved: Data) -> dict[str, Data]:
        """One prop as the CDK's class writes it, under its key in a template."""
        markers = self._counterpart.markers
        rendered = jsii.invoke(self._resource, "renderProperties", [markers | {name: resolved}])
        return {key: value for key, value in rendered.items() if value is not None and value not in markers.values()}


def _disguises(value: Data) -> Iterator[Data]:
    """A value, and then tokens of each type that resolve to it. The CDK's type may not be the schema's."""
    yield value
    if value is not None:
        token = Token.as_any(for_jsii(value))
        yield token
        yield from (encode(token) for encode in (Token.as_string, Token.as_list, Token.as_number))


def same(left: Data, right: Data) -> bool:
    """Whether two values are equal. jsii makes a new proxy each time that it hands over a token."""
    if isinstance(left, dict) and isinstance(right, dict):
        return left.keys() == right.keys() and all(same(value, right[key]) for key, value in left.items())
    if isinstance(left, list) and isinstance(right, list):
        return len(left) == len(right) and all(map(same, left, right))
    return _identity(left) == _identity(right)


def _identity(value: Data) -> Data:
    return ("object", value.__jsii_ref__.ref) if hasattr(value, "__jsii_ref__") else value


def merged(own: Data, old: Data, new: Data) -> Data:
    """Applies the change from `old` to `new` to a value that may have more keys than the CDK's class knows."""
    if own is not None and same(old, new):
        return own
    if isinstance(own, dict) and isinstance(old, dict) and isinstance(new, dict):
        unseen = {key: value for key, value in own.items() if key not in old}
        return unseen | {key: merged(own.get(key), old.get(key), value) for key, value in new.items()}
    if isinstance(own, list) and isinstance(old, list) and isinstance(new, list) and len(own) == len(old):
        # A new item that equals an old one is that one, wherever it is now. Any other is an edit if the length stayed.
        edits = zip(own, old, new, strict=True) if len(new) == len(old) else ((None, None, item) for item in new)
        pairs = list(zip(own, old, strict=True))
        return [_kept(pairs, edit[2]) or merged(*edit) for edit in edits]
    return new


def _kept(pairs: list[tuple[Data, Data]], item: Data) -> Data:
    """Removes the first pair whose old item equals `item`, and returns our own version of that item."""
    index = next((index for index, (_, old) in enumerate(pairs) if same(old, item)), None)
    return None if index is None else pairs.pop(index)[0]
