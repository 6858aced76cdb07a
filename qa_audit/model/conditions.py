"""The conditions of `--where`, which are parsed and never run as code."""

import operator
import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from qa_audit.model.errors import InputError, shorten
from qa_audit.model.fields import as_text, is_empty, leaves, lookup, parse_if_printed
from qa_audit.model.scale import as_number

_EMPTINESS = re.compile(r"(.+?)\s+is\s+(not\s+empty|empty)", re.IGNORECASE)
_COMPARISON = re.compile(r"(.+?)\s*(==|!=|<=|>=|=|<|>)\s*(.*)", re.DOTALL)
# Two conditions joined in one flag, which would otherwise be read as one long value.
_JOINED = re.compile(r"\s(and|or|&&?|\|\|?)\s.*([=<>]|\bempty\b)", re.IGNORECASE)
_ORDERINGS: dict[str, Callable[[float, float], bool]] = {
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_HOW_TO_WRITE = (
    "Write FIELD=VALUE, FIELD!=VALUE, FIELD>NUMBER (or <, <=, >=), 'FIELD is empty' or "
    "'FIELD is not empty', and repeat --where for each condition that must hold."
)


@dataclass(frozen=True)
class Condition:
    """A test of the field at `path`: a comparison with `value`, `empty` or `not empty`."""

    path: str
    test: str
    value: str = ""

    @classmethod
    def parse(cls, text: str) -> "Condition":
        """Return the condition that the user wrote, or raise an InputError."""
        emptiness = _EMPTINESS.fullmatch(text.strip())
        if emptiness and not _COMPARISON.match(text):
            return cls(emptiness[1], " ".join(emptiness[2].lower().split()))
        comparison = _COMPARISON.fullmatch(text.strip())
        if not comparison:
            raise _unreadable(text)
        path, test, value = comparison.groups()
        if _is_quoted(value):
            value = value[1:-1]
        elif _JOINED.search(value):
            raise _unreadable(text)
        if test in _ORDERINGS and as_number(value) is None:
            raise _unreadable(text)
        if not value:
            return cls(path, "not empty" if test == "!=" else "empty")
        return cls(path, test, value)

    @property
    def orders(self) -> bool:
        """Whether the test is <, <=, > or >=, and so needs a number."""
        return self.test in _ORDERINGS

    def holds(self, value: Any, row: object) -> bool:
        """Return whether a field's value passes the test. `row` is named in an error.

        A list passes if any member does. For `!=`, it passes if no member is equal.
        """
        parsed = parse_if_printed(value)
        # Nearly every cell is plain text, and millions may be tested.
        if type(parsed) is str and self.test in ("=", "==", "!="):
            return (parsed == self.value) != (self.test == "!=")
        if self.test == "empty":
            return is_empty(parsed)
        if self.test == "not empty":
            return not is_empty(parsed)
        members = leaves(parsed)
        if self.orders:
            return any(self._passes_ordering(as_text(member), row) for member in members)
        is_equal = any(map(self._equals, [value, *members]))
        return not is_equal if self.test == "!=" else is_equal

    def _equals(self, member: Any) -> bool:
        if isinstance(member, bool):
            return as_text(member) == self.value.lower()
        if isinstance(member, int | float):
            return str(member) == self.value or member == as_number(self.value)
        return as_text(member) == self.value

    def _passes_ordering(self, text: str, row: object) -> bool:
        number = as_number(text)
        if number is None and text.strip():
            raise InputError(
                f"{self.path} is {shorten(text)!r} in row {row}, which is not a number.",
                place="--where",
                fix="Use = or != to compare text.",
            )
        return number is not None and _ORDERINGS[self.test](number, float(self.value))


def meets_all(conditions: Sequence[Condition], fields: dict[str, Any], row: object) -> bool:
    """Return whether a row meets every condition. `row` is named in an error."""
    for condition in conditions:  # noqa: SIM110 (a generator would take twice as long)
        if not condition.holds(lookup(fields, condition.path), row):
            return False
    return True


def _is_quoted(value: str) -> bool:
    return len(value) > 1 and value[0] == value[-1] in "'\"" and value[0] not in value[1:-1]


def _unreadable(text: str) -> InputError:
    return InputError(f"Cannot read the condition {text!r}.", place="--where", fix=_HOW_TO_WRITE)
