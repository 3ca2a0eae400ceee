"""The properties of one construct, from the values that were given to those that the template gets."""

import re
from typing import Any

import jsii
from aws_cdk import CfnResource, TagManager
from constructs import Construct

from .context import forget_answers
from .exact import for_jsii
from .members import RecordBuilder
from .mirror import Mirror, merged, same
from .render import LibraryRenderer, Renderer, adopt_spelling, keep_spelling
from .resource_type import ResourceType
from .shapes import ANY, Shape
from .tag_manager import TagTracker, new_manager
from .tags import with_tags
from .validation import Validation, unknown
from .values import Data, Keyed, holds, is_token, plain

_NOTES = "aws:cdk:notes-for-rendering"
"""The key under which what rendering needs travels beside the properties, so that the CDK resolves its tokens too."""


class Properties:
    def __init__(self, resource: CfnResource, resource_type: ResourceType, type_name: str, values: Keyed) -> None:
        self._resource = resource
        self._type = resource_type
        self._values = values
        """The plain data of each property, by key."""
        self._lent: dict[str, Any] = {}
        """What the members have given out. Users may go on to change the lists and dicts in it."""
        self._overridden: set[str] = set()
        self._only_in_library: set[str] = set()
        """The props that the schema lacks, and that have been set on the counterpart. It renders them."""
        self._type_name = type_name
        self._counterpart = resource_type.counterpart_for(type_name)
        self._mirror = self._counterpart and Mirror(resource, self._counterpart)
        self._tags: TagTracker | None = None
        self._validation = Validation(resource, resource_type, self._to_check)

    def create(self, scope: Construct, id: str, constructs: dict[str, Any]) -> None:
        """Makes the construct's JavaScript object. `constructs` are the properties that refer to one, by key."""
        forget_answers()
        fields = self._type.record.fields
        if self._mirror:
            mirrored = {fields[key].cdk_name: self._for_library(key) for key in self._values if self._is_mirrored(key)}
            self._mirror.create(scope, id, mirrored, {fields[key].cdk_name: value for key, value in constructs.items()})
            self._values |= {key: plain(self._mirror.seen[fields[key].cdk_name]) for key in constructs}
        else:
            own_class = CfnResource if self._type.counterpart else type(self._resource)
            jsii.create(own_class, self._resource, [scope, id, {"type": self._type_name}])
        self._track_tags()
        if self._validation.finds_fault(self._values):
            self._validation.enlist()

    def _track_tags(self) -> None:
        place, counterpart = self._type.tag_place, self._counterpart
        if not place:
            return
        if counterpart and counterpart.is_taggable:
            member = "tags" if counterpart.has_older_tags else "cdkTagManager"
            self._tags = TagTracker(lambda: jsii.get(self._resource, member), place)
            counterpart.tags_name = counterpart.tags_name or self._tags.manager.tag_property_name
        else:
            self._tags = TagTracker(lambda: new_manager(place, self._type_name), place)
        self._tell_tags()

    @property
    def tag_manager(self) -> TagManager | None:
        return self._tags and self._tags.manager

    def _tell_tags(self) -> None:
        if self._tags and self._type.tag_place:
            key = self._type.tag_place["path"][0]
            self._tags.tell(Renderer().render(self._shape(key), self._values.get(key)))

    def _shape(self, key: str) -> Shape:
        record = self._type.record
        return record.fields[key].shape if key in record.fields else record.rest or ANY

    def _is_mirrored(self, key: str) -> bool:
        """Whether the counterpart has a member for a property. The tags go to its tag manager instead."""
        field, counterpart, place = self._type.record.fields.get(key), self._counterpart, self._type.tag_place
        if not field or not counterpart or not counterpart.has(field.cdk_name):
            return False
        return not (counterpart.is_taggable and place and place["path"][0] == key)

    def _for_library(self, key: str) -> Data:
        return LibraryRenderer().render(self._shape(key), self._values.get(key))

    def read(self, key: str) -> Any:
        self._take_changes()
        if key in self._values and key not in self._lent:
            self._lent[key] = RecordBuilder(self._type.record_class).render(self._shape(key), self._values[key])
            self._values[key] = plain(self._lent[key])
            self._validation.enlist()
        return self._lent.get(key)

    def write(self, key: str, value: Data) -> None:
        self._take_changes()
        self._store(key, value)
        self._publish(key)

    def _publish(self, key: str) -> None:
        """Tells the CDK's side of a property's new value."""
        forget_answers()
        if self._mirror and self._is_mirrored(key):
            self._mirror.write(self._type.record.fields[key].cdk_name, self._for_library(key))
        self._tell_tags()

    def _store(self, key: str, value: Data) -> None:
        self._validation.enlist()
        self._lent.pop(key, None)
        if value is None:
            self._values.pop(key, None)
        else:
            self._values[key] = value

    def _take_changes(self) -> None:
        """Takes over the changes that did not go through a member's setter."""
        lent = {key: plain(value) for key, value in self._lent.items()}
        edited = {key: value for key, value in lent.items() if not same(value, self._values[key])}
        self._values |= edited
        self._take_library_changes()
        for key in edited:
            self._publish(key)
            self._take_library_changes()

    def _take_library_changes(self) -> None:
        """Takes over what a mixin, or other code of the CDK, has written to the counterpart's members."""
        changes = self._mirror.changes() if self._mirror else {}
        for name, versions in changes.items():
            field = self._type.by_cdk_name.get(name)
            if name == self._tracked_name:
                continue
            if not field:
                self._only_in_library.add(name)
            else:
                rendered = (Renderer().render(field.shape, value) for value in (self._values.get(field.key), *versions))
                self._store(field.key, merged(*rendered))

    @property
    def _tracked_name(self) -> str | None:
        """The counterpart's prop whose changes count as those of `Tags.of`."""
        return self._counterpart.tags_name if self._tags and self._counterpart else None

    def note_override(self, path: str, value: Data) -> None:
        section, *steps = [re.sub(r"\\(.)", r"\1", step) for step in re.findall(r"(?:\\.|[^.])+", path)] or [""]
        if section == "Properties":
            self._overridden.update(steps[:1] or (value if isinstance(value, dict) else ()))

    def _to_check(self) -> Keyed:
        """The properties for validation, without those whose final value an override or `Tags.of` decides."""
        self._take_changes()
        record, place = self._type.record, self._type.tag_place
        unsettled = self._overridden & record.fields.keys()
        if place and not self._values.get(place["path"][0]) and self._tag_changes():
            unsettled |= {place["path"][0]} & record.fields.keys()
        return Keyed(self._values | unknown(unsettled))

    def _tag_changes(self) -> Data:
        if not self._tags:
            return None
        if self._mirror and self._tracked_name:
            return self._tags.changes(self._mirror.seen.get(self._tracked_name))
        return self._tags.changes(self._tags.manager.render_tags())

    def to_resolve(self) -> dict[str, Data]:
        """The properties in a template's spelling, with their tokens, and the notes that `finish` needs."""
        self._take_changes()
        seen = self._mirror.seen if self._mirror else {}
        for_library = set(self._only_in_library)
        properties: dict[str, Data] = {}
        for key, value in self._values.items():
            renderer = Renderer()
            properties[key] = for_jsii(renderer.render(self._shape(key), value))
            if self._is_mirrored(key) and holds(renderer.undescribed, _has_typescript_key):
                for_library.add(self._type.record.fields[key].cdk_name)
        notes = {"tags": self._tag_changes(), "library": {name: seen[name] for name in seen if name in for_library}}
        notes = {name: note for name, note in notes.items() if note}
        return properties | {_NOTES: notes} if notes else properties

    def finish(self, resolved: dict[str, Data]) -> dict[str, Data]:
        """The template's properties, given the result of `to_resolve` with its tokens resolved."""
        properties = dict(resolved)
        notes = properties.pop(_NOTES, {})
        for key in properties.keys() & self._values.keys():
            # A token may have given a record in another spelling, as `Fn.condition_if` does with the CDK's structs.
            if holds(self._values[key], is_token):
                shape = self._shape(key)
                literal = Renderer().render(shape, self._values[key])
                properties[key] = Renderer().render(shape, keep_spelling(literal, properties[key]))
        for name, value in notes.get("library", {}).items():
            properties |= self._from_library(name, value, properties)
        if "tags" in notes and self._type.tag_place:
            return with_tags(properties, self._type.tag_place, notes["tags"])
        return properties

    def _from_library(self, name: str, resolved: Data, properties: dict[str, Data]) -> dict[str, Data]:
        field = self._type.by_cdk_name.get(name)
        if not self._mirror or (field and field.key not in properties):
            return {}
        if not field:
            return self._mirror.render(name, resolved)
        try:
            theirs = self._mirror.render(name, resolved).get(field.key)
        except RuntimeError:
            # The value does not fit the counterpart's struct, so it was not written for that.
            return {}
        if theirs == resolved:
            # The counterpart has renamed nothing, so it knows no more of these keys than the schema does.
            return {}
        renderer = Renderer()
        ours = renderer.render(field.shape, properties[field.key])
        return {field.key: adopt_spelling(ours, theirs, renderer.undescribed)}


def _has_typescript_key(value: Data) -> bool:
    """Whether an object has a key that the counterpart might rename."""
    return isinstance(value, dict) and any(key[:1].islower() and key.isalnum() for key in value)
