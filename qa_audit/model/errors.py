"""The errors meant for users. Each has a cause and, where they exist, a place and a fix."""

import os
import shlex
import subprocess
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any


@dataclass(frozen=True)
class Suggestion:
    """One way to settle an ambiguous input: the arguments to add to the command."""

    # When this is the right one, as in "If each row is a respondent".
    when: str
    arguments: Sequence[str]


def command_line(arguments: Iterable[str]) -> str:
    """Join arguments, with the quotation marks that this system's shell needs."""
    if os.name == "nt":
        return subprocess.list2cmdline(arguments)
    return shlex.join(arguments)


class AuditError(Exception):
    """Something outside the user's input failed: the server, the disk, the network."""

    # What the step finished although it failed, if it can finish in part.
    result: Any = None

    def __init__(
        self,
        cause: str,
        *,
        place: object = None,
        fix: str | None = None,
        suggestions: Iterable[Suggestion] = (),
    ) -> None:
        self.cause = cause
        self.place = None if place is None else str(place)
        self.fix = fix
        # The likeliest comes first.
        self.suggestions = tuple(suggestions)
        super().__init__(self._message())

    def _message(self, write_arguments: Callable[[Sequence[str]], str] = command_line) -> str:
        where = f"{self.place}: " if self.place else ""
        lines = [f"{where}{self.cause} {self.fix or ''}".rstrip()]
        for suggestion in self.suggestions:
            lines.append(f"{suggestion.when}: {write_arguments(suggestion.arguments)}")
        return "\n".join(lines)


class InputError(AuditError):
    """A file, a flag or a setting is wrong, or too ambiguous to use."""


def listing(values: Iterable[object], limit: int = 12) -> str:
    """List the first `limit` values for a message, and say how many more there are."""
    names = [shorten(str(value)) for value in values]
    if len(names) > 1 and any(", " in name for name in names[:limit]):
        names = [f'"{name}"' for name in names]
    more = f" and {len(names) - limit:,} more" if len(names) > limit else ""
    return ", ".join(names[:limit]) + more


def shorten(text: str, width: int = 60) -> str:
    return text if len(text) <= width else text[: width - 1] + "…"


def count(number: int, noun: str) -> str:
    """Write a number with its noun: `1 item`, `1,200 items`."""
    if number == 1:
        return f"1 {noun}"
    return f"{number:,} {noun}s"
