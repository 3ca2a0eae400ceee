"""A resource type's counterpart: the class that the installed aws-cdk-lib has for the same type.

Which props and tags that class has depends on the version that the app installs, so this module asks the class itself.
"""

import functools
import importlib
import inspect
import re
import sys
from types import ModuleType
from typing import Any

from aws_cdk import Aws, CfnResource, Token

from .values import Data


class LibraryModule:
    """A module of aws-cdk-lib that gives `CfnResource` for each class that the installed version lacks."""

    def __init__(self, name: str) -> None:
        self._module: ModuleType | None = None
        try:
            self._module = importlib.import_module(name)
        except ModuleNotFoundError as error:
            if error.name != name:
                raise

    def __getattr__(self, name: str) -> Any:
        found = getattr(self._module, name, None)
        return found if isinstance(found, type) and issubclass(found, CfnResource) else CfnResource


class Counterpart:
    def __init__(self, library_class: Any) -> None:
        self.library_class = library_class
        props = getattr(sys.modules[library_class.__module__], f"{library_class.__name__}Props", None)
        names: dict[str, str] = getattr(props, "__jsii_name_mapping__", {})
        keywords = inspect.signature(library_class.__init__).parameters
        self._keywords = {names[name]: keyword for name, keyword in keywords.items() if name in names}
        self.has_older_tags = any(name.endswith("_raw") for name in vars(library_class) if name not in names)
        """Whether the member `tags` is the tag manager, as it is on the CDK's older taggable types."""
        self.is_taggable = self.has_older_tags or hasattr(library_class, "cdk_tag_manager")
        self.tags_name: str | None = None
        """The prop that the tag manager renders. It is known once there is a construct."""

    def has(self, name: str) -> bool:
        """Whether the class has a prop, which is named as in TypeScript."""
        return name in self._keywords

    def takes_construct(self, name: str) -> bool:
        return re.search(r"\bI\w+Ref\b|_I\w+Ref_", self._annotation(name)) is not None

    def _annotation(self, name: str) -> str:
        return str(self._keywords[name].annotation) if self.has(name) else ""

    @functools.cached_property
    def stand_ins(self) -> dict[str, Data]:
        """A value of the right type for each prop that the constructor demands, which the schema may not."""
        required = (name for name, keyword in self._keywords.items() if keyword.default is keyword.empty)
        return {name: _stand_in(self._annotation(name)) for name in required}

    @functools.cached_property
    def markers(self) -> dict[str, Data]:
        """An intrinsic function for each required prop. The class renders one of those without checking it."""
        return {name: {"Ref": "cfnforge:marker"} for name in self.stand_ins}


def _stand_in(annotation: str) -> Data:
    # The first container or scalar in the annotation is the outermost.
    kind = re.search(r"Sequence|List|Mapping|Property|Any|\bstr\b|Number|\bint\b|datetime", annotation)
    match kind and kind[0]:
        case "Sequence" | "List":
            return []
        case "Mapping":
            return {}
        case "str":
            return Aws.NO_VALUE
        case "Number" | "int":
            return Token.as_number(Aws.NO_VALUE)
        case _:
            return Token.as_any(Aws.NO_VALUE)
