"""Finds out what `Tags.of` has changed.

The CDK's tag manager knows three shapes, keeps only a key and a value of each tag, and cannot add to an `Fn::If`. So
its result is not written. It is told the resource's own tags, and whatever differs from those afterwards is a change.
That leaves priorities to the CDK, and costs no call back into Python.
"""

import functools
from collections.abc import Callable, Iterator
from typing import NamedTuple

from aws_cdk import TagManager, TagType

from .tags import TagChange, TagChanges, TagPlace
from .values import Data, as_text, is_intrinsic, is_token

_OWN_PRIORITY = 50
"""The priority that the CDK gives the tags in a resource's props."""


class Tag(NamedTuple):
    value: Data
    propagates: bool = True


def new_manager(place: TagPlace, type_name: str) -> TagManager:
    fields = place.get("list")
    kind = TagType.MAP if not fields else TagType.AUTOSCALING_GROUP if len(fields) > 2 else TagType.STANDARD
    return TagManager(kind, type_name)


class TagTracker:
    def __init__(self, get_manager: Callable[[], TagManager], place: TagPlace) -> None:
        self._get_manager = get_manager
        self._place = place
        self._own: dict[str, Tag] = {}

    @functools.cached_property
    def manager(self) -> TagManager:
        return self._get_manager()

    def tell(self, rendered: Data) -> None:
        """Tells the manager the resource's own tags. `rendered` is the top-level property that holds them."""
        own = dict(self._own_tags(rendered, self._place["path"][1:]))
        for key in self._own.keys() - own.keys():
            self.manager.remove_tag(key, _OWN_PRIORITY)
        for key, tag in own.items():
            if self._own.get(key) != tag:
                self.manager.set_tag(key, tag.value, _OWN_PRIORITY, tag.propagates)
        self._own = own

    def changes(self, managed: Data) -> TagChanges | None:
        """How the manager's tags, as `render_tags` gives them, differ from the resource's own. None if they do not."""
        if self._place.get("isGone"):
            return None
        now = dict(_managed_tags(managed))
        changes: list[TagChange] = [{"key": key} for key in self._own if key not in now]
        separator = self._place.get("separator")
        for key, (value, propagates) in now.items():
            own = self._own.get(key)
            # A manager that does not render the flag leaves it as it is.
            if own is None or own.value != value or propagates not in (None, own.propagates):
                # Strings can be joined only while their tokens are unresolved.
                text = f"{key}{separator}{value}" if separator else value
                changes.append({"key": key, "value": text, "propagates": propagates is not False})
        return {"changes": changes, "order": list(now)} if changes else None

    def _own_tags(self, value: Data, path: list[str]) -> Iterator[tuple[str, Tag]]:
        if is_token(value) or is_intrinsic(value):
            return
        if path:
            parts = value if path[0] == "*" else [value.get(path[0])] if isinstance(value, dict) else []
            for part in parts if isinstance(parts, list) else []:
                yield from self._own_tags(part, path[1:])
        elif isinstance(value, dict):
            yield from ((key, Tag(_text(item))) for key, item in value.items())
        elif isinstance(value, list):
            yield from filter(None, map(self._listed_tag, value))

    def _listed_tag(self, tag: Data) -> tuple[str, Tag] | None:
        if isinstance(tag, str) and "separator" in self._place:
            key, _, value = tag.partition(self._place["separator"])
            return key, Tag(value)
        key_field, value_field, *flags = self._place.get("list", ["Key", "Value"])
        if not isinstance(tag, dict) or not isinstance(tag.get(key_field), str):
            return None
        propagates = all(tag.get(flag) not in (False, "false") for flag in flags)
        return tag[key_field], Tag(_text(tag.get(value_field)), propagates)


def _text(value: Data) -> str:
    """A tag's value for the manager, which takes only text. The template gets the value itself."""
    return as_text(value) if isinstance(value, str | int | float) else ""


def _managed_tags(managed: Data) -> Iterator[tuple[str, tuple[Data, bool | None]]]:
    """Each tag's key, with its value and whether it propagates. A manager renders a map, or one of three lists."""
    if isinstance(managed, dict):
        yield from ((key, (value, None)) for key, value in managed.items())
    for tag in managed if isinstance(managed, list) else []:
        fields = {name.lower(): value for name, value in tag.items()} if isinstance(tag, dict) else {}
        if "key" in fields:
            yield fields["key"], (fields.get("value", ""), fields.get("propagateatlaunch"))
