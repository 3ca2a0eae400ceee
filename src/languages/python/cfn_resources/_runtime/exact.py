"""Writes values that jsii or the CDK would otherwise simplify, drop or mistake for a token."""

import functools
import re
from collections.abc import Sequence

import jsii
from aws_cdk import IPostProcessor, IResolvable, IResolveContext, JsonNull, Token

from .values import TOKEN_IN_TEXT, Data, Resolvable, Struct, Unlisted, as_text, is_token, plain

_MOST_SAFE_INTEGER = 2**53


def for_jsii(value: Data) -> Data:
    """Prepares plain data for the CDK. jsii would leave out None, and JavaScript would round big integers."""
    if value is None:
        return _null()
    if isinstance(value, Struct):
        # No schema has named these keys. Nearly all the CDK's names are a key with a small first letter.
        return {key[:1].upper() + key[1:]: for_jsii(item) for key, item in value.items()}
    if isinstance(value, dict):
        return {key: for_jsii(item) for key, item in value.items()}
    if isinstance(value, list):
        return [for_jsii(item) for item in value]
    # CloudFormation reads a number from text, too.
    return str(value) if isinstance(value, int) and abs(value) > _MOST_SAFE_INTEGER else value


@jsii.implements(IResolvable)
class BaseToken:
    """The members that every token needs, other than `resolve`."""

    @property
    def creation_stack(self) -> list[str]:
        return []

    @property
    def type_hint(self) -> None:
        return None

    def to_string(self) -> str:
        return Token.as_string(self)

    def __str__(self) -> str:
        return self.to_string()


@jsii.implements(IPostProcessor)
class _Raw(BaseToken):
    def __init__(self, value: Data) -> None:
        self._value = value

    def resolve(self, context: IResolveContext) -> Data:
        # A stack resolves each resource, renders it and merges its overrides, and then resolves the whole template.
        # Until that last step the value poses as a string, which nothing looks into.
        if context.document_path[:1] == ["Resources"]:
            context.register_post_processor(self)
        return JsonNull.INSTANCE if self._value is None else self._value

    def post_process(self, input: Data, context: IResolveContext) -> Data:
        resolved = JsonNull.INSTANCE if self._value is None else input
        return Token.as_string(resolved) if isinstance(resolved, dict | list | JsonNull) else resolved


@functools.cache
def _null() -> IResolvable:
    return Token.as_any(_Raw(None))


def raw(value: object) -> IResolvable:
    """Passes any value for any property, in CloudFormation's spelling. It is not checked, renamed or pruned."""
    data = plain(value)
    return _null() if data is None else Token.as_any(_Raw(for_jsii(data)))


def unlisted(value: str) -> Unlisted:
    """Passes any string where an enum is wanted: a token such as `parameter.value_as_string`, or a value that is newer
    than the schema. Neither a type checker nor validation checks it.
    """
    return Unlisted(value)


def verbatim(text: str) -> str:
    """Writes a text that the CDK would mistake for one of its tokens. It becomes an `Fn::Join` of harmless pieces."""
    pieces = re.split(r"(?<=\{Token)(?=\[)|(?<=\de)(?=\+289)", text)
    return text if len(pieces) == 1 else join("", pieces)


def join(delimiter: str, parts: Sequence[str | float | Resolvable] | Resolvable) -> str:
    """`Fn::Join` with just these parts. The CDK's `Fn.join` merges the literals among them."""
    data = plain(parts)
    if isinstance(data, list):
        data = [as_text(part) if isinstance(part, int | float) and not is_token(part) else part for part in data]
    return Token.as_string({"Fn::Join": [delimiter, for_jsii(data)]})


def sub(*parts: str | float | Resolvable) -> str:
    """`Fn::Sub` of the parts, one after another. Tokens become variables, and all else is text.

    A `${` in the text is escaped for CloudFormation, so a script keeps its own variables.

    `sub(f"{bucket.attr_arn}/{Aws.REGION}/*")` gives `{"Fn::Sub": "${Bucket.Arn}/${AWS::Region}/*"}`.
    """
    pieces: list[Data] = []
    for part in map(plain, parts):
        pieces += re.split(f"({TOKEN_IN_TEXT.pattern})", part) if isinstance(part, str) else [part]
    return Token.as_string(_Substitution(pieces))


class _Substitution(BaseToken):
    def __init__(self, pieces: list[Data]) -> None:
        self._pieces = pieces

    def resolve(self, context: IResolveContext) -> Data:
        variables: dict[str, Data] = {}
        text = literal = ""
        for piece in self._pieces:
            resolved = context.resolve(piece) if is_token(piece) else piece
            if isinstance(resolved, str | int | float) and not is_token(resolved):
                literal += as_text(resolved)
                continue
            name = _short_form(resolved)
            if name is None:
                # No logical id has an underscore, so this variable cannot hide a resource or a parameter.
                name = f"_{len(variables) + 1}"
                variables[name] = resolved
            text, literal = f"{text}{_escaped(literal)}${{{name}}}", ""
        text += _escaped(literal)
        return {"Fn::Sub": [text, variables] if variables else text}


def _escaped(literal: str) -> str:
    """CloudFormation reads `${!` as `${`."""
    return literal.replace("${", "${!")


def _short_form(call: Data) -> str | None:
    """How `Fn::Sub` names a `Ref` or an `Fn::GetAtt`, such as `Logs.Arn`. Other values need a variable."""
    if not isinstance(call, dict):
        return None
    parts = [call["Ref"]] if "Ref" in call else call.get("Fn::GetAtt")
    if not isinstance(parts, list) or not parts or not all(isinstance(part, str) for part in parts) or "." in parts[0]:
        return None
    name = ".".join(parts)
    return name if re.fullmatch(r"[A-Za-z0-9.:]+", name) else None
