"""Applies what `Tags.of` has changed to a resource's rendered properties."""

import json
from typing import TypedDict

from typing_extensions import NotRequired

from .values import Data, is_intrinsic, map_branches

_NO_VALUE = {"Ref": "AWS::NoValue"}


class TagPlace(TypedDict):
    path: list[str]
    """The keys from `Properties` down to the tags, with `*` for every item of a list."""
    given: NotRequired[int]
    """How many steps of the path the props must supply, because those values cannot be made from tags alone."""
    list: NotRequired[list[str]]
    """If tags are a list of objects: the fields for a tag's key and value, and then its required booleans."""
    constants: NotRequired["Constants"]
    """The fields with a fixed text that each tag in the list needs."""
    separator: NotRequired[str]
    """What stands between a key and a value, if tags are a list of strings."""
    isGone: NotRequired[bool]
    """Whether only an earlier release took tags here. Then none are added."""


Constants = list[tuple[str, str]]


class TagChange(TypedDict):
    key: Data
    value: NotRequired[Data]
    """The tag's new value. A removal has none."""
    propagates: NotRequired[bool]


class TagChanges(TypedDict):
    changes: list[TagChange]
    order: list[Data]
    """The keys of all tags that the manager has, in the CDK's order."""


def with_tags(value: Data, place: TagPlace, tags: TagChanges, depth: int = 0) -> Data:
    """A changed copy of the rendered value that is `depth` steps down the path to the tags."""

    def in_branch(branch: Data) -> Data:
        changed = with_tags(branch, place, tags, depth)
        return _NO_VALUE if changed is None else changed

    if in_branches := map_branches(value, in_branch):
        return in_branches
    adds = any("value" in change for change in tags["changes"])
    own = None if value == _NO_VALUE else value
    if own is None and (not adds or depth <= place.get("given", 0)):
        return value
    step = place["path"][depth] if depth < len(place["path"]) else None
    if isinstance(own, list):
        if step is None:
            return _in_list(own, place, tags)
        if step == "*":
            return [with_tags(item, place, tags, depth + 1) for item in own]
    elif own is None or (isinstance(own, dict) and (depth == 0 or not is_intrinsic(own))):
        if step is None:
            starts_list = own is None and ("list" in place or "separator" in place)
            return _in_list([], place, tags) if starts_list else _in_map(own or {}, tags)
        entries = dict(own or {})
        entries[step] = with_tags(entries.get(step), place, tags, depth + 1)
        return {key: entry for key, entry in entries.items() if entry is not None}
    if not adds:
        return value
    path = ".".join(place["path"][:depth])
    raise ValueError(f"tags cannot be added to {path}, which is {json.dumps(value)}; exclude it from Tags.of")


def _in_list(own: list[Data], place: TagPlace, tags: TagChanges) -> list[Data] | None:
    key_field, value_field, *flags = place.get("list", ["Key", "Value"])
    separator = place.get("separator")

    def key_of(tag: Data) -> Data:
        if separator and isinstance(tag, str):
            return tag.split(separator)[0]
        return tag.get(key_field) if isinstance(tag, dict) else None

    for change in tags["changes"]:
        key = change["key"]
        earlier = next((tag for tag in own if key_of(tag) == key), None)
        own = [tag for tag in own if key_of(tag) != key]
        if "value" in change and separator:
            own.append(change["value"])
        elif "value" in change:
            others = earlier if isinstance(earlier, dict) else dict(place.get("constants", []))
            propagates = dict.fromkeys(flags, change.get("propagates", True))
            own.append({key_field: key, **others, value_field: change["value"], **propagates})
    return sorted(own, key=lambda tag: _rank(key_of(tag), tags)) or None


def _in_map(own: dict[str, Data], tags: TagChanges) -> dict[str, Data] | None:
    own = dict(own)
    for change in tags["changes"]:
        key = change["key"]
        if not isinstance(key, str):
            raise ValueError(f"a tag's key must be text here, and is {json.dumps(key)}")
        if "value" in change:
            own[key] = change["value"]
        else:
            own.pop(key, None)
    return {key: own[key] for key in sorted(own, key=lambda key: _rank(key, tags))} or None


def _rank(key: Data, tags: TagChanges) -> int:
    """A tag that the manager does not know, such as one that a function gives, comes last."""
    return tags["order"].index(key) if key in tags["order"] else len(tags["order"])
