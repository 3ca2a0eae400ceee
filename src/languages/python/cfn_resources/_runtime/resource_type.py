"""What all constructs of one generated class share. It is read from the service's table on first use."""

import functools
import importlib.resources
import json
from typing import Any

from .counterpart import Counterpart, LibraryModule
from .record import Record, also_struct
from .shapes import Shape
from .tags import TagPlace
from .values import Data


@functools.cache
def _table(module: str) -> dict[str, Data]:
    package, _, service = module.rpartition(".")
    return json.loads((importlib.resources.files(package) / "_tables" / f"{service}.json").read_bytes())


class ResourceType:
    def __init__(self, generated: Any) -> None:
        entry = _table(generated.__module__)[generated.__name__]
        self._generated = generated
        self.name: str = generated.CFN_RESOURCE_TYPE_NAME
        self.transform: str | None = vars(generated).get("REQUIRED_TRANSFORM")
        self.doubted: list[str] = entry.get("doubted", [])
        """The keys of the properties whose schema is known to be partly wrong. A fault in one is only a warning."""
        self.tag_place: TagPlace | None = entry.get("tags")
        self._prefixes: tuple[str, ...] = tuple(entry.get("typePrefixes", ()))
        self._copy: list[str] | None = entry.get("copy")
        self.shape_named = functools.cache(lambda name: Shape(name, entry["shapes"]))
        self.record = self.shape_named("props")
        self.by_cdk_name = {field.cdk_name: field for field in self.record.fields.values()}

    def serves(self, type_name: str) -> bool:
        """Whether the class can stand for a resource type, as that of custom resources can for `Custom::Lantern`."""
        return type_name == self.name or type_name.startswith(self._prefixes)

    @functools.cached_property
    def counterpart(self) -> Counterpart | None:
        base = self._generated.__bases__[-1]
        return Counterpart(base) if self._is_library_class(base) else None

    def counterpart_for(self, type_name: str) -> Counterpart | None:
        """The counterpart's constructor fixes the type, so a construct of another type does without it."""
        return self.counterpart if type_name == self.name else None

    def pass_as_copy(self) -> None:
        """Makes `isinstance` true for the second class that the library has for some types."""
        if self._copy and self._is_library_class(copy := getattr(LibraryModule(self._copy[0]), self._copy[1])):
            copy.register(self._generated)

    def _is_library_class(self, base: Any) -> bool:
        return getattr(base, "CFN_RESOURCE_TYPE_NAME", None) == self.name

    def struct_named(self, name: str) -> type | None:
        """The counterpart's struct for one of our records, if it has one."""
        return self.counterpart and vars(self.counterpart.library_class).get(name)

    def record_class(self, *names: str) -> type[Record]:
        """The class of a record as a member gives it. That is the first of the named types that has a class."""
        name = next(name for name in names if isinstance(vars(self._generated).get(name), type))
        record, struct = vars(self._generated)[name], self.struct_named(name)
        return also_struct(record, struct) if struct else record
