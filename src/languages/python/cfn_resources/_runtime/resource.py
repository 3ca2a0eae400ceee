"""The base of every generated construct.

Where aws-cdk-lib has a class for the type too, the generated class extends both. Aspects and cdk-nag then take our
constructs for the library's. The counterpart's Python constructor does not run for them, since it refuses some values
that the schema allows and drops others.
"""

from __future__ import annotations

import contextlib
import functools
from collections.abc import Callable, Iterator, Mapping
from typing import TYPE_CHECKING, Any, ClassVar, TypeVar, cast

import jsii
from aws_cdk import CfnResource, ITaggableV2, TagManager
from constructs import Construct

from .exact import for_jsii
from .members import Attribute, Member
from .properties import Properties
from .record import Record, with_other_keys
from .resource_type import ResourceType
from .shapes import Shape
from .validation import label_of
from .values import Data, Keyed, is_construct, plain

Method = TypeVar("Method", bound=Callable[..., None])


def _only_for_python(method: Method) -> Method:
    """Hides an override from jsii. Otherwise JavaScript's own calls would pass through Python, and change."""
    return cast(Method, functools.partialmethod(method))


@contextlib.contextmanager
def _labelling_errors(label: Callable[[], str]) -> Iterator[None]:
    try:
        yield
    except (TypeError, ValueError) as error:
        kind = TypeError if isinstance(error, TypeError) else ValueError
        raise kind(f"{label()}: {error}") from error


class Resource(CfnResource):
    """A resource whose properties follow a schema."""

    _generated: ClassVar[type[Resource]]
    """The generated class, also where users have extended it."""

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if Resource in cls.__bases__:
            cls._generated = cls
            for name, member in vars(cls).items():
                if isinstance(member, type) and issubclass(member, Record):
                    member._owner = cls, name

    @classmethod
    def _shape_named(cls, name: str) -> Shape:
        return _resource_type(cls._generated).shape_named(name)

    @classmethod
    def _struct_named(cls, name: str) -> type | None:
        return _resource_type(cls._generated).struct_named(name)

    @classmethod
    def _has_type(cls, construct: object) -> bool:
        return isinstance(construct, CfnResource) and _resource_type(cls._generated).serves(construct.cfn_resource_type)

    def _create(
        self,
        scope: Construct,
        id: str,
        given: Mapping[str, object],
        *,
        other_keys: object = None,
        type_name: str | None = None,
    ) -> None:
        """The body of every generated constructor. `given` has the value of each keyword, by its key in a template."""
        resource_type = _prepared(self._generated)
        type_name = resource_type.name if type_name is None else type_name
        values, constructs = Keyed(), {}
        with _labelling_errors(lambda: f"{id} ({type_name})"):
            if not resource_type.serves(type_name):
                raise TypeError(f"{self._generated.__name__} cannot have this type")
            for key, value in given.items():
                if value is None:
                    continue
                field, counterpart = resource_type.record.fields[key], resource_type.counterpart_for(type_name)
                if _refers(value) and counterpart and counterpart.takes_construct(field.cdk_name):
                    constructs[key] = list(value) if isinstance(value, tuple) else value
                else:
                    with _labelling_errors(lambda name=field.name: name):
                        values[key] = plain(value)
            self.__properties = Properties(self, resource_type, type_name, with_other_keys(values, other_keys))
            self.__properties.create(scope, id, constructs)
        if resource_type.transform:
            self.stack.add_transform(resource_type.transform)

    def _read_property(self, key: str) -> Any:
        return self.__properties.read(key)

    def _tag_manager(self) -> TagManager | None:
        return self.__properties.tag_manager

    # A type checker would take any name for a member if it saw `__setattr__`.
    if not TYPE_CHECKING:

        def __setattr__(self, name: str, value: object) -> None:
            member = getattr(type(self), name, None)
            if isinstance(member, Attribute):
                raise AttributeError(f"{label_of(self)}: {name} is an attribute, and cannot be set")
            if not isinstance(member, Member):
                return super().__setattr__(name, value)
            with _labelling_errors(lambda: f"{label_of(self)}: {name}"):
                return self.__properties.write(member.key, plain(value))

    @_only_for_python
    def add_override(self, path: str, value: Any) -> None:
        """Sets a part of the resource in the template, by a path with dots. None removes that part."""
        with _labelling_errors(lambda: f"{label_of(self)}: {path}"):
            data = plain(value)
        super().add_override(path, None if value is None else for_jsii(data))
        self.__properties.note_override(path, data)

    @_only_for_python
    def add_property_override(self, property_path: str, value: Any) -> None:
        """Sets a part of the properties, in a template's spelling. Validation skips that top-level property."""
        self.add_override(f"Properties.{property_path}", value)

    @_only_for_python
    def add_deletion_override(self, path: str) -> None:
        """Removes a part of the resource from the template."""
        self.add_override(path, None)

    @_only_for_python
    def add_property_deletion_override(self, property_path: str) -> None:
        """Removes a part of the properties from the template."""
        self.add_property_override(property_path, None)

    @property
    def _cfn_properties(self) -> Mapping[str, Data]:
        with _labelling_errors(lambda: label_of(self)):
            return self.__properties.to_resolve()

    def _render_properties(self, props: Mapping[str, Data]) -> Mapping[str, Data]:
        with _labelling_errors(lambda: label_of(self)):
            return self.__properties.finish(dict(props))


def _refers(value: object) -> bool:
    """Whether a value is a construct, or a list with one."""
    return any(map(is_construct, value if isinstance(value, list | tuple) else [value]))


_resource_type = functools.cache(ResourceType)


@functools.cache
def _prepared(generated: Any) -> ResourceType:
    """Fits a class to the installed CDK, before its first construct."""
    resource_type = _resource_type(generated)
    counterpart = resource_type.counterpart
    resource_type.pass_as_copy()
    if not counterpart:
        # The base may be the library's class for a type whose name differs only in case.
        generated.__jsii_type__ = CfnResource.__jsii_type__  # pyright: ignore[reportAttributeAccessIssue]
    else:
        # The counterpart has the same value. For every construct, jsii would fetch it to see if ours is an override.
        del generated.CFN_RESOURCE_TYPE_NAME
    if counterpart and counterpart.has_older_tags:
        members = {name: member for name, member in vars(generated).items() if isinstance(member, Member)}
        for name, member in members.items():
            if hasattr(counterpart.library_class, f"{name}_raw"):
                setattr(generated, f"{name}_raw", member)
        if "tags" in members:
            del generated.tags
        generated.cdk_tag_manager = property(lambda resource: resource.tags)
    if resource_type.tag_place and not (counterpart and counterpart.is_taggable):
        generated.cdk_tag_manager = property(Resource._tag_manager)
        jsii.implements(ITaggableV2)(generated)
    return resource_type
