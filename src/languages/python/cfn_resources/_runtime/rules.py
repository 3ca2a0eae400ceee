"""Checks one value against one of the schema's rules.

A rule does not apply to a value of another kind, and is not broken if a token in the value could still satisfy it.
"""

import functools
import json
import math
import operator
import re
import sys
from collections import Counter
from collections.abc import Iterable

from .shapes import Rule, Shape
from .values import Data, as_text, is_deferred, is_function_key

_BOUNDS = {
    "minimum": (operator.ge, "at least"),
    "maximum": (operator.le, "at most"),
    "exclusiveMinimum": (operator.gt, "greater than"),
    "exclusiveMaximum": (operator.lt, "less than"),
}


def show(value: Data) -> str:
    """A value as a message shows it."""
    if isinstance(value, str):
        quoted = json.dumps(value[:80] + "…" * (len(value) > 80), ensure_ascii=False)
        return "".join(letter if letter.isprintable() else ascii(letter)[1:-1] for letter in quoted)
    return "a list" if isinstance(value, list) else "an object" if isinstance(value, dict) else str(value)


def breach(rule: Rule, value: Data, shape: Shape) -> str | None:
    """How a value breaks a rule, or None if it keeps the rule. A scalar is already converted to its shape."""
    if isinstance(value, list):
        return _of_list(rule, value)
    if isinstance(value, dict):
        return None if any(map(is_function_key, value)) else _of_object(rule, shape.by_key(value), shape)
    if rule[0] in ("enum", "enumCaseInsensitive"):
        return _of_enum(rule[1], value, minds_case=rule[0] == "enum" and not isinstance(value, bool))
    if isinstance(value, str):
        return _of_text(rule, value)
    return _of_number(rule, value) if isinstance(value, int | float) and not isinstance(value, bool) else None


def _of_enum(listed: list[Data], value: Data, *, minds_case: bool) -> str | None:
    # CloudFormation converts between 1 and "1", so values compare as text.
    given, *allowed = (as_text(item) if minds_case else as_text(item).lower() for item in [value, *listed])
    if given in allowed:
        return None
    return f"is {show(value)}, and must be one of {', '.join(map(show, listed[:20]))}{', …' * (len(listed) > 20)}"


def _of_text(rule: Rule, text: str) -> str | None:
    if rule[0] in ("minLength", "maxLength"):
        return _of_count(rule, len(text), len(text), "character")
    if rule[0] == "pattern" and not compiled(rule[1]).search(text):
        return f"is {show(text)}, and must match {rule[-1]}"
    return None


@functools.cache
def compiled(pattern: str) -> re.Pattern[str]:
    """A table's pattern. It spells out where a last line break is allowed, so its `$` is the very end of the text."""
    return re.compile(re.sub(r"(\\.)|\$", lambda found: found[1] or r"\Z", pattern), re.ASCII)


def _of_number(rule: Rule, number: float) -> str | None:
    if rule[0] in _BOUNDS:
        keeps, relation = _BOUNDS[rule[0]]
        return None if keeps(number, rule[1]) else f"is {number}, and must be {relation} {rule[1]}"
    if rule[0] == "multipleOf" and rule[1] and not _is_multiple(number, rule[1]):
        return f"is {number}, and must be a multiple of {rule[1]}"
    return None


def _is_multiple(number: float, step: float) -> bool:
    if isinstance(number, int) and isinstance(step, int):
        return number % step == 0
    # Neither 0.3 nor 0.1 is exact in binary.
    quotient = number / step if abs(number) <= sys.float_info.max else math.inf
    return math.isinf(quotient) or abs(quotient - round(quotient)) <= 8 * sys.float_info.epsilon * abs(quotient)


def _of_list(rule: Rule, items: list[Data]) -> str | None:
    literals = [item for item in items if not is_deferred(item)]
    if rule[0] in ("minItems", "maxItems"):
        return _of_count(rule, len(literals), len(items), "item")
    if rule[0] == "uniqueItems":
        scalars = [item for item in literals if not isinstance(item, list | dict)]
        counts = Counter(map(as_text, scalars))
        return next((f"has {show(item)} more than once" for item in scalars if counts[as_text(item)] > 1), None)
    return None


def _of_object(rule: Rule, given: dict[str, Data], shape: Shape) -> str | None:
    sure = {key for key, value in given.items() if not is_deferred(value)}

    def names(keys: Iterable[str]) -> str:
        return " and ".join(shape.fields[key].name if key in shape.fields else key for key in keys)

    match rule:
        case ["minProperties" | "maxProperties", _]:
            return _of_count(rule, len(sure), len(given), "key")
        case ["oneOf", groups] if len(chosen := [group for group in groups if sure.issuperset(group)]) > 1:
            return f"takes only one of: {'; '.join(map(names, chosen))}"
        case ["oneOf" | "anyOf", groups] if not any(given.keys() >= set(group) for group in groups):
            return f"needs one of: {'; '.join(map(names, groups))}"
        case ["needs", key, others] if key in sure and (missing := [other for other in others if other not in given]):
            return f"has {names([key])}, which needs {names(missing)}"
        case ["excludes", key, others] if key in sure and (rivals := [other for other in others if other in sure]):
            return f"has {names([key])}, which excludes {names(rivals)}"
        case _:
            return None


def _of_count(rule: Rule, least: int, most: int, noun: str) -> str | None:
    """A count is known only as a range, since a token may resolve to `AWS::NoValue`."""
    is_minimum, limit = rule[0].startswith("min"), rule[1]
    count = most if is_minimum else least
    if count >= limit if is_minimum else count <= limit:
        return None
    return f"has {count} {noun}{'s' * (count != 1)}, and the {'minimum' if is_minimum else 'maximum'} is {limit}"
